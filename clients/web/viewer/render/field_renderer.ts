// Draws a scene's fields, where they are at any tick.
import * as THREE from "three";
import type { World } from "../src/index.js";
import type { Field } from "../src/jounce/v1/field_pb.js";
import type { Scene } from "../src/jounce/v1/scene_pb.js";
import { turn } from "../src/space.js";
import { Batches } from "./batches.js";
import { materials } from "./materials.js";
import { type Branch, branchesOf, trackMeshes } from "./track.js";

const ZERO = new THREE.Vector3();
/** An endless floor is drawn so far around the camera, with a line every `GRID` metres. */
const [FLOOR_METRES, GRID] = [8000, 10];
/** Of a repeating field, the copies nearest to the camera. */
const MOST_COPIES = 1400;

interface Shown {
  definition: Field;
  branches: Branch[];
  /** It has the field's pose, and holds a track's meshes. */
  group: THREE.Group;
}

function floorGeometry(): THREE.BufferGeometry {
  const geometry = new THREE.PlaneGeometry(FLOOR_METRES, FLOOR_METRES, 16, 16).rotateX(
    -Math.PI / 2,
  );
  const { array } = geometry.attributes.uv;
  array.set(array.map((share) => (share * FLOOR_METRES) / GRID));
  return geometry;
}

const SOLIDS = {
  box: () => new THREE.BoxGeometry(),
  sphere: () => gridded(new THREE.SphereGeometry(1, 48, 32), 24, 12),
  cylinder: () => gridded(new THREE.CylinderGeometry(1, 1, 1, 48), 16, 4),
};

function gridded(
  geometry: THREE.BufferGeometry,
  across: number,
  along: number,
): THREE.BufferGeometry {
  (geometry.attributes.uv as THREE.BufferAttribute).applyMatrix3(
    new THREE.Matrix3().makeScale(across, along),
  );
  return geometry;
}

function solidOf({ kind }: Field): [keyof typeof SOLIDS, THREE.Vector3] | undefined {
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

/** The places of a field's copies, in its own axes. */
function copiesOf({ repeat }: Field, eye: THREE.Vector3): THREE.Vector3[] {
  const axes = (["x", "y", "z"] as const).filter((axis) => repeat?.spacing?.[axis]);
  const most = Math.floor(Math.min(MOST_COPIES ** (1 / axes.length), 200));
  let places = [ZERO];
  for (const axis of axes) {
    const [spacing, count] = [repeat?.spacing?.[axis] ?? 0, repeat?.count?.[axis] ?? 0];
    const length = Math.min(count || most, most);
    const nearest = Math.round(eye[axis] / spacing - length / 2);
    const first = count ? THREE.MathUtils.clamp(nearest, 0, count - length) : nearest;
    places = places.flatMap((place) =>
      Array.from({ length }, (_, i) =>
        Object.assign(place.clone(), { [axis]: (first + i) * spacing }),
      ),
    );
  }
  return places;
}

export class Fields {
  readonly group = new THREE.Group();
  readonly #batches = new Batches();
  readonly #shown = new Map<number, Shown>();
  #tick = 0;

  constructor(readonly tickRate: number) {
    this.group.add(this.#batches.group);
  }

  get isEmpty(): boolean {
    return this.#shown.size === 0;
  }

  /** The operator's functions have no shape that a client could know. */
  get hasFunction(): boolean {
    return [...this.#shown.values()].some(({ definition }) => definition.kind.case === "function");
  }

  /** A pose in the world, just off the start of the first track or over the first floor. */
  get start(): THREE.Matrix4 | undefined {
    for (const { branches, definition, group } of this.#shown.values()) {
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
      if (asset && !this.#shown.has(field)) {
        added.set(field, branchesOf(await world.track(asset, { signal })));
      }
    }
    this.#keep(new Set(scene.fields.map(({ field }) => field)));
    this.#tick = Number(scene.tick);
    for (const { field, definition } of scene.fields) {
      if (definition) {
        const shown = this.#shown.get(field) ?? this.#add(definition, added.get(field) ?? []);
        this.#shown.set(field, Object.assign(shown, { definition }));
        this.#pose(shown, 0);
      }
    }
  }

  update(tick: number, eye: THREE.Vector3): void {
    this.#batches.clear(eye);
    for (const shown of this.#shown.values()) {
      this.#pose(shown, (tick - this.#tick) / this.tickRate);
      const { matrix } = shown.group;
      this.#drawSolid(shown.definition, matrix, eye.clone().applyMatrix4(matrix.clone().invert()));
    }
  }

  dispose(): void {
    this.#keep(new Set());
    this.#batches.keep(new Set());
  }

  #add(definition: Field, branches: Branch[]): Shown {
    const group = new THREE.Group();
    trackMeshes(branches).forEach((mesh) => group.add(mesh));
    this.group.add(group);
    return { definition, branches, group };
  }

  #keep(wanted: Set<number>): void {
    for (const [id, { group }] of this.#shown) {
      if (!wanted.has(id)) {
        group
          .removeFromParent()
          .children.forEach((mesh) => (mesh as THREE.Mesh).geometry.dispose());
        this.#shown.delete(id);
      }
    }
  }

  #pose({ definition, group }: Shown, seconds: number): void {
    const { position = ZERO, velocity = ZERO, angularVelocity = ZERO } = definition;
    const { x, y, z, w } = turn(
      definition.orientation ?? new THREE.Quaternion(),
      angularVelocity,
      seconds,
    );
    group.position.copy(position).addScaledVector(velocity, seconds);
    group.quaternion.set(x, y, z, w);
    group.updateMatrix();
  }

  /** `eye` is in the field's own axes. */
  #drawSolid(field: Field, pose: THREE.Matrix4, eye: THREE.Vector3): void {
    const matrix = new THREE.Matrix4();
    const solid = solidOf(field);
    if (field.kind.case === "floor") {
      const middle = eye
        .divideScalar(GRID)
        .round()
        .multiplyScalar(GRID)
        .setY(field.kind.value.height);
      const batch = this.#batches.get("floor", materials.field, floorGeometry);
      batch.add(matrix.setPosition(middle).premultiply(pose));
    } else if (solid) {
      const [[name, size], side] = [solid, field.hollow ? "hollow" : "field"] as const;
      const batch = this.#batches.get(`${side} ${name}`, materials[side], SOLIDS[name]);
      for (const place of copiesOf(field, eye)) {
        batch.add(matrix.makeScale(size.x, size.y, size.z).setPosition(place).premultiply(pose));
      }
    }
  }
}
