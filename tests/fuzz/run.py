"""Runs the fuzz targets of a build: each briefly and seeded, or one for some time."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The inputs that each tries in a brief run, its seeds and its earlier findings included.
BRIEF_RUNS = {
    "frames": 5000,
    "requests": 200,
    "datagrams": 200,
    "snapshots": 300,
    "world_files": 200,
    "checkpoints": 200,
    "recordings": 200,
    "logs": 100,
}


def write_seeds(build, folder, is_long):
    made = build / "tests" / "fuzz"
    os.environ["JOUNCED"] = str(build / "jounced")
    sys.path += [str(made), str(HERE.parent / "e2e" / "support")]
    sys.dont_write_bytecode = True  # a run leaves nothing in the source tree
    import seeds

    seeds.write_files(made / "files")
    seeds.write(folder, build / "jounce-fuzz", is_long)


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def fuzz(build, target, seeds, corpus, flags, is_quiet):
    """New inputs go to `corpus`. Returns whether it found nothing."""
    corpus.mkdir(parents=True, exist_ok=True)
    words = [build / "jounce-fuzz", f"--target={target}", *flags, corpus, seeds / target]
    words += [folder for folder in [HERE / "findings" / target] if folder.exists()]
    words += [f"-dict={path}" for path in [seeds / f"{target}.dict"] if path.exists()]
    words += ["-max_len=32768", "-timeout=120", "-close_fd_mask=3", "-print_final_stats=1"]
    words += [f"-artifact_prefix={build}/{target}-"]
    start, start_cpu, log = time.monotonic(), cpu_seconds(), ""
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        for line in process.stderr:
            log += line
            print("" if is_quiet else line, end="", file=sys.stderr)
    if process.returncode != 0:
        print(log if is_quiet else "", f"{target} has failed", sep="", file=sys.stderr)
        return False
    runs, edges = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", log).groups()
    print(
        f"{target}: {runs} inputs and {edges} edges, with no finding, in "
        f"{time.monotonic() - start:.0f} s and {cpu_seconds() - start_cpu:.1f} s of CPU"
    )
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("target", nargs="?", choices=BRIEF_RUNS)
    parser.add_argument("seconds", nargs="?", type=int, default=600)
    options = parser.parse_args()
    build, target = options.build, options.target
    with tempfile.TemporaryDirectory() as folder:
        seeds = Path(folder)
        write_seeds(build, seeds, is_long=target == "requests")
        if target:
            flags = [
                f"-max_total_time={max(options.seconds, 1)}",
                "-entropic_scale_per_exec_time=1",
            ]
            return fuzz(build, target, seeds, build / "corpus" / target, flags, is_quiet=False)
        passed = [
            fuzz(build, target, seeds, seeds / "new" / target, ["-seed=1", f"-runs={runs}"], True)
            for target, runs in BRIEF_RUNS.items()
        ]
    return all(passed)


if __name__ == "__main__":
    sys.exit(not main())
