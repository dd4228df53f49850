"""The packed fields of a snapshot, as docs/snapshots.md gives them, unpacked by whole arrays."""

import numpy as np
import numpy.typing as npt

from jounce._wire import garbled

Integers = npt.NDArray[np.int64]

# The columns of a state.
FLAGS, STEER, VELOCITY, SPIN = 0, 1, slice(2, 5), slice(5, 8)
POSITION, ORIENTATION, STATE_COLUMNS = slice(8, 11), slice(11, 15), 15

VELOCITY_STEPS = 16
STEER_STEPS = 64
COMPRESSION_STEPS = 15
SLIP_STEPS = 2
_ALL_ZEROS = 15
_SLOPES = np.array([0] + [1] * 7 + [3] * 7)
_MOST_BOOST = 8
_TRUSTED_SECONDS = 4
_TURN_STEPS = 4096
# The product of (h, 0) and a quaternion q is, for each of its components, a sum of three
# h[i] * q[j], with these j and signs.
_PARTNERS = np.array([[3, 2, 1], [2, 3, 0], [1, 0, 3], [0, 1, 2]])
_SIGNS = np.array([[1, 1, -1], [-1, 1, 1], [1, -1, 1], [-1, -1, -1]])


def read_block(
    block: bytes, rows: int, columns: int, shares: Integers | None = None
) -> tuple[Integers, bytes]:
    """Gives its values and the bytes after it. `shares` are added to the columns' orders."""
    values = np.zeros((rows, columns), np.int64)
    if rows == 0:
        return values, block
    if 2 * len(block) < columns:
        raise garbled("a block ends within its orders")
    orders = np.array([block[column // 2] >> column % 2 * 4 & 15 for column in range(columns)])
    coded = orders != _ALL_ZEROS
    count = rows * int(coded.sum())
    if count == 0:
        return values, block[(columns + 1) // 2 :]
    bits = np.unpackbits(np.frombuffer(block, np.uint8), bitorder="little")[4 * columns :]
    ones = np.flatnonzero(bits)[:count]
    if len(ones) < count:
        raise garbled("a block ends within its prefixes")
    zeros = np.diff(ones, prepend=-1) - 1
    orders = orders[coded] if shares is None else (orders + shares)[:, coded]
    widths = (np.maximum(zeros - 1, 0).reshape(rows, -1) + orders).ravel()
    ends = 4 * columns + ones[-1] + 1 + np.cumsum(widths)
    if widths.max() > 31 or ends[-1] > 8 * len(block):
        raise garbled("a block has a number that is too long")
    starts = ends - widths
    # The eight bytes from each one on, as a number.
    words = np.ndarray(len(block) + 1, "<i8", block + bytes(8), strides=(1,))
    digits = words[starts >> 3] >> (starts & 7) & (1 << widths) - 1
    values[:, coded] = (digits | (zeros > 0) << widths).reshape(rows, -1)
    return values, block[(ends[-1] + 7) // 8 :]


def signed(values: Integers) -> Integers:
    result: Integers = values >> 1 ^ -(values & 1)
    return result


class Rows:
    def __init__(self, blocks: bytes, count: int, least_age: int) -> None:
        heads, rest = read_block(blocks, count, 3)
        self.handles = np.cumsum(heads[:, 0] + 1) - 1
        self.ages = heads[:, 1] + least_age
        self.wheel_counts = heads[:, 2]
        boosts = np.minimum(np.frexp(self.ages)[1] - least_age.bit_length(), _MOST_BOOST)
        states, _ = read_block(rest, count, STATE_COLUMNS, boosts[:, None] * _SLOPES // 2)
        self.residuals = signed(states)


def _divide(dividend: Integers, divisor: Integers | int) -> Integers:
    return (2 * dividend + divisor) // (2 * divisor)


def apply_rows(rows: Rows, bases: Integers, position_steps: int, tick_rate: int) -> Integers:
    states = bases + rows.residuals
    rates = slice(VELOCITY.start, SPIN.stop)
    ticks = np.where(rows.ages <= _TRUSTED_SECONDS * tick_rate, rows.ages, 0)
    sweeps = (bases[:, rates] + states[:, rates]) * ticks[:, None]
    if np.abs(sweeps).max() >> 28:
        raise garbled("a body is impossibly fast")
    unit = 2 * VELOCITY_STEPS * tick_rate
    states[:, POSITION] += _divide(sweeps[:, :3] * position_steps, unit)
    h, q = _divide(sweeps[:, 3:] * (_TURN_STEPS // 4), unit), bases[:, ORIENTATION]
    one, square = _TURN_STEPS**2, (h * h).sum(axis=1, keepdims=True)
    product = (q[:, _PARTNERS] * _SIGNS * h[:, None]).sum(axis=2)
    turned = _divide((one - square) * q + 2 * _TURN_STEPS * product, one + square)
    states[:, ORIENTATION] += turned - q
    return states
