"""The bodies of a mirror, and how a snapshot changes them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce import _rows
from jounce._rows import Integers
from jounce._snapshot import Bodies
from jounce._wire import garbled
from jounce.v1 import stream_pb2

_MOST_WHEELS = 8
_MOST_HISTORY = 32


class Table:
    """The latest states of each body, by handle."""

    def __init__(self, history: int, position_steps: int, tick_rate: int, most: int) -> None:
        if not (0 < history <= _MOST_HISTORY and position_steps > 0 and tick_rate > 0):
            raise garbled("a subscription has impossible settings")
        self._scale = (position_steps, tick_rate)
        self._most = most
        self._ids = np.zeros(0, np.uint64)
        self._looks = np.zeros(0, np.int64)
        self._newest = np.zeros(0, np.int64)
        self._ticks = np.zeros((0, history), np.int64)
        self._states = np.zeros((0, history, _rows.STATE_COLUMNS), np.int32)
        self._wheel_counts = np.zeros(0, np.int64)
        self._wheels = np.zeros((0, _MOST_WHEELS, 2), np.int8)

    def apply(self, snapshot: stream_pb2.Snapshot) -> list[int]:
        """Returns the ids of the bodies that it removed."""
        arrivals = snapshot.arrivals
        if max(snapshot.update_count, len(arrivals.bodies)) > self._most or snapshot.tick >> 53:
            raise garbled("a snapshot has too many bodies, or too high a tick")
        self._drop(snapshot.left)
        removed = self._drop(snapshot.removed)
        parts = [
            self._update(snapshot) if snapshot.update_count else None,
            self._arrive(arrivals, snapshot.tick) if arrivals.bodies else None,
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

    def _update(self, snapshot: stream_pb2.Snapshot) -> tuple[Integers, Integers]:
        rows = _rows.Rows(snapshot.updates, snapshot.update_count, snapshot.least_age)
        handles = rows.handles
        if handles[-1] >= len(self._ids):
            raise garbled("a snapshot updates a body that has not arrived")
        matches = self._ticks[handles] == (snapshot.tick - rows.ages)[:, None]
        if not (matches.any(axis=1).all() and self._ids[handles].all()):
            raise garbled("a snapshot builds on a state that has not arrived")
        bases = self._states[handles, matches.argmax(axis=1)].astype(np.int64)
        self._store(handles, _rows.apply_rows(rows, bases, *self._scale), snapshot.tick)
        return handles, rows.wheel_counts

    def _arrive(self, arrivals: stream_pb2.Arrivals, tick: int) -> tuple[Integers, Integers]:
        ids = np.array(arrivals.bodies, np.uint64)
        rows = _rows.Rows(arrivals.states, len(ids), 0)
        handles = rows.handles
        if handles[-1] >= self._most or (len(arrivals.looks), len(arrivals.anchor)) != (
            len(ids),
            3,
        ):
            raise garbled("a snapshot's arrivals do not fit together")
        self._make_room(int(handles[-1]) + 1)
        self._ticks[handles[self._ids[handles] != ids]] = -1
        self._ids[handles], self._looks[handles] = ids, arrivals.looks
        states = rows.residuals
        states[:, _rows.POSITION] += np.array(arrivals.anchor)
        self._store(handles, states, tick)
        return handles, rows.wheel_counts

    def _make_room(self, count: int) -> None:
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
        if counts.max() > _MOST_WHEELS:
            raise garbled("a vehicle has too many wheels")
        rows, _ = _rows.read_block(block, int(counts.sum()), 2)
        rows[:, 1] = _rows.signed(rows[:, 1])
        owners, wheels = np.nonzero(np.arange(_MOST_WHEELS) < counts[:, None])
        self._wheel_counts[handles] = counts
        self._wheels[handles] = 0
        self._wheels[handles[owners], wheels] = rows

    def latest(self) -> tuple[npt.NDArray[np.uint64], Integers, npt.NDArray[np.int32]]:
        """The id, tick and state of every handle. The id is 0 where there is no body."""
        history = self._ticks.shape[1]
        places = np.arange(0, self._ticks.size, history) + self._newest
        states = self._states.reshape(-1, _rows.STATE_COLUMNS).take(places, axis=0)
        return self._ids.copy(), self._ticks.take(places), states

    def read(self) -> Bodies:
        ids, ticks, every_state = self.latest()
        handles = np.flatnonzero(ids)
        states = every_state[handles].astype(np.int64)
        turns, wheels = states[:, _rows.ORIENTATION], self._wheels[handles]
        return Bodies(
            ids=ids[handles],
            positions=states[:, _rows.POSITION] / self._scale[0],
            orientations=turns / np.maximum(np.linalg.norm(turns, axis=1, keepdims=True), 1),
            velocities=states[:, _rows.VELOCITY] / _rows.VELOCITY_STEPS,
            angular_velocities=states[:, _rows.SPIN] / _rows.VELOCITY_STEPS,
            steer_angles=states[:, _rows.STEER] / _rows.STEER_STEPS,
            asleep=states[:, _rows.FLAGS] & 1 != 0,
            ticks=ticks[handles],
            looks=self._looks[handles],
            teleports=states[:, _rows.FLAGS] >> 1 & 255,
            wheel_counts=self._wheel_counts[handles],
            compressions=wheels[:, :, 0] / _rows.COMPRESSION_STEPS,
            slips=wheels[:, :, 1] / _rows.SLIP_STEPS,
        )
