"""Who is moved by actions: names such as `left_7`, and an opponent that is a policy."""

import inspect
from collections.abc import Iterable
from typing import Any

import numpy as np

from rcss_env.engine.actions import ActionFormat
from rcss_env.engine.loop import RIGHT_PICK
from rcss_env.engine.task import Task
from rcss_env.errors import one_of


def player_names(task: Task) -> list[str]:
    return [f"{side}_{k + 1}" for side, size in (("left", task.left), ("right", task.right)) for k in range(size)]


def chosen_players(task: Task, controlled: str | Iterable[str]) -> list[int]:
    """Indices for "left", "right", "all", a player's name, or a list of those."""
    if not task.has_teams:
        raise ValueError(f"{type(task).__name__} has one agent, so there are no players to choose among")
    names, chosen = player_names(task), set()
    for wanted in [controlled] if isinstance(controlled, str) else controlled:
        one_of("player", wanted, ["all", "left", "right", *names])
        chosen |= {i for i, name in enumerate(names) if wanted in ("all", name, name.partition("_")[0])}
    if not chosen:
        raise ValueError(f"controlled={controlled!r} names no player")
    if max(chosen) >= task.left and (task.outside_team or task.opponent_policy or not task.right_is_playable):
        raise ValueError("the right team is the opponent's here: choose players of the left team")
    return sorted(chosen)


class Opponent:
    """The task's `opponent_policy`, as agents that come after the user's."""

    def __init__(self, task: Task, actions: ActionFormat) -> None:
        self._policy, self._format = task.opponent_policy, actions
        self.agents = list(range(task.left, task.left + task.right)) if task.opponent_is_team else [RIGHT_PICK]
        self._masked = (
            task.action_mode == "skills" and "action_masks" in inspect.signature(self._policy.predict).parameters
        )
        self.state: Any = None

    def look(self, observations: np.ndarray) -> None:
        self._observations = observations[:, -len(self.agents) :].copy()

    def rows(self, masks: np.ndarray, starts: np.ndarray) -> np.ndarray:
        worlds, agents, width = self._observations.shape
        extra = {"action_masks": masks[:, -agents:].reshape(worlds * agents, -1)} if self._masked else {}
        actions, self.state = self._policy.predict(
            self._observations.reshape(-1, width),
            state=self.state,
            episode_start=starts.repeat(agents),
            deterministic=True,
            **extra,
        )
        try:
            return self._format.rows(actions, (worlds * agents,)).reshape(worlds, agents, -1)
        except ValueError as error:
            raise ValueError(f"the opponent's policy does not fit this environment: {error}") from None
