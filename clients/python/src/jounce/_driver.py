"""Driving by tick-stamped inputs, and the clock that stamps them."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable

from jounce._errors import Error, ErrorCode
from jounce.v1 import input_pb2, stream_pb2

# The most inputs that one datagram repeats.
_REDUNDANCY = 8
# The ticks by which an input is meant to be early. Lateness raises it fast, and it sinks slowly.
_LEAST_MARGIN, _MOST_MARGIN = 0.25, 4.0
_MARGIN_RISE, _MARGIN_FALL = 0.2, 0.005
_MOST_AHEAD = 20
_SMOOTHING = 0.2


class Clock:
    """A world's clock on the server, as estimated from pings."""

    def __init__(self, tick_rate: int, tick: int, paused: bool, now: float) -> None:
        self.round_trip = 0.0
        """Seconds."""
        self.paused = paused
        self.tick_rate = tick_rate
        self._tick, self._time = float(tick), now

    def read(self, now: float | None = None) -> float:
        """In ticks, at a time of `time.monotonic`."""
        elapsed = (time.monotonic() if now is None else now) - self._time
        return self._tick if self.paused else self._tick + elapsed * self.tick_rate

    def _note_pong(self, pong: input_pb2.Pong, now: float) -> None:
        trip = now - pong.stamp / 1e6
        usual = min(self.round_trip or trip, 2 * trip + 0.01)
        # An answer that waited, here or on the way, says little of when it was made.
        trusted = trip < 1.5 * usual + 0.004
        self.round_trip = usual + _SMOOTHING * (min(trip, 2 * usual + 0.01) - usual)
        told = pong.tick + pong.fraction + (0 if pong.paused else trip / 2 * self.tick_rate)
        error = told - self.read(now)
        if pong.paused != self.paused or abs(error) > 1 + trip / 2 * self.tick_rate:
            self._tick, self._time, self.paused = told, now, pong.paused
        elif trusted:
            self._tick += _SMOOTHING * error

    def _note_tick(self, tick: int, now: float) -> None:
        if tick > self.read(now):
            self._tick, self._time = tick, now


class Driver:
    """Sends one vehicle's controls, one set for a tick. Call `input` once a frame.

    Its clock and its feedback come with the world's snapshots, so iterate over those too.
    """

    def __init__(self, world: int, body: int, clock: Clock, pump: Callable[[], None]) -> None:
        self.body = body
        self.clock = clock
        self.acknowledged = 0
        """The stamp of the newest input that the server is known to have applied."""
        self.late = 0
        """How many snapshots have reported a late input."""
        self._world = world
        self._pump = pump
        self._margin = _LEAST_MARGIN
        self._stamp = self._ahead = 0
        self._waits_until = 0.0
        self._message = input_pb2.Input()
        self._stamped = self._message.controls.add()
        self._held: input_pb2.Controls | None = None
        self._sent: deque[tuple[int, bytes]] = deque(maxlen=_REDUNDANCY)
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

        It does not wait. Calls that outrun the ticks are merged, and keep each other's presses.
        After 250 ms with no call the controls go neutral.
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
        if self._held is None:
            self._stamped.Clear()
        held = self._held = self._stamped.controls
        held.throttle, held.steer, held.strafe = throttle, steer, strafe
        held.brake, held.handbrake, held.turbo = brake, float(handbrake), bool(turbo or boost)
        if jump:
            held.jump = True
        if self_right:
            held.self_right = True
        self._pump()
        return self._stamp + (self._held is not None)

    def _stamp_held(self, now: float) -> bool:
        """Returns whether there is a new input to send."""
        if self._held is None:
            return False
        clock = self.clock
        lead = 0 if clock.paused else clock.round_trip / 2 * clock.tick_rate + self._margin
        earliest = math.floor(clock.read(now) + lead) + 1
        # The clock has been set far back, and the server ignores stamps that are so far ahead.
        if self._stamp > earliest + clock.tick_rate / 4:
            self._stamp = earliest - 1
            self._sent.clear()
        # One tick of leeway keeps a loop that runs at the tick rate from losing turns to jitter.
        if self._stamp > earliest - clock.paused or now < self._waits_until:
            return False
        # It also costs a tick of delay, so when it has become the rule, two calls are merged.
        self._ahead = self._ahead + 1 if self._stamp == earliest else 0
        if self._ahead > _MOST_AHEAD:
            self._ahead, self._waits_until = 0, now + 0.75 / clock.tick_rate
            return False
        self._stamp = self._stamped.tick = max(earliest, self._stamp + 1)
        packed = self._message.SerializeToString()
        self._sent.append((self._stamp, packed))
        if self._held.jump or self._held.self_right:
            self._presses += packed
        self._held = None
        return True

    def _to_send(self, by_datagram: bool) -> bytes:
        """As a serialized Input."""
        inputs = b"".join([packed for _, packed in self._sent])
        if not by_datagram:
            self._sent.clear()
            self._presses = b""
        return inputs

    def _take_presses(self) -> bytes:
        presses, self._presses = self._presses, b""
        return presses

    def _note_snapshot(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        self.clock._note_tick(snapshot.tick, now)
        own = snapshot.own
        if own.body != self.body:
            return
        self.acknowledged = own.input_tick
        while self._sent and self._sent[0][0] <= self.acknowledged:
            self._sent.popleft()
        if own.HasField("input_slack"):
            slack = own.input_slack
            self.late += slack < 0
            change = _MARGIN_RISE if slack < 0 else -_MARGIN_FALL * (1 + 4 * slack)
            self._margin = min(max(self._margin + change, _LEAST_MARGIN), _MOST_MARGIN)
