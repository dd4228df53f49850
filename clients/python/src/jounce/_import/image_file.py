"""Reads the files that hold heightmaps and material maps: one stored channel, with no gamma."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Samples = npt.NDArray[Any]

_RAW_TYPES = {".r16": "<u2", ".raw": "<u2", ".r32": "<f4"}
_MAX_SIDE = 8192
_GDAL_NO_DATA_TAG = 42113


def read_image(path: Path, columns: int | None = None, palette_indices: bool = False) -> Samples:
    """Returns rows of samples, in the type that the file stores."""
    suffix = path.suffix.lower()
    if suffix in _RAW_TYPES:
        samples = _read_raw(path, np.dtype(_RAW_TYPES[suffix]), columns)
    elif columns is not None:
        raise ValueError(f"{path}: columns applies to raw files only")
    elif suffix in (".tif", ".tiff"):
        samples = _read_tiff(path, palette_indices)
    else:
        samples = _read_png(path, palette_indices)
    _check_samples(path, ~np.isfinite(samples), "is not a finite number")
    return samples


def _check_samples(path: Path, are_bad: Samples, cause: str) -> None:
    if are_bad.any():
        row, column = divmod(int(are_bad.argmax()), are_bad.shape[1])
        raise ValueError(f"{path}: row {row}, column {column} {cause}")


def _read_raw(path: Path, sample: np.dtype[Any], columns: int | None) -> Samples:
    content = path.read_bytes()
    size, kind = sample.itemsize, f"{8 * sample.itemsize}-bit samples"
    if columns is None:
        columns = math.isqrt(len(content) // size)
        if columns == 0 or len(content) != size * columns**2:
            raise ValueError(
                f"{path}: {len(content)} bytes are not a square of {kind}; give `columns`"
            )
    if columns < 1 or len(content) % (size * columns):
        raise ValueError(f"{path}: {len(content)} bytes are not whole rows of {columns} {kind}")
    return np.frombuffer(content, sample).reshape(-1, columns)


def _unsupported_reason(page: Any, palette_indices: bool) -> str | None:
    """Returns why the image is unsupported, by the same rules as the daemon, or None."""
    if page.photometric > (3 if palette_indices else 2):  # 3 is a palette, and 2 is RGB
        return "its colours are neither grey nor RGB"
    whole, real = (8, 16, 32), (32, 64)
    if page.bitspersample not in {1: whole, 2: whole, 3: real}.get(page.sampleformat, ()):
        return (
            f"its samples have {page.bitspersample} bits;"
            " use integers of 8, 16 or 32, or floats of 32 or 64"
        )
    columns, rows = page.imagewidth, page.imagelength
    if max(columns, rows) > _MAX_SIDE:
        return f"it is {columns} x {rows} samples; a side must be 2 to {_MAX_SIDE}"
    return None


def _read_tiff(path: Path, palette_indices: bool) -> Samples:
    try:
        import tifffile
    except ImportError as missing:
        raise ImportError("reading TIFF files needs the package's `image` extra") from missing

    with path.open("rb") as file:
        try:
            page = tifffile.TiffFile(file).pages.first
            no_data = page.tags.valueof(_GDAL_NO_DATA_TAG)
            reason = _unsupported_reason(page, palette_indices)
            if reason is None and 0 in page.databytecounts:
                raise ValueError("a strip or tile is missing")
            planes = page.asarray(squeeze=False) if reason is None else np.empty(0)
        # Each codec raises its own kind of exception.
        except Exception as problem:
            raise ValueError(f"{path}: it is not a whole TIFF image: {problem}") from None
    if reason is not None:
        raise ValueError(f"{path}: {reason}")
    samples = planes[0, 0, :, :, 0]
    if no_data is not None and not palette_indices:
        cause = f"has the no-data value {no_data}; fill the gaps first"
        _check_samples(path, samples.astype(np.float32) == np.float32(no_data), cause)
    return samples


def _read_png(path: Path, palette_indices: bool) -> Samples:
    try:
        import png
        from PIL import Image
    except ImportError as missing:
        raise ImportError("reading PNG files needs the package's `image` extra") from missing

    with path.open("rb") as file:
        try:
            columns, rows, lines, info = png.Reader(file=file).read()
            if info["bitdepth"] == 16 and info["planes"] > 1:
                # Pillow is far faster, but it would drop the low byte of 16-bit colour samples.
                return np.array(list(lines), np.uint16).reshape(rows, columns, -1)[:, :, 0]
            with Image.open(path) as image:
                if info["bitdepth"] == 16:
                    return np.asarray(image).astype(np.uint16)
                if image.mode == "P" and palette_indices:
                    return np.asarray(image)
                return np.asarray(image.convert("RGBA").getchannel(0))
        except (png.Error, EOFError, OSError) as problem:
            raise ValueError(f"{path}: it is not a whole PNG image: {problem}") from None
