"""Keepaway and Half Field Offense."""

import gymnasium as gym
import numpy as np
import pytest

from rcss_baselines import load
from rcss_baselines.evaluation import evaluate

KEEPAWAY, HFO = "rcss/Keepaway-v0", "rcss/HalfFieldOffense-v0"


def naive_keepaway_state(players, me, keepers):
    """The standard state variables, in metres and degrees."""
    spots = np.column_stack((players.x, players.y))
    here = spots[me]

    def nearest_first(indices):
        return sorted((spots[i] for i in indices if i != me), key=lambda spot: np.linalg.norm(spot - here))

    def angle(a, b):
        a, b = a - here, b - here
        return np.degrees(np.arccos(np.clip(a @ b / np.linalg.norm(a) / np.linalg.norm(b), -1, 1)))

    mates, takers = nearest_first(range(keepers)), nearest_first(range(keepers, len(spots)))
    metres = [np.linalg.norm(here), *(np.linalg.norm(spot - here) for spot in mates + takers)]
    metres += [np.linalg.norm(spot) for spot in mates + takers]
    metres += [min(np.linalg.norm(mate - taker) for taker in takers) for mate in mates]
    return np.array(metres), np.array([min(angle(mate, taker) for taker in takers) for mate in mates])


@pytest.mark.parametrize(("keepers", "takers", "width"), [(3, 2, 13), (4, 3, 19)])
def test_keepaway_has_the_standard_state_variables(keepers, takers, width):
    env = gym.make(KEEPAWAY, keepers=keepers, takers=takers, length=25, width=25).unwrapped
    env.reset(seed=1)
    env.action_space.seed(1)
    assert env.observation_space.shape == (width,)
    for _ in range(60):
        observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
        metres, degrees = naive_keepaway_state(env.world.players, env.engine.controlled()[0][0], keepers)
        np.testing.assert_allclose(observation, [*metres * 0.1, *degrees * 0.02], atol=2e-3)
        if terminated or truncated:
            env.reset()


def test_takers_never_dither_before_a_keeper_who_only_holds():
    assert evaluate(load(KEEPAWAY, "hold"), KEEPAWAY, 500).returns.max() < 15


def test_a_keepaway_return_is_the_episodes_length_in_seconds():
    env = gym.make(KEEPAWAY).unwrapped
    env.reset(seed=2)
    began, total, terminated = env.world.state.time, 0.0, False
    while not terminated:
        _, reward, terminated, _, info = env.step(0)
        total += reward
    assert info["outcome"] in ("taken", "out")
    assert total == pytest.approx((env.world.state.time - began) / 10, abs=1e-4)


def test_the_hand_coded_keeper_outlasts_random_play_and_holding():
    seconds = {
        name: evaluate(load(KEEPAWAY, name), KEEPAWAY, 300).returns.mean() for name in ("random", "hold", "scripted")
    }
    assert seconds["scripted"] > 1.5 * max(seconds["random"], seconds["hold"])


def test_keepers_who_are_not_controlled_follow_the_hand_coded_rule():
    one, every = (evaluate(load(KEEPAWAY, "scripted"), KEEPAWAY, 200, controlled=who) for who in ("left_2", "left"))
    np.testing.assert_array_equal(one.returns, every.returns)


def test_the_servers_own_parameters_size_the_box():
    ours, theirs = (
        evaluate(load(KEEPAWAY, "scripted"), KEEPAWAY, 20, **box).returns
        for box in ({"length": 30, "width": 25}, {"keepaway_length": 30, "keepaway_width": 25})
    )
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(("keywords", "said"), [({"ball_x_min": 0.6}, "above ball_x_max"), ({"goalie": "no"}, "True")])
def test_half_field_offense_refuses_what_it_would_misread(keywords, said):
    with pytest.raises(ValueError, match=said):
        gym.make(HFO, **keywords)


def test_half_field_offense_starts_as_hfo_does():
    env = gym.make_vec(HFO, 500, attackers=3, defenders=2)
    env.reset(seed=0)
    ball, players = env.world.ball, env.world.players
    assert -0.5 < ball.x.min() < 1 and 9.5 < ball.x.max() < 11 and np.abs(ball.y).max() < 27.7
    assert (players.x[:, 3] > 51.5).all() and (np.abs(players.y[:, 3]) < 1).all()
    assert (players.x[:, 4] > 41.5).all()


def test_an_untouched_ball_ends_the_episode():
    env = gym.make(HFO, defenders=0, actions="hybrid", untouched_time=7)
    env.reset(seed=3)
    ends = [env.step((1, np.zeros(7, np.float32)))[2:] for _ in range(8)]
    assert [terminated for terminated, _, _ in ends] == [False] * 7 + [True]
    assert ends[-1][2]["outcome"] == "untouched"


def test_a_goalie_stops_some_of_what_an_empty_goal_does_not():
    empty, kept = (evaluate(load(HFO, "scripted", defenders=count), HFO, 600, defenders=count) for count in (0, 1))
    assert "captured" not in empty.outcomes and "captured" in kept.outcomes
    assert empty.success.mean > kept.success.mean > 0.5
