import gymnasium as gym
import numpy as np
import pytest

import rcss_baselines
from rcss_env.engine.actions import PARAMETERS

ID = "rcss/Dribble-v0"
WAIT, DASH = [0, 1, 0, 0, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 0]
AT_FEET = {"player": (0, 0, 0), "ball": (0.7, 0)}


def finish(action, options, **keywords):
    env = gym.make(ID, noise=False, **keywords)
    env.reset(seed=0, options=options)
    for steps in range(1, 300):
        *_, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            assert truncated == (info["outcome"] == "time") and info["is_success"] == (info["outcome"] == "reached")
            return info["outcome"], steps


@pytest.mark.parametrize(
    ("expected", "action", "options", "keywords"),
    [
        (("opponent_close", 1), WAIT, AT_FEET | {"opponents": [(-3, 0, 0)]}, {"opponents": 1, "close_distance": 3}),
        (("ball_taken", 1), WAIT, AT_FEET | {"opponents": [(2, 0, 180)]}, {"opponents": 1}),
        (("exhausted", 2), DASH, AT_FEET | {"stamina": 2500}, {}),
        (("ball_in_area", 3), WAIT, AT_FEET | {"ball": (1, 0, 1, 0)}, {"areas": [(3.5, -1, 9, 1)]}),
        (("away", 16), WAIT, AT_FEET | {"ball": (5, 0)}, {}),
        (("away", 4), WAIT, AT_FEET | {"ball": (5, 0)}, {"away_limit": 3}),
        (("out", 1), WAIT, {"ball": (0, 33.5, 0, 1)}, {}),
        (("time", 200), WAIT, AT_FEET, {}),
        (("reached", 2), DASH, {"player": (0, 0, 0), "ball": (0.8, 0, 0.6, 0)}, {"distance": 1}),
        (("away", 16), WAIT, AT_FEET | {"ball": (1, 0, 2, 0)}, {"distance": 5}),  # booting it over is no success
    ],
)
def test_outcomes(expected, action, options, keywords):
    assert finish(action, options, **({"opponents": 0} | keywords)) == expected


def test_observations_are_centred_on_the_player():
    env = gym.make(f"rcss_env:{ID}")
    observation, _ = env.reset(options={"player": (-10, 5, 90), "ball": (-10, 6), "opponents": [(0, 5, 180)]})
    seen = dict(zip(env.unwrapped.observation_names, observation, strict=True))
    expected = {"ball_ahead": 0.2, "ball_right": 0, "opponent_1_right": -2, "line_right": -1, "line_distance": 1.5}
    assert {name: seen[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_rewards_are_the_weighted_terms_and_the_world_is_readable():
    env = gym.make(ID, rewards={"progress": 2, "closeness": 0, "time": -1})
    env.reset(seed=0, options=AT_FEET | {"ball": (1, 0, 1, 0)})
    world = env.unwrapped.world
    reward = env.step(WAIT)[1]
    assert reward == pytest.approx(2 * (world.ball.x - 1) - 1)
    assert env.unwrapped.reward_terms["progress"] == pytest.approx(world.ball.x - 1)
    with pytest.raises(ValueError, match="read-only"):
        world.players.x[0] = 3


def test_sparse_rewards_pay_for_success_alone():
    score = rcss_baselines.evaluate(rcss_baselines.load(ID, "scripted"), ID, 200, rewards="sparse")
    assert (score.returns == score.successes).all() and 0 < score.successes.mean() < 1


def test_actions_out_of_range_are_clipped():
    def after(action):
        env = gym.make(ID)
        env.reset(seed=0)
        return env.step(action)[0].tolist()

    assert after([1e300, -9, 0, 50, -1e9, 0, 0, 0]) == after([1, -1, 0, 1, -1, 0, 0, 0])


def test_a_hybrid_action_names_its_command():
    env = gym.make(ID, actions="hybrid", noise=False)
    env.reset(options=AT_FEET)
    env.step((1, [0.5 * (name == "turn_angle") for name in PARAMETERS[:5]]))
    assert env.unwrapped.world.players.body[0] == pytest.approx(90)


def test_only_intercepting_is_allowed_away_from_the_ball():
    env = gym.make(ID, actions="skills")
    assert env.reset(options=AT_FEET)[1]["action_mask"].all()
    assert env.reset(options=AT_FEET | {"ball": (5, 0)})[1]["action_mask"].nonzero()[0].tolist() == [0]


@pytest.mark.parametrize(
    "options", [{"bal": (0, 0)}, {"ball": (0, np.nan)}, {"ball": (90, 0)}, {"ball": (40, 0)}, {"opponents": []}]
)
def test_bad_starts_are_refused_and_change_nothing(options):
    env = gym.make(ID)
    env.reset(seed=0)
    before = env.unwrapped.get_state()
    with pytest.raises(ValueError, match=r"ball|opponents|line"):
        env.reset(seed=1, options=options)
    assert (env.unwrapped.get_state().slots == before.slots).all()


@pytest.mark.parametrize("mode", ["continuous", "hybrid", "skills"])
def test_the_task_is_worth_learning(mode):
    def success(name):
        return rcss_baselines.evaluate(rcss_baselines.load(ID, name, actions=mode), ID, 1000, actions=mode).success

    assert success("random").high < 0.02
    assert success("straight").high < 0.3
    assert success("scripted").low > 0.9


def test_the_hard_defender_is_harder():
    policy = rcss_baselines.load(ID, "scripted", difficulty="hard")
    assert rcss_baselines.evaluate(policy, ID, 500, difficulty="hard").success.high < 0.5
