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
from jounce._load.plan import Grid, Plan
from jounce._load.tally import Tally
from jounce._values import WorldInfo

_JOIN_TIMEOUT_SECONDS = 30
_LEAVE_TIMEOUT_SECONDS = 10
# Of all the processes together, which keeps under the daemon's --max-handshakes.
_JOINING_AT_ONCE = 128
# Inputs go out in this many groups, spread over the tick.
_PHASES = 4


@dataclass(frozen=True)
class Interval:
    tally: Tally
    driving: int
    cpu_seconds: float


class _Worker:
    def __init__(self, plan: Plan, world: WorldInfo, tick_rate: int, number: int) -> None:
        self._plan, self._world, self._tick_rate = plan, world, tick_rate
        self._tally, self._cpu = Tally(), time.process_time()
        # A run of numbers, so that the decoding bots are spread over the processes too.
        first, end = (plan.clients * n // plan.processes for n in (number, number + 1))
        grid = Grid(plan, world)
        self._bots = [Bot(each, plan, grid, self._tally) for each in range(first, end)]

    async def _join(self) -> None:
        door = asyncio.Semaphore(max(_JOINING_AT_ONCE // self._plan.processes, 1))
        tls = self._plan.access.tls()

        async def join(bot: Bot) -> None:
            async with door:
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
        tally, cpu = self._tally, self._cpu
        self._tally, self._cpu = Tally(), time.process_time()
        for bot in self._bots:
            bot.count_bytes()
            bot.tally = self._tally
        driving = sum(bot.joined and bot.failure is None for bot in self._bots)
        return Interval(tally, driving, self._cpu - cpu)

    async def serve(self, pipe: Connection) -> None:
        driver = asyncio.create_task(self._drive())
        try:
            await self._join()
            # A full collection would stop every bot for longer than a tick.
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


def work(plan: Plan, world: WorldInfo, tick_rate: int, number: int, pipe: Connection) -> None:
    """It ends when told to, or when the coordinator closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError, ConnectionError):
        asyncio.run(_Worker(plan, world, tick_rate, number).serve(pipe))
