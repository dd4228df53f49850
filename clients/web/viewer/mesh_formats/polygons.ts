// Triangulates polygons.
import * as THREE from "three";
import type { Mesh } from "../../src/index.js";

/** Three indices for each triangle. `vertices` has three numbers for each index of `corners`. */
export function triangulate(vertices: ArrayLike<number>, corners: number[]): number[] {
  if (
    !corners.every(
      (corner) => Number.isInteger(corner) && corner >= 0 && 3 * corner < vertices.length,
    )
  ) {
    throw new Error("a face names a vertex that is not there");
  }
  if (corners.length <= 3) {
    return corners.length === 3 ? corners : [];
  }
  const points = corners.map((corner) => new THREE.Vector3().fromArray(vertices, 3 * corner));
  const spokes = points.map((point) => point.clone().sub(points[0]));
  const areas = spokes.slice(2).map((spoke, i) => spokes[i + 1].clone().cross(spoke));
  const normal = areas.reduce((sum, area) => sum.add(area), new THREE.Vector3()).normalize();
  // A fan will do unless it folds back over itself. Then ears are clipped, in the polygon's plane.
  if (areas.every((area) => area.dot(normal) >= 0)) {
    return areas.flatMap((_, i) => [corners[0], corners[i + 1], corners[i + 2]]);
  }
  const flatten = new THREE.Quaternion().setFromUnitVectors(normal, new THREE.Vector3(0, 0, 1));
  const outline = spokes.map((spoke) => new THREE.Vector2().copy(spoke.applyQuaternion(flatten)));
  return THREE.ShapeUtils.triangulateShape(outline, [])
    .flat()
    .map((i) => corners[i]);
}

/** Makes a mesh from a triangle soup, which has nine numbers per triangle. */
export function meshOfSoup(corners: ArrayLike<number>): Mesh {
  const triangles = new Uint32Array(corners.length / 3).map((_, i) => i);
  return { vertices: Float32Array.from(corners), triangles };
}
