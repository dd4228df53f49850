"""Makes smooth motion from snapshots that are infrequent, late, and each have different bodies."""

import dataclasses
import math
import time
from collections import deque

import numpy as np

from jounce._types.snapshot import Bodies, Floats, Snapshot

# The fraction of a snapshot's lateness by which the epoch moves later.
_EPOCH_GAIN = 0.02


def _rotate(orientations: Floats, angles: Floats) -> Floats:
    """Rotates quaternions by rotation vectors in world axes."""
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
        """The local time at which tick 0 would have arrived."""

    def add(self, snapshot: Snapshot) -> None:
        """Call this with every snapshot, in order."""
        epoch = snapshot.received - snapshot.tick / snapshot.tick_rate
        lateness = epoch - self._epoch
        self._epoch = (
            epoch if not 0 < lateness < self.coast else self._epoch + _EPOCH_GAIN * lateness
        )
        self._snapshots.append(snapshot)
        oldest = snapshot.tick - 2 * self.delay * snapshot.tick_rate
        while len(self._snapshots) > 2 and (
            self._snapshots[1].tick <= oldest or self._snapshots[1].tick == snapshot.tick
        ):
            self._snapshots.popleft()

    def now(self) -> Bodies:
        """Returns the bodies to draw at this moment. At least one snapshot must have been added."""
        seconds = time.monotonic() - self._epoch - self.delay
        return self.at(seconds * self._snapshots[-1].tick_rate)

    def at(self, tick: float) -> Bodies:
        """Returns the bodies of the last snapshot at or before `tick`, advanced to `tick`."""
        earlier = [each for each in self._snapshots if each.tick <= tick]
        shown = earlier[-1] if earlier else self._snapshots[0]
        bodies, rate = shown.bodies, shown.tick_rate
        # A body that was sent at rest has stayed at rest until it is next sent.
        moving = bodies.velocities.any(axis=1) | bodies.angular_velocities.any(axis=1)
        starts = np.where(moving, bodies.ticks, shown.tick)
        elapsed = np.maximum(tick - starts, 0)[:, None] / rate
        coasted = np.minimum(elapsed, self.coast)
        positions = bodies.positions + bodies.velocities * coasted
        orientations = _rotate(bodies.orientations, bodies.angular_velocities * coasted)
        velocities = bodies.velocities.copy()
        # Go from the newest snapshot back, so that each body ends up using its earliest later
        # state.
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
            # Rotate both ends to `tick` by their own angular velocities before blending. Unlike a
            # slerp, this follows any number of revolutions between the two states.
            q0 = _rotate(bodies.orientations[old], bodies.angular_velocities[old] * elapsed[old])
            q1 = _rotate(later.orientations[new], later.angular_velocities[new] * (s - 1) * span)
            blend = (1 - s) * q0 + s * np.where((q0 * q1).sum(axis=1, keepdims=True) < 0, -q1, q1)
            orientations[old] = blend / np.linalg.norm(blend, axis=1, keepdims=True)
        return dataclasses.replace(
            bodies, positions=positions, orientations=orientations, velocities=velocities
        )
