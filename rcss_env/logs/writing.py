"""An episode as an `.rcg` of format 6 and its `.rcl`."""

import contextlib
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from rcss_env.logs.commands import command_text
from rcss_env.logs.game import slot_of
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.world import World

_FIELDS = ("status", "x", "y", "vx", "vy", "body", "stamina", "effort", "recovery", "capacity")
_PLAYER = (
    " ((%s) %d %#x %.4f %.4f %.4f %.4f %.3f 0 (v h 180) (fp 0 0)"
    " (s %.6g %.6g %.6g %.6g) (c %d %d %d %d %d 0 0 0 %d 0 0 0))"
)
_SHIRTS = [f"{side} {number}" for side in "lr" for number in range(1, w.TEAM_SIZE + 1)]
_ABSENT = [_PLAYER % (shirt, 0, 0, 3 * i - 33, -37, *[0] * 13) for i, shirt in enumerate(_SHIRTS)]
# Which of the log's counters (kick, dash, turn, catch, move, tackle) each kind of command raises.
_COUNTED = ((w.KICK,), (w.DASH, w.DASH_LEGS, w.DASH_RIGHT_LEG), (w.TURN,), (w.CATCH,), (w.MOVE,), (w.TACKLE, w.FOUL))
_RAISES = np.array([[kind in kinds for kinds in _COUNTED] for kind in range(w.DASH_RIGHT_LEG + 1)])


def settings_line(head: str, values: Mapping[str, Any]) -> str:
    return f"({head} {''.join(f'({name} {float(value):.10g})' for name, value in values.items())})\n"


class LogWriter:
    """The files get their names, the first free `episode-N`, only when they are whole. If not, they stay `.partial`."""

    def __init__(self, folder: Path, header: str, teams: Sequence[str], world: World, first_number: int) -> None:
        for self.number in itertools.count(first_number):
            self._paths = [folder / f"episode-{self.number:04d}.{suffix}" for suffix in ("rcg", "rcl")]
            try:
                self._rcg = _partial(self._paths[0]).open("x")
            except FileExistsError:  # another process is writing that one
                continue
            if not any(path.exists() for path in self._paths):
                break
            self._rcg.close()
            _partial(self._paths[0]).unlink()
        self._rcl = _partial(self._paths[1]).open("w")
        self._whole = True
        self._write(self._rcg, "ULG6\n" + header)
        self._teams, self._columns = teams, [int(slot_of(player)) for player in world.players]
        self._senders = [f"{teams[column >= w.TEAM_SIZE]}_{column % w.TEAM_SIZE + 1}" for column in self._columns]
        self._counters = np.zeros((len(world.players), len(_COUNTED)), int)
        self._mode, self._score, self._frames = -1, (-1, -1), 0
        self.write_frame(world)

    def _write(self, file: TextIO, text: str) -> None:
        try:
            file.write(text)
        except OSError as error:
            self._whole, error.filename = False, file.name
            raise

    def write_commands(self, world: World) -> None:
        stamp = f"{world.state.time},{world.state.stopped}\tRecv "
        texts = map(command_text, np.asarray(world.players)["command"].tolist())
        self._write(
            self._rcl,
            "".join(f"{stamp}{who}: {text}\n" for who, text in zip(self._senders, texts, strict=True) if text),
        )

    def write_frame(self, world: World) -> None:
        state, ball, players = world.state, world.ball, np.asarray(world.players)
        self._time, mode, score = int(state.time), int(state.mode), (int(state.left_score), int(state.right_score))
        if mode != self._mode:
            self._write(self._rcg, f"(playmode {self._time} {modes.NAMES[mode]})\n")
            self._write(self._rcl, f"{self._time},{state.stopped}\t(referee {modes.NAMES[mode]})\n")
        if score != self._score:
            self._write(self._rcg, f"(team {self._time} {' '.join(self._teams)} {score[0]} {score[1]})\n")
        self._mode, self._score, self._frames = mode, score, self._frames + 1
        self._counters += _RAISES[players["accepted"]]
        shown = _ABSENT.copy()
        rows = zip(players["type"]["id"].tolist(), *(players[name].tolist() for name in _FIELDS), strict=True)
        for column, row, counters in zip(self._columns, rows, self._counters.tolist(), strict=True):
            shown[column] = _PLAYER % (_SHIRTS[column], *row, *counters)
        self._write(
            self._rcg,
            f"(show {self._time} ((b) {ball.x:.4f} {ball.y:.4f} {ball.vx:.4f} {ball.vy:.4f}){''.join(shown)})\n",
        )

    def close(self) -> None:
        """An episode in which no cycle was played leaves no file."""
        if not self._whole:
            for file in (self._rcl, self._rcg):
                with contextlib.suppress(OSError):  # the first error has been raised
                    file.close()
            return
        result = "-vs-".join(f"{name}_{goals}" for name, goals in zip(self._teams, self._score, strict=True))
        with self._rcl, self._rcg:
            self._write(self._rcg, f'(msg {self._time} 1 "(result 000000000000 {result})")\n')
        for path in reversed(self._paths):
            if self._frames > 1:
                _partial(path).rename(path)
            else:
                _partial(path).unlink()


def _partial(path: Path) -> Path:
    return path.with_name(path.name + ".partial")
