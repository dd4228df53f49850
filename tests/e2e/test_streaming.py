"""Snapshots, events and the client's mirror."""

import itertools
import struct

import numpy as np
import pytest

from jounce.v1 import protocol_pb2 as pb
from raw import Raw
from scenes import flat, hills, turn


def first(snapshots, condition):
    return next(snapshot for snapshot in snapshots if condition(snapshot))


def test_snapshots_carry_the_state_to_within_their_steps(site):
    here = site(hills())
    cars = [here.stand(20 + 9 * i, 30, orientation=turn((0, 1, 0), 50 * i)) for i in range(8)]
    for car in cars:
        car.control(throttle=1, steer=0.4)
    here.step(90)
    snapshot = next(here.world.snapshots(timeout=60))
    assert (snapshot.tick, set(snapshot.bodies)) == (90, {car.id for car in cars})
    for car, position in zip(cars, snapshot.bodies.positions, strict=True):
        seen, exact = snapshot.bodies[car.id], car.state()
        assert seen.position == tuple(position) == pytest.approx(exact.position, abs=0.0005)
        assert seen.orientation == pytest.approx(exact.orientation, abs=4e-5)
        assert seen.velocity == pytest.approx(exact.velocity, rel=0.001, abs=1e-4)
        assert seen.angular_velocity == pytest.approx(exact.angular_velocity, rel=0.001, abs=1e-4)


def test_a_pose_has_the_documented_bytes(server, client):
    world = client.create_world("bytes", paused=True)
    car = world.spawn_vehicle("car", (1.5, -2, 8000), (0, 1, 0, 0), (1, 2, -3), (0.5, 0, 4))
    with Raw(server) as raw:
        raw.ask(subscribe={"world": world.id})
        pose = struct.unpack("<Q3i4h3e3e", raw.read_until("snapshot").poses)
    assert pose == (car.id, 1536, -2048, 8192000, 0, 32767, 0, 0, 1, 2, -3, 0.5, 0, 4)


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
    assert min(np.diff(ticks)) >= 2
    for snapshot in seen:
        seconds = (snapshot.tick - ticks[0]) / 60
        assert snapshot.bodies[car.id].velocity.y == pytest.approx(-9.81 * seconds, rel=0.01)


def test_a_body_that_leaves_the_world_is_removed_and_reported(site):
    here = site(flat(16, 16))
    leaving, staying = here.stand(8, 8, velocity=(0, 0, 20)), here.stand(4, 4)
    snapshots = here.world.snapshots(timeout=60)
    next(snapshots)
    here.step(400)
    snapshot = next(snapshots)
    assert list(snapshot.bodies) == [staying.id]
    assert [(r.body, r.reason) for r in snapshot.removed] == [(leaving.id, "out_of_bounds")]
    # 0.4 s to the edge, then 100.8 m of falling.
    assert snapshot.removed[0].tick / 60 == pytest.approx(0.4 + (2 * 100.8 / 9.81) ** 0.5, abs=0.2)
    with pytest.raises(Exception, match="left the bounds"):
        leaving.state()


def test_a_large_snapshot_comes_in_small_messages_and_mass_removal_is_whole(server, client):
    world = client.create_world("many", paused=True, bounds=((-9, -1, -9), (9, 9, 9)))
    ids = {world.spawn_vehicle("car", (0, 0, 0), meets=0).id for _ in range(1100)}
    with Raw(server) as raw:
        raw.ask(subscribe={"world": world.id})
        parts = [raw.read() for _ in range(3)]
    assert [part.snapshot.more for part in parts] == [True, True, False]
    assert max(part.ByteSize() for part in parts) < 16384
    snapshots = world.snapshots(timeout=60)
    assert set(next(snapshots).bodies) == ids
    world.step(40)
    snapshot = next(snapshots)
    assert ({r.body for r in snapshot.removed}, len(snapshot.bodies)) == (ids, 0)


def test_under_a_budget_bodies_take_turns_and_the_mirror_converges(client):
    world = client.create_world("thin", paused=True)
    cars = [world.spawn_vehicle("car", (5 * i, 0, 0)) for i in range(100)]
    snapshots = world.snapshots(budget_kbit=256, follow=cars[77], timeout=60)
    assert cars[77].id in next(snapshots).bodies
    first(snapshots, lambda snapshot: len(snapshot.bodies) == 100)
    cars[5].remove()
    world.step(30)
    snapshot = first(snapshots, lambda snapshot: snapshot.bodies.positions[:, 1].max() < -1)
    assert set(snapshot.bodies) == {car.id for car in cars} - {cars[5].id}


def test_an_input_is_acknowledged_by_the_first_tick_that_applied_it(server, client):
    world = client.create_world("acked", paused=True)
    car = world.spawn_vehicle("car", (0, 0, 0))
    with Raw(server) as raw:
        raw.ask(subscribe={"world": world.id})
        raw.read_until("snapshot")
        raw.ask(set_controls={"world": world.id, "bodies": [{"body": car.id}], "sequence": 41})
        world.spawn_vehicle("car", (9, 0, 0))
        assert raw.read_until("snapshot").input_sequence == 0
        world.step(1)
        assert raw.read_until("snapshot").input_sequence == 41
        world.destroy()
        assert raw.read_until("event") == pb.Event(world=world.id, tick=1, world_destroyed={})


def test_destroying_a_world_ends_its_snapshots(client):
    world = client.create_world("brief", paused=True)
    snapshots = world.snapshots(timeout=60)
    next(snapshots)
    world.destroy()
    assert list(snapshots) == []
