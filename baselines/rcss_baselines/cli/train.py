"""rcss train"""

import shlex
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rcss_baselines import evaluation, loading, plots, runs
from rcss_baselines.cli import common
from rcss_env.render.figures import save_figure
from rcss_env.render.video import save_video


def train(
    env: str | None = None,
    *,
    algorithm: str | None = None,
    seed: int | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    out: Path | None = None,
    resume: Path | None = None,
    init: str | None = None,
    episodes: int | None = None,
    keywords: common.Keywords = None,
    hyper: Annotated[list[str] | None, Parameter(negative=())] = None,
    as_json: common.Json = False,
) -> None:
    """Train a policy, score it, and save a learning curve and a GIF.

    Args:
        env: The environment; rcss/Dribble-v0 by default.
        algorithm: ppo by default; sac, dqn, or the name of a shipped policy, such as ppo-hard, to train it again.
        seed: 0 by default.
        steps: How long to train. With --resume, a new total.
        minutes: Stop after this long, as Ctrl-C does.
        out: The run's folder; runs/NAME-N by default.
        resume: Go on with the run in this folder.
        init: A policy to start from, such as the folder that `rcss imitate` wrote; none overrides a recipe's.
        episodes: How many episodes to score it on; by default 2,000, or 100 whole matches.
        hyper: A hyperparameter, as in --hyper gamma=0.99.
    """
    from rcss_baselines.cloning import start_from
    from rcss_baselines.training import Trainer

    common.check_positive(minutes=minutes, episodes=episodes)
    if resume:
        if any(given is not None for given in (env, algorithm, seed, out, keywords, hyper, init)):
            raise ValueError("--resume takes its settings from the run; only --steps and --minutes can change")
        config = runs.RunConfig.load(resume)
    else:
        env, algorithm = env or common.DEFAULT_ENV, algorithm or "ppo"
        hyperparameters = runs.default_hyperparameters(env, algorithm)
        settings = hyperparameters.pop("keywords", {}) | common.assignments(keywords)
        start = hyperparameters.pop("init", None)
        if start == "scripted" and start not in loading.fixed_names(env, **settings):  # it has no raw actions
            start = None
        if init not in (None, "none") and not start:  # steps sized for learning from nothing would undo it
            hyperparameters["learning_rate"] /= 10
        init = None if init == "none" else init or start
        hyperparameters |= common.assignments(hyper)
        config = runs.RunConfig(env, algorithm, seed or 0, settings, hyperparameters)
    if steps is not None:
        config.hyperparameters["steps"] = steps
    trainer = Trainer(config)
    if resume:
        trainer.resume(resume)
        if steps is not None and steps < trainer.model.num_timesteps:
            raise ValueError(f"--steps is the run's total, and it has {trainer.model.num_timesteps:,} already")
    elif init:
        runs.check_free(out)
        start_from(loading.load(config.env, init, **config.keywords), trainer.model, trainer.env)
    folder = resume or runs.new_folder(out, f"{runs.short_name(config.env)}-{config.algorithm}")
    config.save(folder)

    common.note(f"Training {config.algorithm} on {config.env} in {folder}. Ctrl-C stops it and keeps the work.")
    with common.progress_bar() as bar:
        task = bar.add_task("starting", total=trainer.steps, completed=trainer.model.num_timesteps)

        def report(point: list[float]) -> None:
            bar.update(task, completed=point[0], description=f"{point[0] / 1e6:.1f} M steps, success {point[3]:.0%}")

        finished = trainer.run(folder, report, minutes)
        bar.update(task, completed=trainer.model.num_timesteps)

    policy = trainer.policy()
    names = loading.fixed_names(config.env, **config.keywords)
    fixed = {name: loading.load(config.env, name, **config.keywords) for name in names}
    scores = {
        name: evaluation.evaluate(one, config.env, episodes, **config.keywords)
        for name, one in {config.algorithm: policy, **fixed}.items()
    }
    levels = {name: (scores[name].success.mean, scores[name].returns.mean()) for name in fixed}
    save_figure(
        plots.learning_curve(trainer.curve, f"{config.algorithm} on {config.env}", levels), folder / "curve.png"
    )
    save_video(
        folder / "episodes.gif", evaluation.frames(policy, config.env, 3, 0, most=400, **config.keywords), fps=15
    )
    progress = {"steps": trainer.model.num_timesteps, "seconds": trainer.seconds, "finished": finished}
    common.print_scores(config.env, config.keywords, scores, as_json, folder=folder, **progress)
    common.note(
        f"Saved {runs.POLICY}, curve.png and episodes.gif in {folder}, after {trainer.seconds:.0f} s of training."
    )
    if not finished:
        common.note(f"To go on: rcss train --resume {shlex.quote(str(folder))}")
