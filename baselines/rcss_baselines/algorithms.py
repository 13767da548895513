"""SB3's algorithms: building one from hyperparameters, and taking its policy out as plain arrays."""

from typing import Any

import gymnasium as gym
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.logger import Logger

from rcss_env.jit.records import checked_number
from rcss_env.sb3 import SoccerVecEnv

_NEEDS = {"sac": gym.spaces.Box, "dqn": gym.spaces.Discrete}
# SB3 takes a wrong value of these without a word, or fails later without naming it.
_RANGES = {
    "n_steps": (1, 1e9), "n_epochs": (1, 1e9), "batch_size": (2, 1e9), "buffer_size": (1, 1e10),
    "learning_rate": (0.0, 10), "gamma": (0.0, 1), "gae_lambda": (0.0, 1), "tau": (0.0, 1), "log_std_init": (-20.0, 5),
}  # fmt: skip


def build(algorithm: str, env: SoccerVecEnv, seed: int, options: dict[str, Any]) -> Any:
    if not isinstance(env.action_space, _NEEDS.get(algorithm, gym.Space)):
        raise ValueError(f"{algorithm} needs {_NEEDS[algorithm].__name__} actions, and this has {env.action_space}")
    for name in options.keys() & _RANGES.keys():
        options[name] = checked_number(name, options[name], *_RANGES[name], whole=isinstance(_RANGES[name][0], int))
    # Checking every distribution's arguments takes a tenth of training; saving refuses weights that hold NaN.
    torch.distributions.Distribution.set_default_validate_args(False)
    network = {"net_arch": options.pop("net_arch"), "activation_fn": torch.nn.ReLU}
    spread, rate = options.pop("log_std_init", None), options.pop("learning_rate")
    kind: Any = {"ppo": MaskablePPO if env.has_masks else PPO, "sac": SAC, "dqn": DQN}[algorithm]
    if kind is PPO:
        network["log_std_init"] = spread

    def falling(remaining: float) -> float:
        return rate * max(float(remaining), 0.0)

    model = kind("MlpPolicy", env, falling, policy_kwargs=network, seed=seed, device="cpu", **options)
    model.set_logger(Logger(None, []))
    return model


def actor(model: Any) -> torch.nn.Sequential:
    """From an observation to the means or scores of the actions."""
    net = model.policy
    if isinstance(model, SAC):
        return torch.nn.Sequential(*net.actor.latent_pi, net.actor.mu, torch.nn.Tanh())
    if isinstance(model, DQN):
        return net.q_net.q_net
    return torch.nn.Sequential(*net.mlp_extractor.policy_net, net.action_net)


def as_arrays(model: Any) -> dict[str, np.ndarray]:
    """In the form that `NetworkPolicy` takes."""
    arrays = {}
    for i, layer in enumerate(layer for layer in actor(model) if isinstance(layer, torch.nn.Linear)):
        arrays[f"w{i}"], arrays[f"b{i}"] = layer.weight.detach().numpy().copy(), layer.bias.detach().numpy().copy()
    if isinstance(model, SAC):
        arrays["squashed"] = np.ones(1)
    elif isinstance(model.action_space, gym.spaces.Box):
        arrays["log_std"] = model.policy.log_std.detach().numpy().copy()
    elif isinstance(model.action_space, gym.spaces.MultiDiscrete):
        arrays["parts"] = np.array(len(model.action_space.nvec))
    return arrays
