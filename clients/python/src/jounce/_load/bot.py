"""One player of the load test."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
import math
import secrets
import ssl
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from jounce import aio
from jounce._driver import Driver
from jounce._errors import Error
from jounce._feed import Feed
from jounce._load.plan import Grid, Plan
from jounce._load.tally import NEAREST, Freshness, Outcome, Tally
from jounce._mirror import Mirror
from jounce._rows import POSITION, VELOCITY
from jounce._snapshot import OwnState
from jounce._token import mint_token
from jounce._values import WorldInfo
from jounce.v1 import stream_pb2

# Each bot has a place of its own in the world, and others may be driving through it.
_SPAWN_ANYWHERE = {"spawn_range": 4e6, "spawn_overlap": 1000}
_RANGE = 150
# A car that no snapshot has shown for so many ticks has left the world.
_LOST_TICKS = 120

Listener = Callable[[stream_pb2.Snapshot, float], None]


class _Headers(Feed):
    """Acknowledges every snapshot without decoding its bodies."""

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._listener = listener

    def apply(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        self._listener(snapshot, now)


class _Decoder(Mirror):
    """Decodes in full, and measures how fresh the bodies are."""

    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self.freshness = Freshness()
        self._listener = listener

    def apply(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        self._listener(snapshot, now)
        if self._own is not None and self._starts_tick:
            self._measure(self._own, snapshot.tick)
        super().apply(snapshot, now)

    def _measure(self, own: OwnState, next_tick: int) -> None:
        """Looks at the mirror as the last snapshot left it.

        A body that was sent at rest may rightly go unsent, so only the others count.
        """
        ids, ticks, states = self.table.latest()
        others = (ids != 0) & (ids != own.body)
        moving = others & states[:, VELOCITY].any(axis=1)
        fresh = self.freshness
        fresh.longest_wait = max(
            fresh.longest_wait, next_tick - int(ticks.min(initial=next_tick, where=moving))
        )
        apart = states[:, POSITION] / self.settings.position_steps - own.center_of_mass
        distances = np.where(others, np.einsum("ij,ij->i", apart, apart), np.inf)
        nearest = np.argpartition(distances, min(NEAREST, len(ids) - 1))[:NEAREST]
        nearest = nearest[np.argsort(distances[nearest])]
        tick = self._latest[0]
        fresh.ticks[: len(nearest)] += moving[nearest] * (next_tick - tick)
        fresh.updates[: len(nearest)] += moving[nearest] & (ticks[nearest] == tick)


class Bot:
    _client: aio.Client
    _world: aio.World

    def __init__(self, number: int, plan: Plan, grid: Grid, tally: Tally) -> None:
        self.tally = tally
        self._number = number
        self._plan = plan
        self._grid = grid
        self._feed = (_Decoder if plan.decodes(number) else _Headers)(self._note_snapshot)
        self._driver: Driver | None = None
        self._own = stream_pb2.OwnState()
        self._own_tick = 0
        self._seen = asyncio.Event()
        self._failure: str | None = None
        self._unanswered: deque[tuple[int, float]] = deque()
        self._respawning: asyncio.Task[None] | None = None
        self._first_bytes = self._counted_bytes = 0

    async def join(self, world: WorldInfo, tls: ssl.SSLContext | None, seconds: float) -> None:
        """Returns once the bot has its first snapshot or has failed."""
        try:
            await asyncio.wait_for(self._join(world, tls), seconds)
        except (Error, OSError, asyncio.TimeoutError) as problem:
            self._failure = f"cannot join: {str(problem) or 'no answer'}"

    async def _join(self, world: WorldInfo, tls: ssl.SSLContext | None) -> None:
        plan, access, token = self._plan, self._plan.access, None
        if access.key is not None:
            name = f"bot-{secrets.token_hex(8)}"
            quota = {"vehicles": 1, "budget": plan.budget_kbit * 1000, **_SPAWN_ANYWHERE}
            token = mint_token(
                access.key, "player", world.name, name, audience=access.audience, quota=quota
            )
        conditions = plan.conditions and dataclasses.replace(plan.conditions, seed=self._number)
        self._client = await aio.connect(
            access.address, token, udp=plan.udp, tls=tls, conditions=conditions
        )
        self._world = await self._client.world(world.name)
        await self._spawn()
        self._client._core.feeds[world.id] = self._feed
        await self._world.set_view(plan.rate, budget_kbit=plan.budget_kbit, range=_RANGE)
        await self._seen.wait()

    async def _spawn(self) -> None:
        place = self._grid.place_of(self._number)
        car = await self._world.spawn_vehicle("car", place, on_ground=self._grid.on_ground)
        self._driver = await car.drive()
        self._own_tick = int(self._driver.clock.read())

    async def _respawn(self) -> None:
        try:
            await self._spawn()
        except Error as error:
            self._failure = str(error)

    @property
    def joined(self) -> bool:
        return self._seen.is_set()

    @property
    def failure(self) -> str | None:
        if self._failure is None and self._feed.ended:
            return "the world was destroyed"
        if self._failure is None and self._client._core.failure is not None:
            return str(self._client._core.failure)
        return self._failure

    def drive(self, now: float) -> None:
        if self._driver is None or self._client._core.link.failure is not None:
            return
        throttle, steer = self._ram(now) if self._plan.pile_up else self._circle(now)
        start = time.monotonic()
        self._unanswered.append((self._driver.input(throttle, steer), start))

    def _circle(self, now: float) -> tuple[float, float]:
        """The steering stays to one side, and the car backs out of jams."""
        throttle = 0.4 if (now + self._number) % 7 < 5 else -0.4
        return throttle, (-1) ** self._number * (0.6 + 0.3 * math.sin(now + self._number))

    def _ram(self, now: float) -> tuple[float, float]:
        """Heads for the middle, and backs off now and then so that the heap keeps moving."""
        if not self._own.center:
            return 0, 0
        x, y, z, w = (steps / 65536 for steps in self._own.orientation)
        heading = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
        middle, center = self._grid.middle, self._own.center
        bearing = math.atan2(middle.x - center[0] / 8192, middle.z - center[2] / 8192)
        steer = max(-1.0, min(2 * math.remainder(heading - bearing, math.tau), 1.0))
        return (-1, -steer) if (now + self._number) % 3.7 < 1 else (1, steer)

    def _note_snapshot(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        tally = self.tally
        tally.snapshots += not snapshot.more
        tally.updates += snapshot.update_count
        tally.update_bytes += len(snapshot.updates)
        self._seen.set()
        if snapshot.HasField("own"):
            self._own, self._own_tick = snapshot.own, snapshot.tick
            tally.late_inputs += self._own.input_slack < 0
            applied = self._own.input_tick
            while self._unanswered and self._unanswered[0][0] <= applied:
                tally.latencies_ms.append((now - self._unanswered.popleft()[1]) * 1000)
        elif self._driver is not None and snapshot.tick > self._own_tick + _LOST_TICKS:
            self._driver = None
            self._unanswered.clear()
            tally.respawns += 1
            self._respawning = asyncio.create_task(self._respawn())

    def count_bytes(self) -> None:
        if self.joined:
            received = self._client._core.link.received_bytes
            self.tally.received_bytes += received - self._counted_bytes
            self._counted_bytes = received

    def start_measuring(self) -> None:
        self.count_bytes()
        self._first_bytes = self._counted_bytes
        if isinstance(self._feed, _Decoder):
            self._feed.freshness = Freshness()

    def outcome(self) -> Outcome:
        if not self.joined:
            return Outcome(False, self.failure)
        waiting = self._unanswered and self.failure is None
        return Outcome(
            True,
            self.failure,
            self._counted_bytes - self._first_bytes,
            self._client.uses_udp,
            (time.monotonic() - self._unanswered[0][1]) * 1000 if waiting else 0.0,
            self._feed.freshness if isinstance(self._feed, _Decoder) else None,
        )

    async def leave(self) -> None:
        """Takes its car away and hangs up."""
        driver, self._driver = self._driver, None
        if self._respawning is not None:
            self._respawning.cancel()
        if driver is not None:
            with contextlib.suppress(Error):
                await self._world.body(driver.body).remove()
        if hasattr(self, "_client"):
            await self._client.close()
