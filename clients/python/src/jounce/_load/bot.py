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
from jounce._errors import Error
from jounce._load.counters import NEAREST, BotOutcome, Counters, Freshness
from jounce._load.plan import LoadPlan, SpawnGrid
from jounce._replication.delta_coding import POSITION, VELOCITY
from jounce._replication.driver import Driver
from jounce._replication.mirror import Mirror
from jounce._replication.subscription import Subscription
from jounce._token import mint_token
from jounce._types.snapshot import OwnState
from jounce._types.values import WorldInfo
from jounce.v1 import stream_pb2

# Each bot spawns at its own grid position, which may be far off or have other cars driving through
# it.
_SPAWN_ANYWHERE = {"spawn_range": 4e6, "spawn_overlap": 1000}
_RANGE = 150
# A car that has been in no snapshot for this many ticks has left the world.
_LOST_TICKS = 120

Listener = Callable[[stream_pb2.Snapshot, float], None]


class _HeadersOnly(Subscription):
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
        """Measures freshness in the mirror as the previous snapshot left it.

        Only moving bodies count, since the server need not resend a body at rest.
        """
        ids, ticks, states = self.table.latest()
        others = (ids != 0) & (ids != own.body)
        moving = others & states[:, VELOCITY].any(axis=1)
        freshness = self.freshness
        freshness.longest_wait = max(
            freshness.longest_wait, next_tick - int(ticks.min(initial=next_tick, where=moving))
        )
        offsets = states[:, POSITION] / self.settings.position_steps - own.center_of_mass
        distances = np.where(others, np.einsum("ij,ij->i", offsets, offsets), np.inf)
        nearest = np.argpartition(distances, min(NEAREST, len(ids) - 1))[:NEAREST]
        nearest = nearest[np.argsort(distances[nearest])]
        tick = self._latest[0]
        freshness.ticks[: len(nearest)] += moving[nearest] * (next_tick - tick)
        freshness.updates[: len(nearest)] += moving[nearest] & (ticks[nearest] == tick)


class Bot:
    _client: aio.Client
    _world: aio.World

    def __init__(self, number: int, plan: LoadPlan, grid: SpawnGrid, counters: Counters) -> None:
        self.counters = counters
        self._number = number
        self._plan = plan
        self._grid = grid
        self._subscription = (_Decoder if plan.decodes(number) else _HeadersOnly)(self._on_snapshot)
        self._driver: Driver | None = None
        self._own = stream_pb2.OwnState()
        self._own_tick = 0
        self._has_snapshot = asyncio.Event()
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
        self._client._core.subscriptions[world.id] = self._subscription
        await self._world.set_view(plan.rate, budget_kbit=plan.budget_kbit, range=_RANGE)
        await self._has_snapshot.wait()

    async def _spawn(self) -> None:
        position = self._grid.position_of(self._number)
        car = await self._world.spawn_vehicle("car", position, on_ground=self._grid.on_ground)
        self._driver = await car.drive()
        self._own_tick = int(self._driver.clock.read())

    async def _respawn(self) -> None:
        try:
            await self._spawn()
        except Error as error:
            self._failure = str(error)

    @property
    def joined(self) -> bool:
        return self._has_snapshot.is_set()

    @property
    def failure(self) -> str | None:
        if self._failure is None and self._subscription.ended:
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
        """Keeps steering to one side, and reverses regularly to back out of jams."""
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

    def _on_snapshot(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        counters = self.counters
        counters.snapshots += not snapshot.more
        counters.updates += snapshot.update_count
        counters.update_bytes += len(snapshot.updates)
        self._has_snapshot.set()
        if snapshot.HasField("own"):
            self._own, self._own_tick = snapshot.own, snapshot.tick
            counters.late_inputs += self._own.input_slack < 0
            applied = self._own.input_tick
            while self._unanswered and self._unanswered[0][0] <= applied:
                counters.latencies_ms.append((now - self._unanswered.popleft()[1]) * 1000)
        elif self._driver is not None and snapshot.tick > self._own_tick + _LOST_TICKS:
            self._driver = None
            self._unanswered.clear()
            counters.respawns += 1
            self._respawning = asyncio.create_task(self._respawn())

    def count_bytes(self) -> None:
        if self.joined:
            received = self._client._core.link.received_bytes
            self.counters.received_bytes += received - self._counted_bytes
            self._counted_bytes = received

    def start_measuring(self) -> None:
        self.count_bytes()
        self._first_bytes = self._counted_bytes
        if isinstance(self._subscription, _Decoder):
            self._subscription.freshness = Freshness()

    def outcome(self) -> BotOutcome:
        if not self.joined:
            return BotOutcome(False, self.failure)
        waiting = self._unanswered and self.failure is None
        return BotOutcome(
            True,
            self.failure,
            self._counted_bytes - self._first_bytes,
            self._client.uses_udp,
            (time.monotonic() - self._unanswered[0][1]) * 1000 if waiting else 0.0,
            self._subscription.freshness if isinstance(self._subscription, _Decoder) else None,
        )

    async def leave(self) -> None:
        """Removes the bot's car and closes its connection."""
        driver, self._driver = self._driver, None
        if self._respawning is not None:
            self._respawning.cancel()
        if driver is not None:
            with contextlib.suppress(Error):
                await self._world.body(driver.body).remove()
        if hasattr(self, "_client"):
            await self._client.close()
