"""Each world's own random stream (SplitMix64), so that no result depends on the batch or its threads."""

import numpy as np

from rcss_env.jit import compiled, inlined
from rcss_env.sim.geometry import unit_vector
from rcss_env.sim.world import World

_STEP, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_11, _27, _30, _31 = map(np.uint64, (11, 27, 30, 31))
# Noise takes one of 512 directions. Computing a sine for it would cost a tenth of a Dribble step.
_COMPASS = np.array([unit_vector((step + 0.5) * 360 / 512) for step in range(512)])
_LAST_DIRECTION = np.uint64(len(_COMPASS) - 1)


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    bits = np.multiply(bits ^ bits >> _30, _FIRST)
    bits = np.multiply(bits ^ bits >> _27, _SECOND)
    return bits ^ bits >> _31


@inlined
def _draw(world: World) -> np.uint64:
    world.state.random = np.add(world.state.random, _STEP)
    return scramble(world.state.random)


@inlined
def _share(bits: np.uint64) -> float:
    return np.int64(bits >> _11) * 2.0**-53


@inlined
def uniform(world: World, low: float, high: float) -> float:
    return low + (high - low) * _share(_draw(world))


@inlined
def jitter(world: World, radius: float) -> tuple[float, float]:
    """The server's noise vector: uniform in direction and in length, not over the disc."""
    bits = _draw(world)
    length, direction = _share(bits) * radius, bits & _LAST_DIRECTION
    return _COMPASS[direction, 0] * length, _COMPASS[direction, 1] * length


@compiled
def happens(world: World, probability: float) -> bool:
    if world.state.rigged != 0 and 0.0 < probability < 1.0:
        return world.state.rigged > 0
    return uniform(world, 0.0, 1.0) < probability
