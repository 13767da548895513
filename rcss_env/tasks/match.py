"""rcss/Match-v0."""

import enum
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rcss_env.engine.task import PLAYING
from rcss_env.jit import Record, compiled, shared
from rcss_env.jit.records import checked_number
from rcss_env.referee.calls import whistle
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.world import World
from rcss_env.tasks.team_task import TeamTask
from rcss_env.team.records import Mind, Playbook
from rcss_env.team.shape import kick_off_spots, spot_of
from rcss_env.team.survey import clear_mind, survey


class Outcome(enum.IntEnum):
    WIN = 1
    DRAW = 2
    LOSS = 3


@shared
def line_up(world: World, mind: Mind, playbook: Playbook) -> None:
    """Both teams in their own halves, for the left team's kick-off."""
    clear_mind(mind, playbook)
    kick_off_spots(mind, playbook, w.LEFT)
    kick_off_spots(mind, playbook, w.RIGHT)
    for i in range(len(world.players)):
        player = world.players[i]
        w.place(player, *spot_of(mind, player))
        w.face(player, 0.0 if player.side == w.LEFT else 180.0)
    whistle(world, modes.KICK_OFF, w.LEFT, 0.0, 0.0)


@compiled
def kick_off(world: World, playbook: Playbook, memory: Any) -> None:
    line_up(world, memory.mind, playbook)
    memory.scored, memory.conceded, memory.ball_x = 0, 0, 0.0


@compiled
def result(world: World) -> int:
    lead = world.state.left_score - world.state.right_score
    if world.state.mode != modes.TIME_OVER:
        return PLAYING
    return Outcome.WIN.value if lead > 0 else Outcome.LOSS.value if lead < 0 else Outcome.DRAW.value


class Match(TeamTask):
    """A refereed match of two halves. A step is one cycle. The last `info` also has `goals` and `conceded`.

    The embedded referee has kick-offs, goals, halves, kick-ins, corners, goal kicks, offside, catches, back passes,
    free-kick faults, clearing of players, drop balls, fouls and cards. It has no extra time, shoot-out or illegal
    defence.

    Keywords:
        left, right: players; a team of two or more has a goalie
        half_time: seconds of 10 cycles, as on the server
        team_names: the two teams' names in recorded logs
        hands_off: one step plays the whole match, with everyone scripted
    Rewards:
        goal, conceded: each goal for, and against
        progress: each metre that the ball gains in open play
    Outcomes:
        win, draw, loss: for the left team, at the final whistle
    """

    class Settings(TeamTask.Settings):
        hands_off: bool = False

    class Memory(TeamTask.Memory):
        scored: int
        conceded: int
        ball_x: float

    class Rewards(Record):
        goal: float = 1.0
        conceded: float = -1.0
        progress: float = 0.0

    Outcome = Outcome
    successes = (Outcome.WIN,)
    right_successes = (Outcome.LOSS,)
    sparse_rewards = ("goal", "conceded")
    timed = True
    default_agents = "all"
    sized_by = ("left", "right")
    time_limit = 10**9

    def __init__(
        self, *, left: int = 11, right: int = 11, team_names: Sequence[str] = TeamTask.team_names, **keywords: Any
    ) -> None:
        self.team_names = [str(name) for name in team_names if re.fullmatch(r"[\w+-]{1,15}", str(name), re.ASCII)]
        if isinstance(team_names, str) or not len(team_names) == len(set(self.team_names)) == 2:
            raise ValueError(f"team_names must be two names of up to 15 letters, digits, - or _; not {team_names!r}")
        self.left = checked_number("left", left, 1, w.TEAM_SIZE, whole=True)
        self.right = checked_number("right", right, 1, w.TEAM_SIZE, whole=True)
        self.goalies = [first for first, size in ((0, self.left), (self.left, self.right)) if size > 1]
        super().__init__(**keywords)
        checked_number("half_time, in seconds of 10 cycles,", self.params.half_time, 1, 1e6)

    def summary(self, states: np.ndarray) -> dict[str, np.ndarray]:
        return {"goals": states["left_score"], "conceded": states["right_score"]}

    @staticmethod
    def start(world: World, settings: Any, memory: Any) -> None:
        kick_off(world, settings.playbook, memory)

    @staticmethod
    def judge(world: World, settings: Any, memory: Memory, rewards: Rewards) -> int:
        state = world.state
        survey(world, memory.mind)
        rewards.goal += state.left_score - memory.scored
        rewards.conceded += state.right_score - memory.conceded
        if state.mode == modes.PLAY_ON:
            rewards.progress += world.ball.x - memory.ball_x
        memory.scored, memory.conceded, memory.ball_x = state.left_score, state.right_score, world.ball.x
        return result(world)

    @staticmethod
    def deciding(world: World, settings: Any, memory: Memory) -> bool:
        return not settings.hands_off
