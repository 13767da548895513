"""From what a user calls a policy to the policy."""

import functools
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rcss_agents import CornerAdvisorPolicy, NeuroDribblePolicy, RankWeightedLineup, RuleTablePolicy
from rcss_baselines import runs, sb3_models
from rcss_baselines.fitting import CONTRACT, can_take
from rcss_baselines.fixed import (
    ConstantSkill,
    HandCodedKeeper,
    RandomPolicy,
    ScriptedDribbler,
    ScriptedHolder,
    TaskPolicy,
)
from rcss_baselines.networks import NetworkPolicy
from rcss_env import storage
from rcss_env.engine.task import HOW_IT_RUNS
from rcss_env.errors import unknown
from rcss_env.policy import Predicts
from rcss_env.registry import bare_id, import_users, make_task, task_of
from rcss_env.team.spec import STRENGTHS

SHIPPED = Path(__file__).with_name("shipped")
_FIXED: dict[str, dict[str, Callable[..., TaskPolicy]]] = {
    "rcss/Dribble-v0": {"scripted": ScriptedDribbler, "straight": functools.partial(ScriptedDribbler, straight=True)},
    "rcss/CornerKick-v0": {"scripted": functools.partial(ConstantSkill, skill="team")},
    "rcss/BallHolder-v0": {"scripted": ScriptedHolder},
    "rcss/HalfFieldOffense-v0": {"scripted": functools.partial(ConstantSkill, skill="team")},
    "rcss/Keepaway-v0": {"hold": functools.partial(ConstantSkill, skill="hold"), "scripted": HandCodedKeeper},
    "rcss/Match-v0": {"scripted": functools.partial(ConstantSkill, skill="team")},
}
_READERS: dict[str, Callable[[Path], Any]] = {
    "network": NetworkPolicy.load,
    "neuro-dribble": NeuroDribblePolicy.load,
    "rule table": RuleTablePolicy.load,
    "line-up": RankWeightedLineup.load,
    "corner advisor": CornerAdvisorPolicy.load,
}


def shipped(env_id: str) -> dict[str, Path]:
    space, _, name = bare_id(env_id).rpartition("/")
    folder = SHIPPED / name
    return {path.stem: path for path in sorted(folder.glob("*.*"))} if space == "rcss" else {}


def fixed_names(env_id: str, **keywords: Any) -> list[str]:
    """The policies that learn nothing, and can play with these keywords."""
    usual = task_of(env_id).action_modes[0]
    lacks_skills = usual == "skills" and keywords.get("actions", usual) != usual
    return ["random", *({} if lacks_skills else _FIXED.get(bare_id(env_id), {}))]


def available(env_id: str) -> list[str]:
    """The names that `load` knows for an environment."""
    task_of(env_id)
    return [*fixed_names(env_id), *shipped(env_id)]


def trained_on(policy: str | os.PathLike[str], env_id: str = "") -> tuple[str | None, dict[str, Any]]:
    """The id and keywords that a run, a policy file or one shipped for `env_id` was made with; nothing for others.

    A file may come from anyone, so it gets no say in which module is imported, program started or folder written.
    """
    path = shipped(env_id).get(str(policy), Path(policy))
    if path.suffix == ".zip" or not path.exists():
        return None, {}
    saved = _read(path)
    if ":" in saved.env_id and saved.env_id != env_id:
        raise ValueError(f"{policy} was made for a task in another module; to import it, pass --env {saved.env_id}")
    keywords = {name: value for name, value in saved.keywords.items() if name not in HOW_IT_RUNS}
    if str(keywords.get("opponent", "strong")).partition(":")[0] not in STRENGTHS:
        outsider = keywords.pop("opponent")
        warnings.warn(
            f"{policy} was trained against {outsider!r:.200}, which plays only with --set opponent=", stacklevel=2
        )
    return saved.env_id, keywords


def load(env_id: str, policy: str | os.PathLike[str], seed: int = 0, **keywords: Any) -> Predicts:
    """A policy by name, or from a run's folder, a policy file, an SB3 .zip or "module:attribute".

    `keywords` are those of the environment that it will play in. `seed` is for the random policy.
    """
    name, path = str(policy), Path(policy)
    fixed: dict[str, Any] = {"random": functools.partial(RandomPolicy, seed=seed), **_FIXED.get(bare_id(env_id), {})}
    if name in fixed:
        made = fixed[name](make_task(env_id, keywords))
        made.keywords = keywords
        return made
    path = shipped(env_id).get(name, path)
    if path.suffix == ".zip" or path.with_name(path.name + ".zip").is_file():
        return sb3_models.load(path if path.suffix == ".zip" else path.with_name(path.name + ".zip"))
    if path.exists():
        return _fitting(_read(path), name, env_id, keywords)
    if ":" in name:
        return _imported(name)
    raise ValueError(
        f"{unknown('policy', name, available(env_id))}; or give a run's folder, a file or module:attribute"
    )


def _read(path: Path) -> Any:
    if path.is_dir():
        saved = [path / name for name in (runs.POLICY, runs.JSON_POLICY) if (path / name).is_file()]
        if not saved:
            raise FileNotFoundError(
                f"{path} is not a trained run's folder: it has no {runs.POLICY} or {runs.JSON_POLICY}"
            )
        path = saved[0]
    kind = storage.format_of(path)
    if kind not in _READERS:
        raise ValueError(f"{path} holds a {kind}, not a policy")
    policy = _READERS[kind](path)
    if not isinstance(policy.env_id, str) or len(policy.env_id) > 200:
        raise ValueError(f"{path} names no environment")
    return policy


def _fitting(policy: Any, name: str, env_id: str, keywords: dict[str, Any]) -> Predicts:
    if bare_id(policy.env_id) != bare_id(env_id):
        raise ValueError(f"{name} was made for {policy.env_id}, not for {env_id}")
    mode = policy.keywords.get("actions") or task_of(env_id).action_modes[0]
    if keywords.get("actions", mode) != mode:
        raise ValueError(f"{name} was trained with actions={mode!r:.40}, not {keywords['actions']!r}")
    return policy


def _imported(name: str) -> Predicts:
    policy = import_users(name)
    if isinstance(policy, type) or (callable(policy) and not hasattr(policy, "predict")):
        policy = policy() if can_take(policy) else None
    if not hasattr(policy, "predict"):
        raise ValueError(
            f"{name} must be a policy, or a class or function that makes one from no arguments. {CONTRACT}"
        )
    return policy
