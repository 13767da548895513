"""Dashing, turning, and the stamina that they cost."""

import numpy as np

from rcss_env.jit import compiled, inlined
from rcss_env.sim import world as w
from rcss_env.sim.chance import uniform
from rcss_env.sim.geometry import RADIANS, clip, norm, unit_vector
from rcss_env.sim.params import Params
from rcss_env.sim.world import Player, World


@inlined
def turn_resistance(player: Player) -> float:
    """How many degrees of a turn command give one degree of turn."""
    return 1.0 + player.type.inertia_moment * norm(player.vx, player.vy)


@inlined
def dash_efficiency(params: Params, angle: float) -> float:
    """The share of a dash that is left in this direction from the body."""
    rate = 1.0 if abs(angle) <= 90.0 else params.back_dash_rate
    return params.side_dash_rate + (rate - params.side_dash_rate) * abs(abs(angle) * (1 / 90) - 1.0)


@inlined
def _rotate(world: World, player: Player, degrees: float) -> None:
    w.face(player, player.body + degrees * (1.0 + uniform(world, -1.0, 1.0) * world.params.player_rand))


@inlined
def turn(world: World, player: Player) -> None:
    moment = clip(player.command.angle, world.params.minmoment, world.params.maxmoment)
    _rotate(world, player, moment / turn_resistance(player))


@inlined
def _thrust(params: Params, player: Player, power: float, angle: float) -> tuple[float, float]:
    """One leg's acceleration, ahead and to the right."""
    force = power * player.effort * player.type.dash_power_rate
    if angle == 0.0:
        return force, 0.0
    angle = clip(angle, params.min_dash_angle, params.max_dash_angle)
    if params.dash_angle_step > 0.0:
        angle = params.dash_angle_step * np.rint(angle / params.dash_angle_step)
    force *= dash_efficiency(params, angle)
    ahead, right = unit_vector(angle)
    return force * ahead, force * right


@inlined
def dash(world: World, player: Player) -> tuple[float, float]:
    """Spend stamina on the player's dash, and return its acceleration on the pitch."""
    params = world.params
    power = clip(player.command.power, params.min_dash_power, params.max_dash_power)
    if player.accepted != w.DASH or not 0.0 <= power <= player.stamina:
        return _dash_by_legs(world, player, power)
    player.stamina -= power
    return w.from_body(player, *_thrust(params, player, power, player.command.angle))


@compiled
def _dash_by_legs(world: World, player: Player, left: float) -> tuple[float, float]:
    params, command = world.params, player.command
    right, right_angle = left, command.angle
    if player.accepted != w.DASH:
        right = clip(command.right_power, params.min_dash_power, params.max_dash_power)
        right_angle = command.right_angle
    left_cost, right_cost = max(-left, left / 2), max(-right, right / 2)
    if left_cost + right_cost < 1e-5:
        return 0.0, 0.0
    paid = min(left_cost + right_cost, player.stamina + player.type.extra_stamina)
    player.stamina = max(0.0, player.stamina - paid)
    # The server weighs the right leg against what the left has already been cut to, so the tired veer.
    left_share = paid / (left_cost + right_cost)
    right_share = paid / max(left_cost * left_share + right_cost, 1e-300)
    right = clip(right * right_share, params.min_dash_power, params.max_dash_power)
    left_ahead, left_aside = _thrust(params, player, left * left_share, command.angle)
    right_ahead, right_aside = _thrust(params, player, right, right_angle)
    acceleration = w.from_body(player, (left_ahead + right_ahead) / 2, (left_aside + right_aside) / 2)
    if player.accepted != w.DASH_RIGHT_LEG:  # the server turns the body only when the left leg was named
        _rotate(world, player, (left_ahead - right_ahead) / (2 * player.type.player_size) / RADIANS)
    return acceleration


@inlined
def breathe(params: Params, player: Player) -> None:
    """One cycle's change of recovery, effort, stamina and capacity."""
    if player.stamina <= params.recover_dec_thr * params.stamina_max:
        player.recovery = max(player.recovery - params.recover_dec, params.recover_min)
    if player.stamina <= params.effort_dec_thr * params.stamina_max:
        player.effort = max(player.effort - params.effort_dec, player.type.effort_min)
    if player.effort < player.type.effort_max and player.stamina >= params.effort_inc_thr * params.stamina_max:
        player.effort = min(player.effort + params.effort_inc, player.type.effort_max)
    gain = min(player.recovery * player.type.stamina_inc_max, params.stamina_max - player.stamina)
    if params.stamina_capacity >= 0.0:
        gain = min(gain, player.capacity)
        player.capacity -= gain
    player.stamina += gain
