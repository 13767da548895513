"""Planning what a player does with the ball by himself: dribbles, shots, clearances and holding it."""

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import modes
from rcss_env.sim.geometry import clip, norm, scaled_to, unit_vector
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import Player, World
from rcss_env.skills import plans
from rcss_env.skills.dribbling import is_facing, nearest_opponent
from rcss_env.skills.lanes import LONGEST, chance_of, cycles_to_roll, lane_gap
from rcss_env.skills.plans import Plan, is_playable, launch, offer, worth

_FURTHER = 2.3  # metres beyond a dribble's next touch, which count towards its worth
_AIMS = (-0.9, 0.9, -0.76, 0.76, -0.5, 0.5, 0.0)  # across the goal, from post to post
_CLEARED_TO_US, _CLEARED_TO_THEM = 0.17, 0.63  # how a clearance counts for each side, where it lands
# (choice, dashes between touches, degrees from the way to goal)
_DRIBBLES = (
    *((plans.DRIBBLE_LONG, 6, angle) for angle in (0, -25, 25, -55, 55)),
    *((plans.DRIBBLE_SHORT, 2, angle) for angle in (0, -30, 30, -60, 60)),
    *((plans.DRIBBLE_AWAY, 3, angle) for angle in (-90, 90, -130, 130, 180)),
)
_DRIBBLE_KINDS = np.array(_DRIBBLES)[:, :2].copy()
_DRIBBLE_WAYS = np.array([unit_vector(angle) for *_, angle in _DRIBBLES])
_CLEARANCE_WAYS = np.array([unit_vector(angle) for angle in (0, 25, -25, 50, -50, 80, -80, -110)])  # outwards


@compiled
def plan_dribbles(world: World, player: Player, patience: float, out: np.ndarray, each: int) -> None:
    """`patience` falls from 1 while he gets nowhere. `each` is as for `plan_passes`."""
    ball, side = world.ball, player.side
    # Straight up the pitch, until the goal is near.
    inward = clip((ball.x * side - 15.0) / 20.0, 0.0, 1.0)
    way_x, way_y = scaled_to(side * (HALF_LENGTH - 3.0) - ball.x, -ball.y * inward, 1.0)
    for k in range(len(_DRIBBLE_WAYS)):
        choice, dashes, ahead, right = (
            _DRIBBLE_KINDS[k, 0],
            _DRIBBLE_KINDS[k, 1],
            _DRIBBLE_WAYS[k, 0],
            _DRIBBLE_WAYS[k, 1],
        )
        unit_x, unit_y = ahead * way_x - right * way_y, ahead * way_y + right * way_x
        delay = 2.2  # cycles, to stop the ball and turn
        if is_facing(player, unit_x, unit_y):
            unit_x, unit_y, delay = player.facing_x, player.facing_y, 0.0
        length = 0.5 + 0.85 * dashes
        x, y = ball.x + length * unit_x, ball.y + length * unit_y
        there = worth(world, side, x + _FURTHER * unit_x, y + _FURTHER * unit_y) * (patience - 0.0259 * delay)
        if there > out[choice * each].score and is_playable(x, y):
            speed = length / world.params.ball_roll[dashes]
            chance = chance_of(lane_gap(world, side, speed * unit_x, speed * unit_y, dashes + 1, delay) - 0.4)
            offer(world, side, out[choice * each], there, chance, unit_x, unit_y, dashes)


@compiled
def plan_shot(world: World, player: Player, rate: float, plan: Plan) -> None:
    ball, side, params = world.ball, player.side, world.params
    dx = side * HALF_LENGTH - ball.x
    for aim in _AIMS:
        dy = aim * params.goal_width / 2 - ball.y
        distance = norm(dx, dy)
        if distance > 32.0:
            continue
        unit_x, unit_y = scaled_to(dx, dy, 1.0)
        speed, delay = launch(world, rate, unit_x, unit_y, params.ball_speed_max, world.state.mode != modes.PLAY_ON)
        cycles = cycles_to_roll(world, distance, speed)
        if cycles <= LONGEST:
            # In its last cycle the ball is over the line before anyone can stop it.
            gap = lane_gap(world, side, speed * unit_x, speed * unit_y, max(1, cycles - 1), delay)
            inside_post = (1.0 - abs(aim)) * params.goal_width / 2 * abs(unit_x)
            on_target = min(1.0, 0.5 + inside_post / (0.11 * distance + 0.1))
            chance = chance_of(gap + 0.0243 * distance) * on_target
            offer(world, side, plan, plans.GOAL_WORTH, chance, speed * unit_x, speed * unit_y, 0)


@compiled
def plan_clearance(world: World, player: Player, rate: float, plan: Plan) -> None:
    ball, side = world.ball, player.side
    outward = 1.0 if ball.y > 0.0 else -1.0
    if plan.score > _CLEARED_TO_US * worth(world, side, ball.x + 24.0 * side, 0.0):
        return
    for k in range(len(_CLEARANCE_WAYS)):
        unit_x, unit_y = side * _CLEARANCE_WAYS[k, 0], outward * _CLEARANCE_WAYS[k, 1]
        speed, _ = launch(world, rate, unit_x, unit_y, world.params.ball_speed_max, True)
        # It gives the ball away, but further up, and only the first cycles are a danger.
        x, y = ball.x + 8.0 * speed * unit_x, ball.y + 8.0 * speed * unit_y
        ours = _CLEARED_TO_US * worth(world, side, x, y) if is_playable(x, y) else 0.0
        there = ours - _CLEARED_TO_THEM * worth(world, -side, x, y)
        if there > plan.score and speed > 0.5:
            chance = chance_of(lane_gap(world, side, speed * unit_x, speed * unit_y, 5, 0.0))
            offer(world, side, plan, there, 0.5 + 0.5 * chance, speed * unit_x, speed * unit_y, 0)


@compiled
def plan_hold(world: World, player: Player, patience: float, plan: Plan) -> None:
    side = player.side
    here = worth(world, side, world.ball.x, world.ball.y)
    chance = clip(0.0729 + 0.2 * nearest_opponent(world, player)[1], 0.0, 0.98)
    offer(world, side, plan, here * (patience - 0.158), chance, 0.0, 0.0, 0)
