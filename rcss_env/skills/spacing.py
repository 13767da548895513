"""Who is nearest, how open a pass is, and where there is room."""

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, norm, wrap
from rcss_env.sim.world import World
from rcss_env.skills.running import ball_distance, meet_ball, top_speed

_OPEN_LANE = 18.4  # degrees


@compiled
def fastest_to_ball(world: World, side: int) -> tuple[int, float, float]:
    """Who of a side has the ball or gets to it first, and where."""
    ball, (first, stop) = world.ball, w.team_range(world, side)
    best, least, best_x, best_y = first, 1e9, ball.x, ball.y
    for i in range(first, stop):
        player = world.players[i]
        cycles, x, y = 0, ball.x, ball.y
        if not w.can_kick(world, player):
            pace = top_speed(player, world.params.max_dash_power)
            cycles, x, y = meet_ball(world, player, pace, w.kick_range(world, player) - 0.15, ball.vx, ball.vy)
        time = cycles + 0.001 * ball_distance(world, player)
        if time < least:
            best, least, best_x, best_y = i, time, x, y
    return best, best_x, best_y


@compiled
def sort_by_distance(world: World, index: int, order: np.ndarray) -> None:
    """Fill `order` with the player himself, then his team-mates and then his opponents, each nearest first."""
    me = world.players[index]
    for i in range(len(world.players)):
        at, key = i, _rank(me, world.players[i])
        while at > 0 and _rank(me, world.players[order[at - 1]]) > key:
            order[at], at = order[at - 1], at - 1
        order[at] = i


@compiled
def _rank(me: w.Player, other: w.Player) -> float:
    group = 1e9 if other.side != me.side else 1.0 * (other.number != me.number)
    return group + (other.x - me.x) ** 2 + (other.y - me.y) ** 2


@compiled
def pressure_on(world: World, side: int, from_x: float, from_y: float, x: float, y: float) -> tuple[float, float]:
    """For a pass to (x, y): the least distance of `side`'s players from there, and their least angle off its way."""
    way, distance, angle = heading(x - from_x, y - from_y), 1e3, 180.0
    first, stop = w.team_range(world, side)
    for i in range(first, stop):
        other = world.players[i]
        distance = min(distance, norm(other.x - x, other.y - y))
        angle = min(angle, abs(wrap(heading(other.x - from_x, other.y - from_y) - way)))
    return distance, angle


@compiled
def open_spot(
    world: World, index: int, ball_x: float, ball_y: float, half_x: float, half_y: float
) -> tuple[float, float]:
    """The least crowded of 25 spots in a box round the centre that a pass from the ball can get to."""
    me, least, best_x, best_y = world.players[index], 1e9, 0.0, 0.0
    for spot in range(25):
        x, y = half_x * (spot // 5 - 2) / 2, half_y * (spot % 5 - 2) / 2
        crowd = 0.004 * norm(x - me.x, y - me.y)  # so that he does not keep changing his mind
        for i in range(len(world.players)):
            if i != index:
                crowd += 1.0 / (0.1 + norm(world.players[i].x - x, world.players[i].y - y))
        if crowd < least:
            crowd += 10.0 * (pressure_on(world, -me.side, ball_x, ball_y, x, y)[1] < _OPEN_LANE)
        if crowd < least:
            least, best_x, best_y = crowd, x, y
    return best_x, best_y


@compiled
def count_possession(world: World, taken: int) -> int:
    """The server's count of cycles with the ball at a right player's feet. A left player alone on it resets it."""
    left = right = False
    for i in range(len(world.players)):
        if w.can_kick(world, world.players[i]):
            left, right = left or world.players[i].side == w.LEFT, right or world.players[i].side == w.RIGHT
    return taken + 1 if right else 0 if left else taken
