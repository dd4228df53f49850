"""Decodes a snapshot's rows of residuals, and adds them to their extrapolated baselines.

docs/reference/protocol.md has the format, and common/wire/delta_coding.h the server's side.
"""

import numpy as np

from jounce._errors import protocol_error
from jounce._replication.block_reader import Integers, read_block, unzigzag

# The columns of a state.
FLAGS, STEER, VELOCITY, SPIN = 0, 1, slice(2, 5), slice(5, 8)
POSITION, ORIENTATION, STATE_COLUMNS = slice(8, 11), slice(11, 15), 15

VELOCITY_STEPS = 16
STEER_STEPS = 64
COMPRESSION_STEPS = 15
SLIP_STEPS = 2
_SLOPES = np.array([0] + [1] * 7 + [3] * 7)
_MAX_ROW_BOOST = 8
_MAX_EXTRAPOLATION_SECONDS = 4
_TURN_STEPS = 4096
# The product of (h, 0) and a quaternion q is, for each of its components, a sum of three
# h[i] * q[j], with these j and signs.
_PRODUCT_INDICES = np.array([[3, 2, 1], [2, 3, 0], [1, 0, 3], [0, 1, 2]])
_PRODUCT_SIGNS = np.array([[1, 1, -1], [-1, 1, 1], [1, -1, 1], [-1, -1, -1]])


class DeltaRows:
    def __init__(self, blocks: bytes, count: int, least_age: int) -> None:
        heads, rest = read_block(blocks, count, 3)
        self.handles = np.cumsum(heads[:, 0] + 1) - 1
        self.ages = heads[:, 1] + least_age
        self.wheel_counts = heads[:, 2]
        boosts = np.minimum(np.frexp(self.ages)[1] - least_age.bit_length(), _MAX_ROW_BOOST)
        states, _ = read_block(rest, count, STATE_COLUMNS, boosts[:, None] * _SLOPES // 2)
        self.residuals = unzigzag(states)


def _divide_rounded(dividend: Integers, divisor: Integers | int) -> Integers:
    """Rounds to the nearest integer, with halves going up."""
    return (2 * dividend + divisor) // (2 * divisor)


def apply_rows(
    rows: DeltaRows, baselines: Integers, position_steps: int, tick_rate: int
) -> Integers:
    """Returns the new states. The arithmetic is exact, so they equal the server's to the bit."""
    states = baselines + rows.residuals
    rates = slice(VELOCITY.start, SPIN.stop)
    ticks = np.where(rows.ages <= _MAX_EXTRAPOLATION_SECONDS * tick_rate, rows.ages, 0)
    sweeps = (baselines[:, rates] + states[:, rates]) * ticks[:, None]
    if np.abs(sweeps).max() >> 28:
        raise protocol_error("a body is impossibly fast")
    unit = 2 * VELOCITY_STEPS * tick_rate
    states[:, POSITION] += _divide_rounded(sweeps[:, :3] * position_steps, unit)
    h, q = _divide_rounded(sweeps[:, 3:] * (_TURN_STEPS // 4), unit), baselines[:, ORIENTATION]
    one, square = _TURN_STEPS**2, (h * h).sum(axis=1, keepdims=True)
    product = (q[:, _PRODUCT_INDICES] * _PRODUCT_SIGNS * h[:, None]).sum(axis=2)
    rotated = _divide_rounded((one - square) * q + 2 * _TURN_STEPS * product, one + square)
    states[:, ORIENTATION] += rotated - q
    return states
