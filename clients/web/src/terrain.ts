// A world's terrain: its asset, with the tiles that have been edited since.
import { malformedAsset } from "./assets.js";
import { bufferOf, viewOf } from "./bytes.js";
import type { Vec3 } from "./space.js";

const FRICTIONS_AT = 20;
const HEIGHTS_AT = FRICTIONS_AT + 4 * 256;

/** A rectangle of samples. */
export interface Area {
  firstColumn: number;
  firstRow: number;
  columns: number;
  rows: number;
}

/** A heightmap. A sample is at x = column * cellSize, z = row * cellSize from `origin`. */
export class Terrain {
  readonly columns: number;
  readonly rows: number;
  readonly cellSize: number;
  /** The heights in metres, in row-major order. */
  readonly heights: Float32Array;
  /** The friction of each material. */
  readonly frictions: Float32Array;
  /** The material of each sample. If this is undefined, all have material 0. */
  readonly materials?: Uint8Array;
  /** The version of the scene whose edits have been applied. */
  version = 0;
  /** The heights that edits have replaced, keyed by the index of each tile's first sample. */
  readonly #originals = new Map<number, [Area, Float32Array]>();

  /** @internal It keeps `bytes`, which must be aligned. */
  constructor(
    bytes: Uint8Array,
    readonly origin: Vec3,
  ) {
    if (bytes.length < HEIGHTS_AT) {
      throw malformedAsset("a terrain");
    }
    const header = viewOf(bytes);
    this.columns = header.getUint32(0, true);
    this.rows = header.getUint32(4, true);
    this.cellSize = header.getFloat64(12, true);
    const hasMap = header.getUint32(8, true) !== 0;
    const count = this.columns * this.rows;
    const isValid = this.columns > 1 && this.rows > 1 && this.cellSize > 0;
    if (!isValid || bytes.length !== HEIGHTS_AT + count * (hasMap ? 5 : 4)) {
      throw malformedAsset("a terrain");
    }
    this.frictions = new Float32Array(bytes.buffer, bytes.byteOffset + FRICTIONS_AT, 256);
    this.heights = new Float32Array(bytes.buffer, bytes.byteOffset + HEIGHTS_AT, count);
    this.materials = hasMap ? bytes.subarray(HEIGHTS_AT + 4 * count) : undefined;
  }

  /** Returns the ground's y at a world position, or undefined outside the terrain. */
  heightAt(x: number, z: number): number | undefined {
    const across = (x - this.origin.x) / this.cellSize;
    const along = (z - this.origin.z) / this.cellSize;
    if (!(across >= 0 && along >= 0 && across <= this.columns - 1 && along <= this.rows - 1)) {
      return undefined;
    }
    const column = Math.min(Math.floor(across), this.columns - 2);
    const row = Math.min(Math.floor(along), this.rows - 2);
    const [u, v] = [across - column, along - row];
    const at = row * this.columns + column;
    const first = this.heights[at];
    const side = this.heights[at + (u > v ? 1 : this.columns)];
    const last = this.heights[at + this.columns + 1];
    return this.origin.y + first + Math.max(u, v) * (side - first) + Math.min(u, v) * (last - side);
  }

  /** @internal Undoes all edits, and returns the areas that this changed. */
  revert(): Area[] {
    const areas = [...this.#originals.values()].map(([area]) => area);
    // Neighbouring tiles share a border, of which only the earliest copy is unedited.
    for (const [area, heights] of [...this.#originals.values()].reverse()) {
      this.#write(area, heights);
    }
    this.#originals.clear();
    return areas;
  }

  /** @internal */
  setTile(area: Area, bytes: Uint8Array): void {
    const { firstColumn, firstRow, columns, rows } = area;
    const fits = firstColumn + columns <= this.columns && firstRow + rows <= this.rows;
    if (!fits || bytes.length !== 4 * columns * rows) {
      throw malformedAsset("a tile of this terrain");
    }
    const first = firstRow * this.columns + firstColumn;
    if (!this.#originals.has(first)) {
      const original = new Float32Array(columns * rows);
      for (let row = 0, at = first; row < rows; row++, at += this.columns) {
        original.set(this.heights.subarray(at, at + columns), row * columns);
      }
      this.#originals.set(first, [area, original]);
    }
    this.#write(area, new Float32Array(bufferOf(bytes)));
  }

  #write({ firstColumn, firstRow, columns, rows }: Area, heights: Float32Array): void {
    for (let row = 0; row < rows; row++) {
      const at = (firstRow + row) * this.columns + firstColumn;
      this.heights.set(heights.subarray(row * columns, (row + 1) * columns), at);
    }
  }
}
