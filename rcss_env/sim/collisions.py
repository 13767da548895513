"""Overlapping bodies are pushed apart, and bounce back at a tenth of their speed."""

from rcss_env.jit import compiled, inlined, shared
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.geometry import norm, scaled_to, unit_vector
from rcss_env.sim.modes import PLAY_ON
from rcss_env.sim.world import Body, World

_MOST_ROUNDS = 10
_CLEARANCE = 2e-10


@inlined
def _overlap(a: Body, b: Body, distance: float) -> bool:
    return (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < distance * distance


@inlined
def _may_touch(world: World) -> bool:
    # The early returns also keep the compiler from gathering positions into vectors, which is slower.
    players, largest = world.players, 0.0
    for i in range(len(players)):
        player = players[i]
        size = player.type.player_size
        if _overlap(player, world.ball, size + world.params.ball_size):
            return True
        for j in range(i):
            if abs(player.x - players[j].x) < size + largest and _overlap(player, players[j], size + largest):
                return True
        largest = max(largest, size)
    return False


@inlined
def collide(world: World) -> None:
    if _may_touch(world):
        _separate(world)


@inlined
def _want(body: Body, x: float, y: float) -> None:
    body.pushed_x += x
    body.pushed_y += y
    body.contacts += 1


@compiled
def _push_apart(world: World, a: Body, b: Body, distance: float, a_share: float) -> None:
    dx, dy = a.x - b.x, a.y - b.y
    if norm(dx, dy) < _CLEARANCE:
        dx, dy = unit_vector(uniform(world, -180.0, 180.0))
    dx, dy = scaled_to(dx, dy, distance + _CLEARANCE)
    x, y = a.x + (b.x - a.x) * a_share, a.y + (b.y - a.y) * a_share
    _want(a, x + dx * a_share, y + dy * a_share)
    _want(b, x - dx * (1.0 - a_share), y - dy * (1.0 - a_share))


@inlined
def _settle(body: Body, first_time: bool) -> None:
    body.x, body.y = body.pushed_x / body.contacts, body.pushed_y / body.contacts
    body.pushed_x, body.pushed_y, body.contacts = 0.0, 0.0, 0
    if first_time:
        body.vx *= -0.1
        body.vy *= -0.1


@shared
def _separate(world: World) -> None:
    ball, players = world.ball, world.players
    ball_share = 0.5 if world.state.mode == PLAY_ON else 0.0  # a ball that waits for a restart stays put
    ball_bounced, bounced = False, 0
    moved = -1  # a bit for each player; a pair of which neither has moved needs no second look
    for _ in range(_MOST_ROUNDS):
        for i in range(len(players)):
            player = players[i]
            if not w.is_on_pitch(player):
                continue
            size = player.type.player_size
            if i != world.state.holder and _overlap(player, ball, size + world.params.ball_size):
                player.status |= w.HIT_BALL
                _push_apart(world, ball, player, size + world.params.ball_size, ball_share)
            if not moved >> i & 1:
                continue
            for j in range(len(players) if moved >= 0 else i):
                other = players[j]
                if _overlap(player, other, size + other.type.player_size) and w.is_on_pitch(other):
                    if j < i or not moved >> j & 1:
                        player.status |= w.HIT_PLAYER
                        other.status |= w.HIT_PLAYER
                        _push_apart(world, player, other, size + other.type.player_size, 0.5)
        if ball.contacts:
            _settle(ball, not ball_bounced)
            ball_bounced = True
        moved = 0
        for i in range(len(players)):
            if players[i].contacts:
                _settle(players[i], not bounced >> i & 1)
                moved |= 1 << i
        bounced |= moved
        if moved == 0:
            return
