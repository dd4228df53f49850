"""Addresses and framing: messages to bytes and back."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from google.protobuf.message import DecodeError

from jounce._errors import protocol_error
from jounce.v1 import protocol_pb2 as pb

PROTOCOL_VERSION = 1
DEFAULT_ADDRESS = "127.0.0.1:7400"
CONNECT_TIMEOUT_SECONDS = 10.0
LEAVE_TIMEOUT_SECONDS = 2.0
MAX_FRAME_BYTES = 1 << 20
MAX_SERVER_FRAME_BYTES = 64 << 20
_MAX_LENGTH_BYTES = 5
_DEFAULT_PORTS = {"tcp": None, "tls": None, "ws": 80, "wss": 443}


@dataclass(frozen=True)
class Address:
    text: str
    scheme: str
    host: str
    """The host name, or the path of a Unix socket."""
    port: int = 0


def parse_address(text: str) -> Address:
    if text.startswith("unix:"):
        return Address(text, "unix", text.removeprefix("unix:"))
    try:
        parts = urlsplit(text if "://" in text else f"tcp://{text}")
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
        if parts.scheme in _DEFAULT_PORTS and parts.hostname and port:
            return Address(text, parts.scheme, parts.hostname, port)
    except ValueError:
        pass
    raise ValueError(
        f"{text!r} is not HOST:PORT, that after tls://, ws:// or wss://, or else unix:PATH"
    )


def frame(content: bytes) -> bytes:
    length, size = [], len(content)
    while size >= 0x80:
        length.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*length, size]) + content


class Deframer:
    """Splits the server's bytes, which may arrive in any pieces, into frames."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._buffer += data
        while (span := self._find_frame()) is not None:
            content = bytes(self._buffer[span])
            del self._buffer[: span.stop]
            yield content

    def _find_frame(self) -> slice | None:
        size = 0
        for at, byte in enumerate(self._buffer[:_MAX_LENGTH_BYTES]):
            size |= (byte & 0x7F) << 7 * at
            if size > MAX_SERVER_FRAME_BYTES or (byte >= 0x80 and at + 1 == _MAX_LENGTH_BYTES):
                raise protocol_error("a frame is too long")
            if byte < 0x80:
                return slice(at + 1, at + 1 + size) if len(self._buffer) > at + size else None
        return None


def parse_message(content: bytes) -> pb.ServerMessage:
    try:
        return pb.ServerMessage.FromString(content)
    except DecodeError as problem:
        raise protocol_error(problem) from None
