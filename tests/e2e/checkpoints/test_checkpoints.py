"""What a checkpoint keeps: a restored world goes on as one that never stopped."""

import json
import signal
import types
from pathlib import Path

import numpy as np
import pytest

import all_features_scene
import checkpoints
import jounce
from checkpoints import CheckpointDaemon
from daemon import FULL, cli, wait_for
from secure_daemon import token

FORMAT_1 = Path(__file__).with_name("format-1.jcp")
LATER_KINDS = {"player", "fog", "message"}
# The ticks that each world has run before the checkpoint. At the first count its commands have not
# reached the device, at the second everything is falling, and at the third some bodies sleep and
# others have been removed.
AGES = (0, 20, 100, 140) if FULL else (0, 100)
TICKS_ON = 300 if FULL else 60


def refusal(action, *arguments, **options):
    with pytest.raises(jounce.Error) as caught:
        action(*arguments, **options)
    return caught.value


def test_a_restored_world_continues_to_the_same_hash_ids_and_events(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        gone = [client.create_world("gone"), client.world("default")]
        worlds = [all_features_scene.build(client, f"fair {age}") for age in AGES]
        for world in gone:  # so that the other worlds are restored at other indices
            world.destroy()
        for world, age in zip(worlds, AGES, strict=True):
            world.step(age)
        worlds[0].body(1 << 24).control(throttle=1, jump=True)
        extremes = all_features_scene.build_extremes(client)
        saved = client.checkpoint()
        listed = client.worlds()
        extremes.step(3)
        extreme_hash = extremes.state_hash()
        expected = [
            all_features_scene.continue_and_trace(client, world, TICKS_ON) for world in worlds
        ]
        next_id = client.create_world("next").id
        daemon.kill_and_drop_log()
    assert (saved.worlds, saved.bodies) == (len(listed), sum(info.body_count for info in listed))
    assert saved.bytes == (tmp_path / saved.file).stat().st_size
    sleepers = [state.asleep for state in expected[-1]["before"]["states"].values()]
    assert 0 < sum(sleepers) < len(sleepers)
    for kind in ("Contact", "Crossing", "BatchOutcome", "expired", "out_of_bounds", "JointBroken"):
        assert kind in expected[-1]["events"]

    with CheckpointDaemon(tmp_path, "--max-worlds", 9) as daemon, daemon.connect() as client:
        assert client.worlds() == listed
        for world, trace in zip(worlds, expected, strict=True):
            for name, value in all_features_scene.continue_and_trace(
                client, client.world(world.name), TICKS_ON
            ).items():
                assert value == trace[name], (world.name, name)
        extremes = client.world(extremes.name)
        extremes.step(3)
        assert extremes.state_hash() == extreme_hash
        assert client.create_world("next").id == next_id
        assert "caches are dropped" not in daemon.log()


def test_the_first_format_is_read_and_another_builds_caches_are_dropped(tmp_path):
    saved = checkpoints.read(FORMAT_1)
    kinds = {entry.WhichOneof("kind") for entry in saved.entries}
    assert kinds == {field.name for field in type(saved.entries[0]).DESCRIPTOR.fields} - LATER_KINDS
    saved.entries[0].header.build = "0" * 64
    saved.caches.append(b"\xff what a later build may keep")
    checkpoints.write(tmp_path, saved)
    live = [body for body in checkpoints.entries(saved, "body") if body.HasField("live")]
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        assert "another build" in daemon.log()
        world = client.world("fair")
        assert (world.id, world.info().tick, world.info().body_count) == (2, 1100, len(live))
        assert [(player.name, player.connected) for player in world.players()] == [("ann", False)]
        states = world.states([body.id for body in live])
        for body, state in zip(live, states, strict=True):
            assert state.velocity == pytest.approx(tuple(body.live.velocity))
            assert state.orientation == pytest.approx(tuple(body.live.orientation))
            assert (state.tag, state.frozen) == (body.live.tag, body.live.frozen)

        # With no impulses to start from, the stack stays where it is and sleeps again.
        stack = [b.id for b in live if list(b.live.metres[::2]) == [5, 5]]
        before = np.array([state.position for state in world.states(stack)])
        assert before[:, 1] == pytest.approx([0.5, 1.5, 2.5], abs=0.01)
        world.step(60)
        assert np.array([s.position for s in world.states(stack)]) == pytest.approx(
            before, abs=5e-3
        )
        assert all(state.asleep for state in world.states(stack))


def join_with_a_car(daemon, world, name):
    seat = types.SimpleNamespace(token=token(world=world.name, sub=name, quota={"vehicles": 1}))
    seat.client = jounce.connect(daemon.address, seat.token)
    seat.ticket = seat.client.seat.ticket
    own = seat.client.world(world.name)
    seat.car = own.spawn_vehicle("car", (10 * len(world.players()), 1, 0))
    return seat


def test_players_come_back_to_their_cars_after_a_stop_and_from_a_backup(tmp_path):
    with CheckpointDaemon(tmp_path, "--record-dir", tmp_path) as daemon, daemon.connect() as client:
        world = client.create_world("race", gravity=(0, 0, 0), record=True)
        recording = tmp_path / world.info().recording
        events = world.events()
        ann = join_with_a_car(daemon, world, "ann")
        ann.client.world("race").send("ready")
        world.send("one")
        had = wait_for(ann.client.messages, ann.client.poll)
        world.send("two")
        heard = events.poll()
        assert refusal(ann.client.checkpoint).code == jounce.ErrorCode.FORBIDDEN
        with jounce.connect(daemon.address, token("logic", "race")) as confined:
            assert refusal(confined.checkpoint).code == jounce.ErrorCode.FORBIDDEN
        daemon.process.send_signal(signal.SIGTERM)
        assert daemon.process.wait(60) == 0
        ann.client.close()
    assert not any(ann.ticket.encode() in data for data in checkpoints.contents(tmp_path).values())

    with CheckpointDaemon(tmp_path, "--record-dir", tmp_path) as daemon, daemon.connect() as client:
        world = client.world("race")
        assert "`jti` has been used" in str(refusal(jounce.connect, daemon.address, ann.token))
        back = jounce.connect(daemon.address, ticket=str(ann.ticket), relayed=had[-1].number)
        assert (back.seat.resumed, back.seat.relays_taken) == (True, 1)
        assert list(back.seat.bodies) == [ann.car.id]
        assert [(m.number, m.data) for m in wait_for(back.messages, back.poll)] == [(2, b"two")]
        events = world.events(heard[-1].number + 1, journal=events.journal)
        assert [event.presence for event in wait_for(events.poll)] == ["dropped", "resumed"]
        own = back.world("race")
        assert "quota" in str(refusal(own.spawn_vehicle, "car", (0, 9, 0)))
        own.body(ann.car.id).drive().input(steer=1)
        own.body(ann.car.id).control(steer=1)
        wait_for(lambda: world.body(ann.car.id).state().vehicle.steer_angle != 0)

        client.checkpoint()
        world.send("undone")
        own.send("undone")
        had, undone = wait_for(back.messages, back.poll), wait_for(events.poll)
        # The world has run on since the restart.
        wait_for(lambda: b"undone" in recording.read_bytes())
        daemon.kill_and_drop_log()
        back.close()

    with CheckpointDaemon(tmp_path, "--record-dir", tmp_path) as daemon, daemon.connect() as client:
        world = client.world("race")
        gone_back = refusal(world.events, undone[-1].number + 1, journal=events.journal)
        assert "gone back to a checkpoint" in str(gone_back)
        (event,) = wait_for(world.events(undone[0].number, journal=events.journal).poll)
        assert event.presence == "dropped"
        wait_for(lambda: world.body(ann.car.id).state().vehicle.steer_angle == 0)
        wait_for(lambda: world.info().recording not in ("", recording.name))
        assert b"undone" in recording.read_bytes()
        world.send("three")
        with jounce.connect(daemon.address, ticket=back.seat.ticket) as again:
            assert list(again.seat.bodies) == [ann.car.id]
            (message,) = wait_for(again.messages, again.poll)
            assert (message.number, message.data) == (had[-1].number + 1, b"three")


def test_the_world_file_adds_only_the_worlds_that_the_checkpoint_lacks(tmp_path):
    state, file = tmp_path / "state", tmp_path / "worlds.yaml"
    file.write_text("worlds: [{name: kept, record: true}, {name: lost}]")
    with (
        CheckpointDaemon(state, file, "--record-dir", tmp_path) as daemon,
        daemon.connect() as client,
    ):
        client.world("kept").spawn_vehicle("car", (0, 1000, 0))
        client.world("lost").destroy()
        printed = cli("checkpoint", daemon.address, "--token", token("logic", None), "--json")
        assert json.loads(printed.stdout)["bodies"] == 1
    assert state.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in state.iterdir()} == {0o600}

    file.write_text("worlds: [{name: new}, {name: kept, paused: true}, {name: lost}]")
    with (
        CheckpointDaemon(state, file, "--checkpoint-interval", 1) as daemon,
        daemon.connect() as client,
    ):
        found = [(w.id, w.name, w.body_count, w.paused) for w in client.worlds()]
        assert found == [(1, "kept", 1, False), (3, "new", 0, False), (4, "lost", 0, False)]
        assert '"kept" goes on without a recording' in daemon.log()
        wait_for(lambda: daemon.metrics()["jounce_checkpoints_total"] >= 2)
    assert len(list(state.glob("*.jcp"))) == 3


@pytest.mark.skipif(not FULL, reason="it compiles the field kernels anew")
def test_field_functions_are_restored_without_their_world_file(tmp_path):
    (tmp_path / "worlds.yaml").write_text(all_features_scene.FUNCTIONS)
    points = [(0, 9, 0), (3, 4, 5)]
    with CheckpointDaemon(tmp_path, tmp_path / "worlds.yaml") as daemon, daemon.connect() as client:
        client.world("lobby").add_field(jounce.FunctionField("dome"))
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        found = client.world("lobby").query_fields(points).clearance
    assert found == pytest.approx(np.linalg.norm(points, axis=1) - 6, abs=1e-3)


def test_a_server_with_no_folder_says_what_it_needs(client):
    assert "--state-dir" in str(refusal(client.checkpoint))
