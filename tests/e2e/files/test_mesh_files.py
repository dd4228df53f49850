"""Meshes that a world file names."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from daemon import ROOT, Daemon, run_to_failure
from datasets import AWKWARD, MESHES, needs_awkward, needs_data
from raw import RawClient
from scenes import rotation_matrix

BARRIER = ROOT / "server/worlds/barrier.obj"
BARRIER_VOLUME = 2 * (0.6 * 0.1 + 0.42 * 0.2 + 0.2 * 0.5)  # a rectangle and two trapezia, 2 m long
WORLD = """\
meshes:
  - name: wall
    file: murs/barrière.obj
    scale: 2
worlds:
  - paused: true
    vehicle_models:
      - {name: odd, wheeled: {hull: {mesh: wall}}}
    props:
      - shape: {mesh: wall}
        static: true
"""


def prop_shapes(daemon, count):
    with daemon.connect() as client, RawClient(daemon) as raw:
        states = client.world("default").states([(1 << 24) + i for i in range(count)])
        return [raw.ask(describe_shape={"shape": state.prop.shape}).shape for state in states]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "murs").mkdir()
    shutil.copy(BARRIER, tmp_path / "murs/barrière.obj")
    (tmp_path / "world.yaml").write_text(WORLD, "utf-8")
    return tmp_path


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_mesh_is_found_beside_the_file_and_scaled(folder, encoding, newline):
    text = BARRIER.read_text().split("\n", 1)[1]
    (folder / "murs/barrière.obj").write_text(text, encoding, newline=newline)
    with Daemon(folder / "world.yaml") as daemon:
        (shape,) = prop_shapes(daemon, 1)
    assert shape.volume == pytest.approx(8 * BARRIER_VOLUME, rel=0.005)
    assert shape.voxels.closed


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("barrière", "absent", 3, "meshes[0].file: "),
        ("murs/barrière.obj", "world.yaml", 3, "cannot read it as a mesh"),
        ("scale: 2", "resolution: 500", 4, "meshes[0].resolution: 500 is outside 8 to 128"),
        ("- shape: {mesh: wall}", "- shape: {mesh: wal}", 10, 'has none named "wal"'),
        ("scale: 2", "scale: 1000", 8, "would be 2000 m long"),
        ("worlds:", "  - {name: wall, file: x.obj}\nworlds:", 5, 'a mesh named "wall" exists'),
    ],
)
def test_an_error_names_the_line_and_the_cause(folder, old, new, line, message):
    (folder / "world.yaml").write_text(WORLD.replace(old, new), "utf-8")
    code, said = run_to_failure(folder / "world.yaml")
    assert (code, f"world.yaml:{line}: " in said, message in said) == (1, True, True), said


@needs_data
def test_every_real_mesh_loads_to_its_reference_and_comes_to_lie_on_the_ground(tmp_path):
    references = json.loads(MESHES.with_suffix(".json").read_text())["files"]
    meshes, props = [], []
    for i, (name, known) in enumerate(references.items()):
        scale = 2 / math.dist(*known["bounds"])
        meshes.append({"name": name, "file": str(MESHES / name)})
        middle = np.mean(known["bounds"], axis=0) * scale
        place = [8 + 5 * i - middle[0], 1.2 - middle[1], 40 - middle[2]]
        props.append({"shape": {"mesh": name}, "scale": scale, "position": place})
    terrain = {"generate": {"size": 96}, "height_scale": 0}
    world = {"paused": True, "terrain": terrain, "props": props}
    (tmp_path / "all.yaml").write_text(json.dumps({"meshes": meshes, "worlds": [world]}))
    with Daemon(tmp_path / "all.yaml") as daemon, daemon.connect() as client:
        shapes = prop_shapes(daemon, len(props))
        client.world("default").step(240)
        states = client.world("default").states([(1 << 24) + i for i in range(len(props))])
    for (name, known), shape, state in zip(references.items(), shapes, states, strict=True):
        bounds = [[corner.x, corner.y, corner.z] for corner in (shape.bounds.min, shape.bounds.max)]
        assert np.array(bounds) == pytest.approx(
            np.array(known["bounds"]), abs=1e-4 * math.dist(*known["bounds"])
        ), name
        if known.get("volume") is not None:
            assert shape.volume == pytest.approx(known["volume"], rel=0.03), name
        particles = np.frombuffer(shape.voxels.particles, "<f8").reshape(-1, 3) * state.prop.scale
        heights = particles @ rotation_matrix(state.orientation)[1] + state.position.y
        assert heights.min() == pytest.approx(0, abs=0.005), name


@needs_awkward
def test_the_awkward_files_weigh_alike_from_a_world_file_and_from_python(tmp_path: Path) -> None:
    volumes = json.loads((AWKWARD / "expected.json").read_text())["volumes"]
    paths = {name: AWKWARD.resolve() / name for name in volumes}
    meshes = [{"name": name, "file": str(path), "resolution": 16} for name, path in paths.items()]
    world = {"paused": True, "props": [{"shape": {"mesh": name}} for name in volumes]}
    (tmp_path / "all.yaml").write_text(json.dumps({"meshes": meshes, "worlds": [world]}))
    with Daemon(tmp_path / "all.yaml") as daemon, daemon.connect() as client:
        for (name, volume), shape in zip(
            volumes.items(), prop_shapes(daemon, len(volumes)), strict=True
        ):
            found = [shape.volume, client.voxelize(paths[name], 16).volume]
            assert found == pytest.approx([volume, volume], rel=0.01), name
