"""Keeps a daemon in flux for some minutes, and tells whether its memory stays level."""

import argparse
import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e" / "support"))
from churn import Churn
from secure_daemon import SecureDaemon

SAMPLES = 120
PRINTED_SAMPLES = 20
WARM_UP_SHARE = 0.25
SETTINGS = ("--tick-rate", 30, "--grace", 10, "--journal-kib", 64)


def sample(daemon, minutes):
    process = Path(f"/proc/{daemon.process.pid}")
    status = (process / "status").read_text()
    return {
        "minutes": minutes,
        "resident_mib": int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024,
        "descriptors": len(list((process / "fd").iterdir())),
        "threads": int(re.search(r"Threads:\s*(\d+)", status)[1]),
    }


def watch(daemon, minutes):
    samples, start = [], time.monotonic()
    print("minutes  resident MiB  descriptors  threads")
    for number in range(1, SAMPLES + 1):
        time.sleep(max(start + 60 * minutes * number / SAMPLES - time.monotonic(), 0))
        if daemon.process.poll() is not None:
            sys.exit(f"the daemon has ended:\n{daemon.log()[-4000:]}")
        samples.append(sample(daemon, (time.monotonic() - start) / 60))
        if number % (SAMPLES // PRINTED_SAMPLES) == 0:
            print("{:7.1f}  {:12.1f}  {:11}  {:7}".format(*samples[-1].values()), flush=True)
    return samples


def soak(minutes, players):
    with (
        tempfile.TemporaryDirectory() as folder,
        SecureDaemon(Path(folder), "--state-dir", folder, *SETTINGS) as daemon,
    ):
        idle = sample(daemon, 0)
        with Churn(daemon, players, pause=1.5) as churn:
            warm = watch(daemon, minutes)[int(SAMPLES * WARM_UP_SHARE) :]
        with daemon.connect() as client:
            device = client.server.device
            client.poll(1)  # for the last connections to close
            descriptors = sample(daemon, minutes)["descriptors"] - 1
        log = daemon.log().splitlines()
    times, resident = ([row[key] for row in warm] for key in ("minutes", "resident_mib"))
    return {
        "device": device,
        "minutes": minutes,
        "resident_mib": [min(resident), max(resident)],
        "slope_mib_per_minute": statistics.linear_regression(times, resident).slope,
        "descriptors_before": idle["descriptors"],
        "descriptors_after": descriptors,
        "done": dict(sorted(churn.done.items())),
        "warnings": [line for line in log if " warning: " in line],
        "errors": churn.errors + [line for line in log if not re.search(" (info|warning): ", line)],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--players", type=int, default=4, help="at one time (4)")
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    options = parser.parse_args()
    report = soak(options.minutes, options.players)
    print(*report["warnings"], *report["errors"], sep="\n")
    print(f"on {report['device']}:", ", ".join(f"{n} {what}" for what, n in report["done"].items()))
    print(
        "after warm-up, {:.1f} to {:.1f} MiB resident".format(*report["resident_mib"]),
        f"with a slope of {report['slope_mib_per_minute']:+.3f} MiB a minute",
    )
    print(f"{report['descriptors_before']} descriptors before, {report['descriptors_after']} after")
    print(f"{len(report['errors'])} errors, {len(report['warnings'])} warnings")
    if options.json:
        print(json.dumps(report))
    return bool(report["errors"]) or report["descriptors_after"] > report["descriptors_before"]


if __name__ == "__main__":
    sys.exit(main())
