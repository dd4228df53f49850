"""Stores a mirror's bodies, and applies snapshots to them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce._errors import protocol_error
from jounce._replication import delta_coding
from jounce._replication.block_reader import Integers, read_block, unzigzag
from jounce._types.snapshot import Bodies
from jounce.v1 import stream_pb2

_MAX_WHEELS = 8
_MAX_HISTORY = 32


class BodyTable:
    """The recent quantized states of each body, indexed by handle. They are the baselines."""

    def __init__(self, history: int, position_steps: int, tick_rate: int, max_handles: int) -> None:
        if not (0 < history <= _MAX_HISTORY and position_steps > 0 and tick_rate > 0):
            raise protocol_error("a subscription has impossible settings")
        self._scale = (position_steps, tick_rate)
        self._max_handles = max_handles
        self._ids = np.zeros(0, np.uint64)
        self._looks = np.zeros(0, np.int64)
        self._newest = np.zeros(0, np.int64)
        self._ticks = np.zeros((0, history), np.int64)
        self._states = np.zeros((0, history, delta_coding.STATE_COLUMNS), np.int32)
        self._wheel_counts = np.zeros(0, np.int64)
        self._wheels = np.zeros((0, _MAX_WHEELS, 2), np.int8)

    def apply(self, snapshot: stream_pb2.Snapshot) -> list[int]:
        """Applies one message, and returns the ids of the bodies that it removed from the world."""
        arrivals = snapshot.arrivals
        if (
            max(snapshot.update_count, len(arrivals.bodies)) > self._max_handles
            or snapshot.tick >> 53
        ):
            raise protocol_error("a snapshot has too many bodies, or too high a tick")
        self._drop(snapshot.left)
        removed = self._drop(snapshot.removed)
        parts = [
            self._apply_updates(snapshot) if snapshot.update_count else None,
            self._apply_arrivals(arrivals, snapshot.tick) if arrivals.bodies else None,
        ]
        if snapshot.update_count or arrivals.bodies:
            handles, counts = (
                np.concatenate(each) for each in zip(*filter(None, parts), strict=True)
            )
            self._set_wheels(handles, counts, snapshot.wheels)
        return removed

    def _drop(self, handles: Iterable[int]) -> list[int]:
        known = [handle for handle in handles if handle < len(self._ids)]
        if not known:
            return []
        ids = self._ids[known]
        self._ids[known] = 0
        return list(ids[ids != 0].tolist())

    def _apply_updates(self, snapshot: stream_pb2.Snapshot) -> tuple[Integers, Integers]:
        rows = delta_coding.DeltaRows(snapshot.updates, snapshot.update_count, snapshot.least_age)
        handles = rows.handles
        if handles[-1] >= len(self._ids):
            raise protocol_error("a snapshot updates a body that has not arrived")
        matches = self._ticks[handles] == (snapshot.tick - rows.ages)[:, None]
        if not (matches.any(axis=1).all() and self._ids[handles].all()):
            raise protocol_error("a snapshot builds on a state that has not arrived")
        baselines = self._states[handles, matches.argmax(axis=1)].astype(np.int64)
        self._store(handles, delta_coding.apply_rows(rows, baselines, *self._scale), snapshot.tick)
        return handles, rows.wheel_counts

    def _apply_arrivals(
        self, arrivals: stream_pb2.Arrivals, tick: int
    ) -> tuple[Integers, Integers]:
        ids = np.array(arrivals.bodies, np.uint64)
        rows = delta_coding.DeltaRows(arrivals.states, len(ids), 0)
        handles = rows.handles
        if handles[-1] >= self._max_handles or (len(arrivals.looks), len(arrivals.anchor)) != (
            len(ids),
            3,
        ):
            raise protocol_error("a snapshot's arrivals do not fit together")
        self._reserve(int(handles[-1]) + 1)
        self._ticks[handles[self._ids[handles] != ids]] = -1
        self._ids[handles], self._looks[handles] = ids, arrivals.looks
        states = rows.residuals
        states[:, delta_coding.POSITION] += np.array(arrivals.anchor)
        self._store(handles, states, tick)
        return handles, rows.wheel_counts

    def _reserve(self, count: int) -> None:
        if count <= len(self._ids):
            return
        for name, array in list(vars(self).items()):
            if isinstance(array, np.ndarray):
                larger: npt.NDArray[Any] = np.zeros(
                    (count + count // 4, *array.shape[1:]), array.dtype
                )
                larger[: len(array)] = array
                setattr(self, name, larger)

    def _store(self, handles: Integers, states: Integers, tick: int) -> None:
        slots = self._newest[handles]
        slots = (slots + (self._ticks[handles, slots] != tick)) % self._ticks.shape[1]
        self._newest[handles] = slots
        self._ticks[handles, slots] = tick
        self._states[handles, slots] = states

    def _set_wheels(self, handles: Integers, counts: Integers, block: bytes) -> None:
        if counts.max() > _MAX_WHEELS:
            raise protocol_error("a vehicle has too many wheels")
        rows, _ = read_block(block, int(counts.sum()), 2)
        rows[:, 1] = unzigzag(rows[:, 1])
        owners, wheels = np.nonzero(np.arange(_MAX_WHEELS) < counts[:, None])
        self._wheel_counts[handles] = counts
        self._wheels[handles] = 0
        self._wheels[handles[owners], wheels] = rows

    def latest(self) -> tuple[npt.NDArray[np.uint64], Integers, npt.NDArray[np.int32]]:
        """Returns the id, tick and newest state of every handle. An unused handle has the id 0."""
        history = self._ticks.shape[1]
        indices = np.arange(0, self._ticks.size, history) + self._newest
        states = self._states.reshape(-1, delta_coding.STATE_COLUMNS).take(indices, axis=0)
        return self._ids.copy(), self._ticks.take(indices), states

    def read(self) -> Bodies:
        ids, ticks, every_state = self.latest()
        handles = np.flatnonzero(ids)
        states = every_state[handles].astype(np.int64)
        quaternions, wheels = states[:, delta_coding.ORIENTATION], self._wheels[handles]
        return Bodies(
            ids=ids[handles],
            positions=states[:, delta_coding.POSITION] / self._scale[0],
            orientations=quaternions
            / np.maximum(np.linalg.norm(quaternions, axis=1, keepdims=True), 1),
            velocities=states[:, delta_coding.VELOCITY] / delta_coding.VELOCITY_STEPS,
            angular_velocities=states[:, delta_coding.SPIN] / delta_coding.VELOCITY_STEPS,
            steer_angles=states[:, delta_coding.STEER] / delta_coding.STEER_STEPS,
            asleep=states[:, delta_coding.FLAGS] & 1 != 0,
            ticks=ticks[handles],
            looks=self._looks[handles],
            teleports=states[:, delta_coding.FLAGS] >> 1 & 255,
            wheel_counts=self._wheel_counts[handles],
            compressions=wheels[:, :, 0] / delta_coding.COMPRESSION_STEPS,
            slips=wheels[:, :, 1] / delta_coding.SLIP_STEPS,
        )
