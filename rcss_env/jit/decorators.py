"""`compiled` marks a function that kernels may call; `kernel` marks one that Python calls."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.extending import register_jitable

from rcss_env.jit.cache import DiskCache
from rcss_env.jit.explaining import explained
from rcss_env.jit.linking import share

F = TypeVar("F", bound=Callable[..., Any])

# No fastmath: results must not depend on where a function was inlined. No runtime: kernels cannot
# allocate, and so pay for no reference counts.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _register(function: F, **options: bool) -> F:
    if not hasattr(function, "compile_options"):
        function.compile_options = options  # type: ignore[attr-defined]
        register_jitable(**_OPTIONS, **options)(function)
    return function


def compiled(function: F) -> F:
    """Let compiled code call `function`. Called from Python, it stays plain Python."""
    return _register(function)


def inlined(function: F) -> F:
    """Like `compiled`, for a hot function that is worth copying into each caller."""
    return _register(function, forceinline=True)


def shared(function: F) -> F:
    """Like `compiled`, for a large function of the package that several kernels call."""
    function.compile_options = {"shared": True}  # type: ignore[attr-defined]
    share(function, _dispatcher(function))
    return function


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = DiskCache(function, _OPTIONS | options)
    return dispatcher


class Kernel:
    """A function compiled on its first call, cached on disk, and run without the GIL."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._dispatcher = _dispatcher(function, nogil=True)

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)

    def specialised(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments like these. It checks no types, so its caller must."""
        if numba.config.DISABLE_JIT:
            return self._dispatcher
        try:
            return self._dispatcher.compile(tuple(numba.typeof(argument) for argument in arguments))
        except (NumbaError, UnsupportedBytecodeError) as error:
            raise explained(error) from None


kernel = Kernel
