"""Worlds as matches: isolation, quotas, reset, and a thousand lifetimes."""

import contextlib
import os

import numpy as np
import pytest

import jounce
from daemon import FULL, Daemon
from scenes import hills
from shapes import sheet

RAMP = sheet(lambda x, z: z / 4, 8, 12)


def start_match(client, name, ground, level, **options):
    """Creates a world with some of every feature."""
    world = client.create_world(name, ground, paused=True, contact_threshold=50, **options)
    batch = world.batch()
    batch.spawn(level, (24, 0, 24))
    batch.spawn(client.box((3, 1, 3)), (16, 3, 16), kinematic=True, angular_velocity=(0, 1, 0))
    links = [batch.spawn(client.box(0.5), (16 + 0.6 * i, 5, 16), mass=5) for i in range(6)]
    for i in range(1, 6):
        batch.ball_joint(links[i], links[i - 1], anchor=(15.7 + 0.6 * i, 5, 16), break_force=2000)
    batch.spawn_many(client.sphere(0.4), [(26 + i, 5, 30) for i in range(4)], lifetime=0.8)
    for model, x in [("car", 26), ("hover", 30)]:
        batch.control(batch.spawn_vehicle(model, (x, 4, 24), velocity=(0, 0, 8)), throttle=1)
    batch.add_trigger(client.box((20, 20, 1)), (28, 0, 30))
    batch.crater(16, 16, 4, 1)
    batch.send()
    blast = world.batch(tick=20)
    blast.explode((17, 3, 16), 6, speed=15)
    blast.send()
    return world


def play(world, between=lambda: None):
    events = world.events(first=1)
    hashes = []
    for _ in range(12):
        between()
        world.step(5)
        hashes.append(world.state_hash())
    return hashes, events.poll()


def test_a_match_is_the_same_alone_as_beside_busy_and_crowded_neighbours(client):
    ground, level = hills(64), client.level(RAMP)
    alone = play(start_match(client, "alone", ground, level))
    assert {jounce.Contact, jounce.Crossing, jounce.BodiesRemoved} <= set(map(type, alone[1]))
    client.world("alone").destroy()

    crowded = start_match(client, "crowded", ground, level, quota=jounce.Quota(bodies=120))
    crowded.add_trigger(client.box(200), (0, 0, 0))
    crowded.resume()
    random = np.random.default_rng(1)
    refusals = []

    def disturb():
        try:
            crowded.spawn_many(client.box(1), random.normal((16, 6, 16), 0.1, (50, 3)))
        except jounce.Error as error:
            refusals.append(str(error))
        crowded.explode((16, 3, 16), 30, speed=1)
        crowded.crater(28, 28, 5, 0.1)
        with contextlib.suppress(jounce.Error):
            client.world("fleeting").destroy()
        start_match(client, "fleeting", ground, level).resume()

    assert play(start_match(client, "beside", ground, level), disturb) == alone
    assert 'world "crowded" has' in refusals[0]
    assert "a quota of 120, so 50 more" in refusals[0]
    assert crowded.info().dropped_pairs == 0


@pytest.mark.parametrize("everything", [False, True])
def test_a_reset_clears_the_match_and_keeps_the_level(client, everything):
    world = start_match(client, "again", hills(64), client.level(RAMP))
    world.add_field(jounce.Floor(-20))
    world.step(5)
    events = world.events()
    cratered = world.ground_height(14, 16, below=2)
    world.reset(everything)
    world.step(20)
    info = world.info()
    kept = 0 if everything else 1
    assert (info.tick, info.joint_count) == (25, 0)
    assert (info.body_count, info.trigger_count, len(info.fields)) == (kept, kept, kept)
    assert [(type(event), event.everything) for event in events.poll()] == [
        (jounce.WorldReset, everything)
    ]
    assert world.ground_height(14, 16, below=2) - cratered == pytest.approx(0.75**2, abs=0.001)


def test_a_thousand_matches_leak_no_memory():
    count = 1000 if FULL else 40
    # Freed memory is otherwise held back for a while, to catch its use.
    with (
        Daemon(env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}) as daemon,
        daemon.connect() as client,
    ):
        ground, level = hills(64), client.level(RAMP)

        def run_matches(count):
            for i in range(count):
                world = start_match(client, f"match {i}", ground, level)
                world.events()
                world.step(1)
                world.destroy()
            return client.status()

        before, after = run_matches(count // 5), run_matches(count)
    for name in ["worlds", "bodies", "shapes", "terrain_bytes_used", "shape_bytes_used"]:
        assert getattr(after, name) == getattr(before, name)
    assert after.resident_bytes - before.resident_bytes < 4 << 20
