"""One cycle of free movement, with the server's noise and its goal posts."""

import math

from rcss_env.jit import compiled, inlined
from rcss_env.sim.chance import jitter
from rcss_env.sim.geometry import limited_to, mirrored, norm, scaled_to
from rcss_env.sim.params import HALF_LENGTH, POST_RADIUS
from rcss_env.sim.world import Body, World

_POST_X = HALF_LENGTH - POST_RADIUS


@inlined
def accelerate(body: Body, ax: float, ay: float, accel_max: float, speed_max: float) -> None:
    if ax != 0.0 or ay != 0.0:  # the speed limit holds only while something pushes
        ax, ay = limited_to(ax, ay, accel_max)
        body.vx, body.vy = limited_to(body.vx + ax, body.vy + ay, speed_max)


@inlined
def travel(world: World, body: Body, size: float, rand: float, decay: float) -> bool:
    """Move a body by its velocity, and say whether it hit a post."""
    noise_x, noise_y = jitter(world, rand * norm(body.vx, body.vy))
    x, y, vx, vy = body.x, body.y, body.vx + noise_x, body.vy + noise_y
    hit = False
    if abs(x) + abs(vx) + abs(vy) + 2.0 * (size + POST_RADIUS) < _POST_X:
        x, y = x + vx, y + vy
    else:
        post_y = world.params.goal_width / 2 + POST_RADIUS
        x, y, vx, vy, hit = _travel_past_posts(x, y, vx, vy, size + POST_RADIUS, post_y)
    body.x, body.y, body.vx, body.vy = x, y, vx * decay, vy * decay
    return hit


@inlined
def _from_post(x: float, y: float, near_x: float, near_y: float, post_y: float) -> tuple[float, float]:
    """Where (x, y) is, seen from the post nearest to (near_x, near_y)."""
    return x - (_POST_X if near_x > 0 else -_POST_X), y - (post_y if near_y > 0 else -post_y)


@compiled
def _travel_past_posts(
    x: float, y: float, vx: float, vy: float, radius: float, post_y: float
) -> tuple[float, float, float, float, bool]:
    dx, dy = _from_post(x, y, x, y, post_y)
    hit = norm(dx, dy) < radius
    if hit:  # a collision pushed the body into the post
        out_x, out_y = scaled_to(dx, dy, 1.0) if norm(dx, dy) > 1e-9 else (1.0, 0.0)
        post_x, post_at = x - dx, y - dy
        x, y = post_x + out_x * radius, post_at + out_y * radius
        if norm(x - post_x, y - post_at) < radius:  # by the last bit; the server then adds 1%, which shows
            x, y = post_x + out_x * radius * 1.01, post_at + out_y * radius * 1.01
        vx, vy = mirrored(vx, vy, out_x, out_y)
    for lookahead in (0.0, 1.0):
        dx, dy = _from_post(x, y, x + lookahead * vx, y + lookahead * vy, post_y)
        speed2, closing = vx * vx + vy * vy, -(dx * vx + dy * vy)
        room = closing * closing - speed2 * (dx * dx + dy * dy - radius * radius)
        if closing > 0.0 and room > 0.0:
            before = max(0.0, (closing - math.sqrt(room)) / speed2)  # the share of the cycle before contact
            if before <= 1.0:
                out_x, out_y = scaled_to(dx + before * vx, dy + before * vy, 1.0)
                x, y = x + before * vx, y + before * vy
                vx, vy = mirrored(vx, vy, out_x, out_y)
                return x + (1.0 - before) * vx, y + (1.0 - before) * vy, vx, vy, True
    return x + vx, y + vy, vx, vy, hit
