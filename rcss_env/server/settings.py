"""The server's settings that the embedded simulator does not model, and users' conf files."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rcss_env.errors import unknown
from rcss_env.sim.params import Params, PlayerParams
from rcss_env.storage import FilePath, reading

_MOST_BYTES = 2**20

# Each changes play unless it has this value: always, under a referee, or in a match that runs to its end.
_ALWAYS = {
    "wind_rand": 0, "wind_random": 0, "team_actuator_noise": 0,
    "slowness_on_top_for_left_team": 1, "slowness_on_top_for_right_team": 1,
}  # fmt: skip
_REFEREED = {"illegal_defense_number": 0, "proper_goal_kicks": 0, "keepaway": 0}
_TIMED = {"nr_extra_halfs": 0, "penalty_shoot_outs": 0, "start_goal_l": 0, "start_goal_r": 0, "simulator_step": 100}
UNMODELLED = _ALWAYS | _REFEREED | _TIMED

# These matter only to what players sense, or only together with a setting above. The real server gets them.
PASSED_ON = frozenset(
    """audio_cut_dist ball_weight clang_advice_win clang_define_win clang_del_win clang_info_win clang_mess_delay
    clang_mess_per_cycle clang_meta_win clang_rule_win clang_win_size control_radius dist_noise_rate
    focus_dist_noise_rate freeform_send_period freeform_wait_period fullstate_l fullstate_r hear_decay hear_inc hear_max
    illegal_defense_dist_x illegal_defense_duration illegal_defense_width keepaway_length keepaway_width
    kick_rand_factor_l kick_rand_factor_r land_dist_noise_rate land_focus_dist_noise_rate max_goal_kicks maxneckang
    maxneckmoment minneckang minneckmoment player_weight point_to_ban point_to_duration prand_factor_l prand_factor_r
    quantize_step quantize_step_l recover_init say_coach_cnt_max say_coach_msg_size say_msg_size stopped_ball_vel
    visible_angle visible_distance wind_ang wind_dir wind_force wind_none subs_max""".split()  # noqa: SIM905
)
# These say how a server is run, which the backend decides, or belong to extra time and shoot-outs.
_IGNORED = frozenset(
    """version allow_mult_default_type auto_mode coach coach_msg_file coach_port coach_w_referee connect_wait
    extra_half_time fixed_teamname_l fixed_teamname_r game_log_compression game_log_dated game_log_dir game_log_fixed
    game_log_fixed_name game_log_version game_logging game_over_wait golden_goal keepaway_log_dated keepaway_log_dir
    keepaway_log_fixed keepaway_log_fixed_name keepaway_logging keepaway_start kick_off_wait landmark_file
    log_date_format log_times max_monitors olcoach_port old_coach_hear pen_allow_mult_kicks pen_before_setup_wait
    pen_coach_moves_players pen_dist_x pen_max_extra_kicks pen_max_goalie_dist_x pen_nr_kicks pen_random_winner
    pen_ready_wait pen_setup_wait pen_taken_wait port profile record_messages recv_step send_comms send_step
    send_vi_step sense_body_step slow_down_factor synch_micro_sleep synch_mode synch_offset synch_see_offset
    team_l_start team_r_start text_log_compression text_log_dated text_log_dir text_log_fixed text_log_fixed_name
    text_logging verbose""".split()  # noqa: SIM905
)
NAMES = (*Params.defaults(), *PlayerParams.defaults(), *UNMODELLED, *sorted(PASSED_ON))

_COMMENT_OR_QUOTE = re.compile(r"""('[^'\n]*'|"[^"\n]*")|/\*.*?(?:\*/|\Z)|(?:#|//)[^\n]*""", re.DOTALL)
_SETTING = re.compile(r"(?:(\w+)\s*::\s*)?(\w+)\s*[=:]\s*(.*)")
_TRUTHS = {"true": 1, "on": 1, "false": 0, "off": 0}


def refuse_unmodelled(values: Mapping[str, Any], refereed: bool, timed: bool, real: bool = False) -> None:
    """Name the settings that would change this kind of play, and that the backend cannot honour."""
    neutral = ({} if real else _ALWAYS | (_REFEREED if refereed else {})) | (_TIMED if timed else {})
    refused = [name for name, value in neutral.items() if values.get(name, value) != value]
    if refused:
        given, fix = (", ".join(f"{name}={source[name]:g}" for name in refused) for source in (values, neutral))
        raise ValueError(f"{'this task' if real else 'the embedded simulator'} does not model {given}; it needs {fix}")


def read_conf(path: FilePath) -> dict[str, float]:
    """The settings in a server.conf or player.conf that can matter, by name. The last of a name counts."""
    with reading(path, "conf file"):
        if Path(path).stat().st_size > _MOST_BYTES:
            raise ValueError("it holds more than 1 MB")
        return parse_conf(Path(path).read_text("utf-8-sig", errors="replace"))


def parse_conf(text: str) -> dict[str, float]:
    text = _COMMENT_OR_QUOTE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    values = {}
    for number, line in enumerate(text.lower().split("\n"), 1):
        if not line.strip():
            continue
        setting = _SETTING.fullmatch(line.strip())
        if not setting:
            raise ValueError(f"line {number} is not `server::name = value`: {line.strip()[:60]!r}")
        module, name, value = setting[1], setting[2], setting[3].strip("'\" \t")
        if module == "csvsaver" or name in _IGNORED or (module, name) == ("server", "random_seed"):
            continue
        if name not in NAMES or module not in (None, "server", "player"):
            raise ValueError(f"line {number} has an {unknown('setting', name, NAMES)}")
        try:
            values[name] = float(_TRUTHS.get(value, value))
        except ValueError:
            raise ValueError(f"line {number} sets {name} to {value[:40]!r}, which is not a number like 0.94") from None
    return values
