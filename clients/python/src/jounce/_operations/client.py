"""The operations outside any world: the handshake, shapes, and creating and finding worlds."""

import time
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from jounce._core import ClientCore
from jounce._errors import Error, ErrorCode
from jounce._inboxes import RelayInbox, Ticket
from jounce._operations.calls import Numbers, Operation, call, call_with_uploads
from jounce._operations.shape_jobs import ShapeJob
from jounce._operations.world import WorldOperations
from jounce._transport.wire import PROTOCOL_VERSION
from jounce._types.heightmap import Heightmap
from jounce._types.shape import Shape, read_shape
from jounce._types.values import (
    CheckpointInfo,
    Quota,
    Seat,
    ServerInfo,
    ServerStatus,
    WorldInfo,
    read_seat,
    read_status,
    read_welcome,
    read_world,
)


def _create_terrain(terrain: Heightmap) -> Operation[str]:
    rows, columns = terrain.heights.shape
    reply = yield from call_with_uploads(
        "create_terrain",
        {"heights": terrain.heights, "material_map": terrain.material_map},
        columns=columns,
        rows=rows,
        cell_size=terrain.cell_size,
        friction=terrain.friction,
        materials=[{"value": v, "friction": f} for v, f in terrain.materials.items()],
    )
    return reply.terrain.id


def _describe(**definition: object) -> Operation[Shape]:
    reply = yield from call("describe_shape", shape=definition)
    return read_shape(reply.shape, definition)


W = TypeVar("W", bound=WorldOperations[Any, Any, Any])


class ClientOperations(Generic[W]):
    _world_class: type[W]
    server: ServerInfo
    seat: Seat

    def __init__(self, core: ClientCore) -> None:
        self._core = core

    @property
    def uses_udp(self) -> bool:
        """Whether the UDP lane is carrying inputs and snapshots at this moment."""
        return self._core.link.lane_is_up(time.monotonic())

    def _handshake(
        self, token: str | None, ticket: str | None, relayed: int, udp: bool
    ) -> Operation[None]:
        core = self._core
        core.relayed = ticket.inbox if isinstance(ticket, Ticket) else RelayInbox()
        # Only a ticket is sure to resume a seat. A token may get a new seat, whose message numbers
        # restart.
        if ticket:
            core.relayed.skip_to(relayed)
        reply = yield from call(
            "hello",
            protocol_version=PROTOCOL_VERSION,
            token=token and token.strip(),
            resume_ticket=ticket,
            wants_lane=udp,
            relayed=max(relayed, core.relayed.last),
        )
        next_ticket = Ticket(reply.welcome.resume_ticket)
        next_ticket.inbox = core.relayed
        self.server, self.seat = read_welcome(reply.welcome), read_seat(reply.welcome, next_ticket)
        # The old ticket stays valid until a request shows the server that the new one has arrived.
        if ticket:
            yield from call("input")

    def _has_seat(self) -> bool:
        return self._core.failure is None and hasattr(self, "seat") and self.seat.ticket != ""

    def _leave(self) -> Operation[None]:
        yield from call("leave")

    def _status(self) -> Operation[ServerStatus]:
        """Returns the server's counters and tick times."""
        reply = yield from call("get_status")
        return read_status(reply.status)

    def _checkpoint(self) -> Operation[CheckpointInfo]:
        """Saves the whole server to its --state-dir, and returns once that is on disk."""
        saved = (yield from call("take_checkpoint")).checkpoint
        return CheckpointInfo(saved.file, saved.bytes, saved.seconds, saved.worlds, saved.bodies)

    def _world(self, name: str) -> Operation[W]:
        """Finds a world by its name."""
        reply = yield from call("find_world", name=name)
        return self._world_class(self, reply.world)

    def _worlds(self) -> Operation[list[WorldInfo]]:
        """Describes every world."""
        reply = yield from call("list_worlds")
        return [read_world(world) for world in reply.worlds.worlds]

    def _start_job(self, job: ShapeJob) -> Operation[int]:
        limit = int(self.server.limits["max_mesh_triangles"])
        triangles = job.blobs.get("triangles")
        if job.kind == "voxelize" and triangles is not None and len(triangles) > limit:
            message = f"triangles: {len(triangles)} are over the limit of {limit}"
            raise Error(ErrorCode.TOO_LARGE, message, "triangles")
        reply = yield from call_with_uploads(job.kind, job.blobs, **job.fields)
        return reply.job_started.job

    def _finish_job(self, job: int, progress: Callable[[float], None] | None) -> Operation[Shape]:
        try:
            while (shape := self._core.poll_job(job, progress)) is None:
                yield []
            return shape
        finally:
            self._core.close_job(job)

    def _box(self, size: Numbers | float) -> Operation[Shape]:
        """Returns an exact box shape, centred on the origin. `size` is its full extent."""
        return _describe(box=tuple(size) if isinstance(size, Iterable) else (size,) * 3)

    def _sphere(self, radius: float) -> Operation[Shape]:
        """Returns an exact sphere shape, centred on the origin."""
        return _describe(sphere={"radius": radius})

    def _capsule(self, radius: float, height: float) -> Operation[Shape]:
        """Returns an exact capsule shape along Y, centred on the origin. `height` is tip to tip."""
        return _describe(capsule={"radius": radius, "height": height})

    def _cylinder(self, radius: float, height: float) -> Operation[Shape]:
        """Returns an exact cylinder shape along Y, centred on the origin."""
        return _describe(cylinder={"radius": radius, "height": height})

    def _release(self, shape: Shape) -> Operation[None]:
        """Lets the server free a shape once nothing uses it. `close` releases them all."""
        if shape.id:
            yield from call("release_shape", shape=shape.id)

    def _create_world(
        self,
        name: str,
        terrain: Heightmap | str | None = None,
        gravity: Numbers = (0, -9.81, 0),
        paused: bool = False,
        *,
        terrain_origin: Numbers | None = None,
        bounds: tuple[Numbers, Numbers] | None = None,
        start_tick: int = 0,
        sleeping: bool = True,
        detail_distance: float = 0.0,
        contact_threshold: float = 0.0,
        quota: Quota | None = None,
        record: bool = False,
    ) -> Operation[W]:
        """Creates a world, which outlives this connection.

        `terrain` is a Heightmap, or the id of another world's terrain, which saves uploading it. A
        body that leaves `bounds`, given as (min, max), is removed. With `sleeping`, bodies at rest
        are not simulated until something disturbs them. Hover cars further than `detail_distance`
        from every viewer are simulated at a lower level of detail. A contact above
        `contact_threshold` N s makes an event; 0 turns these events off. With `record`, the server
        writes the world's commands to a file for replay.
        """
        uploaded = None
        if isinstance(terrain, Heightmap):
            terrain = uploaded = yield from _create_terrain(terrain)
        failure = None
        try:
            reply = yield from call(
                "create_world",
                name=name,
                terrain=terrain,
                gravity=gravity,
                paused=bool(paused),
                terrain_origin=terrain_origin,
                bounds=None if bounds is None else {"min": bounds[0], "max": bounds[1]},
                start_tick=start_tick,
                never_sleep=not sleeping,
                detail_distance=detail_distance,
                contact_threshold=contact_threshold,
                quota=quota,
                record=bool(record),
            )
        except Error as error:
            failure = error
        if uploaded is not None:
            yield from call("release_terrain", terrain=uploaded)
        if failure is not None:
            raise failure
        return self._world_class(self, reply.world)
