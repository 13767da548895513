"""Planning what a player does with the ball by himself: dribbles, shots, clearances and holding it."""

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import modes
from rcss_env.sim.geometry import clip, heading, norm, scaled_to, unit_vector
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import Player, World
from rcss_env.skills import plans
from rcss_env.skills.dribbling import is_facing, nearest_opponent
from rcss_env.skills.lanes import LONGEST, chance_of, cycles_to_roll, lane_gap
from rcss_env.skills.plans import Plan, is_playable, launch, offer, worth

_AIMS = (-0.9, 0.9, -0.76, 0.76, -0.5, 0.5, 0.0)  # across the goal, from post to post
# (choice, dashes between touches, degrees from the way to goal)
_DRIBBLES = (
    *((plans.DRIBBLE_LONG, 6, angle) for angle in (0, -25, 25, -55, 55)),
    *((plans.DRIBBLE_SHORT, 2, angle) for angle in (0, -30, 30, -60, 60)),
    *((plans.DRIBBLE_AWAY, 3, angle) for angle in (-90, 90, -130, 130, 180)),
)
_FUTURE = 2.5  # metres of a dribble's further way that count towards its worth


@compiled
def plan_dribbles(world: World, player: Player, out: np.ndarray) -> None:
    ball, side = world.ball, player.side
    here = worth(side, ball.x, ball.y)
    # Straight up the pitch, until the goal is near.
    course = heading(side * (HALF_LENGTH - 3.0) - ball.x, -ball.y * clip((ball.x * side - 15.0) / 20.0, 0.0, 1.0))
    for choice, dashes, angle in _DRIBBLES:
        unit_x, unit_y = unit_vector(course + angle)
        delay = 1.6
        if is_facing(player, unit_x, unit_y):
            unit_x, unit_y, delay = player.facing_x, player.facing_y, 0.0
        length = 0.5 + 0.85 * dashes
        x, y = ball.x + length * unit_x, ball.y + length * unit_y
        there = worth(side, x + _FUTURE * unit_x, y + _FUTURE * unit_y) - delay
        if there > out[choice].score and is_playable(x, y):
            speed = length / world.params.ball_roll[dashes]
            chance = chance_of(lane_gap(world, side, speed * unit_x, speed * unit_y, dashes + 1, delay))
            offer(out[choice], here, there, chance, unit_x, unit_y, dashes)


@compiled
def plan_shot(world: World, player: Player, rate: float, plan: Plan) -> None:
    ball, side, params = world.ball, player.side, world.params
    here, dx = worth(side, ball.x, ball.y), side * HALF_LENGTH - ball.x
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
            offer(plan, here, plans.GOAL_WORTH, chance_of(gap + 0.03 * distance) * on_target, speed * unit_x, speed * unit_y, 0)


@compiled
def plan_clearance(world: World, player: Player, rate: float, plan: Plan) -> None:
    ball, side = world.ball, player.side
    here, outward = worth(side, ball.x, ball.y), 1.0 if ball.y > 0.0 else -1.0
    for angle in (0.0, 25.0, -25.0, 50.0, -50.0, 80.0):
        forward, across = unit_vector(angle)
        unit_x, unit_y = side * forward, outward * across
        speed, _ = launch(world, rate, unit_x, unit_y, world.params.ball_speed_max, True)
        # It gives the ball away, but further up, and only the first cycles are a danger.
        there = min(here, 0.0) - 42.0 + 5.0 * speed * forward
        if there > plan.score and speed > 0.5:
            chance = chance_of(lane_gap(world, side, speed * unit_x, speed * unit_y, 5, 0.0))
            offer(plan, here, there, 0.5 + 0.5 * chance, speed * unit_x, speed * unit_y, 0)


@compiled
def plan_hold(world: World, player: Player, held: int, plan: Plan) -> None:
    """`held` counts the cycles for which he has had the ball at his feet."""
    here = worth(player.side, world.ball.x, world.ball.y)
    chance = clip(0.45 + 0.2 * nearest_opponent(world, player)[1], 0.0, 0.98)
    offer(plan, here, here - 4.0 - 0.7 * held, chance, 0.0, 0.0, 0)
