"""A connection's two paths, the stream and the lane, with no I/O."""

import math
from collections.abc import Callable

from jounce._conditions import Conditions, DelayLine
from jounce._errors import Disconnected, Error, ErrorCode
from jounce._lane import Lane
from jounce._stream import Stream
from jounce._wire import parse_message
from jounce.v1 import protocol_pb2 as pb


class Link:
    """Its owner moves `outgoing` and `datagrams` to the sockets, after each `flush`."""

    def __init__(
        self,
        stream: Stream,
        conditions: Conditions | None,
        deliver: Callable[[pb.ServerMessage], None],
    ) -> None:
        self.outgoing = bytearray()
        self.datagrams: list[bytes] = []
        self.lane: Lane | None = None
        self.failure: Error | None = None
        self.received_bytes = 0
        self._has_output = True
        self._stream = stream
        self._line = DelayLine(conditions) if conditions else None
        self._deliver = deliver
        self._now = 0.0

    def lane_is_up(self, now: float) -> bool:
        return self.lane is not None and self.lane.is_up(now)

    def send(self, content: bytes) -> None:
        self._has_output = True
        self._stream.send(content)

    def send_datagram(self, datagram: bytes, now: float) -> None:
        if self._line is None:
            self._put_datagram(datagram)
        else:
            self._line.carry_datagram(datagram, self._put_datagram, now)

    def receive(self, data: bytes, now: float) -> None:
        """Takes bytes of the stream, or none at its end."""
        self._now = now
        self.received_bytes += len(data)
        if self._line is None:
            self._take_stream(data)
        else:
            self._line.carry_stream(data, self._take_stream, now)

    def receive_datagram(self, datagram: bytes, now: float) -> None:
        self._now = now
        self.received_bytes += len(datagram)
        if self._line is None:
            self._take_datagram(datagram)
        else:
            self._line.carry_datagram(datagram, self._take_datagram, now)

    def catch_up(self, now: float) -> None:
        self._now = now
        if self._line is not None:
            self._line.deliver(now)

    def flush(self, now: float) -> None:
        if not self._has_output:
            return
        self._has_output = False
        output = self._stream.take_output()
        if self._line is None:
            self._put_stream(output)
        elif output:
            self._line.carry_stream(output, self._put_stream, now)

    def next_due(self) -> float:
        return self._line.next_due() if self._line else math.inf

    def _put_stream(self, data: bytes) -> None:
        self.outgoing += data

    def _put_datagram(self, datagram: bytes) -> None:
        self.datagrams.append(datagram)

    def _take_stream(self, data: bytes) -> None:
        self._has_output = True  # a handshake may have something to answer
        try:
            if not data:
                raise Disconnected(ErrorCode.UNAVAILABLE, "the server closed the connection")
            for content in self._stream.feed(data):
                self._deliver(parse_message(content))
        except Error as failure:
            self.failure = self.failure or failure

    def _take_datagram(self, datagram: bytes) -> None:
        if self.lane is None or (content := self.lane.open(datagram)) is None:
            return
        try:
            message = parse_message(content)
            if message.HasField("challenge"):
                answer = pb.Request(input={"challenge": message.challenge.number, "ping": {}})
                self.send_datagram(self.lane.seal(answer.SerializeToString()), self._now)
            else:
                self.lane.note_life(self._now)
                self._deliver(message)
        except Error as failure:
            self.failure = self.failure or failure
