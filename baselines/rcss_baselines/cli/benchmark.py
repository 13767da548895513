"""rcss benchmark"""

import itertools
import time
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from rcss_agents.spreading import spreading
from rcss_baselines import intervals, leaderboard, loading, plots, runs
from rcss_baselines.cli import common
from rcss_baselines.fitting import check_fit
from rcss_env import TASKS, storage
from rcss_env.atomic import write_atomically
from rcss_env.registry import bare_id, make_task
from rcss_env.render.figures import save_figure

_KIND, _VERSION = "benchmark", 1


def benchmark(
    *policies: str,
    envs: Annotated[list[str] | None, Parameter(name="--env", negative=())] = None,
    episodes: int | None = None,
    seed: int = 0,
    backend: str = "embedded",
    beside: Annotated[list[Path] | None, Parameter(negative=())] = None,
    out: Path | None = None,
    ray: common.Ray = None,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Play the shipped policies, and your own, on fixed evaluation seeds.

    Args:
        policies: Your own: SB3 .zip files, run folders or module:attribute. Only their settings are then played.
        envs: Which ids; by default all, or those that your policies were trained on.
        episodes: For each policy; by default 2,000, or 100 whole matches.
        backend: embedded or rcssserver.
        beside: The benchmark.json of a run on the real server, to show as a column of benchmark.md. Give one or more.
        out: The folder for the results; runs/benchmark-N by default.
        seed: Picks the evaluation episodes; the leaderboard's is 0.
    """
    given = common.assignments(keywords)
    if "backend" in given:
        raise ValueError("choose the backend with --backend, not with --set")
    own = [(policy, *_setting_of(policy, envs or [], given)) for policy in policies]
    if keywords and not own:
        raise ValueError("--set describes your own policies' environment; the shipped ones keep their settings")
    cases = leaderboard.cases(envs or dict.fromkeys(env_id for _, env_id, _ in own) or TASKS, own)
    cases = [case for case in cases if not own or set(policies) & set(case.policies)]
    real = [row for path in beside or () for row in _saved_rows(path)]
    folder, began, parts = runs.new_folder(out, "benchmark"), time.perf_counter(), []
    with spreading(ray) as spread, common.progress_bar() as bar:
        task = bar.add_task("settings", total=len(cases))
        for part in leaderboard.rows(cases, episodes, seed, backend, spread):
            parts.append(part)
            bar.advance(task)
    table = list(itertools.chain(*parts))
    content = common.json_safe({"seed": seed, "seconds": time.perf_counter() - began, "rows": table})
    storage.save_json(folder / "benchmark.json", _KIND, _VERSION, content)
    write_atomically(folder / "benchmark.csv", leaderboard.as_csv(table))
    write_atomically(folder / "benchmark.md", leaderboard.as_markdown(table, real))
    save_figure(plots.leaderboard(parts), folder / "benchmark.png")
    if as_json:
        common.print_json(content | {"folder": folder})
    else:
        for part in parts:
            title = f"{part[0]['setting']}: {part[0]['episodes']:,} episodes"
            common.print_table(
                title, ("policy", "success", "return"), [(row["policy"], *leaderboard.cells(row)) for row in part]
            )
        print("Intervals are 95%. * marks a real difference from the first row.")
    common.note(f"Saved benchmark.json, .csv, .md and .png in {folder}, after {content['seconds']:.0f} s.")


def _setting_of(policy: str, envs: list[str], given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The id and keywords that a user's policy plays with. A wrong policy shows here, before any play."""
    saved_id, trained = loading.trained_on(policy, envs[0] if envs else "")
    if not saved_id and len(envs) != 1:
        found = ":" in policy or any(Path(policy + end).exists() for end in ("", ".zip"))
        raise ValueError(
            f"{policy} does not say what it was trained on: give one --env"
            if found
            else f"there is no file or folder {policy}; a built-in policy's name needs one --env"
        )
    fitting = [one for one in envs or [str(saved_id)] if bare_id(one) == bare_id(saved_id or one)]
    env_id, keywords = (fitting or envs)[0], trained | given
    check_fit(loading.load(env_id, policy, **keywords), env_id, make_task(env_id, keywords), policy)
    return env_id, keywords


def _saved_rows(path: Path) -> list[leaderboard.Row]:
    content = storage.load_json(path, _KIND, _VERSION)
    with storage.reading(path, _KIND):
        if any(row["backend"] != "rcssserver" for row in content["rows"]):
            raise ValueError("--beside takes only results from --backend rcssserver")
        return [
            row
            | {
                name: intervals.Estimate(*(float("nan" if end is None else end) for end in row[name].values()))
                for name in ("success", "return")
            }
            for row in content["rows"]
        ]
