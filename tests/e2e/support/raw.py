"""A client written from docs/reference/protocol.md, for sending what the real one never would."""

import io
import socket

from google.protobuf import proto

from jounce.v1 import protocol_pb2 as pb


def delimited(request):
    """Framed by protobuf's own writer of delimited messages."""
    out = io.BytesIO()
    proto.serialize_length_prefixed(request, out)
    return out.getvalue()


def framed(content):
    return pb.Upload(data=content).SerializeToString()[1:] or b"\0"


class RawClient:
    def __init__(self, daemon, hello=True, **greeting):
        host, port = daemon.address.rsplit(":", 1)
        self.socket = socket.create_connection((host, int(port)), timeout=60)
        self._file = self.socket.makefile("rb")
        if hello:
            self.welcome = self.ask(hello=pb.Hello(protocol_version=1, **greeting)).welcome

    def send(self, **fields):
        self.socket.sendall(delimited(pb.Request(**fields)))

    def read(self):
        """The next message, or None at the end of the stream."""
        return proto.parse_length_prefixed(pb.ServerMessage, self._file)

    def read_until(self, kind):
        while not (message := self.read()).HasField(kind):
            pass
        return getattr(message, kind)

    def ask(self, **fields):
        self.send(id=7, **fields)
        while (message := self.read()).request_id != 7:
            assert not message.HasField("goodbye"), message
        return message

    def ask_all(self, kind, contents):
        """Sends them all at once, and gives their replies."""
        self.socket.sendall(b"".join(delimited(pb.Request(id=8, **{kind: c})) for c in contents))
        replies = filter(lambda message: message.request_id == 8, iter(self.read, None))
        return [next(replies) for _ in contents]

    def acknowledge(self, snapshot, missing=0):
        ack = {
            "subscription": snapshot.subscription,
            "sequence": snapshot.sequence,
            "missing": missing,
        }
        self.ask(input={"acks": [ack]})

    def goodbye(self):
        reason = self.read_until("goodbye")
        assert self.read() is None
        return reason

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._file.close()
        self.socket.close()
