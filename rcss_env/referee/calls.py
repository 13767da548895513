"""The referee's decisions: where each puts the ball, and which play mode it starts."""

import math

from rcss_env.jit import compiled, shared
from rcss_env.referee import clearing
from rcss_env.referee.clearing import BOTH
from rcss_env.sim import modes
from rcss_env.sim import params as p
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip
from rcss_env.sim.world import NOBODY, World

_JUST = 1e-10


@compiled
def open_notebook(world: World) -> None:
    """Ready the referee for a new episode, once the players stand where they start."""
    book = world.state.notebook
    book.halves_played = book.waited = book.still_cycles = book.offside = book.sides_touching = 0
    book.toucher = book.taker = book.indirect_taker = book.passer = book.earlier_passer = NOBODY
    book.touch_time, book.pass_time, book.offside_side = -1, -1, 0
    book.indirect = book.offside_marked = False
    book.still_x, book.still_y = book.last_x, book.last_y = world.ball.x, world.ball.y
    for i in range(len(world.players)):
        player = world.players[i]
        player.home_x, player.home_y = player.x, player.y


@shared
def set_mode(world: World, mode: int) -> None:
    book = world.state.notebook
    world.state.mode, book.waited = mode, 0
    if mode == modes.PLAY_ON:
        return
    book.toucher = book.taker = book.passer = book.earlier_passer = NOBODY
    book.offside = 0
    if mode != modes.DROP_BALL:
        book.indirect, book.indirect_taker = modes.kind_of(mode) == modes.INDIRECT_FREE_KICK, NOBODY
    if mode == modes.DROP_BALL or modes.is_restart(mode):
        clearing.clear_from_ball(world, BOTH if mode == modes.DROP_BALL else -modes.side_of(mode))


@compiled
def whistle(world: World, kind: int, side: int, x: float, y: float) -> None:
    """Stop the ball on a spot, and start a mode of this kind for `side`."""
    w.place(world.ball, x, y)
    world.ball.ax = world.ball.ay = 0.0
    world.state.holder = NOBODY
    set_mode(world, modes.for_side(kind, side))


@compiled
def on_pitch(x: float, y: float) -> tuple[float, float]:
    return clip(x, -p.HALF_LENGTH, p.HALF_LENGTH), clip(y, -p.HALF_WIDTH, p.HALF_WIDTH)


@compiled
def _flank(y: float, distance: float) -> float:
    return distance if y > 0.0 else -distance


@compiled
def out_of_penalty_area(side: int, x: float, y: float) -> tuple[float, float]:
    """A spot in the area that `side` defends goes to that area's nearer corner."""
    x, y = on_pitch(x, y)
    if (abs(x) if side == BOTH else -side * x) >= p.PENALTY_LINE and abs(y) <= p.PENALTY_HALF_WIDTH:
        return math.copysign(p.PENALTY_LINE - _JUST, x), _flank(y, p.PENALTY_HALF_WIDTH + _JUST)
    return x, y


@compiled
def out_of_goal_area(x: float, y: float) -> tuple[float, float]:
    x, y = on_pitch(x, y)
    if abs(x) >= p.GOAL_AREA_LINE and abs(y) <= p.GOAL_AREA_HALF_WIDTH:
        return math.copysign(p.GOAL_AREA_LINE - _JUST, x), y
    return x, y


@compiled
def goal_kick(world: World, side: int) -> None:
    whistle(world, modes.GOAL_KICK, side, -side * p.GOAL_AREA_LINE, _flank(world.ball.y, p.GOAL_AREA_HALF_WIDTH))


@compiled
def corner_kick(world: World, side: int, y: float) -> None:
    margin = world.params.ckick_margin
    whistle(world, modes.CORNER_KICK, side, side * (p.HALF_LENGTH - margin), _flank(y, p.HALF_WIDTH - margin))


@compiled
def drop_ball(world: World) -> None:
    x, y = out_of_penalty_area(BOTH, world.ball.x, world.ball.y)
    whistle(world, modes.DROP_BALL, w.LEFT, x, y)
    clearing.keep_in_stadium(world)
    set_mode(world, modes.PLAY_ON)


@compiled
def fault(world: World, kind: int, side: int) -> None:
    """A free-kick fault or a catch fault by `side`."""
    x, y = out_of_penalty_area(side, world.ball.x, world.ball.y)
    whistle(world, kind, side, x, y)


@compiled
def offside(world: World, index: int) -> None:
    book = world.state.notebook
    if book.offside_side == 0:  # two players touched the ball at once, so nobody played it forward
        return
    x, y = book.offside_x, world.players[index].offside_y
    book.offside_y = y
    inner_x, inner_y = p.HALF_LENGTH - world.params.ckick_margin, p.HALF_WIDTH - world.params.ckick_margin
    if abs(x) > p.HALF_LENGTH or (abs(x) >= p.GOAL_AREA_LINE and abs(y) <= p.GOAL_AREA_HALF_WIDTH):
        x, y = math.copysign(p.GOAL_AREA_LINE, x), _flank(y, p.GOAL_AREA_HALF_WIDTH)
    elif abs(x) > inner_x or abs(y) > inner_y:
        x, y = clearing.nearest_edge(x, y, -inner_x, inner_x, inner_y)
    whistle(world, modes.OFFSIDE, book.offside_side, x, y)
    clearing.keep_in_stadium(world)


@compiled
def foul(world: World, index: int, cards: int) -> None:
    """`cards` is 1 for a yellow card and 2 for a red one."""
    player = world.players[index]
    x, y = out_of_goal_area(player.x, player.y)
    x, y = out_of_penalty_area(-player.side, x, y)
    whistle(world, modes.FOUL_CHARGE, player.side, x, y)
    if cards + (player.status & w.YELLOW_CARD != 0) >= 2 and cards > 0:
        player.status = w.SENT_OFF | w.RED_CARD
        w.place(player, -3.0 * player.number * player.side, -p.HALF_WIDTH - 3.0)
    elif cards > 0:
        player.status |= w.YELLOW_CARD
