"""The former name of secure_daemon.py, which tests/bench/soak.py imports."""

from secure_daemon import SecureDaemon as Guarded

__all__ = ["Guarded"]
