"""The flags of jounced, the jounce command and the example, run as a user runs them."""

import json
import os
import socket
import sys

import pytest

from daemon import FULL, JOUNCED, ROOT, Daemon, cli, eager_environment, run, run_to_failure


@pytest.fixture(scope="module")
def demo():
    with Daemon(ROOT / "server/worlds/demo.yaml", env=eager_environment()) as daemon:
        yield daemon


def test_a_listed_device_can_be_picked_by_number_or_name(client):
    listed = run(JOUNCED, "--list-devices").stdout.splitlines()
    number = next(line.split(":")[0] for line in listed if client.server.device in line)
    for choice in (number, client.server.device[:6].upper()):
        with Daemon("--device", choice) as daemon, daemon.connect() as other:
            assert other.server.device == client.server.device
    assert client.server.gpu == any("GPU," in line and "unusable" not in line for line in listed)


def test_require_gpu_refuses_only_the_fallback(server, client):
    if client.server.gpu:
        with Daemon("--require-gpu") as daemon:
            assert "no GPU" not in daemon.log()
    else:
        assert "no GPU was found" in server.log()
        code, said = run_to_failure("--require-gpu")
        assert (code, "runs on the CPU" in said) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--tick-rate", "0"], 2, "--tick-rate: 0 is outside 10 to 1000"),
        (["--max-bodies", "many"], 2, '"many" is not a whole number'),
        (["--max-step", "0.0001"], 2, "167 substeps"),
        (["--gatherer", "rays"], 2, "not compute or raster"),
        (["--frobnicate"], 2, "--frobnicate: unknown option"),
        (["--device", "abacus"], 1, 'no device matches "abacus"'),
        (["--listen", "7400"], 1, "is not HOST:PORT"),
        (["--listen", "0.0.0.0:0"], 1, "add --allow-unauthenticated"),
        (["--web", "0.0.0.0:0"], 1, "give a --key-file"),
        (["--key", "short"], 2, "at least 32 characters, not 5"),
        (["--key-file", "absent.key"], 2, "cannot open absent.key"),
        (["--listen", "tls://127.0.0.1:0"], 1, "needs --tls-cert and --tls-key"),
        (["--tls-cert", "absent.pem", "--tls-key", "absent.pem"], 1, "No such file"),
        (["--check", "--tls-cert", "absent.pem", "--tls-key", "absent.pem"], 1, "No such file"),
        (["--previous-key-file", "old.key"], 2, "it needs a --key-file"),
        (["--log-format", "xml"], 2, '"xml" is not text or json'),
        (["--agones"], 2, "it needs AGONES_SDK_HTTP_PORT"),
        (["--world", "a.yaml", "b.yaml"], 2, "b.yaml: only one world file"),
        (["absent.yaml"], 1, "cannot open absent.yaml"),
    ],
)
def test_a_bad_setting_is_named(arguments, code, message):
    exit_code, said = run_to_failure(*arguments)
    assert (exit_code, message in said) == (code, True), said


def test_a_port_in_use_is_named(server):
    code, said = run_to_failure("--listen", server.address)
    assert (code, f"{server.address}: address already in use" in said) == (1, True)


def test_a_variable_sets_what_no_flag_does(tmp_path):
    (tmp_path / "w.yaml").write_text("worlds: [{name: named}]")
    settings = {"TICK_RATE": 50, "MAX_BODIES": 5, "WORLD": tmp_path / "w.yaml"}
    env = {**os.environ, **{f"JOUNCE_{name}": str(value) for name, value in settings.items()}}
    with Daemon(env=env) as daemon, daemon.connect() as client:
        assert (client.server.tick_rate, client.server.limits["max_bodies"]) == (50, 4096)
        assert [world.name for world in client.worlds()] == ["named"]


def test_the_variable_of_addresses_takes_a_list():
    env = {**os.environ, "JOUNCE_LISTEN": ", ".join(["127.0.0.1:0"] * 9)}
    assert "JOUNCE_LISTEN: the limit is 8 addresses" in run(JOUNCED, env=env).stderr


def test_the_reference_lists_every_flag():
    flags = {word for word in run(JOUNCED, "--help").stdout.split() if word.startswith("--")}
    reference = (ROOT / "docs/run-a-server/daemon.md").read_text()
    assert len(flags) > 10
    assert {flag for flag in flags if f"`{flag.rstrip(',')}" not in reference} == set()


def test_status_and_watch_show_the_demo(demo):
    assert '"demo": 74 bodies, 513 x 513 terrain, running' in cli("status", demo.address).stdout
    assert json.loads(cli("status", demo.address, "--json").stdout)["status"]["bodies"] == 74
    assert cli("watch", demo.address, "--count", 2).stdout.count("km/h") == 20
    lines = cli("watch", demo.address, "--count", 2, "--json").stdout.splitlines()
    before, after = (json.loads(line)["bodies"] for line in lines)
    assert all(before[body]["position"] != after[body]["position"] for body in list(before)[:8])


def test_an_absent_server_gets_one_line():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = cli("status", f"127.0.0.1:{unused.getsockname()[1]}")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cannot reach a server" in result.stderr


@pytest.mark.parametrize("where", [[], ["--world", "demo"]], ids=["own world", "named world"])
def test_the_load_test_reports_and_leaves_nothing_behind(demo, where):
    clients = 100 if FULL else 20
    result = cli(
        "load", demo.address, "--clients", clients, "--seconds", 3, "--bodies", 9, "--json", *where
    )
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout.splitlines()[-1])
    assert (report["connected"], report["disconnects"]) == (clients, 0)
    assert 0 < report["latency_p50_ms"] <= report["latency_p99_ms"]
    assert 0 < report["kbit_per_client"] <= report["kbit_max"] <= 256
    assert report["bodies"] == 74 + 9 + clients
    assert report["tick_median_ms"] > 0
    assert "s of 3" in result.stderr
    with demo.connect() as client:
        assert [(world.name, world.body_count) for world in client.worlds()] == [("demo", 74)]


def test_the_example_drives(server):
    result = run(sys.executable, ROOT / "clients/python/examples/drive.py", server.address)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout.split()[-2]) > 40
