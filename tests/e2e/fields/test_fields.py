"""Fields through the Python client and from world files: kinds, refusals, baking and functions."""

import math

import numpy as np
import pytest

import jounce
from daemon import Daemon, run_to_failure
from jounce.v1 import error_pb2
from raw import RawClient
from scenes import hills, rotation_about, rotation_matrix
from splines import circle, unit

TILT = rotation_about((1, 2, 3), 40)


def box_distance(points, extent):
    beyond = abs(points) - extent
    return np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)


def cylinder_distance(points):
    flat = np.column_stack([np.hypot(points[:, 0], points[:, 2]), points[:, 1]])
    return box_distance(flat, (4, 5))


def city_distance(points):
    blocks = [(12 * i, 0, 15 * j) for i in range(2) for j in range(-4, 5)]
    return np.min([box_distance(points - block, (3, 6, 2)) for block in blocks], axis=0)


def slope(distance, points):
    steps = np.eye(3) * 1e-4
    return (
        np.column_stack([distance(points + step) - distance(points - step) for step in steps])
        / 2e-4
    )


def assert_samples(samples, clearance, normal, reach=10, strength=1, within=2e-3):
    felt = clearance < reach - 0.01
    assert felt.sum() > 50
    assert samples.clearance[felt] == pytest.approx(clearance[felt], abs=within)
    assert np.isinf(samples.clearance[clearance > reach + 0.01]).all()
    # Where two faces are equally near, either normal is right.
    clear = felt & (np.linalg.norm(normal, axis=1) > 0.999)
    assert (
        np.quantile(np.linalg.norm(samples.direction - normal, axis=1)[clear], 0.995) < 5 * within
    )
    expected = strength * np.clip(1 - clearance / reach, 0, 1)
    assert samples.strength == pytest.approx(expected, abs=within)


SHAPES = {
    "floor": (jounce.Floor, (3,), {}, lambda p: p[:, 1] - 3),
    "panel": (jounce.Panel, (8, 14), {}, lambda p: box_distance(p, (4, 0, 7))),
    "sphere": (jounce.Sphere, (6,), {}, lambda p: np.linalg.norm(p, axis=1) - 6),
    "hollow": (jounce.Sphere, (30,), {"hollow": True}, lambda p: 30 - np.linalg.norm(p, axis=1)),
    "box": (jounce.Box, ((6, 10, 2),), {}, lambda p: box_distance(p, (3, 5, 1))),
    "cylinder": (jounce.Cylinder, (4, 10), {}, cylinder_distance),
    "city": (
        jounce.Box,
        ((6, 12, 4),),
        {"repeat": {"spacing": (12, 0, 15), "count": (2, 0, 0)}},
        city_distance,
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_matches_its_formula(make_scene, name):
    kind, sizes, options, distance = SHAPES[name]
    scene = make_scene()
    place = scene.origin + np.array([5, -7, 2])
    scene.world.add_field(kind(*sizes, position=place, orientation=TILT, strength=2, **options))
    own = np.random.default_rng(1).uniform(-17, 17, (1500, 3))
    samples = scene.world.query_fields(own @ rotation_matrix(TILT).T + place)
    assert_samples(
        samples, distance(own), slope(distance, own) @ rotation_matrix(TILT).T, strength=2
    )
    near = distance(own) < 5
    assert samples.down[near] == pytest.approx(-samples.normal[near], abs=1e-4)


def test_terrain_is_a_field_by_default_and_can_be_replaced(make_scene):
    ground = hills()
    scene = make_scene(ground)
    points = np.random.default_rng(2).uniform((1, -2, 1), (127, 12, 127), (600, 3))

    def above(places):
        return np.array([y - ground.height_at(x, z) for x, y, z in places])

    gradient = slope(above, points)
    clearance = above(points) / np.linalg.norm(gradient, axis=1)
    samples = scene.world.query_fields(points + scene.origin)
    assert_samples(samples, clearance, unit(gradient))
    assert not samples.down.any()
    own = scene.world.add_field(jounce.TerrainField(range=20, gravity=1, strength=3))
    assert_samples(
        scene.world.query_fields(points + scene.origin), clearance, unit(gradient), 20, 3
    )
    scene.world.remove_field(own)
    assert_samples(scene.world.query_fields(points + scene.origin), clearance, unit(gradient))


LINE = [(0, 0, 0), (0, 0, 50), (0, 0, 100)]
KINK = [(0, 0, 0), (0, 0, 50), (0, 0, 55), (4, 0, 59), (9, 0, 59), (60, 0, 59)]


@pytest.mark.parametrize(
    ("field", "path", "words"),
    [
        (jounce.Tube(LINE[:1], 3), "tube.points", "2 or more"),
        (jounce.Tube([], 3), "tube.points", "2 or more"),
        (jounce.Ribbon(LINE[:2], 3, closed=True), "ribbon.points", "3 or more"),
        (jounce.Tube([*LINE, LINE[2]], 3), "tube.points[3]", "repeats"),
        (jounce.Tube([*circle(50, 8), (50, 0, 0)], 3, True), "tube.points[8]", "first point"),
        (jounce.Tube([*LINE, (0, math.nan, 1)], 3), "tube.points[3].y", "not a finite"),
        (jounce.Tube([*LINE, (0, 0, 70)], 3), "tube.points[2]", "straight back"),
        (jounce.Tube(circle(5, 8), 6, closed=True), "tube.points[0]", "tighter than the tube"),
        (
            jounce.Track([jounce.Ribbon(LINE, 4), jounce.Ribbon(KINK, 30)]),
            "track.branches[1].ribbon.points[1]",
            "tighter",
        ),
        (
            jounce.Track([jounce.Tube(LINE, 4), jounce.Ribbon(LINE, 4)]),
            "track.branches[1]",
            "each a",
        ),
        (jounce.Track([]), "track.branches", "1 to 256"),
        (jounce.Ribbon(LINE, 4, banks=[0]), "ribbon.banks", "1 for 3"),
        (jounce.Floor(hollow=True), "hollow", "does not apply"),
        (jounce.Sphere(5, repeat={"spacing": (4, 0, 0)}), "repeat.spacing", "overlap"),
        (jounce.Sphere(5, range=0), "range", "outside"),
        (jounce.TerrainField(), "terrain", "has none"),
        (
            jounce.FunctionField("float clearance(vec3 p) { return p.y; }"),
            "function",
            "cannot send",
        ),
    ],
)
def test_a_bad_field_is_refused_by_name(client, field, path, words):
    world = client.create_world("picky", paused=True)
    with pytest.raises(jounce.Error, match=words) as refusal:
        world.add_field(field)
    assert refusal.value.field == f"field.{path}"
    assert refusal.value.code in (jounce.ErrorCode.INVALID_ARGUMENT, jounce.ErrorCode.NOT_FOUND)
    assert (world.info().fields, client.status().shape_bytes_used) == ((), 0)


def long_coil(points):
    angles = np.arange(points) * 0.05
    return np.column_stack([500 * np.cos(angles), 6 * angles, 500 * np.sin(angles)])


def test_a_bake_is_abandoned_with_its_world(server, client):
    world = client.create_world("abandoned")
    points = [dict(zip("xyz", point, strict=True)) for point in long_coil(30_000)]
    tube = {"tube": {"points": points, "radius": 8}}
    with RawClient(server) as raw:
        raw.send(id=8, add_field={"world": world.id, "field": tube})
        before = world.info().tick
        while world.info().tick < before + 6:
            pass
        world.destroy()
        assert raw.read().error.code == error_pb2.ERROR_CODE_NOT_FOUND
    assert client.status().shape_bytes_used == 0


def test_a_long_track_is_baked_between_ticks_and_freed_with_its_world(client):
    world = client.create_world("long")
    coil = long_coil(8000)
    before = world.info().tick
    field = world.add_field(jounce.Tube(coil, 8))
    assert world.info().tick > before
    assert world.query_fields(coil[1:-1]).clearance == pytest.approx(8, abs=0.01)
    with pytest.raises(jounce.Error, match="no field"):
        world.remove_field(field + 1)
    world.destroy()
    assert client.status().shape_bytes_used == 0


FUNCTIONS = """\
functions:
  - name: waves
    glsl: |
      float height(vec2 at) { return 0.2 * at.x; }
      float clearance(vec3 p) {
        return p.y - height(p.xz);
      }
  - name: ring
    glsl: "float clearance(vec3 p) { return length(vec2(length(p.xz) - 30, p.y)) - 8; }"
worlds:
  - paused: true
    fields:
      - {function: ring, position: [0, 500, 0]}
"""


def test_an_operators_function_is_a_field_like_any_other(tmp_path):
    (tmp_path / "world.yaml").write_text(FUNCTIONS, newline="\r\n")
    with Daemon(tmp_path / "world.yaml") as daemon, daemon.connect() as client:
        world = client.world("default")

        def ring(p):
            return np.hypot(np.hypot(p[:, 0], p[:, 2]) - 30, p[:, 1]) - 8

        own = np.random.default_rng(6).uniform(-45, 45, (3000, 3))
        own = own[ring(own) > -5]
        assert_samples(
            world.query_fields(np.add(own, (0, 500, 0))), ring(own), slope(ring, own), within=5e-3
        )

        world.add_field(jounce.FunctionField("waves", solid=True))
        car = world.spawn_vehicle("hover", (0, 3, 0))
        crate = world.spawn(client.box(1), (0, 0.52, 20), rotation_about((0, 0, 1), 11.3))
        world.step(240)
        for body, height in (car, 1.5), (crate, 0.5):
            x, y, _ = body.state().position
            assert (y - 0.2 * x) / math.hypot(1, 0.2) == pytest.approx(height, abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("height(p.xz)", "heigth(p.xz)", ":3: functions[0].glsl: line 3 of the function: 'heigth'"),
        ("- 8;", "- ;", ":9: functions[1].glsl: line 1 of the function"),
        ("float clearance(vec3 p) {\n", "float other(vec3 p) {\n", "must define `float clearance"),
        ("function: ring", "function: rung", ":13: worlds[0].fields[0].function: "),
    ],
)
def test_an_error_in_a_function_names_its_line(tmp_path, old, new, words):
    (tmp_path / "world.yaml").write_text(FUNCTIONS.replace(old, new))
    code, said = run_to_failure(tmp_path / "world.yaml")
    assert (code, words in said) == (1, True), said
