"""Smooth motion from snapshots that come seldom, late, and with different bodies in each."""

import dataclasses
import math
import time
from collections import deque

import numpy as np

from jounce._snapshot import Bodies, Floats, Snapshot

# The share of a snapshot's lateness by which the timeline gives way.
_YIELD = 0.02


def _turn(orientations: Floats, angles: Floats) -> Floats:
    """By rotation vectors in world axes."""
    half = np.linalg.norm(angles, axis=1, keepdims=True) / 2
    axis, scalar = angles / 2 * np.sinc(half / np.pi), np.cos(half)
    vector, w = orientations[:, :3], orientations[:, 3:]
    return np.hstack(
        [
            scalar * vector + w * axis + np.cross(axis, vector),
            scalar * w - (axis * vector).sum(axis=1, keepdims=True),
        ]
    )


class Interpolator:
    """Shows the world `delay` seconds in the past, where most bodies lie between two states.

    A body with no later state coasts for at most `coast` seconds. A teleport is not blended.
    """

    def __init__(self, delay: float = 0.1, coast: float = 0.5) -> None:
        self.delay = delay
        self.coast = coast
        self._snapshots: deque[Snapshot] = deque()
        self._epoch = math.inf
        """When tick 0 would have arrived."""

    def add(self, snapshot: Snapshot) -> None:
        epoch = snapshot.received - snapshot.tick / snapshot.tick_rate
        lateness = epoch - self._epoch
        self._epoch = epoch if not 0 < lateness < self.coast else self._epoch + _YIELD * lateness
        self._snapshots.append(snapshot)
        oldest = snapshot.tick - 2 * self.delay * snapshot.tick_rate
        while len(self._snapshots) > 2 and (
            self._snapshots[1].tick <= oldest or self._snapshots[1].tick == snapshot.tick
        ):
            self._snapshots.popleft()

    def now(self) -> Bodies:
        """What to draw at this moment. It needs a snapshot to have been added."""
        seconds = time.monotonic() - self._epoch - self.delay
        return self.at(seconds * self._snapshots[-1].tick_rate)

    def at(self, tick: float) -> Bodies:
        """The bodies of the last snapshot up to `tick`, moved on to it."""
        earlier = [each for each in self._snapshots if each.tick <= tick]
        shown = earlier[-1] if earlier else self._snapshots[0]
        bodies, rate = shown.bodies, shown.tick_rate
        # One that was sent at rest stayed so until it was next sent.
        moving = bodies.velocities.any(axis=1) | bodies.angular_velocities.any(axis=1)
        starts = np.where(moving, bodies.ticks, shown.tick)
        elapsed = np.maximum(tick - starts, 0)[:, None] / rate
        coasted = np.minimum(elapsed, self.coast)
        positions = bodies.positions + bodies.velocities * coasted
        orientations = _turn(bodies.orientations, bodies.angular_velocities * coasted)
        velocities = bodies.velocities.copy()
        # Backwards, so that each body ends up with the first of its later states.
        for later in reversed([each.bodies for each in self._snapshots if each.tick > shown.tick]):
            _, old, new = np.intersect1d(bodies.ids, later.ids, return_indices=True)
            usable = (later.ticks[new] > max(tick, shown.tick)) & (
                later.teleports[new] == bodies.teleports[old]
            )
            old, new = old[usable], new[usable]
            span = (later.ticks[new] - starts[old])[:, None] / rate
            s = elapsed[old] / span
            v0, v1 = bodies.velocities[old], later.velocities[new]
            # A cubic Hermite curve.
            positions[old] = (
                bodies.positions[old]
                + s * s * (3 - 2 * s) * (later.positions[new] - bodies.positions[old])
                + span * s * (1 - s) * ((1 - s) * v0 - s * v1)
            )
            velocities[old] = v0 + s * (v1 - v0)
            # Each end is turned to the moment by its own spin, which follows any number of turns.
            q0 = _turn(bodies.orientations[old], bodies.angular_velocities[old] * elapsed[old])
            q1 = _turn(later.orientations[new], later.angular_velocities[new] * (s - 1) * span)
            blend = (1 - s) * q0 + s * np.where((q0 * q1).sum(axis=1, keepdims=True) < 0, -q1, q1)
            orientations[old] = blend / np.linalg.norm(blend, axis=1, keepdims=True)
        return dataclasses.replace(
            bodies, positions=positions, orientations=orientations, velocities=velocities
        )
