"""Working out a player's command from two frames, for logs that have no `.rcl`."""

from typing import Any

import numpy as np

from rcss_env.jit import compiled
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, norm, wrap
from rcss_env.sim.legs import dash_efficiency, turn_resistance
from rcss_env.skills.kicking import kick_rate


@compiled
def infer(world: w.World, player: w.Player, now: Any, then: Any, next_ball: np.ndarray, ball_bounced: bool) -> None:
    """Give the player the command that explains his next frame, `then`."""
    params, ball = world.params, world.ball
    w.order(player, w.WAIT, 0.0, 0.0)
    if then.status & w.KICKED:
        back = params.ball_decay * (-0.1 if ball_bounced else 1.0)
        ahead, right = w.to_body(player, next_ball[2] / back - ball.vx, next_ball[3] / back - ball.vy)
        w.order(
            player, w.KICK, min(norm(ahead, right) / kick_rate(world, player), params.maxpower), heading(ahead, right)
        )
    elif then.turns > now.turns:
        w.order(player, w.TURN, 0.0, max(-180.0, min(180.0, wrap(then.body - now.body) * turn_resistance(player))))
    elif then.dashes > now.dashes:
        back = player.type.player_decay * (-0.1 if then.status & (w.HIT_BALL | w.HIT_PLAYER) else 1.0)
        ahead, right = w.to_body(player, then.vx / back - player.vx, then.vy / back - player.vy)
        angle = heading(ahead, right) if abs(right) > 0.15 * ahead else 0.0  # less than that is the noise
        power = norm(ahead, right) / (dash_efficiency(params, angle) * player.type.dash_power_rate * player.effort)
        if then.stamina < params.stamina_max and now.capacity != 0.0:  # stamina tells the power exactly
            power = now.stamina - then.stamina + then.recovery * player.type.stamina_inc_max
        w.order(player, w.DASH, min(power, params.max_dash_power), angle)


def agreement(logged: np.ndarray, inferred: np.ndarray) -> dict[str, float]:
    if not len(logged):
        return {}
    same = logged[:, 0] == inferred[:, 0]
    report = {"commands": len(logged), "same_kind": float(same.mean())}
    for kind, name in ((w.DASH, "dash"), (w.TURN, "turn"), (w.KICK, "kick")):
        if (chosen := same & (logged[:, 0] == kind)).any():
            power, angle = (logged[chosen, 1:].clip((-100, -180), (100, 180)) - inferred[chosen, 1:]).T
            if kind != w.TURN:
                report[f"{name}_power_error"] = float(np.abs(power).mean())
            report[f"{name}_angle_error"] = float(np.abs((angle + 180) % 360 - 180).mean())
    return report
