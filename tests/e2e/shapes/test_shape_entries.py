"""Hulls, compounds, pieces and materials in a world file's `meshes`, and convex decomposition."""

import numpy as np
import pytest

import gltf_samples
import jounce
from daemon import Daemon, cli, run_to_failure

DOWN = (0, -1, 0)
# Two strips of floor, along X from 0 and from 4, and a third with no material.
STRIPS = """\
v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 8 0 4\nv 8 0 0\nv -4 0 0\nv -4 0 4
f 7 8 2 1
usemtl wet grass
f 1 2 3 4
usemtl glacé
f 4 3 5 6
"""
WORLD = """\
meshes:
  - {name: wedge, points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], scale: 2}
  - {name: crate, file: crate.glb, hull: true}
  - name: stool
    children:
      - {shape: {mesh: wedge}, tag: 5}
      - {shape: {cylinder: {radius: 0.5, height: 1}}, position: [5, 0, 0], density: 500}
  - name: strips
    file: strips.obj
    level: true
    materials: [{name: glacé, friction: 0.05}, {name: wet grass, friction: 0.3}]
  - {name: block, file: crate.glb, level: true, materials: [{name: oak, friction: 0.7}]}
worlds:
  - paused: true
    vehicle_models: [{name: slice, hover: {hull: {shape: {mesh: wedge}}}}]
    vehicles: [{model: slice, position: [0, 50, 50]}]
    props:
      - {shape: {mesh: stool}, position: [20, 0, 0]}
      - {shape: {mesh: crate}, position: [40, 0, 0], center_of_mass: [0, -0.1, 0]}
      - {shape: {mesh: strips}, static: true, friction: 0.9}
      - {shape: {mesh: block}, static: true, position: [60, 0, 0]}
    triggers: [{shape: {mesh: stool}, position: [20, 0, 0]}]
"""


def write_world(folder, text=WORLD, encoding="utf-8", newline="\n"):
    crate = gltf_samples.box()
    crate.json["meshes"][0]["primitives"][0]["material"] = crate.add("materials", name="oak")
    (folder / "crate.glb").write_bytes(crate.glb())
    (folder / "strips.obj").write_text(STRIPS, encoding, newline=newline)
    (folder / "world.yaml").write_text(text, "utf-8")
    return folder / "world.yaml"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_world_file_makes_each_kind(tmp_path, encoding, newline):
    with (
        Daemon(write_world(tmp_path, WORLD, encoding, newline)) as daemon,
        daemon.connect() as client,
    ):
        world = client.world("default")
        hit = world.raycast((20.5, 9, 0.5), DOWN, 20)
        assert (hit.position.y, hit.part) == (pytest.approx(1, abs=1e-3), jounce.Part(0, tag=5))
        assert hit.body.state().prop.mass == pytest.approx(1000 * 8 / 6 + 500 * np.pi / 4)
        middle = gltf_samples.VERTICES.mean(axis=0)
        crate = world.raycast(np.add(middle, (40, 9, 0)), DOWN, 20).body
        assert crate.state().prop.mass == pytest.approx(
            1000 * np.ptp(gltf_samples.VERTICES, axis=0).prod()
        )
        places = [(-2, 2), (2, 2), (6, 2), (60 + middle[0], middle[2])]
        assert world.ground(places).frictions == pytest.approx([0.9, 0.3, 0.05, 0.7])
        assert world.raycast((-2, 1, 2), DOWN, 2).part.material == 2


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[0, 0, 1]]", "[1, 1, 0]]", 2, "in a plane"),
        (
            "hull: true",
            "hull: true, resolution: 9",
            3,
            "resolution: it cannot go together with `hull`",
        ),
        ("{mesh: wedge}, tag", "{mesh: strips}, tag", 6, 'none named "strips"'),
        ("density: 500", "density: 0", 7, "children[1].density"),
        ("name: glacé", "name: ice", 11, 'no face of the file has a material named "ice"'),
        ("friction: 0.3}", "friction: -1}", 11, "materials[1].friction"),
        ("    level: true\n", "", 10, "materials: it needs `level: true`"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, old, new, line, message):
    code, said = run_to_failure(write_world(tmp_path, WORLD.replace(old, new)))
    assert (code, f"world.yaml:{line}: " in said, message in said) == (1, True, True), said


def test_a_decomposed_mesh_keeps_its_hollow(tmp_path):
    pytest.importorskip("coacd")
    outline = [(0, 0), (2, 0), (2, 0.5), (0.5, 0.5), (0.5, 2), (0, 2)]
    vertices = [(x, y, z) for z in (0, 0.5) for x, y in outline]
    triangles = [t for i in range(1, 5) for t in ((0, i + 1, i), (6, 6 + i, 7 + i))]
    triangles += [
        t for i in range(6) for j in [(i + 1) % 6] for t in ((i, j, 6 + j), (i, 6 + j, 6 + i))
    ]
    lines = [f"v {x} {y} {z}" for x, y, z in np.asarray(vertices).tolist()]
    lines += [f"f {a} {b} {c}" for a, b, c in (np.asarray(triangles) + 1).tolist()]
    (tmp_path / "l.obj").write_text("\n".join(lines))
    assert cli("decompose", tmp_path / "l.obj", tmp_path / "pieces.obj").returncode == 0
    (tmp_path / "world.yaml").write_text(
        "meshes: [{name: l, file: pieces.obj, pieces: true}]\n"
        "worlds: [{paused: true, props: [{shape: {mesh: l}}]}]"
    )
    volume = (2 * 2 - 1.5 * 1.5) * 0.5
    with Daemon(tmp_path / "world.yaml") as daemon, daemon.connect() as client:
        world = client.world("default")
        (body,) = world.overlap(client.box(9), (0, 0, 0))
        assert world.body(body).state().prop.mass == pytest.approx(1000 * volume, rel=0.01)
        shape = client.decompose(tmp_path / "l.obj")
        assert shape.child_count >= 2
        assert shape.volume == pytest.approx(volume, rel=0.01)
        for bad in (np.multiply(vertices, (1, 0, 1)), np.multiply(vertices, np.nan)):
            with pytest.raises(jounce.Error, match="vertices"):
                client.decompose((bad, triangles))
