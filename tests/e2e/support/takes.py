"""The former names of recorded_world.py, which tests/fuzz/scripts.py imports."""

from recorded_world import RecordingDaemon as Studio
from recorded_world import hills
from recorded_world import record_world as taking

__all__ = ["Studio", "hills", "taking"]
