"""Recovery from the log that a killed daemon left: whole, torn, damaged, or of another build."""

import shutil
import types
from pathlib import Path

import pytest

import checkpoints
import jounce
import recordings
from checkpoints import CheckpointDaemon
from daemon import FULL, command, run, run_to_failure, wait_for
from event_follower import EventFollower
from recorded_world import (
    RecordedWorld,
    change_owner_in_batches,
    drive_by_inputs,
    hills,
    play_with_players,
    record_world,
    use_every_command,
    xyz,
)
from secure_daemon import token

BALL = {"sphere": {"radius": 0.2}}
LATE_CAR = {"model": "car", "position": xyz(30, 9, 9)}


def describe(daemon: CheckpointDaemon, name: str) -> types.SimpleNamespace:
    with EventFollower(daemon, token=token("logic", None)) as raw:
        info = raw.ask(find_world={"name": name}).world
        info.ClearField("cost")
        raw.follow(info, 1)
        players = raw.ask(list_players={"world": info.id}).players.players
        return types.SimpleNamespace(
            info=info,
            hash=raw.ask(hash_world={"world": info.id}).hash.hash,
            events=raw.events,
            bodies={player.name: list(player.bodies) for player in players},
        )


def leave_the_bounds(recorded: RecordedWorld) -> types.SimpleNamespace:
    """Spawns bodies that leave the world's bounds.

    With half the gravity `rising` leaves and `falling` does not, so different body indices become
    free.
    """

    def spawn(x: float, y: float, **options: object) -> int:
        return recorded.do("spawn_prop", shape=BALL, position=xyz(x, y, -50), **options).body

    bounds = recorded.info().bounds
    rising = spawn(0, bounds.max.y - 1, velocity=xyz(0, 4, 0))
    falling = spawn(5, bounds.min.y + 0.45)
    recorded.world.step(22)
    commands = [{"spawn_prop": {"shape": BALL, "position": xyz(0, 900, 0)}}]
    commands.append({"add_joint": {"body": 1, "other": rising, "ball": {}}})
    later = [spawn(10 + 5 * tag, 500, tag=tag) for tag in (1, 2)]
    return types.SimpleNamespace(
        gone=(rising, falling), later=later, made=recorded.do("batch", commands=commands)
    )


@pytest.fixture(scope="module")
def crash(tmp_path_factory: pytest.TempPathFactory) -> types.SimpleNamespace:
    """A daemon killed after every kind of change, with one checkpoint in the middle, and with a car
    that a connection was driving across it."""
    folder = tmp_path_factory.mktemp("crash")
    with CheckpointDaemon(folder / "state", "--record-dir", folder, "--grace", 3600) as daemon:
        daemon.folder = folder
        with (
            record_world(daemon, "all", hills(), contact_threshold=100) as recorded,
            recorded.join("dee") as dee,
        ):
            car = recorded.do("spawn_vehicle", dee, model="car", position=xyz(9, 1, 30)).body
            recorded.do("drive", dee, body=car)
            recorded.do("set_paused", paused=False)
            drive_by_inputs(recorded, dee, 5)
            recorded.do("set_paused", paused=True)
            recorded.client.checkpoint()
            recorded.world.step(3)
            change_owner_in_batches(recorded, use_every_command(recorded))
            recorded.do("kick", player="cy")
            play_with_players(recorded)
            ids = leave_the_bounds(recorded)
            recorded.do("relay", dee, data=b"last words")
            recorded.do(
                "batch", tick=recorded.info().tick + 3, commands=[{"spawn_vehicle": LATE_CAR}]
            )
            before = describe(daemon, "all")
            last = recorded.client.create_world("last", paused=True)
            daemon.kill()
    (segment,) = sorted((folder / "state").glob("*.jlog"))[1:]
    return types.SimpleNamespace(
        folder=folder, before=before, segment=segment.name, last=last.id, ids=ids
    )


@pytest.fixture
def state(crash: types.SimpleNamespace, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    # Validation would double the time of each start.
    monkeypatch.delenv("JOUNCE_VULKAN_VALIDATION", raising=False)
    shutil.copytree(crash.folder, tmp_path, dirs_exist_ok=True)
    return tmp_path / "state"


def replay_to_the_end(path: Path) -> str:
    result = run(*command("--replay", path))
    assert result.stdout.endswith("all match\n"), result.stderr
    return result.stdout.splitlines()[-2]


def test_every_kind_of_change_comes_back_and_its_recording_goes_on(
    crash: types.SimpleNamespace, state: Path
) -> None:
    """Its newest checkpoint is damaged, its log is torn, and its recording has lost its end."""
    before, segment = crash.before, state / crash.segment
    records = recordings.read_log(segment)
    last = recordings.of_kind(records, "request")[-1]
    whole = recordings.write_log(records[: records.index(last)])
    segment.write_bytes(segment.read_bytes()[: len(whole) + 9])
    (checkpoint,) = state.glob("*.jcp")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-1])
    recording = state.parent / before.info.recording
    recording.write_bytes(recording.read_bytes()[:-3000])

    with (
        CheckpointDaemon(state, "--record-dir", state.parent) as daemon,
        daemon.connect() as client,
    ):
        assert f"{segment} ends in 9 bytes that were never synced" in daemon.log()
        assert "the log has taken the place of the damaged" in daemon.log()
        assert "differs" not in daemon.log()
        assert segment.read_bytes() == whole
        after = describe(daemon, "all")
        assert (after.info, after.bodies) == (before.info, before.bodies)
        assert after.hash == before.hash
        assert after.events[: len(before.events)] == before.events
        assert [e.player_changed.player for e in after.events[len(before.events) :]] == ["dee"]
        assert [info.name for info in client.worlds()] == ["default", "all"]
        world = client.world("all")
        tick = world.step(70)
        count = world.info().body_count
        assert count == before.info.body_count + 1
        ending = f"at tick {tick}: {count} bodies, state hash {world.state_hash():016x}"
    assert list(state.parent.glob("*.jrec")) == [recording]
    assert replay_to_the_end(recording) == ending


@pytest.mark.skipif(not FULL, reason="the kills meet this too, now and then")
def test_a_car_that_a_checkpoint_has_as_driven_goes_neutral_in_the_recording_too(
    crash: types.SimpleNamespace, state: Path
) -> None:
    """The whole log after the checkpoint is lost, as when the checkpoint replaced a failed log."""
    records = recordings.read_log(state / crash.segment)
    (state / crash.segment).write_bytes(recordings.write_log(records[:1]))
    (path,) = state.glob("*.jcp")
    (car,) = (body.live.vehicle for body in checkpoints.entries(checkpoints.read(path), "body"))
    assert (car.driven, car.controls.throttle) == (True, 1)
    with (
        CheckpointDaemon(state, "--record-dir", state.parent) as daemon,
        daemon.connect() as client,
    ):
        client.world("all").step(60)
        name = client.world("all").info().recording
    assert name == crash.before.info.recording
    replay_to_the_end(state.parent / name)


def test_after_an_upgrade_the_commands_still_apply(
    crash: types.SimpleNamespace, state: Path
) -> None:
    """Another gravity stands in for other physics."""
    (path,) = state.glob("*.jcp")
    saved = checkpoints.read(path)
    saved.entries[0].header.build = "another"
    checkpoints.entries(saved, "world")[-1].settings.gravity.y *= 0.5
    checkpoints.write(state, saved)
    records = recordings.read_log(state / crash.segment)
    records[0].header.build = "another"
    (state / crash.segment).write_bytes(recordings.write_log(records))
    before = crash.before
    old_file = (state.parent / before.info.recording).read_bytes()

    with (
        CheckpointDaemon(state, "--record-dir", state.parent) as daemon,
        daemon.connect() as client,
    ):
        assert "the build differs from the log's" in daemon.log()
        assert "1 requests were refused, and 2 ids are missing" in daemon.log()
        after, world, ids = describe(daemon, "all"), client.world("all"), crash.ids
        assert after.hash != before.hash
        assert after.info.tick == before.info.tick
        assert after.info.body_count == before.info.body_count - 2
        assert after.bodies == before.bodies
        assert after.events[-1].number == before.events[-1].number + 1
        assert [state.tag for state in world.states(ids.later)] == [1, 2]
        with EventFollower(daemon, token=token("logic", None)) as raw:
            spawns = [{"world": world.id, "shape": BALL}] * 4
            new = [reply.spawned.body for reply in raw.ask_all("spawn_prop", spawns)]
            joint = raw.ask(add_joint={"world": world.id, "body": new[0], "ball": {}}).added.id
        assert not set(new) & {0, *ids.gone, *ids.later, *ids.made.bodies}
        assert joint == ids.made.joints[0] + 1
        assert client.create_world("next").id == crash.last + 1
        assert wait_for(lambda: client.world("all").info().recording) != before.info.recording
    assert (state.parent / before.info.recording).read_bytes() == old_file


def flip_a_bit(segment: Path) -> str:
    records = recordings.read_log(segment)
    start = len(recordings.write_log(records[: len(records) // 2]))
    data = bytearray(segment.read_bytes())
    data[start + 3] ^= 4
    segment.write_bytes(data)
    return f"{segment} is damaged: the record at byte {start} fails its check"


def stretch_a_length(segment: Path) -> str:
    """The last request then seems to run past the end, as a torn one does."""
    records = recordings.read_log(segment)
    last = recordings.of_kind(records, "request")[-1]
    start = len(recordings.write_log(records[: records.index(last)]))
    data = bytearray(segment.read_bytes())
    data[start] |= 0x80
    segment.write_bytes(data)
    return f"{segment} is damaged: the record at byte {start} fails its check"


def lose_the_checkpoint(segment: Path) -> str:
    for path in segment.parent.iterdir():
        if path != segment:
            path.unlink()
    return f"byte 12 of {segment}: it is record {int(segment.stem[4:])}, and the one before it is 0"


def swap_in_another_log(segment: Path) -> str:
    records = recordings.read_log(segment)
    records[0].header.log += 1
    segment.write_bytes(recordings.write_log(records))
    return "it is not the log of this checkpoint"


SPOILERS = (flip_a_bit, stretch_a_length, lose_the_checkpoint, swap_in_another_log)


@pytest.mark.parametrize("spoil", SPOILERS[: None if FULL else 2], ids=lambda f: f.__name__)
def test_damage_stops_the_start_and_names_the_place(
    crash: types.SimpleNamespace, state: Path, spoil: types.FunctionType
) -> None:
    words = spoil(state / crash.segment)
    before = checkpoints.contents(state)
    code, message = run_to_failure(*checkpoints.flags(state))
    assert code == 1
    assert words in message
    assert checkpoints.contents(state) == before


@pytest.mark.skipif(not FULL, reason="the quick run has no time for another start")
def test_a_log_that_does_not_fit_stops_the_start(state: Path) -> None:
    code, message = run_to_failure(*checkpoints.flags(state), "--max-worlds", 2)
    assert code == 1
    assert "(--max-worlds)" in message


def test_a_lost_welcome_does_not_cost_the_ticket(
    secure_server: CheckpointDaemon, logic: jounce.Client
) -> None:
    def resume(ticket: str) -> EventFollower:
        raw = EventFollower(secure_server, hello=False)
        raw.send(id=1, hello={"protocol_version": 1, "resume_ticket": ticket})
        raw.answer = raw.read()
        return raw

    world = logic.create_world("lobby", paused=True)
    with EventFollower(secure_server, token=token(world=world.name)) as first:
        ticket = first.welcome.resume_ticket
        with resume(ticket) as lost, resume(ticket) as second:
            assert second.answer.welcome.resumed
            with resume(lost.answer.welcome.resume_ticket) as stale:
                assert stale.answer.HasField("goodbye")
            second.send(input={})
            second.ask(list_worlds={})
            with resume(ticket) as late:
                assert "it has been used" in late.answer.goodbye.message
