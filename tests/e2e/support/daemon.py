"""Runs the real daemon for a test."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import jounce

ROOT = Path(__file__).resolve().parents[3]
JOUNCED = os.environ.get("JOUNCED", str(ROOT / "build" / "jounced"))
FULL = os.environ.get("JOUNCE_TEST_FULL") == "1"
HEIGHTMAPS = Path(os.environ.get("JOUNCE_TEST_DATA", ROOT.parent / "shared" / "data"), "heightmaps")
# lavapipe compiles the kernels anew, for some 30 s, when a buffer's size becomes a power of two.
# So where a test can, it keeps max_bodies // 32 + max_worlds off the powers of two.
SMALL = ["--max-bodies", "4096", "--max-worlds", "64", "--terrain-mib", "64"]


def eager_environment():
    """For a daemon that is to start as in production, and then never pause for a pipeline."""
    return {
        name: value for name, value in os.environ.items() if name != "JOUNCE_TEST_LAZY_PIPELINES"
    }


def command(*arguments):
    listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
    return [JOUNCED, *SMALL, "--http", "127.0.0.1:0", *listen, *map(str, arguments)]


def run(*words, env=None):
    return subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=300, env=env
    )


def cli(*arguments):
    return run(sys.executable, "-m", "jounce", *arguments)


def wait_for(condition, pause=time.sleep):
    """Polls until `condition` is true, and returns its result. `pause` may be a client's `poll`."""
    for _ in range(3000):
        if result := condition():
            return result
        pause(0.02)
    raise AssertionError("it never happened")


def fetch(address, path):
    """The status and the text of a page."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = direct.open(f"http://{address}{path}", timeout=60)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.read().decode()


def run_to_failure(*arguments, env=None):
    """Runs a daemon that must refuse to start, and returns its exit code and its last line."""
    result = subprocess.run(
        command(*arguments), capture_output=True, text=True, timeout=120, check=False, env=env
    )
    assert "Sanitizer" not in result.stderr, result.stderr
    assert result.stdout == ""
    return result.returncode, result.stderr.splitlines()[-1]


class Daemon:
    """A running jounced.

    Leaving the `with` block fails the test unless the daemon exits cleanly, which a sanitizer's
    report prevents. It also fails if lavapipe has cut a kernel's loop short.
    """

    def __init__(self, *arguments, env=None):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115 - it lives as long as the daemon
        self.process = subprocess.Popen(
            command(*arguments), stdout=subprocess.PIPE, stderr=self._log, text=True, env=env
        )
        self.http = self._announced("http on ")
        self.web = self._announced("web on ") if "--web" in arguments else None
        self.addresses = [
            self._announced("listening on ") for _ in range(max(arguments.count("--listen"), 1))
        ]
        self.address = self.addresses[0]

    def _announced(self, prefix):
        line = self.process.stdout.readline()
        assert line.startswith(prefix), self.log()
        return line.removeprefix(prefix).strip()

    def _is_writing_log(self):
        """A thread of its own writes the log, and sleeps once it has written all."""
        try:
            threads = Path(f"/proc/{self.process.pid}/task").glob("*/stat")
            return any(re.search(r"\(stderr\) [RD]", thread.read_text()) for thread in threads)
        except (FileNotFoundError, ProcessLookupError):
            return self.process.poll() is None  # some thread has just ended

    def log(self):
        wait_for(lambda: not self._is_writing_log())
        self._log.seek(0)
        return self._log.read()

    def get(self, path):
        return fetch(self.http, path)

    def metrics(self):
        """The values of /metrics, by name and labels."""
        lines = (line for line in self.get("/metrics")[1].splitlines() if line[0] != "#")
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}

    def connect(self, **options):
        return jounce.connect(self.address, **options)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(60) == 0, self.log()
            assert "cut a kernel's loop short" not in self.log()
        finally:
            self.process.kill()
            self.process.stdout.close()
            self._log.close()
