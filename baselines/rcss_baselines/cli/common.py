"""Options and output that the commands share. Results go to stdout, and progress to stderr."""

import ast
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter
from rich import box, progress
from rich.console import Console
from rich.markup import escape
from rich.table import Table
from rich.text import Text

from rcss_baselines import intervals
from rcss_baselines.evaluation import Score, setting_name

DEFAULT_ENV = "rcss/Dribble-v0"
Flag = Annotated[bool, Parameter(negative=())]
Json = Annotated[bool, Parameter(name="--json", negative=(), help="Print the results as JSON.")]
Ray = Annotated[str | None, Parameter(help="The address of a Ray cluster to spread the work over, or auto.")]
Keywords = Annotated[
    list[str] | None, Parameter(name="--set", negative=(), help="An environment keyword, as in --set opponents=2.")
]


def assignments(items: Iterable[str] | None) -> dict[str, Any]:
    """["opponents=2", "actions=skills"] as a dict. A value is a Python literal, true, false or plain text."""
    values = {}
    for item in items or ():
        name, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise ValueError(f"expected NAME=VALUE, not {item!r}")
        try:
            values[name] = ast.literal_eval(text.title() if text.lower() in ("true", "false") else text)
        except (ValueError, SyntaxError):
            values[name] = text
    return values


def check_positive(**options: float | None) -> None:
    """Call this before the long work, for options that are used only in or after it."""
    for name, value in options.items():
        if value is not None and not value > 0:
            raise ValueError(f"--{name} must be above 0, not {value}")


def refuse_to_overwrite(path: Path) -> None:
    if path.exists():
        raise FileExistsError(f"{path} exists already: choose another name")


def note(message: str) -> None:
    Console(stderr=True, markup=False, highlight=False, soft_wrap=True).print(message)


def progress_bar() -> progress.Progress:
    columns = (
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    return progress.Progress(
        *columns, progress.TextColumn("{task.description}", markup=False), console=Console(stderr=True)
    )


def json_safe(value: Any) -> Any:
    if isinstance(value, intervals.Estimate):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: json_safe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_safe(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_json(content: Any) -> None:
    print(json.dumps(json_safe(content), indent=1, default=str))


def print_facts(facts: Mapping[str, Any], indent: str = "") -> None:
    for name, value in facts.items():
        label = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(value, Mapping):
            print(label)
            print_facts(value, indent + "  ")
        elif isinstance(value, intervals.Estimate):
            print(label, value.plain(3))
        else:
            print(label, f"{value:.3g}" if isinstance(value, float) else value)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(*map(escape, header), title=Text(title), title_justify="left", box=box.SIMPLE_HEAD)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)


def print_scores(
    env_id: str, keywords: Mapping[str, Any], scores: Mapping[str, Score], as_json: bool, **extra: Any
) -> None:
    if as_json:
        summaries = {name: score.summary() for name, score in scores.items()}
        print_json({"env": env_id, "keywords": keywords, **extra, "scores": summaries})
        return
    rows = [
        (
            name,
            score.success.percent(),
            intervals.mean(score.returns).plain(),
            f"{score.lengths.mean():.1f}",
            ", ".join(f"{outcome} {count}" for outcome, count in score.summary()["outcomes"].items()),
        )
        for name, score in scores.items()
    ]
    episodes = len(next(iter(scores.values())).returns)
    print_table(
        f"{setting_name(env_id, keywords)}: {episodes:,} fresh episodes, 95% intervals",
        ("policy", "success", "return", "steps", "outcomes"),
        rows,
    )
