"""The runs that were found, the learning curves (the paper's figure 3) and action sequences (its figure 4)."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from matplotlib.figure import Figure

from rcss_agents.neuro_dribble.finding import Found
from rcss_env.policy import Predicts
from rcss_env.render.figures import draw_pitch
from rcss_env.sim import world as w

_MARKS = {w.DASH: ("dash", ">", "C0"), w.TURN: ("turn", "s", "C2"), w.KICK: ("kick", "o", "C3")}
_MOST_RUNS, _MOST_CYCLES = 400, 40


def runs_figure(found: Found) -> Figure:
    figure = Figure((11, 4.9), layout="constrained")
    field, speeds = figure.subplots(1, 2, width_ratios=(2.2, 1))
    draw_pitch(field)
    for path in found.paths[:_MOST_RUNS]:
        field.plot(
            *path.T, color="white", linewidth=0.9, marker="o", markevery=[-1], markersize=3, markerfacecolor="#ffcd32"
        )
    field.set_title(f"{len(found.paths)} dribbles, attacking to the right; each ends at a dot")
    speeds.hist(found.speeds, bins=20)
    speeds.set(xlabel="metres a cycle", ylabel="dribbles", title=f"median {np.median(found.speeds):.2f}")
    return figure


def curves_figure(curves: Mapping[str, np.ndarray]) -> Figure:
    figure = Figure((3 * len(curves), 3.3), layout="constrained")
    for axes, (name, curve) in zip(figure.subplots(1, len(curves), sharey=True), curves.items(), strict=True):
        axes.plot(curve[:, 0], curve[:, 1], label="training")
        axes.plot(curve[:, 0], curve[:, 2], label="held out")
        axes.set(title=f"{name} network", xlabel="epochs", ylim=(0, 1.2))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("error (1 = predicting the mean)")
    figure.axes[0].legend()
    return figure


def sequence_of(policy: Predicts, seed: int, **keywords: Any) -> np.ndarray:
    """Rows of (command, x, y, ball x, ball y) for one run."""
    env: Any = gym.make("rcss/Dribble-v0", **keywords)
    (observation, info), state, rows = env.reset(seed=seed), None, []
    while "outcome" not in info:
        world = env.unwrapped.world
        spots = world.players.x[0], world.players.y[0], world.ball.x, world.ball.y
        action, state = policy.predict(observation, state=state, deterministic=True)
        observation, *_, info = env.step(action)
        rows.append((world.players.command.kind[0], *spots))
    env.close()
    return np.array(rows)


def sequences_figure(sequences: Mapping[str, np.ndarray]) -> Figure:
    """Each is turned so that it runs from (0, 0) to the right, and cut short where single commands would blur."""
    figure = Figure((11, 2.2 * len(sequences) + 0.4), layout="constrained")
    for axes, (name, whole) in zip(figure.subplots(len(sequences), sharex=True), sequences.items(), strict=True):
        rows = whole[:_MOST_CYCLES]
        player, ball = rows[:, 1] + 1j * rows[:, 2], rows[:, 3] + 1j * rows[:, 4]
        player, ball = ((spots - ball[0]) * np.exp(-1j * np.angle(ball[-1] - ball[0])) for spots in (player, ball))
        axes.plot(ball.real, ball.imag, ".-", color="grey", linewidth=0.7, markersize=3, label="ball")
        for kind, (label, marker, colour) in _MARKS.items():
            spots = player[rows[:, 0] == kind]
            axes.plot(spots.real, spots.imag, marker, color=colour, markersize=5, label=label)
        stray = max(2.5, 1.1 * np.abs([player.imag, ball.imag]).max())
        axes.set(title=f"{name}: {len(rows)} of {len(whole)} cycles", ylabel="metres", ylim=(stray, -stray))
    axes.set_xlabel("metres")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    return figure
