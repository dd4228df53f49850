"""What a load test is to do, and the scene that it does it in."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from jounce._arguments import Access
from jounce._conditions import Conditions
from jounce._heightmap import Heightmap
from jounce._values import Vec3, WorldInfo

_SPACING = 6.0
_BORDER = 200


@dataclass(frozen=True)
class Plan:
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


class Grid:
    """A place for each car, around the middle of the terrain, or of the bounds if there is none."""

    def __init__(self, plan: Plan, world: WorldInfo) -> None:
        low, high = (np.array(corner) for corner in world.bounds)
        if world.terrain is not None:
            low = np.array(world.terrain.origin)
            cells = np.array([world.terrain.columns - 1, 0, world.terrain.rows - 1])
            high = low + cells * world.terrain.cell_size
        self.middle = Vec3(*((low + high) / 2).tolist())
        self.on_ground = world.terrain is not None
        self._count = plan.clients + plan.bodies
        self._clients = plan.clients
        self._across = math.ceil(math.sqrt(self._count))
        self._spacing = min(_SPACING, float((high - low)[::2].min()) / (self._across + 2))

    def _place(self, cell: int) -> Vec3:
        row, column = (part - self._across / 2 for part in divmod(cell, self._across))
        x, y, z = self.middle
        return Vec3(x + column * self._spacing, y, z + row * self._spacing)

    def _cell_of(self, bot: int) -> int:
        return bot * self._count // self._clients

    def place_of(self, bot: int) -> Vec3:
        return self._place(self._cell_of(bot))

    def other_places(self) -> list[Vec3]:
        taken = set(map(self._cell_of, range(self._clients)))
        return [self._place(cell) for cell in range(self._count) if cell not in taken]
