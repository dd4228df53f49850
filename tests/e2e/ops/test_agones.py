"""What the daemon tells an Agones sidecar."""

import os
import signal
import time

import pytest

from agones_sidecar import Sidecar
from daemon import FULL, Daemon, wait_for


def test_a_servers_whole_life_is_reported():
    with Sidecar() as sidecar:
        env = {**os.environ, "AGONES_SDK_HTTP_PORT": str(sidecar.server_port)}
        with Daemon("--agones", "--drain", 3600, env=env) as daemon:
            wait_for(lambda: "the Agones sidecar did not take POST /health" in daemon.log())
            sidecar.start()
            wait_for(lambda: sidecar.states == ["Ready"] and sidecar.pings >= 2)

            # The daemon must report everything else even if the fleet lacks the counter.
            counter = sidecar.counters["worlds"] = {"count": 0, "capacity": 0}
            wait_for(lambda: counter == {"count": 1, "capacity": 64})
            with daemon.connect() as client:
                matches = [client.create_world(name, paused=True) for name in "ab"]
                wait_for(lambda: counter["count"] == 3 and sidecar.states[-1] == "Allocated")
                for match in matches:
                    match.destroy()
                wait_for(lambda: counter["count"] == 1 and sidecar.states[-1] == "Ready")

                daemon.process.send_signal(signal.SIGTERM)
                wait_for(lambda: counter["capacity"] == 1 and sidecar.states[-1] == "Allocated")
                pings = sidecar.pings
                wait_for(lambda: sidecar.pings > pings)
            assert daemon.process.wait(60) == 0
    assert sidecar.states == ["Ready", "Allocated", "Ready", "Allocated", "Shutdown"]


@pytest.mark.skipif(not FULL, reason="it waits for two recounts, which is a minute")
def test_an_allocation_that_makes_no_world_is_given_back():
    with Sidecar() as sidecar:
        counter = sidecar.counters["worlds"] = {"count": 0, "capacity": 0}
        sidecar.start()
        env = {**os.environ, "AGONES_SDK_HTTP_PORT": str(sidecar.server_port)}
        with Daemon("--agones", env=env):
            wait_for(lambda: sidecar.states == ["Ready"])
            sidecar.states.append("Allocated")
            counter["count"] += 1
            wait_for(lambda: counter["count"] == 1, lambda _: time.sleep(0.1))
            assert sidecar.states[-1] == "Allocated"
            wait_for(lambda: sidecar.states[-1] == "Ready", lambda _: time.sleep(0.1))
