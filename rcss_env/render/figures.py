"""Matplotlib figures of things on the pitch, drawn without a display."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from rcss_env.atomic import atomic_path
from rcss_env.render.pitch import HALF_EXTENT, pitch_pixels
from rcss_env.sim.params import Params
from rcss_env.storage import FilePath

if TYPE_CHECKING:
    from rcss_env.formations.formation import Formation


def save_figure(figure: Figure, path: FilePath) -> None:
    with atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=130, format=scratch.suffix[1:] or "png")


def draw_pitch(axes: Any, alpha: float = 1.0) -> None:
    """As in the frames: y grows downwards."""
    x, y = HALF_EXTENT
    axes.imshow(pitch_pixels(10, Params.goal_width), extent=(-x, x, y, -y), alpha=alpha)
    axes.set(xlim=(-x, x), ylim=(y, -y), xticks=[], yticks=[])


def formation_figure(formation: "Formation", ball: Sequence[float] | None) -> Figure:
    figure = Figure((8, 5.8), layout="constrained")
    axes = figure.subplots()
    draw_pitch(axes)
    x, y = formation.balls[np.linalg.norm(formation.balls, axis=1).argmin()] if ball is None else ball
    if len(formation.triangles):
        axes.triplot(*formation.balls.T, formation.triangles, color="white", alpha=0.3, linewidth=0.6)
    axes.plot(*formation.balls.T, "+", color="white", alpha=0.7)
    for shirt, (spot_x, spot_y) in enumerate(formation.positions((x, y)), 1):
        axes.plot(spot_x, spot_y, "o", color="#ffcd32", markersize=13, markeredgecolor="black")
        axes.text(spot_x, spot_y, str(shirt), ha="center", va="center_baseline", fontsize=8)
    axes.plot(x, y, "o", color="white", markeredgecolor="black")
    axes.set_title(f"{formation.name}, with the ball at ({x:g}, {y:g}). Crosses are samples.", parse_math=False)
    return figure
