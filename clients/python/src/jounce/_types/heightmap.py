"""Terrain to send to the server, from an array or from a file."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import numpy.typing as npt

from jounce._import.image_file import read_image


class Heightmap:
    """A terrain. `heights[row][col]` is in metres, at x = col * cell_size, z = row * cell_size.

    `material_map` has a value from 0 to 255 for each sample, and `materials` maps values to their
    friction. `friction` applies to all other samples. The arrays are copied and read-only.
    """

    def __init__(
        self,
        heights: npt.ArrayLike,
        cell_size: float = 1.0,
        friction: float = 1.0,
        *,
        material_map: npt.ArrayLike | None = None,
        materials: Mapping[int, float] | None = None,
    ) -> None:
        self.heights: npt.NDArray[np.float32] = np.array(heights, dtype="<f4", order="C")
        if self.heights.ndim != 2:
            raise ValueError(f"heights must be a 2-D array, not of shape {self.heights.shape}")
        self.heights.flags.writeable = False
        self.cell_size = cell_size
        self.friction = friction
        self.materials = dict(materials or {})
        self.material_map: npt.NDArray[np.uint8] | None = None
        if material_map is not None:
            given = np.asarray(material_map)
            if given.shape != self.heights.shape:
                raise ValueError(f"material_map is {given.shape}, and heights {self.heights.shape}")
            self.material_map = given.astype(np.uint8, order="C")
            if not np.array_equal(self.material_map, given):
                raise ValueError("material_map must hold whole numbers from 0 to 255")
            self.material_map.flags.writeable = False

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        cell_size: float = 1.0,
        height_scale: float = 1.0,
        friction: float = 1.0,
        *,
        columns: int | None = None,
        material_map: str | os.PathLike[str] | None = None,
        materials: Mapping[int, float] | None = None,
    ) -> Heightmap:
        """Reads channel 0 of a PNG or TIFF with no gamma, or raw samples (.r16, .raw, .r32).

        Unsigned samples are scaled so that their largest possible value becomes `height_scale`.
        Signed samples and floats are multiplied by it. A raw file that is not square needs
        `columns`. A material map is a PNG or TIFF too; if it has a palette, the palette indices are
        used.
        """
        samples = read_image(Path(path), columns)
        full_scale = np.iinfo(samples.dtype).max if samples.dtype.kind == "u" else 1
        # This rounds at the same steps as the daemon, so that both make the same asset.
        heights = samples.astype(np.float32).astype(np.float64) * (height_scale / full_scale)
        return cls(
            heights,
            cell_size,
            friction,
            material_map=read_image(Path(material_map), palette_indices=True)
            if material_map is not None
            else None,
            materials=materials,
        )

    def height_at(self, x: float, z: float) -> float:
        """Returns the simulated surface's height, in coordinates from the terrain's origin."""
        rows, columns = self.heights.shape
        u, v = x / self.cell_size, z / self.cell_size
        if not (0 <= u <= columns - 1 and 0 <= v <= rows - 1):
            raise ValueError(f"x {x}, z {z} is off the terrain")
        column, row = min(int(u), columns - 2), min(int(v), rows - 2)
        u, v = u - column, v - row
        (first, by_column), (by_row, last) = self.heights[
            row : row + 2, column : column + 2
        ].tolist()
        middle = by_column if u >= v else by_row
        return float(first + (middle - first) * max(u, v) + (last - middle) * min(u, v))
