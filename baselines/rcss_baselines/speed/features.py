"""What is not a plain step: whole matches, threads, pictures, logs, training and start-up."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_baselines.matches import MATCH
from rcss_baselines.runs import RunConfig, default_hyperparameters
from rcss_baselines.speed import interfaces
from rcss_baselines.speed.stopwatch import Job, rates
from rcss_env.engine.threads import default_threads
from rcss_env.logs.reading import read_game

Figure = tuple[str, float, str]  # what, how much, and its unit
_FIRST_STEP = (
    "import sys, gymnasium, rcss_env; e = gymnasium.make(sys.argv[1]); e.reset(); e.step(e.action_space.sample())"
)


def scripted_matches(seed: int, seconds: float) -> Iterator[Figure]:
    worlds, cycles = 48 * default_threads(), []
    env: Any = gym.make_vec(MATCH, worlds, hands_off=True)
    env.reset(seed=seed)

    def play() -> None:
        env.reset()
        env.step(np.zeros(worlds, int))
        cycles.append(env.engine.cycles().mean())

    (matches,) = rates({MATCH: Job(play, worlds, env.close)}, seconds).values()
    yield "scripted 11 v 11", matches, "matches/s"
    yield "scripted 11 v 11", matches * float(np.mean(cycles)), "cycles/s"


def threads(env_id: str, sizes: Sequence[int], seed: int, seconds: float, **keywords: Any) -> dict[str, float]:
    ratios = {}
    for size in sizes:
        jobs = {count: interfaces.vector(env_id, size, seed, **keywords | {"threads": count}) for count in (1, 2)}
        speeds = rates(jobs, seconds)
        ratios[f"make_vec {size}"] = speeds[2] / speeds[1]
    return ratios


def pictures_and_logs(env_id: str, seed: int, seconds: float, **keywords: Any) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            "rendered": interfaces.single(env_id, seed, render_mode="rgb_array", **keywords),
            "recorded": interfaces.single(env_id, seed, record=folder, **keywords),
        }
        return rates(jobs, seconds)


def log_reading(seed: int, seconds: float) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        with gym.make(MATCH, hands_off=True, record=folder) as env:
            env.reset(seed=seed)
            env.step(0)
        (log,) = Path(folder).glob("*.rcg")
        what = f"read_game, a match of {log.stat().st_size / 1e6:.0f} MB"
        jobs = {what: Job(lambda: read_game(log, False)), f"{what}, with commands": Job(lambda: read_game(log))}
        yield from ((name, 1 / rate, "s") for name, rate in rates(jobs, seconds).items())


def share_of_training(env_id: str, seed: int, rollouts: int = 10) -> Iterator[Figure]:
    from rcss_baselines.training import Trainer

    hyperparameters = default_hyperparameters(env_id, "ppo")
    trainer = Trainer(RunConfig(env_id, "ppo", seed, {}, hyperparameters))
    env, spent = trainer.env, []
    step_wait = env.step_wait

    def timed() -> Any:
        began = time.perf_counter()
        result = step_wait()
        spent.append(time.perf_counter() - began)
        return result

    trainer.model.learn(1)
    env.step_wait = timed  # type: ignore[method-assign]
    began = time.perf_counter()
    trainer.model.learn(rollouts * trainer.model.num_timesteps)
    yield f"{env_id} in PPO", 100 * sum(spent) / (time.perf_counter() - began), "% of the time"


def start_up(env_ids: Sequence[str]) -> Iterator[tuple[str, float, float]]:
    """Seconds to the end of a new process's first step, twice. The ids fill one empty cache, in this order."""

    def seconds(env_id: str, cache: str) -> float:
        began, environment = time.perf_counter(), os.environ | {"RCSS_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", _FIRST_STEP, env_id], env=environment, check=True)
        return time.perf_counter() - began

    with tempfile.TemporaryDirectory() as cache:
        for env_id in env_ids:
            yield env_id, seconds(env_id, cache), seconds(env_id, cache)
