"""`NeuroDribblePolicy`."""

from typing import Any

import numpy as np

from rcss_env import storage
from rcss_env.engine.actions import encode
from rcss_env.jit import kernel
from rcss_env.policy import Policy
from rcss_env.sim import world as w
from rcss_env.sim.params import Params
from rcss_env.skills import imitated
from rcss_env.skills.imitated import INPUTS, MOST_LAYERS, MOST_UNITS, NETWORKS, STOP, Dribbler
from rcss_env.tasks.dribble import OPPONENT_WIDTH, OWN_WIDTH, Dribble
from rcss_env.tasks.dribble_script import imagine
from rcss_env.team.spec import Team

KIND, VERSION = "neuro-dribble", 1


def scratch_world(width: int) -> tuple[Any, ...]:
    """The parts of a world for `imagine` to fill from observations of this width."""
    task = Dribble(opponents=(width - OWN_WIDTH) // OPPONENT_WIDTH)
    return w.State.create(), w.Ball.create(), task.roster(), task.params


class NeuroDribblePolicy(Policy):
    """Plays rcss/Dribble-v0 with continuous actions, or dribbles for a team.

    `arrays` has `NET.w0`, `NET.b0`, ... and `NET.scale` for the networks dash, turn and kick, and unless
    `method` is "paper", choice.
    """

    env_id = "rcss/Dribble-v0"

    def __init__(self, method: str, arrays: dict[str, np.ndarray]) -> None:
        self.method, self.arrays, self.keywords = method, arrays, {"opponents": 0}
        self.action_space = Dribble().action_format().space
        self._worlds: dict[int, tuple[Any, ...]] = {}
        self._dribbler = Dribbler.create()
        self.write(self._dribbler)

    def write(self, dribbler: Dribbler) -> None:
        """Fill the record that compiled code reads."""
        dribbler.as_in_paper, dribbler.layers = (
            self.method == "paper",
            sum(name.startswith("dash.w") for name in self.arrays),
        )
        if not all(np.isfinite(array).all() for array in self.arrays.values()):
            raise ValueError("its weights hold NaN or infinity")
        for net, name in enumerate(NETWORKS[:3] if dribbler.as_in_paper else NETWORKS):
            dribbler.sizes[net, 0] = inputs = len(INPUTS)
            for layer in range(max(1, dribbler.layers)):
                weights, biases = self.arrays[f"{name}.w{layer}"], self.arrays[f"{name}.b{layer}"]
                if weights.shape != (len(biases), inputs) or len(biases) > MOST_UNITS or layer >= MOST_LAYERS:
                    raise ValueError(f"layer {layer} of its {name} network has the shape {weights.shape}")
                dribbler.weights[net, layer, : inputs + 1, : len(biases)] = np.vstack([weights.T, biases])
                dribbler.sizes[net, layer + 1] = inputs = len(biases)
            dribbler.scales[net, :, :inputs] = self.arrays[f"{name}.scale"]

    def fits(self, width: int) -> bool:
        return width >= OWN_WIDTH and (width - OWN_WIDTH) % OPPONENT_WIDTH == 0

    def act(self, observations: np.ndarray, state: Any, episode_start: Any, deterministic: bool, masks: Any) -> Any:
        """The state is each world's step of the procedure. Pass it back, with `episode_start`, as SB3 does."""
        if state is not None and np.shape(state) != (1, len(observations)):
            raise ValueError(f"this state is for another number of worlds than {len(observations)}")
        steps = np.full(len(observations), STOP) if state is None else np.array(state[0], int)
        if episode_start is not None:
            steps[np.asarray(episode_start, bool)] = STOP
        actions = np.empty((len(observations), 8), np.float32)
        width = observations.shape[1]
        if width not in self._worlds:
            self._worlds[width] = scratch_world(width)
        _act(
            *self._worlds[width],
            self._dribbler,
            observations,
            steps,
            np.zeros((MOST_LAYERS + 1, MOST_UNITS), np.float32),
            actions,
        )
        return actions, (steps,)

    def as_team(self) -> Team:
        return Team(dribbler=self)

    def save(self, path: storage.FilePath) -> None:
        storage.save_arrays(path, KIND, VERSION, {"method": self.method, "inputs": INPUTS}, self.arrays)

    @classmethod
    def load(cls, path: storage.FilePath) -> "NeuroDribblePolicy":
        header, arrays = storage.load_arrays(path, KIND, VERSION)
        with storage.reading(path, KIND):
            return cls(header["method"], arrays)


@kernel
def _act(
    state: w.State, ball: w.Ball, players: np.ndarray, params: Params, dribbler: Dribbler,
    observations: np.ndarray, steps: np.ndarray, values: np.ndarray, actions: np.ndarray,
) -> None:  # fmt: skip
    world = w.World(state, ball, players, params)
    w.refresh(world)
    for i in range(len(observations)):
        imagine(world, observations[i])
        steps[i] = imitated.imitate(world, players[0], dribbler, 1.0, 0.0, steps[i], values)
        encode(params, players[0], actions[i], 3)
