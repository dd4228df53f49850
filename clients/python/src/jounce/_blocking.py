"""The blocking client. One thread at a time may use it."""

from __future__ import annotations

import contextlib
import functools
import math
import selectors
import socket
import ssl
import time
import weakref
from collections.abc import Callable, Generator, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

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
from jounce._transport.lane import DATAGRAM_BYTES
from jounce._transport.stream import Stream
from jounce._transport.wire import (
    CONNECT_TIMEOUT_SECONDS,
    DEFAULT_ADDRESS,
    LEAVE_TIMEOUT_SECONDS,
    parse_address,
)
from jounce._types.assets import Asset
from jounce._types.events import Event
from jounce._types.shape import Shape
from jounce._types.snapshot import Snapshot

P = ParamSpec("P")
R = TypeVar("R")

_READ_BYTES = 1 << 18
# The longest time for which a snapshot is held back, to read newer ones that have already arrived.
_MAX_DRAIN_SECONDS = 0.05


def _blocking(
    operation: Callable[Concatenate[Any, P], Operation[R]],
) -> Callable[Concatenate[Any, P], R]:
    """Turns an operation into a method that blocks until the operation has finished."""

    @functools.wraps(operation)
    def method(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        client: Client = getattr(self, "_client", self)
        return client._run(operation(self, *args, **kwargs))

    return method


class Body(BodyOperations):
    """A handle to a vehicle or prop. It compares equal to the body's id."""

    control = _blocking(BodyOperations._control)
    state = _blocking(BodyOperations._state)
    remove = _blocking(BodyOperations._remove)
    drive = _blocking(BodyOperations._drive)
    teleport = _blocking(BodyOperations._teleport)
    set_owner = _blocking(BodyOperations._set_owner)
    set_velocity = _blocking(BodyOperations._set_velocity)
    add_impulse = _blocking(BodyOperations._add_impulse)
    set_force = _blocking(BodyOperations._set_force)
    configure = _blocking(BodyOperations._configure)
    freeze = _blocking(BodyOperations._freeze)
    thaw = _blocking(BodyOperations._thaw)
    retune = _blocking(BodyOperations._retune)


class Joint(JointOperations):
    """A handle to a joint. It compares equal to the joint's id."""

    state = _blocking(JointOperations._state)
    set_motor = _blocking(JointOperations._set_motor)
    remove = _blocking(JointOperations._remove)


class Trigger(TriggerOperations):
    """A handle to a trigger. It compares equal to the trigger's id."""

    remove = _blocking(TriggerOperations._remove)


class Batch(BatchOperations):
    send = _blocking(BatchOperations._send)


class Events:
    """An iterator over a world's events in order, which ends when the world is destroyed.

    `first` is the number of its first event. `missed` counts the requested events before that which
    the server no longer kept. `journal` identifies the numbering, which differs for every other
    world or run.
    """

    def __init__(self, client: Client, inbox: EventInbox) -> None:
        self._client = client
        self._inbox = inbox
        self.first = inbox.first
        self.missed = inbox.missed
        self.journal = inbox.journal
        weakref.finalize(self, client._core.close_events, inbox)

    def __iter__(self) -> Events:
        return self

    def __next__(self) -> Event:
        while self._inbox.must_wait:
            self._client._receive(None)
        self._inbox.check()
        if not self._inbox.unread:
            raise StopIteration
        return self._inbox.unread.popleft()

    def poll(self, timeout: float | None = 0) -> list[Event]:
        """Returns the events that have arrived, waiting up to `timeout` seconds if there are none.

        Once a request such as `step` has returned, all the events from before its reply have
        arrived.
        """
        return self._client._take(self._inbox, timeout)

    def close(self) -> None:
        """Stops following the events, and discards the unread ones."""
        self._client._core.close_events(self._inbox)
        self._client._flush()

    def __enter__(self) -> Events:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


_World = WorldOperations[Body, Joint, Trigger]


class World(_World):
    """A handle to a world, from `Client.world` or `Client.create_world`."""

    _body_class = Body
    _joint_class = Joint
    _trigger_class = Trigger
    _client: Client

    info = _blocking(_World._info)
    pause = _blocking(_World._pause)
    resume = _blocking(_World._resume)
    start_recording = _blocking(_World._start_recording)
    stop_recording = _blocking(_World._stop_recording)
    step = _blocking(_World._step)
    destroy = _blocking(_World._destroy)
    state_hash = _blocking(_World._state_hash)
    define_vehicle = _blocking(_World._define_vehicle)
    spawn = _blocking(_World._spawn)
    control = _blocking(_World._control)
    add_field = _blocking(_World._add_field)
    move_field = _blocking(_World._move_field)
    remove_field = _blocking(_World._remove_field)
    query_fields = _blocking(_World._query_fields)
    set_viewers = _blocking(_World._set_viewers)
    spawn_vehicle = _blocking(_World._spawn_vehicle)
    states = _blocking(_World._states)
    players = _blocking(_World._players)
    configure_player = _blocking(_World._configure_player)
    hide = _blocking(_World._hide)
    show = _blocking(_World._show)
    looks = _blocking(_World._looks)
    scene = _blocking(_World._scene)
    set_view = _blocking(_World._set_view)
    reset = _blocking(_World._reset)
    spawn_many = _blocking(_World._spawn_many)
    control_many = _blocking(_World._control_many)
    explode = _blocking(_World._explode)
    fixed_joint = _blocking(_World._fixed_joint)
    ball_joint = _blocking(_World._ball_joint)
    hinge_joint = _blocking(_World._hinge_joint)
    distance_joint = _blocking(_World._distance_joint)
    slider_joint = _blocking(_World._slider_joint)
    general_joint = _blocking(_World._general_joint)
    gear_joint = _blocking(_World._gear_joint)
    pulley_joint = _blocking(_World._pulley_joint)
    spawn_ragdoll = _blocking(_World._spawn_ragdoll)
    drive_ragdoll = _blocking(_World._drive_ragdoll)
    remove_ragdoll = _blocking(_World._remove_ragdoll)
    joint_states = _blocking(_World._joint_states)
    add_trigger = _blocking(_World._add_trigger)
    crater = _blocking(_World._crater)
    set_heights = _blocking(_World._set_heights)
    terrain = _blocking(_World._terrain)
    send = _blocking(_World._send)
    kick = _blocking(_World._kick)
    raycast = _blocking(_World._raycast)
    sphere_cast = _blocking(_World._sphere_cast)
    shape_cast = _blocking(_World._shape_cast)
    cast_many = _blocking(_World._cast_many)
    ground_height = _blocking(_World._ground_height)
    ground = _blocking(_World._ground)
    overlap = _blocking(_World._overlap)
    overlap_many = _blocking(_World._overlap_many)

    def batch(self, tick: int = 0) -> Batch:
        """Starts collecting commands, to be applied when the world reaches `tick`, or at once."""
        return Batch(self, tick)

    def events(self, first: int = 0, *, journal: int = 0) -> Events:
        """Follows the world's events from the number `first`, or from the next one to happen.

        If `journal` is given and belongs to another world's events, this raises NOT_FOUND. A
        connection follows a world only once, so this ends any earlier iterator.
        """
        return Events(self._client, self._client._run(self._follow_events(first, journal)))

    def snapshots(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: Body | int | None = None,
        point: Numbers | None = None,
        range: float = 0,
        position_steps: int = 0,
        timeout: float | None = None,
    ) -> Generator[Snapshot, None, None]:
        """Subscribes, and yields the newest state each time it changes, until the world ends.

        `rate` is the maximum number of snapshots per second. The view reaches `range` metres around
        `follow`, `point` or else the driven vehicle. With a `budget_kbit`, the nearest and the most
        changed bodies are sent first. Positions are quantized to `position_steps` per metre. For
        each of these numbers, 0 selects the role's default. Waiting longer than `timeout` seconds
        raises TimeoutError.
        """
        client = self._client
        mirror, reader = client._core.open_reader(self.id)
        try:
            self.set_view(
                rate,
                budget_kbit=budget_kbit,
                follow=follow,
                point=point,
                range=range,
                position_steps=position_steps,
            )
            while True:
                deadline = None if timeout is None else time.monotonic() + timeout
                while not (reader.fresh or mirror.ended):
                    client._receive(deadline)
                if not reader.fresh:
                    return
                client._drain_sockets()
                yield mirror.read(reader)
        finally:
            client._core.close_reader(self.id, mirror, reader)

    def fetch(
        self, asset: Asset | str, *, budget_kbit: float = 0, timeout: float | None = None
    ) -> Asset:
        """Fetches a terrain, mesh or track of this world by its id, and checks its hash."""
        deadline = None if timeout is None else time.monotonic() + timeout
        return self._client._run(self._fetch(asset, budget_kbit), deadline)


class Client(ClientOperations[World]):
    """A connection, made by `connect`. `server` and `seat` hold the results of the handshake."""

    _world_class = World

    status = _blocking(ClientOperations[World]._status)
    checkpoint = _blocking(ClientOperations[World]._checkpoint)
    world = _blocking(ClientOperations[World]._world)
    worlds = _blocking(ClientOperations[World]._worlds)
    create_world = _blocking(ClientOperations[World]._create_world)
    box = _blocking(ClientOperations[World]._box)
    sphere = _blocking(ClientOperations[World]._sphere)
    capsule = _blocking(ClientOperations[World]._capsule)
    cylinder = _blocking(ClientOperations[World]._cylinder)
    release = _blocking(ClientOperations[World]._release)

    def __init__(self, connection: socket.socket, core: ClientCore) -> None:
        super().__init__(core)
        self._udp: socket.socket | None = None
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
        """Makes a shape from a mesh file or from (vertices, triangles), scaled by `scale`.

        `progress` is called with the fraction that is done. If it raises, the job is cancelled.
        """
        return self._make_shape(
            shape_jobs.voxelize_job(mesh, resolution, scale, particles), progress
        )

    def level(
        self,
        mesh: MeshSource,
        scale: float = 1.0,
        *,
        materials: shape_jobs.Materials | None = None,
        triangle_materials: npt.ArrayLike | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Shape:
        """Like `voxelize`, but makes a static or kinematic shape that collides by its triangles.

        Each of the `materials` may have a "friction" and a "restitution". `triangle_materials` has
        the place in that list for each triangle.
        """
        return self._make_shape(
            shape_jobs.level_job(mesh, scale, materials, triangle_materials), progress
        )

    def hull(self, points: PointSource, scale: float = 1.0, *, max_vertices: int = 64) -> Shape:
        """Makes the convex hull of rows of (x, y, z), or of a mesh file, in their own axes.

        One with over `max_vertices` is simplified, and the shape's `hull_error` says by how much.
        """
        return self._make_shape(shape_jobs.hull_job(points, scale, max_vertices))

    def compound(self, children: Iterable[shape_jobs.PlacedShape]) -> Shape:
        """Joins shapes, each given as (shape, position) or (shape, position, orientation).

        A child may also be a dict with the keys of a world file's `children`, which include
        "friction", "restitution", "density" and "tag".
        """
        return self._make_shape(shape_jobs.compound_job(children))

    def decompose(
        self, mesh: MeshSource, scale: float = 1.0, *, concavity: float = 0.05, max_hulls: int = 32
    ) -> Shape:
        """Makes a compound of convex hulls from a mesh. It needs the `decompose` extra.

        A piece is cut again while its hull strays from it by over `concavity` of half the mesh's
        size. This runs in the calling process, for seconds to minutes.
        """
        return self._make_shape(shape_jobs.decompose_job(mesh, scale, concavity, max_hulls))

    def messages(self, timeout: float | None = 0) -> list[Relayed]:
        """Returns the messages that logic has relayed to this player.

        If there are none, it waits up to `timeout` seconds for one.
        """
        return self._take(self._core.relayed, timeout)

    def poll(self, seconds: float = 0) -> None:
        """Sends and receives for `seconds`. The client does no I/O between calls of its methods."""
        deadline = time.monotonic() + seconds
        with contextlib.suppress(TimeoutError):
            while True:
                self._receive(deadline)
                if time.monotonic() >= deadline:
                    return

    def close(self, keep_seat: bool = False) -> None:
        """Closes the connection, and gives up the player's seat.

        With `keep_seat`, the seat and its bodies stay for the grace period, as after a lost
        connection.
        """
        if self._has_seat() and not keep_seat:
            with contextlib.suppress(Error, TimeoutError):
                self._run(self._leave(), time.monotonic() + LEAVE_TIMEOUT_SECONDS)
        self._core.fail("the client is closed")
        self._selector.close()
        self._socket.close()
        if self._udp is not None:
            self._udp.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_udp(self) -> None:
        self._udp = socket.socket(self._socket.family, socket.SOCK_DGRAM)
        self._udp.setblocking(False)
        self._udp.connect(self._socket.getpeername())
        self._selector.register(self._udp, selectors.EVENT_READ)

    def _flush(self) -> None:
        self._core.poll()
        link = self._core.link
        # After a send error, the next read finds the server's goodbye or the end of the stream.
        with contextlib.suppress(OSError):
            while link.outgoing and link.failure is None:
                try:
                    del link.outgoing[: self._socket.send(link.outgoing)]
                except BlockingIOError:
                    self._wait_until_writable()
        link.outgoing.clear()
        while self._udp is not None and link.datagrams:
            with contextlib.suppress(OSError):
                self._udp.send(link.datagrams.pop(0))

    def _wait_until_writable(self) -> None:
        """Also reads, since the server stops reading from a client with much unread data."""
        self._selector.modify(self._socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
        try:
            self._selector.select()
        finally:
            self._selector.modify(self._socket, selectors.EVENT_READ)
        self._read(0)

    def _read(self, seconds: float | None) -> bool:
        """Reads each socket that is ready within `seconds`, and returns whether any was."""
        link, ready = self._core.link, self._selector.select(seconds)
        for key, _ in ready:
            if key.fileobj is self._udp and self._udp is not None:
                with contextlib.suppress(OSError):
                    link.receive_datagram(self._udp.recv(DATAGRAM_BYTES), time.monotonic())
                continue
            try:
                link.receive(data := self._socket.recv(_READ_BYTES), time.monotonic())
            except OSError as problem:
                self._core.fail(f"the connection broke: {problem}")
            else:
                if not data:
                    self._selector.unregister(self._socket)
        return bool(ready)

    def _receive(self, deadline: float | None) -> None:
        """Waits until data arrives or a timer is due, and handles either."""
        self._core.check()
        if deadline is not None and time.monotonic() > deadline + _MAX_DRAIN_SECONDS:
            raise TimeoutError("nothing came from the server in time")
        until = min(self._core.next_due(), math.inf if deadline is None else deadline)
        received = self._read(None if until == math.inf else max(until - time.monotonic(), 0))
        self._flush()
        if not received and until == deadline:
            raise TimeoutError("nothing came from the server in time")

    def _drain_sockets(self) -> None:
        until = time.monotonic() + _MAX_DRAIN_SECONDS
        while self._core.failure is None and time.monotonic() < until and self._read(0):
            self._flush()

    def _pump(self) -> None:
        self._drain_sockets()
        self._flush()

    def _make_shape(
        self, job: shape_jobs.ShapeJob, progress: Callable[[float], None] | None = None
    ) -> Shape:
        return self._run(self._finish_job(self._run(self._start_job(job)), progress))

    def _take(self, inbox: Inbox[R], timeout: float | None) -> list[R]:
        deadline = None if timeout is None else time.monotonic() + timeout
        self._pump()
        with contextlib.suppress(TimeoutError):
            while inbox.must_wait:
                self._receive(deadline)
        return inbox.take()

    def _run(self, operation: Operation[R], deadline: float | None = None) -> R:
        replies = self._core.replies
        try:
            requests = next(operation)
            while True:
                ids = [self._core.send(request) for request in requests]
                if ids:
                    self._flush()
                else:
                    self._receive(deadline)
                # Replies come in order, after those of any request that was interrupted.
                while ids and (not replies or replies[-1].request_id != ids[-1]):
                    self._receive(deadline)
                matching = replies[len(replies) - len(ids) :]
                replies.clear()
                requests = operation.send(matching)
        except StopIteration as end:
            result: R = end.value
            return result
        except BaseException:
            # An interrupted operation may have a job or a fetch to cancel.
            operation.close()
            self._flush()
            raise


def connect(
    address: str = DEFAULT_ADDRESS,
    token: str | None = None,
    *,
    ticket: str | None = None,
    relayed: int = 0,
    udp: bool = False,
    tls: ssl.SSLContext | None = None,
    conditions: Conditions | None = None,
) -> Client:
    """Connects to a server. Raises OSError if nothing answers.

    `address` is "HOST:PORT", optionally after "tls://", "ws://" or "wss://", or "unix:PATH".

    The `ticket` of an earlier client's `seat` replaces a token, and `messages` then continues where
    that client stopped. If the ticket was stored as text, pass the number of the last message read
    as `relayed`.

    With `udp`, inputs and snapshots travel by datagram whenever datagrams get through. `tls`
    replaces the system's trusted certificates. `conditions` simulates a bad network.
    """
    target = parse_address(address)
    core = ClientCore(Stream(target, tls), conditions)
    if target.scheme == "unix":
        connection = socket.socket(socket.AF_UNIX)
    else:
        connection = socket.create_connection((target.host, target.port), CONNECT_TIMEOUT_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(None)
    client = Client(connection, core)
    try:
        if target.scheme == "unix":
            connection.connect(target.host)
        elif udp:
            client._open_udp()
        connection.setblocking(False)
        deadline = time.monotonic() + CONNECT_TIMEOUT_SECONDS
        client._run(client._handshake(token, ticket, relayed, udp), deadline)
    except BaseException:
        client.close()
        raise
    return client
