// The tables of numbers in a snapshot, as docs/snapshots.md gives them bit by bit.
import { garbled } from "./errors.js";

const ALL_ZEROS = 15;

class Bits {
  constructor(
    readonly bytes: Uint8Array,
    public at: number,
  ) {}

  /** Counts zeros, and passes the one after them. */
  prefix(): number {
    const start = this.at;
    while (this.take(1) === 0);
    return this.at - start - 1;
  }

  take(count: number): number {
    if (this.at + count > 8 * this.bytes.length) {
      throw garbled("a block ends early");
    }
    let value = 0;
    for (let done = 0; done < count;) {
      const shift = this.at & 7;
      const width = Math.min(8 - shift, count - done);
      value |= ((this.bytes[this.at >> 3] >> shift) & ((1 << width) - 1)) << done;
      done += width;
      this.at += width;
    }
    return value;
  }
}

/**
 * Gives a block's numbers, row after row, and the bytes after it. `share` is added to the order of
 * a number's column.
 */
export function readBlock(
  bytes: Uint8Array,
  rows: number,
  columns: number,
  share?: (row: number, column: number) => number,
): [Uint32Array, Uint8Array] {
  const values = new Uint32Array(rows * columns);
  if (rows === 0) {
    return [values, bytes];
  }
  const bits = new Bits(bytes, 0);
  const orders = Array.from({ length: columns }, () => bits.take(4));
  const coded = [...orders.keys()].filter((column) => orders[column] !== ALL_ZEROS);
  for (let row = 0; row < rows; row++) {
    for (const column of coded) {
      values[row * columns + column] = bits.prefix();
    }
  }
  for (let row = 0; row < rows; row++) {
    for (const column of coded) {
      const zeros = values[row * columns + column];
      const width = orders[column] + (share?.(row, column) ?? 0) + Math.max(zeros - 1, 0);
      if (width > 31) {
        throw garbled("a block has a number that is too long");
      }
      values[row * columns + column] = bits.take(width) | (zeros > 0 ? 1 << width : 0);
    }
  }
  return [values, bytes.subarray((bits.at + 7) >> 3)];
}

export function signed(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}
