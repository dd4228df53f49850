"""A car on something that moves drives as it does on the ground."""

import math

import numpy as np
import pytest

import jounce
import solids
from checkpoints import Keeper
from scenes import RIDE_HEIGHT, flat, matrix, turn, uprightness

SIZE = (200, 1, 200)
DECKS = pytest.mark.parametrize("kind", ["kinematic", "dynamic", "level", "field"])
# Air stands still in the world, so a car on a fast deck has a wind against it.
MODEL = {"drag": 0}


def deck_site(client, site, kind, velocity=(0, 0, 0), spin=0, **options):
    """The deck's top is at y = 0, and its middle over the origin."""
    motion = {"velocity": velocity, "angular_velocity": (0, spin, 0), "friction": 1}
    here = site(**options)
    here.world.define_vehicle("still air", MODEL)
    center = (0, -0.5, 0)
    if kind == "field":
        here.world.add_field(jounce.Box(SIZE, position=here.at(*center), solid=True, **motion))
    elif kind == "dynamic":
        here.prop(client.box((1000, 1, 1000)), (0, -1.5, 0), static=True, friction=0)
        here.prop(client.box(SIZE), center, mass=1e8, **motion)
    else:
        shape = client.box(SIZE) if kind == "kinematic" else client.level(solids.box(SIZE))
        here.prop(shape, center, kinematic=True, **motion)
    return here


def drive(here, velocity):
    """Where four cars get to on the deck: straight on, turning, in reverse, and after a jump."""
    speeds = [0, 12, -12, 5]
    cars = [
        here.spawn(
            (30 * i - 45, RIDE_HEIGHT, 0), "still air", velocity=np.add(velocity, (0, 0, speed))
        )
        for i, speed in enumerate(speeds)
    ]
    here.step(3)  # a new car learns of its deck when its wheels first touch it
    for car, throttle, steer in zip(cars, (1, 0.3, -1, 0.3), (0, 1, 0, 0), strict=True):
        car.control(throttle=throttle, steer=steer)
    here.step(10)
    cars[3].control(throttle=0.3, jump=True)
    here.step(110)
    return here.positions(cars) - np.multiply(velocity, 2.05)


@DECKS
@pytest.mark.parametrize("velocity", [(10, 0, 0), (-3, 0, 40)], ids=["ferry", "train"])
def test_it_steers_speeds_up_and_reverses_as_on_a_deck_at_rest(client, near_site, kind, velocity):
    at_rest = drive(deck_site(client, near_site, "kinematic"), (0, 0, 0))
    assert at_rest[0] == pytest.approx(
        (-45, RIDE_HEIGHT, (7000 / 1200 - 0.012 * 9.81) * 2**2 / 2), abs=0.3
    )
    moving = drive(deck_site(client, near_site, kind, velocity), velocity)
    assert moving == pytest.approx(at_rest, abs=0.1)


@DECKS
def test_it_parks_on_a_turning_deck_with_its_wheels_straight(client, near_site, kind):
    spin, radius = 0.2, 40
    here = deck_site(client, near_site, kind, spin=spin, sleeping=True)
    car = here.spawn(
        (radius, RIDE_HEIGHT, 0),
        "still air",
        orientation=turn((0, 1, 0), 135),
        velocity=(0, 0, -spin * radius),
        angular_velocity=(0, spin, 0),
    )
    car.control(brake=1)
    here.step(180)
    state = here.state(car)
    angle = 3 * spin
    expected = (radius * math.cos(angle), RIDE_HEIGHT, -radius * math.sin(angle))
    assert state.position == pytest.approx(expected, abs=0.03)
    heading = matrix(turn((0, 1, 0), 135 + math.degrees(angle)))
    assert matrix(state.orientation)[:, 2] == pytest.approx(heading[:, 2], abs=0.01)
    assert state.vehicle.steer_angle == pytest.approx(0, abs=1e-3)


@DECKS
def test_an_overturned_car_rights_itself_on_a_moving_deck(client, near_site, kind):
    here = deck_site(client, near_site, kind, (10, 0, 0))
    car = here.spawn((0, 0.5, 0), orientation=turn((0, 0, 1), 180), velocity=(10, 0, 0))
    here.step(110)
    assert uprightness(here.state(car)) < -0.99
    here.step(190)
    assert uprightness(here.state(car)) > 0.99


def test_a_sleeping_car_goes_with_a_deck_that_sets_off(client, near_site):
    here = near_site(sleeping=True)
    deck = here.prop(client.box(SIZE), (0, -0.5, 0), kinematic=True, friction=1)
    car = here.spawn((0, RIDE_HEIGHT, 0))
    car.control(brake=1)
    here.step(90)
    assert here.state(car).asleep
    deck.set_velocity((0.2, 0, 0))
    here.step(120)
    assert here.state(car).velocity == pytest.approx((0.2, 0, 0), abs=0.005)


def test_a_car_that_drives_off_a_deck_forgets_its_speed(client, near_site):
    here = near_site(flat(64, 256))
    here.prop(
        client.box((8, 0.1, 8)), (32, 0, 240), kinematic=True, velocity=(0, 0, -6), friction=1
    )
    car = here.spawn((32, RIDE_HEIGHT + 0.05, 240), velocity=(0, 0, -6))
    car.control(throttle=-1)
    here.step(300)
    assert here.state(car).velocity.z == pytest.approx(-14, abs=0.2)


def test_a_snapshot_shows_a_parked_cars_wheels_still_on_a_train(client, near_site):
    here = deck_site(client, near_site, "kinematic", (0, 0, 30))
    car = here.spawn((0, RIDE_HEIGHT, 0), velocity=(0, 0, 30))
    car.control(brake=1)
    here.step(10)
    wheels = next(iter(here.world.snapshots(30))).bodies.wheels(car.id)
    assert [wheel.rim_speed for wheel in wheels] == pytest.approx([0] * 4, abs=0.3)


def test_a_checkpoint_keeps_the_decks_speed_for_a_car_in_the_air(tmp_path):
    with Keeper(tmp_path) as daemon, daemon.connect() as client:
        world = client.create_world("ferry", paused=True)
        world.spawn(client.box(SIZE), (0, -0.5, 0), kinematic=True, velocity=(10, 0, 0))
        car = world.spawn_vehicle("car", (0, RIDE_HEIGHT, 0), velocity=(10, 0, 5))
        world.step(10)
        car.control(jump=True)
        world.step(20)
        client.checkpoint()
        world.step(20)
        expected = world.state_hash()
        daemon.go_back()
    with Keeper(tmp_path) as daemon, daemon.connect() as client:
        client.world("ferry").step(20)
        assert client.world("ferry").state_hash() == expected
