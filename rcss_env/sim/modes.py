"""Play modes. A mode's number is its index in `NAMES`, as in the server's binary logs.

A sided mode's constant is the left team's; the right team's is the next number.
"""

from rcss_env.jit import inlined


def _sided(*names: str) -> tuple[str, ...]:
    return tuple(f"{name}_{side}" for name in names for side in "lr")


NAMES = (
    *("", "before_kick_off", "time_over", "play_on"),
    *_sided("kick_off", "kick_in", "free_kick", "corner_kick", "goal_kick", "goal"),
    "drop_ball",
    *_sided("offside", "penalty_kick"),
    *("first_half_over", "pause", "human_judge"),
    *_sided("foul_charge", "foul_push", "foul_multiple_attack", "foul_ballout", "back_pass"),
    *_sided("free_kick_fault", "catch_fault", "indirect_free_kick", "penalty_setup", "penalty_ready"),
    *_sided("penalty_taken", "penalty_miss", "penalty_score", "illegal_defense"),
)

BEFORE_KICK_OFF = NAMES.index("before_kick_off")
TIME_OVER = NAMES.index("time_over")
PLAY_ON = NAMES.index("play_on")
DROP_BALL = NAMES.index("drop_ball")
# Restarts are named for the side that takes them.
KICK_OFF = NAMES.index("kick_off_l")
KICK_IN = NAMES.index("kick_in_l")
FREE_KICK = NAMES.index("free_kick_l")
CORNER_KICK = NAMES.index("corner_kick_l")
GOAL_KICK = NAMES.index("goal_kick_l")
INDIRECT_FREE_KICK = NAMES.index("indirect_free_kick_l")
# Stoppages are named for the side that scored or offended.
GOAL = NAMES.index("goal_l")
OFFSIDE = NAMES.index("offside_l")
FOUL_CHARGE = NAMES.index("foul_charge_l")
BACK_PASS = NAMES.index("back_pass_l")
FREE_KICK_FAULT = NAMES.index("free_kick_fault_l")
CATCH_FAULT = NAMES.index("catch_fault_l")


def _bits(*kinds: int) -> int:
    return sum(3 << kind for kind in kinds)


_RIGHT = sum(1 << number for number, name in enumerate(NAMES) if name.endswith("_r"))
_RESTARTS = _bits(KICK_OFF, KICK_IN, FREE_KICK, CORNER_KICK, GOAL_KICK, INDIRECT_FREE_KICK)
_OFFENCES = _bits(OFFSIDE, FOUL_CHARGE, BACK_PASS, FREE_KICK_FAULT, CATCH_FAULT)
_DEAD = _OFFENCES | _bits(GOAL) | 1 << BEFORE_KICK_OFF | 1 << TIME_OVER


@inlined
def kind_of(mode: int) -> int:
    """The mode without its side: `kind_of(mode) == CORNER_KICK` for either team's corner."""
    return mode - (_RIGHT >> mode & 1)


@inlined
def side_of(mode: int) -> int:
    return 1 - 2 * (_RIGHT >> mode & 1)


@inlined
def for_side(kind: int, side: int) -> int:
    return kind if side > 0 else kind + 1


@inlined
def is_restart(mode: int) -> bool:
    return _RESTARTS >> mode & 1 == 1


@inlined
def is_offence(mode: int) -> bool:
    return _OFFENCES >> mode & 1 == 1


@inlined
def is_dead(mode: int) -> bool:
    """Whether the clock is stopped and the ball cannot be played."""
    return _DEAD >> mode & 1 == 1
