"""Stopwatches for each interface. All use random actions drawn beforehand, and include resets."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium as gym

from rcss_baselines.runs import RunConfig, default_hyperparameters

Step = Callable[[], Any]
_ROUNDS = 5


def rates(steps: Mapping[Any, Step], seconds: float) -> dict[Any, float]:
    """Calls a second of each, as the median of rounds that take turns, so that drift hits all alike."""
    rounds: dict[Any, list[float]] = {name: [] for name in steps}
    for _, (name, step) in itertools.product(range(_ROUNDS), steps.items()):
        step()
        calls, stride, began = 0, 1, time.perf_counter()
        while (elapsed := time.perf_counter() - began) < seconds / _ROUNDS:
            for _ in range(stride):
                step()
            calls += stride
            stride = 1 + calls // 16
        rounds[name].append(calls / elapsed)
    return {name: statistics.median(measured) for name, measured in rounds.items()}


def _actions(space: gym.Space, worlds: int, seed: int) -> Callable[[], Any]:
    space.seed(seed)
    # Enough that the processor cannot learn their order, and a prime number of them.
    count = 4999 if worlds <= 16 else 101 if worlds <= 1024 else 23
    return itertools.cycle([space.sample() for _ in range(count)]).__next__


def single_step(env_id: str, seed: int, **keywords: Any) -> Step:
    env = gym.make(env_id, **keywords)
    env.reset(seed=seed)
    action = _actions(env.action_space, 1, seed)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(action())
        if terminated or truncated:
            env.reset()

    return step


def vector_step(env_id: str, worlds: int, seed: int, **keywords: Any) -> Step:
    env = gym.make_vec(env_id, worlds, **keywords)
    env.reset(seed=seed)
    action = _actions(env.action_space, worlds, seed)
    return lambda: env.step(action())


def sb3_step(env_id: str, worlds: int, seed: int, **keywords: Any) -> Step:
    from rcss_env.sb3 import make_vec_env

    env = make_vec_env(env_id, worlds, seed, **keywords)
    env.reset()
    action = _actions(gym.vector.utils.batch_space(env.action_space, env.num_envs), worlds, seed)
    return lambda: env.step(action())


def share_of_training(env_id: str, seed: int, rollouts: int = 10) -> float:
    """The share of PPO's time, with our hyperparameters, that goes to the environment."""
    from rcss_baselines.training import Trainer

    trainer = Trainer(RunConfig(env_id, "ppo", seed, {}, default_hyperparameters(env_id, "ppo")))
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
    return sum(spent) / (time.perf_counter() - began)


def start_up(env_id: str) -> tuple[float, float]:
    """Seconds from the start of a process to the end of its first step, with an empty and a full cache."""
    program = (
        "import sys, gymnasium, rcss_env; e = gymnasium.make(sys.argv[1]); e.reset(); e.step(e.action_space.sample())"
    )
    times = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", program, env_id], env=os.environ | {"RCSS_CACHE_DIR": cache}, check=True
            )
            times.append(time.perf_counter() - began)
    return times[0], times[1]
