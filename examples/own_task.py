"""A task of your own: beat the goalie from 14 m. It runs compiled, on every interface and both backends."""

import enum

import gymnasium as gym

import rcss_env
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.skills.running import intercept


class Outcome(enum.IntEnum):
    GOAL = 1
    MISSED = 2


class Shot(rcss_env.Task):
    class Settings(rcss_env.Record):  # each becomes a keyword of gym.make
        distance: float = 14.0

    class Rewards(rcss_env.Record):  # terms, with their default weights
        goal: float = 1.0

    Outcome, successes, sparse_rewards = Outcome, (Outcome.GOAL,), ("goal",)
    left, right, time_limit, observation_names = 1, 1, 30, ("ball_y", "keeper_y")

    @staticmethod
    def start(world, settings, memory):
        striker, keeper = world.players[0], world.players[1]
        w.place(world.ball, 52.5 - settings.distance, uniform(world, -8.0, 8.0))
        w.place(striker, world.ball.x - 0.5, world.ball.y)
        w.place(keeper, 51.0, uniform(world, -3.0, 3.0))
        w.face(striker, 0.0)
        w.face(keeper, 180.0)

    @staticmethod
    def observe(world, settings, memory, index, out):
        out[0], out[1] = world.ball.y / 10, world.players[1].y / 10

    @staticmethod
    def play(world, settings, memory):
        intercept(world, world.players[1], 100.0)

    @staticmethod
    def judge(world, settings, memory, rewards):
        rewards.goal = world.ball.x > 52.5 and abs(world.ball.y) < 7
        if world.ball.x > 52.5 or w.can_kick(world, world.players[1]):
            return Outcome.GOAL if rewards.goal else Outcome.MISSED
        return rcss_env.PLAYING


rcss_env.register("my/Shot-v0", Shot)

if __name__ == "__main__":
    rcss_env.check_task(Shot)
    env = gym.make_vec("my/Shot-v0", num_envs=4096, distance=11)
    env.reset(seed=0)
    print("goals at random:", sum(env.step(env.action_space.sample())[1].sum() for _ in range(100)))
