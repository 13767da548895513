"""rcss speed"""

from typing import Annotated, Any

import gymnasium as gym
from cyclopts import Parameter

from rcss_baselines import timing
from rcss_baselines.cli import common
from rcss_env.engine.threads import default_threads
from rcss_env.jit.records import checked_number

_PEER = "CartPole-v1"


def speed(
    env: str = common.DEFAULT_ENV,
    *,
    worlds: Annotated[tuple[int, ...], Parameter(consume_multiple=True, negative=())] = (1, 16, 256, 4096, 65536),
    seconds: float = 1.0,
    quick: common.Flag = False,
    seed: int = 0,
    keywords: common.Keywords = None,
    as_json: common.Json = False,
) -> None:
    """Time an environment through each interface, beside Gymnasium's CartPole.

    Parameters
    ----------
    worlds: Batch sizes for make_vec.
    seconds: How long to time each row.
    quick: Leave out SB3, training and start-up.
    """
    checked_number("seconds", seconds, 1e-3, 1e4)
    settings = common.assignments(keywords)
    steps: dict[tuple[str, int, str], timing.Step] = {}
    for name, given in ((env, settings), (_PEER, {})):
        steps["gym.make", 1, name] = timing.single_step(name, seed, **given)
        for size in worlds:
            steps["gym.make_vec", size, name] = timing.vector_step(name, size, seed, **given)
    if not quick and settings.get("actions") != "hybrid":
        steps["SB3 VecEnv", 1024, env] = timing.sb3_step(env, 1024, seed, **settings)
    calls = timing.rates(steps, seconds)
    rows: list[dict[str, Any]] = [
        {
            "interface": how,
            "worlds": size,
            "steps_per_second": rate * size,
            "cartpole": calls.get((how, size, _PEER), 0) * size or None,
        }
        for (how, size, name), rate in calls.items()
        if name == env
    ]
    probe: Any = gym.make_vec(env, 1, **settings)
    facts = {"threads": default_threads(), "bytes_per_world": probe.engine.bytes_per_world}
    if not quick:
        facts["share_of_ppo_time"] = timing.share_of_training(env, seed)
        facts["first_start_seconds"], facts["later_start_seconds"] = timing.start_up(env)
    if as_json:
        common.print_json({"env": env, "rows": rows, **facts})
        return
    common.print_table(
        f"{env}: random actions, resets included",
        ("interface", "worlds", "steps/s", "CartPole", "ratio"),
        map(_cells, rows),
    )
    for name, value in facts.items():
        print(f"{name.replace('_', ' ')}: {round(value, 3):,}")


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    ours, peer = row["steps_per_second"], row["cartpole"]
    beside = (f"{peer:,.0f}", f"{ours / peer:.2f}") if peer else ("", "")
    return row["interface"], f"{row['worlds']:,}", f"{ours:,.0f}", *beside
