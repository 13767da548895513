"""rcss corners"""

import shlex
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from rcss_agents.corners import opponents as sources
from rcss_agents.corners import report
from rcss_agents.corners.advisor import Advisor, findings
from rcss_agents.corners.selector import Selector
from rcss_agents.spreading import spreading
from rcss_baselines import runs
from rcss_baselines.cli import common
from rcss_env import storage
from rcss_env.atomic import write_atomically
from rcss_env.formations import builtin

_CHECKPOINT, _KIND, _VERSION = "checkpoint.json", "corner run", 1


def _many(name: str) -> Parameter:
    return Parameter(name=name, negative=(), consume_multiple=True)


def corners(
    *,
    formations: Annotated[list[str] | None, _many("--formations")] = None,
    opponents: Annotated[list[str] | None, _many("--opponents")] = None,
    logs: Annotated[list[str] | None, _many("--logs")] = None,
    counts: Annotated[list[str] | None, _many("--counts")] = None,
    method: str = "default",
    clusters: int | None = None,
    budget: int = 20_000,
    margin: float = 0.02,
    success: str = "goal",
    backend: str = "embedded",
    seed: int = 0,
    out: Path | None = None,
    resume: Path | None = None,
    ray: common.Ray = None,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Cluster the opponents, and find the best corner formation for each cluster.

    Args:
        formations: Our plans by name, fedit2 files, or pairs as BEFORE.conf,AFTER.conf. By default, all of ours.
        opponents: Our defences by name, fedit2 files, or start scripts. By default, all of ours unless there are logs.
        logs: Game logs, or folders of them. Each team in them becomes an opponent.
        counts: Play nothing, and judge results that you have, such as 488/2220 273/2220.
        method: default, or paper.
        clusters: How many; by default the data decides.
        budget: The most corners for each formation in each cluster.
        margin: Success rates closer than this are equivalent.
        success: goal, or shot.
        out: The run's folder; runs/corners-N by default.
        resume: Go on with the run in this folder, with its own settings.
        backend: embedded or rcssserver.
        seed: Picks the corners.
    """
    changed = {name for name, value in locals().items() if value != (corners.__kwdefaults__ or {})[name]}
    if resume and changed - {"resume", "ray", "as_json"}:
        raise ValueError("--resume takes its settings from the run; only --ray and --json can be given with it")
    options = {"method": method, "budget": budget, "margin": margin}
    if counts:
        _judge_counts(counts, formations, options, as_json)
        return
    began = time.perf_counter()
    plan: dict[str, Any] = {
        "formations": formations or list(builtin.CORNER_PLANS),
        "opponents": opponents or ([] if logs else list(builtin.DEFENCES)),
        "logs": logs or [],
        "keywords": {"success": success, "backend": backend} | common.assignments(keywords),
        "advisor": {"clusters": clusters, "seed": seed, **options},
    }
    if resume:
        plan = storage.load_json(resume / _CHECKPOINT, _KIND, _VERSION)
        with storage.reading(resume / _CHECKPOINT, _KIND):
            advisor, folder = _advisor(plan), resume
            advisor.resume(plan["progress"])
    else:
        runs.check_free(out)
        advisor = _advisor(plan)
        folder = runs.new_folder(out, "corners")
    plan["descriptors"] = [opponent.descriptor.tolist() for opponent in advisor.opponents]
    storage.save_json(folder / _CHECKPOINT, _KIND, _VERSION, plan | {"progress": advisor.progress()})
    common.note(
        f"{len(advisor.opponents)} opponent(s) in {len(advisor.members)} cluster(s). "
        f"To go on after any stop: rcss corners --resume {shlex.quote(str(folder))}"
    )
    with spreading(ray) as spread, common.progress_bar() as bar:
        task = bar.add_task("", total=len(advisor.members))
        for still_open in advisor.rounds(spread):
            storage.save_json(folder / _CHECKPOINT, _KIND, _VERSION, plan | {"progress": advisor.progress()})
            bar.update(task, completed=len(advisor.members) - still_open, description=f"{advisor.trials:,} corners")
    table = advisor.table()
    shared = {name: value for name, value in plan["keywords"].items() if name != "backend"}
    advisor.policy(shared | {"formations": _plans(plan)}).save(folder / runs.JSON_POLICY)
    write_atomically(folder / "report.html", report.as_html(advisor, table))
    write_atomically(folder / "formations.csv", report.as_csv(table))
    if as_json:
        common.print_json(
            {
                "folder": folder,
                "seconds": time.perf_counter() - began,
                "clusters": table,
                "remarks": report.remarks(advisor, table),
            }
        )
    else:
        common.print_table(
            f"{advisor.trials:,} corners in {time.perf_counter() - began:.1f} s", report.HEADER, report.rows_of(table)
        )
        print(*report.remarks(advisor, table), sep="\n")
    common.note(f"Saved report.html, formations.csv and {runs.JSON_POLICY} in {folder}.")


def _plans(plan: dict[str, Any]) -> list[Any]:
    def found(name: str) -> str:
        return name if name in builtin.FORMATIONS else str(Path(name).absolute())

    return [
        list(map(found, text.split(","))) if "," in text and not Path(text).exists() else found(text)
        for text in plan["formations"]
    ]


def _advisor(plan: dict[str, Any]) -> Advisor:
    plans, seed = _plans(plan), plan["advisor"]["seed"]
    found = [sources.defence(name, plans, seed, **plan["keywords"]) for name in plan["opponents"]]
    found += sources.logged(plan["logs"], plans, **plan["keywords"]) if plan["logs"] else []
    for opponent, descriptor in zip(found, plan.get("descriptors", ()), strict=False):  # an outside team's would differ
        opponent.descriptor[:] = descriptor
    with found[0].arena.batch(1):  # so that a wrong formation shows before anything is written
        return Advisor(found, [text.removesuffix(".conf") for text in plan["formations"]], **plan["advisor"])


def _judge_counts(counts: list[str], names: list[str] | None, options: dict[str, Any], as_json: bool) -> None:
    try:
        successes, trials = np.array([[int(part) for part in text.split("/")] for text in counts]).T
    except ValueError:
        raise ValueError(f"--counts takes SUCCESSES/CORNERS for each formation, not {' '.join(counts)}") from None
    if names and len(names) != len(counts):
        raise ValueError(f"there are {len(counts)} counts for {len(names)} formations")
    result = findings(Selector(successes, trials, **options), names or [str(k + 1) for k in range(len(counts))])
    if as_json:
        common.print_json(result)
        return
    rows = [
        (
            r["formation"],
            f"{r['successes']}/{r['trials']}",
            report.interval(r["hdi"]),
            report.interval(r["behind_by_hdi"]),
        )
        for r in result["rates"]
    ]
    lead = f"formation {result['formation']} leads, by a factor of {result['superiority']:.3f}"
    title = f"{result['verdict']}: {lead if len(set(counts)) > 1 else 'the counts are the same'}"
    common.print_table(title, ("formation", "successes", "95% HDI", "behind the best by"), rows)
