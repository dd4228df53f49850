"""Converts between messages and a stream socket's bytes: framing, WebSocket and TLS."""

import contextlib
import ssl
from collections.abc import Iterable

from jounce._errors import Disconnected, ErrorCode
from jounce._transport.wire import MAX_SERVER_FRAME_BYTES, Address, Deframer, frame


class _Frames:
    def __init__(self) -> None:
        self.feed = Deframer().feed
        self._output = bytearray()

    def send(self, content: bytes) -> None:
        self._output += frame(content)

    def take_output(self) -> bytes:
        output = bytes(self._output)
        self._output.clear()
        return output


class _WebSocket:
    def __init__(self, address: Address) -> None:
        from websockets.client import ClientProtocol
        from websockets.uri import parse_uri

        self._protocol = ClientProtocol(parse_uri(address.text), max_size=MAX_SERVER_FRAME_BYTES)
        self._protocol.send_request(self._protocol.connect())
        self._waiting: list[bytes] = []
        self._fragments: list[bytes] = []

    def send(self, content: bytes) -> None:
        self._waiting.append(content)

    def feed(self, data: bytes) -> Iterable[bytes]:
        from websockets.frames import DATA_OPCODES, Frame

        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                self._fragments.append(bytes(event.data))
                if event.fin:
                    whole, self._fragments = b"".join(self._fragments), []
                    yield whole
        if problem := self._protocol.handshake_exc or self._protocol.parser_exc:
            raise Disconnected(ErrorCode.UNAVAILABLE, f"WebSocket failed: {problem}")

    def take_output(self) -> bytes:
        if self._protocol.state.name == "OPEN":
            for content in self._waiting:
                self._protocol.send_binary(content)
            self._waiting.clear()
        return b"".join(self._protocol.data_to_send())


class _Tls:
    def __init__(self, context: ssl.SSLContext, host: str) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(self._incoming, self._outgoing, server_hostname=host)
        self._waiting = b""

    def decrypt(self, data: bytes) -> bytes:
        self._incoming.write(data)
        plain = bytearray()
        try:
            while record := self._session.read(1 << 14):
                plain += record
        except (ssl.SSLWantReadError, ssl.SSLZeroReturnError):
            pass
        except ssl.SSLError as problem:
            raise Disconnected(ErrorCode.UNAVAILABLE, f"TLS failed: {problem}") from None
        return bytes(plain)

    def encrypt(self, plain: bytes) -> bytes:
        self._waiting += plain
        # An unfinished handshake is expected here. The next read reports any other error.
        with contextlib.suppress(ssl.SSLError):
            self._session.do_handshake()
            if self._waiting:
                self._session.write(self._waiting)
                self._waiting = b""
        return self._outgoing.read()


class Stream:
    def __init__(self, address: Address, tls: ssl.SSLContext | None) -> None:
        secure = address.scheme in ("tls", "wss")
        if tls is not None and not secure:
            raise ValueError(f"{address.text!r} has no TLS; start it with tls:// or wss://")
        self._frames = _WebSocket(address) if address.scheme in ("ws", "wss") else _Frames()
        self._tls = _Tls(tls or ssl.create_default_context(), address.host) if secure else None
        self.send = self._frames.send

    def feed(self, data: bytes) -> Iterable[bytes]:
        return self._frames.feed(self._tls.decrypt(data) if self._tls else data)

    def take_output(self) -> bytes:
        output = self._frames.take_output()
        return self._tls.encrypt(output) if self._tls else output
