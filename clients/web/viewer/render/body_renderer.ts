// Puts the bodies of one moment into their batches.
import * as THREE from "three";
import type { Body } from "../src/index.js";
import { materials } from "./materials.js";
import type { Outfit, Part } from "./outfit.js";
import type { Wardrobe } from "./wardrobe.js";

const PAINTS = ["#ff5a14", "#1f7aff", "#ffc61a", "#e0203a", "#14c4b0", "#9a5cff", "#f2f4f7"].map(
  (name) => new THREE.Color(name),
);
const CENTRE = new THREE.Color("#fff21a");
/** For a vehicle that is too far off to come with its wheels. */
const RESTING_WHEEL = { compression: 0.3, slip: 0 };
const ONE = new THREE.Vector3(1, 1, 1);

// Scratch space.
const [pose, local, whole] = [new THREE.Matrix4(), new THREE.Matrix4(), new THREE.Matrix4()];
const [vector, scale] = [new THREE.Vector3(), new THREE.Vector3()];
const [turn, angles] = [new THREE.Quaternion(), new THREE.Euler(0, 0, 0, "YXZ")];

export interface Overlays {
  particles: boolean;
  centres: boolean;
}

export class Crowd {
  /** How many bodies the last frame drew. */
  drawn = 0;
  /** The angles that each vehicle's wheels have rolled. */
  #rolls = new Map<bigint, number[]>();

  constructor(readonly wardrobe: Wardrobe) {}

  /** `seconds` of the world's time have passed since the last frame. */
  draw(bodies: Body[], seconds: number, eye: THREE.Vector3, overlays: Overlays): void {
    const rolls = new Map<bigint, number[]>();
    this.wardrobe.batches.clear(eye);
    this.drawn = 0;
    for (const body of bodies) {
      const outfit = this.wardrobe.outfit(body.look);
      if (!outfit) {
        continue;
      }
      const { x, y, z, w } = body.orientation;
      pose.compose(vector.copy(body.position), turn.set(x, y, z, w), ONE);
      this.#drawParts(body, outfit.parts);
      if (outfit.wheel) {
        rolls.set(body.id, this.#drawWheels(body, outfit, seconds));
      }
      if (overlays.particles) {
        this.#drawParts(body, this.wardrobe.particles(outfit));
      }
      if (overlays.centres && !outfit.look.static) {
        this.#drawCentre(outfit, eye);
      }
      this.drawn++;
    }
    this.#rolls = rolls;
  }

  #drawParts(body: Body, parts: Part[]): void {
    for (const { batch, matrix, colour } of parts) {
      const shade = colour ?? PAINTS[Number(body.id & 0xffffffn) % PAINTS.length];
      batch.add(whole.multiplyMatrices(pose, matrix), shade);
    }
  }

  #drawWheels(body: Body, { look, wheel: batch }: Outfit, seconds: number): number[] {
    const before = this.#rolls.get(body.id);
    const forward = vector.setFromMatrixColumn(pose, 2).dot(body.velocity);
    return look.wheels.map(({ hub, radius, width, travel, steer }, i) => {
      const { compression, slip } = body.wheels.at(i) ?? RESTING_WHEEL;
      const roll = ((before?.at(i) ?? 0) + ((forward + slip) / radius) * seconds) % (2 * Math.PI);
      vector.set(hub?.x ?? 0, (hub?.y ?? 0) - travel * (1 - compression), hub?.z ?? 0);
      turn.setFromEuler(angles.set(roll, -steer * body.steerAngle, 0));
      batch?.add(local.compose(vector, turn, scale.set(width, radius, radius)).premultiply(pose));
      return roll;
    });
  }

  #drawCentre({ look }: Outfit, eye: THREE.Vector3): void {
    vector.copy(look.centerOfMass ?? scale.setScalar(0)).applyMatrix4(pose);
    const size = 0.06 + 0.004 * vector.distanceTo(eye);
    this.wardrobe.batches
      .get("centre", materials.marker, () => new THREE.OctahedronGeometry())
      .add(local.makeScale(size, size, size).setPosition(vector), CENTRE);
  }
}
