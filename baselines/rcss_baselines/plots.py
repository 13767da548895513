"""Figures, drawn without a display."""

from collections.abc import Mapping, Sequence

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
