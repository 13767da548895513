"""The simulator against the server manual's formulas, and its invariants under any commands."""

import cmath
import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rcss_env
from rcss_env import Simulator
from rcss_env.sim import world as w
from rcss_env.sim.geometry import heading, unit_vector

angles = st.floats(-180, 180)


def polar(length, degrees):
    return cmath.rect(length, math.radians(degrees))


def lone_player(command, body=0.0, velocity=0j, ball=30 + 0j, **parameters):
    sim = Simulator(**({"noise": False} | parameters))
    me = sim.world.players
    me.x, me.y, me.body, me.vx, me.vy = 0, 0, body, velocity.real, velocity.imag
    sim.world.ball.x, sim.world.ball.y = ball.real, ball.imag
    me.command = (*command, 0, 0)[:5]
    return sim


@given(st.floats(-1e4, 1e4))
def test_fast_trigonometry_matches_the_library(degrees):
    x, y = unit_vector(degrees)
    assert complex(x, y) == pytest.approx(polar(1, degrees), abs=1e-11)
    assert polar(1, heading(x, y)) == pytest.approx(complex(x, y), abs=1e-9)


@given(st.floats(-50, 150), angles, angles)
def test_dash(power, direction, body):
    sim = lone_player((w.DASH, power, direction), body)
    sim.step()
    power, direction = np.clip(power, 0, 100), np.rint(direction)
    rate = np.interp(abs(direction), (0, 90, 180), (1, 0.4, 0.7))
    me = sim.world.players[0, 0]
    assert complex(me.x, me.y) == pytest.approx(polar(power * 0.006 * rate, body + direction), abs=1e-9)
    assert complex(me.vx, me.vy) == pytest.approx(0.4 * complex(me.x, me.y))
    assert me.stamina == pytest.approx(min(8000, 8000 - power + 45))


@given(st.floats(0, 100), st.floats(0, 100))
def test_unequal_legs_turn_the_body(left, right):
    sim = lone_player((w.DASH_LEGS, left, 0, right, 0))
    sim.step()
    me = sim.world.players[0, 0]
    assert me.x == pytest.approx(0.003 * (left + right), abs=1e-6)
    assert me.body == pytest.approx(math.degrees(0.006 * (left - right) / 0.6), abs=1e-4)


def test_an_exhausted_player_veers_and_loses_effort_and_recovery():
    sim = lone_player((w.DASH, 100, 0))
    sim.world.players.stamina = 0
    sim.step()
    me = sim.world.players[0, 0]
    assert me.body == pytest.approx(math.degrees(0.006 * (50 - 200 / 3) / 0.6))
    assert (me.effort, me.recovery, me.stamina) == pytest.approx((0.995, 0.998, 45 * 0.998))


def test_stamina_comes_out_of_capacity_until_none_is_left():
    sim = lone_player((w.DASH, 100, 0), stamina_capacity=60)
    for _ in range(3):
        sim.step()
    assert (sim.world.players.stamina.item(), sim.world.players.capacity.item()) == (7960, 0)


@given(st.floats(-400, 400), st.floats(0, 0.4))
def test_turn(moment, speed):
    sim = lone_player((w.TURN, 0, moment), velocity=complex(speed))
    sim.step()
    expected = np.clip(moment, -180, 180) / (1 + 5 * speed)
    assert polar(1, sim.world.players.body.item()) == pytest.approx(polar(1, expected))


@given(st.floats(-100, 100), angles, st.floats(0.39, 1.3), angles)
def test_kick(power, direction, distance, bearing):
    ball = polar(distance, bearing)
    sim = lone_player((w.KICK, power, direction), ball=ball)
    sim.step()
    rate = 0.027 * (1 - 0.25 * abs(bearing) / 180 - 0.25 * (distance - 0.385) / 0.7) * (distance <= 1.085)
    push = polar(power * rate, direction)
    bounce = -0.1 if abs(ball + push) < 0.385 else 1
    assert complex(sim.world.ball.vx[0], sim.world.ball.vy[0]) == pytest.approx(push * 0.94 * bounce, abs=1e-8)


def test_a_tackle_succeeds_at_the_servers_rate_and_freezes_the_player():
    sim = lone_player((w.TACKLE, 0, 0), ball=1.7 + 0.8j, worlds=20_000)
    sim.step()
    assert (sim.world.ball.vx > 0).mean() == pytest.approx(1 - 0.85**6 - 0.64**6, abs=0.015)
    for cycle in range(2, 12):
        sim.world.players.command = w.DASH, 100, 0, 0, 0
        sim.step()
        assert (sim.world.players.x > 0).all() == (cycle == 11)


@pytest.mark.parametrize(("goalie", "distance", "caught"), [(True, 1.1, True), (True, 1.3, False), (False, 1.1, False)])
def test_catch(goalie, distance, caught):
    sim = lone_player((w.CATCH, 0, 90), ball=distance * 1j)
    sim.world.players.status |= w.GOALIE * goalie
    sim.step()
    assert (sim.world.players.status.item() & w.CATCH_FAILED == 0) == caught


def test_the_ball_bounces_straight_back_off_a_post():
    sim = lone_player((w.WAIT, 0, 0), ball=51.295 + 7.07j)
    sim.world.ball.vx = 2
    sim.step()
    assert (sim.world.ball.x[0], sim.world.ball.vx[0]) == pytest.approx((51.295, -1.88))


def test_noise_is_uniform_in_length_and_direction():
    sim = lone_player((w.WAIT, 0, 0), worlds=5000, noise=True)
    sim.world.ball.vx = 2
    sim.step()
    noise = sim.world.ball.x - 32 + 1j * sim.world.ball.y
    assert stats.kstest(abs(noise), stats.uniform(0, 0.1).cdf).pvalue > 0.001
    assert stats.kstest(np.angle(noise), stats.uniform(-math.pi, 2 * math.pi).cdf).pvalue > 0.001


def scrum(seed, turned=1, **keywords):
    """22 players and the ball at a post, with odd commands. `turned=-1` is the same, half way round."""
    sim, random = Simulator(8, 11, 11, **keywords), np.random.default_rng(seed)
    players, shape = sim.world.players, (8, 22)
    players.x, players.y = turned * random.normal(51, 2, shape), turned * random.normal(7, 2, shape)
    players.body = random.uniform(-180, 180, shape) + 180 * (turned < 0)
    players.stamina = random.uniform(0, 8000, shape)
    sim.world.ball.x, sim.world.ball.y = turned * 51, turned * 7
    while True:
        players.command.kind = random.choice([w.DASH, w.DASH, w.DASH_LEGS, w.TURN, w.KICK], shape)
        for name in ("power", "angle", "right_power", "right_angle"):
            players.command[name] = random.uniform(-250, 250, shape)
        sim.step()
        yield sim.world


@given(st.integers(0, 2**32))
def test_a_crowd_keeps_the_limits(seed):
    for world in itertools.islice(scrum(seed), 20):
        players = world.players
        assert (np.hypot(players.vx, players.vy) <= 1.05 * 1.1 * 0.4 + 1e-9).all()
        assert (np.hypot(world.ball.vx, world.ball.vy) <= 3 * 1.05 * 0.94 + 1e-9).all()
        assert ((players.stamina >= 0) & (players.stamina <= 8000) & (players.effort >= 0.6)).all()
        spots = players.x + 1j * players.y
        assert (
            abs(spots[:, None] - spots[..., None]) + np.eye(22)
        ).min() > 0.45  # ten rounds may leave a little overlap


@given(st.integers(0, 2**32))
def test_both_ends_of_the_pitch_play_alike(seed):
    here, there = next(scrum(seed, noise=False)), next(scrum(seed, -1, noise=False))
    np.testing.assert_allclose(here.players.x, -there.players.x, atol=5e-3)  # 1% of a post's reach may differ
    np.testing.assert_allclose(here.players.stamina, there.players.stamina)


@given(st.integers(0, 2**31 - 1))
def test_player_types_trade_one_strength_for_another(seed):
    types = rcss_env.player_types(seed)
    top_speed = 100 * types.dash_power_rate * types.effort_max / (1 - types.player_decay)
    assert ((top_speed > 0.75) & (top_speed < 1.05 + 1e-9)).all()
    np.testing.assert_allclose(types.kick_rand - 0.1, types.kickable_margin - 0.7, atol=1e-12)
    assert len(set(types.player_decay)) == 18


def test_a_seed_gives_the_servers_own_player_types(data):
    game = rcss_env.read_game(data / "versions" / "v5.rcg.gz")
    ours = rcss_env.player_types(game.player_params["random_seed"])
    for name in set(ours.dtype.names) - {"drift"}:
        np.testing.assert_allclose(ours[name], [kind[name] for kind in game.player_types], rtol=1e-5, atol=1e-7)


def test_nan_is_refused():
    sim = lone_player((w.DASH, math.nan, 0))
    with pytest.raises(ValueError, match="world 0 holds NaN"):
        sim.step()
