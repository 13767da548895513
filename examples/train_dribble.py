"""Train SB3's PPO on Dribble, and compare it with the scripted dribbler. About a minute; --quick only tries it."""

import sys

from stable_baselines3 import PPO

import rcss_baselines
from rcss_env.sb3 import make_vec_env

ID = "rcss/Dribble-v0"

env = make_vec_env(ID, n_envs=1024, seed=0)
model = PPO(
    "MlpPolicy",
    env,
    2e-3,
    n_steps=32,
    batch_size=2048,
    n_epochs=3,
    gamma=0.98,
    gae_lambda=0.9,
    policy_kwargs={"log_std_init": -1},
    seed=0,
)
model.learn(30_000 if "--quick" in sys.argv else 8_000_000)

for name, policy in (("ppo", model), ("scripted", rcss_baselines.load(ID, "scripted"))):
    print(f"{name:9} succeeds {rcss_baselines.evaluate(policy, ID, episodes=1000).success.percent()}")
