"""Friction holds a load in its place on whatever turns or accelerates under it."""

import math

import numpy as np
import pytest

import solids
from scenes import TICK, G, matrix, turn
from shapes import floor

UP = np.array([0, 1, 0])
CRATE = (1, 0.4, 1)


def deck(client, here, kind, **options):
    """Its top is at height 0, and 12 m a side about the origin."""
    if kind == "level":
        vertices, faces = floor(12, 12, 6)
        shape, height = client.level((vertices - (6, 0, 6), faces)), 0
    else:
        shape, height = client.box((12, 0.5, 12)), -0.25
    options |= {"mass": 2000} if kind == "dynamic" else {"kinematic": True}
    return here.prop(shape, (0, height, 0), friction=1, **options)


def load(client, here, radius, spin=0):
    """A crate, a mesh, and a stack of two, each going round at `spin`."""
    box, mesh = client.box(CRATE), client.voxelize(solids.box(CRATE), 32)
    places = [(radius, 0.2, 0), (0, 0.2, radius), (-radius, 0.2, 0), (-radius, 0.6, 0)]
    return [
        here.prop(
            shape,
            place,
            velocity=np.cross(spin * UP, place),
            angular_velocity=spin * UP,
            mass=20,
            friction=1,
        )
        for shape, place in zip((box, mesh, box, box), places, strict=True)
    ]


def places_on(here, carrier, bodies):
    state = here.state(carrier)
    return (here.positions(bodies) - state.position) @ matrix(state.orientation)


@pytest.mark.parametrize("kind", ["box", "level", "dynamic"])
@pytest.mark.parametrize(("spin", "radius"), [(1, 4), (2, 1.5)])
def test_a_turntable_keeps_its_load(client, site, kind, spin, radius):
    here = site()
    table = deck(client, here, kind, angular_velocity=spin * UP)
    if kind == "dynamic":
        here.world.hinge_joint(table, axis=UP)
    bodies = load(client, here, radius, spin)
    here.step(30)
    start = places_on(here, table, bodies)
    here.step(180)
    # Leaving along the tangent in each substep would come to 25 mm or more.
    np.testing.assert_allclose(places_on(here, table, bodies), start, atol=0.002)


def test_a_drum_holds_a_crate_on_its_wall(client, site):
    here = site()
    spin, radius = 4, 1.5
    wall = solids.box((0.4, 4, 4), (radius + 0.4, 0, 0))
    drum = here.prop(
        client.level(solids.join(wall, solids.box((0.4, 4, 4), (-radius - 0.4, 0, 0)))),
        (0, 0, 0),
        kinematic=True,
        angular_velocity=spin * UP,
        friction=1,
    )
    crate = here.prop(
        client.box((0.4, 1, 1)),
        (radius, 0, 0),
        velocity=(0, 0, -spin * radius),
        angular_velocity=spin * UP,
        friction=1,
    )
    here.step(30)
    start = places_on(here, drum, [crate])
    here.step(180)
    np.testing.assert_allclose(places_on(here, drum, [crate]), start, atol=0.005)


@pytest.mark.parametrize("motion", ["straight", "round a bend", "spinning up"])
def test_a_deck_that_is_steered_in_every_tick_keeps_its_load(client, site, motion):
    here = site()
    carrier = deck(client, here, "box")
    bodies = load(client, here, 2)
    here.step(10)
    velocity = np.zeros(3)
    for tick in range(80):
        if tick == 20:
            start = places_on(here, carrier, bodies)
        heading = tick * TICK * (motion == "round a bend")
        velocity += 0.7 * G * TICK * np.array([math.cos(heading), 0, math.sin(heading)])
        if motion == "spinning up":
            carrier.set_velocity(angular_velocity=UP * velocity[0] / 7)
        else:
            carrier.set_velocity(velocity)
        here.step(1)
    np.testing.assert_allclose(places_on(here, carrier, bodies), start, atol=0.001)


@pytest.mark.parametrize("jump", [0.05, 3])
def test_a_load_catches_up_with_a_deck_no_faster_than_its_friction_allows(client, site, jump):
    here = site()
    carrier = deck(client, here, "box")
    crate = here.prop(client.box(CRATE), (0, 0.2, 0), orientation=turn(UP, 20), friction=0.25)
    here.step(10)
    carrier.set_velocity((jump, 0, 0))
    speeds = np.array([state.velocity.x for state in here.follow(crate, 50)])
    expected = np.minimum(0.5 * G * TICK * np.arange(1, 51), jump)
    np.testing.assert_allclose(speeds, expected, atol=0.035)
    assert speeds[-1] == pytest.approx(jump, abs=1e-3)
