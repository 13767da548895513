"""The advisor's findings as table 1, one self-contained HTML page, and a CSV from team to formation."""

import base64
import html
import io
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from scipy.cluster import hierarchy

from rcss_agents.corners import bayes
from rcss_agents.corners.advisor import Advisor
from rcss_agents.corners.selector import Selector
from rcss_env import storage
from rcss_env.formations import blocks
from rcss_env.render.figures import draw_pitch

HEADER = ("cluster", "members", "formation", "95% HDI", "superiority", "verdict", "corners")
_STYLE = (
    "body{font:15px/1.5 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em}img{max-width:100%}"
    "table{border-collapse:collapse}td,th{padding:.3em .8em;border-bottom:1px solid #ccc;text-align:left}"
)


def interval(ends: Sequence[float] | None) -> str:
    return "" if ends is None else f"[{ends[0]:.3f}, {ends[1]:.3f}]"


def rows_of(table: list[dict[str, Any]]) -> list[tuple[Any, ...]]:
    return [
        (row["cluster"], ", ".join(row["members"]), row["formation"], interval(row["hdi"]), f"{row['superiority']:.3f}",
         row["verdict"], f"{sum(rate['trials'] for rate in row['rates']):,}")
        for row in table
    ]  # fmt: skip


def remarks(advisor: Advisor, table: list[dict[str, Any]]) -> list[str]:
    notes = [f"{opponent.name} {opponent.note}." for opponent in advisor.opponents if opponent.note]
    return notes + [
        f"Cluster {row['cluster']} does not agree: against {name}, {better} is better than {row['formation']}."
        for row in table
        for name, better in row["dissenters"].items()
    ]


def as_csv(table: list[dict[str, Any]]) -> str:
    rows = [(name, row["formation"]) for row in table for name in row["members"]]
    return storage.as_csv([("team", "formation"), *rows])


def as_html(advisor: Advisor, table: list[dict[str, Any]]) -> str:
    parts = ["<h1>Which formation against whom</h1>", _table(HEADER, rows_of(table))]
    parts.append(
        "<p>Superiority is the chosen formation's mean success rate over the second best's. "
        "Only a <em>winner</em> is known to be best.</p>"
    )
    parts += [f"<p>{html.escape(remark)}</p>" for remark in remarks(advisor, table)]
    with matplotlib.rc_context({"text.parse_math": False}):
        if len(advisor.opponents) > 1:
            parts += ["<h2>Opponents</h2>", _image(_dendrogram(advisor), "Dendrogram of the opponents")]
        for row, centre, selector in zip(table, advisor.clusters.centres, advisor.selectors, strict=True):
            rates = [
                (r["formation"], r["successes"], r["trials"], interval(r["hdi"]), interval(r["behind_by_hdi"]))
                for r in row["rates"]
            ]
            parts += [
                f"<h2>Cluster {row['cluster']}: {html.escape(', '.join(row['members']))}</h2>",
                _image(_cluster_figure(advisor, centre, selector), "Mean players in each block, and the posteriors"),
                _table(("formation", "successes", "corners", "95% HDI", "behind the best by (95% HDI)"), rates),
            ]
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>Corner advisor</title><style>{_STYLE}</style>\n'
        + "\n".join(parts)
        + "\n</html>\n"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Sequence[Any], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return "<table>" + line(header, "th") + "".join(line(row, "td") for row in rows) + "</table>"


def _image(figure: Figure, description: str) -> str:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=100)
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'


def _dendrogram(advisor: Advisor) -> Figure:
    figure = Figure((9, 1.2 + 0.24 * len(advisor.opponents)), layout="constrained")
    axes, reach = figure.subplots(), advisor.clusters.reach
    names = [opponent.name for opponent in advisor.opponents]
    hierarchy.dendrogram(
        advisor.clusters.tree,
        labels=names,
        orientation="right",
        color_threshold=reach,
        above_threshold_color="grey",
        leaf_font_size=9,
        ax=axes,
    )
    axes.axvline(reach, color="black", linestyle=":")
    axes.set_xlabel("Earth Mover's Distance (metres for the average player); the dotted line is the cut")
    return figure


def draw_blocks(axes: Any, labels: Sequence[str], shades: Sequence[float]) -> None:
    draw_pitch(axes)
    for k, (centre, label, shade) in enumerate(zip(blocks.CENTRES, labels, shades, strict=True)):
        if k != blocks.ELSEWHERE:
            (far, near), (top, bottom) = blocks.BANDS[k // 6 :][:2], blocks.LANES[k % 6 :][:2]
            axes.add_patch(
                Rectangle(
                    (near, top),
                    far - near,
                    bottom - top,
                    facecolor=(0.87, 0.24, 0.29, shade),
                    edgecolor="black",
                    linewidth=0.6,
                )
            )
        axes.text(*centre, label, ha="center", va="center", fontsize=8, color="white", weight="bold")
    axes.plot(51.5, 33, "o", color="white", markeredgecolor="black")
    axes.set(xlim=(15, 56), ylim=(36, -23))


def _cluster_figure(advisor: Advisor, centre: np.ndarray, selector: Selector) -> Figure:
    figure = Figure((9, 3.8), layout="constrained")
    where, beliefs = figure.subplots(1, 2, width_ratios=(1, 2))
    if advisor.ground is blocks.METRES_BETWEEN:
        draw_blocks(
            where, [f"{count:.1f}" if count >= 0.05 else "" for count in centre], (centre / 2.5).clip(0, 1).tolist()
        )
    else:
        where.bar(range(1, len(centre) + 1), centre)
    where.set_title("mean players in each block", fontsize=10)
    for action, name in enumerate(advisor.formations):
        belief = bayes.posterior(*selector.counts(action))
        rates = np.linspace(belief.ppf(1e-4), belief.ppf(1 - 1e-4), 300)
        low, high = bayes.hdi(*selector.counts(action))
        beliefs.plot(rates, belief.pdf(rates), label=name)
        beliefs.fill_between(rates, belief.pdf(rates), where=(rates >= low) & (rates <= high), alpha=0.25)
    beliefs.set(xlabel="success rate, with its 95% HDI shaded", ylabel="posterior density", ylim=(0, None))
    beliefs.legend()
    return figure
