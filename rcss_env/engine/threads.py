"""Shares a batch among ordinary threads, which unlike OpenMP's survive a fork.

Threads claim chunks of worlds from a board of counters, so a helper that wakes late costs nothing.
"""

import os
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from rcss_env.jit import compiled
from rcss_env.jit.intrinsics import fetch_add, peek

# The board. GO opens it, NEXT says that another follows, and one claim for each chunk ends it.
THREADS, GO, DONE, NEXT, HEADER = range(5)
_CHUNKS_PER_THREAD = 24
_SPINS = 400_000  # about 0.1 ms
_SPINS_FOR_GIL = 8_000
_SHORT_GAP = 1e-4  # seconds
_WORTH_SHARING = 65e-6  # seconds of work in a step, below which a helper costs more than it saves
_UNTIMED = 64  # in a run of light steps only one in so many is timed, for the clock costs a tenth of each
# Time spent waiting for a busy core is not work. Windows counts a thread's time only in steps of 16 ms.
_clock = time.perf_counter if os.name == "nt" else time.thread_time


def default_threads() -> int:
    if numba.config.DISABLE_JIT:
        return 1
    return int(os.environ.get("RCSS_THREADS") or numba.config.NUMBA_NUM_THREADS)


def _new_board(threads: int, worlds: int) -> np.ndarray:
    board = np.zeros(HEADER + (1 if threads == 1 else min(worlds, threads * _CHUNKS_PER_THREAD)), np.int64)
    board[THREADS] = threads
    return board


@compiled
def _wait_for(board: np.ndarray, counter: int, value: int, spins: int) -> bool:
    """Spin briefly, which is much quicker than sleeping and being woken."""
    for _ in range(spins):
        if peek(board, counter) >= value:
            return True
    return False


@compiled
def join(board: np.ndarray, thread: int, patience: int) -> bool:
    """Thread 0 opens the board; a helper learns whether it was opened."""
    if thread == 0:
        board[GO] = 1
    return thread == 0 or _wait_for(board, GO, 1, _SPINS + patience)


@compiled
def claim(board: np.ndarray, thread: int, turn: int, worlds: int) -> tuple[int, int]:
    """A range of worlds, maybe empty: first the thread's own, which its core has cached, then others'."""
    chunks, threads = len(board) - HEADER, board[THREADS]
    if threads == 1:
        return 0, worlds
    first, last = thread * chunks // threads, (thread + 1) * chunks // threads
    chunk = first + turn if turn < last - first else (last + chunks - 1 - turn) % chunks
    if board[HEADER + chunk] != 0 or fetch_add(board, HEADER + chunk, 1) != 0:
        return 0, 0
    return chunk * worlds // chunks, (chunk + 1) * worlds // chunks


@compiled
def finish(board: np.ndarray, claimed: bool) -> None:
    if claimed and board[THREADS] > 1:
        fetch_add(board, DONE, 1)


@compiled
def leave(board: np.ndarray, thread: int) -> None:
    if thread == 0 and board[THREADS] > 1:
        _wait_for(board, DONE, len(board) - HEADER, _SPINS)
    elif thread > 0 and _wait_for(board, NEXT, 1, _SPINS):
        # A helper stays awake between quick steps, and asks for the GIL only once it has been let go.
        _wait_for(board, NEXT, 2, _SPINS_FOR_GIL)


class _Helpers:
    def __init__(self) -> None:
        self.forget()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.forget)

    def forget(self) -> None:
        self._inboxes: list[queue.SimpleQueue] = []
        self._last_board, self._last_end = _new_board(1, 1), 0.0

    def share(self, work: Callable[..., int], arguments: tuple[Any, ...], board: np.ndarray, threads: int) -> int:
        """Call `work(*arguments, board, thread)` on each thread; return thread 0's answer once all is done."""
        while len(self._inboxes) < threads - 1:
            self._inboxes.append(queue.SimpleQueue())
            threading.Thread(target=_serve, args=(self._inboxes[-1],), name="rcss-env", daemon=True).start()
        for thread in range(1, threads):
            self._inboxes[thread - 1].put((work, (*arguments, board, thread)))
        if time.perf_counter() - self._last_end > _SHORT_GAP:
            board[NEXT] = 2  # the caller has work of its own between steps, so leave it the cores
        self._last_board[NEXT] += 1
        try:
            return work(*arguments, board, 0)
        finally:
            while board[GO] and board[DONE] < len(board) - HEADER:
                time.sleep(1e-5)
            self._last_board, self._last_end = board, time.perf_counter()


def _serve(inbox: queue.SimpleQueue) -> None:
    while True:
        work, arguments = inbox.get()
        work(*arguments)
        del work, arguments  # or a closed batch would stay in memory


_helpers = _Helpers()


class Crew:
    """Runs one batch's steps on as many threads as the last steps' work was worth."""

    def __init__(self, threads: int, worlds: int) -> None:
        self._most, self._worlds, self._work = min(threads, worlds), worlds, 0.0
        self._light = 0  # steps in a row that were not worth sharing
        self.lone_board = _new_board(1, worlds)

    def expect_change(self) -> None:
        """Time every step again: after a reset, idle worlds have work."""
        self._light = 0

    def run(self, work: Callable[..., int], arguments: tuple[Any, ...]) -> int:
        if self._most == 1 or (self._light > _UNTIMED and self._light % _UNTIMED):
            self._light += 1
            return work(*arguments, self.lone_board, 0)
        threads, began = min(self._most, 1 + int(self._work / _WORTH_SHARING)), _clock()
        if threads == 1:
            answer = work(*arguments, self.lone_board, 0)
        else:
            answer = _helpers.share(work, arguments, _new_board(threads, self._worlds), threads)
        # The estimate falls slowly, for where a step is a whole episode, every other one is a mere restart.
        self._work = max((_clock() - began) * (1 + 0.6 * (threads - 1)), self._work / 2)
        self._light = self._light + 1 if self._work < _WORTH_SHARING else 0
        return answer
