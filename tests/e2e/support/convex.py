"""A brute-force reference for queries. It knows a convex piece only by its nearest points.

The distance to such a piece is convex along a line, so a search finds where a ball first touches
it, and projecting back and forth between two finds their gap.
"""

import dataclasses

import numpy as np

from scenes import matrix


def dot(a, b):
    return np.einsum("...i,...i", a, b)


def norm(a):
    return np.sqrt(dot(a, a))


def unit(a):
    return a / np.maximum(norm(a), 1e-300)[..., None]


class Pieces:
    def __getitem__(self, rows):
        return type(self)(*(getattr(self, field.name)[rows] for field in dataclasses.fields(self)))

    def distance(self, points):
        return norm(points - self.nearest(points)) - self.radii


@dataclasses.dataclass
class Boxes(Pieces):
    """Cores, grown by a radius: boxes, spheres and capsules."""

    centers: np.ndarray
    axes: np.ndarray
    cores: np.ndarray
    radii: np.ndarray

    @staticmethod
    def of(rows):
        """From (centre, quaternion, half the core, radius)."""
        centers, turns, cores, radii = (np.array(part, float) for part in zip(*rows, strict=True))
        return Boxes(centers, np.array([matrix(turn) for turn in turns]), cores, radii)

    def grown(self, by):
        """Also by less than nothing."""
        radii = self.radii + by
        cores = self.cores + np.minimum(radii, 0)[:, None]
        return Boxes(self.centers, self.axes, cores, np.maximum(radii, 0))

    def reach(self):
        return norm(self.cores) + self.radii

    def nearest(self, points):
        own = np.einsum("ni,nij->nj", points - self.centers, self.axes)
        return self.centers + np.einsum("nij,nj->ni", self.axes, own.clip(-self.cores, self.cores))

    def farthest_along(self, ways):
        own = np.einsum("ni,nij->nj", ways, self.axes)
        return dot(ways, self.centers) + dot(abs(own), self.cores)


@dataclasses.dataclass
class Triangles(Pieces):
    corners: np.ndarray
    centers: np.ndarray
    radii: np.ndarray

    @staticmethod
    def of(corners):
        return Triangles(corners, corners.mean(axis=1), np.zeros(len(corners)))

    def grown(self, by):
        return Triangles(self.corners, self.centers, np.maximum(self.radii + by, 0))

    def reach(self):
        return norm(self.corners - self.centers[:, None]).max(axis=1) + self.radii

    def nearest(self, points):
        edges = np.roll(self.corners, -1, axis=1) - self.corners
        away = points[:, None] - self.corners
        parts = (dot(away, edges) / np.maximum(dot(edges, edges), 1e-300)).clip(0, 1)
        on_edges = self.corners + edges * parts[..., None]
        on_edge = on_edges[np.arange(len(points)), norm(on_edges - points[:, None]).argmin(axis=1)]
        normals = unit(np.cross(edges[:, 0], edges[:, 1]))
        is_over = (dot(np.cross(edges, away), normals[:, None]) > 0).all(axis=1)
        on_face = points - normals * dot(away[:, 0], normals)[:, None]
        return np.where(is_over[:, None], on_face, on_edge)

    def farthest_along(self, ways):
        return dot(self.corners, ways[:, None]).max(axis=1)


def terrain_triangles(heights, cell):
    """The surface of docs/world-files.md."""
    z, x = np.indices(heights.shape) * cell
    grid = np.stack([x, heights.astype(np.float32), z], axis=-1)
    first, last = grid[:-1, :-1], grid[1:, 1:]
    halves = [np.stack([first, middle, last], axis=2) for middle in (grid[:-1, 1:], grid[1:, :-1])]
    return Triangles.of(np.concatenate(halves).reshape(-1, 3, 3))


def first_touches(pieces, origins, ways, most):
    """How far each ray goes to each piece, as a matrix, with infinity for a miss."""
    offsets = pieces.centers - origins[:, None]
    along = dot(offsets, ways[:, None])
    reach = pieces.reach() + 1e-6
    rays, near = np.nonzero(dot(offsets, offsets) - along**2 <= reach**2)
    some, origins, ways = pieces[near], origins[rays], ways[rays]
    start, end = ((along[rays, near] + side * reach[near]).clip(0, most) for side in (-1, 1))

    # It goes on for as long as it is outside and getting nearer.
    for _ in range(36):
        middle = (start + end) / 2
        points = origins + ways * middle[:, None]
        away = points - some.nearest(points)
        goes_on = (norm(away) > some.radii + 1e-9) & (dot(away, ways) < 0)
        start, end = np.where(goes_on, middle, start), np.where(goes_on, end, middle)
    touches = some.distance(origins + ways * end[:, None]) <= 1e-6
    distances = np.full(along.shape, np.inf)
    distances[rays[touches], near[touches]] = end[touches]
    return distances


def gaps(volumes, pieces):
    """Two matrices, between which the gap from each volume to each piece lies."""
    apart = norm(volumes.centers[:, None] - pieces.centers)
    least = apart - volumes.reach()[:, None] - pieces.reach()
    most = np.full(least.shape, np.inf)
    rows, columns = np.nonzero(least <= 0)
    ones, others = volumes[rows], pieces[columns]
    on_other = others.centers
    for _ in range(150):
        on_one = ones.nearest(on_other)
        on_other = others.nearest(on_one)
    way, radii = unit(on_other - on_one), ones.radii + others.radii
    least[rows, columns] = -others.farthest_along(-way) - ones.farthest_along(way) - radii
    most[rows, columns] = norm(on_other - on_one) - radii
    return least, most
