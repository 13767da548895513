"""The three action modes: their spaces, the check at the door, and the way to and from commands."""

import math
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_env.jit import compiled, inlined, kernel
from rcss_env.jit.records import checked_number
from rcss_env.sim import world as w
from rcss_env.sim.geometry import clip
from rcss_env.sim.params import Params
from rcss_env.sim.world import Player

MODES = ("continuous", "hybrid", "skills")
CONTINUOUS, HYBRID, SKILLS = range(3)
COMMANDS = ("dash", "turn", "kick", "tackle", "catch")
PARAMETERS = ("dash_power", "dash_angle", "turn_angle", "kick_power", "kick_angle", "tackle_angle", "catch_angle")
_ANGLE_OF = (1, 2, 4, 5, 6)  # each command's angle in PARAMETERS; a power comes just before it


class ActionFormat:
    """Turns users' actions into the float32 rows that kernels read."""

    def __init__(self, mode: str, commands: int, choices: gym.spaces.Discrete | gym.spaces.MultiDiscrete) -> None:
        self.mode = MODES.index(mode)
        self.commands = checked_number("a task's `commands`", commands, 1, len(COMMANDS), whole=True)
        parameters = PARAMETERS[: _ANGLE_OF[commands - 1] + 1]
        self.space: gym.Space
        if self.mode == CONTINUOUS:
            self.width = commands + len(parameters)
            self.space = gym.spaces.Box(-1, 1, (self.width,), np.float32)
        elif self.mode == HYBRID:
            self.width, self._choices = 1 + len(parameters), commands
            box = gym.spaces.Box(-1, 1, (len(parameters),), np.float32)
            self.space = gym.spaces.Tuple((gym.spaces.Discrete(commands), box))
        else:
            self.space, self.width = choices, math.prod(choices.shape or ())
            self._choices = int(choices.n if isinstance(choices, gym.spaces.Discrete) else choices.nvec[0])

    def rows(self, actions: Any, batch: tuple[int, ...]) -> np.ndarray:
        """Actions for `batch` as a C-ordered float32 array. The step kernel checks that they are finite."""
        if self.mode == CONTINUOUS:
            return _floats(actions, (*batch, self.width), "actions")
        if self.mode == SKILLS:
            return self._whole(actions, batch, self.space.shape or ())
        if not isinstance(actions, tuple | list) or len(actions) != 2:
            raise ValueError("a hybrid action is a pair (command, parameters)")
        parameters = _floats(actions[1], (*batch, self.width - 1), "a hybrid action's parameters")
        return np.concatenate((self._whole(actions[0], batch, ())[..., None], parameters), axis=-1)

    def _whole(self, actions: Any, batch: tuple[int, ...], shape: tuple[int, ...]) -> np.ndarray:
        if not batch + shape and isinstance(actions, int | np.integer) and 0 <= actions < self._choices:
            return np.array(actions, np.float32)
        values = _floats(actions, batch + shape, "discrete actions")
        bad = _first_outside(values.reshape(-1), self._choices)
        if bad >= 0:
            where = f" of world {np.unravel_index(bad, values.shape)[0]}" if batch else ""
            raise ValueError(
                f"the action{where} is {values.flat[bad]:g}; it must be a whole number from 0 to {self._choices - 1}"
            )
        return values


def _floats(values: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    if type(values) is not np.ndarray or values.dtype.char != "f":
        try:
            wide = np.asarray(values, np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{what} must be numbers of shape {shape}: {error}") from None
        # A huge finite value must not become infinite in float32.
        values = np.where(np.isinf(wide), wide, wide.clip(-1e30, 1e30)).astype(np.float32, order="C")
    if values.shape != shape:
        raise ValueError(f"{what} must have shape {shape}, not {values.shape}: check `actions=` and the batch size")
    return values if values.flags.c_contiguous else values.copy()


@kernel
def _first_outside(values: np.ndarray, choices: int) -> int:
    for i in range(len(values)):
        if not (0 <= values[i] < choices and values[i] == np.rint(values[i])):
            return i
    return -1


@inlined
def decode(params: Params, player: Player, row: np.ndarray, mode: int, commands: int) -> None:
    """Give the player the command in a continuous or hybrid action."""
    choice, first = int(row[0]), 1
    if mode == CONTINUOUS:
        choice, first, best = 0, commands, clip(row[0], -1.0, 1.0)
        for i in range(1, commands):
            score = clip(row[i], -1.0, 1.0)
            choice += (i - choice) * (score > best)
            best = max(best, score)
    at = first + choice + 1 + (choice > 1)
    share = 0.5 + 0.5 * clip(row[at - 1], -1.0, 1.0)
    most = params.max_dash_power if choice == 0 else params.maxpower
    w.order(player, w.DASH + choice, share * most, 180.0 * clip(row[at], -1.0, 1.0))


@compiled
def encode(params: Params, player: Player, row: np.ndarray, commands: int) -> None:
    """Write the player's command as a continuous action: the inverse of `decode`."""
    command = player.command
    for i in range(len(row)):
        row[i] = -1.0 if i < commands else 0.0
    choice = command.kind - w.DASH
    if not 0 <= choice < commands:
        row[w.TURN - w.DASH] = 1.0  # a turn by nothing
        return
    at = commands + _ANGLE_OF[choice]
    row[choice], row[at] = 1.0, clip(command.angle / 180.0, -1.0, 1.0)
    if command.kind in (w.DASH, w.KICK):
        most = params.max_dash_power if choice == 0 else params.maxpower
        row[at - 1] = clip(2.0 * command.power / most - 1.0, -1.0, 1.0)


def as_hybrid(rows: np.ndarray, commands: int) -> tuple[np.ndarray, np.ndarray]:
    return rows[..., :commands].argmax(axis=-1), rows[..., commands:]
