"""The daemon's and the Python client's reading of mesh files. The viewer's is tested in `web`."""

from pathlib import Path

import numpy as np
import pytest

import gltf_samples
from daemon import JOUNCED
from datasets import needs_awkward
from jounce._import.mesh_file import read_mesh_file
from mesh_checks import (
    Reader,
    Reading,
    assert_reads_awkward_files,
    assert_reads_family,
    each_family,
    program_reader,
)
from polygon_samples import TRIANGLES, VERTICES, obj_text, ply_bytes, stl_text


def read_in_python(paths: list[Path]) -> list[Reading]:
    def read(path: Path) -> Reading:
        try:
            return read_mesh_file(path)
        except ValueError as problem:
            return str(problem)

    return [read(path) for path in paths]


read_in_daemon = program_reader(Path(JOUNCED).with_name("jounce-read-meshes"))
each_reader = pytest.mark.parametrize(
    "read", [read_in_daemon, read_in_python], ids=["daemon", "python"]
)


@each_reader
@each_family
def test_a_file_gives_its_surface_or_the_cause(read: Reader, family: str, tmp_path: Path) -> None:
    assert_reads_family(read, family, tmp_path)


@needs_awkward
@each_reader
def test_the_awkward_files_have_their_volumes(read: Reader) -> None:
    assert_reads_awkward_files(read)


def test_the_client_keeps_millimetres_far_from_the_origin(tmp_path: Path) -> None:
    far = VERTICES + 6e6 + 0.001
    (tmp_path / "a.obj").write_text(obj_text(far))
    (tmp_path / "a.stl").write_text(stl_text(far[TRIANGLES]))
    (tmp_path / "a.ply").write_bytes(ply_bytes(far, real="double"))
    (tmp_path / "a.glb").write_bytes(gltf_samples.box(translation=[6e6 + 0.001] * 3).glb())
    for path in tmp_path.iterdir():
        vertices, triangles = read_mesh_file(path)
        assert np.abs(vertices[triangles] - far[TRIANGLES]).max() < 1e-6, path.name


def test_the_client_sends_no_file_from_outside_a_gltf_files_folder(tmp_path: Path) -> None:
    (tmp_path / "inner").mkdir()
    (tmp_path / "private.bin").write_bytes(gltf_samples.box().binary)
    for uri in ("../private.bin", str(tmp_path / "private.bin")):
        (tmp_path / "inner/a.gltf").write_text(gltf_samples.box().text(uri=uri))
        with pytest.raises(ValueError, match="outside its own folder"):
            read_mesh_file(tmp_path / "inner/a.gltf")
