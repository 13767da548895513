"""rcss/HalfFieldOffense-v0."""

import enum
from typing import Annotated, Any

import numpy as np

from rcss_env.engine.task import PLAYING
from rcss_env.jit import Record, Within, compiled
from rcss_env.jit.records import checked_number
from rcss_env.referee.review import crosses_goal_mouth
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.cycle import free_cycle
from rcss_env.sim.geometry import clip, norm, scaled_to
from rcss_env.sim.params import HALF_LENGTH, HALF_WIDTH
from rcss_env.sim.world import World
from rcss_env.skills.running import ball_distance
from rcss_env.skills.spacing import count_possession
from rcss_env.tasks.team_task import TeamTask
from rcss_env.team import agent
from rcss_env.team.spec import ATTACK_FIRST, DEFENCE_FIRST
from rcss_env.team.survey import clear_mind, survey

Share = Annotated[float, Within(0, 1)]
Across = Annotated[float, Within(-1, 1)]
# Attackers start in different ones of these cells, of 10.5 m, counted from the ball.
_CELLS = ((-1, -1), (-1, 1), (1, 1), (1, -1), (0, 2), (0, -2), (-2, -2), (-2, 2), (2, 2), (2, -2))
_TURNOVER = 2  # cycles


class Outcome(enum.IntEnum):
    GOAL = 1
    CAPTURED = 2
    OUT = 3
    UNTOUCHED = 4


class HalfFieldOffense(TeamTask):
    """Score from just inside the opponents' half, with no referee, as in LARG's [HFO](../hfo.md). A step is one cycle.

    Keywords:
        attackers, defenders, goalie: players; with `goalie`, the first defender is one
        untouched_time: see the outcomes
        offense_on_ball: the attacker who starts at the ball; 0 is none, and past the last is any
        ball_x_min, ball_x_max, ball_y_min, ball_y_max: where the ball starts, in half lengths and half widths
    Observations:
        goal_ahead, goal_right, goal_distance: the unit vector to the goal, from his body; metres over 25
        untouched: the share of `untouched_time` that has gone
    Rewards:
        goal: scoring
        ball_to_goal, closeness: each metre that the ball nears the goal, and that an attacker nears the ball
        time: each cycle
    Outcomes:
        goal: the attackers score
        captured: the goalie reaches the ball, or a defender has it for two cycles
        out: it leaves the half
        untouched: it has been in nobody's reach for more than `untouched_time` cycles
    """

    class Settings(TeamTask.Settings):
        untouched_time: Annotated[int, Within(1, 1e9)] = 100
        offense_on_ball: Annotated[int, Within(0, 1e9)] = 0
        ball_x_min: Share = 0.0
        ball_x_max: Share = 0.2
        ball_y_min: Across = -0.8
        ball_y_max: Across = 0.8

    class Memory(TeamTask.Memory):
        taken: int
        untouched: int
        ball_x: float
        ball_y: float
        gap: float

    class Rewards(Record):
        goal: float = 5.0
        ball_to_goal: float = 0.05
        closeness: float = 0.04
        time: float = -0.002

    Outcome = Outcome
    sized_by = ("attackers", "defenders")
    successes = (Outcome.GOAL,)
    sparse_rewards = ("goal",)
    refereed = False
    cycle = staticmethod(free_cycle)
    needed_first = ATTACK_FIRST, DEFENCE_FIRST

    def __init__(self, *, attackers: int = 1, defenders: int = 1, goalie: bool = True, **keywords: Any) -> None:
        self.left = checked_number("attackers", attackers, 1, len(_CELLS), whole=True)
        goalie = checked_number("goalie, as True or False,", goalie, 0, 1, whole=True)
        self.right = checked_number("defenders", defenders, 0, w.TEAM_SIZE - 1 + goalie, whole=True)
        self.goalies = [self.left] if goalie and self.right else []
        super().__init__(**keywords)
        for axis in "xy":
            if self.settings[f"ball_{axis}_min"] > (most := self.settings[f"ball_{axis}_max"]):
                raise ValueError(f"ball_{axis}_min is above ball_{axis}_max, which is {most:g}")
        self.observation_names = ("goal_ahead", "goal_right", "goal_distance", "untouched", *self.observation_names)

    def preset_settings(self) -> dict[str, Any]:
        return {"use_offside": False}

    @staticmethod
    def start(world: World, settings: Settings, memory: Memory) -> None:
        x = HALF_LENGTH * uniform(world, settings.ball_x_min, settings.ball_x_max)
        y = HALF_WIDTH * uniform(world, settings.ball_y_min, settings.ball_y_max)
        w.place(world.ball, x, y)
        attackers, used = w.team_range(world, w.LEFT)[1], 0
        on_ball = (
            settings.offense_on_ball - 1
            if settings.offense_on_ball <= attackers
            else int(uniform(world, 0.0, 1.0) * attackers)
        )
        for i in range(len(world.players)):
            player = world.players[i]
            w.face(player, uniform(world, -180.0, 180.0))
            if i == on_ball:
                w.place(player, x - 0.4, y)
            elif i < attackers:
                cell = int(uniform(world, 0.0, 10.0))
                while used >> cell & 1:
                    cell = int(uniform(world, 0.0, 10.0))
                used |= 1 << cell
                dx, dy = _CELLS[cell][0] + uniform(world, 0.0, 1.0), _CELLS[cell][1] + uniform(world, 0.0, 1.0)
                w.place(player, clip(x + 10.5 * dx, -0.1, HALF_LENGTH), clip(y + 10.5 * dy, -27.2, 27.2))
            elif player.status & w.GOALIE:
                w.place(player, HALF_LENGTH, 0.0)
            else:
                w.place(player, uniform(world, 42.0, HALF_LENGTH), uniform(world, -27.2, 27.2))
        collide(world)
        clear_mind(memory.mind, settings.playbook)
        memory.taken, memory.untouched, memory.ball_x, memory.ball_y, memory.gap = 0, 0, x, y, _gap(world)

    @staticmethod
    def observe(world: World, settings: Any, memory: Any, index: int, out: np.ndarray) -> None:
        me = world.players[index]
        ahead, right = w.to_body(me, HALF_LENGTH - me.x, -me.y)
        out[0], out[1] = scaled_to(ahead, right, 1.0)
        out[2], out[3] = norm(ahead, right) * 0.04, memory.untouched / settings.untouched_time
        agent.observe(world, memory.mind, index, out[4:])

    @staticmethod
    def judge(world: World, settings: Settings, memory: Memory, rewards: Rewards) -> int:
        ball, gap, saved, caught = world.ball, _gap(world), False, False
        survey(world, memory.mind)
        memory.taken, memory.untouched = count_possession(world, memory.taken), memory.untouched + 1
        for i in range(len(world.players)):
            player = world.players[i]
            near = w.can_kick(world, player)
            memory.untouched *= not near
            saved |= near and player.status & w.GOALIE != 0
            caught |= player.status & (w.CAUGHT | w.CATCH_FAILED) == w.CAUGHT
        scored = ball.x > 0.0 and crosses_goal_mouth(world, memory.ball_x, memory.ball_y)
        rewards.ball_to_goal = norm(HALF_LENGTH - memory.ball_x, memory.ball_y) - norm(HALF_LENGTH - ball.x, ball.y)
        rewards.goal, rewards.closeness, rewards.time = scored and not caught, memory.gap - gap, 1.0
        memory.ball_x, memory.ball_y, memory.gap = ball.x, ball.y, gap
        if scored and not caught:
            return Outcome.GOAL.value
        if caught or saved or memory.taken >= _TURNOVER:
            return Outcome.CAPTURED.value
        if ball.x < 0.0 or ball.x > HALF_LENGTH + world.params.ball_size or abs(ball.y) > HALF_WIDTH:
            return Outcome.OUT.value
        return Outcome.UNTOUCHED.value if memory.untouched > settings.untouched_time else PLAYING


@compiled
def _gap(world: World) -> float:
    """From the ball to the nearest attacker."""
    gap = 1e3
    for i in range(w.team_range(world, w.LEFT)[1]):
        gap = min(gap, ball_distance(world, world.players[i]))
    return gap
