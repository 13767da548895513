"""Wording that error messages share."""

import difflib
from collections.abc import Iterable
from typing import Any

_MOST_LISTED = 24


def unknown(kind: str, name: Any, known: Iterable[str]) -> str:
    """A message for a name that is not one of `known`, with the likely one or the whole list."""
    known = list(known)
    close = difflib.get_close_matches(str(name), known, n=1)
    if close and len(known) > _MOST_LISTED:
        return f"unknown {kind} {name!r}; did you mean {close[0]!r}?"
    listed = ", ".join(known[:_MOST_LISTED]) + (", ..." if len(known) > _MOST_LISTED else "")
    return f"unknown {kind} {name!r}; choose from: {listed or '(none)'}"


def one_of(kind: str, name: Any, known: Iterable[str]) -> str:
    known = list(known)
    if not isinstance(name, str) or name not in known:
        raise ValueError(unknown(kind, name, known))
    return name
