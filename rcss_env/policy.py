"""The shape of every policy: Stable-Baselines3's `predict`."""

from typing import Any, Protocol

import gymnasium as gym
import numpy as np


class Predicts(Protocol):
    def predict(
        self, observation: Any, state: Any = None, episode_start: Any = None, deterministic: bool = False
    ) -> tuple[Any, Any]: ...


class Policy:
    """Takes one observation or a batch. Subclasses write `act`, for a batch."""

    observation_space: gym.spaces.Box
    action_space: gym.Space

    def act(
        self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: np.ndarray | None
    ) -> tuple[Any, Any]:
        raise NotImplementedError

    def fits(self, width: int) -> bool:
        return self.observation_space.shape == (width,)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Any, Any]:
        observations = np.ascontiguousarray(observation, np.float32)
        width = observations.shape[-1]
        if observations.ndim > 2 or not self.fits(width):
            raise ValueError(
                f"this policy cannot take observations of shape {observations.shape}: "
                "it was made for another environment, or for other keywords"
            )
        if not np.isfinite(observations).all():
            raise ValueError("the observation holds NaN or infinity")
        batch = observations.reshape(-1, width)
        masks = None if action_masks is None else np.asarray(action_masks, bool).reshape(len(batch), -1)
        actions, state = self.act(batch, state, episode_start, deterministic, masks)
        if observations.ndim == 1:
            actions = tuple(part[0] for part in actions) if isinstance(actions, tuple) else actions[0]
        return actions, state
