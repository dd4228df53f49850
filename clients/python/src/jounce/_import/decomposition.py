"""Cuts a mesh into convex pieces with CoACD (Wei, Liu, Ling and Su, 2022)."""

import numpy as np

from jounce._errors import invalid_argument
from jounce._import.mesh import Mesh

_MAX_HULLS = 512
_HULL_VERTICES = 64


def convex_pieces(mesh: Mesh, concavity: float, max_hulls: int) -> list[Mesh]:
    """The same mesh always gives the same pieces."""
    if not 0.01 <= concavity <= 1:
        raise invalid_argument("concavity", f"{concavity} is outside 0.01 to 1")
    if not 1 <= max_hulls <= _MAX_HULLS:
        raise invalid_argument("max_hulls", f"{max_hulls} is outside 1 to {_MAX_HULLS}")
    # The library checks none of this, and would end the process.
    if not np.isfinite(mesh.vertices).all():
        raise invalid_argument("vertices", "they must be finite")
    if mesh.triangles.max() >= len(mesh.vertices):
        raise invalid_argument("triangles", f"there is no vertex {mesh.triangles.max()}")
    # It also takes a mesh for open unless its faces share their vertices.
    vertices, corners = np.unique(
        mesh.vertices[mesh.triangles.ravel()], axis=0, return_inverse=True
    )
    spreads = np.linalg.svd(vertices - vertices.mean(axis=0, dtype=float), compute_uv=False)
    if len(vertices) < 4 or spreads[2] <= 1e-5 * spreads[0]:
        raise invalid_argument("vertices", "they lie in one plane, and so enclose nothing")
    try:
        import coacd
    except ImportError as missing:
        raise ImportError("decomposing needs the package's `decompose` extra") from missing
    coacd.set_log_level("off")
    pieces = coacd.run_coacd(
        coacd.Mesh(vertices, corners.reshape(-1, 3)),
        threshold=concavity,
        max_convex_hull=max_hulls,
        preprocess_resolution=100,
        decimate=True,
        max_ch_vertex=_HULL_VERTICES,
    )
    return [
        Mesh(points.astype("<f4"), faces.astype("<u4"), mesh.offset) for points, faces in pieces
    ]


def pieces_as_obj(pieces: list[Mesh]) -> str:
    """Returns an OBJ file with an object for each piece."""
    lines = []
    first = 1
    for number, piece in enumerate(pieces):
        lines.append(f"o piece_{number}")
        lines += [
            f"v {x!r} {y!r} {z!r}" for x, y, z in (piece.vertices + np.array(piece.offset)).tolist()
        ]
        lines += [f"f {a} {b} {c}" for a, b, c in (piece.triangles + first).tolist()]
        first += len(piece.vertices)
    return "\n".join([*lines, ""])
