"""rcss/Keepaway-v0."""

import enum
from typing import Annotated, Any

import numpy as np

from rcss_env.engine.task import PLAYING, TIME, Task
from rcss_env.jit import Array, Record, Within, compiled
from rcss_env.jit.records import checked_number
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.geometry import heading
from rcss_env.sim.world import World
from rcss_env.skills import keeping
from rcss_env.skills.defending import close_down
from rcss_env.skills.dribbling import hold
from rcss_env.skills.running import go_to, intercept, look_at
from rcss_env.skills.spacing import count_possession, fastest_to_ball, open_spot

_TURNOVER = 4  # cycles, as on the server


class Outcome(enum.IntEnum):
    TAKEN = 1
    OUT = 2


class Keepaway(Task):
    """Keepers hold or pass, to keep the ball from the takers inside a box. As in the original, nobody tires.

    A step runs to the next cycle in which a keeper has the ball; the first only fetches it. He is K1, and the
    others are numbered by their distance from him. Observations are the standard state variables of Stone, Sutton
    and Kuhlmann, and `scripted` is their hand-coded rule, which keepers who are not `controlled` follow too. With our
    skills and the full state, scores do not compare with theirs.

    Keywords:
        keepers, takers: players; two takers chase, and any others cut off a keeper each
        length, width: of the box, in metres; or the server's `keepaway_length` and `keepaway_width`
    Observations:
        K1_to_*: metres, over 10
        *_to_centre, *_to_nearest_taker: likewise
        *_lane_angle: the least angle between that pass and a taker, in degrees over 50
    Skills:
        hold: keep the ball away from the nearest taker
        pass_to_*: pass to that keeper
    Rewards:
        time: each cycle, so that a return is in seconds
    Outcomes:
        taken: a taker has had the ball for four cycles, by the server's keepaway rule
        out: it leaves the box
    """

    class Settings(Record):
        length: Annotated[float, Within(10, 100)] = 20.0
        width: Annotated[float, Within(10, 66)] = 20.0

    class Memory(Record):
        taken: int
        order: Annotated[np.ndarray, Array(int, 2 * w.TEAM_SIZE)]
        variables: Annotated[np.ndarray, Array(np.float32, keeping.MOST_VARIABLES)]  # of a scripted keeper

    class Rewards(Record):
        time: float = 0.1

    Outcome = Outcome
    successes = (TIME,)
    sparse_rewards = ("time",)
    action_modes = ("skills",)
    has_teams = True
    sized_by = ("keepers", "takers")
    right_is_playable = False

    def __init__(self, *, keepers: int = 3, takers: int = 2, **keywords: Any) -> None:
        self.left = checked_number("keepers", keepers, 2, w.TEAM_SIZE, whole=True)
        self.right = checked_number("takers", takers, 1, w.TEAM_SIZE, whole=True)
        super().__init__(**keywords)
        for name in ("length", "width"):
            if name not in keywords and (size := self.server_settings.get(f"keepaway_{name}")) is not None:
                self.settings[name] = self.Settings.create(**{name: size})[name]
        self.follows_ball = self.settings.length <= 36 and self.settings.width <= 25  # as much as a close-up shows
        mates, others = [f"K{k + 2}" for k in range(self.left - 1)], [f"T{k + 1}" for k in range(self.right)]
        self.skill_names = ("hold", *(f"pass_to_{mate}" for mate in mates))
        self.observation_names = (
            "K1_to_centre",
            *(f"K1_to_{one}" for one in mates + others),
            *(f"{one}_to_centre" for one in mates + others),
            *(f"{mate}_{what}" for what in ("to_nearest_taker", "lane_angle") for mate in mates),
        )

    def preset_settings(self) -> dict[str, Any]:
        return {"stamina_inc_max": 3500, "stamina_capacity": -1}  # as in the benchmark: nobody tires

    def scenery(self, memory: Any) -> list[tuple[float, float, float, float]]:
        x, y = self.settings.length / 2, self.settings.width / 2
        return [(-x, -y, x, y)]

    @staticmethod
    def start(world: World, settings: Settings, memory: Memory) -> None:
        x, y, keepers = settings.length / 2, settings.width / 2, w.team_range(world, w.LEFT)[1]
        turn = int(uniform(world, 0.0, float(keepers)))
        for i in range(len(world.players)):
            player, corner = world.players[i], (i + turn) % keepers if i < keepers else -1
            dx, dy = uniform(world, 0.0, 3.0), uniform(world, 0.0, 3.0)
            w.place(player, x - dx if corner > 0 else dx - x, dy - y if 0 <= corner <= 1 else y - dy)
            if corner > 2:
                w.place(player, dx / 1.5 - 1.0, dy / 1.5 - 1.0)
            w.face(player, heading(4.0 - x - player.x, 4.0 - y - player.y))
        w.place(world.ball, 4.0 - x, 4.0 - y)
        collide(world)
        memory.taken = 0

    @staticmethod
    def pick(world: World, settings: Settings, memory: Memory, side: int) -> int:
        return fastest_to_ball(world, w.LEFT)[0]

    @staticmethod
    def observe(world: World, settings: Settings, memory: Memory, index: int, out: np.ndarray) -> None:
        keeping.state_variables(world, index, memory.order, out)

    @staticmethod
    def allow(world: World, settings: Settings, memory: Memory, index: int, mask: np.ndarray) -> None:
        for skill in range(1, len(mask)):
            mask[skill] = _has_ball(world, index)

    @staticmethod
    def act(world: World, settings: Settings, memory: Memory, index: int, choice: np.ndarray) -> bool:
        if _has_ball(world, index):
            keeping.hold_or_pass(world, index, memory.order, int(choice[0]))
        return False

    @staticmethod
    def play(world: World, settings: Settings, memory: Memory) -> None:
        first, x, y = fastest_to_ball(world, w.LEFT)
        keepers, power = w.team_range(world, w.LEFT)[1], world.params.max_dash_power
        for i in range(len(world.players)):
            player = world.players[i]
            if player.command.kind != w.UNSET:
                continue
            if i == first and w.can_kick(world, player):
                keeping.state_variables(world, i, memory.order, memory.variables)
                choice = keeping.hand_coded_choice(memory.variables, keepers - 1, len(world.players) - keepers)
                keeping.hold_or_pass(world, i, memory.order, choice)
            elif i >= keepers and w.can_kick(world, player):
                hold(world, player)
            elif keepers <= i < keepers + 2 and w.can_kick(world, world.players[first]):
                close_down(world, player, power)
            elif i == first or keepers <= i < keepers + 2:  # two takers chase
                intercept(world, player, power)
            else:
                if i < keepers:
                    to_x, to_y = open_spot(world, i, x, y, 0.35 * settings.length, 0.35 * settings.width)
                else:  # further takers each cut off a keeper
                    mate = world.players[(first + i - keepers - 1) % keepers]
                    to_x, to_y = 0.3 * x + 0.7 * mate.x, 0.3 * y + 0.7 * mate.y
                if not go_to(player, to_x, to_y, power, 1.2):
                    look_at(player, x, y)

    @staticmethod
    def judge(world: World, settings: Settings, memory: Memory, rewards: Rewards) -> int:
        rewards.time += 1.0
        if abs(world.ball.x) >= settings.length / 2 or abs(world.ball.y) >= settings.width / 2:
            return Outcome.OUT.value
        if memory.taken >= _TURNOVER:
            return Outcome.TAKEN.value
        memory.taken = count_possession(world, memory.taken)
        return PLAYING

    @staticmethod
    def deciding(world: World, settings: Settings, memory: Memory) -> bool:
        return _has_ball(world, fastest_to_ball(world, w.LEFT)[0])


@compiled
def _has_ball(world: World, index: int) -> bool:
    return w.can_kick(world, world.players[index]) and index == fastest_to_ball(world, w.LEFT)[0]
