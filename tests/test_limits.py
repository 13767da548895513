"""A full disk, inputs that are too large, and files that ask for more than they should."""

import gzip
import resource
from contextlib import contextmanager

import gymnasium as gym
import numpy as np
import pytest

from rcss_baselines import loading
from rcss_baselines.networks import NetworkPolicy
from rcss_env import Formation, Simulator, read_game, storage
from rcss_env.render.video import save_video
from rcss_env.render.viewer import SIZE
from rcss_env.server.settings import read_conf

ID = "rcss/Dribble-v0"


@contextmanager
def disk_full_at(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_keeps_the_old_file(tmp_path):
    policy, path = loading.load(ID, "ppo"), tmp_path / "policy.npz"
    policy.save(path)
    before = path.read_bytes()
    with pytest.raises(OSError, match=r"policy\.npz"), disk_full_at(1000):
        policy.save(path)
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("name", ["play.gif", "play.mp4"])
def test_a_full_disk_leaves_no_cut_video(tmp_path, name):
    frame = np.random.default_rng(0).integers(256, size=(*SIZE[::-1], 3), dtype=np.uint8)
    with pytest.raises(OSError, match=name), disk_full_at(10_000):
        save_video(tmp_path / name, [frame])
    assert not list(tmp_path.iterdir())


def test_a_log_that_lost_a_frame_never_gets_its_name(tmp_path):
    env = gym.make("rcss/Match-v0", record=tmp_path)
    env.reset(seed=0)
    env.step(0)
    with pytest.raises(OSError, match="episode-0001"), disk_full_at(50_000):
        for _ in range(100):
            env.step(0)
    env.reset()
    env.step(0)
    env.close()
    assert sorted(path.name for path in tmp_path.glob("*.rcg*")) == ["episode-0001.rcg.partial", "episode-0002.rcg"]


@pytest.mark.parametrize("make", [Simulator, lambda worlds: gym.make_vec("rcss/Match-v0", worlds)])
def test_a_huge_batch_is_refused(make):
    with pytest.raises(ValueError, match="must be a whole number from 1 to"):
        make(10**9)


def test_a_gzip_that_unpacks_to_64_gb_is_refused(tmp_path):
    (tmp_path / "huge.rcg.gz").write_bytes(gzip.compress(bytes(2**24)) * 4096)
    with pytest.raises(ValueError, match="more than 512 MB"):
        read_game(tmp_path / "huge.rcg.gz")


@pytest.mark.parametrize("read", [Formation.load, read_game, read_conf, storage.format_of])
def test_deep_nesting_is_refused(tmp_path, read):
    (tmp_path / "deep").write_text("[" * (read is read_game) + '{"a":[' * 100_000)
    with pytest.raises(ValueError, match="deep is not a usable"):
        read(tmp_path / "deep")


def test_a_policy_file_starts_no_program_and_imports_no_module(tmp_path, rcss):
    arrays, keywords = loading.load(ID, "ppo").arrays, {"opponent": "/bin/true", "backend": "rcssserver", "record": "x"}
    NetworkPolicy("rcss/Match-v0", keywords | {"left": 3}, arrays).save("theirs.npz")
    with pytest.warns(UserWarning, match="--set opponent="):
        assert loading.trained_on("theirs.npz") == ("rcss/Match-v0", {"left": 3})
    NetworkPolicy(f"json:{ID}", {}, arrays).save("module.npz")
    with pytest.raises(SystemExit, match=f"pass --env json:{ID}"):
        rcss("evaluate", "module.npz")
    assert "success" in rcss("evaluate", "module.npz", "--env", f"json:{ID}", "--episodes", 4)
