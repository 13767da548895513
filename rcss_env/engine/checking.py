"""`check_task`: a user's task, tried as plain Python and then compiled, with its mistakes put in plain words."""

import traceback
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from rcss_env.engine.actions import SKILLS, decode
from rcss_env.engine.declarations import TaskError, check_attributes, check_class
from rcss_env.engine.loop import LEFT_PICK
from rcss_env.engine.task import OBSERVATION_BOUND, PLAYING, TIME, Task
from rcss_env.jit.explaining import CompileError
from rcss_env.sim import world as w
from rcss_env.sim.world import World


class Rehearsal:
    """Plays a task at random as plain Python, which checks every index."""

    def __init__(self, task: Task, agents: Sequence[int]) -> None:
        self._task, self._agents, self._name = task, agents, type(task).__name__
        self._world = World(w.State.create(), w.Ball.create(), task.roster().view(np.recarray), task.params)
        self._memory, self._format = task.Memory.create(), task.action_format()
        self._format.space.seed(0)
        self.largest = 0.0  # of the observations

    def play(self, cycles: int) -> None:
        """One episode, or its first cycles."""
        w.refresh(self._world)
        self._call("start")
        self._call("begin")
        for _ in range(cycles):
            self._command([self._look(agent) for agent in self._agents])
            self._task.cycle(self._world)
            if self._judge() != PLAYING:
                return
            self._call("deciding")

    def _call(self, hook: str, *arguments: Any, limit: str = "") -> Any:
        try:
            return getattr(self._task, hook)(self._world, self._task.settings, self._memory, *arguments)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            where = f" at line {frames[0].lineno}, `{frames[0].line}`" if frames else ""
            limits = f" It has {len(self._world.players)} players: see `left` and `right`. {limit}"
            raise TaskError(
                f"{self._name}.{hook} fails{where}: {error}.{limits * isinstance(error, IndexError)}".strip()
            ) from error

    def _look(self, agent: int) -> int:
        """Observe for an agent, and return the player whom it moves."""
        names, skills = self._task.observation_names, len(self._task.skill_names)
        index = agent if agent >= 0 else self._call("pick", w.LEFT)
        if index not in range(len(self._world.players)):
            raise TaskError(f"{self._name}.pick returned {index!r}, which is not the index of a player")
        out = np.full(len(names), np.nan, np.float32)
        self._call("observe", index, out, limit=f"observation_names has {len(out)} names, and each value needs one.")
        if not len(out) or np.isnan(out).any():
            missing = [names[i] for i in np.flatnonzero(np.isnan(out)).tolist()]
            raise TaskError(f"{self._name}.observe leaves {missing or 'everything'} unwritten or NaN")
        self.largest = max(self.largest, float(np.abs(out).max()))
        if self._format.mode == SKILLS:
            self._call("allow", index, np.ones(skills, bool), limit=f"skill_names has {skills} names.")
        return index

    def _command(self, moved: list[int]) -> None:
        form, players = self._format, self._world.players
        players.command.kind = w.UNSET
        for index in moved:
            row = form.rows(form.space.sample(), ()).reshape(-1)
            if form.mode == SKILLS:
                self._call("act", index, row, limit="The skill's number is choice[0].")
            else:
                decode(self._world.params, players[index], row, form.mode, form.commands)
        given = players.command.copy()
        self._call("play")
        for index in moved:
            if given[index].kind > w.UNSET and given[index] != players.command[index]:
                raise TaskError(
                    f"{self._name}.play overwrites the action of player {index}, whom an agent moves. "
                    "Give orders only to players whose `command.kind == w.UNSET`."
                )

    def _judge(self) -> int:
        rewards = np.zeros(1, self._task.Rewards.layout())[0]
        outcome = self._call("judge", rewards)
        if outcome not in (PLAYING, TIME, *self._task.Outcome):
            raise TaskError(
                f"{self._name}.judge returned {outcome!r}; it must return one of its Outcome, or rcss_env.PLAYING"
            )
        if not np.isfinite(rewards.tolist()).all():
            terms = dict(zip(self._task.weights, rewards, strict=False))
            raise TaskError(f"{self._name}.judge made a reward term NaN or infinite: {terms}")
        return outcome


def _rehearse_every_way(kind: Any, keywords: dict[str, Any]) -> None:
    """In each action mode, with one agent and with every player who can be one."""
    first = kind(**keywords)
    check_attributes(first)
    everyone = range(first.left + first.right * first.right_is_playable)
    for mode in first.action_modes:
        for agents in ([LEFT_PICK], everyone) if first.has_teams else ([LEFT_PICK],):
            rehearsal = Rehearsal(kind(**keywords | {"actions": mode}), agents)
            for _ in range(5):
                rehearsal.play(cycles=60)
            if rehearsal.largest > OBSERVATION_BOUND:
                raise TaskError(
                    f"{kind.__name__}.observe wrote {rehearsal.largest:.3g}; "
                    f"values are cut at ±{OBSERVATION_BOUND:g}, so scale them down"
                )


def check_task(kind: type[Task], **keywords: Any) -> None:
    """Raise a TaskError that says what is wrong, or return quietly."""
    from gymnasium.utils.env_checker import check_env

    from rcss_env.interfaces.single import SoccerEnv

    check_class(kind)
    _rehearse_every_way(kind, keywords)
    try:
        with warnings.catch_warnings(action="ignore"):
            check_env(SoccerEnv(kind, **keywords), skip_render_check=True)
    except CompileError as error:
        raise TaskError(str(error)) from None
    except AssertionError as error:
        raise TaskError(
            f"{kind.__name__} does not repeat under one seed. Draw numbers with rcss_env.sim.chance.uniform, and let "
            f"start or begin set every body, each player's facing and all of Memory. Gymnasium says: {error}"
        ) from None
