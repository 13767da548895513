"""Finding dribbles in game logs, which the paper did by hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rcss_agents.neuro_dribble.examples import EXAMPLE, describe, usable
from rcss_agents.neuro_dribble.inferring import agreement, infer
from rcss_env.jit import kernel
from rcss_env.logs.game import PLAYERS, Game, load_frame
from rcss_env.logs.reading import logs_in, read_game
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.geometry import norm
from rcss_env.sim.params import Params
from rcss_env.storage import FilePath

LEAST_KICKS, LEAST_METRES = 3, 5.0
_LOOK_AHEAD = 10  # cycles over which the ball's way shows where the teacher meant to go
_RUN_UP = 4  # cycles before the first kick, which show how he gets to the ball


@dataclass
class Found:
    examples: np.ndarray
    logs: list[Path]
    paths: list[np.ndarray] = field(default_factory=list)  # the ball's, for a team that attacks towards +x
    longest: np.ndarray = field(default_factory=lambda: np.zeros((0, 5)))  # rows of command, player, ball
    speeds: list[float] = field(default_factory=list)
    agreement: dict[str, float] = field(default_factory=dict)  # of inferred commands with logged ones


def spans(game: Game) -> list[tuple[int, int, int]]:
    """(player, frame of the first kick, frame of the last) for each run of kicks by one player over 5 m."""
    status, open_play = game.players.status, game.frames["mode"] == modes.PLAY_ON
    kicked = (status & (w.KICKED | w.KICK_FAILED) == w.KICKED)[1:]  # a frame shows the kick of the one before
    tackled = np.diff(game.players.tackles, axis=0).any(axis=1)
    broken = ~open_play[:-1] | tackled | (kicked.sum(axis=1) > 1)
    events = np.flatnonzero(broken | kicked.any(axis=1))
    kickers = np.where(broken[events], -1, kicked[events].argmax(axis=1))
    bounds = np.flatnonzero(np.diff(kickers, prepend=-2, append=-2))
    found = []
    for first, stop in zip(bounds[:-1], bounds[1:], strict=True):  # noqa: RUF007
        start, end = events[first], events[stop - 1]
        if (
            kickers[first] >= 0
            and stop - first >= LEAST_KICKS
            and norm(*(game.ball[end] - game.ball[start])[:2]) >= LEAST_METRES
        ):
            found.append((int(kickers[first]), int(start), int(end)))
    return found


def find_dribbles(sources: Iterable[FilePath], team: str | None = None, shirt: int | None = None) -> Found:
    """Over files and folders. `team` is a name in the logs, or "left" or "right"; by default, both teams."""
    if shirt is not None and shirt not in range(1, w.TEAM_SIZE + 1):
        raise ValueError(f"a shirt number runs from 1 to {w.TEAM_SIZE}, unlike {shirt}")
    found, parts, pairs, names = Found(np.zeros(0, EXAMPLE), logs_in(sources)), [], [], set()
    record = 0.0
    for number, path in enumerate(found.logs):
        game = read_game(path)
        if game.log_format == "2":
            raise ValueError(f"{path} has format 2, which holds no velocities to learn from")
        names |= set(filter(None, game.teams))
        sides = game.sides_of(team)
        chosen = [
            span
            for span in spans(game)
            if span[0] // w.TEAM_SIZE in sides and shirt in (None, span[0] % w.TEAM_SIZE + 1)
        ]
        if chosen:
            examples, both = _examples(game, chosen)
            examples["group"], examples["run"] = number, examples["run"] + len(found.paths)
            parts.append(usable(examples))
            pairs.append(both)
        for player, start, end in chosen:
            found.paths.append(game.ball[start : end + 1, :2] * (1 if player < w.TEAM_SIZE else -1))
            if norm(*(found.paths[-1][-1] - found.paths[-1][0])) > record:
                record = norm(*(found.paths[-1][-1] - found.paths[-1][0]))
                kinds = examples["kind"][examples["run"] == len(found.paths) - 1][start - end :]
                spots = game.players[start:end, player]
                found.longest = np.c_[kinds, spots.x, spots.y, game.ball[start:end, :2]]
            found.speeds.append(norm(*(found.paths[-1][-1] - found.paths[-1][0])) / (end - start))
    if not parts:
        who = f" by {team}" * bool(team) + f" with shirt {shirt}" * bool(shirt)
        raise ValueError(
            f"no dribbles{who} in {len(found.logs)} log(s), whose teams are {sorted(names)}. A dribble is "
            f"{LEAST_KICKS} or more kicks in a row by one player in open play, over {LEAST_METRES:g} m or more."
        )
    found.examples, found.agreement = np.concatenate(parts), agreement(*np.concatenate(pairs, axis=1))
    return found


def _examples(game: Game, chosen: list[tuple[int, int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """Also returns (logged, inferred) commands, as rows of kind, power and angle, where there are both."""
    # The last kick is left out: it is the pass or the shot that ends the dribble.
    rows = [
        (f, player, end, run)
        for run, (player, start, end) in enumerate(chosen)
        for f in range(max(0, start - _RUN_UP), end)
    ]
    frames, players, ends, runs = np.array(rows).T.copy()
    starts = np.array([start for _, start, _ in chosen])[runs]
    since = np.minimum(np.maximum(frames, starts), np.maximum(ends - _LOOK_AHEAD // 2, starts))
    until = np.minimum(since + _LOOK_AHEAD, ends)
    ways = game.ball[until, :2] - game.ball[since, :2]
    lengths = np.linalg.norm(ways, axis=1)
    logged = np.full((len(game), PLAYERS, 3), np.nan)
    if game.commands is not None and len(game.commands):
        commands = game.commands[game.commands["kind"] <= w.DASH_RIGHT_LEG][::-1]  # so that a player's first wins
        logged[: commands["frame"].max(initial=-1) + 1] = w.WAIT, 0, 0
        logged[commands["frame"], commands["player"]] = np.c_[commands["kind"], commands["values"][:, :2]]
    both = np.stack([logged[frames, players], np.zeros((len(rows), 3))])
    examples, (world, types) = np.zeros(len(rows), EXAMPLE), game.new_world()
    _fill(*world, types, game.frames, frames, players, ways / np.maximum(lengths, 1e-9)[:, None], both, examples)
    examples["run"] = runs
    return examples, both[:, ~np.isnan(both[0, :, 0])]


@kernel
def _fill(
    state: w.State, ball: w.Ball, players: np.ndarray, params: Params, types: np.ndarray, frames: np.ndarray,
    at: np.ndarray, who: np.ndarray, ways: np.ndarray, both: np.ndarray, examples: np.ndarray,
) -> None:  # fmt: skip
    world = w.World(state, ball, players, params)
    for i in range(len(at)):
        now, then, player = frames[at[i]], frames[at[i] + 1], players[who[i]]
        load_frame(world, now, types)
        bounced = False
        for k in range(PLAYERS):
            bounced |= then.players[k].status & w.HIT_BALL != 0
        infer(world, player, now.players[who[i]], then.players[who[i]], then.ball, bounced)
        both[1, i, 0], both[1, i, 1], both[1, i, 2] = player.command.kind, player.command.power, player.command.angle
        if not np.isnan(both[0, i, 0]):
            w.order(player, int(both[0, i, 0]), both[0, i, 1], both[0, i, 2])
        describe(world, player, ways[i, 0], ways[i, 1], examples[i])
