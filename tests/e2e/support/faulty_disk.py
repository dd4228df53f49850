"""A disk that fails on demand, by tests/faults/disk_faults.c."""

import os
import random
from pathlib import Path

from daemon import JOUNCED


class FaultyDisk:
    """Give `env` to a daemon that writes to `folder`."""

    def __init__(self, parent: Path, name: str = "state") -> None:
        self.folder, self._control = parent.resolve() / name, parent / "control"
        self._control.mkdir()
        library = Path(JOUNCED).resolve().with_name("libjounce-disk-faults.so")
        assert library.exists()
        self.env = {
            **os.environ,
            "LD_PRELOAD": str(library),
            "DISK_FOLDER": str(self.folder),
            "DISK_CONTROL": str(self._control),
            "ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:verify_asan_link_order=0",
        }
        # The layers double the cost of a start, and these tests start many.
        self.env.pop("JOUNCE_VULKAN_VALIDATION", None)

    def set_fault(self, fault: str) -> None:
        (self._control / "next").write_text(fault)
        (self._control / "next").replace(self._control / "fault")

    def cut_power(self, rng: random.Random) -> None:
        """Simulates a power cut after a kill.

        Of the bytes of the log that were not yet synced, the end is lost and some others may be
        zeroed.
        """
        for path in self.folder.glob("*.jlog"):
            note = self._control / str(path.stat().st_ino)
            data = bytearray(path.read_bytes())
            synced = min(int(note.read_text()), len(data))
            del data[rng.randint(synced, len(data)) :]
            start, end = sorted(rng.randint(synced, len(data)) for _ in range(2))
            if rng.random() < 0.5:
                data[start:end] = bytes(end - start)
            path.write_bytes(data)
