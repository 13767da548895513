"""Rules that a touch of the ball sets off: offside, taking a restart, catches, back passes and fouls."""

from rcss_env.jit import compiled, shared
from rcss_env.referee import calls
from rcss_env.referee.clearing import in_penalty_area
from rcss_env.sim import modes, touches
from rcss_env.sim import world as w
from rcss_env.sim.chance import happens
from rcss_env.sim.cycle import is_dash
from rcss_env.sim.geometry import norm, scaled_to
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import NOBODY, World

_BOTH_SIDES = 3
BUMPED = -1  # beside the events of `sim.touches`: the ball ran into a player


@shared
def witness(world: World, index: int, event: int, force: float) -> None:
    """Judge what player `index` has just done to the ball, which gave it this acceleration."""
    book, player = world.state.notebook, world.players[index]
    if event == touches.MISSED:
        near = norm(player.x - world.ball.x, player.y - world.ball.y) < world.params.offside_active_area_size
        if book.offside >> index & 1 and near:
            calls.offside(world, index)
        return
    struck = touches.KICK_HIT <= event <= touches.FOUL_HIT
    if world.params.use_offside:
        _judge_offside(world, index, force if struck else 0.0)
    _judge_restart(world, index, struck)
    _note_toucher(world, index, force if struck else 0.0)
    book.sides_touching |= 1 if player.side == w.LEFT else 2
    if book.sides_touching == _BOTH_SIDES:
        book.passer = book.earlier_passer = NOBODY
    elif struck:
        if book.passer != index:
            book.earlier_passer, book.passer = book.passer, index
        book.pass_time = world.state.time
    if event in (touches.TACKLE_HIT, touches.FOUL_HIT):
        _judge_tackle(world, index, event == touches.FOUL_HIT)
    elif event in (touches.HELD, touches.PUNCHED):
        _judge_catch(world, index, event == touches.HELD)


@compiled
def offside_line(world: World, side: int) -> float:
    """How far up the pitch the players of `side` may stand, measured in their direction of attack."""
    last = second_last = 0.0
    first, stop = w.team_range(world, -side)
    for other in world.players[first:stop]:
        depth = other.x * side * w.is_on_pitch(other)
        second_last, last = max(second_last, min(last, depth)), max(last, depth)
    return max(second_last, world.ball.x * side)


@compiled
def _judge_offside(world: World, index: int, force: float) -> None:
    book, side = world.state.notebook, world.players[index].side
    if book.offside_marked:
        book.offside = book.offside_side = 0
        return
    book.offside_marked = True
    if force > 0.0:
        book.offside_side = side
    if book.offside >> index & 1:
        calls.offside(world, index)
        return
    book.offside = 0
    if modes.is_dead(world.state.mode):
        return
    if modes.kind_of(world.state.mode) in (modes.GOAL_KICK, modes.KICK_IN, modes.CORNER_KICK):
        return
    line = offside_line(world, side)
    book.offside_x = line * side
    for i in range(len(world.players)):
        mate = world.players[i]
        if mate.side == side and i != index and mate.x * side > line and w.is_on_pitch(mate):
            book.offside |= 1 << i
            mate.offside_y = mate.y


@compiled
def _judge_restart(world: World, index: int, struck: bool) -> None:
    """The taker of a restart may touch the ball again only as long as he has not dashed."""
    book, mode, side = world.state.notebook, world.state.mode, world.players[index].side
    kind = modes.kind_of(mode)
    if kind == modes.GOAL_KICK and side != modes.side_of(mode):
        calls.goal_kick(world, -side)
    elif book.taker == index and book.taker_dashed and world.params.free_kick_faults:
        calls.fault(world, modes.FREE_KICK_FAULT, side)
    elif struck and mode != modes.PLAY_ON and kind != modes.OFFSIDE:
        book.taker, book.taker_dashed = index, False
        if kind != modes.GOAL_KICK:  # which lasts until the ball leaves the area
            calls.set_mode(world, modes.PLAY_ON)
    elif book.taker != index:
        book.taker = NOBODY


@compiled
def _note_toucher(world: World, index: int, force: float) -> None:
    book = world.state.notebook
    if abs(world.ball.x) > HALF_LENGTH + world.params.ball_size:
        return
    if world.state.mode == modes.PLAY_ON and book.indirect_taker not in (NOBODY, index):
        book.indirect, book.indirect_taker = False, NOBODY
    if book.indirect:
        book.indirect_taker = index
    if book.touch_time < world.state.time or book.touch_force <= force:
        book.toucher, book.touch_time, book.touch_force = index, world.state.time, force


@compiled
def _side_of(world: World, index: int) -> int:
    return 0 if index == NOBODY else world.players[index].side


@compiled
def is_back_pass(world: World, index: int, held: bool) -> bool:
    book, side = world.state.notebook, world.players[index].side
    if not world.params.back_passes or _side_of(world, book.passer) != side:
        return False
    earlier = _side_of(world, book.earlier_passer)
    if book.passer == index and earlier == -side:  # he may pick up what he has himself won
        return False
    return world.state.time != book.pass_time or (held and earlier == side)


@compiled
def _judge_catch(world: World, index: int, held: bool) -> None:
    book, ball, side = world.state.notebook, world.ball, world.players[index].side
    if not in_penalty_area(world, side, ball.x, ball.y):
        calls.fault(world, modes.CATCH_FAULT, side)
    elif is_back_pass(world, index, held):
        calls.whistle(world, modes.BACK_PASS, side, *calls.out_of_goal_area(ball.x, ball.y))
    elif held:
        calls.whistle(world, modes.FREE_KICK, side, *calls.on_pitch(ball.x, ball.y))
        world.state.holder = index
    else:
        book.passer = book.earlier_passer = NOBODY


@compiled
def _judge_tackle(world: World, index: int, deliberate: bool) -> None:
    """A tackle is a foul if it was meant as one, or goes through a player who is running with the ball."""
    tackler, ball = world.players[index], world.ball
    to_ball = norm(ball.x - tackler.x, ball.y - tackler.y)
    unit_x, unit_y = scaled_to(ball.x - tackler.x, ball.y - tackler.y, 1.0)
    cards = -1
    for i in range(len(world.players)):
        victim = world.players[i]
        if victim.side == tackler.side or not w.is_on_pitch(victim) or not w.can_kick(world, victim):
            continue
        dx, dy = victim.x - tackler.x, victim.y - tackler.y
        from_behind = (
            (victim.dashed_before or is_dash(victim.accepted))
            and norm(dx, dy) <= to_ball
            and dx * unit_x + dy * unit_y >= 0.0
            and abs(dy * unit_x - dx * unit_y) <= victim.type.player_size + tackler.type.player_size
            and victim.facing_x * unit_x + victim.facing_y * unit_y >= 0.0
        )
        if deliberate:
            victim.foul_wait = world.params.foul_cycles
            victim.status |= w.FOULED
        if (deliberate or from_behind) and happens(world, tackler.type.foul_detect_probability):
            harsh = from_behind and happens(world, world.params.red_card_probability)
            cards = max(cards, int(deliberate and from_behind) + int(harsh))
    if cards >= 0:
        calls.foul(world, index, cards)
