// The procedural models for vehicles whose hull is a box. Each model fills a unit cube.
import * as THREE from "three";
import { mergeGeometries, toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

type Geometry = THREE.BufferGeometry;
type Triple = [number, number, number];

export type VehicleModel = Record<"paint" | "trim" | "glass" | "lamp", Geometry>;

/** An elliptical cut-out for a wheel, in fractions of the hull's height and length. */
export interface Arch {
  y: number;
  z: number;
  height: number;
  length: number;
}

const [BLACK, STEEL, GLASS, WHITE] = ["#1b1e24", "#c9ced6", "#1a2838", "#ffffff"];
const [HEADLAMP, TAIL_LAMP, JET] = ["#fff6dc", "#ff2a1c", "#63e6ff"];

function withColour(geometry: Geometry, colour: string): Geometry {
  const plain = geometry.index ? geometry.toNonIndexed() : geometry;
  const colours = new THREE.BufferAttribute(new Float32Array(plain.attributes.position.array), 3);
  const { r, g, b } = new THREE.Color(colour);
  for (let i = 0; i < colours.count; i++) {
    colours.setXYZ(i, r, g, b);
  }
  return plain.deleteAttribute("uv").setAttribute("color", colours);
}

function box(size: Triple, position: Triple, colour: string): Geometry {
  return withColour(new THREE.BoxGeometry(...size).translate(...position), colour);
}

/** A cylinder or cone along Z. */
function cylinder(
  front: number,
  back: number,
  length: number,
  at: Triple,
  colour: string,
): Geometry {
  const geometry = new THREE.CylinderGeometry(front, back, length, 14).rotateX(Math.PI / 2);
  return withColour(geometry.translate(...at), colour);
}

function mirrored(make: (side: number) => Geometry): Geometry[] {
  return [make(1), make(-1)];
}

/** Makes a side profile from alternating z and y coordinates. */
function outline(...numbers: number[]): THREE.Shape {
  const points = Array.from({ length: numbers.length / 2 }, (_, i) =>
    new THREE.Vector2().fromArray(numbers, 2 * i),
  );
  return new THREE.Shape(points);
}

/** Extrudes a side profile to the width that `widthAt` gives at each point. */
function extrude(
  side: THREE.Shape,
  widthAt: (y: number, z: number) => number,
  colour: string,
  bevel = 0.05,
): Geometry {
  const bevelThickness = bevel * 1.2;
  const geometry = new THREE.ExtrudeGeometry(side, {
    depth: 1 - 2 * bevelThickness,
    bevelThickness,
    bevelSize: bevel,
    bevelOffset: -bevel,
    bevelSegments: 2,
    curveSegments: 5,
  });
  const { position } = geometry
    .translate(0, 0, bevelThickness - 0.5)
    .rotateY(-Math.PI / 2).attributes;
  for (let i = 0; i < position.count; i++) {
    position.setX(i, position.getX(i) * widthAt(position.getY(i), position.getZ(i)));
  }
  return withColour(toCreasedNormals(geometry, 0.5), colour);
}

function assemble([x, y, z]: Triple, parts: Record<keyof VehicleModel, Geometry[]>): VehicleModel {
  const merged = (list: Geometry[]): Geometry => mergeGeometries(list).scale(1 / x, 1 / y, 1 / z);
  const { paint, trim, glass, lamp } = parts;
  return { paint: merged(paint), trim: merged(trim), glass: merged(glass), lamp: merged(lamp) };
}

/** The arches go from back to front. Those that do not fit are left out. */
function carSide(arches: Arch[]): THREE.Shape {
  const sill = -0.52;
  const side = outline(2, sill + 0.08, 2, -0.14, 1.86, 0.02, 1.4, 0.12, 0.8, 0.16, -1.5, 0.18);
  side
    .lineTo(-1.94, 0.15)
    .lineTo(-2, -0.1)
    .lineTo(-1.96, sill + 0.08);
  let reached = -1.92;
  for (const { y, z, height, length } of arches) {
    const rise = Math.min(y + height, 0) - sill;
    if (rise > 0.05 && 4 * (z - length) > reached && 4 * (z + length) < 1.92) {
      side.absellipse(4 * z, sill, 4 * length, rise, Math.PI, 0, true);
      reached = 4 * (z + length);
    }
  }
  return side;
}

export function car(arches: Arch[]): VehicleModel {
  const cabinWidth = (y: number): number => 1.62 - 0.85 * (y - 0.14);
  const pillar = (side: number, shape: THREE.Shape): Geometry => {
    const geometry = extrude(shape, () => 0.07, WHITE, 0.01);
    const { position } = geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      position.setX(i, position.getX(i) + side * (cabinWidth(position.getY(i)) / 2 - 0.02));
    }
    return geometry;
  };
  const roof = outline(0.3, 0.5, 0.18, 0.57, -0.4, 0.59, -0.98, 0.56, -1.1, 0.5);
  return assemble([1.8, 1, 4], {
    paint: [
      extrude(carSide(arches), (_, z) => 1.8 - 0.5 * Math.max(Math.abs(z) - 1.7, 0), WHITE),
      extrude(roof, () => 1.36, WHITE, 0.025),
      ...mirrored((side) => pillar(side, outline(0.97, 0.13, 0.28, 0.53, 0.17, 0.53, 0.85, 0.13))),
      ...mirrored((side) =>
        pillar(side, outline(-1.3, 0.15, -0.86, 0.53, -1.08, 0.53, -1.66, 0.15)),
      ),
      ...mirrored((side) => box([0.16, 0.08, 0.07], [side * 0.9, 0.23, 0.66], WHITE)),
    ],
    glass: [
      extrude(outline(0.96, 0.13, 0.26, 0.53, -1.06, 0.53, -1.64, 0.15), cabinWidth, GLASS, 0.01),
    ],
    trim: [
      box([1.3, 0.46, 3.7], [0, -0.32, 0], BLACK),
      box([1.66, 0.15, 0.22], [0, -0.44, 1.93], BLACK),
      box([1.66, 0.2, 0.22], [0, -0.42, -1.92], BLACK),
      box([0.7, 0.14, 0.06], [0, -0.24, 1.985], BLACK),
      box([0.5, 0.06, 0.5], [0, 0.15, 1.2], BLACK),
      box([1.5, 0.16, 0.06], [0, -0.04, -1.975], BLACK),
      box([0.42, 0.11, 0.03], [0, -0.23, -1.99], STEEL),
      box([1.72, 0.035, 0.32], [0, 0.43, -1.84], BLACK),
      ...mirrored((side) => box([0.04, 0.28, 0.14], [side * 0.52, 0.29, -1.8], BLACK)),
      ...mirrored((side) => box([0.03, 0.14, 0.36], [side * 0.87, 0.44, -1.84], BLACK)),
      ...mirrored((side) => box([0.1, 0.09, 1.7], [side * 0.86, -0.5, 0], BLACK)),
      ...mirrored((side) => box([0.14, 0.012, 1.1], [side * 0.13, 0.587, -0.4], WHITE)),
      ...mirrored((side) => cylinder(0.055, 0.055, 0.2, [side * 0.5, -0.44, -1.98], STEEL)),
    ],
    lamp: [
      ...mirrored((side) => box([0.34, 0.1, 0.06], [side * 0.56, -0.2, 1.985], HEADLAMP)),
      ...mirrored((side) => box([0.46, 0.08, 0.06], [side * 0.48, -0.04, -1.99], TAIL_LAMP)),
    ],
  });
}

export function truck(): VehicleModel {
  const cab = outline(3.25, -0.5, 3.25, 0.1, 2.95, 0.9, 1.45, 0.9, 1.45, -0.5);
  const windows = outline(3.25, 0.16, 3.03, 0.76, 2.1, 0.76, 2.1, 0.16);
  return assemble([2.4, 1.8, 6.5], {
    paint: [
      extrude(cab, () => 2.36, WHITE, 0.06),
      ...mirrored((side) => box([0.02, 0.26, 4.5], [side * 1.2, 0.1, -0.97], WHITE)),
    ],
    glass: [extrude(windows, () => 2.38, GLASS, 0.01)],
    trim: [
      extrude(outline(1.3, -0.3, 1.3, 0.9, -3.25, 0.9, -3.25, -0.3), () => 2.4, "#eef0f2", 0.02),
      box([1.5, 0.6, 6.3], [0, -0.6, 0], BLACK),
      box([2.4, 0.36, 0.3], [0, -0.68, 3.14], BLACK),
      box([2.3, 0.22, 0.15], [0, -0.55, -3.18], BLACK),
      box([1.2, 0.36, 0.06], [0, -0.2, 3.25], BLACK),
      ...mirrored((side) => cylinder(0.26, 0.26, 1.1, [side * 0.9, -0.62, 0.8], STEEL)),
    ],
    lamp: [
      ...mirrored((side) => box([0.34, 0.16, 0.06], [side * 0.86, -0.28, 3.25], HEADLAMP)),
      ...mirrored((side) => box([0.3, 0.12, 0.06], [side * 0.9, -0.55, -3.25], TAIL_LAMP)),
    ],
  });
}

export function hoverCar(): VehicleModel {
  const hull = outline(2, -0.2, 1.9, -0.1, 0.5, 0.14, -1.6, 0.2, -1.8, -0.2, -1.2, -0.32, 1, -0.32);
  const pod = outline(1.1, -0.24, 0, 0.04, -1.85, 0.1, -1.85, -0.3, 0.4, -0.33);
  const canopy = outline(0.95, 0.02, 0.2, 0.35, -0.5, 0.37, -1.3, 0.15);
  const fin = outline(-0.95, 0.05, -1.75, 0.55, -2, 0.55, -1.8, 0.05);
  const podWidth = (_: number, z: number): number => 0.4 - 0.1 * z;
  return assemble([2, 0.7, 4], {
    paint: [
      extrude(hull, (_, z) => 0.8 - 0.22 * z, WHITE),
      ...mirrored((side) => extrude(pod, podWidth, WHITE).translate(side * 0.74, 0, 0)),
    ],
    glass: [extrude(canopy, (y, z) => 0.75 - 0.7 * y - 0.12 * z, GLASS, 0.04)],
    trim: [
      box([1.5, 0.1, 1.7], [0, -0.18, -0.7], BLACK),
      ...mirrored((side) => extrude(fin, () => 0.06, WHITE, 0.01).translate(side * 0.78, 0, 0)),
      ...mirrored((side) => cylinder(0.2, 0.17, 0.3, [side * 0.74, -0.1, -1.86], BLACK)),
      cylinder(0.22, 0.19, 0.4, [0, -0.04, -1.72], BLACK),
    ],
    lamp: [
      ...mirrored((side) => cylinder(0.14, 0.03, 0.3, [side * 0.74, -0.1, -2.14], JET)),
      ...mirrored((side) => box([0.2, 0.03, 1.8], [side * 0.74, -0.335, -0.6], JET)),
      cylinder(0.16, 0.03, 0.36, [0, -0.04, -2.08], JET),
    ],
  });
}

/** A wheel of radius 1 and width 1, with its axle along X. */
export function wheel(): Geometry {
  const section = [0.6, -0.36, 0.84, -0.42, 1, -0.3, 1, 0.3, 0.84, 0.42, 0.6, 0.36];
  const tyre = new THREE.LatheGeometry(outline(...section).getPoints(), 18).rotateX(Math.PI / 2);
  const spokes = [0, 1, 2, 3, 4].map((i) =>
    box([0.2, 0.6, 0.74], [0, 0.32, 0], STEEL).rotateZ((2 * Math.PI * i) / 5),
  );
  const hub = cylinder(0.62, 0.62, 0.5, [0, 0, 0], "#33373f");
  const merged = mergeGeometries([withColour(tyre, BLACK), hub, ...spokes]);
  return merged.scale(1, 1, 1 / 0.84).rotateY(Math.PI / 2);
}
