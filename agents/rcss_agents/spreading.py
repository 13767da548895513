"""The one seam between trainers and a cluster: map a function over jobs, here or on Ray."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Spread:
    """Results come in the order of the jobs. Each job carries its seeds, so they do not depend on `workers`."""

    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
    workers: int


HERE = Spread(map, 1)


@contextmanager
def spreading(address: str | None) -> Iterator[Spread]:
    """Every node needs the same rcss-env. A job whose worker or node dies is run again elsewhere."""
    if address is None:
        yield HERE
        return
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError:
        raise ValueError('--ray needs the ray extra: run `pip install ".[ray]"` in the checkout') from None
    ray.init(address, logging_level="ERROR", log_to_driver=False)
    remote = ray.remote(num_cpus=1, max_retries=10)(_on_one_core)

    def on_cluster(function: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
        shared = ray.put(function)
        return map(ray.get, [remote.remote(shared, job) for job in jobs])

    try:
        with redirect_stdout(sys.stderr):  # Ray prints of lost workers, and stdout is for results
            yield Spread(on_cluster, max(1, int(ray.cluster_resources().get("CPU", 1))))
    finally:
        ray.shutdown()


def _on_one_core(function: Callable[[Any], Any], job: Any) -> Any:
    os.environ["RCSS_THREADS"] = "1"
    return function(job)
