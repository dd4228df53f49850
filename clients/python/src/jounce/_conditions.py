"""A bad network, imitated inside the client."""

import heapq
import itertools
import math
import random
from collections.abc import Callable
from dataclasses import dataclass

_LEAST_RESEND_SECONDS = 0.02


@dataclass
class Conditions:
    """Each applies in both directions, and may be changed while a client uses it.

    Datagrams are dropped, repeated, and reordered by the jitter. A stream stays in order, and what
    it loses comes a round trip later, as with TCP.
    """

    loss: float = 0.0
    delay: float = 0.0
    """Seconds, one way."""
    jitter: float = 0.0
    """Up to so many more seconds."""
    duplicates: float = 0.0
    seed: int | None = None


class DelayLine:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._random = random.Random(conditions.seed).random
        self._waiting: list[tuple[float, int, Callable[[bytes], None], bytes]] = []
        self._order = itertools.count()
        self._stream_times: dict[Callable[[bytes], None], float] = {}

    def _arrival(self, now: float) -> float:
        return now + self._conditions.delay + self._conditions.jitter * self._random()

    def carry_datagram(self, data: bytes, to: Callable[[bytes], None], now: float) -> None:
        for _ in range(1 + (self._random() < self._conditions.duplicates)):
            if self._random() >= self._conditions.loss:
                heapq.heappush(self._waiting, (self._arrival(now), next(self._order), to, data))

    def carry_stream(self, data: bytes, to: Callable[[bytes], None], now: float) -> None:
        arrival = self._arrival(now)
        if self._random() < self._conditions.loss:
            arrival += max(2 * self._conditions.delay, _LEAST_RESEND_SECONDS)
        arrival = self._stream_times[to] = max(arrival, self._stream_times.get(to, 0))
        heapq.heappush(self._waiting, (arrival, next(self._order), to, data))

    def deliver(self, now: float) -> None:
        while self.next_due() <= now:
            _, _, to, data = heapq.heappop(self._waiting)
            to(data)

    def next_due(self) -> float:
        return self._waiting[0][0] if self._waiting else math.inf
