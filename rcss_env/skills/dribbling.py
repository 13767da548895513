"""Keeping the ball: holding it, and running with it."""

from rcss_env.jit import compiled
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, norm, scaled_to
from rcss_env.sim.world import Player, World
from rcss_env.skills.kicking import keep_at, kick_at, speed_to_cover
from rcss_env.skills.running import turn_by

_FACING = 0.97  # the cosine of the angle within which a player need not turn
_LEAD = 0.7  # metres in front of the runner at which he meets the ball again


@compiled
def nearest_opponent(world: World, player: Player) -> tuple[int, float]:
    """The opponent nearest to the ball, and how far from it he is."""
    nearest, least = w.NOBODY, 1e6
    for i in range(len(world.players)):
        other = world.players[i]
        if other.side != player.side and w.is_on_pitch(other):
            distance2 = (other.x - world.ball.x) ** 2 + (other.y - world.ball.y) ** 2
            if distance2 < least:
                nearest, least = i, distance2
    return nearest, least**0.5


@compiled
def hold(world: World, player: Player) -> None:
    """Keep the ball at the player's feet, on the side away from the nearest opponent."""
    index, distance = nearest_opponent(world, player)
    away_x, away_y = player.facing_x, player.facing_y
    if distance < 5.0:
        other = world.players[index]
        away_x, away_y = player.x - other.x - other.vx, player.y - other.y - other.vy
    keep_at(world, player, *scaled_to(away_x, away_y, w.kick_range(world, player) - 0.3))


@compiled
def run_length(player: Player, power: float, unit_x: float, unit_y: float, dashes: int) -> tuple[float, float]:
    """How far a player moves in the cycle of a kick and the dashes after it."""
    kind = player.type
    push, speed, run = power * kind.dash_power_rate * player.effort, 0.0, 0.0
    for _ in range(dashes):
        speed = min(speed + push, kind.player_speed_max)
        run, speed = run + speed, speed * kind.player_decay
    drift = (1.0 - kind.player_decay ** (dashes + 1)) / (1.0 - kind.player_decay)
    return player.vx * drift + run * unit_x, player.vy * drift + run * unit_y


@compiled
def push_velocity(
    world: World, player: Player, power: float, unit_x: float, unit_y: float, dashes: int
) -> tuple[float, float]:
    """The velocity that brings the ball back to the runner's feet after so many dashes."""
    run_x, run_y = run_length(player, power, unit_x, unit_y, dashes)
    # The ball goes by on the side where it lies, so that it does not hit him.
    aside = (world.ball.y - player.y) * unit_x - (world.ball.x - player.x) * unit_y
    aside = 0.25 if aside > 0.0 else -0.25
    dx = player.x + run_x + _LEAD * unit_x - aside * unit_y - world.ball.x
    dy = player.y + run_y + _LEAD * unit_y + aside * unit_x - world.ball.y
    return scaled_to(dx, dy, speed_to_cover(world, norm(dx, dy), dashes + 1))


@compiled
def _stays_close(world: World, player: Player, push: float) -> bool:
    """Whether the ball is at his feet in the next cycle, if he gains this much speed ahead."""
    ball = world.ball
    dx = ball.x + ball.vx - player.x - player.vx - push * player.facing_x
    dy = ball.y + ball.vy - player.y - player.vy - push * player.facing_y
    return player.type.player_size + 0.15 < norm(dx, dy) < w.kick_range(world, player) - 0.12


@compiled
def is_facing(player: Player, unit_x: float, unit_y: float) -> bool:
    return player.facing_x * unit_x + player.facing_y * unit_y > _FACING


@compiled
def dribble(world: World, player: Player, unit_x: float, unit_y: float, dashes: int, power: float) -> None:
    """With the ball at his feet, take it in a direction, with about `dashes` dashes between touches."""
    ball = world.ball
    if not is_facing(player, unit_x, unit_y):
        if _stays_close(world, player, 0.0):
            turn_by(player, heading(*w.to_body(player, unit_x, unit_y)))
        else:
            keep_at(world, player, 0.55 * unit_x, 0.55 * unit_y)
        return
    vx, vy = push_velocity(world, player, power, player.facing_x, player.facing_y, dashes)
    push = power * player.type.dash_power_rate * player.effort
    ahead = w.to_body(player, ball.x + ball.vx - player.x - player.vx, ball.y + ball.vy - player.y - player.vy)[0]
    on_its_way = norm(vx - ball.vx, vy - ball.vy) < 0.2 and ahead > push + 0.4
    if on_its_way or (_stays_close(world, player, push) and ahead > push + 0.2):
        w.order(player, w.DASH, power, 0.0)
        return
    passing = norm(ball.x + vx - player.x - player.vx, ball.y + vy - player.y - player.vy)
    if passing < player.type.player_size + 0.15:
        keep_at(world, player, 0.75 * player.facing_x, 0.75 * player.facing_y)  # it would hit his legs
    else:
        kick_at(world, player, vx, vy)
