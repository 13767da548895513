"""Player types, drawn by the server's rules: a seed gives the very types of `player::random_seed`."""

from typing import Any

import numpy as np

from rcss_env.jit import compiled, kernel, shared
from rcss_env.jit.records import checked_number
from rcss_env.sim.params import Params, PlayerParams, make_params
from rcss_env.sim.twister import Twister, next_share, seed_twister
from rcss_env.sim.world import PlayerType

_MOST_TRIALS = 1000
_FROM_PARAMS = [name for name in PlayerType.hints() if name in Params.hints()]


def default_type(params: Params) -> PlayerType:
    shared = {name: getattr(params, name) for name in _FROM_PARAMS}
    drift = 1 / (1 - params.player_decay)
    return PlayerType.create(**shared, effort_max=params.effort_init, catchable_area_l_stretch=1.0, drift=drift)


def draw_types(params: Params, rules: PlayerParams, seed: int) -> np.recarray:
    types = np.zeros(rules.player_types, PlayerType.layout())
    _fill(types, default_type(params), params, rules, Twister.create(), seed)
    return types.view(np.recarray)


def player_types(seed: int, **parameters: Any) -> np.recarray:
    """The pool of types that a server with this seed and these parameters offers. Type 0 is the default."""
    return draw_types(*make_params(parameters), checked_number("seed", seed, 0, 2**31 - 1, whole=True))


@shared
def fill_types(
    types: np.ndarray, default: PlayerType, params: Params, rules: PlayerParams, twister: Twister, seed: int
) -> None:
    ranges = (
        (rules.player_speed_max_delta_min, rules.player_speed_max_delta_max),
        (rules.player_decay_delta_min, rules.player_decay_delta_max),
        (rules.dash_power_rate_delta_min, rules.dash_power_rate_delta_max),
        (rules.new_dash_power_rate_delta_min, rules.new_dash_power_rate_delta_max),
        (rules.kickable_margin_delta_min, rules.kickable_margin_delta_max),
        (rules.extra_stamina_delta_min, rules.extra_stamina_delta_max),
        (rules.kick_power_rate_delta_min, rules.kick_power_rate_delta_max),
        (rules.catchable_area_l_stretch_min, rules.catchable_area_l_stretch_max),
    )
    seed_twister(twister, seed)
    for number in range(len(types)):
        types[number] = default
        new = types[number]
        for _ in range(_MOST_TRIALS if number else 0):
            # Each draw trades one strength for another. A trial stops at its first impossible value.
            valid = True
            for draw in range(len(ranges)):
                delta, high = min(ranges[draw]), max(ranges[draw])
                if delta != high:
                    delta += (high - delta) * next_share(twister)
                valid = _trade(new, default, rules, draw, delta)
                if not valid:
                    break
            top_speed = params.maxpower * new.dash_power_rate * new.effort_max * new.drift
            if valid and params.player_speed_max_min - 1e-10 < top_speed < new.player_speed_max + 1e-10:
                break
        else:
            types[number] = default
        new.id = number


_fill = kernel(fill_types)


@compiled
def _trade(new: PlayerType, base: PlayerType, rules: PlayerParams, draw: int, delta: float) -> bool:
    if draw == 0:
        new.player_speed_max = base.player_speed_max + delta
        return min(new.player_speed_max, base.stamina_inc_max + delta * rules.stamina_inc_max_delta_factor) > 0
    if draw == 1:
        new.player_decay = base.player_decay + delta
        new.drift = 1.0 / (1.0 - new.player_decay)
        new.inertia_moment = base.inertia_moment + delta * rules.inertia_moment_delta_factor
        return new.player_decay > 0 and new.inertia_moment >= 0
    if draw == 2:
        new.player_size = base.player_size + delta * rules.player_size_delta_factor
        return min(new.player_size, base.dash_power_rate + delta) > 0
    if draw == 3:
        new.dash_power_rate = base.dash_power_rate + delta
        new.stamina_inc_max = base.stamina_inc_max + delta * rules.new_stamina_inc_max_delta_factor
        return min(new.dash_power_rate, new.stamina_inc_max) > 0
    if draw == 4:
        new.kickable_margin = base.kickable_margin + delta
        new.kick_rand = base.kick_rand + delta * rules.kick_rand_delta_factor
        return new.kickable_margin > 0 and new.kick_rand >= 0
    if draw == 5:
        new.extra_stamina = base.extra_stamina + delta
        new.effort_max = base.effort_max + delta * rules.effort_max_delta_factor
        new.effort_min = base.effort_min + delta * rules.effort_min_delta_factor
        return new.extra_stamina >= 0 and min(new.effort_max, new.effort_min) > 0
    if draw == 6:
        new.kick_power_rate = base.kick_power_rate + delta
        detection = delta * rules.foul_detect_probability_delta_factor
        new.foul_detect_probability = base.foul_detect_probability + detection
    else:
        new.catchable_area_l_stretch = delta
    return True
