"""The Mersenne Twister as C++'s std::mt19937 runs it, which the server draws player types from."""

from typing import Annotated

import numpy as np

from rcss_env.jit import Array, Record, compiled

_WORDS, _SHIFT, _MASK = 624, 397, 2**32 - 1


class Twister(Record):
    at: int
    words: Annotated[np.ndarray, Array(np.uint32, _WORDS)]


@compiled
def seed_twister(twister: Twister, seed: int) -> None:
    twister.at, word = 0, seed
    for i in range(_WORDS):
        twister.words[i] = word
        word = (1812433253 * (word ^ word >> 30) + i + 1) & _MASK


@compiled
def _next_word(twister: Twister) -> int:
    words, at = twister.words, twister.at
    joined = np.int64(words[at]) & 0x80000000 | np.int64(words[(at + 1) % _WORDS]) & 0x7FFFFFFF
    word = np.int64(words[(at + _SHIFT) % _WORDS]) ^ joined >> 1 ^ 0x9908B0DF * (joined & 1)
    words[at], twister.at = word, (at + 1) % _WORDS
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return int(word ^ word >> 18)


@compiled
def next_share(twister: Twister) -> float:
    """From 0 to 1, out of two words, as std::uniform_real_distribution takes them."""
    low = _next_word(twister)
    return (low + _next_word(twister) * 2.0**32) * 2.0**-64
