"""From the `seed` of a `reset` to each world's random stream."""

import numbers
import secrets
from typing import Any

import numpy as np

from rcss_env.sim.chance import scramble


def streams(seed: Any, worlds: int) -> tuple[np.ndarray, np.ndarray]:
    """Each world's stream, and whether the user chose it. One number seeds world i with `seed + i`."""
    seeds: Any
    if seed is None or isinstance(seed, numbers.Number):
        seeds, chosen = np.uint64(_checked(seed)) + np.arange(worlds, dtype=np.uint64), [seed is not None]
    elif np.shape(seed) == (worlds,):
        seeds, chosen = np.array([_checked(one) for one in seed], np.uint64), [one is not None for one in seed]
    else:
        raise ValueError(f"seed must be a whole number, or a list of {worlds}; not {seed!r}")
    return np.asarray(scramble(seeds)), np.array(chosen)


def _checked(seed: Any) -> int:
    if seed is None:
        return secrets.randbits(63)
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise ValueError(f"a seed must be a whole number from 0 up, not {seed!r}")
    return int(seed) % 2**64
