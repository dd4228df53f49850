"""The state hash covers everything that a world's future depends on, and so does a checkpoint."""

import numpy as np
import pytest

import checkpoints
import jounce
import solids
from checkpoints import CheckpointDaemon
from scenes import RIDE_HEIGHT, flat

SPACE = {"gravity": (0, 0, 0)}


def test_each_difference_between_two_worlds_changes_the_hash(client):
    def build(name, mass=10, friction=0.5, mesh=None, gravity=-9, ground=16):
        world = client.create_world(name, flat(ground, 16), paused=True, gravity=(0, gravity, 0))
        shape = client.voxelize(mesh, 8) if mesh else client.box(1)
        box = world.spawn(shape, (4, 5, 4), mass=mass, friction=friction)
        other = world.spawn(client.box(1), (6, 5, 4))
        return world, box, other, world.spawn_vehicle("car", (10, 5, 10))

    def hinge(world, box, other, **options):
        return world.hinge_joint(box, other, **{"anchor": (5, 5, 4), "axis": (0, 0, 1)} | options)

    changes = [
        lambda *_: None,
        lambda world, box, other, car: hinge(world, box, other),
        lambda world, box, other, car: hinge(world, box, car),
        lambda world, box, other, car: hinge(world, box, None),
        lambda world, box, other, car: hinge(world, box, other, anchor=(5, 5.5, 4)),
        lambda world, box, other, car: hinge(world, box, other, axis=(0, 1, 0)),
        lambda world, box, other, car: hinge(world, box, other, limits=(-1, 1)),
        lambda world, box, other, car: hinge(world, box, other, break_force=900),
        lambda world, box, other, car: hinge(world, box, other, motor=jounce.Motor(1, 50)),
        lambda world, box, other, car: world.ball_joint(box, other, anchor=(5, 5, 4)),
        lambda world, box, other, car: box.set_force((1, 0, 0)),
        lambda world, box, other, car: box.set_force((1, 0, 0), ticks=5),
        lambda world, box, other, car: box.set_force((1, 0, 0), local=True),
        lambda world, box, other, car: box.set_force(torque=(1, 0, 0)),
        lambda world, box, other, car: other.set_force((1, 0, 0)),
        lambda world, box, other, car: box.configure(frozen=True),
        lambda world, box, other, car: box.configure(layers=2),
        lambda world, box, other, car: box.configure(lifetime=3),
        lambda world, box, other, car: car.control(throttle=1),
        lambda world, box, other, car: car.control(brake=1),
        lambda world, box, other, car: world.add_trigger(client.box(1), (0, 0, 0)),
        lambda world, box, other, car: world.add_trigger(client.box(2), (0, 0, 0)),
        lambda world, box, other, car: world.add_field(jounce.Floor(0)),
        lambda world, box, other, car: world.add_field(jounce.Floor(1)),
        lambda world, box, other, car: world.crater(2, 12, 2, 1),
    ]
    builds = [{"mass": 11}, {"friction": 0.6}, {"gravity": -8}, {"ground": 17}]
    builds += [{"mesh": solids.box((1, 1, 1))}, {"mesh": solids.torus(0.4, 0.1, 8)}]
    hashes = []
    for options, change in [({}, it) for it in changes] + [(it, changes[0]) for it in builds]:
        twins = [build(name, **options) for name in ("one", "two")]
        for scene in twins:
            change(*scene)
        first, second = (scene[0].state_hash() for scene in twins)
        assert first == second, len(hashes)
        assert first not in hashes, (hashes.index(first), len(hashes))
        hashes.append(first)
        for scene in twins:
            scene[0].destroy()


def raft(client):
    world = client.create_world("raft", flat(), paused=True)
    world.spawn(client.box((6, 0.4, 30)), (30, 0.2, 30), mass=900, friction=0.3)
    world.spawn_vehicle("car", (30, 0.4 + RIDE_HEIGHT, 20)).control(throttle=0.6, steer=0.1)
    return world


def wrenched_hinge(client):
    world = client.create_world("hinge", paused=True, **SPACE)
    flap = world.spawn(client.box((0.2, 0.02, 0.1)), (0.1, 0, 0), mass=0.01)
    world.hinge_joint(flap, None, anchor=(0, 0, 0), axis=(0, 0, 1))
    flap.set_force((0, 1e6, 0), local=True)
    return world


def well_supported(client):
    """One body with far more cached points than a slot could hold."""
    world = client.create_world("supported", paused=True, sleeping=False)
    for i in range(60):
        world.spawn(client.box((0.02, 9, 9)), (0.05 * (i - 29.5), -4.5, 0), static=True)
    world.spawn(client.box((3.2, 0.5, 1)), (0, 0.25, 0))
    world.spawn(client.voxelize(solids.torus(0.4, 0.15, 12), 16), (0, 0.7, 0))
    return world


def nested(client):
    world = client.create_world("nested", paused=True, **SPACE)
    zones = [world.add_trigger(client.sphere(1 + i / 4), (0, 0, 0)) for i in range(40)]
    world.spawn(client.sphere(0.1), (0, 0, 0), velocity=(6, 0, 0))
    world.step(1)
    zones[20].remove()
    return world


def continue_and_trace(world):
    events = world.events()
    hashes = [world.state_hash()] + [world.step(20) and world.state_hash() for _ in range(3)]
    return hashes, events.poll()


def test_a_restored_world_has_the_same_hash_now_and_later(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        worlds = [build(client) for build in (raft, wrenched_hinge, well_supported, nested)]
        for world in worlds:
            world.step(25)
        # The new trigger reuses the removed one's index, and the body has not entered it yet.
        worlds[-1].add_trigger(client.sphere(30), (0, 0, 0))
        client.checkpoint()
        expected = {world.name: continue_and_trace(world) for world in worlds}
        daemon.kill_and_drop_log()
    assert sum(crossing.entered for crossing in expected["nested"][1]) == 1
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        for name, trace in expected.items():
            assert continue_and_trace(client.world(name)) == trace, name


def test_triggers_that_the_first_release_only_counted_are_not_entered_again(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        world = client.create_world("nested", paused=True, **SPACE)
        zones = [world.add_trigger(client.sphere(i), (0, 0, 0)).id for i in range(1, 21)]
        world.spawn(client.sphere(0.1), (0, 0, 0))
        world.step(1)
        path = tmp_path / client.checkpoint().file
        daemon.kill_and_drop_log()
    saved = checkpoints.read(path)
    (body,) = checkpoints.entries(saved, "body")
    assert list(body.live.triggers) == zones
    del body.live.triggers[8:]
    body.live.more_triggers = 12
    checkpoints.write(tmp_path, saved, 2)
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        world = client.world("nested")
        events = world.events()
        world.step(2)
        assert events.poll() == []
        world.body(body.id).set_velocity((480, 0, 0))
        world.step(3)
        left = events.poll()
        assert [(it.trigger, it.entered) for it in left] == [(zone, False) for zone in zones]
        assert [8 * (it.time - 3) for it in left] == pytest.approx(np.arange(1, 21) + 0.105, 1e-3)
