"""Reading the game after each cycle, from what both backends show: touches, offside, and the race to the ball."""

from rcss_env.jit import compiled, shared
from rcss_env.referee.clearing import in_penalty_area
from rcss_env.referee.touches import offside_line
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import norm
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH, HORIZON
from rcss_env.sim.world import NOBODY, World
from rcss_env.skills.lanes import reach
from rcss_env.skills.plans import worth
from rcss_env.skills.running import meet_ball, top_speed
from rcss_env.team.records import Mind, Playbook, team_of

NEVER = 999
CORNER_CYCLES = 60


@compiled
def clear_mind(mind: Mind, playbook: Playbook) -> None:
    mind.mode = mind.clock = mind.stalled = mind.offside = mind.offside_now = mind.corner_clock = mind.shot_side = 0
    mind.toucher = mind.kicker = mind.taker = mind.dribbler = mind.first[0] = mind.first[1] = NOBODY
    mind.attackers = w.LEFT
    for team in range(2):
        mind.lines[team], mind.triangles[team] = playbook.tactics[team].lines, 0
        counts = mind.counts[team]
        counts.possession = counts.passes = counts.turnovers = counts.shots = counts.kick_ins = 0
        counts.corners = counts.goal_kicks = counts.fouls = counts.offsides = 0


@shared
def survey(world: World, mind: Mind) -> None:
    _note_touches(world, mind)
    _note_mode(world, mind)
    _note_offside(world, mind)
    _race(world, mind)
    here = worth(world, mind.attackers, world.ball.x, world.ball.y)
    mind.stalled += 1
    if mind.first[team_of(mind.attackers)] != mind.toucher or here > 1.03 * mind.best_worth:
        mind.stalled, mind.best_worth = 0, here
    mind.planned_for = NOBODY


@compiled
def _note_touches(world: World, mind: Mind) -> None:
    kicker, kickers = NOBODY, 0
    for i in range(len(world.players)):
        player = world.players[i]
        if w.played_ball(player):
            # A tussle goes to the team whose way the ball now rolls, so that neither end is favoured.
            if kicker == NOBODY or player.side == world.players[kicker].side or world.ball.vx * player.side > 0.0:
                kicker = i
            kickers += 1
        elif player.status & w.HIT_BALL and i != mind.taker:
            mind.taker, mind.offside = NOBODY, 0
    mind.kicked = kickers > 0
    if kickers == 0 or (kickers > 1 and mind.toucher != NOBODY and w.played_ball(world.players[mind.toucher])):
        return  # in a tussle the ball has not changed feet yet
    side = world.players[kicker].side
    if world.players[kicker].status & w.KICKED:  # a tackle only knocks the ball loose
        if mind.kicker not in (NOBODY, kicker) and mind.mode == modes.PLAY_ON:
            before = world.players[mind.kicker].side
            mind.counts[team_of(before)].passes += before == side
            mind.counts[team_of(before)].turnovers += before != side
        mind.kicker = kicker
    exempt = modes.kind_of(mind.mode) in (modes.KICK_IN, modes.CORNER_KICK, modes.GOAL_KICK)
    mind.offside = 0 if exempt else mind.offside_now & ~(1 << kicker)
    mind.taker = kicker if modes.is_restart(mind.mode) or kicker == mind.taker else NOBODY
    mind.toucher = kicker
    on_target = is_on_target(world, side)
    mind.counts[team_of(side)].shots += on_target and mind.shot_side != side
    mind.shot_side = side if on_target else 0


@compiled
def is_on_target(world: World, side: int) -> bool:
    """Whether the ball was struck hard from within 30 m, and would roll into the goal that `side` attacks."""
    ball, params = world.ball, world.params
    depth, speed = HALF_LENGTH - ball.x * side, ball.vx * side
    if depth <= 0.0:
        return world.state.mode == modes.for_side(modes.GOAL, side) or abs(ball.y) < params.goal_width / 2
    if norm(ball.vx, ball.vy) < 1.7 or norm(depth, ball.y) > 30.0 or speed < depth * (1.0 - params.ball_decay):
        return False
    return abs(ball.y + ball.vy * depth / speed) < params.goal_width / 2


@compiled
def _note_mode(world: World, mind: Mind) -> None:
    mode = world.state.mode
    kind, side = modes.kind_of(mode), modes.side_of(mode)
    mind.clock += 1
    if mode != mind.mode:
        mind.clock, counts = 0, mind.counts[team_of(side)]
        counts.kick_ins += kind == modes.KICK_IN
        counts.corners += kind == modes.CORNER_KICK
        counts.goal_kicks += kind == modes.GOAL_KICK
        counts.fouls += kind == modes.FOUL_CHARGE
        counts.offsides += kind == modes.OFFSIDE
        if mode != modes.PLAY_ON:
            mind.toucher = mind.kicker = mind.taker = NOBODY
            mind.offside = mind.corner_clock = mind.shot_side = 0
    mind.mode = mode
    if kind == modes.CORNER_KICK:
        mind.corner_clock, mind.corner_side, mind.corner_y = CORNER_CYCLES, side, world.ball.y
    elif mind.corner_clock > 0:
        mind.corner_clock = mind.corner_clock - 1 if world.ball.x * mind.corner_side > 22.0 else 0


@compiled
def _note_offside(world: World, mind: Mind) -> None:
    mind.offside_lines[0], mind.offside_lines[1] = HALF_LENGTH, HALF_LENGTH
    if world.params.use_offside:
        mind.offside_lines[0], mind.offside_lines[1] = offside_line(world, w.LEFT), offside_line(world, w.RIGHT)
    mind.offside_now = 0
    for i in range(len(world.players)):
        player = world.players[i]
        mind.offside_now |= int(player.x * player.side > mind.offside_lines[team_of(player.side)]) << i


@compiled
def _race(world: World, mind: Mind) -> None:
    ball = world.ball
    kicking_side = 0 if mind.toucher == NOBODY else world.players[mind.toucher].side
    favourites = mind.first[0], mind.first[1]
    mind.first[0] = mind.first[1] = NOBODY
    best_left = best_right = float(NEVER)
    speed = norm(ball.vx, ball.vy)
    for turn in range(-2, len(world.players)):  # the last cycle's winners first, whose times rule out most others
        i = favourites[turn] if turn < 0 else turn
        if i == NOBODY or (turn >= 0 and i in favourites):
            continue
        player = world.players[i]
        distance, best = norm(ball.x - player.x, ball.y - player.y), best_left if player.side == w.LEFT else best_right
        # Most players cannot be first even if the ball runs straight at them, and get only that bound.
        cycles, x, y = min(HORIZON, int(distance / (speed + player.type.player_speed_max))), ball.x, ball.y
        if distance <= w.kick_range(world, player) and not w.is_frozen(player):
            cycles = 0
        elif cycles <= best + 2.0 or player.status & w.GOALIE:
            pace = top_speed(player, world.params.max_dash_power if player.stamina > 500.0 else 50.0)
            cycles, x, y = meet_ball(world, player, pace, reach(world, player) - 0.12, ball.vx, ball.vy)
        mind.cycles[i], mind.meet_x[i], mind.meet_y[i] = cycles, x, y
        time = cycles + 0.001 * distance
        if player.status & w.GOALIE and cycles > 0 and not in_penalty_area(world, player.side, x, y):
            time += 100.0
        if i == mind.taker or (mind.offside >> i & 1 and player.side == kicking_side):
            time += 200.0  # he goes only if there is nobody else
        if time < best and w.is_on_pitch(player):
            mind.first[team_of(player.side)] = i
            best_left, best_right = (time, best_right) if player.side == w.LEFT else (best_left, time)
    if mind.mode != modes.PLAY_ON:
        mind.attackers = modes.side_of(mind.mode) * (1 if modes.is_restart(mind.mode) else -1)
        return
    if abs(best_left - best_right) > 0.5:
        mind.attackers = w.LEFT if best_left < best_right else w.RIGHT
    mind.counts[team_of(mind.attackers)].possession += 1


@compiled
def is_going_out(mind: Mind, index: int) -> bool:
    return abs(mind.meet_x[index]) > HALF_LENGTH + 0.5 or abs(mind.meet_y[index]) > HALF_WIDTH + 0.5
