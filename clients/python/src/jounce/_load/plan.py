"""A load test's settings, and the layout of its scene."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from jounce._cli.arguments import Access
from jounce._transport.conditions import Conditions
from jounce._types.heightmap import Heightmap
from jounce._types.values import Vec3, WorldInfo

_SPACING = 6.0
_BORDER = 200


@dataclass(frozen=True)
class LoadPlan:
    access: Access
    clients: int
    seconds: float
    processes: int
    udp: bool
    rate: int
    input_rate: int | None
    budget_kbit: float
    bodies: int
    """Cars that drive in circles beside the players'."""
    pile_up: bool
    decode_share: float
    conditions: Conditions | None

    def decodes(self, bot: int) -> bool:
        return math.ceil((bot + 1) * self.decode_share) > math.ceil(bot * self.decode_share)

    def terrain(self) -> Heightmap:
        side = min(int(math.sqrt(self.clients + self.bodies) * _SPACING) + 2 * _BORDER, 8192)
        z, x = np.ogrid[0:side, 0:side]
        return Heightmap(3 * np.sin(x / 37) * np.cos(z / 43))


class SpawnGrid:
    """The cars' spawn positions, around the middle of the terrain or else of the world's bounds."""

    def __init__(self, plan: LoadPlan, world: WorldInfo) -> None:
        low, high = (np.array(corner) for corner in world.bounds)
        if world.terrain is not None:
            low = np.array(world.terrain.origin)
            cells = np.array([world.terrain.columns - 1, 0, world.terrain.rows - 1])
            high = low + cells * world.terrain.cell_size
        self.middle = Vec3(*((low + high) / 2).tolist())
        self.on_ground = world.terrain is not None
        self._count = plan.clients + plan.bodies
        self._clients = plan.clients
        self._columns = math.ceil(math.sqrt(self._count))
        self._spacing = min(_SPACING, float((high - low)[::2].min()) / (self._columns + 2))

    def _cell_position(self, cell: int) -> Vec3:
        row, column = (part - self._columns / 2 for part in divmod(cell, self._columns))
        x, y, z = self.middle
        return Vec3(x + column * self._spacing, y, z + row * self._spacing)

    def _cell_of(self, bot: int) -> int:
        return bot * self._count // self._clients

    def position_of(self, bot: int) -> Vec3:
        return self._cell_position(self._cell_of(bot))

    def traffic_positions(self) -> list[Vec3]:
        taken = set(map(self._cell_of, range(self._clients)))
        return [self._cell_position(cell) for cell in range(self._count) if cell not in taken]
