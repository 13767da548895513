"""An agent among scripted players: what he sees, which skills he has, and what each does."""

import numpy as np

from rcss_env.jit import inlined, shared
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import unit_vector
from rcss_env.sim.touches import tackle_chance
from rcss_env.sim.world import NOBODY, TEAM_SIZE, World
from rcss_env.skills import defending, plans
from rcss_env.skills.kicking import kick_rate
from rcss_env.skills.passing import can_receive, plan_pass_to
from rcss_env.skills.plans import CHOICE_COUNT, CHOICES, IMPOSSIBLE
from rcss_env.skills.running import go_to, meet_ball, top_speed
from rcss_env.team import holder, play
from rcss_env.team.records import Mind, Playbook, team_of

_RUNS = tuple(f"run_{45 * k}" for k in range(8))  # degrees from the way that he attacks
SKILL_NAMES = (
    *("team", "position", "intercept", "tackle", "mark"),
    *_RUNS,
    *CHOICES,
    *(f"pass_to_{shirt}" for shirt in range(1, TEAM_SIZE + 1)),
)
TEAM, POSITION, INTERCEPT, TACKLE, MARK, FIRST_RUN = range(6)
FIRST_CHOICE = FIRST_RUN + len(_RUNS)
FIRST_PASS = FIRST_CHOICE + CHOICE_COUNT

OWN_VIEW = (
    *("x", "y", "vx", "vy", "facing_x", "facing_y", "stamina", "goalie", "frozen", "kickable"),
    *("ball_x", "ball_y", "ball_vx", "ball_vy", "ball_ahead", "ball_right", "ball_speed_ahead", "ball_speed_right"),
    *("open_play", "our_restart", "their_restart", "our_ball", "first_to_ball", "our_cycles", "their_cycles"),
    *("offside_line", "time", "lead"),
)
PLAN_VIEW = tuple(f"{choice}_{what}" for choice in CHOICES for what in ("chance", "gain"))
_OWN, _PLANS = len(OWN_VIEW), len(PLAN_VIEW)


def view_names(ours: int, theirs: int) -> tuple[str, ...]:
    who = [f"{team}_{k + 1}" for team, size in (("mate", ours), ("opponent", theirs)) for k in range(size)]
    return *OWN_VIEW, *PLAN_VIEW, *(f"{one}_{what}" for one in who for what in ("dx", "dy", "vx", "vy"))


@shared
def has_ball(world: World, index: int) -> bool:
    player, mode = world.players[index], world.state.mode
    allowed = mode == modes.PLAY_ON or (modes.is_restart(mode) and modes.side_of(mode) == player.side)
    return allowed and w.can_kick(world, player) and w.is_on_pitch(player) and not w.is_frozen(player)


@shared
def nearest_to_ball(world: World, mind: Mind, side: int) -> int:
    """The player who has the ball, or can reach it first."""
    if world.state.holder != NOBODY and world.players[world.state.holder].side == side:
        return world.state.holder
    first = mind.first[team_of(side)]
    return first if first != NOBODY else 0 if side == w.LEFT else len(world.players) - 1


@inlined
def _squashed(value: float) -> float:
    return 2.0 * value / (1.0 + abs(value))


@shared
def observe(world: World, mind: Mind, index: int, out: np.ndarray) -> None:
    """Seen as if his team attacked towards +x, so that one policy can play either side."""
    me, ball, state, params = world.players[index], world.ball, world.state, world.params
    side, kickable = me.side, has_ball(world, index)
    near, far, team = side * 0.05, side * 0.02, team_of(side)
    out[0], out[1], out[2], out[3] = me.x * far, me.y * far, me.vx * side, me.vy * side
    out[4], out[5], out[6] = me.facing_x * side, me.facing_y * side, me.stamina / params.stamina_max
    out[7], out[8], out[9] = me.status & w.GOALIE != 0, w.is_frozen(me) or not w.is_on_pitch(me), kickable
    out[10], out[11], out[12], out[13] = ball.x * far, ball.y * far, ball.vx * side, ball.vy * side
    ahead, right = w.to_body(me, ball.x - me.x, ball.y - me.y)
    shrink = 1.0 / (1.0 + 0.3 * (ahead * ahead + right * right) ** 0.5)  # fine when near, and never large
    out[14], out[15] = ahead * shrink, right * shrink
    out[16], out[17] = w.to_body(me, ball.vx, ball.vy)
    restart = modes.side_of(state.mode) * side if modes.is_restart(state.mode) else 0
    out[18], out[19], out[20] = state.mode == modes.PLAY_ON, restart > 0, restart < 0
    out[21], out[22] = mind.attackers == side, mind.first[team] == index
    for k in range(2):
        quickest = mind.first[team ^ k]
        out[23 + k] = 2.0 if quickest == NOBODY else min(2.0, mind.cycles[quickest] * 0.1)
    length = params.half_time * 10 * params.nr_normal_halfs
    out[25], out[26] = mind.offside_lines[team] * 0.02, state.time / length if length > 0 else state.time * 0.01
    out[27] = (state.left_score - state.right_score) * side * 0.2
    if kickable:
        holder.make_plans(world, mind, index)
        here = plans.worth(world, side, ball.x, ball.y)
        for choice in range(CHOICE_COUNT):
            plan, at = mind.plans[choice], _OWN + 2 * choice
            out[at], out[at + 1] = plan.chance, _squashed(plan.score / here - 1.0)
    else:
        for at in range(_OWN, _OWN + _PLANS):
            out[at] = 0.0
    at, x, y = _OWN + _PLANS, me.x, me.y
    for whose in (side, -side):
        first, stop = w.team_range(world, whose)
        for i in range(np.uint32(first), np.uint32(stop)):
            other = world.players[i]
            dx, dy, vx, vy = (other.x - x) * near, (other.y - y) * near, other.vx * side, other.vy * side
            out[at], out[at + 1], out[at + 2], out[at + 3] = dx, dy, vx, vy
            at += 4


@shared
def allow_skills(world: World, mind: Mind, index: int, mask: np.ndarray) -> None:
    me, kickable = world.players[index], has_ball(world, index)
    mask[TACKLE] = world.state.mode == modes.PLAY_ON and tackle_chance(world, me, world.params.tackle_exponent) > 0.0
    for skill in range(FIRST_CHOICE, len(mask)):
        mask[skill] = False
    if kickable:
        holder.make_plans(world, mind, index)
        for choice in range(CHOICE_COUNT):
            mask[FIRST_CHOICE + choice] = mind.plans[choice].score > IMPOSSIBLE
        for i in range(len(world.players)):
            mate = world.players[i]
            if can_receive(world, me, mate, mind.offside_lines[team_of(me.side)]):
                mask[FIRST_PASS + mate.number - 1] = True


@shared
def use_skill(world: World, mind: Mind, playbook: Playbook, index: int, skill: int) -> None:
    """A skill that cannot be used now leaves the player to the team's script."""
    me = world.players[index]
    tactics, power = playbook.tactics[team_of(me.side)], world.params.max_dash_power
    if skill in (POSITION, MARK):
        me.command.kind = play.TAKE_POSITION if skill == POSITION else play.MARK
    elif skill == INTERCEPT:
        ball, reach = world.ball, w.kick_range(world, me) - 0.12
        cycles, x, y = meet_ball(world, me, top_speed(me, power), reach, ball.vx, ball.vy)
        defending.win_ball(world, me, cycles, x, y, power)
    elif skill == TACKLE:
        if world.state.mode == modes.PLAY_ON:
            defending.tackle_upfield(world, me, 1e-9)
    elif FIRST_RUN <= skill < FIRST_CHOICE:
        dx, dy = unit_vector(45.0 * (skill - FIRST_RUN))
        go_to(me, me.x + 10.0 * dx * me.side, me.y + 10.0 * dy * me.side, power, 0.0)
    elif skill >= FIRST_CHOICE and has_ball(world, index):
        holder.make_plans(world, mind, index)
        plan = mind.plans[min(skill - FIRST_CHOICE, CHOICE_COUNT)]
        if skill >= FIRST_PASS:
            plan.score = IMPOSSIBLE
            for i in range(len(world.players)):
                mate = world.players[i]
                if mate.number == skill - FIRST_PASS + 1 and can_receive(
                    world, me, mate, mind.offside_lines[team_of(me.side)]
                ):
                    plan_pass_to(world, me, kick_rate(world, me), mate, plan)
        if plan.score > IMPOSSIBLE:
            holder.follow(world, mind, tactics, index, plan)
