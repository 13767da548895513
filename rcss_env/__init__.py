"""RoboCup 2D soccer as Gymnasium and PettingZoo environments. Importing this registers the `rcss/` ids."""

import importlib
from typing import Any

from rcss_env.registry import TASKS, register

# Loaded on first use, so that importing the package stays quick.
_LAZY = {
    "Simulator": "rcss_env.simulator",
    "Task": "rcss_env.engine.task",
    "PLAYING": "rcss_env.engine.task",
    "TaskError": "rcss_env.engine.declarations",
    "check_task": "rcss_env.engine.checking",
    "Record": "rcss_env.jit",
    "compiled": "rcss_env.jit",
    "Formation": "rcss_env.formations.formation",
    "Team": "rcss_env.team.spec",
    "Game": "rcss_env.logs.game",
    "read_game": "rcss_env.logs.reading",
    "ServerError": "rcss_env.server.link",
    "player_types": "rcss_env.sim.player_types",
}

__all__ = ["TASKS", "register", *_LAZY]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'rcss_env' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)
