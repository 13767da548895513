"""What holds for every id, through Gymnasium and SB3."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector.utils import iterate
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from rcss_env.engine import threads
from rcss_env.sb3 import make_vec_env
from registry import IDS, MODES, short


def rollout(env, seed, steps=40):
    env.action_space.seed(seed)
    return [env.reset(seed=seed)[0]] + [env.step(env.action_space.sample())[:4] for _ in range(steps)]


def same(a, b):
    return data_equivalence(a, b, exact=True)


@pytest.mark.parametrize(("env_id", "mode"), MODES)
def test_the_checkers_pass_without_a_warning(env_id, mode):
    env = gym.make(env_id, actions=mode, **short(env_id))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env, skip_render_check=mode != env.unwrapped.task.action_modes[0])
        if mode != "hybrid":
            sb3_check_env(env)


@pytest.mark.parametrize(("env_id", "mode"), MODES)
def test_world_i_of_a_batch_is_a_single_env_seeded_s_plus_i(env_id, mode):
    batch = gym.make_vec(env_id, 3, actions=mode, **short(env_id))
    singles = gym.make_vec(env_id, 3, vectorization_mode="sync", actions=mode, **short(env_id))
    played = rollout(batch, 5, 130)
    assert same(played, rollout(singles, 5, 130))
    assert any(step[2].any() or step[3].any() for step in played[1:])
    assert all(batch.observation_space.contains(step[0]) for step in played[1:])


@pytest.mark.parametrize("env_id", IDS)
def test_threads_change_nothing(env_id):
    worlds = 3000 if "Dribble" in env_id else 40
    one, three = (rollout(gym.make_vec(env_id, worlds, threads=n, **short(env_id)), 1, 25) for n in (1, 3))
    assert same(one, three)


def test_heavy_steps_are_shared_between_light_ones_and_after_a_reset(monkeypatch):
    now, shared = [0.0], []

    def work(seconds, board, thread):
        if thread == 0:
            now[0] += seconds
            shared.append(board[threads.THREADS] == 2)

    monkeypatch.setattr(threads, "_clock", lambda: now[0])
    crew = threads.Crew(2, 8)
    for seconds in [1e-2, 1e-6] * 3 + [1e-6] * 100:
        crew.run(work, (seconds,))
    assert all(shared[1:6]) and not any(shared[-80:])
    crew.expect_change()
    crew.run(work, (1e-2,)), crew.run(work, (1e-2,))
    assert shared[-1]


@pytest.mark.parametrize(("env_id", "start"), [(env_id, "fork") for env_id in IDS] + [(IDS[0], "spawn")])
def test_workers_play_the_same(env_id, start):
    rollout(gym.make_vec(IDS[0], 4096), 0, 3)  # helper threads are running when we fork
    workers = gym.make_vec(env_id, 2, vectorization_mode="async", vector_kwargs={"context": start}, **short(env_id))
    assert same(rollout(workers, 3), rollout(gym.make_vec(env_id, 2, **short(env_id)), 3))
    workers.close()


@pytest.mark.parametrize("env_id", IDS)
def test_sb3_plays_the_same_episodes(env_id):
    ours, singles = make_vec_env(env_id, 2, seed=7, **short(env_id)), [gym.make(env_id, **short(env_id)) for _ in "ab"]
    assert same(ours.reset(), np.array([env.reset(seed=7 + i)[0] for i, env in enumerate(singles)]))
    space, totals, episodes = gym.vector.utils.batch_space(ours.action_space, 2), [0, 0], 0
    space.seed(0)
    for _ in range(170):
        actions = space.sample()
        observations, rewards, dones, infos = ours.step(actions)
        for i, (env, action) in enumerate(zip(singles, iterate(space, actions), strict=True)):
            observation, reward, terminated, truncated, info = env.step(action)
            totals[i] += reward
            assert (np.float32(reward), terminated or truncated) == (rewards[i], dones[i])
            if dones[i]:
                assert same(infos[i]["terminal_observation"], observation)
                assert (infos[i]["TimeLimit.truncated"], infos[i]["episode"]["r"]) == (truncated, totals[i])
                assert (infos[i]["outcome"], infos[i]["is_success"]) == (info["outcome"], info["is_success"])
                observation, totals[i], episodes = env.reset()[0], 0, episodes + 1
            assert same(observations[i], observation)
    assert episodes


@pytest.mark.parametrize("env_id", IDS)
def test_copies_and_saved_states_go_on_alike(env_id):
    env = gym.make_vec(env_id, 2, **short(env_id))
    seen = rollout(env, 0, 4)[-1][0]
    state, twins = env.get_state(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    actions = [env.action_space.sample() for _ in range(30)]
    future = [env.step(action)[:4] for action in actions]
    assert same(env.set_state(pickle.loads(pickle.dumps(state))), seen)
    for twin in (env, *twins):
        assert same([twin.step(action)[:4] for action in actions], future)
        assert same(twin.world.ball.x, env.world.ball.x)


@pytest.mark.parametrize("env_id", IDS)
def test_results_are_never_written_over(env_id):
    env = gym.make(env_id, **short(env_id))
    env.reset(seed=0)
    first = env.step(env.action_space.sample())
    kept = copy.deepcopy(first)
    env.reset(seed=1)
    env.step(env.action_space.sample())
    assert same(first, kept)


@pytest.mark.parametrize(("env_id", "mode"), MODES)
def test_bad_actions_are_refused_and_change_nothing(env_id, mode):
    env = gym.make_vec(env_id, 4, actions=mode, **short(env_id))
    good = env.action_space.sample()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(good)
    env.reset(seed=0)
    before = env.get_state()
    for value in (np.nan, np.inf):
        bad = np.array(good[1] if mode == "hybrid" else good, float)
        bad[2] = value
        with pytest.raises(ValueError, match="world 2"):
            env.step((good[0], bad) if mode == "hybrid" else bad)
    with pytest.raises(ValueError, match=r"shape|pair"):
        env.step(np.zeros((5, 3)))
    after = env.get_state()
    assert (before.slots == after.slots).all() and (before.players == after.players).all()


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"ball_decy": 0.9}, "did you mean 'ball_decay'"),
        ({"ball_decay": 1.5}, "ball_decay must be a number from"),
        ({"player_rand": float("nan")}, "player_rand"),
        ({"tackle_cycles": 1.5}, "whole number"),
        ({"actions": "raw"}, "unknown action mode"),
        ({"rewards": {"style": 1}}, "unknown reward term"),
        ({"wind_rand": 0.3}, "does not model wind_rand"),
        ({"backend": "gpu"}, "unknown backend"),
    ],
)
def test_bad_keywords_are_named(env_id, keywords, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gym.make(env_id, **keywords)


@pytest.mark.parametrize("env_id", IDS)
def test_frames_show_the_pitch(env_id):
    env = gym.make(env_id, render_mode="rgb_array", **short(env_id))
    env.reset(seed=0)
    frame = env.render()
    red, green, blue = frame.reshape(-1, 3).mean(axis=0)
    assert frame.shape == (608, 896, 3) and green > 1.5 * max(red, blue)
    assert (frame == (255, 205, 50)).all(axis=-1).sum() > 50  # our player's shirt


def test_gymnasiums_vector_wrappers_count_episodes_rightly():
    env = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(IDS[0], 8, max_episode_steps=3))
    env.reset(seed=0)
    for _ in range(7):
        *_, truncated, info = env.step(np.zeros((8, 8)))
    assert truncated.all() and (info["episode"]["l"] == 3).all() and (info["outcome"] == "time").all()


def test_only_the_masked_worlds_are_reset():
    env = gym.make_vec(IDS[0], 2)
    first = env.reset(seed=0)[0]
    second = env.reset(options={"reset_mask": np.array([False, True])})[0]
    assert (first == second).all(axis=1).tolist() == [True, False]
