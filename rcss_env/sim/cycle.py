"""A cycle of the embedded simulator, in the server's order: commands, movement, collisions, stamina."""

from rcss_env.jit import inlined
from rcss_env.sim import legs
from rcss_env.sim import world as w
from rcss_env.sim.collisions import collide
from rcss_env.sim.motion import accelerate, travel
from rcss_env.sim.touches import execute
from rcss_env.sim.world import Player, World


@inlined
def begin_cycle(player: Player) -> None:
    """Drop the status bits that told of the last cycle."""
    keep = w.LASTING | (w.FOULED if player.foul_wait else 0)
    player.status &= keep | (w.TACKLED | w.TACKLE_FAILED if player.tackle_wait else 0)
    player.dashed_before = is_dash(player.accepted)
    player.accepted = w.UNSET


@inlined
def is_dash(kind: int) -> bool:
    return kind == w.DASH or kind >= w.DASH_LEGS


@inlined
def _move_player(world: World, player: Player) -> None:
    params, kind = world.params, player.type
    if is_dash(player.accepted):
        ax, ay = legs.dash(world, player)
        accelerate(player, ax, ay, params.player_accel_max, kind.player_speed_max)
    elif player.accepted == w.TURN:
        legs.turn(world, player)
    if travel(world, player, kind.player_size, params.player_rand, kind.player_decay):
        player.status |= w.HIT_POST
    legs.breathe(params, player)
    player.tackle_wait = max(0, player.tackle_wait - 1)
    player.foul_wait = max(0, player.foul_wait - 1)
    player.catch_wait = max(0, player.catch_wait - 1)


@inlined
def advance(world: World) -> None:
    """Move everything, once all commands have been executed."""
    ball, params = world.ball, world.params
    for i in range(len(world.players)):
        if w.is_on_pitch(world.players[i]):
            _move_player(world, world.players[i])
    accelerate(ball, ball.ax, ball.ay, params.ball_accel_max, params.ball_speed_max)
    ball.ax = ball.ay = 0.0
    travel(world, ball, params.ball_size, params.ball_rand, params.ball_decay)
    collide(world)
    if world.state.holder != w.NOBODY:
        holder = world.players[world.state.holder]
        reach = holder.type.player_size + params.ball_size
        ball.x, ball.y = holder.x + reach * holder.facing_x, holder.y + reach * holder.facing_y


@inlined
def free_cycle(world: World) -> None:
    """A whole cycle with no referee."""
    for i in range(len(world.players)):
        begin_cycle(world.players[i])
        execute(world, world.players[i], i)
    advance(world)
    world.state.time += 1
