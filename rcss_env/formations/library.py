"""Formations as flat arrays, and the compiled look-up that both `Formation` and the scripted team use."""

from typing import Annotated

import numpy as np

from rcss_env.jit import Array, Record, compiled
from rcss_env.sim.world import TEAM_SIZE

MOST_FORMATIONS, MOST_SAMPLES = 256, 4096  # in one library


class Entry(Record):
    first_sample: int
    last_sample: int  # one past it, as in a range
    first_triangle: int
    last_triangle: int
    markers: int  # a bit for each player who marks an opponent at set plays
    flank: int  # +1 or -1 if every sample has the ball on that side of the pitch


class Library(Record):
    count: int
    entries: Annotated[np.ndarray, Array(Entry, MOST_FORMATIONS)]
    samples: Annotated[np.ndarray, Array(np.float32, MOST_SAMPLES, 1 + TEAM_SIZE, 2)]  # the ball comes first
    triangles: Annotated[np.ndarray, Array(np.int16, 2 * MOST_SAMPLES, 3)]


@compiled
def look_up(library: Library, number: int, x: float, y: float, hint: int, out: np.ndarray) -> int:
    """Write the players' spots for a ball at (x, y). `hint` is a triangle to try first; return the next."""
    entry, samples = library.entries[number], library.samples
    first, count = entry.first_triangle, entry.last_triangle - entry.first_triangle
    at = hint if first <= hint < entry.last_triangle else first
    for _ in range(count):
        a, b, c = library.triangles[at, 0], library.triangles[at, 1], library.triangles[at, 2]
        ax, ay = samples[a, 0, 0] - x, samples[a, 0, 1] - y
        bx, by = samples[b, 0, 0] - x, samples[b, 0, 1] - y
        cx, cy = samples[c, 0, 0] - x, samples[c, 0, 1] - y
        # SciPy's triangles all turn the same way, so inside means three areas that are not negative.
        for_a, for_b, for_c = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
        if min(for_a, for_b, for_c) > -1e-4 and for_a + for_b + for_c > 1e-3:
            scale = 1.0 / (for_a + for_b + for_c)
            for player in range(TEAM_SIZE):
                for axis in range(2):
                    total = for_a * samples[a, player + 1, axis] + for_b * samples[b, player + 1, axis]
                    out[player, axis] = (total + for_c * samples[c, player + 1, axis]) * scale
            return at
        at = at + 1 if at + 1 < entry.last_triangle else first
    nearest, least = entry.first_sample, np.inf
    for sample in range(entry.first_sample, entry.last_sample):
        distance2 = (samples[sample, 0, 0] - x) ** 2 + (samples[sample, 0, 1] - y) ** 2
        if distance2 < least:
            nearest, least = sample, distance2
    for player in range(TEAM_SIZE):
        out[player, 0], out[player, 1] = samples[nearest, player + 1, 0], samples[nearest, player + 1, 1]
    return hint
