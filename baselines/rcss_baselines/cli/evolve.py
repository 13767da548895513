"""rcss evolve"""

import shlex
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from rcss_agents.evolution.figures import curve_figure
from rcss_agents.evolution.trainer import Evolution, Settings, play_all
from rcss_agents.spreading import Spread, spreading
from rcss_baselines import evaluation, intervals, loading, matches, runs
from rcss_baselines.cli import common
from rcss_baselines.interrupts import Interrupt
from rcss_env.render.figures import save_figure

_CHECKPOINT = "checkpoint.npz"


def evolve(
    target: str | None = None,
    *,
    method: str | None = None,
    seed: int | None = None,
    generations: int | None = None,
    minutes: float | None = None,
    population: int | None = None,
    games: int | None = None,
    mutation: float | None = None,
    opponents: Annotated[list[str] | None, Parameter(name="--opponent", negative=())] = None,
    fresh: int = 500,
    out: Path | None = None,
    resume: Path | None = None,
    ray: common.Ray = None,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Evolve a rule table for the ball holder, or weights that choose player types.

    Args:
        target: strategy or lineup.
        method: default, or paper.
        generations: How many in all; by default 60, or as many as a resumed run was to have.
        minutes: Stop sooner, once the run has taken this long in all.
        population: Genomes that play in each generation; 200 by default.
        games: Matches for each; 1 by default.
        mutation: For the paper's method, the chance that a gene is replaced; 0.02 by default.
        opponents: A built-in team; strong by default. Give several for a pool.
        fresh: Matches on unseen seeds to score the champion on; 0 for none.
        out: The run's folder; runs/TARGET-N by default.
        resume: Go on with the run in this folder.
        seed: 0 by default.
    """
    common.check_positive(generations=generations, minutes=minutes, fresh=fresh or None)
    given: dict[str, Any] = {
        "target": target, "method": method, "seed": seed, "population": population, "games": games,
        "mutation": mutation, "opponents": opponents, "keywords": common.assignments(keywords) or None,
    }  # fmt: skip
    given = {name: value for name, value in given.items() if value is not None}
    if resume:
        if not (resume / _CHECKPOINT).is_file():
            raise FileNotFoundError(f"{resume} is not a run of rcss evolve: it has no {_CHECKPOINT}")
        evolution, folder = Evolution.load(resume / _CHECKPOINT), resume
        if out or any(getattr(evolution.settings, name) != value for name, value in given.items()):
            raise ValueError("--resume takes its settings from the run; only how long it runs can change")
        if generations and generations < len(evolution.curve):
            raise ValueError(f"--generations is the run's total, and it has {len(evolution.curve)} already")
    else:
        evolution = Evolution(Settings(**given))
        folder = runs.new_folder(out, evolution.settings.target)
    settings, evolution.goal = evolution.settings, generations or evolution.goal
    evolution.save(folder / _CHECKPOINT)
    common.note(
        f"Evolving a {settings.target}. To go on after any stop: rcss evolve --resume {shlex.quote(str(folder))}"
    )
    with spreading(ray) as spread:
        with Interrupt() as interrupt, common.progress_bar() as bar:
            task = bar.add_task(
                f"generation {len(evolution.curve)}", total=evolution.goal, completed=len(evolution.curve)
            )
            for _, seconds, _, goals, conceded, _ in evolution.run(evolution.goal, folder / _CHECKPOINT, spread):
                bar.update(
                    task, advance=1, description=f"generation {len(evolution.curve)}: {goals:.1f} to {conceded:.1f}"
                )
                if interrupt.asked or (minutes and seconds * (1 + 1 / len(evolution.curve)) > 60 * minutes):
                    break
        evolution.champion.save(folder / runs.JSON_POLICY)
        evolution.champion.plot(folder / "policy.png")
        save_figure(curve_figure(evolution.curve, f"{settings.target}, {settings.method} method"), folder / "curve.png")
        common.note(f"Saved {runs.JSON_POLICY}, policy.png and curve.png.")
        scores = {}
        if fresh and not interrupt.asked:
            common.note(f"Scoring on {fresh:,} fresh matches each...")
            scores = _fresh_scores(evolution, fresh, spread)
    _report(evolution, folder, scores, as_json)


def _fresh_scores(evolution: Evolution, count: int, spread: Spread) -> dict[str, np.ndarray]:
    """Each contender's (scored, conceded), all on the same seeds and against the first opponent."""
    settings, genome = evolution.settings, evolution.genome
    keywords: dict[str, Any] = settings.keywords | {"opponent": settings.opponents[0]}
    seeds = evaluation.first_episode_seed(0) + np.arange(count)
    contenders = {"champion": evolution.champion.genes, "best of generation 1": evolution.first_best}
    scores = {
        name: play_all(genome, np.tile(genes, (count, 1)), seeds, keywords, spread)[0]
        for name, genes in contenders.items()
    }
    plain = {key: value for key, value in settings.keywords.items() if key not in ("preset", "player_types")}
    team = plain.pop("team", "strong")
    baseline = "hand-written holder" if settings.target == "strategy" else "all default types"
    scores[baseline] = matches.play_matches(
        team, settings.opponents[0], count, change_ends=False, spread=spread, **plain
    )["goals"]
    if settings.target == "lineup":
        score = evaluation.evaluate(loading.load(genome.env_id, "random", **keywords), genome.env_id, count, **keywords)
        scores["random line-ups"] = np.c_[score.extras["goals"], score.extras["conceded"]]
    return scores


def _report(evolution: Evolution, folder: Path, scores: dict[str, np.ndarray], as_json: bool) -> None:
    played, seconds, in_env = evolution.curve[-1, :3].tolist()
    pace = {
        "generations": len(evolution.curve),
        "matches": int(played),
        "seconds": seconds,
        "matches_a_second": played / seconds,
        "share_outside_env": 1 - in_env / seconds,
    }
    table = {
        name: {
            "goals": intervals.mean(goals[:, 0]),
            "conceded": intervals.mean(goals[:, 1]),
            "difference": intervals.mean(goals @ [1, -1]),
            "champion_ahead_by": intervals.mean((scores["champion"] - goals) @ [1, -1]),
        }
        for name, goals in scores.items()
    }
    if as_json:
        common.print_json({"folder": folder, **pace, "fresh": table})
        return
    common.print_facts(pace)
    rows = [(name, *(estimate.plain() for estimate in row.values())) for name, row in table.items()]
    if rows:
        common.print_table(
            "Goals a match on fresh seeds, with 95% intervals",
            ("", "scored", "conceded", "difference", "champion ahead by"),
            rows,
        )
