"""rcss speed"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from cyclopts import Parameter

from rcss_baselines.cli import common
from rcss_baselines.speed import features, interfaces, peers
from rcss_baselines.speed.stopwatch import rates
from rcss_env import TASKS
from rcss_env.engine.threads import default_threads
from rcss_env.jit.records import checked_number
from rcss_env.registry import task_of

Part = Literal["steps", "peers", "threads", "output", "features", "start"]
Row = dict[str, Any]
_TITLES = {
    "steps": "Steps a second, with random actions and resets",
    "peers": "Steps a second beside other environments",
    "threads": "Two threads' speed over one's",
    "output": "Steps a second through gym.make, with a picture or a log of each",
    "features": "Matches, logs and training",
    "start": "Seconds from the start of a process to its first step; the ids fill one cache, in this order",
}


@dataclass
class _Plan:
    """Each method measures the part of its name. In a row, text says what was timed, and numbers are results."""

    ids: list[str]
    sizes: tuple[int, ...]
    seconds: float
    seed: int
    quick: bool
    keywords: dict[str, Any]

    def steps(self) -> Iterator[Row]:
        for env_id in self.ids:
            for mode in [self.keywords["actions"]] if "actions" in self.keywords else task_of(env_id).action_modes:
                keywords = self.keywords | {"actions": mode}
                jobs = interfaces.every_interface(env_id, self.sizes, self.seed, not self.quick, **keywords)
                yield {"env": env_id, "actions": mode, **rates(jobs, self.seconds)}

    def peers(self) -> Iterator[Row]:
        for peer, theirs, task, ours in peers.pairs(self.sizes, self.seed, self.quick):
            speeds = rates({"theirs": theirs, "ours": ours}, self.seconds)
            yield {"peer": peer, "task": task, **speeds, "ratio": speeds["ours"] / speeds["theirs"]}

    def threads(self) -> Iterator[Row]:
        for env_id in self.ids:
            yield {"env": env_id, **features.threads(env_id, self.sizes, self.seed, self.seconds, **self.keywords)}

    def output(self) -> Iterator[Row]:
        for env_id in self.ids:
            yield {"env": env_id, **features.pictures_and_logs(env_id, self.seed, self.seconds, **self.keywords)}

    def features(self) -> Iterator[Row]:
        for figures in (
            features.scripted_matches(self.seed, self.seconds),
            features.log_reading(self.seed, self.seconds),
            features.share_of_training(common.DEFAULT_ENV, self.seed),
        ):
            yield from ({"what": what, "result": value, "unit": unit} for what, value, unit in figures)

    def start(self) -> Iterator[Row]:
        for env_id, first, later in features.start_up(self.ids):
            yield {"env": env_id, "first": first, "later": later}


def speed(
    *envs: str,
    worlds: Annotated[tuple[int, ...], Parameter(consume_multiple=True, negative=())] = (1, 64, 4096),
    only: Annotated[tuple[Part, ...], Parameter(consume_multiple=True, negative=())] = (),
    seconds: float = 0.5,
    quick: common.Flag = False,
    seed: int = 0,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Time every interface and action mode, beside CartPole, and VMAS, EnvPool and rcssserver if installed.

    Args:
        envs: Which ids; by default all, which takes about eight minutes on two cores.
        worlds: Batch sizes.
        only: Which parts to measure.
        seconds: How long to time each figure.
        quick: Only steps without SB3, beside CartPole alone; and only Dribble, unless you name ids.
        seed: For the worlds and their random actions.
    """
    checked_number("seconds", seconds, 1e-3, 1e4)
    ids = list(envs or ([common.DEFAULT_ENV] if quick else TASKS))
    for env_id in ids:  # so that a wrong id shows at once
        task_of(env_id)
    plan, results = _Plan(ids, worlds, seconds, seed, quick, common.assignments(keywords)), {}
    for part in only or (("steps", "peers") if quick else get_args(Part)):
        common.note(f"Timing {part}...")
        results[part] = list(getattr(plan, part)())
        if not as_json:
            _print(_TITLES[part], results[part])
    if "peers" in results and not quick:
        for peer, reason in peers.missing().items():
            common.note(f"{peer} was not timed: {reason}")
    if as_json:
        common.print_json({"thread_count": default_threads(), **results})


def _print(title: str, rows: list[Row]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    common.print_table(title, columns, ([_cell(row.get(name, "")) for name in columns] for row in rows))


def _cell(value: Any) -> str:
    """Three digits, as in 0.57, 4,400, 362k and 15.9M."""
    if isinstance(value, str):
        return value
    size, letter = (1e6, "M") if value >= 999_500 else (1e3, "k") if value >= 9_995 else (1, "")
    return f"{float(f'{value / size:.3g}'):,g}{letter}"
