"""Training through SB3, with checkpoints that hold only tensors and numbers."""

import io
import pickle
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

from rcss_baselines import algorithms
from rcss_baselines.interrupts import Interrupt
from rcss_baselines.networks import NetworkPolicy
from rcss_baselines.runs import CHECKPOINT, POLICY, RunConfig
from rcss_env.atomic import write_atomically
from rcss_env.jit.records import checked_number
from rcss_env.sb3 import make_vec_env
from rcss_env.storage import as_csv

CURVE_COLUMNS = ("steps", "seconds", "episodes", "success", "return")
_CHECKPOINT_SECONDS = 20
_CHECKPOINT_VERSION = 1
_CURVE_POINTS = 200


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
        self.model = algorithms.build(config.algorithm.partition("-")[0], self.env, seed, options)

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
        checkpoint = io.BytesIO()  # PyTorch's own error for a full disk does not say so
        torch.save({**progress, "parameters": self.model.get_parameters()}, checkpoint)
        write_atomically(self._folder / CHECKPOINT, checkpoint.getvalue())
        write_atomically(self._folder / "curve.csv", as_csv([CURVE_COLUMNS, *self.curve]))
        self._saved = time.perf_counter()

    def policy(self) -> NetworkPolicy:
        return NetworkPolicy(self.config.env, self.config.keywords, algorithms.as_arrays(self.model))
