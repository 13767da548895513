"""Text logs, formats 4 to 6. The real server's backend reads its live log with this too."""

import contextlib
import re
from typing import Any

import numpy as np

from rcss_env.jit import kernel
from rcss_env.logs.game import FRAME, FRAME_ROWS, MEASURES, MOST_FRAMES, Game
from rcss_env.logs.show import scan_show
from rcss_env.sim import modes

_PAIR = re.compile(r'\((\w+) ++("[^"]*+"|[^()]*+)\)')
_scan = kernel(scan_show)


def value_of(text: str) -> Any:
    with contextlib.suppress(ValueError):
        return int(text)
    with contextlib.suppress(ValueError):
        return float(text)
    return text.strip('"')


class LogState:
    """What a log has said so far, in any format. `frame` is the latest frame, and is written over."""

    def __init__(self, log_format: str) -> None:
        self.game = Game(np.zeros(0, FRAME), log_format)
        self.storage = np.zeros(1, FRAME)
        self.frame = self.storage[0]
        for name in MEASURES:
            self.frame.players[name] = np.nan
        self.finished = False
        self._kept = bytearray()

    def set_mode(self, name: str) -> None:
        if name not in modes.NAMES:
            raise ValueError(f"unknown play mode {name[:40]!r}")
        self.frame["mode"] = modes.NAMES.index(name)
        self.finished |= name == "time_over"

    def set_teams(self, left: str | None, right: str | None, left_score: int, right_score: int) -> None:
        self.game.teams = ("" if left in (None, "null") else str(left), "" if right in (None, "null") else str(right))
        self.frame["score"] = left_score, right_score

    def keep_frame(self) -> None:
        if len(self._kept) >= MOST_FRAMES * FRAME.itemsize:
            raise ValueError(f"it has more than {MOST_FRAMES:,} frames")
        self._kept += self.storage.tobytes()

    def whole_game(self, cut: bool) -> Game:
        self.game.frames, self.game.cut = np.frombuffer(self._kept, FRAME), cut
        return self.game


class TextLog(LogState):
    def __init__(self, log_format: str = "6") -> None:
        super().__init__(log_format)
        self._rows = self.storage.view(FRAME_ROWS)[0]

    def feed(self, line: bytes) -> bool:
        """Take one line, and say whether it was a frame."""
        line = line.strip()
        if line.startswith(b"(show "):
            if not _scan(np.frombuffer(line, np.uint8), self._rows):
                raise ValueError("a frame is not whole")
            return True
        if line and not (line.startswith(b"(") and line.endswith(b")")):
            raise ValueError(f"expected a line in brackets, not {line[:40]!r}")
        text = line.decode(errors="replace")
        head, *words = text[1:-1].split(maxsplit=7) or [""]
        if head == "playmode":
            self.set_mode(words[1])
        elif head == "team":
            self.set_teams(words[1], words[2], int(words[3]), int(words[4]))
        elif head == "msg":
            self.finished |= '"(result ' in text
        elif head in ("server_param", "player_param", "player_type"):
            values = {name: value_of(value) for name, value in _PAIR.findall(text)}
            if head == "player_type":
                self.game.player_types.append(values)
            else:
                (self.game.params if head == "server_param" else self.game.player_params).update(values)
        return False


def read_text(content: bytes) -> Game:
    log = TextLog(chr(content[3]))
    lines = re.compile(rb"[^\r\n]+").finditer(content, 4)
    for count, line in enumerate(lines):
        if count > 10 * MOST_FRAMES:
            raise ValueError(f"it has more than {10 * MOST_FRAMES:,} lines")
        try:
            is_frame = log.feed(line[0])
        except (ValueError, IndexError) as error:
            if not content[line.end() :].strip():
                return log.whole_game(cut=True)
            number = content.count(b"\n", 0, line.start()) + 1
            raise ValueError(f"line {number}: {error}") from None
        if is_frame:
            log.keep_frame()
    # Servers that wrote format 4 did not all end a log with its result.
    return log.whole_game(cut=not log.finished and log.game.log_format != "4")
