"""Opponents at a corner: built-in defences, fedit2 files, outside teams, and teams in game logs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rcss_agents.corners.playing import Arena
from rcss_env.formations.blocks import BLOCKS, block_of
from rcss_env.formations.builtin import FORMATIONS, both_corners
from rcss_env.logs.reading import logs_in, read_game
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.storage import FilePath
from rcss_env.team.spec import outside_command

ENV_ID = "rcss/CornerFormation-v0"


@dataclass(frozen=True)
class Opponent:
    """`descriptor` is any row of counts, and `arena` any environment in which to try actions against him."""

    name: str
    descriptor: np.ndarray
    arena: Arena
    note: str = ""


def _arena(formations: Sequence[Any], keywords: dict[str, Any]) -> Arena:
    most = 1 if "opponent" in keywords else 4 if keywords.get("backend") == "rcssserver" else 512
    return Arena(ENV_ID, {"formations": list(formations), **keywords}, most)


def defence(source: FilePath, formations: Sequence[Any], seed: int = 0, **keywords: Any) -> Opponent:
    """A built-in defence, a fedit2 file, or an outside team's start command, averaged over corners."""
    if source in FORMATIONS or Path(source).suffix.lower() == ".conf":
        arena = _arena(
            formations, keywords | {"defences": [source if source in FORMATIONS else Path(source).absolute()]}
        )
        return Opponent(
            str(source).removesuffix(".conf"),
            _arena(formations, arena.keywords | {"backend": "embedded"}).mean_observation(256, seed),
            arena,
        )
    try:
        outside_command(source)
    except ValueError:
        raise ValueError(f"{source} is not one of our defences, a .conf file or a program that starts a team") from None
    arena = _arena(formations, keywords | {"opponent": str(source), "backend": "rcssserver"})
    return Opponent(str(source), arena.mean_observation(12, seed), arena, "plays for itself, on the real server")


def logged(sources: Iterable[FilePath], formations: Sequence[Any], **keywords: Any) -> list[Opponent]:
    """Each team that defends a corner in these logs, as a defence of ours that stands where it stood."""
    corners: dict[str, list[np.ndarray]] = {}
    paths = logs_in(sources)
    for path in paths:
        game = read_game(path, commands=False)
        mode = game.frames["mode"]
        for frame in np.flatnonzero(
            np.isin(mode[:-1], (modes.CORNER_KICK, modes.CORNER_KICK + 1)) & (mode[1:] == modes.PLAY_ON)
        ):
            side = int(mode[frame] == modes.CORNER_KICK)
            players = game.players[frame, side * w.TEAM_SIZE : (side + 1) * w.TEAM_SIZE]
            players = players[np.argsort(players.status & w.GOALIE == 0, kind="stable")]
            spots = np.c_[players.x, players.y] * np.sign(game.ball[frame, :2])  # as if the corner were at (+, +)
            corners.setdefault(game.teams[side] or path.name, []).append(
                np.where((players.status & w.STANDING > 0)[:, None], spots, np.nan)
            )
    if not corners:
        raise ValueError(f"no corner is taken in the {len(paths)} log(s)")
    return [_stand_in(name, np.array(seen), formations, keywords) for name, seen in corners.items()]


def _stand_in(name: str, corners: np.ndarray, formations: Sequence[Any], keywords: dict[str, Any]) -> Opponent:
    from scipy.optimize import linear_sum_assignment

    blocks = [block_of(x, y) for x, y in corners.reshape(-1, 2) if not np.isnan(x)]
    corners = np.nan_to_num(corners)  # who is absent stands out of the way, on the centre spot
    # Shirts swap places between the two corners, so places are matched to each other before they are averaged.
    mean = corners[0]
    for _ in range(3):
        orders = [
            linear_sum_assignment(np.linalg.norm(mean[1:, None] - one[1:], axis=-1) ** 2)[1] + 1 for one in corners
        ]
        mean = np.mean([one[np.r_[0, order]] for one, order in zip(corners, orders, strict=True)], axis=0)
    formation = both_corners(-51.5, mean * (-1, 1), name)
    note = f"stands as in {len(corners)} logged corner(s); its skill is our team's"
    return Opponent(
        name,
        np.bincount(blocks, minlength=BLOCKS) / len(corners),
        _arena(formations, keywords | {"defences": [formation]}),
        note,
    )
