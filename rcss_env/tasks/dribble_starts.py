"""Dribble's starting positions, as users give them through `reset(options=...)`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rcss_env.jit.records import checked_number
from rcss_env.sim import world as w
from rcss_env.sim.collisions import collide
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH, PITCH_MARGIN
from rcss_env.sim.world import Ball, Player, World

_BALL_FORMS = {2: "(x, y)", 4: "(x, y, vx, vy)"}
_PLAYER_FORMS = {2: "(x, y)", 3: "(x, y, body)", 5: "(x, y, body, vx, vy)"}


def arrangement(options: Mapping[str, Any], opponents: int, most: float, distance: float) -> Callable[[World], None]:
    """`most` is the full stamina, and `distance` that to the line."""
    forms = {"player": _PLAYER_FORMS, "ball": _BALL_FORMS}
    spots = {key: _checked_spot(key, options[key], forms[key]) for key in forms if key in options}
    others = _checked_spots("opponents", options["opponents"], opponents) if "opponents" in options else []
    stamina = checked_number("stamina", options.get("stamina", most), 0, most)
    anchor = spots.get("ball") or spots.get("player")
    if anchor and anchor[0] + distance >= HALF_LENGTH:
        raise ValueError(f"from x={anchor[0]:g} the target line is off the pitch; lower `distance`")

    def arrange(world: World) -> None:
        ball, me = world.ball, world.players[0]
        if anchor:  # whatever is not given keeps its random place relative to what is
            moved = ball if "ball" in spots else me
            dx, dy = anchor[0] - moved.x, anchor[1] - moved.y
            for body in (ball, *world.players):
                w.place(body, body.x + dx, body.y + dy)
        if "player" in spots:
            _put_player(me, spots["player"])
        if "ball" in spots:
            _put_ball(ball, spots["ball"])
        for other, spot in zip(world.players[1:], others, strict=False):
            _put_player(other, spot)
        me.stamina = stamina
        collide(world)

    return arrange


def _checked_spot(name: str, value: Any, forms: dict[int, str]) -> list[float]:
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


def _checked_spots(name: str, values: Any, count: int) -> list[list[float]]:
    if not hasattr(values, "__len__") or len(values) != count:
        raise ValueError(f"{name} needs a list of {count} positions, not {values!r}")
    return [_checked_spot(f"{name}[{i}]", value, _PLAYER_FORMS) for i, value in enumerate(values)]


def _put_ball(ball: Ball, spot: list[float]) -> None:
    ball.x, ball.y, ball.vx, ball.vy = (*spot, 0.0, 0.0)[:4]


def _put_player(player: Player, spot: list[float]) -> None:
    player.x, player.y = spot[:2]
    player.vx, player.vy = spot[3:] or (0.0, 0.0)
    if len(spot) > 2:
        w.face(player, spot[2])
