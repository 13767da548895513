"""Playing a policy on seeds that training never uses."""

import inspect
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_baselines import intervals
from rcss_baselines.fitting import CONTRACT, check_fit
from rcss_env.jit.records import checked_number
from rcss_env.policy import Predicts
from rcss_env.registry import bare_id, task_of

# Training seeds stay below 2**32. Each evaluation seed has 2**32 episodes of its own above that.
_SEED_SPAN = 2**32
_EPISODES, _MATCHES = 2000, 100
_BATCH = {"embedded": 1024, "rcssserver": 4}


def first_episode_seed(seed: int) -> int:
    return (checked_number("seed", seed, 0, 2**30, whole=True) + 1) * _SEED_SPAN


def setting_name(env_id: str, keywords: Mapping[str, Any]) -> str:
    shown = (f"{name}={value}" for name, value in keywords.items() if (name, value) != ("backend", "embedded"))
    return " ".join([bare_id(env_id), *shown])


@dataclass(frozen=True)
class Score:
    """One entry for each episode."""

    outcomes: np.ndarray
    successes: np.ndarray
    returns: np.ndarray
    lengths: np.ndarray
    extras: dict[str, np.ndarray]  # the last info's other entries, such as goals

    @property
    def success(self) -> intervals.Estimate:
        return intervals.rate(int(self.successes.sum()), len(self.successes))

    def summary(self) -> dict[str, Any]:
        return {
            "episodes": len(self.returns),
            "success": self.success._asdict(),
            "return": intervals.mean(self.returns)._asdict(),
            "steps": intervals.mean(self.lengths)._asdict(),
            "outcomes": dict(Counter(self.outcomes.tolist()).most_common()),
        }


def acting(policy: Predicts, env: Any) -> Callable[[np.ndarray, dict, np.ndarray], Any]:
    """A function from (observations, info, which episodes have just begun) to the policy's best actions."""
    check_fit(policy, env.spec.id, env.task)
    takes_masks, state = "action_masks" in inspect.signature(policy.predict).parameters, None

    def act(observations: np.ndarray, info: dict, starts: np.ndarray) -> Any:
        nonlocal state
        masks = {"action_masks": info["action_mask"].astype(bool)} if takes_masks and "action_mask" in info else {}
        answer = policy.predict(observations, state=state, episode_start=starts, deterministic=True, **masks)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError(f"the policy's predict did not return a pair. {CONTRACT}")
        actions, state = answer
        return actions

    return act


def evaluate(policy: Predicts, env_id: str, episodes: int | None = None, seed: int = 0, **keywords: Any) -> Score:
    """Episode k has a seed of its own and is played to its end, so short episodes are not over-counted.

    With `controlled=`, the policy plays each of those players, and the score is the first one's.
    """
    usual = _MATCHES if task_of(env_id).timed else _EPISODES
    episodes = checked_number("episodes", usual if episodes is None else episodes, 1, 1e8, whole=True)
    most = _BATCH.get(keywords.get("backend", "embedded"), 1)
    rounds = -(-episodes // most)
    worlds = -(-episodes // rounds)
    env = gym.make_vec(env_id, worlds, autoreset_mode="Disabled", **keywords)
    try:
        first = first_episode_seed(seed)
        played = [_play_round(policy, env, first + k * worlds) for k in range(rounds)]
    finally:
        env.close()
    columns = {name: np.concatenate([part[name] for part in played])[:episodes] for name in played[0]}
    return Score(
        columns.pop("outcome").astype(str),
        columns.pop("is_success"),
        columns.pop("return"),
        columns.pop("steps"),
        columns,
    )


def _play_round(policy: Predicts, env: Any, seed: int) -> dict[str, np.ndarray]:
    count, act = env.num_envs, acting(policy, env)
    lasts: dict[str, np.ndarray] = {}
    returns, lengths, playing = np.zeros(count), np.zeros(count, int), np.ones(count, bool)
    observations, info = env.reset(seed=seed)
    while playing.any():
        observations, rewards, terminated, truncated, info = env.step(act(observations, info, lengths == 0))
        returns += rewards
        lengths += playing
        ended = terminated | truncated
        if ended.any():
            for name in (name for name in info if name[0] != "_" and name != "action_mask"):
                lasts.setdefault(name, np.zeros_like(info[name]))[ended] = info[name][ended]
            playing &= ~ended
    return {name: rows[:: env.team_size] for name, rows in (lasts | {"return": returns, "steps": lengths}).items()}


def frames(
    policy: Predicts, env_id: str, episodes: int, seed: int, most: int | None = None, **keywords: Any
) -> Iterator[np.ndarray]:
    """Pictures of the first episodes that `evaluate` plays, with a short pause after each."""
    return itertools.islice(_frames(policy, env_id, episodes, seed, keywords), most)


def _frames(policy: Predicts, env_id: str, episodes: int, seed: int, keywords: dict[str, Any]) -> Iterator[np.ndarray]:
    env: Any = gym.make_vec(env_id, 1, **dict[str, Any](keywords, render_mode="rgb_array"))
    try:
        for episode in range(episodes):
            observations, info = env.reset(seed=first_episode_seed(seed) + episode)
            act, starts = acting(policy, env), np.ones(env.num_envs, bool)
            while "outcome" not in info:
                yield env.render()[0]
                observations, *_, info = env.step(act(observations, info, starts))
                starts = np.zeros(env.num_envs, bool)
            yield from env.render() * 5
    finally:
        env.close()
