"""Starting a learner from another policy."""

from typing import Any

import numpy as np
import torch

from rcss_baselines import algorithms
from rcss_baselines.networks import NetworkPolicy
from rcss_env.engine.actions import COMMANDS, PARAMETERS
from rcss_env.policy import Predicts
from rcss_env.sb3 import SoccerVecEnv

_LESSONS, _EXAMPLES, _UPDATES = 8, 30_000, 400
_CRITICS_ROLLOUTS, _CRITICS_UPDATES, _CRITICS_RATE = 8, 6000, 3e-3
_NARROW = -2.0  # the log of the spread of exploration: a wider one would undo the start at once


def start_from(teacher: Predicts, model: Any, env: SoccerVecEnv) -> None:
    """Copy a network of the same shape. Otherwise fit the actor to the teacher, in its play and then in ours."""
    actor, ours = algorithms.actor(model), algorithms.as_arrays(model)
    theirs = teacher.arrays if isinstance(teacher, NetworkPolicy) else {}
    if {name: array.shape for name, array in theirs.items()} == {name: array.shape for name, array in ours.items()}:
        for k, parameter in enumerate(actor.parameters()):
            parameter.data.copy_(torch.from_numpy(theirs[f"{'wb'[k % 2]}{k // 2}"]))
    else:
        _fit(actor, teacher, model, env)
    net = model.policy
    if hasattr(net, "log_std"):
        net.log_std.data.fill_(_NARROW)
    if hasattr(net, "value_net"):
        _teach_the_critic(model, [net.mlp_extractor.value_net, net.value_net], _CRITICS_ROLLOUTS * model.n_steps)
    elif hasattr(net, "critic"):
        net.actor.log_std.weight.data.zero_()
        net.actor.log_std.bias.data.fill_(_NARROW)
        model.learning_starts = 0  # or it would begin with random actions
        _teach_the_critic(model, [net.critic], _CRITICS_UPDATES)


def _teach_the_critic(model: Any, critic: list[torch.nn.Module], steps: int) -> None:
    """With the actor held still. The first advice of a critic that knows nothing would ruin it."""
    net = model.policy
    net.requires_grad_(False)
    for part in critic:
        part.requires_grad_(True)
    schedule, model.lr_schedule = model.lr_schedule, lambda _: _CRITICS_RATE
    model.learn(steps * model.n_envs)
    net.requires_grad_(True)
    model.lr_schedule, model.num_timesteps = schedule, 0


def _fit(actor: torch.nn.Sequential, teacher: Predicts, model: Any, env: SoccerVecEnv) -> None:
    optimiser = torch.optim.Adam(actor.parameters(), 3e-3)
    observations: Any = env.reset()
    state, starts, seen, taught = None, np.ones(len(observations), bool), [], []
    for lesson in range(_LESSONS):
        for _ in range(max(1, _EXAMPLES // len(observations))):
            actions, state = teacher.predict(observations, state=state, episode_start=starts, deterministic=True)
            seen.append(observations)
            taught.append(actions)
            own = model.predict(observations, deterministic=lesson % 2 == 0)[0] if lesson > 1 else actions
            observations, _, starts, _ = env.step(own)
        inputs, goals = torch.from_numpy(np.concatenate(seen)), torch.from_numpy(np.concatenate(taught))
        for batch in torch.randint(len(inputs), (_UPDATES, 512)):
            optimiser.zero_grad()
            _loss(actor(inputs[batch]), goals[batch], env.task.commands).backward()
            optimiser.step()


def _loss(outputs: torch.Tensor, goals: torch.Tensor, commands: int) -> torch.Tensor:
    if not goals.is_floating_point():  # much smoothed, or the learner never tries the other choices enough
        scores = outputs.reshape(goals.numel(), -1)
        return torch.nn.functional.cross_entropy(scores, goals.ravel(), label_smoothing=0.5)
    # Of a continuous action, only the chosen command's parameters mean anything.
    chosen = goals[:, :commands].argmax(dim=1)
    owners = torch.tensor([COMMANDS.index(name.partition("_")[0]) for name in PARAMETERS[: goals.shape[1] - commands]])
    misses = (outputs - goals)[:, commands:].abs() * (owners == chosen[:, None])
    return 0.2 * (outputs - 0.5 * goals)[:, :commands].square().mean() + misses.sum(dim=1).mean()
