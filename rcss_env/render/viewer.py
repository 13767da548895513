"""Frames of a world as arrays, with no display, and a window that shows them."""

import functools
import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pygame

from rcss_env.render.pitch import HALF_EXTENT, pitch_pixels
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.sim.world import World

SIZE = (896, 608)
_WHOLE_SCALE, _CLOSE_SCALE = 8, 20  # pixels a metre
_SHIRTS = {w.LEFT: (255, 205, 50), w.RIGHT: (222, 60, 75)}
_GOALIE_SHIRTS = {w.LEFT: (130, 225, 235), w.RIGHT: (150, 90, 210)}
_INK, _WHITE, _MARK = (25, 30, 35), (255, 255, 255), (120, 215, 255)
_TRAIL = 40  # frames


@functools.lru_cache(512)
def _text(words: str, size: int, colour: tuple[int, int, int]) -> pygame.Surface:
    pygame.font.init()
    return pygame.font.Font(None, size).render(words, True, colour)


def has_display() -> bool:
    """With none, SDL quietly draws off screen."""
    pygame.display.init()
    return pygame.display.get_driver() != "offscreen"


class Viewer:
    def __init__(self, follows_ball: bool, fps: float) -> None:
        self._scale = _CLOSE_SCALE if follows_ball else _WHOLE_SCALE
        self._fps = fps
        self._trails: dict[int, deque[tuple[int, float, float]]] = {}
        self._clock: pygame.time.Clock | None = None

    def frame(
        self,
        world: World,
        scenery: Sequence[Sequence[float]] = (),
        controlled: Iterable[int] = (),
        teams: tuple[str, str] | None = None,
        key: int = 0,
    ) -> np.ndarray:
        """An RGB array. With `teams`, it shows a scoreboard. `key` tells worlds' trails apart."""
        scale, ball = self._scale, world.ball
        trail = self._trail(key, world)
        grass = pitch_pixels(scale, float(world.params.goal_width))
        window = pygame.Rect((0, 0), SIZE)
        recent = np.mean([spot[1:] for spot in list(trail)[-8:]], axis=0)  # a steadier camera than the ball
        boxes = (((x0 + x1) / 2, (y0 + y1) / 2) for x0, y0, x1, y1 in scenery if x0 != x1 and y0 != y1)
        x, y = next(boxes, (recent[0] + 4, recent[1]))  # play that is kept in a box needs no moving camera
        window.center = round((x + HALF_EXTENT[0]) * scale), round((y + HALF_EXTENT[1]) * scale)
        window.clamp_ip((0, 0, grass.shape[1], grass.shape[0]))
        picture = grass[window.top : window.bottom, window.left : window.right].copy()
        canvas = pygame.image.frombuffer(picture.data, SIZE, "RGB")  # it draws straight into the array

        def at(x: float, y: float) -> pygame.Vector2:
            return pygame.Vector2((x + HALF_EXTENT[0]) * scale - window.x, (y + HALF_EXTENT[1]) * scale - window.y)

        for x0, y0, x1, y1 in scenery:
            pygame.draw.lines(canvas, _MARK, True, [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1)], 3)
        if len(trail) > 1:
            pygame.draw.aalines(canvas, (205, 230, 208), False, [at(x, y) for _, x, y in trail])
        self._draw_players(canvas, world, set(controlled), at)
        radius = max(3.5, 0.22 * scale)
        pygame.draw.aacircle(canvas, _INK, at(ball.x, ball.y), radius + 1)
        pygame.draw.aacircle(canvas, _WHITE, at(ball.x, ball.y), radius)
        _draw_caption(canvas, world.state, teams)
        return picture

    def _trail(self, key: int, world: World) -> deque[tuple[int, float, float]]:
        trail = self._trails.setdefault(key, deque(maxlen=_TRAIL))
        now = int(world.state.time), float(world.ball.x), float(world.ball.y)
        if trail and (now[0] < trail[-1][0] or abs(now[1] - trail[-1][1]) + abs(now[2] - trail[-1][2]) > 12):
            trail.clear()
        if not trail or trail[-1] != now:
            trail.append(now)
        return trail

    def _draw_players(self, canvas: pygame.Surface, world: World, controlled: set[int], at: Callable) -> None:
        scale, players = self._scale, np.asarray(world.players)
        radius = max(7.5, 0.5 * scale)
        reaches = players["type"]["player_size"] + players["type"]["kickable_margin"] + world.params.ball_size
        columns = [players[name].tolist() for name in ("x", "y", "facing_x", "facing_y", "side", "number", "status")]
        for i, (x, y, facing_x, facing_y, side, number, status) in enumerate(zip(*columns, strict=True)):
            if not status & w.STANDING:
                continue
            centre, facing = at(x, y), pygame.Vector2(facing_x, facing_y)
            shirt = (_GOALIE_SHIRTS if status & w.GOALIE else _SHIRTS)[side]
            if reaches[i] * scale > radius + 4:
                pygame.draw.aacircle(canvas, shirt, centre, reaches[i] * scale, 1)
            elif i in controlled:
                pygame.draw.aacircle(canvas, _WHITE, centre, radius + 4, 2)
            nose = [centre + facing.rotate(turn) * (radius + out) for turn, out in ((0, 6), (40, 0), (-40, 0))]
            pygame.draw.polygon(canvas, _INK, nose)
            pygame.draw.aalines(canvas, _INK, True, nose)
            pygame.draw.aacircle(canvas, _INK, centre, radius + 1)
            down = status & (w.TACKLED | w.TACKLE_FAILED | w.FOULED)
            pygame.draw.aacircle(canvas, pygame.Color(shirt).lerp(_INK, 0.4 if down else 0), centre, radius)
            label = _text(str(number), round(radius * 2), _INK if side == w.LEFT else _WHITE)
            canvas.blit(label, label.get_rect(center=centre + (0, 1)))

    def show(self, frame: np.ndarray) -> bool:
        """Put a frame in the window, at the pace of a real match. Return False if the user closed it."""
        if self._clock is None:
            pygame.display.init()
            pygame.display.set_caption("rcss-env")
            self._clock = pygame.time.Clock()
        screen = pygame.display.get_surface() or pygame.display.set_mode(SIZE)
        screen.blit(pygame.image.frombuffer(frame.data, SIZE, "RGB"), (0, 0))
        pygame.display.flip()
        self._clock.tick(self._fps)
        return not any(event.type == pygame.QUIT for event in pygame.event.get())

    def close(self) -> None:
        if self._clock is not None:
            pygame.display.quit()
            self._clock = None


def _draw_caption(canvas: pygame.Surface, state: w.State, teams: tuple[str, str] | None) -> None:
    parts = [(f"cycle {state.time}", _WHITE)]
    if teams:
        score = (f"{state.left_score} : {state.right_score}", _WHITE)
        parts = [(teams[0], _SHIRTS[w.LEFT]), score, (teams[1], (255, 130, 140)), *parts]
    if state.mode != modes.PLAY_ON:
        parts.append((modes.NAMES[state.mode].replace("_", " "), _MARK))
    # Digit by digit, so that a new number needs no new drawing of text.
    labels = [_text(piece, 22, colour) for words, colour in parts for piece in re.findall(r"\d|\D+", words + "   ")]
    pygame.draw.rect(canvas, _INK, (6, 4, sum(label.width for label in labels) + 6, 22), border_radius=5)
    x = 15
    for label in labels:
        canvas.blit(label, (x, 8))
        x += label.width
