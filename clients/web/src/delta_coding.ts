// A snapshot's rows, and the prediction that their residuals are added to.
import { readBlock, signed } from "./block.js";
import { garbled } from "./errors.js";

/** The first column of each part of a state. */
export const [FLAGS, STEER, VELOCITY, SPIN, POSITION, ORIENTATION] = [0, 1, 2, 5, 8, 11];
export const VELOCITY_STEPS = 16;

const SLOPES = [0, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3];
const MOST_BOOST = 8;
const MOST_WHEELS = 8;
const TRUSTED_SECONDS = 4;

export interface Row {
  handle: number;
  age: number;
  wheelCount: number;
  residuals: number[];
}

function bitLength(value: number): number {
  return value < 2 ** 32 ? 32 - Math.clz32(value) : 33;
}

export function readRows(bytes: Uint8Array, count: number, leastAge: number): Row[] {
  const [heads, rest] = readBlock(bytes, count, 3);
  const boosts = Array.from({ length: count }, (_, row) =>
    Math.min(bitLength(heads[3 * row + 1] + leastAge) - bitLength(leastAge), MOST_BOOST),
  );
  const share = (row: number, column: number): number => (boosts[row] * SLOPES[column]) >> 1;
  const [numbers] = readBlock(rest, count, SLOPES.length, share);
  let handle = -1;
  return boosts.map((_, row) => {
    if (heads[3 * row + 2] > MOST_WHEELS) {
      throw garbled("a vehicle has too many wheels");
    }
    return {
      handle: (handle += heads[3 * row] + 1),
      age: heads[3 * row + 1] + leastAge,
      wheelCount: heads[3 * row + 2],
      residuals: SLOPES.map((_, column) => signed(numbers[row * SLOPES.length + column])),
    };
  });
}

function divide(dividend: number, divisor: number): number {
  return Math.floor((2 * dividend + divisor) / (2 * divisor));
}

/** The state that a row makes of its base. */
export function applyRow(row: Row, base: number[], steps: number, tickRate: number): number[] {
  const state = base.map((value, column) => value + row.residuals[column]);
  const ticks = row.age <= TRUSTED_SECONDS * tickRate ? row.age : 0;
  const unit = 2 * VELOCITY_STEPS * tickRate;
  const swept = (column: number, scale: number): number => {
    const sweep = (base[column] + state[column]) * ticks;
    if (Math.abs(sweep) >= 2 ** 28) {
      throw garbled("a body is impossibly fast");
    }
    return divide(sweep * scale, unit);
  };
  for (let axis = 0; axis < 3; axis++) {
    state[POSITION + axis] += swept(VELOCITY + axis, steps);
  }
  const [a, b, c] = [swept(SPIN, 1024), swept(SPIN + 1, 1024), swept(SPIN + 2, 1024)];
  const [x, y, z, w] = base.slice(ORIENTATION);
  const square = a * a + b * b + c * c;
  const product = [
    a * w + b * z - c * y,
    b * w + c * x - a * z,
    c * w + a * y - b * x,
    -a * x - b * y - c * z,
  ];
  for (let i = 0; i < 4; i++) {
    const old = base[ORIENTATION + i];
    const turned = divide((2 ** 24 - square) * old + 8192 * product[i], 2 ** 24 + square);
    state[ORIENTATION + i] += turned - old;
  }
  return state;
}
