"""Hover cars on fields."""

import importlib.util
import math

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL, ROOT, Daemon
from scenes import RIDE_HEIGHT, G, flat, hills, matrix, random_turns, terrain, turn, uprightness
from splines import circle, curve, fork, nearest_on

RIDE = 1.5
THRUST = 25
DRAG = 0.2


def floored(site, **options):
    here = site(**options)
    here.world.add_field(jounce.Floor(here.origin[1]))
    return here


@pytest.mark.parametrize("surface", ["floor", "terrain"])
def test_a_dropped_car_settles_at_its_ride_height_and_stays_level(site, surface):
    here = floored(site) if surface == "floor" else site(flat())
    cars = [
        here.spawn((8 + 8 * i, height, 30), "hover")
        for i, height in enumerate([0.6, 1.5, 2, 3, 5, 10])
    ]
    here.step(180)
    for _ in range(10):
        for state in here.states(cars):
            assert state.position.y == pytest.approx(RIDE, abs=0.02)
            assert uprightness(state) > 0.99999
        here.step(20)
    assert state.vehicle.hover.clearance == pytest.approx(RIDE, abs=0.001)


def test_a_car_dropped_any_way_up_comes_upright(near_site):
    here = floored(near_site)
    turns = [turn((0, 0, 1), 180), turn((1, 0, 0), 180), turn((1, 0, 0), 90), *random_turns(1, 13)]
    cars = [here.spawn((40 * i, 3, 0), "hover", orientation=q) for i, q in enumerate(turns)]
    here.step(300)
    for state in here.states(cars):
        assert state.position.y == pytest.approx(RIDE, abs=0.02)
        assert uprightness(state) > 0.999


def test_the_controls_follow_their_formulas(near_site):
    here = floored(near_site)
    controls = [
        {"throttle": 1},
        {"throttle": 1, "boost": True},
        {"throttle": -1},
        {"strafe": 1},
        {"strafe": -0.5},
        {"steer": 0.5},
        {"steer": -1, "brake": 1},
    ]
    cars = [here.spawn((500 * i, RIDE, 0), "hover") for i in range(len(controls))]
    for car, control in zip(cars, controls, strict=True):
        car.control(**control)
    braking = here.spawn((-500, RIDE, 0), "hover", velocity=(0, 0, 100))
    braking.control(brake=1)
    here.step(120)
    plain, boosted, reversing, right, left, turning, tight = here.states(cars)
    gained = (1 - math.exp(-2 * DRAG)) / DRAG
    assert [s.velocity.z for s in (plain, boosted, reversing)] == pytest.approx(
        [THRUST * gained, 45 * gained, -12 * gained], rel=0.005
    )
    assert [right.velocity.x, left.velocity.x] == pytest.approx([-25 / 3.2, 12.5 / 3.2], rel=0.01)
    assert [s.angular_velocity.y for s in (turning, tight)] == pytest.approx(
        [-0.8, 1.6 * 1.6], rel=0.01
    )
    assert here.state(braking).speed == pytest.approx(100 * math.exp(-2 * 1.7), rel=0.02)
    assert boosted.vehicle.turbo == pytest.approx(1 / 3, abs=0.01)


def test_a_model_sets_its_own_ride_height_and_a_strong_field_raises_it(near_site):
    here = floored(near_site)
    here.world.add_field(jounce.Panel(20, 20, position=(100, 50, 0), strength=4))
    here.world.define_vehicle(
        "tall", hover={"ride_height": 4, "mass": 9000, "hull": {"size": (3, 1, 8)}}
    )
    tall, lifted = here.spawn((0, 3, 0), "tall"), here.spawn((100, 52, 0), "hover")
    here.step(400)
    # Its lift is strength * (2 * ride height / clearance - 1)^2.
    assert here.positions([tall, lifted])[:, 1] == pytest.approx([4, 52], abs=0.005)


def test_a_car_circles_a_small_planet(site):
    here = site()
    here.world.add_field(jounce.Sphere(40, position=here.origin))
    car = here.spawn((0, 41.5, 0), "hover", velocity=(0, 0, 8))
    car.control(throttle=8 * DRAG / THRUST)
    states = here.follow(car, 2100, 30)
    places = np.array([state.position for state in states])
    assert np.unwrap(np.arctan2(places[:, 2], places[:, 1]))[-1] > 2 * math.pi
    assert np.linalg.norm(places, axis=1) == pytest.approx(41.5, abs=0.1)
    for state, place in zip(states, places, strict=True):
        assert matrix(state.orientation)[:, 1] @ place / 41.5 > 0.995


@pytest.mark.parametrize("kind", ["tube", "ribbon"])
def test_a_car_laps_a_loop_of_fifty_metres_at_a_hundred_a_second(site, kind):
    here = site()
    points = circle(50, 16, "yz") * (1, -1, 1) + here.origin
    wall = 55 if kind == "tube" else 50
    here.world.add_field(
        jounce.Tube(points, 5, closed=True)
        if kind == "tube"
        else jounce.Ribbon(points, 10, closed=True)
    )
    car = here.spawn((0, RIDE - wall, 0), "hover", velocity=(0, 0, 100))
    car.control(throttle=0.85)
    states = here.follow(car, 720, 2)
    places = np.array([state.position for state in states])
    clearance = wall - np.hypot(places[:, 1], places[:, 2])
    assert np.unwrap(np.arctan2(places[:, 2], -places[:, 1]))[-1] > 3 * 2 * math.pi
    assert clearance.min() > 0.3
    assert clearance.max() < RIDE
    assert abs(places[:, 0]).max() < 0.5
    assert min(state.speed for state in states) > 95
    assert not any(state.vehicle.hull_contacts for state in states[60:])


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_car_rides_a_wall_and_a_ceiling(near_site, degrees):
    here = near_site()
    tilt = turn((0, 0, 1), degrees)
    here.world.add_field(jounce.Panel(30, 400, orientation=tilt))
    up = matrix(tilt)[:, 1]
    car = here.spawn(2 * up, "hover", orientation=tilt)
    car.control(throttle=0.3)
    here.step(240)
    state = here.state(car)
    assert state.position[:2] == pytest.approx(RIDE * up[:2], abs=0.02)
    assert state.position.z > 40


def pursue(here, car, dense, until):
    """Steers along a curve at about 40 m/s. Returns where the car was."""
    places = []
    for _ in range(400):
        state = here.state(car)
        places.append(state.position)
        if until(state.position):
            return np.array(places)
        axes = matrix(state.orientation)
        aim = nearest_on(dense, [state.position + 20 * axes[:, 2]])[0][0] - state.position
        car.control(
            throttle=0.32, steer=np.clip(-4 * math.atan2(aim @ axes[:, 0], aim @ axes[:, 2]), -1, 1)
        )
        here.step(4)
    raise AssertionError(f"it got as far as {places[-1]}")


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("kind", ["tubes", "ribbons"])
def test_a_car_takes_either_branch_of_a_split_at_its_ride_height(near_site, kind, side):
    here = near_site()
    make = (lambda p: jounce.Tube(p, 12)) if kind == "tubes" else (lambda p: jounce.Ribbon(p, 14))
    here.world.add_field(jounce.Track([make(fork(1)), make(fork(-1))], range=20))
    floor = -12 if kind == "tubes" else 0
    car = here.spawn((0, floor + RIDE, 5), "hover", velocity=(0, 0, 30))
    dense = curve(fork(side), closed=False, each=40)
    places = pursue(here, car, dense, lambda place: place.z > 280)
    heights = (
        12 - np.linalg.norm(places - nearest_on(dense, places)[0], axis=1)
        if kind == "tubes"
        else places[:, 1]
    )
    assert heights == pytest.approx(RIDE, rel=0.1)
    assert places[-1][0] * side > 50


def test_where_a_track_crosses_over_itself_a_car_stays_on_its_own_level(near_site):
    here = near_site()
    bend = [
        (60 - 60 * math.cos(a), 5 * a / 4.71, 60 + 60 * math.sin(a))
        for a in np.linspace(0, 1.5 * math.pi, 10)
    ]
    points = [
        (0, 0, -100),
        (0, 0, -50),
        (0, 0, 0),
        *bend,
        (20, 5, 0),
        (-20, 5, 0),
        (-60, 5, 0),
        (-100, 5, 0),
    ]
    here.world.add_field(jounce.Ribbon(points, 24))
    # Off the centre line, where the other level's centre line is the nearer one.
    lower = here.spawn((9, RIDE, -40), "hover", velocity=(0, 0, 30))
    upper = here.spawn(
        (35, 5 + RIDE, 9), "hover", orientation=turn((0, 1, 0), -90), velocity=(-30, 0, 0)
    )
    here.step(30)
    for _ in range(40):
        here.step(3)
        below, above = here.states([lower, upper])
        assert 0 < below.position.y < 2.5
        assert above.position.y > 5
        for state in below, above:
            assert state.vehicle.hover.clearance == pytest.approx(RIDE, abs=0.3)
    assert below.position.z > 14
    assert above.position.x < -14


@pytest.mark.parametrize("crowded", [False, True])
def test_a_car_at_150_aimed_at_a_tunnel_wall_stays_inside(site, crowded):
    here = site()
    here.world.add_field(jounce.Tube(np.array([(0, 0, -2000), (0, 0, 2000)]) + here.origin, 6))
    cars = []
    for i, orientation in enumerate(random_turns(2, 24)):
        forward = matrix(orientation)[:, 2]
        place = np.array([0, 0, 30 * i - 400])
        cars.append(here.spawn(place, "hover", orientation=orientation, velocity=150 * forward))
        if crowded:
            cars.append(
                here.spawn(
                    place + 4.2 * matrix(orientation)[:, 1],
                    "hover",
                    orientation=orientation,
                    velocity=150 * forward,
                )
            )
    for _ in range(90):
        here.step(1)
        assert np.linalg.norm(here.positions(cars)[:, :2], axis=1).max() < 6


def test_a_thin_panel_stops_a_fast_car(near_site):
    here = near_site(gravity=(0, 0, 0))
    here.world.add_field(
        jounce.Panel(
            400, 400, position=(0, 0, 20), orientation=turn((1, 0, 0), 90), range=1, gravity=0
        )
    )
    cars = [
        here.spawn((15 * i - 100, 0, 0.31 * i), "hover", orientation=q, velocity=(0, 0, 150))
        for i, q in enumerate(random_turns(3, 12))
    ]
    for _ in range(20):
        here.step(1)
        assert here.positions(cars)[:, 2].max() < 20


def test_cars_ease_away_from_walls_and_from_each_other(near_site):
    here = floored(near_site)
    here.world.add_field(jounce.Box((2, 20, 20), position=(-3, 0, 0), gravity=0))
    by_wall = here.spawn((0, RIDE, 0), "hover")
    one, other = (here.spawn((x, RIDE, 0), "hover") for x in (100, 102.3))
    for _ in range(30):
        here.step(4)
        assert not any(state.vehicle.hull_contacts for state in here.states([by_wall, one, other]))
    assert here.state(by_wall).position.x > 0.5
    left, right = here.positions([one, other])[:, 0]
    assert right - left > 2.9
    assert left + right == pytest.approx(202.3, abs=0.01)


def test_a_hover_car_collides_with_props_cars_and_cliffs(client, near_site):
    here = near_site(terrain(lambda x, z: 12.0 * (z > 60), 64, 96))
    crate = here.prop(client.box(2.4), (10, 1.2, 30), mass=300)
    here.world.define_vehicle("van", {"hull": {"size": (1.8, 2, 4)}})
    van = here.stand(25, 30, "van")
    cars = [here.spawn((x, RIDE, 20), "hover", velocity=(0, 0, 40)) for x in (10, 25, 45)]
    here.step(30)
    assert here.state(crate).velocity.z > 12
    assert here.state(van).velocity.z > 8
    here.step(90)
    assert here.state(cars[2]).position.z < 61


def test_a_moving_field_carries_what_rides_on_it(client, site):
    here = site()
    deck = here.world.add_field(jounce.Panel(30, 30, position=here.origin, solid=True))
    car = here.spawn((8, RIDE, 0), "hover")
    crate = here.prop(client.box(1), (0, 0.5, 8))
    parked = here.spawn((-8, RIDE_HEIGHT, 0))
    parked.control(brake=1)
    here.step(30)
    here.world.move_field(deck, velocity=(1, 0.5, 2))
    here.step(240)
    for state, start in zip(
        here.states([car, crate, parked]),
        [(8, RIDE, 0), (0, 0.5, 8), (-8, RIDE_HEIGHT, 0)],
        strict=True,
    ):
        assert state.velocity == pytest.approx((1, 0.5, 2), abs=0.02)
        assert np.subtract(state.position, (4, 2, 8)) == pytest.approx(start, abs=0.45)
    here.world.remove_field(deck)
    here.step(60)
    assert here.state(crate).velocity.y == pytest.approx(0.5 - G, abs=0.05)


def test_a_turning_field_turns_its_rider(near_site):
    here = near_site()
    deck = here.world.add_field(jounce.Cylinder(30, 2, position=(0, -1, 0)))
    car = here.spawn((10, RIDE, 0), "hover")
    here.step(5)
    here.world.move_field(deck, angular_velocity=(0, math.pi / 8, 0))
    here.step(240)
    state = here.state(car)
    assert state.position == pytest.approx((0, RIDE, -10), abs=0.2)
    assert matrix(state.orientation)[0, 2] > 0.99


def test_a_solid_field_holds_every_kind_of_body_and_another_does_not(client, site):
    here = site(sleeping=True)
    floor = here.world.add_field(jounce.Floor(here.origin[1], solid=True))
    here.world.add_field(jounce.Floor(here.origin[1] + 1))
    shapes = [client.box(1), client.sphere(0.5), client.voxelize(solids.box((1, 1, 1)))]
    bodies = [
        here.prop(shape, (3 * i, 3, 0), velocity=(0, -60 * i, 0)) for i, shape in enumerate(shapes)
    ]
    bodies.append(here.prop(client.capsule(0.5, 3), (12, 3, 0), orientation=turn((0, 0, 1), 90)))
    car = here.spawn((30, 1.5, 0))
    here.step(200)
    assert here.positions([*bodies, car])[:, 1] == pytest.approx(
        [0.5] * 4 + [RIDE_HEIGHT], abs=0.003
    )
    assert all(state.asleep for state in here.states(bodies))
    car.control(throttle=1)
    here.step(60)
    assert here.state(car).speed == pytest.approx(7000 / 1200 - 0.012 * G, rel=0.02)
    here.world.remove_field(floor)
    here.step(30)
    assert here.positions(bodies)[:, 1].max() < -0.5


def test_distant_cars_ride_alike_and_change_level_without_a_jump(client):
    worlds = [
        client.create_world(f"detail {d}", hills(256), paused=True, detail_distance=d)
        for d in (0, 30)
    ]
    cars = [
        world.spawn_vehicle("hover", (128, 0, 10), velocity=(0, 0, 15), on_ground=True)
        for world in worlds
    ]
    worlds[1].set_viewers([(128, 0, 70), (128, 0, 170)])
    paths = []
    for world, car in zip(worlds, cars, strict=True):
        car.control(throttle=0.12)
        paths.append([world.step(1) and car.state() for _ in range(720)])
    levels = np.array([state.vehicle.hover.distant for state in paths[1]])
    changes = np.flatnonzero(np.diff(levels))
    assert len(changes) >= 3
    assert not any(state.vehicle.hover.distant for state in paths[0])
    full, mixed = (np.array([state.velocity for state in path]) for path in paths)
    roughest = np.linalg.norm(np.diff(full, axis=0), axis=1).max()
    assert np.linalg.norm(np.diff(mixed, axis=0), axis=1)[changes].max() <= roughest
    assert max(math.dist(a.position, b.position) for a, b in zip(*paths, strict=True)) < 1.5


def test_hover_worlds_repeat_with_their_viewers(client):
    def history(name, viewer):
        world = client.create_world(name, hills(), paused=True, detail_distance=20)
        world.add_field(jounce.Sphere(6, position=(50, 3, 60), velocity=(1, 0, 0)))
        cars = [
            world.spawn_vehicle("hover", (40 + 3 * (i % 8), 0, 30 + 5 * (i // 8)), on_ground=True)
            for i in range(40)
        ]
        world.control(cars, throttle=0.5, steer=np.sin(np.arange(40)))
        world.step(30)
        world.set_viewers([viewer])
        return [world.step(40) and world.state_hash() for _ in range(3)]

    assert history("one", (50, 0, 50)) == history("two", (50, 0, 50)) != history("three", (0, 0, 0))


@pytest.mark.timeout(3600)  # the full count takes ten minutes on two cores
def test_bots_lap_the_example_circuit_and_none_escapes():
    spec = importlib.util.spec_from_file_location("race", ROOT / "clients/python/examples/race.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    with Daemon(example.CIRCUIT) as daemon, daemon.connect() as client:
        world = client.world("circuit")
        world.pause()
        world.body(1 << 24).remove()
        race = example.Race(world, 1000 if FULL else 24)
        lap = len(race.route.lap) * example.NODE_SPACING
        snapshots = world.snapshots(timeout=60)
        tick = start = world.info().tick
        on_detour = 0
        while race.laps.min() < (3 if FULL else 1):
            assert tick - start < (3 if FULL else 1) * lap / 60 * 60, race.laps.min()
            places = race.drive(next(s for s in snapshots if s.tick == tick).bodies)
            clearance = world.query_fields(places).clearance
            # A pile-up may press a car into the wall. Two metres behind it, it would be lost.
            assert np.isfinite(clearance).all()
            assert clearance.min() > -1
            on_detour += (places[:, 2] > 1350).sum()
            tick = world.step(6)
        assert on_detour > 0
        print(f"the last bot averaged {race.laps.min() * lap / (tick - start) * 60:.1f} m/s")
        assert world.info().dropped_pairs == 0
