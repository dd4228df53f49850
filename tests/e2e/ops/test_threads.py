"""Every thread of the daemon at work at once, for a build with ThreadSanitizer to watch.

Any report gives the daemon an exit status that fails the test.
"""

import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jounce
import request_scenarios
from agones_sidecar import Sidecar
from churn import Churn
from daemon import FULL, ROOT, cli, wait_for
from raw import RawClient
from recorded_world import hills, record_world, xyz
from secure_daemon import SecureDaemon, token

pytestmark = pytest.mark.skipif(not FULL, reason="it is part of the full run")


def run_scenarios(daemon):
    """Exercises the recorder's thread, the voxelizer and the cooking threads."""
    for scenario in request_scenarios.SCENARIOS:
        with record_world(daemon, scenario.__name__, hills()) as recorded:
            scenario(recorded)
            recorded.finish()


def connect_many_clients(daemon):
    """Connects many clients: the thread pool works only on many snapshots or datagrams at once."""
    for address, carrier in ((daemon.address, "udp"), (daemon.addresses[1], "tcp")):
        result = cli(
            *("load", address, "--carrier", carrier, "--clients", 40, "--seconds", 3),
            *("--key-file", daemon.key_file, "--ca", daemon.certificate),
        )
        assert result.returncode == 0, result.stdout + result.stderr


def send_large_requests(daemon):
    """Casts enough rays to be copied in parallel, and hangs up while tracks are being baked."""
    with daemon.connect() as client:
        world = client.create_world("reach", hills(), paused=True)
        assert world.cast_many(np.full((20000, 3), 9.0), (0, -1, 0), 20).hit.all()
        tube = {"points": [xyz(i % 2, 0, 50 * i) for i in range(100)], "radius": 5}
        for delay in (0, 0.01, 0.05, 0.2):
            with RawClient(daemon, token=token("logic", None)) as raw:
                raw.send(add_field={"world": world.id, "field": {"tube": tube}})
                client.poll(delay)


def drain(daemon):
    with jounce.connect(daemon.address, token(world="lobby")):
        daemon.process.send_signal(signal.SIGTERM)
        wait_for(lambda: "draining" in daemon.log())
        with pytest.raises(jounce.Error):
            jounce.connect(daemon.address, token(world="lobby", sub="late"))
    daemon.process.wait(120)


@pytest.fixture
def sidecar(monkeypatch):
    with Sidecar() as sidecar:
        sidecar.start()
        monkeypatch.setenv("AGONES_SDK_HTTP_PORT", str(sidecar.server_port))
        yield sidecar


def test_all_threads_work_together_with_no_race(tmp_path, monkeypatch, sidecar):
    monkeypatch.setenv("TSAN_OPTIONS", f"suppressions={ROOT / 'tests' / 'threads.supp'}")
    # The layers' locks would hide races.
    monkeypatch.delenv("JOUNCE_VULKAN_VALIDATION", raising=False)
    settings = ("--record-dir", tmp_path, "--drain", 60, "--grace", 20, "--tick-rate", 30)
    with SecureDaemon(tmp_path, "--agones", "--state-dir", tmp_path, *settings) as daemon:
        daemon.folder = tmp_path  # where `RecordedWorld` looks for recordings
        with Churn(daemon, players=3, pause=1) as churn, ThreadPoolExecutor() as pool:
            list(
                pool.map(
                    lambda work: work(daemon),
                    (run_scenarios, connect_many_clients, send_large_requests),
                )
            )
            wait_for(lambda: all(churn.done[what] for what in ("matches", "resumes", "reloads")))
        assert not churn.errors, "\n".join(churn.errors)
        drain(daemon)
    assert sidecar.states[-1] == "Shutdown"
