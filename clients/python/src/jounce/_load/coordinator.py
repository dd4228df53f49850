"""Sets a load test up, runs its processes, and gathers what they see."""

from __future__ import annotations

import asyncio
import contextlib
import multiprocessing
import secrets
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any

from jounce import aio
from jounce._errors import Disconnected, Error, ErrorCode
from jounce._load.counters import Counters
from jounce._load.plan import LoadPlan, SpawnGrid
from jounce._load.report import Report, Sample, make_report, percentile
from jounce._load.traffic import Traffic
from jounce._load.worker import Interval, run_worker
from jounce._types.values import ServerStatus, WorldInfo

# The pause between the last join and the first measurement, while views fill and clocks settle.
_SETTLING_SECONDS = 1.0
_POLL_SECONDS = 0.02


@contextlib.contextmanager
def _workers(plan: LoadPlan, world: WorldInfo, tick_rate: int) -> Iterator[list[Connection]]:
    context = multiprocessing.get_context("spawn")
    pipes, processes = [], []
    try:
        for number in range(plan.processes):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            with theirs:
                process = context.Process(
                    target=run_worker, args=(plan, world, tick_rate, number, theirs)
                )
                process.start()
            processes.append(process)
        yield pipes
    finally:
        for pipe in pipes:
            pipe.close()
        for process in processes:
            process.join()


def _command_workers(pipes: list[Connection], command: str | None) -> list[Any]:
    """Sends a command, if there is one, to every worker, and returns their answers."""
    try:
        for pipe in pipes if command else ():
            pipe.send(command)
        return [pipe.recv() for pipe in pipes]
    except (EOFError, ConnectionError):
        raise Error(ErrorCode.UNAVAILABLE, "one of the tester's processes has died") from None


async def count_joined(pipes: list[Connection]) -> int:
    """Waits for the workers to join, and returns how many bots are driving.

    It must not block the event loop: the traffic has to keep reversing, or during a slow join it
    would drive off the terrain.
    """
    while not all(pipe.poll() for pipe in pipes):
        await asyncio.sleep(_POLL_SECONDS)
    return sum(interval.driving for interval in _command_workers(pipes, None))


class LoadTest:
    def __init__(self, plan: LoadPlan, progress: Callable[[str], None]) -> None:
        self.samples: list[Sample] = []
        self._plan = plan
        self._progress = progress

    async def run(self, world_name: str | None) -> Report:
        plan, access = self._plan, self._plan.access
        async with aio.connect(access.address, access.logic_token(), tls=access.tls()) as admin:
            if admin.seat.ticket and access.key is None:
                raise ValueError("this server has a key, so the bots need --key-file for tokens")
            if world_name is None:
                world = await admin.create_world(f"load-{secrets.token_hex(4)}", plan.terrain())
            else:
                world = await admin.world(world_name)
            traffic = Traffic(admin, world)
            try:
                info = await world.info()
                if info.paused:
                    raise Error(ErrorCode.WRONG_STATE, f'world "{info.name}" is paused')
                await traffic.spawn(SpawnGrid(plan, info))
                moving = asyncio.create_task(traffic.keep_moving())
                try:
                    return await self._measure(admin, info)
                finally:
                    moving.cancel()
            finally:
                with contextlib.suppress(Error):
                    await (world.destroy() if world_name is None else traffic.remove())

    async def _measure(self, admin: aio.Client, world: WorldInfo) -> Report:
        plan, idle_status = self._plan, await admin.status()
        with _workers(plan, world, admin.server.tick_rate) as pipes:
            joined = await count_joined(pipes)
            self._progress(f'{joined} of {plan.clients} clients joined "{world.name}"')
            await asyncio.sleep(_SETTLING_SECONDS)
            status = first = await admin.status()
            _command_workers(pipes, "start")
            start, end = time.monotonic(), 0.0
            while end < plan.seconds and admin._core.failure is None:
                await asyncio.sleep(min(round(end) + 1, plan.seconds) + start - time.monotonic())
                intervals = _command_workers(pipes, "sample")
                before, end = end, time.monotonic() - start
                with contextlib.suppress(Disconnected):
                    status = await admin.status()
                self._add_sample(end, end - before, intervals, status)
            outcomes = [
                outcome
                for worker_outcomes in _command_workers(pipes, "stop")
                for outcome in worker_outcomes
            ]
        return make_report(plan, admin.server, (idle_status, first), self.samples, outcomes)

    def _add_sample(
        self, end: float, seconds: float, intervals: list[Interval], status: ServerStatus
    ) -> None:
        counters = Counters()
        for interval in intervals:
            counters.add(interval.counters)
        driving = sum(interval.driving for interval in intervals)
        cpu = max(interval.cpu_seconds for interval in intervals) / seconds
        self.samples.append(Sample(end, seconds, counters, driving, cpu, status))
        self._progress(
            f"{end:4.0f} s of {self._plan.seconds:g}: {driving} driving, "
            f"latency p99 {percentile(counters.latencies_ms, 99) or 0:.1f} ms, "
            f"server tick {status.tick_median_ms:.2f} ms"
        )
