"""The server's client against a transcript of the real server, so that it is tested where none is installed.

To record the transcript anew, delete it and run this file with a server.
"""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from rcss_env.server import lobby
from rcss_env.server.arguments import server_arguments
from rcss_env.server.link import LOG, Link, ServerError
from rcss_env.server.session import Session
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.tasks.match import Match

TRANSCRIPT = Path(__file__).parent / "fixtures" / "transcript.json.gz"
TASK = Match(left=2, right=2, half_time=1, noise=False)
STRIKER = [(w.KICK, 50, 0), (w.DASH, 100, 0), (w.TURN, 0, 90), (w.TACKLE, 0, 0), (w.DASH, 100, 0)]


def play(link):
    """A match of 20 cycles, over half-time. Returns a few facts after each cycle."""
    world = w.World(w.State.create(), w.Ball.create(), TASK.roster().view(np.recarray), TASK.params)
    w.refresh(world)
    players = world.players
    players.x = players.home_x = -50, -0.385, 50, 20
    world.state.mode = modes.KICK_OFF
    session, facts = Session(TASK, world, link), []
    session.place(world)
    while world.state.mode != modes.TIME_OVER:
        players.command.kind = w.UNSET
        if len(facts) < len(STRIKER):
            w.order(players[1], *STRIKER[len(facts)])
        session.send(world)
        session.receive(world)
        facts.append(
            (world.state.time, modes.NAMES[world.state.mode], world.ball.x, players.x[1], players.tackle_wait[1])
        )
    return facts


class Recording(Link):
    events = None

    def send(self, client, text):
        self.events.append(["send", client, text])
        super().send(client, text)

    def read(self, *sources):
        source, message = super().read(*sources)
        self.events.append(["read", source, message.decode()])
        return source, message


class Replaying:
    private = True

    def __init__(self, events):
        self.events = iter(events)

    def send(self, client, text):
        assert ["send", client, text] == next(self.events)

    def read(self, *sources):
        kind, source, message = next(self.events)
        assert kind == "read" and source in sources
        return source, message.encode()

    def has_news(self):
        return False

    thaw = freeze = has_news


@pytest.fixture
def events(request):
    if not TRANSCRIPT.exists():
        request.getfixturevalue("server")
        link = Recording(server_arguments(TASK, 0), lobby.CLIENTS)
        link.events = []
        play(link)
        link.close()
        TRANSCRIPT.write_bytes(gzip.compress(json.dumps(link.events).encode(), mtime=0))
    return json.loads(gzip.decompress(TRANSCRIPT.read_bytes()))


def test_the_client_says_what_the_server_accepted_and_fills_the_world(events):
    facts = play(Replaying(events))
    assert facts[0] == (1, "play_on", pytest.approx(1.35), -0.385, 0)
    assert facts[1][3] == pytest.approx(0.215) and facts[3][4] == 9
    assert [fact[:2] for fact in facts[8:10]] == [(9, "play_on"), (11, "kick_off_r")]
    assert facts[-1][:2] == (20, "time_over")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("(c 1 1 ", "(c 1 0 ", r"lost the command \(dash 100 0\)"), ("(show 2 ", "(show 4 ", "jumped 3 cycles")],
)
def test_a_lost_command_or_cycle_is_never_silent(events, old, new, message):
    changed = [[kind, source, text.replace(old, new) if source == LOG else text] for kind, source, text in events]
    with pytest.raises(ServerError, match=message):
        play(Replaying(changed))


def test_a_stranger_in_our_shirt_is_noticed(events):
    changed = [[kind, source, text.replace("(init l 2 ", "(init l 3 ")] for kind, source, text in events]
    with pytest.raises(ServerError, match="stranger"):
        play(Replaying(changed))
