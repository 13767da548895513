"""The ids. Registering imports nothing heavy: a task's module loads when it is first made."""

from typing import TYPE_CHECKING

import gymnasium as gym

if TYPE_CHECKING:
    from rcss_env.engine.task import Task

TASKS: dict[str, "str | type[Task]"] = {}


def register(env_id: str, task: "str | type[Task]") -> None:
    """Offer a task, given as its class or as "module:Class", through every interface."""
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


register("rcss/Dribble-v0", "rcss_env.tasks.dribble:Dribble")
