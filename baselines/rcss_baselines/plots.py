"""Figures, drawn without a display."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure


def learning_curve(curve: Sequence[Sequence[float]], title: str, levels: Mapping[str, tuple[float, float]]) -> Figure:
    """`levels` are other policies' (success, return), drawn as lines to beat."""
    steps, _, _, success, returns = np.reshape(curve, (-1, 5)).T
    figure = Figure((9, 3.6), layout="constrained")
    figure.suptitle(title)
    for column, (axes, values, label, scale) in enumerate(
        zip(figure.subplots(1, 2), (success, returns), ("success (%)", "return"), (100, 1), strict=True)
    ):
        axes.plot(steps / 1e6, values * scale, label="training, with exploration")
        for i, (name, level) in enumerate(levels.items()):
            axes.axhline(level[column] * scale, color=f"C{i + 1}", linestyle="--", linewidth=1, label=name)
        axes.set(xlabel="million steps", ylabel=label)
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    return figure


def leaderboard(settings: Sequence[Sequence[Mapping[str, Any]]]) -> Figure:
    """Each setting's returns, with their intervals."""
    columns = min(3, len(settings))
    figure = Figure((4.6 * columns, 2.1 * -(-len(settings) // columns)), layout="constrained")
    for k, rows in enumerate(settings):
        axes = figure.add_subplot(-(-len(settings) // columns), columns, k + 1)
        means, lows, _ = np.array([row["return"] for row in rows]).T
        axes.errorbar(means, range(len(rows)), xerr=means - lows, fmt="o", capsize=3)
        axes.set_yticks(range(len(rows)), [row["policy"] for row in rows], parse_math=False)
        axes.set_title(rows[0]["setting"].removeprefix("rcss/"), fontsize=9, parse_math=False)
        axes.set(xlabel="return", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="x", alpha=0.3)
    return figure
