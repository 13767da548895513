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
from rcss_env.jit.atomics import fetch_add

# The board. GO opens it; one claim for each chunk follows the header.
THREADS, GO, DONE, HEADER = range(4)
_CHUNKS_PER_THREAD = 24
_SPINS = 40_000  # about 0.1 ms


def default_threads() -> int:
    if numba.config.DISABLE_JIT:
        return 1
    return numba.config.NUMBA_NUM_THREADS


def new_board(threads: int, worlds: int) -> np.ndarray:
    board = np.zeros(HEADER + min(worlds, threads * _CHUNKS_PER_THREAD), np.int64)
    board[THREADS] = threads
    return board


@compiled
def _wait_for(board: np.ndarray, counter: int, value: int) -> bool:
    """Spin briefly, which is much quicker than sleeping and being woken."""
    for _ in range(_SPINS):
        if fetch_add(board, counter, 0) >= value:
            return True
    return False


@compiled
def join(board: np.ndarray, thread: int) -> bool:
    """Thread 0 opens the board; a helper learns whether it was opened."""
    if thread == 0:
        board[GO] = 1
    return thread == 0 or _wait_for(board, GO, 1)


@compiled
def claim(board: np.ndarray, thread: int, turn: int) -> int:
    """A thread's own chunks first, whose worlds its core has cached; then others', from the far end."""
    chunks, threads = len(board) - HEADER, board[THREADS]
    if threads == 1:
        return turn
    first, last = thread * chunks // threads, (thread + 1) * chunks // threads
    chunk = first + turn if turn < last - first else (last + chunks - 1 - turn) % chunks
    return chunk if board[HEADER + chunk] == 0 and fetch_add(board, HEADER + chunk, 1) == 0 else -1


@compiled
def finish(board: np.ndarray) -> None:
    if board[THREADS] > 1:
        fetch_add(board, DONE, 1)


@compiled
def leave(board: np.ndarray, thread: int) -> None:
    if thread == 0 and board[THREADS] > 1:
        _wait_for(board, DONE, len(board) - HEADER)


class _Helpers:
    def __init__(self) -> None:
        self.forget()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.forget)

    def forget(self) -> None:
        self._inboxes: list[queue.SimpleQueue] = []

    def share(self, work: Callable[..., int], arguments: tuple[Any, ...], board: np.ndarray, threads: int) -> int:
        """Call `work(*arguments, board, thread)` on each thread; return thread 0's answer once all is done."""
        while len(self._inboxes) < threads - 1:
            self._inboxes.append(queue.SimpleQueue())
            threading.Thread(target=_serve, args=(self._inboxes[-1],), name="rcss-env", daemon=True).start()
        for thread in range(1, threads):
            self._inboxes[thread - 1].put((work, (*arguments, board, thread)))
        try:
            return work(*arguments, board, 0)
        finally:
            while board[GO] and board[DONE] < len(board) - HEADER:
                time.sleep(1e-5)


def _serve(inbox: queue.SimpleQueue) -> None:
    while True:
        work, arguments = inbox.get()
        work(*arguments)
        del work, arguments  # or a closed batch would stay in memory


helpers = _Helpers()
