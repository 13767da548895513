"""Getting to a point, or to the ball."""

import numpy as np

from rcss_env.jit import compiled, inlined
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, heading, norm
from rcss_env.sim.legs import turn_resistance
from rcss_env.sim.params import HORIZON
from rcss_env.sim.world import Player, World

_CYCLES = np.arange(1, HORIZON + 1, dtype=np.float32)


@inlined
def top_speed(player: Player, power: float) -> float:
    kind = player.type
    return min(kind.player_speed_max, power * kind.dash_power_rate * player.effort * kind.drift)


@compiled
def turn_by(player: Player, degrees: float) -> None:
    w.order(player, w.TURN, 0.0, clip(degrees * turn_resistance(player), -180.0, 180.0))


@compiled
def look_at(player: Player, x: float, y: float) -> None:
    turn_by(player, heading(*w.to_body(player, x - player.x - player.vx, y - player.y - player.vy)))


@inlined
def go_to(player: Player, x: float, y: float, power: float, tolerance: float) -> bool:
    """Turn or dash towards a point. Return False, and give no command, if he will drift to within `tolerance`."""
    drift = player.type.drift
    ahead, right = w.to_body(player, x - player.x - player.vx * drift, y - player.y - player.vy * drift)
    if ahead * ahead + right * right <= tolerance * tolerance:
        return False
    if ahead > 0.0 and abs(right) <= max(tolerance, 0.25 * ahead):
        enough = ahead / (drift * player.type.dash_power_rate * player.effort)
        w.order(player, w.DASH, min(power, enough), 0.0)
    else:
        turn_by(player, heading(ahead, right))
    return True


@inlined
def _first_within(
    world: World, x: float, y: float, vx: float, vy: float, reach: float, start: float, speed: float
) -> int:
    """The first cycle, from 0, in which a ball from (x, y) is within a circle that grows by `speed`."""
    # Single precision and no early exit: this compiles to a few vector instructions.
    f, roll, first = np.float32, world.params.ball_roll, np.int32(HORIZON - 1)
    for cycle in range(HORIZON):
        dx, dy = f(x) + f(vx) * roll[cycle], f(y) + f(vy) * roll[cycle]
        radius = f(start) + f(speed) * _CYCLES[cycle]
        radius = radius if radius > f(reach) else f(reach)
        first = min(first, np.int32(cycle) if dx * dx + dy * dy <= radius * radius else np.int32(HORIZON - 1))
    return int(first)


@inlined
def meet_ball(
    world: World, player: Player, speed: float, reach: float, vx: float, vy: float
) -> tuple[int, float, float]:
    """When and where the player, running at `speed`, first reaches the ball if it leaves with (vx, vy)."""
    ball, drift = world.ball, player.type.drift
    x, y = ball.x - player.x - player.vx * drift, ball.y - player.y - player.vy * drift
    lost = drift - 1.0 + max(player.tackle_wait, player.foul_wait)  # cycles: gathering speed, and frozen
    ahead, right = w.to_body(player, x + 4.0 * vx, y + 4.0 * vy)
    lost += (abs(right) > max(reach, 0.25 * ahead)) | (ahead < -reach)  # and turning
    cycle = _first_within(world, x, y, vx, vy, reach, reach - speed * lost, speed)
    roll = world.params.ball_roll[cycle]
    return cycle + 1, ball.x + vx * roll, ball.y + vy * roll


@inlined
def intercept(world: World, player: Player, power: float) -> None:
    """Run to where the ball can first be met."""
    reach = w.kick_range(world, player) - 0.2
    ball = world.ball
    _, x, y = meet_ball(world, player, top_speed(player, power), reach, ball.vx, ball.vy)
    if not go_to(player, x, y, power, 0.7 * reach):
        look_at(player, ball.x + ball.vx, ball.y + ball.vy)


@inlined
def ball_distance(world: World, player: Player) -> float:
    return norm(world.ball.x - player.x, world.ball.y - player.y)
