// Samples the fields on a grid around the camera's focus. It draws their directions as arrows, and
// the surfaces of function fields as tiles.
import * as THREE from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { FieldSample, World } from "../../src/index.js";
import { InstanceBatches } from "./instance_batches.js";
import { materials } from "./materials.js";

const SPACING = 4;
/** The number of grid points on each side of the focus. */
const [HORIZONTAL_POINTS, VERTICAL_POINTS] = [7, 3];
const [WEAK, STRONG, SURFACE] = ["#2f7bff", "#ff3d6e", "#6fd4ff"].map((n) => new THREE.Color(n));
const UP = new THREE.Vector3(0, 1, 0);

function arrow(): THREE.BufferGeometry {
  const shaft = new THREE.CylinderGeometry(0.025, 0.025, 0.7, 5, 1, true).translate(0, 0.35, 0);
  return mergeGeometries([shaft, new THREE.ConeGeometry(0.09, 0.3, 6).translate(0, 0.85, 0)]);
}

function gridAround(focus: THREE.Vector3): THREE.Vector3[] {
  const middle = focus.clone().divideScalar(SPACING).round();
  const points = [];
  for (let x = -HORIZONTAL_POINTS; x <= HORIZONTAL_POINTS; x++) {
    for (let y = -VERTICAL_POINTS; y <= VERTICAL_POINTS; y++) {
      for (let z = -HORIZONTAL_POINTS; z <= HORIZONTAL_POINTS; z++) {
        points.push(new THREE.Vector3(x, y + 0.5, z).add(middle).multiplyScalar(SPACING));
      }
    }
  }
  return points;
}

export class FieldOverlay {
  readonly batches = new InstanceBatches();

  async refresh(
    world: World,
    focus: THREE.Vector3,
    arrows: boolean,
    surfaces: boolean,
  ): Promise<void> {
    const points = gridAround(focus);
    const samples = await world.queryFields(points);
    this.batches.clear(focus);
    samples.forEach((sample, i) => {
      if (arrows && sample.strength > 0 && sample.clearance > 0) {
        this.#addArrow(points[i], sample);
      }
      if (surfaces && Math.abs(sample.clearance) < SPACING / 2) {
        this.#addTile(points[i], sample);
      }
    });
  }

  #addArrow(point: THREE.Vector3, { direction, strength }: FieldSample): void {
    const fraction = Math.min(strength, 1);
    const rotation = new THREE.Quaternion().setFromUnitVectors(
      UP,
      new THREE.Vector3().copy(direction),
    );
    const matrix = new THREE.Matrix4().compose(
      point,
      rotation,
      new THREE.Vector3().setScalar(0.4 + 1.2 * fraction),
    );
    this.batches
      .get("arrow", materials.signal, arrow)
      .add(matrix, WEAK.clone().lerp(STRONG, fraction));
  }

  #addTile(point: THREE.Vector3, { normal, clearance }: FieldSample): void {
    const rotation = new THREE.Quaternion().setFromUnitVectors(
      UP,
      new THREE.Vector3().copy(normal),
    );
    const foot = point.clone().addScaledVector(normal, -clearance);
    const matrix = new THREE.Matrix4().compose(foot, rotation, new THREE.Vector3(3.4, 0.02, 3.4));
    this.batches.get("tile", materials.plain, () => new THREE.BoxGeometry()).add(matrix, SURFACE);
  }
}
