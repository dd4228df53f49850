// Unpacks the blocks of numbers in a snapshot. docs/reference/protocol.md has the format.
import { protocolError } from "./errors.js";

const ALL_ZEROS = 15;

class BitReader {
  constructor(
    readonly bytes: Uint8Array,
    public at: number,
  ) {}

  /** Counts zero bits, and consumes the one bit that ends them. */
  prefix(): number {
    const start = this.at;
    while (this.take(1) === 0);
    return this.at - start - 1;
  }

  take(count: number): number {
    if (this.at + count > 8 * this.bytes.length) {
      throw protocolError("a block ends early");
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
 * Returns a block's numbers in row-major order, and the bytes after the block. `orderOffset` gives
 * what to add to the order of a number's column.
 */
export function readBlock(
  bytes: Uint8Array,
  rows: number,
  columns: number,
  orderOffset?: (row: number, column: number) => number,
): [Uint32Array, Uint8Array] {
  const values = new Uint32Array(rows * columns);
  if (rows === 0) {
    return [values, bytes];
  }
  const bits = new BitReader(bytes, 0);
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
      const width = orders[column] + (orderOffset?.(row, column) ?? 0) + Math.max(zeros - 1, 0);
      if (width > 31) {
        throw protocolError("a block has a number that is too long");
      }
      values[row * columns + column] = bits.take(width) | (zeros > 0 ? 1 << width : 0);
    }
  }
  return [values, bytes.subarray((bits.at + 7) >> 3)];
}

/** Undoes the zigzag coding. */
export function unzigzag(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}
