"""Policies that learn nothing: random play, and the scripts."""

from typing import Any

import gymnasium as gym
import numpy as np

from rcss_env.engine.actions import as_hybrid
from rcss_env.engine.task import Task
from rcss_env.jit import kernel
from rcss_env.policy import Policy
from rcss_env.sim import world as w
from rcss_env.skills.keeping import hand_coded_choice


class TaskPolicy(Policy):
    keywords: dict[str, Any]  # that its task was made with

    def __init__(self, task: Task) -> None:
        self.task = task
        self.observation_space, self.action_space = task.observation_space(), task.action_format().space


class RandomPolicy(TaskPolicy):
    """Uniform over the action space, or over the skills that a mask allows."""

    def __init__(self, task: Task, seed: int = 0) -> None:
        super().__init__(task)
        self._random = np.random.default_rng(seed)

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        if masks is not None:
            return (self._random.random(masks.shape) + masks).argmax(axis=1), None
        return self._sample(self.action_space, len(observations)), None

    def _sample(self, space: Any, count: int) -> Any:
        if isinstance(space, gym.spaces.Tuple):
            return tuple(self._sample(part, count) for part in space)
        if isinstance(space, gym.spaces.Box):
            return self._random.random((count, *space.shape), np.float32) * 2 - 1
        return self._random.integers(space.nvec if space.shape else space.n, size=(count, *space.shape))


class ConstantSkill(TaskPolicy):
    """Always the same skill. With "team", the agent plays as the scripted team would."""

    def __init__(self, task: Task, skill: str) -> None:
        super().__init__(task)
        if task.action_mode != "skills":
            raise ValueError(f'this policy needs actions="skills", not {task.action_mode!r}')
        self._skill = list(task.skill_names).index(skill)

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        return np.full(len(observations), self._skill), None


class ScriptedHolder(TaskPolicy):
    """The hand-written ball holder: the choice with the highest gain."""

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        gains = [i for i, name in enumerate(self.task.observation_names) if name.endswith("_gain")]
        return observations[:, gains].argmax(axis=1), None


@kernel
def _hand_coded_choices(observations: np.ndarray, mates: int, takers: int, choices: np.ndarray) -> None:
    for i in range(len(choices)):
        choices[i] = hand_coded_choice(observations[i], mates, takers)


class HandCodedKeeper(TaskPolicy):
    """The rule of Stone, Sutton and Kuhlmann."""

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        choices = np.empty(len(observations), int)
        _hand_coded_choices(observations, self.task.left - 1, self.task.right, choices)
        return choices, None


class ScriptedDribbler(TaskPolicy):
    """Takes the most direct dribble that keeps clear of the defenders; or, if `straight`, ignores them."""

    def __init__(self, task: Task, straight: bool = False) -> None:
        super().__init__(task)
        self._straight = straight
        self._scratch = w.State.create(), w.Ball.create(), task.roster(), task.params

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        from rcss_env.tasks.dribble_script import decide

        skills, rows = np.empty(len(observations), int), np.empty((len(observations), 8), np.float32)
        decide(*self._scratch, self.task.settings, self._straight, observations, skills, rows)
        if self.task.action_mode == "hybrid":
            return as_hybrid(rows, self.task.commands), None
        return (skills if self.task.action_mode == "skills" else rows), None
