"""Making levels, over the protocol and from world files."""

import asyncio
import json

import numpy as np
import pytest

import jounce
import solids
from daemon import Daemon, run_to_failure, wait_for
from datasets import MESHES, needs_data
from shapes import TRIANGLE

WORLD = """\
meshes:
  - name: ramp
    file: ramp.obj
    level: true
worlds:
  - paused: true
    contact_threshold: 250
    quota: {bodies: 50, joints: 4, terrain_tiles: 9}
    props:
      - {shape: {mesh: ramp}, position: [1, 2, 3], static: true}
    triggers:
      - {shape: {box: [4, 2, 0.1]}, position: [0, 1, 5], tag: 7}
"""
RAMP = "v 0 0 0\nv 8 2 0\nv 8 2 4\nv 0 0 4\nf 1 2 3 4\n"


def test_a_level_keeps_its_pose_and_a_spectator_can_draw_it(secure_server, logic):
    vertices, triangles = solids.box((30, 2, 10), center=(1000.25, 7, -300))
    level = logic.level((vertices, triangles))
    assert (level.level, level.volume, len(level.particles)) == (True, 0, 0)
    assert level.bounds == ((985.25, 6, -305), (1015.25, 8, -295))
    assert level.center_of_mass == (1000.25, 7, -300)
    assert logic.level((vertices, triangles)).id == level.id
    world = logic.create_world("built", paused=True)
    body = world.spawn(level, (1, 2, 3), scale=2)
    logic.release(level)
    assert body.state().position == pytest.approx((1, 2, 3), abs=1e-4)
    with secure_server.join(world, role="spectator") as spectator:
        seen = spectator.world("built")
        snapshot = next(seen.snapshots(timeout=60))
        (look,) = seen.looks(snapshot.bodies.looks).values()
        assert (look.shape["mesh"], look.scale, look.static) == (level.id, 2, True)
        places, faces = seen.fetch(level.id).mesh()
        assert places[faces] == pytest.approx(vertices[triangles])
    with pytest.raises(jounce.Error, match=r"hull\.mesh: it is a level"):
        world.define_vehicle("odd", {"hull": {"mesh": level.id}})
    body.remove()
    assert logic.status().shape_bytes_used == 0


def test_a_flat_level_may_be_40_km_wide(client):
    corners = [(x, 0, z) for x in (-20_000, 20_000) for z in (-20_000, 20_000)]
    level = client.level((corners, [(0, 1, 2), (1, 2, 3)]))
    world = client.create_world("plain", paused=True)
    assert world.spawn(level, (0, 0, 0)).state().position == (0, 0, 0)
    with pytest.raises(jounce.Error, match=r"outside 0\.01 to 40000"):
        world.spawn(level, (0, 0, 0), scale=1.1)


def test_progress_rises_and_cancelling_frees_everything(server, client):
    shares = []
    client.release(client.level(solids.torus(1, 0.3, around=150), progress=shares.append))
    assert (shares == sorted(shares), shares[-1]) == (True, 1)

    async def cancel():
        async with jounce.aio.connect(server.address) as other:
            started, mesh = asyncio.Event(), solids.torus(1, 0.3, around=300)
            task = asyncio.create_task(other.level(mesh, progress=lambda _: started.set()))
            await started.wait()
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(cancel())
    wait_for(lambda: (client.status().shapes, client.status().upload_bytes) == (0, 0))


@pytest.mark.parametrize(
    ("mesh", "message"),
    [
        (([*TRIANGLE[:2], (0, np.nan, 0)], [(0, 1, 2)]), "vertices: nan in vertex 2"),
        ((TRIANGLE, [(0, 1, 3)]), "triangle 0 names vertex 3, and there are 3"),
        (([*TRIANGLE[:2], (0.5, 1e-9, 0)], [(0, 1, 2)]), "none of them has an area"),
    ],
)
def test_a_bad_mesh_is_refused(client, mesh, message):
    with pytest.raises(jounce.Error, match=message):
        client.level(mesh)


def write_world(folder, text):
    (folder / "ramp.obj").write_text(RAMP)
    (folder / "world.yaml").write_text(text)
    return folder / "world.yaml"


def test_a_world_file_has_levels_and_the_settings_of_a_match(tmp_path):
    with Daemon(write_world(tmp_path, WORLD)) as daemon, daemon.connect() as client:
        world = client.world("default")
        info = world.info()
        assert (info.contact_threshold, info.quota) == (250, jounce.Quota(50, 4, 9))
        assert info.trigger_count == 1
        assert world.raycast((5, 9, 5), (0, -1, 0), 20).position == pytest.approx((5, 3, 5))


@pytest.mark.parametrize("key", ["resolution", "particles"])
def test_a_level_takes_no_setting_of_the_voxelizer(tmp_path, key):
    path = write_world(tmp_path, WORLD.replace("level: true", f"level: true\n    {key}: 64"))
    code, said = run_to_failure(path)
    assert code == 1
    assert f"{path}:5: meshes[0].{key}: it cannot go together with `level`" in said


@needs_data
def test_real_levels_load_from_a_world_file_as_they_do_from_the_client(tmp_path):
    names = ["level_map.obj", "stairs.obj"]
    references = json.loads(MESHES.with_suffix(".json").read_text())["files"]
    file = {
        "meshes": [{"name": name, "file": str(MESHES / name), "level": True} for name in names],
        "worlds": [
            {"name": name, "paused": True, "props": [{"shape": {"mesh": name}, "static": True}]}
            for name in names
        ],
    }
    with Daemon(write_world(tmp_path, json.dumps(file))) as daemon, daemon.connect() as client:
        for name in names:
            world, reference = client.world(name), references[name]
            (look,) = world.looks(next(world.snapshots(timeout=60)).bodies.looks).values()
            places, faces = world.fetch(look.shape["mesh"]).mesh()
            assert len(faces) == reference["triangles"]
            for bounds in ([places.min(0), places.max(0)], client.level(MESHES / name).bounds):
                assert np.abs(np.subtract(bounds, reference["bounds"])).max() < 1e-5
