"""`check_task`: a user's task, tried as plain Python and then compiled, with its mistakes put in plain words."""

import enum
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rcss_env.engine.actions import SKILLS, decode
from rcss_env.engine.task import OBSERVATION_BOUND, PLAYING, TIME, Task
from rcss_env.jit.explaining import CompileError
from rcss_env.sim import world as w
from rcss_env.sim.world import World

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
    if (
        any(hint is not float for hint in kind.Rewards.hints().values())
        or kind.Rewards.defaults().keys() != kind.Rewards.hints().keys()
    ):
        raise TaskError(
            f"each field of {name}.Rewards must be a float with its default weight, as in `goal: float = 1.0`"
        )


@contextmanager
def _in_hook(task: Task, hook: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except TaskError:
        raise
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == hook]
        where = f" at line {frames[0].lineno}, `{frames[0].line}`" if frames else ""
        advice = advice if isinstance(error, IndexError) else ""
        raise TaskError(f"{type(task).__name__}.{hook} fails{where}: {error}. {advice}".strip()) from error


def rehearse(task: Task, episodes: int, cycles: int) -> float:
    """Play at random as plain Python, which checks every index. Return the largest observation seen."""
    name, form, largest = type(task).__name__, task.action_format(), 0.0
    world = World(w.State.create(), w.Ball.create(), task.roster().view(np.recarray), task.params)
    settings, memory = task.settings, task.Memory.create()
    form.space.seed(0)
    for _ in range(episodes):
        w.refresh(world)
        for hook in ("start", "begin"):
            with _in_hook(task, hook, f"It has {len(world.players)} players: see `left` and `right`."):
                getattr(task, hook)(world, settings, memory)
        for _ in range(cycles):
            with _in_hook(task, "pick"):
                index = range(len(world.players))[task.pick(world, settings, memory, w.LEFT)]
            largest = max(largest, _look(task, world, memory, index))
            world.players.command.kind, row, rewards = (
                w.UNSET,
                form.rows(form.space.sample(), ()).reshape(-1),
                np.zeros(1, task.Rewards.layout())[0],
            )
            with _in_hook(task, "act"):
                if form.mode == SKILLS:
                    task.allow(world, settings, memory, index, np.ones(len(task.skill_names), bool))
                    task.act(world, settings, memory, index, row)
                else:
                    decode(world.params, world.players[index], row, form.mode, form.commands)
            with _in_hook(task, "play"):
                task.play(world, settings, memory)
            task.cycle(world)
            with _in_hook(task, "judge"):
                outcome = task.judge(world, settings, memory, rewards)
            if outcome not in (PLAYING, TIME, *task.Outcome):
                raise TaskError(
                    f"{name}.judge returned {outcome!r}; it must return one of its Outcome, or rcss_env.PLAYING"
                )
            if not np.isfinite(rewards.tolist()).all():
                raise TaskError(
                    f"{name}.judge made a reward term NaN or infinite: {dict(zip(task.weights, rewards, strict=False))}"
                )
            if outcome != PLAYING:
                break
    return largest


def _look(task: Task, world: World, memory: Any, index: int) -> float:
    out = np.full(len(task.observation_names), np.nan, np.float32)
    with _in_hook(task, "observe", f"observation_names has {len(out)} names, and each value needs one."):
        task.observe(world, task.settings, memory, index, out)
    if not len(out) or np.isnan(out).any():
        missing = [task.observation_names[i] for i in np.flatnonzero(np.isnan(out)).tolist()]
        raise TaskError(f"{type(task).__name__}.observe leaves {missing or 'everything'} unwritten or NaN")
    return float(np.abs(out).max())


def check_task(kind: type[Task], **keywords: Any) -> None:
    """Raise a TaskError that says what is wrong, or return quietly."""
    from gymnasium.utils.env_checker import check_env

    from rcss_env.interfaces.single import SoccerEnv

    check_class(kind)
    if (largest := rehearse(kind(**keywords), episodes=5, cycles=60)) > OBSERVATION_BOUND:
        raise TaskError(
            f"{kind.__name__}.observe wrote {largest:.3g}; values are cut at ±{OBSERVATION_BOUND:g}, so scale them down"
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            check_env(SoccerEnv(kind, **keywords), skip_render_check=True)
    except CompileError as error:
        raise TaskError(str(error)) from None
    except AssertionError as error:
        raise TaskError(
            f"{kind.__name__} does not repeat under one seed. Draw numbers with rcss_env.sim.chance.uniform, and let "
            f"start or begin set every body, each player's facing and all of Memory. Gymnasium says: {error}"
        ) from None
