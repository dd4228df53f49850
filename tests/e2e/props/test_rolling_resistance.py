"""Every way to make or keep a prop carries its rolling resistance, which the state hash covers.

tests/physics/accuracy has the tests of what it does.
"""

from checkpoints import CheckpointDaemon
from daemon import Daemon

BALL = {"sphere": {"radius": 0.5}}
PLACE = (0, 2, 0)
WORLD_FILE = """\
worlds:
  - name: filed
    paused: true
    props:
      - {shape: {sphere: {radius: 0.5}}, position: [0, 2, 0], rolling_resistance: 0.25}
"""


def world_with_ball(client, name, **options):
    world = client.create_world(name, paused=True)
    world.spawn(BALL, PLACE, **options)
    return world


def test_spawns_batches_and_world_files_give_the_same_prop(tmp_path):
    (tmp_path / "world.yaml").write_text(WORLD_FILE)
    with Daemon(tmp_path / "world.yaml") as daemon, daemon.connect() as client:
        expected = world_with_ball(client, "one", rolling_resistance=0.25).state_hash()
        assert world_with_ball(client, "none").state_hash() != expected
        assert world_with_ball(client, "more", rolling_resistance=1).state_hash() != expected
        many = client.create_world("many", paused=True)
        many.spawn_many(BALL, [PLACE], rolling_resistance=0.25)
        batched = client.create_world("batched", paused=True)
        batch = batched.batch()
        batch.spawn(BALL, PLACE, rolling_resistance=0.25)
        batch.send()
        for world in (many, batched, client.world("filed")):
            assert world.state_hash() == expected, world.name


def test_a_checkpoint_and_the_log_after_it_keep_each_props_own(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        world = world_with_ball(client, "balls")
        world.spawn(BALL, (2, 2, 0), rolling_resistance=0.25)
        world.spawn(BALL, (4, 2, 0), rolling_resistance=1)
        client.checkpoint()
        world.spawn(BALL, (6, 2, 0), rolling_resistance=0.5)
        expected = world.state_hash()
        daemon.kill()
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        assert client.world("balls").state_hash() == expected
