"""A device that is lost, hangs or runs out of memory, by way of tests/faults."""

import os
import time
from pathlib import Path

import pytest

import checkpoints
import jounce
import solids
from blocked_output import BlockedOutputDaemon, fill_log
from checkpoints import CheckpointDaemon
from daemon import FULL, JOUNCED, run_to_failure, wait_for


@pytest.fixture
def fault(tmp_path):
    return tmp_path / "fault"


@pytest.fixture
def env(fault):
    library = Path(JOUNCED).with_name("libjounce-faults.so")
    assert library.exists()
    sanitizer = f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0"
    extras = {"LD_PRELOAD": str(library), "FAULT_FILE": str(fault), "ASAN_OPTIONS": sanitizer}
    return {**os.environ, **extras}


def test_a_lost_or_hung_device_ends_the_process_and_the_next_goes_on(tmp_path, fault, env):
    state = tmp_path / "state"
    with CheckpointDaemon(state, "--drain", 600, env=env) as daemon, daemon.connect() as client:
        client.world("default").spawn_vehicle("car", (0, 15000, 0))
        world = client.create_world("still", paused=True)
        world.spawn(client.sphere(1), (0, 0, 0))
        world.step(5)
        client.checkpoint()
        files = checkpoints.without_log(state)
        world.step(5)
        saved = world.state_hash()
        fault.write_text("lost")
        with pytest.raises(jounce.Error) as refusal:
            client.checkpoint()
        assert refusal.value.code == jounce.ErrorCode.UNAVAILABLE
        assert daemon.process.wait(60) == 1
        assert "the device is lost" in daemon.log()
    assert checkpoints.without_log(state) == files

    fault.unlink()
    with CheckpointDaemon(state, env=env) as daemon, daemon.connect() as client:
        assert client.world("still").state_hash() == saved
        client.checkpoint()
        files = checkpoints.without_log(state)
        fault.write_text("hung")
        assert daemon.process.wait(60) == 1
        assert "the device has not answered" in daemon.log()
    assert checkpoints.without_log(state) == files


def test_a_driver_that_never_returns_fails_the_health_check_and_then_the_process(fault, env):
    with CheckpointDaemon(fault.with_name("state"), "--max-stall", 12, env=env) as daemon:
        with daemon.connect() as client:
            client.world("default").spawn_vehicle("car", (0, 15000, 0))
        fault.write_text("stalled")
        wait_for(lambda: daemon.get("/healthz")[0] == 503, lambda _: time.sleep(0.25))
        assert daemon.process.wait(60) == 1
        assert "no tick has ended" in daemon.log()


def test_a_stall_ends_the_process_while_the_log_is_behind_and_is_told_of(tmp_path, fault, env):
    with (
        BlockedOutputDaemon(tmp_path, "--max-stall", 8, env=env) as daemon,
        daemon.connect() as client,
    ):
        fill_log(client, 100)
        client.world("default").spawn_vehicle("car", (0, 15000, 0))
        fault.write_text("stalled")
        wait_for(daemon.is_flushing)
        assert "no tick has ended" in daemon.read_log_slowly()[-1]
        assert daemon.process.wait(60) == 1


def test_a_failed_allocation_refuses_the_request_and_the_server_goes_on(tmp_path, fault, env):
    with CheckpointDaemon(tmp_path / "state", env=env) as daemon, daemon.connect() as client:
        fault.write_text("full 0")
        with pytest.raises(jounce.Error, match="out of device memory"):
            client.voxelize(solids.box((1, 2, 3)), resolution=8)
        client.world("default").spawn(client.box(1), (0, 0, 0), static=True)
        assert client.checkpoint().bodies == 1
        fault.unlink()
        assert client.voxelize(solids.box((1, 2, 3)), resolution=8).volume == pytest.approx(6, 0.01)


# The store's buffers come first. Those for checkpoints take about the 86th to the 112th allocation.
@pytest.mark.parametrize("allowed", range(1, 110, 3) if FULL else [100])
def test_a_failed_allocation_fails_the_start_cleanly(tmp_path, fault, env, allowed):
    fault.write_text(f"full {allowed}")
    code, message = run_to_failure(*checkpoints.flags(tmp_path / "state"), env=env)
    assert code == 1
    assert "out of device memory" in message
    assert allowed != 100 or "checkpoints need a copy of the bodies" in message
