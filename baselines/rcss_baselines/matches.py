"""Series of matches between two teams."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.spreading import HERE, Spread
from rcss_baselines import evaluation, loading
from rcss_baselines.fitting import check_fit
from rcss_env.jit.records import checked_number
from rcss_env.registry import bare_id
from rcss_env.team.spec import STRENGTHS, outside_command

MATCH = "rcss/Match-v0"
Results = dict[str, np.ndarray]  # each of shape (matches, 2): the first team's count, and the second's
_BATCH = {"embedded": 100, "rcssserver": 1}


def contestant(name: str) -> Any:
    """A built-in team or a start command stays a string; a saved policy is loaded."""
    path = Path(name)
    imported = re.fullmatch(r"[\w.]+:[\w.]+", name) and name.partition(":")[0] not in STRENGTHS
    if not (imported or name in loading.shipped(MATCH) or path.is_dir() or path.suffix in (".npz", ".json", ".zip")):
        return name
    env_id = loading.trained_on(name, MATCH)[0] or MATCH
    policy = loading.load(env_id, name)
    if _is_live(policy) and bare_id(env_id) != MATCH:
        raise ValueError(f"{name} plays {env_id}; a team needs a policy for {MATCH}, a rule table or a neuro-dribble")
    return policy


def _is_live(team: Any) -> bool:
    return hasattr(team, "predict") and not hasattr(team, "as_team")


def _is_whole_team(team: Any) -> bool:
    """Whether it learned to move all of its side, and not just the player at the ball."""
    return _is_live(team) and getattr(team, "keywords", {}).get("controlled") in ("left", "all")


def play_batch(job: tuple[int, int, bool], teams: tuple[Any, Any], keywords: dict[str, Any]) -> Results:
    seed, count, swapped = job
    left, right = teams[::-1] if swapped else teams
    if swapped and "team_names" in keywords:
        keywords = keywords | {"team_names": keywords["team_names"][::-1]}
    if _is_whole_team(left):
        keywords = keywords | {"controlled": "left"}
    if _is_whole_team(right):
        keywords = keywords | {"opponent_moves": "all"}
    scripted = not (_is_live(left) or _is_live(right))
    env: Any = gym.make_vec(
        MATCH,
        count,
        team="strong" if _is_live(left) else left,
        opponent=right,
        hands_off=scripted,
        autoreset_mode="Disabled",
        **keywords,
    )
    try:
        if _is_live(right):
            check_fit(right, MATCH, env.task, on_the_right=True)
        act = evaluation.acting(left, env) if _is_live(left) else lambda *_: np.zeros(count, int)
        observations, info = env.reset(seed=seed)
        results: Results = {}
        playing, starts = np.ones(count, bool), np.ones(env.num_envs, bool)
        while playing.any():
            observations, _, ended, _, info = env.step(act(observations, info, starts))
            starts, ended = np.zeros_like(starts), ended[:: env.team_size]
            if ended.any():
                goals = np.c_[info["goals"], info["conceded"]][:: env.team_size]
                for name, counts in {"goals": goals, **env.statistics}.items():
                    results.setdefault(name, np.zeros((count, 2), int))[ended] = counts[ended]
                playing &= ~ended
    finally:
        env.close()
    return {name: counts[:, ::-1] if swapped else counts for name, counts in results.items()}


def batches(
    first: Any, second: Any, games: int, seed: int = 0, change_ends: bool = True,
    spread: Spread = HERE, **keywords: Any,
) -> Iterator[Results]:  # fmt: skip
    """Each match has a seed of its own. An outside team always plays on the right."""
    games = checked_number("games", games, 1, 1e7, whole=True)
    outside = [bool(outside_command(team)) for team in (first, second)]
    if all(outside):
        raise ValueError("one of the two teams must be ours")
    on_the_left = 0 if outside[0] else games if outside[1] or not change_ends else (games + 1) // 2
    size, start = _BATCH.get(keywords.get("backend", "embedded"), 1), evaluation.first_episode_seed(seed)
    jobs = [
        (start + at, min(size, stop - at), swapped)
        for begin, stop, swapped in ((0, on_the_left, False), (on_the_left, games, True))
        for at in range(begin, stop, size)
    ]
    return spread.map(functools.partial(play_batch, teams=(first, second), keywords=keywords), jobs)


def joined(parts: Iterable[Results]) -> Results:
    parts = list(parts)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def play_matches(first: Any, second: Any, games: int, seed: int = 0, **keywords: Any) -> Results:
    return joined(batches(first, second, games, seed, **keywords))
