"""Numba's pages of nested errors, cut down to the line at fault and the reason."""

import linecache
import re

_PLACE = re.compile(r'File "([^"]+)", line (\d+)')
_NOISE = re.compile(
    r"Failed in nopython|Function\(<class 'bool'>|function truth|"
    r"No implementation of function Function\(<function (?!\w*(zeros|empty|array|ones))|"
    r"There are \d+ candidate|- Of which|Overload (in|of) function|With argument|Rejected as|>>>|No match|During:"
)
_HINTS = (
    (
        r"NRT required|allocat",
        "Compiled code cannot make lists, strings or arrays: use tuples, or keep an Array in Memory.",
    ),
    (
        r"Cannot determine Numba type of <class 'type'>",
        "Compiled code cannot look into a class: define Outcome and constants at the top of the file.",
    ),
    (r"bool\(.*array\(bool", "An array is neither true nor false: compare one of its values, such as choice[0]."),
    (
        r"Untyped global name|Cannot determine Numba type",
        "A function that a task calls needs @rcss_env.compiled; other globals must be numbers, tuples or arrays.",
    ),
    (
        r"Field '\w+' was not found|Unknown attribute",
        "Check the spelling, and that Settings, Memory or Rewards declares the field.",
    ),
    (
        r"Cannot unify|Can't unify",
        "A variable or a return value must keep one type on every path; return rcss_env.PLAYING, not None.",
    ),
)


class CompileError(TypeError):
    """Python that cannot become machine code."""


def explained(error: Exception) -> CompileError:
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    text = re.sub(r"\w+\[type=[^;]*;offset=\d+\],?", "", text)
    while (shorter := re.sub(r"\w+\[type=[^][]*\],?|Record\([^()]*\)", "record", text)) != text:
        text = shorter
    place = next((found for found in _PLACE.finditer(text) if "numba/" not in found[1]), None)
    lines = [line.strip() for line in text[: place.start() if place else None].splitlines() if line.strip()]
    calls = [line for line in lines if line.startswith(">>>")]
    reasons = [line for line in lines if not _NOISE.search(line)]
    reason = " ".join(reasons[:2] or [f"no way to compute {call[4:]}" for call in calls[-1:]] or lines[:1])[:300]
    where = f"{place[1]}, line {place[2]}:\n    {linecache.getline(place[1], int(place[2])).strip()}\n" if place else ""
    if place and place[1].endswith("loop.py"):  # Numba gives no line in the user's method, only its call
        where = "".join(f"the task's {name}: " for name in re.findall(r"(\w+)\(world", where)) or where
    hint = next((hint for pattern, hint in _HINTS if re.search(pattern, text)), "")
    return CompileError(f"cannot compile {where}{reason}\n{hint}".strip())
