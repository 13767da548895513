"""`record=FOLDER`: a backend that writes each episode's logs as another backend plays it."""

import functools
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from rcss_env.engine.backend import Backend
from rcss_env.engine.loop import named_for
from rcss_env.engine.task import Task
from rcss_env.jit import Kernel, inlined
from rcss_env.jit.records import checked_number
from rcss_env.logs.writing import LogWriter, settings_line
from rcss_env.sim import world as w
from rcss_env.sim.params import Params, PlayerParams
from rcss_env.sim.player_types import draw_types
from rcss_env.sim.world import World
from rcss_env.storage import FilePath

MOST_WORLDS = 256  # each holds two files open
_TYPE_FIELDS = ("id", *(name for name in w.PlayerType.hints() if name not in ("id", "drift")))


@functools.cache
def _embedded_cycle(task: type[Task]) -> Kernel:
    cycle = inlined(task.cycle)

    def one_cycle(state: w.State, ball: w.Ball, players: np.ndarray, params: Params) -> None:
        cycle(World(state, ball, players, params))

    return Kernel(named_for(task, one_cycle))


class Recorder:
    """With no `inner` backend, the embedded simulator plays."""

    def __init__(self, folder: FilePath, task: Task, worlds: int, inner: Backend | None) -> None:
        checked_number("the number of recorded worlds", worlds, 1, MOST_WORLDS, whole=True)
        self.name = inner.name if inner else "record="
        self.repeats_noise = inner.repeats_noise if inner else True
        self._folder, self._task, self._inner = Path(folder).absolute(), task, inner
        self._folder.mkdir(parents=True, exist_ok=True)
        self._writers: dict[int, LogWriter] = {}
        self._kind: Any = type(task)
        self._number, self._last_header = 1, (-1, "")
        weakref.finalize(self, _close_all, self._writers)

    def _header(self, type_seed: int) -> str:
        task = self._task
        params = {name: getattr(task.params, name) for name in Params.defaults()}
        rules = {name: getattr(task.player_params, name) for name in PlayerParams.defaults()}
        lines = [
            settings_line("server_param", params | {"coach": not task.refereed, "nr_extra_halfs": 0}),
            settings_line("player_param", rules | {"random_seed": type_seed}),
        ]
        for kind in draw_types(task.params, task.player_params, type_seed):
            lines.append(settings_line("player_type", {name: kind[name] for name in _TYPE_FIELDS}))
        return "".join(lines)

    def check_options(self, options: Mapping[str, Any]) -> None:
        if self._inner:
            self._inner.check_options(options)

    def place(self, index: int, world: World) -> None:
        self.end(index)
        if self._inner:
            self._inner.place(index, world)
        seed = int(world.state.type_seed)
        if self._last_header[0] != seed:
            self._last_header = seed, self._header(seed)
        header, teams = self._last_header[1], self._task.team_names
        self._writers[index] = LogWriter(self._folder, header, teams, world, self._number)
        self._number = self._writers[index].number

    def advance(self, indices: Sequence[int], world: Callable[[int], World]) -> None:
        for i in indices:
            self._writers[i].write_commands(world(i))
        if self._inner:
            self._inner.advance(indices, world)
        for i in indices:
            if not self._inner:
                _embedded_cycle(self._kind)(*world(i))
            self._writers[i].write_frame(world(i))

    def end(self, index: int) -> None:
        if index in self._writers:
            self._writers.pop(index).close()

    def close(self) -> None:
        if self._inner:
            self._inner.close()
        _close_all(self._writers)


def _close_all(writers: dict[int, LogWriter]) -> None:
    with ExitStack() as closing:  # one that fails must not keep the others open
        while writers:
            closing.callback(writers.popitem()[1].close)
