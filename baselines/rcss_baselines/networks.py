"""A trained network as plain arrays. It needs neither PyTorch nor SB3, so it outlives their upgrades."""

from typing import Any

import gymnasium as gym
import numpy as np

from rcss_env import storage
from rcss_env.policy import Policy

KIND, VERSION = "network", 1


class NetworkPolicy(Policy):
    """ReLU layers `w0, b0, w1, ...`, whose outputs are the scores of the actions, or of each of `parts` choices.

    With `log_std` they are a Gaussian's mean instead, and with `squashed` the action is their tanh.
    """

    def __init__(self, env_id: str, keywords: dict[str, Any], arrays: dict[str, np.ndarray], seed: int = 0) -> None:
        self.env_id, self.keywords, self.arrays = env_id, keywords, arrays
        self._layers = [(arrays[f"w{i}"].T.copy(), arrays[f"b{i}"]) for i in range(sum(n[0] == "w" for n in arrays))]
        self._random = np.random.default_rng(seed)
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("its weights hold NaN or infinity")
        inputs = len(self._layers[0][0])
        (outputs,) = self._forward(np.zeros((1, inputs), np.float32))[0].shape
        self.observation_space = gym.spaces.Box(-np.inf, np.inf, (inputs,), np.float32)
        if "log_std" in arrays or "squashed" in arrays:
            self.action_space = gym.spaces.Box(-1, 1, (outputs,), np.float32)
        elif "parts" in arrays:
            self.action_space = gym.spaces.MultiDiscrete([outputs // int(arrays["parts"])] * int(arrays["parts"]))
        else:
            self.action_space = gym.spaces.Discrete(outputs)

    def _forward(self, values: np.ndarray) -> np.ndarray:
        for weights, bias in self._layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        return values @ self._layers[-1][0] + self._layers[-1][1]

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        outputs = self._forward(observations)
        if "squashed" in self.arrays:
            return np.tanh(outputs), None
        if "log_std" in self.arrays:
            if not deterministic:
                outputs += np.exp(self.arrays["log_std"]) * self._random.standard_normal(outputs.shape, np.float32)
            return outputs.clip(-1, 1), None
        if not deterministic:
            outputs = outputs + self._random.gumbel(size=outputs.shape)
        scores = outputs if masks is None else np.where(masks, outputs, -np.inf)
        return scores.reshape(len(scores), *self.action_space.shape or (), -1).argmax(axis=-1), None

    def save(self, path: storage.FilePath) -> None:
        storage.save_arrays(path, KIND, VERSION, {"env": self.env_id, "keywords": self.keywords}, self.arrays)

    @classmethod
    def load(cls, path: storage.FilePath) -> "NetworkPolicy":
        header, arrays = storage.load_arrays(path, KIND, VERSION)
        with storage.reading(path, KIND):
            return cls(header["env"], dict(header["keywords"]), arrays)
