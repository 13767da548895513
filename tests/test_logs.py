"""Reading, recording and verifying game logs."""

import gzip
import json
import re
import subprocess
import warnings

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import rcss_baselines
from rcss_env import read_game
from rcss_env.logs.commands import command_text, parse_command, read_commands
from rcss_env.logs.text import TextLog
from rcss_env.logs.verification import verify
from rcss_env.sim import world as w

ID = "rcss/Dribble-v0"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """One recorded episode, and the ball's true way."""
    folder = tmp_path_factory.mktemp("logs")
    env, policy = gym.make(ID, record=folder, noise=False), rcss_baselines.load(ID, "scripted")
    (observation, info), balls = env.reset(seed=3), []
    while "outcome" not in info:
        observation, *_, info = env.step(policy.predict(observation)[0])
        balls.append(env.unwrapped.world.ball.tolist()[:4])
    return folder / "episode-0001.rcg", np.array(balls)


def test_a_recording_reads_back_and_verifies(recorded):
    game = read_game(recorded[0])
    np.testing.assert_allclose(game.ball[1:], recorded[1], atol=5.1e-5)
    assert not game.cut and (game.players.status[0] > 0).nonzero()[0].tolist() == [0, 11]
    verdict = verify(game)
    assert verdict.overall.exact == 3 * len(recorded[1]) and not verdict.failures


def test_recording_changes_nothing_and_overwrites_nothing(tmp_path):
    policy = rcss_baselines.load(ID, "scripted")
    plain = rcss_baselines.evaluate(policy, ID, 1).returns
    for _ in range(2):
        assert rcss_baselines.evaluate(policy, ID, 1, record=tmp_path).returns == plain
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"episode-000{n}.rc{x}" for n in "12" for x in "gl"]


def test_librcsc_reads_a_recording(recorded, librcsc_tools):
    text = subprocess.run([librcsc_tools / "rcg2txt", recorded[0]], capture_output=True, text=True, check=True).stdout
    balls = np.array([found.split() for found in re.findall(r"\(ball ([^)]*)\)", text)], float)
    np.testing.assert_allclose(balls[1:], recorded[1], atol=1e-4)


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b" \n\n"),
    ],
)
def test_logs_as_people_save_them(recorded, tmp_path, saved):
    for suffix in (".rcg", ".rcl"):
        (tmp_path / f"GAME{suffix.upper()}").write_bytes(saved(recorded[0].with_suffix(suffix).read_bytes()))
    game, clean = read_game(tmp_path / "GAME.RCG"), read_game(recorded[0])
    assert (game.frames == clean.frames).all() and (game.commands == clean.commands).all()


@given(st.floats(0, 0.99), st.booleans())
def test_a_cut_log_gives_its_whole_frames_and_says_so(recorded, share, zipped):
    whole, path = recorded[0].read_bytes(), recorded[0].with_name("cut.rcg")
    content = gzip.compress(whole) if zipped else whole
    path.write_bytes(content[: max(2, int(share * len(content)))])
    with pytest.warns(UserWarning, match="cut off"):
        game = read_game(path)
    assert game.cut and (game.frames == read_game(recorded[0]).frames[: len(game)]).all()
    assert zipped or len(game) == len(re.findall(rb"\(show .*\(r 11\).*\)\)\)", path.read_bytes()))


@given(st.sampled_from([b"ULG6\n(show 1 ((b) 0 0 0 0) ", b"ULG\x02", b"ULG\x03\0\x01", b'[{"show":', b""]), st.data())
def test_any_bytes_give_a_game_or_a_clear_error(recorded, start, draw):
    pieces = st.sampled_from(
        [b"((l 1)", b"(", b")", b" 0x1", b" -1e999", b" 7", b"\n", b"{", b"}", b"]", b"\0"]
    ) | st.binary(max_size=3)
    path = recorded[0].with_name("odd.rcg")
    path.write_bytes(start + b"".join(draw.draw(st.lists(pieces, max_size=30))))
    with warnings.catch_warnings(action="ignore"):
        try:
            assert len(read_game(path)) <= 1
        except ValueError as error:
            assert "odd.rcg is not a usable game log" in str(error)


@given(st.lists(st.floats(-1e6, 1e6), min_size=4, max_size=4), st.sampled_from(["%g", "%.4f", "%.3E"]))
def test_the_scanner_reads_numbers_as_python_does(values, style):
    words, log = [style % value for value in values], TextLog()
    assert log.feed(f"(show 7 ((b) {' '.join(words)}))".encode())
    assert log.frame["ball"].tolist() == pytest.approx([float(word) for word in words], rel=1e-14, abs=1e-300)


def test_damage_in_the_middle_is_an_error_that_names_the_line(recorded, tmp_path):
    lines = recorded[0].read_text().splitlines()
    lines[30] = lines[30][:200]
    (tmp_path / "bad.rcg").write_text("\n".join(lines))
    with pytest.raises(ValueError, match="line 31"):
        read_game(tmp_path / "bad.rcg")


@given(st.integers(w.DASH, w.DASH_RIGHT_LEG), st.lists(st.floats(-1e3, 1e3), min_size=4, max_size=4))
def test_commands_survive_the_protocol(kind, values):
    text = command_text((kind, *values))
    name, _, arguments = text[1:-1].encode().partition(b" ")
    parsed_kind, parsed = parse_command(name, arguments)
    assert parsed_kind == kind and command_text((kind, *parsed)) == text


def test_what_players_say_is_not_a_command(recorded):
    game = read_game(recorded[0])
    game.teams = "a_1_b", "x"
    line = b'3,0\tRecv a_1_b_10: (say "))(kick 9 9")(turn_neck 5)(dash 7.79E-4)(done)\n'
    (command,) = read_commands(line, game)
    assert (command["frame"], command["player"], command["kind"], command["values"][0]) == (3, 9, w.DASH, 7.79e-4)


@pytest.mark.parametrize(("name", "frames"), [("v2", 359), ("v3", 329), ("v4", 359), ("v5", 329), ("json", 299)])
def test_each_format(data, name, frames):
    game = read_game(data / "versions" / f"{name}.rcg.gz")
    assert (len(game), game.teams, game.time[-1], game.cut) == (frames, ("Left", "Right"), 300, False)
    assert game.mode[0] == "kick_off_l" and game.players.x[0, [0, 11]] == pytest.approx([-49, 49], abs=1)
    if name != "v2":  # a free ball is about where its next velocity says that it came from
        rolled = np.diff(game.ball[:, :2], axis=0) - game.ball[1:, 2:] / 0.94
        assert np.quantile(abs(rolled), 0.9) < 1e-3
        assert game.params["ball_decay"] == pytest.approx(0.94, abs=1e-4) and len(game.player_types) == 18


def test_logs_as_people_keep_them(data):
    with pytest.warns(UserWarning, match="aust__incomplete.rcg is cut off"):
        games = {path.name.partition("_")[0]: read_game(path) for path in (data / "public").glob("*.rcg")}
    assert {name: len(game) for name, game in games.items()} == {
        "aust": 319,
        "keepaway": 233,
        "kn2c": 985,
        "noshow-v6": 0,
        "robocin": 514,
    }
    assert games["kn2c"].teams == ("HELIOS_base", "kn2c") and games["kn2c"].score[-1].tolist() == [0, 1]


@pytest.mark.parametrize("name", ["exact/scrum", "exact/helios", "games/helios-2"])
def test_the_embedded_simulator_plays_as_the_server_did(data, name, rcss):
    verdict = json.loads(rcss("verify", data / f"{name}.rcg.gz", "--json"))
    assert verdict["overall"]["total"] >= 46_000 and not verdict["failures"] and not verdict["disputed"]
    assert verdict["noisy"] or verdict["collisions"]["exact"] > 0.99 * verdict["collisions"]["total"]
    assert "helios" not in name or verdict["mode_changes"] > 90


def _nudge_one_player(game):
    game.frames["players"]["x"][1500, 3] += 0.2


def _claim_more_noise(game):
    game.params["player_rand"] *= 1.15


def _change_the_kicks(game):
    game.commands["values"][game.commands["kind"] == w.KICK, 0] *= 0.8


def _add_a_goal(game):
    game.frames["score"][4000:, 0] += 1


@pytest.mark.parametrize("tamper", [_nudge_one_player, _claim_more_noise, _change_the_kicks, _add_a_goal])
def test_a_tampered_log_fails(data, tamper):
    game = read_game(data / "games" / "helios-1.rcg.gz")
    game.frames = game.frames[:4500] if tamper is _add_a_goal else game.frames[:1600]
    game.commands = game.commands[game.commands["frame"] < len(game) - 1]
    tamper(game)
    assert verify(game).failures


def test_verify_exits_with_1_on_a_tampered_log(recorded, rcss, tmp_path):
    (tmp_path / "g.rcl").write_text(recorded[0].with_suffix(".rcl").read_text().replace("(dash 100", "(dash 90"))
    (tmp_path / "g.rcg").write_text(recorded[0].read_text())
    with pytest.raises(SystemExit, match="1"):
        rcss("verify", "g.rcg")


def test_watch_exports_a_log(recorded, rcss):
    rcss("watch", recorded[0], "--start", 5, "--end", 14, "--out", "log.gif")
    assert Image.open("log.gif").n_frames == 10
