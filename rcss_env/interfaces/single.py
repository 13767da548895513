"""`gym.make`."""

from typing import Any

import gymnasium as gym
import numpy as np

from rcss_env.engine.engine import Snapshot
from rcss_env.engine.task import Task
from rcss_env.interfaces.base import METADATA, Adapter
from rcss_env.sim.world import World


class SoccerEnv(Adapter, gym.Env):
    metadata = METADATA

    def __init__(self, task: str | type[Task], **keywords: Any) -> None:
        self._open(task, 1, keywords)
        self.observation_space = self.task.observation_space()
        self.action_space = self.engine.format.space
        self._outputs = self.engine.new_outputs()
        self._over = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        observation = self.engine.reset(seed, options)[0, 0]
        super().reset(seed=None if seed is None else int(seed))
        self._over = False
        if self.render_mode == "human":
            self._show()
        return observation, {"action_mask": self._info_mask()} if self.has_masks else {}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise gym.error.ResetNeeded("the episode is over: call reset()")
        engine, outputs = self.engine, self._outputs
        engine.step(engine.format.rows(action, ()), outputs)
        outcome = outputs[2].item()
        info: dict[str, Any] = {"action_mask": self._info_mask()} if self.has_masks else {}
        if outcome:
            self._over = True
            info.update(outcome=self._outcomes[outcome], is_success=bool(self._successes[0, outcome]))
            info.update((name, value.item()) for name, value in engine.summary([0]).items())
        if self.render_mode == "human":
            self._show()
        return outputs[0][0, 0].copy(), outputs[1].item(0), outcome > 0, outcome < 0, info

    def _info_mask(self) -> np.ndarray:
        return self.engine.masks[0, 0].astype(np.int8)  # the type that Discrete.sample takes

    def action_masks(self) -> np.ndarray:
        return self._masks()[0, 0]

    @property
    def world(self) -> World:
        """Read-only, named views that follow the episode: `world.ball.x`, `world.players.stamina`."""
        return self._only_world()

    @property
    def reward_terms(self) -> dict[str, float]:
        return self._only_reward_terms()

    def get_state(self) -> Snapshot:
        return self.engine.snapshot()

    def set_state(self, state: Snapshot) -> np.ndarray:
        observation = self.engine.restore(state)[0, 0]
        self._over = bool(state.slots["episode"]["outcome"][0])
        return observation

    def render(self) -> Any:
        if self.render_mode is None:
            gym.logger.warn('render() draws nothing unless you pass render_mode="rgb_array" or "human"')
        return self._frame(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._close()
