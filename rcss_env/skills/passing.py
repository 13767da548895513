"""Planning passes: direct, lead, through, crosses and switches of play."""

import math

import numpy as np

from rcss_env.jit import compiled, inlined, shared
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import norm
from rcss_env.sim.params import HALF_LENGTH, PENALTY_HALF_WIDTH, PENALTY_LINE
from rcss_env.sim.world import Player, World
from rcss_env.skills import plans
from rcss_env.skills.lanes import LONGEST, chance_of, cycles_to_roll, lane_gap
from rcss_env.skills.plans import Plan, is_playable, launch, offer, worth
from rcss_env.skills.running import top_speed

_ARRIVAL_SPEED = 1.27  # at which a receiver can still stop the ball
# What a pass keeps of a spot's worth: it takes time and can be mishit, but may put him in behind the defence.
_PLAIN, _IN_BEHIND = 0.85, 1.22
_LEADS = ((4.0, 0.0), (2.5, 3.0), (2.5, -3.0))  # metres up the pitch, and towards its middle
_THROUGHS = ((16.0, 2.0), (13.0, -6.0), (12.0, 8.0), (9.0, 0.0), (7.0, 5.0), (7.0, -5.0))
_CROSSES = ((2.0, 2.0), (2.5, -1.0), (0.0, 2.5), (-1.5, -1.5))


@inlined
def plan_pass(
    world: World, player: Player, rate: float, mate: Player, x: float, y: float, bonus: float, plan: Plan
) -> None:
    """Offer a pass that `mate` collects at (x, y). `rate` is the passer's `kick_rate`."""
    there = bonus * worth(world, player.side, x, y)
    if there > plan.score:
        _try_pass(world, player, rate, mate, x, y, there, plan)


@shared
def _try_pass(
    world: World, player: Player, rate: float, mate: Player, x: float, y: float, there: float, plan: Plan
) -> None:
    ball, side, mode = world.ball, player.side, world.state.mode
    distance = norm(x - ball.x, y - ball.y)
    if not 3.5 < distance < 38.0 or not is_playable(x, y):
        return
    if -side * x > PENALTY_LINE - 1.0 and abs(y) < PENALTY_HALF_WIDTH + 1.0 and modes.kind_of(mode) == modes.GOAL_KICK:
        return
    unit_x, unit_y = (x - ball.x) / distance, (y - ball.y) / distance
    wanted = min(_ARRIVAL_SPEED + distance * (1.0 - world.params.ball_decay), world.params.ball_speed_max)
    run = norm(x - mate.x - mate.vx, y - mate.y - mate.vy) - 0.6
    running = 0
    if run > 0.0:
        facing = (x - mate.x) * mate.facing_x + (y - mate.y) * mate.facing_y > 0.93 * (run + 0.6)
        pace = top_speed(mate, world.params.max_dash_power * (1.0 if mate.stamina > 3000.0 else 0.6))
        running = math.ceil(run / pace + (1.98 if facing else 3.96))  # he starts a cycle after the kick
        if running > LONGEST:
            return
        wanted = min(wanted, distance / world.params.ball_roll[running - 1])
    speed, delay = launch(world, rate, unit_x, unit_y, wanted, mode != modes.PLAY_ON)
    cycles = max(running, cycles_to_roll(world, distance - 0.5, speed))
    if cycles <= LONGEST:
        chance = chance_of(lane_gap(world, side, speed * unit_x, speed * unit_y, cycles, delay))
        offer(world, side, plan, there, chance, speed * unit_x, speed * unit_y, 0)


@compiled
def can_receive(world: World, player: Player, mate: Player, offside_line: float) -> bool:
    if mate.side != player.side or mate.number == player.number or not w.is_on_pitch(mate):
        return False
    exempt = modes.kind_of(world.state.mode) in (modes.KICK_IN, modes.CORNER_KICK, modes.GOAL_KICK)
    return (exempt or mate.x * mate.side <= offside_line) and not mate.status & w.GOALIE and not w.is_frozen(mate)


@compiled
def plan_passes(world: World, player: Player, rate: float, offside_line: float, out: np.ndarray, each: int) -> None:
    """Offer each pass to `out[choice * each]`. With `each` 0 only the best is kept, which is much quicker."""
    ball, side = world.ball, player.side
    first, stop = w.team_range(world, side)
    for i in range(stop - 1, first - 1, -1):  # forwards first, whose plans rule out most others
        mate = world.players[i]
        if not can_receive(world, player, mate, offside_line):
            continue
        x, y = mate.x + mate.vx, mate.y + mate.vy
        depth, inward = x * side, -1.0 if y > 0.0 else 1.0
        if norm(x - ball.x, y - ball.y) < 14.0:
            choice = plans.PASS_SHORT
        else:
            choice = plans.PASS_FORWARD if depth > ball.x * side + 4.0 else plans.SWITCH
        plan_pass(world, player, rate, mate, x, y, _PLAIN, out[choice * each])
        if depth > PENALTY_LINE and abs(y) < 16.0 and ball.x * side > HALF_LENGTH - 24.0:
            for up, across in _CROSSES:
                plan_pass(
                    world, player, rate, mate, x + side * up, y + inward * across, _PLAIN, out[plans.CROSS * each]
                )
            continue
        for up, across in _LEADS:
            plan_pass(
                world, player, rate, mate, x + side * up, y + inward * across, _PLAIN, out[plans.PASS_LEAD * each]
            )
        if depth > offside_line - 9.0:
            for up, across in _THROUGHS:
                bonus = _IN_BEHIND if depth + up > offside_line else _PLAIN
                plan_pass(
                    world, player, rate, mate, x + side * up, y + inward * across, bonus, out[plans.PASS_THROUGH * each]
                )


@compiled
def plan_pass_to(world: World, player: Player, rate: float, mate: Player, plan: Plan) -> None:
    """The best pass to one team-mate: to his feet, or into his run."""
    x, y, inward = mate.x + mate.vx, mate.y + mate.vy, -1.0 if mate.y > 0.0 else 1.0
    plan.score = plans.IMPOSSIBLE
    plan_pass(world, player, rate, mate, x, y, 1.0, plan)
    for up, across in _LEADS:
        plan_pass(world, player, rate, mate, x + player.side * up, y + inward * across, 1.0, plan)
