"""Handshake, framing, sockets, and clients that misbehave."""

import contextlib
import random
import socket
import struct
import time

import numpy as np
import pytest

import jounce
from daemon import FULL, Daemon, wait_for
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient, delimited, framed


def test_the_handshake_states_units_rate_limits_and_device(server):
    with RawClient(server) as raw:
        welcome = raw.welcome
    units = welcome.units
    assert (units.length, units.mass, units.time, units.angle) == ("m", "kg", "s", "rad")
    assert (units.up.y, units.forward.z, units.right_handed) == (1, 1, True)
    assert (welcome.protocol_version, welcome.tick_rate, welcome.substeps) == (1, 60, 4)
    assert welcome.limits.max_bodies == 4096
    assert len(welcome.limits.ListFields()) == len(pb.Limits.DESCRIPTOR.fields)
    assert welcome.device.name in server.log()
    assert welcome.device.gpu == ("llvmpipe" not in welcome.device.name)


# A spawn_many that gives its one `prop` 70,000 times, each to be merged with the last.
MERGED_OVER_AND_OVER = b"\xe2\x03" + framed(
    pb.Request(spawn_many={"prop": {}}).spawn_many.SerializeToString() * 70_000
)


@pytest.mark.parametrize(
    ("hello", "data", "code", "reason"),
    [
        (False, delimited(pb.Request(hello={"protocol_version": 2})), "UNSUPPORTED", "version 1"),
        (False, delimited(pb.Request(get_status={})), "WRONG_STATE", "must be hello"),
        (False, b"GET / HTTP/1.1\r\n" + b"Host: x\r\n" * 9, "MALFORMED", "not a jounce.v1.Request"),
        (True, framed(b"\xff\xff\xff"), "MALFORMED", "not a jounce.v1.Request"),
        (False, framed(bytes(8193)), "TOO_LARGE", "limit of 8192"),
        (True, b"\x80" * 6, "MALFORMED", "length"),
        (True, b"\x81\x80\x40" + bytes(300_000), "TOO_LARGE", "1048577 bytes"),
        (True, framed(MERGED_OVER_AND_OVER), "MALFORMED", "too much memory"),
    ],
    ids=[
        "version",
        "no hello",
        "http",
        "garbled",
        "long hello",
        "endless length",
        "oversized",
        "amplifying",
    ],
)
def test_a_bad_frame_closes_that_connection_alone(server, client, hello, data, code, reason):
    with RawClient(server, hello) as raw:
        raw.socket.sendall(data)
        goodbye = raw.goodbye()
    assert error_pb2.ErrorCode.Name(goodbye.code) == f"ERROR_CODE_{code}"
    assert reason in goodbye.message
    assert client.status().connections >= 1


def test_a_silent_connection_is_closed_with_a_reason(server):
    with RawClient(server, hello=False) as raw:
        assert raw.goodbye().code == error_pb2.ERROR_CODE_TOO_SLOW


def test_seeded_mutations_of_valid_requests_never_harm_the_server(server, client):
    world = client.create_world("fuzzed", paused=True)
    car = world.spawn_vehicle("car", (0, 0, 0))
    wheels = [{"position": {"x": 1}}, {"position": {"z": 1}, "tyre": {"radius": 1}}]
    commands = [
        {"spawn_many": {"prop": {"shape": {"sphere": {"radius": 1}}}, "positions": bytes(48)}},
        {"add_joint": {"body": 1, "other": 2, "hinge": {}}},
        {"remove_body": {"body": 1}},
        {"remove_body": {"body": 2}},
    ]
    seeds = [
        pb.Request(id=1, **kind).SerializeToString()
        for kind in (
            {"spawn_vehicle": {"world": world.id, "model": "car", "velocity": {"x": 3}}},
            {"set_controls": {"world": world.id, "bodies": [{"body": car.id, "controls": {}}]}},
            {"define_vehicle": {"world": world.id, "name": "m", "wheeled": {"wheels": wheels}}},
            {"create_terrain": {"columns": 2, "rows": 2, "heights": {"data": bytes(16)}}},
            {"get_states": {"world": world.id, "bodies": [car.id]}},
            {"upload": {"upload": 1, "data": b"1234"}},
            {"subscribe": {"world": world.id, "point": {"x": 1}, "range": 9, "rate": 5}},
            {
                "input": {
                    "controls": [{"tick": 3, "controls": {"steer": 1}}],
                    "acks": [{"sequence": 1}],
                }
            },
            {"teleport": {"world": world.id, "body": car.id, "position": {"y": 2}}},
            {"get_looks": {"world": world.id, "looks": [1, 2]}},
            {"batch": {"world": world.id, "commands": commands}},
            {"batch": {"world": world.id, "tick": 3, "commands": commands}},
            {
                "cast": {
                    "world": world.id,
                    "rays": {"data": struct.pack("<3d4fQ", 0, 9, 0, 0, -1, 0, 20, 0)},
                }
            },
            {
                "set_many_controls": {
                    "world": world.id,
                    "rows": struct.pack("<Q5fI", car.id, *[0] * 6),
                }
            },
        )
    ]
    rng, outcomes = random.Random(4), set()
    for _ in range(3000 if FULL else 400):
        content = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(2, len(content))] = rng.randrange(256)
        with RawClient(server) as raw:
            raw.socket.sendall(framed(bytes(content)) + delimited(pb.Request(id=2, get_status={})))
            outcomes.add(raw.read().WhichOneof("kind"))
    assert {"goodbye", "error", "done"} <= outcomes
    assert world.step(5) == 5


def test_frames_may_arrive_a_byte_at_a_time(server):
    with RawClient(server) as raw:
        raw.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in delimited(pb.Request(id=9, find_world={"name": "n" * 128})):
            raw.socket.sendall(bytes([byte]))
            time.sleep(0.001)
        assert raw.read().error.code == error_pb2.ERROR_CODE_NOT_FOUND


def test_pipelined_requests_are_carried_out_and_answered_in_order(server, client):
    world = client.create_world("pipelined", paused=True)
    requests = [pb.Request(id=i + 1, step={"world": world.id, "ticks": i % 3}) for i in range(300)]
    with RawClient(server) as raw:
        raw.socket.sendall(b"".join(map(delimited, requests)))
        replies = [raw.read() for _ in requests]
    assert [reply.request_id for reply in replies] == list(range(1, 301))
    assert [r.world.tick for r in replies] == np.cumsum([i % 3 for i in range(300)]).tolist()


def test_a_full_frame_of_the_smallest_controls_is_taken(server, client):
    world = client.create_world("dense", paused=True)
    bodies = [{"body": world.spawn_vehicle("car", (0, 0, 0)).id, "controls": {}}] * 116_000
    with RawClient(server) as raw:
        assert raw.ask(set_controls={"world": world.id, "bodies": bodies}).HasField("done")


def test_leaving_frees_a_sessions_assets_and_ends_its_step(server, client):
    world = client.create_world("abandoned", paused=True)
    world.spawn_vehicle("car", (0, 0, 0))
    before = client.status().terrain_bytes_used
    with RawClient(server) as raw:
        raw.ask(upload={"upload": 2, "data": bytes(999)})
        raw.ask(create_terrain={"columns": 2, "rows": 2, "heights": {"data": bytes(16)}})
        assert client.status().terrain_bytes_used > before
        raw.send(step={"world": world.id, "ticks": 1_000_000})
    wait_for(lambda: client.status().terrain_bytes_used == before)
    assert world.info().tick < 1_000_000


def test_a_client_that_asks_without_reading_is_made_to_wait(server, client):
    world = client.create_world("asked", paused=True)
    ids = [world.spawn_vehicle("car", (0, 0, 0)).id] * 1000
    request = delimited(pb.Request(id=1, get_states={"world": world.id, "bodies": ids}))
    with RawClient(server) as greedy:
        greedy.socket.settimeout(3)
        sent = 0
        with contextlib.suppress(TimeoutError):
            while sent < 20_000:
                greedy.socket.sendall(request)
                sent += 1
        assert sent < 20_000, "the server must stop reading"
        assert world.step(1) == 1
        greedy.socket.settimeout(60)
        assert [len(greedy.read().states.bodies) for _ in range(100)] == [1000] * 100


def test_unix_and_tcp_sockets_serve_the_same_worlds(tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "é s.sock"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    with Daemon("--listen", f"unix:{path}", "--listen", "localhost:0") as daemon:
        with jounce.connect(daemon.addresses[0]) as local:
            car = local.create_world("both", paused=True).spawn_vehicle("car", (1, 2, 3))
        with jounce.connect(daemon.addresses[1]) as remote:
            state = remote.world("both").body(car.id).state()
            assert state.position == pytest.approx((1, 2, 3))
    assert not path.exists()


def test_stopping_tells_clients_why():
    with Daemon() as daemon:
        client = daemon.connect()
        snapshots = client.world("default").snapshots()
        next(snapshots)
    with client, pytest.raises(jounce.Disconnected, match="stopping") as caught:
        list(snapshots)
    assert caught.value.code == "UNAVAILABLE"
