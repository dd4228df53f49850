"""Computes and formats the results of a load test."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from jounce._load.counters import BotOutcome, Counters
from jounce._load.plan import LoadPlan
from jounce._types.values import ServerInfo, ServerStatus

_BUSY_TESTER_CPU = 0.85
# The update rate of the nth nearest body counts only if there was one for this many seconds.
_MIN_OBSERVED_SECONDS = 1


@dataclass(frozen=True)
class Sample:
    """The measurements of one interval of about a second."""

    end: float
    seconds: float
    counters: Counters
    driving: int
    tester_cpu: float
    """The CPU load of the busiest worker process."""
    status: ServerStatus


@dataclass(frozen=True)
class Report:
    """The results of docs/reference/performance.md. One that could not be measured is None."""

    device: str
    clients: int
    connected: int
    disconnects: int
    first_failure: str | None
    on_udp: int
    seconds: float
    latency_p50_ms: float | None
    latency_p99_ms: float | None
    latency_max_ms: float | None
    late_input_share: float
    kbit_per_client: float
    kbit_max: float
    snapshots_per_second: float
    bits_per_update: float | None
    decoders: int
    nearest_hz: float | None
    longest_wait_ms: float | None
    respawns: int
    bodies: int
    tick_median_ms: float
    tick_p99_ms: float
    late_ticks: int
    ticks: int
    server_kib_per_client: float
    processes: int
    tester_cpu: float
    tester_lag_p99_ms: float | None
    tester_is_bottleneck: bool


def percentile(values: Sequence[float], percent: int) -> float | None:
    """Uses the nearest-rank method."""
    rank = math.ceil(len(values) * percent / 100)
    return round(float(np.partition(values, rank - 1)[rank - 1]), 2) if values else None


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 1)


def _nearest_rates(outcomes: Iterable[BotOutcome], tick_rate: int) -> Iterable[float]:
    for each in filter(None, (outcome.freshness for outcome in outcomes)):
        counted = each.ticks >= _MIN_OBSERVED_SECONDS * tick_rate
        yield from (each.updates[counted] / each.ticks[counted] * tick_rate).tolist()


def make_report(
    plan: LoadPlan,
    server: ServerInfo,
    statuses: tuple[ServerStatus, ServerStatus],
    samples: Sequence[Sample],
    outcomes: Sequence[BotOutcome],
) -> Report:
    """`statuses` are from before the bots joined, and from the start of the measurement."""
    empty, first = statuses
    total, last, seconds = Counters(), samples[-1].status, samples[-1].end
    for sample in samples:
        total.add(sample.counters)
    # An input that is still unanswered counts if it is already slower than all the others.
    slowest = max(total.latencies_ms, default=math.inf)
    latencies = total.latencies_ms + [
        o.unanswered_ms for o in outcomes if o.unanswered_ms > slowest
    ]
    connected = sum(outcome.joined for outcome in outcomes)
    client_seconds = max(connected, 1) * seconds
    waits = [outcome.freshness.longest_wait for outcome in outcomes if outcome.freshness]
    cpu = sum(sample.tester_cpu * sample.seconds for sample in samples) / seconds
    lag = percentile(total.lags_ms, 99)
    grown = max(sample.status.resident_bytes for sample in samples) - empty.resident_bytes
    return Report(
        device=server.device,
        clients=plan.clients,
        connected=connected,
        disconnects=sum(outcome.joined and outcome.failure is not None for outcome in outcomes),
        first_failure=next((outcome.failure for outcome in outcomes if outcome.failure), None),
        on_udp=sum(outcome.uses_udp for outcome in outcomes),
        seconds=round(seconds, 2),
        latency_p50_ms=percentile(latencies, 50),
        latency_p99_ms=percentile(latencies, 99),
        latency_max_ms=percentile(latencies, 100),
        late_input_share=round(total.late_inputs / max(total.snapshots, 1), 4),
        kbit_per_client=round(total.received_bytes * 8 / 1000 / client_seconds, 1),
        kbit_max=round(max(each.received_bytes for each in outcomes) * 8 / 1000 / seconds, 1),
        snapshots_per_second=round(total.snapshots / client_seconds, 1),
        bits_per_update=_rounded(total.update_bytes * 8 / total.updates if total.updates else None),
        decoders=len(waits),
        nearest_hz=_rounded(min(_nearest_rates(outcomes, server.tick_rate), default=None)),
        longest_wait_ms=_rounded(max(waits) * 1000 / server.tick_rate if waits else None),
        respawns=total.respawns,
        bodies=last.bodies,
        tick_median_ms=round(last.tick_median_ms, 3),
        tick_p99_ms=round(last.tick_p99_ms, 3),
        late_ticks=last.late_ticks - first.late_ticks,
        ticks=last.ticks - first.ticks,
        server_kib_per_client=round(max(grown, 0) / 1024 / max(connected, 1), 1),
        processes=plan.processes,
        tester_cpu=round(cpu, 2),
        tester_lag_p99_ms=lag,
        tester_is_bottleneck=cpu > _BUSY_TESTER_CPU or (lag or 0) > 1000 / server.tick_rate,
    )


def describe(report: Report) -> list[str]:
    lines = [
        f"clients    {report.connected} of {report.clients} joined, {report.disconnects} dropped, "
        f"{report.on_udp} on UDP"
    ]
    if report.first_failure:
        lines.append(f"failure    {report.first_failure}")
    lines.append(
        "latency    no input was answered"
        if report.latency_p50_ms is None
        else f"latency    input to snapshot: median {report.latency_p50_ms:.1f} ms, "
        f"p99 {report.latency_p99_ms:.1f} ms, max {report.latency_max_ms:.1f} ms"
    )
    lines.append(
        f"bandwidth  {report.kbit_per_client:.0f} kbit/s a client, at most {report.kbit_max:.0f}, "
        f"in {report.snapshots_per_second:.1f} snapshots a second"
        + (f"; {report.bits_per_update:.0f} bits a body" if report.bits_per_update else "")
    )
    if report.nearest_hz is not None:
        lines.append(
            f"freshness  of {report.decoders} decoding: the 20 nearest at {report.nearest_hz:.1f} "
            f"Hz or more, none unsent for over {report.longest_wait_ms:.0f} ms"
        )
    busy = "; IT IS THE BOTTLENECK" if report.tester_is_bottleneck else ""
    return [
        *lines,
        f"server     {report.bodies} bodies on {report.device}, "
        f"{report.server_kib_per_client:.0f} KiB a client",
        f"tick       median {report.tick_median_ms:.2f} ms, p99 {report.tick_p99_ms:.2f} ms, "
        f"{report.late_ticks} of {report.ticks} late",
        f"tester     {report.processes} processes, the busiest at {report.tester_cpu:.0%} of a "
        f"core, p99 lag {report.tester_lag_p99_ms or 0:.1f} ms{busy}",
    ]
