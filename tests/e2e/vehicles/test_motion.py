"""Free flight, against the formulas."""

import math

import numpy as np
import pytest

from daemon import FULL, Daemon
from scenes import CENTER_OF_MASS, MASS, G, Site, matrix, turn


def center_of_mass(state):
    return state.position + matrix(state.orientation) @ CENTER_OF_MASS


def test_free_fall_without_drag_follows_g(site):
    here = site()
    here.world.define_vehicle("slick", {"drag": 0})
    car = here.spawn((0, 100, 0), "slick")
    here.step(120)
    state = here.state(car)
    assert state.velocity == pytest.approx((0, -19.62, 0), rel=0.001)
    # Semi-implicit Euler is ahead by half a substep.
    assert 100 - state.position.y == pytest.approx(G * 2 * (2 + 1 / 240) / 2, rel=1e-4)


def test_drag_gives_the_terminal_speed_curve(site):
    here = site()
    here.world.define_vehicle("brick", {"drag": 30})
    car = here.spawn((0, 1000, 0), "brick")
    here.step(180)
    terminal = math.sqrt(MASS * G / 30)
    assert here.state(car).speed == pytest.approx(terminal * math.tanh(G * 3 / terminal), rel=0.005)


def test_a_millimetre_a_second_adds_up(site):
    here = site(gravity=(0, 0, 0))
    car = here.spawn((0.3, 0.4, -0.45), velocity=(0.001, 0, -0.001))
    seconds = 60 if FULL else 10
    here.step(60 * seconds)
    moved = np.subtract(here.state(car).position, (0.3, 0.4, -0.45))
    assert moved == pytest.approx((0.001 * seconds, 0, -0.001 * seconds), rel=0.005, abs=1e-6)


def test_a_tumbling_car_keeps_its_momentum_and_turns_about_its_centre_of_mass(site):
    here = site(gravity=(0, 0, 0))
    inertia = MASS / 12 * np.array([1**2 + 4**2, 1.8**2 + 4**2, 1.8**2 + 1**2])
    car = here.spawn((0, 0, 0), orientation=turn((1, 2, 3), 40), angular_velocity=(4, 1, -3))

    def momentum(state):
        axes = matrix(state.orientation)
        return axes @ (inertia * (axes.T @ state.angular_velocity))

    first = here.state(car)
    states = here.follow(car, 600, every=60)
    for state in states:
        assert np.linalg.norm(momentum(state) - momentum(first)) < 0.002 * np.linalg.norm(
            momentum(first)
        )
        assert momentum(state) @ state.angular_velocity == pytest.approx(
            momentum(first) @ first.angular_velocity, rel=0.01
        )
        assert center_of_mass(state) == pytest.approx(center_of_mass(first), abs=1e-5)
    assert max(np.ptp([state.angular_velocity for state in states], axis=0)) > 1, "it must wobble"


def test_a_spin_about_one_axis_turns_by_rate_times_time(site):
    here = site(gravity=(0, 0, 0))
    car = here.spawn((0, 0, 0), angular_velocity=(0, 10, 0))
    here.step(60)
    expected = matrix(turn((0, 1, 0), math.degrees(10)))
    assert matrix(here.state(car).orientation) == pytest.approx(expected, abs=1e-4)


def test_a_spawned_state_reads_back_as_given(site):
    here = site()
    given = {
        "orientation": turn((3, -1, 2), 130),
        "velocity": (1.5, -2, 3),
        "angular_velocity": (0.25, 0.5, -1),
    }
    state = here.state(here.spawn((1.234567, -7.654321, 0.5), **given))
    assert state.position == pytest.approx((1.234567, -7.654321, 0.5), abs=1e-6)
    for name, value in given.items():
        assert getattr(state, name) == pytest.approx(value, abs=1e-6)


def test_the_tick_rate_and_the_largest_step_set_the_substeps():
    with Daemon("--tick-rate", 30, "--max-step", 0.004) as daemon, daemon.connect() as client:
        assert (client.server.tick_rate, client.server.substeps) == (30, 9)
        here = Site(client, "slow", (0, 0, 0))
        here.world.define_vehicle("slick", {"drag": 0})
        car = here.spawn((0, 0, 0), "slick")
        here.step(30)
        assert here.state(car).position.y == pytest.approx(-G * (1 + 1 / 270) / 2, rel=1e-4)
