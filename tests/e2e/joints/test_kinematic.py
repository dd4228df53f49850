"""Bodies that keep their velocities, and what they carry and push."""

import math

import numpy as np
import pytest

import jounce
import solids
from scenes import RIDE_HEIGHT, flat, turn
from shapes import floor, shape_of


def platform(client, here, kind):
    """Its top is at height 0, and 16 m a side about the origin."""
    vertices, faces = floor(16, 16, 4)
    if kind == "level":
        return here.prop(
            client.level((vertices - (8, 0, 8), faces)), (0, 0, 0), kinematic=True, friction=1
        )
    shape = client.box((16, 2, 16)) if kind == "box" else client.voxelize(solids.box((16, 2, 16)))
    return here.prop(shape, (0, -1, 0), kinematic=True, friction=1)


def riders(client, here):
    car = here.spawn((-4, RIDE_HEIGHT, 0))
    car.control(brake=1)
    props = [
        here.prop(shape_of(client, form), (0, 0.5, z)) for form, z in [("box", 4), ("mesh", -4)]
    ]
    return [car, here.spawn((4, 1.5, 0), "hover"), *props]


@pytest.mark.parametrize("kind", ["box", "mesh", "level"])
def test_a_lift_wakes_and_carries_every_kind_of_body(client, site, kind):
    here = site(sleeping=True)
    lift = platform(client, here, kind)
    bodies = riders(client, here)
    here.step(150)
    assert all(state.asleep for state in here.states(bodies))
    velocity = np.array([0.6, 0.5, -0.8])
    lift.set_velocity(velocity)
    here.step(90)
    start = here.positions([lift, *bodies])
    here.step(60)
    np.testing.assert_allclose(here.positions([lift, *bodies]) - start, [velocity] * 5, atol=0.01)
    assert here.state(lift).velocity == pytest.approx(velocity)


@pytest.mark.parametrize("kind", ["box", "level"])
def test_a_turntable_turns_what_stands_on_it(client, site, kind):
    here = site()
    table = platform(client, here, kind)
    bodies = riders(client, here)
    here.step(10)
    table.set_velocity(angular_velocity=(0, 0.3, 0))
    here.step(90)
    before = here.positions(bodies)
    here.step(60)
    after = here.positions(bodies)
    turned = np.angle((after[:, 2] + 1j * after[:, 0]) / (before[:, 2] + 1j * before[:, 0]))
    np.testing.assert_allclose(turned, 0.3, atol=0.01)
    assert here.state(table).orientation == pytest.approx(
        turn((0, 1, 0), math.degrees(0.75)), abs=1e-4
    )


def test_a_bat_sends_a_ball_off_at_twice_its_speed_and_feels_nothing(client, site):
    here = site(gravity=(0, 0, 0))
    bat = here.prop(client.box(2), (0, 0, 0), kinematic=True, velocity=(20, 0, 0), restitution=1)
    ball = here.prop(client.sphere(0.5), (4.1, 0, 0), mass=1e6)
    here.step(30)
    assert here.state(ball).velocity == pytest.approx((40, 0, 0), abs=0.2)
    assert here.state(bat).position == pytest.approx((10, 0, 0), abs=1e-4)


def test_it_passes_through_terrain_and_is_lost_at_the_bounds(client, near_site):
    here = near_site(flat(8, 8))
    events = here.world.events()
    drill = here.prop(client.box(1), (4, 1, 4), kinematic=True, velocity=(0, -400, 0), tag=3)
    assert here.state(drill).prop.kinematic
    with pytest.raises(jounce.Error, match="kinematic, so it cannot be pushed"):
        drill.add_impulse((1, 0, 0))
    here.step(20)
    (event,) = events.poll()
    assert (event.tick, event.bodies, event.tags, event.reason) == (
        16,
        (drill.id,),
        (3,),
        "out_of_bounds",
    )
