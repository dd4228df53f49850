"""No tick and no command leaves a body faster than the stated limits."""

import numpy as np
import pytest

from scenes import flat, random_turns

MAX_SPEED = 500
MAX_SPIN = 100


def assert_within_limits(here, bodies):
    states = here.states(bodies)
    assert max(np.linalg.norm(state.velocity) for state in states) <= MAX_SPEED
    assert max(np.linalg.norm(state.angular_velocity) for state in states) <= MAX_SPIN


def assert_stay_within_limits(here, bodies, ticks):
    for _ in range(ticks):
        here.step(1)
        assert_within_limits(here, bodies)


def test_light_jointed_bodies_under_huge_forces(client, near_site):
    here = near_site(gravity=(0, 0, 0))
    bodies = [here.prop(client.box((0.1, 0.02, 0.02)), (0, 0, 9 * i), mass=0.01) for i in range(3)]
    here.world.hinge_joint(bodies[0], anchor=(0.05, 0, 0), axis=(0, 0, 1))
    here.world.ball_joint(bodies[1], anchor=(0.05, 0, 9))
    here.world.fixed_joint(bodies[2], anchor=(0.05, 0, 18))
    for body in bodies:
        body.set_force((0, 1e6, 0), ticks=0)
    assert_stay_within_limits(here, bodies, 10)


def test_a_ball_off_a_fast_bat(client, near_site):
    here = near_site(gravity=(0, 0, 0))
    here.prop(client.box(2), (0, 0, 0), kinematic=True, velocity=(400, 0, 0), restitution=1)
    ball = here.prop(client.sphere(0.5), (10, 0, 0))
    assert_stay_within_limits(here, [ball], 4)
    assert here.state(ball).velocity == pytest.approx((MAX_SPEED, 0, 0), abs=0.01)


@pytest.mark.parametrize("height", [6, 500], ids=["crashing", "in flight"])
def test_slender_props_cars_and_hover_cars_that_tumble(client, near_site, height):
    here = near_site(flat(512, 512, 8))
    here.world.define_vehicle("bouncy", {"hull": {"restitution": 1}, "drag": 0})
    spins = random_turns(1, 24)[:, :3]
    spins *= 99.9 / np.linalg.norm(spins, axis=1, keepdims=True)
    bodies = []
    for i, (orientation, spin) in enumerate(zip(random_turns(2, 24), spins, strict=True)):
        motion = {"orientation": orientation, "angular_velocity": spin, "velocity": (0, -480, 0)}
        place = (140 + 10 * i, height, 256)
        bodies.append(
            here.spawn(place, ["bouncy", "hover"][i % 2], **motion)
            if i % 3
            else here.prop(client.box((0.3, 1, 3)), place, restitution=1, **motion)
        )
    assert_stay_within_limits(here, bodies, 6)


def test_a_retune_that_moves_the_centre_of_mass_of_a_spinning_car(near_site):
    here = near_site(gravity=(0, 0, 0))
    here.world.define_vehicle("nose-heavy", {"center_of_mass": (0, -0.35, 0.5)})
    car = here.spawn((0, 0, 0), velocity=(MAX_SPEED, 0, 0), angular_velocity=(0, MAX_SPIN, 0))
    car.retune("nose-heavy")
    assert_within_limits(here, [car])
