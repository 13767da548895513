"""Writes docs/envs from the tasks' docstrings. Names, sizes, defaults and weights come from the code."""

import inspect
import itertools
import json
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import gymnasium as gym
from PIL import Image

import rcss_baselines
from rcss_baselines.evaluation import frames
from rcss_env.engine.actions import COMMANDS, PARAMETERS
from rcss_env.engine.task import Task
from rcss_env.registry import task_of
from rcss_env.sim.params import Params

FOLDER = Path(__file__).parent.parent / "docs" / "envs"
# Each picture shows this step of an episode.
STEPS = {
    "Dribble": 22, "CornerKick": 6, "Match": 420, "BallHolder": 90,
    "Lineup": 0, "CornerFormation": 0, "Keepaway": 7, "HalfFieldOffense": 60,
}  # fmt: skip
_HEADING = re.compile(r"^(Keywords|Observations|Skills|Rewards|Outcomes):\n", re.MULTILINE)
Entry = tuple[tuple[str, ...], str]  # names, in which * stands for anything, and what they mean


def _entries(kind: type[Task], section: str) -> list[Entry]:
    """A task's own come before those that it inherits."""
    found = []
    for cls in kind.__mro__:
        _, *parts = _HEADING.split(inspect.cleandoc(cls.__doc__ or ""))
        for line in dict(zip(parts[::2], parts[1::2], strict=True)).get(section, "").splitlines():
            names, _, meaning = line.strip().partition(": ")
            found.append((tuple(names.split(", ")), meaning))
    return found


def _groups(kind: type[Task], section: str, names: Iterable[str]) -> list[tuple[list[str], str]]:
    """Runs of names that share a meaning."""
    entries = _entries(kind, section)

    def entry_of(name: str) -> Entry:
        for entry in entries:
            if any(fnmatchcase(name, pattern) for pattern in entry[0]):
                return entry
        raise ValueError(f"{kind.__name__}'s docstring lacks {name} under {section}")

    return [(list(run), entry[1]) for entry, run in itertools.groupby(names, entry_of)]


def _listed(names: Sequence[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return ", ".join(quoted if len(quoted) <= 6 else [*quoted[:3], "…", quoted[-1]])


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def _numbered(kind: type[Task], section: str, names: Sequence[str]) -> str:
    rows, at = [], 0
    for run, meaning in _groups(kind, section, names):
        rows.append((at if len(run) == 1 else f"{at} to {at + len(run) - 1}", _listed(run), meaning))
        at += len(run)
    return _table(("Index", "Name", "Meaning"), rows)


def _keywords(kind: type[Task]) -> str:
    defaults = Params.defaults() | kind.Settings.defaults()
    for cls in reversed(kind.__mro__[:-1]):
        defaults |= getattr(vars(cls).get("__init__"), "__kwdefaults__", None) or {}
    rows = []
    for names, meaning in _entries(kind, "Keywords"):
        try:
            kind(**{name: defaults[name] for name in names})
        except TypeError:  # a parent's keyword, which this task fixes
            continue
        values = [
            json.dumps(value) if isinstance(value, str | tuple) else str(value) for value in map(defaults.get, names)
        ]
        rows.append((_listed(names), ", ".join(f"`{value}`" for value in values if len(value) < 50), meaning))
    return _table(("Keyword", "Default", "Meaning"), rows)


def _actions(kind: type[Task]) -> str:
    rows = []
    for mode in kind.action_modes:
        space, commands = kind(actions=mode).action_format().space, _listed(COMMANDS[: kind.commands])
        if isinstance(space, gym.spaces.Box):
            parameters = ", ".join(f"`{name}`" for name in PARAMETERS[: space.shape[0] - kind.commands])
            rows.append(
                (
                    mode,
                    f"Box(-1, 1, {space.shape})",
                    f"scores of {commands}, of which the highest wins; then {parameters}",
                )
            )
        elif isinstance(space, gym.spaces.Tuple):
            rows.append(
                (mode, f"Tuple({space[0]}, Box(-1, 1, {space[1].shape}))", "the command, and the same parameters")
            )
        else:
            rows.append((mode, str(space), "one of the skills below" if kind().skill_names else "as above"))
    return _table(("`actions=`", "Space", "Holds"), [(f'`"{mode}"`', f"`{space}`", what) for mode, space, what in rows])


def page(name: str) -> str:
    kind = task_of(f"rcss/{name}-v0")
    task, sparse = kind(), kind(rewards="sparse").weights
    weights = [
        (
            _listed(run),
            *(", ".join(f"{source[term] + 0:g}" for term in run) for source in (task.weights, sparse)),
            meaning,
        )
        for run, meaning in _groups(kind, "Rewards", task.weights)
    ]
    outcomes = [(_listed(run), meaning) for run, meaning in _groups(kind, "Outcomes", task.outcome_names[1:-1])]
    outcomes += [("`time`", f"a truncation after `time_limit={task.time_limit}` cycles")] * (not task.timed)
    successes = " and ".join(f"`{task.outcome_names[number]}`" for number in task.successes)
    parts = [
        f"<!-- Made by scripts/env_pages.py from the docstring of {kind.__module__}.{name}. -->\n# `rcss/{name}-v0`",
        f"![{name}]({name}.png)",
        _HEADING.split(inspect.cleandoc(kind.__doc__ or ""))[0].strip(),
        f"It runs through {'every interface' if kind.has_teams else 'every interface but PettingZoo'}. "
        "See the [keywords of every task](../interfaces.md), and the [scores](../benchmark.md).",
        *("## Keywords", _keywords(kind)),
        *("## Observations", _numbered(kind, "Observations", task.observation_names)),
        *("## Actions", _actions(kind) + "\n\nThe first is the default." * (len(kind.action_modes) > 1)),
        *([_numbered(kind, "Skills", task.skill_names)] if task.skill_names else []),
        *("## Rewards", _table(("Term", "Weight", "If sparse", "For"), weights)),
        *("## Outcomes", _table(("Outcome", "When"), outcomes), f"`is_success` is true for {successes}."),
    ]
    return "\n\n".join(parts) + "\n"


def picture(name: str) -> Image.Image:
    env_id = f"rcss/{name}-v0"
    policy = rcss_baselines.load(env_id, "scripted" if "scripted" in rcss_baselines.available(env_id) else "random")
    return Image.fromarray(next(itertools.islice(frames(policy, env_id, 1, 0), STEPS[name], None))).quantize(96)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for task_name in STEPS:
        (FOLDER / f"{task_name}.md").write_text(page(task_name), "utf-8")
        picture(task_name).save(FOLDER / f"{task_name}.png", optimize=True)
