"""Trials in any Gymnasium environment with Discrete actions and 0/1 rewards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.corners.selector import Selector


@dataclass(frozen=True)
class Arena:
    """How to make an environment, in a form that can be sent to another machine."""

    env_id: str
    keywords: dict[str, Any] = field(default_factory=dict)
    most_worlds: int = 512

    @contextmanager
    def batch(self, episodes: int) -> Iterator[gym.vector.VectorEnv]:
        rounds = -(-episodes // self.most_worlds)
        env = gym.make_vec(self.env_id, -(-episodes // rounds), **self.keywords)
        try:
            yield env
        finally:
            env.close()

    def mean_observation(self, episodes: int, seed: int) -> np.ndarray:
        with self.batch(episodes) as env:
            return np.concatenate([env.reset(seed=seed + at)[0] for at in range(0, episodes, env.num_envs)]).mean(
                axis=0, dtype=float
            )


def play(job: tuple[Arena, np.ndarray, int]) -> np.ndarray:
    """The successes in so many trials of each action. An episode keeps to one action throughout."""
    arena, trials, seed = job
    actions = np.arange(len(trials)).repeat(trials)
    if not len(actions):
        return np.zeros_like(trials)
    with arena.batch(len(actions)) as env:
        if not isinstance(env.single_action_space, gym.spaces.Discrete):
            raise ValueError(f"the selector needs Discrete actions, and {arena.env_id} has {env.single_action_space}")
        returns, first = [], env.single_action_space.start
        for at in range(0, len(actions), env.num_envs):
            env.reset(seed=seed + at)
            total, playing = np.zeros(env.num_envs), np.ones(env.num_envs, bool)
            while playing.any():
                _, rewards, terminated, truncated, _ = env.step(
                    np.resize(actions[at : at + env.num_envs], env.num_envs) + first
                )
                total += rewards * playing
                playing &= ~(terminated | truncated)
            returns.append(total)
    results = np.concatenate(returns)[: len(actions)]
    if not np.isin(results, (0, 1)).all():
        raise ValueError(
            f"the selector needs returns of 0 or 1, and {arena.env_id} gave {np.setdiff1d(results, (0, 1))[0]:g}"
        )
    return np.bincount(actions, results, len(trials)).astype(int)


def seed_for(*place: int) -> int:
    return int(np.random.default_rng(place).integers(2**31))


def select(env_id: str, seed: int = 0, selector: Selector | None = None, **keywords: Any) -> Selector:
    """Find an environment's best action. Pass a `selector` to set its options, or to go on from counts."""
    arena = Arena(env_id, keywords)
    with arena.batch(1) as env:
        chosen = selector or Selector.fresh(int(getattr(env.single_action_space, "n", 2)))
    return chosen.run(lambda trials: play((arena, trials[0], seed_for(seed, int(chosen.trials.sum()))))[None])
