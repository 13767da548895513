"""Commands that take effect the moment the server reads them: kick, tackle, catch and move."""

from rcss_env.jit import compiled, inlined, shared
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.chance import happens, jitter
from rcss_env.sim.collisions import collide
from rcss_env.sim.geometry import clip, heading, mirrored, norm, scaled_to, unit_vector
from rcss_env.sim.world import Player, World

# What a command did, for the referee.
NOTHING, MISSED, KICK_HIT, TACKLE_HIT, FOUL_HIT, HELD, PUNCHED = range(7)


@inlined
def execute(world: World, player: Player, index: int) -> int:
    """Take a player's command, unless he is frozen, and say what it did to the ball."""
    kind = player.command.kind
    # The server forgets to stop a frozen player who dashes by legs.
    if (w.is_frozen(player) and kind < w.DASH_LEGS) or not w.is_on_pitch(player):
        kind = w.WAIT
    player.accepted = kind
    if kind == w.KICK:
        return _kick(world, player)
    if w.TACKLE <= kind <= w.FOUL:
        return _execute_rare(world, player, index)
    return NOTHING


@shared
def _execute_rare(world: World, player: Player, index: int) -> int:
    if player.accepted == w.CATCH:
        return _catch(world, player)
    if player.accepted == w.MOVE:
        _move(world, player, index)
        return NOTHING
    return _tackle(world, player)


@compiled
def kick_awkwardness(world: World, player: Player) -> float:
    """0 with the ball touching the player's front; 0.5 with it behind him at the edge of his reach."""
    ahead, right = w.to_body(player, world.ball.x - player.x, world.ball.y - player.y)
    gap = norm(ahead, right) - player.type.player_size - world.params.ball_size
    return 0.25 * (abs(heading(ahead, right)) / 180.0 + gap / player.type.kickable_margin)


@compiled
def _push_ball(world: World, player: Player, force: float, angle: float, spread: float, fumble: float) -> None:
    ball, params = world.ball, world.params
    x, y = w.from_body(player, *unit_vector(angle))
    pace = 0.5 + 0.5 * norm(ball.vx, ball.vy) / (params.ball_speed_max * params.ball_decay)
    noise_x, noise_y = jitter(world, spread * (fumble + pace))
    ball.ax += force * x + noise_x
    ball.ay += force * y + noise_y
    world.state.holder = w.NOBODY


@inlined
def _kick(world: World, player: Player) -> int:
    params = world.params
    player.status |= w.KICKED
    if modes.is_dead(world.state.mode) or not w.can_kick(world, player):
        player.status |= w.KICK_FAILED
        return NOTHING if modes.is_dead(world.state.mode) else MISSED
    power = clip(player.command.power, params.minpower, params.maxpower)
    angle = clip(player.command.angle, params.minmoment, params.maxmoment)
    awkwardness = kick_awkwardness(world, player)
    force = power * player.type.kick_power_rate * (1.0 - awkwardness)
    _push_ball(world, player, force, angle, player.type.kick_rand * power / params.maxpower, 0.5 + awkwardness)
    return KICK_HIT


@compiled
def tackle_chance(world: World, player: Player, exponent: float) -> float:
    params = world.params
    ahead, right = w.to_body(player, world.ball.x - player.x, world.ball.y - player.y)
    reach = params.tackle_dist if ahead > 0.0 else params.tackle_back_dist
    if abs(ahead) >= reach or abs(right) >= params.tackle_width:
        return 0.0
    return max(0.0, 1.0 - (abs(ahead) / reach) ** exponent - (abs(right) / params.tackle_width) ** exponent)


@compiled
def _opponent_has_ball(world: World, player: Player) -> bool:
    for i in range(len(world.players)):
        other = world.players[i]
        if other.side != player.side and w.is_on_pitch(other) and w.can_kick(world, other):
            return True
    return False


@compiled
def _tackle(world: World, player: Player) -> int:
    params = world.params
    player.tackle_wait = params.tackle_cycles
    ahead, right = w.to_body(player, world.ball.x - player.x, world.ball.y - player.y)
    foul = player.accepted == w.FOUL and _opponent_has_ball(world, player)
    chance = tackle_chance(world, player, params.foul_exponent if foul else params.tackle_exponent)
    if not happens(world, chance):
        player.status |= w.TACKLE_FAILED | (w.TACKLED if chance > 0.0 else 0)
        return MISSED if ahead > 0.0 or params.tackle_back_dist > 0.0 else NOTHING
    player.status |= w.TACKLED
    if modes.is_dead(world.state.mode) and modes.kind_of(world.state.mode) != modes.CATCH_FAULT:
        return NOTHING
    if foul:
        player.tackle_wait = 0
    angle = clip(player.command.angle, params.minmoment, params.maxmoment)
    power = params.max_tackle_power - (params.max_tackle_power - params.max_back_tackle_power) * abs(angle) / 180
    force = power * params.tackle_power_rate * (1.0 - abs(heading(ahead, right)) / 360.0)
    _push_ball(world, player, force, angle, player.type.kick_rand * params.tackle_rand_factor, 0.5 + 0.5 * chance)
    return FOUL_HIT if foul else TACKLE_HIT


@compiled
def _catch(world: World, player: Player) -> int:
    ball, params = world.ball, world.params
    player.status |= w.CAUGHT | w.CATCH_FAILED
    if not player.status & w.GOALIE or player.catch_wait > 0 or world.state.mode != modes.PLAY_ON:
        return NOTHING
    player.catch_wait = params.catch_ban_cycle
    angle = clip(player.command.angle, params.min_catch_angle, params.max_catch_angle)
    arm_x, arm_y = unit_vector(player.body + clip(angle, params.minmoment, params.maxmoment))
    dx, dy = ball.x - player.x, ball.y - player.y
    along, across = dx * arm_x + dy * arm_y, dy * arm_x - dx * arm_y
    # A longer reach is also a less certain one.
    stretch = params.catchable_area_l * (player.type.catchable_area_l_stretch - 1.0)
    sure, longest = params.catchable_area_l - stretch, params.catchable_area_l + stretch
    if along < 0.0 or along > longest or abs(across) > params.catchable_area_w / 2:
        return NOTHING
    world.state.holder_moves = 0
    grip = 1.0 if along <= sure else (longest - along) / (longest - sure)
    if not happens(world, params.catch_probability * grip):
        vx, vy = mirrored(ball.vx, ball.vy, arm_x, arm_y)
        ball.ax += vx - ball.vx
        ball.ay += vy - ball.vy
        return PUNCHED
    player.status &= ~w.CATCH_FAILED
    step_x, step_y = scaled_to(dx, dy, norm(dx, dy) - params.ball_size - player.type.player_size)
    w.place(player, player.x + step_x, player.y + step_y)
    w.face(player, heading(step_x, step_y))
    collide(world)
    return HELD


@compiled
def _move(world: World, player: Player, index: int) -> None:
    state = world.state
    x, y = player.command.power * player.side, player.command.angle * player.side
    if modes.kind_of(state.mode) == modes.GOAL:
        player.x, player.y = x, y
        collide(world)
    elif modes.kind_of(state.mode) == modes.FREE_KICK and state.holder == index:
        if not 0 <= world.params.goalie_max_moves <= state.holder_moves:
            player.x, player.y = x, y
            state.holder_moves += 1
