"""Prepares the requests that make shapes. This may take long, and needs no connection."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce._errors import invalid_argument
from jounce._import.decomposition import convex_pieces
from jounce._import.mesh import Mesh, MeshSource, PointSource, read_mesh, read_points
from jounce._operations.arrays import read_whole_numbers

Materials = Sequence[Mapping[str, float]]
PlacedShape = Sequence[Any] | Mapping[str, object]


@dataclass(frozen=True)
class ShapeJob:
    kind: str
    blobs: Mapping[str, npt.NDArray[Any] | None]
    fields: Mapping[str, object]


def read_placed_shape(placed: Any, field: str) -> Mapping[str, object]:
    if isinstance(placed, Mapping):
        return placed
    if not isinstance(placed, Sequence) or len(placed) not in (2, 3):
        expected = "(shape, position) or (shape, position, orientation)"
        raise invalid_argument(field, f"expected {expected}, not {placed!r}")
    return dict(zip(("shape", "position", "orientation"), placed, strict=False))


def _blobs(mesh: Mesh) -> dict[str, npt.NDArray[Any] | None]:
    return {"vertices": mesh.vertices, "triangles": mesh.triangles}


def voxelize_job(source: MeshSource, resolution: int, scale: float, particles: int) -> ShapeJob:
    mesh = read_mesh(source, scale)
    fields = {"offset": mesh.offset, "resolution": resolution, "particles": particles}
    return ShapeJob("voxelize", _blobs(mesh), fields)


def level_job(
    source: MeshSource,
    scale: float,
    materials: Materials | None,
    triangle_materials: npt.ArrayLike | None,
) -> ShapeJob:
    mesh = read_mesh(source, scale)
    blobs = _blobs(mesh)
    if triangle_materials is not None:
        numbers = read_whole_numbers("triangle_materials", triangle_materials)
        if np.any(numbers > 255):
            raise invalid_argument("triangle_materials", f"{numbers.max()} is outside 0 to 255")
        blobs["triangle_materials"] = numbers.astype("u1")
    return ShapeJob("create_level", blobs, {"offset": mesh.offset, "materials": materials})


def hull_job(source: PointSource, scale: float, max_vertices: int) -> ShapeJob:
    points, offset = read_points(source, scale)
    fields = {"offset": offset, "max_vertices": max_vertices}
    return ShapeJob("create_convex_hull", {"points": points}, fields)


def compound_job(children: Iterable[PlacedShape]) -> ShapeJob:
    listed = [dict(read_placed_shape(c, f"children[{i}]")) for i, c in enumerate(children)]
    for child in listed:
        if child.get("points") is not None:
            child["points"] = np.ravel(np.asarray(child["points"])).tolist()
    return ShapeJob("create_compound", {}, {"children": listed})


def decompose_job(source: MeshSource, scale: float, concavity: float, max_hulls: int) -> ShapeJob:
    pieces = convex_pieces(read_mesh(source, scale), concavity, max_hulls)
    return compound_job({"points": piece.vertices, "position": piece.offset} for piece in pieces)
