"""Repulsion fields as plain values, and what a query says of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
import numpy.typing as npt

Numbers = Iterable[float]
Points = Iterable[Numbers]

SAMPLE = np.dtype(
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
    """What every kind takes by keyword. None stands for the server's default."""

    position: Numbers | None = None
    orientation: Numbers | None = None
    velocity: Numbers | None = None
    angular_velocity: Numbers | None = None
    range: float | None = None
    """Metres from its surface within which it acts: 10."""
    strength: float | None = None
    """At 1 a hover car rides it at its ride height."""
    gravity: float | None = None
    """Its say in which way is down, 0 to 1: 1, and 0 for the terrain."""
    solid: bool | None = None
    """Props and wheeled vehicles collide with it too."""
    friction: float | None = None
    hollow: bool | None = None
    """It is ridden from inside."""
    repeat: Mapping[str, Numbers] | None = None
    """{"spacing": (x, y, z), "count": (x, y, z)}; a count of 0 has no end."""

    _key: ClassVar[str]

    def _own(self) -> object:
        return {f.name: getattr(self, f.name) for f in fields(self) if not f.kw_only}

    def _options(self) -> dict[str, Any]:
        given = {f.name: getattr(self, f.name) for f in fields(self) if f.kw_only}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def definition(self) -> Mapping[str, object]:
        """With the keys of an entry under `fields` in a world file."""
        return {self._key: self._own(), **self._options()}


@dataclass(frozen=True, eq=False)
class Floor(Field):
    """An endless plane that faces +Y."""

    height: float = 0.0
    _key = "floor"


@dataclass(frozen=True, eq=False)
class Panel(Field):
    """A rectangle with two sides, `width` along its X and `length` along its Z."""

    width: float
    length: float
    _key = "panel"


@dataclass(frozen=True, eq=False)
class Sphere(Field):
    radius: float
    _key = "sphere"


@dataclass(frozen=True, eq=False)
class Box(Field):
    size: Numbers
    """The full extent."""
    _key = "box"

    def _own(self) -> object:
        return self.size


@dataclass(frozen=True, eq=False)
class Cylinder(Field):
    """It stands along its Y."""

    radius: float
    height: float
    _key = "cylinder"


@dataclass(frozen=True, eq=False)
class Tube(Field):
    """A tunnel about a spline through `points`. If it is closed, the first is not given again."""

    points: Points
    radius: float
    closed: bool = False
    _key = "tube"


@dataclass(frozen=True, eq=False)
class Ribbon(Field):
    """A strip with two sides along a spline, facing `up` at its start.

    `banks` has radians for each point, positive lowering the right side.
    """

    points: Points
    width: float
    closed: bool = False
    banks: Numbers | None = None
    up: Numbers | None = None
    _key = "ribbon"


@dataclass(frozen=True, eq=False)
class Track(Field):
    """The union of tubes, or of ribbons, that may split and merge. Options go on the track."""

    branches: Sequence[Tube | Ribbon]
    _key = "track"

    def _own(self) -> object:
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

    def _own(self) -> object:
        return self.name


@dataclass(frozen=True, eq=False)
class FieldSamples:
    """Each has a row for each point that was asked about."""

    direction: npt.NDArray[np.float32]
    """Of the fields' summed push; zero out of range."""
    strength: npt.NDArray[np.float32]
    """A field's own at its surface, falling evenly to 0 at its range."""
    down: npt.NDArray[np.float32]
    """Its length is the fields' say, up to 1."""
    clearance: npt.NDArray[np.float32]
    """From the nearest surface; infinite if none is in range or within 8 m."""
    normal: npt.NDArray[np.float32]
    """Of that surface."""


def read_samples(packed: bytes) -> FieldSamples:
    rows = np.frombuffer(packed, SAMPLE)
    return FieldSamples(*(rows[f.name] for f in fields(FieldSamples)))
