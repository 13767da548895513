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
from rcss_env.jit.records import packed
from rcss_env.sim import world as w
from rcss_env.sim.params import Params
from rcss_env.sim.world import World

# Where a world stands in the loop. PLACED, REPLACED and MOVED wait for the backend.
IDLE, ACT, START, OBSERVE, PLACED, REPLACED, MOVED = range(7)
# An agent is a player's index, or one of these for whomever the task picks.
LEFT_PICK, RIGHT_PICK = -1, -2


class Episode(Record):
    phase: int
    outcome: int
    steps: int
    cycles: int
    players: Annotated[np.ndarray, Array(np.int8, 2 * w.TEAM_SIZE)]  # whom each agent moves now


class Control(Record):
    mode: int
    commands: int
    time_limit: int
    step_limit: int
    pauses: bool  # whether to stop for the backend
    restarts_at_once: bool  # in the step that ends an episode, as SB3 wants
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
    reward = 0.0
    for term in range(len(slot.terms)):
        reward += slot.terms[term] * config.weights[term]
    for agent in range(len(rewards)):
        rewards[agent] = reward * world.players[episode.players[agent]].side


def _mover(task: type[Task]) -> Any:
    act = compiled(task.act)
    play, judge, deciding, cycle = map(inlined, (task.play, task.judge, task.deciding, task.cycle))

    def move(world: World, slot: Any, config: Any, phase: int, actions: np.ndarray) -> int:
        """Run cycles up to the next decision, and return the phase that follows."""
        control, settings, episode, memory = config.control, config.settings, slot.episode, slot.memory
        while True:
            if phase == MOVED:
                episode.cycles += 1
                episode.outcome = judge(world, settings, memory, slot.rewards)
                if episode.outcome == PLAYING and episode.cycles >= control.time_limit:
                    episode.outcome = TIME
                if episode.outcome != PLAYING or deciding(world, settings, memory):
                    return OBSERVE
            for index in range(len(world.players)):
                world.players[index].command.kind = w.UNSET
            if phase == ACT:
                episode.steps += 1
                for agent in range(len(actions)):
                    index = np.int64(episode.players[agent])
                    if control.mode != SKILLS:
                        decode(world.params, world.players[index], actions[agent], control.mode, control.commands)
                    elif act(world, settings, memory, index, actions[agent]) and control.pauses:
                        return REPLACED
            play(world, settings, memory)
            if control.pauses:
                return MOVED
            cycle(world)
            phase = MOVED

    return inlined(_named_for(task, move))


def _starter(task: type[Task]) -> Any:
    start, begin = inlined(task.start), inlined(task.begin)

    def open_episode(world: World, slot: Any, config: Any, phase: int) -> int:
        if phase == START:
            slot.episode.outcome = slot.episode.steps = slot.episode.cycles = 0
            w.refresh(world)
            start(world, config.settings, slot.memory)
            if config.control.pauses:
                return PLACED
        begin(world, config.settings, slot.memory)
        return OBSERVE

    return compiled(_named_for(task, open_episode))


def _observer(task: type[Task]) -> Any:
    pick, observe, allow = map(inlined, (task.pick, task.observe, task.allow))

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

    return inlined(_named_for(task, look))


@compiled
def _bound(observations: np.ndarray) -> None:
    # One pass over a whole chunk vectorises; clipping each value as it is written would not.
    values, bound = observations.flat, np.float32(OBSERVATION_BOUND)
    for i in range(observations.size):
        value = values[i] if values[i] < bound else bound
        values[i] = value if value > -bound else -bound


def _named_for(task: type[Task], function: Any) -> Any:
    # Machine code is linked by name, so two tasks' closures must not share one.
    function.__name__ = function.__qualname__ = f"{function.__name__}_{task.__name__}"
    return function


@functools.cache
def loop_for(task: type[Task]) -> Kernel:
    move, open_episode, look = _mover(task), _starter(task), _observer(task)

    def run(
        slots: Any, players: Any, shared: Any, masks: Any, finals: Any,
        actions: Any, observations: Any, rewards: Any, outcomes: Any,
        stepping: bool, board: np.ndarray, thread: int,
    ) -> int:  # fmt: skip
        """Return the first world whose action is not finite, before anything moves; otherwise -1."""
        config, chunks = shared[0], len(board) - HEADER
        bad = _first_not_finite(actions) if stepping and thread == 0 else -1
        if bad >= 0 or not join(board, thread):
            return bad
        for turn in range(chunks):
            chunk = claim(board, thread, turn)
            if chunk < 0:
                continue
            first, last = chunk * len(slots) // chunks, (chunk + 1) * len(slots) // chunks
            for i in range(first, last):
                slot = slots[i]
                world, phase = World(slot.state, slot.ball, players[i], config.params), slot.episode.phase
                if stepping:
                    phase = ACT if slot.episode.outcome == PLAYING else START
                    for term in range(len(slot.terms)):
                        slot.terms[term] = 0.0
                if phase in (ACT, REPLACED, MOVED):
                    phase = move(world, slot, config, phase, actions[i])
                    if phase == OBSERVE:
                        _close_step(world, slot, config, rewards[i])
                        outcomes[i] = slot.episode.outcome
                while phase in (START, PLACED, OBSERVE):
                    if phase != OBSERVE:
                        phase = open_episode(world, slot, config, phase)
                        if phase == PLACED:
                            break
                    again = config.control.restarts_at_once and slot.episode.outcome != PLAYING
                    look(world, slot, config, finals[i] if again else observations[i], masks[i])
                    if again:
                        _bound(finals[i])
                    phase = START if again else IDLE
                slot.episode.phase = phase
            _bound(observations[first:last])
            finish(board)
        leave(board, thread)
        return -1

    return Kernel(_named_for(task, run))
