"""One cycle of both scripted teams: a command for each player who has none yet."""

from rcss_env.jit import compiled, inlined, shared
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, norm, scaled_to
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH, PENALTY_LINE
from rcss_env.sim.world import NOBODY, Player, World
from rcss_env.skills import defending
from rcss_env.skills.running import ball_distance, go_to, look_at
from rcss_env.team import holder, shape
from rcss_env.team.goalie import keep_goal
from rcss_env.team.records import Mind, Playbook, Tactics, team_of
from rcss_env.team.survey import is_going_out

# Values of `Command.kind` that ask the team for one part of its play, whatever it would do itself.
TAKE_POSITION, MARK = -1, -2
RESTART_WAIT = 25  # cycles that a taker gives his team to get into position


@shared
def play_teams(world: World, mind: Mind, playbook: Playbook) -> None:
    for side in (w.LEFT, w.RIGHT):
        first, stop = w.team_range(world, side)
        tactics, kind = playbook.tactics[team_of(side)], modes.kind_of(world.state.mode)
        marks = side != mind.attackers and tactics.marks
        marks_anew = marks and (kind != modes.PLAY_ON or mind.kicked or mind.clock % 4 == 0)
        if not marks_anew and _all_have_orders(world, first, stop):
            continue
        if kind in (modes.GOAL, modes.KICK_OFF):
            shape.kick_off_spots(mind, playbook, side)
        else:
            shape.find_spots(world, mind, playbook, side)
        chaser = _chaser(world, mind, side)
        if marks_anew:
            shape.assign_marks(world, mind, playbook, side, chaser)
        for i in range(first, stop):
            player = world.players[i]
            if player.command.kind > w.UNSET or not w.is_on_pitch(player):
                continue
            if not marks:
                mind.marked[i] = NOBODY
            if not _do_duty(world, mind, tactics, i, kind, chaser):
                _take_position(world, mind, tactics, i)


@inlined
def _all_have_orders(world: World, first: int, stop: int) -> bool:
    while first < stop and world.players[first].command.kind > w.UNSET:
        first += 1
    return first == stop


@inlined
def _do_duty(world: World, mind: Mind, tactics: Tactics, index: int, kind: int, chaser: int) -> bool:
    """Return False if the player has none, and is free to take his position."""
    player = world.players[index]
    if w.is_frozen(player):
        player.command.kind = w.WAIT
    elif player.command.kind == MARK:
        _mark_nearest(world, tactics, player)
    elif player.command.kind == TAKE_POSITION:
        return False
    elif kind == modes.GOAL:
        _go_home(player)
    elif index == chaser and kind != modes.PLAY_ON:
        _take_restart(world, mind, tactics, index)
    elif player.status & w.GOALIE:
        keep_goal(world, mind, tactics, index)
    else:
        near = index == chaser or mind.cycles[index] <= 2 or index == mind.first[team_of(player.side)]
        return near and kind == modes.PLAY_ON and _go_for_ball(world, mind, tactics, index, chaser)
    return True


@compiled
def _go_home(player: Player) -> None:
    if norm(player.x - player.home_x, player.y - player.home_y) > 0.5:
        w.order(player, w.MOVE, player.home_x * player.side, player.home_y * player.side)
    else:
        look_at(player, 0.0, 0.0)


@compiled
def _chaser(world: World, mind: Mind, side: int) -> int:
    """Who takes the restart, goes for a loose ball, or stands in the dribbler's way."""
    first, theirs = mind.first[team_of(side)], mind.first[team_of(-side)]
    if world.state.mode != modes.PLAY_ON:
        if world.state.holder != NOBODY and side == mind.attackers:
            return world.state.holder
        return first if side == mind.attackers else NOBODY
    if side == mind.attackers or theirs == NOBODY:
        return first
    best, least = NOBODY, 1e9
    start, stop = w.team_range(world, side)
    for i in range(start, stop):
        player = world.players[i]
        if w.is_on_pitch(player) and not player.status & w.GOALIE:
            x, y = mind.meet_x[theirs], mind.meet_y[theirs]
            if norm(x - player.x, y - player.y) < 2.0 * least + mind.cycles[theirs] + 2.0:
                lead = mind.cycles[theirs] - player.tackle_wait
                run = defending.block_point(world, player, x, y, float(lead))[2] + player.tackle_wait
                run += 6.0 * (player.stamina < 0.35 * world.params.stamina_max)
                best, least = (i, run) if run < least else (best, least)
    return best


@inlined
def sprint(world: World, tactics: Tactics, player: Player) -> float:
    """The most that he dashes with: he stops short of the level at which his recovery suffers for good."""
    spare = player.stamina - world.params.recover_dec_thr * world.params.stamina_max - 1.0
    return clip(
        spare if player.capacity != 0.0 else player.stamina + 50.0, 0.0, tactics.power * world.params.max_dash_power
    )


@compiled
def _go_for_ball(world: World, mind: Mind, tactics: Tactics, index: int, chaser: int) -> bool:
    player = world.players[index]
    side, cycles, power = player.side, mind.cycles[index], sprint(world, tactics, player)
    first, theirs = mind.first[team_of(side)], mind.first[team_of(-side)]
    their_cycles = 1000 if theirs == NOBODY else mind.cycles[theirs]
    if index == first and cycles == 0:
        holder.use_ball(world, mind, tactics, index)
        return True
    threatened = their_cycles < mind.cycles[first] or (mind.shot_side == -side and is_going_out(mind, first))
    if threatened and defending.tackle_upfield(world, player, 0.6 if world.ball.x * side < -PENALTY_LINE else 0.8):
        return True
    if index == first and (cycles <= their_cycles + 1 or cycles <= 2):
        theirs_to_lose = mind.toucher != NOBODY and world.players[mind.toucher].side != side and mind.shot_side == 0
        if not (is_going_out(mind, index) and theirs_to_lose):
            defending.win_ball(world, player, cycles, mind.meet_x[index], mind.meet_y[index], power)
            return True
    elif index == chaser and theirs != NOBODY:
        x, y, _ = defending.block_point(world, player, mind.meet_x[theirs], mind.meet_y[theirs], float(their_cycles))
        if not go_to(player, clip(x, -HALF_LENGTH, HALF_LENGTH), clip(y, -HALF_WIDTH, HALF_WIDTH), power, 0.5):
            look_at(player, world.ball.x, world.ball.y)
        return True
    elif index == first and cycles <= 6:  # he chases from behind while a team-mate blocks
        defending.win_ball(world, player, cycles, mind.meet_x[index], mind.meet_y[index], power)
        return True
    return False


@inlined
def _take_position(world: World, mind: Mind, tactics: Tactics, index: int) -> None:
    player, ball, params = world.players[index], world.ball, world.params
    side, attacks = player.side, player.side == mind.attackers
    x, y = shape.attacking_spot(world, mind, player) if attacks else shape.defending_spot(world, mind, index)
    if not attacks and world.state.mode != modes.PLAY_ON:
        x, y = shape.at_legal_distance(world, player, x, y)
    # He hurries when it matters, and otherwise keeps a reserve that shrinks as the ball comes near.
    from_ball, reserve = ball_distance(world, player), player.stamina / params.stamina_max
    if attacks:
        urgent = mind.offside_now >> index & 1 or (x * side > 10.0 and ball.x * side > 0.0)
    else:
        urgent = x * side < -12.0 and (mind.marked[index] != NOBODY or (player.x - x) * side > 2.0)
    share = clip((reserve - (0.36 if urgent or mind.corner_clock > 0 else 0.611)) * 5.0, 0.2, 1.0)
    tolerance = 0.5 if mind.marked[index] != NOBODY and x * side < -30.0 else clip(0.0827 * from_ball, 0.8, 3.0)
    if go_to(player, x, y, min(share * params.max_dash_power, sprint(world, tactics, player)), tolerance):
        return
    # A forward stands ready to run; everyone else watches the ball.
    ready = attacks and x * side > mind.offside_lines[team_of(side)] - 6.0 and x * side < PENALTY_LINE
    look_x, look_y = (player.x + 10.0 * side, player.y) if ready else (ball.x, ball.y)
    ahead, right = w.to_body(player, look_x - player.x, look_y - player.y)
    if abs(right) > 0.3 * ahead:
        look_at(player, look_x, look_y)
    else:
        player.command.kind = w.WAIT


@compiled
def _mark_nearest(world: World, tactics: Tactics, player: Player) -> None:
    nearest, least = NOBODY, 1e9
    for i in range(len(world.players)):
        other = world.players[i]
        distance = norm(other.x - player.x, other.y - player.y)
        if other.side != player.side and w.is_on_pitch(other) and distance < least:
            nearest, least = i, distance
    x, y = (player.x, player.y) if nearest == NOBODY else defending.marking_spot(world, player, world.players[nearest])
    if not go_to(player, x, y, sprint(world, tactics, player), 0.5):
        look_at(player, world.ball.x, world.ball.y)


@compiled
def _take_restart(world: World, mind: Mind, tactics: Tactics, index: int) -> None:
    player, ball, kind = world.players[index], world.ball, modes.kind_of(world.state.mode)
    side, in_hands = player.side, world.state.holder == index
    if in_hands and world.state.holder_moves == 0 and mind.clock >= 5 and world.params.goalie_max_moves != 0:
        w.order(player, w.MOVE, -PENALTY_LINE - 2.0, 10.0 if ball.y * side > 0.0 else -10.0)
    elif in_hands and player.facing_x * side < 0.9:
        look_at(player, player.x + 10.0 * side, player.y)
    elif kind == modes.GOAL_KICK and mind.toucher != NOBODY:  # it is on its way out of the area
        player.command.kind = w.WAIT
    elif ball_distance(world, player) > 0.7 * w.kick_range(world, player) and not in_hands:
        short_x, short_y = scaled_to(ball.x - player.x, ball.y - player.y, 0.4)
        if not go_to(player, ball.x - short_x, ball.y - short_y, 0.8 * sprint(world, tactics, player), 0.2):
            player.command.kind = w.WAIT
    elif modes.is_dead(world.state.mode) or mind.clock < (2 if kind == modes.CORNER_KICK else 1) * RESTART_WAIT:
        if in_hands:
            player.command.kind = w.WAIT
        else:
            look_at(player, ball.x, ball.y)
    else:
        holder.use_ball(world, mind, tactics, index)
