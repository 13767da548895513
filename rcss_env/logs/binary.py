"""Binary logs, formats 2 and 3: C structs in network byte order, each after a 16-bit tag."""

import numpy as np

from rcss_env.logs.game import PLAYERS, Game
from rcss_env.logs.text import LogState
from rcss_env.sim import modes

_SHOW, _MESSAGE, _DRAW, _BLANK, _MODE, _TEAMS, _TYPE, _PARAMS, _PLAYER_PARAMS = range(1, 10)
_FIXED_POINT = 65536


def _struct(*fields: tuple) -> np.dtype:
    return np.dtype(list(fields), align=True)


def _all(kind: str, names: str) -> list[tuple[str, str]]:
    return [(name, kind) for name in names.split()]


_TEAM = _struct(("name", "S16"), ("score", ">i2"))
_SPOT = _struct(*_all(">i2", "status side number body x y"))
_SHOW_2 = _struct(("mode", "u1"), ("teams", _TEAM, 2), ("spots", _SPOT, PLAYERS + 1), ("time", ">i2"))
_PLAYER = _struct(
    *_all(">u2", "status type"),
    *_all(">i4", "x y vx vy body neck view_width"),
    ("view_quality", ">i2"),
    *_all(">i4", "stamina effort recovery"),
    *_all(">u2", "kicks dashes turns says neck_turns catches moves view_changes"),
)
_SHOW_3 = _struct(("ball", ">i4", 4), ("players", _PLAYER, PLAYERS), ("time", ">i2"))
_TYPE_NAMES = (
    "player_speed_max stamina_inc_max player_decay inertia_moment dash_power_rate player_size kickable_margin "
    "kick_rand extra_stamina effort_max effort_min kick_power_rate foul_detect_probability catchable_area_l_stretch"
)
# The first parameters, up to the last that moves anything.
_PARAM_NAMES = (
    "goal_width inertia_moment player_size player_decay player_rand player_weight player_speed_max "
    "player_accel_max stamina_max stamina_inc_max recover_init recover_dec_thr recover_min recover_dec effort_init "
    "effort_dec_thr effort_min effort_dec effort_inc_thr effort_inc kick_rand team_actuator_noise prand_factor_l "
    "prand_factor_r kick_rand_factor_l kick_rand_factor_r ball_size ball_decay ball_rand ball_weight ball_speed_max "
    "ball_accel_max dash_power_rate kick_power_rate kickable_margin"
)
_SIZES = {_DRAW: 74, _BLANK: 0, _MODE: 1, _TEAMS: 2 * _TEAM.itemsize, _TYPE: 88, _PARAMS: 396, _PLAYER_PARAMS: 132}


def read_binary(content: bytes) -> Game:
    version = content[3]
    log, at = LogState(str(version)), 4
    sizes = _SIZES | {_SHOW: (_SHOW_2 if version == 2 else _SHOW_3).itemsize}
    while at + 2 <= len(content):
        tag, at = int.from_bytes(content[at : at + 2]), at + 2
        if tag not in sizes and tag != _MESSAGE:
            raise ValueError(f"byte {at - 2} starts a record of the unknown kind {tag}")
        size = sizes.get(tag, 4 + int.from_bytes(content[at + 2 : at + 4]))
        if at + size > len(content):
            return log.whole_game(cut=True)
        _take(log, tag, content[at : at + size])
        at += size
    return log.whole_game(cut=at < len(content))


def _take(log: LogState, tag: int, record: bytes) -> None:
    if tag == _SHOW:
        (_take_show_2 if log.game.log_format == "2" else _take_show_3)(log, record)
        log.keep_frame()
    elif tag == _MODE:
        log.set_mode(modes.NAMES[record[0]])
    elif tag == _TEAMS:
        _take_teams(log, np.frombuffer(record, _TEAM))
    elif tag == _TYPE:
        # Old servers left the last three at 0.
        values = _fixed_point(record[4:], _TYPE_NAMES).items()
        log.game.player_types.append({name: value for name, value in values if value or name == "kick_rand"})
    elif tag == _PARAMS:
        log.game.params = _fixed_point(record, _PARAM_NAMES)
        del log.game.params["team_actuator_noise"]  # a 16-bit flag, and then padding


def _fixed_point(record: bytes, names: str) -> dict[str, float]:
    return dict(zip(names.split(), (np.frombuffer(record, ">i4") / _FIXED_POINT).tolist(), strict=False))


def _take_teams(log: LogState, teams: np.ndarray) -> None:
    left, right = (name.split(b"\0")[0].decode(errors="replace") for name in teams["name"])
    log.set_teams(left, right, *teams["score"])


def _take_show_2(log: LogState, record: bytes) -> None:
    show = np.frombuffer(record, _SHOW_2)[0]
    log.set_mode(modes.NAMES[show["mode"]])
    _take_teams(log, show["teams"])
    ball, spots, players = show["spots"][0], show["spots"][1:], log.frame["players"]
    log.frame["time"], log.frame["ball"] = show["time"], (ball["x"] / 16, ball["y"] / 16, np.nan, np.nan)
    players["x"], players["y"] = spots["x"] / 16, spots["y"] / 16
    players["body"], players["status"] = spots["body"], spots["status"].view(">u2")


def _take_show_3(log: LogState, record: bytes) -> None:
    show, players = np.frombuffer(record, _SHOW_3)[0], log.frame["players"]
    log.frame["time"], log.frame["ball"] = show["time"], show["ball"] / _FIXED_POINT
    for name in ("x", "y", "vx", "vy", "stamina", "effort", "recovery"):
        players[name] = show["players"][name] / _FIXED_POINT
    for name in ("body", "neck"):
        players[name] = np.degrees(show["players"][name] / _FIXED_POINT)
    for name in ("status", "type", "kicks", "dashes", "turns", "catches", "moves"):
        players[name] = show["players"][name]
