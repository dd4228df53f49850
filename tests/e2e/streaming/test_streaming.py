"""Snapshots, events and the client's mirror."""

import itertools
import math

import numpy as np
import pytest

import jounce
from raw import RawClient
from reference_decoder import Mirror, quantized
from scenes import TRAVEL, flat, hills, random_rotations, rotation_about


def first(snapshots, condition):
    return next(snapshot for snapshot in snapshots if condition(snapshot))


def degrees_apart(a, b):
    return math.degrees(2 * math.acos(min(abs(np.dot(a, b) / np.linalg.norm(b)), 1)))


def test_snapshots_carry_the_state_to_within_their_steps(make_scene):
    scene = make_scene(hills())
    cars = [
        scene.stand(20 + 9 * i, 30, orientation=rotation_about((0, 1, 0), 50 * i)) for i in range(8)
    ]
    for car in cars:
        car.control(throttle=1, steer=0.4)
    scene.step(90)
    snapshot = next(scene.world.snapshots(timeout=60))
    assert (snapshot.tick, set(snapshot.bodies)) == (90, {car.id for car in cars})
    for car, position in zip(cars, snapshot.bodies.positions, strict=True):
        seen, exact = snapshot.bodies[car.id], car.state()
        assert seen.position == tuple(position) == pytest.approx(exact.position, abs=1.001 / 1024)
        assert degrees_apart(seen.orientation, exact.orientation) <= 0.25
        assert seen.velocity == pytest.approx(exact.velocity, abs=1 / 32)
        assert seen.angular_velocity == pytest.approx(exact.angular_velocity, abs=1 / 32)
        for drawn, wheel in zip(snapshot.bodies.wheels(car.id), exact.vehicle.wheels, strict=True):
            assert drawn.compression == pytest.approx(wheel.compression / TRAVEL, abs=1 / 30)
            assert drawn.rim_speed == pytest.approx(wheel.spin * 0.35, abs=0.25 + 3**0.5 / 32)
    angles = [car.state().vehicle.steer_angle for car in cars]
    assert snapshot.bodies.steer_angles == pytest.approx(angles, abs=1 / 128)


@pytest.mark.parametrize("steps", [16, 512, 1024])
def test_seeded_poses_over_the_whole_world_keep_their_precision(client, steps):
    world = client.create_world(
        "vast", gravity=(0, 0, 0), paused=True, bounds=((-1e6,) * 3, (1e6,) * 3)
    )
    rng, ball = np.random.default_rng(steps), client.sphere(0.5)
    bodies = [
        world.spawn(
            ball, rng.uniform(-997e3, 997e3, 3), each, *rng.uniform(-1, 1, (2, 3)) * [[280], [57]]
        )
        for each in random_rotations(steps, 60)
    ]
    snapshots = world.snapshots(position_steps=steps, timeout=60)
    next(snapshots)
    for ticks in (1, 7, 240, 241):
        world.step(ticks)
        bodies[ticks % 60].teleport(rng.uniform(-997e3, 997e3, 3))
        seen = first(snapshots, lambda snapshot: snapshot.teleported).bodies
        for body, exact in zip(bodies, world.states(bodies), strict=True):
            assert seen[body.id].position == pytest.approx(exact.position, abs=0.501 / steps, rel=0)
            assert degrees_apart(seen[body.id].orientation, exact.orientation) <= 0.25


def test_a_decoder_written_from_the_docs_follows_the_server_bit_for_bit(server, client):
    world = client.create_world("bits", hills(), paused=True)
    bodies = [world.spawn_vehicle("car", (20 + 7 * i, 0, 30), on_ground=True) for i in range(9)]
    world.control(bodies, throttle=1, steer=np.linspace(-1, 1, 9))
    bodies += [
        world.spawn(client.box(1), (30 + 3 * i, 9, 60), angular_velocity=(i, 2, 3))
        for i in range(5)
    ]
    rng = np.random.default_rng(1)
    with RawClient(server, wants_lane=True) as raw:
        granted = raw.ask(subscribe={"world": world.id, "budget_bits_per_second": 9_000_000})
        mirror = Mirror(granted.subscribed.position_steps, 60, granted.subscribed.history)
        tick, ages = 0, set()
        for _ in range(40):
            while (snapshot := raw.read_until("snapshot")).tick < tick:
                mirror.apply(snapshot)
            ages |= mirror.apply(snapshot)
            for body, exact in zip(bodies, world.states(bodies), strict=True):
                assert mirror.state_of(body.id)[2:] == quantized(exact, 512)
            if rng.random() < 0.4:
                raw.send(input={"acks": [{"subscription": 1, "sequence": snapshot.sequence}]})
            tick = world.step(1)
    assert len(ages) > 3


def test_a_paused_world_streams_its_changes_and_nothing_else(client):
    world = client.create_world("still", paused=True)
    snapshots = world.snapshots(timeout=60)
    assert len(next(snapshots).bodies) == 0
    car = world.spawn_vehicle("car", (0, 0, 0))
    before = next(snapshots)
    world.step(30)
    after = first(snapshots, lambda snapshot: snapshot.tick == 30)
    assert after.bodies[car.id].position.y < -1 < before.bodies[car.id].position.y
    car.remove()
    gone = next(snapshots)
    assert (dict(gone.bodies), [r.reason for r in gone.removed]) == ({}, ["requested"])
    snapshots.close()
    quiet = world.snapshots(timeout=0.3)
    next(quiet)
    with pytest.raises(TimeoutError):
        next(quiet)


@pytest.mark.parametrize("boundary", [2**16, 2**32])
def test_streaming_continues_across_a_power_of_two(client, boundary):
    world = client.create_world("old", paused=True, start_tick=boundary - 20)
    car = world.spawn_vehicle("car", (0, 0, 0))
    snapshots = world.snapshots(rate=30, timeout=60)
    seen = [next(snapshots)]
    world.resume()
    seen += itertools.takewhile(lambda snapshot: snapshot.tick < boundary + 60, snapshots)
    ticks = [snapshot.tick for snapshot in seen]
    assert ticks[0] < boundary < ticks[-1]
    assert len(ticks) <= (ticks[-1] - ticks[0]) / 2 + 2
    for snapshot in seen:
        seconds = (snapshot.tick - ticks[0]) / 60
        assert snapshot.bodies[car.id].velocity.y == pytest.approx(
            -9.81 * seconds, abs=0.0981 * seconds + 1 / 32
        )


def test_a_body_that_leaves_the_world_is_removed_and_reported(make_scene):
    scene = make_scene(flat(16, 16))
    leaving, staying = scene.stand(8, 8, velocity=(0, 0, 20)), scene.stand(4, 4)
    snapshots = scene.world.snapshots(timeout=60)
    next(snapshots)
    scene.step(400)
    snapshot = next(snapshots)
    assert list(snapshot.bodies) == [staying.id]
    assert [(r.body, r.reason) for r in snapshot.removed] == [(leaving.id, "out_of_bounds")]
    # 0.4 s to the edge, then 100.8 m of falling.
    assert snapshot.removed[0].tick / 60 == pytest.approx(0.4 + (2 * 100.8 / 9.81) ** 0.5, abs=0.2)
    with pytest.raises(Exception, match="left the bounds"):
        leaving.state()


def test_a_large_snapshot_comes_in_small_messages_and_mass_removal_is_whole(server, client):
    world = client.create_world("many", paused=True, bounds=((-9, -1, -9), (9, 9, 9)))
    places = np.random.default_rng(1).uniform(-0.5, 0.5, (1100, 3))
    spawns = [
        {
            "world": world.id,
            "model": "car",
            "position": dict(zip("xyz", place, strict=True)),
            "collision": {"meets": 0},
        }
        for place in places
    ]
    with RawClient(server) as raw:
        ids = {reply.spawned.body for reply in raw.ask_all("spawn_vehicle", spawns)}
        raw.ask(subscribe={"world": world.id})
        parts = [raw.read()]
        while parts[-1].snapshot.more:
            parts.append(raw.read())
    assert sum(len(part.snapshot.arrivals.bodies) for part in parts) == len(ids) > len(parts) > 1
    assert max(part.ByteSize() for part in parts) < 16384
    snapshots = world.snapshots(timeout=60)
    assert set(next(snapshots).bodies) == ids
    world.step(40)
    snapshot = next(snapshots)
    assert ({r.body for r in snapshot.removed}, len(snapshot.bodies)) == (ids, 0)


def test_under_a_budget_bodies_take_turns_and_the_mirror_converges(client):
    world = client.create_world("thin", paused=True)
    cars = [world.spawn_vehicle("car", (5 * i, 0, 0)) for i in range(100)]
    snapshots = world.snapshots(budget_kbit=256, follow=cars[77], range=500, timeout=60)
    assert cars[77].id in next(snapshots).bodies
    first(snapshots, lambda snapshot: len(snapshot.bodies) == 100)
    cars[5].remove()
    world.step(30)
    snapshot = first(snapshots, lambda snapshot: snapshot.bodies.positions[:, 1].max() < -1)
    assert set(snapshot.bodies) == {car.id for car in cars} - {cars[5].id}


def test_bodies_enter_leave_are_removed_and_teleport_explicitly(client):
    world = client.create_world("viewed", gravity=(0, 0, 0), paused=True)
    near, edge, far = (world.spawn(client.box(1), (x, 0, 0)) for x in (10, 49, 80))
    wall = world.spawn(client.box((1, 1, 600)), (0, 9, 320), static=True)
    snapshots = world.snapshots(point=(0, 0, 0), range=50, timeout=60)

    def changes():
        now = next(snapshots)
        return set(now.entered), set(now.left), set(now.teleported), {r.body for r in now.removed}

    assert changes() == ({near.id, edge.id, wall.id}, set(), set(), set())
    edge.teleport((54, 0, 0))
    assert changes() == (set(), set(), {edge.id}, set()), "it leaves a tenth further out"
    edge.teleport((56, 0, 0))
    assert changes() == (set(), {edge.id}, set(), set())
    near.remove()
    assert changes() == (set(), set(), set(), {near.id})
    world.set_view(follow=far, range=30)
    assert changes() == ({edge.id, far.id}, set(), set(), set())


def test_a_teleport_moves_a_body_whole_and_wakes_what_lay_on_it(make_scene, client):
    scene = make_scene(flat(), sleeping=True)
    shelf = scene.prop(client.box((4, 0.2, 4)), (20, 3, 20), static=True)
    box = scene.prop(client.box(1), (20, 3.6, 20))
    car = scene.stand(40, 40, orientation=rotation_about((0, 1, 0), 90))
    car.teleport(np.add(scene.origin, (30, 5, 30)), velocity=(1, 0, 0))
    state = scene.state(car)
    assert (*state.position, *state.velocity) == pytest.approx((30, 5, 30, 1, 0, 0), abs=1e-5)
    assert state.orientation == pytest.approx(rotation_about((0, 1, 0), 90), abs=1e-6)
    scene.step(90)
    assert box.state().asleep
    shelf.teleport(np.add(scene.origin, (20, 2.99, 20)))
    scene.step(60)
    assert scene.state(box).position.y == pytest.approx(3.59, abs=0.005)
    with pytest.raises(jounce.Error, match="static body cannot move"):
        shelf.teleport(scene.origin, velocity=(1, 0, 0))
    with pytest.raises(jounce.Error, match="the world's bounds"):
        car.teleport(np.add(scene.origin, (0, -500, 0)))


def test_the_interpolator_follows_a_thrown_body_and_does_not_blend_a_teleport(client):
    world = client.create_world("thrown", paused=True)
    ball = world.spawn(client.sphere(0.5), (0, 0, 0), None, (8, 10, 0), (0, 0, 30))
    snapshots, buffer = world.snapshots(timeout=60), jounce.Interpolator(delay=1)
    exact = []
    for tick in range(37):
        if tick % 12 == 0:
            buffer.add(first(snapshots, lambda snapshot, tick=tick: snapshot.tick == tick))
        exact.append(ball.state())
        world.step(1)
    exact.append(ball.state())
    ball.teleport((500, 0, 0))
    buffer.add(first(snapshots, lambda snapshot: snapshot.teleported))
    for tick, state in enumerate(exact[:37]):
        assert buffer.at(tick)[ball.id].position == pytest.approx(state.position, abs=0.004)
        assert degrees_apart(buffer.at(tick)[ball.id].orientation, state.orientation) < 0.5
    assert buffer.at(36.99)[ball.id].position == pytest.approx(exact[37].position, abs=0.01)
    assert buffer.at(37)[ball.id].position == (500, 0, 0)
    assert ball.id in buffer.now()


def test_destroying_a_world_ends_its_snapshots(client):
    world = client.create_world("brief", paused=True)
    snapshots = world.snapshots(timeout=60)
    next(snapshots)
    world.destroy()
    assert list(snapshots) == []
