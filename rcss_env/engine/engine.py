"""A batch of worlds that play one task. Every interface is a thin adapter over this."""

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numba
import numpy as np

from rcss_env.engine import loop, seeding
from rcss_env.engine.agents import Opponent
from rcss_env.engine.backend import Backend
from rcss_env.engine.task import Task
from rcss_env.engine.threads import Crew, default_threads
from rcss_env.errors import one_of
from rcss_env.jit.records import checked_number
from rcss_env.sim.world import World

MOST_BYTES = 8 * 2**30
_BLOCK_BYTES = 20_000  # fits the first-level cache
_CACHED_BYTES = 16 * 2**20  # a larger batch stays in no cache


@dataclass(frozen=True)
class Snapshot:
    """Everything that changes in a batch, random streams included."""

    task: str
    slots: np.ndarray
    players: np.ndarray
    opponent: Any  # its policy's own state


class Engine:
    """Arrays have the axes (world, agent, ...). An agent is a player's index or LEFT_PICK.

    An opponent's policy adds agents of its own after `self.agents`.
    """

    def __init__(
        self,
        task: Task,
        worlds: int,
        agents: Sequence[int] = (loop.LEFT_PICK,),
        *,
        restart: int = loop.NEXT_STEP,
        backend: Backend | None = None,
        threads: int | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        self.task, self.agents = task, list(agents)
        kind: Any = type(task)
        self._kind = kind
        self.format = task.action_format()
        self._opponent = Opponent(task, self.format) if task.opponent_policy else None
        agents = [*agents, *(self._opponent.agents if self._opponent else ())]
        threads = checked_number("threads", default_threads() if threads is None else threads, 1, 256, whole=True)
        slot, config = loop.layouts(self._kind)
        roster, seen = task.roster(), (len(agents), len(task.observation_names))
        self.bytes_per_world = slot.itemsize + roster.nbytes + 2 * 4 * seen[0] * seen[1]
        self.size = checked_number("num_envs", worlds, 1, MOST_BYTES // self.bytes_per_world, whole=True)
        self._slots = np.zeros(self.size, slot)
        self._slots["state"]["type_seed"] = task.type_seed
        self._players = np.tile(roster, (self.size, 1))
        self._shared = np.zeros(1, config)
        self.masks = np.ones((self.size, len(agents), len(task.skill_names)), bool)
        self.finals = np.zeros((self.size, *seen), np.float32)
        self._shared["params"], self._shared["settings"] = task.params, task.settings
        self._shared["weights"][0, : len(task.weights)] = list(task.weights.values())
        if max_episode_steps is not None:
            max_episode_steps = checked_number("max_episode_steps", max_episode_steps, 1, 1e9, whole=True)
        self._shared["control"] = loop.Control.create(
            mode=self.format.mode,
            commands=task.commands,
            time_limit=task.time_limit,
            step_limit=max_episode_steps or -1,
            block=max(1, _BLOCK_BYTES // self.bytes_per_world),
            prefetches=self.size * self.bytes_per_world > _CACHED_BYTES and not numba.config.DISABLE_JIT,
            pauses=backend is not None,
            restart=restart,
        )
        self._shared["control"]["agents"][0, : len(agents)] = agents
        self._no_actions = np.zeros((self.size, len(agents), self.format.width), np.float32)
        self.backend = backend
        self.ready = self._seeded = self._closed = False
        self._crew = Crew(threads, self.size)
        self._views: dict[int, World] = {}

    @functools.cached_property
    def _run(self) -> Callable[..., int]:
        outputs = self.new_outputs()
        return loop.loop_for(self._kind).specialised(
            *self._own, self._no_actions, *outputs, False, self._crew.lone_board, 0
        )

    @functools.cached_property
    def _own(self) -> tuple[np.ndarray, ...]:
        return self._slots, self._players, self._shared, self.masks, self.finals

    def new_outputs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Observations, rewards and outcomes, for `step` to fill."""
        shape = self.finals.shape
        return np.empty(shape, np.float32), np.zeros(shape[:2]), np.zeros(self.size, np.int8)

    def reset(
        self,
        seed: int | Sequence[int | None] | None = None,
        options: Mapping[str, Any] | Sequence[Mapping[str, Any] | None] | None = None,
        mask: np.ndarray | None = None,
    ) -> np.ndarray:
        """Start an episode in each world, or in those of `mask`. World i takes the seed `seed + i`."""
        if self._closed:
            raise gym.error.ClosedEnvironmentError("this environment has been closed")
        if mask is not None and not self.ready:
            raise gym.error.ResetNeeded("reset every world once before you reset some")
        streams, given = seeding.streams(seed, self.size)
        arrangements = self._arrangements(options)
        chosen = np.ones(self.size, bool) if mask is None else mask
        reseeded = chosen & given if self._seeded else chosen
        self._slots["state"]["random"][reseeded] = streams[reseeded]
        self._seeded = True
        self._slots["episode"]["phase"] = np.where(chosen, loop.START, loop.OBSERVE)
        self._slots["terms"][chosen] = 0
        self._crew.expect_change()
        outputs = self.new_outputs()
        self._drive(self._no_actions, outputs, False, arrangements)
        self.ready = True
        return self._seen(outputs)

    def _seen(self, outputs: tuple[np.ndarray, ...]) -> np.ndarray:
        if self._opponent:
            self._opponent.look(outputs[0])
        return outputs[0]

    def _arrangements(self, options: Any) -> list[Callable[[World], None] | None] | None:
        def checked(one: Any) -> Callable[[World], None] | None:
            if not one:
                return None
            for name in one:
                one_of("reset option", name, self.task.reset_options)
            if self.backend:
                self.backend.check_options(one)
            return self.task.arrangement(one)

        if options is None or isinstance(options, Mapping):
            return [checked(options)] * self.size if options else None
        if not isinstance(options, list) or len(options) != self.size:
            raise ValueError(f"options must be a dict, or a list of {self.size} dicts; not {options!r}")
        return [checked(one) for one in options] if any(options) else None

    def step(self, rows: np.ndarray, outputs: tuple[np.ndarray, ...]) -> None:
        """`rows` come from `self.format.rows`, and `outputs` from `new_outputs`."""
        if not self.ready:
            raise gym.error.ResetNeeded("call reset() before step(), and again after an error or close()")
        rows = rows.reshape(self.size, len(self.agents), -1)
        if self._opponent:
            rows = np.concatenate([rows, self._opponent.rows(self.masks, self._slots["episode"]["steps"] == 0)], axis=1)
        bad = self._drive(rows, outputs, True) if self.backend else self._call(rows, outputs, True)
        if bad >= 0:
            where = f" of world {bad}" if self.size > 1 else ""
            raise ValueError(f"the action{where} holds NaN or infinity: {rows[bad].squeeze()}")
        self._seen(outputs)

    def _call(self, rows: np.ndarray, outputs: tuple[np.ndarray, ...], stepping: bool) -> int:
        return self._crew.run(self._run, (*self._own, rows, *outputs, stepping))

    def _drive(
        self, rows: np.ndarray, outputs: tuple[np.ndarray, ...], stepping: bool, arrangements: Any = None
    ) -> int:
        """Run the loop, and serve it each time that it stops for a placement or a cycle."""
        if not self.backend:
            self._shared["control"]["pauses"] = bool(arrangements)
        bad = self._call(rows, outputs, stepping)
        if bad >= 0:
            return bad
        self.ready = False  # until the end: an error or Ctrl-C below leaves worlds between two steps
        phases = self._slots["episode"]["phase"]
        while phases.any():
            moving = []
            for i, phase in enumerate(phases.tolist()):
                if phase == loop.CYCLE:
                    moving.append(i)
                elif phase != loop.IDLE:
                    if arrangements and arrangements[i]:
                        arrangements[i](self.world(i))
                    if self.backend:
                        self.backend.place(i, self.world(i))
            if self.backend and moving:
                self.backend.advance(moving, self.world)
            phases += phases != loop.IDLE
            self._call(rows, outputs, False)
        if not self.backend:
            self._shared["control"]["pauses"] = False
        elif outputs[2].any():
            for i in self._slots["episode"]["outcome"].nonzero()[0].tolist():
                self.backend.end(i)
        self.ready = True
        return -1

    def world(self, i: int) -> World:
        """World `i` itself, not a copy."""
        if i not in self._views:
            slot, players = self._slots[i], self._players[i].view(np.recarray)
            self._views[i] = World(slot["state"], slot["ball"], players, self._shared[0]["params"])
        return self._views[i]

    def worlds(self) -> World:
        """Read-only views of all worlds, which follow them as they change."""
        views = [a.view(np.recarray) for a in (self._slots["state"], self._slots["ball"], self._players)]
        params = self._shared["params"].view(np.recarray)
        for view in (*views, params):
            view.flags.writeable = False
        return World._make([*views, params[0]])

    def memory(self) -> np.recarray:
        return self._slots["memory"].view(np.recarray)

    def cycles(self) -> np.ndarray:
        """Of each world's episode, those with the clock stopped included."""
        return self._slots["episode"]["cycles"].copy()

    def controlled(self) -> np.ndarray:
        """The player whom each agent moves in the next step."""
        return self._slots["episode"]["players"][:, : len(self.agents)].astype(int)

    def summary(self, worlds: Any) -> dict[str, np.ndarray]:
        """The task's own entries for the last `info` of these worlds."""
        return self.task.summary(self._slots["episode"][worlds]) if self.task.timed else {}

    def reward_terms(self) -> dict[str, np.ndarray]:
        """The last step's terms, before weighting."""
        return {name: self._slots["rewards"][name].copy() for name in self.task.weights}

    def snapshot(self) -> Snapshot:
        self._refuse_outside("saving the state")
        if not self.ready:
            raise gym.error.ResetNeeded("there is no state to save before reset()")
        opponent = copy.deepcopy(self._opponent.state) if self._opponent else None
        return Snapshot(type(self.task).__name__, self._slots.copy(), self._players.copy(), opponent)

    def restore(self, snapshot: Snapshot) -> np.ndarray:
        """Return to a snapshot, and return its observations."""
        self._refuse_outside("restoring a state")
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"expected what get_state() returned, not {type(snapshot).__name__}")
        theirs, ours = (snapshot.task, snapshot.players.shape), (type(self.task).__name__, self._players.shape)
        if theirs != ours:
            raise ValueError(f"this state is of (task, (worlds, players)) {theirs}; the environment is {ours}")
        self._slots[...], self._players[...] = snapshot.slots, snapshot.players
        self._slots["episode"]["phase"] = loop.OBSERVE
        outputs = self.new_outputs()
        self._call(self._no_actions, outputs, False)
        self.ready = self._seeded = True
        if self._opponent:
            self._opponent.state = copy.deepcopy(snapshot.opponent)
        return self._seen(outputs)

    def _refuse_outside(self, what: str) -> None:
        if self.backend:
            raise NotImplementedError(f"{what} is not possible with {self.backend.name}")

    def __getstate__(self) -> dict[str, Any]:
        if self.ready:
            self._refuse_outside("copying a running environment")
        return {name: value for name, value in vars(self).items() if name not in ("_run", "_own")} | {"_views": {}}

    def close(self) -> None:
        self.ready, self._closed = False, True
        if self.backend:
            self.backend.close()
