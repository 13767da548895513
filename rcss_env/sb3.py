"""Stable-Baselines3's VecEnv, on one compiled batch."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv

from rcss_env.engine.engine import Snapshot
from rcss_env.engine.loop import SAME_STEP
from rcss_env.engine.task import Task
from rcss_env.interfaces.base import METADATA, BatchAdapter
from rcss_env.registry import task_of


class SoccerVecEnv(BatchAdapter, VecEnv):
    """Restarts a world in the step that ends its episode, and reports `episode` as SB3's Monitor does.

    With `controlled=`, each of those players in each world is one of SB3's envs, so they share a policy.
    """

    def __init__(self, task: str | type[Task], n_envs: int, **keywords: Any) -> None:
        self._open(task, n_envs, keywords, SAME_STEP)
        if self.task.action_mode == "hybrid":
            raise ValueError('SB3 has no hybrid actions; actions="continuous" is the same as one flat Box')
        VecEnv.__init__(
            self, self.engine.size * self.team_size, self.task.observation_space(), self.engine.format.space
        )
        self.metadata = METADATA
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._began = time.time()

    def reset(self) -> np.ndarray:
        worlds = self.engine.size
        observations = self.engine.reset(self._seeds[:worlds], self._options[:worlds])
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return self._flat(observations)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict]]:
        engine = self.engine
        outputs = observations, rewards, outcomes = engine.new_outputs()
        engine.step(engine.format.rows(self._actions, (self.num_envs,)), outputs)
        rewards, outcomes = self._flat(rewards), outcomes.repeat(self.team_size)
        self._returns += rewards
        self._lengths += 1
        infos: list[dict] = [{} for _ in range(self.num_envs)]
        ended = outcomes.nonzero()[0]
        if len(ended):
            codes, elapsed = outcomes[ended], round(time.time() - self._began, 6)
            columns = (
                ended,
                self._outcomes[codes],
                self._successes[ended % self.team_size, codes],
                codes < 0,
                self._returns[ended],
                self._lengths[ended],
            )
            finals = engine.finals[np.divmod(ended, self.team_size)]
            for final, i, name, success, cut, total, length in zip(finals, *(c.tolist() for c in columns), strict=True):
                infos[i] = {
                    "outcome": name,
                    "is_success": success,
                    "terminal_observation": final,
                    "TimeLimit.truncated": cut,
                    "episode": {"r": total, "l": length, "t": elapsed},
                }
            for name, values in engine.summary(ended // self.team_size).items():
                for i, value in zip(ended.tolist(), values.tolist(), strict=True):
                    infos[i][name] = value
            self._returns[ended], self._lengths[ended] = 0, 0
        if self.render_mode == "human":
            self._show()
        return self._flat(observations), rewards.astype(np.float32), outcomes != 0, infos

    def get_state(self) -> tuple[Snapshot, np.ndarray, np.ndarray]:
        return self.engine.snapshot(), self._returns.copy(), self._lengths.copy()

    def set_state(self, state: tuple[Snapshot, np.ndarray, np.ndarray]) -> np.ndarray:
        observations = self.engine.restore(state[0])
        self._returns[:], self._lengths[:] = state[1:]
        return self._flat(observations)

    def get_images(self) -> Sequence[np.ndarray | None]:
        return [self._frame(i) for i in range(self.engine.size)]

    def render(self, mode: str | None = None) -> np.ndarray | None:
        return None if self.render_mode == "human" else VecEnv.render(self, mode)

    def close(self) -> None:
        self._close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise NotImplementedError("the worlds of a batch share their settings: pass them to make_vec_env")

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> Any:
        if method_name != "action_masks":
            raise NotImplementedError(f"the worlds of a batch have no {method_name}(): call it on the VecEnv")
        return self.action_masks() if indices is None else self.action_masks()[list(self._get_indices(indices))]

    def env_is_wrapped(self, wrapper_class: type[gym.Wrapper], indices: Any = None) -> list[bool]:
        return [wrapper_class is Monitor] * len(list(self._get_indices(indices)))


def make_vec_env(
    env_id: str, n_envs: int = 1, seed: int | None = None, env_kwargs: dict[str, Any] | None = None, **keywords: Any
) -> SoccerVecEnv:
    """Like SB3's function of this name. World i takes the seed `seed + i` at the first reset."""
    env = SoccerVecEnv(task_of(env_id), n_envs, **(env_kwargs or {}), **keywords)
    if seed is not None:
        env.seed(seed)
    return env
