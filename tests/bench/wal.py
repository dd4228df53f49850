"""Measures what the write-ahead log costs a tick and a reply, and how fast a daemon recovers.

It runs `jounce load` against daemons without and with --state-dir in turn, and kills the latter.
"""

import argparse
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import jounce

ROOT = Path(__file__).resolve().parents[2]
JOUNCED = os.environ.get("JOUNCED", str(ROOT / "build" / "jounced"))
JOINING_SECONDS = 120
# Not a multiple of a tick, so that requests fall on every part of one.
REQUEST_PAUSE_SECONDS = 0.0137


@dataclass(frozen=True)
class Daemon:
    process: subprocess.Popen[str]
    http: str
    address: str
    key: str

    def connect(self) -> jounce.Client:
        return jounce.connect(self.address, jounce.mint_token(self.key, "logic"))

    def metrics(self) -> dict[str, float]:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.http}/metrics") as page:
            lines = [line for line in page.read().decode().splitlines() if line[0] != "#"]
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}


@contextmanager
def daemon_with(key_file: Path, *flags: str) -> Iterator[Daemon]:
    words = [JOUNCED, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--drain", "0", *flags]
    words += ["--key-file", str(key_file)]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout is not None
            lines = [process.stdout.readline().split() for _ in range(2)]
            if not all(lines):
                sys.exit(f"the daemon does not start: {' '.join(words)}")
            yield Daemon(process, lines[0][-1], lines[1][-1], key_file.read_text())
        finally:
            process.kill()


@dataclass(frozen=True)
class Round:
    tick_median_ms: float
    tick_mean_ms: float
    logging_ms: float
    """In each tick, by the daemon's own count."""
    reply_median_ms: float
    sync_mean_ms: float
    log_kib_per_second: float
    last_tick: int
    """Of the bots' world, just before the kill."""


@dataclass(frozen=True)
class Recovery:
    replayed_seconds: float
    """Of the world's time."""
    took_seconds: float
    lost_seconds: float


def wait_for_players(
    client: jounce.Client, load: subprocess.Popen[bytes], count: int
) -> str | None:
    """Gives the name of their world."""
    deadline = time.monotonic() + JOINING_SECONDS
    while load.poll() is None and time.monotonic() < deadline:
        for world in client.worlds():
            if world.body_count >= count and len(client.world(world.name).players()) == count:
                return world.name
        time.sleep(0.2)
    return None


def measure(daemon: Daemon, key_file: Path, options: argparse.Namespace) -> tuple[str, Round]:
    """Ends with the daemon killed under load."""
    words = [sys.executable, "-m", "jounce", "load", daemon.address, "--key-file", str(key_file)]
    words += ["--clients", str(options.players)]
    words += ["--bodies", str(options.bodies)] if options.bodies else []
    words += ["--seconds", str(options.seconds + 30), "--carrier", "udp"]
    with (
        daemon.connect() as client,
        key_file.with_name("load.log").open("w") as said,
        subprocess.Popen(words, stdout=said, stderr=said) as load,
    ):
        try:
            if (name := wait_for_players(client, load, options.players)) is None:
                sys.exit(f"the players have not joined:\n{Path(said.name).read_text()}")
            world = client.world(name)
            probe = client.create_world("probe", gravity=(0, 0, 0), paused=True)
            ball = probe.spawn(client.sphere(1), (0, 0, 0))
            time.sleep(2)
            replies, medians = [], []
            before, start = daemon.metrics(), time.monotonic()
            while (elapsed := time.monotonic() - start) < options.seconds:
                sent = time.perf_counter()
                ball.set_velocity((0, 0, 0))
                replies.append(1000 * (time.perf_counter() - sent))
                time.sleep(REQUEST_PAUSE_SECONDS)
                if elapsed > min(5, options.seconds / 2) and len(replies) % 20 == 0:
                    medians.append(client.status().tick_median_ms)
            after = daemon.metrics()
            if after['jounce_clients{role="player"}'] < options.players:
                sys.exit("the run does not count: players were dropped")
            time.sleep(0.3 + secrets.randbelow(200) / 1000)  # with no request to cause a sync
            last_tick = world.info().tick
        finally:
            daemon.process.kill()

    def grown(name: str) -> float:
        return after.get(name, 0) - before.get(name, 0)

    return world.name, Round(
        statistics.median(medians),
        1000 * grown("jounce_tick_seconds_sum") / grown("jounce_tick_seconds_count"),
        1000 * grown("jounce_wal_tick_seconds_total") / grown("jounce_tick_seconds_count"),
        statistics.median(replies),
        1000 * grown("jounce_wal_sync_seconds_total") / max(grown("jounce_wal_syncs_total"), 1),
        grown("jounce_wal_bytes_total") / 1024 / elapsed,
        last_tick,
    )


def recover(daemon: Daemon, name: str, last_tick: int) -> Recovery:
    """There is no checkpoint, so the world's whole life is replayed."""
    with daemon.connect() as client:
        # The restart drops every player, at the tick that the world came back to.
        events = client.world(name).events(1)
        dropped: list[jounce.PlayerChanged] = []
        while not dropped:
            changes = [e for e in events.poll(1) if isinstance(e, jounce.PlayerChanged)]
            dropped = [event for event in changes if event.presence == "dropped"]
        tick, rate = dropped[-1].tick, client.server.tick_rate
    took = daemon.metrics()["jounce_wal_replay_seconds"]
    return Recovery(tick / rate, took, max(last_tick - tick, 0) / rate)


def median_of(rounds: list[Round]) -> dict[str, float]:
    return {key: statistics.median(asdict(r)[key] for r in rounds) for key in asdict(rounds[0])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int)
    parser.add_argument("--bodies", type=int, default=0, help="more cars, which drive themselves")
    parser.add_argument("--seconds", type=float, default=15, help="measured in each run")
    parser.add_argument("--rounds", type=int, default=3, help="of one run without and one with")
    parser.add_argument("--folder", help="on the disk to measure; otherwise a temporary one")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    flags = ["--max-bodies", str(2 * (options.players + options.bodies) + 1000)]
    flags += ["--max-connections", str(options.players + 16), "--max-worlds", "8"]
    flags += ["--max-handshakes", str(options.players + 16)]
    plain, logged, recoveries = [], [], []
    for _ in range(options.rounds):
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            key_file = Path(folder, "key")
            key_file.write_text(secrets.token_hex(32))
            keeping = [*flags, "--state-dir", f"{folder}/state", "--checkpoint-interval", "0"]
            with daemon_with(key_file, *flags) as daemon:
                plain.append(measure(daemon, key_file, options)[1])
            with daemon_with(key_file, *keeping) as daemon:
                name, figures = measure(daemon, key_file, options)
            logged.append(figures)
            with daemon_with(key_file, *keeping) as daemon:
                recoveries.append(recover(daemon, name, figures.last_tick))

    without, with_ = median_of(plain), median_of(logged)
    print(f"wal {options.players}: medians of {options.rounds} runs of {options.seconds:g} s")
    for kind in ("median", "mean"):
        key = f"tick_{kind}_ms"
        spread = max(asdict(r)[key] for r in plain) - min(asdict(r)[key] for r in plain)
        print(
            f"tick     {kind} {without[key]:.3f} ms without the log and {with_[key]:.3f} ms with "
            f"it: {with_[key] / without[key] - 1:+.1%}; the runs without span {spread:.3f} ms"
        )
    print(
        f"logging  {with_['logging_ms']:.4f} ms for each tick, timed in the daemon: "
        f"{with_['logging_ms'] / without['tick_median_ms']:.1%} of a median tick"
    )
    beyond = with_["reply_median_ms"] - without["reply_median_ms"] - with_["sync_mean_ms"]
    print(
        f"reply    median {without['reply_median_ms']:.2f} ms without and "
        f"{with_['reply_median_ms']:.2f} ms with, of which a sync takes "
        f"{with_['sync_mean_ms']:.2f} ms: {beyond:+.2f} ms beyond it"
    )
    print(f"log      {with_['log_kib_per_second']:.0f} KiB a second")
    slowest = min(recoveries, key=lambda r: r.replayed_seconds / r.took_seconds)
    print(
        f"recovery at worst {slowest.replayed_seconds:.1f} s in {slowest.took_seconds:.2f} s, or "
        f"{slowest.replayed_seconds / slowest.took_seconds:.1f} times real time; a kill lost at "
        f"most {max(r.lost_seconds for r in recoveries):.2f} s"
    )
    if options.json:
        every = {"without": plain, "with": logged, "recoveries": recoveries}
        print(json.dumps(every, default=asdict))


if __name__ == "__main__":
    main()
