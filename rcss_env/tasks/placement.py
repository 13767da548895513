"""Starting positions that users give through `reset(options=...)`."""

from typing import Any

import numpy as np

from rcss_env.sim import world as w
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH, PITCH_MARGIN
from rcss_env.sim.world import Ball, Player

BALL_FORMS = {2: "(x, y)", 4: "(x, y, vx, vy)"}
PLAYER_FORMS = {2: "(x, y)", 3: "(x, y, body)", 5: "(x, y, body, vx, vy)"}


def checked_spot(name: str, value: Any, forms: dict[int, str]) -> list[float]:
    try:
        spot = np.asarray(value, float)
    except (TypeError, ValueError):
        spot = np.empty(0)
    if spot.ndim != 1 or len(spot) not in forms or not np.isfinite(spot).all():
        raise ValueError(f"{name} must be finite numbers {' or '.join(forms.values())}, not {value!r}")
    if abs(spot[0]) > HALF_LENGTH + PITCH_MARGIN or abs(spot[1]) > HALF_WIDTH + PITCH_MARGIN:
        raise ValueError(f"{name} at {value!r} is off the pitch, which is 105 m by 68 m around (0, 0)")
    if len(spot) > 3 and np.abs(spot[-2:]).max() > 20:
        raise ValueError(f"{name} is too fast at {value!r}: velocities are in metres a cycle")
    return spot.tolist()


def checked_spots(name: str, values: Any, count: int) -> list[list[float]]:
    if not hasattr(values, "__len__") or len(values) != count:
        raise ValueError(f"{name} needs a list of {count} positions, not {values!r}")
    return [checked_spot(f"{name}[{i}]", value, PLAYER_FORMS) for i, value in enumerate(values)]


def put_ball(ball: Ball, spot: list[float]) -> None:
    ball.x, ball.y, ball.vx, ball.vy = (*spot, 0.0, 0.0)[:4]


def put_player(player: Player, spot: list[float]) -> None:
    player.x, player.y = spot[:2]
    player.vx, player.vy = spot[3:] or (0.0, 0.0)
    if len(spot) > 2:
        w.face(player, spot[2])
