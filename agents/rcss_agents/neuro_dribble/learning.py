"""Training the networks in PyTorch: as the paper did, or by whatever imitates best."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from rcss_agents.neuro_dribble.examples import from_play, mirrored
from rcss_agents.neuro_dribble.policy import NeuroDribblePolicy
from rcss_env.errors import one_of
from rcss_env.policy import Predicts
from rcss_env.sim import world as w
from rcss_env.skills.imitated import CHOICE_NET, DASH_NET, INPUTS, KICK_NET, NETWORKS, TURN_NET

METHODS = ("default", "paper")
_POINTS = 40  # on a learning curve
_PAPER = {"hidden": (24,), "updates": 30_000, "batch": 16, "rate": 0.1}
_DEFAULT = {"hidden": (64, 64), "updates": 3_000, "batch": 256, "rate": 4e-3}
_DAGGER_ROUNDS = 2


@dataclass
class Lesson:
    """`curves[net]` has rows of (epoch, training error, validation error). An error is the mean squared error
    as a share of that of always predicting the training mean; for `choice`, the share of wrong commands as a
    share of that of always giving the commonest."""

    policy: NeuroDribblePolicy
    networks: dict[str, nn.Sequential]
    curves: dict[str, np.ndarray]
    held_out: np.ndarray

    @property
    def errors(self) -> dict[str, float]:
        return {name: float(curve[-1, 2]) for name, curve in self.curves.items()}


def split(examples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Hold out the last quarter of the games; of a single game, the last quarter of its dribbles."""
    key = examples["group" if len(np.unique(examples["group"])) > 1 else "run"]
    groups = np.unique(key)
    if len(groups) < 2:
        raise ValueError("one dribble is too few to learn from and to validate on: give more logs")
    held = np.isin(key, groups[-max(1, len(groups) // 4) :])
    return examples[~held], examples[held]


def learn(examples: np.ndarray, method: str = "default", seed: int = 0, effort: float = 1.0) -> Lesson:
    """`effort` scales the number of updates, which does not grow with the number of examples."""
    paper = one_of("method", method, METHODS) == "paper"
    training, held_out = split(examples)
    if not paper:
        training = np.concatenate([training, mirrored(training)])
    networks, curves, arrays = {}, {}, {}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # these networks are too small to share
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            for net, name in enumerate(NETWORKS[:3] if paper else NETWORKS):
                networks[name], curves[name], scale = _train(
                    net, _for(net, training, paper), _for(net, held_out, paper), paper, effort
                )
                arrays[f"{name}.scale"] = scale
                for layer, linear in enumerate(list(networks[name])[::2]):
                    arrays[f"{name}.w{layer}"], arrays[f"{name}.b{layer}"] = (
                        p.detach().numpy() for p in linear.parameters()
                    )
    finally:
        torch.set_num_threads(threads)
    return Lesson(NeuroDribblePolicy(method, arrays), networks, curves, held_out)


def learn_from_play(
    teacher: Predicts, method: str = "default", seed: int = 0, effort: float = 1.0, **keywords: Any
) -> Lesson:
    """Imitate a live policy. The default method goes on to ask it about the pupil's own mistakes."""
    examples = from_play(teacher, None, 300, seed * 1000, **keywords)
    for more in range(1, 1 + _DAGGER_ROUNDS * (method != "paper")):
        pupil = learn(examples, method, seed, effort / 3).policy
        examples = np.concatenate([examples, from_play(teacher, pupil, 200, seed * 1000 + 100 * more, **keywords)])
    return learn(examples, method, seed, effort)


def _for(net: int, examples: np.ndarray, paper: bool) -> np.ndarray:
    """The examples that show what this network will be asked."""
    chosen = np.full(len(examples), True) if net == CHOICE_NET else examples["kind"] == w.DASH + net
    inputs = dict(zip(INPUTS, examples["inputs"].T, strict=True))
    # The paper's procedure turns once, at the ball, and after that only kicks the ball on.
    if paper and net == TURN_NET:
        chosen &= inputs["kickable"] > 0
    if paper and net == KICK_NET:
        onward = (examples["effect"][:, 0] > 0.5) & (abs(examples["command"][:, 1]) < 60)
        chosen &= onward & (inputs["way_ahead"] > 0.9)
    return examples[chosen]


def _train(
    net: int, training: np.ndarray, held_out: np.ndarray, paper: bool, effort: float
) -> tuple[nn.Sequential, np.ndarray, np.ndarray]:
    if len(training) < 2:
        raise ValueError(f"the dribbles hold {len(training)} commands for the {NETWORKS[net]} network: give more logs")
    settings: dict[str, Any] = _PAPER if paper else _DEFAULT
    outputs = 3 if net == CHOICE_NET else 2 if net == KICK_NET or (net == DASH_NET and not paper) else 1

    def wanted(examples: np.ndarray) -> np.ndarray:
        if net == CHOICE_NET:
            return np.eye(3, dtype=np.float32)[examples["kind"] - w.DASH]
        return examples["command" if paper else "effect"][:, :outputs]

    goals = wanted(training)
    if net == CHOICE_NET:
        factor, offset = np.ones(3, np.float32), np.zeros(3, np.float32)
    elif paper:  # into the part of a sigmoid that it can reach
        factor = np.maximum(np.ptp(goals, axis=0), 1e-3) / 0.8
        offset = goals.min(axis=0) - 0.1 * factor
    else:
        factor, offset = np.full(outputs, max(goals.std(axis=0).mean(), 1e-3), np.float32), goals.mean(axis=0)
    centre, spread = training["inputs"].mean(axis=0), training["inputs"].std(axis=0) + 0.05
    sets = [
        (torch.from_numpy((part["inputs"] - centre) / spread), torch.from_numpy((wanted(part) - offset) / factor))
        for part in (training, held_out)
    ]
    sizes = (len(INPUTS), *settings["hidden"], outputs)
    layers = [
        part for a, b in itertools.pairwise(sizes) for part in (nn.Linear(a, b), nn.Sigmoid() if paper else nn.ReLU())
    ]
    network = nn.Sequential(*(layers if paper else layers[:-1]))
    curve = _descend(network, net, sets, settings, paper, effort)
    with torch.no_grad():  # fold the inputs' scaling into the first layer
        first: Any = network[0]
        first.weight /= torch.from_numpy(spread)
        first.bias -= first.weight @ torch.from_numpy(centre)
    return network, curve, np.stack([factor, offset])


def _descend(
    network: nn.Sequential, net: int, sets: list, settings: dict[str, Any], paper: bool, effort: float
) -> np.ndarray:
    inputs, goals = sets[0]
    per_point = max(1, round(settings["updates"] * effort / _POINTS))
    if paper:
        optimiser: torch.optim.Optimizer = torch.optim.SGD(network.parameters(), settings["rate"])
    else:
        optimiser = torch.optim.AdamW(network.parameters(), settings["rate"], weight_decay=0.3, fused=True)
    curve = []
    for point in range(_POINTS + 1):
        curve.append(
            [
                point * per_point * settings["batch"] / len(inputs),
                *(_error(network, net, x, y, goals) for x, y in sets),
            ]
        )
        if not paper:
            optimiser.param_groups[0]["lr"] = settings["rate"] * (1 - point / _POINTS)
        batches = torch.randint(len(inputs), (per_point, settings["batch"]))
        for batch in batches if point < _POINTS else ():
            # Blurred inputs keep a few thousand examples from being learnt by heart.
            outputs = network(inputs[batch] if paper else inputs[batch] + 0.25 * torch.randn(len(batch), len(INPUTS)))
            if paper:  # summed, so that the rate is that of learning one example at a time
                loss = 0.5 * (outputs - goals[batch]).square().sum()
            elif net == CHOICE_NET:
                loss = nn.functional.cross_entropy(outputs, goals[batch])
            else:  # Huber's loss, so that the teacher's rare odd command does not pull the rest
                loss = nn.functional.smooth_l1_loss(outputs, goals[batch], beta=1.0)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return np.array(curve)


@torch.no_grad()
def _error(network: nn.Sequential, net: int, inputs: torch.Tensor, goals: torch.Tensor, taught: torch.Tensor) -> float:
    outputs, mean = network(inputs[:20_000]), taught.mean(dim=0)
    goals = goals[:20_000]
    if net == CHOICE_NET:
        return float((outputs.argmax(1) != goals.argmax(1)).sum() / (mean.argmax() != goals.argmax(1)).sum())
    spread = float((mean - goals).square().sum())  # 0 if the teacher always does the same
    return float((outputs - goals).square().sum()) / spread if spread > 1e-9 else math.nan
