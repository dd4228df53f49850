"""Turns a file's bytes into text."""

import io
import json


def decode_text(content: bytes) -> str:
    """Decodes UTF-8, UTF-16 or UTF-32, with any line ends. Invalid bytes become U+FFFD."""
    return io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content), "replace").read()
