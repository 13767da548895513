"""Dribbling by small networks. `rcss_agents` trains them; here they run, alone or inside a team."""

import math
from typing import Annotated

import numpy as np

from rcss_env.jit import Array, Record, compiled, shared
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, heading, norm, scaled_to
from rcss_env.sim.legs import dash_efficiency
from rcss_env.sim.world import Player, World
from rcss_env.skills.dribbling import nearest_opponent
from rcss_env.skills.kicking import kick_at
from rcss_env.skills.running import turn_by

# All in the player's own frame. "way" is the direction in which he is to dribble.
INPUTS = (
    *("way_ahead", "way_right", "way_angle", "ball_ahead", "ball_right", "ball_angle", "ball_distance"),
    *("ball_speed_ahead", "ball_speed_right", "speed_ahead", "speed_right", "kickable", "next_ahead", "next_right"),
    *("tiredness", "pressure", "opponent_ahead", "opponent_right"),
)
NETWORKS = ("dash", "turn", "kick", "choice")  # the first three in the order of their commands
DASH_NET, TURN_NET, KICK_NET, CHOICE_NET = range(4)
MOST_LAYERS, MOST_UNITS = 3, 64
STOP, TURN, GO = range(3)  # the steps of the paper's procedure
_NEXT_AHEAD = INPUTS.index("next_ahead")
Scratch = Annotated[np.ndarray, Array(np.float32, MOST_LAYERS + 1, MOST_UNITS)]


class Dribbler(Record):
    """As in the paper, the networks give commands' own parameters and a fixed procedure picks the command.
    Otherwise they give what the command should bring about, and a fourth network picks."""

    layers: int  # of weights; 0 if there is no dribbler
    as_in_paper: bool
    sizes: Annotated[np.ndarray, Array(int, len(NETWORKS), MOST_LAYERS + 1)]
    weights: Annotated[np.ndarray, Array(np.float32, len(NETWORKS), MOST_LAYERS, MOST_UNITS + 1, MOST_UNITS)]
    scales: Annotated[np.ndarray, Array(np.float32, len(NETWORKS), 2, 3)]  # each output's factor, and its offset


@compiled
def sense(world: World, player: Player, way_x: float, way_y: float, out: np.ndarray) -> None:
    ball = world.ball
    out[0], out[1] = ahead, right = w.to_body(player, way_x, way_y)
    out[2] = heading(ahead, right) / 180.0
    ahead, right = w.to_body(player, ball.x - player.x, ball.y - player.y)
    out[3], out[4] = clip(ahead, -4.0, 4.0), clip(right, -4.0, 4.0)
    out[5], out[6] = heading(ahead, right) / 180.0, min(norm(ahead, right), 5.0)
    out[7], out[8] = w.to_body(player, ball.vx, ball.vy)
    out[9], out[10] = w.to_body(player, player.vx, player.vy)
    out[11] = w.can_kick(world, player)
    out[12], out[13] = clip(ahead + out[7] - out[9], -2.0, 2.0), clip(right + out[8] - out[10], -2.0, 2.0)
    out[14] = clip(2.0 - 4.0 * player.stamina / world.params.stamina_max, 0.0, 1.0)
    # An opponent fades out of sight at 8 m, so that a far one looks like none.
    index, distance = nearest_opponent(world, player)
    out[15] = out[16] = out[17] = pressure = max(0.0, 1.0 - distance / 8.0)
    if pressure > 0.0:
        other = world.players[index]
        dx, dy = scaled_to(other.x - player.x, other.y - player.y, pressure)
        out[16], out[17] = w.to_body(player, dx, dy)


@compiled
def think(dribbler: Dribbler, net: int, values: np.ndarray) -> tuple[float, float, float]:
    """Run one network on the inputs in `values[0]`. A layer's biases follow its weights."""
    for layer in range(dribbler.layers):
        inputs, units = dribbler.sizes[net, layer], dribbler.sizes[net, layer + 1]
        weights, out = dribbler.weights[net, layer], values[layer + 1]
        for unit in range(MOST_UNITS):
            out[unit] = weights[inputs, unit]
        for k in range(inputs):
            value = values[layer, k]
            for unit in range(MOST_UNITS):
                out[unit] += value * weights[k, unit]
        for unit in range(units):
            if dribbler.as_in_paper:
                out[unit] = 1.0 / (1.0 + math.exp(-clip(out[unit], -50.0, 50.0)))
            elif layer < dribbler.layers - 1:
                out[unit] = max(out[unit], 0.0)
    out, (factor, offset) = values[dribbler.layers], (dribbler.scales[net, 0], dribbler.scales[net, 1])
    return (
        float(out[0] * factor[0] + offset[0]),
        float(out[1] * factor[1] + offset[1]),
        float(out[2] * factor[2] + offset[2]),
    )


@shared
def imitate(
    world: World, player: Player, dribbler: Dribbler, way_x: float, way_y: float, step: int, values: np.ndarray
) -> int:
    """Give the player his command, and return the step of the procedure that comes next."""
    sense(world, player, way_x, way_y, values[0])
    kickable = w.can_kick(world, player)
    if not dribbler.as_in_paper:
        dash, turn, kick = think(dribbler, CHOICE_NET, values)
        net = KICK_NET if kickable and kick > max(dash, turn) else DASH_NET if dash >= turn else TURN_NET
    elif step == STOP:
        kick_at(world, player, 0.0, 0.0)
        return TURN
    elif step == TURN:
        net = TURN_NET
    else:  # the ball is in front of him if it still is after a dash
        push = world.params.max_dash_power * player.type.dash_power_rate
        net = DASH_NET if not kickable or values[0, _NEXT_AHEAD] > push + 0.4 else KICK_NET
    first, second, _ = think(dribbler, net, values)
    if dribbler.as_in_paper:
        w.order(player, w.DASH + net, first, first if net == TURN_NET else second)
    elif net == DASH_NET:
        angle = heading(first, second)
        w.order(player, w.DASH, norm(first, second) / max(dash_efficiency(world.params, angle), 1e-9), angle)
    elif net == TURN_NET:
        turn_by(player, first)
    else:
        vx, vy = w.from_body(player, first, second)
        kick_at(world, player, vx, vy)
    return GO
