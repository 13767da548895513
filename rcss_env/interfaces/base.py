"""What every adapter offers besides its own standard."""

import functools
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np

from rcss_env.engine.agents import chosen_players
from rcss_env.engine.backend import Backend
from rcss_env.engine.checking import Rehearsal
from rcss_env.engine.declarations import check_attributes, check_class
from rcss_env.engine.engine import Engine
from rcss_env.engine.loop import LEFT_PICK, NEXT_STEP
from rcss_env.engine.task import Task
from rcss_env.errors import one_of
from rcss_env.registry import load_task
from rcss_env.server.settings import refuse_unmodelled
from rcss_env.sim.world import World
from rcss_env.storage import FilePath

if TYPE_CHECKING:
    from rcss_env.render.viewer import Viewer

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "human"], "render_fps": 10}
_ENGINE_KEYWORDS = ("threads", "max_episode_steps")


def open_backend(name: str, task: Task, worlds: int, record: FilePath | None) -> Backend | None:
    """None stands for the embedded simulator, which runs inside the engine's loop."""
    real = one_of("backend", name, ("embedded", "rcssserver")) == "rcssserver"
    refuse_unmodelled(task.server_settings, task.refereed, task.timed, real)
    backend: Backend | None = None
    if real:
        from rcss_env.server.backend import ServerBackend

        backend = ServerBackend(task, worlds)
    elif task.outside_team:
        raise ValueError(f'the outside team {task.outside_team[0]} can play only with backend="rcssserver"')
    if record is not None:
        if isinstance(record, bool):
            raise TypeError(f'record names a folder, as in record="logs"; not {record}')
        from rcss_env.logs.recorder import Recorder

        backend = Recorder(record, task, worlds, backend)
    return backend


class Adapter:
    render_mode: str | None
    engine: Engine
    _takes_teams = False  # whether `controlled=` may name several agents

    def _open(self, which: str | type[Task], worlds: int, keywords: dict[str, Any], restart: int = NEXT_STEP) -> None:
        self.render_mode = keywords.pop("render_mode", None)
        if self.render_mode is not None:
            one_of("render_mode", self.render_mode, METADATA["render_modes"])
        engine_keywords = {name: keywords.pop(name) for name in _ENGINE_KEYWORDS if name in keywords}
        backend, record = keywords.pop("backend", "embedded"), keywords.pop("record", None)
        controlled = keywords.pop("controlled", None)
        if controlled is not None and not self._takes_teams:
            raise TypeError(
                "gym.make has one agent; for controlled=, use pettingzoo.make, gym.make_vec or make_vec_env"
            )
        kind = load_task(which)
        if is_users := not kind.__module__.startswith("rcss_env."):
            check_class(kind)
        self.task = task = kind(**keywords)
        agents = [LEFT_PICK] if controlled is None else chosen_players(task, controlled)
        if is_users:  # compiled code checks no index, so a first cycle is played as plain Python
            check_attributes(task)
            Rehearsal(task, agents).play(cycles=1)
        engine_keywords["backend"] = open_backend(backend, task, worlds, record)
        self.engine = Engine(task, worlds, agents, restart=restart, **engine_keywords)
        self.team_size = len(agents)
        self.observation_names, self.skill_names = list(task.observation_names), list(task.skill_names)
        self.has_masks = task.action_mode == "skills" and bool(task.skill_names)
        # Indexed by an outcome's number, in which -1 is the time limit. Success has a row for each agent.
        self._outcomes, numbers = np.array(task.outcome_names, object), [*range(len(task.outcome_names) - 1), -1]
        left = np.isin(numbers, task.successes)
        right = ~left if task.right_successes is None else np.isin(numbers, task.right_successes)
        self._successes = np.array([left if agent < task.left else right for agent in agents])

    @property
    def statistics(self) -> dict[str, np.ndarray]:
        """In tasks with teams, this episode's counts of passes, shots and more, as (worlds, 2) arrays."""
        return self.task.statistics(self.engine.memory())

    @property
    def capabilities(self) -> dict[str, bool]:
        """What this backend can do. What it cannot is refused with NotImplementedError."""
        backend = self.engine.backend
        return {"restores_state": backend is None, "repeats_noise": backend is None or backend.repeats_noise}

    def _only_world(self) -> World:
        state, ball, players, params = self.engine.worlds()
        return World(state[0], ball[0], players[0], params)  # type: ignore[index]

    def _only_reward_terms(self) -> dict[str, float]:
        return {name: term.item() for name, term in self.engine.reward_terms().items()}

    def _masks(self) -> np.ndarray:
        if not self.has_masks:
            raise ValueError('only actions="skills" has masks')
        return self.engine.masks[:, : len(self.engine.agents)].copy()

    @functools.cached_property
    def _viewer(self) -> "Viewer":
        from rcss_env.render.viewer import Viewer

        return Viewer(self.task.follows_ball, METADATA["render_fps"])

    def _frame(self, i: int) -> np.ndarray:
        if not self.engine.ready:
            raise gym.error.ResetNeeded("call reset() before render()")
        scenery = self.task.scenery(self.engine.memory()[i])
        teams = ("left", "right") if self.task.timed else None
        return self._viewer.frame(self.engine.world(i), scenery, self.engine.controlled()[i], teams, key=i)

    def _show(self) -> None:
        self._viewer.show(self._frame(0))

    def _close(self) -> None:
        if "engine" in vars(self):
            self.engine.close()
        if "_viewer" in vars(self):
            self._viewer.close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_viewer"}


class BatchAdapter(Adapter):
    """What Gymnasium's batch and SB3's share."""

    _takes_teams = True

    def _flat(self, values: np.ndarray) -> np.ndarray:
        """From (worlds, players, ...) to one row for each agent of each world."""
        if values.shape[1] == 1:
            return values[:, 0]
        return values[:, : self.team_size].reshape(-1, *values.shape[2:])

    def action_masks(self) -> np.ndarray:
        return self._flat(self._masks())

    @property
    def world(self) -> World:
        """Read-only, named views that follow the batch: `world.ball.x` has one value a world.

        Under SB3, a world that has just ended has already restarted.
        """
        return self.engine.worlds()

    @property
    def reward_terms(self) -> dict[str, np.ndarray]:
        return self.engine.reward_terms()
