"""The compiled scanner of a text log's `(show ...)` line, which is nearly all of a log."""

from typing import Any

import numpy as np

from rcss_env.jit import compiled
from rcss_env.logs.game import PLAYERS
from rcss_env.sim.world import TEAM_SIZE

_OPEN, _CLOSE, _SPACE, _MINUS, _PLUS, _DOT, _ZERO = b"() -+.0"
_B, _C, _E, _L, _R, _S, _X = b"bcelrsx"
_TENS = 10.0 ** np.arange(309)
# Where a player's numbers go: after the shirt come type, status and six measures.
_STAMINA, _FIRST_COUNTER, _TACKLES_AT = 6, 2, 8
_LARGEST = 1e15


@compiled
def _digits(text: np.ndarray, at: int, value: float) -> tuple[int, float]:
    while at < len(text) and 0 <= text[at] - _ZERO <= 9:
        at, value = at + 1, value * 10.0 + (text[at] - _ZERO)
    return at, value


@compiled
def _number(text: np.ndarray, at: int) -> tuple[int, float]:
    """The end and the value of the token at `at`; NaN if it is no number. `text` ends in a bracket."""
    sign = -1.0 if text[at] == _MINUS else 1.0
    start = at + (text[at] == _MINUS)
    at, value = _digits(text, start, 0.0)
    if text[at] == _X and at == start + 1:
        at += 1
        while 0 <= text[at] - _ZERO <= 9 or 97 <= text[at] | 32 <= 102:
            at, value = at + 1, value * 16.0 + (text[at] & 15) + 9 * (text[at] >> 6)
    power = 0
    if text[at] == _DOT:
        power = at + 1
        at, value = _digits(text, at + 1, value)
        power -= at
    if text[at] | 32 == _E and at > start:
        falling = text[at + 1] == _MINUS
        at, exponent = _digits(text, at + 1 + (falling or text[at + 1] == _PLUS), 0.0)
        power += int(min(exponent, 400.0)) * (-1 if falling else 1)
    value = value / _TENS[min(-power, 308)] if power < 0 else value * _TENS[min(power, 308)]
    valid = at > start and value < _LARGEST and (text[at] <= _SPACE or text[at] == _CLOSE)
    while text[at] > _SPACE and text[at] != _CLOSE and text[at] != _OPEN:
        at += 1
    return at, sign * value if valid else np.nan


@compiled
def scan_show(text: np.ndarray, frame: Any) -> bool:
    """Fill a FRAME_ROWS record with a line's time, ball and players. Return False if it is not whole."""
    if len(text) < 8 or text[-1] != _CLOSE:
        return False
    for i in range(PLAYERS):
        frame.players[i].counts[1] = 0  # some writers leave out absent players
    # `group` is the letter that heads the innermost bracket, and `owner` is PLAYERS for the ball.
    at, depth, group, owner, outer, inner = 5, 1, 0, -1, 0, 0
    ball_seen = time_seen = False
    while at < len(text) and depth > 0:
        if text[at] == _OPEN:
            depth, inner, at = depth + 1, 0, at + 1
            group = text[at] if at + 1 < len(text) and text[at + 1] <= _CLOSE and text[at] > _CLOSE else 0
            if depth == 2:
                owner, outer = -1, 0
            elif depth == 3 and group == _B:
                owner, ball_seen = PLAYERS, True
            at += group != 0
        elif text[at] == _CLOSE:
            if depth == 2 and owner >= 0 and outer < (4 if owner == PLAYERS else 8):
                return False
            depth, at = depth - 1, at + 1
        elif text[at] <= _SPACE:
            at += 1
        else:
            at, value = _number(text, at)
            needed = depth == 1 or (depth == 2 and owner >= 0) or (depth == 3 and group in (_L, _R, _S, _C))
            if not needed:
                continue
            if np.isnan(value):
                return False
            if depth == 1:
                if not time_seen:
                    frame.time, time_seen = value, True
            elif depth == 2:
                _store_own(frame, owner, outer, value)
                outer += 1
            elif group in (_L, _R):
                if not 1 <= value <= TEAM_SIZE:
                    return False
                owner = int(value) - 1 + TEAM_SIZE * (group == _R)
            elif 0 <= owner < PLAYERS:
                _store_grouped(frame.players[owner], group, inner, value)
                inner += 1
    return depth == 0 and at == len(text) and ball_seen and time_seen


@compiled
def _store_own(frame: Any, owner: int, position: int, value: float) -> None:
    if owner == PLAYERS:
        if position < 4:
            frame.ball[position] = value
    elif position < 2:
        frame.players[owner].counts[position] = value
    elif position < 2 + _STAMINA:
        frame.players[owner].measures[position - 2] = value


@compiled
def _store_grouped(player: Any, group: int, position: int, value: float) -> None:
    if group == _S and position < 4:
        player.measures[_STAMINA + position] = value
    elif group == _C and (position < 5 or position == _TACKLES_AT):
        player.counts[_FIRST_COUNTER + min(position, 5)] = value
