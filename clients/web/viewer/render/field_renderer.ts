// Draws a scene's fields, in their poses at any tick.
import * as THREE from "three";
import type { World } from "../../src/index.js";
import type { Field } from "../../src/jounce/v1/field_pb.js";
import type { Scene } from "../../src/jounce/v1/scene_pb.js";
import { integrateRotation } from "../../src/space.js";
import { InstanceBatches } from "./instance_batches.js";
import { materials } from "./materials.js";
import { type Branch, branchesOf, trackMeshes } from "./track_mesh.js";

const ZERO = new THREE.Vector3();
/** An endless floor is drawn as a square around the camera, with a line every `GRID` metres. */
const [FLOOR_METRES, GRID] = [8000, 10];
/** Of a repeating field, only this many copies are drawn, those nearest to the camera. */
const MAX_COPIES = 1400;

interface DrawnField {
  definition: Field;
  branches: Branch[];
  /** Has the field's pose, and holds a track's meshes. */
  group: THREE.Group;
}

function floorGeometry(): THREE.BufferGeometry {
  const geometry = new THREE.PlaneGeometry(FLOOR_METRES, FLOOR_METRES, 16, 16).rotateX(
    -Math.PI / 2,
  );
  const { array } = geometry.attributes.uv;
  array.set(array.map((fraction) => (fraction * FLOOR_METRES) / GRID));
  return geometry;
}

const PRIMITIVES = {
  box: () => new THREE.BoxGeometry(),
  sphere: () => scaleUvs(new THREE.SphereGeometry(1, 48, 32), 24, 12),
  cylinder: () => scaleUvs(new THREE.CylinderGeometry(1, 1, 1, 48), 16, 4),
};

function scaleUvs(
  geometry: THREE.BufferGeometry,
  across: number,
  along: number,
): THREE.BufferGeometry {
  (geometry.attributes.uv as THREE.BufferAttribute).applyMatrix3(
    new THREE.Matrix3().makeScale(across, along),
  );
  return geometry;
}

function primitiveOf({ kind }: Field): [keyof typeof PRIMITIVES, THREE.Vector3] | undefined {
  switch (kind.case) {
    case "panel":
      return ["box", new THREE.Vector3(kind.value.width, 0.02, kind.value.length)];
    case "box":
      return ["box", new THREE.Vector3().copy(kind.value)];
    case "sphere":
      return ["sphere", new THREE.Vector3().setScalar(kind.value.radius)];
    case "cylinder":
      return [
        "cylinder",
        new THREE.Vector3(kind.value.radius, kind.value.height, kind.value.radius),
      ];
  }
}

/** Returns the offsets of a repeating field's copies, in the field's own axes. */
function copiesOf({ repeat }: Field, eye: THREE.Vector3): THREE.Vector3[] {
  const axes = (["x", "y", "z"] as const).filter((axis) => repeat?.spacing?.[axis]);
  const maxPerAxis = Math.floor(Math.min(MAX_COPIES ** (1 / axes.length), 200));
  let offsets = [ZERO];
  for (const axis of axes) {
    const [spacing, count] = [repeat?.spacing?.[axis] ?? 0, repeat?.count?.[axis] ?? 0];
    const length = Math.min(count || maxPerAxis, maxPerAxis);
    const nearest = Math.round(eye[axis] / spacing - length / 2);
    const first = count ? THREE.MathUtils.clamp(nearest, 0, count - length) : nearest;
    offsets = offsets.flatMap((offset) =>
      Array.from({ length }, (_, i) =>
        Object.assign(offset.clone(), { [axis]: (first + i) * spacing }),
      ),
    );
  }
  return offsets;
}

export class FieldRenderer {
  readonly group = new THREE.Group();
  readonly #batches = new InstanceBatches();
  readonly #drawn = new Map<number, DrawnField>();
  #tick = 0;

  constructor(readonly tickRate: number) {
    this.group.add(this.#batches.group);
  }

  get isEmpty(): boolean {
    return this.#drawn.size === 0;
  }

  /** Whether there is a function field. Clients do not know the shape of those. */
  get hasFunction(): boolean {
    return [...this.#drawn.values()].some(({ definition }) => definition.kind.case === "function");
  }

  /** A pose to spawn at: just after the start of the first track, or above the first floor. */
  get spawnPose(): THREE.Matrix4 | undefined {
    for (const { branches, definition, group } of this.#drawn.values()) {
      const pose = new THREE.Matrix4();
      if (branches.length > 0) {
        const [{ frames, isTube, reach }] = branches;
        const { position, tangent, up } = frames[Math.min(3, frames.length - 1)];
        pose.makeBasis(up.clone().cross(tangent), up, tangent);
        pose.setPosition(position.clone().addScaledVector(up, 1.5 - (isTube ? reach : 0)));
        return pose.premultiply(group.matrix);
      } else if (definition.kind.case === "floor") {
        return pose.setPosition(0, definition.kind.value.height + 1.5, 0).premultiply(group.matrix);
      }
    }
  }

  async load(world: World, scene: Scene, signal: AbortSignal): Promise<void> {
    const added = new Map<number, Branch[]>();
    for (const { field, asset } of scene.fields) {
      if (asset && !this.#drawn.has(field)) {
        added.set(field, branchesOf(await world.track(asset, { signal })));
      }
    }
    this.#retainOnly(new Set(scene.fields.map(({ field }) => field)));
    this.#tick = Number(scene.tick);
    for (const { field, definition } of scene.fields) {
      if (definition) {
        const drawn = this.#drawn.get(field) ?? this.#add(definition, added.get(field) ?? []);
        this.#drawn.set(field, Object.assign(drawn, { definition }));
        this.#pose(drawn, 0);
      }
    }
  }

  update(tick: number, eye: THREE.Vector3): void {
    this.#batches.clear(eye);
    for (const drawn of this.#drawn.values()) {
      this.#pose(drawn, (tick - this.#tick) / this.tickRate);
      const { matrix } = drawn.group;
      this.#drawPrimitive(
        drawn.definition,
        matrix,
        eye.clone().applyMatrix4(matrix.clone().invert()),
      );
    }
  }

  dispose(): void {
    this.#retainOnly(new Set());
    this.#batches.retainOnly(new Set());
  }

  #add(definition: Field, branches: Branch[]): DrawnField {
    const group = new THREE.Group();
    trackMeshes(branches).forEach((mesh) => group.add(mesh));
    this.group.add(group);
    return { definition, branches, group };
  }

  #retainOnly(wanted: Set<number>): void {
    for (const [id, { group }] of this.#drawn) {
      if (!wanted.has(id)) {
        group
          .removeFromParent()
          .children.forEach((mesh) => (mesh as THREE.Mesh).geometry.dispose());
        this.#drawn.delete(id);
      }
    }
  }

  #pose({ definition, group }: DrawnField, seconds: number): void {
    const { position = ZERO, velocity = ZERO, angularVelocity = ZERO } = definition;
    const { x, y, z, w } = integrateRotation(
      definition.orientation ?? new THREE.Quaternion(),
      angularVelocity,
      seconds,
    );
    group.position.copy(position).addScaledVector(velocity, seconds);
    group.quaternion.set(x, y, z, w);
    group.updateMatrix();
  }

  /** `eye` is in the field's own axes. */
  #drawPrimitive(field: Field, pose: THREE.Matrix4, eye: THREE.Vector3): void {
    const matrix = new THREE.Matrix4();
    const primitive = primitiveOf(field);
    if (field.kind.case === "floor") {
      const middle = eye
        .divideScalar(GRID)
        .round()
        .multiplyScalar(GRID)
        .setY(field.kind.value.height);
      const batch = this.#batches.get("floor", materials.field, floorGeometry);
      batch.add(matrix.setPosition(middle).premultiply(pose));
    } else if (primitive) {
      const [[name, size], side] = [primitive, field.hollow ? "hollow" : "field"] as const;
      const batch = this.#batches.get(`${side} ${name}`, materials[side], PRIMITIVES[name]);
      for (const offset of copiesOf(field, eye)) {
        batch.add(matrix.makeScale(size.x, size.y, size.z).setPosition(offset).premultiply(pose));
      }
    }
  }
}
