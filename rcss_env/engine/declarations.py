"""Mistakes in what a user's task declares: its methods, records and attributes."""

import enum
from collections.abc import Collection
from typing import Any

from rcss_env.engine.actions import MODES
from rcss_env.engine.task import INTERFACE_KEYWORDS, TIME, Task
from rcss_env.jit import Record
from rcss_env.sim.world import TEAM_SIZE

_HOOKS = ("start", "begin", "pick", "observe", "allow", "act", "play", "judge", "deciding")


class TaskError(ValueError):
    """A mistake in how a task is written."""


def check_class(kind: Any) -> None:
    if not isinstance(kind, type) or not issubclass(kind, Task):
        raise TaskError(f"{kind!r} is not a subclass of rcss_env.Task")
    name, outcomes = kind.__name__, getattr(kind, "Outcome", None)
    if not isinstance(outcomes, enum.EnumType) or [*map(int, outcomes)] != [*range(1, len(outcomes) + 1)]:
        raise TaskError(f"{name}.Outcome must be an enum.IntEnum numbered 1, 2, ...")
    for hook in _HOOKS:
        found = next(vars(base)[hook] for base in kind.__mro__ if hook in vars(base))
        if not isinstance(found, staticmethod):
            raise TaskError(
                f"{name}.{hook} needs @staticmethod and no self: compiled code sees settings and memory instead"
            )
        if hook in ("start", "observe", "judge") and found is vars(Task)[hook]:
            raise TaskError(f"{name} must define {hook}")
    for part in ("Settings", "Memory", "Rewards"):
        _check_record(f"{name}.{part}", getattr(kind, part))
    if set(kind.Rewards.hints().values()) - {float} or kind.Rewards.defaults().keys() != kind.Rewards.hints().keys():
        raise TaskError(
            f"each field of {name}.Rewards must be a float with its default weight, as in `goal: float = 1.0`"
        )
    for field in kind.Settings.defaults().keys() & {*Task.default_keywords(), *INTERFACE_KEYWORDS}:
        raise TaskError(f"rename the field {field!r} of {name}.Settings: every task has that keyword already")


def _check_record(name: str, record: Any) -> None:
    if not isinstance(record, type) or not issubclass(record, Record):
        raise TaskError(f"{name} must be a subclass of rcss_env.Record")
    for field, value in vars(record).items():
        if isinstance(value, int | float) and field[0] != "_" and field not in record.hints():
            raise TaskError(f"{name}.{field} needs a type, as in `{field}: {type(value).__name__} = {value}`")


def check_attributes(task: Task) -> None:
    """These are looked at in an instance, for a constructor may set them."""
    name, outcomes = type(task).__name__, [*task.Outcome, TIME]
    if task.left not in range(1, TEAM_SIZE + 1) or task.right not in range(TEAM_SIZE + 1):
        raise TaskError(f"{name} has left={task.left!r} and right={task.right!r}; they go up to 11, left from 1")
    players = range(task.left + task.right)
    for attribute, allowed, what in (
        ("successes", outcomes, "members of its Outcome"),
        ("right_successes", outcomes, "members of its Outcome"),
        ("sparse_rewards", list(task.weights), f"names from Rewards: {', '.join(task.weights)}"),
        ("goalies", players, f"indices of players, from 0 to {len(players) - 1}"),
        ("action_modes", MODES, f"names from: {', '.join(MODES)}"),
    ):
        values = getattr(task, attribute)
        if values is not None and not (_is_list(values) and all(value in allowed for value in values)):
            raise TaskError(f"{name}.{attribute} is {values!r}; it must be a tuple of {what}")
    for attribute in ("observation_names", "skill_names"):
        if not _is_list(getattr(task, attribute)):
            raise TaskError(f'{name}.{attribute} must be a tuple of names, as in ("x",)')
    if "skills" in task.action_modes and type(task).act is Task.act:
        raise TaskError(f'{name} has the action mode "skills", so it needs skill_names and act')


def _is_list(values: Any) -> bool:
    return isinstance(values, Collection) and not isinstance(values, str)
