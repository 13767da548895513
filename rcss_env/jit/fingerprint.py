"""A hash of everything that goes into a kernel's machine code."""

import enum
import functools
import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


@functools.cache
def trace(function: Any) -> tuple[str, set[Any]]:
    """The hash of a function with every function and constant that it reaches; and those functions."""
    reached: set[Any] = set()
    return hashlib.sha256("\0".join(_describe(function, (), reached)).encode()).hexdigest(), reached


def fingerprint(function: Any) -> str:
    return trace(function)[0]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _describe(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[str]:
    value = getattr(value, "py_func", value)  # a user's own numba.njit function
    if isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if value not in seen:
            seen.add(value)
            yield from _describe_function(value, seen)
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames}"
        yield from _describe(value.co_consts, names, seen)
    elif isinstance(value, enum.EnumType):
        yield repr(value.__members__)
    elif isinstance(value, ModuleType | type):
        yield f"{value.__name__} {getattr(value, '_fields', '')}"
        if (value, names) not in seen and value is not np:
            seen.add((value, names))
            for name in names:
                if name in vars(value) and not hasattr(value, "_fields"):
                    yield from _describe(vars(value)[name], names, seen)
    elif isinstance(value, tuple):
        yield f"{type(value).__name__} of {len(value)}"
        for item in value:
            yield from _describe(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    elif hasattr(value, "_defn"):  # a Numba intrinsic
        yield from _describe(value._defn.__code__, names, seen)
    else:
        yield repr(value)


def _describe_function(function: FunctionType, seen: set[Any]) -> Iterator[str]:
    names = tuple(_names(function.__code__))
    yield repr(getattr(function, "compile_options", None))
    reached = (
        function.__code__,
        function.__defaults__,
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(function.__globals__[name] for name in names if name in function.__globals__),
    )
    yield from _describe(reached, names, seen)
