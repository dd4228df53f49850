"""Bad requests get a typed error and change nothing."""

import math

import numpy as np
import pytest
from google.protobuf.descriptor import FieldDescriptor

import jounce
from daemon import Daemon
from jounce.v1 import error_pb2, world_pb2
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient, delimited, framed
from scenes import flat


@pytest.fixture
def busy(client):
    """A world with a driven car. After the test it must still equal an untouched twin."""
    twins = [client.create_world(name, flat(), paused=True) for name in ("busy", "twin")]
    cars = [world.spawn_vehicle("car", (32, 1, 32)) for world in twins]
    for car, world in zip(cars, twins, strict=True):
        car.control(throttle=0.5, steer=0.3)
        world.add_field(jounce.Floor(0.5))
        world.hinge_joint(world.spawn(client.box(1), (50, 9, 50)))
    before = client.status()
    yield twins[0], cars[0]
    after = client.status()
    assert (after.worlds, after.bodies) == (before.worlds, before.bodies)
    assert after.terrain_bytes_used == before.terrain_bytes_used
    assert len({world.step(30) and world.state_hash() for world in twins}) == 1
    assert len({world.spawn_vehicle("car", (9, 1, 9)).id for world in twins}) == 1


def leaves(descriptor, types, path=()):
    for field in descriptor.fields:
        if field.message_type is not None:
            yield from leaves(field.message_type, types, (*path, field.name))
        elif field.type in types:
            yield (*path, field.name)


def with_value(request, path, value):
    """Sets a field, and returns its path as errors write it."""
    message, steps = getattr(request, path[0]), []
    for name in path[1:-1]:
        message = getattr(message, name)
        if hasattr(message, "add"):
            message, name = message[0] if message else message.add(), f"{name}[0]"
        steps.append(name)
    if hasattr(getattr(message, path[-1]), "append"):
        getattr(message, path[-1]).append(value)
        return ".".join([*steps, f"{path[-1]}[0]"])
    setattr(message, path[-1], value)
    return ".".join([*steps, path[-1]])


def valid_request(path, world, car):
    ball = {"sphere": {"radius": 1}}
    kind, inner = path[0], path[2] if path[0] == "batch" else None
    on_car = {"world": world.id, "body": car.id}
    fields = {
        "create_world": {"name": "new"},
        "create_terrain": {"columns": 2, "rows": 2, "heights": {"data": bytes(16)}},
        "define_vehicle": {"world": world.id, "name": "new", "wheeled": {}},
        "spawn_vehicle": {"world": world.id, "model": "car"},
        "add_field": {"world": world.id, "field": {"sphere": {"radius": 1}}},
        "move_field": {"world": world.id, "field": 1},
        "set_viewers": {"world": world.id},
        "configure_player": {"world": world.id},
        "subscribe": {"world": world.id},
        "teleport": {"world": world.id, "body": car.id, "position": {"y": 9}},
        "spawn_prop": {"world": world.id, "shape": ball},
        "set_controls": {"world": world.id, "bodies": [{"body": car.id}]},
        **dict.fromkeys(["set_velocity", "add_impulse", "set_force", "configure_body"], on_car),
        "explode": {"world": world.id, "position": {"y": 9}, "radius": 1, "speed": 1},
        "edit_terrain": {"world": world.id, "crater": {"radius": 1}},
        "add_joint": {**on_car, "hinge": {"min_angle": 0, "max_angle": 0}, "other_anchor": {}},
        "set_motor": {"world": world.id, "joint": 1},
        "spawn_ragdoll": {"world": world.id},
        "drive_ragdoll": on_car,
        "add_trigger": {"world": world.id, "shape": ball},
        "cast": {"world": world.id},
        "overlap": {"world": world.id, "volumes": [{"shape": ball}]},
    }
    many = {"vehicle": {"model": "car"}} if "vehicle" in path else {"prop": {"shape": ball}}
    fields["spawn_many"] = {"world": world.id, **many}
    fields["batch"] = {
        "world": world.id,
        "commands": [{inner: fields.get(inner, {})} if inner else {}],
    }
    return pb.Request(**{kind: fields.get(kind, {})})


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e38, -1e38, 2e11, -2e11])
def test_every_number_of_the_schema_refuses_nonsense(server, busy, value):
    reals = (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE)
    paths = list(leaves(pb.Request.DESCRIPTOR, reals))
    assert len(paths) > 90
    with RawClient(server) as raw:
        for path in paths:
            request = valid_request(path, *busy)
            field = with_value(request, path, value)
            reply = raw.ask(**{path[0]: getattr(request, path[0])})
            error = reply.error
            while reply.HasField("job_started") and not error.code:
                update = raw.read_until("job_update")
                assert not update.HasField("shape"), path
                error = update.error
            assert error.code == error_pb2.ERROR_CODE_INVALID_ARGUMENT, path
            if abs(value) != 2e11:
                assert error.field == field
                assert error.message.startswith(field)


@pytest.mark.parametrize("text", ["a\0b", "two\nlines", "\x1b[31m", "x" * 5000], ids=repr)
def test_every_text_of_the_schema_refuses_control_characters_and_excess(server, busy, text):
    with RawClient(server) as raw:
        for path in leaves(pb.Request.DESCRIPTOR, (FieldDescriptor.TYPE_STRING,)):
            request = valid_request(path, *busy)
            field = with_value(request, path, text)
            error = raw.ask(**{path[0]: getattr(request, path[0])}).error
            assert (error.code, error.field) == (error_pb2.ERROR_CODE_INVALID_ARGUMENT, field)


def test_text_that_is_not_utf8_is_refused(server, busy):
    with RawClient(server) as raw:
        request = delimited(pb.Request(id=1, create_world=world_pb2.CreateWorld(name="caf#")))
        raw.socket.sendall(request.replace(b"#", b"\xe9"))
        assert "not UTF-8" in raw.read().error.message


def test_every_kind_of_request_is_answered_even_when_empty(server, busy):
    with RawClient(server) as raw:
        for field in pb.Request.DESCRIPTOR.oneofs_by_name["kind"].fields:
            reply = raw.ask(**{field.name: {}})
            needs_nothing = field.name in ("get_status", "list_worlds", "input", "leave")
            assert reply.HasField("error") != needs_nothing


@pytest.mark.parametrize(
    "content",
    [b"\x08\x05", b"\x08\x05\xfa\x07\x00", b"\x08\x05\x82\x01\x02\x78\x01"],
    ids=["no kind", "unknown kind", "unknown field"],
)
def test_an_unknown_message_is_refused_and_the_connection_goes_on(server, busy, content):
    with RawClient(server) as raw:
        raw.socket.sendall(framed(content))
        reply = raw.read()
        assert (reply.request_id, reply.error.code) == (5, error_pb2.ERROR_CODE_UNSUPPORTED)
        assert raw.ask(get_status={}).HasField("status")


def test_an_error_names_the_field_the_value_and_the_limit(busy):
    world, car = busy
    with pytest.raises(jounce.Error, match=r"throttle: 1\.5 is outside -1 to 1") as caught:
        car.control(throttle=1.5, steer=-1)
    assert caught.value.code == jounce.ErrorCode.INVALID_ARGUMENT == "INVALID_ARGUMENT"
    for options, message in [
        ({"position": (0, -500, 0)}, r"position\.y: -500 is outside -100 to 20000"),
        ({"position": (1, 2)}, r"position: expected \(x, y, z\)"),
        ({"orientation": (0, 0, 0, 0)}, "orientation: its length 0"),
        ({"velocity": (400, 0, 400)}, "velocity: its length 565.* limit of 500"),
        ({"position": (-5, 0, 3), "on_ground": True}, "no terrain at x -5, z 3"),
        ({"model": "tank"}, 'no model named "tank"'),
    ]:
        with pytest.raises(jounce.Error, match=message):
            world.spawn_vehicle(**{"model": "car", "position": (5, 1, 5), **options})


def test_one_bad_entry_refuses_all_the_controls(server, busy):
    world, car = busy
    with RawClient(server) as raw:
        bodies = [{"body": car.id, "controls": {"brake": 1}}, {"body": car.id + 2}]
        error = raw.ask(set_controls={"world": world.id, "bodies": bodies}).error
        assert (error.code, error.field) == (error_pb2.ERROR_CODE_NOT_FOUND, "bodies[1].body")


def test_a_stale_id_never_reaches_the_body_that_reused_its_index(client):
    world = client.create_world("stale", paused=True)
    old = world.spawn_vehicle("car", (1, 0, 0))
    old.remove()
    new = world.spawn_vehicle("car", (2, 0, 0))
    assert new.id != old.id
    for body in (old, world.body(0), world.body(1), world.body(2**64 - 1)):
        for action in (body.state, body.control, body.remove):
            with pytest.raises(jounce.Error) as caught:
                action()
            assert caught.value.code == "NOT_FOUND"
    assert new.state().position.x == 2
    world.destroy()
    client.create_world("stale")
    with pytest.raises(jounce.Error, match="no world with id"):
        world.step(1)


@pytest.mark.parametrize(
    ("heights", "options", "message"),
    [
        ([[0, 0], [0, math.nan]], {}, "heights: nan at row 1, column 1"),
        ([[0, 1e38], [0, 0]], {}, "heights: 1e.38 at row 0, column 1"),
        ([[0, 0]], {}, "rows: 1 is outside 2 to 8192"),
        (np.zeros((2, 8193)), {}, "columns: 8193 is outside 2 to 8192"),
        (np.zeros((2, 2)), {"cell_size": 0}, "cell_size: 0 is outside"),
        (np.zeros((2, 2)), {"materials": {1: 0.5}}, "need a material_map"),
        (np.zeros((2, 8192)), {"cell_size": 1000}, "would reach 8192000 m"),
    ],
)
def test_bad_terrain_is_refused(client, busy, heights, options, message):
    with pytest.raises(jounce.Error, match=message):
        client.create_world("bad", jounce.Heightmap(heights, **options))


def test_names_are_unique_and_a_running_world_cannot_be_stepped(client, busy):
    for action, code in [
        (lambda: client.create_world("busy", flat(16, 16)), "ALREADY_EXISTS"),
        (lambda: busy[0].define_vehicle("car", {}), "ALREADY_EXISTS"),
        (lambda: client.create_world("é" * 65), "INVALID_ARGUMENT"),
        (lambda: client.world("nowhere"), "NOT_FOUND"),
        (lambda: client.world("default").step(1), "WRONG_STATE"),
    ]:
        with pytest.raises(jounce.Error) as caught:
            action()
        assert caught.value.code == code


def test_each_full_capacity_names_its_setting_and_recovers():
    limits = ("--max-bodies", 40, "--max-worlds", 2, "--terrain-mib", 1, "--max-connections", 2)
    with Daemon(*limits) as daemon, daemon.connect() as client:
        with pytest.raises(jounce.Error, match="--terrain-mib"):
            client.create_world("large", flat(512, 512))
        world = client.create_world("small", flat(256, 256), paused=True)
        cars = [world.spawn_vehicle("car", (5 * i, 1, 5)) for i in range(40)]
        before = world.state_hash()
        with daemon.connect():
            for action, setting in [
                (lambda: world.spawn_vehicle("car", (0, 1, 0)), "--max-bodies"),
                (lambda: client.create_world("third"), "--max-worlds"),
                (daemon.connect, "--max-connections"),
            ]:
                with pytest.raises(jounce.Error, match=setting) as caught:
                    action()
                assert caught.value.code == "FULL"
        assert world.state_hash() == before
        cars[3].remove()
        assert client.world("default").spawn_vehicle("car", (0, 0, 0)).id
