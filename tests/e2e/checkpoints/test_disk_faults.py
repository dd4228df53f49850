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
from checkpoints import Keeper
from daemon import wait_for
from disk import Disk
from follower import Follower
from guarded import token
from jounce.v1 import error_pb2
from raw import Raw

BALL = {"sphere": {"radius": 1}}
RESERVE_BYTES = 256 << 10


@pytest.fixture(scope="module")
def running(tmp_path_factory: pytest.TempPathFactory) -> Iterator[tuple[Keeper, Disk]]:
    disk = Disk(tmp_path_factory.mktemp("disk"))
    with Keeper(disk.folder, env=disk.env) as daemon:
        yield daemon, disk


@pytest.fixture
def it(running: tuple[Keeper, Disk]) -> Iterator[types.SimpleNamespace]:
    daemon, disk = running
    with daemon.connect() as client, Follower(daemon, token=token("logic", None)) as raw:
        world = client.create_world("w", gravity=(0, 0, 0))
        yield types.SimpleNamespace(daemon=daemon, disk=disk, client=client, raw=raw, world=world)
        disk.set_fault("")
        wait_until_ready(daemon, True)
        for info in client.worlds():
            client.world(info.name).destroy()


def wait_until_ready(daemon: Keeper, is_ready: bool) -> None:
    wait_for(lambda: daemon.get("/readyz")[0] == (200 if is_ready else 503))


def spawn(it: types.SimpleNamespace, x: float = 0) -> dict[str, object]:
    return {"spawn_prop": {"world": it.world.id, "shape": BALL, "position": {"x": x}}}


def saved_bodies(folder: Path) -> set[int]:
    newest = checkpoints.read(max(folder.glob("*.jcp")))
    return {body.id for body in checkpoints.entries(newest, "body") if body.HasField("live")}


def test_replies_events_and_new_ids_wait_for_the_sync_and_snapshots_do_not(
    it: types.SimpleNamespace,
) -> None:
    old = it.world.spawn(it.client.sphere(1), (9, 0, 0), velocity=(1, 0, 0))
    it.raw.follow(it.world)
    snapshots = it.world.snapshots(60)
    wait_for(lambda: old.id in next(snapshots).bodies)
    it.disk.set_fault("stalled")
    it.raw.send(id=5, **spawn(it))
    it.raw.send(id=6, relay={"world": it.world.id})
    it.raw.send(id=8, reset_world={"world": it.world.id + 1000})
    wait_for(lambda: it.daemon.metrics()["jounce_bodies"] == 2)
    start = next(snapshots).tick
    while (snapshot := next(snapshots)).tick < start + 20:
        assert list(snapshot.bodies) == [old.id]
    it.raw.socket.setblocking(False)
    with pytest.raises(BlockingIOError):
        it.raw.socket.recv(1)
    it.raw.socket.settimeout(60)

    it.disk.set_fault("")
    replies = [it.raw.read() for _ in range(3)]
    assert [reply.request_id for reply in replies] == [5, 6, 8]
    wait_for(lambda: replies[0].spawned.body in next(snapshots).bodies)


def test_a_running_world_is_logged_with_no_request_to_wait_for(it: types.SimpleNamespace) -> None:
    start = it.world.info().tick
    wait_for(lambda: it.world.info().tick > start + 70)
    ticks = [
        tick
        for record in recordings.read_log(max(it.disk.folder.glob("*.jlog")))
        for world, tick in zip(record.clocks.worlds, record.clocks.ticks, strict=True)
        if world == it.world.id
    ]
    assert ticks[-1] >= start + 40
    assert max(np.diff(ticks)) <= 30


def test_with_failing_syncs_nothing_is_acknowledged_until_a_checkpoint_has_it(
    it: types.SimpleNamespace,
) -> None:
    old = it.raw.ask(**spawn(it)).spawned.body
    it.raw.follow(it.world)
    it.disk.set_fault("unsynced")
    commands = [{"remove_body": {"body": old}}, spawn(it, 9)]
    in_doubt = it.raw.ask(batch={"world": it.world.id, "commands": commands}).error
    assert in_doubt.code == error_pb2.ERROR_CODE_UNAVAILABLE
    assert "was carried out, and a crash may undo it" in in_doubt.message
    assert (it.daemon.get("/readyz")[0], it.daemon.get("/healthz")[0]) == (503, 200)
    assert it.daemon.metrics()["jounce_wal_refusing"] == 1

    assert "full or failing" in it.raw.ask(**spawn(it, 18)).error.message
    with pytest.raises(jounce.Error, match="full or failing"):
        it.daemon.connect()
    # A read is answered unless it could show the new body's id.
    tick = it.world.info().tick
    wait_for(lambda: it.world.info().tick > tick)
    assert it.world.info().body_count == 1
    assert it.raw.ask(list_players={"world": it.world.id}).HasField("error")
    assert it.raw.events == []

    it.disk.set_fault("")
    wait_until_ready(it.daemon, True)
    (event,) = it.raw.catch_up().events
    assert list(event.bodies_removed.bodies) == [old]
    assert len(saved_bodies(it.disk.folder) - {old}) == 1
    assert it.raw.ask(**spawn(it, 18)).HasField("spawned")


def test_a_full_disk_refuses_requests_before_they_change_anything(
    it: types.SimpleNamespace,
) -> None:
    it.world.pause()
    it.client.checkpoint()
    it.world.step(1)
    it.disk.set_fault("room 0")
    batch = {
        "world": it.world.id,
        "commands": [spawn(it)] + [{"teleport": {"body": 1, "position": {}}}] * 2000,
    }
    count = 0
    while not (reply := it.raw.ask(batch=batch)).HasField("error"):
        count += 1
        assert count < RESERVE_BYTES // 4000
    assert reply.error.code == error_pb2.ERROR_CODE_UNAVAILABLE
    assert "its disk is full" in reply.error.message
    assert it.daemon.get("/readyz")[0] == 503
    assert it.world.info().body_count == count > 0

    it.disk.set_fault("")
    wait_until_ready(it.daemon, True)
    assert it.raw.ask(batch=batch).HasField("batch")


@pytest.mark.parametrize("files", [3, 2])
def test_checkpoints_go_on_with_room_for_only_so_many(
    it: types.SimpleNamespace, files: int
) -> None:
    it.client.create_world("large", jounce.Heightmap(np.zeros((640, 640)), 8), paused=True)
    size = max(it.client.checkpoint().bytes for _ in range(3))
    for path in sorted(it.disk.folder.glob("*.jcp"))[:-files]:
        path.unlink()
    it.disk.set_fault(f"room {int((files + 0.5) * size)}")
    for _ in range(3):
        newest = it.client.checkpoint().file
        assert max(it.disk.folder.glob("*.jcp")).name == newest
    assert len(list(it.disk.folder.glob("*.jcp"))) == files
    assert len(list(it.disk.folder.glob("*.jlog"))) <= 2


@pytest.mark.parametrize("is_made_again", [True, False])
def test_a_folder_that_is_removed_gets_everything_again(
    it: types.SimpleNamespace, is_made_again: bool
) -> None:
    it.world.pause()
    bodies = {it.raw.ask(**spawn(it)).spawned.body}
    it.disk.folder.rename(aside := it.disk.folder.with_name("aside"))
    if is_made_again:
        it.disk.folder.mkdir(exist_ok=True)
    shutil.rmtree(aside)
    wait_for(lambda: list(it.disk.folder.glob("*.jcp")) and list(it.disk.folder.glob("*.jlog")))
    assert saved_bodies(it.disk.folder) == bodies
    wait_until_ready(it.daemon, True)
    bodies.add(it.raw.ask(**spawn(it, 9)).spawned.body)
    it.client.checkpoint()
    assert saved_bodies(it.disk.folder) == bodies
    assert (it.disk.folder / "lock").exists()


def test_a_broadcast_is_stored_once_and_no_seat_loses_one(it: types.SimpleNamespace) -> None:
    seats, messages = 300, 100
    for number in range(seats):
        with Raw(it.daemon, token=token(world="w", sub=f"player {number}")):
            pass
    before = it.client.checkpoint().bytes
    news = [{"world": it.world.id, "data": bytes([n]) * 8000} for n in range(messages)]
    assert not any(reply.HasField("error") for reply in it.raw.ask_all("relay", news))
    saved = it.client.checkpoint()
    assert saved.bytes - before < 1.1 * messages * 8000
    file = checkpoints.read(it.disk.folder / saved.file)
    kept = [message.data for message in checkpoints.entries(file, "message")]
    players = [seat for seat in checkpoints.entries(file, "seat") if seat.world == it.world.id]
    assert len(players) == seats
    for seat in players:
        assert [kept[place] for place in seat.message_places] == [n["data"] for n in news]
