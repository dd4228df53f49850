"""Many bodies at rest on each other, and sleep."""

import math

import numpy as np
import pytest

import solids
from daemon import FULL
from scenes import flat, matrix, random_turns, turn, uprightness
from shapes import KINDS, cube


def stack(here, shape, count, x=8, z=8, **options):
    return [here.prop(shape, (x, 0.5 + i, z), **options) for i in range(count)]


@KINDS
@pytest.mark.parametrize("askew", [0, 1], ids=["aligned", "askew"])
def test_a_stack_of_ten_settles_and_stays(client, site, kind, askew):
    here = site(flat(16, 16))
    shape = cube(client, kind)
    shifts = np.random.default_rng(1).uniform(-1, 1, (10, 3)) * askew
    boxes = [
        here.prop(
            shape, (8 + 0.03 * x, 0.5 + i, 8 + 0.03 * z), orientation=turn((0, 1, 0), 10 * yaw)
        )
        for i, (x, z, yaw) in enumerate(shifts)
    ]
    start = here.positions(boxes)
    here.step(120)
    settled = here.positions(boxes)
    assert np.linalg.norm(settled - start, axis=1).max() < 0.03
    for _ in range(60 if FULL else 4):
        here.step(61)
        assert np.linalg.norm(here.positions(boxes) - settled, axis=1).max() < 0.005


def test_a_pyramid_of_twenty_rows_stands(client, near_site):
    here = near_site(flat(32, 16))
    shape = client.box(1)
    boxes = [
        here.prop(shape, (4 + i + row / 2, 0.5 + row, 8))
        for row in range(20)
        for i in range(20 - row)
    ]
    start = here.positions(boxes)
    here.step(1200 if FULL else 240)
    moved = abs(here.positions(boxes) - start).max(axis=0)
    assert moved[1] < 0.05
    assert max(moved[0], moved[2]) < 0.02
    assert max(state.speed for state in here.states(boxes)) < 0.005


@KINDS
def test_a_box_a_hundred_times_heavier_hardly_sinks_into_a_light_one(client, site, kind):
    here = site(flat(16, 16))
    light = here.prop(cube(client, kind), (8, 0.5, 8), mass=10)
    heavy = here.prop(cube(client, kind), (8, 1.5, 8), mass=1000)
    here.step(300)
    for state in here.follow(heavy, 120, 10):
        assert math.dist(state.position, (8, 1.5, 8)) < 0.05
    assert math.dist(here.state(light).position, (8, 0.5, 8)) < 0.05


@pytest.mark.parametrize("static", [True, False])
def test_a_ball_stays_inside_a_voxelized_bowl(client, site, static):
    here = site(flat(16, 16))
    bowl = here.prop(client.voxelize(solids.bowl(1, 0.06)), (8, 1, 8), static=static)
    ball = here.prop(client.sphere(0.15), (8.4, 1.2, 8), velocity=(0, -2, 1), mass=2)
    for _ in range(60):
        here.step(5)
        state = here.state(bowl)
        inside = matrix(state.orientation).T @ np.subtract(
            here.state(ball).position, state.position
        )
        assert np.linalg.norm(inside) < 0.94 - 0.15 + 0.01
    assert inside[1] < -0.3


@pytest.mark.parametrize("speed", [0, 12])
def test_two_linked_rings_stay_linked(client, site, speed):
    here = site()
    ring = client.voxelize(solids.torus(0.5, 0.07))
    here.prop(ring, (0, 0, 0), orientation=turn((1, 0, 0), 90), static=True)
    hanging = here.prop(
        ring, (0, -0.5, 0), orientation=turn((0, 0, 1), 90), velocity=(speed / 4, -speed, speed / 3)
    )
    lowest = 0
    for state in here.follow(hanging, 300, 3):
        # Linked rings are never further apart than when their tubes touch.
        assert np.linalg.norm(state.position) < 2 * (0.5 - 0.07) + 0.03
        lowest = min(lowest, state.position.y)
    assert lowest < -0.84


def torus_distance(points):
    return np.hypot(np.hypot(points[:, 0], points[:, 2]) - 0.37, points[:, 1]) - 0.13


def bowl_distance(points):
    return np.maximum(abs(np.linalg.norm(points, axis=1) - 0.46) - 0.04, points[:, 1])


def l_distance(points):
    bars = [((0.325, 0, 0), (0.5, 0.175, 0.175)), ((0, 0.325, 0), (0.175, 0.5, 0.175))]
    return np.min([(abs(points - center) - extent).max(axis=1) for center, extent in bars], axis=0)


def surface_points(mesh, count=6000):
    """Spread by area, with every vertex: nothing to do with the server's particles."""
    vertices, triangles = mesh
    corners = vertices[triangles]
    areas = np.linalg.norm(
        np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
    )
    random = np.random.default_rng(0)
    chosen = corners[random.choice(len(corners), count, p=areas / areas.sum())]
    return np.vstack(
        [vertices, np.einsum("nk,nkd->nd", random.dirichlet([0.3] * 3, count), chosen)]
    )


HEAP_MESHES = [solids.torus(0.37, 0.13), solids.bowl(0.5, 0.08), solids.l_shape(1, 0.35)]


def pour(client, here, count, width, seed):
    """Drops props in layers into a square pit about (8, 8)."""
    for along, across in (0, 2), (2, 0):
        size = np.array([1.0, 40, 1])
        size[along] = width + 2
        for side in -1, 1:
            position = np.array([8.0, 19, 8])
            position[across] += side * (width + 1) / 2
            here.prop(client.box(size), position, static=True)
    shapes = [client.voxelize(mesh) for mesh in HEAP_MESHES]
    across = round(width / 1.5)
    props = []
    for i, orientation in enumerate(random_turns(seed, count)):
        shape = shapes[i % 3]
        place = (np.array([i % across, i // across**2, i // across % across]) + 0.5) * 1.5
        place += (8 - width / 2, 0, 8 - width / 2) - matrix(orientation) @ np.mean(
            shape.bounds, axis=0
        )
        props.append(here.prop(shape, place, orientation=orientation))
    return props


def overlaps(states, width):
    """How deep each prop is in the pit's sides or another prop, by the shapes' own formulas."""
    places = np.array([state.position for state in states])
    points = [surface_points(mesh) for mesh in HEAP_MESHES]
    distances = [torus_distance, bowl_distance, l_distance]
    depths = []
    for i, state in enumerate(states):
        own = points[i % 3] @ matrix(state.orientation).T + state.position
        depths.append(max(-own[:, 1].min(), abs(own[:, ::2] - 8).max() - width / 2))
        for j in np.flatnonzero(np.linalg.norm(places - places[i], axis=1) < 1.8):
            if j != i:
                local = (own - places[j]) @ matrix(states[j].orientation)
                depths[-1] = max(depths[-1], -distances[j % 3](local).min())
    return np.array(depths)


@pytest.mark.timeout(1800)
def test_a_heap_of_concave_props_comes_to_rest_and_none_sinks(client, near_site):
    count, width = (500, 7.5) if FULL else (40, 3)
    here = near_site(flat(16, 16))
    props = pour(client, here, count, width, seed=7)
    here.step(300)
    # The last ring to roll or bowl to rock takes its time, with nothing but contact to slow it.
    for _ in range(40):
        before = here.positions(props)
        here.step(60)
        moved = np.linalg.norm(here.positions(props) - before, axis=1).max()
        if moved < 0.005:
            break
    assert moved < 0.005
    assert overlaps(here.states(props), width).max() < 0.03
    assert here.world.info().dropped_pairs == 0


def test_props_that_start_tangled_come_apart(client, near_site):
    here = near_site(flat(16, 16))
    ring, bowl, bar = map(client.voxelize, HEAP_MESHES)
    props = [
        here.prop(ring, (8, 0.13, 6)),
        here.prop(bowl, (8, 0.5, 8)),
        here.prop(bar, (7.8, 0.3, 8)),
    ]
    here.step(180)
    assert overlaps(here.states(props), 16).max() < 0.03


def test_a_tray_carries_more_boxes_than_there_are_colours(client, near_site):
    here = near_site(flat(32, 32))
    tray = here.prop(client.box((12, 0.4, 12)), (16, 0.2, 16), mass=2000)
    shape = client.box(0.5)
    boxes = [here.prop(shape, (11.5 + i % 10, 0.7, 11.5 + i // 10), mass=20) for i in range(100)]
    here.step(120)
    assert here.positions(boxes)[:, 1] == pytest.approx(0.65, abs=0.005)
    assert max(state.speed for state in here.states([tray, *boxes])) < 0.001


def test_bodies_of_very_different_sizes_meet(client, near_site):
    here = near_site()
    here.prop(client.box((20000, 10, 20000)), (0, -5, 0), static=True)
    bodies, heights, top = [], [], 0
    for size in 200, 20, 2, 0.2, 0.02:
        heights.append(top + size / 2)
        bodies.append(here.prop(client.box(size), (5000, heights[-1], 0)))
        top += size
    here.prop(client.sphere(0.05), (-5000, 3, 0), static=True)
    bodies.append(here.prop(client.box((30, 1, 30)), (-5000, 3.55, 0)))
    here.step(60)
    assert here.positions(bodies)[:, 1] == pytest.approx([*heights, 3.55], abs=0.005)


def test_layers_choose_what_collides(client, near_site):
    here = near_site()
    here.prop(client.box((30, 1, 30)), (0, -0.5, 0), static=True, layers=2, meets=0b101)
    filters = [{}, {"layers": 2}, {"layers": 4, "meets": 2}, {"meets": 1}, {"layers": 0}]
    balls = [here.prop(client.sphere(0.5), (2 * i, 0.5, 0), **f) for i, f in enumerate(filters)]
    here.step(40)
    assert list(here.positions(balls)[:, 1] > 0) == [True, False, True, False, False]


def asleep(here, bodies):
    return [state.asleep for state in here.states(bodies)]


def test_an_island_sleeps_as_one_and_a_hit_wakes_all_of_it_at_once(client, near_site):
    here = near_site(flat(32, 16), sleeping=True)
    struck, apart = stack(here, client.box(1), 5), stack(here, client.box(1), 5, x=20)
    here.step(120)
    assert all(asleep(here, struck + apart))
    resting, before = here.states(apart), here.world.state_hash()
    here.step(10)
    assert here.world.state_hash() == before
    assert all(state.velocity == (0, 0, 0) for state in resting)

    here.prop(client.sphere(0.4), (8, 0.5, 6.8), velocity=(0, 0, 30), mass=1000)
    here.step(1)
    assert not any(asleep(here, struck))
    assert here.state(struck[0]).velocity.z > 5
    here.step(30)
    assert here.states(apart) == resting


@pytest.mark.parametrize("static", [True, False])
def test_sleepers_wake_when_their_support_goes(client, near_site, static):
    here = near_site(flat(16, 16), sleeping=True)
    support = here.prop(client.box(1), (8, 0.5, 8), static=static)
    top = here.prop(client.box(0.8), (8, 1.4, 8))
    here.step(90)
    assert here.state(top).asleep
    support.remove()
    here.step(120)
    assert here.state(top).position.y == pytest.approx(0.4, abs=0.002)
    assert here.state(top).asleep


def test_what_drifts_or_is_thrown_does_not_sleep(client, near_site):
    space = near_site(gravity=(0, 0, 0), sleeping=True)
    drifter = space.prop(client.box(1), (0, 0, 0), velocity=(0.001, 0, 0))
    space.step(600)
    assert space.state(drifter).position.x == pytest.approx(0.01, rel=0.01)
    air = near_site(sleeping=True)
    thrown = air.prop(client.box(1), (0, 0, 0), velocity=(0, 9.81, 0))
    air.step(120)
    assert air.state(thrown).velocity.y == pytest.approx(-9.81, rel=0.001)


def test_a_parked_car_sleeps_until_it_is_driven_and_then_wakes_what_it_hits(client, near_site):
    here = near_site(flat(), sleeping=True)
    car = here.stand(32, 10)
    crate = here.prop(client.box(1), (32, 0.5, 16), mass=30)
    here.step(120)
    assert asleep(here, [car, crate]) == [True, True]
    car.control(steer=0.5)
    here.step(90)
    assert here.state(car).vehicle.steer_angle == pytest.approx(0.3, abs=0.01)
    car.control(throttle=1)
    here.step(120)
    assert here.state(crate).position.z > 18
    assert uprightness(here.state(car)) > 0.95
