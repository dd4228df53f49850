"""A shape that the server has made or measured."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from jounce._types.values import Vec3, read_vector
from jounce.v1 import protocol_pb2 as pb


@dataclass(frozen=True, eq=False)
class Shape:
    """A collision shape. Lengths are in its own axes, and for a mesh in its scaled units.

    Only a voxelized mesh has voxels and particles. A box, sphere, capsule or cylinder has no id.
    """

    id: str
    volume: float
    center_of_mass: Vec3
    inertia: npt.NDArray[np.float64]
    """The 3 x 3 inertia tensor about the centre of mass, at a density of 1."""
    bounds: tuple[Vec3, Vec3]
    voxel_size: float
    closed: bool
    """Whether the mesh has no holes."""
    shell: bool
    """Whether the mesh encloses nothing, and so has the mass of a skin one voxel thick."""
    particles: npt.NDArray[np.float64] = field(repr=False)
    """Points on the surface, one per row, with corners and edges first."""
    definition: Mapping[str, object] = field(default_factory=dict, repr=False)
    """What a spawn sends, with the keys of a world file's `shape`."""
    level: bool = False
    """Whether the shape is a level, which collides by its own triangles and has no volume."""
    mass: float = 0.0
    """In kg, of a body that gives none. A compound's children count at their own densities."""
    vertices: npt.NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 3)), repr=False)
    """The corners of a convex hull, one per row."""
    hull_error: float = 0.0
    """How far outside its hull simplifying has left a point, at most."""
    child_count: int = 0


def read_shape(message: pb.ShapeInfo, definition: Mapping[str, object] | None = None) -> Shape:
    return Shape(
        message.id,
        message.volume,
        read_vector(message.center_of_mass),
        np.array(message.inertia or [0.0] * 9).reshape(3, 3),
        (read_vector(message.bounds.min), read_vector(message.bounds.max)),
        message.voxels.voxel_size,
        message.voxels.closed or not (message.HasField("voxels") or message.level),
        message.voxels.shell,
        np.frombuffer(message.voxels.particles, "<f8").reshape(-1, 3),
        definition or {"mesh": message.id},
        message.level,
        message.mass,
        np.array(message.convex_hull.vertices).reshape(-1, 3),
        message.hull_error,
        message.child_count,
    )
