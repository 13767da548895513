"""Whether a policy can play a task."""

import inspect
from collections.abc import Callable
from typing import Any

from rcss_baselines.networks import NetworkPolicy
from rcss_env.engine.task import Task
from rcss_env.policy import Predicts
from rcss_env.registry import bare_id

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


def check_fit(policy: Predicts, env_id: str, task: Task, name: str = "the policy", on_the_right: bool = False) -> None:
    if not can_take(policy.predict, None, state=None, episode_start=None, deterministic=True):
        raise ValueError(f"the predict of {name} lacks some arguments. {CONTRACT}")
    if isinstance(policy, NetworkPolicy) and bare_id(policy.env_id) == bare_id(env_id) and task.has_teams:
        # The spaces do not tell 2 v 1 from 1 v 2.
        trained = [(task.default_keywords() | policy.keywords)[key] for key in task.sized_by]
        sizes = [task.right, task.left] if on_the_right else [task.left, task.right]
        if trained and trained != sizes:
            raise ValueError("{} was trained for {!s:.9} v {!s:.9}, not {} v {}".format(name, *trained, *sizes))
    for what, ours in (("observation_space", task.observation_space()), ("action_space", task.action_format().space)):
        theirs = getattr(policy, what, ours)
        if (type(theirs), theirs.shape, getattr(theirs, "n", 0)) != (type(ours), ours.shape, getattr(ours, "n", 0)):
            raise ValueError(
                f"{name} has the {what} {theirs}, and the environment has {ours}: "
                "pass the keywords that it was trained with, such as actions= and the number of players"
            )
