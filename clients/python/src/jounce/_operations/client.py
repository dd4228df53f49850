"""What belongs to no one world: the handshake, shapes, and making and finding worlds."""

import time
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from jounce._core import Core
from jounce._errors import Error, ErrorCode
from jounce._heightmap import Heightmap
from jounce._inboxes import RelayInbox, Ticket
from jounce._mesh import Mesh
from jounce._operations.asking import Numbers, Operation, ask, ask_with_blobs
from jounce._operations.world import WorldOperations
from jounce._shape import Shape, read_shape
from jounce._values import (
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
from jounce._wire import PROTOCOL_VERSION


def _create_terrain(terrain: Heightmap) -> Operation[str]:
    rows, columns = terrain.heights.shape
    reply = yield from ask_with_blobs(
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
    reply = yield from ask("describe_shape", shape=definition)
    return read_shape(reply.shape, definition)


W = TypeVar("W", bound=WorldOperations[Any, Any, Any])


class ClientOperations(Generic[W]):
    _world_class: type[W]
    server: ServerInfo
    seat: Seat

    def __init__(self, core: Core) -> None:
        self._core = core

    @property
    def uses_udp(self) -> bool:
        """Whether the UDP lane is carrying inputs and snapshots at this moment."""
        return self._core.link.lane_is_up(time.monotonic())

    def _greet(
        self, token: str | None, ticket: str | None, relayed: int, udp: bool
    ) -> Operation[None]:
        core = self._core
        core.relayed = ticket.inbox if isinstance(ticket, Ticket) else RelayInbox()
        # A token may make a new seat, whose numbers start again.
        if ticket:
            core.relayed.skip_to(relayed)
        reply = yield from ask(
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
        if ticket:  # it works until the server hears that the next one has arrived
            yield from ask("input")

    def _has_seat(self) -> bool:
        return self._core.failure is None and hasattr(self, "seat") and self.seat.ticket != ""

    def _leave(self) -> Operation[None]:
        yield from ask("leave")

    def _status(self) -> Operation[ServerStatus]:
        """The server's counts and tick times."""
        reply = yield from ask("get_status")
        return read_status(reply.status)

    def _checkpoint(self) -> Operation[CheckpointInfo]:
        """Saves the whole server to its --state-dir, and returns once that is on disk."""
        saved = (yield from ask("take_checkpoint")).checkpoint
        return CheckpointInfo(saved.file, saved.bytes, saved.seconds, saved.worlds, saved.bodies)

    def _world(self, name: str) -> Operation[W]:
        """Finds a world."""
        reply = yield from ask("find_world", name=name)
        return self._world_class(self, reply.world)

    def _worlds(self) -> Operation[list[WorldInfo]]:
        """Describes every world."""
        reply = yield from ask("list_worlds")
        return [read_world(world) for world in reply.worlds.worlds]

    def _start_job(self, kind: str, mesh: Mesh, **fields: object) -> Operation[int]:
        limit = int(self.server.limits["max_mesh_triangles"])
        if kind == "voxelize" and len(mesh.triangles) > limit:
            message = f"triangles: {len(mesh.triangles)} are over the limit of {limit}"
            raise Error(ErrorCode.TOO_LARGE, message, "triangles")
        blobs: dict[str, Any] = {"vertices": mesh.vertices, "triangles": mesh.triangles}
        reply = yield from ask_with_blobs(kind, blobs, offset=mesh.offset, **fields)
        return reply.job_started.job

    def _finish_job(self, job: int, progress: Callable[[float], None] | None) -> Operation[Shape]:
        try:
            while (shape := self._core.follow_job(job, progress)) is None:
                yield []
            return shape
        finally:
            self._core.close_job(job)

    def _box(self, size: Numbers | float) -> Operation[Shape]:
        """An exact box about the origin. `size` is its full extent."""
        return _describe(box=tuple(size) if isinstance(size, Iterable) else (size,) * 3)

    def _sphere(self, radius: float) -> Operation[Shape]:
        """An exact sphere about the origin."""
        return _describe(sphere={"radius": radius})

    def _capsule(self, radius: float, height: float) -> Operation[Shape]:
        """An exact capsule about the origin, along Y. `height` is from tip to tip."""
        return _describe(capsule={"radius": radius, "height": height})

    def _release(self, shape: Shape) -> Operation[None]:
        """Lets the server free a mesh once no body uses it. Closing releases all of them."""
        if shape.id:
            yield from ask("release_shape", shape=shape.id)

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
        """Makes a world, which outlives this connection.

        `terrain` is a Heightmap, or the id of another world's terrain, which saves sending it.
        A body that leaves `bounds`, given as (min, max), is removed. With `sleeping`, bodies at
        rest stop being simulated until something disturbs them. Hover cars further than a
        `detail_distance` from every viewer take less work. A contact of more than
        `contact_threshold` N s is an event; 0 is none. With `record` the server writes the world's
        commands to a file, for replay.
        """
        uploaded = None
        if isinstance(terrain, Heightmap):
            terrain = uploaded = yield from _create_terrain(terrain)
        refusal = None
        try:
            reply = yield from ask(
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
            refusal = error
        if uploaded is not None:
            yield from ask("release_terrain", terrain=uploaded)
        if refusal is not None:
            raise refusal
        return self._world_class(self, reply.world)
