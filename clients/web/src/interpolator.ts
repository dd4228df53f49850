// Makes smooth motion from snapshots that are infrequent, late, and each have different bodies.
import type { Body } from "./body.js";
import { now } from "./clock.js";
import type { Changes } from "./mirror.js";
import { integrateRotation, unitQuat, type Vec3 } from "./space.js";
import type { View } from "./view.js";

/** The fraction of a snapshot's lateness by which the epoch moves later. */
const EPOCH_GAIN = 0.02;

export interface InterpolatorOptions {
  /** How many seconds in the past the world is shown. Default: 0.1. */
  delay?: number;
  /** The longest time, in seconds, to extrapolate a body that has no later state. Default: 0.5. */
  coast?: number;
}

interface Trajectory {
  states: Body[];
  /** `first` and `last` are the ticks at which the body entered and left the view. */
  first: number;
  last: number;
}

function isStill({ velocity: v, angularVelocity: w }: Body): boolean {
  return !(v.x || v.y || v.z || w.x || w.y || w.z);
}

function combine(a: Vec3, weightA: number, b: Vec3, weightB: number): Vec3 {
  return {
    x: a.x * weightA + b.x * weightB,
    y: a.y * weightA + b.y * weightB,
    z: a.z * weightA + b.z * weightB,
  };
}

function extrapolate(from: Body, tick: number, seconds: number): Body {
  const position = combine(from.position, 1, from.velocity, seconds);
  const orientation = integrateRotation(from.orientation, from.angularVelocity, seconds);
  return { ...from, tick, position, orientation };
}

function interpolate(from: Body, to: Body, tick: number, tickRate: number): Body {
  const span = (to.tick - from.tick) / tickRate;
  const s = (tick - from.tick) / (to.tick - from.tick);
  const mix = (a: number, b: number): number => a + s * (b - a);
  // A cubic Hermite curve.
  const ease = s * s * (3 - 2 * s);
  const chord = combine(from.position, 1 - ease, to.position, ease);
  const tangents = combine(from.velocity, 1 - s, to.velocity, -s);
  // Rotate both ends to `tick` by their own angular velocities before blending. Unlike a slerp,
  // this follows any number of revolutions between the two states.
  const p = integrateRotation(from.orientation, from.angularVelocity, s * span);
  const q = integrateRotation(to.orientation, to.angularVelocity, (s - 1) * span);
  const side = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w < 0 ? -s : s;
  const { x, y, z } = combine(p, 1 - s, q, side);
  return {
    ...from,
    tick,
    position: combine(chord, 1, tangents, span * s * (1 - s)),
    orientation: unitQuat(x, y, z, (1 - s) * p.w + side * q.w),
    velocity: combine(from.velocity, 1 - s, to.velocity, s),
    angularVelocity: combine(from.angularVelocity, 1 - s, to.angularVelocity, s),
    steerAngle: mix(from.steerAngle, to.steerAngle),
    wheels: from.wheels.map(({ compression, slip }, i) => ({
      compression: mix(compression, to.wheels.at(i)?.compression ?? compression),
      slip,
    })),
  };
}

/** Shows a view `delay` seconds in the past, where most bodies lie between two states. */
export class Interpolator {
  delay: number;
  coast: number;
  /** Stops following the view. */
  readonly close: () => void;
  readonly #view: View;
  readonly #trajectories = new Map<bigint, Trajectory>();
  readonly #leaving = new Set<bigint>();
  /** The local time at which tick 0 would have arrived. */
  #epoch = Infinity;
  #latest = 0;

  constructor(view: View, { delay = 0.1, coast = 0.5 }: InterpolatorOptions = {}) {
    [this.#view, this.delay, this.coast] = [view, delay, coast];
    if (view.sequence > 0n) {
      this.#add({ changed: [...view.bodies.values()], left: [], removed: [] }, now());
    }
    this.close = view.on("snapshot", (changes, time) => this.#add(changes, time));
  }

  /** Returns the tick to show at `time`, which is in seconds of `performance.now()`. */
  tickAt(time = now()): number {
    const { paused, tickRate } = this.#view.clock;
    const tick = (time - this.#epoch - this.delay) * tickRate;
    return Math.min(tick, this.#latest + (paused ? 0 : this.coast * tickRate));
  }

  /** Returns the bodies that were in view at `tick`, which may be fractional. */
  bodies(tick = this.tickAt()): Body[] {
    const bodies = [];
    for (const trajectory of this.#trajectories.values()) {
      if (tick >= trajectory.first && tick < trajectory.last) {
        bodies.push(this.#sample(trajectory.states, tick));
      }
    }
    return bodies;
  }

  /** Returns one body at `tick`, or undefined if it was not in view then. */
  body(id: bigint, tick = this.tickAt()): Body | undefined {
    const trajectory = this.#trajectories.get(id);
    const isInView = trajectory && tick >= trajectory.first && tick < trajectory.last;
    return isInView ? this.#sample(trajectory.states, tick) : undefined;
  }

  #sample(states: Body[], tick: number): Body {
    const { tickRate } = this.#view.clock;
    let at = states.length - 1;
    while (at > 0 && states[at].tick > tick) {
      at--;
    }
    const from = states[at];
    const to = states.at(at + 1);
    if (tick <= from.tick) {
      return from;
    }
    if (to?.teleports === from.teleports) {
      return interpolate(from, to, tick, tickRate);
    }
    const seconds = Math.min((tick - from.tick) / tickRate, this.coast);
    return isStill(from) ? from : extrapolate(from, tick, seconds);
  }

  #add({ changed, left }: Changes, time: number): void {
    const { tick, clock } = this.#view;
    const epoch = time - tick / clock.tickRate;
    const lateness = epoch - this.#epoch;
    const isJitter = lateness > 0 && lateness < this.coast;
    // A paused world sends snapshots of the same tick. They must not move the epoch, or the world's
    // past would be shown again.
    if (tick !== this.#latest || this.#epoch === Infinity) {
      this.#epoch = isJitter ? this.#epoch + EPOCH_GAIN * lateness : epoch;
    }
    const oldest = tick - 2 * this.delay * clock.tickRate;
    for (const body of changed) {
      this.#extend(body, oldest);
    }
    for (const id of left) {
      const trajectory = this.#trajectories.get(id);
      if (trajectory) {
        trajectory.last = tick;
        this.#leaving.add(id);
      }
    }
    for (const id of this.#leaving) {
      if ((this.#trajectories.get(id)?.last ?? 0) < oldest) {
        this.#trajectories.delete(id);
        this.#leaving.delete(id);
      }
    }
    this.#latest = tick;
  }

  #extend(body: Body, oldest: number): void {
    const trajectory = this.#trajectories.get(body.id);
    if (!trajectory || this.#leaving.delete(body.id)) {
      this.#trajectories.set(body.id, { states: [body], first: body.tick, last: Infinity });
      return;
    }
    const { states } = trajectory;
    const before = states[states.length - 1];
    if (before.tick >= body.tick) {
      states.pop();
    } else if (isStill(before) && before.tick < this.#latest && this.#latest < body.tick) {
      // A body that was sent at rest has stayed at rest until it is next sent.
      states.push({ ...before, tick: this.#latest });
    }
    states.push(body);
    while (states.length > 1 && states[1].tick <= oldest) {
      states.shift();
    }
  }
}
