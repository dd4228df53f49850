"""Simulates a bad network inside the client."""

import heapq
import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass

_MIN_RETRANSMIT_SECONDS = 0.02


@dataclass
class Conditions:
    """Simulated network conditions for `connect`. They may be changed while a client uses them.

    Each applies in both directions. Datagrams are dropped, duplicated, and reordered by the jitter.
    The stream stays in order, and its lost data arrives a round trip later, as with TCP.
    """

    loss: float = 0.0
    delay: float = 0.0
    """The one-way delay, in seconds."""
    jitter: float = 0.0
    """The maximum random extra delay, in seconds."""
    duplicates: float = 0.0
    seed: int | None = None


class DelayLine:
    """Holds data back until its simulated arrival time, and then passes it to a callback."""

    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._random = random.Random(conditions.seed).random
        self._in_flight: list[tuple[float, int, Callable[[bytes], None], bytes]] = []
        self._order = itertools.count()
        self._stream_times: dict[Callable[[bytes], None], float] = {}

    def _arrival(self, now: float) -> float:
        return now + self._conditions.delay + self._conditions.jitter * self._random()

    def queue_datagram(self, data: bytes, receiver: Callable[[bytes], None], now: float) -> None:
        for _ in range(1 + (self._random() < self._conditions.duplicates)):
            if self._random() >= self._conditions.loss:
                heapq.heappush(
                    self._in_flight, (self._arrival(now), next(self._order), receiver, data)
                )

    def queue_stream(self, data: bytes, receiver: Callable[[bytes], None], now: float) -> None:
        arrival = self._arrival(now)
        if self._random() < self._conditions.loss:
            arrival += max(2 * self._conditions.delay, _MIN_RETRANSMIT_SECONDS)
        arrival = self._stream_times[receiver] = max(arrival, self._stream_times.get(receiver, 0))
        heapq.heappush(self._in_flight, (arrival, next(self._order), receiver, data))

    def deliver(self, now: float) -> None:
        while self.next_due() <= now:
            _, _, receiver, data = heapq.heappop(self._in_flight)
            receiver(data)

    def next_due(self) -> float:
        return self._in_flight[0][0] if self._in_flight else math.inf
