"""The rcss command: train, evaluate, watch and speed."""

import json
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from stable_baselines3 import PPO

import rcss_baselines
from rcss_baselines import cli, intervals
from rcss_baselines.runs import RunConfig, default_hyperparameters
from rcss_baselines.training import Trainer
from rcss_env.sb3 import make_vec_env

ID = "rcss/Dribble-v0"
SMALL = "--hyper", "n_envs=64", "--episodes", 50, "--json"


def test_train_saves_a_run_that_can_be_resumed_and_is_never_overwritten(rcss):
    first = json.loads(rcss("train", "--steps", 4096, "--set", "opponents=0", *SMALL))
    folder = Path(first["folder"])
    assert {"ppo", "random", "scripted"} <= first["scores"].keys()
    assert json.loads((folder / "config.json").read_text())["versions"].keys() >= {"numba", "torch"}
    assert Image.open(folder / "episodes.gif").n_frames > 10 and Image.open(folder / "curve.png").width > 500
    again = json.loads(rcss("evaluate", folder, "--episodes", 50, "--json"))
    assert again["scores"][str(folder)] == first["scores"]["ppo"]
    curve = (folder / "curve.csv").read_text()
    assert json.loads(rcss("train", "--resume", folder, "--steps", 8192, "--episodes", 9, "--json"))["steps"] == 8192
    assert (folder / "curve.csv").read_text().startswith(curve)
    with pytest.raises(SystemExit, match="not empty"):
        rcss("train", "--out", folder)


def test_a_recipe_that_starts_from_the_script_also_takes_raw_actions(rcss):
    small = "--set", "actions=continuous", "--set", "time_limit=5", "--hyper", "n_envs=64", "--episodes", 4
    assert json.loads(rcss("train", "rcss/CornerKick-v0", "--steps", 2048, *small, "--json"))["finished"]


def test_a_bad_configuration_leaves_no_folder(rcss):
    with pytest.raises(SystemExit, match="unknown keyword 'opponent'"):
        rcss("train", "--set", "opponent=2")
    assert not list(Path().iterdir())


def test_ctrl_c_keeps_the_work_and_training_learns(tmp_path):
    config = RunConfig(ID, "ppo", 0, {"actions": "skills"}, default_hyperparameters(ID, "ppo") | {"n_envs": 256})

    def interrupt(point):
        if point[0] > 300_000:
            os.kill(os.getpid(), signal.SIGINT)

    stopped = Trainer(config)
    assert not stopped.run(tmp_path, interrupt)
    resumed = Trainer(config)
    resumed.resume(tmp_path)
    assert resumed.model.num_timesteps == stopped.model.num_timesteps > 300_000
    saved = rcss_baselines.load(ID, tmp_path)
    assert rcss_baselines.evaluate(saved, ID, 300, actions="skills").success.low > 0.2
    observations = np.random.default_rng(0).normal(size=(50, 23)).astype("f")
    assert (
        resumed.model.predict(observations, deterministic=True)[0] == saved.predict(observations, deterministic=True)[0]
    ).all()
    with pytest.raises(ValueError, match="trained with actions='skills'"):
        rcss_baselines.load(ID, tmp_path, actions="continuous")
    with pytest.raises(ValueError, match="was made for rcss/Dribble-v0"):
        rcss_baselines.load("rcss/Match-v0", tmp_path)
    (tmp_path / "policy.npz").write_bytes((tmp_path / "policy.npz").read_bytes()[:-40])
    with pytest.raises(ValueError, match="not a usable"):
        rcss_baselines.load(ID, tmp_path)


def test_evaluate_takes_a_users_sb3_model_and_module(rcss):
    PPO("MlpPolicy", make_vec_env(ID)).save("mine")
    Path("my_policies.py").write_text(f"import rcss_baselines\nbest = rcss_baselines.load({ID!r}, 'scripted')")
    scores = json.loads(rcss("evaluate", "mine.zip", "my_policies:best", "scripted", "--episodes", 30, "--json"))[
        "scores"
    ]
    assert sum(scores["mine.zip"]["outcomes"].values()) == 30
    assert scores["my_policies:best"] == scores["scripted"]
    with pytest.raises(SystemExit, match="keywords that it was trained with"):
        rcss("evaluate", "mine.zip", "--set", "opponents=3")


def test_an_episodes_result_does_not_depend_on_how_many_are_played():
    policy = rcss_baselines.load(ID, "scripted")
    assert (
        rcss_baselines.evaluate(policy, ID, 1500).returns[:70] == rcss_baselines.evaluate(policy, ID, 70).returns
    ).all()


def test_intervals_match_published_values():
    assert intervals.rate(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe 1998
    assert intervals.mean(np.array([1.0, 2.0, 3.0])).high == pytest.approx(2 + 4.3027 / 3**0.5, abs=1e-3)


def test_watch_saves_a_video_once(rcss):
    rcss("watch", "--episodes", 1, "--out", "play.mp4")
    assert b"ftyp" in Path("play.mp4").read_bytes()[:16]
    with pytest.raises(SystemExit, match="exists already"):
        rcss("watch", "--out", "play.mp4")


def test_speed_reports_each_batch_beside_cartpole(rcss):
    report = json.loads(rcss("speed", "--quick", "--seconds", 0.02, "--worlds", 2, 32, "--json"))
    assert [row["actions"] for row in report["steps"]] == ["continuous", "hybrid", "skills"]
    assert all(row["make_vec 32"] > 0 < row["gym.make"] for row in report["steps"])
    assert [row["ratio"] == row["ours"] / row["theirs"] for row in report["peers"]] == [True] * 3


def test_speed_covers_every_interface_of_a_team_task(rcss):
    parts = "--only", "steps", "threads", "output"
    printed = rcss("speed", "rcss/Keepaway-v0", *parts, "--seconds", 0.01, "--worlds", 3, "--set", "takers=1")
    assert all(
        name in printed for name in ("gym.make", "make_vec 3", "SB3 3", "parallel", "aec", "rendered", "recorded")
    )


@pytest.mark.parametrize("command", cli._COMMANDS)
def test_help_describes_every_option(command):
    arguments = cli.app[command].assemble_argument_collection(parse_docstring=True)
    assert arguments and [argument.name for argument in arguments if not argument.parameter.help] == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("train --episodes 0", "--episodes must be above 0"),
        ("train --minutes=-1", "--minutes must be above 0"),
        ("train --hyper gamma=0,99", "gamma must be a number"),
        ("train --hyper n_epochs=0", "n_epochs must be a whole number"),
        ("evolve --generations 0", "--generations must be above 0"),
        ("evolve --resume .", "not a run of rcss evolve"),
        ("imitate --teacher scripted --effort 0", "--effort must be above 0"),
        ("corners --resume . --budget 5", "takes its settings from the run"),
        ("match --video m.avi --logs logs", "must end in .gif or .mp4"),
        ("match --set team=weak", "sets team itself"),
        (f"match {rcss_baselines.loading.shipped('rcss/BallHolder-v0')['ppo']}", "a team needs a policy for"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_written(rcss, words, said):
    with pytest.raises(SystemExit, match=said):
        rcss(*words.split())
    assert not os.listdir()


def test_evaluate_says_which_setting_it_plays(rcss):
    assert "difficulty=hard" in rcss("evaluate", "ppo-hard", "ppo", "--episodes", 5)
