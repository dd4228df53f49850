"""Heightmap files, read by the Python client and by the daemon.

A terrain's id is a hash of every sample, so equal ids show that the two readers agree exactly.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import tifffile

import jounce
from daemon import HEIGHTMAPS, Daemon, run_to_failure
from datasets import AWKWARD, needs_awkward
from images import KINDS, write_png
from scenes import HANGING_HEIGHT, TRAVEL, rotation_matrix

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


def test_seeded_tiffs_and_raw_floats_give_their_first_channel(tmp_path: Path) -> None:
    random = np.random.default_rng(16)
    entries = {}
    for number in range(40):
        kind = np.dtype(["u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8"][number % 8])
        shape = (*random.integers(2, 40, 2), 3)
        stored = random.uniform(-99, 99, shape).astype(kind if kind.kind == "f" else "i4")
        if kind.kind == "u":
            stored = random.integers(0, np.iinfo(kind).max, shape)
        stored = stored.astype(kind)
        layout = random.choice(["grey", "contig", "separate"])
        compression = random.choice(["none", "lzw", "zlib", "packbits", "zstd"])
        tifffile.imwrite(
            tmp_path / f"{number}.TIF",
            {"grey": stored[:, :, 0], "contig": stored, "separate": stored.transpose(2, 0, 1)}[
                layout
            ],
            photometric="minisblack" if layout == "grey" else "rgb",
            planarconfig=None if layout == "grey" else str(layout),
            compression=str(compression),
            predictor=compression in ("lzw", "zlib"),
            byteorder="<>"[random.integers(2)],
            bigtiff=number % 7 == 0,
            **({"tile": (16, 16)} if random.random() < 0.5 else {"rowsperstrip": 5}),
        )
        loaded = jounce.Heightmap.from_file(tmp_path / f"{number}.TIF", height_scale=3.7)
        full_scale = np.iinfo(kind).max if kind.kind == "u" else 1
        assert loaded.heights == pytest.approx(3.7 * stored[:, :, 0] / full_scale, rel=1e-6), number
        entries[f"{number}"] = ({"file": f"{number}.TIF", "height_scale": 3.7}, loaded)

    floats = random.uniform(-50, 900, (4, 9)).astype("<f4")
    floats.tofile(tmp_path / "map.r32")
    indices = random.integers(0, 256, floats.shape).astype("u1")
    palette = np.zeros((3, 256), "u2")
    tifffile.imwrite(tmp_path / "m.tiff", indices, photometric="palette", colormap=palette)
    loaded = jounce.Heightmap.from_file(
        tmp_path / "map.r32", height_scale=2, columns=9, material_map=tmp_path / "m.tiff"
    )
    assert np.array_equal(loaded.heights, 2 * floats)
    assert np.array_equal(loaded.material_map, indices)
    entry = {"file": "map.r32", "height_scale": 2, "columns": 9, "material_map": "m.tiff"}
    assert_daemon_reads_alike(tmp_path, entries | {"raw": (entry, loaded)})


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gap.tif", "row 1, column 2 has the no-data value -9999"),
        ("half.tif", "its samples have 16 bits"),
        ("cut.tif", "it is not a whole TIFF image"),
        ("nan.r32", "row 1, column 2 is not a finite number"),
    ],
)
def test_both_readers_refuse_what_is_no_height(tmp_path: Path, name: str, cause: str) -> None:
    heights = np.zeros((32, 32), "<f4")
    heights[1, 2] = -9999
    tifffile.imwrite(tmp_path / "gap.tif", heights, extratags=[(42113, "s", 0, "-9999")])
    tifffile.imwrite(tmp_path / "half.tif", heights.astype("f2"))
    (tmp_path / "cut.tif").write_bytes((tmp_path / "gap.tif").read_bytes()[:-99])
    np.where(heights < 0, np.nan, heights).tofile(tmp_path / "nan.r32")
    with pytest.raises(ValueError, match=f"{name}: {cause}"):
        jounce.Heightmap.from_file(tmp_path / name)
    (tmp_path / "world.yaml").write_text(f"worlds: [terrain: {{file: {name}}}]")
    assert f"{name}: {cause}" in run_to_failure(tmp_path / "world.yaml")[1]


@needs_awkward
def test_the_awkward_ramps_rise_from_0_to_1(tmp_path: Path) -> None:
    entries = {}
    for name in ("ramp_16_bit.tif", "ramp_float.r32"):
        loaded = jounce.Heightmap.from_file(AWKWARD / name)
        assert loaded.heights == pytest.approx(np.tile(np.linspace(0, 1, 65), (65, 1)), abs=2e-5)
        entries[name] = ({"file": str(AWKWARD.resolve() / name)}, loaded)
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
def test_a_car_at_rest_on_real_terrain_sits_within_its_travel(make_scene, name):
    ground = jounce.Heightmap.from_file(HEIGHTMAPS / name, cell_size=2, height_scale=20)
    scene = make_scene(ground)
    side = 2 * (len(ground.heights) - 1)
    places = np.random.default_rng(6).uniform(0.1 * side, 0.9 * side, (24, 2))
    cars = [scene.spawn((x, ground.height_at(x, z) + 2, z)) for x, z in places]
    for car in cars:
        car.control(brake=1)
    scene.step(420)
    # The underside of a tyre of radius 0.35 m and width 0.2 m with its crown, from its bottom.
    across, along = (axis.ravel() for axis in np.mgrid[-0.1:0.1:5j, -0.15:0.15:21j])
    rise = 0.35 - np.sqrt(0.35**2 - along**2) + 0.07 * abs(across)
    tread = np.column_stack([across, rise, along])
    for state in scene.states(cars):
        assert state.speed < 0.01
        wheels = [(x, -HANGING_HEIGHT, z) for z in (1.35, -1.35) for x in (0.8, -0.8)]
        for hanging, wheel in zip(wheels, state.vehicle.wheels, strict=True):
            points = (tread + np.add(hanging, (0, wheel.compression, 0))) @ rotation_matrix(
                state.orientation
            ).T
            gaps = [y - ground.height_at(x, z) for x, y, z in points + state.position]
            assert 0 <= wheel.compression < TRAVEL
            # On rough terrain the tread touches, and on smooth terrain the ray down its middle.
            touches = min(abs(min(gaps)), abs(gaps[rise.argmin()])) < 0.002
            assert touches or (wheel.compression == 0 and min(gaps) > 0)
        assert sum(wheel.load > 0 for wheel in state.vehicle.wheels) >= 3
