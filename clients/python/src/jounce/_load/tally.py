"""What the bots have seen, in a form that adds up across bots, processes and seconds."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

NEAREST = 20


@dataclass
class Tally:
    latencies_ms: list[float] = field(default_factory=list)
    received_bytes: int = 0
    snapshots: int = 0
    late_inputs: int = 0
    respawns: int = 0
    update_bytes: int = 0
    updates: int = 0
    lags_ms: list[float] = field(default_factory=list)
    """How late the tester was with each round of inputs."""

    def add(self, other: Tally) -> None:
        for each in dataclasses.fields(self):
            setattr(self, each.name, getattr(self, each.name) + getattr(other, each.name))


@dataclass
class Freshness:
    """Of the moving bodies in one decoding bot's view."""

    ticks: npt.NDArray[np.float64] = field(default_factory=lambda: np.zeros(NEAREST))
    """For how long there was a nearest, a second nearest and so on,"""
    updates: npt.NDArray[np.float64] = field(default_factory=lambda: np.zeros(NEAREST))
    """and how often it was sent."""
    longest_wait: int = 0
    """In ticks."""


@dataclass(frozen=True)
class Outcome:
    """Of one bot."""

    joined: bool
    failure: str | None
    received_bytes: int = 0
    uses_udp: bool = False
    unanswered_ms: float = 0.0
    """For how long its oldest input has been waiting."""
    freshness: Freshness | None = None
