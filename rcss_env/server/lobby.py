"""From a fresh server to one on which every player is connected, and the cycle waits for all of them."""

import re
import secrets
from collections.abc import Sequence

from rcss_env.engine.task import Task
from rcss_env.server.link import LOG, TRAINER, Link, ServerError
from rcss_env.sim.world import TEAM_SIZE

# After the trainer come the 22 shirts, and then a monitor.
FIRST_PLAYER, MONITOR, CLIENTS = 1, 1 + 2 * TEAM_SIZE, 2 + 2 * TEAM_SIZE
_OUTSIDERS_WAIT = 400  # cycles of 50 ms


def ask(link: Link, requests: Sequence[str]) -> None:
    """Send the trainer's requests, and wait until the server has agreed to each."""
    for request in requests:
        link.send(TRAINER, request)
    for request in requests:
        reply = expect(link, TRAINER, b"(ok ", b"(warning ")
        if not reply.startswith(b"(ok "):
            raise ServerError(f"rcssserver answered {request} with {reply.decode(errors='replace')}")


def expect(link: Link, client: int, *starts: bytes) -> bytes:
    while not (message := link.read(client)[1]).startswith(starts):
        if message.startswith(b"(error"):
            raise ServerError(f"rcssserver said {message.decode(errors='replace')}")
    return message


def idle_before_kick_off(link: Link, clients: Sequence[int], orders: Sequence[str] = ()) -> bytes:
    """One cycle of those that the log leaves out. Needs the trainer's eye on, and returns what it saw."""
    for k, client in enumerate(clients):
        link.send(client, (orders[k] if orders else "") + "(done)")
    link.send(TRAINER, "(done)")
    sight = b""
    while (message := expect(link, TRAINER, b"(see_global", b"(think)")) != b"(think)":
        sight = message
    return sight


def close_eye(link: Link) -> None:
    """From here on, only players hold up a cycle."""
    link.send(TRAINER, "(done)")
    ask(link, ["(eye off)"])


def gather(link: Link, task: Task, columns: Sequence[int]) -> tuple[str, str]:
    """Connect the trainer and the players of these log columns. Return the teams' names."""
    if task.outside_team and not link.private:
        raise ServerError("an outside team needs a private network, and this system allows no network namespace")
    link.read(LOG)  # the header: the server listens by now
    link.send(TRAINER, "(init (version 19))")
    expect(link, TRAINER, b"(init ok)")
    ask(link, ["(ear on)", "(eye on)"])
    expect(link, TRAINER, b"(think)")  # the server now waits for the trainer, so nobody misses a cycle
    # On the host's network, a team's name is all that it takes to reconnect or coach, so nobody may guess it.
    names = ["Left", "Right"] if link.private else [f"t{secrets.token_hex(7)}" for _ in range(2)]
    goalies = {columns[index] for index in task.goalies if index < len(columns)}
    for column in columns if link.private else range(2 * TEAM_SIZE):  # one by one, so that shirts are in order
        side, shirt = divmod(column, TEAM_SIZE)
        link.send(FIRST_PLAYER + column, f"(init {names[side]} (version 19){' (goalie)' * (column in goalies)})")
        reply = expect(link, FIRST_PLAYER + column, b"(init ")
        if not reply.startswith(f"(init {'lr'[side]} {shirt + 1} ".encode()):
            raise ServerError(f"a stranger has joined this server: our player was told {reply[:80]!r}")
        # An unused shirt stays taken after its player leaves. A wide view is sent least often.
        link.send(FIRST_PLAYER + column, "(change_view wide)" if column in columns else "(bye)")
    if not link.private:  # a monitor may move objects, so we take the only seat
        link.send(MONITOR, "(dispinit version 4)")
        expect(link, MONITOR, b"(server_param")
    idle_before_kick_off(link, ())
    if task.outside_team:
        names[1] = _admit_outsiders(link, task, [FIRST_PLAYER + column for column in columns])
    close_eye(link)
    return names[0], names[1]


def _admit_outsiders(link: Link, task: Task, ours: list[int]) -> str:
    link.start_team(task.outside_team)
    for _ in range(_OUTSIDERS_WAIT):
        theirs = [
            name for name in re.findall(rb'\(p "([\w+-]+)" ', idle_before_kick_off(link, ours)) if name != b"Left"
        ]
        if len(theirs) >= task.right:
            for _ in range(25):  # for their coach to choose types, and for them to line up
                idle_before_kick_off(link, ours)
            return theirs[0].decode()
    raise ServerError(
        f"only {len(theirs)} of {task.right} players of {task.outside_team[0]} joined port 6000 on localhost; "
        'their team may not be called "Left"'
    )
