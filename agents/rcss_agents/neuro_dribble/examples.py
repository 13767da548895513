"""Training examples: what a teacher sensed, and the command that he gave."""

from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.neuro_dribble.policy import scratch_world
from rcss_env.engine.actions import CONTINUOUS, decode
from rcss_env.jit import compiled, kernel
from rcss_env.policy import Predicts
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip, limited_to, unit_vector
from rcss_env.sim.legs import dash_efficiency, turn_resistance
from rcss_env.sim.params import Params
from rcss_env.skills.imitated import INPUTS, sense
from rcss_env.skills.kicking import kick_rate
from rcss_env.tasks.dribble_script import imagine

EXAMPLE = np.dtype(
    [
        ("inputs", "f4", len(INPUTS)),
        ("kind", "i8"),  # DASH, TURN or KICK
        ("command", "f4", 2),  # its power and angle; for a turn, its moment and 0
        ("effect", "f4", 2),  # a dash's push, ahead and right; the degrees turned; or the ball's new velocity
        ("group", "i8"),  # examples of a group are held out together
        ("run", "i8"),
    ],
    align=True,
)
_INPUT_SIGNS = np.array([-1 if name.endswith(("right", "angle")) else 1 for name in INPUTS], np.float32)


@compiled
def describe(world: w.World, player: w.Player, way_x: float, way_y: float, example: Any) -> None:
    """Fill an example from the player's command."""
    sense(world, player, way_x, way_y, example.inputs)
    command, params = player.command, world.params
    first, second = clip(command.power, 0.0, params.max_dash_power), clip(command.angle, -180.0, 180.0)
    (ahead, right), force = unit_vector(second), first * dash_efficiency(params, second)
    effect = force * ahead, force * right
    if command.kind == w.TURN:
        first, second, effect = second, 0.0, (second / turn_resistance(player), 0.0)
    elif command.kind == w.KICK:
        first = clip(command.power, params.minpower, params.maxpower)
        force = first * kick_rate(world, player)
        effect = limited_to(example.inputs[7] + force * ahead, example.inputs[8] + force * right, params.ball_speed_max)
    example.kind = command.kind if command.kind != w.KICK or w.can_kick(world, player) else w.WAIT
    example.command[0], example.command[1] = first, second
    example.effect[0], example.effect[1] = effect


def usable(examples: np.ndarray) -> np.ndarray:
    return examples[np.isin(examples["kind"], (w.DASH, w.TURN, w.KICK))]


def mirrored(examples: np.ndarray) -> np.ndarray:
    """The same play with left and right exchanged."""
    flipped = examples.copy()
    flipped["inputs"] *= _INPUT_SIGNS
    for name in ("command", "effect"):
        flipped[name] *= np.where((examples["kind"] == w.TURN)[:, None], -1, (1, -1))
    return flipped


def from_play(teacher: Predicts, pupil: Predicts | None, steps: int, seed: int, **keywords: Any) -> np.ndarray:
    """The teacher's commands on an empty field: in his own play, or where the pupil's play leads (DAgger)."""
    worlds = 64
    keywords.setdefault("opponents", 0)
    env = gym.make_vec("rcss/Dribble-v0", worlds, **keywords)
    observations, starts = env.reset(seed=seed)[0], np.ones(worlds, bool)
    examples, over, runs = np.zeros((steps, worlds), EXAMPLE), ~starts, np.arange(worlds)
    world, taught, learnt = scratch_world(observations.shape[1]), None, None
    for row in examples:
        actions, taught = teacher.predict(observations, state=taught, episode_start=starts, deterministic=True)
        _label(*world, np.ascontiguousarray(observations), np.ascontiguousarray(actions, np.float32), row)
        row["kind"][over], row["group"], row["run"] = w.WAIT, np.arange(worlds) % 4, runs
        if pupil:
            actions, learnt = pupil.predict(observations, state=learnt, episode_start=starts, deterministic=True)
        observations, _, terminated, truncated, _ = env.step(actions)
        starts, over, runs = over, terminated | truncated, runs + worlds * over
    env.close()
    return usable(examples.T.ravel())


@kernel
def _label(
    state: w.State, ball: w.Ball, players: np.ndarray, params: Params,
    observations: np.ndarray, actions: np.ndarray, examples: np.ndarray,
) -> None:  # fmt: skip
    world = w.World(state, ball, players, params)
    for i in range(len(observations)):
        w.refresh(world)
        imagine(world, observations[i])
        decode(params, players[0], actions[i], CONTINUOUS, 3)
        describe(world, players[0], 1.0, 0.0, examples[i])
