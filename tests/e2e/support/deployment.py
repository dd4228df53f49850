"""What the tests of packages, images and manifests share."""

import re
import shutil
import subprocess
from unittest import mock

import pytest

from daemon import JOUNCED, ROOT, Daemon, run

DEPLOY = ROOT / "deploy"
# These override a deployment's settings, so that tests stay small and use free loopback ports.
TESTING = {
    "JOUNCE_LISTEN": "127.0.0.1:0",
    "JOUNCE_HTTP": "127.0.0.1:0",
    "JOUNCE_MAX_BODIES": "4096",
    "JOUNCE_TERRAIN_MIB": "64",
}


def needs(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    return pytest.mark.skipif(bool(missing), reason=f"it needs {', '.join(missing)}")


def output(*words, **options):
    """What a command prints. It must succeed."""
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}"
    return result.stdout.strip()


def launch(words, env=None, has_web=False):
    """Starts a `Daemon` with exactly this command line."""
    with mock.patch("daemon.command", return_value=list(map(str, words))):
        return Daemon(*["--web"] * has_web, env=env)


def known_variables():
    flags = re.findall(r"^  --([a-z-]+)", run(JOUNCED, "--help").stdout, re.MULTILINE)
    return {f"JOUNCE_{flag.upper().replace('-', '_')}" for flag in flags}


def service_settings(root):
    """The variables that systemd would give the service that is installed under `root`."""
    unit = (root / "usr/lib/systemd/system/jounce.service").read_text()
    (file,) = re.findall(r"^EnvironmentFile=-/(.*)", unit, re.MULTILINE)
    return dict(
        re.findall(r"^Environment=(\w+)=(.*)", unit, re.MULTILINE)
        + re.findall(r"^(\w+)=(.*)", (root / file).read_text(), re.MULTILINE)
    )
