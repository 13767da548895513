"""What a player can do with the ball: twelve choices, each worked out as a plan with a chance and a worth."""

import math

from rcss_env.jit import Record, compiled, inlined
from rcss_env.sim import world as w
from rcss_env.sim.geometry import norm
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
GOAL_WORTH = 135.0


class Plan(Record):
    score: float  # the worth of where it leads, less the risk; IMPOSSIBLE if there is no such plan
    chance: float
    vx: float  # the ball's velocity; for a dribble, a unit vector
    vy: float
    dashes: int  # between the touches of a dribble; 0 for a kick


@inlined
def worth(side: int, x: float, y: float) -> float:
    """How good it is for `side` to have the ball here, in metres: the further up and the nearer goal."""
    near_goal = max(0.0, 36.0 - norm(HALF_LENGTH - x * side, y))
    near_own = max(0.0, 22.0 - norm(HALF_LENGTH + x * side, y))
    return min(x * side, 47.0) + 1.2 * near_goal - near_own


@inlined
def is_playable(x: float, y: float) -> bool:
    return abs(x) < HALF_LENGTH - 1.2 and abs(y) < HALF_WIDTH - 1.2


@inlined
def offer(plan: Plan, here: float, there: float, chance: float, vx: float, vy: float, dashes: int) -> None:
    """Keep this if it beats the plan so far. `here` and `there` are worths."""
    loss = 55.0 + max(0.0, -here) + max(0.0, there - here)  # losing the ball costs most near our own goal
    score = there - (1.0 - chance) * loss
    if score > plan.score:
        plan.score, plan.chance, plan.vx, plan.vy, plan.dashes = score, max(0.0, chance), vx, vy, dashes


@compiled
def launch(world: World, rate: float, unit_x: float, unit_y: float, wanted: float, at_once: bool) -> tuple[float, float]:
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
