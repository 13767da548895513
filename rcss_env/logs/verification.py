"""The verdict on a replayed log: does the embedded simulator play like the server that wrote it?"""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rcss_env.logs import replay
from rcss_env.logs.game import PLAYERS, Game
from rcss_env.server.settings import refuse_unmodelled
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.params import NO_NOISE

TARGET, CONTACT_TARGET, REFEREE_TARGET = 0.999, 0.99, 0.99
GROSS = 10  # tolerances: one such error in free movement fails a log, however long it is
_CONTACT = w.HIT_BALL | w.HIT_PLAYER | w.HIT_POST
_MEASURES = ("position", "velocity", "body", "stamina", "effort")
_COMMAND_NAMES = {
    w.DASH: "dash", w.TURN: "turn", w.KICK: "kick", w.TACKLE: "tackle", w.FOUL: "tackle", w.CATCH: "catch",
    w.MOVE: "move", w.DASH_LEGS: "dash by legs", w.DASH_RIGHT_LEG: "dash by legs",
}  # fmt: skip


@dataclass
class Tally:
    """Object-cycles of one kind: those within tolerance, those that rounding or chance explains, the rest."""

    total: int
    exact: int
    rounding: int
    chance: int
    wrong: int

    @property
    def agreement(self) -> float:
        """What rounding decides counts neither way."""
        return 1 - self.wrong / max(1, self.total - self.rounding)


@dataclass
class Verdict:
    noisy: bool
    kinds: dict[str, Tally]
    overall: Tally
    collisions: Tally
    draws: int  # tackles and catches whose success was taken from the log
    mode_changes: int
    close_calls: int  # of those, the ones that agree only within the rounding or the noise
    disputed: list[dict[str, Any]]
    noise: list[dict[str, Any]]
    worst: list[dict[str, Any]]
    failures: list[str] = field(default_factory=list)


def verify(game: Game) -> Verdict:
    if game.log_format not in ("5", "6", "json"):
        raise ValueError(f"a log of format {game.log_format or '?'} leaves out too much; verify needs 5, 6 or JSON")
    if game.commands is None or not len(game.commands):
        raise ValueError("verify needs the game's commands: keep its .rcl beside the .rcg, under the same name")
    refereed = not game.params.get("coach") or bool(game.params.get("coach_w_referee"))
    refuse_unmodelled(game.params, refereed, timed=False)
    # A cycle counts if the next frame follows directly and the .rcl has not ended.
    frames = game.frames[: game.commands["frame"][-1] + 2]
    noisy = any(game.params.get(name) for name in ("ball_rand", "player_rand", "kick_rand"))
    results, plain, called = _replayed(game, frames, refereed, noisy)
    before, after = frames[:-1], frames[1:]
    follows = np.isin(after["time"] - before["time"], (0, 1)) & (before["mode"] != modes.TIME_OVER)
    follows &= (before["players"]["type"] == after["players"]["type"]).all(axis=1)
    standing = before["players"]["status"] & after["players"]["status"] & w.STANDING > 0
    counted = follows[:, None] & np.c_[standing, follows]
    kinds = _kinds(results, before, after)

    def within(spread: Any) -> np.ndarray:
        return (results["errors"] <= 1.05 * spread + replay.TOLERANCES).all(axis=-1)

    grade = np.select([within(0), within(results["rounding"]), within(results["chance"])], [0, 1, 2], 3)

    def tally(chosen: np.ndarray) -> Tally:
        return Tally(int((chosen & counted).sum()), *np.bincount(grade[chosen & counted], minlength=4).tolist())

    changes = (
        ((after["mode"] != before["mode"]) | (called != before["mode"]))
        & refereed
        & (after["time"] - before["time"] <= 2)
    )
    excess = np.where(
        counted & (grade == 3), (np.abs(results["errors"] - results["chance"]) / replay.TOLERANCES).max(axis=-1), 0
    )
    verdict = Verdict(
        noisy=noisy,
        kinds={kind: tally(kinds == kind) for kind in np.unique(kinds[counted]).tolist()},
        overall=tally(counted),
        collisions=tally(np.char.endswith(kinds, "collision")),
        draws=int(np.isin(results["accepted"], (w.TACKLE, w.FOUL, w.CATCH)).sum()),
        mode_changes=int(changes.sum()),
        close_calls=int((changes & (called == after["mode"]) & (plain != called)).sum()),
        disputed=[
            {"cycle": _stamp(after[f]), "server": modes.NAMES[after["mode"][f]], "embedded": modes.NAMES[called[f]]}
            for f in np.flatnonzero(changes & (called != after["mode"]))
        ],
        noise=_noise_checks(results, kinds, counted & (grade < 3)) if noisy else [],
        worst=[_described(after, results, kinds, *np.unravel_index(at, excess.shape)) for at in _largest(excess, 10)],
    )
    calm = ~_disturbed(results, before, after, called)
    verdict.failures = _failures(verdict, int(((excess > GROSS) & calm).sum()), _scores_follow_goals(before, after))
    return verdict


def _replayed(game: Game, frames: np.ndarray, refereed: bool, noisy: bool) -> tuple[np.ndarray, ...]:
    world, types = game.new_world()
    states, balls, params = (np.array([part] * replay.WORLDS) for part in (world.state, world.ball, world.params))
    types = np.stack([types] * replay.STAGES)
    for name in NO_NOISE.keys() & set(params.dtype.names or ()):
        params[name][: replay.BY_CHANCE] = 0
    types["kick_rand"][: replay.BY_CHANCE] = 0
    assert game.commands is not None
    starts = np.searchsorted(game.commands["frame"], np.arange(len(frames)))
    results, called = np.zeros((len(frames) - 1, replay.OBJECTS), replay.RESULT), np.zeros((len(frames) - 1, 2), int)
    players = np.tile(world.players, (replay.WORLDS, 1))
    replay.replay(
        states, balls, players, params, types, frames, game.commands, starts, refereed, noisy, results, called
    )
    return results, *called.T


def _kinds(results: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    status = results["status"][:, :PLAYERS] | after["players"]["status"]
    accepted = results["accepted"][:, :PLAYERS]
    kinds = np.full(results.shape, "player idle", "U24")
    players, ball = kinds[:, :PLAYERS], kinds[:, PLAYERS]
    for kind, name in _COMMAND_NAMES.items():
        players[accepted == kind] = f"player {name}"
    players[status & _CONTACT > 0] = "player collision"
    ball[:] = "ball rolling"
    ball[(status & (w.KICKED | w.KICK_FAILED) == w.KICKED).any(axis=1)] = "ball kicked"
    tackled = np.isin(accepted, (w.TACKLE, w.FOUL)) & (status & w.TACKLE_FAILED == 0)
    ball[(tackled | (accepted == w.CATCH)).any(axis=1)] = "ball tackled or caught"
    ball[(status & w.HIT_BALL > 0).any(axis=1)] = "ball collision"
    ball[after["mode"] != modes.PLAY_ON] = "ball out of play"
    return kinds


def _disturbed(results: np.ndarray, before: np.ndarray, after: np.ndarray, called: np.ndarray) -> np.ndarray:
    """Where a contact or the referee was at work, so that a small cause can have a large effect."""
    touched = (results["status"][:, :PLAYERS] | after["players"]["status"]) & _CONTACT > 0
    stopped = (before["mode"] != modes.PLAY_ON) | (after["mode"] != modes.PLAY_ON) | (called != modes.PLAY_ON)
    return np.c_[touched, touched.any(axis=1)] | stopped[:, None]


def _scores_follow_goals(before: np.ndarray, after: np.ndarray) -> bool:
    goals = (after["mode"] != before["mode"])[:, None] & (after["mode"][:, None] == [modes.GOAL, modes.GOAL + 1])
    return bool((after["score"] - before["score"] == goals).all())


def _noise_checks(results: np.ndarray, kinds: np.ndarray, usable: np.ndarray) -> list[dict[str, Any]]:
    """If our noise is the server's, the server's error ranks uniformly among ours, and points anywhere."""
    # Where the noise is hardly more than the rounding, ranks say nothing about it.
    moved, turned = (
        usable & (results["chance"][..., at] > 20 * replay.TOLERANCES[at]) for at in (replay.POSITION, replay.BODY)
    )
    running = moved & np.isin(kinds, ("player dash", "player idle", "player turn"))
    rolling, levels = moved & (kinds == "ball rolling"), replay.SAMPLES + 1
    sectors = ((results["direction"] + 180) * levels / 360).astype(int) % levels
    samples = {
        "player movement, size": results["ranks"][running][:, 0],
        "player movement, direction": sectors[running],
        "turn, size": results["ranks"][turned & (kinds == "player turn")][:, 1],
        "ball movement, size": results["ranks"][rolling][:, 0],
        "ball movement, direction": sectors[rolling],
        "kick, size": results["ranks"][moved & (kinds == "ball kicked")][:, 0],
    }
    checks = []
    for name, ranks in samples.items():
        if len(ranks):
            gap = np.abs(np.cumsum(np.bincount(ranks, minlength=levels) / len(ranks) - 1 / levels)).max()
            # Kolmogorov's bound at p = 0.0001, plus a little for choosing cycles by their sampled spread.
            checks.append(
                {"noise": name, "count": len(ranks), "gap": float(gap), "limit": 2.23 / math.sqrt(len(ranks)) + 0.003}
            )
    return checks


def _largest(values: np.ndarray, count: int) -> list[int]:
    found = np.flatnonzero(values)
    return found[np.argsort(-values.flat[found])[:count]].tolist()


def _stamp(frame: Any) -> str:
    return f"{frame['time']},{frame['stopped']}"


def _described(after: np.ndarray, results: np.ndarray, kinds: np.ndarray, f: Any, i: Any) -> dict[str, Any]:
    errors = results["errors"][f, i]
    measure = int(((errors - results["chance"][f, i]) / replay.TOLERANCES).argmax())
    name = "ball" if i == PLAYERS else f"{'left' if i < w.TEAM_SIZE else 'right'} {i % w.TEAM_SIZE + 1}"
    return {
        "cycle": _stamp(after[f]),
        "object": name,
        "kind": str(kinds[f, i]),
        "measure": _MEASURES[measure],
        "error": float(errors[measure]),
    }


def _failures(verdict: Verdict, gross: int, scores_follow: bool) -> list[str]:
    agreed = 1 - len(verdict.disputed) / max(1, verdict.mode_changes)
    shares = (
        ("object-cycles", verdict.overall.agreement, TARGET),
        ("object-cycles with a collision", verdict.collisions.agreement, CONTACT_TARGET),
        ("play-mode changes", agreed, REFEREE_TARGET),
    )
    failures = [f"{share:.2%} of {what} agree, below {target:.1%}" for what, share, target in shares if share < target]
    failures += [
        f"the noise in {check['noise']} is not distributed like ours"
        for check in verdict.noise
        if check["gap"] > check["limit"]
    ]
    if gross:
        failures.append(f"in free play, {gross} object-cycles are off by over {GROSS} times the tolerance")
    if not scores_follow:
        failures.append("the score does not follow the goals")
    if not verdict.overall.total:
        failures.append("the log has no cycle to check")
    return failures
