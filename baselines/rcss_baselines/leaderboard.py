"""The benchmark: which policies play which settings, and which differences between them are real."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

from rcss_agents.spreading import HERE, Spread
from rcss_baselines import evaluation, intervals, loading
from rcss_env import storage
from rcss_env.registry import task_of

Row = dict[str, Any]
_LEVEL = 0.05


@dataclass
class Case:
    env_id: str
    keywords: dict[str, Any]
    policies: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return evaluation.setting_name(self.env_id, self.keywords)


def cases(env_ids: Iterable[str], own: Sequence[tuple[str, str, dict[str, Any]]] = ()) -> list[Case]:
    """One for each setting that a policy was trained in. `own` has the user's (policy, id, keywords)."""
    found: dict[str, Case] = {}

    def case_for(env_id: str, keywords: dict[str, Any]) -> Case:
        defaults = task_of(env_id).default_keywords().items()
        kept = {name: keywords[name] for name in sorted(keywords) if (name, keywords[name]) not in defaults}
        kept.pop("rewards", None)  # every policy is scored on the default ones
        case = Case(env_id, kept, loading.fixed_names(env_id, **kept))
        return found.setdefault(case.title, case)

    for env_id in env_ids:
        case_for(env_id, {})
        for name, path in loading.shipped(env_id).items():
            case_for(env_id, loading.trained_on(path)[1]).policies.append(name)
    for policy, env_id, keywords in own:
        case = case_for(env_id, keywords)
        case.policies += [policy] * (policy not in case.policies)
    return list(found.values())


def _play(job: tuple[Case, str], episodes: int | None, seed: int, backend: str) -> evaluation.Score:
    case, name = job
    policy = loading.load(case.env_id, name, seed, **case.keywords)
    return evaluation.evaluate(policy, case.env_id, episodes, seed, backend=backend, **case.keywords)


def rows(
    chosen: Sequence[Case], episodes: int | None, seed: int, backend: str, spread: Spread = HERE
) -> Iterator[list[Row]]:
    """Each case's rows, best return first."""
    jobs = [(case, name) for case in chosen for name in case.policies]
    scores = spread.map(functools.partial(_play, episodes=episodes, seed=seed, backend=backend), jobs)
    for case in chosen:
        ranked = sorted(((name, next(scores)) for name in case.policies), key=lambda pair: -pair[1].returns.mean())
        best, others = ranked[0][1], max(1, len(ranked) - 1)
        yield [
            {
                "setting": case.title,
                "policy": name,
                "backend": backend,
                "episodes": len(score.returns),
                "success": score.success,
                "return": intervals.mean(score.returns),
                "success_differs": differs(best.successes, score.successes, others),
                "return_differs": differs(best.returns, score.returns, others),
            }
            for name, score in ranked
        ]


def differs(first: np.ndarray, second: np.ndarray, comparisons: int) -> bool:
    """A t-test on episodes paired by seed, at 5% for a setting's comparisons together."""
    gaps = first.astype(float) - second
    if len(gaps) < 2 or not gaps.any():
        return False
    critical = special.stdtrit(len(gaps) - 1, 1 - _LEVEL / (2 * comparisons))
    return bool(abs(gaps.mean()) > critical * gaps.std(ddof=1) / np.sqrt(len(gaps)))


def cells(row: Row) -> tuple[str, str]:
    success, returns = row["success"].percent(), row["return"].plain()
    return success + " *" * row["success_differs"], returns + " *" * row["return_differs"]


def as_csv(table: Sequence[Row]) -> str:
    flat = [
        {name: value for name, value in row.items() if not isinstance(value, intervals.Estimate)}
        | {f"{name}_{end}": value for name in ("success", "return") for end, value in row[name]._asdict().items()}
        for row in table
    ]
    return storage.as_csv([flat[0].keys(), *(row.values() for row in flat)])


def as_markdown(table: Sequence[Row], real: Sequence[Row] = ()) -> str:
    """`real` are rows from the real server, for a column of their own."""
    there, lines, setting = {(row["setting"], row["policy"]): row for row in real}, [], None
    for row in table:
        if row["setting"] != setting:
            setting = row["setting"]
            lines += [
                "",
                f"### `{setting}`",
                "",
                f"| Policy | Success, of {row['episodes']:,} | Return |" + " On the real server |" * bool(real),
            ]
            lines.append("| --- " * (3 + bool(real)) + "|")
        other = there.get((setting, row["policy"]))
        beside = (
            f"{other['success'].percent()}; return {other['return'].plain()}; of {other['episodes']:,}"
            if other
            else "not run"
        )
        name = row["policy"].replace("|", "\\|").replace("`", "'")
        lines.append(f"| `{name}` | {' | '.join(cells(row))} |".replace("*", "\\*") + f" {beside} |" * bool(real))
    return "\n".join(lines[1:]) + "\n"
