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
import weakref
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy.typing as npt

from jounce._core import ClientCore
from jounce._errors import Error
from jounce._import.mesh import MeshSource, PointSource
from jounce._inboxes import EventInbox, Inbox, Relayed
from jounce._operations import shape_jobs
from jounce._operations.batch import BatchOperations
from jounce._operations.body import BodyOperations
from jounce._operations.calls import Numbers, Operation
from jounce._operations.client import ClientOperations
from jounce._operations.joints import JointOperations, TriggerOperations
from jounce._operations.world import WorldOperations
from jounce._transport.conditions import Conditions
from jounce._transport.stream import Stream
from jounce._transport.wire import (
    CONNECT_TIMEOUT_SECONDS,
    DEFAULT_ADDRESS,
    LEAVE_TIMEOUT_SECONDS,
    Address,
    parse_address,
)
from jounce._types.assets import Asset
from jounce._types.events import Event
from jounce._types.shape import Shape
from jounce._types.snapshot import Snapshot
from jounce.v1 import protocol_pb2 as pb

__all__ = ["Batch", "Body", "Client", "Events", "Joint", "Trigger", "World", "connect"]

P = ParamSpec("P")
R = TypeVar("R")


def _awaited(
    operation: Callable[Concatenate[Any, P], Operation[R]], *, uploads: bool = False
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]:
    """Turns an operation into a coroutine method.

    Operations with `uploads` run one at a time, since they share the connection's upload numbers.
    """

    @functools.wraps(operation)
    async def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        client: Client = getattr(self, "_client", self)
        if not uploads:
            return await client._run(operation(self, *args, **kwargs))
        async with client._upload_lock:
            return await client._run(operation(self, *args, **kwargs))

    return method


class Body(BodyOperations):
    """A handle to a vehicle or prop. It compares equal to the body's id."""

    control = _awaited(BodyOperations._control)
    state = _awaited(BodyOperations._state)
    remove = _awaited(BodyOperations._remove)
    drive = _awaited(BodyOperations._drive)
    teleport = _awaited(BodyOperations._teleport)
    set_owner = _awaited(BodyOperations._set_owner)
    set_velocity = _awaited(BodyOperations._set_velocity)
    add_impulse = _awaited(BodyOperations._add_impulse)
    set_force = _awaited(BodyOperations._set_force)
    configure = _awaited(BodyOperations._configure)
    freeze = _awaited(BodyOperations._freeze)
    thaw = _awaited(BodyOperations._thaw)
    retune = _awaited(BodyOperations._retune)


class Joint(JointOperations):
    """A handle to a joint. It compares equal to the joint's id."""

    state = _awaited(JointOperations._state)
    set_motor = _awaited(JointOperations._set_motor)
    remove = _awaited(JointOperations._remove)


class Trigger(TriggerOperations):
    """A handle to a trigger. It compares equal to the trigger's id."""

    remove = _awaited(TriggerOperations._remove)


class Batch(BatchOperations):
    send = _awaited(BatchOperations._send)


class Events:
    """An async iterator over a world's events in order. See `jounce.Events`."""

    def __init__(self, client: Client, inbox: EventInbox) -> None:
        self._client = client
        self._inbox = inbox
        self.first = inbox.first
        self.missed = inbox.missed
        self.journal = inbox.journal
        weakref.finalize(self, client._core.close_events, inbox)

    def __aiter__(self) -> Events:
        return self

    async def __anext__(self) -> Event:
        while self._inbox.must_wait:
            await self._client._receive()
        self._inbox.check()
        if not self._inbox.unread:
            raise StopAsyncIteration
        return self._inbox.unread.popleft()

    async def poll(self, timeout: float | None = 0) -> list[Event]:
        """Returns the events that have arrived. See `jounce.Events.poll`."""
        return await self._client._take(self._inbox, timeout)

    async def close(self) -> None:
        """Stops following the events, and discards the unread ones."""
        self._client._core.close_events(self._inbox)
        self._client._pump()

    async def __aenter__(self) -> Events:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


_World = WorldOperations[Body, Joint, Trigger]


class World(_World):
    """A handle to a world, from `Client.world` or `Client.create_world`."""

    _body_class = Body
    _joint_class = Joint
    _trigger_class = Trigger
    _client: Client

    info = _awaited(_World._info)
    pause = _awaited(_World._pause)
    resume = _awaited(_World._resume)
    start_recording = _awaited(_World._start_recording)
    stop_recording = _awaited(_World._stop_recording)
    step = _awaited(_World._step)
    destroy = _awaited(_World._destroy)
    state_hash = _awaited(_World._state_hash)
    define_vehicle = _awaited(_World._define_vehicle)
    spawn = _awaited(_World._spawn)
    control = _awaited(_World._control)
    add_field = _awaited(_World._add_field)
    move_field = _awaited(_World._move_field)
    remove_field = _awaited(_World._remove_field)
    query_fields = _awaited(_World._query_fields)
    set_viewers = _awaited(_World._set_viewers)
    spawn_vehicle = _awaited(_World._spawn_vehicle)
    states = _awaited(_World._states)
    players = _awaited(_World._players)
    configure_player = _awaited(_World._configure_player)
    hide = _awaited(_World._hide)
    show = _awaited(_World._show)
    looks = _awaited(_World._looks)
    scene = _awaited(_World._scene)
    set_view = _awaited(_World._set_view)
    reset = _awaited(_World._reset)
    spawn_many = _awaited(_World._spawn_many)
    control_many = _awaited(_World._control_many)
    explode = _awaited(_World._explode)
    fixed_joint = _awaited(_World._fixed_joint)
    ball_joint = _awaited(_World._ball_joint)
    hinge_joint = _awaited(_World._hinge_joint)
    distance_joint = _awaited(_World._distance_joint)
    slider_joint = _awaited(_World._slider_joint)
    general_joint = _awaited(_World._general_joint)
    gear_joint = _awaited(_World._gear_joint)
    pulley_joint = _awaited(_World._pulley_joint)
    spawn_ragdoll = _awaited(_World._spawn_ragdoll)
    drive_ragdoll = _awaited(_World._drive_ragdoll)
    remove_ragdoll = _awaited(_World._remove_ragdoll)
    joint_states = _awaited(_World._joint_states)
    add_trigger = _awaited(_World._add_trigger)
    crater = _awaited(_World._crater)
    set_heights = _awaited(_World._set_heights)
    terrain = _awaited(_World._terrain)
    send = _awaited(_World._send)
    kick = _awaited(_World._kick)
    raycast = _awaited(_World._raycast)
    sphere_cast = _awaited(_World._sphere_cast)
    shape_cast = _awaited(_World._shape_cast)
    cast_many = _awaited(_World._cast_many, uploads=True)
    ground_height = _awaited(_World._ground_height)
    ground = _awaited(_World._ground, uploads=True)
    overlap = _awaited(_World._overlap)
    overlap_many = _awaited(_World._overlap_many)

    def batch(self, tick: int = 0) -> Batch:
        """Starts collecting commands, to be applied when the world reaches `tick`, or at once."""
        return Batch(self, tick)

    async def events(self, first: int = 0, *, journal: int = 0) -> Events:
        """Follows the world's events. See `jounce.World.events`."""
        return Events(self._client, await self._client._run(self._follow_events(first, journal)))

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
        """Subscribes, and yields the newest state each time it changes, until the world ends.

        See `jounce.World.snapshots`. Here the timeout raises asyncio.TimeoutError.
        """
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
        """Fetches an asset, like `jounce.World.fetch`. Cancelling the task cancels the fetch."""
        return await self._client._run(self._fetch(asset, budget_kbit))


class Client(ClientOperations[World], asyncio.Protocol):
    """A connection, made by `connect`. The server carries out its requests in the order sent."""

    _world_class = World
    _transport: asyncio.Transport

    status = _awaited(ClientOperations[World]._status)
    checkpoint = _awaited(ClientOperations[World]._checkpoint)
    world = _awaited(ClientOperations[World]._world)
    worlds = _awaited(ClientOperations[World]._worlds)
    create_world = _awaited(ClientOperations[World]._create_world, uploads=True)
    box = _awaited(ClientOperations[World]._box)
    sphere = _awaited(ClientOperations[World]._sphere)
    capsule = _awaited(ClientOperations[World]._capsule)
    cylinder = _awaited(ClientOperations[World]._cylinder)
    release = _awaited(ClientOperations[World]._release)

    def __init__(self, core: ClientCore) -> None:
        super().__init__(core)
        self._udp: asyncio.DatagramTransport | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = math.inf
        self._reply_futures: dict[int, asyncio.Future[pb.ServerMessage | None]] = {}
        self._received = asyncio.Event()
        self._closed = asyncio.Event()
        self._upload_lock = asyncio.Lock()

    async def voxelize(
        self,
        mesh: MeshSource,
        resolution: int = 64,
        scale: float = 1.0,
        *,
        particles: int = 512,
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        """Makes a shape, like `jounce.Client.voxelize`. Cancelling the task cancels the job."""
        return await self._make_shape(
            lambda: shape_jobs.voxelize_job(mesh, resolution, scale, particles), progress
        )

    async def level(
        self,
        mesh: MeshSource,
        scale: float = 1.0,
        *,
        materials: shape_jobs.Materials | None = None,
        triangle_materials: npt.ArrayLike | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        """Like `jounce.Client.level`. Cancelling the task cancels the job."""
        return await self._make_shape(
            lambda: shape_jobs.level_job(mesh, scale, materials, triangle_materials), progress
        )

    async def hull(
        self, points: PointSource, scale: float = 1.0, *, max_vertices: int = 64
    ) -> Shape:
        """Like `jounce.Client.hull`. Cancelling the task cancels the job."""
        return await self._make_shape(lambda: shape_jobs.hull_job(points, scale, max_vertices))

    async def compound(self, children: Iterable[shape_jobs.PlacedShape]) -> Shape:
        """Like `jounce.Client.compound`. Cancelling the task cancels the job."""
        return await self._make_shape(lambda: shape_jobs.compound_job(children))

    async def decompose(
        self, mesh: MeshSource, scale: float = 1.0, *, concavity: float = 0.05, max_hulls: int = 32
    ) -> Shape:
        """Like `jounce.Client.decompose`. Cancelling the task cancels the job."""
        return await self._make_shape(
            lambda: shape_jobs.decompose_job(mesh, scale, concavity, max_hulls)
        )

    async def messages(self, timeout: float | None = 0) -> list[Relayed]:
        """Returns the messages relayed to this player. See `jounce.Client.messages`."""
        return await self._take(self._core.relayed, timeout)

    async def poll(self, seconds: float = 0) -> None:
        """Only waits, since this client sends and receives whenever the loop runs."""
        await asyncio.sleep(seconds)
        self._core.check()

    async def close(self, keep_seat: bool = False) -> None:
        """Closes the connection. See `jounce.Client.close`."""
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

    def _resolve(self, request_id: int, reply: pb.ServerMessage | None) -> None:
        future = self._reply_futures.pop(request_id, None)
        if future is not None and not future.done():
            future.set_result(reply)

    async def _receive(self) -> None:
        self._core.check()
        self._received.clear()
        await self._received.wait()

    def _pump(self) -> None:
        """Sends what is due, and wakes the tasks that are waiting for data."""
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
            self._resolve(reply.request_id, reply)
        if link.failure is not None:
            for request_id in list(self._reply_futures):
                self._resolve(request_id, None)
            if self._udp is not None:
                self._udp.close()
                self._udp = None
        elif (due := core.next_due()) < self._timer_due:
            if self._timer is not None:
                self._timer.cancel()
            self._timer_due = due
            self._timer = asyncio.get_running_loop().call_later(
                due - time.monotonic(), self._on_timer
            )

    def _on_timer(self) -> None:
        self._timer_due = math.inf
        self._pump()

    async def _make_shape(
        self,
        prepare: Callable[[], shape_jobs.ShapeJob],
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        prepared = await asyncio.to_thread(prepare)
        async with self._upload_lock:
            job = await self._run(self._start_job(prepared))
        return await self._run(self._finish_job(job, progress))

    async def _take(self, inbox: Inbox[R], timeout: float | None) -> list[R]:
        async def arrival() -> None:
            while inbox.must_wait:
                await self._receive()

        # Yield once, so that a loop of polls with no timeout still lets the connection be read.
        await asyncio.sleep(0)
        with contextlib.suppress(asyncio.TimeoutError):
            await asyncio.wait_for(arrival(), timeout)
        if inbox.must_wait:
            self._core.check()
        return inbox.take()

    def _send_request(self, request: pb.Request) -> asyncio.Future[pb.ServerMessage | None]:
        future = asyncio.get_running_loop().create_future()
        self._reply_futures[self._core.send(request)] = future
        return future

    async def _run(self, operation: Operation[R]) -> R:
        try:
            requests = next(operation)
            while True:
                futures, replies = [self._send_request(request) for request in requests], []
                if futures:
                    self._pump()
                else:
                    await self._receive()
                for future in futures:
                    if (reply := await future) is None:
                        self._core.check()
                    else:
                        replies.append(reply)
                requests = operation.send(replies)
        except StopIteration as end:
            result: R = end.value
            return result
        except (Exception, asyncio.CancelledError):
            # An interrupted operation may have a job or a fetch to cancel.
            operation.close()
            self._pump()
            raise


class _Datagrams(asyncio.DatagramProtocol):
    def __init__(self, client: Client) -> None:
        self._client = client

    def datagram_received(self, data: bytes, addr: object) -> None:
        self._client._core.link.receive_datagram(data, time.monotonic())
        self._client._pump()


class _Connecting:
    """A connection to be made, by `await` or by `async with`."""

    def __init__(
        self,
        target: Address,
        core: ClientCore,
        token: str | None,
        ticket: str | None,
        relayed: int,
        udp: bool,
    ) -> None:
        self._target = target
        self._core = core
        self._hello = (token, ticket, relayed, udp)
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
                client._run(client._handshake(*self._hello)), CONNECT_TIMEOUT_SECONDS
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
    relayed: int = 0,
    udp: bool = False,
    tls: ssl.SSLContext | None = None,
    conditions: Conditions | None = None,
) -> _Connecting:
    """Connects, by `await` or `async with`. The parameters are as for `jounce.connect`."""
    target = parse_address(address)
    return _Connecting(
        target, ClientCore(Stream(target, tls), conditions), token, ticket, relayed, udp
    )
