"""What stands in for the embedded simulator: it places objects and advances a cycle, nothing else."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from rcss_env.sim.world import World


class Backend(Protocol):
    name: str  # as it completes "... is not possible with"
    repeats_noise: bool  # whether a seed fixes more than how episodes start

    def check_options(self, options: Mapping[str, Any]) -> None:
        """Refuse `reset` options that `place` could not honour."""

    def place(self, index: int, world: World) -> None:
        """Begin an episode with everything as it is in `world`."""

    def advance(self, indices: Sequence[int], world: Callable[[int], World]) -> None:
        """Carry out these worlds' commands for one cycle, and write the result into them."""

    def end(self, index: int) -> None:
        """Note that a world's episode is over. `place` implies it."""

    def close(self) -> None: ...
