"""Bounces give back what restitution says, and never more energy than there was."""

import itertools

import numpy as np
import pytest

import solids
from scenes import HULL, TICK, G, flat, matrix, random_turns, turn
from shapes import floor

SLAB = (1, 0.4, 0.7)
APART = {"layers": 2, "meets": 1}  # they meet the floor, and not each other
FLOORS = pytest.mark.parametrize("kind", ["terrain", "box", "level"])
# A bounce falls between two substeps, which is worth up to half a substep of the fall.
ROUNDING = 1.01


def on_floor(client, site, kind):
    """Its top is at height 0, from the origin to 256 m along X and Z."""
    here = site(flat(256, 256, 4) if kind == "terrain" else None)
    if kind == "box":
        here.prop(client.box((256, 1, 256)), (128, -0.5, 128), static=True, friction=1)
    if kind == "level":
        here.prop(client.level(floor(256, 256, 256)), (0, 0, 0), friction=1)
    return here


def every_shape(client):
    return [
        client.box(SLAB),
        client.box((1.5, 0.1, 0.1)),
        client.sphere(0.3),
        client.capsule(0.2, 1.2),
        client.voxelize(solids.l_shape(1, 0.3), 32),
    ]


def energy(state, center_of_mass, inertia, gravity=G):
    """In J/kg, for an inertia at a mass of 1 kg."""
    axes = matrix(state.orientation)
    spin = axes.T @ state.angular_velocity
    height = (state.position + axes @ center_of_mass)[1]
    return gravity * height + state.speed**2 / 2 + spin @ inertia @ spin / 2


def mass_properties(shape):
    return np.array(shape.center_of_mass), np.array(shape.inertia) / shape.volume


def energies(here, bodies, properties, samples, ticks, gravity=G):
    """A row for the start and for each sample, and a column for each body."""
    rows = []
    for _ in range(samples + 1):
        states = here.states(bodies)
        rows.append([energy(s, *p, gravity) for s, p in zip(states, properties, strict=True)])
        here.step(ticks)
    return np.array(rows)


@FLOORS
def test_no_tumbling_shape_gains_energy(client, site, kind):
    here = on_floor(client, site, kind)
    cases = list(itertools.product(every_shape(client), (0.5, 0.9, 1), (0, 0.5)))
    spins = np.random.default_rng(1).uniform(-6, 6, (len(cases), 3))
    bodies = [
        here.prop(
            shape,
            (128, 2, 128),
            orientation=orientation,
            angular_velocity=spin,
            restitution=restitution,
            friction=friction,
            **APART,
        )
        for (shape, restitution, friction), orientation, spin in zip(
            cases, random_turns(2, len(cases)), spins, strict=True
        )
    ]
    history = energies(here, bodies, [mass_properties(case[0]) for case in cases], 60, 4)
    assert (history / history[0]).max() < ROUNDING
    assert (np.diff(history, axis=0) / history[0]).max() < ROUNDING - 1


@pytest.mark.parametrize("kind", ["terrain", "box"], ids=["alone", "among bodies"])
def test_no_tumbling_hull_gains_energy(client, site, kind):
    here = on_floor(client, site, kind)
    inertia = solids.box_inertia(2 * HULL) / np.prod(2 * HULL)
    cars = []
    for restitution, friction in itertools.product((0.9, 1), (0, 0.5)):
        name = f"hull {len(cars)}"
        here.world.define_vehicle(
            name,
            {
                "center_of_mass": (0, 0, 0),
                "drag": 0,
                "hull": {"restitution": restitution, "friction": friction},
                "self_righting": {"automatic": False},
                "wheels": [{"position": (x, 0.3, z)} for x in (-0.3, 0.3) for z in (-1, 1)],
                "suspension": {"travel": 0.1},
                "tyre": {"radius": 0.1},
            },
        )
        cars += [
            here.spawn((128, 5, 128), name, orientation=orientation, **APART)
            for orientation in random_turns(len(cars), 3)
        ]
    history = energies(here, cars, [(np.zeros(3), inertia)] * len(cars), 60, 5)
    assert (history / history[0]).max() < ROUNDING


@FLOORS
def test_a_flat_drop_rebounds_to_the_square_of_its_restitution(client, site, kind):
    here = on_floor(client, site, kind)
    lying = turn((0, 0, 1), 90)
    shapes = [
        (client.box(SLAB), turn((0, 1, 0), 20)),
        (client.sphere(0.2), lying),
        (client.capsule(0.2, 1.2), lying),
        (client.voxelize(solids.box(SLAB), 32), turn((0, 1, 0), 20)),
    ]
    cases = list(itertools.product(shapes, (0.6, 1), (1.9, 1.95, 2)))
    bodies = [
        here.prop(shape, (130, 0.2 + height, 129), orientation=q, restitution=restitution, **APART)
        for (shape, q), restitution, height in cases
    ]
    here.step(round(np.sqrt(2 * 2 / G) / TICK) + 4)
    apexes = [s.position.y - 0.2 + s.velocity.y**2 / (2 * G) for s in here.states(bodies)]
    assert apexes == pytest.approx([e**2 * height for _, e, height in cases], rel=0.025)


def test_a_slender_body_keeps_its_energy_as_it_tumbles(client, near_site):
    here = near_site(gravity=(0, 0, 0))
    shapes = [client.box((1.5, 0.08, 0.08)), client.box((1, 0.02, 0.3)), client.capsule(0.04, 2)]
    cases = list(itertools.product(shapes, np.random.default_rng(5).uniform(-40, 40, (4, 3))))
    bodies = [here.prop(shape, (0, 0, 0), angular_velocity=w, meets=0) for shape, w in cases]
    history = energies(here, bodies, [mass_properties(shape) for shape, _ in cases], 4, 30, 0)
    np.testing.assert_allclose(history / history[0], 1, atol=0.002)


def test_no_two_shapes_gain_energy_from_each_other(client, near_site):
    here = near_site(gravity=(0, 0, 0))
    random = np.random.default_rng(3)
    shapes = every_shape(client)
    couples = list(itertools.product(shapes, shapes, (0, 0.5), (4, 15)))
    turns = iter(random_turns(4, 2 * len(couples)))
    bodies, properties, masses = [], [], random.uniform(1, 10, (len(couples), 2))
    for number, (*both, friction, speed) in enumerate(couples):
        for shape, side, mass in zip(both, (-1, 1), masses[number], strict=True):
            properties.append(mass_properties(shape))
            bodies.append(
                here.prop(
                    shape,
                    (1.2 * side, 0, 40 * number),
                    orientation=next(turns),
                    velocity=(-side * speed / 2, 0, 0),
                    angular_velocity=random.uniform(-12, 12, 3),
                    mass=mass,
                    friction=friction,
                    restitution=1,
                )
            )
    before, after = energies(here, bodies, properties, 1, 50, gravity=0).reshape(2, -1, 2) * masses
    kept = after.sum(axis=1) / before.sum(axis=1)
    assert kept.max() < 1.001
    assert np.median(kept[[friction == 0 for _, _, friction, _ in couples]]) > 0.95


@pytest.mark.parametrize("side", [2, 5], ids=["coloured", "in a crowd"])
def test_a_plate_that_strikes_many_balls_at_once_gains_no_energy(client, near_site, side):
    here = near_site(gravity=(0, 0, 0))
    plate, ball = client.box((side, 0.4, side)), client.sphere(0.2)
    places = np.arange(side) - (side - 1) / 2
    bodies = [here.prop(plate, (0, 1, 0), velocity=(0, -7, 0), mass=1, restitution=1)]
    bodies += [here.prop(ball, (x, 0, z), mass=1) for x in places for z in places]
    properties = [mass_properties(plate)] + [mass_properties(ball)] * side**2
    totals = energies(here, bodies, properties, 12, 1, gravity=0).sum(axis=1)
    assert totals.max() < 1.001 * totals[0]
    assert here.state(bodies[0]).velocity.y > 0
