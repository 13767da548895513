"""What a player can do with the ball: twelve choices, each worked out as a plan with a chance and a worth.

The weights here, in `passing`, `finishing` and `lanes` were tuned by an evolution strategy in self-play.
"""

import math

from rcss_env.jit import Record, compiled, inlined
from rcss_env.sim import world as w
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH
from rcss_env.sim.world import Player, World
from rcss_env.skills.dribbling import dribble, hold
from rcss_env.skills.kicking import fastest_kick, keep_at, kick_at, kick_rate

CHOICES = (
    *("dribble_long", "dribble_short", "dribble_away"),
    *("pass_short", "pass_forward", "pass_lead", "pass_through"),
    *("shoot", "cross", "clear", "hold", "switch"),
)
(
    DRIBBLE_LONG, DRIBBLE_SHORT, DRIBBLE_AWAY, PASS_SHORT, PASS_FORWARD, PASS_LEAD, PASS_THROUGH,
    SHOOT, CROSS, CLEAR, HOLD, SWITCH, CHOICE_COUNT,
) = range(len(CHOICES) + 1)  # fmt: skip
IMPOSSIBLE = -1000.0
GOAL_WORTH = 464.0
_LOSS = 1.42  # how much more a lost ball counts than its worth to the others


class Plan(Record):
    score: float  # the worth of where it leads, less the risk; IMPOSSIBLE if there is no such plan
    chance: float
    vx: float  # the ball's velocity; for a dribble, a unit vector
    vy: float
    dashes: int  # between the touches of a dribble; 0 for a kick


@inlined
def worth(world: World, side: int, x: float, y: float) -> float:
    """How good it is for `side` to have the ball here: better further up, and far better with the goal open."""
    depth = max(HALF_LENGTH - x * side, 0.5)
    up = 1.0 - max(depth, 5.3) * (1 / 105)
    view = min(1.2, world.params.goal_width * (depth + 2.63) / (depth * depth + y * y + 30.0))
    return 7.92 + 15.7 * up * up + 108.0 * view * view


@inlined
def is_playable(x: float, y: float) -> bool:
    return abs(x) < HALF_LENGTH - 1.2 and abs(y) < HALF_WIDTH - 1.2


@inlined
def offer(world: World, side: int, plan: Plan, there: float, chance: float, vx: float, vy: float, dashes: int) -> None:
    """Keep this if it beats the plan so far. `there` is the worth of where it leads."""
    score = chance * there - (1.0 - chance) * _LOSS * worth(world, -side, world.ball.x, world.ball.y)
    if score > plan.score:
        plan.score, plan.chance, plan.vx, plan.vy, plan.dashes = score, chance, vx, vy, dashes


@compiled
def launch(
    world: World, rate: float, unit_x: float, unit_y: float, wanted: float, at_once: bool
) -> tuple[float, float]:
    """The speed that the ball can be given in a direction, and the cycles (0 or 1) needed to tee it up."""
    now = fastest_kick(world, rate, unit_x, unit_y)
    teed_up = min(wanted, 0.9 * world.params.ball_accel_max)
    return (min(now, wanted), 0.0) if at_once or now >= 0.85 * teed_up else (teed_up, 1.0)


@compiled
def carry_out(world: World, player: Player, plan: Plan, power: float) -> None:
    if plan.score <= IMPOSSIBLE or (plan.vx == 0.0 and plan.vy == 0.0):
        hold(world, player)
    elif plan.dashes > 0:
        dribble(world, player, plan.vx, plan.vy, plan.dashes, power)
    else:
        speed = math.hypot(plan.vx, plan.vy)
        if fastest_kick(world, kick_rate(world, player), plan.vx / speed, plan.vy / speed) >= 0.85 * speed:
            kick_at(world, player, plan.vx, plan.vy)
        else:  # tee it up, close in front of him and on the side that it will leave by
            ahead, right = w.to_body(player, plan.vx / speed, plan.vy / speed)
            ahead, right = (0.55, 0.2 * right) if ahead > 0.0 else (0.35, math.copysign(0.4, right))
            keep_at(world, player, *w.from_body(player, ahead, right))
