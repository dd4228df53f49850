// Decodes a snapshot's rows of residuals, and adds them to their extrapolated baselines.
// docs/reference/protocol.md has the format, and common/wire/delta_coding.h the server's side.
import { readBlock, unzigzag } from "./block_reader.js";
import { protocolError } from "./errors.js";

/** The first column of each part of a state. */
export const [FLAGS, STEER, VELOCITY, SPIN, POSITION, ORIENTATION] = [0, 1, 2, 5, 8, 11];
export const VELOCITY_STEPS = 16;

const SLOPES = [0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3];
const MAX_ROW_BOOST = 8;
const MAX_WHEELS = 8;
const MAX_EXTRAPOLATION_SECONDS = 4;

export interface DeltaRow {
  handle: number;
  age: number;
  wheelCount: number;
  residuals: number[];
}

function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 33;
}

export function readRows(bytes: Uint8Array, count: number, leastAge: number): DeltaRow[] {
  const [heads, rest] = readBlock(bytes, count, 3);
  const boosts = Array.from({ length: count }, (_, row) =>
    Math.min(bitLength(heads[3 * row + 1] + leastAge) - bitLength(leastAge), MAX_ROW_BOOST),
  );
  const orderOffset = (row: number, column: number): number => (boosts[row] * SLOPES[column]) >> 1;
  const [numbers] = readBlock(rest, count, SLOPES.length, orderOffset);
  let handle = -1;
  return boosts.map((_, row) => {
    if (heads[3 * row + 2] > MAX_WHEELS) {
      throw protocolError("a vehicle has too many wheels");
    }
    return {
      handle: (handle += heads[3 * row] + 1),
      age: heads[3 * row + 1] + leastAge,
      wheelCount: heads[3 * row + 2],
      residuals: SLOPES.map((_, column) => unzigzag(numbers[row * SLOPES.length + column])),
    };
  });
}

/** Rounds to the nearest integer, with halves going up. */
function divideRounded(dividend: number, divisor: number): number {
  return Math.floor((2 * dividend + divisor) / (2 * divisor));
}

/** Returns the new state. The arithmetic is exact, so it equals the server's to the bit. */
export function applyRow(
  row: DeltaRow,
  baseline: number[],
  steps: number,
  tickRate: number,
): number[] {
  const state = baseline.map((value, column) => value + row.residuals[column]);
  const ticks = row.age <= MAX_EXTRAPOLATION_SECONDS * tickRate ? row.age : 0;
  const unit = 2 * VELOCITY_STEPS * tickRate;
  const swept = (column: number, scale: number): number => {
    const sweep = (baseline[column] + state[column]) * ticks;
    if (Math.abs(sweep) >= 2 ** 28) {
      throw protocolError("a body is impossibly fast");
    }
    return divideRounded(sweep * scale, unit);
  };
  for (let axis = 0; axis < 3; axis++) {
    state[POSITION + axis] += swept(VELOCITY + axis, steps);
  }
  const [a, b, c] = [swept(SPIN, 1024), swept(SPIN + 1, 1024), swept(SPIN + 2, 1024)];
  const [x, y, z, w] = baseline.slice(ORIENTATION);
  const square = a * a + b * b + c * c;
  const product = [
    a * w + b * z - c * y,
    b * w + c * x - a * z,
    c * w + a * y - b * x,
    -a * x - b * y - c * z,
  ];
  for (let i = 0; i < 4; i++) {
    const old = baseline[ORIENTATION + i];
    const rotated = divideRounded((2 ** 24 - square) * old + 8192 * product[i], 2 ** 24 + square);
    state[ORIENTATION + i] += rotated - old;
  }
  return state;
}
