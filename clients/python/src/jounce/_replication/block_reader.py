"""Unpacks the blocks of docs/reference/protocol.md, a whole array at a time."""

import numpy as np
import numpy.typing as npt

from jounce._errors import protocol_error

Integers = npt.NDArray[np.int64]

_ALL_ZEROS = 15


def read_block(
    block: bytes, rows: int, columns: int, order_offsets: Integers | None = None
) -> tuple[Integers, bytes]:
    """Returns a block's values and the bytes after it. `order_offsets` add to the orders."""
    values = np.zeros((rows, columns), np.int64)
    if rows == 0:
        return values, block
    if 2 * len(block) < columns:
        raise protocol_error("a block ends within its orders")
    orders = np.array([block[column // 2] >> column % 2 * 4 & 15 for column in range(columns)])
    coded = orders != _ALL_ZEROS
    count = rows * int(coded.sum())
    if count == 0:
        return values, block[(columns + 1) // 2 :]
    bits = np.unpackbits(np.frombuffer(block, np.uint8), bitorder="little")[4 * columns :]
    ones = np.flatnonzero(bits)[:count]
    if len(ones) < count:
        raise protocol_error("a block ends within its prefixes")
    zeros = np.diff(ones, prepend=-1) - 1
    orders = orders[coded] if order_offsets is None else (orders + order_offsets)[:, coded]
    widths = (np.maximum(zeros - 1, 0).reshape(rows, -1) + orders).ravel()
    ends = 4 * columns + ones[-1] + 1 + np.cumsum(widths)
    if widths.max() > 31 or ends[-1] > 8 * len(block):
        raise protocol_error("a block has a number that is too long")
    starts = ends - widths
    # A view whose element i is the eight bytes from byte i on, as one integer.
    words = np.ndarray(len(block) + 1, "<i8", block + bytes(8), strides=(1,))
    digits = words[starts >> 3] >> (starts & 7) & (1 << widths) - 1
    values[:, coded] = (digits | (zeros > 0) << widths).reshape(rows, -1)
    return values, block[(ends[-1] + 7) // 8 :]


def unzigzag(values: Integers) -> Integers:
    """Undoes the zigzag coding."""
    result: Integers = values >> 1 ^ -(values & 1)
    return result
