"""`read_game`."""

import codecs
import gzip
import io
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rcss_env.logs.binary import read_binary
from rcss_env.logs.commands import read_commands
from rcss_env.logs.game import Game
from rcss_env.logs.json_log import read_json
from rcss_env.logs.text import LogState, read_text
from rcss_env.storage import FilePath, reading

MOST_BYTES = 512 * 2**20  # unpacked; a whole match is 22 MB as text and 60 MB as JSON
_MOST_TYPES = 1000


def is_log(path: FilePath) -> bool:
    return Path(path).name.lower().endswith((".rcg", ".rcg.gz"))


def logs_in(sources: Iterable[FilePath]) -> list[Path]:
    """The files named, and the logs in the folders named, at any depth. A log kept both ways counts once."""
    found: dict[Path, Path] = {}
    for source in map(Path, sources):
        inside = sorted(filter(is_log, source.rglob("*"))) if source.is_dir() else [source]
        if not inside:
            raise FileNotFoundError(f"there is no .rcg or .rcg.gz file in {source}")
        for path in inside:
            found.setdefault(path.resolve().with_name(path.name.removesuffix(".gz")), path)
    return list(found.values())


def read_game(path: FilePath, commands: bool = True) -> Game:
    """Read an `.rcg` of format 2 to 6 or JSON, gzipped or not, and unless told not to, the `.rcl` beside it."""
    path = Path(path)
    with reading(path, "game log"):
        content, cut = _unpacked(path)
        game = _parse(content)
        del content
        game.cut |= cut
        _finish(game)
    beside = _commands_beside(path) if commands else None
    if beside:
        with reading(beside, "command log"):
            game.commands = read_commands(_unpacked(beside)[0], game)
    if game.cut:
        warnings.warn(f"{path} is cut off; it has {len(game)} whole frames", stacklevel=2)
    return game


def _unpacked(path: Path) -> tuple[bytes, bool]:
    """A file's content, and whether its gzip stream ended early."""
    content, cut = io.BytesIO(), False
    with path.open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
        try:
            while content.write(stream.read1(2**20)):
                if content.tell() > MOST_BYTES:
                    raise ValueError(f"it holds more than {MOST_BYTES // 2**20} MB")
        except EOFError:
            cut = True
        except gzip.BadGzipFile as error:
            raise ValueError(error) from None
    return content.getvalue().removeprefix(codecs.BOM_UTF8).lstrip(), cut


def _parse(content: bytes) -> Game:
    if content[:4] in (b"ULG4", b"ULG5", b"ULG6"):
        return read_text(content)
    if content[:4] in (b"ULG\2", b"ULG\3"):
        return read_binary(content)
    if content[:1] == b"[":
        return read_json(content)
    if b"ULG".startswith(content):
        return LogState("").whole_game(cut=True)
    raise ValueError(f"it starts with {content[:12]!r}, not as an .rcg of format 2 to 6 or JSON does")


def _finish(game: Game) -> None:
    types = game.players.type
    if types.size and not 0 <= types.min() <= types.max() < _MOST_TYPES:
        raise ValueError(f"its player types run from {types.min()} to {types.max()}")
    index = np.arange(len(game))
    ticks = np.diff(game.time, prepend=-1) != 0
    game.frames["stopped"] = index - np.maximum.accumulate(np.where(ticks, index, 0))


def _commands_beside(path: Path) -> Path | None:
    stem = path.name[: path.name.lower().rfind(".rcg")] if is_log(path) else path.stem
    candidates = (path.with_name(stem + suffix) for suffix in (".rcl", ".rcl.gz", ".RCL", ".RCL.GZ"))
    return next((candidate for candidate in candidates if candidate.is_file()), None)
