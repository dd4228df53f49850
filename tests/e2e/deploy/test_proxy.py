"""deploy/nginx/jounce.conf, in a real nginx on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass
from ssl import SSLContext

import pytest
import websockets
from websockets.sync.client import connect as open_websocket

import jounce
from daemon import FULL, ROOT, Daemon, wait_for
from deployment import DEPLOY
from jounce.v1 import protocol_pb2 as pb
from scenes import flat
from secure_daemon import KEY, make_certificate, token

NGINX = shutil.which("nginx", path=f"{ROOT}/build-tools/usr/sbin:/usr/sbin:{os.environ['PATH']}")
pytestmark = pytest.mark.skipif(NGINX is None, reason="it needs nginx")


@dataclass
class Proxy:
    port: int
    tls: SSLContext | None

    def dial(self, source="127.0.0.1"):
        plain = socket.create_connection(("127.0.0.1", self.port), 60, (source, 0))
        return self.tls.wrap_socket(plain, server_hostname="127.0.0.1") if self.tls else plain

    def connect(self, join_token):
        scheme = "wss" if self.tls else "ws"
        return jounce.connect(f"{scheme}://127.0.0.1:{self.port}", join_token, tls=self.tls)


def replace_each(text, changes):
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, str(new))
    return text


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def behind():
    with Daemon("--key", KEY, "--web", "127.0.0.1:0", "--allow-origin", "https://a.test") as daemon:
        yield daemon


@pytest.fixture(scope="module", params=["ssl", ""], ids=["tls", "plain"])
def proxy(request, behind, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    tls = make_certificate(folder)
    # This socket reserves the port. nginx can still bind it, since the socket does not listen.
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        changes = {
            "listen 443 ssl": f"listen 127.0.0.1:{port} {request.param}",
            "/etc/ssl/jounce/chain.pem": folder / "cert.pem",
            "/etc/ssl/jounce/key.pem": folder / "tls.pem",
            "127.0.0.1:7402": behind.web,
        }
        recipe = replace_each((DEPLOY / "nginx/jounce.conf").read_text(), changes)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {scratch}\n{recipe} }}"
        )
        with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_for(lambda: nginx.poll() is not None or is_listening(port))
                assert nginx.poll() is None
                yield Proxy(port, tls if request.param else None)
            finally:
                nginx.kill()


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("game.example", "{scheme}://game.example", 101),
        ("game.example:{default}", "{scheme}://game.example", 101),
        ("game.example:8443", "{scheme}://game.example:8443", 101),
        ("game.example", "https://a.test", 101),
        ("game.example", "{scheme}://game.example:8443", 403),
        ("game.example:8443", "{scheme}://game.example", 403),
        ("game.example", "{scheme}://other.example", 403),
        ("game.example", "http://{daemon}", 403),
    ],
)
def test_only_the_proxys_own_pages_and_listed_ones_may_connect(behind, proxy, host, origin, status):
    scheme, default = ("https", 443) if proxy.tls else ("http", 80)
    host, origin = (
        text.format(scheme=scheme, default=default, daemon=behind.web) for text in (host, origin)
    )
    # The library would leave a default port out of Host, were the scheme that port's.
    address = f"{'wss' if default == 80 else 'ws'}://{host}/"
    with proxy.dial() as connection:
        client = websockets.ClientProtocol(websockets.uri.parse_uri(address), origin=origin)
        request = client.connect()
        assert request.headers["Host"] == host
        connection.sendall(request.serialize())
        assert int(connection.recv(12).split()[1]) == status


def test_a_player_fetches_and_drives_and_logic_sends_a_whole_frame(proxy):
    with proxy.connect(token("logic", None)) as logic:
        world = logic.create_world("proxied", flat(600, 600))
        with proxy.connect(token(world="proxied")) as player:
            car = world.spawn_vehicle("car", (99, 0, 99), on_ground=True)
            car.set_owner("ann")
            mine = player.world("proxied")
            assert mine.fetch(mine.info().terrain.id).heightmap().heights.shape == (601, 601)
            driver = mine.body(car.id).drive()
            for snapshot in mine.snapshots(timeout=60):
                driver.input(throttle=1)
                if driver.acknowledged > 0 and snapshot.own is not None:
                    break
            assert driver.acknowledged <= snapshot.tick
        world.destroy()


def test_one_address_is_limited_and_shuts_no_other_out(proxy):
    with contextlib.ExitStack() as stack:
        flood = [stack.enter_context(proxy.dial("127.0.0.2")) for _ in range(100)]
        start = time.monotonic()
        for connection in flood:
            connection.sendall(b"HEAD /absent HTTP/1.1\r\nHost: game.example\r\n\r\n")
        statuses = [int(connection.recv(12).split()[1]) for connection in flood]
        seconds = time.monotonic() - start
        with proxy.connect(token("spectator")) as other:
            assert other.seat.role == "spectator"
    passed = statuses.count(404)
    assert passed + statuses.count(429) == len(flood)
    assert 50 < passed <= 51 + 20 * seconds


@pytest.mark.skipif(not FULL, reason="it waits out nginx's default timeout, which is a minute")
def test_a_silent_connection_stays_open(proxy):
    hello = pb.Request(hello={"protocol_version": 1, "token": token("logic", None)})
    with open_websocket("ws://game.example/", sock=proxy.dial(), ping_interval=None) as connection:
        connection.send(hello.SerializeToString())
        assert pb.ServerMessage.FromString(connection.recv(60)).HasField("welcome")
        time.sleep(65)
        connection.send(pb.Request(id=2, get_status={}).SerializeToString())
        assert pb.ServerMessage.FromString(connection.recv(60)).HasField("status")
