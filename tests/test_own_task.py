"""A user's task, and what `check_task` says of its mistakes."""

import enum
import json

import gymnasium as gym
import numpy as np
import pytest

import rcss_env
from rcss_env.sb3 import make_vec_env
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform


class Outcome(enum.IntEnum):
    THERE = 1


class Run(rcss_env.Task):
    class Rewards(rcss_env.Record):
        there: float = 1.0

    Outcome, successes, time_limit, observation_names = Outcome, (Outcome.THERE,), 20, ("x",)

    @staticmethod
    def start(world, settings, memory):
        w.place(world.ball, 30.0, 0.0)
        w.place(world.players[0], uniform(world, -2.0, -1.0), 0.0)
        w.face(world.players[0], 0.0)

    @staticmethod
    def observe(world, settings, memory, index, out):
        out[0] = world.players[index].x / 10

    @staticmethod
    def judge(world, settings, memory, rewards):
        rewards.there = world.players[0].x > 3
        return Outcome.THERE if rewards.there else rcss_env.PLAYING


rcss_env.register("test/Run-v0", Run)
DASH = np.array([1, -1, -1, 1, 0, 0, 0, 0], np.float32)


def play(env):
    env.reset(seed=0)
    for _ in range(20):
        *_, terminated, _, info = env.step(DASH)
        if terminated:
            break
    env.close()
    return info["outcome"]


def test_it_runs_on_every_interface():
    rcss_env.check_task(Run)
    assert play(gym.make("test/Run-v0")) == "there"
    batch, sb3 = gym.make_vec("test/Run-v0", 3), make_vec_env("test/Run-v0", 3, seed=0)
    np.testing.assert_array_equal(batch.reset(seed=0)[0], sb3.reset())
    np.testing.assert_array_equal(batch.step([DASH] * 3)[0], sb3.step([DASH] * 3)[0])


def test_it_runs_on_the_real_server(server):
    assert play(gym.make("test/Run-v0", backend="rcssserver")) == "there"


def takes_self(self, world, settings, memory): ...


def one_too_many(world, settings, memory, index, out):
    out[0], out[1] = 0.0, 0.0


def writes_nothing(world, settings, memory, index, out): ...


def unscaled(world, settings, memory, index, out):
    out[0] = world.ball.x


def absent_player(world, settings, memory):
    w.place(world.players[1], 0.0, 0.0)


def returns_nothing(world, settings, memory, rewards): ...


def not_for_numba(world, settings, memory, index, out):
    out[0] = json.loads("1")


@pytest.mark.parametrize(
    ("hook", "function", "said"),
    [
        ("start", takes_self, "needs @staticmethod"),
        ("observe", staticmethod(one_too_many), "observation_names has 1 names"),
        ("observe", staticmethod(writes_nothing), r"leaves \['x'\] unwritten"),
        ("observe", staticmethod(unscaled), "scale them down"),
        ("start", staticmethod(absent_player), "It has 1 players"),
        ("judge", staticmethod(returns_nothing), "returned None"),
        ("observe", staticmethod(not_for_numba), r"json\.loads"),
    ],
)
def test_a_mistake_is_explained(hook, function, said):
    with pytest.raises(rcss_env.TaskError, match=said):
        rcss_env.check_task(type("Broken", (Run,), {hook: function, "__module__": __name__}))
