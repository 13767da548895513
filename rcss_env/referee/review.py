"""What the referee looks at after each cycle: the clock, stoppages, restarts, goals and the lines."""

from rcss_env.jit import compiled, shared
from rcss_env.referee import calls, clearing
from rcss_env.referee.clearing import BOTH, in_penalty_area
from rcss_env.sim import modes
from rcss_env.sim import params as p
from rcss_env.sim import world as w
from rcss_env.sim.world import NOBODY, World

_AFTER_OFFENCE, _AFTER_GOAL = 30, 50  # cycles
_CLEARING = 5  # the last cycles of an offence's stoppage, in which the offenders are moved back


@shared
def review(world: World) -> None:
    state, book = world.state, world.state.notebook
    mode = state.mode
    if modes.is_dead(mode):
        state.holder = NOBODY
        state.stopped += 1
        _wait_out_stoppage(world)
        if state.mode != mode:
            state.time, state.stopped = state.time + 1, 0
    else:
        state.time, state.stopped = state.time + 1, 0
        if not _end_half(world):
            _watch_for_stuck_ball(world)
            _supervise(world)
            _watch_lines(world)
    if state.mode != modes.PLAY_ON:
        book.offside = 0
    book.last_x, book.last_y = world.ball.x, world.ball.y
    book.offside_marked, book.sides_touching = False, 0


@compiled
def _end_half(world: World) -> bool:
    state, book = world.state, world.state.notebook
    end = world.params.half_time * p.CYCLES_PER_SECOND * (book.halves_played + 1)
    if end <= 0 or state.time < end:
        return False
    book.halves_played += 1
    if book.halves_played >= world.params.nr_normal_halfs:
        calls.set_mode(world, modes.TIME_OVER)
        return True
    # The break takes no cycles, as in game logs: the next frame is the first of the kick-off.
    side = w.RIGHT if book.halves_played % 2 else w.LEFT
    for i in range(len(world.players)):
        player = world.players[i]
        if w.is_on_pitch(player):
            w.place(player, player.home_x, player.home_y)
            w.recover(world.params, player)
    calls.whistle(world, modes.KICK_OFF, side, 0.0, 0.0)
    state.time = end + 1
    _supervise(world)
    return True


@compiled
def _wait_out_stoppage(world: World) -> None:
    book, ball = world.state.notebook, world.ball
    kind, side = modes.kind_of(world.state.mode), modes.side_of(world.state.mode)
    book.waited += 1
    if kind in (modes.GOAL, modes.FOUL_CHARGE):
        clearing.keep_in_stadium(world)
    if kind == modes.GOAL or book.waited > _AFTER_OFFENCE - _CLEARING:
        clearing.clear_from_ball(world, side)
    if kind == modes.GOAL:
        if book.waited > _AFTER_GOAL:
            calls.whistle(world, modes.KICK_OFF, -side, 0.0, 0.0)
            clearing.send_to_own_halves(world, -side, world.params.forbid_kick_off_offside)
        return
    if kind == modes.OFFSIDE:
        clearing.pull_back_onside(world, side)
    if book.waited > _AFTER_OFFENCE:
        in_area = kind == modes.FOUL_CHARGE and in_penalty_area(world, side, ball.x, ball.y)
        restart = modes.INDIRECT_FREE_KICK if in_area or kind == modes.BACK_PASS else modes.FREE_KICK
        calls.set_mode(world, modes.for_side(restart, -side))
    if kind == modes.OFFSIDE:  # on the server this restart's first cycle is the stoppage's last
        _supervise(world)


@compiled
def _watch_for_stuck_ball(world: World) -> None:
    book, ball, params = world.state.notebook, world.ball, world.params
    near = (ball.x - book.still_x) ** 2 + (ball.y - book.still_y) ** 2 <= params.ball_stuck_area**2
    stuck = near and world.state.mode == modes.PLAY_ON and params.ball_stuck_area > 0 < params.drop_ball_time
    book.still_cycles = book.still_cycles + 1 if stuck else 0
    if not stuck or book.still_cycles >= params.drop_ball_time:
        book.still_x, book.still_y, book.still_cycles = ball.x, ball.y, 0
        if stuck:
            calls.drop_ball(world)


@compiled
def _supervise(world: World) -> None:
    """Keep players where they may stand, and drop the ball if a restart takes too long."""
    state, ball = world.state, world.ball
    mode = state.mode
    kind, side = modes.kind_of(mode), modes.side_of(mode)
    if kind == modes.KICK_OFF and world.params.forbid_kick_off_offside and world.params.use_offside:
        clearing.send_to_own_halves(world, side, True)
    if kind == modes.GOAL_KICK:
        clearing.clear_penalty_area(world, side)
    clearing.keep_in_stadium(world)
    if not modes.is_restart(mode):
        return
    if kind == modes.GOAL_KICK:
        taken = not in_penalty_area(world, BOTH, ball.x, ball.y)
    else:
        taken = ball.vx != 0.0 or ball.vy != 0.0
        clearing.clear_from_ball(world, -side)
    state.notebook.waited += 1
    if taken:
        calls.set_mode(world, modes.PLAY_ON)
    elif state.notebook.waited == world.params.drop_ball_time:
        calls.drop_ball(world)


@compiled
def crosses_goal_mouth(world: World, from_x: float, from_y: float) -> bool:
    """Whether the ball, coming from this point, has just gone wholly over a goal line between the posts."""
    ball, line = world.ball, p.HALF_LENGTH + world.params.ball_size
    mouth = world.params.goal_width / 2 + p.POST_RADIUS
    if not abs(from_x) <= line < abs(ball.x) or (abs(from_y) > mouth and abs(from_x) > p.HALF_LENGTH):
        return False
    share = ((line if ball.x > 0 else -line) - from_x) / (ball.x - from_x)
    return abs(from_y + share * (ball.y - from_y)) <= mouth


@compiled
def _watch_lines(world: World) -> None:
    state, book, ball = world.state, world.state.notebook, world.ball
    holder_side = 0 if state.holder == NOBODY else world.players[state.holder].side
    last_side = 0 if book.toucher == NOBODY else world.players[book.toucher].side
    if abs(ball.x) > p.HALF_LENGTH + world.params.ball_size:
        attackers = w.LEFT if ball.x > 0 else w.RIGHT
        if not book.indirect and holder_side != attackers and crosses_goal_mouth(world, book.last_x, book.last_y):
            state.left_score += attackers == w.LEFT
            state.right_score += attackers == w.RIGHT
            calls.whistle(world, modes.GOAL, attackers, ball.x, ball.y)
        elif last_side == -attackers:
            calls.corner_kick(world, attackers, ball.y)
        elif holder_side == 0:
            calls.goal_kick(world, -attackers)
    elif abs(ball.y) > p.HALF_WIDTH + world.params.ball_size:
        if last_side == 0:
            calls.drop_ball(world)
        else:
            calls.whistle(world, modes.KICK_IN, -last_side, *calls.on_pitch(ball.x, ball.y))
    if state.holder != NOBODY and not in_penalty_area(world, holder_side, ball.x, ball.y):
        calls.fault(world, modes.CATCH_FAULT, holder_side)
