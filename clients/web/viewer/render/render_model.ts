// Turns a look into a render model: the instance batches and transforms that draw it.
import * as THREE from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Mesh, Vec3 } from "../../src/index.js";
import type { Look } from "../../src/jounce/v1/scene_pb.js";
import { type InstanceBatch, type InstanceBatches, WHITE } from "./instance_batches.js";
import { materials } from "./materials.js";
import { type Arch, car, hoverCar, type VehicleModel, truck, wheel } from "./vehicle_models.js";

const ZERO = new THREE.Vector3();
/** Smoothing the normals of a larger mesh would stall the page. */
const MAX_SMOOTHED_TRIANGLES = 50000;
const PROP_COLOURS = ["#e8b23a", "#e2574c", "#4aa3df", "#f08a3c", "#9b7fd4", "#3fbfa0"].map(
  (name) => new THREE.Color(name),
);
const [WOOD, CONCRETE] = [new THREE.Color("#d9a05b"), new THREE.Color("#b9bec6")];

export interface Part {
  batch: InstanceBatch;
  /** The part's transform in the model's axes. */
  matrix: THREE.Matrix4;
  /** If this is undefined, the part has the vehicle's paint colour. */
  colour?: THREE.Color;
}

export interface RenderModel {
  look: Look;
  parts: Part[];
  wheel?: InstanceBatch;
  /** The id of the look's mesh, and the mesh's transform in the model's axes. */
  mesh?: { id: string; matrix: THREE.Matrix4 };
  /** The parts of the particle overlay, set once they have been requested. */
  particles?: Part[];
  /** About half of the model's longest side. */
  radius: number;
}

function transformOf(position: Vec3, { x, y, z }: Vec3): THREE.Matrix4 {
  return new THREE.Matrix4().makeScale(x, y, z).setPosition(position.x, position.y, position.z);
}

function uniformScale(size: number): Vec3 {
  return { x: size, y: size, z: size };
}

function colourOf(look: Look): THREE.Color | undefined {
  if (look.model) {
    return undefined;
  }
  return look.static ? CONCRETE : PROP_COLOURS[look.look % PROP_COLOURS.length];
}

function archesOf({ wheels, shapeOrigin }: Look, size: Vec3): Arch[] {
  const arches = wheels.map(({ hub, radius, travel }) => ({
    y: ((hub?.y ?? 0) - (shapeOrigin?.y ?? 0) - 0.7 * travel) / size.y,
    z: ((hub?.z ?? 0) - (shapeOrigin?.z ?? 0)) / size.z,
    height: (1.25 * radius) / size.y,
    length: (1.3 * radius) / size.z,
  }));
  return arches.sort((a, b) => a.z - b.z);
}

function vehicleParts(batches: InstanceBatches, look: Look, size: Vec3): Part[] {
  const arches = archesOf(look, size);
  const make = arches.length === 0 ? hoverCar : arches.length > 4 || size.z > 5.5 ? truck : car;
  const name = make === car ? JSON.stringify(arches) : make === truck ? "truck" : "hover";
  const matrix = transformOf(look.shapeOrigin ?? ZERO, size);
  let model: VehicleModel | undefined;
  return (["paint", "trim", "glass", "lamp"] as const).map((piece) => ({
    batch: batches.get(`${piece} ${name}`, materials[piece], () => (model ??= make(arches))[piece]),
    matrix,
    colour: piece === "paint" ? undefined : WHITE,
  }));
}

function boxPart(batches: InstanceBatches, look: Look, size: Vec3): Part {
  const isCrate = !look.static && !look.kinematic;
  const kind = isCrate ? "crate" : "plain";
  const batch = batches.get(`${kind} box`, materials[kind], () => new THREE.BoxGeometry());
  return { batch, matrix: transformOf(ZERO, size), colour: isCrate ? WOOD : colourOf(look) };
}

/** Capsules of any proportions share two batches. */
function capsuleParts(
  batches: InstanceBatches,
  look: Look,
  radius: number,
  height: number,
): Part[] {
  const [colour, length] = [colourOf(look), height - 2 * radius];
  const end = batches.get("end", materials.plain, () => new THREE.SphereGeometry(1, 16, 10));
  const shaft = (): THREE.BufferGeometry => new THREE.CylinderGeometry(1, 1, 1, 16, 1, true);
  const origin = look.shapeOrigin ?? ZERO;
  const matrix = transformOf(origin, { x: radius, y: length, z: radius });
  return [
    { batch: batches.get("shaft", materials.plain, shaft), matrix, colour },
    ...[length / 2, -length / 2].map((y) => ({
      batch: end,
      matrix: transformOf({ ...origin, y: origin.y + y }, uniformScale(radius)),
      colour,
    })),
  ];
}

function meshModel(
  batches: InstanceBatches,
  look: Look,
  id: string,
  mesh: Required<Mesh>,
): RenderModel {
  const isSmooth = mesh.triangles.length <= 3 * MAX_SMOOTHED_TRIANGLES;
  const batch = batches.get(id, isSmooth ? materials.mesh : materials.facets, () => {
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(mesh.vertices, 3))
      .setIndex(new THREE.BufferAttribute(mesh.triangles, 1));
    return isSmooth ? toCreasedNormals(geometry, 0.6) : geometry;
  });
  const matrix = transformOf(look.shapeOrigin ?? ZERO, uniformScale(look.scale));
  const size = new THREE.Box3().setFromArray(mesh.vertices).getSize(new THREE.Vector3());
  const shifted = matrix.clone().multiply(transformOf(mesh.offset, uniformScale(1)));
  const parts = [{ batch, matrix: shifted, colour: colourOf(look) }];
  return { look, parts, mesh: { id, matrix }, radius: (look.scale * Math.max(...size)) / 2 };
}

function hullModel(batches: InstanceBatches, look: Look, mesh?: Required<Mesh>): RenderModel {
  const shape = look.shape?.kind;
  switch (shape?.case) {
    case "box": {
      const size = shape.value;
      const parts = look.model ? vehicleParts(batches, look, size) : [boxPart(batches, look, size)];
      return { look, parts, radius: Math.max(size.x, size.y, size.z) / 2 };
    }
    case "sphere": {
      const { radius } = shape.value;
      const batch = batches.get("ball", materials.ball, () => new THREE.SphereGeometry(1, 24, 14));
      const matrix = transformOf(look.shapeOrigin ?? ZERO, uniformScale(radius));
      return { look, parts: [{ batch, matrix, colour: colourOf(look) }], radius };
    }
    case "capsule": {
      const { radius, height } = shape.value;
      return { look, parts: capsuleParts(batches, look, radius, height), radius: height / 2 };
    }
    case "cylinder": {
      const { radius, height } = shape.value;
      const batch = batches.get(
        "cylinder",
        materials.plain,
        () => new THREE.CylinderGeometry(1, 1, 1, 24),
      );
      const matrix = transformOf(look.shapeOrigin ?? ZERO, { x: radius, y: height, z: radius });
      return {
        look,
        parts: [{ batch, matrix, colour: colourOf(look) }],
        radius: Math.max(radius, height / 2),
      };
    }
    default:
      return shape?.case === "mesh" && mesh
        ? meshModel(batches, look, shape.value, mesh)
        : { look, parts: [], radius: 1 };
  }
}

/** `mesh` is required if the look's shape is a mesh. */
export function makeRenderModel(
  batches: InstanceBatches,
  look: Look,
  mesh?: Required<Mesh>,
): RenderModel {
  const renderModel = hullModel(batches, look, mesh);
  renderModel.wheel =
    look.wheels.length > 0 ? batches.get("wheel", materials.trim, wheel) : undefined;
  return renderModel;
}
