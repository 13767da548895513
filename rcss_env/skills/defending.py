"""Winning the ball, marking, blocking a run, and keeping goal."""

import math

from rcss_env.jit import compiled, shared
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, heading, norm, scaled_to
from rcss_env.sim.legs import dash_efficiency
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import Player, World
from rcss_env.skills.kicking import tackle
from rcss_env.skills.running import go_to, look_at, top_speed

_DRIBBLE_SPEED = 0.72


@compiled
def step_to(world: World, player: Player, x: float, y: float, power: float) -> float:
    """Dash towards a point without turning, sideways if need be. Return how far short of it he will be."""
    ahead, right = w.to_body(player, x - player.x - player.vx, y - player.y - player.vy)
    angle, distance = heading(ahead, right), norm(ahead, right)
    rate = max(1e-9, dash_efficiency(world.params, angle) * player.type.dash_power_rate * player.effort)
    w.order(player, w.DASH, min(power, distance / rate), angle)
    return max(0.0, distance - power * rate)


@shared
def win_ball(world: World, player: Player, cycles: int, x: float, y: float, power: float) -> None:
    """Go for a ball that he can meet at (x, y) in so many cycles. The last steps need no turn."""
    ball, reach = world.ball, w.kick_range(world, player)
    next_x, next_y = ball.x + ball.vx, ball.y + ball.vy
    dx, dy = next_x - player.x - player.vx, next_y - player.y - player.vy
    distance = norm(dx, dy)
    if distance < 0.8 * reach:
        look_at(player, player.side * HALF_LENGTH, 0.5 * player.y)  # it is coming, so get ready to go on
        return
    if distance < reach + 0.65:
        short_x, short_y = scaled_to(dx, dy, 0.6 * reach)
        if step_to(world, player, next_x - short_x, next_y - short_y, power) < 0.4 * reach - 0.04:
            return
    if cycles <= 4 and step_to(world, player, x, y, power) < 0.6 * reach + 0.3 * (cycles - 1):
        return
    if not go_to(player, x, y, power, 0.55 * reach):
        look_at(player, next_x, next_y)


@compiled
def tackle_upfield(world: World, player: Player, least_chance: float) -> bool:
    """Towards goal when near it; otherwise up the pitch and outwards."""
    ball, side = world.ball, player.side
    x, y = ball.x + 20.0 * side, ball.y + (12.0 if ball.y > 0.0 else -12.0) * (ball.x * side < -20.0)
    if ball.x * side > 30.0:
        x, y = side * HALF_LENGTH, 0.0
    return tackle(world, player, x, y, least_chance)


@compiled
def close_down(world: World, player: Player, power: float) -> None:
    """Go for a ball that an opponent holds. Its velocity says nothing, for he will tap it again."""
    ball, reach = world.ball, w.kick_range(world, player)
    if not go_to(player, ball.x, ball.y, power, reach):
        step_to(world, player, ball.x, ball.y, power)


@compiled
def block_point(world: World, player: Player, x: float, y: float, head_start: float) -> tuple[float, float, float]:
    """Where he cuts off a dribbler who sets out for goal from (x, y) in `head_start` cycles; and how far on."""
    way_x, way_y = scaled_to(
        -player.side * (HALF_LENGTH - 2.0) - x, -y * (0.35 if -player.side * x < 30.0 else 1.0), 1.0
    )
    dx, dy = x - player.x - player.vx, y - player.y - player.vy
    ratio = max(top_speed(player, world.params.max_dash_power) / _DRIBBLE_SPEED, 1.05)
    lead = max(0.0, 0.6 + ratio * _DRIBBLE_SPEED * (head_start - 1.5))
    # The run s at which |d + s * way| = lead + ratio * s.
    a, b, c = ratio * ratio - 1.0, lead * ratio - dx * way_x - dy * way_y, dx * dx + dy * dy - lead * lead
    run = (math.sqrt(b * b + a * c) - b) / a if c > 0.0 else 0.0
    ahead = min(run + 0.3, max(0.0, HALF_LENGTH - 2.0 + player.side * x))
    return x + ahead * way_x, y + ahead * way_y, run + 0.02 * math.sqrt(max(c, 0.0))


@compiled
def marking_spot(world: World, player: Player, other: Player) -> tuple[float, float]:
    """On the goal side of an opponent, and a little towards the ball."""
    x, y = other.x + 3.0 * other.vx, other.y + 3.0 * other.vy
    far_out = clip((HALF_LENGTH + player.side * x - 14.0) / 8.0, 0.0, 2.0)
    goal_x, goal_y = scaled_to(-player.side * HALF_LENGTH - x, -0.6 * y, 0.7 + far_out)
    ball_x, ball_y = scaled_to(world.ball.x - x, world.ball.y - y, 0.9)
    return x + goal_x + ball_x, y + goal_y + ball_y


@compiled
def try_catch(world: World, player: Player) -> bool:
    params = world.params
    ahead, right = w.to_body(player, world.ball.x - player.x, world.ball.y - player.y)
    distance, half_width = norm(ahead, right), params.catchable_area_w / 2 - 0.01
    if player.catch_wait > 0 or distance > norm(params.catchable_area_l, half_width):
        return False
    # The catch is a box, so its corner reaches further than its middle, and further round.
    slack = math.degrees(math.asin(min(1.0, half_width / max(distance, 1e-6))))
    angle = heading(ahead, right)
    aim = angle - math.copysign(slack, angle) if distance > params.catchable_area_l - 0.01 else angle
    aim = clip(aim, params.min_catch_angle, params.max_catch_angle)
    if abs(aim - angle) > slack + 0.1:
        return False
    w.order(player, w.CATCH, 0.0, aim)
    return True


@compiled
def guard_goal(world: World, player: Player, x: float, y: float, power: float) -> None:
    """Stand so as to halve the angle of a shot from (x, y), facing it."""
    goal_x, post = -player.side * HALF_LENGTH, world.params.goal_width / 2
    x = clip(x, 0.5 - HALF_LENGTH, HALF_LENGTH - 0.5)
    to_top, to_bottom = norm(goal_x - x, post + y), norm(goal_x - x, post - y)
    line_y = post * (to_top - to_bottom) / (to_top + to_bottom)
    distance = norm(x - goal_x, y - line_y)
    out_x, out_y = scaled_to(
        x - goal_x, y - line_y, min(0.5 * distance, 3.0) * (0.3 + 0.7 * abs(x - goal_x) / distance)
    )
    spot_x, spot_y = goal_x + out_x + 0.3 * player.side, clip(line_y + out_y, 0.3 - post, post - 0.3)
    off = norm(spot_x - player.x - player.vx, spot_y - player.y - player.vy)
    ahead, right = w.to_body(player, x - player.x, y - player.y)
    if off > 1.6:
        go_to(player, spot_x, spot_y, power, 0.5)
    elif off > 0.25 + 0.01 * distance and ahead > -0.2 * abs(right):
        step_to(world, player, spot_x, spot_y, power)
    elif abs(right) > 0.2 * ahead:
        look_at(player, x, y)
    else:
        w.order(player, w.WAIT, 0.0, 0.0)
