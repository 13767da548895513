"""The scripted dribbler. It is given only the observation, as a learned policy is."""

import numpy as np

from rcss_env.engine.actions import encode
from rcss_env.jit import compiled, kernel
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, norm, unit_vector
from rcss_env.sim.params import HALF_WIDTH, Params
from rcss_env.sim.world import World
from rcss_env.skills.dribbling import is_facing
from rcss_env.skills.running import top_speed
from rcss_env.tasks import dribble
from rcss_env.tasks.dribble import DIRECTIONS, FIRST_DRIBBLE, INTERCEPT, OPPONENT_WIDTH, OWN_WIDTH, Dribble

_PACE = (0.62, 0.8)  # of top speed, in a short and in a long dribble
_LOOK_AHEAD = 22  # cycles
_SAFE_GAP = 1.5  # metres beyond a defender's reach


@compiled
def imagine(world: World, seen: np.ndarray) -> float:
    """Rebuild the world that an observation shows, and return where the line is."""
    me, ball = world.players[0], world.ball
    w.face(me, heading(float(seen[0]), -float(seen[1])))
    me.x, me.y, me.stamina, me.effort = seen[3] * 50.0, seen[4] * 20.0, seen[7] * world.params.stamina_max, seen[8]
    me.vx, me.vy = w.from_body(me, seen[5] * 0.5, seen[6] * 0.5)
    dx, dy = w.from_body(me, seen[11] * 5.0, seen[12] * 5.0)
    ball.x, ball.y = me.x + dx, me.y + dy
    ball.vx, ball.vy = w.from_body(me, float(seen[15]), float(seen[16]))
    for i in range(1, len(world.players)):
        other, at = world.players[i], OWN_WIDTH + (i - 1) * OPPONENT_WIDTH
        dx, dy = w.from_body(me, seen[at] * 5.0, seen[at + 1] * 5.0)
        other.x, other.y = me.x + dx, me.y + dy
        other.vx, other.vy = w.from_body(me, seen[at + 2] * 0.5, seen[at + 3] * 0.5)
        w.face(other, heading(*w.from_body(me, float(seen[at + 4]), float(seen[at + 5]))))
    return me.x + seen[2] * 20.0


@compiled
def _worth(world: World, settings: Dribble.Settings, line: float, skill: int) -> float:
    """Progress, plus the least gap to a defender's reach or a touchline, if he keeps to this skill."""
    me, ball = world.players[0], world.ball
    length, direction = divmod(skill - FIRST_DRIBBLE, len(DIRECTIONS))
    unit_x, unit_y = unit_vector(float(DIRECTIONS[direction]))
    speed = _PACE[length] * top_speed(me, world.params.max_dash_power)
    delay = 2
    if is_facing(me, unit_x, unit_y):
        unit_x, unit_y, delay = me.facing_x, me.facing_y, 0
    room = _SAFE_GAP
    for cycle in range(1, _LOOK_AHEAD):
        run = speed * max(0, cycle - delay)
        run += length * min(run, 1.0)  # a long touch sends the ball out in front
        x, y = ball.x + run * unit_x, ball.y + run * unit_y
        room = min(room, HALF_WIDTH - 1.0 - abs(y) + 0.1 * cycle)
        for i in range(1, len(world.players)):
            other = world.players[i]
            covered = top_speed(other, settings.defender_power) * max(0, cycle - 1)
            gap = norm(x - other.x - other.vx, y - other.y - other.vy) - covered - w.kick_range(world, other)
            room = min(room, gap + 0.08 * cycle)  # a far danger leaves time to think again
        if x > line + 1.0:
            break
    return unit_x + 0.15 * length - 0.05 * delay + room


@compiled
def best_skill(world: World, settings: Dribble.Settings, line: float) -> int:
    me = world.players[0]
    if not w.can_kick(world, me):
        return INTERCEPT
    best, best_score = INTERCEPT, -1e9
    tired = me.stamina < settings.min_stamina + 600.0
    for skill in range(FIRST_DRIBBLE, FIRST_DRIBBLE + (1 if tired else 2) * len(DIRECTIONS)):
        score = _worth(world, settings, line, skill)
        if score > best_score:
            best, best_score = skill, score
    return best


@kernel
def decide(
    state: w.State, ball: w.Ball, players: np.ndarray, params: Params, settings: Dribble.Settings,
    straight: bool, observations: np.ndarray, skills: np.ndarray, rows: np.ndarray,
) -> None:  # fmt: skip
    """Fill `skills` and `rows` with each observation's action in both forms. `straight` ignores defenders."""
    world = World(state, ball, players, params)
    w.refresh(world)
    for i in range(len(observations)):
        line = imagine(world, observations[i])
        skills[i] = best_skill(world, settings, line)
        if straight and skills[i] != INTERCEPT:
            skills[i] = FIRST_DRIBBLE + len(DIRECTIONS)
        dribble.use_skill(world, skills[i])
        encode(params, players[0], rows[i], 3)
