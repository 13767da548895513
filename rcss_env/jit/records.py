"""Annotated classes that describe NumPy records, so that compiled code and mypy share one layout."""

import functools
import math
import numbers
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np


@dataclass(frozen=True)
class Within:
    """The values that a field accepts from users, ends included."""

    low: float
    high: float


class Array:
    """Marks a field as a fixed-size array: `Annotated[np.ndarray, Array(np.float32, 11, 2)]`."""

    def __init__(self, item: Any, *shape: int) -> None:
        self.item, self.shape = item, shape


def _dtype(hint: Any) -> np.dtype:
    if get_origin(hint) is Annotated:
        hint, note = get_args(hint)
        if isinstance(note, Array):
            return np.dtype((_dtype(note.item), note.shape))
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint.layout()
    if np.dtype(hint).kind not in "biuf":
        raise TypeError(f"a record's field must be a float, int, bool, Array or Record, not {hint}")
    return np.dtype(hint)


def packed(fields: list[tuple[str, Any]], **aliases: tuple[Any, str]) -> np.dtype:
    """A record type with each field on 8 bytes. An alias (type, field) reads a field's bytes as another type."""
    offsets, size = {}, 0
    for name, kind in fields:
        offsets[name] = size
        size += -(-np.dtype(kind).itemsize // 8) * 8
    places = [(name, kind, offsets[name]) for name, kind in fields]
    places += [(name, kind, offsets[field]) for name, (kind, field) in aliases.items()]
    names, formats, starts = map(list, zip(*places, strict=True))
    return np.dtype((np.record, {"names": names, "formats": formats, "offsets": starts, "itemsize": size}))


class Record:
    """Subclass this and annotate fields. Values assigned in the class are the defaults; others are 0."""

    @classmethod
    @functools.cache
    def hints(cls) -> dict[str, Any]:
        return get_type_hints(cls, include_extras=True)

    @classmethod
    @functools.cache
    def layout(cls) -> np.dtype:
        for name in cls.hints():
            if hasattr(np.record, name) or hasattr(Record, name):
                raise TypeError(f"rename the field {name!r} of {cls.__qualname__}: that name is taken")
        fields = [(name, _dtype(hint)) for name, hint in cls.hints().items()] or [("unused", np.dtype(int))]
        return packed(fields)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {name: getattr(cls, name) for name in cls.hints() if hasattr(cls, name)}

    @classmethod
    def create(cls, **values: Any) -> Any:
        """One record with the defaults, and `values` checked against each field's type and range."""
        record = np.zeros(1, cls.layout())[0]
        for name, value in (cls.defaults() | values).items():
            record[name] = _checked(name, value, cls.hints()[name])
        return record


def _checked(name: str, value: Any, hint: Any) -> Any:
    kind, note = get_args(hint) if get_origin(hint) is Annotated else (hint, Within(-1e9, 1e9))
    if kind is bool:
        if not isinstance(value, numbers.Real | np.bool_) or value not in (0, 1):
            raise ValueError(f"{name} must be True or False, not {value!r}")
    elif kind in (int, float):
        checked_number(name, value, note.low, note.high, whole=kind is int)
    return value


def checked_number(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> Any:
    valid = isinstance(value, numbers.Real) and low <= float(value) <= high
    if not valid or (whole and value != math.floor(value)):
        kind = "whole number" if whole else "number"
        raise ValueError(f"{name} must be a {kind} from {low:.10g} to {high:.10g}, not {value!r}")
    return int(value) if whole else float(value)
