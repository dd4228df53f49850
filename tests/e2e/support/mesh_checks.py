"""Checks a reader of mesh files (the daemon's, Python's or the viewer's) against the samples."""

import json
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import gltf_samples
import polygon_samples
from datasets import AWKWARD
from polygon_samples import Array, Sample

# For each file, its vertices and triangles, or the message that refuses it.
Reading = tuple[Array, Array] | str
Reader = Callable[[list[Path]], list[Reading]]

FAMILIES: dict[str, Callable[[], Iterable[Sample]]] = {
    "saved_text": polygon_samples.saved_text,
    "obj": polygon_samples.obj_forms,
    "stl": polygon_samples.stl_forms,
    "ply": polygon_samples.ply_forms,
    "seeded_prisms": polygon_samples.seeded_prisms,
    "bad_polygon_files": polygon_samples.bad_files,
    "gltf": gltf_samples.forms,
    "seeded_scenes": gltf_samples.seeded_scenes,
    "bad_gltf": gltf_samples.bad_files,
}
each_family = pytest.mark.parametrize("family", FAMILIES)


def program_reader(*command: Any) -> Reader:
    """For a program that prints a line of JSON for each file."""

    def read(paths: list[Path]) -> list[Reading]:
        result = subprocess.run([*command, *paths], capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stderr
        return [
            line.get("error")
            or (np.reshape(line["vertices"], (-1, 3)), np.reshape(line["triangles"], (-1, 3)))
            for line in map(json.loads, result.stdout.splitlines())
        ]

    return read


def measures(corners: Array) -> Array:
    """What any triangulation of a surface keeps: signed volume, area, centre and bounds."""
    a, b, c = corners.transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    centre = areas @ corners.mean(1) / areas.sum()
    volume = np.sum(a * np.cross(b, c)) / 6
    return np.array([volume, areas.sum(), *centre, *corners.min((0, 1)), *corners.max((0, 1))])


def write_samples(folder: Path, samples: list[Sample]) -> list[Path]:
    for sample in samples:
        for name, content in {sample.name: sample.content, **sample.companions}.items():
            (folder / name).write_bytes(content)
    return [folder / sample.name for sample in samples]


def assert_reads_family(read: Reader, family: str, folder: Path) -> None:
    samples = list(FAMILIES[family]())
    wrong = []
    for sample, reading in zip(samples, read(write_samples(folder, samples)), strict=True):
        found = reading if isinstance(reading, str) else measures(reading[0][reading[1]])
        if isinstance(sample.expected, str):
            wanted: Any = sample.expected
            is_right = isinstance(found, str) and any(part in found for part in wanted.split("|"))
        else:
            wanted = measures(sample.expected)
            within = {"rtol": sample.tolerance, "atol": sample.tolerance}
            is_right = not isinstance(found, str) and np.allclose(found, wanted, **within)
        if not is_right:
            wrong.append(f"{sample.name}: {found}, not {wanted}")
    assert not wrong, "\n".join(wrong)


def assert_reads_awkward_files(read: Reader) -> None:
    volumes = json.loads((AWKWARD / "expected.json").read_text())["volumes"]
    volumes["mirrored_node.gltf"] += 0.5  # where its two boxes overlap, which a sum counts twice
    *readings, slab = read([AWKWARD / name for name in (*volumes, "tilted_slab.gltf")])
    for (name, volume), reading in zip(volumes.items(), readings, strict=True):
        assert not isinstance(reading, str), reading
        assert measures(reading[0][reading[1]])[0] == pytest.approx(volume, rel=1e-3), name
    assert not isinstance(slab, str), slab
    corners = np.unique(slab[0][:, :2], axis=0)
    near, far = (max(end, key=lambda corner: corner[1]) for end in np.split(corners, 2))
    assert np.interp(190, *np.transpose([near, far])) == pytest.approx(2.658, abs=1e-3)
