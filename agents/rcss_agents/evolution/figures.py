"""A rule table as pitch maps, line-up weights as a grid, and an evolution's curve."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from rcss_env.render.figures import draw_pitch, save_figure
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH
from rcss_env.skills.plans import CHOICES
from rcss_env.storage import FilePath

# Dribbles are oranges, passes blues, and the rest stand apart.
_COLOURS = (
    "#e6550d",
    "#fd8d3c",
    "#fdd0a2",
    "#c6dbef",
    "#9ecae1",
    "#4292c6",
    "#08519c",
    "#d62728",
    "#9467bd",
    "#636363",
    "#d9d9d9",
    "#31a354",
)


def saved(figure: Figure, path: FilePath | None) -> Figure:
    if path is not None:
        save_figure(figure, path)
    return figure


def table_figure(rules: np.ndarray, halves: Sequence[str]) -> Figure:
    figure = Figure((14, 9), layout="constrained")
    grid = figure.subplots(4, 5)
    for player, half in np.ndindex(rules.shape[:2]):
        axes = grid[player // 5 * 2 + half, player % 5]
        extent = (-HALF_LENGTH, HALF_LENGTH, HALF_WIDTH, -HALF_WIDTH)
        axes.imshow(
            rules[player, half].T,
            cmap=ListedColormap(_COLOURS),
            vmin=0.5,
            vmax=12.5,
            extent=extent,
            alpha=0.85,
            zorder=1,
        )
        draw_pitch(axes)
        axes.set_title(f"player {player + 2}, opponent {halves[half]}", fontsize=10)
    patches = [
        Patch(color=colour, label=f"{k + 1} {name}")
        for k, (name, colour) in enumerate(zip(CHOICES, _COLOURS, strict=True))
    ]
    figure.legend(handles=patches, loc="outside lower center", ncols=6, frameon=False, title="Attacking to the right")
    return figure


def weights_figure(weights: np.ndarray, traits: Sequence[str]) -> Figure:
    figure = Figure((7, 5), layout="constrained")
    axes = figure.subplots()
    axes.imshow(weights, cmap="RdBu", vmin=-4, vmax=4, aspect="auto")
    for (row, column), weight in np.ndenumerate(weights):
        axes.text(column, row, str(weight), ha="center", va="center")
    axes.set_xticks(range(len(traits)), traits, rotation=35, ha="right")
    axes.set_yticks(range(len(weights)), [str(k + 2) for k in range(len(weights))])
    axes.set(ylabel="shirt", title="Weight of each rank")
    return figure


def curve_figure(curve: np.ndarray, title: str) -> Figure:
    matches, _, _, goals, conceded, _ = curve.T
    figure = Figure((7, 3.8), layout="constrained")
    axes = figure.subplots()
    for values, label in ((goals, "scored"), (conceded, "conceded"), (goals - conceded, "difference")):
        axes.plot(matches, values, ".-", markersize=3, label=label)
    axes.set(xlabel="matches played", ylabel="goals a match, mean of the generation", title=title)
    axes.grid(alpha=0.3)
    axes.legend()
    return figure
