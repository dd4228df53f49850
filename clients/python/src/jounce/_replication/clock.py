"""Estimates the server's clock."""

import time

from jounce.v1 import input_pb2

_SMOOTHING = 0.2


class Clock:
    """An estimate of a world's clock on the server, made from pings."""

    def __init__(self, tick_rate: int, tick: int, paused: bool, now: float) -> None:
        self.round_trip = 0.0
        """The smoothed round-trip time, in seconds."""
        self.paused = paused
        self.tick_rate = tick_rate
        self._tick, self._time = float(tick), now

    def read(self, now: float | None = None) -> float:
        """Returns the world's time in ticks at `now`, a value of `time.monotonic`."""
        elapsed = (time.monotonic() if now is None else now) - self._time
        return self._tick if self.paused else self._tick + elapsed * self.tick_rate

    def _on_pong(self, pong: input_pb2.Pong, now: float) -> None:
        sample = now - pong.stamp / 1e6
        typical = min(self.round_trip or sample, 2 * sample + 0.01)
        # A pong that was delayed, here or in the network, says little about when it was sent.
        trusted = sample < 1.5 * typical + 0.004
        self.round_trip = typical + _SMOOTHING * (min(sample, 2 * typical + 0.01) - typical)
        measured = pong.tick + pong.fraction + (0 if pong.paused else sample / 2 * self.tick_rate)
        error = measured - self.read(now)
        if pong.paused != self.paused or abs(error) > 1 + sample / 2 * self.tick_rate:
            self._tick, self._time, self.paused = measured, now, pong.paused
        elif trusted:
            self._tick += _SMOOTHING * error

    def _on_tick(self, tick: int, now: float) -> None:
        if tick > self.read(now):
            self._tick, self._time = tick, now
