"""A step through each interface. All use random actions drawn beforehand, and include resets."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium as gym
import pettingzoo

from rcss_baselines.speed.stopwatch import Job
from rcss_env.registry import task_of


def random_actions(space: gym.Space, worlds: int, seed: int) -> Callable[[], Any]:
    space.seed(seed)
    # Enough that the processor cannot learn their order, and a prime number of them.
    count = 4999 if worlds == 1 else 499 if worlds <= 64 else 101 if worlds <= 1024 else 23
    return itertools.cycle([space.sample() for _ in range(count)]).__next__


def single(env_id: str, seed: int, **keywords: Any) -> Job:
    env = gym.make(env_id, **keywords)
    env.reset(seed=seed)
    action = random_actions(env.action_space, 1, seed)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(action())
        if terminated or truncated:
            env.reset()
        if env.render_mode:
            env.render()

    return Job(step, 1, env.close)


def vector(env_id: str, worlds: int, seed: int, **keywords: Any) -> Job:
    env = gym.make_vec(env_id, worlds, **keywords)
    env.reset(seed=seed)
    action = random_actions(env.action_space, worlds, seed)
    return Job(lambda: env.step(action()), worlds, env.close)


def sb3(env_id: str, worlds: int, seed: int, **keywords: Any) -> Job:
    from rcss_env.sb3 import make_vec_env

    env = make_vec_env(env_id, worlds, seed, **keywords)
    env.reset()
    action = random_actions(gym.vector.utils.batch_space(env.action_space, env.num_envs), worlds, seed)
    return Job(lambda: env.step(action()), worlds, env.close)


def zoo(api: str, env_id: str, seed: int, **keywords: Any) -> Job:
    """One step is an action by every agent."""
    env = pettingzoo.make(api, env_id, **keywords)
    env.reset(seed=seed)
    spaces = gym.spaces.Dict({name: env.action_space(name) for name in env.possible_agents})
    actions = random_actions(spaces, 64, seed)

    def together() -> None:
        env.step(actions())
        if not env.agents:
            env.reset()

    def in_turn() -> None:
        chosen = actions()
        for name in env.agent_iter(len(chosen)):
            env.last()
            env.step(chosen[name])
        if any(env.last()[2:4]):
            env.reset()

    return Job(together if api == "parallel" else in_turn, 1, env.close)


def every_interface(env_id: str, sizes: Sequence[int], seed: int, with_sb3: bool, **keywords: Any) -> dict[str, Job]:
    """By the interface's name, which for a batch ends in its size."""
    jobs = {} if "controlled" in keywords else {"gym.make": single(env_id, seed, **keywords)}
    jobs |= {f"make_vec {size}": vector(env_id, size, seed, **keywords) for size in sizes}
    if with_sb3 and keywords.get("actions") != "hybrid":
        jobs |= {f"SB3 {size}": sb3(env_id, size, seed, **keywords) for size in sizes}
    if task_of(env_id).has_teams:
        jobs |= {api: zoo(api, env_id, seed, **keywords) for api in ("parallel", "aec")}
    return jobs
