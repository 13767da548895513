"""The empty pitch."""

import functools
import math

import numpy as np
import pygame

from rcss_env.sim import params as p

HALF_EXTENT = (p.HALF_LENGTH + 3.5, p.HALF_WIDTH + 4.0)  # metres that a picture of the whole pitch shows
GRASS, STRIPE, VERGE, CHALK = (62, 142, 78), (69, 151, 85), (52, 125, 68), (236, 244, 236)
_STRIPES = 14
_GOAL_DEPTH = 2.44
_SPOT = p.HALF_LENGTH - 11.0


@functools.lru_cache(8)
def pitch_pixels(scale: int, goal_width: float) -> np.ndarray:
    """RGB, drawn at `scale` pixels a metre, from a larger drawing so that its curves are smooth."""
    fine = scale * (3 if scale <= 10 else 2)
    surface = pygame.Surface([round(2 * half * fine) for half in HALF_EXTENT])
    width = max(2, round(0.14 * fine))

    def at(x: float, y: float) -> tuple[int, int]:
        return round((x + HALF_EXTENT[0]) * fine), round((y + HALF_EXTENT[1]) * fine)

    def box(x0: float, x1: float, half_height: float) -> pygame.Rect:
        (left, top), (right, bottom) = at(min(x0, x1), -half_height), at(max(x0, x1), half_height)
        return pygame.Rect(left, top, right - left, bottom - top)

    def outline(area: pygame.Rect) -> None:
        pygame.draw.rect(surface, CHALK, area.inflate(width, width), width)

    def circle(x: float, y: float, radius: float, within: pygame.Rect) -> None:
        surface.set_clip(within)
        pygame.draw.circle(surface, CHALK, at(x, y), radius * fine + width / 2, width)
        surface.set_clip(None)

    surface.fill(VERGE)
    band = 2 * p.HALF_LENGTH / _STRIPES
    for i in range(_STRIPES):
        left = i * band - p.HALF_LENGTH
        surface.fill(STRIPE if i % 2 else GRASS, box(left, left + band, p.HALF_WIDTH))
    field = box(-p.HALF_LENGTH, p.HALF_LENGTH, p.HALF_WIDTH)
    circle(0, 0, p.CENTRE_RADIUS, field)
    for side in (-1, 1):
        end = side * p.HALF_LENGTH
        outline(box(0, end, p.HALF_WIDTH))
        outline(box(side * p.PENALTY_LINE, end, p.PENALTY_HALF_WIDTH))
        outline(box(side * p.GOAL_AREA_LINE, end, p.GOAL_AREA_HALF_WIDTH))
        circle(side * _SPOT, 0, p.CENTRE_RADIUS, box(0, side * p.PENALTY_LINE, p.HALF_WIDTH))
        for corner in (-p.HALF_WIDTH, p.HALF_WIDTH):
            circle(end, corner, 1.0, field)
        goal = box(end, end + side * _GOAL_DEPTH, goal_width / 2)
        for step in range(0, goal.height, math.ceil(fine * 0.6)):
            pygame.draw.line(surface, (150, 190, 158), (goal.left, goal.top + step), (goal.right, goal.top + step), 2)
        for step in range(0, goal.width, math.ceil(fine * 0.6)):
            pygame.draw.line(surface, (150, 190, 158), (goal.left + step, goal.top), (goal.left + step, goal.bottom), 2)
        outline(goal)
    for x in (-_SPOT, 0, _SPOT):
        pygame.draw.circle(surface, CHALK, at(x, 0), 0.25 * fine)
    smooth = pygame.transform.smoothscale(surface, [round(2 * half * scale) for half in HALF_EXTENT])
    return pygame.surfarray.array3d(smooth).swapaxes(0, 1).copy()
