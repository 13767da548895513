"""The one operation that threads inside a kernel share work with."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic


@intrinsic
def _atomic_fetch_add(typing_context: Any, counters: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [arguments[1]]), arguments[2], "seq_cst")

    return numba.int64(counters, numba.int64, numba.int64), generate


def _plain_fetch_add(counters: np.ndarray, index: int, amount: int) -> int:
    counters[index] += amount
    return counters[index] - amount


fetch_add = _plain_fetch_add if numba.config.DISABLE_JIT else _atomic_fetch_add
