"""The ball holder's choice, apart from the rest of the team, so that a rule table or an agent can make it."""

from typing import Any

import numpy as np

from rcss_env.jit import compiled, shared
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.geometry import clip, norm
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH
from rcss_env.sim.world import Player, World
from rcss_env.skills import finishing, imitated, plans
from rcss_env.skills.kicking import kick_rate
from rcss_env.skills.passing import plan_passes
from rcss_env.skills.plans import CHOICE_COUNT, IMPOSSIBLE, Plan
from rcss_env.team.records import AREA_COLUMNS, AREA_ROWS, NEAR, Mind, Tactics, team_of

LEAST_CHANCE = 0.5  # of a choice that is open to a rule table or an agent
_KINDS = (0, 0, 0, 1, 1, 1, 1, 2, 1, 3, 4, 1)  # dribbles, passes, and three on their own


@shared
def _plan(world: World, mind: Mind, player: Player, each: int) -> None:
    out, kind, rate = mind.plans, modes.kind_of(world.state.mode), kick_rate(world, player)
    for choice in range(CHOICE_COUNT):
        out[choice].score, out[choice].chance = IMPOSSIBLE, 0.0
    if kind in (modes.PLAY_ON, modes.FREE_KICK):
        finishing.plan_shot(world, player, rate, out[plans.SHOOT * each])
    if kind == modes.PLAY_ON and not player.status & w.GOALIE:
        patience = max(0.2, 1.0 - 0.022 * mind.stalled)
        finishing.plan_hold(world, player, patience, out[plans.HOLD * each])
        finishing.plan_dribbles(world, player, patience, out, each)
    plan_passes(world, player, rate, mind.offside_lines[team_of(player.side)], out, each)
    finishing.plan_clearance(world, player, rate, out[plans.CLEAR * each])


@compiled
def make_plans(world: World, mind: Mind, index: int) -> None:
    """Work out each of the twelve choices for a player who can kick the ball, once a cycle."""
    if mind.planned_for != index:
        mind.planned_for = index
        _plan(world, mind, world.players[index], 1)


@compiled
def area_of(x: float, y: float) -> int:
    """One of 48 equal areas, counted across and then up the pitch, for a team that attacks towards +x."""
    column = clip((x + HALF_LENGTH) * AREA_COLUMNS / (2 * HALF_LENGTH), 0.0, AREA_COLUMNS - 1.0)
    return int(column) * AREA_ROWS + int(clip((y + HALF_WIDTH) * AREA_ROWS / (2 * HALF_WIDTH), 0.0, AREA_ROWS - 1.0))


@compiled
def opponent_distance(world: World, player: Player) -> float:
    least = 100.0
    for i in range(len(world.players)):
        other = world.players[i]
        if other.side != player.side and w.is_on_pitch(other):
            least = min(least, norm(other.x - player.x, other.y - player.y))
    return least


@compiled
def is_free_choice(world: World, player: Player) -> bool:
    """Tables and BallHolder's agent choose for field players in open play; restarts stay scripted."""
    return world.state.mode == modes.PLAY_ON and not player.status & w.GOALIE and player.number > 1


@compiled
def choose(world: World, mind: Mind, tactics: Tactics, index: int) -> int:
    """Plan, and return which of `mind.plans` the player follows."""
    player = world.players[index]
    by_table = tactics.has_table and is_free_choice(world, player)
    if not by_table and tactics.whim == 0.0 and mind.planned_for != index:
        mind.planned_for = w.NOBODY
        _plan(world, mind, player, 0)
        return 0
    make_plans(world, mind, index)
    if by_table:
        area = area_of(player.x * player.side, player.y * player.side)
        choice: Any = np.int64(tactics.table[player.number - 2, int(opponent_distance(world, player) >= NEAR), area])
        return nearest_open(mind, choice)
    return best_of_plans(world, mind, tactics.whim)


@compiled
def is_open(mind: Mind, choice: int) -> bool:
    """Whether it is likely to work, or is worth its risk all the same, as a long shot may be."""
    return mind.plans[choice].chance >= LEAST_CHANCE or mind.plans[choice].score >= _best_score(mind)


@compiled
def _best_score(mind: Mind) -> float:
    best = IMPOSSIBLE / 2
    for choice in range(CHOICE_COUNT):
        best = max(best, mind.plans[choice].score)
    return best


@compiled
def nearest_open(mind: Mind, choice: int) -> int:
    """The choice itself if it is open; else the best open one of its kind; else holding; else clearing.

    A shot that is worth more than anything else is always taken.
    """
    if mind.plans[plans.SHOOT].score >= _best_score(mind):
        return plans.SHOOT
    if is_open(mind, choice):
        return choice
    best, best_score = plans.HOLD if is_open(mind, plans.HOLD) else plans.CLEAR, IMPOSSIBLE
    for other in range(CHOICE_COUNT):
        if _KINDS[other] == _KINDS[choice] and is_open(mind, other) and mind.plans[other].score > best_score:
            best, best_score = other, mind.plans[other].score
    return best


@compiled
def best_of_plans(world: World, mind: Mind, whim: float) -> int:
    best, best_score = plans.CLEAR, IMPOSSIBLE / 2
    for choice in range(CHOICE_COUNT):
        score = mind.plans[choice].score + (uniform(world, -whim, whim) if whim else 0.0)
        if score > best_score:
            best, best_score = choice, score
    return best


@shared
def follow(world: World, mind: Mind, tactics: Tactics, index: int, plan: Plan) -> None:
    player = world.players[index]
    if tactics.dribbler.layers > 0 and plan.dashes > 0 and plan.score > IMPOSSIBLE:
        off_course = mind.dribble_step == imitated.GO and player.facing_x * plan.vx + player.facing_y * plan.vy < 0.8
        step = imitated.STOP if mind.dribbler != index or off_course else mind.dribble_step
        mind.dribbler = index
        mind.dribble_step = imitated.imitate(world, player, tactics.dribbler, plan.vx, plan.vy, step, mind.scratch)
        return
    mind.dribbler = w.NOBODY
    share = tactics.power * (1.0 if player.stamina > 0.36 * world.params.stamina_max else 0.6)
    plans.carry_out(world, player, plan, share * world.params.max_dash_power)


@compiled
def use_ball(world: World, mind: Mind, tactics: Tactics, index: int) -> None:
    follow(world, mind, tactics, index, mind.plans[choose(world, mind, tactics, index)])
