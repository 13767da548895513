"""`backend="rcssserver"`: one real server for each world."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rcss_env.engine.task import Task
from rcss_env.jit.records import checked_number
from rcss_env.server import install, lobby
from rcss_env.server.arguments import server_arguments
from rcss_env.server.link import Link, ServerError
from rcss_env.server.session import Session
from rcss_env.sim.world import World

MOST_SERVERS = 128


class ServerBackend:
    name = "the real server"
    repeats_noise = False

    def __init__(self, task: Task, worlds: int) -> None:
        checked_number("the number of real servers", worlds, 1, MOST_SERVERS, whole=True)
        install.find_server()
        install.find_faketime()
        self._task = task
        self.sessions: dict[int, Session] = {}  # each starts at its world's first reset

    def check_options(self, options: Mapping[str, Any]) -> None:
        if "stamina" in options:
            raise NotImplementedError("setting stamina is not possible with the real server")

    def place(self, index: int, world: World) -> None:
        if index in self.sessions and self.sessions[index].can_host(world):
            try:
                self.sessions[index].place(world)
                return
            except ServerError:  # it died between two episodes, where nothing is lost
                pass
        self._drop(index)
        link = Link(server_arguments(self._task, int(world.state.type_seed)), lobby.CLIENTS)
        try:
            self.sessions[index] = Session(self._task, world, link)
            self.sessions[index].place(world)
        except BaseException:
            link.close()
            raise

    def advance(self, indices: Sequence[int], world: Callable[[int], World]) -> None:
        try:
            for i in indices:
                self.sessions[i].send(world(i))
            for i in indices:
                self.sessions[i].receive(world(i))
        except BaseException:  # Ctrl-C too: a server left in mid-cycle would poll for ever
            for i in [i for i, session in self.sessions.items() if session.busy]:
                self._drop(i)
            raise

    def end(self, index: int) -> None:
        pass

    def _drop(self, index: int) -> None:
        if index in self.sessions:
            self.sessions.pop(index).link.close()

    def close(self) -> None:
        for index in list(self.sessions):
            self._drop(index)
