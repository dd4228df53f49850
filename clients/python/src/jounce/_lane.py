"""The client's end of the UDP lane, with no I/O."""

import struct

from jounce.v1 import protocol_pb2 as pb

DATAGRAM_BYTES = 1200
_HEADER = struct.Struct("<II")
_TAG_BYTES = 16
MESSAGE_BYTES = DATAGRAM_BYTES - _HEADER.size - _TAG_BYTES
_PROBE_OTHER_BYTES = 8
_WINDOW = 64
_SILENCE_SECONDS = 1.0


class Lane:
    def __init__(self, keys: pb.Lane) -> None:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

        self._id = keys.id
        self._sealer = ChaCha20Poly1305(keys.client_key)
        self._opener = ChaCha20Poly1305(keys.server_key)
        self._forged = InvalidTag
        self._sent = 0
        self._newest = 0
        self._seen = 1
        self._up_until = 0.0

    def is_up(self, now: float) -> bool:
        return now < self._up_until

    def note_life(self, now: float) -> None:
        """The server has sent something that it sends only after a challenge has been answered."""
        self._up_until = now + _SILENCE_SECONDS

    def seal(self, content: bytes) -> bytes:
        self._sent += 1
        header = _HEADER.pack(self._id, self._sent)
        return header + self._sealer.encrypt(header + bytes(4), content, None)

    def probe(self) -> bytes:
        """A datagram of the largest size, which the server answers with a challenge."""
        padding = bytes(MESSAGE_BYTES - _PROBE_OTHER_BYTES)
        # The ping is for a server that takes the lane to be up, and so sends no challenge.
        request = pb.Request(input={"ping": {}, "padding": padding})
        return self.seal(request.SerializeToString())

    def open(self, datagram: bytes) -> bytes | None:
        """Gives nothing for one that is forged, has been seen, or is far behind."""
        if len(datagram) <= _HEADER.size + _TAG_BYTES:
            return None
        behind = self._newest - _HEADER.unpack_from(datagram)[1]
        if behind >= _WINDOW or (behind >= 0 and self._seen >> behind & 1):
            return None
        try:
            nonce = datagram[: _HEADER.size] + bytes(4)
            content = self._opener.decrypt(nonce, datagram[_HEADER.size :], None)
        except self._forged:
            return None
        if behind < 0:
            self._newest -= behind
            self._seen = self._seen << min(-behind, _WINDOW) & (1 << _WINDOW) - 1
        self._seen |= 1 << max(behind, 0)
        return content
