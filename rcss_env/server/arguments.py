"""A task's settings as rcssserver's command line."""

from typing import Any

from rcss_env.engine.task import Task
from rcss_env.server.settings import PASSED_ON, UNMODELLED
from rcss_env.sim.params import Params, PlayerParams

_FIXED = {
    "synch_mode": 1, "synch_micro_sleep": 1, "text_logging": 0, "keepaway_logging": 0, "max_monitors": 1,
    "game_log_fixed": 1, "game_log_fixed_name": "'live'", "game_log_version": 6,
    "nr_extra_halfs": 0, "penalty_shoot_outs": 0,
}  # fmt: skip
_FLAGS = {
    *("wind_random", "wind_none", "team_actuator_noise", "proper_goal_kicks", "keepaway", "fullstate_l", "fullstate_r"),
    *("synch_mode", "text_logging", "keepaway_logging", "game_log_fixed", "penalty_shoot_outs"),
    *("coach", "coach_w_referee", "allow_mult_default_type"),
    *(name for name, kind in Params.hints().items() if kind is bool),
}
_PLAYER_MODULE = {*PlayerParams.defaults(), "subs_max", "allow_mult_default_type"}


def server_arguments(task: Task, type_seed: int) -> list[str]:
    known = {*Params.defaults(), *PlayerParams.defaults(), *UNMODELLED, *PASSED_ON}
    values: dict[str, Any] = {name: value for name, value in task.server_settings.items() if name in known}
    values |= _FIXED | {"coach_w_referee" if task.refereed else "coach": 1}
    values |= {"random_seed": type_seed, "allow_mult_default_type": 1}
    return [
        f"{'player' if name in _PLAYER_MODULE else 'server'}::{name}={_spelt(name, value)}"
        for name, value in values.items()
    ]


def _spelt(name: str, value: Any) -> str:
    if name in _FLAGS:
        return "true" if value else "false"
    if isinstance(value, str):
        return value
    return f"{value:.15f}".rstrip("0").rstrip(".")  # its parser takes no exponent
