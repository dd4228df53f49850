"""The viewer's reading of mesh files, held to the same samples as the daemon's and Python's."""

from pathlib import Path

from daemon import ROOT
from datasets import needs_awkward
from mesh_checks import assert_reads_awkward_files, assert_reads_family, each_family, program_reader

read = program_reader("node", ROOT / "clients/web/test/read_meshes.js")


@each_family
def test_a_file_gives_its_surface_or_the_cause(family: str, tmp_path: Path) -> None:
    assert_reads_family(read, family, tmp_path)


@needs_awkward
def test_the_awkward_files_have_their_volumes() -> None:
    assert_reads_awkward_files(read)
