"""The cars that drive beside the players'."""

import asyncio
import contextlib
import itertools

from jounce import aio
from jounce._errors import Error
from jounce._load.plan import SpawnGrid
from jounce._operations.calls import Operation, call
from jounce.v1 import protocol_pb2 as pb

_CONCURRENT_SPAWNS = 512
_CARS_PER_REQUEST = 250
# Cars that only went forward would come to a standstill in a jam, and cost no bandwidth.
_SECONDS_PER_DIRECTION = 5


def _controls(number: int, direction: int) -> dict[str, float]:
    return {"throttle": 0.4 * direction, "steer": (-1) ** number * (0.3 + number % 7 / 10)}


def _send(request: pb.Request) -> Operation[None]:
    """Ignores the refusal if a car has left the world. The other cars then keep their controls."""
    yield [request]


class Traffic:
    def __init__(self, admin: aio.Client, world: aio.World) -> None:
        self._admin, self._world = admin, world
        self._cars: list[int] = []

    async def spawn(self, grid: SpawnGrid) -> None:
        positions = enumerate(grid.traffic_positions())

        async def spawn_some() -> None:
            for number, position in positions:
                request = call(
                    "spawn_vehicle",
                    world=self._world.id,
                    model="car",
                    position=position,
                    on_ground=grid.on_ground,
                    controls=_controls(number, 1),
                )
                self._cars.append((await self._admin._run(request)).spawned.body)

        spawners = (spawn_some() for _ in range(_CONCURRENT_SPAWNS))
        for error in filter(None, await asyncio.gather(*spawners, return_exceptions=True)):
            raise error

    def _reverse_request(self, first: int, direction: int) -> pb.Request:
        cars = enumerate(self._cars[first : first + _CARS_PER_REQUEST], first)
        bodies = [{"body": car, "controls": _controls(number, direction)} for number, car in cars]
        return pb.Request(set_controls={"world": self._world.id, "bodies": bodies})

    async def keep_moving(self) -> None:
        """Runs until it is cancelled."""
        firsts = range(0, len(self._cars), _CARS_PER_REQUEST)
        requests = [
            self._reverse_request(first, direction) for direction in (-1, 1) for first in firsts
        ]
        with contextlib.suppress(Error):
            for request in itertools.cycle(requests):
                pause = asyncio.sleep(_SECONDS_PER_DIRECTION / len(firsts))
                await asyncio.gather(pause, self._admin._run(_send(request)))

    async def remove(self) -> None:
        removals = (self._world.body(car).remove() for car in self._cars)
        await asyncio.gather(*removals, return_exceptions=True)
