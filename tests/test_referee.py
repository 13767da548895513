"""Rules that the reference games show seldom or never. `rcss verify` checks the rest against the server."""

import numpy as np
import pytest

from rcss_env.jit import kernel
from rcss_env.referee import calls
from rcss_env.referee.cycle import refereed_cycle
from rcss_env.sim import modes
from rcss_env.sim import world as w
from rcss_env.tasks.match import Match

GOALIE, STRIKER, WINGER, THEIR_GOALIE, THEIR_BACK = range(5)


@kernel
def _cycle(state, ball, players, params):
    refereed_cycle(w.World(state, ball, players, params))


class Scene:
    def __init__(self, ball, mode="play_on", spots=(), **parameters):
        task = Match(left=3, right=2, noise=False, **parameters)
        self.world = w.World(w.State.create(), w.Ball.create(), task.roster().view(np.recarray), task.params)
        w.refresh(self.world)
        places = dict(
            enumerate([(-50, 0, 0), (ball[0] - 0.5, ball[1], 0), (-9, 20, 0), (50, 20, 180), (30, -20, 180)])
        ) | dict(spots)
        for index, (x, y, body) in places.items():
            w.place(self.world.players[index], x, y)
            w.face(self.world.players[index], body)
        self.world.ball.x, self.world.ball.y = ball
        calls.open_notebook(self.world)
        calls.set_mode(self.world, modes.NAMES.index(mode))

    def do(self, who=None, *command):
        self.world.players.command.kind = w.UNSET
        if command:
            w.order(self.world.players[who], *command)
        _cycle(*self.world)
        return modes.NAMES[self.world.state.mode]

    def wait(self):
        """The next play mode, and the cycles until it."""
        mode = modes.NAMES[self.world.state.mode]
        return next((now, cycles) for cycles in range(1, 999) if (now := self.do()) != mode)


@pytest.mark.parametrize(
    ("mode", "ball", "angle", "expected"),
    [
        ("play_on", (45, 0), 0, "goal_l"),
        ("indirect_free_kick_l", (45, 0), 0, "goal_kick_r"),
        ("play_on", (45, 12), 0, "goal_kick_r"),
        ("play_on", (0, 30), 90, "kick_in_r"),
        ("play_on", (-45, 15), 170, "corner_kick_r"),
    ],
)
def test_where_the_ball_leaves_the_pitch(mode, ball, angle, expected):
    scene = Scene(ball, mode)
    scene.do(STRIKER, w.KICK, 100, angle)
    assert scene.wait()[0] == expected


def test_after_a_goal_the_clock_stands_and_the_others_kick_off():
    scene = Scene((51, 0))
    assert scene.do(STRIKER, w.KICK, 100, 0) == "goal_l"
    assert scene.wait() == ("kick_off_r", 51)
    assert (scene.world.state.time, scene.world.state.left_score) == (2, 1)
    assert (scene.world.players.x * scene.world.players.side < 0).all()


@pytest.mark.parametrize(("mode", "expected"), [("play_on", "offside_l"), ("kick_in_l", "play_on")])
def test_offside(mode, expected):
    scene = Scene((29, 0), mode, {WINGER: (35, 0, 0)})
    scene.do(STRIKER, w.KICK, 80, 0), scene.do(), scene.do()
    assert scene.do(WINGER, w.KICK, 10, 0) == expected


def test_a_taker_who_runs_after_his_own_kick_commits_a_fault():
    scene = Scene((0, 0), "free_kick_l")
    scene.do(STRIKER, w.KICK, 15, 0), scene.do(STRIKER, w.DASH, 100, 0)
    assert scene.do(STRIKER, w.KICK, 50, 0) == "free_kick_fault_l"
    assert scene.wait() == ("free_kick_r", 30)


def test_a_restart_is_cleared_and_then_dropped():
    scene = Scene((0, 0), "free_kick_l", {THEIR_BACK: (2, 0, 0)})
    assert scene.world.players.x[THEIR_BACK] == pytest.approx(9.45, abs=1e-3)
    assert scene.wait() == ("play_on", 100)


def test_a_back_pass_may_not_be_caught():
    scene = Scene((-47, 0), spots={STRIKER: (-46.5, 0, 180)})
    scene.do(STRIKER, w.KICK, 40, 0), scene.do()
    assert scene.do(GOALIE, w.CATCH, 0, 0) == "back_pass_l"
    assert scene.wait() == ("indirect_free_kick_r", 30)


def test_a_goalie_carries_the_ball_but_not_out_of_his_area():
    scene = Scene((-49, 0), spots={STRIKER: (0, 0, 0)})
    assert scene.do(GOALIE, w.CATCH, 0, 0) == "free_kick_l"
    assert scene.do(GOALIE, w.MOVE, -40, 5) == "free_kick_l" and scene.world.ball.y == pytest.approx(5)
    assert scene.do(GOALIE, w.MOVE, -30, 5) == "catch_fault_l"


@pytest.mark.parametrize(("booked", "card"), [(0, w.YELLOW_CARD), (w.YELLOW_CARD, w.RED_CARD)])
def test_a_deliberate_foul_from_behind_is_a_card(booked, card):
    scene = Scene((1.3, 0), spots={STRIKER: (0, 0, 0), THEIR_BACK: (0.7, 0, 0)}, foul_detect_probability=1)
    scene.world.players.status[STRIKER] |= booked
    scene.do(THEIR_BACK, w.DASH, 1, 0)
    assert scene.do(STRIKER, w.FOUL, 0, 0) == "foul_charge_l"
    status = scene.world.players.status[STRIKER]
    assert status & card and bool(status & w.STANDING) == (card == w.YELLOW_CARD)


def test_halves():
    scene = Scene((9, 9), half_time=2)
    assert scene.wait() == ("kick_off_r", 20)
    assert scene.wait()[0] == "time_over" and scene.world.state.time == 40
