"""The scripted team, Match and CornerKick, PettingZoo, and opponents."""

import copy
import json
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import TerminateIllegalWrapper

import rcss_baselines
from rcss_baselines import intervals
from rcss_baselines.matches import play_matches
from rcss_env import Formation, read_game
from rcss_env.sb3 import make_vec_env
from rcss_env.team.agent import SKILL_NAMES
from registry import TEAM_MODES, short

MATCH, CORNER = "rcss/Match-v0", "rcss/CornerKick-v0"


@pytest.mark.parametrize(("env_id", "mode"), TEAM_MODES)
def test_pettingzoos_own_tests(env_id, mode):
    def make(kind="parallel"):
        return pettingzoo.make(kind, env_id, actions=mode, **short(env_id))

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "Action space for each agent probably")  # its view of any Tuple
        parallel_api_test(make(), 80)
        parallel_seed_test(make, 80)
        api_test(make("aec"), 40)
    env = make()
    env.reset(seed=0)
    assert env.state_space.contains(env.state())


def test_any_players_can_be_agents_and_the_sides_see_alike():
    env = pettingzoo.make("parallel", MATCH, controlled=["right_7", "left_7"], noise=False)
    observations, _ = env.reset(seed=0)
    assert env.agents == ["left_7", "right_7"]
    differ = {
        name for name, a, b in zip(env.observation_names, *observations.values(), strict=True) if abs(a - b) > 1e-6
    }
    assert differ <= {"our_restart", "their_restart", "our_ball", "first_to_ball"}
    before = env.world.players.x.copy()
    for _ in range(3):
        env.step(dict.fromkeys(env.agents, SKILL_NAMES.index("run_180")))
    moved = env.world.players.x - before
    assert moved[6] == pytest.approx(-moved[17]) and moved[6] < -1
    with pytest.raises(ValueError, match="right_7: the action is 99"):
        env.step({"left_7": 0, "right_7": 99})
    with pytest.raises(ValueError, match="one action for each"):
        env.step({"left_7": 0})


def test_sb3s_team_form_is_pettingzoos_agents_side_by_side():
    batch, zoo = (
        make_vec_env(CORNER, 2, seed=4, controlled="all", attackers=3, defenders=2),
        pettingzoo.make("parallel", CORNER, controlled="all", attackers=3, defenders=2),
    )
    assert (batch.reset()[5:] == list(zoo.reset(seed=5)[0].values())).all()
    while zoo.agents:
        _, rewards, dones, infos = batch.step(np.zeros(10, int))
        _, expected, _, _, expected_infos = zoo.step(dict.fromkeys(zoo.agents, 0))
        assert rewards[5:] == pytest.approx(list(expected.values())) and rewards[5] == -rewards[9]
    assert (
        dones[5:].all() and infos[5]["is_success"] != infos[9]["is_success"] == expected_infos["right_2"]["is_success"]
    )


def test_self_play_looks_like_helios_base_and_favours_no_side():
    results = play_matches("strong", "strong", 150, change_ends=False)
    for name, helios in (("goals", 6.2), ("passes", 150), ("turnovers", 29)):
        assert helios / 2 < results[name].sum(axis=1).mean() < helios * 2, name
    assert abs((results["goals"] @ [1, -1]).mean()) < 0.6
    assert all(results[name].sum() > 0 for name in ("corners", "kick_ins", "goal_kicks", "fouls"))


@pytest.mark.parametrize(("better", "worse"), [("strong", "medium"), ("medium", "weak")])
def test_strengths_are_in_order(better, worse):
    assert intervals.mean(play_matches(better, worse, 40)["goals"] @ [1, -1]).low > 0


@pytest.mark.parametrize(("left", "right"), [(1, 1), (2, 5), (11, 3)])
def test_small_teams_play_to_the_end(left, right):
    results = play_matches(
        "strong:4-4-2", "strong:3-5-2", 4, left=left, right=right, half_time=100, player_types=range(left + right)
    )
    assert results["possession"].sum() > 4 * 1000 and results["goals"].sum() > 0


def test_the_team_takes_its_restarts_and_saves_its_recovery(rcss):
    report = json.loads(rcss("match", "--games", 1, "--logs", "logs", "--json"))
    game = read_game("logs/episode-0001.rcg")
    assert game.score[-1].tolist() == report["scores"][0] and game.mode[-1] == "time_over"
    changes = np.flatnonzero(game.mode[1:] != game.mode[:-1])
    assert np.diff(changes)[game.mode[changes[1:]] != "play_on"].max() < 100  # no drop ball
    assert np.median(game.players.recovery[-1]) == 1


def test_a_policy_can_be_the_opponent():
    def ball(opponent, **keywords):
        env = gym.make(MATCH, opponent=opponent, **keywords)
        env.reset(seed=0)
        return [env.step(0)[0][10] for _ in range(200)]

    scripted = rcss_baselines.load(MATCH, "scripted")
    assert ball(scripted) == ball(scripted, opponent_moves="all") == ball("strong")
    assert ball(rcss_baselines.load(MATCH, "random")) != ball("strong")
    with pytest.raises(ValueError, match="only with backend"):
        gym.make(MATCH, opponent="/bin/true -t Them")
    with pytest.raises(ValueError, match="unknown team 'strnog'"):
        gym.make(MATCH, opponent="strnog")


def test_a_corner_starts_from_the_users_formations_mirrored_if_need_be(tmp_path):
    spots = np.c_[np.linspace(-50, -30, 11), np.linspace(-10, 10, 11)]
    Formation([(-51.5, 33)], [spots]).save(tmp_path / "defence.conf")
    for corner, flank in (("top", -1), ("bottom", 1)):
        env = gym.make(CORNER, defence=tmp_path / "defence.conf", corner=corner, formation="short")
        env.reset(seed=0)
        world = env.unwrapped.world
        assert (world.ball.x, world.ball.y) == (51.5, 33 * flank)
        np.testing.assert_allclose(np.c_[-world.players.x, flank * world.players.y][11:], spots, atol=4.5)
    with pytest.raises(ValueError, match="not an attacking corner plan"):
        gym.make(CORNER, formation=tmp_path / "defence.conf")


def test_corner_outcomes_and_what_counts_as_success():
    policy = rcss_baselines.load(CORNER, "scripted")
    goals, shots = (
        rcss_baselines.evaluate(policy, CORNER, 1500, success=kind, time_limit=70) for kind in ("goal", "shot")
    )
    assert set(goals.outcomes) == {"goal", "cleared", "caught", "out", "foul", "time"}
    assert (goals.successes == (goals.outcomes == "goal")).all()
    assert (shots.successes >= goals.successes).all() and shots.successes.sum() > goals.successes.sum()


def test_agents_in_turn_play_the_parallel_game_and_need_a_reset():
    turns, together = (pettingzoo.make(kind, CORNER, attackers=3, defenders=2) for kind in ("aec", "parallel"))
    for call in (turns.last, turns.agent_iter, lambda: turns.step(0)):
        with pytest.raises(gym.error.ResetNeeded):
            call()
    turns.reset(seed=3)
    observations, _ = together.reset(seed=3)
    for name in turns.agent_iter():
        observation, _, terminated, truncated, _ = turns.last()
        assert (observation == observations[name]).all() and (terminated or truncated) == (not together.agents)
        turns.step(None if terminated or truncated else 0)
        if together.agents and name == together.agents[-1]:
            observations, *_ = together.step(dict.fromkeys(together.agents, 0))
    assert not together.agents
    with pytest.raises(gym.error.ResetNeeded):
        turns.step(None)


def test_agents_in_turn_can_go_back_to_a_state_and_take_pettingzoos_wrappers():
    env = TerminateIllegalWrapper(pettingzoo.make("aec", CORNER, attackers=3, max_episode_steps=4), -7)
    env.reset(seed=0)
    state, first = env.unwrapped.get_state(), env.last()[0]
    for _ in env.agent_iter():
        env.step(None if any(env.last()[2:4]) else 0)
    assert env.unwrapped.engine.cycles() == 4 and "shot" in env.unwrapped.reward_terms
    env.unwrapped.set_state(state)
    assert (env.last()[0] == first).all() and (copy.deepcopy(env.unwrapped).last()[0] == first).all()
    env.step(env.unwrapped.action_masks()["left_1"].argmin())
    assert env.rewards["left_1"] == -7 and all(env.terminations.values())


def test_a_matchs_logs_name_the_teams_at_either_end(rcss):
    rcss("match", "strong:4-4-2", "weak", "--games", 2, "--logs", "logs", "--set", "half_time=2")
    teams = [read_game(path).teams for path in sorted(Path("logs").glob("*.rcg"))]
    assert teams == [("strong-4-4-2", "weak"), ("weak", "strong-4-4-2")]
    with pytest.raises(ValueError, match="team_names"):
        gym.make(MATCH, team_names=("a) (b", "c"))


def test_a_team_policy_moves_its_whole_side_at_either_end():
    policy, sizes = rcss_baselines.load(MATCH, "ppo-team"), []
    predict = policy.predict
    policy.predict = lambda observations, **named: sizes.append(len(observations)) or predict(observations, **named)
    assert play_matches(policy, "strong", 4, left=3, right=3, half_time=2)["goals"].shape == (4, 2)
    assert set(sizes) == {2 * 3}
    with pytest.raises(ValueError, match="trained for 3 v 3, not 4 v 2"):
        play_matches("strong", policy, 1, left=2, right=4)
