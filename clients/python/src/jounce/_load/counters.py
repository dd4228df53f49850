"""The bots' measurements, in a form that adds up across bots, processes and intervals."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

NEAREST = 20


@dataclass
class Counters:
    latencies_ms: list[float] = field(default_factory=list)
    received_bytes: int = 0
    snapshots: int = 0
    late_inputs: int = 0
    respawns: int = 0
    update_bytes: int = 0
    updates: int = 0
    lags_ms: list[float] = field(default_factory=list)
    """How late the tester was with each round of inputs."""

    def add(self, other: Counters) -> None:
        for each in dataclasses.fields(self):
            setattr(self, each.name, getattr(self, each.name) + getattr(other, each.name))


@dataclass
class Freshness:
    """How often the moving bodies in one decoding bot's view are updated."""

    ticks: npt.NDArray[np.float64] = field(default_factory=lambda: np.zeros(NEAREST))
    """At index n, the number of ticks for which there was a moving nth nearest body."""
    updates: npt.NDArray[np.float64] = field(default_factory=lambda: np.zeros(NEAREST))
    """At index n, the number of updates of the nth nearest body."""
    longest_wait: int = 0
    """The longest time that a moving body went without an update, in ticks."""


@dataclass(frozen=True)
class BotOutcome:
    """One bot's results at the end of the test."""

    joined: bool
    failure: str | None
    received_bytes: int = 0
    uses_udp: bool = False
    unanswered_ms: float = 0.0
    """How long the bot's oldest unanswered input has been waiting."""
    freshness: Freshness | None = None
