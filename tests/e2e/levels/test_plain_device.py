"""Real scenes as the weakest accepted device runs them: plain kernels and small workgroups."""

import os

import numpy as np
import pytest

from daemon import FULL, Daemon
from scenes import RIDE_HEIGHT, G, Scene, flat
from shapes import floor, shape_of_kind

pytestmark = pytest.mark.skipif(not FULL, reason="lavapipe compiles every kernel again")

# Contacts may overlap by 5 mm.
RESTING = 0.006


@pytest.fixture(scope="module")
def client():
    with (
        Daemon(env={**os.environ, "JOUNCE_TEST_PLAIN_DEVICE": "1"}) as daemon,
        daemon.connect() as client,
    ):
        assert "kernels run as written" in daemon.log()
        yield client


def test_cars_stacks_and_meshes_rest_on_terrain_and_on_a_level(client):
    scene = Scene(client, "rest", (0, 0, 0), flat())
    scene.prop(client.level(floor(16, 16, 4)), (30, 2, 30), static=True)
    bodies, heights = [], []
    for corner, ground in ((0, 0), (30, 2)):
        bodies.append(scene.spawn((corner + 4, ground + 1, corner + 4)))
        heights.append(ground + RIDE_HEIGHT)
        bodies.append(
            scene.prop(shape_of_kind(client, "mesh"), (corner + 12, ground + 0.6, corner + 4))
        )
        heights.append(ground + 0.5)
        for layer in range(3):
            heights.append(ground + layer + 0.5)
            bodies.append(scene.prop(client.box(1), (corner + 8, heights[-1], corner + 12)))
    scene.step(180)
    assert scene.positions(bodies)[:, 1] == pytest.approx(heights, abs=3 * RESTING)
    assert scene.world.ground_height(31, 44) == pytest.approx(2)


def test_a_joint_island_with_more_joints_of_a_colour_than_a_workgroup_has_holds(client):
    """A horizontal chain hangs by each of its links. Without those joints a link falls 1.2 m."""
    scene = Scene(client, "chain", (0, 0, 0))
    places = np.array([(i, 10, 0) for i in range(600)], float)
    links = scene.world.spawn_many(client.sphere(0.2), places)
    batch = scene.world.batch()
    for i, link in enumerate(links):
        batch.ball_joint(int(link), anchor=places[i])
        if i > 0:
            batch.distance_joint(int(link), int(links[i - 1]))
    batch.send()
    free = scene.prop(client.sphere(0.2), (0, 10, 5))
    scene.step(30)
    assert scene.state(free).position.y == pytest.approx(10 - G * 0.5**2 / 2, abs=0.02)
    assert scene.positions(links) == pytest.approx(places, abs=0.01)
