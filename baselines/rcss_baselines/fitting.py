"""Whether a policy can play a task."""

import inspect
from collections.abc import Callable
from typing import Any

from rcss_baselines.networks import NetworkPolicy
from rcss_env.engine.task import Task
from rcss_env.policy import Predicts
from rcss_env.registry import bare_id, make_task

CONTRACT = (
    "A policy has SB3's predict(observations, state=None, episode_start=None, deterministic=False), "
    "which takes a batch and returns (actions, state)."
)


def can_take(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


def check_fit(policy: Predicts, env_id: str, task: Task, name: str = "the policy") -> None:
    if not can_take(policy.predict, None, state=None, episode_start=None, deterministic=True):
        raise ValueError(f"the predict of {name} lacks some arguments. {CONTRACT}")
    for what, ours in (("observation_space", task.observation_space()), ("action_space", task.action_format().space)):
        theirs = getattr(policy, what, ours)
        if (type(theirs), theirs.shape, getattr(theirs, "n", 0)) != (type(ours), ours.shape, getattr(ours, "n", 0)):
            raise ValueError(
                f"{name} has the {what} {theirs}, and the environment has {ours}: "
                "pass the id and the keywords that it was trained with, such as actions= and the number of players"
            )
    if isinstance(policy, NetworkPolicy) and bare_id(policy.env_id) == bare_id(env_id):
        # 2 v 1 and 1 v 2 have spaces of one shape. Only numbers are taken from a file's keywords.
        own = make_task(env_id, {key: value for key, value in policy.keywords.items() if isinstance(value, int)})
        if (own.left, own.right) != (task.left, task.right) and own.observation_names != task.observation_names:
            raise ValueError(f"{name} was trained for {own.left} v {own.right}, not {task.left} v {task.right}")
