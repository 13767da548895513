"""`Team`: how users describe a scripted team."""

import os
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rcss_env.errors import one_of, unknown
from rcss_env.formations import builtin
from rcss_env.formations.formation import Formation
from rcss_env.formations.library import Library
from rcss_env.sim.params import HALF_LENGTH
from rcss_env.sim.world import TEAM_SIZE
from rcss_env.storage import FilePath
from rcss_env.team.records import Tactics

# The share of full dash power, how far the holder misjudges a choice, and whether they mark.
STRENGTHS = {"weak": (0.72, 6.0, False), "medium": (0.86, 2.5, True), "strong": (1.0, 0.0, True)}
# Of a full team's field places, the order in which a small one fills them.
BALANCED = (10, 1, 5, 2, 8, 9, 6, 7, 3, 4)
ATTACK_FIRST = (10, 8, 9, 6, 7, 5, 3, 4, 1, 2)
DEFENCE_FIRST = ATTACK_FIRST[::-1]
Source = FilePath | Formation


@dataclass(frozen=True)
class Team:
    """Formations are names, files or `Formation`s. `corner` may be a pair, for before and after the kick."""

    strength: str = "strong"
    formation: Source = "4-3-3"
    corner: Source | Sequence[Source] = "short"
    defence: Source = "man-1"
    dribbler: Any = None  # a NeuroDribblePolicy, in place of the scripted dribble
    holder: Any = None  # a RuleTablePolicy, in place of the scripted choice of what to do with the ball

    @classmethod
    def of(cls, team: Any) -> "Team":
        """From "strong" or "medium:4-4-2", or from a policy that compiles into a team."""
        if isinstance(team, Team):
            return team
        if hasattr(team, "as_team"):
            return team.as_team()
        if not isinstance(team, str):
            raise TypeError(f"a team is a name such as 'strong' or 'medium:4-4-2', or a Team; not {team!r}")
        strength, _, formation = team.partition(":")
        return cls(strength, formation or cls.formation)

    def write(self, tactics: Tactics, library: Library, size: int, goalie: bool, needed: Sequence[int]) -> None:
        tactics.power, tactics.whim, tactics.marks = STRENGTHS[one_of("team", self.strength, STRENGTHS)]
        if self.dribbler:
            self.dribbler.write(tactics.dribbler)
        if self.holder:
            self.holder.write(tactics)
        places = sorted((0, *needed)[not goalie :][:size]) if size < TEAM_SIZE else range(TEAM_SIZE)
        shape = Formation.load(self.formation).reordered([*places, *(i for i in range(TEAM_SIZE) if i not in places)])
        tactics.lines.open_play = shape.add_to(library)
        tactics.lines.before_corner, tactics.lines.after_corner = add_corner_plan(library, self.corner, size, goalie)
        tactics.lines.corner_defence = add_defence(library, self.defence, size, goalie)


def _nearest_first(formation: Formation, end: int, size: int, goalie: bool) -> list[int]:
    """A small team takes the places nearest the goal at this end; in attack, the taker's too."""
    if size == TEAM_SIZE:
        return list(range(TEAM_SIZE))
    corner = np.array([end * (HALF_LENGTH - 1), 33 if (formation.balls[:, 1] >= 0).any() else -33])
    spots = formation.positions(corner)
    distances = np.linalg.norm(spots - (end * HALF_LENGTH, 0), axis=1)
    if end > 0:
        from_ball = np.linalg.norm(spots - corner, axis=1)
        distances[from_ball.argsort()[:2]] = -2, -1
    distances[0] = -3 if goalie else np.inf
    return distances.argsort().tolist()


def add_corner_plan(library: Library, plan: Source | Sequence[Source], size: int, goalie: bool) -> tuple[int, int]:
    if isinstance(plan, str) and plan in builtin.CORNER_PLANS:
        plan = plan, f"{plan}-after"
    pair = plan if isinstance(plan, list | tuple) else (plan, plan)
    if len(pair) != 2:
        raise ValueError(f"a corner plan is one formation, or a pair for before and after the kick; not {plan!r}")
    before, after = map(Formation.load, pair)
    _check_end(before, 1, "an attacking corner plan")
    order = _nearest_first(before, 1, size, goalie)
    return before.reordered(order).add_to(library), after.reordered(order).add_to(library)


def add_defence(library: Library, source: Source, size: int, goalie: bool) -> int:
    formation = Formation.load(source)
    _check_end(formation, -1, "a corner defence")
    return formation.reordered(_nearest_first(formation, -1, size, goalie)).add_to(library)


def _check_end(formation: Formation, end: int, use: str) -> None:
    if (end * formation.balls[:, 0] < 0).all():
        raise ValueError(
            f"{formation.name} is not {use}: all its samples have the ball at the other end. "
            "A formation is for a team that attacks towards +x."
        )


def outside_command(team: Any) -> list[str]:
    """The words of a start command such as "helios-base/src/start.sh -t Them", or none for a built-in team."""
    if not isinstance(team, str | os.PathLike) or str(team).partition(":")[0] in STRENGTHS:
        return []
    program, *arguments = [str(team)] if Path(team).is_file() else shlex.split(str(team)) or [""]
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        raise ValueError(
            f"{unknown('team', str(team), STRENGTHS)}; or give a loaded policy, or a program that starts a team"
        )
    return [os.path.abspath(found), *arguments]
