"""The former name of request_scenarios.py, which tests/fuzz/seeds.py imports."""

from request_scenarios import SCENARIOS as SCENES

__all__ = ["SCENES"]
