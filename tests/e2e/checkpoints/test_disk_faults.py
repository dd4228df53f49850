"""A daemon whose disk stalls, fails, fills up or loses its folder."""

import shutil
import types
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest

import checkpoints
import jounce
import recordings
from checkpoints import CheckpointDaemon
from daemon import wait_for
from event_follower import EventFollower
from faulty_disk import FaultyDisk
from jounce.v1 import error_pb2
from raw import RawClient
from secure_daemon import token

BALL = {"sphere": {"radius": 1}}
RESERVE_BYTES = 256 << 10


@pytest.fixture(scope="module")
def daemon_and_disk(
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator[tuple[CheckpointDaemon, FaultyDisk]]:
    disk = FaultyDisk(tmp_path_factory.mktemp("disk"))
    with CheckpointDaemon(disk.folder, env=disk.env) as daemon:
        yield daemon, disk


@pytest.fixture
def setup(daemon_and_disk: tuple[CheckpointDaemon, FaultyDisk]) -> Iterator[types.SimpleNamespace]:
    daemon, disk = daemon_and_disk
    with daemon.connect() as client, EventFollower(daemon, token=token("logic", None)) as raw:
        world = client.create_world("w", gravity=(0, 0, 0))
        yield types.SimpleNamespace(daemon=daemon, disk=disk, client=client, raw=raw, world=world)
        disk.set_fault("")
        wait_until_ready(daemon, True)
        for info in client.worlds():
            client.world(info.name).destroy()


def wait_until_ready(daemon: CheckpointDaemon, is_ready: bool) -> None:
    wait_for(lambda: daemon.get("/readyz")[0] == (200 if is_ready else 503))


def spawn(setup: types.SimpleNamespace, x: float = 0) -> dict[str, object]:
    return {"spawn_prop": {"world": setup.world.id, "shape": BALL, "position": {"x": x}}}


def saved_bodies(folder: Path) -> set[int]:
    newest = checkpoints.read(max(folder.glob("*.jcp")))
    return {body.id for body in checkpoints.entries(newest, "body") if body.HasField("live")}


def test_replies_events_and_new_ids_wait_for_the_sync_and_snapshots_do_not(
    setup: types.SimpleNamespace,
) -> None:
    old = setup.world.spawn(setup.client.sphere(1), (9, 0, 0), velocity=(1, 0, 0))
    setup.raw.follow(setup.world)
    snapshots = setup.world.snapshots(60)
    wait_for(lambda: old.id in next(snapshots).bodies)
    setup.disk.set_fault("stalled")
    setup.raw.send(id=5, **spawn(setup))
    setup.raw.send(id=6, relay={"world": setup.world.id})
    setup.raw.send(id=8, reset_world={"world": setup.world.id + 1000})
    wait_for(lambda: setup.daemon.metrics()["jounce_bodies"] == 2)
    start = next(snapshots).tick
    while (snapshot := next(snapshots)).tick < start + 20:
        assert list(snapshot.bodies) == [old.id]
    setup.raw.socket.setblocking(False)
    with pytest.raises(BlockingIOError):
        setup.raw.socket.recv(1)
    setup.raw.socket.settimeout(60)

    setup.disk.set_fault("")
    replies = [setup.raw.read() for _ in range(3)]
    assert [reply.request_id for reply in replies] == [5, 6, 8]
    wait_for(lambda: replies[0].spawned.body in next(snapshots).bodies)


def test_a_running_world_is_logged_with_no_request_to_wait_for(
    setup: types.SimpleNamespace,
) -> None:
    start = setup.world.info().tick
    wait_for(lambda: setup.world.info().tick > start + 70)
    ticks = [
        tick
        for record in recordings.read_log(max(setup.disk.folder.glob("*.jlog")))
        for world, tick in zip(record.clocks.worlds, record.clocks.ticks, strict=True)
        if world == setup.world.id
    ]
    assert ticks[-1] >= start + 40
    assert max(np.diff(ticks)) <= 30


def test_with_failing_syncs_nothing_is_acknowledged_until_a_checkpoint_has_it(
    setup: types.SimpleNamespace,
) -> None:
    old = setup.raw.ask(**spawn(setup)).spawned.body
    setup.raw.follow(setup.world)
    setup.disk.set_fault("unsynced")
    commands = [{"remove_body": {"body": old}}, spawn(setup, 9)]
    in_doubt = setup.raw.ask(batch={"world": setup.world.id, "commands": commands}).error
    assert in_doubt.code == error_pb2.ERROR_CODE_UNAVAILABLE
    assert "was carried out, and a crash may undo it" in in_doubt.message
    assert (setup.daemon.get("/readyz")[0], setup.daemon.get("/healthz")[0]) == (503, 200)
    assert setup.daemon.metrics()["jounce_wal_refusing"] == 1

    assert "full or failing" in setup.raw.ask(**spawn(setup, 18)).error.message
    with pytest.raises(jounce.Error, match="full or failing"):
        setup.daemon.connect()
    # A read is answered unless it could show the new body's id.
    tick = setup.world.info().tick
    wait_for(lambda: setup.world.info().tick > tick)
    assert setup.world.info().body_count == 1
    assert setup.raw.ask(list_players={"world": setup.world.id}).HasField("error")
    assert setup.raw.events == []

    setup.disk.set_fault("")
    wait_until_ready(setup.daemon, True)
    (event,) = setup.raw.catch_up().events
    assert list(event.bodies_removed.bodies) == [old]
    assert len(saved_bodies(setup.disk.folder) - {old}) == 1
    assert setup.raw.ask(**spawn(setup, 18)).HasField("spawned")


def test_a_full_disk_refuses_requests_before_they_change_anything(
    setup: types.SimpleNamespace,
) -> None:
    setup.world.pause()
    setup.client.checkpoint()
    setup.world.step(1)
    setup.disk.set_fault("room 0")
    batch = {
        "world": setup.world.id,
        "commands": [spawn(setup)] + [{"teleport": {"body": 1, "position": {}}}] * 2000,
    }
    count = 0
    while not (reply := setup.raw.ask(batch=batch)).HasField("error"):
        count += 1
        assert count < RESERVE_BYTES // 4000
    assert reply.error.code == error_pb2.ERROR_CODE_UNAVAILABLE
    assert "its disk is full" in reply.error.message
    assert setup.daemon.get("/readyz")[0] == 503
    assert setup.world.info().body_count == count > 0

    setup.disk.set_fault("")
    wait_until_ready(setup.daemon, True)
    assert setup.raw.ask(batch=batch).HasField("batch")


@pytest.mark.parametrize("files", [3, 2])
def test_checkpoints_go_on_with_room_for_only_so_many(
    setup: types.SimpleNamespace, files: int
) -> None:
    setup.client.create_world("large", jounce.Heightmap(np.zeros((640, 640)), 8), paused=True)
    size = max(setup.client.checkpoint().bytes for _ in range(3))
    for path in sorted(setup.disk.folder.glob("*.jcp"))[:-files]:
        path.unlink()
    setup.disk.set_fault(f"room {int((files + 0.5) * size)}")
    for _ in range(3):
        newest = setup.client.checkpoint().file
        assert max(setup.disk.folder.glob("*.jcp")).name == newest
    assert len(list(setup.disk.folder.glob("*.jcp"))) == files
    assert len(list(setup.disk.folder.glob("*.jlog"))) <= 2


@pytest.mark.parametrize("is_made_again", [True, False])
def test_a_folder_that_is_removed_gets_everything_again(
    setup: types.SimpleNamespace, is_made_again: bool
) -> None:
    setup.world.pause()
    bodies = {setup.raw.ask(**spawn(setup)).spawned.body}
    setup.disk.folder.rename(aside := setup.disk.folder.with_name("aside"))
    if is_made_again:
        setup.disk.folder.mkdir(exist_ok=True)
    shutil.rmtree(aside)
    wait_for(
        lambda: list(setup.disk.folder.glob("*.jcp")) and list(setup.disk.folder.glob("*.jlog"))
    )
    assert saved_bodies(setup.disk.folder) == bodies
    wait_until_ready(setup.daemon, True)
    bodies.add(setup.raw.ask(**spawn(setup, 9)).spawned.body)
    setup.client.checkpoint()
    assert saved_bodies(setup.disk.folder) == bodies
    assert (setup.disk.folder / "lock").exists()


def test_a_broadcast_is_stored_once_and_no_seat_loses_one(setup: types.SimpleNamespace) -> None:
    seats, messages = 300, 100
    for number in range(seats):
        with RawClient(setup.daemon, token=token(world="w", sub=f"player {number}")):
            pass
    before = setup.client.checkpoint().bytes
    news = [{"world": setup.world.id, "data": bytes([n]) * 8000} for n in range(messages)]
    assert not any(reply.HasField("error") for reply in setup.raw.ask_all("relay", news))
    saved = setup.client.checkpoint()
    assert saved.bytes - before < 1.1 * messages * 8000
    file = checkpoints.read(setup.disk.folder / saved.file)
    kept = [message.data for message in checkpoints.entries(file, "message")]
    players = [seat for seat in checkpoints.entries(file, "seat") if seat.world == setup.world.id]
    assert len(players) == seats
    for seat in players:
        assert [kept[place] for place in seat.message_places] == [n["data"] for n in news]
