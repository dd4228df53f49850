"""Health checks, metrics and logs."""

import contextlib
import json
import os
import resource
import socket
from datetime import datetime

import pytest

import jounce
from daemon import JOUNCED, Daemon, run, wait_for
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient, delimited


@pytest.fixture(scope="module")
def own_server():
    """A daemon for this file alone, so that no other test's clients add to its metrics."""
    with Daemon("--log-format", "json") as daemon:
        yield daemon


@contextlib.contextmanager
def metric_increases(daemon):
    """Yields a mapping, and at the end fills it with the increase of each metric."""
    before, rise = daemon.metrics(), {}
    yield rise
    ticks = daemon.metrics()["jounce_ticks_total"]
    wait_for(lambda: daemon.metrics()["jounce_ticks_total"] > ticks)
    rise.update({name: value - before[name] for name, value in daemon.metrics().items()})


def test_each_http_route_answers(own_server):
    assert own_server.get("/healthz") == own_server.get("/readyz?probe=1") == (200, "OK\n")
    assert own_server.get("/other")[0] == 404


def test_the_probe_tells_a_healthy_daemon_from_an_absent_one(own_server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        absent = f"127.0.0.1:{unused.getsockname()[1]}"
        env = {**os.environ, "JOUNCE_HTTP": own_server.http, "http_proxy": f"http://{absent}"}
        assert run(JOUNCED, "--probe", env=env).returncode == 0
        result = run(JOUNCED, "--probe", "--http", absent)
    assert (result.returncode, f"GET /healthz at {absent}" in result.stderr) == (1, True)


def test_the_histogram_holds_every_tick(own_server):
    now = wait_for(lambda: (found := own_server.metrics())["jounce_ticks_total"] and found)
    buckets = [value for name, value in now.items() if name.startswith("jounce_tick_seconds_b")]
    assert buckets == sorted(buckets)
    assert buckets[-1] == now["jounce_tick_seconds_count"] == now["jounce_ticks_total"]
    assert now["jounce_tick_seconds_sum"] > 0
    assert now["jounce_tick_period_seconds"] == pytest.approx(1 / 60)
    assert 'jounce_pass_seconds{pass="cull"}' in now


def test_usage_gauges_follow_what_is_created_and_destroyed(own_server):
    def used(rise):
        prefix = 'jounce_used{resource="'
        return {name[len(prefix) : -2]: rise[name] for name in rise if name.startswith(prefix)}

    with own_server.connect() as client:
        with metric_increases(own_server) as made:
            world = client.create_world("used", jounce.Heightmap([[0, 0], [0, 1]]), paused=True)
            boxes = [world.spawn(client.box((1, 1, 1)), (0, 5 + 2 * i, 0)) for i in range(3)]
            world.fixed_joint(*boxes[:2])
        assert used(made).items() >= {"bodies": 3, "worlds": 1, "joints": 1}.items()
        assert used(made)["terrain_bytes"] == client.status().terrain_bytes_used > 0
        assert own_server.metrics()['jounce_capacity{resource="bodies"}'] == 4096
        for box in boxes:
            box.teleport((0, 5, 0))
            box.set_force((0, 9, 0))
        world.resume()
        wait_for(lambda: own_server.metrics()['jounce_used{resource="contacts"}'] > 0)
        with metric_increases(own_server) as undone:
            world.destroy()
    assert [used(undone)[name] for name in ("bodies", "worlds", "joints")] == [-3, -1, -1]


def test_bytes_clients_and_refusals_are_counted(own_server):
    requests = [
        pb.Request(id=1, hello={"protocol_version": 1}),
        pb.Request(id=2, find_world={"name": "absent"}),
        pb.Request(id=3, find_world={"name": "gone"}),
    ]
    wait_for(lambda: own_server.metrics()["jounce_connections"] == 0)
    with metric_increases(own_server) as rise, RawClient(own_server, hello=False) as raw:
        raw.socket.sendall(b"".join(map(delimited, requests)))
        replies = [raw.read() for _ in requests]
        assert own_server.metrics()['jounce_clients{role="logic"}'] == 1
        raw.socket.sendall(b"\x01\xff")
        replies.append(raw.read())
    assert rise['jounce_received_bytes_total{carrier="stream"}'] == 2 + sum(
        len(delimited(request)) for request in requests
    )
    assert rise['jounce_sent_bytes_total{carrier="stream"}'] == sum(
        len(delimited(reply)) for reply in replies
    )
    assert {name: count for name, count in rise.items() if "refusals" in name and count} == {
        'jounce_refusals_total{reason="not_found"}': 2,
        'jounce_refusals_total{reason="malformed"}': 1,
    }


def test_datagrams_are_counted_apart(own_server):
    with metric_increases(own_server) as rise, own_server.connect(udp=True) as client:
        wait_for(
            lambda: own_server.metrics()['jounce_sent_bytes_total{carrier="udp"}'], client.poll
        )
    assert rise['jounce_received_bytes_total{carrier="udp"}'] >= 1200


def test_each_line_of_a_json_log_is_an_object_whatever_a_client_names(own_server):
    name = 'é", "level": "error\\'
    with own_server.connect() as client:
        client.create_world(name).destroy()
    entries = [json.loads(line) for line in own_server.log().splitlines()]
    assert all(datetime.strptime(entry["time"], "%Y-%m-%dT%H:%M:%S%z") for entry in entries)
    assert {entry["level"] for entry in entries if name in entry["message"]} == {"info"}


def test_health_is_answered_with_more_connections_than_descriptors(own_server):
    limit = 200
    usual = resource.prlimit(own_server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(own_server.process.pid, resource.RLIMIT_NOFILE, (limit, usual[1]))
    with contextlib.ExitStack() as stack:
        stack.callback(resource.prlimit, own_server.process.pid, resource.RLIMIT_NOFILE, usual)
        first = stack.enter_context(own_server.connect())
        crowd = [stack.enter_context(RawClient(own_server, hello=False)) for _ in range(2 * limit)]
        reason = crowd[-1].goodbye()
        assert (reason.code, "descriptors" in reason.message) == (error_pb2.ERROR_CODE_FULL, True)
        assert [own_server.get("/healthz")[0] for _ in range(20)] == [200] * 20
        assert (
            own_server.metrics()["process_open_fds"]
            < own_server.metrics()["process_max_fds"]
            == limit
        )
        assert first.world("default").name == "default"
    wait_for(lambda: own_server.metrics()["jounce_connections"] == 0)
    own_server.connect().close()
