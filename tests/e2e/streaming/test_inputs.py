"""Tick-stamped inputs, and the clock."""

import pytest

import jounce
from daemon import wait_for
from jounce.v1 import error_pb2
from raw import RawClient
from scenes import flat
from secure_daemon import token


def stamped(ticks, **controls):
    return [{"tick": tick, "controls": controls} for tick in ticks]


class DrivenCar:
    """A paused world with a player's car in it."""

    def __init__(self, secure_server, logic, name):
        self.world = logic.create_world(name, flat(), paused=True)
        self.car = self.world.spawn_vehicle("car", (30, 0, 10), on_ground=True)
        self.raw = RawClient(secure_server, token=token(world=name))
        self.car.set_owner("ann")
        self.raw.ask(drive={"world": self.world.id, "body": self.car.id})

    def send(self, inputs):
        for first in range(0, len(inputs), 64):
            assert self.raw.ask(input={"controls": inputs[first : first + 64]}).HasField("done")

    def own_after(self, ticks):
        tick = self.world.step(ticks)
        while (snapshot := self.raw.read_until("snapshot")).tick < tick:
            pass
        return snapshot.own


@pytest.fixture
def driven(secure_server, logic):
    made = []
    yield lambda name: made.append(DrivenCar(secure_server, logic, name)) or made[-1]
    for each in made:
        each.raw.__exit__()


def test_flooded_and_hoarded_inputs_buy_no_extra_motion(driven):
    honest, flooding, hoarding = map(driven, ("honest", "flooding", "hoarding"))
    for tick in range(1, 61):
        honest.send(stamped([tick], throttle=1))
        flooding.send(stamped([*range(max(tick - 30, 1), tick + 30)] * 2, throttle=1))
        hoarding.send(stamped(range(1, tick + 1), throttle=1) if tick % 30 == 0 else [])
        for each in (honest, flooding, hoarding):
            each.world.step(1)
    assert flooding.world.state_hash() == honest.world.state_hash()
    assert 0 < hoarding.car.state().speed < honest.car.state().speed / 3


@pytest.mark.parametrize("way", ["input", "set_controls"])
def test_a_players_controls_go_neutral_after_250_ms(driven, way):
    silent, reference = driven("silent"), driven("reference")
    if way == "input":
        silent.send(stamped(range(1, 200), throttle=1, steer=1))
    else:
        bodies = [{"body": silent.car.id, "controls": {"throttle": 1, "steer": 1}}]
        silent.raw.ask(set_controls={"world": silent.world.id, "bodies": bodies})
    silent.world.step(40)
    reference.car.control(throttle=1, steer=1)
    reference.world.step(15)
    reference.car.control()
    reference.world.step(25)
    assert silent.world.state_hash() == reference.world.state_hash()


def test_a_late_press_is_not_lost_to_a_newer_input_and_acts_once(driven):
    scene = driven("pressed")
    scene.send(stamped([10]))
    scene.world.step(10)
    scene.send(stamped([11]) + stamped([7], jump=True))
    scene.world.step(1)
    assert scene.car.state().velocity.y > 2
    scene.world.step(200)
    scene.send(stamped([7], jump=True))
    scene.world.step(1)
    assert abs(scene.car.state().velocity.y) < 0.5


def test_snapshots_acknowledge_inputs_and_say_how_early_they_were(driven):
    scene = driven("acked")
    scene.raw.ask(subscribe={"world": scene.world.id})
    scene.send(stamped([4]))
    early = scene.own_after(3)
    assert (early.body, early.input_tick) == (scene.car.id, 0)
    applied = scene.own_after(1)
    assert (applied.input_tick, applied.HasField("input_slack")) == (4, False)
    scene.send(stamped([5 + 3]))
    assert scene.own_after(1).input_slack == 3
    scene.send(stamped([5]))
    late = scene.own_after(1)
    assert (late.input_tick, late.input_slack) == (5, -1)
    error = scene.raw.ask(input={"controls": stamped([9], steer=2)}).error
    assert (error.code, error.field) == (
        error_pb2.ERROR_CODE_INVALID_ARGUMENT,
        "controls[0].controls.steer",
    )


def test_a_hover_car_strafes_by_input_and_tells_what_carries_it(client):
    world = client.create_world("strafed", paused=True)
    world.add_field(jounce.Floor(0, velocity=(0, 0, 2)))
    driver = world.spawn_vehicle("hover", (0, 1.5, 0)).drive()
    snapshots = world.snapshots(timeout=60)
    next(snapshots)
    for tick in range(1, 11):
        assert driver.input(strafe=1) == tick
        world.step(1)
    own = next(snapshot for snapshot in snapshots if snapshot.tick == 10).own
    assert (own.input_tick, own.message.carried) == (10, [0, 0, 2048])
    assert own.velocity.x < -2


def test_under_delay_and_loss_the_clock_is_found_and_every_jump_happens(secure_server, logic):
    world = logic.create_world("far away", flat())
    wheeled = {"jump": {"speed": 0.2, "cooldown": 0.4}}
    world.define_vehicle("hopper", wheeled)
    network = jounce.Conditions(loss=0.2, delay=0.05, jitter=0.01, seed=3)
    with secure_server.join(world, quota={"vehicles": 1}, udp=True, conditions=network) as player:
        wait_for(lambda: player.uses_udp, player.poll)
        mine = player.world("far away")
        driver = mine.spawn_vehicle("hopper", (30, 0, 30), on_ground=True).drive()
        snapshots = mine.snapshots(60, timeout=60)
        stamps = []
        for _ in range(60):
            stamps.append(driver.input())
            next(snapshots)
        assert driver.clock.round_trip >= 0.1
        assert stamps == sorted(stamps)
        before, estimate, after = world.info().tick, driver.clock.read(), world.info().tick
        assert before - 15 < estimate < after + 15
        for _ in range(4):
            stamp = driver.input(jump=True)
            snapshots_left = 600
            while not (
                (own := next(snapshots).own).input_tick >= stamp and own.message.driver[2] > 0
            ):
                driver.input()
                assert (snapshots_left := snapshots_left - 1) > 0
            while next(snapshots).own.message.driver[2] > 0:
                driver.input()


def test_a_driver_whose_clock_ran_ahead_recovers_at_once(client):
    world = client.create_world("set back")
    driver = world.spawn_vehicle("car", (0, 0, 0)).drive()
    world.pause()
    client.poll(0.6)
    tick = world.info().tick
    assert driver.input() > tick + 30
    snapshots = world.snapshots(timeout=60)
    next(snapshots)
    wait_for(lambda: driver.clock.paused, client.poll)
    assert driver.input(steer=1) == tick + 1
    world.step(1)
    assert next(snapshots).own.input_tick == tick + 1
