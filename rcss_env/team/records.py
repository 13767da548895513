"""What a scripted team is told, and what it keeps in mind. Arrays of two are (left, right)."""

from typing import Annotated

import numpy as np

from rcss_env.formations.library import Library
from rcss_env.jit import Array, Record, inlined
from rcss_env.sim.world import TEAM_SIZE
from rcss_env.skills.imitated import Dribbler, Scratch
from rcss_env.skills.plans import CHOICE_COUNT, Plan

Pair = Annotated[np.ndarray, Array(int, 2)]
EachInt = Annotated[np.ndarray, Array(int, 2 * TEAM_SIZE)]
EachFloat = Annotated[np.ndarray, Array(float, 2 * TEAM_SIZE)]
AREA_COLUMNS, AREA_ROWS = 8, 6
NEAR = 5.0  # metres from the holder within which an opponent is near, for a rule table


class Lines(Record):
    """Formations, as numbers in the playbook's library."""

    open_play: int
    before_corner: int
    after_corner: int
    corner_defence: int


class Tactics(Record):
    power: float  # the share of full dash power that the players use
    whim: float  # the holder misjudges each choice's score by up to this
    marks: bool
    lines: Lines
    dribbler: Dribbler
    has_table: bool
    table: Annotated[np.ndarray, Array(np.int8, TEAM_SIZE - 1, 2, AREA_COLUMNS * AREA_ROWS)]  # choices from 0


class Playbook(Record):
    tactics: Annotated[np.ndarray, Array(Tactics, 2)]
    library: Library


class Counts(Record):
    """One team's match statistics. A pass or a turnover is a change of kicker in open play."""

    possession: int  # cycles of open play
    passes: int
    turnovers: int
    shots: int  # on target
    kick_ins: int
    corners: int
    goal_kicks: int
    fouls: int
    offsides: int


class Mind(Record):
    mode: int  # at the last survey
    clock: int  # cycles in this mode
    toucher: int  # who last kicked or tackled the ball
    kicked: bool  # whether he did in the last cycle
    kicker: int  # who last kicked it
    taker: int  # of the last restart, who may not play the ball again yet
    stalled: int  # cycles since he last took the ball somewhere better than `best_worth`
    best_worth: float
    attackers: int  # the side that has the ball, or will have it first
    offside_now: int  # a bit for each player
    offside: int  # the same at the last touch
    corner_clock: int  # cycles left of a corner's set moves
    corner_side: int
    corner_y: float
    shot_side: int  # whose shot is on its way to goal
    planned_for: int
    dribbler: int  # who is dribbling by networks, and the step of the procedure that he is at
    dribble_step: int
    scratch: Scratch
    first: Pair  # to the ball
    triangles: Pair  # where each formation was last looked up
    offside_lines: Annotated[np.ndarray, Array(float, 2)]
    lines: Annotated[np.ndarray, Array(Lines, 2)]
    cycles: EachInt  # until each player can meet the ball, and where
    meet_x: EachFloat
    meet_y: EachFloat
    marked: EachInt  # whom each player marks
    spots: Annotated[np.ndarray, Array(float, 2, TEAM_SIZE, 2)]  # by shirt, for a team that attacks towards +x
    plans: Annotated[np.ndarray, Array(Plan, CHOICE_COUNT + 1)]  # the last is for a pass to a named player
    counts: Annotated[np.ndarray, Array(Counts, 2)]


@inlined
def team_of(side: int) -> int:
    """A side's place in arrays of two."""
    return (1 - side) >> 1
