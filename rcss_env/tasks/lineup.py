"""rcss/Lineup-v0."""

from typing import Annotated, Any

import gymnasium as gym
import numpy as np

from rcss_env.engine.actions import ActionFormat
from rcss_env.errors import one_of
from rcss_env.jit import Array, compiled
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.params import PlayerParams
from rcss_env.sim.player_types import default_type, fill_types
from rcss_env.sim.twister import Twister
from rcss_env.sim.world import TEAM_SIZE, PlayerType, World
from rcss_env.tasks.match import Match, kick_off

PRESETS = {"today": {}, "2007": {"player_types": 7, "pt_max": 3}}
MOST_TYPES = 32
# The nine that varied in 2007, each with the default type's value and about how far others lie from it.
TRAITS = {
    "stamina_inc_max": (45.0, 6.0), "player_decay": (0.4, 0.1), "inertia_moment": (5.0, 2.5),
    "dash_power_rate": (0.006, 0.001), "kickable_margin": (0.7, 0.1), "kick_rand": (0.1, 0.1),
    "extra_stamina": (50.0, 50.0), "effort_max": (1.0, 0.2), "effort_min": (0.6, 0.2),
}  # fmt: skip
_SCALES = tuple(TRAITS.values())


class Lineup(Match):
    """Give each field player a type from a freshly drawn pool. The step then plays the whole [match](Match.md).

    The action is a type's number for each of shirts 2 to 11. The goalie has type 0, and so have all opponents.
    A player whose type is used up gets the next free one.

    Keywords:
        preset: 18 types, used once each; `"2007"` has 7, used three times each, from today's ranges
        player_types: the size of the pool, up to 32
    Observations:
        type_*: [nine traits](../evolution.md#the-line-up) of each type, less the default's, over their usual spread
    """

    class Settings(Match.Settings):
        rules: PlayerParams
        default: PlayerType

    class Memory(Match.Memory):
        pool: Annotated[np.ndarray, Array(PlayerType, MOST_TYPES)]
        twister: Twister

    has_teams = False
    action_modes = ("skills",)
    skill_names = ()

    def __init__(self, *, preset: str | int = "today", player_types: int | None = None, **keywords: Any) -> None:
        self._pool = PRESETS[one_of("preset", str(preset), PRESETS)] | (
            {} if player_types is None else {"player_types": player_types}
        )
        super().__init__(left=TEAM_SIZE, right=TEAM_SIZE, hands_off=True, **keywords)
        rules = self.player_params
        if rules.player_types > MOST_TYPES or rules.player_types * rules.pt_max < TEAM_SIZE:
            raise ValueError(
                f"player_types ({rules.player_types}) must be at most {MOST_TYPES}, and with pt_max fill a team"
            )
        self.settings.rules, self.settings.default = rules, default_type(self.params)
        self.observation_names = [f"type_{k}_{trait}" for k in range(rules.player_types) for trait in TRAITS]

    def preset_settings(self) -> dict[str, Any]:
        return self._pool

    def action_format(self) -> ActionFormat:
        return ActionFormat(
            "skills", self.commands, gym.spaces.MultiDiscrete([self.player_params.player_types] * (TEAM_SIZE - 1))
        )

    @staticmethod
    def start(world: World, settings: Settings, memory: Memory) -> None:
        world.state.type_seed = int(uniform(world, 0.0, 2.0**31))
        pool = memory.pool[: settings.rules.player_types]
        fill_types(pool, settings.default, world.params, settings.rules, memory.twister, world.state.type_seed)
        for i in range(len(world.players)):
            world.players[i].type = settings.default
            w.recover(world.params, world.players[i])
        kick_off(world, settings.playbook, memory)

    @staticmethod
    def observe(world: World, settings: Settings, memory: Memory, index: int, out: np.ndarray) -> None:
        for k in range(settings.rules.player_types):
            kind = memory.pool[k]
            traits = (
                kind.stamina_inc_max, kind.player_decay, kind.inertia_moment, kind.dash_power_rate,
                kind.kickable_margin, kind.kick_rand, kind.extra_stamina, kind.effort_max, kind.effort_min,
            )  # fmt: skip
            for trait in range(len(traits)):
                out[k * len(traits) + trait] = (traits[trait] - _SCALES[trait][0]) / _SCALES[trait][1]

    @staticmethod
    def allow(world: World, settings: Any, memory: Any, index: int, mask: np.ndarray) -> None:
        pass

    @staticmethod
    def act(world: World, settings: Settings, memory: Memory, index: int, choice: np.ndarray) -> bool:
        for i in range(1, TEAM_SIZE):
            number = int(choice[i - 1])
            while _uses(world, i, number) >= settings.rules.pt_max:
                number = (number + 1) % settings.rules.player_types
            world.players[i].type = memory.pool[number]
            w.recover(world.params, world.players[i])
        return True


@compiled
def _uses(world: World, count: int, number: int) -> int:
    """How many of the first `count` players have this type."""
    uses = 0
    for i in range(count):
        uses += world.players[i].type.id == number
    return uses
