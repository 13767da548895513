"""Our partition of the corner area into 19 blocks, for a corner that attacks towards +x from y > 0."""

import numpy as np

from rcss_env.jit import compiled

# Three bands out from the goal line, by six lanes from beyond the far post to the corner. Block 18 is the rest.
BANDS = (52.5, 46.5, 41.0, 33.0)
LANES = (-20.0, -5.0, 1.0, 7.0, 13.0, 20.0, 34.0)
BLOCKS, ELSEWHERE = 19, 18
CENTRES = np.array(
    [
        ((BANDS[band] + BANDS[band + 1]) / 2, (LANES[lane] + LANES[lane + 1]) / 2)
        for band in range(3)
        for lane in range(6)
    ]
    + [(22.0, 0.0)]
)
METRES_BETWEEN = np.linalg.norm(CENTRES[:, None] - CENTRES, axis=-1)


@compiled
def block_of(x: float, y: float) -> int:
    if x < BANDS[3] or y < LANES[0]:
        return ELSEWHERE
    lane = 0
    for edge in LANES[1:6]:
        lane += y >= edge
    return 6 * (int(x < BANDS[1]) + int(x < BANDS[2])) + lane
