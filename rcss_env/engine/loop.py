"""The one compiled loop that takes a world from an action to the next observation.

    act -> play -> BACKEND moves the world -> judge -> (start -> begin) -> observe

With the embedded simulator it runs straight through. With anything that lives in Python, such as
the real server or a recorder, it stops to ask for a placement or a cycle, and is then resumed.
"""

import functools
import math
from typing import Annotated, Any

import numpy as np

from rcss_env.engine.actions import SKILLS, decode
from rcss_env.engine.task import OBSERVATION_BOUND, PLAYING, TIME, Task
from rcss_env.engine.threads import HEADER, claim, finish, join, leave
from rcss_env.jit import Array, Kernel, Record, compiled, inlined
from rcss_env.jit.intrinsics import prefetch
from rcss_env.jit.records import packed
from rcss_env.sim import world as w
from rcss_env.sim.params import Params
from rcss_env.sim.world import World

# What a world needs next. A backend serves REPLACE, CYCLE and PLACE, each followed by the next number.
IDLE, REPLACE, PLAY, CYCLE, JUDGE, START, PLACE, BEGIN, OBSERVE = range(9)
# When a world whose episode has ended starts the next.
NEXT_STEP, SAME_STEP, NEVER = range(3)
# An agent is a player's index, or one of these for whomever the task picks.
LEFT_PICK, RIGHT_PICK = -1, -2


class Episode(Record):
    phase: int
    outcome: int
    steps: int
    cycles: int
    left_score: int  # when the last step ended
    right_score: int
    players: Annotated[np.ndarray, Array(np.int8, 2 * w.TEAM_SIZE)]  # whom each agent moves now


class Control(Record):
    mode: int
    commands: int
    time_limit: int
    step_limit: int
    pauses: bool  # whether to stop for the backend
    block: int  # worlds that go through each stage together
    prefetches: bool  # whether to ask for the next block's memory meanwhile
    restart: int
    agents: Annotated[np.ndarray, Array(int, 2 * w.TEAM_SIZE)]


@functools.cache
def layouts(task: type[Task]) -> tuple[np.dtype, np.dtype]:
    """What each world holds besides its players, and what all worlds share."""
    terms = (np.float64, (max(1, len(task.Rewards.hints())),))
    own = {"state": w.State, "ball": w.Ball, "episode": Episode, "rewards": task.Rewards, "memory": task.Memory}
    shared = {"control": Control, "params": Params, "settings": task.Settings}
    # The reward terms have names for the task, and the same bytes are an array for the engine.
    return (
        packed([(name, part.layout()) for name, part in own.items()], terms=(terms, "rewards")),
        packed([("weights", terms), *((name, part.layout()) for name, part in shared.items())]),
    )


@compiled
def _first_not_finite(actions: np.ndarray) -> int:
    finite = True
    for value in actions.flat:
        finite &= math.isfinite(value)
    if not finite:
        for i in range(len(actions)):
            for value in actions[i].flat:
                if not math.isfinite(value):
                    return i
    return -1


@inlined
def _close_step(world: World, slot: Any, config: Any, rewards: np.ndarray) -> None:
    episode = slot.episode
    if episode.outcome == PLAYING and episode.steps == config.control.step_limit:
        episode.outcome = TIME
    episode.left_score, episode.right_score, reward = world.state.left_score, world.state.right_score, 0.0
    for term in range(len(slot.terms)):
        reward += slot.terms[term] * config.weights[term]
    for agent in range(len(rewards)):
        rewards[agent] = reward * world.players[episode.players[agent]].side


@inlined
def _clear_commands(world: World) -> None:
    for index in range(len(world.players)):
        world.players[index].command.kind = w.UNSET


def _actor(task: type[Task]) -> Any:
    act = compiled(task.act)

    def take_actions(world: World, slot: Any, config: Any, actions: np.ndarray) -> int:
        control, phase = config.control, PLAY
        slot.episode.steps += 1
        _clear_commands(world)
        for agent in range(len(actions)):
            index: Any = np.int64(slot.episode.players[agent])
            if control.mode != SKILLS:
                decode(world.params, world.players[index], actions[agent], control.mode, control.commands)
            elif act(world, config.settings, slot.memory, index, actions[agent]) and control.pauses:
                phase = REPLACE
        return phase

    return inlined(named_for(task, take_actions))


def _assessor(task: type[Task]) -> Any:
    judge, deciding = inlined(task.judge), inlined(task.deciding)

    def assess(world: World, slot: Any, config: Any, rewards: np.ndarray) -> int:
        episode = slot.episode
        episode.cycles += 1
        episode.outcome = judge(world, config.settings, slot.memory, slot.rewards)
        if episode.outcome == PLAYING and episode.cycles >= config.control.time_limit:
            episode.outcome = TIME
        if episode.outcome == PLAYING and not deciding(world, config.settings, slot.memory):
            _clear_commands(world)
            return PLAY
        _close_step(world, slot, config, rewards)
        return OBSERVE

    return inlined(named_for(task, assess))


def _starter(task: type[Task]) -> Any:
    start, begin = inlined(task.start), inlined(task.begin)

    def open_episode(world: World, slot: Any, config: Any, phase: int) -> int:
        if phase == START:
            slot.episode.outcome = slot.episode.steps = slot.episode.cycles = 0
            w.refresh(world)
            start(world, config.settings, slot.memory)
            if config.control.pauses:
                return PLACE
        begin(world, config.settings, slot.memory)
        return OBSERVE

    return compiled(named_for(task, open_episode))


def _observer(task: type[Task]) -> Any:
    pick, observe, allow = inlined(task.pick), inlined(task.observe), inlined(task.allow)

    def look(world: World, slot: Any, config: Any, observations: np.ndarray, masks: np.ndarray) -> None:
        for agent in range(len(observations)):
            index = config.control.agents[agent]
            if index < 0:
                index = pick(world, config.settings, slot.memory, w.LEFT if index == LEFT_PICK else w.RIGHT)
            slot.episode.players[agent] = index
            observe(world, config.settings, slot.memory, index, observations[agent])
            if config.control.mode == SKILLS:
                for skill in range(masks.shape[1]):
                    masks[agent, skill] = True
                allow(world, config.settings, slot.memory, index, masks[agent])

    return inlined(named_for(task, look))


@compiled
def _bound(observations: np.ndarray) -> None:
    # One pass over a whole chunk vectorises; clipping each value as it is written would not.
    values, bound = observations.flat, np.float32(OBSERVATION_BOUND)
    for i in range(observations.size):
        value = values[i] if values[i] < bound else bound
        values[i] = value if value > -bound else -bound


def named_for(task: type[Task], function: Any) -> Any:
    # Machine code is linked by name, so two tasks' closures must not share one.
    function.__name__ = function.__qualname__ = f"{function.__name__}_{task.__name__}"
    return function


@functools.cache
def loop_for(task: type[Task]) -> Kernel:
    take_actions, assess, open_episode, look = _actor(task), _assessor(task), _starter(task), _observer(task)
    play, cycle = inlined(task.play), inlined(task.cycle)

    def run(
        slots: Any, players: Any, shared: Any, masks: Any, finals: Any,
        actions: Any, observations: Any, rewards: Any, outcomes: Any,
        stepping: bool, board: np.ndarray, thread: int,
    ) -> int:  # fmt: skip
        """Return the first world whose action is not finite, before anything moves; otherwise -1."""
        config = shared[0]
        control, params = config.control, config.params
        bad = _first_not_finite(actions) if stepping and thread == 0 else -1
        if bad >= 0 or not join(board, thread, 8 * actions.size):
            return bad
        nothing = range(np.uint32(0), np.uint32(0))
        for turn in range(len(board) - HEADER):
            first, last = claim(board, thread, turn, len(slots))
            # Each stage runs over a block of worlds, so that the processor overlaps their arithmetic.
            for low in range(first, last, control.block):
                # Unsigned indices spare the check for one that counts from the end.
                block = range(np.uint32(low), np.uint32(min(low + control.block, last)))
                for i in block if stepping else nothing:
                    slot = slots[i]
                    for term in range(len(slot.terms)):
                        slot.terms[term] = 0.0
                    if slot.episode.outcome != PLAYING:
                        slot.episode.phase = OBSERVE if control.restart == NEVER else START
                    else:
                        slot.episode.phase = take_actions(
                            World(slot.state, slot.ball, players[i], params), slot, config, actions[i]
                        )
                playing, fetching = True, control.prefetches
                while playing:
                    playing = False
                    for i in block:
                        slot = slots[i]
                        if slot.episode.phase == PLAY:
                            play(World(slot.state, slot.ball, players[i], params), config.settings, slot.memory)
                            slot.episode.phase = CYCLE
                    for i in nothing if control.pauses else block:
                        slot = slots[i]
                        if slot.episode.phase == CYCLE:
                            if fetching:
                                prefetch(slots, i + control.block)
                                prefetch(players, i + control.block)
                                prefetch(actions, i + control.block)
                                prefetch(observations, i)
                            cycle(World(slot.state, slot.ball, players[i], params))
                            slot.episode.phase = JUDGE
                    for i in block:
                        slot = slots[i]
                        if slot.episode.phase == JUDGE:
                            slot.episode.phase = assess(
                                World(slot.state, slot.ball, players[i], params), slot, config, rewards[i]
                            )
                            outcomes[i] = slot.episode.outcome
                            playing |= slot.episode.phase == PLAY
                    fetching = False
                for i in block:
                    slot = slots[i]
                    world, episode = World(slot.state, slot.ball, players[i], params), slot.episode
                    while episode.phase in (START, BEGIN, OBSERVE):
                        if episode.phase != OBSERVE:
                            episode.phase = open_episode(world, slot, config, episode.phase)
                            continue
                        again = control.restart == SAME_STEP and episode.outcome != PLAYING
                        look(world, slot, config, finals[i] if again else observations[i], masks[i])
                        if again:
                            _bound(finals[i])
                        episode.phase = START if again else IDLE
                _bound(observations[block.start : block.stop])
            finish(board, last > first)
        leave(board, thread)
        return -1

    return Kernel(named_for(task, run))
