"""From meshes to shapes."""

import asyncio
import json
import math
import struct

import numpy as np
import pytest

import jounce
from daemon import FULL, cli, wait_for
from datasets import MESHES, needs_data, needs_trimesh
from jounce.v1 import error_pb2
from raw import RawClient
from scenes import hills, rotation_about, rotation_matrix
from shapes import TRIANGLE
from solids import box, box_inertia, inside_out, join, torus


def assert_mass(shape, volume, center, inertia, diagonal, within=1.0):
    assert shape.volume == pytest.approx(volume, rel=0.03 * within)
    assert math.dist(shape.center_of_mass, center) < 0.005 * within * diagonal
    assert np.linalg.norm(shape.inertia - inertia) < 0.05 * within * np.linalg.norm(inertia)


@needs_data
@needs_trimesh
def test_every_real_mesh_gives_a_usable_shape(client):
    references = json.loads(MESHES.with_suffix(".json").read_text())["files"]
    assert sorted(references) == sorted(path.name for path in MESHES.iterdir())
    for name, known in references.items():
        shape = client.voxelize(MESHES / name)
        diagonal = math.dist(*known["bounds"])
        assert np.array(shape.bounds) == pytest.approx(
            np.array(known["bounds"]), abs=diagonal / 1e5
        )
        reach = np.array([shape.particles.min(0), shape.particles.max(0)])
        assert reach == pytest.approx(np.array(known["bounds"]), abs=shape.voxel_size), name
        assert np.linalg.eigvalsh(shape.inertia).min() > 0, name
        assert shape.shell == (known["convex_hull_volume"] is None), name
        if known["watertight"]:
            assert shape.closed, name
            assert_mass(shape, known["volume"], known["center_of_mass"], known["inertia"], diagonal)
        elif not shape.shell:
            assert 0.4 < shape.volume / known["convex_hull_volume"] < 1, name


@pytest.mark.parametrize("resolution", [8, 64, 128] if FULL else [8, 32])
def test_seeded_boxes_of_any_turn_unit_and_origin_weigh_as_the_formula_says(client, resolution):
    random = np.random.default_rng(resolution)
    for unit in (1e-3, 1, 1e3):
        size = unit * 10 ** random.uniform((-2.5, -0.5, 0), 0)
        axes = rotation_matrix(rotation_about(random.normal(size=3), random.uniform(0, 180)))
        center = unit * random.uniform(-1e5, 1e5, 3)
        vertices, faces = box(size)
        shape = client.voxelize((vertices @ axes.T + center, faces), resolution)
        inertia = axes @ box_inertia(size) @ axes.T
        assert_mass(shape, np.prod(size), center, inertia, np.linalg.norm(size), within=0.2)


def test_a_torus_weighs_as_the_formula_says_and_scale_applies(client):
    shape = client.voxelize(torus(2, 0.5, around=160), 32, scale=0.5)
    volume = 2 * math.pi**2 * 0.25**2
    across, about = volume * (1 / 2 + 5 / 8 * 0.25**2), volume * (1 + 3 / 4 * 0.25**2)
    assert_mass(shape, volume, (0, 0, 0), np.diag([across, about, across]), 3.5, within=0.05)
    radii = np.hypot(np.hypot(*shape.particles[:, ::2].T) - 1, shape.particles[:, 1])
    assert radii == pytest.approx(0.25, abs=0.0005)


def flipped(mesh, every):
    faces = mesh[1].copy()
    faces[::every] = faces[::every, ::-1]
    return mesh[0], faces


OVERLAPPING = join(box((2, 2, 2)), box((2, 2, 2), (1, 1, 1)))
FAULTY = {
    "overlapping": (OVERLAPPING, 15),
    "overlapping with flipped faces": (flipped(OVERLAPPING, 3), 15),
    "inside out": (inside_out(box((1, 2, 3))), 6),
    "doubled": (join(box((1, 2, 3)), box((1, 2, 3))), 6),
    "touching": (join(box((1, 1, 1)), box((1, 1, 1), (1, 0, 0))), 2),
    "hollow, with thin walls": (join(box((1, 1, 1)), inside_out(box((0.996,) * 3))), 1 - 0.996**3),
    "without a lid": ((box((1, 2, 3))[0], box((1, 2, 3))[1][2:]), 6),
    "a tube": ((box((1, 2, 3))[0], box((1, 2, 3))[1][:8]), 6),
}


@pytest.mark.parametrize("name", FAULTY)
def test_faults_of_a_mesh_do_not_change_its_solid(client, name):
    mesh, volume = FAULTY[name]
    shape = client.voxelize(mesh, 32)
    assert shape.volume == pytest.approx(volume, rel=0.03)
    assert (shape.shell, shape.closed) == (False, name not in ("without a lid", "a tube"))


def test_no_particle_lies_on_a_buried_face(client):
    shape = client.voxelize(OVERLAPPING, 32)
    for center in (0, 1):
        assert abs(shape.particles - center).max(axis=1).min() > 1 - shape.voxel_size


def test_corners_come_first_and_the_rest_cover_the_surface(client):
    vertices, faces = box((1, 2, 3))
    turned = vertices @ rotation_matrix(rotation_about((1, 2, 3), 40)).T
    shape = client.voxelize((turned, faces), 32, particles=200)
    assert len(shape.particles) == 200
    assert np.linalg.norm(turned[:, None] - shape.particles[:20], axis=2).min(1).max() < 1e-3
    gaps = np.linalg.norm(turned[faces].mean(1)[:, None] - shape.particles, axis=2).min(1)
    assert gaps.max() < 1.5 * math.sqrt(22 / 200)


def test_a_flat_mesh_is_a_shell_one_voxel_thick(client):
    sheet = np.array([(0, 0, 0), (4, 0, 0), (4, 0, 2), (0, 0, 2)])
    axes = rotation_matrix(rotation_about((1, 0, 1), 30))
    for turned in (np.eye(3), axes):
        shape = client.voxelize((sheet @ turned.T, [(0, 1, 2), (0, 2, 3)]), 16)
        volume = 8 * shape.voxel_size
        inertia = turned @ np.diag([4, 20, 16]) @ turned.T * volume / 12
        assert shape.shell
        assert_mass(shape, volume, turned @ (2, 0, 1), inertia, 4.5, within=0.01)


@needs_trimesh
@pytest.mark.parametrize(
    ("outline", "area"),
    [([(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)], 3), ([(0, 0), (2, 1), (4, 0), (2, 3)], 4)],
    ids=["hexagon", "quad"],
)
def test_a_concave_polygon_of_a_file_covers_only_itself(client, tmp_path, outline, area):
    path = tmp_path / "côté plat.OBJ"
    lines = ["mtllib absent.mtl", *(f"v {x} {y} 0" for x, y in outline)]
    lines.append("f " + " ".join(str(i + 1) for i in range(len(outline))))
    path.write_text("\n".join(lines), "utf-8-sig", newline="\r\n")
    shape = client.voxelize(path, 16)
    assert shape.volume / shape.voxel_size == pytest.approx(area, rel=1e-4)


def test_equal_requests_share_a_shape_until_the_last_lets_go(server, client):
    wait_for(lambda: client.status().shapes == 0)
    with server.connect() as other:
        shape = client.voxelize(box((1, 1, 1)), 8)
        assert other.voxelize(box((1, 1, 1)), 8).id == shape.id
        assert other.voxelize(box((1, 1, 1)), 9).id != shape.id
        client.release(shape)
        assert client.status().shapes == 2
    wait_for(lambda: client.status().shapes == 0)
    with pytest.raises(jounce.Error, match="no such shape"):
        client.release(shape)


def test_a_mesh_gives_the_same_bits_each_time_and_disturbs_no_world(client):
    worlds = [client.create_world(name, hills(), paused=True) for name in ("quiet", "disturbed")]
    for world in worlds:
        world.spawn_vehicle("car", (60, 5, 60), rotation_about((1, 1, 0), 70)).control(throttle=1)
    shapes = []
    for _ in range(3):
        shapes.append(client.voxelize(torus(1, 0.3), 24, progress=lambda _: worlds[1].step(20)))
        client.release(shapes[-1])
    assert len({(s.inertia.tobytes(), s.particles.tobytes()) for s in shapes}) == 1
    worlds[0].step(worlds[1].info().tick)
    assert worlds[0].state_hash() == worlds[1].state_hash()


def test_progress_rises_and_cancelling_frees_everything(server, client):
    mesh, shares = torus(1, 0.3, around=250), []
    client.release(client.voxelize(mesh, 16, progress=shares.append))
    assert (shares == sorted(shares), shares[0] < 1, shares[-1]) == (True, True, 1)

    async def cancel():
        async with jounce.aio.connect(server.address) as other:
            started = asyncio.Event()
            task = asyncio.create_task(other.voxelize(mesh, 128, progress=lambda _: started.set()))
            await started.wait()
            task.cancel()
            await asyncio.wait([task])
            assert (await other.voxelize(box((1, 1, 1)), 8)).volume == pytest.approx(1)

    asyncio.run(cancel())
    wait_for(lambda: (client.status().shapes, client.status().upload_bytes) == (0, 0))


def test_a_cancelled_job_ends_with_that_error(server):
    vertices, faces = box((1, 1, 1))
    mesh = {
        "vertices": {"data": vertices.astype("<f4").tobytes()},
        "triangles": {"data": np.tile(faces, (200, 1)).astype("<u4").tobytes()},
    }
    with RawClient(server) as raw:
        raw.send(voxelize={**mesh, "resolution": 128})
        raw.send(cancel_job={"job": 1})
        while (update := raw.read_until("job_update")).WhichOneof("outcome") is None:
            pass
        assert (update.job, update.error.code) == (1, error_pb2.ERROR_CODE_CANCELLED)
        assert raw.ask(cancel_job={"job": 1}).error.code == error_pb2.ERROR_CODE_NOT_FOUND


@pytest.mark.parametrize(
    ("mesh", "options", "message"),
    [
        (([], []), {}, "vertices: expected one or more rows"),
        (([*TRIANGLE[:2], (0, math.nan, 0)], [(0, 1, 2)]), {}, "vertices: nan in vertex 2"),
        (([(1e38, 0, 0), *TRIANGLE[1:]], [(0, 1, 2)]), {}, "vertices: 1e.38 in vertex 0"),
        ((TRIANGLE, [(0, 1, 3)]), {}, "triangle 0 names vertex 3, and there are 3"),
        ((TRIANGLE, [(0, 1, -1)]), {}, "indices must be whole numbers from 0"),
        ((TRIANGLE, [(0, 1, 1)]), {}, "none of them has an area"),
        ((TRIANGLE, [(0, 1, 2)]), {"resolution": 129}, "resolution: 129 is outside 8 to 128"),
        ((TRIANGLE, np.tile([0, 1, 2], (400_000, 1))), {}, "too many are large"),
        ((TRIANGLE, np.zeros((4_000_001, 3), np.uint8)), {}, "over the limit of 4000000"),
    ],
)
def test_a_bad_mesh_is_refused_and_leaves_nothing(client, mesh, options, message):
    with pytest.raises(jounce.Error, match=message):
        client.voxelize(mesh, **options)
    wait_for(lambda: client.status().upload_bytes == 0)


def test_an_upload_abandoned_halfway_is_freed(server, client):
    with RawClient(server) as raw:
        raw.ask(upload={"upload": 1, "data": struct.pack("<3f", 0, 0, 0)})
        assert client.status().upload_bytes == 12
        error = raw.ask(voxelize={"vertices": {"upload": 1}, "triangles": {"upload": 1}}).error
        assert error.field == "triangles"
    wait_for(lambda: client.status().upload_bytes == 0)


@pytest.mark.skipif(not FULL, reason="for --full")
def test_two_million_triangles_are_taken(client):
    shape = client.voxelize(torus(1, 0.25, around=1001), 8)
    assert shape.volume == pytest.approx(2 * math.pi**2 * 0.25**2, rel=0.001)


@needs_trimesh
def test_the_command_prints_mass_properties_and_draws_particles(server, tmp_path):
    vertices, faces = box((1, 2, 3), (0, 1, 0))
    lines = [f"v {x} {y} {z}" for x, y, z in vertices] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
    (tmp_path / "box.obj").write_text("\n".join(lines))
    result = cli("voxelize", tmp_path / "box.obj", server.address, "--picture", tmp_path / "p.png")
    assert ["volume", "6"] in [line.split() for line in result.stdout.splitlines()]
    assert (tmp_path / "p.png").read_bytes()[1:4] == b"PNG"
    missing = cli("voxelize", tmp_path / "absent.obj", server.address)
    assert (missing.returncode, "absent.obj" in missing.stderr) == (1, True)


@pytest.mark.parametrize("height", np.linspace(0.34, 0.356, 6))
def test_every_sharp_edge_is_lined_with_particles_wherever_it_falls_in_the_grid(client, height):
    shape = client.voxelize(
        join(box((1, height, 0.35), (0, height / 2, 0)), box((0.35, 1, 0.35), (-0.325, 0.5, 0)))
    )
    on_edge = np.linalg.norm(shape.particles[:, :2] - (0.5, height), axis=1) < 1e-3
    assert np.diff(np.sort(shape.particles[on_edge, 2])).max() < 0.07


def test_a_mesh_whose_every_line_has_more_crossings_than_fit_keeps_its_solid(client):
    sizes = np.random.default_rng(8).uniform(0.5, 0.9, (40, 3))
    shape = client.voxelize(join(box((1, 1, 1)), *map(box, sizes)), 32)
    assert not shape.shell
    assert shape.volume == pytest.approx(1, rel=0.01)
    assert abs(np.array(shape.particles)).max(axis=1) == pytest.approx(0.5, abs=0.001)
