"""Whether a kicked ball gets past the opponents."""

import math

import numpy as np

from rcss_env.jit import inlined, shared
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, norm
from rcss_env.sim.params import PENALTY_HALF_WIDTH, PENALTY_LINE
from rcss_env.sim.world import Player, World
from rcss_env.skills.running import top_speed

LONGEST = 32  # cycles of a ball's way that are looked at
CLEAR = 1.5  # metres: a wider gap is no safer
_CYCLES = np.arange(1, LONGEST + 1, dtype=np.float32)
_REACTION = 2.4  # cycles that an opponent loses to seeing the kick, turning and gathering speed


@inlined
def _closest(world: World, along: float, across: float, speed: float, cycles: int, pace: float, lost: float) -> float:
    """The least distance between the ball and what a runner can have covered, over so many cycles."""
    # Single precision, whole centimetres and no early exit: this compiles to a few vector instructions.
    f, least = np.float32, np.int32(10_000)
    for cycle in range(LONGEST):
        travelled = f(speed) * world.params.ball_roll[cycle]
        run = f(pace) * (_CYCLES[cycle] - f(lost))
        run = run if run > f(0) else f(0)
        # The ball strays by some 3% of its way.
        gap = np.sqrt((travelled - f(along)) * (travelled - f(along)) + f(across * across)) - run - f(0.03) * travelled
        least = min(least, np.int32(gap * f(100)) if _CYCLES[cycle] <= f(cycles) else np.int32(10_000))
    return 0.01 * least


@shared
def lane_gap(world: World, side: int, vx: float, vy: float, cycles: int, delay: float) -> float:
    """By how many metres the ball stays out of every opponent's reach, if it leaves after `delay` cycles."""
    ball, speed = world.ball, max(norm(vx, vy), 1e-6)
    unit_x, unit_y = vx / speed, vy / speed
    length, least = speed * world.params.ball_roll[cycles - 1], CLEAR
    # Whoever cuts off the ball starts inside a cone that opens along its way, as wide as he is quick.
    sine = min(1.0, 1.1 * cycles / length)
    cosine = math.sqrt(1.0 - sine * sine)
    opponents = w.team_range(world, -side)
    for i in range(opponents[0], opponents[1]):
        other = world.players[i]
        dx, dy = other.x + other.vx - ball.x, other.y + other.vy - ball.y
        along, across = dx * unit_x + dy * unit_y, dy * unit_x - dx * unit_y
        outside = max(abs(across) * cosine - along * sine, max(abs(across), along - length) - cycles)
        if outside < least + 1.5 and w.is_on_pitch(other):
            lost = _REACTION - delay + max(other.tackle_wait, other.foul_wait)
            pace = top_speed(other, world.params.max_dash_power)
            least = min(least, _closest(world, along, across, speed, cycles, pace, lost) - reach(world, other))
            if least < -CLEAR:
                break
    return least


@inlined
def reach(world: World, player: Player) -> float:
    """How far from him he can take the ball: with his hands, if he may."""
    hands = player.status & w.GOALIE and -player.side * player.x > PENALTY_LINE and abs(player.y) < PENALTY_HALF_WIDTH
    return world.params.catchable_area_l + 0.15 if hands else w.kick_range(world, player)


@inlined
def chance_of(gap: float) -> float:
    """A rough chance that the ball gets through a lane with this gap."""
    return clip(0.52 + 0.665 * gap, 0.0, 0.94) + 0.02 * (clip(gap, -CLEAR, CLEAR) + CLEAR)


@inlined
def cycles_to_roll(world: World, distance: float, speed: float) -> int:
    """LONGEST + 1 if the ball takes longer, or stops short."""
    needed, roll, short = np.float32(distance / max(speed, 1e-6)), world.params.ball_roll, 0
    for stride in (8, 1):  # two rounds of comparisons that do not wait for each other
        start = short
        for k in range(4 if stride == 8 else 7):
            short += stride * (roll[start + stride * (k + 1) - 1] < needed)
    return 1 + min(short, LONGEST)
