"""Large functions that are compiled once, and that every kernel calls by address.

Numba copies a callee into each caller and optimises it there again. For the referee and the team,
that would cost each task most of a minute.
"""

import functools
import hashlib
from collections.abc import Callable
from typing import Any

import llvmlite.binding
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from rcss_env.jit.fingerprint import fingerprint

# For each shared function: what compiles it, and the argument types that it has been linked for.
SHARED: dict[Callable[..., Any], tuple[Any, set[tuple[Any, ...]]]] = {}


@functools.cache
def link(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[str, Any]:
    """Compile or load a shared function, and give it a symbol that is the same in every process."""
    dispatcher, linked = SHARED[function]
    dispatcher.compile(arguments)
    result = dispatcher.overloads[arguments]
    symbol = "rcss_" + hashlib.sha256(f"{fingerprint(function)}{arguments}".encode()).hexdigest()[:32]
    llvmlite.binding.add_symbol(symbol, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))
    linked.add(arguments)
    return symbol, result.signature


def share(function: Callable[..., Any], dispatcher: Any) -> None:
    SHARED[function] = dispatcher, set()

    class Call(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            return None if keywords else link(function, tuple(map(types.unliteral, arguments)))[1]

    infer_global(function, types.Function(Call))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, link(function, tuple(signature.args))[0])
        status, value = convention.call_function(builder, callee, signature.return_type, signature.args, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return value
