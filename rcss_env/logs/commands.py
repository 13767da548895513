"""Commands as the protocol's text and back, and the `.rcl` that logs them."""

import array
import math
import re

import numpy as np

from rcss_env.logs.game import BALL, COMMAND, TRAINER_MODE, TRAINER_MOVE, TRAINER_RECOVER, Game
from rcss_env.sim import modes
from rcss_env.sim import world as w

_QUOTED = re.compile(rb'"[^"\r\n]*"')
# A player's first body command on a line, or a trainer's command. Other commands do not move anything.
_LINE = re.compile(
    rb"^(\d{1,9})(?:,(\d{1,9}))?[ \t]+Recv (?:Coach|([^\s:]{1,40})_(\d\d?)): "
    rb"[^\r\n]{0,2000}?\((dash|turn|kick|tackle|catch|move|recover|change_mode)\b"
    rb"((?:[^()\r\n]{1,200}+|\([^()\r\n]{0,200}\)){0,9})\)",
    re.MULTILINE,
)
_LEG = re.compile(rb"\(\s*([lr])\w*\s([^()]*)\)")
_KINDS = {b"dash": w.DASH, b"turn": w.TURN, b"kick": w.KICK, b"tackle": w.TACKLE, b"catch": w.CATCH, b"move": w.MOVE}
_TEXTS = {
    w.DASH: "(dash {1:.9g} {2:.9g})",
    w.TURN: "(turn {2:.9g})",
    w.KICK: "(kick {1:.9g} {2:.9g})",
    w.TACKLE: "(tackle {2:.9g})",
    w.FOUL: "(tackle {2:.9g} on)",
    w.CATCH: "(catch {2:.9g})",
    w.MOVE: "(move {1:.9g} {2:.9g})",
    w.DASH_LEGS: "(dash (l {1:.9g} {2:.9g}) (r {3:.9g} {4:.9g}))",
    w.DASH_RIGHT_LEG: "(dash (r {3:.9g} {4:.9g}))",
}
Values = tuple[float, ...]


def command_text(command: tuple) -> str:
    """What a player sends for the fields of a `Command`; nothing if he waits."""
    return _TEXTS.get(command[0], "").format(*command)


def parse_command(name: bytes, arguments: bytes) -> tuple[int, Values]:
    """A body command's kind, and its power, angle, right power and right angle."""
    kind = _KINDS[name]
    if kind == w.DASH and b"(" in arguments:
        legs = {leg: (*map(float, values.split()), 0.0)[:2] for leg, values in _LEG.findall(arguments)}
        (left_power, left_angle), (power, angle) = legs.get(b"l", (0.0, 0.0)), legs.get(b"r", (0.0, 0.0))
        return w.DASH_LEGS if b"l" in legs else w.DASH_RIGHT_LEG, (left_power, left_angle, power, angle)
    words = arguments.split() if kind != w.MOVE else arguments.strip(b" ()").split()
    if kind in (w.DASH, w.KICK, w.MOVE):
        return kind, (float(words[0]), 0.0 if kind == w.DASH and len(words) == 1 else float(words[1]), 0.0, 0.0)
    return w.FOUL if words[1:] in ([b"on"], [b"true"]) else kind, (0.0, float(words[0]), 0.0, 0.0)


def _trainer_command(name: bytes, arguments: bytes, sides: dict[bytes, int]) -> tuple[int, int, Values]:
    if name == b"recover":
        return BALL, TRAINER_RECOVER, (0.0,) * 5
    if name == b"change_mode":
        return BALL, TRAINER_MODE, (modes.NAMES.index(arguments.strip().decode()), 0, 0, 0, 0)
    thing, _, numbers = arguments.strip(b" (").partition(b")")
    words = thing.split()
    player = BALL if words[0] == b"ball" else _column(sides[words[1]], words[2])
    return player, TRAINER_MOVE, (*map(float, numbers.split()), math.nan, math.nan, math.nan)[:5]


def _column(first: int, number: bytes) -> int:
    return range(first, first + w.TEAM_SIZE)[int(number) - 1]


def read_commands(content: bytes, game: Game) -> np.ndarray:
    """The commands that act after each of the game's frames, in the order that the server took them."""
    content = _QUOTED.sub(b"", content.replace(b"\r", b"\n"))  # what players say may look like anything
    # The team that connects first plays on the left.
    joined = list(dict.fromkeys(re.findall(rb"_\d+: \(init +([^\s()]+)", content)))
    names = [name.encode() for name in game.teams] if any(game.teams) else joined
    if joined and not set(joined) <= set(names):
        raise ValueError(f"its teams are {b' and '.join(joined).decode(errors='replace')}, unlike the .rcg's")
    sides = dict(zip(names, (0, w.TEAM_SIZE), strict=False))
    frames = {stamp: i for i, stamp in enumerate(zip(game.time.tolist(), game.frames["stopped"].tolist(), strict=True))}
    whole, values = array.array("q"), array.array("d")
    for line in _LINE.finditer(content):
        time, stopped, team, number, name, arguments = line.groups()
        frame = frames.get((int(time), int(stopped or 0)))
        if frame is None:  # before kick-off, or after a cut
            continue
        try:
            if team:
                kind, four = parse_command(name, arguments)
                player, five = _column(sides[team], number), (*four, 0.0)
            else:
                player, kind, five = _trainer_command(name, arguments, sides)
        except (ValueError, KeyError, IndexError):  # the server ignored it too
            continue
        if len(five) == 5 and math.isfinite(five[0] + five[1]):
            whole.extend((frame, player, kind))
            values.extend(five)
    commands = np.empty(len(whole) // 3, COMMAND)
    commands["frame"], commands["player"], commands["kind"] = np.reshape(whole, (-1, 3)).T
    commands["values"] = np.reshape(values, (-1, 5))
    return commands[np.argsort(commands["frame"], kind="stable")]
