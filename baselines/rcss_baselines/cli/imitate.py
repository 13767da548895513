"""rcss imitate"""

import time
from pathlib import Path
from typing import Any

import numpy as np

from rcss_agents.neuro_dribble import figures
from rcss_agents.neuro_dribble.finding import find_dribbles
from rcss_baselines import evaluation, intervals, loading, runs
from rcss_baselines.cli import common
from rcss_env import storage
from rcss_env.policy import Predicts
from rcss_env.render.figures import save_figure

_ENV = "rcss/Dribble-v0"
_BRISK = 0.5  # metres a cycle


def imitate(
    *logs: Path,
    team: str | None = None,
    shirt: int | None = None,
    teacher: str | None = None,
    method: str = "default",
    seed: int = 0,
    effort: float = 1.0,
    episodes: int = 1000,
    out: Path | None = None,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Learn to dribble as a team does in its logs, or as a live policy does.

    Args:
        logs: .rcg files, or folders of them. The last quarter of the games is held out for validation.
        team: A team's name, or left or right; by default both teams.
        shirt: Learn from this player alone.
        teacher: A policy to learn from in place of logs, such as scripted.
        method: default, or paper.
        effort: Scales how long the networks are trained.
        episodes: How many runs over 20 m of empty field to score it on.
        out: The folder for the policy and figures; runs/imitate-N by default.
        seed: For the networks and the teacher's episodes.
    """
    from rcss_agents.neuro_dribble import learning

    common.check_positive(effort=effort, episodes=episodes)
    if bool(logs) == bool(teacher):
        raise ValueError("give either game logs or --teacher")
    settings = {"opponents": 0, "distance": 20} | common.assignments(keywords)
    runs.check_free(out)
    began, report = time.perf_counter(), dict[str, Any](method=method)
    if teacher:
        live = loading.load(_ENV, teacher, **settings)
        lesson = learning.learn_from_play(live, method, seed, effort, **settings)
        shown = figures.sequence_of(live, seed, **settings)
    else:
        found = find_dribbles(logs, team, shirt)
        report["found"] = {
            "logs": len(found.logs),
            "dribbles": len(found.paths),
            "examples": len(found.examples),
            "median_speed": float(np.median(found.speeds)),
            "speed_90th_percentile": float(np.quantile(found.speeds, 0.9)),
        }
        report["inferred_against_logged_commands"] = found.agreement
        common.note(f"Found {len(found.paths)} dribbles in {len(found.logs)} log(s). Training...")
        lesson, shown = learning.learn(found.examples, method, seed, effort), found.longest
    folder = runs.new_folder(out, "imitate")
    lesson.policy.save(folder / runs.POLICY)
    report |= {"seconds": time.perf_counter() - began, "held_out_error_against_the_mean": lesson.errors}
    report["pupil"] = _dribbling(lesson.policy, episodes, settings)
    if teacher:
        report["teacher"] = _dribbling(live, episodes, settings)
    else:
        save_figure(figures.runs_figure(found), folder / "runs.png")
    save_figure(figures.curves_figure(lesson.curves), folder / "curves.png")
    sequences = {"teacher": shown, "pupil": figures.sequence_of(lesson.policy, seed, **settings)}
    save_figure(figures.sequences_figure(sequences), folder / "actions.png")
    storage.save_json(folder / "report.json", "imitation report", 1, report)
    if as_json:
        common.print_json({"folder": folder, **report})
    else:
        common.print_facts(report)
    common.note(f"Saved {runs.POLICY} and the figures in {folder}.")


def _dribbling(policy: Predicts, episodes: int, settings: dict[str, Any]) -> dict[str, Any]:
    score = evaluation.evaluate(policy, _ENV, episodes, **settings)
    speeds = settings["distance"] / score.lengths[score.successes]
    return {
        "completed": score.success,
        f"completed_at_{_BRISK}_m_a_cycle_or_more": intervals.rate(int((speeds >= _BRISK).sum()), episodes),
        "metres_a_cycle": intervals.mean(speeds) if len(speeds) else None,
    }
