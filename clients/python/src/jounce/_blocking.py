"""The blocking client. One thread at a time may use it."""

from __future__ import annotations

import functools
import selectors
import socket
import time
from collections.abc import Callable, Generator
from typing import Any, Concatenate, ParamSpec, TypeVar

from jounce._mesh import MeshSource, read_mesh
from jounce._mirror import Snapshot
from jounce._operations import BodyOperations, ClientOperations, Operation, WorldOperations
from jounce._shape import Shape
from jounce._wire import CONNECT_TIMEOUT_SECONDS, DEFAULT_ADDRESS, parse_address
from jounce.v1 import protocol_pb2 as pb

P = ParamSpec("P")
R = TypeVar("R")

_READ_BYTES = 1 << 18
# How long a snapshot is held back to read newer ones that have already arrived.
_CATCH_UP_SECONDS = 0.05


def _blocking(
    operation: Callable[Concatenate[Any, P], Operation[R]],
) -> Callable[Concatenate[Any, P], R]:
    @functools.wraps(operation)
    def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        client: Client = getattr(self, "_client", self)
        return client._run(operation(self, *args, **kwargs))

    return method


class Body(BodyOperations):
    control = _blocking(BodyOperations._control)
    state = _blocking(BodyOperations._state)
    remove = _blocking(BodyOperations._remove)


class World(WorldOperations[Body]):
    _body_class = Body
    _client: Client

    info = _blocking(WorldOperations[Body]._info)
    pause = _blocking(WorldOperations[Body]._pause)
    resume = _blocking(WorldOperations[Body]._resume)
    step = _blocking(WorldOperations[Body]._step)
    destroy = _blocking(WorldOperations[Body]._destroy)
    state_hash = _blocking(WorldOperations[Body]._state_hash)
    define_vehicle = _blocking(WorldOperations[Body]._define_vehicle)
    spawn = _blocking(WorldOperations[Body]._spawn)
    control = _blocking(WorldOperations[Body]._control)
    add_field = _blocking(WorldOperations[Body]._add_field)
    move_field = _blocking(WorldOperations[Body]._move_field)
    remove_field = _blocking(WorldOperations[Body]._remove_field)
    query_fields = _blocking(WorldOperations[Body]._query_fields)
    set_viewers = _blocking(WorldOperations[Body]._set_viewers)
    spawn_vehicle = _blocking(WorldOperations[Body]._spawn_vehicle)
    states = _blocking(WorldOperations[Body]._states)

    def snapshots(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: Body | int | None = None,
        timeout: float | None = None,
    ) -> Generator[Snapshot, None, None]:
        """Subscribes, and yields the newest state each time it changes, until the world ends.

        `rate` is the most snapshots a second, 0 for every tick. Under `budget_kbit` the bodies
        take turns, except for `follow`. Waiting longer than `timeout` raises TimeoutError.
        """
        client = self._client
        mirror, reader = client._core.open_reader(self.id)
        try:
            client._run(self._subscribe(rate, budget_kbit, follow))
            while True:
                deadline = None if timeout is None else time.monotonic() + timeout
                while not (reader.fresh or mirror.ended):
                    client._receive(deadline)
                if not reader.fresh:
                    return
                client._catch_up()
                yield mirror.read(reader)
        finally:
            client._core.close_reader(self.id, reader)


class Client(ClientOperations[World]):
    """A connection, made by `connect`. `server` holds what the server said of itself."""

    _world_class = World

    status = _blocking(ClientOperations[World]._status)
    world = _blocking(ClientOperations[World]._world)
    worlds = _blocking(ClientOperations[World]._worlds)
    create_world = _blocking(ClientOperations[World]._create_world)
    box = _blocking(ClientOperations[World]._box)
    sphere = _blocking(ClientOperations[World]._sphere)
    capsule = _blocking(ClientOperations[World]._capsule)
    release = _blocking(ClientOperations[World]._release)

    def __init__(self, connection: socket.socket) -> None:
        super().__init__()
        self._socket = connection
        self._selector = selectors.DefaultSelector()
        self._selector.register(connection, selectors.EVENT_READ)

    def voxelize(
        self,
        mesh: MeshSource,
        resolution: int = 64,
        scale: float = 1.0,
        *,
        particles: int = 512,
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        """Makes a shape of a file, or of (vertices, triangles), with its vertices times `scale`.

        `progress` is called with the share that is done. If it raises, the work is cancelled.
        """
        job = self._run(self._start_voxelizing(read_mesh(mesh, scale), resolution, particles))
        try:
            while (shape := self._core.follow_job(job, progress)) is None:
                self._receive(None)
            return shape
        finally:
            self._core.close_job(job)
            self._flush()

    def close(self) -> None:
        self._core.fail("the client is closed")
        self._selector.close()
        self._socket.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _flush(self) -> None:
        try:
            while self._core.outgoing:
                sent = self._socket.send(bytes(self._core.outgoing))
                del self._core.outgoing[:sent]
        except OSError:
            # The read that follows finds the server's goodbye, or the end of the stream.
            self._core.outgoing.clear()

    def _read(self) -> list[pb.ServerMessage]:
        try:
            return self._core.receive(self._socket.recv(_READ_BYTES))
        except OSError as problem:
            self._core.fail(f"the connection broke: {problem}")
            return []

    def _receive(self, deadline: float | None) -> list[pb.ServerMessage]:
        self._core.check()
        self._flush()
        if deadline is not None and not self._selector.select(deadline - time.monotonic()):
            raise TimeoutError("nothing came from the server in time")
        return self._read()

    def _catch_up(self) -> None:
        until = time.monotonic() + _CATCH_UP_SECONDS
        while self._core.failure is None and time.monotonic() < until and self._selector.select(0):
            self._read()

    def _run(self, operation: Operation[R], deadline: float | None = None) -> R:
        try:
            request = next(operation)
            while True:
                awaited = self._core.send(request)
                replies: list[pb.ServerMessage] = []
                # Replies come in order, after those of any request that was interrupted.
                while not replies or replies[-1].request_id != awaited:
                    replies = self._receive(deadline)
                request = operation.send(replies[-1])
        except StopIteration as end:
            result: R = end.value
            return result


def connect(address: str = DEFAULT_ADDRESS, token: str | None = None) -> Client:
    """Connects to "HOST:PORT" or "unix:PATH". Raises OSError if nothing answers there."""
    target = parse_address(address)
    if isinstance(target, str):
        connection = socket.socket(socket.AF_UNIX)
    else:
        connection = socket.create_connection(target, CONNECT_TIMEOUT_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(None)
    client = Client(connection)
    try:
        if isinstance(target, str):
            connection.connect(target)
        client._run(client._greet(token), time.monotonic() + CONNECT_TIMEOUT_SECONDS)
    except BaseException:
        client.close()
        raise
    return client
