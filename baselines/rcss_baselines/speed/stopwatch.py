"""Timing several things against each other."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

_ROUNDS = 5
_WARM_CALLS = 60  # which take a match past its kick-off


class Job(NamedTuple):
    call: Callable[[], Any]
    units: float = 1  # steps, frames or cycles in one call
    close: Callable[[], Any] = lambda: None


def _calls_a_second(call: Callable[[], Any], seconds: float, most: float = float("inf")) -> float:
    calls, began = 0, time.perf_counter()
    while not calls or (time.perf_counter() - began < seconds and calls < most):
        stride = 1 + calls // 16
        for _ in range(stride):
            call()
        calls += stride
    return calls / (time.perf_counter() - began)


def rates(jobs: Mapping[Any, Job], seconds: float) -> dict[Any, float]:
    """Units a second, as the median of rounds that take turns, so that drift hits all alike. Closes the jobs.

    A job whose one call takes over 5 s, and over five times `seconds`, is timed on that call alone.
    """
    try:
        warm = {name: _calls_a_second(job.call, 2 * seconds, _WARM_CALLS) for name, job in jobs.items()}
        rounds: dict[Any, list[float]] = {name: [] for name in jobs if warm[name] * max(seconds, 1) > 0.2}
        for _ in range(_ROUNDS):
            for name, measured in rounds.items():
                measured.append(_calls_a_second(jobs[name].call, seconds / _ROUNDS))
    finally:
        for job in jobs.values():
            job.close()
    return {name: job.units * statistics.median(rounds.get(name, [warm[name]])) for name, job in jobs.items()}
