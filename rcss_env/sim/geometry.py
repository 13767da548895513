"""Vectors, and angles in degrees."""

import math

import numpy as np

from rcss_env.jit import compiled, inlined

RADIANS = math.pi / 180


@inlined
def clip(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@inlined
def norm(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inlined
def wrap(degrees: float) -> float:
    """The same direction, from -180 to 180."""
    return degrees - 360.0 * np.rint(degrees * (1 / 360))


@compiled
def unit_vector(degrees: float) -> tuple[float, float]:
    # Taylor series of the half angle, then doubled: good to 1e-12, with no branch, and far faster than libm.
    half_turns = np.rint(degrees * (1 / 180))
    a = (degrees - 180.0 * half_turns) * (RADIANS / 2)
    b = a * a
    c = b * b
    sin = a * (
        (1 - b * (1 / 6)) + c * ((1 / 120 - b * (1 / 5040)) + c * (
            (1 / 362880 - b * (1 / 39916800)) + c * (1 / 6227020800)))
    )  # fmt: skip
    cos = (1 - b * (1 / 2)) + c * ((1 / 24 - b * (1 / 720)) + c * (
        (1 / 40320 - b * (1 / 3628800)) + c * (1 / 479001600)))  # fmt: skip
    sign = 1.0 - 2.0 * (int(half_turns) & 1)
    return sign * (1.0 - 2.0 * sin * sin), sign * 2.0 * sin * cos


@compiled
def heading(x: float, y: float) -> float:
    """The direction of a vector; 0 for the null vector."""
    # Folded into 22.5 degrees, where a short series is good to 1e-8 of a degree. libm's takes four times as long.
    low, high = min(abs(x), abs(y)), max(abs(x), abs(y))
    far = 1.0 * (low > 0.41421356237309503 * high)
    a = (low - far * high) / (high + far * low + 1e-300)
    b = a * a
    c = b * b
    d = c * c
    series = ((1 - b * (1 / 3)) + c * (1 / 5 - b * (1 / 7))) + d * (
        ((1 / 9 - b * (1 / 11)) + c * (1 / 13 - b * (1 / 15))) + d * ((1 / 17 - b * (1 / 19)) + c * (1 / 21))
    )
    angle = 45.0 * far + a * series * (1 / RADIANS)
    angle = 45.0 - math.copysign(45.0 - angle, abs(x) - abs(y))
    return math.copysign(90.0 - math.copysign(90.0 - angle, x + 0.0), y)


@inlined
def scaled_to(x: float, y: float, length: float) -> tuple[float, float]:
    factor = length / max(norm(x, y), 1e-10)
    return x * factor, y * factor


@inlined
def limited_to(x: float, y: float, length: float) -> tuple[float, float]:
    if x * x + y * y > length * length:
        return scaled_to(x, y, length)
    return x, y


@inlined
def mirrored(x: float, y: float, normal_x: float, normal_y: float) -> tuple[float, float]:
    """A vector after it bounces off a wall with this unit normal."""
    twice = 2.0 * (x * normal_x + y * normal_y)
    return x - twice * normal_x, y - twice * normal_y
