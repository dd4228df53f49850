"""The daemon keeps running when nobody reads its standard output and standard error."""

import json
import re
import signal

from blocked_output import BlockedOutputDaemon, fill_log
from daemon import wait_for


def test_ticks_go_on_and_the_lines_that_were_lost_are_counted(tmp_path):
    with BlockedOutputDaemon(tmp_path, "--log-format", "json") as daemon:
        with daemon.connect() as client:
            logged = fill_log(client, 800)
            world = client.world("default")
            tick = world.info().tick
            wait_for(lambda: world.info().tick > tick + 3)
        daemon.process.send_signal(signal.SIGTERM)
        wait_for(lambda: not daemon.is_listening())
        messages = [json.loads(line)["message"] for line in daemon.read_log_slowly()]
        assert daemon.process.wait(60) == 0

    assert messages[-1] == "the server is stopping"
    (gap,) = (i for i, message in enumerate(messages) if "log lines were lost" in message)
    lost = int(re.match(r"\d+", messages[gap])[0])
    known = set(logged)
    before, after = ([m for m in part if m in known] for part in (messages[:gap], messages[gap:]))
    assert before == logged[: len(before)]
    assert after == logged[-len(after) :]
    # A busy machine adds a warning of overload now and then, which may be among the lost.
    assert (
        0 < len(logged) - len(before) - len(after) <= lost < len(logged) - len(before + after) + 9
    )


def test_the_last_lines_before_an_abort_arrive(tmp_path):
    with BlockedOutputDaemon(tmp_path) as daemon, daemon.connect() as client:
        logged = fill_log(client, 100)
        daemon.process.send_signal(signal.SIGABRT)
        messages = [line.partition(": ")[2] for line in daemon.read_log_slowly()]
        assert daemon.process.wait(60) == -signal.SIGABRT
    assert [message for message in messages if message in logged] == logged
