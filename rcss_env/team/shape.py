"""Where the players without the ball belong: the formation, then marking, offside and finding space."""

from rcss_env.formations.library import look_up
from rcss_env.jit import compiled, inlined
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, norm, scaled_to
from rcss_env.sim.params import CENTRE_RADIUS, HALF_LENGTH, HALF_WIDTH, PENALTY_LINE
from rcss_env.sim.world import NOBODY, TEAM_SIZE, Player, World
from rcss_env.skills.defending import marking_spot
from rcss_env.team.records import Mind, Playbook, team_of

_MARKING_RANGE = 11.0  # metres from his spot within which a player picks up an opponent
_ROOM = 2.75  # metres that an attacker wants between himself and an opponent
_ZONE = 3.0  # the same, for one who guards a zone at a corner


@compiled
def lay_out(mind: Mind, playbook: Playbook, team: int, number: int, x: float, y: float) -> None:
    """Fill a team's spots from a formation, for a ball in its own coordinates. One-sided ones are mirrored."""
    flip = -1.0 if playbook.library.entries[number].flank * y < 0.0 else 1.0
    mind.triangles[team] = look_up(playbook.library, number, x, y * flip, mind.triangles[team], mind.spots[team])
    if flip < 0.0:
        for shirt in range(TEAM_SIZE):
            mind.spots[team, shirt, 1] *= -1.0


@compiled
def find_spots(world: World, mind: Mind, playbook: Playbook, side: int) -> None:
    team, ball, kind = team_of(side), world.ball, modes.kind_of(world.state.mode)
    lines, first = mind.lines[team], mind.first[team_of(mind.attackers)]
    x, y = ball.x, ball.y
    if kind == modes.PLAY_ON and first != NOBODY:
        x, y = mind.meet_x[first], mind.meet_y[first]
    x, y = clip(x * side, -HALF_LENGTH, HALF_LENGTH), clip(y * side, -HALF_WIDTH, HALF_WIDTH)
    number = lines.open_play
    if mind.corner_clock > 0:
        number = lines.corner_defence
        if side == mind.corner_side:
            number = lines.before_corner if kind == modes.CORNER_KICK else lines.after_corner
        entry = playbook.library.entries[number]
        if entry.first_triangle == entry.last_triangle:  # it does not follow the ball
            x, y = side * mind.corner_side * (HALF_LENGTH - 1.0), side * mind.corner_y
    elif kind == modes.GOAL_KICK or world.state.holder != NOBODY:
        x, y = (-24.0 if side == mind.attackers else 12.0), 0.3 * y  # spread out for the kick
    lay_out(mind, playbook, team, number, x, y)


@compiled
def kick_off_spots(mind: Mind, playbook: Playbook, side: int) -> None:
    """The open-play shape, squeezed into the team's own half and out of the centre circle."""
    team = team_of(side)
    lay_out(mind, playbook, team, mind.lines[team].open_play, -10.0, 0.0)
    for shirt in range(TEAM_SIZE):
        x, y = mind.spots[team, shirt, 0], mind.spots[team, shirt, 1]
        x = min(x if x < -22.0 else -22.0 + 0.62 * (x + 22.0), -1.0)
        mind.spots[team, shirt, 0] = min(x, -CENTRE_RADIUS - 0.6) if abs(y) < CENTRE_RADIUS + 0.5 else x


@inlined
def spot_of(mind: Mind, player: Player) -> tuple[float, float]:
    team = team_of(player.side)
    return mind.spots[team, player.number - 1, 0] * player.side, mind.spots[team, player.number - 1, 1] * player.side


@compiled
def assign_marks(world: World, mind: Mind, playbook: Playbook, side: int, busy: int) -> None:
    """Give each opponent in our half, the most advanced first, the free player whose spot is nearest."""
    players, team = world.players, team_of(side)
    markers = playbook.library.entries[mind.lines[team].corner_defence].markers if mind.corner_clock > 0 else -1
    free = waiting = 0
    for i in range(len(players)):
        player = players[i]
        if player.side == side:
            mind.marked[i] = NOBODY
        if w.is_on_pitch(player) and not player.status & w.GOALIE:
            if player.side == side:
                free |= int(i != busy and mind.spots[team, player.number - 1, 0] < 3.0) << i
            elif player.x * side < 3.0 and i != mind.first[1 - team]:
                waiting |= 1 << i
    ours, theirs = w.team_range(world, side), w.team_range(world, -side)
    while waiting and free:
        threat, nearest_goal = 0, 1e9
        for i in range(theirs[0], theirs[1]):
            danger = (players[i].x * side + HALF_LENGTH) ** 2 + 0.5 * players[i].y ** 2 + 1e9 * (~waiting >> i & 1)
            threat, nearest_goal = (i, danger) if danger < nearest_goal else (threat, nearest_goal)
        waiting &= ~(1 << threat)
        other, marker, least = players[threat], NOBODY, 1e9
        for i in range(ours[0], ours[1]):
            shirt = i - ours[0]
            x, y = mind.spots[team, shirt, 0] * side, mind.spots[team, shirt, 1] * side
            from_spot = (x - other.x) ** 2 + (y - other.y) ** 2
            cost = from_spot + (players[i].x - other.x) ** 2 + (players[i].y - other.y) ** 2
            able = (free >> i & 1 == 1) & (from_spot < (_MARKING_RANGE if markers >> shirt & 1 else _ZONE) ** 2)
            marker, least = (i, cost) if able & (cost < least) else (marker, least)
        if marker != NOBODY:
            mind.marked[marker] = threat
            free &= ~(1 << marker)


@compiled
def defending_spot(world: World, mind: Mind, index: int) -> tuple[float, float]:
    player = world.players[index]
    x, y = spot_of(mind, player)
    if mind.marked[index] == NOBODY:
        return x, y
    mark_x, mark_y = marking_spot(world, player, world.players[mind.marked[index]])
    if mind.corner_clock == 0:  # he follows his man back, but hardly forward, which would open the line
        mark_x = player.side * min(mark_x * player.side, x * player.side + 4.0)
    return mark_x, mark_y


@inlined
def attacking_spot(world: World, mind: Mind, player: Player) -> tuple[float, float]:
    x, y = spot_of(mind, player)
    side, kind = player.side, modes.kind_of(world.state.mode)
    line = HALF_LENGTH if kind == modes.CORNER_KICK else mind.offside_lines[team_of(side)] - 0.3
    # Those level with the ball run on ahead of it.
    push_up = (13.0 if x * side > world.ball.x * side - 8.0 else 2.6) * (mind.corner_clock == 0)
    x = side * min(x * side + push_up, line)
    if x * side > -5.0 and kind != modes.CORNER_KICK:  # step away from whoever stands on the spot
        push_x = push_y = 0.0
        first, stop = w.team_range(world, -side)
        for i in range(first, stop):
            other = world.players[i]
            dx, dy = x - other.x, y - other.y
            if dx * dx + dy * dy < _ROOM * _ROOM:
                away_x, away_y = scaled_to(dx, dy, _ROOM - norm(dx, dy))
                push_x, push_y = push_x + away_x, push_y + away_y
        x, y = (
            side * min((x + push_x) * side, line, HALF_LENGTH - 2.0),
            clip(y + push_y, 1.5 - HALF_WIDTH, HALF_WIDTH - 1.5),
        )
    return x, y


@compiled
def at_legal_distance(world: World, player: Player, x: float, y: float) -> tuple[float, float]:
    """The nearest spot that the referee allows at the other team's restart."""
    ball = world.ball
    if modes.kind_of(world.state.mode) == modes.GOAL_KICK:
        return player.side * min(x * player.side, PENALTY_LINE - 1.0), y
    if norm(x - ball.x, y - ball.y) > CENTRE_RADIUS + 0.8:
        return x, y
    dx, dy = scaled_to(x - ball.x - 2.0 * player.side, y - ball.y, CENTRE_RADIUS + 0.8)
    return clip(ball.x + dx, -HALF_LENGTH, HALF_LENGTH), clip(ball.y + dy, -HALF_WIDTH, HALF_WIDTH)
