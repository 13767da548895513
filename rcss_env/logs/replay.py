"""Replays each frame of a log in the embedded simulator, and measures how far the next frame is from ours.

A frame is also replayed many times with its rounding undone at random and with the log's noise. The
spread of those runs is what rounding and chance can explain.
"""

from typing import Any

import numpy as np

from rcss_env.jit import compiled, kernel
from rcss_env.logs.game import BALL, PLAYERS, TRAINER_MODE, TRAINER_MOVE, TRAINER_RECOVER, load_frame
from rcss_env.referee import calls
from rcss_env.referee.cycle import finish_cycle, obey
from rcss_env.referee.touches import witness
from rcss_env.sim import modes, touches
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.collisions import collide
from rcss_env.sim.cycle import advance, begin_cycle
from rcss_env.sim.geometry import clip, heading, norm, wrap
from rcss_env.sim.world import World

OBJECTS = PLAYERS + 1  # the ball is last
POSITION, VELOCITY, BODY, STAMINA, EFFORT = range(5)
# Metres, metres a cycle, degrees, and what the log's six digits keep of stamina and of effort and recovery.
TOLERANCES = np.array([1e-3, 1e-3, 0.1, 0.02, 1e-4])
SAMPLES, MANY_SAMPLES = 31, 3000
# The stages of a frame's replay, each with a world of its own; then two more worlds.
PLAIN, UNROUNDED, BY_CHANCE, _LOADED, _CARRIED, WORLDS = range(6)
STAGES = 3
RESULT = np.dtype(
    [
        ("errors", "f4", len(TOLERANCES)),  # of the logged object, from a run with no noise
        ("rounding", "f4", len(TOLERANCES)),  # the largest such error in runs that only undo the rounding
        ("chance", "f4", len(TOLERANCES)),  # and in runs that draw numbers too
        ("ranks", "i2", 2),  # how many of SAMPLES runs had a smaller error of position; of body angle
        ("direction", "f4"),  # of the error in position
        ("status", "i4"),
        ("accepted", "i1"),
    ],
    align=True,
)


@compiled
def _train(world: World, command: Any, refereed: bool) -> None:
    x, y, angle, vx, vy = command.values[0], command.values[1], command.values[2], command.values[3], command.values[4]
    if command.kind == TRAINER_RECOVER:
        for i in range(PLAYERS):
            w.recover(world.params, world.players[i])
    elif command.kind == TRAINER_MODE and refereed:
        calls.set_mode(world, int(x))
    elif command.kind == TRAINER_MODE:
        world.state.mode = int(x)
    elif command.kind == TRAINER_MOVE and command.player == BALL:
        ball = world.ball
        w.place(ball, x, y)
        ball.ax, ball.ay, world.state.holder = 0.0, 0.0, w.NOBODY
        if not np.isnan(vy):
            ball.vx, ball.vy = vx, vy
    elif command.kind == TRAINER_MOVE:
        player = world.players[command.player]
        player.x, player.y = x, y
        if not np.isnan(angle):
            w.face(player, clip(angle, world.params.minmoment, world.params.maxmoment))
        if not np.isnan(vy):
            player.vx, player.vy = vx, vy
        collide(world)


@compiled
def _play_cycle(world: World, commands: np.ndarray, after: Any, refereed: bool) -> None:
    """One cycle with the logged commands. Tackles, catches and fouls go as they went on the server."""
    state = world.state
    for i in range(PLAYERS):
        begin_cycle(world.players[i])
    for k in range(len(commands)):
        command = commands[k]
        if command.kind >= TRAINER_MOVE:
            _train(world, command, refereed)
            continue
        player, logged = world.players[command.player], after.players[command.player]
        if player.accepted not in (w.UNSET, w.WAIT):  # the server takes his first command only
            continue
        w.order(player, command.kind, command.values[0], command.values[1])
        player.command.right_power, player.command.right_angle = command.values[2], command.values[3]
        state.rigged = -1 if logged.status & (w.TACKLE_FAILED | w.CATCH_FAILED) else 1
        event, force = obey(world, command.player)
        if refereed and event != touches.NOTHING:
            state.rigged = 1 if after.mode == modes.for_side(modes.FOUL_CHARGE, player.side) else -1
            witness(world, command.player, event, force)
    if refereed:
        finish_cycle(world)
    else:
        advance(world)


@compiled
def _unround(world: World) -> None:
    ball = world.ball
    for i in range(OBJECTS):
        dx, dy = uniform(world, -5e-5, 5e-5), uniform(world, -5e-5, 5e-5)
        dvx, dvy = uniform(world, -5e-5, 5e-5), uniform(world, -5e-5, 5e-5)
        if i < PLAYERS:
            player = world.players[i]
            player.x, player.y, player.vx, player.vy = player.x + dx, player.y + dy, player.vx + dvx, player.vy + dvy
            player.stamina *= 1.0 + uniform(world, -2e-6, 2e-6)
            w.face(player, player.body + uniform(world, -5e-4, 5e-4))
        elif world.state.mode == modes.PLAY_ON or ball.vx != 0.0 or ball.vy != 0.0:  # else it lies quite still
            ball.x, ball.y, ball.vx, ball.vy = ball.x + dx, ball.y + dy, ball.vx + dvx, ball.vy + dvy


@compiled
def _ball_gaps(a: w.Ball, x: float, y: float, vx: float, vy: float) -> tuple[float, ...]:
    return norm(a.x - x, a.y - y), norm(a.vx - vx, a.vy - vy), 0.0, 0.0, 0.0


@compiled
def _player_gaps(a: w.Player, b: Any) -> tuple[float, ...]:
    effort = max(abs(a.effort - b.effort), abs(a.recovery - b.recovery))
    stamina = max(abs(a.stamina - b.stamina), 0.01 * abs(a.capacity - b.capacity))  # capacity is logged to 1
    return norm(a.x - b.x, a.y - b.y), norm(a.vx - b.vx, a.vy - b.vy), abs(wrap(a.body - b.body)), stamina, effort


@compiled
def _explained(row: np.ndarray, stage: int) -> bool:
    for i in range(OBJECTS):
        spread = row[i].chance if stage == BY_CHANCE else row[i].rounding
        for measure in range(len(TOLERANCES)):
            if row[i].errors[measure] > 1.05 * spread[measure] + TOLERANCES[measure]:
                return False
    return True


@compiled
def _same_events(world: World, after: Any) -> bool:
    same = world.state.mode == after.mode
    for i in range(PLAYERS):
        same &= (world.players[i].status ^ after.players[i].status) & (w.HIT_BALL | w.KICK_FAILED) == 0
    return same


@compiled
def _copy(worlds: Any, source: int, target: int) -> None:
    """Everything but the random stream."""
    states, balls, players = worlds
    random = states[target].random
    states[target], balls[target] = states[source], balls[source]
    states[target].random = random
    for i in range(PLAYERS):
        players[target, i] = players[source, i]


@compiled
def _run(world: World, stage: int, types: np.ndarray, commands: np.ndarray, after: Any, refereed: bool) -> None:
    for i in range(PLAYERS):
        world.players[i].type = types[world.players[i].type.id]
    if stage != PLAIN:
        _unround(world)
    random = world.state.random
    if stage != BY_CHANCE:
        world.state.random = np.uint64(0)  # the same draws as the plain run
    _play_cycle(world, commands, after, refereed)
    if stage != BY_CHANCE:
        world.state.random = random


@kernel
def replay(
    states: np.ndarray, balls: np.ndarray, players: np.ndarray, params: np.ndarray, types: np.ndarray,
    frames: np.ndarray, commands: np.ndarray, starts: np.ndarray, refereed: bool, noisy: bool,
    results: np.ndarray, called: np.ndarray,
) -> None:  # fmt: skip
    """`params` and `types` have a row for each stage. `called` gets, for each cycle, the play mode of the
    plain run, and that of the first run with the server's events."""
    worlds = states, balls, players
    loaded = World(states[_LOADED], balls[_LOADED], players[_LOADED], params[PLAIN])
    plain = World(states[PLAIN], balls[PLAIN], players[PLAIN], params[PLAIN])
    w.refresh(loaded)
    load_frame(loaded, frames[0], types[PLAIN])
    calls.open_notebook(loaded)
    loaded.state.notebook.waited = frames[0].time  # the server's log starts a cycle into the kick-off
    for f in range(len(frames) - 1):
        after, row, found = frames[f + 1], results[f], False
        if loaded.state.mode != frames[f].mode:  # our referee went astray, so follow the server's
            calls.set_mode(loaded, frames[f].mode)
            loaded.state.holder = w.NOBODY
        load_frame(loaded, frames[f], types[PLAIN])
        for stage in range(STAGES):
            world = World(states[stage], balls[stage], players[stage], params[stage])
            least = 1 if stage == PLAIN else SAMPLES if stage == BY_CHANCE and noisy else 0
            most = 1 if stage == PLAIN else 0 if stage == UNROUNDED and noisy else MANY_SAMPLES
            for run in range(most):
                if run >= least and (run - least) % 50 == 0 and found:
                    if _explained(row, stage) or _explained(row, UNROUNDED):
                        break
                _copy(worlds, _LOADED, stage)
                _run(world, stage, types[stage], commands[starts[f] : starts[f + 1]], after, refereed)
                if stage == PLAIN:
                    _compare(plain, after, row)
                else:
                    _widen(plain, world, row, stage == BY_CHANCE, run < least)
                # Timers and the referee's notes go on from a run in which the same things happened.
                if not found and (stage == PLAIN or _same_events(world, after)):
                    found = _same_events(world, after)
                    _copy(worlds, stage, _CARRIED)
        called[f, 0], called[f, 1] = plain.state.mode, states[_CARRIED].mode
        _copy(worlds, _CARRIED, _LOADED)


@compiled
def _compare(plain: World, after: Any, row: np.ndarray) -> None:
    for i in range(OBJECTS):
        if i < PLAYERS:
            ours, logged = plain.players[i], after.players[i]
            gaps, row[i].direction = _player_gaps(ours, logged), heading(logged.x - ours.x, logged.y - ours.y)
            row[i].status, row[i].accepted = ours.status, ours.accepted
            if not logged.status & w.STANDING:
                continue
        else:
            gaps = _ball_gaps(plain.ball, after.ball[0], after.ball[1], after.ball[2], after.ball[3])
            row[i].direction = heading(after.ball[0] - plain.ball.x, after.ball[1] - plain.ball.y)
        for measure in range(len(TOLERANCES)):
            row[i].errors[measure] = gaps[measure]


@compiled
def _widen(plain: World, sampled: World, row: np.ndarray, by_chance: bool, ranking: bool) -> None:
    ball = sampled.ball
    for i in range(OBJECTS):
        if i < PLAYERS:
            gaps = _player_gaps(plain.players[i], sampled.players[i])
        else:
            gaps = _ball_gaps(plain.ball, ball.x, ball.y, ball.vx, ball.vy)
        spread = row[i].chance if by_chance else row[i].rounding
        for measure in range(len(TOLERANCES)):
            spread[measure] = max(spread[measure], gaps[measure])
        if ranking:
            row[i].ranks[0] += gaps[POSITION] < row[i].errors[POSITION]
            row[i].ranks[1] += gaps[BODY] < row[i].errors[BODY]
