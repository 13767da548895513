"""What a task is: how an episode starts, what players see, what they earn and how it ends."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import gymnasium as gym
import numpy as np

from rcss_env.engine.actions import ActionFormat
from rcss_env.errors import one_of, unknown
from rcss_env.jit import Record
from rcss_env.jit.records import checked_number
from rcss_env.server import settings as server_settings
from rcss_env.sim import world as w
from rcss_env.sim.cycle import free_cycle
from rcss_env.sim.params import NO_NOISE, make_params
from rcss_env.sim.player_types import default_type, draw_types
from rcss_env.sim.world import World
from rcss_env.storage import FilePath

PLAYING = 0
TIME = -1
OBSERVATION_BOUND = 10.0
HOW_IT_RUNS = ("backend", "threads", "record", "render_mode")
INTERFACE_KEYWORDS = (*HOW_IT_RUNS, "controlled", "max_episode_steps")  # which never reach a task


class Task:
    """Subclass this. The static methods are plain Python about one world, and the package compiles them.

    `Settings` holds what users may set by keyword, `Memory` what an episode remembers, and `Rewards`
    the reward terms of the left team with their default weights. The right team earns the negative.
    """

    class Settings(Record): ...

    class Memory(Record): ...

    class Rewards(Record): ...

    Outcome: ClassVar[type[enum.IntEnum]]  # numbered from 1
    successes: Sequence[int] = ()
    right_successes: Sequence[int] | None = None  # by default, every other outcome
    sparse_rewards: Sequence[str] = ()  # the terms that `rewards="sparse"` keeps

    left = 1
    right = 0
    goalies: Sequence[int] = ()  # indices into `world.players`
    time_limit = 1000  # cycles
    observation_names: Sequence[str] = ()
    skill_names: Sequence[str] = ()
    action_modes: Sequence[str] = ("continuous", "hybrid")  # the first is the default
    commands = 3  # how many of dash, turn, kick, tackle and catch an action can choose
    refereed = False  # if so, `cycle` is the referee's
    timed = False  # whether the server's clock ends the episode
    outside_team: Sequence[str] = ()  # the command that starts the right team, on the real server
    opponent_policy: Any = None  # what moves the right team's player at the ball, if no script does
    opponent_is_team = False  # whether that policy moves all of the right team
    team_names: Sequence[str] = ("Left", "Right")  # in recorded logs
    has_teams = False  # whether several agents can play it, through PettingZoo or `controlled=`
    sized_by: Sequence[str] = ()  # the two keywords that set `left` and `right`
    default_agents = "left"  # in PettingZoo
    right_is_playable = True
    reset_options: Sequence[str] = ()
    follows_ball = False  # whether the picture is a close-up
    cycle: Any = staticmethod(free_cycle)

    def __init__(
        self,
        *,
        actions: str | None = None,
        rewards: str | Mapping[str, float] = "dense",
        noise: bool = True,
        time_limit: int | None = None,
        player_types: Sequence[int] | None = None,
        type_seed: int | None = None,
        server_conf: FilePath | None = None,
        player_conf: FilePath | None = None,
        **keywords: Any,
    ) -> None:
        known = [*self.Settings.defaults(), *server_settings.NAMES]
        if "seed" in keywords.keys() - known:
            raise TypeError("an environment takes its seed in reset(seed=...), not as a keyword")
        for name in keywords.keys() - known:
            raise TypeError(unknown("keyword", name, [*self.default_keywords(), *known, *INTERFACE_KEYWORDS]))
        if noise not in (True, False):
            raise ValueError(f"noise must be True or False, not {noise!r}")
        settings = {name: keywords.pop(name) for name in self.Settings.defaults() if name in keywords}
        self.settings = self.Settings.create(**settings)
        self.server_settings: dict[str, Any] = {}
        for conf in filter(None, (server_conf, player_conf)):
            self.server_settings |= server_settings.read_conf(conf)
        self.server_settings |= self.preset_settings() | ({} if noise else NO_NOISE) | keywords
        if not self.timed:
            self.server_settings["half_time"] = -1
        self.params, self.player_params = make_params(self.server_settings)
        for name, value in self.server_settings.items():  # they may become the real server's arguments
            checked_number(name, value, -1e9, 2**31)
        if time_limit is not None:
            self.time_limit = checked_number("time_limit", time_limit, 1, 1e9, whole=True)
        self.weights = self._weights(rewards)
        self.action_mode = one_of("action mode", actions or self.action_modes[0], self.action_modes)
        self.outcome_names = ["", *(outcome.name.lower() for outcome in self.Outcome), "time"]
        if type_seed is None:
            type_seed = max(0, int(self.player_params.random_seed))
        self.type_seed = checked_number("type_seed", type_seed, 0, 2**31 - 1, whole=True)
        self.player_types = self._type_numbers(player_types)

    def preset_settings(self) -> dict[str, Any]:
        """Server settings that the task's own keywords stand for."""
        return {}

    @classmethod
    def default_keywords(cls) -> dict[str, Any]:
        """The task's own keywords, as against the server's parameters and the interfaces'."""
        defaults: dict[str, Any] = {}
        for base in reversed(cls.__mro__):
            defaults |= getattr(vars(base).get("__init__"), "__kwdefaults__", None) or {}
        return cls.Settings.defaults() | defaults | {"actions": next(iter(cls.action_modes), None)}

    def _weights(self, rewards: str | Mapping[str, float]) -> dict[str, float]:
        weights = self.Rewards.defaults()
        if isinstance(rewards, Mapping):
            for name, weight in rewards.items():
                weights[one_of("reward term", name, weights)] = checked_number(name, weight, -1e9, 1e9)
        elif one_of("rewards setting", rewards, ("dense", "sparse")) == "sparse":
            weights = {name: float(np.sign(weight)) * (name in self.sparse_rewards) for name, weight in weights.items()}
        return weights

    def _type_numbers(self, numbers: Sequence[int] | None) -> list[int]:
        count = self.left + self.right
        if numbers is None:
            return [0] * count
        if np.shape(numbers) != (count,):
            raise ValueError(f"player_types needs one number for each of {count} players, not {numbers!r}")
        last = self.player_params.player_types - 1
        return [checked_number("each of player_types", number, 0, last, whole=True) for number in numbers]

    def roster(self) -> np.ndarray:
        """The players' sides, shirt numbers, gloves and types."""
        players = w.new_players(self.left, self.right)
        players["status"][list(self.goalies)] = w.GOALIE
        players["type"] = default_type(self.params)
        if any(self.player_types):
            players["type"] = draw_types(self.params, self.player_params, self.type_seed)[self.player_types]
        return players

    def action_format(self) -> ActionFormat:
        return ActionFormat(self.action_mode, self.commands, gym.spaces.Discrete(len(self.skill_names) or 1))

    def observation_space(self) -> gym.spaces.Box:
        return gym.spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, (len(self.observation_names),), np.float32)

    def arrangement(self, options: Mapping[str, Any]) -> Callable[[World], None]:
        """Check `reset` options, and return what applies them to a world that has just started."""
        raise NotImplementedError

    def summary(self, states: np.ndarray) -> dict[str, np.ndarray]:
        """What an episode's last `info` holds besides its outcome, from an array with the final scores."""
        return {}

    def statistics(self, memory: Any) -> dict[str, np.ndarray]:
        """Counts of what has happened in each world's episode, from an array of `Memory`."""
        return {}

    def scenery(self, memory: Any) -> list[tuple[float, float, float, float]]:
        """Rectangles (x0, y0, x1, y1) to mark on the pitch; one of no width is a line."""
        return []

    @staticmethod
    def start(world: World, settings: Any, memory: Any) -> None:
        """Place the ball and the players."""
        raise NotImplementedError

    @staticmethod
    def begin(world: World, settings: Any, memory: Any) -> None:
        """Fill `memory`, once everything stands where the episode starts."""

    @staticmethod
    def pick(world: World, settings: Any, memory: Any, side: int) -> int:
        """The player whom an agent that plays for `side` moves next."""
        return 0

    @staticmethod
    def observe(world: World, settings: Any, memory: Any, index: int, out: np.ndarray) -> None:
        """Write what player `index` sees, in the order of `observation_names`."""
        raise NotImplementedError

    @staticmethod
    def allow(world: World, settings: Any, memory: Any, index: int, mask: np.ndarray) -> None:
        """Clear the entries of `mask` for skills that player `index` cannot use now."""

    @staticmethod
    def act(world: World, settings: Any, memory: Any, index: int, choice: np.ndarray) -> bool:
        """Carry out the skill `choice[0]`. Return True only after placing objects anew."""
        return False

    @staticmethod
    def play(world: World, settings: Any, memory: Any) -> None:
        """Order the players whose command is still UNSET."""

    @staticmethod
    def judge(world: World, settings: Any, memory: Any, rewards: Any) -> int:
        """After each cycle: add to the reward terms, and return an outcome or PLAYING."""
        raise NotImplementedError

    @staticmethod
    def deciding(world: World, settings: Any, memory: Any) -> bool:
        """Whether the step ends here. If not, another cycle runs without a new action."""
        return True
