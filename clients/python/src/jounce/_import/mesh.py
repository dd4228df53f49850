"""Triangles to send to the server, from arrays or from a file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce._errors import invalid_argument

MeshSource = str | os.PathLike[str] | tuple[npt.ArrayLike, npt.ArrayLike]
PointSource = str | os.PathLike[str] | npt.ArrayLike


@dataclass(frozen=True)
class Mesh:
    """The vertices are relative to `offset`, so that float32 is precise enough at any origin."""

    vertices: npt.NDArray[np.float32]
    triangles: npt.NDArray[np.uint32]
    offset: tuple[float, ...]


def read_mesh(source: MeshSource, scale: float) -> Mesh:
    given = _read_file(Path(source)) if isinstance(source, str | os.PathLike) else source
    vertices, triangles = _triples("vertices", given[0]) * scale, _triples("triangles", given[1])
    with np.errstate(invalid="ignore", over="ignore"):
        indices = triangles.astype("<u4", order="C")
        if not np.array_equal(indices, triangles):
            raise invalid_argument("triangles", "indices must be whole numbers from 0")
    centered, offset = _from_first(vertices)
    return Mesh(centered, indices, offset)


def read_points(
    source: PointSource, scale: float
) -> tuple[npt.NDArray[np.float32], tuple[float, ...]]:
    """Returns points, or the corners of a file's faces, and the offset that they count from."""
    if isinstance(source, str | os.PathLike):
        vertices, triangles = _read_file(Path(source))
        source = vertices[np.unique(triangles)]
    return _from_first(_triples("points", source) * scale)


def _from_first(
    points: npt.NDArray[np.float64],
) -> tuple[npt.NDArray[np.float32], tuple[float, ...]]:
    with np.errstate(invalid="ignore", over="ignore"):
        # A bad coordinate is passed on to the server, whose error names the vertex.
        offset = points[0] if np.all(abs(points[0]) <= 1e9) else np.zeros(3)
        return (points - offset).astype("<f4", order="C"), tuple(offset.tolist())


def _triples(field: str, given: npt.ArrayLike) -> npt.NDArray[np.float64]:
    array = np.asarray(given, np.float64)
    if array.size == 0 or array.shape[1:] != (3,):
        raise invalid_argument(
            field, f"expected one or more rows of 3, not an array of {array.shape}"
        )
    return array


def _read_file(path: Path) -> tuple[npt.NDArray[Any], npt.NDArray[Any]]:
    try:
        from jounce._import.mesh_file import read_mesh_file
    except ImportError as missing:
        raise ImportError("reading mesh files needs the package's `mesh` extra") from missing
    return read_mesh_file(path)
