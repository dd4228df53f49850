"""A daemon that writes checkpoints, and a reader and writer of their files."""

import struct
import zlib
from pathlib import Path

import jounce
from daemon import Daemon
from jounce.v1 import checkpoint_pb2
from secure_daemon import KEY, token

OPENING = b"\x89JCKP\r\n\x1a" + struct.pack("<I", 1)


def read(path):
    data = path.read_bytes()
    assert data.startswith(OPENING)
    assert data[-4:] == struct.pack("<I", zlib.crc32(data[:-4]))
    return checkpoint_pb2.Checkpoint.FromString(data[len(OPENING) : -4])


def write(folder, checkpoint, number=1, opening=OPENING):
    folder.mkdir(exist_ok=True)
    data = opening + checkpoint.SerializeToString()
    path = folder / f"checkpoint-{number:010}.jcp"
    path.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    return path


def entries(checkpoint, kind):
    return [getattr(entry, kind) for entry in checkpoint.entries if entry.HasField(kind)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "lock"}


def without_log(folder: Path) -> dict[str, bytes]:
    """Leaves out the log's segments, and the next one, which a thread may still be creating."""
    return {
        name: data
        for name, data in contents(folder).items()
        if not name.endswith(".jlog") and name != "log.partial"
    }


def flags(folder):
    return "--key", KEY, "--state-dir", folder, "--checkpoint-interval", 0, "--drain", 0


class CheckpointDaemon(Daemon):
    """A daemon with a state folder. Leaving the `with` block stops it, unless it was killed."""

    def __init__(self, folder, *arguments, env=None):
        self.folder = folder
        super().__init__(*flags(folder), *arguments, env=env)

    def connect(self):
        return jounce.connect(self.address, token("logic", None))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def kill_and_drop_log(self) -> None:
        """Kills the daemon and deletes its log, so that the next one starts from a checkpoint
        alone.
        """
        self.kill()
        for path in self.folder.glob("*.jlog"):
            path.unlink()

    def __exit__(self, *exception):
        if self.process.returncode is None:
            super().__exit__(*exception)
            return
        log = self.log()
        self.process.stdout.close()
        self._log.close()
        assert "Sanitizer" not in log, log
