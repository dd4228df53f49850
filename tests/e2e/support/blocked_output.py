"""A daemon whose output goes to pipes that are read late, or never."""

import fcntl
import os
import resource
import socket
import subprocess
import time

import jounce
from daemon import command, wait_for

PIPE_BYTES = 4096


def small_pipe():
    ends = os.pipe()
    fcntl.fcntl(ends[1], fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return ends


class BlockedOutputDaemon:
    """Its standard output is full from the start.

    So it cannot announce a port, and listens on a Unix socket.
    """

    def __init__(self, folder, *arguments, env=None):
        self.socket = folder / "game"
        (self._stdout, stdout), (self._stderr, stderr) = small_pipe(), small_pipe()
        os.write(stdout, bytes(PIPE_BYTES))
        words = command("--listen", f"unix:{self.socket}", "--drain", 0, *arguments)
        self.process = subprocess.Popen(words, stdout=stdout, stderr=stderr, env=env)
        resource.prlimit(self.process.pid, resource.RLIMIT_CORE, (0, 0))
        os.close(stdout)
        os.close(stderr)

    def is_listening(self):
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0

    def connect(self):
        wait_for(self.is_listening)
        return jounce.connect(f"unix:{self.socket}")

    def is_flushing(self):
        """Whether its I/O thread has stopped answering, as it does while it waits to exit."""
        with socket.socket(socket.AF_UNIX) as probe:
            probe.settimeout(0.5)
            probe.connect(str(self.socket))
            probe.sendall(b"\0")  # this is not a hello, so the daemon answers with a goodbye
            try:
                probe.recv(1)
            except TimeoutError:
                return True
        return False

    def read_log_slowly(self):
        """Returns the lines of standard error until the process ends, reading about 128 KiB a
        second.
        """
        chunks = []
        while chunk := os.read(self._stderr, PIPE_BYTES):
            chunks.append(chunk)
            time.sleep(0.03)
        return b"".join(chunks).decode().splitlines()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self._stdout)
        os.close(self._stderr)


def fill_log(client, worlds):
    """Has the simulation thread log two lines of about 170 bytes a world. Returns the messages."""
    names = [f"{number:0128}" for number in range(worlds)]
    for name in names:
        client.create_world(name, paused=True).destroy()
    return [f'world "{name}" {fate}' for name in names for fate in ("created", "destroyed")]
