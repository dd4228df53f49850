"""Messages full of default values, which are small on the wire and large once decoded."""

from checkpoints import CheckpointDaemon
from daemon import JOUNCED, SMALL, run
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from raw import RawClient, framed
from secure_daemon import token


def test_lists_of_defaults_are_decoded_up_to_a_whole_frame(server, client):
    world = client.create_world("dense", paused=True)
    with RawClient(server) as raw:
        assert raw.ask(set_viewers={"world": world.id, "points": [{}] * 4096}).HasField("world")
        # These are over their own limits, and are refused for that with the connection kept.
        for request in (
            {"set_viewers": {"world": world.id, "points": [{}] * 500_000}},
            {
                "define_vehicle": {
                    "world": world.id,
                    "name": "a",
                    "wheeled": {"wheels": [{}] * 9999},
                }
            },
            {"batch": {"world": world.id, "commands": [{"spawn_many": {"prop": {}}}] * 16385}},
        ):
            assert raw.ask(**request).HasField("error")


def test_a_player_may_send_its_ids_unpacked(secure_server):
    with RawClient(secure_server, token=token()) as raw:
        states = framed(b"\x10\x00" * 1024)  # `bodies`, with a tag for each
        tag = pb.Request(get_states={}).SerializeToString()[:-1]
        raw.socket.sendall(framed(pb.Request(id=9).SerializeToString() + tag + states))
        assert raw.read().error.code == error_pb2.ERROR_CODE_FORBIDDEN  # it names no world


def test_they_pass_through_a_world_file_a_recording_and_a_checkpoint(tmp_path):
    (tmp_path / "tapes").mkdir()
    file = tmp_path / "dense.yaml"
    viewers = [[0, 0, 0]] * 4096
    file.write_text(f"worlds: [{{name: dense, paused: true, record: true, viewers: {viewers}}}]")
    with (
        CheckpointDaemon(tmp_path / "state", file, "--record-dir", tmp_path / "tapes") as daemon,
        RawClient(daemon, token=token("logic", None)) as raw,
    ):
        world = raw.ask(find_world={"name": "dense"}).world.id
        car = raw.ask(spawn_vehicle={"world": world, "model": "car"}).spawned.body
        command = {"set_controls": {"world": world, "bodies": [{"body": car, "controls": {}}] * 9}}
        batch = {"world": world, "tick": 99, "commands": [command] * 4096}
        assert raw.ask(batch=batch).batch.number > 0
    (tape,) = (tmp_path / "tapes").iterdir()
    for flags in (["--replay", tape], ["--check", "--key", "k" * 32, "--state-dir", daemon.folder]):
        result = run(JOUNCED, *SMALL, *flags)
        assert result.returncode == 0, result.stderr
    assert "restored 1 worlds" in result.stderr
