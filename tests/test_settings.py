"""Users' server.conf and player.conf."""

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rcss_env import read_game
from rcss_env.server.settings import NAMES, parse_conf
from rcss_env.sim.params import Params, PlayerParams


@given(
    st.dictionaries(st.sampled_from(NAMES), st.floats(-1e6, 1e6), max_size=8),
    st.sampled_from(["player::{} = {!r}", "{}: {!r}", "  Player::{}='{!r}'  # why", "/* a\n: b */ {} = {!r}\r"]),
)
def test_settings_read_back_however_they_are_typed(values, style):
    assert parse_conf("\n\n".join(style.format(*item) for item in values.items())) == values


@given(st.text("server:=/*#' \n_dcaybl0.9,", max_size=40))
def test_any_text_gives_settings_or_names_a_line(text):
    try:
        assert parse_conf(text).keys() <= set(NAMES)
    except ValueError as error:
        assert str(error).startswith("line ")


def test_conf_files_configure_an_env_and_keywords_win(tmp_path):
    (tmp_path / "server.conf").write_text(
        "server::ball_decay = 0.9\nserver::maxpower = 80\nserver::port = 7000\nuse_offside: off"
    )
    (tmp_path / "player.conf").write_text("player::player_types = 7")
    env = gym.make(
        "rcss/Dribble-v0", server_conf=tmp_path / "server.conf", player_conf=tmp_path / "player.conf", maxpower=90
    )
    params = env.unwrapped.world.params
    assert (params.ball_decay, params.maxpower, params.use_offside) == (0.9, 90, False)
    assert env.unwrapped.task.player_params.player_types == 7


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("server::ball_decay = 0,9", "line 1 sets ball_decay"),
        ("server::bal_decay = 1", "did you mean"),
        ("server::wind_random = true", "does not model wind_random"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(tmp_path, line, message):
    (tmp_path / "server.conf").write_text(line)
    with pytest.raises(ValueError, match=message):
        gym.make("rcss/Dribble-v0", server_conf=tmp_path / "server.conf")


def test_tournament_files(data):
    cup, league = (data / "conf" / f"iranopen_server_{name}.conf" for name in ("cup", "league"))
    assert gym.make("rcss/Match-v0", server_conf=league).unwrapped.world.params.half_time == 300
    assert gym.make("rcss/CornerKick-v0", server_conf=cup).unwrapped.world.params.half_time == -1
    with pytest.raises(ValueError, match="nr_extra_halfs=2, penalty_shoot_outs=1"):
        gym.make("rcss/Match-v0", server_conf=cup)


def test_our_defaults_are_the_servers(data):
    game = read_game(data / "versions" / "json.rcg.gz")
    for record, logged in ((Params, game.params), (PlayerParams, game.player_params)):
        differ = {name for name, value in record.defaults().items() if logged[name] != value}
        assert differ <= {"half_time", "nr_normal_halfs", "random_seed"}  # which that game set
