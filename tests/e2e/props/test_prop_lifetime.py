"""Props as the server keeps them: memory, messages and refusals. tests/physics has their motion."""

from pathlib import Path

import pytest

import jounce
import solids
from daemon import FULL, Daemon
from jounce._types.events import read_event
from jounce.v1 import event_pb2
from scenes import hills


def resident_mib(daemon):
    return int(Path(f"/proc/{daemon.process.pid}/statm").read_text().split()[1]) / 256


@pytest.mark.timeout(3600)
def test_cycles_of_upload_spawn_and_remove_leave_memory_level(monkeypatch):
    # The sanitizer holds freed memory back on purpose.
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=1:thread_local_quarantine_size_kb=64")
    cycles = 10_000 if FULL else 300
    with Daemon() as daemon, daemon.connect() as client:
        world = client.create_world("churn", hills(16), paused=True)
        before = client.status()
        for cycle in range(cycles):
            if cycle == cycles // 3:
                warm = resident_mib(daemon)
            shape = client.voxelize(solids.box((1, 1 + cycle / cycles, 1)), 8)
            body = world.spawn(shape, (8, 0, 8), on_ground=True)
            client.release(shape)
            world.step(int(cycle % 10 == 0))
            body.remove()
        after = client.status()
        assert (after.shapes, after.bodies, after.upload_bytes, after.shape_bytes_used) == (
            0,
            0,
            0,
            0,
        )
        assert after.device_bytes == before.device_bytes
        assert resident_mib(daemon) - warm < 8


def test_a_body_or_model_keeps_its_mesh_after_the_connection_has_gone(server, client):
    world = client.create_world("kept", hills(64), paused=True)
    with server.connect() as other:
        shape = other.voxelize(solids.box((1, 1, 1)), 128)
        body = world.body(other.world("kept").spawn(shape, (9, 0, 9), on_ground=True, scale=2).id)
        other.release(shape)
    world.step(5)
    prop = body.state().prop
    assert (prop.shape, prop.scale, prop.static) == ({"mesh": shape.id}, 2, False)
    world.define_vehicle("cube", {"hull": {"mesh": shape}})
    body.remove()
    assert client.status().shape_bytes_used > 4 * 128**3
    world.destroy()
    assert client.status().shape_bytes_used == 0
    with pytest.raises(jounce.Error, match="may have been released"):
        client.world("default").spawn(shape, (0, 0, 0))


def test_a_state_describes_its_prop(client):
    world = client.create_world("told", paused=True)
    shapes = [client.box((1, 2, 3)), client.sphere(0.5), client.capsule(0.5, 3)]
    states = world.states([world.spawn(s, (0, 0, 0), scale=2, mass=7, static=True) for s in shapes])
    assert [state.prop.shape for state in states] == [
        {"box": (2, 4, 6)},
        {"sphere": {"radius": 1}},
        {"capsule": {"radius": 1, "height": 6}},
    ]
    assert {(s.prop.mass, s.prop.static, s.vehicle) for s in states} == {(7, True, None)}


def test_the_client_reads_an_event_of_dropped_pairs():
    event = event_pb2.Event(number=3, tick=5, pairs_dropped={"count": 7, "message": "too many"})
    assert read_event(event) == jounce.PairsDropped(3, 5, 7, "too many")


@pytest.mark.parametrize(
    ("shape", "options", "field"),
    [
        ({}, {}, "shape"),
        ({"box": (1, 0, 1)}, {}, "shape.box.y"),
        ({"sphere": {"radius": -1}}, {}, "shape.sphere.radius"),
        ({"capsule": {"radius": 1, "height": 1}}, {}, "shape.capsule.height"),
        ({"mesh": "nothing"}, {}, "shape.mesh"),
        ({"box": (1, 1, 1)}, {"scale": 0.001}, "scale"),
        ({"box": (3000, 1, 1)}, {}, "shape"),
        ({"sphere": {"radius": 150}}, {}, "shape"),
        ({"box": (1, 1, 1)}, {"mass": 0}, "mass"),
        ({"box": (1, 1, 1)}, {"restitution": 1.1}, "restitution"),
        ({"box": (1, 1, 1)}, {"linear_damping": -1}, "linear_damping"),
        ({"box": (1, 1, 1)}, {"angular_damping": -1}, "angular_damping"),
        ({"box": (1, 1, 1)}, {"rolling_resistance": -0.1}, "rolling_resistance"),
        ({"box": (1, 1, 1)}, {"rolling_resistance": 1.1}, "rolling_resistance"),
        ({"box": (1, 1, 1)}, {"rolling_resistance": float("nan")}, "rolling_resistance"),
        ({"box": (1, 1, 1)}, {"static": True, "velocity": (1, 0, 0)}, "velocity"),
        ({"box": (1, 1, 1)}, {"layers": 1 << 16}, "collision.layers"),
    ],
)
def test_a_bad_prop_is_refused_by_field(client, shape, options, field):
    world = client.create_world("picky", hills(16), paused=True)
    with pytest.raises(jounce.Error) as refusal:
        world.spawn(shape, (8, 8, 8), **options)
    assert refusal.value.field == field
    assert world.info().body_count == 0


def test_a_prop_takes_no_controls(client):
    prop = client.create_world("still", paused=True).spawn(client.box(1), (0, 0, 0))
    with pytest.raises(jounce.Error, match="is a prop"):
        prop.control(throttle=1)


def test_full_pools_name_their_flags():
    with (
        Daemon("--shape-mib", 1, "--max-bodies", 30, "--max-worlds", 1) as daemon,
        daemon.connect() as client,
    ):
        world = client.world("default")
        with pytest.raises(jounce.Error, match="--shape-mib"):
            world.spawn(client.voxelize(solids.box((1, 1, 1))), (0, 0, 0))
        small = client.voxelize(solids.box((1, 1, 1)), 8)
        for i in range(30):
            world.spawn(small, (3 * i, 0, 0), static=True)
        with pytest.raises(jounce.Error, match="--max-bodies") as refusal:
            world.spawn(small, (0, 9, 0))
        assert refusal.value.code == jounce.ErrorCode.FULL
