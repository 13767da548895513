"""The wires to one running server: a UDP socket for each client, and the game log as a pipe."""

import contextlib
import datetime
import json
import os
import secrets
import select
import signal
import socket
import subprocess
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rcss_env.server.install import find_faketime, find_server

TRAINER, LOG = 0, -1  # clients are numbered from 0; the log is read like one
PATIENCE = 15  # seconds of silence after which a server counts as hung


class ServerError(OSError):
    """The real server died, hung, or lost a cycle or a command. The next `reset` starts a new one."""


class Link:
    """Between `thaw` and `freeze` the server runs. At other times it is stopped, and costs no CPU."""

    def __init__(self, arguments: Sequence[str], clients: int, private_only: bool = False) -> None:
        # The frozen time is also the server's seed, so each server gets its own.
        frozen = datetime.datetime(1990, 1, 1) + datetime.timedelta(seconds=secrets.randbelow(2**30))
        environment = {"LD_PRELOAD": find_faketime(), "FAKETIME": str(frozen), "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
        job = {"server": [find_server(), *arguments], "environment": environment, "clients": clients}
        for self.private in allowed_networks():
            greeting, descriptors = self._launch(job | {"private": self.private, "parent": os.getpid()})
            if "refused" not in greeting or private_only:
                break
            self.close()
        if "server" not in greeting:
            self.close()
            raise ServerError(f"rcssserver could not be started: {greeting.get('output')}")
        self.pid, self.ports, self._folder = greeting["server"], greeting["ports"], Path(greeting["folder"])
        self._log = self._handles.enter_context(open(descriptors[0], "rb", buffering=0))  # noqa: SIM115
        self._sockets = [self._handles.enter_context(socket.socket(fileno=one)) for one in descriptors[1:]]
        self._peers = [("127.0.0.1", self.ports[client == TRAINER]) for client in range(clients)]
        self._connected: set[int] = set()
        self._unread = b""
        self._polls: dict[tuple[int, ...], tuple[select.poll, dict[int, int]]] = {}

    def _launch(self, job: dict[str, Any]) -> tuple[dict[str, Any], list[int]]:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            script = Path(__file__).with_name("supervisor.py")
            command = [sys.executable, "-I", "-S", str(script), str(theirs.fileno()), json.dumps(job)]
            # Its own session keeps Ctrl-C away from the server.
            supervisor = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()], start_new_session=True
            )
        self._handles = contextlib.ExitStack()
        self.close = weakref.finalize(self, _shut_down, os.getpid(), self._control, supervisor, self._handles)
        message, descriptors, _, _ = socket.recv_fds(self._control, 2**16, 64)
        return json.loads(message or b"{}"), descriptors

    def start_team(self, command: Sequence[str]) -> None:
        self._control.send(json.dumps(list(command)).encode())

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def _signal(self, number: int) -> None:
        try:
            os.killpg(self.pid, number)
        except ProcessLookupError:
            raise self._death() from None

    def send(self, client: int, text: str) -> None:
        try:
            self._sockets[client].sendto(text.encode() + b"\0", self._peers[client])
        except ConnectionRefusedError:
            raise self._death() from None

    def has_news(self) -> bool:
        """Whether the log has grown, without waiting."""
        self._unread += self._log.read(2**16) or b""
        return bool(self._unread)

    def read(self, *sources: int) -> tuple[int, bytes]:
        """The next message for one of these clients, or the next line of the LOG."""
        if sources not in self._polls:
            watched = {(self._log if source == LOG else self._sockets[source]).fileno(): source for source in sources}
            self._polls[sources] = select.poll(), watched
            for descriptor in (*watched, self._control.fileno()):
                self._polls[sources][0].register(descriptor, select.POLLIN)
        poll, watched = self._polls[sources]
        while True:
            if LOG in sources and b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                return LOG, line
            ready = poll.poll(1000 * PATIENCE)
            if not ready:
                said = (self._folder / "output").read_text(errors="replace")[-600:]
                raise ServerError(f"rcssserver has not answered for {PATIENCE} s. The last output was:\n{said}")
            source = watched.get(ready[0][0])
            if source is not None and source != LOG:
                return source, self._receive(source)
            if source is None or not (more := self._log.read(2**16)):
                raise self._death()
            self._unread += more

    def _receive(self, client: int) -> bytes:
        try:
            message, peer = self._sockets[client].recvfrom(2**14)
        except ConnectionRefusedError:
            raise self._death() from None
        if client not in self._connected:  # the server answers each client from a port of its own
            self._sockets[client].connect(peer)
            self._peers[client] = peer
            self._connected.add(client)
        return message.rstrip(b"\0\n")

    def _death(self) -> ServerError:
        report = self._control.recv(2**16) if select.select([self._control], [], [], 2)[0] else b""
        facts = json.loads(report or b"{}")
        return ServerError(
            f"rcssserver has stopped (exit status {facts.get('exit')}); reset() starts a new one. "
            f"Its output was:\n{facts.get('output', '')}"
        )


def allowed_networks() -> tuple[bool, ...]:
    """A private network if the system gives one; otherwise the host's."""
    return True, False


def _shut_down(owner: int, control: socket.socket, supervisor: subprocess.Popen, handles: contextlib.ExitStack) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's server alone
        with contextlib.suppress(OSError):
            control.shutdown(socket.SHUT_RDWR)
        supervisor.wait()
    control.close()
    handles.close()
