"""Moving pictures: a log as frames, and frames as a GIF or MP4 file."""

import contextlib
import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from rcss_env.atomic import atomic_path
from rcss_env.jit import kernel
from rcss_env.logs.game import Game, load_frame
from rcss_env.render.viewer import SIZE, Viewer
from rcss_env.sim.world import World

# A palette for each frame, so that a long match streams through in constant memory.
_GIF = "split[a][b];[a]palettegen=64:stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"
_FORMATS = {
    ".gif": ("-vf", _GIF),
    ".mp4": ("-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p"),
}


@kernel
def _load(state: Any, ball: Any, players: np.ndarray, params: Any, frame: Any, types: np.ndarray) -> None:
    load_frame(World(state, ball, players, params), frame, types)


def log_frames(game: Game, start: int = 0, end: int | None = None) -> Iterator[np.ndarray]:
    chosen = np.flatnonzero((game.time >= start) & (game.time <= (np.inf if end is None else end)))
    if not len(chosen):
        raise ValueError(f"the log has no frame from cycle {start}" + ("" if end is None else f" to {end}"))
    (world, types), viewer = game.new_world(), Viewer(False, 0)

    def picture(i: int) -> np.ndarray:
        _load(*world, game.frames[i], types)
        return viewer.frame(world, teams=(game.teams[0] or "left", game.teams[1] or "right"))

    return map(picture, chosen.tolist())


def video_suffix(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise ValueError(f"a video's name must end in .gif or .mp4, unlike {path}")
    return suffix


def save_video(path: str | os.PathLike[str], frames: Iterable[np.ndarray], fps: float = 10) -> None:
    suffix = video_suffix(path)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{SIZE[0]}x{SIZE[1]}", "-r", f"{fps:f}", "-i", "-"]
    # imageio's own writer ignores the exit status, and would pass off a cut video as whole.
    with atomic_path(path) as scratch:
        command = [get_ffmpeg_exe(), "-v", "error", "-xerror", *source, *_FORMATS[suffix], f"file:{scratch}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as ffmpeg:
            assert ffmpeg.stdin
            with contextlib.suppress(BrokenPipeError):
                for frame in frames:
                    ffmpeg.stdin.write(frame.data)
            said = ffmpeg.communicate()[1].decode(errors="replace").strip()
        if ffmpeg.returncode:
            raise OSError(
                f"cannot write {path}: {said.splitlines()[0] if said else f'ffmpeg ended with {ffmpeg.returncode}'}"
            )
