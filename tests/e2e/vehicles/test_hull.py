"""The hull against the terrain, by each gatherer."""

import math

import numpy as np
import pytest

import jounce
from daemon import FULL
from scenes import (
    HULL,
    RIDE_HEIGHT,
    TICK,
    G,
    flat,
    hull_corners,
    matrix,
    random_turns,
    terrain,
    turn,
)

ROOF = turn((0, 0, 1), 180)
INERT = {"self_righting": {"automatic": False}, "drag": 0}


def deepest_corner(ground, state):
    return max(ground.height_at(x, z) - y for x, y, z in hull_corners(state))


@pytest.mark.parametrize("cell", [0.5, 1, 4])
def test_a_drop_at_80_metres_a_second_never_passes_through(hull_site, cell):
    ground = flat(240, 280, cell)
    here = hull_site(ground)
    here.world.define_vehicle("inert", INERT)
    turns = [(0, 0, 0, 1), ROOF, *random_turns(1, 14 if FULL else 4)]
    velocities = [(0, -80, 0), (0, 0, 80), (0, -56.6, 56.6)]
    cars = [
        here.spawn((120.3, 10, 80.1), "inert", orientation=q, velocity=v, meets=0)
        for q in turns
        for v in velocities
    ]
    for _ in range(120):
        here.step(1)
        for state in here.states(cars):
            assert hull_corners(state)[:, 1].min() > -0.01
            assert state.speed < 82


@pytest.mark.parametrize("cell", [0.25, 0.5])
def test_a_spike_one_cell_wide_holds_up_the_hull(hull_site, cell):
    heights = np.zeros((41, 41))
    heights[20, 20] = 0.6
    here = hull_site(jounce.Heightmap(heights, cell))
    car = here.spawn((20 * cell, 1.5, 20 * cell))
    states = here.follow(car, 120, every=4)
    for state in states:
        tip = matrix(state.orientation).T @ np.subtract((20 * cell, 0.6, 20 * cell), state.position)
        assert tip[1] < -HULL[1] + 0.01
    assert states[-1].vehicle.hull_contacts >= 1
    assert states[-1].position.y == pytest.approx(0.6 + HULL[1], abs=0.02)


@pytest.mark.parametrize("speed", [10, 60])
def test_a_spike_between_the_wheels_is_felt_at_speed(hull_site, speed):
    heights = np.zeros((257, 33))
    heights[40, 16] = 0.5
    here = hull_site(jounce.Heightmap(heights, 0.5))
    over = here.stand(8.1, 10, velocity=(0, 0, speed))
    beside = here.stand(11, 10, velocity=(0, 0, speed))
    here.step(round(12 / speed / TICK))
    assert math.dist(here.state(over).velocity, here.state(beside).velocity) > 0.2 * speed
    assert here.state(beside).position.y == pytest.approx(RIDE_HEIGHT, abs=0.002)


@pytest.mark.parametrize("cell", [0.5, 1, 4])
def test_a_car_at_80_metres_a_second_stops_at_a_cliff(hull_site, cell):
    ground = terrain(lambda x, z: np.where(z > 40, 20, 0), 64, 64, cell)
    here = hull_site(ground)
    cars = [here.stand(8 + 9.1 * i, 20 + i / 3, velocity=(0, 0, 80)) for i in range(4)]
    for car in cars:
        car.control(throttle=1)
    for _ in range(120):
        here.step(1)
        for state in here.states(cars):
            assert state.position.y < 3
            assert state.position.z < 40 + cell / 2
    for state in here.states(cars):
        assert state.speed < 3
        assert state.position.z > 35


@pytest.mark.parametrize("degrees", [10, 30, 45, 70])
def test_a_cliff_met_at_an_angle_is_never_entered(hull_site, degrees):
    ground = terrain(lambda x, z: np.where(z > 100, 20, 0), 256, 128)
    here = hull_site(ground)
    heading = turn((0, 1, 0), degrees)
    car = here.stand(20, 90, orientation=heading, velocity=matrix(heading) @ (0, 0, 80))
    for state in here.follow(car, 90):
        assert (hull_corners(state)[:, 2] - hull_corners(state)[:, 1] / 20).max() < 100.15
        assert state.position.y < 10
        assert state.speed < 80.1


@pytest.mark.parametrize("degrees", [0, 24, 45, -45])
def test_a_thin_wall_at_any_angle_to_the_grid_stops_150_metres_a_second(hull_site, degrees):
    heading = turn((0, 1, 0), degrees)
    across, _, towards = matrix(heading).T

    def past(x, z):
        return (x - 64) * towards[0] + (z - 64) * towards[2]

    here = hull_site(terrain(lambda x, z: 20 * (abs(past(x, z)) < 0.4), 128, 128, cell=0.5))
    places = [64 - (12 + i / 2) * towards + 2.3 * i * across for i in range(6)]
    cars = [here.stand(x, z, orientation=heading, velocity=150 * towards) for x, _, z in places]
    for _ in range(30):
        here.step(1)
        for state in here.states(cars):
            assert past(state.position.x, state.position.z) < -0.5
            assert state.position.y < 10


def test_a_hull_rests_across_a_ridge_that_no_corner_touches(hull_site):
    here = hull_site(terrain(lambda x, z: np.where(z == 32, 2, 0), cell=8))
    here.world.define_vehicle("inert", {**INERT, "center_of_mass": (0, 0.7, 0)})
    # The centre of mass hangs under the ridge, so the balance is stable.
    car = here.spawn((35, 2.6, 32), "inert", orientation=ROOF)
    here.step(180)
    state = here.state(car)
    assert state.position == pytest.approx((35, 2 + HULL[1], 32), abs=0.01)
    assert state.vehicle.hull_contacts == 2


def test_a_frictionless_hull_crosses_cells_without_catching(hull_site):
    here = hull_site(flat(160, 160, 0.7))
    here.world.define_vehicle("puck", {**INERT, "hull": {"friction": 0}})
    car = here.spawn((10, 0.5, 10), "puck", orientation=ROOF, velocity=(36, 0, 48))
    states = here.follow(car, 120)
    assert max(abs(state.velocity.y) for state in states) < 0.05
    assert states[-1].velocity == pytest.approx((36, 0, 48), abs=0.01)


@pytest.mark.parametrize(("degrees", "slides"), [(20, False), (35, True)])
def test_hull_friction_is_the_geometric_mean(hull_site, degrees, slides):
    angle = math.radians(degrees)
    here = hull_site(terrain(lambda x, z: z * math.tan(angle), friction=0.5))
    here.world.define_vehicle("sled", {**INERT, "hull": {"friction": 0.4}})
    normal = np.array([0, math.cos(angle), -math.sin(angle)])
    place = np.array([32, 50 * math.tan(angle), 50]) + HULL[1] * normal
    car = here.spawn(place, "sled", orientation=turn((1, 0, 0), 180 - degrees))
    here.step(120)
    expected = G * (math.sin(angle) - math.sqrt(0.2) * math.cos(angle)) * 2
    assert (expected > 0) == slides
    assert here.state(car).speed == pytest.approx(max(expected, 0), rel=0.03, abs=1e-3)


def test_a_bouncy_hull_rebounds_to_restitution_squared(hull_site):
    here = hull_site(flat())
    here.world.define_vehicle("ball", {**INERT, "hull": {"restitution": 0.8}})
    car = here.spawn((32, 3.5, 32), "ball", orientation=ROOF)
    heights = [state.position.y - HULL[1] for state in here.follow(car, 110)]
    assert max(heights[55:]) == pytest.approx(3 * 0.8**2, rel=0.05)


@pytest.mark.parametrize("depth", [0, 0.4, 3])
def test_a_car_spawned_in_the_ground_rises_gently(hull_site, depth):
    here = hull_site(flat())
    car = here.spawn((32, -depth, 32))
    states = here.follow(car, 240, every=4)
    assert max(state.position.y for state in states) < RIDE_HEIGHT + 0.5
    assert states[-1].position.y == pytest.approx(RIDE_HEIGHT, abs=0.005)


def test_seeded_crashes_on_rough_ground_stay_above_it_and_come_to_rest(hull_site):
    random = np.random.default_rng(2)
    z, x = np.mgrid[0:129, 0:129]
    bowl = ((x - 64) ** 2 + (z - 64) ** 2) / 100
    ground = jounce.Heightmap(bowl + random.uniform(0, 0.8, bowl.shape))
    here = hull_site(ground)
    cars = []
    here.world.define_vehicle("inert", INERT)
    for q in random_turns(3, 32 if FULL else 8):
        cars.append(
            here.spawn(
                random.uniform((54, 6, 54), (74, 9, 74)),
                "inert",
                orientation=q,
                velocity=random.uniform((-12, -40, -12), (12, 0, 12)),
                angular_velocity=random.uniform(-6, 6, 3),
            )
        )
        cars[-1].control(brake=1)
    for _ in range(200):
        here.step(3)
        assert max(deepest_corner(ground, state) for state in here.states(cars)) < 0.15
    states = here.states(cars)
    assert max(deepest_corner(ground, state) for state in states) < 0.01
    assert max(state.speed for state in states) < 0.05
