"""`gym.make_vec`."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from rcss_env.engine.engine import Snapshot
from rcss_env.engine.loop import NEVER, NEXT_STEP
from rcss_env.engine.task import Task
from rcss_env.errors import one_of
from rcss_env.interfaces.base import METADATA, BatchAdapter
from rcss_env.jit import kernel

_RESTARTS = {"NextStep": NEXT_STEP, "Disabled": NEVER}


@kernel
def _spell_out(outcomes: Any, letters: Any, successes: Any, names: Any, flags: Any) -> bool:
    """Fill the rows of worlds that have ended, and say whether any has. NumPy would need a dozen passes."""
    team, width, any_ended = len(successes), letters.shape[1], False
    for world in range(len(outcomes)):
        code = outcomes[world]
        if code != 0:
            any_ended = True
            for agent in range(team):
                row = world * team + agent
                flags[0, row], flags[1, row], flags[2, row] = code > 0, code < 0, successes[agent, code]
                flags[3, row] = flags[4, row] = True
                for k in range(width):
                    names[row, k] = letters[code, k]
    return any_ended


class SoccerVectorEnv(BatchAdapter, gym.vector.VectorEnv):
    """A world whose episode has ended starts the next in the following step, and ignores that action.

    With `autoreset_mode="Disabled"` it waits, at no cost, until a `reset` names it in its `reset_mask`.
    With `controlled=`, each of those players in each world has a row, and `num_envs` becomes the number of rows.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: str | type[Task],
        num_envs: int = 1,
        autoreset_mode: str | AutoresetMode = "NextStep",
        **keywords: Any,
    ) -> None:
        mode = one_of("autoreset_mode", getattr(autoreset_mode, "value", autoreset_mode), _RESTARTS)
        self._open(task, num_envs, keywords, _RESTARTS[mode])
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode(mode)}
        self.num_envs = self.engine.size * self.team_size
        self.single_observation_space = self.task.observation_space()
        self.single_action_space = self.engine.format.space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._outcomes = self._outcomes.astype(str)  # an array of objects takes three times as long to make
        self._letters = self._outcomes[:, None].view(np.uint32)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is not None and (np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != bool):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        worlds: Any = None if mask is None else np.reshape(mask, (-1, self.team_size)).any(axis=1)
        observations = self.engine.reset(seed, options, worlds)
        if isinstance(seed, int):
            super().reset(seed=seed)
        return self._flat(observations), self._info()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        engine = self.engine
        outputs = observations, rewards, outcomes = engine.new_outputs()
        engine.step(engine.format.rows(actions, (self.num_envs,)), outputs)
        names, flags = np.zeros((self.num_envs, self._letters.shape[1]), np.uint32), np.zeros((5, self.num_envs), bool)
        info = self._info()
        if _spell_out(outcomes, self._letters, self._successes, names, flags):
            over, words = flags[3], names.view(self._outcomes.dtype).ravel()
            info.update(outcome=words, _outcome=over, is_success=flags[2], _is_success=flags[4])
            for name, values in engine.summary(slice(None)).items():
                info[name], info[f"_{name}"] = values.repeat(self.team_size) * over, over.copy()
        return self._flat(observations), self._flat(rewards), flags[0], flags[1], info

    def _info(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self._show()
        if not self.has_masks:
            return {}
        return {"action_mask": self.action_masks().view(np.int8), "_action_mask": np.ones(self.num_envs, bool)}

    def get_state(self) -> Snapshot:
        return self.engine.snapshot()

    def set_state(self, state: Snapshot) -> np.ndarray:
        return self._flat(self.engine.restore(state))

    def render(self) -> Any:
        return tuple(map(self._frame, range(self.engine.size))) if self.render_mode == "rgb_array" else None

    def close_extras(self, **keywords: Any) -> None:
        self._close()
