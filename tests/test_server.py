"""Against the real server. Each server runs in a network namespace of its own, with loopback only."""

import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest

import rcss_baselines
from rcss_baselines.matches import play_matches
from rcss_baselines.speed import peers
from rcss_env import ServerError, read_game
from rcss_env.sb3 import make_vec_env
from rcss_env.server.link import Link
from rcss_env.sim import world as w
from registry import IDS, short

ID, REAL = "rcss/Dribble-v0", {"backend": "rcssserver"}
TURN, KICK = [0, 1, 0, 0, 0, 0.1, 0, 0], [0, 0, 1, 0, 0, 0, 0, 0]


def server_pid(env):
    return env.unwrapped.engine.backend.sessions[0].link.pid


def is_gone(pid, seconds=5):
    deadline = time.monotonic() + seconds
    while Path(f"/proc/{pid}").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return not Path(f"/proc/{pid}").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the backend is for Linux")
@pytest.mark.parametrize(
    ("program", "message"), [("/nowhere/rcssserver", "not a program"), ("/bin/true", "not a working")]
)
def test_a_missing_or_wrong_binary_says_what_to_install(monkeypatch, program, message):
    monkeypatch.setenv("RCSSSERVER", program)
    with pytest.raises(OSError, match=f"{message}.*github.com/rcsoccersim/rcssserver"):
        gym.make(ID, **REAL)


def test_without_noise_the_backends_play_the_same_episodes(server):
    keywords = {"noise": False, "player_types": [3, 5], "type_seed": 11, "ball_decay": 0.93}
    embedded, real = gym.make(ID, **keywords), gym.make(ID, **keywords, **REAL)
    policy = rcss_baselines.load(ID, "scripted", **keywords)
    for seed in range(3):
        (ours, info), (theirs, real_info) = embedded.reset(seed=seed), real.reset(seed=seed)
        while "outcome" not in info:
            action = policy.predict(ours)[0]
            (ours, *_, info), (theirs, *_, real_info) = embedded.step(action), real.step(action)
            np.testing.assert_allclose(ours, theirs, atol=2e-3)  # the last one too
        assert info == real_info


@pytest.mark.parametrize("env_id", IDS)
def test_every_task_runs_on_several_servers_at_once(server, env_id):
    env = make_vec_env(env_id, 2, seed=0, **short(env_id), **REAL)
    env.reset()
    finished = 0
    while finished < 4:
        observations, _, dones, infos = env.step(np.array([env.action_space.sample() for _ in range(2)]))
        assert all(env.observation_space.contains(one) for one in observations)
        assert [("outcome" in info) for info in infos] == dones.tolist()
        finished += dones.sum()
    env.close()


def test_shirts_and_goalies_are_always_the_same(server):
    env = pettingzoo.make("parallel", "rcss/Match-v0", **REAL)
    env.reset(seed=0)
    before = env.world.players.x.copy()
    env.step(dict.fromkeys(env.agents, 0))
    assert abs(env.world.players.x - before).max() < 1
    assert (env.world.players.status & w.GOALIE).nonzero()[0].tolist() == [0, 11]
    env.close()


def test_a_pause_loses_no_cycle_and_burns_no_core(server):
    env = gym.make(ID, opponents=0, **REAL)
    env.reset(seed=0)
    stat = Path(f"/proc/{server_pid(env)}/stat")
    for cycle in (1, 2):
        ticks = sum(map(int, stat.read_text().split()[13:15]))
        time.sleep(2)  # the server's own patience is 1.25 s
        assert sum(map(int, stat.read_text().split()[13:15])) - ticks <= 1
        env.step(TURN)
        assert env.unwrapped.world.state.time == cycle


def test_16_servers_start_at_once_beside_port_6000_and_differ_in_noise(server):
    def ball_after_a_kick(_):
        with gym.make(ID, **REAL) as env:
            env.reset(seed=0)
            return tuple(env.step(KICK)[0])

    with socket.socket(type=socket.SOCK_DGRAM) as squatter, ThreadPoolExecutor(16) as pool:
        with contextlib.suppress(OSError):  # someone else has it, which is as good
            squatter.bind(("127.0.0.1", 6000))
        assert len(set(pool.map(ball_after_a_kick, range(16)))) == 16


def test_opening_and_closing_leaks_nothing_and_leaves_home_alone(server, tmp_path, monkeypatch):
    (tmp_path / ".rcssserver").mkdir()
    (tmp_path / ".rcssserver" / "server.conf").write_text("this would stop the server from starting")

    def traces():
        children = [task.read_text() for task in Path("/proc/self/task").glob("*/children")]
        files = [
            *Path(tempfile.gettempdir()).glob("rcss-env-*"),
            *Path("/dev/shm").glob("*faketime*"),
            *tmp_path.rglob("*"),
        ]
        return "".join(children), len(os.listdir("/proc/self/fd")), sorted(files)

    gym.make(ID).reset()
    monkeypatch.setenv("HOME", str(tmp_path))
    before = traces()
    for _ in range(int(os.environ.get("RCSS_LEAK_ROUNDS", 5))):
        with gym.make(ID, **REAL) as env:
            env.reset()
            pid = server_pid(env)
        assert is_gone(pid, 0)
    assert traces() == before


def test_sigkill_leaves_no_child_behind(server):
    program = (
        f"import gymnasium, rcss_env; env = gymnasium.make({ID!r}, backend='rcssserver'); env.reset();"
        "print(env.unwrapped.engine.backend.sessions[0].link.pid, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as user:
        pid = int(user.stdout.readline())
        assert not is_gone(pid, 0)
        user.kill()
    assert is_gone(pid)


def test_a_dead_server_is_an_error_and_the_next_reset_works(server):
    env = gym.make(ID, **REAL)
    env.reset(seed=0)
    os.kill(server_pid(env), signal.SIGKILL)
    with pytest.raises(ServerError, match="has stopped"):
        env.step(TURN)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(TURN)
    env.reset()
    env.step(TURN)
    assert env.unwrapped.world.state.time == 1


def test_what_the_server_cannot_do_is_declared_and_refused(server):
    env = gym.make(ID, **REAL).unwrapped
    env.reset()
    assert env.capabilities == {"restores_state": False, "repeats_noise": False}
    for attempt in (env.get_state, lambda: pickle.dumps(env), lambda: env.reset(options={"stamina": 5})):
        with pytest.raises(NotImplementedError, match="not possible with the real server"):
            attempt()


def test_the_server_has_a_network_of_its_own(server):
    env = gym.make(ID, **REAL)
    env.reset()
    assert os.readlink(f"/proc/{server_pid(env)}/ns/net") != os.readlink("/proc/self/ns/net")


STRANGER = """
import socket, time, gymnasium, rcss_env.server.link as link, rcss_env.server.supervisor as supervisor
supervisor._enter_private_network()  # this stands for the host's network
link.allowed_networks = lambda: (False,)
env = gymnasium.make("rcss/Dribble-v0", backend="rcssserver", opponents=0).unwrapped
env.reset()
players, trainer, coach = env.engine.backend.sessions[0].link.ports
for port, text in [
    (players, "(init Them (version 19))"), (players, "(reconnect Left 1)"), (players, "(dispinit version 4)"),
    (trainer, "(init (version 19))"), (trainer, "(move (ball) 9 9)"), (coach, "(init Left (version 19))"),
]:
    stranger = socket.socket(type=socket.SOCK_DGRAM)
    stranger.settimeout(2)
    stranger.sendto(text.encode() + b"\\0", ("127.0.0.1", port))
    env.step([0, 1, 0, 0, 0, 0, 0, 0]), env.step([0, 1, 0, 0, 0, 0, 0, 0])
    print(stranger.recv(99).decode())
"""


def test_with_no_namespace_every_way_in_is_closed(server):
    # A process with threads cannot enter a user namespace.
    done = subprocess.run(
        [sys.executable, "-c", STRANGER], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, capture_output=True, text=True
    )
    assert [line[:6] for line in done.stdout.splitlines()] == ["(error"] * 6, done.stdout + done.stderr


def test_with_no_namespace_the_bare_server_is_not_timed(server, monkeypatch):
    launch, private = Link._launch, []

    def refused(link, job):
        private.append(job["private"])
        launch(link, job | {"server": ["true"]})
        return {"refused": True, "output": "the system allows no private network"}, []

    assert "rcssserver" not in peers.missing()
    monkeypatch.setattr(Link, "_launch", refused)
    assert "no private network" in peers.missing()["rcssserver"] and private == [True]


def test_a_real_episode_can_be_recorded(server, tmp_path):
    score = rcss_baselines.evaluate(rcss_baselines.load(ID, "scripted"), ID, 1, record=tmp_path, **REAL)
    assert len(read_game(tmp_path / "episode-0001.rcg")) == score.lengths[0] + 1


def test_an_outside_team_plays(helios):
    results = play_matches("strong", str(helios), 1, half_time=30, **REAL)
    assert results["possession"].min() > 0 and results["passes"].sum() > 0
