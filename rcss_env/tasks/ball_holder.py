"""rcss/BallHolder-v0."""

from typing import Any

import numpy as np

from rcss_env.sim import world as w
from rcss_env.sim.world import World
from rcss_env.skills.plans import CHOICE_COUNT, CHOICES
from rcss_env.tasks.match import Match
from rcss_env.team import agent, holder
from rcss_env.team.records import NEAR

HOLDER_VIEW = ("shirt", "area", "near", "opponent_distance")
SHIRT_SCALE, AREA_SCALE = 0.1, 0.02
_WIDTH = len(HOLDER_VIEW)


class BallHolder(Match):
    """A whole [match](Match.md), in which a step is one choice by our field player who has the ball in open play.

    Everything else is scripted, restarts too. The first step is the kick-off, whatever the action. A choice that is
    not [open](../evolution.md#the-rule-table) gives way to one that is, and the mask shows which are.

    Observations:
        shirt, area: his number over 10; which of 48 areas he is in, over 50
        near, opponent_distance: whether an opponent is within 5 m; the nearest one's metres, over 10
    """

    has_teams = False
    action_modes = ("skills",)
    skill_names = CHOICES

    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.observation_names = (*HOLDER_VIEW, *self.observation_names)

    @staticmethod
    def observe(world: World, settings: Any, memory: Any, index: int, out: np.ndarray) -> None:
        me = world.players[index]
        distance = holder.opponent_distance(world, me)
        out[0], out[1] = me.number * SHIRT_SCALE, holder.area_of(me.x * me.side, me.y * me.side) * AREA_SCALE
        out[2], out[3] = distance < NEAR, distance * 0.1
        agent.observe(world, memory.mind, index, out[_WIDTH:])

    @staticmethod
    def allow(world: World, settings: Any, memory: Any, index: int, mask: np.ndarray) -> None:
        if agent.has_ball(world, index):
            holder.make_plans(world, memory.mind, index)
            for choice in range(CHOICE_COUNT):
                mask[choice] = holder.nearest_open(memory.mind, choice) == choice

    @staticmethod
    def act(world: World, settings: Any, memory: Any, index: int, choice: np.ndarray) -> bool:
        if agent.has_ball(world, index) and holder.is_free_choice(world, world.players[index]):
            holder.make_plans(world, memory.mind, index)
            mind, chosen = memory.mind, int(choice[0])
            holder.follow(
                world, mind, settings.playbook.tactics[0], index, mind.plans[holder.nearest_open(mind, chosen)]
            )
        return False

    @staticmethod
    def deciding(world: World, settings: Any, memory: Any) -> bool:
        first = memory.mind.first[0]
        if settings.hands_off or first == w.NOBODY or memory.mind.cycles[first] > 0:
            return False
        return holder.is_free_choice(world, world.players[first])
