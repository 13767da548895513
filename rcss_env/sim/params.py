"""The server's parameters that the embedded simulator models, under its names and with its defaults."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from rcss_env.jit import Array, Record, Within

HALF_LENGTH = 52.5
HALF_WIDTH = 34.0
PITCH_MARGIN = 5.0
PENALTY_LINE = HALF_LENGTH - 16.5
PENALTY_HALF_WIDTH = 20.16
GOAL_AREA_LINE = HALF_LENGTH - 5.5
GOAL_AREA_HALF_WIDTH = 9.16
CENTRE_RADIUS = 9.15
POST_RADIUS = 0.06
CYCLES_PER_SECOND = 10
HORIZON = 48  # cycles that players look ahead

Share = Annotated[float, Within(0, 1)]
Decay = Annotated[float, Within(0.001, 0.999)]
Length = Annotated[float, Within(0.001, 20)]
Rate = Annotated[float, Within(1e-6, 10)]
Amount = Annotated[float, Within(0, 1e9)]
Power = Annotated[float, Within(1e-3, 1e4)]
Cycles = Annotated[int, Within(0, 1e9)]
Leftward = Annotated[float, Within(-180, 0)]
Rightward = Annotated[float, Within(0, 180)]
Delta = Annotated[float, Within(-1e5, 1e5)]


class Params(Record):
    """`server::` parameters."""

    ball_size: Length = 0.085
    ball_decay: Decay = 0.94
    ball_rand: Share = 0.05
    ball_speed_max: Length = 3.0
    ball_accel_max: Length = 2.7
    goal_width: Annotated[float, Within(1, 40)] = 14.02

    player_rand: Share = 0.1
    player_accel_max: Length = 1.0
    min_dash_power: Annotated[float, Within(-1e4, 0)] = 0.0
    max_dash_power: Power = 100.0
    min_dash_angle: Leftward = -180.0
    max_dash_angle: Rightward = 180.0
    dash_angle_step: Rightward = 1.0
    side_dash_rate: Share = 0.4
    back_dash_rate: Share = 0.7
    minmoment: Leftward = -180.0
    maxmoment: Rightward = 180.0
    minpower: Annotated[float, Within(-1e4, 0)] = -100.0
    maxpower: Power = 100.0

    stamina_max: Annotated[float, Within(1, 1e9)] = 8000.0
    stamina_capacity: Annotated[float, Within(-1, 1e9)] = 130600.0
    recover_dec_thr: Share = 0.3
    recover_dec: Share = 0.002
    recover_min: Share = 0.5
    effort_dec_thr: Share = 0.3
    effort_dec: Share = 0.005
    effort_inc_thr: Share = 0.6
    effort_inc: Share = 0.01

    tackle_dist: Length = 2.0
    tackle_back_dist: Annotated[float, Within(0, 20)] = 0.0
    tackle_width: Length = 1.25
    tackle_exponent: Annotated[float, Within(0.1, 100)] = 6.0
    foul_exponent: Annotated[float, Within(0.1, 100)] = 10.0
    tackle_cycles: Annotated[int, Within(0, 1000)] = 10
    foul_cycles: Annotated[int, Within(0, 1000)] = 5
    tackle_power_rate: Rate = 0.027
    max_tackle_power: Power = 100.0
    max_back_tackle_power: Annotated[float, Within(0, 1e4)] = 0.0
    tackle_rand_factor: Annotated[float, Within(0, 100)] = 2.0
    red_card_probability: Share = 0.0

    catchable_area_l: Length = 1.2
    catchable_area_w: Length = 1.0
    catch_probability: Share = 1.0
    catch_ban_cycle: Annotated[int, Within(0, 1000)] = 5
    min_catch_angle: Leftward = -90.0
    max_catch_angle: Rightward = 90.0
    goalie_max_moves: Annotated[int, Within(-1, 1e9)] = 2

    # The default player type.
    player_size: Annotated[float, Within(0.001, 2)] = 0.3
    player_decay: Decay = 0.4
    player_speed_max: Length = 1.05
    player_speed_max_min: Annotated[float, Within(0, 20)] = 0.75
    inertia_moment: Annotated[float, Within(0, 1000)] = 5.0
    dash_power_rate: Rate = 0.006
    stamina_inc_max: Amount = 45.0
    extra_stamina: Amount = 50.0
    effort_init: Rate = 1.0
    effort_min: Rate = 0.6
    kickable_margin: Length = 0.7
    kick_power_rate: Rate = 0.027
    kick_rand: Annotated[float, Within(0, 10)] = 0.1
    foul_detect_probability: Share = 0.5

    # The referee. Half times are in seconds, as in server.conf.
    half_time: Annotated[int, Within(-1, 1e6)] = 300
    nr_normal_halfs: Annotated[int, Within(1, 1000)] = 2
    drop_ball_time: Cycles = 100
    ball_stuck_area: Annotated[float, Within(0, 200)] = 3.0
    ckick_margin: Annotated[float, Within(0, 10)] = 1.0
    use_offside: bool = True
    offside_active_area_size: Annotated[float, Within(0, 200)] = 2.5
    offside_kick_margin: Annotated[float, Within(0, 50)] = 9.15
    forbid_kick_off_offside: bool = True
    back_passes: bool = True
    free_kick_faults: bool = True

    # Derived: how far a ball that leaves at speed 1 has rolled after 1, 2, ... cycles.
    ball_roll: Annotated[np.ndarray, Array(np.float32, HORIZON)]


class PlayerParams(Record):
    """`player::` parameters: how player types are drawn."""

    player_types: Annotated[int, Within(1, 100)] = 18
    pt_max: Annotated[int, Within(1, 100)] = 1
    random_seed: Annotated[int, Within(-1, 2**31 - 1)] = -1
    player_speed_max_delta_min: Delta = 0.0
    player_speed_max_delta_max: Delta = 0.0
    stamina_inc_max_delta_factor: Delta = 0.0
    player_decay_delta_min: Delta = -0.1
    player_decay_delta_max: Delta = 0.1
    inertia_moment_delta_factor: Delta = 25.0
    dash_power_rate_delta_min: Delta = 0.0
    dash_power_rate_delta_max: Delta = 0.0
    player_size_delta_factor: Delta = -100.0
    new_dash_power_rate_delta_min: Delta = -0.0012
    new_dash_power_rate_delta_max: Delta = 0.0008
    new_stamina_inc_max_delta_factor: Delta = -6000.0
    kickable_margin_delta_min: Delta = -0.1
    kickable_margin_delta_max: Delta = 0.1
    kick_rand_delta_factor: Delta = 1.0
    extra_stamina_delta_min: Delta = 0.0
    extra_stamina_delta_max: Delta = 50.0
    effort_max_delta_factor: Delta = -0.004
    effort_min_delta_factor: Delta = -0.004
    kick_power_rate_delta_min: Delta = 0.0
    kick_power_rate_delta_max: Delta = 0.0
    foul_detect_probability_delta_factor: Delta = 0.0
    catchable_area_l_stretch_min: Delta = 1.0
    catchable_area_l_stretch_max: Delta = 1.3


NO_NOISE = {
    "ball_rand": 0.0,
    "player_rand": 0.0,
    "kick_rand": 0.0,
    "kick_rand_delta_factor": 0.0,
    "tackle_rand_factor": 0.0,
}


def make_params(values: Mapping[str, Any]) -> tuple[Params, PlayerParams]:
    """Both records, checked, from those of `values` that name a parameter."""
    params, player_params = (
        record.create(**{name: value for name, value in values.items() if name in record.defaults()})
        for record in (Params, PlayerParams)
    )
    if params.effort_min > params.effort_init:
        raise ValueError(f"effort_min ({params.effort_min}) is above effort_init ({params.effort_init})")
    params.ball_roll[:] = np.cumsum(params.ball_decay ** np.arange(HORIZON))
    return params, player_params
