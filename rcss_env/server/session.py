"""One world on one real server. Commands go over UDP; the server's own game log, on a pipe, fills the world."""

from typing import Any

import numpy as np

from rcss_env.engine.task import Task
from rcss_env.jit import compiled, kernel
from rcss_env.logs.commands import command_text
from rcss_env.logs.game import load_frame, slot_of
from rcss_env.logs.text import TextLog
from rcss_env.server import lobby
from rcss_env.server.link import LOG, TRAINER, Link, ServerError
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.player_types import draw_types
from rcss_env.sim.world import World

_HALF_TIME_BREAK = 5  # cycles
_SETTLING = 70  # cycles in which an outside team takes up its own positions for a set play
_DOWN = w.TACKLED | w.TACKLE_FAILED | w.FOULED


class Session:
    def __init__(self, task: Task, world: World, link: Link) -> None:
        self._task, self.link = task, link
        self.type_seed = int(world.state.type_seed)
        self._types = np.asarray(draw_types(task.params, task.player_params, self.type_seed))
        ours = task.left if task.outside_team else len(world.players)
        self._columns = [int(slot_of(player)) for player in world.players[:ours]]
        self._log = TextLog()
        self._log.frame["players"]["status"][self._columns] = w.STANDING
        self._before = self._log.storage.copy()
        self._origin = np.zeros(3, int)  # the server's time and score when the episode began
        self.busy = True  # between two cycles only if False
        self.teams = lobby.gather(link, task, self._columns)
        link.freeze()
        self.busy = self._played = False
        self._catch_wait = 0

    def can_host(self, world: World) -> bool:
        """The trainer can reset neither the clock nor a red card, and types are drawn at start-up."""
        spent = self._played and (self._task.timed or (self._log.frame["players"]["status"] & w.RED_CARD).any())
        return not (self.busy or spent or world.state.type_seed != self.type_seed)

    def place(self, world: World) -> None:
        self.busy = True
        self.link.thaw()
        logged = self._log.frame["players"]
        while (logged["status"] & _DOWN).any() or self._catch_wait > 0:  # the trainer cannot lift these
            self._catch_wait -= 1
            self._idle()
        lobby.ask(self.link, self._placement(world))
        if self._task.outside_team:
            self._let_outsiders_settle(world)
        else:
            self._origin[:] = self._log.frame["time"] - world.state.time, *self._log.frame["score"]
        self.link.freeze()
        self.busy = False

    def _placement(self, world: World) -> list[str]:
        # Each move resolves collisions, so everyone first goes off to a spot of his own.
        leaving, arriving = ["(move (ball) 0 -70)"], []
        for i, player in enumerate(world.players):
            name, logged = (
                f"{self.teams[int(player.side == w.RIGHT)]} {player.number}",
                self._log.frame["players"][slot_of(player)],
            )
            ours = i < len(self._columns)
            number = player.type.id if ours else logged["type"]
            if number != logged["type"] or logged["status"] & w.YELLOW_CARD:  # a substitution clears a card
                leaving.append(f"(change_player_type {name} {number})")
                logged["type"] = number
            if ours or not self._task.timed:
                leaving.append(f"(move (player {name}) {5 * i - 55} -60)")
                spot = " ".join(f"{player[field]:.9g}" for field in ("x", "y", "body", "vx", "vy"))
                arriving.append(f"(move (player {name}) {spot})")
        ball = world.ball
        arriving.append(f"(move (ball) {ball.x:.9g} {ball.y:.9g} 0 {ball.vx:.9g} {ball.vy:.9g})")
        return [*leaving, *arriving, "(recover)", f"(change_mode {modes.NAMES[world.state.mode]})"]

    def _let_outsiders_settle(self, world: World) -> None:
        mode = f"(change_mode {modes.NAMES[world.state.mode]})"
        for _ in range(1 if self._task.timed else _SETTLING):
            self._idle()
        lobby.ask(self.link, ["(recover)", mode])  # which also starts the restart's timer again
        self._origin[:] = 0 if self._task.timed else self._log.frame["time"], *self._log.frame["score"]
        self._load(world, 0)
        for player in world.players:
            w.recover(world.params, player)
            player.status &= w.LASTING

    def _clients(self) -> list[tuple[int, int]]:
        """(index, client) for each of our players who has not been sent off."""
        status = self._log.frame["players"]["status"].tolist()
        return [
            (i, lobby.FIRST_PLAYER + column) for i, column in enumerate(self._columns) if status[column] & w.STANDING
        ]

    def _idle(self) -> None:
        for _, client in self._clients():
            self.link.send(client, "(done)")
        self._await_frame(None)

    def send(self, world: World) -> None:
        """Start a cycle. Several servers can run theirs at once."""
        self.busy = True
        if self._played and self.link.has_news():
            raise ServerError("rcssserver ran a cycle that we had not asked for")
        commands = np.asarray(world.players)["command"].tolist()
        for i, client in self._clients():
            self.link.send(client, command_text(commands[i]) + "(done)")
        self.link.thaw()

    def receive(self, world: World) -> None:
        broke = self._await_frame(world)
        self.link.freeze()
        elapsed = self._log.frame["time"] - self._before[0]["time"]
        if elapsed not in (0, 1) and not broke:
            raise ServerError(f"rcssserver jumped {elapsed} cycles, to cycle {self._log.frame['time']}")
        lost = self._load(world, 0 if broke else len(self._columns))
        if lost >= 0:
            player = world.players[lost]
            sent = command_text(player.command.tolist())
            raise ServerError(f"rcssserver lost the command {sent} of player {player.number} of side {player.side:+d}")
        if self._task.goalies:
            self._catch_wait = int(np.asarray(world.players)["catch_wait"].max())
        self.busy = False

    def _load(self, world: World, checked: int) -> int:
        types = self._log.frame["players"]["type"].tolist()
        if not 0 <= min(types) <= max(types) < len(self._types):  # compiled code checks no index
            raise ServerError(f"rcssserver logged the player types {types}, from a pool of {len(self._types)}")
        return _absorb(*world, self._before[0], self._log.frame, self._types, self._origin, checked)

    def _await_frame(self, world: World | None) -> bool:
        """Wait for the cycle's frame, and say whether half-time came first."""
        self._before[:], broke = self._log.storage, False
        while True:
            source, message = self.link.read(LOG, TRAINER)
            if source == LOG and self._is_frame(message):
                self._played = True
                return broke
            if source == TRAINER and message.endswith(b" before_kick_off)") and world is not None:
                self._sit_out_half_time(world)
                broke = True

    def _is_frame(self, line: bytes) -> bool:
        try:
            return self._log.feed(line)
        except (ValueError, IndexError, OverflowError) as error:
            raise ServerError(f"rcssserver logged {line[:80]!r}, which we cannot read: {str(error)[:80]}") from None

    def _sit_out_half_time(self, world: World) -> None:
        lobby.ask(self.link, ["(eye on)"])
        indices, clients = zip(*self._clients(), strict=True)
        homes = [(one.home_x * one.side, one.home_y * one.side) for one in world.players[list(indices)]]
        for _ in range(_HALF_TIME_BREAK):
            lobby.idle_before_kick_off(self.link, clients, [command_text((w.MOVE, *home)) for home in homes])
        lobby.close_eye(self.link)
        lobby.ask(self.link, ["(start)"])
        for client in clients:
            self.link.send(client, "(done)")


@compiled
def _taken(before: Any, now: Any) -> int:
    """The kind of command that the server took from a player, by its counters and flags."""
    if now.dashes > before.dashes:
        return w.DASH
    if now.turns > before.turns:
        return w.TURN
    if now.tackles > before.tackles:
        return w.TACKLE
    if now.moves > before.moves:
        return w.MOVE
    return w.KICK if now.status & w.KICKED else w.CATCH if now.status & w.CAUGHT else w.WAIT


@kernel
def _absorb(
    state: w.State, ball: w.Ball, players: np.ndarray, params: Any,
    before: Any, now: Any, types: np.ndarray, origin: np.ndarray, checked: int,
) -> int:  # fmt: skip
    """Load a frame, and work out the timers that it does not show. Of the first `checked` players, return
    one whose command the server did not take, or -1."""
    world, lost, was_open = World(state, ball, players, params), -1, state.mode == modes.PLAY_ON
    stopped = state.stopped + 1 if now.time == before.time else 0
    load_frame(world, now, types)
    state.time, state.stopped = state.time - origin[0], stopped
    state.left_score, state.right_score = state.left_score - origin[1], state.right_score - origin[2]
    if modes.kind_of(state.mode) != modes.FREE_KICK:
        state.holder = w.NOBODY
    for i in range(len(players)):
        player = players[i]
        taken, sent = _taken(before.players[slot_of(player)], now.players[slot_of(player)]), player.command.kind
        sent = w.TACKLE if sent == w.FOUL else w.DASH if sent >= w.DASH_LEGS else sent
        excused = w.is_frozen(player) or player.status & w.FOULED != 0 or not w.is_on_pitch(player)
        if i < checked and w.DASH <= sent <= w.CATCH and taken != sent and not excused:
            lost = i
        player.accepted = taken
        down = params.tackle_cycles if taken == w.TACKLE else player.tackle_wait
        player.tackle_wait = max(0, down - 1) if player.status & (w.TACKLED | w.TACKLE_FAILED) else 0
        newly_fouled = player.status & ~before.players[slot_of(player)].status & w.FOULED
        player.foul_wait = max(0, (params.foul_cycles if newly_fouled else player.foul_wait) - 1)
        tried = taken == w.CATCH and was_open and player.catch_wait == 0 and player.status & w.GOALIE != 0
        player.catch_wait = max(0, (params.catch_ban_cycle if tried else player.catch_wait) - 1)
        if tried and not player.status & w.CATCH_FAILED and modes.kind_of(state.mode) == modes.FREE_KICK:
            state.holder, state.holder_moves = i, 0
        state.holder_moves += taken == w.MOVE and state.holder == i
    return lost
