"""Three keepers learn apart through PettingZoo, with skrl's IPPO (`pip install skrl`). --quick only tries it."""

import sys

import numpy as np
import pettingzoo
import torch
from skrl.envs.wrappers.torch import wrap_env
from skrl.memories.torch import RandomMemory
from skrl.multi_agents.torch.ippo import IPPO
from skrl.trainers.torch import SequentialTrainer
from skrl.utils import set_seed
from skrl.utils.model_instantiators.torch import categorical_model, deterministic_model

import rcss_env  # noqa: F401  (registers the ids)

ROLLOUT, EPISODES, STEPS = (64, 3, 128) if "--quick" in sys.argv else (2048, 200, 100_000)
set_seed(0)
env = wrap_env(pettingzoo.make("parallel", "rcss/Keepaway-v0"))
spaces = {"observation_space": env.observation_spaces["left_1"], "action_space": env.action_spaces["left_1"]}
network = [{"name": "net", "input": "OBSERVATIONS", "layers": [64, 64], "activations": "tanh"}]
models = {
    name: {
        "policy": categorical_model(**spaces, network=network, output="ACTIONS"),
        "value": deterministic_model(**spaces, network=network, output="ONE"),
    }
    for name in env.possible_agents
}
settings = {"rollouts": ROLLOUT, "mini_batches": 8, "experiment": {"write_interval": 0, "checkpoint_interval": 0}}
for part in ("learning_rate_scheduler", "observation_preprocessor", "state_preprocessor", "value_preprocessor"):
    settings[f"{part}_kwargs"] = {name: {} for name in env.possible_agents}  # skrl 2.1.1 refuses its own defaults
keepers = IPPO(
    possible_agents=env.possible_agents,
    models=models,
    memories={name: RandomMemory(memory_size=ROLLOUT) for name in env.possible_agents},
    observation_spaces=env.observation_spaces,
    state_spaces=env.state_spaces,
    action_spaces=env.action_spaces,
    cfg=settings,
)


def report(when: str) -> None:
    """On seeds that training never sees."""
    game, seconds = pettingzoo.make("parallel", "rcss/Keepaway-v0"), np.zeros(EPISODES)
    for episode in range(EPISODES):
        observations, _ = game.reset(seed=2**32 + episode)
        while game.agents:
            inputs = {name: {"observations": torch.from_numpy(one)[None]} for name, one in observations.items()}
            actions = {name: int(models[name]["policy"].act(one)[0]) for name, one in inputs.items()}
            observations, rewards, *_ = game.step(actions)
            seconds[episode] += rewards["left_1"]
    print(f"{when}, they keep the ball for {seconds.mean():.1f} s, ±{1.96 * seconds.std() / EPISODES**0.5:.1f}")


report("Before training")
plan = {"timesteps": STEPS, "disable_progressbar": True, "close_environment_at_exit": False}
SequentialTrainer(env=env, agents=keepers, cfg=plan).train()
report("After it")
