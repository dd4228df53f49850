"""Plots tick time against bodies for Jounce and Jolt, and tells where the curves cross."""

import argparse
import json
import math
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, NullLocator

ROOT = Path(__file__).resolve().parents[2]
SCENES = ("drive", "hover", "pile")
TICK_MS = 1000 / 60

# Median milliseconds by the number of bodies, in rising order of that.
Curve = dict[int, float]


@dataclass(frozen=True)
class Run:
    scene: str
    bodies: int
    device: str
    ms: float
    peer_ms: float | None
    peer_threads: int | None


def read_runs(path: Path) -> Iterator[Run]:
    for number, line in enumerate(path.read_text(errors="replace").splitlines(), 1):
        if not line.startswith('{"scene"'):
            continue
        try:
            row = json.loads(line)
            if row["scene"] not in SCENES:
                continue
            run = Run(
                row["scene"],
                row["n"],
                row["device"],
                row["median_ms"],
                row.get("peer_median_ms"),
                row.get("peer_threads"),
            )
            if min(run.bodies, run.ms, 1 if run.peer_ms is None else run.peer_ms) <= 0:
                raise ValueError("a count or a time is not positive")
        except (KeyError, TypeError, ValueError) as fault:
            sys.exit(f"{path}:{number}: this is not a benchmark's line: {fault!r}")
        if any(
            row.get(count) for count in ("below_ground", "lost", "dropped", "fallen", "peer_fallen")
        ):
            print(f"{path}:{number}: left out, since the run does not count", file=sys.stderr)
        else:
            yield run


def curve_of(points: Iterable[tuple[int, float | None]]) -> Curve:
    """Repeated sizes give their median."""
    times = defaultdict(list)
    for bodies, ms in points:
        if ms is not None:
            times[bodies].append(ms)
    return {bodies: statistics.median(times[bodies]) for bodies in sorted(times)}


def describe_crossings(ours: Curve, peer: Curve) -> str:
    """Between two sizes that both engines have, each curve is straight on log-log axes."""
    leads = [(bodies, math.log(peer[bodies] / ours[bodies])) for bodies in peer]
    if not leads:
        return "Jolt was not measured"
    crossings = [
        f"{'Jolt' if lead <= 0 else 'Jounce'} is faster below "
        f"{low * (high / low) ** (lead / (lead - next_lead)):,.0f} bodies"
        for (low, lead), (high, next_lead) in pairwise(leads)
        if (lead > 0) != (next_lead > 0)
    ]
    return ", then ".join(crossings) or (
        f"no crossing: {'Jounce' if leads[0][1] > 0 else 'Jolt'} is faster "
        f"from {leads[0][0]:,} to {leads[-1][0]:,} bodies"
    )


def short_number(value: float, _: int | None) -> str:
    return (
        f"{value / 1e6:g}M"
        if value >= 1e6
        else f"{value / 1e3:g}k"
        if value >= 1e3
        else f"{value:g}"
    )


def draw_panel(axes: Axes, scene: str, ours: Curve, peer: Curve) -> None:
    axes.loglog(list(ours), list(ours.values()), "o-", color="#0969da", markersize=4)
    axes.loglog(list(peer), list(peer.values()), "s-", color="#bc4c00", markersize=4)
    axes.axhline(TICK_MS, color="#57606a", linestyle="--", linewidth=1)
    axes.set(title=scene, xlabel="Bodies")
    axes.grid(color="#e6e8eb")
    axes.xaxis.set_major_formatter(FuncFormatter(short_number))
    axes.yaxis.set_major_formatter("{x:,g}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_locator(NullLocator())


def draw(curves: dict[str, tuple[Curve, Curve]], labels: list[str], path: Path) -> None:
    """The figure has its own white ground, so a dark page shows it as well as a light one."""
    under_legend = ConstrainedLayoutEngine(rect=(0, 0, 1, 0.91))
    figure = Figure((max(3.2 * len(curves), 7), 3.6), layout=under_legend, facecolor="white")
    panels = figure.subplots(1, len(curves), sharex=True, sharey=True, squeeze=False)[0]
    for axes, (scene, (ours, peer)) in zip(panels, curves.items(), strict=True):
        draw_panel(axes, scene, ours, peer)
    panels[0].set_ylabel("Median tick, ms")
    figure.legend(panels[0].lines, labels, loc="upper center", ncols=3, frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "jounce"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="output of --json runs")
    parser.add_argument(
        "--output", type=Path, default=ROOT / "docs/ticks.svg", help="(docs/ticks.svg)"
    )
    options = parser.parse_args()
    runs = [run for path in options.files for run in read_runs(path)]
    if not runs:
        sys.exit(f"the files have no --json line of {', '.join(SCENES)} that counts")
    devices = sorted({run.device for run in runs})
    threads = sorted({run.peer_threads for run in runs if run.peer_threads is not None})
    if len(devices) > 1 or len(threads) > 1:
        sys.exit(f"the runs are not of one machine: devices {devices}, Jolt's threads {threads}")
    curves = {
        scene: (
            curve_of((run.bodies, run.ms) for run in own),
            curve_of((run.bodies, run.peer_ms) for run in own),
        )
        for scene in SCENES
        if (own := [run for run in runs if run.scene == scene])
    }
    for scene, (ours, peer) in curves.items():
        print(f"{scene}: {describe_crossings(ours, peer)}")
    peer_label = f"Jolt on {threads[0]} threads" if threads else "Jolt, not measured"
    draw(curves, [f"Jounce on {devices[0]}", peer_label, f"{TICK_MS:.1f} ms"], options.output)


if __name__ == "__main__":
    try:
        main()
    except OSError as failure:
        sys.exit(str(failure))
