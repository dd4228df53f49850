"""Converts the arrays of bulk requests. The server checks their values and names a bad row."""

import operator
from typing import Any

import numpy as np
import numpy.typing as npt

from jounce._errors import invalid_argument


def read_numbers(field: str, given: npt.ArrayLike) -> npt.NDArray[np.float64]:
    try:
        return np.asarray(given, "<f8")
    except (TypeError, ValueError, OverflowError) as problem:
        raise invalid_argument(field, problem) from None


def read_rows(field: str, given: npt.ArrayLike, width: int) -> npt.NDArray[np.float64]:
    """Returns an array of shape (n, `width`). A single row is accepted too."""
    rows = read_numbers(field, given)
    if rows.size > 0 and rows.shape[-1:] != (width,):
        raise invalid_argument(field, f"expected rows of {width}, not an array of {rows.shape}")
    return rows.reshape(-1, width)


def read_whole_numbers(field: str, given: Any) -> npt.NDArray[np.uint64]:
    """Converts to uint64 without going through floats, which would round large values."""
    if isinstance(given, np.ndarray) and given.dtype.kind in "iu" and (given >= 0).all():
        return given.astype("<u8").reshape(-1)
    try:
        numbers = list(map(operator.index, np.array(given, object).flat))
        if min(numbers, default=0) >= 0:
            return np.array(numbers, "<u8")
    except (TypeError, ValueError, OverflowError):
        pass
    raise invalid_argument(field, "expected whole numbers from 0 to 2^64 - 1")


def broadcast(field: str, values: npt.NDArray[Any], count: int, dtype: str) -> npt.NDArray[Any]:
    """Expands one value, or `count` values, to `count` values of the numpy type `dtype`."""
    if len(values) not in (1, count):
        raise invalid_argument(
            field, f"expected one, or one for each of {count}, not {len(values)}"
        )
    with np.errstate(over="ignore"):
        return np.broadcast_to(values.astype(dtype, copy=False), (count, *values.shape[1:]))
