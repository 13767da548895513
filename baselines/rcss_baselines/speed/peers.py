"""Other environments, timed where they are installed. None is a dependency."""

import itertools
import time
from collections.abc import Iterator
from importlib.util import find_spec

import gymnasium as gym

from rcss_baselines.evaluation import setting_name
from rcss_baselines.matches import MATCH
from rcss_baselines.speed import interfaces
from rcss_baselines.speed.stopwatch import Job
from rcss_env.engine.threads import default_threads
from rcss_env.server import lobby
from rcss_env.server.link import TRAINER, Link

_DRIBBLE, _CORNER = "rcss/Dribble-v0", "rcss/CornerKick-v0"
_BARE_SERVER = (
    *("synch_mode=true", "synch_micro_sleep=1", "coach=true", "half_time=-1"),
    *("game_logging=false", "text_logging=false"),
)
Pair = tuple[str, Job, str, Job]  # a peer's name and job, and those of our nearest task


def _vmas(players: int, worlds: int, seed: int) -> Job:
    import vmas

    env = vmas.make_env("football", worlds, seed=seed, n_blue_agents=players, n_red_agents=players)
    actions = itertools.cycle([env.get_random_actions() for _ in range(23)])
    return Job(lambda: env.step(next(actions)), worlds)


def _google_football(scenario: str, seed: int) -> Job:
    import envpool

    worlds = 4 * default_threads()
    env = envpool.make(f"gfootball/{scenario}-v1", env_type="gymnasium", num_envs=worlds, seed=seed)
    env.reset()
    action = interfaces.random_actions(gym.vector.utils.batch_space(env.action_space, worlds), worlds, seed)
    return Job(lambda: env.step(action()), worlds, env.close)


def _bare_server(players: int) -> Link:
    # It takes orders from anyone, so it never runs on the host's network.
    return Link([f"server::{setting}" for setting in _BARE_SERVER], 1 + players, private_only=True)


def _bare_client(players: int) -> Job:
    """Players who dash, wait for the next cycle, and parse nothing."""
    link, clients = _bare_server(players), range(1, 1 + players)
    time.sleep(1)  # with no log, nothing says when it listens
    link.send(TRAINER, "(init (version 19))")
    lobby.expect(link, TRAINER, b"(init ok)")
    for client in clients:
        link.send(client, f"(init Team{client % 2} (version 19))")
        lobby.expect(link, client, b"(init ")
    lobby.ask(link, ["(change_mode play_on)"])
    link.freeze()

    def cycles() -> None:
        link.thaw()
        for _ in range(20):
            for client in clients:
                link.send(client, "(dash 30)(done)")
            for client in clients:
                lobby.expect(link, client, b"(think)")
        link.freeze()  # or it would take a core from the next job

    return Job(cycles, 20, link.close)


def missing() -> dict[str, str]:
    """The peers that cannot be timed here, and why."""
    reasons = {name: "it is not installed" for name in ("vmas", "envpool") if not find_spec(name)}
    try:
        _bare_server(0).close()
    except (OSError, NotImplementedError) as error:
        reasons["rcssserver"] = str(error)
    return reasons


def pairs(sizes: tuple[int, ...], seed: int, only_cartpole: bool) -> Iterator[Pair]:
    def ours(env_id: str, worlds: int, **keywords: object) -> tuple[str, Job]:
        return f"{setting_name(env_id, keywords)}, {worlds:,} worlds", interfaces.vector(
            env_id, worlds, seed, **keywords
        )

    yield "CartPole-v1", interfaces.single("CartPole-v1", seed), _DRIBBLE, interfaces.single(_DRIBBLE, seed)
    for size in sizes:
        yield f"CartPole-v1, {size:,} worlds", interfaces.vector("CartPole-v1", size, seed), *ours(_DRIBBLE, size)
    if only_cartpole:
        return
    absent = missing()
    for players, worlds in () if "vmas" in absent else ((2, 4096), (11, 2048)):
        alike = ours(MATCH, worlds, left=players, right=players, controlled="left", actions="continuous")
        yield f"VMAS football, {players} v {players}, {worlds:,} worlds", _vmas(players, worlds, seed), *alike
    scenarios = {"academy_run_to_score": _DRIBBLE, "academy_corner": _CORNER, "11_vs_11_stochastic": MATCH}
    for scenario, env_id in () if "envpool" in absent else scenarios.items():
        theirs = _google_football(scenario, seed)
        yield f"EnvPool GRF {scenario}, {theirs.units} worlds", theirs, *ours(env_id, int(theirs.units))
    for players, env_id in () if "rcssserver" in absent else ((2, _DRIBBLE), (22, MATCH)):
        name = f"bare rcssserver client, {players} players"
        real = interfaces.single(env_id, seed, backend="rcssserver")
        yield name, _bare_client(players), f"{env_id} backend=rcssserver", real
        yield name, _bare_client(players), env_id, interfaces.single(env_id, seed)
