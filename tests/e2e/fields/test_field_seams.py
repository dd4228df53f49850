"""Bodies move over flush solid fields as over one, and still stop at what stands out."""

import itertools
import math

import numpy as np
import pytest

import jounce
import solids
from scenes import TICK, G, random_turns, tiles, turn

APART = {"layers": 2, "meets": 1}  # they meet the fields, and not each other
UPRIGHT = turn((0, 1, 0), 0)
KINDS = ["box", "small box", "sphere", "capsule", "mesh"]
SIZE = (1, 0.6, 0.8)


def spawner(client, here, kind):
    """A function that spawns one, and its height at rest."""
    shape = {
        "box": lambda: client.box(SIZE),
        "small box": lambda: client.box(0.1),
        "sphere": lambda: client.sphere(0.3),
        "capsule": lambda: client.capsule(0.3, 1.4),
        "mesh": lambda: client.voxelize(solids.box(SIZE), 32),
    }[kind]()
    lying = turn((0, 0, 1), 90 * (kind == "capsule"))
    return lambda place, orientation=lying, **options: here.prop(
        shape, place, orientation=orientation, **APART, **options
    ), 0.05 if kind == "small box" else 0.3


def lay(here, size, places, friction=0, **options):
    for place in places:
        box = jounce.Box(size, position=here.at(*place), solid=True, friction=friction, **options)
        here.world.add_field(box)


def velocities(here, bodies):
    return np.array([state.velocity for state in here.states(bodies)])


@pytest.mark.parametrize("length", [2, 10])
def test_a_fast_car_drives_over_tiles_as_over_one_box(site, length):
    ends = []
    for each in (length, 120):
        here = site()
        lay(here, (8, 1, each), [(0, -0.5, z + each / 2) for z in range(-10, 110, each)], 1)
        car = here.spawn((0, 0.9, 0), velocity=(0, 0, 50))
        here.step(90)
        ends.append([*here.state(car).position, *here.state(car).velocity])
    assert ends[0] == pytest.approx(ends[1], abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", ["squares", "thin moving bricks", "copies"])
def test_sliding_and_landing_without_friction_keep_the_speed(client, site, kind, layout):
    here = site()
    drift = np.array([3, 0, -2]) * (layout == "thin moving bricks")
    if layout == "squares":
        lay(here, *tiles(11))
    elif layout == "copies":
        lay(here, *tiles(1), repeat={"spacing": (2, 0, 2)})
    else:
        lay(here, *tiles(11, 2, 0.1, 0.5), velocity=drift)
    spawn, height = spawner(client, here, kind)
    random = np.random.default_rng(KINDS.index(kind))
    bodies, expected = [], []
    for speed, falls, is_square in itertools.product((0.5, 4, 40), (0, 1), (True, False)):
        heading = 0 if is_square else random.uniform(0, 2 * math.pi)
        velocity = speed * np.array([math.cos(heading), 0, math.sin(heading)])
        # Each passes where four boxes meet, after 0.15 s.
        place = (1, height + falls * random.uniform(0.2, 1), 1) - 0.15 * velocity
        falling = (0, -falls * random.uniform(4, 10), 0)
        bodies.append(spawn(place, velocity=velocity + falling + drift))
        expected.append(velocity)
    here.step(20)
    np.testing.assert_allclose(velocities(here, bodies) - drift, expected, atol=0.1)


@pytest.mark.parametrize("kind", ["box", "sphere", "mesh"])
def test_a_wall_of_bricks_on_tiles_takes_only_the_speed_towards_it(client, site, kind):
    here = site()
    lay(here, (2, 1, 4), [(2 * i, -0.5, -1) for i in range(-2, 13)])
    bricks = [(2 * i + j % 2, 0.4 * j + 0.2, 0.25) for i in range(-2, 13) for j in range(4)]
    lay(here, (2, 0.4, 0.5), bricks)
    spawn, height = spawner(client, here, kind)
    reach = 0.3 if kind == "sphere" else SIZE[2] / 2
    cases = list(itertools.product((1, 8, 40), (2, 12), (0, 0.37, 0.81)))
    bodies = [
        spawn((start, height, -reach - 0.03 - start / 2), velocity=(along, 0, towards))
        for along, towards, start in cases
    ]
    here.step(30)
    along, towards, _ = np.transpose(cases)
    np.testing.assert_allclose(velocities(here, bodies)[:, 0], along, atol=0.05)
    assert (np.abs(velocities(here, bodies)[:, 2]) < 0.15 * towards).all()


@pytest.mark.parametrize("kind", ["box", "sphere", "mesh"])
def test_a_small_gap_and_a_small_step_are_flush_enough(client, site, kind):
    here = site()
    lay(here, (1.996, 1, 4), [(2 * i, 0.0015 * (i % 2) - 0.5, 0) for i in range(-1, 9)])
    spawn, height = spawner(client, here, kind)
    cases = list(itertools.product((2, 9, 30), (0, 0.3)))
    bodies = [spawn((0, height + fall, 0), velocity=(v, -20 * fall, 0)) for v, fall in cases]
    here.step(30)
    np.testing.assert_allclose(velocities(here, bodies)[:, 0], [v for v, _ in cases], rtol=0.01)


@pytest.mark.parametrize("kind", ["box", "sphere", "mesh"])
def test_bodies_slide_across_a_field_that_is_set_into_a_static_floor(client, site, kind):
    here = site()
    here.prop(client.box((60, 1, 8)), (10, -0.5, 0), static=True, friction=0)
    lay(here, (2, 1, 4), [(2, -0.5, 0)])
    spawn, height = spawner(client, here, kind)
    speeds = [9, 23, 50]
    bodies = [spawn((0, height, 0), velocity=(speed, 0, 0)) for speed in speeds]
    here.step(30)
    np.testing.assert_allclose(velocities(here, bodies), [(v, 0, 0) for v in speeds], atol=0.1)


@pytest.mark.parametrize("kind", ["box", "sphere", "mesh"])
def test_bodies_fall_off_the_last_tile(client, site, kind):
    here = site()
    lay(here, *tiles(3))
    spawn, height = spawner(client, here, kind)
    body = spawn((2, height, 0), velocity=(10, 0, 0))
    here.step(20)
    before = here.state(body).velocity.y
    here.step(10)
    assert before < 0
    assert here.state(body).velocity.y == pytest.approx(before - 10 * TICK * G, abs=1e-3)


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "mesh"])
def test_nothing_passes_through_a_thin_wall_at_its_seams(client, site, kind):
    here = site(gravity=(0, 0, 0))
    lay(here, *tiles(15, 1, 0.1), friction=0.5)
    spawn, _ = spawner(client, here, kind)
    random = np.random.default_rng(1)
    bodies = [
        spawn(
            (0.5, random.uniform(1, 3), 0.5),
            orientation,
            velocity=(random.uniform(-10, 10), -random.uniform(20, 150), random.uniform(-10, 10)),
            angular_velocity=random.uniform(-15, 15, 3),
        )
        for orientation in random_turns(2, 8)
    ]
    here.step(10)
    assert here.positions(bodies)[:, 1].min() > 0


@pytest.mark.parametrize("rise", [0.15, 0.4])
def test_a_step_among_tiles_stops_what_slides_at_it(client, site, rise):
    here = site()
    lay(here, (2, 1, 2), [(x, -0.5 + rise * (x > 0), z) for x in (-3, -1, 1, 3) for z in (-1, 1)])
    shapes = [client.box((1.2, 0.2, 1.2)), client.voxelize(solids.box((1.2, 0.2, 1.2)), 48)]
    bodies = [
        here.prop(shape, (-0.8, 0.1, z), velocity=(speed, 0, 0), **APART)
        for shape, speed, z in itertools.product(shapes, (0.5, 1.5), (0, 0.58, 1))
    ]
    here.step(40)
    assert here.positions(bodies)[:, 0].max() < -0.59


@pytest.mark.parametrize("kind", ["box", "sphere"])
def test_panels_cylinders_and_floors_are_flush_too(client, site, kind):
    here = site()
    slick = {"solid": True, "friction": 0}
    here.world.add_field(jounce.Floor(position=here.origin, **slick))
    for x in range(0, 16, 4):
        here.world.add_field(jounce.Panel(2, 4, position=here.at(x, 0, 0), **slick))
        here.world.add_field(jounce.Cylinder(1, 1, position=here.at(x + 2, -0.5, 0), **slick))
    spawn, height = spawner(client, here, kind)
    cases = list(itertools.product((4, 17, 45), (0, 0.4)))
    bodies = [spawn((0, height + fall, 0), velocity=(v, -20 * fall, 0)) for v, fall in cases]
    here.step(20)
    np.testing.assert_allclose(velocities(here, bodies), [(v, 0, 0) for v, _ in cases], atol=0.1)
