// Draws a terrain of any size as a quadtree of patches, each with the same count of cells.
import * as THREE from "three";
import { ImprovedNoise } from "three/addons/math/ImprovedNoise.js";
import type { Area, Terrain } from "../../src/index.js";
import { materials } from "./materials.js";

const { clamp, smoothstep } = THREE.MathUtils;
const MAX_PATCHES = 400;
const TEXTURE_METRES = 9;
const [GRASS, MEADOW, SOIL, ROCK, ICE] = [
  "#5b8a4c",
  "#a9b56e",
  "#ab9470",
  "#95938f",
  "#d8ecf7",
].map((name) => new THREE.Color(name));
const noise = new ImprovedNoise();

/** A square of samples, of which every `stride`th is drawn. */
interface Patch {
  column: number;
  row: number;
  stride: number;
}

export class TerrainRenderer {
  readonly group = new THREE.Group();
  /** An LRU cache of patches, with the least recently drawn first. */
  readonly #meshes = new Map<string, [Patch, THREE.Mesh]>();
  readonly #cells: number;
  /** A patch is split if the camera is within this many of the patch's widths. */
  readonly #lodDistance: number;

  constructor(
    readonly terrain: Terrain,
    isHighQuality: boolean,
  ) {
    [this.#cells, this.#lodDistance] = isHighQuality ? [64, 1.5] : [16, 1];
  }

  update(eye: THREE.Vector3): void {
    const cells = Math.max(this.terrain.columns, this.terrain.rows) - 1;
    const stride = Math.max(THREE.MathUtils.ceilPowerOfTwo(cells / this.#cells), 1);
    this.group.clear();
    this.#selectLod({ column: 0, row: 0, stride }, eye.clone().sub(this.terrain.origin));
    for (const [name, [, mesh]] of this.#meshes) {
      if (this.#meshes.size > MAX_PATCHES && !mesh.parent) {
        this.#drop(name, mesh);
      }
    }
  }

  /** Discards the patches whose heights or normals depend on samples in these areas. */
  refresh(areas: Area[]): void {
    for (const [name, [{ column, row, stride }, mesh]] of this.#meshes) {
      const overlaps = (start: number, first: number, count: number): boolean =>
        first <= start + (this.#cells + 3) * stride && first + count > start - 3 * stride;
      if (
        areas.some(
          (a) => overlaps(column, a.firstColumn, a.columns) && overlaps(row, a.firstRow, a.rows),
        )
      ) {
        this.#drop(name, mesh);
      }
    }
  }

  dispose(): void {
    this.#meshes.forEach(([, mesh], name) => this.#drop(name, mesh));
  }

  #drop(name: string, mesh: THREE.Mesh): void {
    mesh.removeFromParent().geometry.dispose();
    this.#meshes.delete(name);
  }

  #height(column: number, row: number): number {
    const { heights, columns, rows } = this.terrain;
    return heights[clamp(row, 0, rows - 1) * columns + clamp(column, 0, columns - 1)];
  }

  #selectLod(patch: Patch, eye: THREE.Vector3): void {
    const { column, row, stride } = patch;
    const { columns, rows, cellSize } = this.terrain;
    if (column >= columns - 1 || row >= rows - 1) {
      return;
    }
    const span = this.#cells * stride;
    const x = clamp(Math.round(eye.x / cellSize), column, column + span);
    const z = clamp(Math.round(eye.z / cellSize), row, row + span);
    const distance = Math.hypot(
      eye.x - x * cellSize,
      eye.y - this.#height(x, z),
      eye.z - z * cellSize,
    );
    if (stride > 1 && distance < this.#lodDistance * span * cellSize) {
      for (const corner of [0, 1, 2, 3]) {
        const [right, down] = [((corner & 1) * span) / 2, ((corner >> 1) * span) / 2];
        this.#selectLod({ column: column + right, row: row + down, stride: stride / 2 }, eye);
      }
      return;
    }
    const name = `${column} ${row} ${stride}`;
    const mesh = this.#meshes.get(name)?.[1] ?? this.#build(patch);
    this.#meshes.delete(name);
    this.#meshes.set(name, [patch, mesh]);
    this.group.add(mesh);
  }

  /** The outermost ring of vertices is a skirt, which hides the cracks beside coarser patches. */
  #build({ column, row, stride }: Patch): THREE.Mesh {
    const { columns, rows, cellSize, origin } = this.terrain;
    const side = this.#cells + 3;
    const [positions, normals, colours, uvs] = [3, 3, 3, 2].map(
      (size) => new THREE.Float32BufferAttribute(side * side * size, size),
    );
    const [normal, colour] = [new THREE.Vector3(), new THREE.Color()];
    for (let at = 0; at < side * side; at++) {
      const [i, j] = [(at % side) - 1, Math.floor(at / side) - 1];
      const c = Math.min(column + clamp(i, 0, this.#cells) * stride, columns - 1);
      const r = Math.min(row + clamp(j, 0, this.#cells) * stride, rows - 1);
      const isSkirt = Math.min(i, j) < 0 || Math.max(i, j) > this.#cells;
      const y = this.#height(c, r) - (isSkirt ? 2 * stride * cellSize : 0);
      positions.setXYZ(at, (c - column) * cellSize, y, (r - row) * cellSize);
      uvs.setXY(at, (c * cellSize) / TEXTURE_METRES, (r * cellSize) / TEXTURE_METRES);
      this.#shade(c, r, stride, normal, colour);
      normals.setXYZ(at, normal.x, normal.y, normal.z);
      colours.setXYZ(at, colour.r, colour.g, colour.b);
    }
    const geometry = new THREE.BufferGeometry().setIndex(cellTriangles(side));
    geometry.attributes = { position: positions, normal: normals, color: colours, uv: uvs };
    const mesh = new THREE.Mesh(geometry, materials.ground);
    mesh.position.set(column * cellSize, 0, row * cellSize).add(origin);
    mesh.receiveShadow = true;
    return mesh;
  }

  /** Slopes and hollows are bare, and ground with little friction is icy. */
  #shade(c: number, r: number, step: number, normal: THREE.Vector3, colour: THREE.Color): void {
    const { cellSize, columns, frictions, materials: map } = this.terrain;
    const [west, east] = [this.#height(c - step, r), this.#height(c + step, r)];
    const [north, south] = [this.#height(c, r - step), this.#height(c, r + step)];
    normal.set(west - east, 2 * step * cellSize, north - south).normalize();
    const hollow = (west + east + north + south - 4 * this.#height(c, r)) / (step * cellSize);
    const patchiness = (metres: number): number =>
      noise.noise((c * cellSize) / metres, (r * cellSize) / metres, 0.5);
    const mottle = patchiness(47) + 0.5 * patchiness(13) + 0.25 * patchiness(3.7);
    const steepness = 1 - normal.y + 0.09 * mottle;
    colour.lerpColors(GRASS, MEADOW, smoothstep(mottle, -0.6, 0.8));
    colour.lerp(SOIL, Math.max(smoothstep(steepness, 0.09, 0.17), smoothstep(hollow, 0.08, 0.3)));
    colour.lerp(SOIL, 0.8 * smoothstep(mottle, 0.55, 0.95));
    colour.lerp(ROCK, smoothstep(steepness, 0.13, 0.24));
    colour.lerp(ICE, 1 - smoothstep(frictions[map?.[r * columns + c] ?? 0], 0.1, 0.7));
  }
}

/** Each cell is split along the same diagonal as on the server. */
function cellTriangles(side: number): number[] {
  const corners = [];
  for (let at = 0; at < side * (side - 1); at++) {
    if (at % side < side - 1) {
      corners.push(at, at + side + 1, at + 1, at, at + side, at + side + 1);
    }
  }
  return corners;
}
