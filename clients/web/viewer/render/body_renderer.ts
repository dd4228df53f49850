// Adds each body of a frame to the instance batches of its render model.
import * as THREE from "three";
import type { Body } from "../../src/index.js";
import { materials } from "./materials.js";
import type { MeshCache } from "./mesh_cache.js";
import type { RenderModel, Part } from "./render_model.js";

const PAINTS = ["#ff5a14", "#1f7aff", "#ffc61a", "#e0203a", "#14c4b0", "#9a5cff", "#f2f4f7"].map(
  (name) => new THREE.Color(name),
);
const CENTRE = new THREE.Color("#fff21a");
/** The pose used for the wheels of a vehicle that is too far away for them to be sent. */
const RESTING_WHEEL = { compression: 0.3, slip: 0 };
const ONE = new THREE.Vector3(1, 1, 1);

// Scratch space.
const [pose, local, combined] = [new THREE.Matrix4(), new THREE.Matrix4(), new THREE.Matrix4()];
const [vector, scale] = [new THREE.Vector3(), new THREE.Vector3()];
const [rotation, angles] = [new THREE.Quaternion(), new THREE.Euler(0, 0, 0, "YXZ")];

export interface Overlays {
  particles: boolean;
  centres: boolean;
}

export class BodyRenderer {
  /** How many bodies the last frame drew. */
  drawn = 0;
  /** The angles that each vehicle's wheels have rolled. */
  #rolls = new Map<bigint, number[]>();

  constructor(readonly meshCache: MeshCache) {}

  /** `seconds` is the world's time since the last frame. */
  draw(bodies: Body[], seconds: number, eye: THREE.Vector3, overlays: Overlays): void {
    const rolls = new Map<bigint, number[]>();
    this.meshCache.batches.clear(eye);
    this.drawn = 0;
    for (const body of bodies) {
      const renderModel = this.meshCache.renderModel(body.look);
      if (!renderModel) {
        continue;
      }
      const { x, y, z, w } = body.orientation;
      pose.compose(vector.copy(body.position), rotation.set(x, y, z, w), ONE);
      this.#drawParts(body, renderModel.parts);
      if (renderModel.wheel) {
        rolls.set(body.id, this.#drawWheels(body, renderModel, seconds));
      }
      if (overlays.particles) {
        this.#drawParts(body, this.meshCache.particles(renderModel));
      }
      if (overlays.centres && !renderModel.look.static) {
        this.#drawCentre(renderModel, eye);
      }
      this.drawn++;
    }
    this.#rolls = rolls;
  }

  #drawParts(body: Body, parts: Part[]): void {
    for (const { batch, matrix, colour } of parts) {
      const tint = colour ?? PAINTS[Number(body.id & 0xffffffn) % PAINTS.length];
      batch.add(combined.multiplyMatrices(pose, matrix), tint);
    }
  }

  #drawWheels(body: Body, { look, wheel: batch }: RenderModel, seconds: number): number[] {
    const before = this.#rolls.get(body.id);
    const forward = vector.setFromMatrixColumn(pose, 2).dot(body.velocity);
    return look.wheels.map(({ hub, radius, width, travel, steer }, i) => {
      const { compression, slip } = body.wheels.at(i) ?? RESTING_WHEEL;
      const roll = ((before?.at(i) ?? 0) + ((forward + slip) / radius) * seconds) % (2 * Math.PI);
      vector.set(hub?.x ?? 0, (hub?.y ?? 0) - travel * (1 - compression), hub?.z ?? 0);
      rotation.setFromEuler(angles.set(roll, -steer * body.steerAngle, 0));
      batch?.add(
        local.compose(vector, rotation, scale.set(width, radius, radius)).premultiply(pose),
      );
      return roll;
    });
  }

  #drawCentre({ look }: RenderModel, eye: THREE.Vector3): void {
    vector.copy(look.centerOfMass ?? scale.setScalar(0)).applyMatrix4(pose);
    const size = 0.06 + 0.004 * vector.distanceTo(eye);
    this.meshCache.batches
      .get("centre", materials.marker, () => new THREE.OctahedronGeometry())
      .add(local.makeScale(size, size, size).setPosition(vector), CENTRE);
  }
}
