"""rcss/CornerFormation-v0."""

from collections.abc import Sequence
from typing import Annotated, Any

import gymnasium as gym
import numpy as np

from rcss_env.engine.actions import ActionFormat
from rcss_env.formations import builtin
from rcss_env.formations.blocks import BLOCKS, block_of
from rcss_env.formations.library import MOST_FORMATIONS
from rcss_env.jit import Array, Record
from rcss_env.referee.calls import open_notebook
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.world import World
from rcss_env.tasks.corner_kick import CornerKick, open_corner
from rcss_env.team.spec import Source, add_corner_plan, add_defence
from rcss_env.team.survey import clear_mind, survey


class CornerFormation(CornerKick):
    """See how the opponent lines up at a corner, and choose a formation. The step then plays that corner.

    The action is an index into `formations`. The [advisor](../corners.md) learns here.

    Keywords:
        formations: the corner [plans](../formations.md) to choose among
        defences: each episode's opponent is one of these, at random; by default all 14 of ours
    Observations:
        block_*: the defenders in each [block](../corners.md#how-it-decides), as they face our usual line-up
    """

    class Settings(CornerKick.Settings):
        defence_count: int
        defences: Annotated[np.ndarray, Array(int, MOST_FORMATIONS)]
        plans: Annotated[np.ndarray, Array(int, MOST_FORMATIONS, 2)]

    class Rewards(Record):
        success: float = 1.0
        shot: float = 0.0
        approach: float = 0.0

    has_teams = False
    action_modes = ("skills",)
    skill_names = ()

    def __init__(
        self,
        *,
        formations: Sequence[Source | Sequence[Source]] = tuple(builtin.CORNER_PLANS),
        defences: Sequence[Source] = builtin.DEFENCES,
        **keywords: Any,
    ) -> None:
        for name, given in (("formations", formations), ("defences", defences)):
            if not isinstance(given, list | tuple) or not given:
                raise ValueError(f"{name} must be a list of one or more, not {given!r}")
        super().__init__(formation=None, defence=None, **keywords)
        library, self._choices = self.settings.playbook.library, len(formations)
        for k, plan in enumerate(formations):
            self.settings.plans[k] = add_corner_plan(library, plan, self.left, 0 in self.goalies)
        for k, defence in enumerate(defences):
            self.settings.defences[k] = add_defence(library, defence, self.right, True)
        self.settings.defence_count = len(defences)
        self.observation_names = [f"block_{k + 1}" for k in range(BLOCKS)]

    def action_format(self) -> ActionFormat:
        return ActionFormat("skills", self.commands, gym.spaces.Discrete(self._choices))

    @staticmethod
    def start(world: World, settings: Any, memory: Any) -> None:
        clear_mind(memory.mind, settings.playbook)
        memory.mind.lines[1].corner_defence = settings.defences[int(uniform(world, 0.0, 1.0) * settings.defence_count)]
        open_corner(world, settings.playbook, memory, settings.flank)

    @staticmethod
    def observe(world: World, settings: Any, memory: Any, index: int, out: np.ndarray) -> None:
        for block in range(BLOCKS):
            out[block] = 0.0
        flank = 1.0 if memory.flank > 0 else -1.0
        for i in range(len(world.players)):
            player = world.players[i]
            if player.side == w.RIGHT and w.is_on_pitch(player):
                out[block_of(player.x, player.y * flank)] += 1.0

    @staticmethod
    def allow(world: World, settings: Any, memory: Any, index: int, mask: np.ndarray) -> None:
        pass

    @staticmethod
    def act(world: World, settings: Any, memory: Any, index: int, choice: np.ndarray) -> bool:
        lines = memory.mind.lines[0]
        lines.before_corner, lines.after_corner = settings.plans[int(choice[0]), 0], settings.plans[int(choice[0]), 1]
        open_corner(world, settings.playbook, memory, memory.flank)
        open_notebook(world)
        survey(world, memory.mind)
        return True

    @staticmethod
    def deciding(world: World, settings: Any, memory: Any) -> bool:
        return False
