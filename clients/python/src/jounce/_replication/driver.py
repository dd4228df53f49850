"""Sends a vehicle's controls as inputs that are stamped with the tick that is to apply them."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

from jounce._errors import Error, ErrorCode
from jounce._replication.clock import Clock
from jounce.v1 import input_pb2, stream_pb2

# The most inputs that one datagram repeats.
_REDUNDANCY = 8
# The margin is how many ticks early an input should arrive. It rises fast after a late input, and
# falls slowly.
_MIN_MARGIN, _MAX_MARGIN = 0.25, 4.0
_MARGIN_RISE, _MARGIN_FALL = 0.2, 0.005
_MAX_INPUTS_AHEAD = 20


class Driver:
    """Sends one vehicle's controls, at most one set per tick. Call `input` once per frame.

    Its clock and its feedback come with the world's snapshots, so iterate over those too.
    """

    def __init__(self, world: int, body: int, clock: Clock, pump: Callable[[], None]) -> None:
        self.body = body
        self.clock = clock
        self.acknowledged = 0
        """The tick of the newest input that the server is known to have applied."""
        self.late = 0
        """How many snapshots have reported a late input."""
        self._world = world
        self._pump = pump
        self._margin = _MIN_MARGIN
        self._stamp = self._inputs_ahead = 0
        self._blocked_until = 0.0
        self._message = input_pb2.Input()
        self._stamped = self._message.controls.add()
        self._pending_controls: input_pb2.Controls | None = None
        self._unacknowledged: deque[tuple[int, bytes]] = deque(maxlen=_REDUNDANCY)
        self._presses = b""

    def input(
        self,
        throttle: float = 0.0,
        steer: float = 0.0,
        brake: float = 0.0,
        handbrake: float = 0.0,
        turbo: bool = False,
        jump: bool = False,
        self_right: bool = False,
        *,
        strafe: float = 0.0,
        boost: bool = False,
    ) -> int:
        """Takes the controls of `Body.control`, and returns the tick that is to apply them.

        It does not block. If there are several calls in one tick, the last one wins, but the
        presses of all are kept. After 250 ms with no call, the controls return to neutral.
        """
        if not (
            abs(throttle) <= 1
            and abs(steer) <= 1
            and abs(strafe) <= 1
            and 0 <= brake <= 1
            and 0 <= handbrake <= 1
        ):
            message = "throttle, steer and strafe run from -1 to 1, and the brakes from 0 to 1"
            raise Error(ErrorCode.INVALID_ARGUMENT, message)
        if self._pending_controls is None:
            self._stamped.Clear()
        pending = self._pending_controls = self._stamped.controls
        pending.throttle, pending.steer, pending.strafe = throttle, steer, strafe
        pending.brake, pending.handbrake, pending.turbo = (
            brake,
            float(handbrake),
            bool(turbo or boost),
        )
        if jump:
            pending.jump = True
        if self_right:
            pending.self_right = True
        self._pump()
        return self._stamp + (self._pending_controls is not None)

    def _stamp_pending(self, now: float) -> bool:
        """Stamps the pending controls with a tick if one is free, and returns whether it did."""
        if self._pending_controls is None:
            return False
        clock = self.clock
        lead = 0 if clock.paused else clock.round_trip / 2 * clock.tick_rate + self._margin
        earliest = math.floor(clock.read(now) + lead) + 1
        # The clock has jumped back, and the server would ignore stamps that are this far ahead.
        if self._stamp > earliest + clock.tick_rate / 4:
            self._stamp = earliest - 1
            self._unacknowledged.clear()
        # Stamps may run one tick ahead, so that jitter does not make a loop at the tick rate skip
        # inputs.
        if self._stamp > earliest - clock.paused or now < self._blocked_until:
            return False
        # Running ahead adds a tick of latency, so if it persists, two calls are merged to end it.
        self._inputs_ahead = self._inputs_ahead + 1 if self._stamp == earliest else 0
        if self._inputs_ahead > _MAX_INPUTS_AHEAD:
            self._inputs_ahead, self._blocked_until = 0, now + 0.75 / clock.tick_rate
            return False
        self._stamp = self._stamped.tick = max(earliest, self._stamp + 1)
        packed = self._message.SerializeToString()
        self._unacknowledged.append((self._stamp, packed))
        if self._pending_controls.jump or self._pending_controls.self_right:
            self._presses += packed
        self._pending_controls = None
        return True

    def _serialize_inputs(self, by_datagram: bool) -> bytes:
        """Returns the inputs to send, as a serialized Input."""
        inputs = b"".join([packed for _, packed in self._unacknowledged])
        if not by_datagram:
            self._unacknowledged.clear()
            self._presses = b""
        return inputs

    def _take_presses(self) -> bytes:
        presses, self._presses = self._presses, b""
        return presses

    def _on_snapshot(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        self.clock._on_tick(snapshot.tick, now)
        own = snapshot.own
        if own.body != self.body:
            return
        self.acknowledged = own.input_tick
        while self._unacknowledged and self._unacknowledged[0][0] <= self.acknowledged:
            self._unacknowledged.popleft()
        if own.HasField("input_slack"):
            slack = own.input_slack
            self.late += slack < 0
            change = _MARGIN_RISE if slack < 0 else -_MARGIN_FALL * (1 + 4 * slack)
            self._margin = min(max(self._margin + change, _MIN_MARGIN), _MAX_MARGIN)
