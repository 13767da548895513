"""Each of our parsers, on damaged copies of good input: a result or a clear error, in bounded time and memory.

RCSS_FUZZ_ROUNDS=5000 is the long run.
"""

import gzip
import io
import json
import os
import random
import re
import resource
import signal
import struct
import warnings
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import rcss_baselines
from rcss_baselines import loading
from rcss_env import Formation, ServerError, read_game
from rcss_env.logs import binary
from rcss_env.registry import task_of
from rcss_env.server.settings import read_conf
from test_transcript import TRANSCRIPT, Replaying, play

ROUNDS = int(os.environ.get("RCSS_FUZZ_ROUNDS", 120))
SECONDS, BYTES = 5, 2**30
TOKENS = [
    *(b"nan", b"inf", b"-1", b"0", b"1e308", b"-1e999", b"99999999999999999999", b"4000000000", b"0.5", b"null"),
    *(b"NaN", b"true", b"[]", b"{}", b'""', b'"x"', b"[[1]]", b"(", b")", b'"', b"\0", b"\n", b"\xff", b" ", b""),
]


def damaged(content, draw):
    for _ in range(draw.choice((1, 1, 2, 5))):
        at = draw.randrange(len(content) + 1)
        word = re.compile(rb"[-\w.]+").search(content, at)
        kind, (start, stop) = draw.random(), word.span() if word else (at, at)
        if kind < 0.45:
            content = content[:start] + draw.choice(TOKENS) + content[stop:]
        elif kind < 0.6:
            content = content[:at] + draw.randbytes(draw.randint(1, 3)) + content[at + 1 :]
        elif kind < 0.75:
            content = content[:at] + content[at + draw.choice((1, 9, 200, len(content))) :]
        elif kind < 0.9:
            content = content[:at] + content[draw.randrange(len(content) + 1) :][:300] + content[at:]
        else:  # a long run, which shows up parsers that take quadratic time, and deep nesting
            content = content[:at] + (content[at : at + draw.randint(1, 12)] * 200_000)[:200_000] + content[at:]
    return content


def damaged_inside(archive, draw):
    """Its checksums would catch any other damage."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(out, "w") as copy:
        victim = draw.choice([*source.namelist(), *["header.npy"] * 5])
        for name in source.namelist():
            content = source.read(name)
            if name == victim == "header.npy":
                text, content = np.load(io.BytesIO(content)).item(), io.BytesIO()
                np.save(content, damaged(text.encode(), draw).decode("latin-1"))
                content = content.getvalue()
            elif name == victim:
                content = damaged(content[:90], draw) + content[90:]
            copy.writestr(name, content)
    return out.getvalue()


@contextmanager
def caps():
    def too_slow(*_):
        pytest.fail(f"it took over {SECONDS} s")

    limits, handler = resource.getrlimit(resource.RLIMIT_AS), signal.signal(signal.SIGPROF, too_slow)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + BYTES, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def fuzz(path, use, damage=damaged):
    """A clear error is a ValueError that names the file. A failing input stays in `path`."""
    good, draw, refused = path.read_bytes(), random.Random(path.name), 0
    use()
    for _ in range(ROUNDS):
        path.write_bytes(damage(good, draw))
        try:
            with caps(), warnings.catch_warnings(action="ignore"):
                use()
        except ValueError as error:
            assert path.stem in str(error) and len(str(error)) < 2000, repr(error)[:300]
            refused += 1
    assert refused > 0


pytestmark = pytest.mark.skipif(not Path("/proc/self/statm").exists(), reason="the caps need Linux")


@pytest.fixture
def log(tmp_path):
    with gym.make("rcss/CornerKick-v0", record=tmp_path, time_limit=3) as env:
        env.reset(seed=0)
        for _ in range(3):
            env.step(0)
    return tmp_path / "episode-0001.rcg"


def as_json(game):
    def player(k, one):
        counts = dict.fromkeys(("kick", "dash", "turn", "catch", "move", "tackle", "type"), 0)
        return (
            dict(zip(one.dtype.names, one.tolist(), strict=True))
            | counts
            | {"side": "lr"[k // 11], "unum": k % 11 + 1, "state": 1}
        )

    team = {"name": "Left", "score": 0}
    entries = [{"server_param": game.params}, {"player_type": game.player_types[0]}, {"team": {"l": team, "r": team}}]
    entries.append({"playmode": {"mode": "play_on"}})
    show = {
        "time": 1,
        "ball": dict.fromkeys(("x", "y", "vx", "vy"), 1),
        "players": [player(*pair) for pair in enumerate(game.players[0, :3])],
    }
    return json.dumps([*entries, {"show": show}, {"show": show}]).encode()


def as_binary(version):
    sizes = binary._SIZES | {1: (binary._SHOW_2 if version == 2 else binary._SHOW_3).itemsize, 2: 4}
    return b"ULG" + bytes([version]) + b"".join(struct.pack(">h", tag) + bytes(size) for tag, size in sizes.items()) * 2


@pytest.mark.parametrize("style", ["text", "gzip", "json", 2, 3])
def test_game_logs(log, style):
    if style != "text":
        zipped = gzip.compress(log.read_bytes(), mtime=0)
        log.write_bytes(zipped if style == "gzip" else as_json(read_game(log)) if style == "json" else as_binary(style))
    fuzz(log, lambda: repr(read_game(log, commands=False).mode))


def test_command_logs(log):
    commands = log.with_suffix(".rcl")
    joining = b"0,1\tRecv Left_1: (init Left (version 19))\n" * 9
    others = b'1,0\tRecv Coach: (move (player Left 2) 1 2 3)\n1,0\tRecv Left_3: (say "x")(dash (l 5 0) (r 1 0))\n' * 9
    commands.write_bytes(joining + commands.read_bytes() + others)
    fuzz(commands, lambda: read_game(log))


def test_the_servers_messages():
    events, draw, refused = json.loads(gzip.decompress(TRANSCRIPT.read_bytes())), random.Random(0), 0
    heard = [k for k, event in enumerate(events) if event[0] == "read"]

    class Garbling(Replaying):
        def send(self, client, text):
            pass

        def read(self, *sources):
            for kind, source, message in self.events:
                if kind == "read" and source in sources:
                    return source, message.encode("latin-1")
            raise ServerError("rcssserver has not answered")

    play(Garbling(events))
    for k in draw.choices(heard, k=ROUNDS):
        kind, source, message = events[k]
        try:
            with caps():
                play(
                    Garbling(
                        [
                            *events[:k],
                            (kind, source, damaged(message.encode(), draw).decode("latin-1")),
                            *events[k + 1 :],
                        ]
                    )
                )
        except ServerError:
            refused += 1
    assert refused > 0


@pytest.mark.parametrize("style", ["json", "text", "csv", "static"])
def test_formations(tmp_path, style):
    path, whole = tmp_path / f"shape-{style}.conf", Formation.load("4-3-3")
    few = Formation(whole.balls[::7], whole.spots[::7])
    if style == "static":
        path.write_text("Formation Static\n" + "".join(f"{k + 1} Player {k} {-k}\n" for k in range(11)))
    elif style == "csv":
        rows = [
            ",".join(map(str, [k, *ball, *spots.ravel()]))
            for k, (ball, spots) in enumerate(zip(few.balls, few.spots, strict=True))
        ]
        path.write_text(
            "\n".join(["Method,DelaunayTriangulation", "RoleName" + ",Player" * 11, f"size,{len(rows)}", *rows])
        )
    else:
        few.save(path, style)

    def use():
        assert np.isfinite(Formation.load(path).positions([(0, 0), (50, -30)])).all()

    fuzz(path, use)


def test_conf_files(tmp_path):
    path = tmp_path / "mine.conf"
    path.write_text(
        "/* rules */\nserver::ball_decay = 0.9 # slow\nserver::half_time: '30'\nplayer::pt_max = 2\nuse_offside=off\n"
    )

    def use():
        settings = read_conf(path)
        with suppress(ValueError):  # which names a setting that is out of its range
            task_of("rcss/Dribble-v0")(**settings)

    fuzz(path, use)


@pytest.mark.parametrize(
    ("env_id", "name"),
    [
        ("Dribble", "ppo"),
        ("Dribble", "neuro-dribble"),
        ("BallHolder", "evolved"),
        ("Lineup", "evolved"),
        ("CornerFormation", "advisor"),
    ],
)
def test_saved_policies(tmp_path, env_id, name):
    env_id = f"rcss/{env_id}-v0"
    good = loading.shipped(env_id)[name]
    path, observation = tmp_path / good.name, gym.make(env_id).reset(seed=0)[0]
    path.write_bytes(good.read_bytes())

    def use():
        loading.trained_on(path)
        policy = rcss_baselines.load(env_id, path)
        if policy.fits(len(observation)):
            policy.predict(observation, deterministic=False)

    fuzz(path, use, damaged_inside if good.suffix == ".npz" else damaged)
    if good.suffix == ".npz":
        path.write_bytes(good.read_bytes())
        fuzz(path, use)
