// Turns a look into the batches that draw it.
import * as THREE from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import type { Mesh, Vec3 } from "../src/index.js";
import type { Look } from "../src/jounce/v1/scene_pb.js";
import { type Batch, type Batches, WHITE } from "./batches.js";
import { materials } from "./materials.js";
import { type Arch, car, hoverCar, type Model, truck, wheel } from "./models.js";

const ZERO = new THREE.Vector3();
/** Smoothing a larger mesh would hold up the page. */
const MOST_SMOOTHED_TRIANGLES = 50000;
const PROP_COLOURS = ["#e8b23a", "#e2574c", "#4aa3df", "#f08a3c", "#9b7fd4", "#3fbfa0"].map(
  (name) => new THREE.Color(name),
);
const [WOOD, CONCRETE] = [new THREE.Color("#d9a05b"), new THREE.Color("#b9bec6")];

export interface Part {
  batch: Batch;
  /** In the model's axes. */
  matrix: THREE.Matrix4;
  /** With none it has the vehicle's paint. */
  colour?: THREE.Color;
}

export interface Outfit {
  look: Look;
  parts: Part[];
  wheel?: Batch;
  /** The id of its mesh, and where that is in the model. */
  mesh?: { id: string; matrix: THREE.Matrix4 };
  /** Once they have been asked for. */
  particles?: Part[];
  /** About half its longest side. */
  radius: number;
}

function placed(place: Vec3, { x, y, z }: Vec3): THREE.Matrix4 {
  return new THREE.Matrix4().makeScale(x, y, z).setPosition(place.x, place.y, place.z);
}

function evenly(size: number): Vec3 {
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

function vehicleParts(batches: Batches, look: Look, size: Vec3): Part[] {
  const arches = archesOf(look, size);
  const make = arches.length === 0 ? hoverCar : arches.length > 4 || size.z > 5.5 ? truck : car;
  const name = make === car ? JSON.stringify(arches) : make === truck ? "truck" : "hover";
  const matrix = placed(look.shapeOrigin ?? ZERO, size);
  let model: Model | undefined;
  return (["paint", "trim", "glass", "lamp"] as const).map((piece) => ({
    batch: batches.get(`${piece} ${name}`, materials[piece], () => (model ??= make(arches))[piece]),
    matrix,
    colour: piece === "paint" ? undefined : WHITE,
  }));
}

function boxPart(batches: Batches, look: Look, size: Vec3): Part {
  const isCrate = !look.static && !look.kinematic;
  const kind = isCrate ? "crate" : "plain";
  const batch = batches.get(`${kind} box`, materials[kind], () => new THREE.BoxGeometry());
  return { batch, matrix: placed(ZERO, size), colour: isCrate ? WOOD : colourOf(look) };
}

/** Capsules of any proportions share two batches. */
function capsuleParts(batches: Batches, look: Look, radius: number, height: number): Part[] {
  const [colour, length] = [colourOf(look), height - 2 * radius];
  const end = batches.get("end", materials.plain, () => new THREE.SphereGeometry(1, 16, 10));
  const shaft = (): THREE.BufferGeometry => new THREE.CylinderGeometry(1, 1, 1, 16, 1, true);
  const matrix = placed(ZERO, { x: radius, y: length, z: radius });
  return [
    { batch: batches.get("shaft", materials.plain, shaft), matrix, colour },
    ...[length / 2, -length / 2].map((y) => ({
      batch: end,
      matrix: placed({ x: 0, y, z: 0 }, evenly(radius)),
      colour,
    })),
  ];
}

function meshOutfit(batches: Batches, look: Look, id: string, mesh: Required<Mesh>): Outfit {
  const isSmooth = mesh.triangles.length <= 3 * MOST_SMOOTHED_TRIANGLES;
  const batch = batches.get(id, isSmooth ? materials.mesh : materials.facets, () => {
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(mesh.vertices, 3))
      .setIndex(new THREE.BufferAttribute(mesh.triangles, 1));
    return isSmooth ? toCreasedNormals(geometry, 0.6) : geometry;
  });
  const matrix = placed(look.shapeOrigin ?? ZERO, evenly(look.scale));
  const size = new THREE.Box3().setFromArray(mesh.vertices).getSize(new THREE.Vector3());
  const shifted = matrix.clone().multiply(placed(mesh.offset, evenly(1)));
  const parts = [{ batch, matrix: shifted, colour: colourOf(look) }];
  return { look, parts, mesh: { id, matrix }, radius: (look.scale * Math.max(...size)) / 2 };
}

function hullOutfit(batches: Batches, look: Look, mesh?: Required<Mesh>): Outfit {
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
      const matrix = placed(ZERO, evenly(radius));
      return { look, parts: [{ batch, matrix, colour: colourOf(look) }], radius };
    }
    case "capsule": {
      const { radius, height } = shape.value;
      return { look, parts: capsuleParts(batches, look, radius, height), radius: height / 2 };
    }
    default:
      return shape?.case === "mesh" && mesh
        ? meshOutfit(batches, look, shape.value, mesh)
        : { look, parts: [], radius: 1 };
  }
}

/** `mesh` is that of the look's shape, if it has one. */
export function makeOutfit(batches: Batches, look: Look, mesh?: Required<Mesh>): Outfit {
  const outfit = hullOutfit(batches, look, mesh);
  outfit.wheel = look.wheels.length > 0 ? batches.get("wheel", materials.trim, wheel) : undefined;
  return outfit;
}
