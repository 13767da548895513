"""rcss watch"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from rcss_baselines import evaluation, loading
from rcss_baselines.cli import common
from rcss_baselines.cli.evaluate import setting_for
from rcss_env.jit.records import checked_number
from rcss_env.logs.reading import is_log, read_game
from rcss_env.render.video import log_frames, save_video
from rcss_env.render.viewer import Viewer, has_display


def watch(
    what: str = "scripted",
    *,
    env: str | None = None,
    out: Path | None = None,
    episodes: int = 3,
    seed: int = 0,
    start: int = 0,
    end: int | None = None,
    fps: float = 10,
    keywords: common.Keywords = None,
) -> None:
    """Show a policy at play or a game log in a window, or save it as a video.

    Args:
        what: A policy, as for `rcss evaluate`, or an .rcg file.
        start: The first cycle of a log to show.
        end: The last.
        out: A .gif or .mp4 file to write, in place of the window.
        fps: Cycles a second; a real match has 10.
        env: The environment; by default the one that a run was trained on, or rcss/Dribble-v0.
        episodes: How many to show.
        seed: Picks the episodes.
    """
    checked_number("fps", fps, 0.1, 1000)
    checked_number("episodes", episodes, 1, 1e6)
    if is_log(what):
        show(log_frames(read_game(what, commands=False), start, end), out, fps)
        return
    env, settings = setting_for([what], env, keywords)
    policy = loading.load(env, what, seed, **settings)
    show(evaluation.frames(policy, env, episodes, seed, **settings), out, fps)


def show(frames: Iterable[np.ndarray], out: Path | None, fps: float) -> None:
    if out:
        common.refuse_to_overwrite(out)
        save_video(out, frames, fps)
        common.note(f"Saved {out}")
        return
    if not has_display():
        raise ValueError("there is no display to open a window on: pass --out play.gif")
    viewer = Viewer(False, fps)
    try:
        for frame in frames:
            if not viewer.show(frame):
                break
    finally:
        viewer.close()
