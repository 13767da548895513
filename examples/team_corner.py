"""Three attackers take corners through PettingZoo, each choosing at random among his allowed skills."""

from collections import Counter

import pettingzoo

import rcss_env  # noqa: F401  (registers the ids)

env = pettingzoo.make("parallel", "rcss/CornerKick-v0", attackers=3, defenders=2)
outcomes = Counter()
for seed in range(20):
    observations, infos = env.reset(seed=seed)
    while env.agents:
        actions = {name: env.action_space(name).sample(infos[name]["action_mask"]) for name in env.agents}
        observations, rewards, terminated, truncated, infos = env.step(actions)
    outcomes[infos["left_1"]["outcome"]] += 1
print(outcomes)
