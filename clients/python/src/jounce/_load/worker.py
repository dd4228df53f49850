"""A process that runs its share of the bots, and answers the coordinator's commands."""

from __future__ import annotations

import asyncio
import contextlib
import gc
import itertools
import signal
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection

from jounce._load.bot import Bot
from jounce._load.counters import Counters
from jounce._load.plan import LoadPlan, SpawnGrid
from jounce._types.values import WorldInfo

_JOIN_TIMEOUT_SECONDS = 30
_LEAVE_TIMEOUT_SECONDS = 10
# The total for all processes, which stays below the daemon's --max-handshakes.
_CONCURRENT_JOINS = 128
# Inputs go out in this many groups, spread over the tick.
_PHASES = 4


@dataclass(frozen=True)
class Interval:
    counters: Counters
    driving: int
    cpu_seconds: float


class _Worker:
    def __init__(self, plan: LoadPlan, world: WorldInfo, tick_rate: int, number: int) -> None:
        self._plan, self._world, self._tick_rate = plan, world, tick_rate
        self._tally, self._cpu = Counters(), time.process_time()
        # Each process takes consecutive bot numbers, which spreads the decoding bots evenly too.
        first, end = (plan.clients * n // plan.processes for n in (number, number + 1))
        grid = SpawnGrid(plan, world)
        self._bots = [Bot(each, plan, grid, self._tally) for each in range(first, end)]

    async def _join(self) -> None:
        join_slots = asyncio.Semaphore(max(_CONCURRENT_JOINS // self._plan.processes, 1))
        tls = self._plan.access.tls()

        async def join(bot: Bot) -> None:
            async with join_slots:
                await bot.join(self._world, tls, _JOIN_TIMEOUT_SECONDS)

        await asyncio.gather(*map(join, self._bots))

    async def _drive(self) -> None:
        due, period = time.monotonic(), 1 / (self._plan.input_rate or self._tick_rate)
        for phase in itertools.cycle(range(_PHASES)):
            self._tally.lags_ms.append((time.monotonic() - due) * 1000)
            for bot in self._bots[phase::_PHASES]:
                if bot.joined:
                    bot.drive(due)
            due = max(due + period / _PHASES, time.monotonic() - period)
            await asyncio.sleep(due - time.monotonic())

    def _take_interval(self) -> Interval:
        counters, cpu = self._tally, self._cpu
        self._tally, self._cpu = Counters(), time.process_time()
        for bot in self._bots:
            bot.count_bytes()
            bot.counters = self._tally
        driving = sum(bot.joined and bot.failure is None for bot in self._bots)
        return Interval(counters, driving, self._cpu - cpu)

    async def serve(self, pipe: Connection) -> None:
        driver = asyncio.create_task(self._drive())
        try:
            await self._join()
            # A full garbage collection would stop every bot for longer than a tick.
            gc.freeze()
            pipe.send(self._take_interval())
            while (command := await asyncio.to_thread(pipe.recv)) != "stop":
                pipe.send(self._take_interval())
                for bot in self._bots if command == "start" else ():
                    bot.start_measuring()
            pipe.send([bot.outcome() for bot in self._bots])
        finally:
            driver.cancel()
            leaving = asyncio.gather(*(bot.leave() for bot in self._bots))
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(leaving, _LEAVE_TIMEOUT_SECONDS)


def run_worker(
    plan: LoadPlan, world: WorldInfo, tick_rate: int, number: int, pipe: Connection
) -> None:
    """The process's entry point. It returns on "stop", or when the coordinator closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        asyncio.run(_Worker(plan, world, tick_rate, number).serve(pipe))
