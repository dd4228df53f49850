"""A load test's report as one page of plots."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from jounce._load.report import Report, Sample, describe, percentile


def draw_report(report: Report, samples: Sequence[Sample], path: str) -> None:
    """The format is that of the file's extension."""
    figure = Figure((11, 9), layout="constrained")
    rows = figure.subplot_mosaic(
        [["text", "text"], ["latency", "spread"], ["bandwidth", "tick"]], height_ratios=[1, 2, 2]
    )
    rows["text"].axis("off")
    summary = "\n".join(describe(report))
    rows["text"].text(0, 1, summary, family="monospace", va="top", parse_math=False)
    series: dict[tuple[str, str], dict[str, list[float | None]]] = {
        ("latency", "Input to snapshot, ms"): {
            "median": [percentile(each.counters.latencies_ms, 50) for each in samples],
            "p99": [percentile(each.counters.latencies_ms, 99) for each in samples],
        },
        ("bandwidth", "Received, kbit/s a client"): {
            "mean": [
                s.counters.received_bytes / 125 / s.seconds / max(s.driving, 1) for s in samples
            ]
        },
        ("tick", "The server's last 256 ticks, ms"): {
            "median": [each.status.tick_median_ms for each in samples],
            "p99": [each.status.tick_p99_ms for each in samples],
        },
    }
    for (name, title), lines in series.items():
        for label, values in lines.items():
            points = [(s.end, v) for s, v in zip(samples, values, strict=True) if v is not None]
            rows[name].plot(*zip(*points, strict=True), marker=".", label=label)
        rows[name].set(title=title, xlabel="seconds", ylim=(0, 1.1 * rows[name].get_ylim()[1]))
        rows[name].legend(list(lines), loc="lower right")
    rows["spread"].hist([ms for each in samples for ms in each.counters.latencies_ms], 60, log=True)
    rows["spread"].set(title="Inputs by latency", xlabel="ms")
    figure.savefig(path)
