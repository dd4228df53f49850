"""TLS, WebSocket and the UDP lane."""

import json
import socket
import struct

import pytest
import websockets
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from websockets.sync.client import connect as open_websocket

import jounce
from daemon import Daemon, cli, wait_for
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient
from scenes import flat
from secure_daemon import has_ipv6, token

HELLO = pb.Request(id=1, hello={"protocol_version": 1}).SerializeToString()


@pytest.mark.parametrize("carrier", ["tcp", "udp", "tls", "tls udp", "wss", "ipv6 udp"])
def test_a_player_drives_and_fetches_over_each_carrier(secure_server, logic, carrier):
    if "ipv6" in carrier and not has_ipv6():
        pytest.skip("this machine has no IPv6 loopback")
    address = {
        "tls": secure_server.addresses[1],
        "wss": secure_server.web,
        "ipv": secure_server.addresses[-1],
    }
    options = {"address": address.get(carrier[:3]), "udp": "udp" in carrier}
    options["tls"] = secure_server.tls if carrier[:3] in ("tls", "wss") else None
    world = logic.create_world("carried", flat(256, 256))
    with secure_server.join(world, quota={"vehicles": 1}, **options) as player:
        mine = player.world("carried")
        assert mine.fetch(mine.info().terrain.id).heightmap().heights.shape == (257, 257)
        driver = mine.spawn_vehicle("car", (99, 0, 99), on_ground=True).drive()
        for snapshot in mine.snapshots(timeout=60):
            driver.input(throttle=1)
            if (
                driver.body in snapshot.bodies  # a datagram may overtake its arrival
                and snapshot.bodies[driver.body].speed > 2
                and driver.clock.round_trip > 0
                and player.uses_udp == options["udp"]
            ):
                break
        assert snapshot.own.velocity == pytest.approx(
            snapshot.bodies[driver.body].velocity, abs=0.04
        )
        assert 0 < driver.acknowledged <= snapshot.tick


def test_tls_refuses_an_unknown_certificate_and_plain_bytes(secure_server):
    with pytest.raises(jounce.Disconnected, match="CERTIFICATE_VERIFY_FAILED"):
        jounce.connect(secure_server.addresses[1], token())
    with pytest.raises(jounce.Disconnected):
        jounce.connect(secure_server.addresses[1].removeprefix("tls://"), token())


def dial_web(server):
    host, port = server.web.rsplit(":", 1)
    return socket.create_connection((host, int(port)), 60)


def websocket(server, **options):
    """Opens a WebSocket to the daemon, whatever host name the address has."""
    host, port = server.web.rsplit(":", 1)
    name = options.pop("name", host)
    return open_websocket(
        f"ws://{name}:{port}/any/path", sock=socket.create_connection((host, int(port))), **options
    )


def read(connection):
    return pb.ServerMessage.FromString(connection.recv(60))


def test_an_off_the_shelf_websocket_client_works(server, client):
    world = client.create_world("web", paused=True)
    car = world.spawn_vehicle("car", (0, 0, 0))
    with websocket(server) as connection:
        connection.send([HELLO[:2], HELLO[2:]])
        connection.send(
            pb.Request(id=2, upload={"upload": 1, "data": bytes(1_000_000)}).SerializeToString()
        )
        connection.send(pb.Request(subscribe={"world": world.id}).SerializeToString())
        kinds = [read(connection).WhichOneof("kind") for _ in range(3)]
        assert kinds == ["welcome", "done", "subscribed"]
        assert read(connection).snapshot.arrivals.bodies == [car.id]
        assert connection.ping().wait(60)
        connection.send("text")
        assert "binary" in read(connection).goodbye.message
        with pytest.raises(websockets.ConnectionClosedOK):
            connection.recv(60)


@pytest.mark.parametrize(("before", "size"), [([], 8193), ([HELLO], (1 << 20) + 1)])
def test_a_websocket_message_over_the_limit_closes_it(server, before, size):
    def overfill(connection):
        for message in (*before, bytes(size)):
            connection.send(message)
        while True:
            connection.recv(60)

    with websocket(server) as connection, pytest.raises(websockets.ConnectionClosed, match="1009"):
        overfill(connection)


@pytest.mark.parametrize(
    ("name", "origin", "allowed"),
    [
        ("127.0.0.1", "http://127.0.0.1:{}", True),
        ("localhost", "http://localhost:{}", True),
        ("127.0.0.1", "https://a.test", True),
        ("127.0.0.1", "http://b.test:81", True),
        ("127.0.0.1", "http://a.test", False),
        ("127.0.0.1", "https://a.test.evil.test", False),
        ("127.0.0.1", "http://127.0.0.1:1", False),
        ("127.0.0.1", "null", False),
        ("rebound.test", "http://rebound.test:{}", False),
        ("127.0.0.1.evil.test", "http://127.0.0.1.evil.test:{}", False),
    ],
)
def test_with_no_key_a_page_must_be_listed_or_the_daemons_own(server, name, origin, allowed):
    origin = origin.format(server.web.rsplit(":", 1)[1])
    if allowed:
        with websocket(server, name=name, origin=origin) as connection:
            assert connection.response.status_code == 101
    else:
        with (
            pytest.raises(websockets.InvalidStatus, match="403"),
            websocket(server, name=name, origin=origin),
        ):
            pass


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:443", "https://localhost", 101),
        ("localhost:80", "http://localhost", 101),
        ("[::1]:443", "HTTPS://[::1]", 101),
        ("localhost", "https://localhost:443", 101),
        ("localhost", "https://a.test:443", 101),
        ("localhost:443", "http://localhost", 403),
        ("localhost:80", "https://localhost", 403),
        ("localhost:4443", "https://localhost:4", 403),
        ("localhost", "https://a.test:80", 403),
        ("localhost", "", 403),
    ],
)
@pytest.mark.parametrize("space", ["", " ", "\t "], ids=["bare", "space", "tab"])
def test_default_ports_and_space_around_values_do_not_count(server, host, origin, status, space):
    headers = {
        "Host": host,
        "Origin": origin,
        "Connection": "keep-alive, Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",  # with its answer below, from RFC 6455
    }
    lines = "".join(f"{name}:{space}{value}{space}\r\n" for name, value in headers.items())
    with dial_web(server) as connection:
        connection.sendall(f"GET / HTTP/1.1\r\n{lines}\r\n".encode())
        response = connection.recv(4096).decode()
    assert int(response.split()[1]) == status
    assert ("s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in response) == (status == 101)


@pytest.mark.parametrize(
    ("request_", "status"),
    [(b"PUT / HTTP/1.1\r\n\r\n", b"426"), (b"\0\r\n\r\n", b"426"), (b"G" * 40_000, b"431")],
    ids=["plain", "garbled", "endless"],
)
def test_what_is_no_upgrade_gets_an_http_error(server, request_, status):
    with dial_web(server) as connection:
        connection.sendall(request_)
        assert connection.recv(12).split()[1] == status


class Lane:
    """The client's end of a UDP lane, written from docs/reference/protocol.md alone."""

    def __init__(self, daemon, keys):
        host, port = daemon.address.rsplit(":", 1)
        self._keys, self._count = keys, 0
        self.sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(2)]
        for each in self.sockets:
            each.connect((host, int(port)))
            each.settimeout(60)

    def seal(self, size=0, **content):
        request = pb.Request(input=content)
        while request.ByteSize() + 24 < size:
            request.input.padding += b"\0"
        self._count += 1
        header = struct.pack("<II", self._keys.id, self._count)
        cipher = ChaCha20Poly1305(self._keys.client_key)
        return header + cipher.encrypt(header + bytes(4), request.SerializeToString(), None)

    def read(self, number):
        datagram = self.sockets[number].recv(9000)
        assert len(datagram) <= 1200
        cipher = ChaCha20Poly1305(self._keys.server_key)
        content = cipher.decrypt(datagram[:8] + bytes(4), datagram[8:], None)
        return pb.ServerMessage.FromString(content), len(datagram)

    def challenged(self, number):
        self.sockets[number].send(self.seal(1200))
        message, size = self.read(number)
        assert (message.WhichOneof("kind"), size) == ("challenge", 1200)
        return message.challenge.number

    def ping(self, number, stamp, **content):
        self.sockets[number].send(self.seal(ping={"stamp": stamp}, **content))


@pytest.fixture
def lane(server):
    with RawClient(server, wants_lane=True) as raw:
        lane = Lane(server, raw.welcome.lane)
        yield lane
        for each in lane.sockets:
            each.close()


def test_strangers_forgeries_and_replays_get_silence(client, lane):
    lane.ping(0, 1, challenge=lane.challenged(0))
    assert lane.read(0)[0].pong.stamp == 1
    once = lane.seal(ping={"stamp": 2})
    lane.sockets[0].send(once)
    assert lane.read(0)[0].pong.stamp == 2
    before, fresh = client.status().refused_datagrams, lane.seal(ping={"stamp": 3})
    unsound = lane.seal(ping={}, controls=[{"controls": {"steer": 2}}])
    bad = [b"", b"hello", bytes(1200), bytes(1400), once, fresh[:-1] + b"?!", fresh[:-1], unsound]
    for datagram in bad:
        for each in lane.sockets:
            each.send(datagram)
    wait_for(lambda: client.status().refused_datagrams == before + 2 * len(bad))
    lane.sockets[0].send(fresh)
    assert lane.read(0)[0].pong.stamp == 3
    lane.challenged(1)  # as the first that it ever reads


def test_an_address_gets_only_challenges_until_it_answers_its_own(lane):
    lane.ping(0, 1)
    first = lane.challenged(0)
    lane.ping(0, 2, challenge=first ^ 1)
    assert lane.challenged(0) == first
    lane.ping(1, 3, challenge=first)
    second = lane.challenged(1)
    assert second != first
    lane.ping(1, 4, challenge=second)
    assert lane.read(1)[0].pong.stamp == 4


def test_with_no_udp_a_client_that_asks_for_it_uses_the_stream():
    with Daemon("--no-udp") as daemon, daemon.connect(udp=True) as client:
        assert next(client.world("default").snapshots(budget_kbit=256, timeout=60)).tick > 0
        assert not client.uses_udp


@pytest.mark.parametrize("carrier", ["udp", "ws"])
def test_the_load_test_mints_tokens_spreads_over_processes_and_draws(
    secure_server, tmp_path, carrier
):
    result = cli(
        *(
            "load",
            secure_server.web if carrier == "ws" else secure_server.addresses[1],
            "--carrier",
            carrier,
        ),
        *(
            "--key-file",
            secure_server.key_file,
            "--ca",
            secure_server.certificate,
            "--processes",
            2,
        ),
        *("--clients", 12, "--seconds", 3, "--pile-up", "--decode", 0.25, "--json"),
        *("--loss", 0.05, "--delay", 40, "--jitter", 5, "--report", tmp_path / "load.svg"),
    )
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout.splitlines()[-1])
    assert [report[k] for k in ("connected", "disconnects", "decoders", "processes")] == [
        12,
        0,
        3,
        2,
    ]
    assert report["on_udp"] == (12 if carrier == "udp" else 0)
    assert report["latency_p50_ms"] > 2 * 40
    assert "Inputs by latency" in (tmp_path / "load.svg").read_text()
