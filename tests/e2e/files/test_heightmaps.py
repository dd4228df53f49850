"""Heightmap files, read by the Python client and by the daemon.

A terrain's id is a hash of every sample, so equal ids show that the two readers agree exactly.
"""

import json

import numpy as np
import pytest

import jounce
from daemon import HEIGHTMAPS, Daemon
from images import KINDS, write_png
from scenes import HANGING_HEIGHT, TRAVEL, matrix

needs_data = pytest.mark.skipif(not HEIGHTMAPS.is_dir(), reason=f"{HEIGHTMAPS} is absent")
REAL = ["gameplay_256.r16", "gazebo_bowl_129_rgb8.png", "panda_1024_gray16.png"]


def assert_daemon_reads_alike(folder, entries):
    """`entries` maps a world's name to its terrain entry and the Heightmap it must equal."""
    worlds = [{"name": name, "terrain": entry} for name, (entry, _) in entries.items()]
    (folder / "world.yaml").write_text(json.dumps({"worlds": worlds}))
    with Daemon(folder / "world.yaml", "--max-worlds", 128) as daemon, daemon.connect() as client:
        for name, (_, expected) in entries.items():
            sent = client.create_world(f"sent {name}", expected)
            assert client.world(name).info().terrain == sent.info().terrain, name


def test_every_kind_of_png_gives_its_first_channel(tmp_path):
    entries = {}
    for kind in KINDS:
        fractions, _ = write_png(tmp_path / f"{kind}.png", kind)
        loaded = jounce.Heightmap.from_file(tmp_path / f"{kind}.png", 2.0, 40.0)
        assert loaded.heights == pytest.approx(40 * fractions, rel=1e-6), kind
        entries[kind] = ({"file": f"{kind}.png", "cell_size": 2, "height_scale": 40}, loaded)
    assert_daemon_reads_alike(tmp_path, entries)


def test_material_maps_give_grey_values_or_palette_indices(tmp_path):
    write_png(tmp_path / "heights.png", "grey16")
    entries = {}
    for kind in ("grey8", "rgba8i", "palette1", "palette2i", "palette4", "palette4i", "palette8"):
        _, stored = write_png(tmp_path / f"{kind}.png", kind)
        loaded = jounce.Heightmap.from_file(
            tmp_path / "heights.png", material_map=tmp_path / f"{kind}.png", materials={1: 0.25}
        )
        assert np.array_equal(loaded.material_map, stored), kind
        materials = [{"value": 1, "friction": 0.25}]
        entry = {"file": "heights.png", "material_map": f"{kind}.png", "materials": materials}
        entries[kind] = (entry, loaded)
    assert_daemon_reads_alike(tmp_path, entries)


def test_raw_files_are_square_unless_told_otherwise(tmp_path):
    samples = np.random.default_rng(0).integers(0, 65536, 36).astype("<u2")
    samples.tofile(tmp_path / "map.R16")
    entries = {}
    for columns, options in ((6, {}), (9, {"columns": 9})):
        loaded = jounce.Heightmap.from_file(tmp_path / "map.R16", height_scale=65535, **options)
        assert np.array_equal(loaded.heights, samples.reshape(-1, columns))
        entries[f"{columns}"] = ({"file": "map.R16", "height_scale": 65535, **options}, loaded)
    assert_daemon_reads_alike(tmp_path, entries)


def test_bad_files_are_named_with_the_cause(tmp_path):
    write_png(tmp_path / "whole.png", "grey16", 64, 64)
    for name, content, cause in [
        ("cut.png", (tmp_path / "whole.png").read_bytes()[:3000], "not a whole PNG"),
        ("photo.png", b"\xff\xd8\xff\xe0 a JPEG", "not a whole PNG"),
        ("empty.png", b"", "not a whole PNG"),
        ("odd.raw", bytes(70), "not a square .* `columns`"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
            jounce.Heightmap.from_file(tmp_path / name)


def test_the_surface_is_split_along_the_documented_diagonal():
    ground = jounce.Heightmap([[0, 0], [0, 4]], cell_size=2)
    assert [ground.height_at(*at) for at in ((1, 1), (1.5, 0.5), (0.5, 1.5), (2, 2))] == [
        2,
        1,
        1,
        4,
    ]


@needs_data
def test_real_files_load_to_their_reference_values(tmp_path):
    references = json.loads(HEIGHTMAPS.with_suffix(".json").read_text())["files"]
    assert sorted(references) == sorted(path.name for path in HEIGHTMAPS.iterdir()) == REAL
    entries = {}
    for name, reference in references.items():
        scale = 2 ** reference["bit_depth"] - 1
        loaded = jounce.Heightmap.from_file(HEIGHTMAPS / name, height_scale=scale)
        assert loaded.heights.shape == (reference["height"], reference["width"])
        assert (loaded.heights.min(), loaded.heights.max()) == (reference["min"], reference["max"])
        for column, row, value in reference["samples"]:
            assert loaded.heights[row][column] == value
        entries[name] = ({"file": str(HEIGHTMAPS.resolve() / name), "height_scale": scale}, loaded)
    assert_daemon_reads_alike(tmp_path, entries)


@needs_data
@pytest.mark.parametrize("name", REAL)
def test_a_car_at_rest_on_real_terrain_sits_within_its_travel(site, name):
    ground = jounce.Heightmap.from_file(HEIGHTMAPS / name, cell_size=2, height_scale=20)
    here = site(ground)
    side = 2 * (len(ground.heights) - 1)
    places = np.random.default_rng(6).uniform(0.1 * side, 0.9 * side, (24, 2))
    cars = [here.spawn((x, ground.height_at(x, z) + 2, z)) for x, z in places]
    for car in cars:
        car.control(brake=1)
    here.step(420)
    for state in here.states(cars):
        assert state.speed < 0.01
        wheels = [(x, -HANGING_HEIGHT, z) for z in (1.35, -1.35) for x in (0.8, -0.8)]
        for hanging, wheel in zip(wheels, state.vehicle.wheels, strict=True):
            tread = np.add(hanging, (0, wheel.compression, 0))
            x, y, z = state.position + matrix(state.orientation) @ tread
            gap = y - ground.height_at(x, z)
            assert 0 <= wheel.compression < TRAVEL
            assert abs(gap) < 0.002 or (wheel.compression == 0 and gap > 0)
        assert sum(wheel.load > 0 for wheel in state.vehicle.wheels) >= 3
