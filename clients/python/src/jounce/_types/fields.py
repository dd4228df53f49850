"""Definitions of repulsion fields, and the samples that a query of them returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt

Numbers = Iterable[float]
Points = Iterable[Numbers]

_SAMPLE = np.dtype(
    [
        ("direction", "<f4", 3),
        ("strength", "<f4"),
        ("down", "<f4", 3),
        ("clearance", "<f4"),
        ("normal", "<f4", 3),
    ]
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Field:
    """The keyword options that all kinds of field share. None selects the server's default."""

    position: Numbers | None = None
    orientation: Numbers | None = None
    velocity: Numbers | None = None
    angular_velocity: Numbers | None = None
    range: float | None = None
    """The distance from the surface within which the field acts, in metres. Default: 10."""
    strength: float | None = None
    """At a strength of 1, a hover car floats at its ride height."""
    gravity: float | None = None
    """The field's weight in choosing the down direction, 0 to 1. Default: 1, or 0 for terrain."""
    solid: bool | None = None
    """Whether props and wheeled vehicles collide with the field too."""
    friction: float | None = None
    hollow: bool | None = None
    """Whether the field is ridden from the inside."""
    repeat: Mapping[str, Numbers] | None = None
    """{"spacing": (x, y, z), "count": (x, y, z)}. A count of 0 repeats without end."""

    _key: ClassVar[str]

    def _geometry(self) -> object:
        return {f.name: getattr(self, f.name) for f in fields(self) if not f.kw_only}

    def _options(self) -> dict[str, Any]:
        given = {f.name: getattr(self, f.name) for f in fields(self) if f.kw_only}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def definition(self) -> Mapping[str, object]:
        """The field as a mapping, with the keys of an entry under `fields` in a world file."""
        return {self._key: self._geometry(), **self._options()}


@dataclass(frozen=True, eq=False)
class Floor(Field):
    """An endless plane that faces +Y."""

    height: float = 0.0
    _key = "floor"


@dataclass(frozen=True, eq=False)
class Panel(Field):
    """A two-sided rectangle, with `width` along its X axis and `length` along its Z axis."""

    width: float
    length: float
    _key = "panel"


@dataclass(frozen=True, eq=False)
class Sphere(Field):
    """A sphere centred on the field's position."""

    radius: float
    _key = "sphere"


@dataclass(frozen=True, eq=False)
class Box(Field):
    """A box centred on the field's position."""

    size: Numbers
    """The full extent along each axis."""
    _key = "box"

    def _geometry(self) -> object:
        return self.size


@dataclass(frozen=True, eq=False)
class Cylinder(Field):
    """A cylinder along its Y axis."""

    radius: float
    height: float
    _key = "cylinder"


@dataclass(frozen=True, eq=False)
class Tube(Field):
    """A tunnel around a spline through `points`. If it is closed, do not repeat the first point."""

    points: Points
    radius: float
    closed: bool = False
    _key = "tube"


@dataclass(frozen=True, eq=False)
class Ribbon(Field):
    """A two-sided strip along a spline, which faces `up` at its start.

    `banks` has an angle in radians for each point. A positive angle lowers the right side.
    """

    points: Points
    width: float
    closed: bool = False
    banks: Numbers | None = None
    up: Numbers | None = None
    _key = "ribbon"


@dataclass(frozen=True, eq=False)
class Track(Field):
    """A union of tubes, or of ribbons, that may split and merge. Options go on the track."""

    branches: Sequence[Tube | Ribbon]
    _key = "track"

    def _geometry(self) -> object:
        return {"branches": [branch.definition for branch in self.branches]}


@dataclass(frozen=True, eq=False)
class TerrainField(Field):
    """Replaces the field that a world's terrain has by default."""

    _key = "terrain"


@dataclass(frozen=True, eq=False)
class FunctionField(Field):
    """One of the functions in the operator's world file."""

    name: str
    _key = "function"

    def _geometry(self) -> object:
        return self.name


@dataclass(frozen=True, eq=False)
class FieldSamples:
    """The result of `World.query_fields`. Each array has one row per point."""

    direction: npt.NDArray[np.float32]
    """The direction of the fields' summed push, or zero out of range."""
    strength: npt.NDArray[np.float32]
    """Each field gives its full strength at its surface, falling linearly to 0 at its range."""
    down: npt.NDArray[np.float32]
    """Which way is down. Its length is the fields' weight in deciding that, up to 1."""
    clearance: npt.NDArray[np.float32]
    """The distance to the nearest surface. It is infinite if none is in range or within 8 m."""
    normal: npt.NDArray[np.float32]
    """The normal of the nearest surface."""


def read_samples(packed: bytes) -> FieldSamples:
    rows = np.frombuffer(packed, _SAMPLE)
    return FieldSamples(*(rows[f.name] for f in fields(FieldSamples)))
