"""A wheel's width and radius, against every kind of ground and against debris."""

import math

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL
from scenes import (
    MASS,
    RIDE_HEIGHT,
    STIFFNESS,
    TICK,
    TRAVEL,
    flat,
    matrix,
    terrain,
    turn,
    uprightness,
)

# The built-in car's wheels, as docs/vehicles.md gives them.
RADIUS = 0.35
WIDTH = 0.2
CROWN = 0.07
HUBS = np.array([(x, -0.25, z) for z in (1.35, -1.35) for x in (0.8, -0.8)])
CELL = 0.05
KINDS = ["box", "level", "field", "mesh", "terrain"]
# How true each kind's edges are. A mesh's are rounded over a voxel.
TOLERANCE = {"box": 0.003, "level": 0.003, "field": 0.003, "mesh": 0.02, "terrain": 0.003}


def build(client, site, kind, blocks):
    """A site with blocks, each (low, high), on flat terrain 10 m a side. On terrain their sides
    slope down over one cell."""
    blocks = np.array(blocks, float)
    if kind == "terrain":

        def height(x, z):
            at = np.stack([x, z], -1)[..., None, :]
            inside = (at > blocks[:, 0, ::2] - 1e-6) & (at < blocks[:, 1, ::2] + 1e-6)
            return (inside.all(-1) * blocks[:, 1, 1]).max(-1)

        return site(terrain(height, 10, 10, CELL))
    here = site(flat(10, 10))
    parts = [(high - low, (low + high) / 2) for low, high in blocks]
    mesh = solids.join(*(solids.box(*part) for part in parts))
    if kind in ("level", "mesh"):
        shape = client.level(mesh) if kind == "level" else client.voxelize(mesh, resolution=128)
        here.prop(shape, (0, 0, 0), static=True, friction=1)
    for size, center in parts:
        if kind == "box":
            here.prop(client.box(size), center, static=True, friction=1)
        if kind == "field":
            here.world.add_field(jounce.Box(size, position=here.at(*center), solid=True))
    return here


def wheel_centers(state):
    """Compressions are those of the last substep's start, a quarter of a tick ago."""
    hanging = np.array([(0, TRAVEL - wheel.compression, 0) for wheel in state.vehicle.wheels])
    arms = (HUBS - hanging) @ matrix(state.orientation).T
    velocities = state.velocity + np.cross(state.angular_velocity, arms)
    return state.position + arms - velocities * TICK / 4


def height_at_kerb(distance, kerb):
    """Of the centre of a wheel whose rim has `distance` to roll until it is over the edge."""
    return max(RADIUS, kerb + math.sqrt(max(RADIUS**2 - max(distance, 0) ** 2, 0)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("way", [1, -1], ids=["forwards", "backwards"])
def test_a_wheel_rolls_up_a_kerb_along_the_arc_of_its_rim(client, site, kind, way):
    kerb = 0.1
    here = build(client, site, kind, [((3.5, -0.2, 5), (6.5, kerb, 6.5))])
    heading = turn((0, 1, 0), 0 if way == 1 else 180)
    car = here.spawn((5, RIDE_HEIGHT, 3), orientation=heading, velocity=(0, 0, 1))
    car.control(throttle=0.15 * way)
    centers = [wheel_centers(state)[1 - way] for state in here.follow(car, 60)]
    assert sum(RADIUS + 0.01 < y < RADIUS + kerb - 0.01 for _, y, _ in centers) >= 5
    assert centers[-1][2] > 5
    for _, y, z in centers:
        assert y == pytest.approx(height_at_kerb(5 - z, kerb), abs=TOLERANCE[kind])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("degrees", [30, 60])
def test_at_an_angle_the_shoulder_meets_the_kerb_first(client, site, kind, degrees):
    kerb = 0.08
    here = build(client, site, kind, [((3, -0.2, 5), (7, kerb, 6.5))])
    heading = turn((0, 1, 0), degrees)
    start = (4.5, RIDE_HEIGHT, 4.6) - matrix(heading) @ (HUBS[1] * (1, 0, 1))
    car = here.spawn(start, orientation=heading, velocity=matrix(heading) @ (0, 0, 1))
    car.control(throttle=0.1)
    for state in here.follow(car, 54, every=2):
        _, y, z = wheel_centers(state)[1]
        axle, _, forward = matrix(state.orientation)[2]
        # The highest of the discs that make up the tread. The car's roll tilts them.
        lean = matrix(state.orientation)[1, 0]
        expected = max(
            height_at_kerb((5 - z - x * axle) / forward, kerb) - x * lean - CROWN * abs(x)
            for x in np.linspace(-WIDTH / 2, WIDTH / 2, 21)
        )
        assert y == pytest.approx(expected, abs=2 * TOLERANCE[kind])
    assert y > RADIUS + kerb - 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_a_wheel_stands_on_a_rail_that_only_its_side_overlaps(client, site, kind):
    rail = 0.15
    rails = [((x, -0.2, 3), (x + 0.1, rail, 7)) for x in (4.05, 5.85)]
    here = build(client, site, kind, rails)
    car = here.spawn((5, RIDE_HEIGHT + rail, 5))
    car.control(brake=1)
    here.step(60)
    state = here.state(car)
    assert state.position == pytest.approx(
        (5, RIDE_HEIGHT + rail - CROWN * 0.05, 5), abs=TOLERANCE[kind]
    )
    assert state.speed < 0.01


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("way", ["along", "across"])
def test_a_wheel_bridges_a_crack(client, site, kind, way):
    """The left wheels stand along one, or the front wheels across one."""
    top, half = 0.4, 0.05 if way == "along" else 0.15
    if way == "along":
        slabs = [((4, 0, 3), (5.8 - half, top, 7)), ((5.8 + half, 0, 3), (6.2, top, 7))]
        drop = CROWN * half
    else:
        slabs = [((4, 0, 3.5), (6, top, 6.35 - half)), ((4, 0, 6.35 + half), (6, top, 6.6))]
        drop = RADIUS - math.sqrt(RADIUS**2 - half**2)
    here = build(client, site, kind, slabs)
    car = here.spawn((5, RIDE_HEIGHT + top, 5))
    car.control(brake=1)
    here.step(90)
    state = here.state(car)
    heights = wheel_centers(state)[:, 1] - top - RADIUS
    assert heights[[0, 3]] == pytest.approx([-drop, 0], abs=TOLERANCE[kind])
    assert state.speed < 0.02


@pytest.mark.parametrize("form", ["sphere", "capsule"])
def test_a_wheel_rolls_over_a_round_body_at_the_sum_of_their_radii(client, site, form):
    here = site(flat(10, 10))
    shape = client.sphere(0.1) if form == "sphere" else client.capsule(0.1, 1)
    here.prop(shape, (5.8, 0, 5), orientation=turn((0, 0, 1), 90), static=True, friction=1)
    car = here.spawn((5, RIDE_HEIGHT, 3), velocity=(0, 0, 1))
    car.control(throttle=0.1)
    for state in here.follow(car, 60):
        _, y, z = wheel_centers(state)[0]
        expected = math.sqrt(max((RADIUS + 0.1) ** 2 - (5 - z) ** 2, RADIUS**2))
        assert y == pytest.approx(expected, abs=0.004)
    assert z > 5.1


def test_a_kerb_at_speed_jolts_a_car_by_no_more_than_its_height_gives(client, site):
    """At speed the damper gives the car its damping times the kerb's height, for each wheel."""
    kerb = 0.05
    here = site(flat(64, 32))
    here.prop(client.box((64, 2 * kerb, 20)), (32, 0, 20), static=True, friction=1)
    cars = [
        here.spawn((4 + 4 * i, RIDE_HEIGHT, 7.3 + 0.0625 * i), velocity=(0, 0, 30))
        for i in range(8)
    ]
    rises = np.zeros(len(cars))
    for _ in range(4):
        here.step(1)
        rises = np.maximum(rises, [state.velocity.y for state in here.states(cars)])
    by_dampers = 2 * 3200 * kerb / MASS
    by_springs = 2 * STIFFNESS * kerb * TICK / MASS
    assert by_springs < rises.min() <= rises.max() < by_dampers + 3 * by_springs


@pytest.mark.parametrize("kind", ["box", "level", "field"])
def test_a_steered_wheel_does_not_jump_onto_a_wall_that_it_overlaps(client, site, kind):
    here = build(client, site, kind, [((5.91, 0, 1), (6.5, 0.5, 9))])
    car = here.spawn((5, RIDE_HEIGHT, 5))
    car.control(steer=1, brake=1)
    for state in here.follow(car, 30, every=3):
        assert state.position.y == pytest.approx(RIDE_HEIGHT, abs=0.002)


@pytest.mark.parametrize("kind", ["terrain", "level"])
def test_a_huge_wheel_bridges_a_ditch_in_finely_meshed_ground(client, near_site, kind):
    radius, half, top = 2, 0.6, 1.5
    ground = terrain(lambda x, z: top * (abs(z - 9) > half - 1e-6), 6, 12, CELL)
    here = near_site(ground if kind == "terrain" else None)
    if kind == "level":
        rows, columns = ground.heights.shape
        z, x = np.mgrid[:rows, :columns] * CELL
        at = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        faces = np.vstack([np.add(at, (0, side, columns + 1)) for side in (1, columns)])
        here.prop(
            client.level((np.dstack([x, ground.heights, z]).reshape(-1, 3), faces)), (0, 0, 0)
        )
    wheels = [{"position": (x, 0, z)} for z in (3, -3) for x in (1.5, -1.5)]
    here.world.define_vehicle("giant", {"wheels": wheels, "tyre": {"radius": radius}})
    car = here.spawn((3, top + radius + 0.2, 6), "giant")
    car.control(brake=1)
    here.step(20)
    state = here.state(car)
    front = state.position + matrix(state.orientation) @ (
        (1.5, state.vehicle.wheels[0].compression - TRAVEL, 3)
    )
    assert front[1] == pytest.approx(top + math.sqrt(radius**2 - half**2), abs=0.02)


def test_a_wheels_width_is_its_models(client, near_site):
    here = near_site(flat(10, 10))
    wheels = [{"position": tuple(hub)} for hub in HUBS]
    wheels[1] |= {"tyre": {"radius": 0.7}}
    here.world.define_vehicle("odd", {"wheels": wheels})
    here.world.define_vehicle("wide", {"tyre": {"width": 0.6}})
    with pytest.raises(jounce.Error, match=r"tyre.width: 0 is outside 0.001 to 5"):
        here.world.define_vehicle("none", {"tyre": {"width": 0}})
    for x in (3.9, 6.1):
        here.prop(client.box((0.1, 0.2, 4)), (x, 0, 5), static=True)
    wide = here.spawn((5, 1, 5), "wide")
    here.spawn((5, 1, 30), "odd")
    here.step(90)
    assert here.state(wide).position.y == pytest.approx(RIDE_HEIGHT + 0.1 - CROWN * 0.25, abs=0.003)
    looks = here.world.looks(range(1, 5)).values()
    widths = {look.model: [w.width for w in look.wheels] for look in looks}
    assert widths["wide"] == pytest.approx([0.6] * 4)
    assert widths["odd"] == pytest.approx([WIDTH, 2 * WIDTH, WIDTH, WIDTH])


DEBRIS = {
    "ball": (lambda client: client.sphere(0.11), 0.11, 0.43),
    "can": (lambda client: client.capsule(0.04, 0.2), 0.04, 0.35),
    "brick": (lambda client: client.box((0.07, 0.2, 0.1)), 0.035, 2.5),
    "tile": (lambda client: client.box((0.02, 0.3, 0.3)), 0.01, 0.1),
}


@pytest.mark.parametrize("name", DEBRIS)
@pytest.mark.parametrize("floor", ["terrain", "raft"])
def test_a_wheel_does_not_fire_debris(client, site, name, floor):
    """A tyre's top moves at twice the car's speed, and what it pinches slips out faster."""
    make, height, mass = DEBRIS[name]
    here = site(flat(128, 32))
    top = 0 if floor == "terrain" else 0.5
    if floor == "raft":
        here.prop(client.box((120, top, 30)), (64, top / 2, 16), mass=1e5, friction=1)
    random = np.random.default_rng(3)
    cars, things = [], []
    for i, (speed, throttle) in enumerate([(0.5, 0.02), (2, 0.02), (1, 0.6)] * (8 if FULL else 3)):
        x = 8 + 4.5 * i
        place = (x + 0.8 + random.uniform(-0.1, 0.1), top + height, random.uniform(6.7, 6.8))
        things.append(here.prop(make(client), place, orientation=turn((0, 0, 1), 90), mass=mass))
        cars.append(here.spawn((x, top + RIDE_HEIGHT, 5), velocity=(0, 0, speed)))
        cars[-1].control(throttle=throttle)
    for _ in range(35):
        here.step(2)
        for car, thing in zip(here.states(cars), here.states(things), strict=True):
            assert thing.speed < 2 * car.speed + 3
            assert uprightness(car) > 0.99
            assert car.position.y > top + RIDE_HEIGHT - 0.01, "the wheel stays on the ground"
