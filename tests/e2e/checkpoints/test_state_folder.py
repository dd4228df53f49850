"""The files of --state-dir under a full disk, damage, and a second daemon."""

import resource
import signal
import struct
import time

import numpy as np
import pytest

import checkpoints
import jounce
from checkpoints import CheckpointDaemon
from daemon import FULL, command, run, run_to_failure


def make_world(client, side=2):
    """Makes a world whose terrain adds four bytes a sample to each checkpoint."""
    world = client.create_world("w", jounce.Heightmap(np.zeros((side, side)), 8), paused=True)
    world.spawn_vehicle("car", (4, 1, 4)).control(throttle=0.1, steer=1)
    world.spawn_many(client.box(0.5), [(1, 1 + i, 1) for i in range(3)])
    return world


def test_a_full_disk_keeps_the_last_good_checkpoint_and_counts_the_failure(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:

        def limit_files(size):
            resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, -1))

        world = make_world(client, 256)
        good = client.checkpoint()
        before, counted = checkpoints.without_log(tmp_path), daemon.metrics()
        assert counted["jounce_checkpoint_bytes"] == good.bytes
        assert counted["jounce_checkpoint_timestamp_seconds"] == pytest.approx(time.time(), abs=600)
        limit_files(good.bytes // 2)
        with pytest.raises(jounce.Error, match="File too large") as refusal:
            client.checkpoint()
        assert refusal.value.code == jounce.ErrorCode.UNAVAILABLE
        assert checkpoints.without_log(tmp_path) == before
        now = daemon.metrics()
        assert (now["jounce_checkpoint_failures_total"], now["jounce_checkpoints_total"]) == (1, 1)
        stamp = "jounce_checkpoint_timestamp_seconds"
        assert now[stamp] == counted[stamp]
        assert daemon.get("/healthz")[0] == 200

        world.step(1)
        limit_files(-1)
        (saved,) = checkpoints.entries(
            checkpoints.read(tmp_path / client.checkpoint().file), "world"
        )[1:]
        assert saved.tick == 1

        before = checkpoints.without_log(tmp_path)
        limit_files(good.bytes // 2)
        daemon.process.send_signal(signal.SIGTERM)
        assert daemon.process.wait(60) == 1
        assert "the last checkpoint has failed" in daemon.log()
        assert checkpoints.without_log(tmp_path) == before


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The checkpoints of ticks 0, 1 and 2, and the error of a second daemon on the same folder."""
    folder = tmp_path_factory.mktemp("history")
    with CheckpointDaemon(folder) as daemon, daemon.connect() as client:
        world = make_world(client)
        world.ball_joint(1 << 24, anchor=(4, 3, 4))
        for _ in range(2):
            client.checkpoint()
            world.step(1)
        second = run_to_failure(*checkpoints.flags(folder / "."))
    return sorted(folder.glob("*.jcp")), second


def test_two_daemons_cannot_share_a_folder(history):
    code, message = history[1]
    assert code == 1
    assert "is in use by another jounced" in message


def test_damaged_checkpoints_are_skipped_with_a_warning_and_kept(history, tmp_path):
    oldest, flipped, cut = (bytearray(path.read_bytes()) for path in history[0])
    flipped[len(flipped) // 2] ^= 1
    for path, data in zip(history[0], (oldest, flipped, cut[:-9]), strict=True):
        (tmp_path / path.name).write_bytes(data)
    before = checkpoints.contents(tmp_path)

    checked = run(*command("--check", "--state-dir", tmp_path))
    assert (checked.returncode, checked.stderr.count("is damaged")) == (0, 2), checked.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before

    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        assert client.world("w").info().tick == 0
        assert daemon.metrics()["jounce_damaged_checkpoints_total"] == 2
        for path in history[0][1:]:
            assert f"error: {tmp_path / path.name} is damaged" in daemon.log()
            assert (tmp_path / f"{path.name}.damaged").read_bytes() == before[path.name]
        assert client.checkpoint().file == "checkpoint-0000000004.jcp"


def refusal_to_start(folder, *arguments):
    before = checkpoints.contents(folder)
    code, message = run_to_failure(*checkpoints.flags(folder), *arguments)
    assert code == 1
    assert checkpoints.contents(folder) == before
    return message


def test_a_newer_format_is_refused_and_left_untouched_though_an_older_file_is_there(
    history, tmp_path
):
    saved = checkpoints.read(history[0][0])
    checkpoints.write(tmp_path, saved)
    checkpoints.write(tmp_path, saved, 2, checkpoints.OPENING[:-4] + struct.pack("<I", 2))
    assert "it has format 2, and this jounced reads up to 1" in refusal_to_start(tmp_path)


def test_a_start_never_begins_afresh_beside_files_that_it_cannot_use(history, tmp_path):
    (tmp_path / "backup.jcp").write_bytes(history[0][0].read_bytes())
    assert "name it like checkpoint-0000000001.jcp" in refusal_to_start(tmp_path)
    (tmp_path / "backup.jcp").unlink()
    (tmp_path / history[0][0].name).touch()
    assert "every checkpoint in" in refusal_to_start(tmp_path)


def first(saved, kind):
    return checkpoints.entries(saved, kind)[0]


def add_a_later_field(saved):
    first(saved, "body").MergeFromString(b"\xf8\x07\x01")


def lose_a_number(saved):
    first(saved, "body").live.velocity[1] = float("nan")


def joint_to_an_unknown_body(saved):
    first(saved, "joint").other = (1 << 24) + 4000


def overfill_a_cache(saved):
    cache = checkpoints.checkpoint_pb2.SavedCache.FromString(saved.caches[2])
    cache.of_body.features.extend(range(9))
    saved.caches[2] = cache.SerializeToString()


MISFITS = {
    "few bodies": (None, ("--max-bodies", 3, "--max-worlds", 3), "(--max-bodies)"),
    "a joint to nothing": (joint_to_an_unknown_body, (), "joint.other: body 16781216"),
    "few worlds": (None, ("--max-worlds", 1), "(--max-worlds)"),
    "another rate": (None, ("--tick-rate", 30), "60 ticks a second, not 30 (--tick-rate)"),
    "a later field": (add_a_later_field, (), "does not know field 127 of SavedBody"),
    "no number": (lose_a_number, (), "body.live.velocity: nan is outside"),
    "a cache too long": (overfill_a_cache, (), "caches[2].of_body: it has more contacts"),
}


@pytest.mark.parametrize("case", list(MISFITS)[: None if FULL else 2])
def test_a_whole_file_that_does_not_fit_stops_the_start(history, tmp_path, case):
    spoil, arguments, words = MISFITS[case]
    saved = checkpoints.read(history[0][-1])
    checkpoints.write(tmp_path, saved)
    if spoil is not None:
        spoil(saved)
    checkpoints.write(tmp_path, saved, 2)
    assert words in refusal_to_start(tmp_path, *arguments)
