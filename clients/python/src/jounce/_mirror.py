"""The client's copy of a world, built from its snapshots and events."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

from jounce._values import Quat, State, Vec3
from jounce.v1 import protocol_pb2 as pb

POSE = np.dtype(
    [
        ("id", "<u8"),
        ("position", "<i4", 3),
        ("orientation", "<i2", 4),
        ("velocity", "<f2", 3),
        ("angular_velocity", "<f2", 3),
    ]
)
_STEPS_PER_METRE = 1024
_REASONS = {
    pb.REMOVAL_REASON_REQUESTED: "requested",
    pb.REMOVAL_REASON_OUT_OF_BOUNDS: "out_of_bounds",
    pb.REMOVAL_REASON_NOT_FINITE: "not_finite",
}


class Bodies(Mapping[int, State]):
    """From id to state. For many bodies, the properties give arrays in the same order."""

    def __init__(self, poses: npt.NDArray[np.void]) -> None:
        self._poses = poses

    @property
    def ids(self) -> npt.NDArray[np.uint64]:
        return self._poses["id"].copy()

    @property
    def positions(self) -> npt.NDArray[np.float64]:
        return self._poses["position"].astype(np.float64) / _STEPS_PER_METRE

    @property
    def orientations(self) -> npt.NDArray[np.float64]:
        turns = self._poses["orientation"].astype(np.float64)
        units: npt.NDArray[np.float64] = turns / np.linalg.norm(turns, axis=1, keepdims=True)
        return units

    @property
    def velocities(self) -> npt.NDArray[np.float64]:
        return self._poses["velocity"].astype(np.float64)

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {body: row for row, body in enumerate(self._poses["id"].tolist())}

    def __getitem__(self, body: int) -> State:
        _, position, turn, velocity, spin = self._poses[self._rows[body]].item()
        return State(
            Vec3(*(position / _STEPS_PER_METRE).tolist()),
            Quat(*(turn / np.linalg.norm(turn)).tolist()),
            Vec3(*velocity.tolist()),
            Vec3(*spin.tolist()),
        )

    def __iter__(self) -> Iterator[int]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._poses)


@dataclass(frozen=True)
class Removal:
    body: int
    reason: str
    """"requested", "out_of_bounds" or "not_finite"."""
    tick: int


@dataclass(frozen=True)
class Snapshot:
    """The mirror at one moment; it does not change afterwards."""

    tick: int
    bodies: Bodies
    """Under a budget, a body has the state in which it was last sent."""
    body_count: int
    """All the bodies of the world, whether or not they have been sent yet."""
    removed: tuple[Removal, ...]
    """Since the snapshot that this iterator yielded before."""


class Reader:
    """One iterator's place in a mirror."""

    def __init__(self) -> None:
        self.fresh = False
        self.removed: list[Removal] = []


class Mirror:
    """Changes only when a snapshot is whole, so it never mixes the parts of two."""

    def __init__(self) -> None:
        self.readers: list[Reader] = []
        self.ended = False
        self.restart()

    def restart(self) -> None:
        """Forgets every body, since a new subscription sends them all again."""
        self._poses: npt.NDArray[np.void] = np.empty(0, POSE)
        self._tick = self._body_count = 0
        self._parts: list[bytes] = []
        self._removed: list[Removal] = []
        for reader in self.readers:
            reader.fresh = False

    def add_event(self, event: pb.Event) -> None:
        self.ended = self.ended or event.HasField("world_destroyed")
        reason = _REASONS.get(event.bodies_removed.reason, "unspecified")
        self._removed += [Removal(body, reason, event.tick) for body in event.bodies_removed.bodies]

    def add_snapshot(self, snapshot: pb.Snapshot) -> None:
        self._parts.append(snapshot.poses)
        if snapshot.more:
            return
        poses = np.frombuffer(b"".join(self._parts), POSE)
        if len(poses) < snapshot.body_count:
            gone = np.array([removal.body for removal in self._removed], np.uint64)
            outdated = np.isin(self._poses["id"], np.concatenate([poses["id"], gone]))
            poses = np.concatenate([self._poses[~outdated], poses])
        self._poses, self._tick, self._body_count = poses, snapshot.tick, snapshot.body_count
        for reader in self.readers:
            reader.fresh = True
            reader.removed += self._removed
        self._parts, self._removed = [], []

    def read(self, reader: Reader) -> Snapshot:
        removed, reader.removed, reader.fresh = tuple(reader.removed), [], False
        return Snapshot(self._tick, Bodies(self._poses), self._body_count, removed)
