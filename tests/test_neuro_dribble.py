import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3.common.evaluation import evaluate_policy

import rcss_baselines
from rcss_agents import NeuroDribblePolicy
from rcss_agents.neuro_dribble import learning
from rcss_agents.neuro_dribble.examples import from_play, mirrored
from rcss_agents.neuro_dribble.finding import find_dribbles
from rcss_baselines.matches import play_matches
from rcss_env.sb3 import make_vec_env
from rcss_env.sim import world as w
from rcss_env.skills.imitated import INPUTS

ID, EMPTY = "rcss/Dribble-v0", {"opponents": 0, "distance": 20}


@pytest.fixture(scope="module")
def teacher():
    return rcss_baselines.load(ID, "scripted", **EMPTY)


@pytest.fixture(scope="module")
def paper(teacher):
    return learning.learn_from_play(teacher, "paper", effort=0.4, noise=False, **EMPTY)


@pytest.fixture(scope="module")
def pupil(teacher):
    return learning.learn_from_play(teacher, effort=0.25, **EMPTY).policy


def test_the_papers_method_learns_the_scripted_dribble(paper, teacher):
    ours, theirs = (rcss_baselines.evaluate(one, ID, 300, noise=False, **EMPTY) for one in (paper.policy, teacher))
    assert ours.success.mean > 0.95 and ours.lengths[ours.successes].mean() < theirs.lengths.mean() / 0.9
    assert [[type(layer).__name__ for layer in net] for net in paper.networks.values()] == [
        ["Linear", "Sigmoid"] * 2
    ] * 3


def test_its_procedure_stops_the_ball_turns_and_goes_as_pytorch_says(paper):
    env = gym.make(ID, noise=False, **EMPTY)
    observation, _ = env.reset(options={"player": (0, 0, 90), "ball": (0, 0.7, 0.1, 0)})
    world, state, commands = env.unwrapped.world, None, []
    for _ in range(12):
        action, state = paper.policy.predict(observation, state)
        observation = env.step(action)[0]
        commands.append((world.players.command.kind[0], world.players.command.angle[0], world.ball.vx))
    assert commands[0][::2] == (w.KICK, pytest.approx(0, abs=1e-5)) and commands[1][0] == w.TURN
    assert {kind for kind, *_ in commands[2:]} == {w.DASH, w.KICK}
    sensed = {
        "way_right": -1,
        "way_angle": -0.5,
        "ball_ahead": 0.7,
        "ball_distance": 0.7,
        "kickable": 1,
        "next_ahead": 0.7,
    }
    factor, offset = paper.policy.arrays["turn.scale"]
    output = paper.networks["turn"](torch.tensor([float(sensed.get(name, 0)) for name in INPUTS])).item()
    assert commands[1][1] == pytest.approx((output * factor + offset).item(), abs=0.01)


def test_each_world_has_its_own_state_under_sb3(paper, tmp_path):
    paper.policy.save(tmp_path / "policy.npz")
    loaded = NeuroDribblePolicy.load(tmp_path / "policy.npz")
    env = make_vec_env(ID, 8, seed=0, noise=False, rewards="sparse", **EMPTY)
    assert evaluate_policy(loaded, env, 48)[0] > 0.9


def test_mirroring_is_the_same_play_seen_in_a_mirror(teacher):
    examples = from_play(teacher, None, 30, 0)
    flipped = mirrored(examples)
    assert (mirrored(flipped) == examples).all()
    turns = flipped[flipped["kind"] == w.TURN]
    at_the_ball = turns[turns["inputs"][:, INPUTS.index("kickable")] > 0]
    np.testing.assert_allclose(at_the_ball["effect"][:, 0], 180 * at_the_ball["inputs"][:, 2], atol=0.01)


def test_it_can_dribble_for_a_team(pupil):
    with_it, without = (play_matches(team, "strong", 6, half_time=150) for team in (pupil, "strong"))
    assert (with_it["possession"] != without["possession"]).any() and with_it["goals"][:, 0].sum() > 0


def test_ppo_can_start_from_it_and_does_not_undo_it(pupil, rcss):
    pupil.save("pupil.npz")
    empty = "--set", "opponents=0", "--set", "distance=20"
    report = json.loads(rcss("train", "--init", "pupil.npz", "--steps", 130_000, "--episodes", 200, *empty, "--json"))
    assert report["scores"]["ppo"]["success"]["low"] > 0.7


def test_it_learns_helios_bases_dribble_from_logs(data, rcss):
    report = json.loads(rcss("imitate", data / "games", "--effort", 0.4, "--episodes", 300, "--json"))
    assert report["found"]["median_speed"] == pytest.approx(0.55, abs=0.02)
    assert report["pupil"]["completed_at_0.5_m_a_cycle_or_more"]["mean"] > 0.9
    assert max(report["held_out_error_against_the_mean"].values()) < 0.75
    agreement = report["inferred_against_logged_commands"]
    assert agreement["same_kind"] > 0.99 and agreement["kick_angle_error"] < 5 and agreement["dash_power_error"] < 1
    assert {path.name for path in Path(report["folder"]).glob("*.png")} == {"runs.png", "curves.png", "actions.png"}


def test_dribbles_by_team_and_shirt_with_or_without_commands(tmp_path):
    play_matches("strong", "strong", 1, record=tmp_path)
    both, left, right = (find_dribbles([tmp_path], team) for team in (None, "LEFT", "right"))
    assert len(left.paths) + len(right.paths) == len(both.paths) > 20
    assert all(np.median([path[-1, 0] - path[0, 0] for path in found.paths]) > 0 for found in (left, right))
    assert 0 < len(find_dribbles([tmp_path], shirt=11).paths) < len(both.paths)
    (tmp_path / "episode-0001.rcl").unlink()
    inferred = find_dribbles([tmp_path])
    assert not inferred.agreement and (inferred.examples["kind"] == both.examples["kind"]).all()
    with pytest.raises(ValueError, match=r"no dribbles by Brazil in 1 log.*Left"):
        find_dribbles([tmp_path], "Brazil")
