"""A user's task, and what `check_task` says of its mistakes."""

import enum
import inspect
import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import rcss_baselines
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


def reads_a_third_player(world, settings, memory):
    return world.players[2].x > 0


def reads_the_next_player(world, settings, memory, index, out):
    out[0] = world.players[index + 1].x / 100


def masks_too_many(world, settings, memory, index, mask):
    mask[2] = False


def takes_choice_for_a_number(world, settings, memory, index, choice):
    if choice == 1:
        w.order(world.players[index], w.DASH, 100.0, 0.0)
    return False


def orders_an_agent(world, settings, memory):
    w.order(world.players[1], w.DASH, 7.0, 0.0)


def makes_a_list(world, settings, memory, index, out):
    out[:] = [world.ball.y]


class Untyped(rcss_env.Record):
    distance = 14.0


class Clashing(rcss_env.Record):
    noise: float = 0.5


SKILLS = {"action_modes": ("continuous", "skills"), "skill_names": ("a", "b"), "act": takes_choice_for_a_number}
TEAMS = {"right": 1, "has_teams": True}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"start": classmethod(takes_self)}, "needs @staticmethod"),
        ({"observe": one_too_many}, "observation_names has 1 names"),
        ({"observe": writes_nothing}, r"leaves \['x'\] unwritten"),
        ({"observe": unscaled}, "scale them down"),
        ({"start": absent_player}, "It has 1 players"),
        ({"judge": returns_nothing}, "returned None"),
        ({"observe": not_for_numba}, r"json\.loads"),
        ({"deciding": reads_a_third_player}, r"deciding fails at line \d+"),
        (TEAMS | {"observe": reads_the_next_player}, "observe fails.*It has 2 players"),
        (TEAMS | {"play": orders_an_agent}, "overwrites the action of player 1"),
        (SKILLS | {"allow": masks_too_many}, "allow fails.*skill_names has 2"),
        (SKILLS, r"choice\[0\]"),
        ({"observe": makes_a_list}, "(?s)the task's observe.*cannot make lists"),
        ({"action_modes": ("skills",)}, "needs skill_names and act"),
        ({"action_modes": ("discrete",)}, "action_modes.*continuous, hybrid, skills"),
        ({"successes": ("there",)}, "members of its Outcome"),
        ({"sparse_rewards": ("three",)}, "names from Rewards: there"),
        ({"goalies": (1,)}, "from 0 to 0"),
        ({"left": 12}, "up to 11"),
        ({"Settings": type("Settings", (), {})}, "subclass of rcss_env.Record"),
        ({"Settings": Untyped}, "distance: float = 14.0"),
        ({"Settings": Clashing}, "rename the field 'noise'"),
    ],
)
def test_a_mistake_is_explained(changes, said):
    parts = {name: staticmethod(one) if inspect.isfunction(one) else one for name, one in changes.items()}
    with pytest.raises(rcss_env.TaskError, match=said):
        rcss_env.check_task(type("Broken", (Run,), parts | {"__module__": __name__}))


def test_a_task_in_the_current_folder_is_found_and_gets_no_shipped_policy(rcss):
    Path("mine.py").write_text(f"import rcss_env, {__name__}\nrcss_env.register('my/Dribble-v0', {__name__}.Run)")
    assert "random" in rcss("evaluate", "--env", "mine:my/Dribble-v0", "--episodes", 5)
    assert rcss_baselines.available("mine:my/Dribble-v0") == ["random"]
    del rcss_env.TASKS["my/Dribble-v0"]
    with pytest.raises(SystemExit, match="cannot import absent"):
        rcss("evaluate", "--env", "absent:my/Run-v0")
