"""A cycle of the embedded simulator, with the referee watching."""

from rcss_env.jit import inlined, shared
from rcss_env.referee.review import review
from rcss_env.referee.touches import BUMPED, witness
from rcss_env.sim import modes, touches
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.cycle import advance, begin_cycle, is_dash
from rcss_env.sim.geometry import norm
from rcss_env.sim.world import World


@inlined
def obey(world: World, index: int) -> tuple[int, float]:
    """Execute one player's command, and return what it did to the ball and with what force."""
    ax, ay = world.ball.ax, world.ball.ay
    event = touches.execute(world, world.players[index], index)
    return event, 0.0 if event == touches.NOTHING else norm(world.ball.ax - ax, world.ball.ay - ay)


@shared
def finish_cycle(world: World) -> None:
    """Move everything, and let the referee look."""
    book = world.state.notebook
    if world.state.mode == modes.TIME_OVER:
        return
    advance(world)
    if book.taker != w.NOBODY:
        book.taker_dashed |= is_dash(world.players[book.taker].accepted)
    for i in range(len(world.players)):
        if world.players[i].status & w.HIT_BALL:
            witness(world, i, BUMPED, 0.0)
    review(world)


@shared
def refereed_cycle(world: World) -> None:
    count = len(world.players)
    for i in range(count):
        begin_cycle(world.players[i])
    # The server reads commands in a random order. Here a coin says which team goes first.
    backwards = uniform(world, 0.0, 1.0) < 0.5
    for turn in range(count):
        i = count - 1 - turn if backwards else turn
        event, force = obey(world, i)
        if event != touches.NOTHING:
            witness(world, i, event, force)
    finish_cycle(world)
