"""What a world holds.

x runs towards the goal that the left team attacks and y towards the bottom of the picture, so that
positive angles turn clockwise on screen, as on the server.
"""

from typing import Any, NamedTuple

import numpy as np

from rcss_env.jit import Record, compiled, inlined
from rcss_env.sim.geometry import unit_vector, wrap
from rcss_env.sim.modes import PLAY_ON
from rcss_env.sim.params import Params

LEFT, RIGHT = 1, -1
NOBODY = -1
TEAM_SIZE = 11

# Bits of `Player.status`, as in game logs.
STANDING = 0x1
KICKED = 0x2
KICK_FAILED = 0x4
GOALIE = 0x8
CAUGHT = 0x10
CATCH_FAILED = 0x20
SENT_OFF = 0x100
HIT_BALL = 0x400
HIT_PLAYER = 0x800
TACKLED = 0x1000
TACKLE_FAILED = 0x2000
HIT_POST = 0x10000
FOULED = 0x20000
YELLOW_CARD = 0x40000
RED_CARD = 0x80000
LASTING = STANDING | GOALIE | SENT_OFF | YELLOW_CARD | RED_CARD

# Values of `Command.kind`. UNSET leaves the player to the task's script; WAIT does nothing.
UNSET, WAIT, DASH, TURN, KICK, TACKLE, CATCH, MOVE, FOUL, DASH_LEGS, DASH_RIGHT_LEG = range(11)


class Command(Record):
    """`move` keeps x in `power` and y in `angle`. A dash by legs keeps the left leg's values there."""

    kind: int
    power: float
    angle: float
    right_power: float
    right_angle: float


class PlayerType(Record):
    player_size: float
    player_decay: float
    player_speed_max: float
    dash_power_rate: float
    inertia_moment: float
    stamina_inc_max: float
    extra_stamina: float
    effort_max: float
    effort_min: float
    kickable_margin: float
    kick_power_rate: float
    kick_rand: float
    foul_detect_probability: float
    catchable_area_l_stretch: float
    id: int
    drift: float  # derived: how far he slides from a speed of 1


class Body(Record):
    x: float
    y: float
    vx: float
    vy: float
    # Where this round of collisions wants the body, summed over its contacts.
    pushed_x: float
    pushed_y: float
    contacts: int


class Ball(Body):
    ax: float
    ay: float


class Player(Body):
    body: float
    facing_x: float
    facing_y: float
    stamina: float
    effort: float
    recovery: float
    capacity: float
    status: int
    side: int
    number: int
    tackle_wait: int
    foul_wait: int
    catch_wait: int
    accepted: int  # the kind of command that the simulator took this cycle
    dashed_before: bool  # in the previous cycle
    command: Command
    type: PlayerType
    offside_y: float  # where he stood when he was caught offside
    home_x: float  # where he starts each half
    home_y: float


class Notebook(Record):
    """What the embedded referee remembers. Players are indices, and times are cycles of the clock."""

    halves_played: int
    waited: int  # cycles of this stoppage or restart
    still_cycles: int  # for which the ball has stayed near (still_x, still_y)
    still_x: float
    still_y: float
    last_x: float  # the ball in the previous cycle
    last_y: float
    toucher: int  # who last played the ball; of several in one cycle, the hardest
    touch_time: int
    touch_force: float
    taker: int  # of the last restart, until someone else plays the ball
    taker_dashed: bool
    indirect: bool
    indirect_taker: int
    offside: int  # a bit for each player who was offside at the last touch
    offside_x: float
    offside_y: float  # of the offence being punished
    offside_side: int
    offside_marked: bool  # in this cycle
    passer: int  # for the back-pass rule
    earlier_passer: int
    pass_time: int
    sides_touching: int  # in this cycle: bit 0 for the left team, bit 1 for the right


class State(Record):
    random: np.uint64
    time: int
    stopped: int  # cycles for which the clock has stood at `time`
    mode: int
    left_score: int
    right_score: int
    holder: int  # the goalie who has the ball in his hands
    holder_moves: int
    rigged: int  # +1 or -1 forces the next tackle, catch or foul draw, when a log is replayed
    type_seed: int  # of the pool that the players' types come from
    notebook: Notebook


class World(NamedTuple):
    """One world, or with a leading axis on each field a batch. The left team's players come first."""

    state: State
    ball: Ball
    players: Any
    params: Params


def new_players(left: int, right: int) -> np.ndarray:
    players = np.zeros(left + right, Player.layout())
    players["side"] = [LEFT] * left + [RIGHT] * right
    players["number"] = [*range(1, left + 1), *range(1, right + 1)]
    return players


@inlined
def team_range(world: World, side: int) -> tuple[int, int]:
    """The first index of a side's players, and one past the last."""
    count = len(world.players)
    left = count - world.players[count - 1].number * (world.players[count - 1].side == RIGHT)
    return (0, left) if side == LEFT else (left, count)


@inlined
def is_on_pitch(player: Player) -> bool:
    return player.status & STANDING != 0


@inlined
def is_frozen(player: Player) -> bool:
    return player.tackle_wait + player.foul_wait > 0


@inlined
def kick_range(world: World, player: Player) -> float:
    return player.type.player_size + world.params.ball_size + player.type.kickable_margin


@inlined
def can_kick(world: World, player: Player) -> bool:
    dx, dy = world.ball.x - player.x, world.ball.y - player.y
    return dx * dx + dy * dy <= kick_range(world, player) ** 2


@inlined
def played_ball(player: Player) -> bool:
    """Whether the player's kick or tackle moved the ball in the last cycle."""
    if player.status & (KICKED | KICK_FAILED) == KICKED:
        return True
    return player.accepted in (TACKLE, FOUL) and player.status & (TACKLED | TACKLE_FAILED) == TACKLED


@inlined
def to_body(player: Player, x: float, y: float) -> tuple[float, float]:
    """A pitch vector as (ahead of the player, to his right)."""
    return x * player.facing_x + y * player.facing_y, y * player.facing_x - x * player.facing_y


@inlined
def from_body(player: Player, ahead: float, right: float) -> tuple[float, float]:
    return ahead * player.facing_x - right * player.facing_y, ahead * player.facing_y + right * player.facing_x


@compiled
def face(player: Player, degrees: float) -> None:
    player.body = wrap(degrees)
    player.facing_x, player.facing_y = unit_vector(player.body)


@inlined
def place(body: Body, x: float, y: float) -> None:
    """Put the ball or a player at rest on a spot."""
    body.x, body.y, body.vx, body.vy = x, y, 0.0, 0.0


@inlined
def order(player: Player, kind: int, power: float, angle: float) -> None:
    """Give the player his command for this cycle."""
    player.command.kind, player.command.power, player.command.angle = kind, power, angle


@inlined
def recover(params: Params, player: Player) -> None:
    player.stamina, player.capacity = params.stamina_max, params.stamina_capacity
    player.effort, player.recovery = player.type.effort_max, 1.0


@compiled
def refresh(world: World) -> None:
    """Forget the last episode: open play at 0-0 and time 0, with everyone on the pitch and rested."""
    state, ball = world.state, world.ball
    state.time = state.stopped = state.left_score = state.right_score = state.holder_moves = 0
    state.mode, state.holder = PLAY_ON, NOBODY
    place(ball, 0.0, 0.0)
    ball.ax = ball.ay = 0.0
    for i in range(len(world.players)):
        player = world.players[i]
        player.status = STANDING | player.status & GOALIE
        player.tackle_wait = player.foul_wait = player.catch_wait = 0
        player.accepted = player.command.kind = UNSET
        player.dashed_before = False
        recover(world.params, player)
