"""The asyncio client: the blocking client's names, awaited. Any number of tasks may share one.

async with jounce.aio.connect("127.0.0.1:7400") as client:
    world = await client.world("demo")
    async for snapshot in world.snapshots():
        ...
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import math
import ssl
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from jounce._assets import Asset
from jounce._conditions import Conditions
from jounce._core import Core
from jounce._errors import Error
from jounce._mesh import MeshSource, read_mesh
from jounce._operations import BodyOperations, ClientOperations, Numbers, Operation, WorldOperations
from jounce._shape import Shape
from jounce._snapshot import Snapshot
from jounce._stream import Stream
from jounce._wire import (
    CONNECT_TIMEOUT_SECONDS,
    DEFAULT_ADDRESS,
    LEAVE_TIMEOUT_SECONDS,
    Address,
    parse_address,
)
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
    drive = _awaited(BodyOperations._drive)
    teleport = _awaited(BodyOperations._teleport)
    set_owner = _awaited(BodyOperations._set_owner)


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
    players = _awaited(WorldOperations[Body]._players)
    looks = _awaited(WorldOperations[Body]._looks)
    scene = _awaited(WorldOperations[Body]._scene)
    set_view = _awaited(WorldOperations[Body]._set_view)

    async def snapshots(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: Body | int | None = None,
        point: Numbers | None = None,
        range: float = 0,
        position_steps: int = 0,
        timeout: float | None = None,
    ) -> AsyncGenerator[Snapshot, None]:
        """As `jounce.World.snapshots`, except that the timeout raises asyncio.TimeoutError."""
        client = self._client
        mirror, reader = client._core.open_reader(self.id)

        async def changed() -> None:
            while not (reader.fresh or mirror.ended):
                await client._receive()

        try:
            await self.set_view(
                rate,
                budget_kbit=budget_kbit,
                follow=follow,
                point=point,
                range=range,
                position_steps=position_steps,
            )
            while True:
                await asyncio.wait_for(changed(), timeout)
                if not reader.fresh:
                    return
                yield mirror.read(reader)
        finally:
            client._core.close_reader(self.id, mirror, reader)
            client._pump()

    async def fetch(self, asset: Asset | str, *, budget_kbit: float = 0) -> Asset:
        """As `jounce.World.fetch`. Cancelling the task cancels the fetch."""
        client, asset = self._client, Asset(asset) if isinstance(asset, str) else asset
        try:
            await client._run(self._start_fetching(asset, budget_kbit))
            while not asset.whole:
                await client._receive()
            return asset
        finally:
            client._core.close_fetch(self.id, asset)
            client._pump()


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

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._udp: asyncio.DatagramTransport | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = math.inf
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
            self._pump()

    async def poll(self, seconds: float = 0) -> None:
        """Only waits, since this client sends and receives whenever the loop runs."""
        await asyncio.sleep(seconds)
        self._core.check()

    async def close(self, keep_seat: bool = False) -> None:
        """As `jounce.Client.close`."""
        if self._has_seat() and not keep_seat:
            with contextlib.suppress(Error, asyncio.TimeoutError):
                await asyncio.wait_for(self._run(self._leave()), LEAVE_TIMEOUT_SECONDS)
        self._core.fail("the client is closed")
        self._pump()
        self._transport.close()
        await self._closed.wait()

    async def __aenter__(self) -> Client:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._core.link.receive(data, time.monotonic())
        self._pump()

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

    def _pump(self) -> None:
        """Sends what is due, and wakes whoever waits for what has come."""
        core, link = self._core, self._core.link
        core.poll()
        if link.outgoing and not self._transport.is_closing():
            self._transport.write(bytes(link.outgoing))
            link.outgoing.clear()
        while self._udp is not None and link.datagrams:
            self._udp.sendto(link.datagrams.pop(0))
        self._received.set()
        while core.replies:
            reply = core.replies.pop(0)
            self._settle(reply.request_id, reply)
        if link.failure is not None:
            for request_id in list(self._waiting):
                self._settle(request_id, None)
            if self._udp is not None:
                self._udp.close()
                self._udp = None
        elif (due := core.next_due()) < self._timer_due:
            if self._timer is not None:
                self._timer.cancel()
            self._timer_due = due
            self._timer = asyncio.get_running_loop().call_later(due - time.monotonic(), self._wake)

    def _wake(self) -> None:
        self._timer_due = math.inf
        self._pump()

    async def _run(self, operation: Operation[R]) -> R:
        try:
            request = next(operation)
            while True:
                future = asyncio.get_running_loop().create_future()
                self._waiting[self._core.send(request)] = future
                self._pump()
                reply = await future
                if reply is None:
                    self._core.check()
                request = operation.send(reply)
        except StopIteration as end:
            result: R = end.value
            return result


class _Datagrams(asyncio.DatagramProtocol):
    def __init__(self, client: Client) -> None:
        self._client = client

    def datagram_received(self, data: bytes, addr: object) -> None:
        self._client._core.link.receive_datagram(data, time.monotonic())
        self._client._pump()


class _Connecting:
    """A connection to be made, by `await` or by `async with`."""

    def __init__(
        self, target: Address, core: Core, token: str | None, ticket: str | None, udp: bool
    ) -> None:
        self._target = target
        self._core = core
        self._hello = (token, ticket, udp)
        self._udp = udp and target.scheme != "unix"

    async def __aenter__(self) -> Client:
        self._client = client = Client(self._core)
        loop, target = asyncio.get_running_loop(), self._target
        opening = (
            loop.create_unix_connection(lambda: client, target.host)
            if target.scheme == "unix"
            else loop.create_connection(lambda: client, target.host, target.port)
        )
        await asyncio.wait_for(opening, CONNECT_TIMEOUT_SECONDS)
        try:
            if self._udp:
                peer = client._transport.get_extra_info("peername")[:2]
                client._udp, _ = await loop.create_datagram_endpoint(
                    lambda: _Datagrams(client), remote_addr=peer
                )
            await asyncio.wait_for(
                client._run(client._greet(*self._hello)), CONNECT_TIMEOUT_SECONDS
            )
        except BaseException:
            await client.close()
            raise
        return client

    async def __aexit__(self, *exception: object) -> None:
        await self._client.close()

    def __await__(self) -> Generator[Any, None, Client]:
        return self.__aenter__().__await__()


def connect(
    address: str = DEFAULT_ADDRESS,
    token: str | None = None,
    *,
    ticket: str | None = None,
    udp: bool = False,
    tls: ssl.SSLContext | None = None,
    conditions: Conditions | None = None,
) -> _Connecting:
    """As `jounce.connect`."""
    target = parse_address(address)
    return _Connecting(target, Core(Stream(target, tls), conditions), token, ticket, udp)
