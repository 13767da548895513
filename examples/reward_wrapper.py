"""Shape the reward of a whole batch from the world's named arrays."""

import gymnasium as gym
import numpy as np

import rcss_env  # noqa: F401  (registers the ids)


class StayCentral(gym.vector.VectorRewardWrapper):
    def rewards(self, rewards):
        return rewards - 0.001 * np.abs(self.unwrapped.world.ball.y)


env = StayCentral(gym.make_vec("rcss/Dribble-v0", num_envs=4096))
env.reset(seed=0)
print("mean reward", np.mean([env.step(env.action_space.sample())[1] for _ in range(100)]).round(4))
