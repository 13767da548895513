"""Our own formations: shapes for open play, plans for attacking corners, and corner defences."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from rcss_env.formations.formation import Formation, Role

Spots = Sequence[tuple[float, float]]

# Each line's x, and how widely it spreads, as the ball's x runs through _BALL_X.
_BALL_X = (-58, -45, -36, -18, 0, 18, 36, 45, 58)
_BALL_Y = (-40, -16, 0, 16, 40)
_DEPTHS = (
    (-49.5, -47, -42, -29, -16, -6, -1, 0, 2),
    (-42, -39, -34, -21, -5, 12, 28, 34, 39),
    (-15, -13, -9, 3, 17, 33, 44, 46.5, 48),
)
_WIDTHS = (
    (0.4, 0.42, 0.55, 0.8, 0.95, 1, 1, 1, 1),
    (0.6, 0.65, 0.8, 0.95, 1, 1, 0.9, 0.8, 0.75),
    (0.9, 0.9, 1, 1, 1, 0.95, 0.65, 0.45, 0.35),
)
_SHIFTS = (0.22, 0.35, 0.2)  # how far each line follows the ball across the pitch
# (line, y) for shirts 2 to 11. Line 0 is the defence, 1 the midfield, 2 the attack; others lie between.
_BACK_FOUR = ((0, -6), (0, 6), (0.05, -18), (0.05, 18))
SHAPES = {
    "4-3-3": (*_BACK_FOUR, (0.7, 0), (1.15, -12), (1.15, 12), (2, -22), (2, 22), (2, 0)),
    "4-4-2": (*_BACK_FOUR, (0.85, -7), (0.85, 7), (1.3, -22), (1.3, 22), (2, -9), (2, 9)),
    "4-2-3-1": (*_BACK_FOUR, (0.7, -8), (0.7, 8), (1.4, 0), (1.7, -22), (1.7, 22), (2, 0)),
    "3-5-2": ((0, -11), (0, 11), (0.7, -24), (0.7, 24), (0, 0), (0.9, -7), (0.9, 7), (1.4, 0), (2, -11), (2, 11)),
}

# Corners are written for the ball at y = +33, and mirrored for the other side.
_REAR = ((-45, 0), (0, -8), (0, 8), (18, -12), (24, 20))
_TAKER = (52.0, 33.5)
CORNER_PLANS: dict[str, tuple[Spots, Spots]] = {  # shirts 6 to 11, before the kick and after it
    "short": (
        ((33, 10), (40, 22), (44, 31), (48.5, 22), _TAKER, (43, 2)),
        ((37, 4), (41, 14), (44, 22), (48, 12), (47, 29), (46, -2)),
    ),
    "near-post": (
        ((35, 2), (43, 13), (38, 24), (49, 15), _TAKER, (46, 8)),
        ((40, -2), (44, 7), (40, 16), (49, 9), (46, 26), (47, 2)),
    ),
    "edge": (
        ((33, -6), (34, 5), (35, 16), (38, 28), _TAKER, (40, -13)),
        ((39, -5), (39, 3), (39, 11), (41, 20), (46, 27), (45, -8)),
    ),
}
# Shirts 2 to 11 of each family, and the shirts that leave their spots to follow an attacker.
_FAMILIES: dict[str, tuple[Spots, Sequence[int]]] = {
    "zonal": (
        ((-48, 5), (-48, -3), (-48.5, 12), (-43, 9), (-43, 1), (-43, -7), (-39, 14), (-38, 5), (-38, -3), (-43, 17)),
        (),
    ),
    "man": (
        ((-46, 6), (-44, -3), (-47, 14), (-42, 13), (-37, 5), (-39, 22), (-36, -7), (-20, 15), (-34, 13), (-12, -4)),
        (2, 3, 4, 5, 6, 7, 8, 10),
    ),
    "packed": (
        (
            (-51, 6),
            (-51, -5.5),
            (-49.5, 2.5),
            (-49.5, -2),
            (-48, 6),
            (-47.5, 0),
            (-48, -5),
            (-45.5, 3),
            (-45.5, -3),
            (-50, 8.5),
        ),
        (),
    ),
    "press": (
        ((-48, 5), (-45, -1), (-49.5, 22), (-45, 25), (-42, 30), (-44, 17), (-39, 22), (-47, 12), (-36, 27), (-38, 13)),
        (4, 5, 6, 8),
    ),
}
_VARIANTS = {"zonal": 4, "man": 4, "packed": 3, "press": 3}
DEFENCES = tuple(f"{family}-{k + 1}" for family, count in _VARIANTS.items() for k in range(count))


def _shape(name: str) -> Formation:
    line, lane = np.array(SHAPES[name]).T
    balls, spots = [], []
    for k, x in enumerate(_BALL_X):
        depth, width, shift = (
            np.interp(line, (0, 1, 2), row) for row in (np.array(_DEPTHS)[:, k], np.array(_WIDTHS)[:, k], _SHIFTS)
        )
        for y in _BALL_Y:
            across = (lane * width + y * shift * np.sqrt(width)).clip(-31, 31)
            balls.append((x, y))
            spots.append([(-50, 0.1 * y), *np.c_[depth, across]])
    kinds = [("Defender", "DF"), ("Midfielder", "MF"), ("Forward", "FW")]
    roles = [Role(*kinds[round(one)], "C" if y == 0 else "LR"[int(y > 0)]) for one, y in SHAPES[name]]
    return Formation(balls, spots, [Role("Goalie", "G"), *roles], name)


def both_corners(x: float, spots: Spots | np.ndarray, name: str, markers: Sequence[int] = ()) -> Formation:
    roles = [Role("Goalie", "G"), *(Role(setplay_marker=shirt in markers) for shirt in range(2, 12))]
    return Formation([(x, 33), (x, -33)], [spots, np.multiply(spots, (1, -1))], roles, name)


def _plan(name: str) -> Formation:
    before, after = CORNER_PLANS[name.removesuffix("-after")]
    return both_corners(51.5, (*_REAR, *(after if name.endswith("-after") else before)), name)


def _defence(name: str) -> Formation:
    family, _, variant = name.rpartition("-")
    spots, markers = _FAMILIES[family]
    # Within a family, each variant moves every player up to 2 m, in a direction of his own.
    turns = 2.4 * np.arange(10) * int(variant) + int(variant)
    moved = np.add(spots, min(int(variant) - 1, 2) * np.c_[np.cos(turns), np.sin(turns)]).clip(-51.8, 33)
    return both_corners(-51.5, np.array([(-51.5, 2.5), *moved]), name, markers)


FORMATIONS: dict[str, Callable[[], Formation]] = {
    **{name: functools.partial(_shape, name) for name in SHAPES},
    **{name + part: functools.partial(_plan, name + part) for name in CORNER_PLANS for part in ("", "-after")},
    **{name: functools.partial(_defence, name) for name in DEFENCES},
}
