"""A TCP and UDP proxy on loopback that acts as a slow, lossy or broken network."""

import collections
import contextlib
import random
import select
import socket
import threading
import time


def _listen():
    while True:
        listener, front = (
            socket.create_server(("127.0.0.1", 0)),
            socket.socket(type=socket.SOCK_DGRAM),
        )
        with contextlib.suppress(OSError):
            front.bind(listener.getsockname())
            return listener, front
        listener.close()
        front.close()


class LossyProxy:
    """Serves one client at a time. A test may change the attributes at any time."""

    def __init__(self, target, loss=0.0, delay=0.0):
        self.target = target
        self.loss = loss
        """The share of the datagrams that it drops, each way."""
        self.delay = delay
        """The seconds by which it delays everything, each way."""
        self._delayed = collections.deque()
        self.dropped_directions = ""
        """The directions in which it drops TCP bytes: "up", "down", both or neither."""
        self.bytes_left = None
        """If set, it closes the connection after passing this many more bytes to the client."""
        self._random = random.Random(1)
        self._listener, self._front = _listen()
        self._back = socket.socket(type=socket.SOCK_DGRAM)
        self.address = "{}:{}".format(*self._listener.getsockname())
        self._peers, self._player, self._is_stopping = {}, None, False
        self._is_cut = threading.Event()
        self._is_cut.set()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def _server(self):
        return "127.0.0.1", int(self.target.rsplit(":", 1)[1])

    def cut(self):
        self._is_cut.clear()
        self._is_cut.wait()

    def _cut(self):
        for end in self._peers:
            end.close()
        self._peers = {}

    def _accept(self):
        near, _ = self._listener.accept()
        self._cut()
        try:
            far = socket.create_connection(self._server())
        except OSError:
            near.close()
        else:
            self._peers = {near: (far, "up"), far: (near, "down")}

    def _delay(self, send, *arguments):
        self._delayed.append((time.monotonic() + self.delay, send, arguments))
        self._send_due()

    def _send_due(self):
        """Sends what is due. Returns the seconds until more is due."""
        while self._delayed and (late := time.monotonic() - self._delayed[0][0]) >= 0:
            _, send, arguments = self._delayed.popleft()
            with contextlib.suppress(OSError):
                send(*arguments)
        return -late if self._delayed else 0.02

    def _pass_stream(self, end):
        other, way = self._peers[end]
        with contextlib.suppress(OSError):
            data = end.recv(65536)
            is_limited = way == "down" and self.bytes_left is not None
            if way not in self.dropped_directions:
                self._delay(other.sendall, data[: self.bytes_left] if is_limited else data)
            if is_limited and len(data) >= self.bytes_left:
                self.bytes_left, data = None, b""
            elif is_limited:
                self.bytes_left -= len(data)
            if data:
                return
        self._cut()

    def _pass_datagram(self, end):
        data, source = end.recvfrom(2000)
        self._player = source if end is self._front else self._player
        if self._random.random() >= self.loss:
            if end is self._front:
                self._delay(self._back.sendto, data, self._server())
            else:
                self._delay(self._front.sendto, data, self._player)

    def _run(self):
        self._back.bind(("127.0.0.1", 0))
        while not self._is_stopping:
            if not self._is_cut.is_set():
                self._cut()
                self.dropped_directions = ""
                self._is_cut.set()
            ends = [self._listener, self._front, self._back, *self._peers]
            for end in select.select(ends, [], [], min(self._send_due(), 0.02))[0]:
                if end is self._listener:
                    self._accept()
                elif end in (self._front, self._back):
                    self._pass_datagram(end)
                elif end in self._peers:
                    self._pass_stream(end)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._is_stopping = True
        self._thread.join()
        self._cut()
        for end in (self._listener, self._front, self._back):
            end.close()
