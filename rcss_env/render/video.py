"""Frames to a GIF or MP4 file."""

import os
from collections.abc import Iterable
from pathlib import Path

import imageio_ffmpeg
import numpy as np

from rcss_env.atomic import atomic_path
from rcss_env.render.viewer import SIZE

# A palette for each frame, so that a long match streams through in constant memory.
_GIF = ["-vf", "split[a][b];[a]palettegen=64:stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"]
_FORMATS = {".gif": {"codec": "gif", "pix_fmt_out": "pal8", "output_params": _GIF}, ".mp4": {"quality": 7}}


def save_video(path: str | os.PathLike[str], frames: Iterable[np.ndarray], fps: float = 10) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise ValueError(f"a video's name must end in .gif or .mp4, unlike {path}")
    with atomic_path(path) as scratch:
        writer = imageio_ffmpeg.write_frames(scratch.absolute(), SIZE, fps=fps, ffmpeg_log_level="error", **_FORMATS[suffix])
        writer.send(None)
        try:
            for frame in frames:
                writer.send(frame)
        finally:
            writer.close()
