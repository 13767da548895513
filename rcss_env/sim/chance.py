"""Each world's own random stream (SplitMix64), so that no result depends on the batch or its threads."""

import numpy as np

from rcss_env.jit import compiled, inlined
from rcss_env.sim.geometry import unit_vector
from rcss_env.sim.world import World

_STEP, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_27, _30, _31, _32 = map(np.uint64, (27, 30, 31, 32))
_LOW_HALF = np.uint64(2**32 - 1)


@inlined
def scramble(bits: np.uint64) -> np.uint64:
    bits = np.multiply(bits ^ bits >> _30, _FIRST)
    bits = np.multiply(bits ^ bits >> _27, _SECOND)
    return bits ^ bits >> _31


@inlined
def _two_shares(world: World) -> tuple[float, float]:
    world.state.random = np.add(world.state.random, _STEP)
    bits = scramble(world.state.random)
    return float(bits >> _32) * 2.0**-32, float(bits & _LOW_HALF) * 2.0**-32


@inlined
def uniform(world: World, low: float, high: float) -> float:
    return low + (high - low) * _two_shares(world)[0]


@inlined
def jitter(world: World, radius: float) -> tuple[float, float]:
    """The server's noise vector: uniform in direction and in length, not over the disc."""
    length, turn = _two_shares(world)
    x, y = unit_vector(360.0 * turn)
    return x * (length * radius), y * (length * radius)


@compiled
def happens(world: World, probability: float) -> bool:
    if world.state.rigged != 0 and 0.0 < probability < 1.0:
        return world.state.rigged > 0
    return uniform(world, 0.0, 1.0) < probability
