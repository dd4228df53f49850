// The surfaces of tubes and ribbons.
import * as THREE from "three";
import type { Field, Ribbon, Tube } from "../../src/jounce/v1/field_pb.js";
import { materials } from "./materials.js";
import { type Frame, framesOf } from "./spline.js";

const MAX_FRAMES = 10000;
const [TUBE_SIDES, TUBE_PANELS, RIBBON_STRIPS] = [32, 8, 4];
const STRIPE_METRES = 14;
/** Where two branches' walls coincide, the earlier branch wins by this many metres. */
const OVERLAP_BIAS = 0.015;

export interface Branch {
  frames: Frame[];
  isTube: boolean;
  /** A tube's radius, or half of a ribbon's width. */
  reach: number;
}

export function branchesOf(kind: Field["kind"]): Branch[] {
  const kinds = kind.case === "track" ? kind.value.branches.map((branch) => branch.kind) : [kind];
  const splines = kinds.flatMap((each): (Tube | Ribbon)[] =>
    each.case === "tube" || each.case === "ribbon" ? [each.value] : [],
  );
  let length = 0;
  for (const { points } of splines) {
    const previous = new THREE.Vector3().copy(points[0]);
    points.forEach((point) => ((length += previous.distanceTo(point)), previous.copy(point)));
  }
  return splines.map((spline) => ({
    frames: framesOf(spline, Math.max(3, length / MAX_FRAMES)),
    isTube: "radius" in spline,
    reach: "radius" in spline ? spline.radius : spline.width / 2,
  }));
}

/** A spatial hash of tube axes, which tells how deep a point of one tube is inside the others. */
class TubeInteriors {
  readonly #cells = new Map<string, [branch: number, axis: THREE.Line3][]>();
  readonly #cellSize: number;

  constructor(readonly branches: Branch[]) {
    this.#cellSize = 2 * Math.max(...branches.map((b) => b.reach + b.frames[1].distance), 8);
    branches.forEach(({ frames, reach }, branch) => {
      for (let i = 1; i < frames.length; i++) {
        this.#insert(branch, new THREE.Line3(frames[i - 1].position, frames[i].position), reach);
      }
    });
  }

  depth(point: THREE.Vector3, own: number): number {
    const nearest = new THREE.Vector3();
    let depth = -Infinity;
    for (const [branch, axis] of this.#cells.get(this.#cell(point).toArray().join()) ?? []) {
      if (branch !== own) {
        const reach = this.branches[branch].reach + (branch < own ? OVERLAP_BIAS : -OVERLAP_BIAS);
        depth = Math.max(
          depth,
          reach - axis.closestPointToPoint(point, true, nearest).distanceTo(point),
        );
      }
    }
    return depth;
  }

  #cell(point: THREE.Vector3): THREE.Vector3 {
    return point.clone().divideScalar(this.#cellSize).floor();
  }

  #insert(branch: number, axis: THREE.Line3, reach: number): void {
    const box = new THREE.Box3().setFromPoints([axis.start, axis.end]).expandByScalar(reach + 3);
    const [low, high] = [this.#cell(box.min), this.#cell(box.max)];
    for (let x = low.x; x <= high.x; x++) {
      for (let y = low.y; y <= high.y; y++) {
        for (let z = low.z; z <= high.z; z++) {
          const cell = this.#cells.get([x, y, z].join()) ?? [];
          this.#cells.set([x, y, z].join(), cell);
          cell.push([branch, axis]);
        }
      }
    }
  }
}

/**
 * Sweeps the cross-section along a branch. Where `depthAt` is positive, a vertex gets an alpha
 * below 0.5, so that the alpha test cuts the wall away.
 */
function sweep(
  { frames, isTube, reach }: Branch,
  depthAt: (point: THREE.Vector3) => number,
): THREE.BufferGeometry {
  const sides = isTube ? TUBE_SIDES : RIBBON_STRIPS;
  const [positions, normals, uvs, colours, corners]: number[][] = [[], [], [], [], []];
  frames.forEach(({ position, tangent, up, distance }, i) => {
    const right = tangent.clone().cross(up);
    for (let side = 0; side <= sides; side++) {
      const fraction = side / sides;
      const normal = up.clone().applyAxisAngle(tangent, isTube ? 2 * Math.PI * fraction : 0);
      const point = position
        .clone()
        .addScaledVector(isTube ? normal : right, reach * (isTube ? 1 : 2 * fraction - 1));
      colours.push(1, 1, 1, THREE.MathUtils.clamp(0.5 - depthAt(point) / 6, 0, 1));
      positions.push(...point.sub(frames[0].position));
      normals.push(...normal);
      uvs.push(fraction * (isTube ? TUBE_PANELS : 1), distance / STRIPE_METRES);
      if (i > 0 && side > 0) {
        const [here, behind] = [i * (sides + 1) + side, (i - 1) * (sides + 1) + side];
        corners.push(behind - 1, behind, here, behind - 1, here, here - 1);
      }
    }
  });
  return new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("normal", new THREE.Float32BufferAttribute(normals, 3))
    .setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2))
    .setAttribute("color", new THREE.Float32BufferAttribute(colours, 4))
    .setIndex(corners);
}

/** A mesh for each branch, in the field's own axes. */
export function trackMeshes(branches: Branch[]): THREE.Mesh[] {
  const interiors =
    branches.length > 1 && branches[0].isTube ? new TubeInteriors(branches) : undefined;
  return branches.map((branch, i) => {
    const geometry = sweep(branch, (point) => interiors?.depth(point, i) ?? -Infinity);
    // Where ribbons overlap, the polygon offset makes the earlier one show.
    const behind = { polygonOffset: true, polygonOffsetFactor: Math.min(i, 8) };
    const material = branch.isTube
      ? materials.tube
      : Object.assign(materials.ribbon.clone(), behind);
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.copy(branch.frames[0].position);
    [mesh.castShadow, mesh.receiveShadow] = [!branch.isTube, true];
    return mesh;
  });
}
