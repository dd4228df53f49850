"""How the built-in car, and cars defined by data, stand and drive."""

import math

import numpy as np
import pytest

import jounce
from daemon import FULL
from scenes import (
    HANGING_HEIGHT,
    MASS,
    RIDE_HEIGHT,
    SAG,
    STIFFNESS,
    TICK,
    G,
    flat,
    matrix,
    slip_degrees,
    terrain,
    turn,
    uprightness,
)

SLOPE = math.radians(15)


def field(**options):
    return flat(1024, 1024, cell=8, **options)


def slope(friction):
    return terrain(lambda x, z: z * math.tan(SLOPE), 128, 128, friction=friction)


def test_springs_at_rest_are_compressed_by_a_quarter_of_the_weight(site):
    here = site(flat())
    car = here.spawn((32, 1.2, 32))
    here.step(240)
    state = here.state(car)
    for wheel in state.vehicle.wheels:
        assert wheel.compression == pytest.approx(MASS * G / (4 * STIFFNESS), rel=0.02)
        assert wheel.load == pytest.approx(MASS * G / 4, rel=0.02)
    assert HANGING_HEIGHT - state.position.y == pytest.approx(SAG, rel=0.02)
    assert state.speed < 1e-4


def test_it_reaches_100_kmh_in_4_to_8_seconds_in_a_straight_line(site):
    here = site(flat(64, 256))
    car = here.stand(32, 8)
    car.control(throttle=1)
    here.step(4 * 60)
    assert here.state(car).speed < 100 / 3.6
    here.step(4 * 60)
    state = here.state(car)
    assert state.velocity.z > 100 / 3.6
    assert state.position.x == pytest.approx(32, abs=0.01)


@pytest.mark.parametrize("friction", [1.0, 0.5])
@pytest.mark.parametrize("steer", [1, -1])
def test_it_corners_at_friction_times_g_without_tipping_or_spinning(site, friction, steer):
    here = site(field(friction=friction))
    car = here.stand(512, 512, velocity=(0, 0, 22))
    car.control(throttle=0.4, steer=steer)
    states = here.follow(car, 300, every=6)
    assert min(map(uprightness, states)) > math.cos(math.radians(8))
    assert max(map(slip_degrees, states)) < 12
    assert (states[10].position.x - 512) * steer < -1, "positive steer is towards -X"
    headings = np.unwrap([math.atan2(s.velocity.x, s.velocity.z) for s in states[-20:]])
    sideways = abs(np.diff(headings)) / (6 * TICK) * [s.speed for s in states[-19:]]
    assert sideways == pytest.approx(friction * G, rel=0.15)


@pytest.mark.parametrize("speed", [15, 35, 60])
@pytest.mark.parametrize("pedals", [{"throttle": 1}, {}, {"brake": 1}], ids=str)
def test_a_swerve_neither_spins_nor_tips_it(near_site, speed, pedals):
    here = near_site(field())
    car = here.stand(512, 200, velocity=(0, 0, speed))
    states = []
    for steer in (1, -1, 0):
        car.control(steer=steer, **pedals)
        states += here.follow(car, 60, every=5)
    assert min(map(uprightness, states)) > math.cos(math.radians(10))
    assert max(slip_degrees(s) for s in states if s.speed > 8) < 25


def test_slow_turns_follow_the_steering_geometry(site):
    here = site(flat())
    here.world.define_vehicle("rigid", {"steering": {"angle": 0.4, "fast_angle": 0.4}})
    car = here.stand(32, 32, "rigid", velocity=(0, 0, 2))
    car.control(steer=1)
    here.step(60)
    state = here.state(car)
    forward = (matrix(state.orientation).T @ state.velocity)[2]
    assert -state.angular_velocity.y == pytest.approx(forward * math.tan(0.4) / 2.7, rel=0.03)


def test_the_handbrake_starts_a_drift_that_countersteer_catches(site):
    here = site(field())
    gripping, drifting = (here.stand(x, 300, velocity=(0, 0, 22)) for x in (300, 700))
    gripping.control(steer=1)
    drifting.control(steer=1, handbrake=1)
    here.step(36)
    assert slip_degrees(here.state(gripping)) < 6
    assert slip_degrees(here.state(drifting)) > 15
    assert [wheel.spin == 0 for wheel in here.state(drifting).vehicle.wheels] == [0, 0, 1, 1]
    drifting.control(steer=-1, throttle=0.5)
    states = here.follow(drifting, 90, every=3)
    assert max(map(slip_degrees, states)) < 70
    assert min(map(slip_degrees, states)) < 5
    assert min(map(uprightness, states)) > 0.95


def test_braking_takes_the_distance_that_friction_allows(site):
    here = site(flat(64, 128))
    car = here.stand(32, 8, velocity=(0, 0, 25))
    car.control(brake=1)
    here.step(300)
    state = here.state(car)
    assert state.position.z - 8 == pytest.approx(25**2 / (2 * G), rel=0.05)
    assert state.speed < 1e-3


def test_reverse_stops_at_its_limit(site):
    here = site(flat(64, 256))
    car = here.stand(32, 250)
    car.control(throttle=-1)
    here.step(360)
    assert here.state(car).velocity.z == pytest.approx(-14, abs=0.2)


def test_top_speed_is_where_power_meets_drag(site):
    here = site(flat(64, 512, cell=4))
    here.world.define_vehicle(
        "van", {"drag": 8, "engine": {"power": 64000}, "tyre": {"rolling_resistance": 0}}
    )
    car = here.stand(32, 8, "van")
    car.control(throttle=1)
    here.step(900)
    assert here.state(car).speed == pytest.approx((64000 / 8) ** (1 / 3), rel=0.005)


def test_a_braked_car_holds_on_a_slope_whichever_way_it_faces(site):
    here = site(slope(friction=1))
    facings = (0, 90, 180, 270, 40)
    cars = [
        here.stand(20 * i + 20, 64, orientation=turn((0, 1, 0), a)) for i, a in enumerate(facings)
    ]
    for car in cars:
        car.control(brake=1)
    here.step(120)
    settled = here.states(cars)
    here.step(60 * (60 if FULL else 10))
    for before, after in zip(settled, here.states(cars), strict=True):
        assert math.dist(before.position, after.position) < 0.01
        assert before.position.z == pytest.approx(64, abs=0.1)


@pytest.mark.parametrize("facing", [0, 90, 180])
def test_a_braked_car_slides_down_an_icy_slope(site, facing):
    here = site(slope(friction=0.1))
    car = here.stand(64, 100, orientation=turn((0, 1, 0), facing))
    car.control(brake=1)
    here.step(120)
    expected = G * (math.sin(SLOPE) - 0.1 * math.cos(SLOPE)) * 2
    assert here.state(car).speed == pytest.approx(expected, rel=0.03)


def test_friction_comes_from_the_material_under_each_wheel(site):
    heights = slope(1).heights
    materials = np.zeros(heights.shape, int)
    materials[:, 70:] = 200
    here = site(jounce.Heightmap(heights, material_map=materials, materials={200: 0.1}))
    # The wheels stand 0.8 m to each side, and the materials meet at x = 69.5.
    held, sliding = here.stand(68.65, 100), here.stand(70.35, 100)
    held.control(brake=1)
    sliding.control(brake=1)
    here.step(120)
    assert here.state(held).speed < 0.01
    expected = G * (math.sin(SLOPE) - 0.1 * math.cos(SLOPE)) * 2
    assert here.state(sliding).speed == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("cell", [0.3, 1, 4])
def test_crossing_flat_cells_at_speed_is_smooth(site, cell):
    here = site(flat(120, 150, cell))
    heading = turn((0, 1, 0), 31)
    car = here.stand(10, 10, orientation=heading, velocity=matrix(heading) @ (0, 0, 60))
    car.control(throttle=0.6)
    states = here.follow(car, 120)
    assert max(abs(state.velocity.y) for state in states) < 0.05
    assert states[-1].speed > 59


def test_it_lands_a_jump_from_a_ramp_and_drives_on(site):
    here = site(terrain(lambda x, z: np.where(z <= 52, np.maximum(z - 40, 0) / 5, 0), 64, 200))
    car = here.stand(32, 10, velocity=(0, 0, 25))
    car.control(throttle=0.3)
    states = here.follow(car, 300, every=3)
    airborne = [s for s in states if not any(wheel.load for wheel in s.vehicle.wheels)]
    assert len(airborne) * 3 * TICK > 1
    assert min(map(uprightness, states)) > 0.6
    last = states[-1]
    assert last.position.y == pytest.approx(RIDE_HEIGHT, abs=0.01)
    assert last.velocity.z > 20


def test_a_jump_rises_as_its_speed_allows_and_only_from_the_ground(site):
    here = site(flat())
    car = here.stand(32, 32)
    here.step(30)
    car.control(jump=True)
    car.control(steer=0.1)  # a newer input does not swallow the press
    rising = here.follow(car, 36)
    car.control(jump=True)
    falling = here.follow(car, 180)
    assert max(s.position.y for s in rising + falling) - RIDE_HEIGHT == pytest.approx(
        5**2 / (2 * G), rel=0.05
    )
    assert max(s.position.y for s in falling[40:]) < HANGING_HEIGHT + 0.1, "it must not hop again"


def test_the_turbo_gives_its_impulse_and_then_refills(site):
    here = site(gravity=(0, 0, 0))
    here.world.define_vehicle("rocket", {"drag": 0})
    car = here.spawn((0, 0, 0), "rocket")
    car.control(turbo=True)
    here.step(300)
    assert here.state(car).velocity.z == pytest.approx(6000 * 3 / MASS, rel=0.001)
    assert here.state(car).vehicle.turbo == pytest.approx(0, abs=1e-4)
    car.control()
    here.step(180)
    assert here.state(car).vehicle.turbo == pytest.approx(3 / 9, abs=1e-3)


@pytest.mark.parametrize("roll", [90, 180, -90])
def test_an_overturned_car_rights_itself(site, roll):
    here = site(flat())
    car = here.spawn((32, 1, 32), orientation=turn((0, 0, 1), roll))
    here.step(90)
    assert uprightness(here.state(car)) < 0.1
    here.step(300)
    assert uprightness(here.state(car)) > 0.999


def test_without_automatic_righting_it_waits_for_the_button(site):
    here = site(flat())
    here.world.define_vehicle("turtle", {"self_righting": {"automatic": False}})
    car = here.spawn((32, 0.6, 32), "turtle", orientation=turn((0, 0, 1), 180))
    here.step(300)
    assert uprightness(here.state(car)) < -0.999
    car.control(self_right=True)
    here.step(240)
    assert uprightness(here.state(car)) > 0.999


@pytest.mark.parametrize("count", range(2, 9))
def test_any_number_of_wheels_carries_the_weight_and_drives(near_site, count):
    here = near_site(flat(64, 128))
    # On a circle. The centre of mass hangs below the ground, so even two wheels balance.
    angles = (np.arange(count) + 0.5) * 2 * math.pi / count
    wheels = [{"position": (math.sin(a), -0.6, math.cos(a))} for a in angles]
    low = (0, -1.6, 0) if count == 2 else None
    here.world.define_vehicle("odd", {"wheels": wheels, "center_of_mass": low, "mass": 600})
    car = here.stand(32, 10, "odd")
    here.step(120)
    loads = [wheel.load for wheel in here.state(car).vehicle.wheels]
    assert loads == pytest.approx([600 * G / count] * count, rel=0.02)
    car.control(throttle=0.1)
    here.step(120)
    assert here.state(car).velocity.z == pytest.approx((700 / 600 - 0.012 * G) * 2, rel=0.1)


@pytest.mark.parametrize(("height", "fall"), [(0.6, 0), (5, 40)], ids=["spawned low", "slammed"])
def test_wheels_far_below_the_hull_never_stay_underground(near_site, height, fall):
    here = near_site(flat())
    wheels = [{"position": (x, -1.2, z)} for x in (-1.2, 1.2) for z in (-1.5, 1.5)]
    here.world.define_vehicle("stilts", {"wheels": wheels})
    car = here.spawn((32, height, 32), "stilts", velocity=(0, -fall, 0))
    here.step(420)
    assert here.state(car).position.y == pytest.approx(1.2 + 0.3 + 0.35 - SAG, abs=0.002)


def test_springs_too_stiff_for_the_substep_are_refused_with_the_limit(near_site):
    world = near_site().world
    with pytest.raises(jounce.Error, match=r"suspension.stiffness: 36000 .* limit of .*--max-step"):
        world.define_vehicle("toy", {"mass": 2})


def test_seeded_extreme_models_stay_stable_at_rest(near_site):
    random = np.random.default_rng(5)
    here = near_site(flat(256, 64))
    cars = []
    for i in range(24):
        mass = 10 ** random.uniform(0, 5)
        stiffness = mass / 4 * (2 * math.pi * 10 ** random.uniform(0.2, 1.05)) ** 2
        ratio = random.uniform(0.2, 3)
        model = {
            "mass": mass,
            "hull": {"size": random.uniform((1.5, 0.4, 2), (4, 1.2, 9))},
            "suspension": {
                "stiffness": stiffness,
                "damping": ratio * math.sqrt(stiffness * mass),
            },
            "tyre": {"cornering_stiffness": 10 ** random.uniform(0, 2.5)},
        }
        here.world.define_vehicle(f"m{i}", model)
        cars.append((mass, here.spawn((10 * i + 10, 1.5, 32), f"m{i}")))
    here.step(300)
    for mass, car in cars:
        state = here.state(car)
        assert state.speed < 1e-3
        assert sum(wheel.load for wheel in state.vehicle.wheels) == pytest.approx(
            mass * G, rel=0.01
        )
