"""Helpers of the `jounce` command."""
