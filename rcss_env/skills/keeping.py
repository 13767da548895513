"""What a keeper in Keepaway sees and does, as Stone, Sutton and Kuhlmann defined it."""

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import world as w
from rcss_env.sim.geometry import norm, scaled_to
from rcss_env.sim.world import World
from rcss_env.skills.dribbling import hold
from rcss_env.skills.kicking import kick_at
from rcss_env.skills.spacing import pressure_on, sort_by_distance

METRES, DEGREES = 0.1, 0.02  # what a state variable holds of each
MOST_VARIABLES = 6 * w.TEAM_SIZE


@compiled
def state_variables(world: World, index: int, order: np.ndarray, out: np.ndarray) -> None:
    """`order` is room for a number for each player."""
    me, others, keepers = world.players[index], len(world.players) - 1, w.team_range(world, w.LEFT)[1]
    sort_by_distance(world, index, order)
    out[0] = norm(me.x, me.y) * METRES
    for k in range(others):
        other = world.players[order[k + 1]]
        out[1 + k] = norm(other.x - me.x, other.y - me.y) * METRES
        out[1 + others + k] = norm(other.x, other.y) * METRES
        if k < keepers - 1:
            distance, angle = pressure_on(world, w.RIGHT, me.x, me.y, other.x, other.y)
            out[1 + 2 * others + k], out[keepers + 2 * others + k] = distance * METRES, angle * DEGREES


@compiled
def hold_or_pass(world: World, index: int, order: np.ndarray, choice: int) -> None:
    """Hold for 0, and otherwise pass to the team-mate who is that far down the order of nearness."""
    me, ball = world.players[index], world.ball
    if choice == 0:
        hold(world, me)
        return
    sort_by_distance(world, index, order)
    mate = world.players[order[choice]]
    dx, dy = mate.x + mate.vx - ball.x, mate.y + mate.vy - ball.y
    kick_at(world, me, *scaled_to(dx, dy, 1.2 + norm(dx, dy) * (1.0 - world.params.ball_decay)))


@compiled
def hand_coded_choice(variables: np.ndarray, mates: int, takers: int) -> int:
    """Hold until a taker is within 5 m. Then pass to the most open keeper, if 4 times his distance from the
    takers plus his lane's angle is over 90."""
    best, most, at = 0, 90.0, 1 + 2 * (mates + takers)
    for k in range(mates if variables[1 + mates] / METRES <= 5.0 else 0):
        openness = 4.0 * variables[at + k] / METRES + variables[at + mates + k] / DEGREES
        if openness > most:
            best, most = k + 1, openness
    return best
