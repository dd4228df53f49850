"""What `World.snapshots` yields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from jounce._errors import protocol_error
from jounce._types.values import Quat, State, Vec3
from jounce.v1 import stream_pb2

Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.int64]


class WheelPose(NamedTuple):
    """The state of one wheel, for drawing it."""

    compression: float
    """A fraction of the suspension's travel."""
    rim_speed: float
    """In metres per second, positive when rolling forward."""


@dataclass(frozen=True, eq=False, repr=False)
class Bodies(Mapping[int, State]):
    """A mapping from body id to State. Its attributes hold the same data as parallel arrays."""

    ids: npt.NDArray[np.uint64]
    positions: Floats
    orientations: Floats
    velocities: Floats
    angular_velocities: Floats
    steer_angles: Floats
    asleep: npt.NDArray[np.bool_]
    ticks: Integers
    """The tick at which each body was last sent."""
    looks: Integers
    """Each body's look, which `World.looks` describes."""
    teleports: Integers
    """How often each body has been teleported, modulo 256."""
    wheel_counts: Integers
    """0 for a vehicle that is too far away for its wheels to be sent."""
    compressions: Floats
    """The suspension compressions, eight per body."""
    slips: Floats
    """Each wheel's rim speed minus the vehicle's forward speed, eight per body."""

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {body: row for row, body in enumerate(self.ids.tolist())}

    def wheels(self, body: int) -> tuple[WheelPose, ...]:
        """Returns a vehicle's wheels, or none if it is too far away for them to be sent."""
        row = self._rows[body]
        x, y, z, w = self.orientations[row]
        forward = (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))
        speeds = self.slips[row] + self.velocities[row] @ forward
        poses = map(WheelPose, self.compressions[row].tolist(), speeds.tolist())
        return tuple(poses)[: self.wheel_counts[row]]

    def __getitem__(self, body: int) -> State:
        row = self._rows[body]
        return State(
            Vec3(*self.positions[row].tolist()),
            Quat(*self.orientations[row].tolist()),
            Vec3(*self.velocities[row].tolist()),
            Vec3(*self.angular_velocities[row].tolist()),
            asleep=bool(self.asleep[row]),
        )

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Removal:
    """A body that has been removed from the world."""

    body: int
    reason: str
    """For the logic role, as in BodiesRemoved. For other roles it is "unspecified"."""
    tick: int


@dataclass(frozen=True)
class OwnState:
    """The state of the vehicle that the client drives. `message` has all that prediction needs."""

    body: int
    input_tick: int
    """The tick of the newest input that has been applied."""
    center_of_mass: Vec3
    orientation: Quat
    velocity: Vec3
    angular_velocity: Vec3
    turbo: float
    """The fraction of turbo that is left, 0 to 1."""
    message: stream_pb2.OwnState = field(repr=False)


def read_own(own: stream_pb2.OwnState) -> OwnState:
    if list(map(len, (own.center, own.orientation, own.velocities, own.driver))) != [3, 4, 6, 5]:
        raise protocol_error("a vehicle's own state lacks numbers")
    rates = [steps / 1024 for steps in own.velocities]
    return OwnState(
        own.body,
        own.input_tick,
        Vec3(*(steps / 8192 for steps in own.center)),
        Quat(*(steps / 65536 for steps in own.orientation)),
        Vec3(*rates[:3]),
        Vec3(*rates[3:]),
        1 - own.driver[1] / 8192,
        own,
    )


@dataclass(frozen=True)
class Snapshot:
    """The client's view of a world at one tick.

    `removed`, `entered`, `left` and `teleported` count from this iterator's previous snapshot.
    """

    tick: int
    bodies: Bodies
    """The bodies in view. Under a budget, each has the state in which it was last sent."""
    body_count: int
    """The number of bodies in the whole world."""
    removed: tuple[Removal, ...]
    own: OwnState | None
    """None if the client drives nothing in this world, or if this state's message was lost."""
    scene_version: int
    """Changes whenever the result of `World.scene` does."""
    tick_rate: int
    received: float
    """When the snapshot arrived, by `time.monotonic`."""
    _before: Bodies = field(repr=False)

    @cached_property
    def entered(self) -> tuple[int, ...]:
        """The bodies that have come into view."""
        return tuple(np.setdiff1d(self.bodies.ids, self._before.ids).tolist())

    @cached_property
    def left(self) -> tuple[int, ...]:
        """The bodies that have gone out of view, but are still in the world."""
        removed = {removal.body for removal in self.removed}
        gone = np.setdiff1d(self._before.ids, self.bodies.ids).tolist()
        return tuple(body for body in gone if body not in removed)

    @cached_property
    def teleported(self) -> tuple[int, ...]:
        """The bodies that have been teleported."""
        ids, now, then = np.intersect1d(self.bodies.ids, self._before.ids, return_indices=True)
        return tuple(ids[self.bodies.teleports[now] != self._before.teleports[then]].tolist())
