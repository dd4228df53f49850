"""Fast bodies against thin ones, and vehicles against everything."""

import math

import numpy as np
import pytest

import solids
from daemon import FULL
from scenes import MASS, RIDE_HEIGHT, G, flat, matrix, random_turns, terrain, turn, uprightness

BACKWARDS = turn((0, 1, 0), 180)


def bullets(client):
    return [
        client.box(0.2),
        client.sphere(0.1),
        client.capsule(0.05, 0.2),
        client.voxelize(solids.box((0.2, 0.2, 0.2))),
        client.voxelize(solids.torus(0.07, 0.03)),
    ]


def shoot(client, here, spin):
    """Each kind at 150 m/s towards x = 20, from every phase of a tick, some at a slant."""
    count = 20 if FULL else 8
    random = np.random.default_rng(3)
    turns = iter(random_turns(4, 5 * count))
    shots = []
    for shape in bullets(client):
        for i in range(count):
            slant = random.uniform(-0.5, 0.5) * (i % 2)
            start = 19.7 - 2.5 * random.uniform(0, 2)
            shots.append(
                here.prop(
                    shape,
                    (start, 5 + random.uniform(-1, 1), 16 - math.tan(slant) * (20 - start)),
                    orientation=next(turns) if i > 0 else None,
                    velocity=(150 * math.cos(slant), 0, 150 * math.sin(slant)),
                    angular_velocity=random.uniform(-1, 1, 3) * spin,
                    meets=2,
                )
            )
    return shots


@pytest.mark.parametrize("spin", [0, 30])
@pytest.mark.parametrize("wall", ["box", "mesh", "terrain"])
def test_a_small_fast_body_stops_at_a_thin_wall(client, site, wall, spin):
    if wall == "terrain":
        here = site(terrain(lambda x, z: 10.0 * (abs(x - 20.25) < 0.01), 32, 32, 0.25))
    else:
        here = site()
        size = (0.1, 8, 8)
        shape = client.box(size) if wall == "box" else client.voxelize(solids.box(size))
        here.prop(shape, (20.15, 5, 16), static=True, layers=2)
    shots = shoot(client, here, spin)
    for _ in range(4):
        here.step(1)
        assert here.positions(shots)[:, 0].max() < 20.15
    assert max(state.velocity.x for state in here.states(shots)) < 3


def test_a_fast_body_that_just_misses_is_not_turned_aside(client, near_site):
    here = near_site(gravity=(0, 0, 0))
    posts = [client.box(1), client.sphere(0.5), client.voxelize(solids.box((1, 1, 1)))]
    shots = []
    for i, post in enumerate(posts):
        here.prop(post, (0, 0, 10 * i), static=True, layers=2)
        for shape in bullets(client):
            for start in -1, -1.9, -2.7:
                shots.append(here.prop(shape, (start, 0.61, 10 * i), velocity=(150, 0, 0), meets=2))
    here.step(4)
    for state in here.states(shots):
        assert state.velocity == pytest.approx((150, 0, 0), abs=0.01)


def mesh_car(client, world):
    body = solids.join(
        solids.box((1.8, 0.6, 4), (0, -0.2, 0)), solids.box((1.5, 0.6, 1.8), (0, 0.2, -0.3))
    )
    world.define_vehicle("mesh", {"hull": {"mesh": client.voxelize(body)}})
    return "mesh"


@pytest.mark.parametrize("model", ["car", "mesh"])
def test_cars_meeting_head_on_do_not_pass_through(client, site, model):
    here = site(flat(128, 64))
    mesh_car(client, here.world)
    couples = [
        (
            here.stand(10 + 12 * i, 25, model, velocity=(0, 0, 80)),
            here.stand(
                10 + 12 * i + 0.1 * i,
                33 + 0.3 * i,
                model,
                orientation=BACKWARDS,
                velocity=(0, 0, -80),
            ),
        )
        for i in range(9)
    ]
    for _ in range(5):
        here.step(1)
        for couple in couples:
            one, other = here.states(couple)
            assert other.position.z - one.position.z > 3.3
    for couple in couples:
        one, other = here.states(couple)
        assert abs(one.velocity.z + other.velocity.z) < 1
        assert one.velocity.z < 40


def test_a_rammed_crate_shares_the_momentum_and_is_not_pushed_through_a_wall(client, site):
    here = site(flat(64, 64, friction=0))
    car = here.stand(10, 10, velocity=(0, 0, 20))
    crate = here.prop(client.box(1.4), (10, 0.7, 14), mass=400)
    pinned = []
    for i in range(5):
        x = 20 + 8 * i
        here.stand(x, 10 - 0.13 * i, velocity=(0, 0, 40))
        pinned.append(here.prop(client.box((1, 1.4, 0.3)), (x, 0.7, 14), mass=100))
        here.prop(client.box((6, 4, 0.1)), (x, 2, 14.3), static=True)
    here.step(20)
    one, other = here.states([car, crate])
    assert MASS * one.velocity.z + 400 * other.velocity.z == pytest.approx(MASS * 20, rel=0.01)
    assert other.velocity.z >= one.velocity.z - 0.1
    assert here.positions(pinned)[:, 2].max() < 14.3


@pytest.mark.parametrize("floor", ["box", "mesh"])
def test_a_car_drives_on_a_static_body_as_on_terrain(client, site, floor):
    size = (60, 6, 60)
    shape = client.box(size) if floor == "box" else client.voxelize(solids.box(size))
    on_body, on_terrain = site(), site(flat(60, 60))
    on_body.prop(shape, (30, -3, 30), static=True, friction=1)
    ends = []
    for here in on_body, on_terrain:
        car = here.spawn((40, RIDE_HEIGHT, 15))
        car.control(throttle=0.7, steer=0.3)
        here.step(180)
        ends.append(here.state(car))
    assert ends[1].speed > 8
    assert math.dist(ends[0].position, ends[1].position) < 0.05


def test_a_car_drives_up_a_static_ramp_and_over_a_plank(client, site):
    here = site(flat(32, 96))
    angle = math.radians(12)
    top = np.array([16, 6 * math.sin(angle), 40 + 6 * math.cos(angle)])
    here.prop(
        client.box((6, 0.2, 12)),
        top - (0, 0.1, 0),
        orientation=turn((1, 0, 0), -12),
        static=True,
        friction=1,
    )
    plank = here.prop(client.box((4, 0.1, 1)), (16, 0.05, 20), mass=25)
    car = here.stand(16, 12, velocity=(0, 0, 6))
    car.control(throttle=0.3)
    path = here.follow(car, 270, 3)
    assert max(s.position.y for s in path if s.position.z < 30) > RIDE_HEIGHT + 0.02
    assert math.dist(here.state(plank).position, (16, 0.05, 20)) < 0.3
    climbing = [s for s in path if 45 < s.position.z < 49]
    assert climbing
    for state in climbing:
        assert matrix(state.orientation)[1, 2] == pytest.approx(math.sin(angle), abs=0.03)


def test_wheels_push_back_on_what_they_stand_on(client, site):
    here = site(flat(32, 64, friction=0))
    raft = here.prop(client.box((4, 0.3, 24)), (16, 0.15, 32), mass=2400, friction=1)
    car = here.spawn((16, 0.3 + RIDE_HEIGHT, 26))
    car.control(throttle=0.5)
    here.step(90)
    forward, backward = (state.velocity.z for state in here.states([car, raft]))
    assert forward > 3
    assert 2400 * backward == pytest.approx(-MASS * forward, rel=0.01)


def test_a_cars_weight_tips_a_seesaw(client, near_site):
    here = near_site(flat(32, 32))
    here.prop(client.capsule(0.25, 5), (16, 0.25, 16), orientation=turn((0, 0, 1), 90), static=True)
    board = here.prop(client.box((3, 0.1, 12)), (16, 0.55, 16), mass=300, friction=1)
    car = here.spawn((16, 0.6 + RIDE_HEIGHT, 19))
    car.control(brake=1)
    here.step(240)
    far_end = here.state(board).position + matrix(here.state(board).orientation) @ (0, -0.05, 6)
    assert far_end[1] == pytest.approx(0, abs=0.02)
    assert sum(w.load for w in here.state(car).vehicle.wheels) == pytest.approx(MASS * G, rel=0.02)


@pytest.mark.parametrize("mass", [5, 30])
def test_a_car_parked_on_light_planks_comes_to_rest(client, near_site, mass):
    here = near_site(flat(32, 32))
    for z in 14.65, 17.35:
        here.prop(client.box((2.4, 0.2, 0.8)), (16, 0.1, z), mass=mass, friction=1)
    car = here.spawn((16, 0.25 + RIDE_HEIGHT, 16))
    car.control(brake=1)
    here.step(300)
    for state in here.follow(car, 60, 5):
        assert state.speed < 0.01
        assert state.position == pytest.approx((16, 0.2 + RIDE_HEIGHT, 16), abs=0.05)


def test_a_mesh_hull_lies_on_its_own_roof_and_rights_itself(client, site):
    here = site(flat())
    world = here.world
    wedge = solids.join(
        solids.box((1.8, 0.6, 4), (0, -0.2, 0)), solids.box((1.4, 1.2, 2.4), (0, 0.1, 0))
    )
    hull = {"mesh": client.voxelize(wedge, scale=100), "mesh_scale": 0.01}
    world.define_vehicle("van", {"hull": hull, "self_righting": {"automatic": False}})
    van = here.spawn((32, 1, 32), "van", orientation=turn((0, 0, 1), 180))
    here.step(120)
    state = here.state(van)
    assert state.position.y == pytest.approx(0.7, abs=0.005)
    assert state.vehicle.hull_contacts >= 3
    van.control(self_right=True)
    here.step(240)
    assert uprightness(here.state(van)) > 0.99
