"""rcss/CornerKick-v0."""

import enum
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rcss_env.engine.task import PLAYING
from rcss_env.errors import one_of
from rcss_env.jit import Record, compiled, shared
from rcss_env.jit.records import checked_number
from rcss_env.referee.calls import corner_kick
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.chance import jitter, uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.geometry import heading, norm
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import NOBODY, World
from rcss_env.tasks.team_task import TeamTask
from rcss_env.team import shape
from rcss_env.team.play import RESTART_WAIT
from rcss_env.team.records import Mind, Playbook
from rcss_env.team.spec import Source
from rcss_env.team.survey import CORNER_CYCLES, clear_mind, survey

SIDES = {"either": 0, "top": -1, "bottom": 1}  # the sign of y
CLEARED_LINE = 20.0
_STRAY = 1.2  # metres by which a player starts off his spot


class Outcome(enum.IntEnum):
    GOAL = 1
    SHOT = 2
    CLEARED = 3
    CAUGHT = 4
    OUT = 5
    FOUL = 6


@shared
def set_up_corner(world: World, mind: Mind, playbook: Playbook, flank: int) -> None:
    """Everyone near his spot, markers with their men, and the taker at the ball."""
    players, ball = world.players, world.ball
    y = float(flank) if flank else uniform(world, -1.0, 1.0)
    corner_kick(world, w.LEFT, y)
    mind.corner_clock, mind.corner_side, mind.corner_y, mind.attackers = CORNER_CYCLES, w.LEFT, ball.y, w.LEFT
    shape.find_spots(world, mind, playbook, w.LEFT)
    shape.find_spots(world, mind, playbook, w.RIGHT)
    taker, least = 0, 1e9
    for i in range(len(players)):
        x, y = shape.spot_of(mind, players[i])
        dx, dy = jitter(world, _STRAY)
        w.place(players[i], x + dx, y + dy)
        if players[i].side == w.LEFT and norm(x - ball.x, y - ball.y) < least:
            taker, least = i, norm(x - ball.x, y - ball.y)
    w.place(players[taker], ball.x + 0.35, ball.y * (1.0 + 0.35 / abs(ball.y)))
    mind.first[0] = taker
    shape.assign_marks(world, mind, playbook, w.RIGHT, NOBODY)
    for i in range(len(players)):
        player = players[i]
        if player.side == w.RIGHT and mind.marked[i] != NOBODY and playbook.tactics[1].marks:
            x, y = shape.defending_spot(world, mind, i)
            dx, dy = jitter(world, 0.5 * _STRAY)
            w.place(player, x + dx, y + dy)
        w.face(player, heading(ball.x - player.x, ball.y - player.y))
    corner_kick(world, w.LEFT, ball.y)  # again, to move back those who now stand too near
    collide(world)
    mind.mode, mind.clock = world.state.mode, 2 * RESTART_WAIT


@compiled
def open_corner(world: World, playbook: Playbook, memory: Any, flank: int) -> None:
    set_up_corner(world, memory.mind, playbook, flank)
    memory.shots, memory.flank = 0, 1 if world.ball.y > 0.0 else -1
    memory.distance = norm(HALF_LENGTH - world.ball.x, world.ball.y)


@compiled
def corner_outcome(world: World, mind: Mind, shot_ends: bool) -> int:
    mode, ball = world.state.mode, world.ball
    kind = modes.kind_of(mode)
    if mode == modes.GOAL:
        return Outcome.GOAL.value
    if shot_ends and mind.counts[0].shots > 0:
        return Outcome.SHOT.value
    if kind == modes.FREE_KICK:
        return Outcome.CAUGHT.value
    if modes.is_offence(mode):
        return Outcome.FOUL.value
    if mode != modes.PLAY_ON and (kind != modes.CORNER_KICK or mind.clock < RESTART_WAIT):  # a new corner too
        return Outcome.OUT.value
    return Outcome.CLEARED.value if ball.x < CLEARED_LINE else PLAYING


class CornerKick(TeamTask):
    """An attack from a corner, under the referee, until it scores or breaks down. A step is one cycle.

    Keywords:
        attackers, defenders: a small team takes the places nearest the goal
        formation: a corner [plan](../formations.md), a file, or a pair for before and after the kick; else `"short"`
        defence: a corner defence or a file; else `"man-1"`
        corner: or `"top"`, or `"bottom"`
        success: with `"shot"`, a shot on target ends the episode as a success
    Rewards:
        success: a goal, or with `success="shot"` a shot
        shot: the first shot on target
        approach: each metre that the ball comes nearer the goal
    Outcomes:
        goal: the attackers score
        shot: with `success="shot"`, a shot is on target
        cleared: the ball is back behind x = 20
        caught: the goalie holds it
        out: it leaves the pitch
        foul: the referee calls any offence
    """

    class Settings(TeamTask.Settings):
        flank: int
        shot_ends: bool

    class Memory(TeamTask.Memory):
        flank: int
        shots: int
        distance: float

    class Rewards(Record):
        success: float = 1.0
        shot: float = 0.1
        approach: float = 0.003

    Outcome = Outcome
    sized_by = ("attackers", "defenders")
    sparse_rewards = ("success",)
    time_limit = 150

    def __init__(
        self,
        *,
        attackers: int = 11,
        defenders: int = 11,
        formation: Source | Sequence[Source] | None = None,
        defence: Source | None = None,
        corner: str = "either",
        success: str = "goal",
        **keywords: Any,
    ) -> None:
        self.left = checked_number("attackers", attackers, 2, w.TEAM_SIZE, whole=True)
        self.right = checked_number("defenders", defenders, 0, w.TEAM_SIZE, whole=True)
        self.goalies = [0] * (self.left == w.TEAM_SIZE) + [self.left] * (self.right > 0)
        self._formation, self._defence = formation, defence
        super().__init__(**keywords)
        self.settings.flank = SIDES[one_of("corner", corner, SIDES)]
        self.settings.shot_ends = one_of("success", success, ("goal", "shot")) == "shot"
        self.successes = (Outcome.GOAL, Outcome.SHOT)

    def write_teams(self) -> None:
        ours, theirs = self.teams
        self.teams = (
            replace(ours, corner=self._formation or ours.corner),
            replace(theirs, defence=self._defence or theirs.defence),
        )
        super().write_teams()

    @staticmethod
    def start(world: World, settings: Settings, memory: Memory) -> None:
        clear_mind(memory.mind, settings.playbook)
        open_corner(world, settings.playbook, memory, settings.flank)

    @staticmethod
    def judge(world: World, settings: Settings, memory: Memory, rewards: Rewards) -> int:
        mind = memory.mind
        survey(world, mind)
        outcome = corner_outcome(world, mind, settings.shot_ends)
        if world.state.mode == modes.PLAY_ON:
            distance = norm(HALF_LENGTH - world.ball.x, world.ball.y)
            rewards.approach += memory.distance - distance
            memory.distance = distance
        rewards.success += outcome == Outcome.GOAL or outcome == Outcome.SHOT
        rewards.shot += mind.counts[0].shots > 0 and memory.shots == 0
        memory.shots = mind.counts[0].shots
        return outcome
