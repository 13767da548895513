"""A game as NumPy arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.params import Params, make_params
from rcss_env.sim.player_types import default_type
from rcss_env.sim.world import TEAM_SIZE, World

PLAYERS = 2 * TEAM_SIZE
MEASURES = ("x", "y", "vx", "vy", "body", "neck", "stamina", "effort", "recovery", "capacity")
COUNTERS = ("kicks", "dashes", "turns", "catches", "moves", "tackles")
LOGGED_PLAYER = np.dtype(
    (np.record, [(name, "f8") for name in MEASURES] + [(name, "i8") for name in ("type", "status", *COUNTERS)])
)
_HEAD = [("time", "i8"), ("stopped", "i8"), ("mode", "i8"), ("score", "i8", 2), ("ball", "f8", 4)]
FRAME = np.dtype((np.record, [*_HEAD, ("players", LOGGED_PLAYER, PLAYERS)]))
# The same bytes with each player's fields as two rows, for the parser to fill by position.
FRAME_ROWS = np.dtype(
    [*_HEAD, ("players", [("measures", "f8", len(MEASURES)), ("counts", "i8", 2 + len(COUNTERS))], PLAYERS)]
)

COMMAND = np.dtype([("frame", "i8"), ("player", "i8"), ("kind", "i8"), ("values", "f8", 5)])
# Kinds of command that only a trainer gives. Moving the ball has the player BALL.
TRAINER_MOVE, TRAINER_RECOVER, TRAINER_MODE = range(100, 103)
BALL = -1
MOST_FRAMES = 100_000


@dataclass
class Game:
    """Players 0 to 10 are the left team's shirts 1 to 11, and 11 to 21 the right team's.

    What a log's format does not hold is NaN. `commands` is None without an `.rcl`.
    """

    frames: np.ndarray
    log_format: str
    teams: tuple[str, str] = ("", "")
    params: dict[str, Any] = field(default_factory=dict)
    player_params: dict[str, Any] = field(default_factory=dict)
    player_types: list[dict[str, float]] = field(default_factory=list)
    commands: np.ndarray | None = None
    cut: bool = False

    def __len__(self) -> int:
        return len(self.frames)

    def __repr__(self) -> str:
        score = " ".join(map(str, self.score[-1])) if len(self) else "no score"
        return f"<Game {self.teams[0]!r} v {self.teams[1]!r}, {score}, {len(self)} frames{', cut off' * self.cut}>"

    @property
    def time(self) -> np.ndarray:
        return self.frames["time"]

    @property
    def ball(self) -> np.ndarray:
        """(frames, 4): x, y, vx, vy."""
        return self.frames["ball"]

    @property
    def players(self) -> Any:
        """(frames, 22), with the fields of MEASURES and COUNTERS, `type` and `status`."""
        return self.frames["players"].view(np.recarray)

    @property
    def score(self) -> np.ndarray:
        return self.frames["score"]

    @property
    def mode(self) -> np.ndarray:
        """Each frame's play mode, by name."""
        return np.array(modes.NAMES)[self.frames["mode"]]

    def sides_of(self, team: str | None) -> list[int]:
        """0 for left and 1 for right: where a team of this name plays, in any letter case. None is both."""
        names = [name.lower() for name in self.teams]
        names = names if str(team).lower() in names else ["left", "right"]
        return [side for side in range(2) if team is None or names[side] == team.lower()]

    def new_world(self) -> tuple[World, np.ndarray]:
        """An empty world of 22 players with the log's parameters, and the log's player types."""
        params: Params = make_params(self.params)[0]
        count = max(len(self.player_types), self.players.type.max(initial=0) + 1)
        types = np.full(count, default_type(params), w.PlayerType.layout())
        for number, logged in enumerate(self.player_types):
            for name in logged.keys() & w.PlayerType.hints().keys():
                types[name][number] = logged[name]
        types["id"], types["drift"] = np.arange(count), 1 / (1 - types["player_decay"])
        players = w.new_players(TEAM_SIZE, TEAM_SIZE)
        return World(w.State.create(), w.Ball.create(), players, params), types


@compiled
def slot_of(player: w.Player) -> int:
    """A player's column in a log."""
    return player.number - 1 + (TEAM_SIZE if player.side == w.RIGHT else 0)


@compiled
def load_frame(world: World, frame: Any, types: np.ndarray) -> None:
    """Set all that a frame shows. What it does not show, such as timers, stays as it is."""
    state, ball = world.state, world.ball
    state.time, state.stopped, state.mode = frame.time, frame.stopped, frame.mode
    state.left_score, state.right_score = frame.score[0], frame.score[1]
    ball.x, ball.y, ball.vx, ball.vy = frame.ball[0], frame.ball[1], frame.ball[2], frame.ball[3]
    for i in range(len(world.players)):
        player = world.players[i]
        logged = frame.players[slot_of(player)]
        player.x, player.y, player.vx, player.vy = logged.x, logged.y, logged.vx, logged.vy
        player.stamina, player.effort, player.recovery = logged.stamina, logged.effort, logged.recovery
        player.capacity, player.status = logged.capacity, logged.status
        w.face(player, logged.body)
        player.type = types[logged.type]
