"""What tasks with scripted teams share. A subclass adds how an episode starts and how it ends."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rcss_env.engine.task import Task
from rcss_env.errors import one_of
from rcss_env.jit import Record
from rcss_env.referee.calls import open_notebook
from rcss_env.referee.cycle import refereed_cycle
from rcss_env.sim.world import World
from rcss_env.team import agent
from rcss_env.team.play import play_teams
from rcss_env.team.records import Mind, Playbook
from rcss_env.team.spec import BALANCED, Team, outside_command
from rcss_env.team.survey import survey


class TeamTask(Task):
    """`start` must call `clear_mind`, and `judge` must call `survey` first.

    Keywords:
        team, opponent: the scripted [teams](../teams.md); the opponent may also be a policy or an outside team
        opponent_moves: whether a policy as `opponent` moves the player at the ball, or `"all"`
    Observations:
        x, y, vx, vy: metres over 50, and metres a cycle; all is turned so that he attacks towards +x
        facing_x, facing_y, stamina: a unit vector; a share of the maximum
        goalie, frozen, kickable: 0 or 1
        ball_x, ball_y, ball_vx, ball_vy: metres over 50, and metres a cycle
        ball_ahead, ball_right: along and across his body, in metres over 1 + 0.3 times the distance
        ball_speed_*: likewise, in metres a cycle
        open_play, our_restart, their_restart, our_ball, first_to_ball: 0 or 1
        our_cycles, their_cycles: until each team's first player reaches the ball, over 10
        offside_line: metres, over 50
        time, lead: the share of the match played, or cycles over 100; goals, over 5
        *_chance, *_gain: the script's estimates for each of its twelve choices, while he has the ball
        mate_*, opponent_*: for each player by shirt, metres from him over 20, and metres a cycle
    Skills:
        team: do as the script would, as any skill does that cannot be used now
        position, intercept, tackle, mark: go to his place; go for the ball; tackle; mark the nearest opponent
        run_*: run at so many degrees from the way that he attacks
        dribble_*: towards goal with long or short touches; away from the nearest opponent
        pass_short, pass_forward: to a mate's feet, nearby or further up
        pass_lead, pass_through: ahead of a mate; into space behind the defence
        shoot, cross, clear, hold, switch: the last is a pass across the pitch
        pass_to_*: the best pass to this shirt
    """

    class Settings(Record):
        playbook: Playbook

    class Memory(Record):
        mind: Mind

    refereed = True
    has_teams = True
    cycle = staticmethod(refereed_cycle)
    action_modes: Sequence[str] = ("skills", "continuous", "hybrid")
    commands = 5
    needed_first: Sequence[Sequence[int]] = BALANCED, BALANCED
    skill_names: Sequence[str] = agent.SKILL_NAMES

    def __init__(
        self, *, team: Any = "strong", opponent: Any = "strong", opponent_moves: str = "nearest", **keywords: Any
    ) -> None:
        """The subclass has set `left`, `right` and `goalies`."""
        super().__init__(**keywords)
        self.observation_names = agent.view_names(self.left, self.right)
        self.opponent_is_team = one_of("opponent_moves", opponent_moves, ("nearest", "all")) == "all"
        self.teams = Team.of(team), self.take_opponent(opponent)
        self.write_teams()

    def take_opponent(self, opponent: Any) -> Team:
        if hasattr(opponent, "predict") and not hasattr(opponent, "as_team"):
            self.opponent_policy = opponent
        self.outside_team = outside_command(opponent)
        return Team() if self.outside_team or self.opponent_policy else Team.of(opponent)

    def write_teams(self) -> None:
        playbook = self.settings.playbook
        for k, (size, first) in enumerate(((self.left, 0), (self.right, self.left))):
            self.teams[k].write(
                playbook.tactics[k], playbook.library, size, first in self.goalies and size > 0, self.needed_first[k]
            )

    def statistics(self, memory: Any) -> dict[str, np.ndarray]:
        counts = memory["mind"]["counts"]
        return {name: counts[name].copy() for name in counts.dtype.names}

    @staticmethod
    def begin(world: World, settings: Any, memory: Any) -> None:
        open_notebook(world)
        survey(world, memory.mind)

    @staticmethod
    def pick(world: World, settings: Any, memory: Any, side: int) -> int:
        return agent.nearest_to_ball(world, memory.mind, side)

    @staticmethod
    def observe(world: World, settings: Any, memory: Any, index: int, out: np.ndarray) -> None:
        agent.observe(world, memory.mind, index, out)

    @staticmethod
    def allow(world: World, settings: Any, memory: Any, index: int, mask: np.ndarray) -> None:
        agent.allow_skills(world, memory.mind, index, mask)

    @staticmethod
    def act(world: World, settings: Any, memory: Any, index: int, choice: np.ndarray) -> bool:
        agent.use_skill(world, memory.mind, settings.playbook, index, int(choice[0]))
        return False

    @staticmethod
    def play(world: World, settings: Any, memory: Any) -> None:
        play_teams(world, memory.mind, settings.playbook)
