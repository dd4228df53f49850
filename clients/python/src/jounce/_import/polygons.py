"""Triangulates the polygons of a mesh file.

A polygon is first split into a fan. The fan of a concave polygon may fold back over itself and
cover area outside the polygon, and then earcut triangulates the polygon instead.
"""

from typing import Any

import mapbox_earcut
import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
_FOLDED_COSINE = -0.99


def triangulate(vertices: Array, corners: Array, offsets: Array) -> Array:
    """Polygon i is `corners[offsets[i]:offsets[i + 1]]`. Points and lines give nothing."""
    counts = np.maximum(np.diff(offsets) - 2, 0)
    fan_of = np.repeat(np.arange(len(counts)), counts)
    first = offsets[fan_of]
    second = first + 1 + np.arange(len(fan_of)) - (np.cumsum(counts) - counts)[fan_of]
    faces = corners[np.transpose([first, second, second + 1])]
    return _repair_fans(vertices, faces, fan_of, folded_cosine=0)


def unfold(vertices: Array, faces: Array) -> Array:
    """Repairs trimesh's fans. A fold shows as coplanar neighbours that face opposite ways."""
    faces = _unfold_quads(faces.copy(), _unit(_areas(vertices, faces)))
    # A fan is a run of triangles (a, b, c), (a, c, d), (a, d, e) ...
    continues_fan = (faces[1:, 0] == faces[:-1, 0]) & (faces[1:, 1] == faces[:-1, 2])
    return _repair_fans(
        vertices, faces, np.concatenate([[0], np.cumsum(~continues_fan)]), _FOLDED_COSINE
    )


def _areas(vertices: Array, faces: Array) -> Array:
    corners = vertices[faces]
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300))


def _repair_fans(vertices: Array, faces: Array, fan_of: Array, folded_cosine: float) -> Array:
    areas = _areas(vertices, faces)
    sums = np.stack([np.bincount(fan_of, areas[:, axis]) for axis in range(3)], axis=1)
    folded = np.sum(_unit(areas) * _unit(sums)[fan_of], 1) < folded_cosine
    for fan in np.unique(fan_of[folded]):
        first, end = np.searchsorted(fan_of, [fan, fan + 1])
        outline = np.concatenate([faces[first, :2], faces[first:end, 2]])
        pieces = outline[_earcut(vertices[outline], sums[fan])]
        # With collinear corners earcut makes fewer triangles, so the spare ones become degenerate.
        faces[first:end] = faces[first, 0]
        faces[first : first + len(pieces)] = pieces
    return faces


def _unfold_quads(faces: Array, normals: Array) -> Array:
    """Flips the diagonal of each folded quad. Its halves (a, b, c), (c, d, a) are far apart."""
    size = np.int64(faces.max() + 1)
    diagonals, wanted = faces[:, 2] * size + faces[:, 0], faces[:, 0] * size + faces[:, 2]
    order = np.argsort(diagonals)
    other = order[np.minimum(np.searchsorted(diagonals, wanted, sorter=order), len(faces) - 1)]
    numbers = np.arange(len(faces))
    folded = (
        (diagonals[other] == wanted)
        & (other[other] == numbers)
        & (numbers < other)
        & (faces[other, 1] != faces[:, 1])
        & (np.sum(normals * normals[other], 1) < _FOLDED_COSINE)
    )
    (a, b, c), d = faces[folded].T, faces[other[folded], 1]
    faces[folded], faces[other[folded]] = np.transpose([b, c, d]), np.transpose([d, a, b])
    return faces


def _earcut(outline: Array, normal: Array) -> Array:
    """Returns the triangles of a flat polygon, wound to face along `normal`."""
    flat = np.delete(outline, np.argmax(abs(normal)), axis=1)
    ends = np.array([len(flat)], np.uint32)
    pieces = mapbox_earcut.triangulate_float64(np.ascontiguousarray(flat), ends).reshape(-1, 3)
    a, b, c = outline[pieces].transpose(1, 0, 2)
    return pieces if np.cross(b - a, c - a).sum(0) @ normal > 0 else pieces[:, ::-1]
