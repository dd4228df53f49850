"""Bodies move over flush static and kinematic boxes as over one, and still stop at a step."""

import itertools
import math

import numpy as np
import pytest

import solids
from scenes import HULL, TICK, G, matrix, random_turns, tiles, turn

APART = {"layers": 2, "meets": 1}  # they meet the boxes, and not each other
UPRIGHT = turn((0, 1, 0), 0)
KINDS = ["box", "small box", "sphere", "capsule", "mesh", "table", "car"]
TILED = ["squares", "thin bricks on a moving slope"]


def after(first, then):
    """The quaternion of two turns."""
    (*a, aw), (*b, bw) = then, first
    a, b = np.array(a), np.array(b)
    return (*(np.cross(a, b) + aw * b + bw * a), aw * bw - a @ b)


def spawner(client, here, kind):
    """A function that spawns one, lying as it rests and then turned, and its height at rest."""
    if kind == "car":
        here.world.define_vehicle("sled", {"drag": 0, "self_righting": {"automatic": False}})
        roof = turn((0, 0, 1), 180)
        return lambda place, turned=UPRIGHT, **options: here.spawn(
            place, "sled", orientation=after(roof, turned), **APART, **options
        ), HULL[1]
    legs = [solids.box((0.15, 0.5, 0.15), (x, -0.05, z)) for x in (-0.4, 0.4) for z in (-0.4, 0.4)]
    shape = {
        "box": lambda: client.box((1, 0.6, 0.8)),
        "small box": lambda: client.box(0.1),
        "sphere": lambda: client.sphere(0.3),
        "capsule": lambda: client.capsule(0.3, 1.4),
        "mesh": lambda: client.voxelize(solids.box((1, 0.6, 0.8)), 32),
        "table": lambda: client.voxelize(
            solids.join(solids.box((1, 0.2, 1), (0, 0.2, 0)), *legs), 32
        ),
    }[kind]()
    lying = turn((0, 0, 1), 90 * (kind == "capsule"))
    return lambda place, turned=UPRIGHT, **options: here.prop(
        shape, place, orientation=after(lying, turned), **APART, **options
    ), 0.05 if kind == "small box" else 0.3


def lay(client, here, size, places, turned=UPRIGHT, velocity=(0, 0, 0), **options):
    """Lays boxes, with the whole layout turned about the origin."""
    positions = here.origin + np.array(places) @ matrix(turned).T
    options = {"static": "kinematic" not in options, "friction": 0, **options}
    velocities = [velocity] * len(places)
    here.world.spawn_many(
        client.box(size), positions, [turned] * len(places), velocities, **options
    )


def velocities(here, bodies):
    return np.array([state.velocity for state in here.states(bodies)])


def slippery_floor(client, site, layout):
    """A site with a floor that gravity is square to, and the floor's turn, axes and velocity."""
    moves = layout == "thin bricks on a moving slope"
    slope = turn((1, 2, 0.5), 70 * moves)
    axes, drift = matrix(slope), np.array([3, 1, -2]) * moves
    here = site(gravity=axes @ (0, -G, 0))
    if moves:
        lay(client, here, *tiles(11, 2, 0.1, 0.5), slope, drift, kinematic=True)
    else:
        lay(client, here, *(tiles(1, 22) if layout == "one box" else tiles(11)))
    return here, slope, axes, drift


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", TILED)
def test_sliding_and_landing_without_friction_keep_the_speed(client, site, kind, layout):
    here, slope, axes, drift = slippery_floor(client, site, layout)
    spawn, height = spawner(client, here, kind)
    random = np.random.default_rng(KINDS.index(kind))
    bodies, expected = [], []
    for speed, falls, is_square in itertools.product((0.5, 4, 40), (0, 1), (True, False)):
        heading, yaw = (0, 0) if is_square else random.uniform(0, 2 * math.pi, 2)
        velocity = speed * np.array([math.cos(heading), 0, math.sin(heading)])
        # Each passes where four boxes meet, after 0.15 s.
        place = (1, height + falls * random.uniform(0.2, 1), 1) - 0.15 * velocity
        falling = (0, -falls * random.uniform(4, 10), 0)
        turned = after(turn((0, 1, 0), math.degrees(yaw)), slope)
        bodies.append(spawn(axes @ place, turned, velocity=axes @ (velocity + falling) + drift))
        expected.append(velocity)
    here.step(20)
    np.testing.assert_allclose((velocities(here, bodies) - drift) @ axes, expected, atol=0.1)


@pytest.mark.parametrize(
    ("kind", "tumbles", "count"),
    [("table", False, 300), ("table", True, 150), ("mesh", True, 150), ("small box", True, 600)],
)
@pytest.mark.parametrize("layout", ["one box", *TILED])
def test_a_floor_without_friction_turns_none_of_a_crowd_aside(
    client, site, layout, kind, tumbles, count
):
    """A snag needs a rare pose, so it takes many bodies to find one."""
    here, slope, axes, drift = slippery_floor(client, site, layout)
    spawn, height = spawner(client, here, kind)
    random = np.random.default_rng(5)
    bodies, expected = [], []
    for tilted, speed in zip(random_turns(5, count), itertools.cycle((4, 40, 40))):
        heading, yaw = random.uniform(0, 2 * math.pi, 2)
        velocity = speed * np.array([math.cos(heading), 0, math.sin(heading)])
        x, z = random.uniform(0.5, 1.5, 2)
        place = (x, height + 0.5 * tumbles + random.uniform(0.2, 1), z) - 0.15 * velocity
        falling = (0, -random.uniform(4, 10), 0)
        turned = after(tilted if tumbles else turn((0, 1, 0), math.degrees(yaw)), slope)
        bodies.append(spawn(axes @ place, turned, velocity=axes @ (velocity + falling) + drift))
        expected.append(velocity)
    here.step(20)
    changes = (velocities(here, bodies) - drift) @ axes - expected
    np.testing.assert_allclose(changes[:, [0, 2]], 0, atol=0.02)
    assert ((here.positions(bodies) - drift * 20 * TICK) @ axes)[:, 1].min() > 0


def test_friction_slows_a_box_and_leaves_a_ball_rolling_on_small_tiles(client, site):
    here = site()
    lay(
        client,
        here,
        (0.4, 0.2, 0.4),
        [(0.4 * i, -0.1, 0.4 * j) for i in range(-2, 22) for j in range(-2, 5)],
        friction=0.25,
    )
    way = np.array([math.cos(0.1), 0, math.sin(0.1)])
    sliders = [
        spawner(client, here, kind)[0]((0, 0.3, 0), velocity=6 * way, friction=0.25)
        for kind in ("box", "mesh")
    ]
    roll, _ = spawner(client, here, "sphere")
    speeds = np.array([0.3, 2, 6])
    balls = [
        roll(
            (0, 0.3, 0),
            velocity=speed * way,
            angular_velocity=np.cross((0, 1, 0), way) * speed / 0.3,
        )
        for speed in speeds
    ]
    here.step(60)
    np.testing.assert_allclose(velocities(here, sliders), [(6 - 0.25 * G) * way] * 2, atol=0.03)
    np.testing.assert_allclose(velocities(here, balls), speeds[:, None] * way, atol=0.01)


def test_a_crate_that_is_pressed_deep_into_the_floor_creeps_over_a_seam(client, site):
    here = site()
    lay(client, here, *tiles(3))
    stack = [
        here.prop(client.box(1), (0.4, 0.5 + i, 0), mass=mass, velocity=(0.2, 0, 0))
        for i, mass in enumerate((10, 2000))
    ]
    here.step(90)
    assert here.state(stack[0]).position.y < 0.495
    assert here.state(stack[0]).position.x == pytest.approx(0.4 + 0.2 * 1.5, abs=0.03)


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "mesh", "car"])
def test_a_wall_of_bricks_takes_only_the_speed_towards_it(client, site, kind):
    here = site()
    lay(client, here, (60, 1, 20), [(0, -0.5, -10)])
    lay(
        client,
        here,
        (2, 0.4, 0.5),
        [(2 * i + j % 2, 0.4 * j + 0.2, 0.25) for i in range(-2, 13) for j in range(4)],
    )
    spawn, height = spawner(client, here, kind)
    reach = {"box": 0.4, "mesh": 0.4, "car": HULL[2]}.get(kind, 0.3)
    cases = list(itertools.product((1, 8, 40), (2, 12), (0, 0.37, 0.81)))
    bodies = [
        spawn((start, height, -reach - 0.03 - start / 2), velocity=(along, 0, towards))
        for along, towards, start in cases
    ]
    here.step(30)
    along, towards, _ = np.transpose(cases)
    np.testing.assert_allclose(velocities(here, bodies)[:, 0], along, atol=0.05)
    # The bricks take the blow one after another, which leaves a small rebound.
    assert (np.abs(velocities(here, bodies)[:, 2]) < 0.15 * towards).all()


def test_a_ball_rolls_along_the_rims_of_two_rows_of_boxes(client, site):
    here = site()
    lay(client, here, (1, 1, 1), [(i, -0.5, z) for i in range(-1, 24) for z in (-0.68, 0.68)])
    roll, _ = spawner(client, here, "sphere")
    speeds = [0.7, 5, 40]
    balls = [roll((0.3, math.sqrt(0.3**2 - 0.18**2), 0), velocity=(v, 0, 0)) for v in speeds]
    here.step(30)
    np.testing.assert_allclose(velocities(here, balls), [(v, 0, 0) for v in speeds], atol=0.02)


@pytest.mark.parametrize("kind", ["box", "sphere", "mesh"])
def test_a_small_gap_and_a_small_step_are_flush_enough(client, site, kind):
    here = site()
    lay(client, here, (1.996, 1, 4), [(2 * i, 0.0015 * (i % 2) - 0.5, 0) for i in range(-1, 9)])
    spawn, height = spawner(client, here, kind)
    cases = list(itertools.product((2, 9, 30), (0, 0.3)))
    bodies = [spawn((0, height + fall, 0), velocity=(v, -20 * fall, 0)) for v, fall in cases]
    here.step(30)
    np.testing.assert_allclose(velocities(here, bodies)[:, 0], [v for v, _ in cases], rtol=0.01)


@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "mesh"])
def test_nothing_passes_through_a_thin_wall_at_its_seams(client, site, kind):
    here = site(gravity=(0, 0, 0))
    lay(client, here, *tiles(15, 1, 0.1), friction=0.5)
    spawn, _ = spawner(client, here, kind)
    random = np.random.default_rng(1)
    bodies = [
        spawn(
            (0.5, random.uniform(1, 3), 0.5),
            orientation,
            velocity=(random.uniform(-10, 10), -random.uniform(20, 150), random.uniform(-10, 10)),
            angular_velocity=random.uniform(-15, 15, 3),
        )
        for orientation in random_turns(2, 16)
    ]
    here.step(15)
    assert here.positions(bodies)[:, 1].min() > 0


@pytest.mark.parametrize("rise", [0.015, 0.05, 0.4])
def test_a_step_stops_what_slides_at_it(client, site, rise):
    here = site()
    lay(
        client,
        here,
        (2, 1, 2),
        [(x, -0.5 + rise * (x > 0), z) for x in (-3, -1, 1, 3) for z in (-1, 1)],
    )
    # Flat and slow enough not to tip over the step.
    shapes = [client.box((1.2, 0.2, 1.2)), client.voxelize(solids.box((1.2, 0.2, 1.2)), 48)]
    bodies = [
        here.prop(shape, (-0.8, 0.1, z), velocity=(speed, 0, 0), **APART)
        for shape, speed, z in itertools.product(shapes, (0.5, 1.5), (0, 0.58, 1))
    ]
    here.step(round(1 / TICK))
    assert here.positions(bodies)[:, 0].max() < -0.59
