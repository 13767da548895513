"""Moving players to where the rules let them stand."""

import math

from rcss_env.jit import compiled, inlined, shared
from rcss_env.sim import modes
from rcss_env.sim import params as p
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.geometry import clip, scaled_to
from rcss_env.sim.world import Player, World

BOTH = 0  # in place of a side
_MAX_X, _MAX_Y = p.HALF_LENGTH + p.PITCH_MARGIN, p.HALF_WIDTH + p.PITCH_MARGIN
_HAIR = 1e-5


@inlined
def in_penalty_area(world: World, side: int, x: float, y: float) -> bool:
    """Whether a ball at (x, y) touches the area that `side` defends."""
    depth, size = abs(x) if side == BOTH else -side * x, world.params.ball_size
    return p.PENALTY_LINE - size <= depth <= p.HALF_LENGTH + size and abs(y) <= p.PENALTY_HALF_WIDTH + size


@shared
def nearest_edge(x: float, y: float, left: float, right: float, half_height: float) -> tuple[float, float]:
    """The server's idea of the nearest point on a box's outline."""
    if min(abs(x - left), abs(x - right)) < abs(abs(y) - half_height):
        return left if abs(x - left) < abs(x - right) else right, clip(y, -half_height, half_height)
    return clip(x, left, right), -half_height if y < 0 else half_height


@compiled
def keep_in_stadium(world: World) -> None:
    for i in range(len(world.players)):
        player = world.players[i]
        if abs(player.x) > _MAX_X or abs(player.y) > _MAX_Y:
            player.x, player.y = nearest_edge(player.x, player.y, -_MAX_X, _MAX_X, _MAX_Y)


@inlined
def _is_within(player: Player, x: float, y: float, radius: float) -> bool:
    return (player.x - x) ** 2 + (player.y - y) ** 2 <= radius * radius


@compiled
def _outward(player: Player, x: float, y: float, radius: float) -> tuple[float, float]:
    dx, dy = player.x - x, player.y - y
    return scaled_to(dx, dy, radius) if dx != 0.0 or dy != 0.0 else scaled_to(1.0, 1.0, radius)


@compiled
def send_to_own_halves(world: World, kicking_side: int, to_the_line: bool) -> None:
    for i in range(len(world.players)):
        player = world.players[i]
        if not w.is_on_pitch(player):
            continue
        size = player.type.player_size
        if player.x * player.side > 0.0 and to_the_line:
            player.x = -player.side * size
        elif player.x * player.side > 0.0:
            player.x = -player.side * uniform(world, 0.0, p.HALF_LENGTH)
            player.y = uniform(world, -p.HALF_WIDTH, p.HALF_WIDTH)
        if player.side != kicking_side and _is_within(player, 0.0, 0.0, p.CENTRE_RADIUS + size):
            player.x, player.y = _outward(player, 0.0, 0.0, p.CENTRE_RADIUS + size)


@shared
def clear_from_ball(world: World, side: int) -> None:
    """Put the players of `side` at their distance from a ball that waits for a restart."""
    ball, mode = world.ball, world.state.mode
    kind = modes.kind_of(mode)
    near_goal = kind == modes.FOUL_CHARGE and in_penalty_area(world, modes.side_of(mode), ball.x, ball.y)
    distance = p.HALF_LENGTH - p.GOAL_AREA_LINE if near_goal or kind == modes.BACK_PASS else p.CENTRE_RADIUS
    # Against an indirect free kick, defenders may stand on their goal line however near the ball is.
    may_line_up = kind in (modes.BACK_PASS, modes.FOUL_CHARGE, modes.INDIRECT_FREE_KICK)
    for _ in range(10):
        moved = False
        for i in range(len(world.players)):
            player = world.players[i]
            if player.side == -side or not w.is_on_pitch(player):
                continue
            if _is_within(player, ball.x, ball.y, distance + player.type.player_size):
                if not (may_line_up and abs(player.x) >= p.HALF_LENGTH):
                    _step_back(player, ball.x, ball.y, distance, may_line_up)
                    moved = True
        if not moved:
            return
        collide(world)


@compiled
def _step_back(player: Player, x: float, y: float, distance: float, may_line_up: bool) -> None:
    radius = distance + player.type.player_size
    dx, dy = _outward(player, x, y, radius + _HAIR)
    cornered = abs(x) > _MAX_X - distance and abs(y) > _MAX_Y - distance
    if cornered and abs(x + dx) > p.HALF_LENGTH and abs(y + dy) > p.HALF_WIDTH:
        dx, dy = -dx, -dy
    to_x, to_y = x + dx, y + dy
    if may_line_up and abs(to_x) > p.HALF_LENGTH:
        to_x = math.copysign(p.HALF_LENGTH, to_x)
        to_y = y + dy / dx * (to_x - x)
    # Where the circle leaves the stadium, he slides round it to the fence.
    if abs(to_x) > _MAX_X:
        along = math.sqrt(max(0.0, radius**2 - (_MAX_X - abs(x)) ** 2)) + _HAIR
        to_x, to_y = math.copysign(_MAX_X, to_x), y + (along if to_y >= y else -along)
    if abs(to_y) > _MAX_Y:
        along = math.sqrt(max(0.0, radius**2 - (_MAX_Y - abs(y)) ** 2)) + _HAIR
        to_x, to_y = x + (along if to_x >= x else -along), math.copysign(_MAX_Y, to_y)
    if abs(to_x) > _MAX_X or abs(to_y) > _MAX_Y:
        to_x, to_y = 2.0 * x - to_x, 2.0 * y - to_y
    w.place(player, to_x, to_y)


@compiled
def clear_penalty_area(world: World, defending_side: int) -> None:
    """At a goal kick, the other team stays out of the area."""
    for i in range(len(world.players)):
        player = world.players[i]
        size, depth = player.type.player_size, player.x * player.side
        near, far, half_height = p.PENALTY_LINE - size, p.HALF_LENGTH + size, p.PENALTY_HALF_WIDTH + size
        if player.side != defending_side and near <= depth <= far and abs(player.y) <= half_height:
            depth, player.y = nearest_edge(depth, player.y, near, far, half_height)
            player.x = player.side * (near if depth >= p.HALF_LENGTH else depth)


@compiled
def pull_back_onside(world: World, side: int) -> None:
    """After an offside, the offenders' team goes back behind the spot."""
    x, y = world.state.notebook.offside_x, world.state.notebook.offside_y
    for i in range(len(world.players)):
        player = world.players[i]
        if player.side != side or not w.is_on_pitch(player):
            continue
        if _is_within(player, x, y, 2.5):
            dx, dy = _outward(player, x, y, 2.5)
            player.x, player.y = x + dx, y + dy
        depth, line = player.x * side, x * side
        if not (-p.HALF_LENGTH <= depth <= line and abs(player.y) <= p.HALF_WIDTH):
            edge = line if abs(depth - line) < abs(depth + p.HALF_LENGTH) else -p.HALF_LENGTH
            player.x = side * (edge - world.params.offside_kick_margin)
            player.y = clip(player.y, -p.HALF_WIDTH, p.HALF_WIDTH)
