"""The client's end of the UDP lane, with no I/O."""

import struct

from jounce.v1 import protocol_pb2 as pb

DATAGRAM_BYTES = 1200
_HEADER = struct.Struct("<II")
_TAG_BYTES = 16
MESSAGE_BYTES = DATAGRAM_BYTES - _HEADER.size - _TAG_BYTES
_PROBE_OVERHEAD_BYTES = 8
_REPLAY_WINDOW = 64
_SILENCE_SECONDS = 1.0


class Lane:
    def __init__(self, keys: pb.Lane) -> None:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

        self._id = keys.id
        self._send_cipher = ChaCha20Poly1305(keys.client_key)
        self._receive_cipher = ChaCha20Poly1305(keys.server_key)
        self._invalid_tag = InvalidTag
        self._send_counter = 0
        self._newest = 0
        self._seen = 1
        self._up_until = 0.0

    def is_up(self, now: float) -> bool:
        return now < self._up_until

    def mark_up(self, now: float) -> None:
        """Call it for a message that the server sends only once its challenge is answered."""
        self._up_until = now + _SILENCE_SECONDS

    def seal(self, content: bytes) -> bytes:
        self._send_counter += 1
        header = _HEADER.pack(self._id, self._send_counter)
        return header + self._send_cipher.encrypt(header + bytes(4), content, None)

    def probe(self) -> bytes:
        """Returns a datagram of the maximum size, which the server answers with a challenge."""
        padding = bytes(MESSAGE_BYTES - _PROBE_OVERHEAD_BYTES)
        # A server that already considers the lane up sends no challenge, but answers the ping.
        request = pb.Request(input={"ping": {}, "padding": padding})
        return self.seal(request.SerializeToString())

    def open(self, datagram: bytes) -> bytes | None:
        """Decrypts a datagram. Returns None if it is forged, replayed or too old."""
        if len(datagram) <= _HEADER.size + _TAG_BYTES:
            return None
        behind = self._newest - _HEADER.unpack_from(datagram)[1]
        if behind >= _REPLAY_WINDOW or (behind >= 0 and self._seen >> behind & 1):
            return None
        try:
            nonce = datagram[: _HEADER.size] + bytes(4)
            content = self._receive_cipher.decrypt(nonce, datagram[_HEADER.size :], None)
        except self._invalid_tag:
            return None
        if behind < 0:
            self._newest -= behind
            self._seen = self._seen << min(-behind, _REPLAY_WINDOW) & (1 << _REPLAY_WINDOW) - 1
        self._seen |= 1 << max(behind, 0)
        return content
