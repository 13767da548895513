"""Instructions that Python cannot spell: counters that threads share, and prefetching."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_CACHE_LINE = 64


@intrinsic
def fetch_add(typing_context: Any, counters: Any, index: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [arguments[1]]), arguments[2], "seq_cst")

    return numba.int64(counters, numba.int64, numba.int64), generate


@intrinsic
def peek(typing_context: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.load_atomic(builder.gep(data, [arguments[1]]), "acquire", 8)

    return numba.int64(counters, numba.int64), generate


@intrinsic
def prefetch(typing_context: Any, rows: Any, index: Any) -> Any:
    """Start to load `rows[index]` into the cache. An index past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        stride, word = builder.extract_value(array.strides, 0), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        start = builder.mul(stride, arguments[1])
        with cgutils.for_range_slice(builder, start, builder.add(start, stride), stride.type(_CACHE_LINE)) as (at, _):
            address = cgutils.pointer_add(builder, array.data, at, cgutils.voidptr_t)
            builder.call(function, [address, word(0), word(2), word(1)])  # to read, into the second level, data

    return numba.void(rows, numba.int64), generate
