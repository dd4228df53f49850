"""Moves messages over the stream and the UDP lane. No module here does I/O."""
