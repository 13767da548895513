"""rcss/Dribble-v0."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np

from rcss_env.engine.task import PLAYING, Task
from rcss_env.errors import one_of
from rcss_env.jit import Array, Record, Within, compiled, inlined
from rcss_env.jit.records import checked_number
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.geometry import clip, unit_vector
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH, PENALTY_HALF_WIDTH, PENALTY_LINE
from rcss_env.sim.world import World
from rcss_env.skills.dribbling import dribble, hold
from rcss_env.skills.kicking import tackle
from rcss_env.skills.running import ball_distance, intercept
from rcss_env.tasks import dribble_starts

MOST_AREAS = 8
PENALTY_AREA = (PENALTY_LINE, -PENALTY_HALF_WIDTH, HALF_LENGTH, PENALTY_HALF_WIDTH)
DIFFICULTIES = {"normal": (70.0, False), "hard": (100.0, True)}  # the defenders' dash power; tackling

INTERCEPT, HOLD, FIRST_DRIBBLE = range(3)
DIRECTIONS = (0, -25, 25, -50, 50, -80, 80, -120, 120, 180)  # degrees from the way to the line
DASHES = (2, 7)  # between touches, in a short and in a long dribble

OWN_VIEW = (
    *("line_ahead", "line_right", "line_distance", "x", "y", "speed_ahead", "speed_right"),
    *("stamina", "effort", "away", "kickable", "ball_ahead", "ball_right", "ball_near_ahead"),
    *("ball_near_right", "ball_speed_ahead", "ball_speed_right"),
)
OPPONENT_VIEW = ("ahead", "right", "speed_ahead", "speed_right", "facing_ahead", "facing_right")
OWN_WIDTH, OPPONENT_WIDTH = len(OWN_VIEW), len(OPPONENT_VIEW)


class Outcome(enum.IntEnum):
    REACHED = 1
    OPPONENT_CLOSE = 2
    BALL_TAKEN = 3
    EXHAUSTED = 4
    BALL_IN_AREA = 5
    AWAY = 6
    OUT = 7


class Dribble(Task):
    """Carry the ball over a line 30 m up the pitch, past defenders who run at it. A step is one cycle.

    `ahead` and `right` are along and across the player's body. The outcomes marked "paper" are the stop conditions
    of section 2.4 of the 2007 [paper](../papers.md), with our thresholds.

    Starts are random, unless `reset` gets options such as `{"player": (0, 0, 90), "ball": (0.5, 0), "opponents":
    [(12, 3)], "stamina": 5000}`. A player is `(x, y)`, `(x, y, body)` or `(x, y, body, vx, vy)`, and the ball is
    `(x, y)` or `(x, y, vx, vy)`. What you leave out keeps its random place relative to what you give.

    Keywords:
        opponents: 0 to 11 defenders
        difficulty: they dash at 70% power; on `"hard"` at full power, and they tackle
        distance: metres to the line
        close_distance, take_range, min_stamina, away_limit: see the outcomes
        areas: up to 8 boxes `(x0, y0, x1, y1)`; by default the penalty area
    Observations:
        line_ahead, line_right: the unit vector towards the line
        line_distance, x, y: metres, over 20, 50 and 20
        speed_ahead, speed_right: metres a cycle, times 2
        stamina, effort: a share of the maximum; the server's value
        away, kickable: cycles without the ball, over 10; 0 or 1
        ball_ahead, ball_right: metres, over 5
        ball_near_*: metres, cut at ±2
        ball_speed_*: metres a cycle
        opponent_*: for each, where he is, in metres over 5; his velocity, times 2; the unit vector that he faces
    Skills:
        intercept: run to the ball, as every skill does while it is out of reach
        hold: keep it at his feet, away from the nearest defender
        short_*: dribble with 2 dashes between touches, at so many degrees from the way to the line
        long_*: the same with 7 dashes
    Rewards:
        success: reaching the line
        failure: any other end but `time`
        progress: each metre that the ball gains
        closeness: each metre that he closes on a ball out of reach
        time: each cycle
    Outcomes:
        reached: the ball is over the line, and he can kick it
        opponent_close: a defender is within `close_distance` of him (paper)
        ball_taken: the ball is within `take_range` times a defender's reach, or is tackled (paper)
        exhausted: his stamina is below `min_stamina` (paper)
        ball_in_area: the ball is in one of `areas` (paper)
        away: he could not kick the ball for more than `away_limit` cycles (paper)
        out: the ball leaves the pitch
    """

    class Settings(Record):
        distance: Annotated[float, Within(1, 80)] = 30.0
        close_distance: Annotated[float, Within(0, 10)] = 0.8
        min_stamina: Annotated[float, Within(0, 1e9)] = 2400.0
        away_limit: Annotated[int, Within(0, 1e9)] = 15
        take_range: Annotated[float, Within(0, 10)] = 1.0
        defender_power: float
        defender_tackles: bool
        area_count: int
        areas: Annotated[np.ndarray, Array(float, MOST_AREAS, 4)]

    class Memory(Record):
        line: float
        away: int
        ball_x: float
        gap: float

    class Rewards(Record):
        success: float = 5.0
        failure: float = -1.0
        progress: float = 0.1
        closeness: float = 0.1
        time: float = -0.005

    Outcome = Outcome
    successes = (Outcome.REACHED,)
    sparse_rewards = ("success",)
    time_limit = 200
    action_modes = ("continuous", "hybrid", "skills")
    skill_names = ("intercept", "hold", *(f"{kind}_{a}" for kind in ("short", "long") for a in DIRECTIONS))
    reset_options = ("player", "ball", "opponents", "stamina")
    follows_ball = True

    def __init__(
        self,
        *,
        opponents: int = 1,
        difficulty: str = "normal",
        areas: Sequence[Sequence[float]] = (PENALTY_AREA,),
        **keywords: Any,
    ) -> None:
        self.right = checked_number("opponents", opponents, 0, w.TEAM_SIZE, whole=True)
        super().__init__(**keywords)
        share, self.settings.defender_tackles = DIFFICULTIES[one_of("difficulty", difficulty, DIFFICULTIES)]
        self.settings.defender_power = share / 100 * self.params.max_dash_power
        boxes = _checked_areas(areas)
        self.settings.area_count, self.settings.areas[: len(boxes)] = len(boxes), boxes
        if self.settings.min_stamina >= self.params.stamina_max:
            raise ValueError("min_stamina must be below stamina_max, or every episode ends at once")
        others = [f"opponent_{i + 1}_{name}" for i in range(self.right) for name in OPPONENT_VIEW]
        self.observation_names = (*OWN_VIEW, *others)

    def arrangement(self, options: Mapping[str, Any]) -> Callable[[World], None]:
        return dribble_starts.arrangement(options, self.right, self.params.stamina_max, self.settings.distance)

    def scenery(self, memory: Any) -> list[tuple[float, float, float, float]]:
        return [(memory.line, -HALF_WIDTH, memory.line, HALF_WIDTH)]

    @staticmethod
    def start(world: World, settings: Settings, memory: Memory) -> None:
        me = world.players[0]
        last = 25.0 - settings.distance  # so that the line is well short of the penalty area
        w.place(me, max(uniform(world, last - 20.0, last), -50.0), uniform(world, -15.0, 15.0))
        w.face(me, uniform(world, -180.0, 180.0))
        dx, dy = unit_vector(uniform(world, -180.0, 180.0))
        gap = w.kick_range(world, me) - uniform(world, 0.1, 0.9) * me.type.kickable_margin
        w.place(world.ball, me.x + gap * dx, me.y + gap * dy)
        for i in range(1, len(world.players)):
            spread = 2.0 + 1.5 * i
            ahead = uniform(world, 10.0, 16.0) + 2.0 * (i - 1)
            w.place(world.players[i], me.x + ahead, me.y + uniform(world, -spread, spread))
            w.face(world.players[i], 180.0)
        if len(world.players) > 2:
            collide(world)

    @staticmethod
    def begin(world: World, settings: Settings, memory: Memory) -> None:
        memory.line, memory.ball_x, memory.away = world.ball.x + settings.distance, world.ball.x, 0
        memory.gap = max(0.0, ball_distance(world, world.players[0]) - w.kick_range(world, world.players[0]))

    @staticmethod
    def observe(world: World, settings: Settings, memory: Memory, index: int, out: np.ndarray) -> None:
        me, ball = world.players[0], world.ball
        out[0], out[1] = me.facing_x, -me.facing_y
        out[2], out[3], out[4] = (memory.line - me.x) * 0.05, me.x * 0.02, me.y * 0.05
        out[5], out[6] = w.to_body(me, me.vx * 2.0, me.vy * 2.0)
        out[7], out[8] = me.stamina / world.params.stamina_max, me.effort
        out[9], out[10] = memory.away * 0.1, memory.gap == 0.0
        ahead, right = w.to_body(me, ball.x - me.x, ball.y - me.y)
        out[11], out[12] = ahead * 0.2, right * 0.2
        out[13], out[14] = clip(ahead, -2.0, 2.0), clip(right, -2.0, 2.0)
        out[15], out[16] = w.to_body(me, ball.vx, ball.vy)
        for i in range(1, len(world.players)):
            other, at = world.players[i], OWN_WIDTH + (i - 1) * OPPONENT_WIDTH
            out[at], out[at + 1] = w.to_body(me, (other.x - me.x) * 0.2, (other.y - me.y) * 0.2)
            out[at + 2], out[at + 3] = w.to_body(me, other.vx * 2.0, other.vy * 2.0)
            out[at + 4], out[at + 5] = w.to_body(me, other.facing_x, other.facing_y)

    @staticmethod
    def allow(world: World, settings: Settings, memory: Memory, index: int, mask: np.ndarray) -> None:
        has_ball = w.can_kick(world, world.players[0])
        for skill in range(HOLD, len(mask)):
            mask[skill] = has_ball

    @staticmethod
    def act(world: World, settings: Settings, memory: Memory, index: int, choice: np.ndarray) -> bool:
        use_skill(world, int(choice[0]))
        return False

    @staticmethod
    def play(world: World, settings: Settings, memory: Memory) -> None:
        for i in range(1, len(world.players)):
            other = world.players[i]
            if not (settings.defender_tackles and tackle(world, other, -HALF_LENGTH, other.y, 0.8)):
                intercept(world, other, settings.defender_power)

    @staticmethod
    def judge(world: World, settings: Settings, memory: Memory, rewards: Rewards) -> int:
        me, ball = world.players[0], world.ball
        gap = max(0.0, ball_distance(world, me) - w.kick_range(world, me))
        memory.away = (memory.away + 1) * (gap > 0.0)
        ball_x = min(ball.x, memory.line)
        rewards.progress, rewards.closeness, rewards.time = ball_x - memory.ball_x, memory.gap - gap, 1.0
        memory.ball_x, memory.gap = ball_x, gap
        outcome = _outcome(world, settings, memory)
        rewards.success, rewards.failure = outcome == Outcome.REACHED, outcome > Outcome.REACHED
        return outcome


@inlined
def _outcome(world: World, settings: Dribble.Settings, memory: Dribble.Memory) -> int:
    me, ball = world.players[0], world.ball
    if abs(ball.x) > HALF_LENGTH + world.params.ball_size or abs(ball.y) > HALF_WIDTH + world.params.ball_size:
        return Outcome.OUT.value
    for i in range(1, len(world.players)):
        other = world.players[i]
        reach = settings.take_range * w.kick_range(world, other)
        if (ball.x - other.x) ** 2 + (ball.y - other.y) ** 2 < reach * reach or w.played_ball(other):
            return Outcome.BALL_TAKEN.value
        if (me.x - other.x) ** 2 + (me.y - other.y) ** 2 < settings.close_distance**2:
            return Outcome.OPPONENT_CLOSE.value
    if ball.x >= memory.line and memory.away == 0:
        return Outcome.REACHED.value
    for i in range(settings.area_count):
        area = settings.areas[i]
        if area[0] <= ball.x <= area[2] and area[1] <= ball.y <= area[3]:
            return Outcome.BALL_IN_AREA.value
    if me.stamina < settings.min_stamina:
        return Outcome.EXHAUSTED.value
    return Outcome.AWAY.value if memory.away > settings.away_limit else PLAYING


@compiled
def use_skill(world: World, skill: int) -> None:
    """A skill that needs the ball falls back on running to it."""
    me, power = world.players[0], world.params.max_dash_power
    if skill == INTERCEPT or not w.can_kick(world, me):
        intercept(world, me, power)
    elif skill == HOLD:
        hold(world, me)
    else:
        length, direction = divmod(skill - FIRST_DRIBBLE, len(DIRECTIONS))
        x, y = unit_vector(float(DIRECTIONS[direction]))
        dribble(world, me, x, y, DASHES[length], power)


def _checked_areas(areas: Any) -> np.ndarray:
    try:
        boxes = np.array(areas, float).reshape(len(areas), 4)
        if len(boxes) <= MOST_AREAS and (boxes[:, :2] <= boxes[:, 2:]).all():
            return boxes
    except (TypeError, ValueError):
        pass
    raise ValueError(f"areas must be up to {MOST_AREAS} boxes (x_min, y_min, x_max, y_max), not {areas!r}")
