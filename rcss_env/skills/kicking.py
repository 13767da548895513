"""Giving the ball a chosen velocity."""

import math

from rcss_env.jit import compiled, shared
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, norm, scaled_to
from rcss_env.sim.touches import kick_awkwardness, tackle_chance
from rcss_env.sim.world import Player, World


@compiled
def kick_rate(world: World, player: Player) -> float:
    """The ball's acceleration for each unit of kick power."""
    return player.type.kick_power_rate * (1.0 - kick_awkwardness(world, player))


@compiled
def fastest_kick(world: World, rate: float, unit_x: float, unit_y: float) -> float:
    """The highest speed that one kick can give the ball in this direction; 0 if it cannot go there."""
    ball, params = world.ball, world.params
    force = min(params.maxpower * rate, params.ball_accel_max)
    along, across = ball.vx * unit_x + ball.vy * unit_y, ball.vy * unit_x - ball.vx * unit_y
    if abs(across) >= force:
        return 0.0
    return max(0.0, min(params.ball_speed_max, along + math.sqrt(force * force - across * across)))


@shared
def kick_at(world: World, player: Player, vx: float, vy: float) -> None:
    """Kick so that the ball leaves with this velocity, or as fast as it can in that direction."""
    rate = kick_rate(world, player)
    unit_x, unit_y = scaled_to(vx, vy, 1.0)
    speed = min(norm(vx, vy), fastest_kick(world, rate, unit_x, unit_y))
    ahead, right = w.to_body(player, unit_x * speed - world.ball.vx, unit_y * speed - world.ball.vy)
    w.order(player, w.KICK, min(world.params.maxpower, norm(ahead, right) / rate), heading(ahead, right))


@compiled
def keep_at(world: World, player: Player, dx: float, dy: float) -> None:
    """Tap the ball to this offset from where the player will be in the next cycle."""
    kick_at(world, player, player.x + player.vx + dx - world.ball.x, player.y + player.vy + dy - world.ball.y)


@compiled
def speed_to_cover(world: World, distance: float, cycles: int) -> float:
    decay = world.params.ball_decay
    return distance * (1.0 - decay) / (1.0 - decay**cycles)


@compiled
def tackle(world: World, player: Player, x: float, y: float, least_chance: float) -> bool:
    """Tackle the ball towards a point, if that is likely enough to work."""
    if tackle_chance(world, player, world.params.tackle_exponent) < least_chance:
        return False
    angle = heading(*w.to_body(player, x - world.ball.x, y - world.ball.y))
    w.order(player, w.TACKLE, 0.0, max(-100.0, min(100.0, angle)))  # further back it has no force
    return True
