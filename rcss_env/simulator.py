"""The bare simulator, with no task and no referee."""

from typing import Any

import numpy as np

from rcss_env.engine.engine import MOST_BYTES
from rcss_env.engine.seeding import streams
from rcss_env.engine.threads import HEADER, Crew, claim, default_threads, finish, join, leave
from rcss_env.errors import unknown
from rcss_env.jit import kernel
from rcss_env.jit.records import checked_number
from rcss_env.sim import world as w
from rcss_env.sim.cycle import free_cycle
from rcss_env.sim.params import NO_NOISE, Params, make_params
from rcss_env.sim.player_types import default_type
from rcss_env.sim.world import World


class Simulator:
    """Write positions and commands into `world`, then `step`. Players start at rest, in a row beside the pitch."""

    def __init__(
        self, worlds: int = 1, left: int = 1, right: int = 0, *, seed: int = 0, noise: bool = True, **parameters: Any
    ) -> None:
        for name in parameters.keys() - Params.defaults().keys():
            raise TypeError(unknown("parameter", name, Params.defaults()))
        params = make_params(({} if noise else NO_NOISE) | parameters)[0]
        sizes = [
            checked_number(name, size, 0, w.TEAM_SIZE, whole=True) for name, size in (("left", left), ("right", right))
        ]
        roster, state = w.new_players(*sizes), w.State.create()
        roster["type"], roster["x"], roster["y"] = default_type(params), -3 * roster["side"] * roster["number"], -37
        w.refresh(World(state, w.Ball.create(), roster, params))
        worlds = checked_number("worlds", worlds, 1, MOST_BYTES // (roster.nbytes + state.nbytes), whole=True)
        self._arrays = np.full(worlds, state), np.zeros(worlds, w.Ball.layout()), np.tile(roster, (worlds, 1))
        self._arrays[0]["random"], self._crew = streams(seed, worlds)[0], Crew(default_threads(), worlds)
        self.world: Any = World(*(array.view(np.recarray) for array in self._arrays), params)  # type: ignore[arg-type,call-arg]

    def step(self) -> None:
        """Play one cycle in every world. Commands are used once."""
        balls, players = self._arrays[1:]
        numbers = [bodies[name] for bodies in (balls, players) for name in ("x", "y", "vx", "vy")]
        for values in [*numbers, players["body"], *(players["command"][name] for name in w.Command.hints())]:
            if not np.isfinite(values).all():
                raise ValueError(f"world {np.argwhere(~np.isfinite(values))[0, 0]} holds NaN or infinity")
        self._crew.run(_step, (*self._arrays, self.world.params))


@kernel
def _step(states: Any, balls: Any, players: Any, params: Params, board: np.ndarray, thread: int) -> int:
    if join(board, thread, 0):
        for turn in range(len(board) - HEADER):
            first, last = claim(board, thread, turn, len(states))
            for i in range(first, last):
                world = World(states[i], balls[i], players[i], params)
                for k in range(len(world.players)):
                    w.face(world.players[k], world.players[k].body)  # the user may have set it
                free_cycle(world)
                for k in range(len(world.players)):
                    world.players[k].command.kind = w.UNSET
            finish(board, last > first)
        leave(board, thread)
    return 0
