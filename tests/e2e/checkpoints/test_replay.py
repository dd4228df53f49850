"""What goes into a recording, and how `--replay` treats whole, foreign and damaged ones."""

import copy
import hashlib
import random
import re
import resource
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import jounce
import recordings
import solids
from daemon import FULL, JOUNCED, cli, command, run, run_to_failure, wait_for
from faulty_disk import FaultyDisk
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient
from recorded_world import (
    RecordingDaemon,
    change_owner_in_batches,
    drive_by_inputs,
    hills,
    play_with_players,
    record_world,
    use_every_command,
    xyz,
)
from secure_daemon import token

FORMAT_1 = Path(__file__).with_name("format-1.jrec")
# A new kind of request must be put here, or else be made by `use_every_command`.
UNRECORDED = {
    *("hello", "input", "drive", "leave", "list_players", "take_checkpoint", "set_recording"),
    *("get_status", "find_world", "list_worlds", "destroy_world", "step"),
    *("upload", "create_terrain", "release_terrain", "voxelize", "create_level", "cancel_job"),
    *("release_shape", "describe_shape", "fetch_asset", "get_looks", "get_scene", "hash_world"),
    *("subscribe", "unsubscribe", "follow_events", "unfollow_events", "get_states", "get_joints"),
    *("query_fields", "cast", "find_ground", "overlap", "fetch_tiles"),
    *("create_convex_hull", "create_compound"),
}
# `--replay` is never given these settings, so it must take each from the file.
SETTINGS = ("--tick-rate", 50, "--max-step", 0.007, "--contacts-per-body", 6)
WORLD_FILE = """
functions:
  - {name: swell, glsl: "float clearance(vec3 p) { return p.y - 0.1 * p.x; }"}
worlds:
  - name: from a file
    record: true
    paused: true
    fields: [{function: swell, solid: true}]
    props: [{shape: {sphere: {radius: 0.5}}, position: [0, 1, 0], friction: 0}]
"""


@pytest.fixture(scope="module")
def recording_server(tmp_path_factory):
    with RecordingDaemon(tmp_path_factory.mktemp("recordings"), *SETTINGS) as daemon:
        yield daemon


def replay(path):
    """Gives the lines of the summary."""
    result = run(*command("--replay", path))
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def assert_replays(recorded):
    hashes = len(recordings.of_kind(recorded.records(), "hash"))
    assert replay(recorded.path)[-2:] == [recorded.ending, f"hashes: {hashes}, all match"]


def saved(tmp_path, data):
    path = tmp_path / "copy.jrec"
    path.write_bytes(data)
    return path


def refusal(tmp_path, data):
    path = saved(tmp_path, data)
    code, line = run_to_failure("--replay", path)
    assert code == 1
    return line.partition(f"error: {path}")[2]


@pytest.fixture(scope="module")
def fall(recording_server):
    """The recording of a ball that falls for three seconds, joined by another at tick 1070."""
    with record_world(recording_server, "fall", start_tick=1000) as recorded:
        ball = {"sphere": {"radius": 1}}
        # A static body's hash includes the sign of a zero, which an encoder can easily lose.
        orientation = {"x": -0.0, "w": 1}
        recorded.do(
            "spawn_prop", shape=ball, position=xyz(9, 0, 0), orientation=orientation, static=True
        )
        recorded.do("spawn_prop", shape=ball)
        recorded.world.step(70)
        late = recorded.do("spawn_prop", shape=ball, position=xyz(-9, 0, 0)).body
        assert recorded.raw.ask(remove_body={"world": recorded.world.id, "body": 5}).HasField(
            "error"
        )
        recorded.do("teleport", body=late, position=xyz(-9, 5, 0))
        recorded.do("get_states", bodies=[late])
        recorded.world.step(80)
        return recorded.finish()


def test_a_recording_has_the_documented_form_and_replays(fall):
    records = fall.records()
    assert recordings.write(fall.records()) == fall.data
    header, welcome = records[0].header, fall.raw.welcome
    assert header.device == welcome.device
    assert header.build == hashlib.sha256(Path(JOUNCED).read_bytes()).hexdigest()
    assert (header.tick_rate, header.substeps, header.contacts_per_body) == (50, 3, 6)
    assert recordings.request_kinds(records) == ["create_world", *["spawn_prop"] * 3, "teleport"]
    assert [r.tick for r in recordings.of_kind(records, "request")] == [1000] * 3 + [1070] * 2
    assert [r.tick for r in recordings.of_kind(records, "hash")] == [1050, 1100, 1150, 1150]
    assert records[-1].HasField("end")
    assert_replays(fall)


def test_a_changed_command_fails_at_the_first_hash_after_it(fall, tmp_path):
    records = fall.records()
    recordings.of_kind(records, "request")[-1].request.teleport.position.y += 0.001
    said = refusal(tmp_path, recordings.write(records))
    assert re.fullmatch(": the state differs at tick 1100, .* last agreed at tick 1050", said)


@pytest.mark.parametrize("part", ["device", "driver", "build"] if FULL else ["driver"])
def test_a_recording_from_another_setup_replays_without_comparing_hashes(fall, tmp_path, part):
    records = fall.records()
    header = records[0].header
    owner = header if part == "build" else header.device
    setattr(owner, "name" if part == "device" else part, "another")
    recordings.of_kind(records, "hash")[0].hash ^= 1
    recordings.of_kind(records, "request")[-1].request.teleport.body += 1
    *_, ending, refused, hashes = replay(saved(tmp_path, recordings.write(records)))
    assert ending.startswith("at tick 1150: 3 bodies")
    assert refused == "requests refused here: 1"
    assert hashes == f"hashes: 4, not comparable, since the {part} differs"


def test_a_replay_that_has_diverged_maps_recorded_ids_to_its_own(recording_server, tmp_path):
    ball = {"sphere": {"radius": 0.2}}
    with record_world(recording_server, "drift") as recorded:
        for _ in range(2):
            body = recorded.do("spawn_prop", shape=ball).body
            joint = recorded.do("add_joint", body=body, ball={}).id
            trigger = recorded.do("add_trigger", shape=ball).id
            field = recorded.do("add_field", field={"floor": {"height": -9}}).field
        car = recorded.do("spawn_vehicle", model="car", position=xyz(9, 0, 0)).body
        recorded.do("set_many_controls", rows=struct.pack("<Q24x", car))
        recorded.do("set_controls", bodies=[{"body": car}])
        commands = [
            {"spawn_prop": {"shape": ball}},
            {"add_joint": {"body": 1, "other": car, "ball": {}}},
            {"remove_joint": {"joint": joint}},
        ]
        made = recorded.do("batch", commands=commands)
        recorded.do("remove_joint", joint=made.joints[0])
        recorded.do("remove_trigger", trigger=trigger)
        recorded.do("remove_field", field=field)
        for gone in (body, car, *made.bodies):
            recorded.do("remove_body", body=gone)
        recorded.do("remove_trigger", trigger=trigger - 1)
        records = recorded.finish().records()
    # The first prop, trigger and field are now refused, so the second of each gets the first one's
    # id. The first joint and the last removal are refused as a result.
    records[0].header.build = "another"
    prop, _, trigger, field = (r.request for r in recordings.of_kind(records, "request")[1:5])
    prop.spawn_prop.mass = -1
    trigger.add_trigger.ClearField("shape")
    field.add_field.field.range = -1
    *_, ending, refused, _ = replay(saved(tmp_path, recordings.write(records)))
    assert ending.startswith("at tick 0: 0 bodies")
    assert refused == "requests refused here: 5"


def test_a_replay_takes_the_capacities_that_the_recording_had(recording_server):
    with record_world(recording_server, "crowd") as recorded:
        recorded.world.spawn_many(recorded.client.sphere(0.1), [(i, 0, 0) for i in range(600)])
        recorded.finish()
    result = run(*command("--max-bodies", 1, "--max-worlds", 1, "--replay", recorded.path))
    assert recorded.ending in result.stdout, result.stderr


@pytest.mark.parametrize("padding", [b"", bytes(4096)], ids=["cut", "zeroed"])
def test_a_file_cut_short_replays_as_far_as_it_is_whole(fall, tmp_path, padding):
    whole = recordings.write(fall.records()[:-3])
    *_, ending, cut, hashes = replay(saved(tmp_path, fall.data[: len(whole) + 9] + padding))
    assert ending.startswith("at tick 1100: 3 bodies")
    assert (cut, hashes) == ("the file is cut short there", "hashes: 2, all match")


def test_damage_anywhere_is_refused(fall, tmp_path):
    seeded, records = random.Random(6), fall.records()
    lengths = [len(recordings.write(records[:count])) for count in range(len(records))]
    for at in lengths + seeded.sample(range(12, len(fall.data) - 7), 20):
        data = bytearray(fall.data)
        data[at] ^= 1 << seeded.randrange(8)
        assert refusal(tmp_path, data).startswith(" is damaged: the record at byte"), at
    assert "damaged" in refusal(tmp_path, fall.data[: lengths[2]] + fall.data[lengths[3] :])
    assert "damaged" in refusal(tmp_path, fall.data + fall.data)


def test_other_files_are_refused_by_name(fall, tmp_path):
    for other in (b"", WORLD_FILE.encode(), fall.data.replace(b"\r\n", b"\n")):
        assert refusal(tmp_path, other) == " is not a recording of jounced"
    newer = fall.data[:8] + struct.pack("<I", 2) + fall.data[12:]
    assert refusal(tmp_path, newer).startswith(" has format 2, and this release reads up to 1")
    assert refusal(tmp_path, fall.data[:30]).endswith("cut short before its world begins")
    records = fall.records()
    records[0].header.tick_rate = 0
    said = refusal(tmp_path, recordings.write(records))
    assert said == ": its header: tick_rate: 0 is outside 10 to 1000"
    assert "cannot open" in run_to_failure("--replay", tmp_path / "none")[1]
    assert "not a plain file" in run_to_failure("--replay", tmp_path)[1]


def test_recording_needs_a_folder(client, tmp_path):
    with pytest.raises(jounce.Error, match="record: this server was started without --record-dir"):
        client.create_world("unrecorded", record=True)
    assert "unrecorded" not in [world.name for world in client.worlds()]
    code, line = run_to_failure("--record-dir", tmp_path / "none")
    assert code == 1
    assert "--record-dir: cannot make files in" in line


def test_any_name_gives_a_new_plain_file_in_the_folder(recording_server):
    names = ["../../up", "-rf", ".", "é" * 64, "same", "same"]
    paths = set()
    for name in names:
        with record_world(recording_server, name) as recorded:
            assert re.fullmatch(r"\w[\w-]*\.jrec", recorded.info().recording, re.ASCII)
            assert recorded.finish().records()[1].request.create_world.name == name
            paths.add(recorded.path)
    assert len(paths) == len(names)


@pytest.mark.skipif(not FULL, reason="a function takes seconds to compile, twice")
def test_a_world_file_with_a_function_is_recorded_until_the_daemon_stops(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD_FILE)
    with RecordingDaemon(tmp_path, tmp_path / "world.yaml") as daemon, daemon.connect() as client:
        world = client.world("from a file")
        world.step(70)
        ending = f"at tick 70: 1 bodies, state hash {world.state_hash():016x}"
    [path] = tmp_path.glob("from_a_file-*.jrec")
    assert replay(path)[-2:] == [ending, "hashes: 2, all match"]


def test_a_full_disk_ends_the_recording_and_not_the_world(recording_server):
    limit = resource.prlimit(recording_server.process.pid, resource.RLIMIT_FSIZE)
    with record_world(recording_server, "too long") as recorded:
        car = recorded.do("spawn_vehicle", model="car").body
        resource.prlimit(recording_server.process.pid, resource.RLIMIT_FSIZE, (100_000, limit[1]))
        try:
            for _ in range(8):
                recorded.do("set_controls", bodies=[{"body": car, "controls": {"steer": 1}}] * 2000)
                recorded.world.step(1)
            wait_for(lambda: recorded.info().recording == "")
        finally:
            resource.prlimit(recording_server.process.pid, resource.RLIMIT_FSIZE, limit)
        assert f"error: recording {recorded.path.name} has stopped" in recording_server.log()
        assert recorded.world.step(1) == 9
        recorded.world.destroy()
    assert recorded.path.stat().st_size == 100_000
    assert "the file is cut short there" in replay(recorded.path)


def test_every_kind_of_change_replays(recording_server):
    with record_world(recording_server, "everything", hills(), contact_threshold=100) as recorded:
        change_owner_in_batches(recorded, use_every_command(recorded))
        recorded.do("relay", data=b"go")
        recorded.do("kick", player="cy")
        driven = play_with_players(recorded)
        records = recorded.finish().records()
    kinds = recordings.request_kinds(records)
    assert set(kinds) == set(pb.Request.DESCRIPTOR.fields_by_name) - UNRECORDED - {"id"}
    assert kinds.count("batch") == 5
    rows = [row for record in records for row in struct.iter_unpack("<Q5fI", record.inputs.rows)]
    assert {body for body, throttle, *_ in rows if throttle == 1} == driven
    pieces = [record.asset for record in recordings.of_kind(records, "asset")]
    assert [piece.WhichOneof("id") for piece in pieces] == ["terrain"] + 4 * ["mesh"]
    assert all((p.terrain or p.mesh) == hashlib.sha256(p.data).hexdigest() for p in pieces)
    assert_replays(recorded)


def test_a_recording_starts_at_any_tick_and_ends_on_request(
    recording_server: RecordingDaemon,
) -> None:
    with record_world(recording_server, "late", hills(), contact_threshold=100) as recorded:
        flags = ("--token", token("logic", None), "--world", "late", "--stop")
        assert cli("record", recording_server.address, *flags).stdout == f"{recorded.path.name}\n"
        assert recorded.info().recording == ""
        car = use_every_command(recorded)
        recorded.do(
            "batch", tick=recorded.info().tick + 9, commands=[{"remove_body": {"body": car}}]
        )
        with recorded.join("eve") as eve:
            own = recorded.do("spawn_vehicle", eve, model="car", position=xyz(9, 1, 30)).body
            recorded.do("drive", eve, body=own)
            recorded.do("set_paused", paused=False)
            drive_by_inputs(recorded, eve, 5)
            first, recorded.path = (
                recorded.path,
                recording_server.folder / recorded.world.start_recording(),
            )
            assert recorded.world.start_recording() == recorded.path.name != first.name
            drive_by_inputs(recorded, eve, 5)
            recorded.do("set_paused", paused=True)
            recorded.do("remove_body", eve, body=own)
        recorded.world.step(50)
        records = recorded.finish().records()
    assert recordings.read(first.read_bytes())[-1].HasField("end")
    assert records[0].tick > 60
    assert sum(record.change.HasField("state") for record in records) == 1
    assert "create_world" not in recordings.request_kinds(records)
    assert_replays(recorded)


@pytest.mark.skipif(not FULL, reason="it sends 80 MB")
def test_a_recording_far_ahead_of_its_disk_holds_requests_back_and_loses_none(
    tmp_path: Path,
) -> None:
    disk, count = FaultyDisk(tmp_path, "recordings"), 10_000
    disk.folder.mkdir()
    with (
        RecordingDaemon(disk.folder, env=disk.env) as recording_server,
        record_world(recording_server, "flood") as recorded,
        ThreadPoolExecutor() as pool,
    ):
        with record_world(recording_server, "other") as other:
            disk.set_fault("stalled")
            other.world.destroy()  # syncing that world's file blocks the writer
        answered = []

        def flood() -> None:
            for _ in range(count):
                answered.append(recorded.do("relay", data=bytes(8000)))

        try:
            flooding = pool.submit(flood)
            wait_for(lambda: len(answered) * 8000 > 63 << 20)
            recorded.world.step(120)
            assert len(answered) < count
        finally:
            disk.set_fault("")
        flooding.result()
        assert recordings.request_kinds(recorded.finish().records()).count("relay") == count


def test_a_terrain_with_materials_goes_in_pieces_and_replays(recording_server):
    materials = np.indices((512, 512), np.uint8).sum(axis=0, dtype=np.uint8) % 3
    ground = jounce.Heightmap(
        np.zeros((512, 512)), material_map=materials, materials={1: 0.1, 2: 0.4}
    )
    with record_world(recording_server, "patchwork", ground) as recorded:
        recorded.world.spawn(recorded.client.box((1, 1, 1)), (500, 0.5, 500), velocity=(5, 0, 2))
        recorded.world.step(20)
        assert len(recordings.of_kind(recorded.finish().records(), "asset")) == 2
    assert_replays(recorded)


def hashes_when_sent_live(client, raw, records):
    """Sends the requests of format-1.jrec to a daemon. Returns the hash at each `hash` record."""
    world = client.create_world("live", hills(), paused=True, contact_threshold=100)
    level = client.level(solids.box((6, 1, 6)))
    mesh = client.voxelize(solids.l_shape(2, 0.5), resolution=8)
    assets = [record.asset for record in recordings.of_kind(records, "asset")]
    assert [a.terrain or a.mesh for a in assets] == [world.info().terrain.id, level.id, mesh.id]
    tick, hashes = 0, []
    for record in records:
        if record.tick > tick:
            tick = world.step(record.tick - tick)
        kind = record.request.WhichOneof("kind")
        if record.HasField("hash"):
            hashes.append(world.state_hash())
        elif kind not in (None, "create_world"):
            request = copy.deepcopy(getattr(record.request, kind))
            request.world = world.id
            assert not raw.ask(**{kind: request}).HasField("error"), record
    world.destroy()
    return hashes


def test_a_recording_of_format_1_replays_as_its_requests_run_live(recording_server, tmp_path):
    """The file has every kind of change of its release. Never record it again: add others.

    Its own hashes are of another build, so a copy gets this build's, from a live daemon. That
    daemon's SETTINGS are the ones that the file was recorded with.
    """
    *_, counts, ending, verdict = replay(FORMAT_1)
    assert counts.startswith('world "everything": 144 ticks and 91 requests')
    assert re.fullmatch(r"hashes: 3, not comparable, since the \w+ differs", verdict)

    records = recordings.read(FORMAT_1.read_bytes())
    with (
        recording_server.connect() as client,
        RawClient(recording_server, token=token("logic", None)) as raw,
    ):
        hashes = hashes_when_sent_live(client, raw, records)
    assert ending == f"at tick 144: 10 bodies, state hash {hashes[-1]:016x}"
    for record, live in zip(recordings.of_kind(records, "hash"), hashes, strict=True):
        record.hash = live
    records[0].header.device.CopyFrom(raw.welcome.device)
    records[0].header.build = hashlib.sha256(Path(JOUNCED).read_bytes()).hexdigest()
    assert replay(saved(tmp_path, recordings.write(records)))[-1] == "hashes: 3, all match"
