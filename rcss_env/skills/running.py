"""Getting to a point, or to the ball."""

from rcss_env.jit import compiled, inlined
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, heading, norm
from rcss_env.sim.legs import turn_resistance
from rcss_env.sim.world import Player, World

HORIZON = 50  # cycles that a player looks ahead


@inlined
def top_speed(player: Player, power: float) -> float:
    kind = player.type
    return min(kind.player_speed_max, power * kind.dash_power_rate * player.effort / (1.0 - kind.player_decay))


@compiled
def turn_by(player: Player, degrees: float) -> None:
    w.order(player, w.TURN, 0.0, clip(degrees * turn_resistance(player), -180.0, 180.0))


@compiled
def look_at(player: Player, x: float, y: float) -> None:
    turn_by(player, heading(*w.to_body(player, x - player.x - player.vx, y - player.y - player.vy)))


@inlined
def go_to(player: Player, x: float, y: float, power: float, tolerance: float) -> bool:
    """Turn or dash towards a point. Return False, and give no command, if he will drift to within `tolerance`."""
    drift = 1.0 / (1.0 - player.type.player_decay)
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
def meet_ball(
    world: World, player: Player, speed: float, reach: float, vx: float, vy: float, horizon: int
) -> tuple[int, float, float]:
    """When and where the player, running at `speed`, first reaches the ball if it leaves with (vx, vy)."""
    drift = 1.0 / (1.0 - player.type.player_decay)
    from_x, from_y = player.x + player.vx * drift, player.y + player.vy * drift
    x, y, decay = world.ball.x - from_x, world.ball.y - from_y, world.params.ball_decay
    # What he loses to gathering speed, and to being frozen.
    covered = reach - speed * (drift - 1.0 + max(player.tackle_wait, player.foul_wait))
    cycles = 0
    while cycles < horizon:
        cycles += 1
        x, y, vx, vy = x + vx, y + vy, vx * decay, vy * decay
        covered += speed
        distance2 = x * x + y * y
        if distance2 <= max(covered, reach) ** 2:
            ahead, right = w.to_body(player, x, y)
            facing = ahead > 0.0 and abs(right) <= max(reach, 0.25 * ahead)
            if facing or distance2 <= max(covered - speed, reach) ** 2:  # a turn costs a cycle
                break
    return cycles, from_x + x, from_y + y


@inlined
def intercept(world: World, player: Player, power: float) -> None:
    """Run to where the ball can first be met."""
    reach = w.kick_range(world, player) - 0.2
    ball = world.ball
    _, x, y = meet_ball(world, player, top_speed(player, power), reach, ball.vx, ball.vy, HORIZON)
    if not go_to(player, x, y, power, 0.7 * reach):
        look_at(player, ball.x + ball.vx, ball.y + ball.vy)


@inlined
def ball_distance(world: World, player: Player) -> float:
    return norm(world.ball.x - player.x, world.ball.y - player.y)
