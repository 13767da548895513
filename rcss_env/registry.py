"""The ids. Registering imports nothing heavy: a task's module loads when it is first made."""

import os
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import pettingzoo

from rcss_env.errors import one_of

if TYPE_CHECKING:
    from rcss_env.engine.task import Task

TASKS: dict[str, "str | type[Task]"] = {}


def register(env_id: str, task: "str | type[Task]", teams: bool | None = None) -> None:
    """Offer a task, given as its class or as "module:Class", through every interface.

    `teams` says whether PettingZoo gets it too. By default that is the task's `has_teams`.
    """
    TASKS[env_id] = task
    gym.register(
        env_id,
        entry_point="rcss_env.interfaces.single:SoccerEnv",
        vector_entry_point="rcss_env.interfaces.vector:SoccerVectorEnv",
        kwargs={"task": task},
        # The engine makes these checks itself, with better messages and at a fraction of the cost.
        order_enforce=False,
        disable_env_checker=True,
    )
    if load_task(task).has_teams if teams is None else teams:
        for kind, entry in (("parallel", "multi_agent:SoccerParallelEnv"), ("aec", "in_turn:SoccerAECEnv")):
            pettingzoo.register(kind, env_id, f"rcss_env.interfaces.{entry}", kwargs={"task": task})


def task_of(env_id: str) -> "type[Task]":
    """The class behind an id. As in `gym.make`, "module:id" first imports the module."""
    if ":" in env_id:
        import_users(env_id.rpartition(":")[0])
    return load_task(TASKS[one_of("environment", bare_id(env_id), TASKS)])


def make_task(env_id: str, keywords: dict[str, Any]) -> "Task":
    """The task that an environment with these keywords plays."""
    from rcss_env.engine.task import INTERFACE_KEYWORDS

    return task_of(env_id)(**{name: value for name, value in keywords.items() if name not in INTERFACE_KEYWORDS})


def bare_id(env_id: str) -> str:
    return env_id.rpartition(":")[2]


def import_users(name: str) -> Any:
    """A "module" or "module:attribute" that the user named, whose file may lie in the current folder."""
    if name.partition(":")[0] not in sys.modules and os.getcwd() not in sys.path[:1]:
        sys.path.insert(0, os.getcwd())  # as `python -m` does
    try:
        return pkgutil.resolve_name(name if ":" in name else f"{name}:")
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot import {name}: {error}") from None


def load_task(task: "str | type[Task]") -> "type[Task]":
    return pkgutil.resolve_name(task) if isinstance(task, str) else task


register("rcss/Dribble-v0", "rcss_env.tasks.dribble:Dribble", teams=False)
register("rcss/CornerKick-v0", "rcss_env.tasks.corner_kick:CornerKick", teams=True)
register("rcss/Match-v0", "rcss_env.tasks.match:Match", teams=True)
register("rcss/BallHolder-v0", "rcss_env.tasks.ball_holder:BallHolder", teams=False)
register("rcss/Lineup-v0", "rcss_env.tasks.lineup:Lineup", teams=False)
register("rcss/CornerFormation-v0", "rcss_env.tasks.corner_formation:CornerFormation", teams=False)
register("rcss/Keepaway-v0", "rcss_env.tasks.keepaway:Keepaway", teams=True)
register("rcss/HalfFieldOffense-v0", "rcss_env.tasks.half_field_offense:HalfFieldOffense", teams=True)
