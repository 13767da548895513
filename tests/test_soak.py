"""Random and extreme actions in every task, under odd parameters. RCSS_SOAK_STEPS=100000000 is the long run."""

import gc
import os
import signal
import time
from pathlib import Path
from typing import get_args

import gymnasium as gym
import numpy as np
import pytest

from rcss_env import ServerError
from rcss_env.jit import Within
from rcss_env.registry import task_of
from rcss_env.sim.params import Params
from registry import MODES

STEPS = int(os.environ.get("RCSS_SOAK_STEPS", 160_000)) // len(MODES)
WORLDS = 32 if STEPS < 10**6 else 96
EXTREMES = np.array([-3e38, -1e9, -1, -1e-30, 0, 1e-30, 1, 1e9, 3e38], np.float32)
RANGES = {name: get_args(hint)[1] for name, hint in Params.hints().items() if get_args(hint)}
RANGES = {name: note for name, note in RANGES.items() if isinstance(note, Within) and "half" not in name}
SIZES = {
    "rcss/Dribble-v0": {"opponents": (0, 11), "distance": (1, 80)},
    "rcss/CornerKick-v0": {"attackers": (2, 11), "defenders": (0, 11)},
    "rcss/CornerFormation-v0": {"attackers": (2, 11), "defenders": (0, 11)},
    "rcss/Match-v0": {"left": (1, 11), "right": (1, 11), "half_time": (1, 30), "nr_normal_halfs": (1, 3)},
    "rcss/BallHolder-v0": {"left": (1, 11), "right": (1, 11), "half_time": (1, 30)},
    "rcss/Lineup-v0": {"half_time": (1, 1)},
    "rcss/Keepaway-v0": {"keepers": (2, 11), "takers": (1, 11), "length": (10, 100), "time_limit": (1, 300)},
    "rcss/HalfFieldOffense-v0": {"attackers": (1, 10), "defenders": (0, 11), "offense_on_ball": (0, 12)},
}


pytestmark = pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="memory is measured through Linux")


def odd_keywords(env_id, random):
    """Any team sizes, with up to six server parameters at an end of their range or far from their default."""
    keywords = {name: int(random.integers(low, high + 1)) for name, (low, high) in SIZES[env_id].items()}
    for name in random.choice(list(RANGES), random.integers(7), replace=False).tolist():
        low, high, usual = RANGES[name].low, RANGES[name].high, getattr(Params, name)
        keywords[name] = type(usual)(np.clip(random.choice([low, high, usual / 10, usual * 3]), low, high))
    if keywords.get("effort_min", 0.6) > keywords.get("effort_init", 1):
        keywords["effort_min"] = keywords.get("effort_init", 1)
    if env_id == "rcss/Dribble-v0":
        keywords["min_stamina"] = 0
    if task_of(env_id).has_teams and random.random() < 0.5:
        keywords["controlled"] = "all" if task_of(env_id).right_is_playable else "left"
    return keywords


def wild_actions(space, random):
    if isinstance(space, gym.spaces.Tuple):
        return tuple(wild_actions(part, random) for part in space)
    if isinstance(space, gym.spaces.MultiDiscrete):
        return random.integers(space.nvec)
    if space.dtype.kind == "i":
        return space.sample()
    share = random.choice([0, 0.3, 1])
    return np.where(random.random(space.shape) < share, random.choice(EXTREMES, space.shape), space.sample())


def is_bound_to_end(env):
    """In a match, each cycle moves the clock or is one of a stoppage's 51, and the clock stops at full time."""
    task, state, cycles = env.task, env.world.state, env.engine.cycles()
    if not task.timed:
        return cycles.max() <= task.time_limit
    full_time = 10 * task.params.half_time * task.params.nr_normal_halfs + 3  # each late stoppage adds a cycle
    return state.time.max() <= full_time and (cycles <= 52 * state.time + 51).all() and state.stopped.max() <= 51


def soak(env_id, mode, steps, random):
    keywords = odd_keywords(env_id, random)
    env = gym.make_vec(env_id, WORLDS, actions=mode, threads=1, **keywords)
    env.action_space.seed(int(random.integers(2**31)))
    choices = [wild_actions(env.action_space, random) for _ in range(13)]
    env.reset(seed=int(random.integers(2**31)))
    for k in random.integers(len(choices), size=steps):
        observations, rewards, *_ = env.step(choices[k])
        # An observation that is NaN would be cut to its bound, so the world itself is looked at too.
        bodies = [part[name] for part in (env.world.ball, env.world.players) for name in ("x", "y", "vx", "vy")]
        assert all(np.isfinite(values).all() for values in (rewards, env.world.players.stamina, *bodies)), keywords
        assert env.observation_space.contains(observations), keywords
        assert is_bound_to_end(env), keywords
    env.close()


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@pytest.mark.parametrize(("env_id", "mode"), MODES)
def test_nothing_breaks(env_id, mode):
    random, steps = np.random.default_rng(list(f"{env_id}{mode}".encode())), min(STEPS // WORLDS // 4, 1000)
    rounds, sizes = STEPS // (steps * WORLDS), []
    if env_id in ("rcss/Lineup-v0", "rcss/CornerFormation-v0"):  # a step is a whole episode
        steps //= 20
    for _ in range(rounds):
        soak(env_id, mode, steps, random)
        sizes.append(megabytes())
    print(f"{rounds * steps * WORLDS} steps, from {sizes[0]:.0f} MB to {sizes[-1]:.0f} MB")
    assert sizes[-1] < sizes[0] + 50


def test_the_real_server_outlasts_pauses_and_kills(server):
    """RCSS_SOAK_MINUTES=60 is the long run."""
    random, end = np.random.default_rng(0), time.monotonic() + 60 * float(os.environ.get("RCSS_SOAK_MINUTES", 0.1))
    ids = [f"rcss/{name}-v0" for name in ("Dribble", "CornerKick", "Match", "Keepaway", "HalfFieldOffense")]
    envs = [gym.make(env_id, backend="rcssserver").unwrapped for env_id in ids]
    for env in envs:
        env.reset(seed=0)
    counts, files = {"steps": 0, "pauses": 0, "kills": 0}, len(os.listdir("/proc/self/fd"))
    while time.monotonic() < end:
        env = envs[random.integers(len(envs))]
        for _ in range(random.integers(500)):
            before = int(env.world.state.time)
            observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
            assert env.observation_space.contains(observation) and env.world.state.time >= before
            counts["steps"] += 1
            if terminated or truncated:
                env.reset()
        if random.random() < 0.1:
            os.kill(env.engine.backend.sessions[0].link.pid, signal.SIGKILL)
            with pytest.raises(ServerError, match="has stopped"):
                env.step(env.action_space.sample())
            env.reset()
            counts["kills"] += 1
        time.sleep(random.choice([0.5, 1.5, 3]))  # the other four servers have been waiting for longer
        counts["pauses"] += 1
    print(counts, f"{megabytes():.0f} MB")
    assert len(os.listdir("/proc/self/fd")) == files
    for env in envs:
        env.close()
