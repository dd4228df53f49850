"""A world's operations on its looks, scene, assets and terrain."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from jounce._errors import invalid_argument, read_error
from jounce._operations.arrays import read_numbers
from jounce._operations.calls import Operation, call
from jounce._operations.handles import WorldMixin
from jounce._operations.requests import request
from jounce._types.assets import Asset
from jounce._types.heightmap import Heightmap
from jounce._types.scene import Look, Scene, SceneTile, read_look, read_scene

_LOOKS_PER_REQUEST = 256
_TILES_PER_REQUEST = 32
_PATCH_SIDE = 256
_MAX_HEIGHT = 1e5


class _CachedTerrain(NamedTuple):
    original: Heightmap
    version: int
    heights: npt.NDArray[np.float32]


class SceneMixin(WorldMixin):
    _cached_terrain: _CachedTerrain | None = None

    def _looks(self, looks: Iterable[int]) -> Operation[dict[int, Look]]:
        """Describes the `looks` of a snapshot's bodies. A look's number is never reused."""
        numbers = sorted(set(map(int, looks)))
        found: dict[int, Look] = {}
        for first in range(0, len(numbers), _LOOKS_PER_REQUEST):
            chunk = numbers[first : first + _LOOKS_PER_REQUEST]
            reply = yield from call("get_looks", world=self.id, looks=chunk)
            found |= {look.look: read_look(look) for look in reply.looks.looks}
        return found

    def _scene(self, since: int = 0) -> Operation[Scene]:
        """Describes the world's fields, and the tiles of terrain edited `since` a version."""
        reply = yield from call("get_scene", world=self.id, since=since)
        return read_scene(reply.scene)

    def _fetch(self, asset: Asset | str, budget_kbit: float) -> Operation[Asset]:
        core, asset = self._client._core, Asset(asset) if isinstance(asset, str) else asset
        first_chunk = core.open_fetch(asset)
        try:
            yield from call(
                "fetch_asset",
                world=self.id,
                asset=asset.id,
                first_chunk=first_chunk,
                budget_bits_per_second=round(budget_kbit * 1000),
            )
            while not asset.whole:
                yield []
            return asset
        finally:
            core.close_fetch(self.id, asset)

    def _fetch_tiles(
        self, tiles: Iterable[SceneTile], budget_kbit: float
    ) -> Operation[list[Asset]]:
        core = self._client._core
        tile_request = request(
            "fetch_tiles",
            world=self.id,
            tiles=[{"first_column": t.first_column, "first_row": t.first_row} for t in tiles],
            budget_bits_per_second=round(budget_kbit * 1000),
        )
        assets: list[Asset] = core.open_tile_fetch(tile_request)
        try:
            (reply,) = yield [tile_request]
            if reply.HasField("error"):
                raise read_error(reply.error)
            while not all(asset.whole for asset in assets):
                yield []
            return assets
        finally:
            core.close_tile_fetch(tile_request)

    def _terrain(self, *, budget_kbit: float = 0) -> Operation[Heightmap | None]:
        """Fetches the terrain with its edits. Later calls on this handle fetch only the changes."""
        if self._cached_terrain is None:
            terrain = (yield from call("find_world", id=self.id)).world.terrain
            if not terrain.id:
                return None
            original = (yield from self._fetch(terrain.id, budget_kbit)).heightmap()
            self._cached_terrain = _CachedTerrain(original, 0, original.heights)
        original, version, heights = self._cached_terrain
        scene = yield from self._scene(version)
        heights = (original.heights if scene.all_tiles else heights).copy()
        # A fetched tile may be newer than the scene. If so, the next scene lists it again.
        for first in range(0, len(scene.tiles), _TILES_PER_REQUEST):
            tiles = scene.tiles[first : first + _TILES_PER_REQUEST]
            assets = yield from self._fetch_tiles(tiles, budget_kbit)
            for tile, asset in zip(tiles, assets, strict=True):
                area = np.s_[
                    tile.first_row : tile.first_row + tile.rows,
                    tile.first_column : tile.first_column + tile.columns,
                ]
                samples = np.frombuffer(asset.content, "<f4")
                heights[area] = (
                    samples.reshape(tile.rows, -1) if asset.id else original.heights[area]
                )
        self._cached_terrain = _CachedTerrain(original, scene.version, heights)
        return Heightmap(
            heights,
            original.cell_size,
            original.friction,
            material_map=original.material_map,
            materials=original.materials,
        )

    def _crater(self, x: float, z: float, radius: float, depth: float) -> Operation[None]:
        """Digs a smooth bowl in this world's terrain. A negative depth makes a mound."""
        crater = {"x": x, "z": z, "radius": radius, "depth": depth}
        yield from call("edit_terrain", world=self.id, crater=crater)

    def _set_heights(
        self, first_column: int, first_row: int, heights: npt.ArrayLike
    ) -> Operation[None]:
        """Replaces a rectangle of samples, given as `heights[row][col]`.

        The samples are sent in blocks of 256 x 256, and each block is applied atomically.
        """
        samples = read_numbers("heights", heights)
        if samples.ndim != 2 or samples.size == 0:
            raise invalid_argument("heights", f"expected a 2-D array, not one of {samples.shape}")
        # Check here, since the server would find a bad sample only after applying earlier blocks.
        for row, column in np.argwhere(~(abs(samples) <= _MAX_HEIGHT))[:1]:
            sample = f"{samples[row, column]:g} at row {row}, column {column}"
            raise invalid_argument(
                "heights", f"{sample} is outside -{_MAX_HEIGHT:g} to {_MAX_HEIGHT:g}"
            )
        corners = list(itertools.product(*(range(0, side, _PATCH_SIDE) for side in samples.shape)))
        # For the same reason the far corner goes first: it is refused if the rectangle is too
        # large.
        for row, column in corners[::-1] if min(first_row, first_column) >= 0 else corners:
            block = samples[row : row + _PATCH_SIDE, column : column + _PATCH_SIDE]
            patch = {
                "first_column": first_column + column,
                "first_row": first_row + row,
                "columns": block.shape[1],
                "heights": block.astype("<f4").tobytes(),
            }
            yield from call("edit_terrain", world=self.id, patch=patch)
