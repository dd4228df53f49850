"""Kills at random moments under load, each checked against the clients' own lists.

JOUNCE_TEST_KILLS sets the count, and JOUNCE_TEST_SEED the choices; the moments are never the same.
"""

import contextlib
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checkpoints import CheckpointDaemon
from crash_clients import (
    Connection,
    EventClient,
    Killed,
    LogicClient,
    PlayerClient,
    collect_snapshot_ids,
)
from daemon import FULL, command, run, wait_for
from faulty_disk import FaultyDisk
from secure_daemon import token

KILLS = int(os.environ.get("JOUNCE_TEST_KILLS", 1000 if FULL else 20))
SEED = int(os.environ.get("JOUNCE_TEST_SEED", "0"))
# Each case has one state folder, and this many kills in a row.
CASES = [len(range(case, KILLS, n)) for n in [max(2, -(-KILLS // 25))] for case in range(n)]
FAULTS = ("", "short", "flaky 400", "flaky 60")


class Match:
    def __init__(self, daemon: CheckpointDaemon, rng: random.Random) -> None:
        self.rng = rng
        self.logic = LogicClient(daemon, random.Random(rng.random()))
        self.players = [
            PlayerClient(daemon, self.logic, *seat) for seat in (("ann", 150), ("bob", 250))
        ]
        self.listener = EventClient(self.logic)

    def check(self, daemon: CheckpointDaemon, logic: Connection, listener: Connection) -> None:
        assert "differs from the log's" not in daemon.log()
        assert "is damaged" not in daemon.log()
        self.logic.check(daemon, logic)
        for player in self.players:
            player.check(daemon)
        self.listener.check(listener, self.players)

    def load_and_kill(
        self, daemon: CheckpointDaemon, disk: FaultyDisk, logic: Connection, listener: Connection
    ) -> None:
        shown: set[int] = set()
        with daemon.connect() as spectator, ThreadPoolExecutor(6) as pool:
            try:
                disk.set_fault(self.rng.choice(FAULTS))
                loads = [
                    pool.submit(self.logic.load, daemon, logic),
                    pool.submit(self.listener.load, listener),
                    pool.submit(collect_snapshot_ids, spectator, shown),
                    *(
                        pool.submit(player.load, daemon, random.Random(self.rng.random()))
                        for player in self.players
                    ),
                ]
                time.sleep(self.rng.uniform(0, 1.3 if self.rng.random() < 0.2 else 0.3))
            finally:
                daemon.kill()
                disk.set_fault("")
            for load in loads:
                with contextlib.suppress(Killed):
                    load.result()
        self.logic.body_ids |= shown


def find_recording(logic: Connection) -> str:
    return wait_for(lambda: logic.do("find_world", name="arena").recording)


@pytest.mark.parametrize("case", range(len(CASES)))
def test_what_was_acknowledged_survives_kills_and_power_cuts(tmp_path: Path, case: int) -> None:
    rng, disk = random.Random(f"{SEED} {case}"), FaultyDisk(tmp_path)
    flags = ("--record-dir", tmp_path, "--checkpoint-interval", 1, "--grace", 3600)
    match = None
    for kills_left in reversed(range(CASES[case] + 1)):
        with (
            CheckpointDaemon(disk.folder, *flags, env=disk.env) as daemon,
            Connection(daemon, token=token("logic", None)) as logic,
            Connection(daemon, token=token("logic", None)) as listener,
        ):
            match = match or Match(daemon, rng)
            match.check(daemon, logic, listener)
            if kills_left > 0:
                match.load_and_kill(daemon, disk, logic, listener)
            else:
                recording = find_recording(logic)
        if kills_left > 0 and rng.random() < 0.5:
            disk.cut_power(rng)
    print(f"{CASES[case]} kills, {match.logic.acknowledged} of logic's actions acknowledged")

    # One replay covers what all those daemons recorded in turn, and must match every hash.
    replay = run(*command("--replay", tmp_path / recording), env=disk.env)
    assert replay.stdout.endswith("all match\n"), replay.stderr
