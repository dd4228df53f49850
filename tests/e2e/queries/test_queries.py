"""Queries on the wire: the Python client's options and results, limits and refusals."""

import math

import numpy as np
import pytest

import jounce
from daemon import FULL
from raw import RawClient
from scenes import flat, rotation_about

MM = 0.001
DOWN = (0, -1, 0)


def test_layers_find_bodies_even_if_those_meet_nothing(client, make_scene_at_origin):
    scene = make_scene_at_origin(flat())
    world = scene.world
    high, low = (
        scene.prop(client.sphere(1), (5, y, 5), static=True, layers=layers, meets=0)
        for y, layers in ((9, 2), (4, 0x8000))
    )
    assert world.raycast((5, 20, 5), DOWN, 30).body.id == high.id
    assert world.raycast((5, 20, 5), DOWN, 30, layers=0x8001).body.id == low.id
    assert world.raycast((5, 20, 5), DOWN, 30, layers=1).body is None
    assert world.raycast((5, 20, 5), DOWN, 30, layers=1, terrain=False) is None
    assert world.ground_height(5, 5, layers=0x8000) == pytest.approx(5, abs=MM)
    assert world.overlap(client.box((9, 30, 9)), (5, 0, 5), layers=2) == [high.id]


def test_ground_is_the_highest_static_surface_at_or_below_a_point(client, make_scene):
    scene = make_scene(flat(friction=0.8))
    bridge = scene.prop(client.box((4, 1, 4)), (10, 5, 10), static=True, friction=0.3)
    mat = scene.prop(client.box((1, 0.004, 1)), (11, 5.502, 10), static=True, friction=0.6)
    ramp = scene.prop(
        client.box((4, 2, 4)), (30, 3, 30), orientation=rotation_about((0, 0, 1), 30), static=True
    )
    scene.prop(client.box((3, 1, 3)), (10, 9, 10))
    scene.spawn((10, 2, 10))
    points = [(10, math.inf, 10), (11, 1e6, 10), (10, 5.5, 10), (10, 4.4, 10), (30, 9, 30)]
    found = scene.world.ground(scene.origin + np.array([*points, (10, -0.01, 10)]))
    slope = math.radians(30)
    assert found.heights == pytest.approx(
        [5.5, 5.504, 5.5, 0, 3 + 1 / math.cos(slope), -math.inf], abs=1e-5
    )
    assert list(found.bodies) == [bridge.id, mat.id, bridge.id, 0, ramp.id, 0]
    assert found.frictions == pytest.approx([0.3, 0.6, 0.3, 0.8, 0.5, 0])
    assert found.normals[:4] == pytest.approx(np.tile((0, 1, 0), (4, 1)), abs=1e-6)
    assert found.normals[4] == pytest.approx((-math.sin(slope), math.cos(slope), 0), abs=1e-6)


@pytest.mark.parametrize(
    ("column", "value", "field", "words"),
    [
        (0, math.nan, "origin.x", "nan"),
        (1, math.inf, "origin.y", "inf"),
        (2, -1000000.001, "origin.z", "outside"),
        (3, 0, "direction", "not zero"),
        (4, -math.inf, "direction", "-inf"),
        (5, math.nan, "direction", "nan"),
        (6, -1, "max_distance", "-1"),
        (6, math.inf, "max_distance", "finite"),
        (6, math.nan, "max_distance", "nan"),
    ],
)
def test_the_first_bad_ray_is_named(server, make_scene_at_origin, column, value, field, words):
    world = make_scene_at_origin(flat()).world
    rows = np.tile([-1e6, 1e6, 0, 1, 0, 0, 0], (300, 1))
    rows[[77, 299], column] = value
    rays = np.zeros(300, [("origin", "<f8", 3), ("rest", "<f4", 4), ("ignore", "<u8")])
    rays["origin"], rays["rest"] = rows[:, :3], rows[:, 3:]
    with RawClient(server) as raw:
        error = raw.ask(cast={"world": world.id, "rays": {"data": rays.tobytes()}}).error
    assert error.field == f"rays[77].{field}"
    assert words in error.message


def test_bad_requests_are_refused_and_keep_their_upload(server, make_scene_at_origin):
    world = make_scene_at_origin(flat(cell=0.5)).world.id
    point = np.array([3, 9, 3], float).tobytes()
    ball = {"shape": {"sphere": {"radius": 1}}}
    with RawClient(server) as raw:

        def refused(kind, **fields):
            return raw.ask(**{kind: {"world": world, **fields}}).error.field

        assert refused("cast", radius=-1) == refused("cast", radius=25.1) == "radius"
        assert refused("cast", radius=101, terrain=False) == "radius"
        assert refused("cast", rays={"data": bytes(47)}) == "rays"
        assert refused("cast", layers=65536) == "layers"
        assert (
            refused("overlap", volumes=[ball, {"shape": {"mesh": "a"}}]) == "volumes[1].shape.mesh"
        )
        assert refused("overlap", volumes=[{**ball, "position": {"x": 2e6}}]).endswith("position.x")
        assert refused("overlap", volumes=[ball] * 4097) == "volumes"
        low = np.array([0, -math.inf, 0]).tobytes()
        assert refused("find_ground", points={"data": point + low}) == "points[1].y"
        assert raw.ask(cast={"world": world}).HasField("hits")

        for offset in range(4):
            raw.ask(upload={"upload": 1, "offset": offset * 24 * 32769, "data": point * 32769})
        assert refused("find_ground", points={"upload": 1}) == "points"
        raw.ask(upload={"upload": 1, "data": point * 2})
        assert refused("find_ground", points={"upload": 1}, layers=1 << 20) == "layers"
        asking = {"world": world, "points": {"upload": 1}}
        assert [len(raw.ask(find_ground=asking).ground.samples) for _ in range(2)] == [64, 0]


def test_overlaps_are_whole_up_to_their_limit_and_refused_past_it(client, make_scene_at_origin):
    scene = make_scene_at_origin()
    ids = [scene.prop(client.sphere(0.1), (i, 0, 0)).id for i in range(128)]
    everything = (client.sphere(500), (0, 0, 0))
    count = 2048 if FULL else 50
    assert scene.world.overlap_many([everything] * count) == [ids] * count
    with pytest.raises(jounce.Error, match=r"volumes: .* over 262144 times"):
        scene.world.overlap_many([everything] * 2049)
