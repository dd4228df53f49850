"""Rays, swept shapes, ground heights and overlaps."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

import numpy as np
import numpy.typing as npt

from jounce._errors import Error, invalid_argument
from jounce._operations.arrays import broadcast, read_numbers, read_rows
from jounce._operations.bodies import B, BodiesMixin
from jounce._operations.calls import (
    INLINE_BYTES,
    Numbers,
    Operation,
    call,
    call_many,
    call_with_uploads,
    check_replies,
    rebase_error_row,
)
from jounce._operations.handles import Id, Ids
from jounce._operations.requests import request
from jounce._operations.shape_jobs import PlacedShape, read_placed_shape
from jounce._types.shape import Shape
from jounce._types.values import Part, Vec3
from jounce.v1 import protocol_pb2 as pb

Floats = npt.NDArray[np.float64]

_ROWS_PER_REQUEST = 131072
_VOLUMES_PER_REQUEST = 4096
_RAY = np.dtype(
    [("origin", "<f8", 3), ("direction", "<f4", 3), ("max_distance", "<f4"), ("ignore", "<u8")]
)
_HIT = np.dtype([("distance", "<f4"), ("normal", "<f4", 3), ("body", "<u8")])
_PART = np.dtype([("child", "<i4"), ("material", "<i4"), ("tag", "<u8")])
_NO_PART = np.array([(-1, -1, 0)], _PART).tobytes()
_SAMPLE = np.dtype([("height", "<f8"), ("normal", "<f4", 3), ("friction", "<f4"), ("body", "<u8")])


@dataclass(frozen=True)
class Hit(Generic[B]):
    """What a ray or a moving shape hit first."""

    position: Vec3
    """The point of contact. For `shape_cast`, where the shape's origin stops."""
    normal: Vec3
    distance: float
    """How far the ray, or the shape, travelled."""
    body: B | None
    """The body that was hit, or None for the terrain."""
    part: Part = field(default_factory=Part)


@dataclass(frozen=True, eq=False)
class Hits:
    """The results of `cast_many`, one row per ray. A miss has distance inf and position NaN."""

    hit: npt.NDArray[np.bool_]
    distances: Floats
    positions: Floats
    normals: Floats
    bodies: npt.NDArray[np.uint64]
    """The ids of the bodies that were hit, with 0 for the terrain and for a miss."""
    children: npt.NDArray[np.int32]
    """The children of compounds that were hit, or -1."""
    materials: npt.NDArray[np.int32]
    """The materials of levels' triangles that were hit, or -1."""
    child_tags: npt.NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class Ground:
    """The results of `World.ground`, one row per point. With no ground, the height is -inf."""

    heights: Floats
    normals: Floats
    frictions: Floats
    bodies: npt.NDArray[np.uint64]
    """The ids of the bodies that are the ground, with 0 for the terrain."""


class QueriesMixin(BodiesMixin[B]):
    def _query_rows(
        self, kind: str, name: str, rows: npt.NDArray[Any], **fields: object
    ) -> Operation[list[pb.ServerMessage]]:
        replies = []
        for first in range(0, len(rows), _ROWS_PER_REQUEST):
            chunk = rows[first:][:_ROWS_PER_REQUEST]
            query = (
                call(kind, world=self.id, **{name: {"data": chunk.tobytes()}}, **fields)
                if chunk.nbytes <= INLINE_BYTES
                else call_with_uploads(kind, {name: chunk}, world=self.id, **fields)
            )
            try:
                replies.append((yield from query))
            except Error as error:
                raise rebase_error_row(error, first) from None
        return replies

    def _cast_many(
        self,
        origins: npt.ArrayLike,
        directions: npt.ArrayLike,
        max_distance: npt.ArrayLike,
        radius: float = 0.0,
        ignore: Id | Ids | None = None,
        layers: int | None = None,
        terrain: bool = True,
        *,
        shape: Shape | Mapping[str, object] | None = None,
        orientation: Numbers | None = None,
    ) -> Operation[Hits]:
        """Casts rays, spheres of `radius`, or a `shape`. Each group of 131,072 sees one tick.

        `origins`, `directions`, `max_distance` and `ignore` are each one value for all rays, or one
        per ray. In a list for `ignore`, 0 ignores nothing.
        """
        ignored = ignore if isinstance(ignore, Iterable) else [0 if ignore is None else ignore]
        columns: dict[str, npt.NDArray[Any]] = {
            "origins": read_rows("origins", origins, 3),
            "directions": read_rows("directions", directions, 3),
            "max_distance": read_numbers("max_distance", max_distance).reshape(-1),
            "ignore": self._ids_of(ignored, "ignore"),
        }
        rays = np.zeros(next((len(c) for c in columns.values() if len(c) != 1), 1), _RAY)
        for part, (name, values) in zip(_RAY.names or (), columns.items(), strict=True):
            rays[part] = broadcast(name, values, len(rays), _RAY[part].base.str)
        replies = yield from self._query_rows(
            "cast",
            "rays",
            rays,
            radius=radius,
            layers=layers,
            terrain=bool(terrain),
            shape=shape,
            orientation=orientation,
        )
        found = np.frombuffer(b"".join(reply.hits.hits for reply in replies), _HIT)
        distances, normals = found["distance"].astype(float), found["normal"].astype(float)
        hit, offsets = np.isfinite(distances), rays["direction"].astype(float)
        offsets *= (np.where(hit, distances, np.nan) / np.linalg.norm(offsets, axis=1))[:, None]
        positions = rays["origin"] + offsets - radius * normals
        rows = (r.hits.parts or _NO_PART * (len(r.hits.hits) // _HIT.itemsize) for r in replies)
        parts = np.frombuffer(bytearray().join(rows), _PART)
        bodies = found["body"].copy()
        return Hits(
            hit,
            distances,
            positions,
            normals,
            bodies,
            parts["child"],
            parts["material"],
            parts["tag"],
        )

    def _sphere_cast(
        self,
        origin: npt.ArrayLike,
        direction: npt.ArrayLike,
        max_distance: float,
        radius: float,
        ignore: Id | None = None,
        layers: int | None = None,
        terrain: bool = True,
    ) -> Operation[Hit[B] | None]:
        """Returns the first hit of a moving sphere, or None. The rest is as for `raycast`."""
        return self._cast_one(
            origin, direction, max_distance, ignore, radius=radius, layers=layers, terrain=terrain
        )

    def _shape_cast(
        self,
        shape: Shape | Mapping[str, object],
        origin: npt.ArrayLike,
        direction: npt.ArrayLike,
        max_distance: float,
        orientation: Numbers | None = None,
        ignore: Id | None = None,
        layers: int | None = None,
        terrain: bool = True,
    ) -> Operation[Hit[B] | None]:
        """Like `sphere_cast`, for any shape but a voxelized mesh or a level. It does not turn."""
        return self._cast_one(
            origin,
            direction,
            max_distance,
            ignore,
            shape=shape,
            orientation=orientation,
            layers=layers,
            terrain=terrain,
        )

    def _cast_one(
        self,
        origin: npt.ArrayLike,
        direction: npt.ArrayLike,
        max_distance: float,
        ignore: Id | None,
        **options: Any,
    ) -> Operation[Hit[B] | None]:
        for name, given in (("origin", origin), ("direction", direction)):
            if read_numbers(name, given).shape != (3,):
                raise invalid_argument(name, f"expected (x, y, z), not {given!r}")
        if isinstance(ignore, Iterable):
            raise invalid_argument(
                "ignore", "a ray passes through one body at most; use `layers` for more"
            )
        hits = yield from self._cast_many(origin, direction, max_distance, ignore=ignore, **options)
        if not hits.hit[0]:
            return None
        body = self.body(hits.bodies[0]) if hits.bodies[0] else None
        position, normal = Vec3(*hits.positions[0].tolist()), Vec3(*hits.normals[0].tolist())
        child, material = (
            int(c[0]) if c[0] >= 0 else None for c in (hits.children, hits.materials)
        )
        part = Part(child, material, int(hits.child_tags[0]))
        return Hit(position, normal, float(hits.distances[0]), body, part)

    def _raycast(
        self,
        origin: npt.ArrayLike,
        direction: npt.ArrayLike,
        max_distance: float,
        ignore: Id | None = None,
        layers: int | None = None,
        terrain: bool = True,
    ) -> Operation[Hit[B] | None]:
        """Returns a ray's first hit on the terrain or a body in `layers` but `ignore`, or None."""
        return self._sphere_cast(origin, direction, max_distance, 0.0, ignore, layers, terrain)

    def _ground(self, points: npt.ArrayLike, layers: int | None = None) -> Operation[Ground]:
        """Finds the highest terrain, static or kinematic body at or below each (x, y, z).

        Rows of (x, z) search from above everything. Each group of 131,072 sees the world at one
        tick.
        """
        rows = read_numbers("points", points)
        if rows.shape[-1:] == (2,):
            rows = np.insert(rows, 1, math.inf, axis=-1)
        rows = np.ascontiguousarray(read_rows("points", rows, 3))
        replies = yield from self._query_rows("find_ground", "points", rows, layers=layers)
        found = np.frombuffer(b"".join(reply.ground.samples for reply in replies), _SAMPLE)
        heights, normals, frictions = (
            found[name].astype(float) for name in ("height", "normal", "friction")
        )
        return Ground(heights, normals, frictions, found["body"].copy())

    def _ground_height(
        self, x: float, z: float, below: float = math.inf, layers: int | None = None
    ) -> Operation[float | None]:
        """Like `ground`, but returns the height at one point, or None where there is no ground."""
        height = float((yield from self._ground([(x, below, z)], layers)).heights[0])
        return None if height == -math.inf else height

    def _overlap_many(
        self, volumes: Iterable[PlacedShape], layers: int | None = None
    ) -> Operation[list[list[int]]]:
        """Like `overlap`, for each (shape, position) or (shape, position, orientation).

        Each group of 4,096 sees the world at one tick.
        """
        given = [read_placed_shape(volume, f"volumes[{i}]") for i, volume in enumerate(volumes)]
        requests = []
        for first in range(0, len(given), _VOLUMES_PER_REQUEST):
            chunk = given[first : first + _VOLUMES_PER_REQUEST]
            try:
                requests.append(request("overlap", world=self.id, volumes=chunk, layers=layers))
            except Error as error:
                raise rebase_error_row(error, first) from None
        replies = yield from call_many(requests)
        check_replies(replies, _VOLUMES_PER_REQUEST)
        ids = itertools.chain.from_iterable(reply.overlaps.bodies for reply in replies)
        return [list(itertools.islice(ids, n)) for reply in replies for n in reply.overlaps.counts]

    def _overlap(
        self,
        shape: Shape | Mapping[str, object],
        position: Numbers,
        orientation: Numbers | None = None,
        layers: int | None = None,
    ) -> Operation[list[int]]:
        """Returns the ids of the bodies that touch an exact shape, in ascending order."""
        return (yield from self._overlap_many([(shape, position, orientation)], layers))[0]
