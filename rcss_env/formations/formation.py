"""`Formation`."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rcss_env.atomic import write_atomically
from rcss_env.errors import one_of, unknown
from rcss_env.formations.library import MOST_FORMATIONS, MOST_SAMPLES, Library, look_up
from rcss_env.jit import kernel
from rcss_env.sim.world import TEAM_SIZE
from rcss_env.storage import FilePath, reading

MOST_FILE_SAMPLES = 1024  # librcsc stops at 128
_MOST_BYTES = 8 * 2**20
_NEAR = 0.5  # librcsc refuses two samples with the ball closer than this


@dataclass(frozen=True)
class Role:
    name: str = "Player"
    kind: str = "MF"  # G, DF, MF or FW
    side: str = "C"  # L, C or R
    pair: int = 0  # the shirt that mirrors this one; 0 or -1 for none
    marker: bool = False
    setplay_marker: bool = False


class Formation:
    """Samples of (ball, eleven spots) for a team that attacks towards +x.

    Between samples the spots are interpolated over a Delaunay triangulation of the balls. Outside
    it, and with one or two samples, they are the nearest sample's, as in librcsc.
    """

    def __init__(self, balls: Any, spots: Any, roles: Sequence[Role] = (), name: str = "formation") -> None:
        balls, spots = np.array(balls, float).round(2), np.array(spots, float).round(2)
        if not 1 <= len(balls) <= MOST_FILE_SAMPLES:
            raise ValueError(f"a formation has 1 to {MOST_FILE_SAMPLES} samples, not {len(balls)}")
        if balls.shape[1:] != (2,) or spots.shape != (len(balls), TEAM_SIZE, 2):
            raise ValueError(
                f"each sample needs a ball and {TEAM_SIZE} players, not shapes {balls.shape} and {spots.shape}"
            )
        if not (np.abs(balls) < 200).all() or not (np.abs(spots) < 200).all():
            raise ValueError("a position is not a number, or is far off the pitch")
        if roles and len(roles) != TEAM_SIZE:
            raise ValueError(f"it has {len(roles)} roles, not {TEAM_SIZE}")
        near = np.argwhere(np.triu(np.linalg.norm(balls[:, None] - balls, axis=-1) < _NEAR - 1e-9, 1))
        for first, second in near:
            if not np.array_equal(spots[first], spots[second]):
                raise ValueError(f"samples {first} and {second} differ, with the ball under {_NEAR} m apart")
        self.balls, self.spots = np.delete(balls, near[:, 1], 0), np.delete(spots, near[:, 1], 0)
        self.roles = tuple(roles) or (Role("Goalie", "G"), *[Role()] * (TEAM_SIZE - 1))
        self.name = name

    def __repr__(self) -> str:
        return f"<Formation {self.name!r}, {len(self.balls)} samples>"

    @classmethod
    def load(cls, source: "FilePath | Formation") -> "Formation":
        """One of ours by name, or a fedit2 file: Delaunay text 2 or 3, Static, JSON or CSV."""
        from rcss_env.formations import builtin, files

        if isinstance(source, Formation):
            return source
        if source in builtin.FORMATIONS:
            return builtin.FORMATIONS[str(source)]()
        path = Path(source)
        if not path.is_file():
            raise FileNotFoundError(f"no file {path}, and an {unknown('formation', str(source), builtin.FORMATIONS)}")
        with reading(path, "formation"):
            if path.stat().st_size > _MOST_BYTES:
                raise ValueError("it holds more than 8 MB")
            return cls(*files.parse(path.read_text("utf-8-sig", errors="replace")), name=path.stem)

    def save(self, path: FilePath, style: str = "json") -> None:
        """`style` is "json", as today's fedit2 writes, or "text" (format 3), which also keeps who marks."""
        from rcss_env.formations import files

        write_atomically(path, files.WRITERS[one_of("style", style, files.WRITERS)](self))

    def positions(self, ball: Any) -> np.ndarray:
        """(11, 2) for one ball (x, y), or (n, 11, 2) for n."""
        balls = np.array(ball, float)
        if balls.shape[-1:] != (2,) or not np.isfinite(balls).all():
            raise ValueError(f"the ball must be finite (x, y), or an array of them, not {ball!r}")
        out = np.empty((balls.size // 2, TEAM_SIZE, 2))
        _look_up_many(self._library, balls.reshape(-1, 2), out)
        return out.reshape(*balls.shape[:-1], TEAM_SIZE, 2)

    def plot(self, path: FilePath | None = None, ball: Sequence[float] | None = None) -> Any:
        """A Matplotlib figure of the samples, and of the players for one ball. Saved if given a path."""
        from rcss_env.render.figures import formation_figure, save_figure

        figure = formation_figure(self, ball)
        if path is not None:
            save_figure(figure, path)
        return figure

    @functools.cached_property
    def triangles(self) -> np.ndarray:
        if np.linalg.matrix_rank(self.balls - self.balls[0], tol=1e-6) < 2:
            return np.zeros((0, 3), int)
        from scipy.spatial import Delaunay

        return Delaunay(self.balls).simplices

    @functools.cached_property
    def _library(self) -> Library:
        library = Library.create()
        self.add_to(library)
        return library

    def reordered(self, order: Sequence[int]) -> "Formation":
        """The same, with shirt k + 1 in the place of index `order[k]`."""
        roles = [replace(self.roles[i], pair=0) for i in order]
        return Formation(self.balls, self.spots[:, list(order)], roles, self.name)

    def add_to(self, library: Library) -> int:
        number = int(library.count)
        previous = library.entries[max(number - 1, 0)]
        sample, triangle = previous.last_sample, previous.last_triangle
        if number == MOST_FORMATIONS or sample + len(self.balls) > MOST_SAMPLES:
            raise ValueError(f"a task holds at most {MOST_FORMATIONS} formations, with {MOST_SAMPLES} samples in all")
        ends = sample + len(self.balls), triangle + len(self.triangles)
        library.samples[sample : ends[0]] = np.concatenate([self.balls[:, None], self.spots], axis=1)
        library.triangles[triangle : ends[1]] = self.triangles + sample
        markers = sum(role.setplay_marker << i for i, role in enumerate(self.roles))
        flank = int((self.balls[:, 1] > 0).all()) - int((self.balls[:, 1] < 0).all())
        library.entries[number] = sample, ends[0], triangle, ends[1], markers, flank
        library.count += 1
        return number


@kernel
def _look_up_many(library: Library, balls: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(balls)):
        look_up(library, 0, balls[i, 0], balls[i, 1], 0, out[i])
