import json
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rcss_baselines
import rcss_env
from rcss_agents import RankWeightedLineup, RuleTablePolicy
from rcss_agents.evolution.methods import DefaultMethod, PaperMethod
from rcss_agents.evolution.trainer import Evolution, Settings
from rcss_baselines.matches import play_matches
from rcss_env.tasks.lineup import TRAITS

HOLDER, LINEUP = "rcss/BallHolder-v0", "rcss/Lineup-v0"
SMALL = "--population", 8, "--set", "half_time=30", "--fresh", 4, "--json"


def goals(policy, env_id, count, **keywords):
    extras = rcss_baselines.evaluate(policy, env_id, count, **keywords).extras
    return np.c_[extras["goals"], extras["conceded"]].tolist()


def test_a_table_plays_the_same_as_a_policy_and_compiled_into_a_team():
    table = RuleTablePolicy.random(3)
    assert goals(table, HOLDER, 6) == play_matches(table, "strong", 6, change_ends=False)["goals"].tolist()


def test_the_hand_written_holder_is_the_scripted_team():
    scripted = rcss_baselines.load(HOLDER, "scripted")
    ours, team = (
        goals(scripted, HOLDER, 8, half_time=60),
        play_matches("strong", "strong", 8, change_ends=False, half_time=60),
    )
    assert np.mean([a == b for a, b in zip(ours, team["goals"].tolist(), strict=True)]) > 0.7  # float32 can split a tie


def test_rules_are_in_the_papers_order():
    table, observation = RuleTablePolicy(np.ones(960)), np.zeros(144)
    table.genes[96 * 2 + 48 + 13] = 8  # the third field player, not near, area 13
    observation[:3] = 0.4, 0.26, 0
    assert table.predict(observation)[0] == 7
    observation[2] = 1
    assert table.predict(observation)[0] == 0


@given(st.integers(0, 999), st.sampled_from([RuleTablePolicy, RankWeightedLineup]))
def test_policies_survive_their_files(tmp_path_factory, seed, kind):
    path = tmp_path_factory.getbasetemp() / "genes.json"
    kind.random(seed).save(path)
    assert (rcss_baselines.load(kind.env_id, path).genes == kind.random(seed).genes).all()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [('" 1 ', '"13 ', "is 13, not one of 1 to 12"), ('" 1 ', '"', "not 6 rows of 8"),
     ('"near"', '"far"', "lacks 'near'"), ('"version": 1', '"version": 2', "version 2"), ("}\n }\n}", "", "Expecting")],
)  # fmt: skip
def test_a_damaged_table_is_refused_with_the_reason(tmp_path, old, new, reason):
    RuleTablePolicy(np.ones(960)).save(path := tmp_path / "table.json")
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(ValueError, match=reason):
        RuleTablePolicy.load(path)


@pytest.mark.parametrize(("preset", "types", "most"), [("today", 18, 1), ("2007", 7, 3)])
def test_line_ups_respect_the_limit_and_follow_the_weights(preset, types, most):
    env = gym.make(LINEUP, preset=preset, half_time=1)
    observation, _ = env.reset(seed=0)
    pool = rcss_env.player_types(int(env.unwrapped.world.state.type_seed), player_types=types)
    weights = np.zeros((10, 9))
    weights[9, list(TRAITS).index("kickable_margin")] = 3
    policy = RankWeightedLineup(weights, preset=preset)
    action = policy.predict(observation)[0]
    assert action[9] == pool.kickable_margin.argmax() and list(policy.choose(pool).values())[1:] == action.tolist()
    env.step(action)
    assert env.unwrapped.world.players.type.kickable_margin[10] == pool.kickable_margin.max()
    env.reset()
    env.step(np.full(10, types - 1))
    assert max(Counter(env.unwrapped.world.players.type.id[:11].tolist()).values()) == most


def test_a_line_up_from_a_users_log(data):
    game = rcss_env.read_game(data / "versions" / "v5.rcg.gz")
    assert len(set(RankWeightedLineup.random().choose(game).values())) == 11


def test_the_papers_operators():
    random, method = np.random.default_rng(0), PaperMethod(RuleTablePolicy, 4, mutation=0)
    parents = np.array([[1] * 960, [2] * 960])
    generation, seeds = method.breed(parents, random)
    assert (generation[:2] == parents).all() and len(set(seeds)) == 4
    assert (generation[2] + generation[3] == 3).all() and np.count_nonzero(np.diff(generation[2])) == 1
    kept = method.select(parents, generation, np.array([[1, 0], [2, 9], [1, 1], [2, 3]]))
    assert (kept == generation[[3, 1]]).all()
    children = PaperMethod(RuleTablePolicy, 4, mutation=0.24).breed(parents * 0 + 1, random)[0][2:]
    assert (children != 1).mean() == pytest.approx(0.22, abs=0.03) and set(children.ravel()) == set(range(1, 13))


@pytest.mark.parametrize(("genome", "best"), [(RuleTablePolicy, 7), (RankWeightedLineup, 2)])
def test_the_default_method_climbs_through_noise(genome, best):
    random, method = np.random.default_rng(0), DefaultMethod(genome, 100, rate=2)
    state = method.first_state(random)
    for _ in range(40):
        generation, _ = method.breed(state, random)
        merit = -abs(generation - best).mean(axis=1) if genome.ORDERED else 4 * (generation == best).mean(axis=1)
        state = method.select(state, generation, np.c_[merit + random.normal(size=100), np.zeros(100)])
    champion = method.champion(state)  # it began with none right: all 0, or all 1
    assert (abs(champion - best) <= genome.ORDERED).mean() > (0.85 if genome.ORDERED else 0.6)


@pytest.mark.parametrize(("target", "method"), [("strategy", "paper"), ("lineup", "default")])
def test_evolve_saves_a_champion_that_plays(rcss, target, method):
    report = json.loads(rcss("evolve", target, "--method", method, "--generations", 2, *SMALL))
    assert report["matches"] == 16 and len(report["fresh"]) >= 3
    assert {"policy.json", "policy.png", "curve.png"} <= {path.name for path in Path(report["folder"]).iterdir()}
    assert "fresh episodes" in rcss("evaluate", report["folder"], "--episodes", 2, "--set", "half_time=10")
    checkpoint = Path(report["folder"], "checkpoint.npz")
    checkpoint.write_bytes(checkpoint.read_bytes()[:300])
    with pytest.raises(SystemExit, match="not a usable evolution"):
        rcss("evolve", "--resume", report["folder"])


def test_after_sigkill_a_resumed_run_is_the_unbroken_one(rcss):
    words = "evolve", "strategy", "--generations", 12, *SMALL
    rcss(*words, "--out", "whole")
    with subprocess.Popen([sys.executable, "-m", "rcss_baselines", *map(str, words), "--out", "broken"]) as process:
        while not Path("broken/checkpoint.npz").exists() or len(Evolution.load("broken/checkpoint.npz").curve) < 1:
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    rcss("evolve", "--resume", "broken", "--fresh", 0)
    whole, broken = (Evolution.load(f"{name}/checkpoint.npz") for name in ("whole", "broken"))
    assert (
        (whole.state == broken.state).all() and whole.state.any() and (whole.curve[:, 3:] == broken.curve[:, 3:]).all()
    )


def test_wrong_settings_are_refused_at_once():
    with pytest.raises(ValueError, match="unknown team 'best'"):
        Evolution(Settings(opponents=["best"]))


def test_the_2007_preset_can_be_typed_on_the_command_line(rcss):
    short = "--set", "half_time=5", "--population", 4, "--generations", 1, "--fresh", 2
    rcss("evolve", "lineup", "--set", "preset=2007", *short, "--out", "old")
    chosen, _ = RankWeightedLineup.load("old/policy.json").predict(np.arange(63, dtype=np.float32))
    assert np.bincount(chosen).max() == 3


def test_a_champion_remembers_its_setting_and_a_run_cannot_shrink(rcss):
    rcss("evolve", "strategy", "--generations", 2, "--opponent", "weak", "--out", "run", *SMALL)
    assert re.search(r"half_time=\d+ opponent=weak", rcss("evaluate", "run", "--episodes", 2))
    with pytest.raises(SystemExit, match="has 2 already"):
        rcss("evolve", "--resume", "run", "--generations", 1)


def test_a_saved_table_keeps_the_keywords_that_a_file_can_hold(tmp_path):
    RuleTablePolicy.random(team_names=("a", "b"), team=object()).save(tmp_path / "table.json")
    assert RuleTablePolicy.load(tmp_path / "table.json").keywords == {"team_names": ["a", "b"]}
