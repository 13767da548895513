"""Training through SB3, with checkpoints that hold only tensors and numbers."""

import csv
import io
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from rcss_baselines.interrupts import Interrupt
from rcss_baselines.networks import NetworkPolicy
from rcss_baselines.runs import CHECKPOINT, POLICY, RunConfig
from rcss_env.atomic import atomic_path, write_atomically
from rcss_env.engine.actions import COMMANDS, PARAMETERS
from rcss_env.jit.records import checked_number
from rcss_env.policy import Predicts
from rcss_env.sb3 import make_vec_env

CURVE_COLUMNS = ("steps", "seconds", "episodes", "success", "return")
_CHECKPOINT_SECONDS = 20
_CHECKPOINT_VERSION = 1
_CURVE_POINTS = 200
_LESSONS = 8


def _cloning_loss(outputs: torch.Tensor, goals: torch.Tensor, commands: int) -> torch.Tensor:
    if goals.ndim == 1:
        return torch.nn.functional.cross_entropy(outputs, goals)
    # Of a continuous action, only the chosen command's parameters mean anything.
    chosen = goals[:, :commands].argmax(dim=1)
    owners = torch.tensor([COMMANDS.index(name.partition("_")[0]) for name in PARAMETERS[: goals.shape[1] - commands]])
    misses = (outputs - goals)[:, commands:].abs() * (owners == chosen[:, None])
    return 0.2 * (outputs - 0.5 * goals)[:, :commands].square().mean() + misses.sum(dim=1).mean()


class Trainer(BaseCallback):
    """Building one checks the whole configuration, and writes nothing."""

    def __init__(self, config: RunConfig) -> None:
        super().__init__()
        self.config = config
        self.curve: list[list[float]] = []
        options = dict(config.hyperparameters)
        self.steps = checked_number("steps", options.pop("steps"), 1, 1e15, whole=True)
        seed = checked_number("seed", config.seed, 0, 2**31, whole=True)
        self.env = make_vec_env(config.env, options.pop("n_envs"), **config.keywords)
        network = {"net_arch": options.pop("net_arch"), "activation_fn": torch.nn.ReLU}
        spread, rate = options.pop("log_std_init"), options.pop("learning_rate")
        masked = self.env.task.action_mode == "skills"
        self.model = (MaskablePPO if masked else PPO)(
            "MlpPolicy",
            self.env,
            learning_rate=lambda remaining: rate * max(float(remaining), 0.0),
            policy_kwargs=network if masked else network | {"log_std_init": spread},
            seed=seed,
            device="cpu",
            **options,
        )
        self.model.set_logger(Logger(None, []))

    @property
    def seconds(self) -> float:
        return self.curve[-1][1] if self.curve else 0.0

    def resume(self, folder: Path) -> None:
        if not (folder / CHECKPOINT).exists():  # it was killed before its first checkpoint
            return
        try:
            saved = torch.load(folder / CHECKPOINT, weights_only=True)
            if saved["version"] != _CHECKPOINT_VERSION:
                raise ValueError(f"it has version {saved['version']}; upgrade rcss-env")
            self.model.set_parameters(saved["parameters"])
            self.model.num_timesteps, self.curve = saved["steps"], saved["curve"]
        except (RuntimeError, KeyError, ValueError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise ValueError(f"{folder / CHECKPOINT} is not a usable checkpoint: {error}") from None

    def imitate(self, teacher: Predicts) -> None:
        """Start from another policy: fit the actor to its actions, first in its own play and then in ours."""
        net: Any = self.model.policy
        optimiser = torch.optim.Adam(net.parameters(), 3e-3)
        observations: Any = self.env.reset()
        state, starts, seen, taught = None, np.ones(len(observations), bool), [], []
        for lesson in range(_LESSONS):
            for _ in range(max(1, 30_000 // len(observations))):
                actions, state = teacher.predict(observations, state=state, episode_start=starts, deterministic=True)
                seen.append(observations)
                taught.append(actions)
                own = self.model.predict(observations, deterministic=lesson % 2 == 0)[0] if lesson > 1 else actions
                observations, _, starts, _ = self.env.step(own)
            inputs, goals = torch.from_numpy(np.concatenate(seen)), torch.from_numpy(np.concatenate(taught))
            for batch in torch.randint(len(inputs), (400, 512)):
                outputs = net.action_net(net.mlp_extractor.forward_actor(inputs[batch]))
                loss = _cloning_loss(outputs, goals[batch], self.env.task.commands)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
        if hasattr(net, "log_std"):  # wide exploration would undo it at once
            net.log_std.data.fill_(-2.0)

    def run(self, folder: Path, report: Callable[[list[float]], None], minutes: float | None = None) -> bool:
        """Train up to `steps`, and say whether it got there. Ctrl-C and `minutes` stop it, with all kept."""
        self._folder, self._report, self._episodes = folder, report, list[tuple[bool, float]]()
        self._began = time.perf_counter() - self.seconds
        self._saved = time.perf_counter()
        self._deadline = self._saved + 60 * minutes if minutes else float("inf")
        # Worlds take consecutive seeds, so runs with consecutive seeds must start far apart.
        stream = np.random.default_rng([self.config.seed, self.model.num_timesteps])
        self.model.set_random_seed(int(stream.integers(2**31)))
        try:
            with Interrupt() as self._interrupt:
                if self.model.num_timesteps < self.steps:
                    self.model.learn(self.steps - self.model.num_timesteps, self, reset_num_timesteps=False)
                self._add_point()
                self._save()
        finally:
            self.env.close()
        return self.model.num_timesteps >= self.steps

    def _on_step(self) -> bool:
        infos = self.locals["infos"]
        self._episodes += [
            (infos[i]["is_success"], infos[i]["episode"]["r"]) for i in self.locals["dones"].nonzero()[0]
        ]
        if self.model.num_timesteps - (self.curve[-1][0] if self.curve else 0) >= self.steps / _CURVE_POINTS:
            self._add_point()
        if time.perf_counter() - self._saved > _CHECKPOINT_SECONDS:
            self._save()
        return not self._interrupt.asked and time.perf_counter() < self._deadline

    def _add_point(self) -> None:
        if self._episodes:
            means = np.mean(self._episodes, axis=0).tolist()
            self.curve.append(
                [self.model.num_timesteps, time.perf_counter() - self._began, len(self._episodes), *means]
            )
            self._episodes = []
            self._report(self.curve[-1])

    def _save(self) -> None:
        progress = {"version": _CHECKPOINT_VERSION, "steps": self.model.num_timesteps, "curve": self.curve}
        self.policy().save(self._folder / POLICY)  # first: it refuses weights that have diverged
        with atomic_path(self._folder / CHECKPOINT) as scratch:
            torch.save({**progress, "parameters": self.model.get_parameters()}, scratch)
        table = io.StringIO()
        csv.writer(table, lineterminator="\n").writerows([CURVE_COLUMNS, *self.curve])
        write_atomically(self._folder / "curve.csv", table.getvalue())
        self._saved = time.perf_counter()

    def policy(self) -> NetworkPolicy:
        net: Any = self.model.policy
        linear = [
            layer for layer in (*net.mlp_extractor.policy_net, net.action_net) if isinstance(layer, torch.nn.Linear)
        ]
        tensors = {"log_std": net.log_std} if hasattr(net, "log_std") else {}
        for i, layer in enumerate(linear):
            tensors[f"w{i}"], tensors[f"b{i}"] = layer.weight, layer.bias
        arrays = {name: tensor.detach().numpy().copy() for name, tensor in tensors.items()}
        return NetworkPolicy(self.config.env, self.config.keywords, arrays)
