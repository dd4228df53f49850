"""An overloaded world beside a cheap one.

The tests compare the two worlds with each other and never with the clock, so the machine's speed
does not matter.
"""

import itertools

import pytest

import solids
from daemon import Daemon, wait_for


@pytest.fixture(scope="module")
def daemon():
    with Daemon("--tick-rate", 20) as running:
        yield running


@pytest.fixture
def worlds(daemon):
    """Two paused worlds. The costly one has fewer bodies: dense meshes, jointed into one heap."""
    with daemon.connect() as client:
        options = {"gravity": (0, 0, 0), "paused": True, "sleeping": False}
        cheap, costly = (client.create_world(name, **options) for name in ("cheap", "costly"))
        cheap.spawn_many(client.sphere(0.1), [(i, 0, 0) for i in range(200)])
        dense = client.voxelize(solids.box((1, 1, 1)), resolution=48, particles=4096)
        for place in itertools.product((0, 0.1, 0.2, 0.3), repeat=3):
            costly.ball_joint(costly.spawn(dense, place), None, place)
        yield client, cheap, costly
        cheap.destroy()
        costly.destroy()


def test_only_the_world_over_its_share_is_slowed(daemon, worlds):
    client, cheap, costly = worlds
    if client.server.gpu:
        pytest.skip("a GPU keeps up with this")
    costly.resume()
    cheap.resume()
    wait_for(lambda: costly.info().cost.skipped_ticks > 20 and costly.info().tick > 3)
    spared, slowed = cheap.info(), costly.info()
    assert spared.cost.skipped_ticks == 0
    assert spared.tick > 20
    assert slowed.cost.tick_ms > 5 * spared.cost.tick_ms
    assert daemon.metrics()["jounce_skipped_ticks_total"] >= slowed.cost.skipped_ticks
    assert 'world "costly" costs most' in daemon.log()


def test_the_steps_of_a_paused_world_count_as_its_requests(worlds):
    _, cheap, costly = worlds
    costly.step(3)
    wait_for(lambda: costly.info().cost.request_load > 0)
    assert costly.info().cost.tick_load == 0 < costly.info().cost.tick_ms
    assert cheap.info().cost.tick_ms == 0
