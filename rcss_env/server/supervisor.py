"""A small process that starts one server in a private network, and cleans up after it whatever happens.

It is run as a script, on the standard library alone, and speaks JSON over the socket that it is handed.
Its first message carries the log and the clients' sockets, which stay in the private network.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import select
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_NEW_USER, _NEW_NETWORK = 0x10000000, 0x40000000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_SET_DEATH_SIGNAL, _SET_SUBREAPER = 1, 36
_libc = ctypes.CDLL(None, use_errno=True)


def _enter_private_network() -> None:
    user, group = os.getuid(), os.getgid()
    if _libc.unshare(_NEW_NETWORK) != 0:
        if _libc.unshare(_NEW_USER | _NEW_NETWORK) != 0:
            raise OSError(ctypes.get_errno(), "no network namespace")
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            Path("/proc/self", name).write_text(text)
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def _udp_socket() -> socket.socket:
    client = socket.socket(type=socket.SOCK_DGRAM)
    client.bind(("127.0.0.1", 0))
    return client


def _start_server(job: dict[str, Any], folder: Path, ports: list[int], output: Any) -> subprocess.Popen:
    names = ("port", "coach_port", "olcoach_port")
    arguments = [f"server::{name}={port}" for name, port in zip(names, ports, strict=True)]
    return subprocess.Popen(
        [*job["server"], *arguments],
        cwd=folder,
        env=os.environ | job["environment"] | {"HOME": str(folder), "RCSS_CONF_DIR": str(folder)},
        stdout=output,
        stderr=output,
        process_group=0,
        preexec_fn=lambda: _libc.prctl(_SET_DEATH_SIGNAL, signal.SIGKILL),
    )


def _kill_everything(server: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(server, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:  # orphans come to us, also those that left the process group
            for task in Path("/proc/self/task").glob("*/children"):
                for child in task.read_text().split():
                    os.kill(int(child), signal.SIGKILL)
            os.wait()
    for name in (f"faketime_shm_{server}", f"sem.faketime_sem_{server}"):  # libfaketime's, left by a kill
        Path("/dev/shm", name).unlink(missing_ok=True)


def _supervise(control: socket.socket, job: dict[str, Any], folder: Path) -> None:
    # The clients' ports are taken first, so that none of them is one that we find free for the server.
    clients = [_udp_socket() for _ in range(job["clients"])]
    ports = [6000, 6001, 6002]
    if not job["private"]:
        with _udp_socket() as first, _udp_socket() as second, _udp_socket() as third:
            ports = [free.getsockname()[1] for free in (first, second, third)]
    os.mkfifo(folder / "live.rcg")
    log = os.open(folder / "live.rcg", os.O_RDONLY | os.O_NONBLOCK)
    with (folder / "output").open("ab") as output:
        server = _start_server(job, folder, ports, output)
        try:
            greeting = json.dumps({"server": server.pid, "ports": ports, "folder": str(folder)}).encode()
            socket.send_fds(control, [greeting], [log, *(client.fileno() for client in clients)])
            # A forked copy of our parent may hold the socket open, so its death is checked too.
            while server.poll() is None and os.getppid() == job["parent"]:
                if select.select([control], [], [], 0.25)[0]:
                    request = control.recv(2**16)
                    if not request:
                        return
                    subprocess.Popen(json.loads(request), stdout=output, stderr=output, process_group=server.pid)
            said = (folder / "output").read_text(errors="replace")
            control.send(json.dumps({"exit": server.returncode, "output": said[:300] + said[300:][-700:]}).encode())
        finally:
            _kill_everything(server.pid)


def main() -> None:
    control, job = socket.socket(fileno=int(sys.argv[1])), json.loads(sys.argv[2])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    _libc.prctl(_SET_SUBREAPER, 1)
    try:
        if job["private"]:
            _enter_private_network()
    except OSError:
        control.send(b'{"refused": true, "output": "the system allows no private network"}')
        return
    with tempfile.TemporaryDirectory(prefix="rcss-env-") as folder:
        try:
            _supervise(control, job, Path(folder))
        except OSError as error:
            with contextlib.suppress(OSError):  # nobody is left to tell
                control.send(json.dumps({"exit": None, "output": str(error)}).encode())


if __name__ == "__main__":
    main()
