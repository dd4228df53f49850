"""A proxy on loopback that records the messages between clients and a daemon."""

import contextlib
import socket
import socketserver
import threading

from google.protobuf import proto

from jounce.v1 import protocol_pb2 as pb
from raw import delimited


class RecordingProxy(socketserver.ThreadingTCPServer):
    """`traffic` has (connection, message) in order, with None where a client has hung up."""

    def __init__(self, address):
        super().__init__(("127.0.0.1", 0), None)
        host, port = address.rsplit(":", 1)
        self._daemon = host, int(port)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.traffic = []
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def finish_request(self, client, origin):
        with socket.create_connection(self._daemon) as daemon:
            replies = threading.Thread(
                target=self._carry, args=(origin, pb.ServerMessage, daemon, client)
            )
            replies.start()
            self._carry(origin, pb.Request, client, daemon)
            self.traffic.append((origin, None))
            replies.join()

    def _carry(self, origin, kind, source, sink):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(ConnectionError), source.makefile("rb") as file:
            while (message := proto.parse_length_prefixed(kind, file)) is not None:
                self.traffic.append((origin, message))
                sink.sendall(delimited(message))
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)
