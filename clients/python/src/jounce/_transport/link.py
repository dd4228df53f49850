"""A connection's two paths, the stream and the lane, with no I/O."""

import math
from collections.abc import Callable

from jounce._errors import Disconnected, Error, ErrorCode
from jounce._transport.conditions import Conditions, DelayLine
from jounce._transport.lane import Lane
from jounce._transport.stream import Stream
from jounce._transport.wire import parse_message
from jounce.v1 import protocol_pb2 as pb


class Link:
    """After each `flush`, the client must write `outgoing` and `datagrams` to the sockets."""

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
        self._delay_line = DelayLine(conditions) if conditions else None
        self._deliver = deliver
        self._now = 0.0

    def lane_is_up(self, now: float) -> bool:
        return self.lane is not None and self.lane.is_up(now)

    def send(self, content: bytes) -> None:
        self._has_output = True
        self._stream.send(content)

    def send_datagram(self, datagram: bytes, now: float) -> None:
        if self._delay_line is None:
            self._output_datagram(datagram)
        else:
            self._delay_line.queue_datagram(datagram, self._output_datagram, now)

    def receive(self, data: bytes, now: float) -> None:
        """Takes bytes from the stream's socket. Empty `data` means the end of the stream."""
        self._now = now
        self.received_bytes += len(data)
        if self._delay_line is None:
            self._on_stream_data(data)
        else:
            self._delay_line.queue_stream(data, self._on_stream_data, now)

    def receive_datagram(self, datagram: bytes, now: float) -> None:
        self._now = now
        self.received_bytes += len(datagram)
        if self._delay_line is None:
            self._on_datagram(datagram)
        else:
            self._delay_line.queue_datagram(datagram, self._on_datagram, now)

    def deliver_due(self, now: float) -> None:
        self._now = now
        if self._delay_line is not None:
            self._delay_line.deliver(now)

    def flush(self, now: float) -> None:
        if not self._has_output:
            return
        self._has_output = False
        output = self._stream.take_output()
        if self._delay_line is None:
            self._output_stream(output)
        elif output:
            self._delay_line.queue_stream(output, self._output_stream, now)

    def next_due(self) -> float:
        return self._delay_line.next_due() if self._delay_line else math.inf

    def _output_stream(self, data: bytes) -> None:
        self.outgoing += data

    def _output_datagram(self, datagram: bytes) -> None:
        self.datagrams.append(datagram)

    def _on_stream_data(self, data: bytes) -> None:
        # A TLS or WebSocket handshake may have to send an answer.
        self._has_output = True
        try:
            if not data:
                raise Disconnected(ErrorCode.UNAVAILABLE, "the server closed the connection")
            for content in self._stream.feed(data):
                self._deliver(parse_message(content))
        except Error as failure:
            self.failure = self.failure or failure

    def _on_datagram(self, datagram: bytes) -> None:
        if self.lane is None or (content := self.lane.open(datagram)) is None:
            return
        try:
            message = parse_message(content)
            if message.HasField("challenge"):
                answer = pb.Request(input={"challenge": message.challenge.number, "ping": {}})
                self.send_datagram(self.lane.seal(answer.SerializeToString()), self._now)
            else:
                self.lane.mark_up(self._now)
                self._deliver(message)
        except Error as failure:
            self.failure = self.failure or failure
