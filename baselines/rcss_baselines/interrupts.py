"""Ctrl-C as a request to stop at the next safe point."""

import signal
import threading
from typing import Any


class Interrupt:
    """Inside the block, the first Ctrl-C or SIGTERM only sets `asked`. A second one acts as usual."""

    def __enter__(self) -> "Interrupt":
        self.asked = False
        caught = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        self._previous = {number: signal.signal(number, self._ask) for number in caught}
        return self

    def _ask(self, *_: Any) -> None:
        self.asked = True
        self.__exit__()

    def __exit__(self, *_: Any) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)
