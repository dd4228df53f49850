"""The asyncio client: the blocking client's names, awaited. Any number of tasks may share one.

async with jounce.aio.connect("127.0.0.1:7400") as client:
    world = await client.world("demo")
    async for snapshot in world.snapshots():
        ...
"""

from __future__ import annotations

import asyncio
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec, TypeVar

from jounce._mesh import MeshSource, read_mesh
from jounce._mirror import Snapshot
from jounce._operations import BodyOperations, ClientOperations, Operation, WorldOperations
from jounce._shape import Shape
from jounce._wire import CONNECT_TIMEOUT_SECONDS, DEFAULT_ADDRESS, open_transport
from jounce.v1 import protocol_pb2 as pb

__all__ = ["Body", "Client", "World", "connect"]

P = ParamSpec("P")
R = TypeVar("R")


def _awaited(
    operation: Callable[Concatenate[Any, P], Operation[R]], *, uploads: bool = False
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]:
    @functools.wraps(operation)
    async def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        client: Client = getattr(self, "_client", self)
        if not uploads:
            return await client._run(operation(self, *args, **kwargs))
        async with client._uploading:
            return await client._run(operation(self, *args, **kwargs))

    return method


class Body(BodyOperations):
    control = _awaited(BodyOperations._control)
    state = _awaited(BodyOperations._state)
    remove = _awaited(BodyOperations._remove)


class World(WorldOperations[Body]):
    _body_class = Body
    _client: Client

    info = _awaited(WorldOperations[Body]._info)
    pause = _awaited(WorldOperations[Body]._pause)
    resume = _awaited(WorldOperations[Body]._resume)
    step = _awaited(WorldOperations[Body]._step)
    destroy = _awaited(WorldOperations[Body]._destroy)
    state_hash = _awaited(WorldOperations[Body]._state_hash)
    define_vehicle = _awaited(WorldOperations[Body]._define_vehicle)
    spawn = _awaited(WorldOperations[Body]._spawn)
    control = _awaited(WorldOperations[Body]._control)
    add_field = _awaited(WorldOperations[Body]._add_field)
    move_field = _awaited(WorldOperations[Body]._move_field)
    remove_field = _awaited(WorldOperations[Body]._remove_field)
    query_fields = _awaited(WorldOperations[Body]._query_fields)
    set_viewers = _awaited(WorldOperations[Body]._set_viewers)
    spawn_vehicle = _awaited(WorldOperations[Body]._spawn_vehicle)
    states = _awaited(WorldOperations[Body]._states)

    async def snapshots(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: Body | int | None = None,
        timeout: float | None = None,
    ) -> AsyncGenerator[Snapshot, None]:
        """As `jounce.World.snapshots`, except that the timeout raises asyncio.TimeoutError."""
        client = self._client
        mirror, reader = client._core.open_reader(self.id)

        async def changed() -> None:
            while not (reader.fresh or mirror.ended):
                await client._receive()

        try:
            await client._run(self._subscribe(rate, budget_kbit, follow))
            while True:
                await asyncio.wait_for(changed(), timeout)
                if not reader.fresh:
                    return
                yield mirror.read(reader)
        finally:
            client._core.close_reader(self.id, reader)
            client._flush()


class Client(ClientOperations[World], asyncio.Protocol):
    """A connection, made by `connect`. The server carries out its requests in the order sent."""

    _world_class = World
    _transport: asyncio.Transport

    status = _awaited(ClientOperations[World]._status)
    world = _awaited(ClientOperations[World]._world)
    worlds = _awaited(ClientOperations[World]._worlds)
    create_world = _awaited(ClientOperations[World]._create_world, uploads=True)
    box = _awaited(ClientOperations[World]._box)
    sphere = _awaited(ClientOperations[World]._sphere)
    capsule = _awaited(ClientOperations[World]._capsule)
    release = _awaited(ClientOperations[World]._release)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[int, asyncio.Future[pb.ServerMessage | None]] = {}
        self._received = asyncio.Event()
        self._closed = asyncio.Event()
        self._uploading = asyncio.Lock()

    async def voxelize(
        self,
        mesh: MeshSource,
        resolution: int = 64,
        scale: float = 1.0,
        *,
        particles: int = 512,
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        """As `jounce.Client.voxelize`. Cancelling the task cancels the work."""
        loaded = await asyncio.to_thread(read_mesh, mesh, scale)
        async with self._uploading:
            job = await self._run(self._start_voxelizing(loaded, resolution, particles))
        try:
            while (shape := self._core.follow_job(job, progress)) is None:
                await self._receive()
            return shape
        finally:
            self._core.close_job(job)
            self._flush()

    async def close(self) -> None:
        self._core.fail("the client is closed")
        self._transport.close()
        await self._closed.wait()

    async def __aenter__(self) -> Client:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def data_received(self, data: bytes) -> None:
        for reply in self._core.receive(data):
            self._settle(reply.request_id, reply)
        if self._core.failure is not None:
            for request_id in list(self._waiting):
                self._settle(request_id, None)
        self._received.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.data_received(b"")
        self._closed.set()

    def _settle(self, request_id: int, reply: pb.ServerMessage | None) -> None:
        future = self._waiting.pop(request_id, None)
        if future is not None and not future.done():
            future.set_result(reply)

    async def _receive(self) -> None:
        self._core.check()
        self._received.clear()
        await self._received.wait()

    def _flush(self) -> None:
        if self._core.failure is None:
            self._transport.write(bytes(self._core.outgoing))
        self._core.outgoing.clear()

    async def _run(self, operation: Operation[R]) -> R:
        try:
            request = next(operation)
            while True:
                future = asyncio.get_running_loop().create_future()
                self._waiting[self._core.send(request)] = future
                self._flush()
                reply = await future
                if reply is None:
                    self._core.check()
                request = operation.send(reply)
        except StopIteration as end:
            result: R = end.value
            return result


class _Connecting:
    """A connection to be made, by `await` or by `async with`."""

    def __init__(self, address: str, token: str | None) -> None:
        self._address = address
        self._token = token

    async def __aenter__(self) -> Client:
        self._client = client = Client()
        client._transport = await open_transport(self._address, client)
        try:
            await asyncio.wait_for(client._run(client._greet(self._token)), CONNECT_TIMEOUT_SECONDS)
        except BaseException:
            client._transport.abort()
            raise
        return client

    async def __aexit__(self, *exception: object) -> None:
        await self._client.close()

    def __await__(self) -> Generator[Any, None, Client]:
        return self.__aenter__().__await__()


def connect(address: str = DEFAULT_ADDRESS, token: str | None = None) -> _Connecting:
    """Connects to "HOST:PORT" or "unix:PATH". Raises OSError if nothing answers there."""
    return _Connecting(address, token)
