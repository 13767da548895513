"""`CornerAdvisorPolicy`."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from rcss_agents.corners.distance import earth_movers
from rcss_env import storage
from rcss_env.policy import Policy

KIND, VERSION = "corner advisor", 1


class CornerAdvisorPolicy(Policy):
    """Plays the formation of the nearest cluster, or against an opponent who fits none, the best one overall."""

    def __init__(
        self, formations: Sequence[str], centres: Any, choices: Sequence[int], fallback: int, reach: float, ground: Any,
        env_id: str, keywords: dict[str, Any],
    ) -> None:  # fmt: skip
        self.formations, self.centres, self.ground = list(formations), np.array(centres, float), np.array(ground, float)
        self.choices, self.fallback, self.reach = list(choices), fallback, float(reach)
        self.env_id, self.keywords = env_id, dict(keywords)
        blocks, known = len(self.ground), {*self.choices, fallback} <= set(range(len(formations)))
        if (self.centres.shape, self.ground.shape) != ((len(self.choices), blocks), (blocks, blocks)) or not known:
            raise ValueError("its clusters, blocks and formations do not fit together")
        if not all(((values >= 0) & (values <= 1e6)).all() for values in (self.centres, self.ground)):
            raise ValueError("its counts and distances must be numbers from 0 to a million")
        self.observation_space = gym.spaces.Box(0, np.inf, (len(self.ground),), np.float32)
        self.action_space = gym.spaces.Discrete(len(formations))

    def clusters_of(self, descriptors: Any) -> np.ndarray:
        """Each one's cluster, from 0; or -1 if it fits none."""
        distinct, back = np.unique(np.atleast_2d(descriptors), axis=0, return_inverse=True)
        distances = earth_movers(distinct, self.centres, self.ground)
        return np.where(distances.min(axis=1) <= self.reach, distances.argmin(axis=1), -1)[back]

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        return np.array([*self.choices, self.fallback])[self.clusters_of(observations)], None

    def save(self, path: storage.FilePath) -> None:
        content = {
            name: getattr(self, name) for name in ("formations", "choices", "fallback", "reach", "env_id", "keywords")
        }
        storage.save_json(
            path, KIND, VERSION, content | {"centres": self.centres.tolist(), "ground": self.ground.tolist()}
        )

    @classmethod
    def load(cls, path: storage.FilePath) -> "CornerAdvisorPolicy":
        content = storage.load_json(path, KIND, VERSION)
        with storage.reading(path, KIND):
            return cls(**content)
