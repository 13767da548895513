"""Shipped policies, the algorithms behind them, and `rcss benchmark`."""

import csv
import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize

from rcss_baselines import leaderboard, load, loading
from rcss_baselines.evaluation import evaluate
from rcss_baselines.runs import RunConfig, default_hyperparameters
from rcss_baselines.training import Trainer
from rcss_env.sb3 import make_vec_env
from registry import IDS

DRIBBLE, KEEPAWAY, HFO = "rcss/Dribble-v0", "rcss/Keepaway-v0", "rcss/HalfFieldOffense-v0"
SHIPPED = [(env_id, name) for env_id in IDS for name in loading.shipped(env_id)]


@pytest.mark.parametrize(("env_id", "name"), SHIPPED)
def test_a_shipped_policy_beats_random_play(env_id, name):
    keywords = loading.trained_on(name, env_id)[1]
    keywords.pop("rewards", None)
    episodes = {
        "rcss/Match-v0": 4,
        "rcss/BallHolder-v0": 24,
        "rcss/Lineup-v0": 40,
        "rcss/CornerFormation-v0": 4000,
    }.get(env_id, 500)
    ours, random = (evaluate(load(env_id, one, **keywords), env_id, episodes, **keywords) for one in (name, "random"))
    assert ours.returns.mean() > random.returns.mean()


def test_the_shipped_policies_are_small():
    assert 0 < sum(path.stat().st_size for path in loading.SHIPPED.rglob("*.*")) < 10e6


def test_a_policy_in_the_wrong_setting_is_refused():
    with pytest.raises(ValueError, match="trained with actions='continuous'"):
        load(DRIBBLE, "ppo", actions="skills")
    with pytest.raises(ValueError, match="made for rcss/Dribble-v0"):
        load(KEEPAWAY, loading.shipped(DRIBBLE)["ppo"])
    with pytest.raises(ValueError, match="observation_space"):
        evaluate(load(DRIBBLE, "ppo"), DRIBBLE, 4, opponents=2)
    with pytest.raises(ValueError, match="trained for 2 v 1, not 1 v 2"):
        evaluate(load(HFO, "ppo-2v1"), HFO, 4, attackers=1, defenders=2)


@pytest.mark.parametrize(
    ("env_id", "algorithm"), [(DRIBBLE, "sac"), (KEEPAWAY, "dqn"), (KEEPAWAY, "ppo"), ("rcss/Lineup-v0", "ppo")]
)
def test_plain_arrays_act_as_the_sb3_model_does(env_id, algorithm):
    hyperparameters = default_hyperparameters(env_id, algorithm) | {"n_envs": 400}
    hyperparameters.pop("init", None)
    trainer = Trainer(RunConfig(env_id, algorithm, 0, {}, hyperparameters))
    observations = trainer.env.reset()
    theirs, ours = (one.predict(observations, deterministic=True)[0] for one in (trainer.model, trainer.policy()))
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_team_has_the_same_rows_in_both_batches():
    batch, sb3 = gym.make_vec(KEEPAWAY, 2, controlled="left"), make_vec_env(KEEPAWAY, 2, seed=5, controlled="left")
    assert batch.num_envs == sb3.num_envs == 6
    np.testing.assert_array_equal(batch.reset(seed=5)[0], sb3.reset())
    for ours, theirs in zip(batch.step([0] * 6)[:2], sb3.step([0] * 6)[:2], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)
    assert len(evaluate(load(KEEPAWAY, "random"), KEEPAWAY, 7, controlled="left").returns) == 7


def test_equal_policies_are_seldom_called_different():
    random = np.random.default_rng(0)
    same, apart = (
        np.mean([leaderboard.differs(*(random.random((2, 300)) < [[0.5], [0.5 + gap]]), 1) for _ in range(1000)])
        for gap in (0, 0.2)
    )
    assert 0.02 < same < 0.075 and apart > 0.98


def test_the_benchmark_sets_your_policy_beside_the_shipped_ones(rcss):
    Path("=mine.npz").write_bytes(loading.shipped(DRIBBLE)["ppo"].read_bytes())
    rows = {
        row["policy"]: row for row in json.loads(rcss("benchmark", "=mine.npz", "--episodes", 200, "--json"))["rows"]
    }
    assert rows["=mine.npz"]["return"] == rows["ppo"]["return"]
    assert rows["random"]["success_differs"] and not rows["=mine.npz"]["success_differs"]
    first = Path("runs/benchmark-1")
    assert "'=mine.npz" in [row["policy"] for row in csv.DictReader((first / "benchmark.csv").read_text().splitlines())]
    assert (first / "benchmark.png").stat().st_size > 5000
    with pytest.raises(SystemExit, match="only results from --backend rcssserver"):
        rcss("benchmark", "=mine.npz", "--beside", first / "benchmark.json")
    Path("real.json").write_text((first / "benchmark.json").read_text().replace("embedded", "rcssserver"))
    rcss("benchmark", "=mine.npz", "--episodes", 20, "--beside", "real.json")
    assert "of 200 |" in Path("runs/benchmark-2/benchmark.md").read_text()
    for words, said in [(("=mine.npz", "--env", KEEPAWAY), "made for rcss/Dribble"), (("gone",), "no file or folder")]:
        with pytest.raises(SystemExit, match=said):
            rcss("benchmark", *words)
    assert not Path("runs/benchmark-3").exists()


def test_defaults_that_are_written_out_make_no_new_setting():
    own = [("mine", f"rcss_env:{KEEPAWAY}", {"keepers": 3, "actions": "skills"}), ("wide", KEEPAWAY, {"width": 30})]
    usual, _, wide = leaderboard.cases([KEEPAWAY], own)
    assert usual.policies == ["random", "hold", "scripted", "ppo", "mine"]
    assert wide.policies == ["random", "hold", "scripted", "wide"]
    assert (usual.keywords, wide.keywords) == ({}, {"width": 30})
    assert loading.available(f"rcss_env:{KEEPAWAY}") == loading.available(KEEPAWAY)


def test_an_off_policy_sb3_model_plays(rcss):
    DQN("MlpPolicy", gym.make(KEEPAWAY)).learn(20).save("dqn")
    assert "dqn.zip" in rcss("benchmark", "dqn.zip", "--env", KEEPAWAY, "--episodes", 5)


def test_a_normalised_sb3_model_needs_its_statistics_and_uses_them(tmp_path):
    env = VecNormalize(make_vec_env(DRIBBLE, 8))
    model = PPO("MlpPolicy", env, n_steps=16, n_epochs=1).learn(100)
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match=r"model\.vecnormalize\.pkl"):
        load(DRIBBLE, tmp_path / "model.zip")
    env.training = False
    env.save(tmp_path / "model.vecnormalize.pkl")
    theirs = model.predict(env.reset(), deterministic=True)[0]
    ours = load(DRIBBLE, tmp_path / "model.zip").predict(env.get_original_obs(), deterministic=True)[0]
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize(
    "source",
    [
        "def policy(observation): return 0",
        "class policy:\n def predict(self, observation): return 0, None",
        "class policy:\n def predict(self, observation, **_): return observation[:, 0] * 0",
    ],
)
def test_a_policy_of_the_wrong_form_is_told_the_right_one(rcss, source):
    name = f"wrong_{len(source)}"
    Path(f"{name}.py").write_text(source)
    with pytest.raises(SystemExit, match=r"takes a batch and returns \(actions, state\)"):
        rcss("evaluate", f"{name}:policy", "--env", KEEPAWAY, "--episodes", 2)
