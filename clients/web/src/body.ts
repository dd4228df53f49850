// The states of bodies that snapshots carry, converted to metres and seconds.
import {
  FLAGS,
  ORIENTATION,
  POSITION,
  SPIN,
  STEER,
  VELOCITY,
  VELOCITY_STEPS,
} from "./delta_coding.js";
import { protocolError } from "./errors.js";
import type { OwnState as PackedOwnState } from "./jounce/v1/stream_pb.js";
import { type Quat, unitQuat, type Vec3 } from "./space.js";

export interface Wheel {
  /** A fraction of the suspension's travel, from 0 when hanging free to 1. */
  readonly compression: number;
  /** The rim's speed minus the vehicle's forward speed. */
  readonly slip: number;
}

/** One state of a body. It is immutable, so it is safe to keep. */
export interface Body {
  readonly id: bigint;
  /** The number of the body's look, which `World.looks` describes. */
  readonly look: number;
  readonly tick: number;
  /** The position of the model's origin. */
  readonly position: Readonly<Vec3>;
  readonly orientation: Readonly<Quat>;
  /** The velocity of the centre of mass, in world axes. */
  readonly velocity: Readonly<Vec3>;
  readonly angularVelocity: Readonly<Vec3>;
  /** In radians, positive to the right. */
  readonly steerAngle: number;
  readonly asleep: boolean;
  /** How often the body has been teleported, modulo 256. Do not blend across a change. */
  readonly teleports: number;
  /** Under a budget, this is empty for all but the nearest vehicles. */
  readonly wheels: readonly Wheel[];
}

/** The state of the vehicle that the client drives, at a higher precision than a `Body`. */
export interface OwnState {
  readonly body: bigint;
  /** The tick of the newest input that has been applied. */
  readonly inputTick: number;
  readonly centerOfMass: Readonly<Vec3>;
  readonly orientation: Readonly<Quat>;
  readonly velocity: Readonly<Vec3>;
  readonly angularVelocity: Readonly<Vec3>;
  /** The fraction of turbo that is left, 0 to 1. */
  readonly turbo: number;
  /** The message itself, which has all the state that prediction needs. */
  readonly packed: PackedOwnState;
}

function vectorAt(numbers: number[], at: number, steps: number): Vec3 {
  return { x: numbers[at] / steps, y: numbers[at + 1] / steps, z: numbers[at + 2] / steps };
}

function quatAt(numbers: number[], at: number): Quat {
  return unitQuat(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]);
}

export function readBody(
  { id, look }: Pick<Body, "id" | "look">,
  tick: number,
  state: number[],
  positionSteps: number,
  wheels: Wheel[],
): Body {
  return {
    id,
    look,
    tick,
    position: vectorAt(state, POSITION, positionSteps),
    orientation: quatAt(state, ORIENTATION),
    velocity: vectorAt(state, VELOCITY, VELOCITY_STEPS),
    angularVelocity: vectorAt(state, SPIN, VELOCITY_STEPS),
    steerAngle: state[STEER] / 64,
    asleep: (state[FLAGS] & 1) !== 0,
    teleports: (state[FLAGS] >> 1) & 255,
    wheels,
  };
}

export function readOwn(packed: PackedOwnState): OwnState {
  const { center, orientation, velocities, driver } = packed;
  if (center.length < 3 || orientation.length < 4 || velocities.length < 6 || driver.length < 5) {
    throw protocolError("a vehicle's own state lacks numbers");
  }
  return {
    body: packed.body,
    inputTick: Number(packed.inputTick),
    centerOfMass: vectorAt(center.map(Number), 0, 8192),
    orientation: quatAt(orientation, 0),
    velocity: vectorAt(velocities, 0, 1024),
    angularVelocity: vectorAt(velocities, 3, 1024),
    turbo: 1 - driver[1] / 8192,
    packed,
  };
}
