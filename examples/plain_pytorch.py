"""PPO in plain PyTorch on Gymnasium's batch, with no other library. About a minute; --quick only tries it."""

import sys

import gymnasium as gym
import torch
from torch import nn

import rcss_env  # noqa: F401  (registers the ids)

WORLDS, STEPS, GAMMA, LAMBDA = 1024, 32, 0.98, 0.9
ROUNDS = 2 if "--quick" in sys.argv else 250
torch.manual_seed(0)
env = gym.make_vec("rcss/Dribble-v0", WORLDS)
(inputs,), (outputs,) = env.single_observation_space.shape, env.single_action_space.shape


def network(size: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, size))


def policy(observations: torch.Tensor) -> torch.distributions.Normal:
    return torch.distributions.Normal(actor(observations), log_std.exp(), validate_args=False)


actor, critic, log_std = network(outputs), network(1), nn.Parameter(torch.full((outputs,), -1.0))
optimiser = torch.optim.Adam([*actor.parameters(), *critic.parameters(), log_std], 3e-3)
schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, ROUNDS)
observation, over = torch.from_numpy(env.reset(seed=0)[0]), torch.zeros(WORLDS, dtype=torch.bool)

for number in range(1, ROUNDS + 1):
    rollout, episodes, successes = [], 0, 0
    with torch.no_grad():
        for _ in range(STEPS):
            action = policy(observation).sample()
            *arrays, info = env.step(action.numpy())
            following, reward, terminated, truncated = map(torch.from_numpy, arrays)
            # A world that ended in the last step has only restarted in this one, so its row is no experience.
            rollout.append((observation, action, reward.float(), following, terminated, ~over))
            observation, over = following, terminated | truncated
            episodes, successes = episodes + int(over.sum()), successes + sum(info.get("is_success", ()))
        seen, actions, rewards, following, terminated, real = map(torch.stack, zip(*rollout, strict=True))
        values = critic(seen)[..., 0]
        advantages = (rewards + GAMMA * critic(following)[..., 0] * ~terminated - values) * real
        for t in reversed(range(STEPS - 1)):
            advantages[t] += GAMMA * LAMBDA * advantages[t + 1] * real[t]
        seen, actions, targets, advantages = seen[real], actions[real], (values + advantages)[real], advantages[real]
        advantages = (advantages - advantages.mean()) / advantages.std()
        before = policy(seen).log_prob(actions).sum(1)
    for rows in torch.cat([torch.randperm(len(seen)) for _ in range(3)]).chunk(48):
        ratio = (policy(seen[rows]).log_prob(actions[rows]).sum(1) - before[rows]).exp()
        gain = torch.minimum(ratio * advantages[rows], ratio.clamp(0.8, 1.2) * advantages[rows]).mean()
        optimiser.zero_grad()
        (0.5 * (critic(seen[rows])[:, 0] - targets[rows]).square().mean() - gain).backward()
        nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], 0.5)
        optimiser.step()
    schedule.step()
    if number % 25 == 0 or number == ROUNDS:
        print(f"{number * STEPS * WORLDS:>10,} steps: {successes / episodes:.0%} of {episodes} episodes succeed")
