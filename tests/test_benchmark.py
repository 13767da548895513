"""Shipped policies, the algorithms behind them, and `rcss benchmark`."""

import csv
import json
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from rcss_baselines import leaderboard, load, loading
from rcss_baselines.evaluation import evaluate
from rcss_baselines.runs import RunConfig, default_hyperparameters
from rcss_baselines.training import Trainer
from rcss_env.sb3 import make_vec_env
from registry import IDS

DRIBBLE, KEEPAWAY = "rcss/Dribble-v0", "rcss/Keepaway-v0"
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
    rcss("benchmark", "=mine.npz", "--episodes", 20, "--beside", first / "benchmark.json")
    assert "of 200 |" in Path("runs/benchmark-2/benchmark.md").read_text()
