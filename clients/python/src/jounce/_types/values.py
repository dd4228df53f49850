"""The plain values that the client returns, and how each is read from its message."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from jounce.v1 import body_pb2, shape_pb2, space_pb2, world_pb2
from jounce.v1 import protocol_pb2 as pb


class Vec3(NamedTuple):
    """A point or vector. The axes are right-handed, with +Y up."""

    x: float
    y: float
    z: float

    def __str__(self) -> str:
        return f"({self.x:.2f}, {self.y:.2f}, {self.z:.2f})"


class Quat(NamedTuple):
    """A rotation as a quaternion, with the scalar part last."""

    x: float
    y: float
    z: float
    w: float


class Quota(NamedTuple):
    """Limits on what one world may hold at a time. 0 leaves only the server's own limit."""

    bodies: int = 0
    joints: int = 0
    terrain_tiles: int = 0
    """The limit on edited tiles of terrain, each of 64 x 64 cells."""


@dataclass(frozen=True)
class WheelState:
    """The state of one wheel."""

    compression: float
    """In metres, from 0 when hanging free up to the suspension's travel."""
    load: float
    """In newtons, and 0 off the ground."""
    spin: float
    """In radians per second, positive when rolling forward."""


@dataclass(frozen=True)
class HoverState:
    """The part of a vehicle's state that only a hover car has."""

    clearance: float
    """The clearance of the lowest engine. It is infinite if no field is in range."""
    distant: bool
    """Whether the car is simulated at the lower level of detail."""


@dataclass(frozen=True)
class VehicleState:
    """The part of a body's state that only a vehicle has."""

    model: str
    steer_angle: float
    turbo: float
    """The fraction of turbo that is left, 0 to 1."""
    hull_contacts: int
    wheels: tuple[WheelState, ...]
    hover: HoverState | None = None


@dataclass(frozen=True)
class Part:
    """The child of a compound, or the material of a level's triangle, that something touched."""

    child: int | None = None
    """Its place in the list that the compound was made from."""
    material: int | None = None
    tag: int = 0
    """The child's tag."""


@dataclass(frozen=True)
class PropState:
    """The part of a body's state that only a prop has."""

    shape: Mapping[str, object]
    """Has the keys of a world file's `shape`. An exact shape has its scale already applied."""
    scale: float
    mass: float
    static: bool
    kinematic: bool = False


class Locks(NamedTuple):
    """The world axes that a body cannot move along, and those that it cannot turn about.

    Each is any of the letters x, y and z. `Locks("z", "xy")` keeps a body in an XY plane.
    """

    linear: str = ""
    angular: str = ""


_NO_LOCKS = Locks()


@dataclass(frozen=True)
class State:
    """The pose of a model's origin, and the velocities of its centre of mass in world axes."""

    position: Vec3
    orientation: Quat
    velocity: Vec3
    angular_velocity: Vec3
    vehicle: VehicleState | None = None
    """Snapshots leave out `vehicle`, `prop`, `tag`, `frozen` and `locks`."""
    prop: PropState | None = None
    asleep: bool = False
    tag: int = 0
    frozen: bool = False
    locks: Locks = _NO_LOCKS

    @property
    def speed(self) -> float:
        """The length of `velocity`, in metres per second."""
        return math.hypot(*self.velocity)


@dataclass(frozen=True)
class TerrainInfo:
    """The size and position of a world's terrain. `id` is that of its asset."""

    id: str
    columns: int
    rows: int
    cell_size: float
    min_height: float
    max_height: float
    origin: Vec3


@dataclass(frozen=True)
class WorldCost:
    """A world's recent use of the server's time. A load is a fraction of that time, from 0 to 1."""

    tick_ms: float = 0.0
    tick_load: float = 0.0
    request_load: float = 0.0
    skipped_ticks: int = 0
    """The ticks that the world has missed because it was over its fair share."""


_ORIGIN = Vec3(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class WorldInfo:
    """A world's settings and counts, from `World.info` or `Client.worlds`."""

    id: int
    name: str
    tick: int
    paused: bool
    body_count: int
    gravity: Vec3
    bounds: tuple[Vec3, Vec3]
    terrain: TerrainInfo | None
    sleeping: bool = True
    dropped_pairs: int = 0
    """The sum of the counts of the world's PairsDropped events."""
    detail_distance: float = 0.0
    fields: tuple[int, ...] = ()
    """The ids of the world's fields. `Client.worlds` leaves them out."""
    contact_threshold: float = 0.0
    quota: Quota = field(default_factory=Quota)
    joint_count: int = 0
    trigger_count: int = 0
    recording: str = ""
    """The name of the recording's file on the server, if the world is being recorded."""
    spawn_point: Vec3 = _ORIGIN
    """A player sees its own spawn point. Other roles see the default for players who have none."""
    cost: WorldCost = field(default_factory=WorldCost, compare=False)
    """A player sees only zeros."""


@dataclass(frozen=True)
class ServerInfo:
    """What the server said in the handshake. `limits` has the fields of the schema's Limits."""

    version: str
    protocol_version: int
    tick_rate: int
    substeps: int
    device: str
    driver: str
    gpu: bool
    limits: Mapping[str, float]


@dataclass(frozen=True)
class Seat:
    """The role and identity under which the client was admitted."""

    role: str
    """"logic", "player" or "spectator"."""
    player: str
    world: str | None
    """The name of the one world that the token is for."""
    bodies: tuple[int, ...]
    """The bodies that the player owned when this connection was made."""
    grace_seconds: int
    ticket: str = field(repr=False)
    """Pass it to `connect` to resume this seat, once. It is empty if the server has no key."""
    resumed: bool = False
    """Whether the seat had an earlier connection."""
    relays_taken: int = 0
    """How many of this player's messages had reached logic when this connection was made."""


@dataclass(frozen=True)
class Player:
    """A player who has a seat in a world, from `World.players`."""

    name: str
    connected: bool
    bodies: tuple[int, ...]
    team: str = ""


@dataclass(frozen=True)
class CheckpointInfo:
    """A saved checkpoint. `file` is its name in --state-dir, and `seconds` how long saving took."""

    file: str
    bytes: int
    seconds: float
    worlds: int
    bodies: int


@dataclass(frozen=True)
class ServerStatus:
    """The server's counters. Tick times cover the last 256 ticks, and `pass_ms` the last one."""

    uptime_seconds: float
    connections: int
    worlds: int
    bodies: int
    ticks: int
    late_ticks: int
    tick_median_ms: float
    tick_p99_ms: float
    tick_max_ms: float
    pass_ms: Mapping[str, float]
    device_bytes: int
    terrain_bytes_used: int
    shapes: int
    upload_bytes: int
    shape_bytes_used: int = 0
    dropped_pairs: int = 0
    resident_bytes: int = 0
    refused_datagrams: int = 0


def read_vector(message: space_pb2.Vec3) -> Vec3:
    return Vec3(message.x, message.y, message.z)


def read_shape_definition(shape: shape_pb2.Shape) -> Mapping[str, object]:
    kinds: dict[str | None, object] = {
        "box": read_vector(shape.box),
        "sphere": {"radius": shape.sphere.radius},
        "capsule": {"radius": shape.capsule.radius, "height": shape.capsule.height},
        "cylinder": {"radius": shape.cylinder.radius, "height": shape.cylinder.height},
        "mesh": shape.mesh,
    }
    kind = shape.WhichOneof("kind")
    return {kind: kinds[kind]} if kind else {}


def _read_prop(message: body_pb2.PropState) -> PropState:
    return PropState(
        read_shape_definition(message.shape),
        message.scale,
        message.mass,
        message.static,
        message.kinematic,
    )


def read_state(message: body_pb2.BodyState) -> State:
    orientation, vehicle = message.orientation, message.vehicle
    wheels = tuple(WheelState(w.compression, w.load, w.spin) for w in vehicle.wheels)
    hover = HoverState(vehicle.hover.clearance, vehicle.hover.distant)
    return State(
        read_vector(message.position),
        Quat(orientation.x, orientation.y, orientation.z, orientation.w),
        read_vector(message.velocity),
        read_vector(message.angular_velocity),
        VehicleState(
            vehicle.model,
            vehicle.steer_angle,
            vehicle.turbo,
            vehicle.hull_contacts,
            wheels,
            hover if vehicle.HasField("hover") else None,
        )
        if message.HasField("vehicle")
        else None,
        _read_prop(message.prop) if message.HasField("prop") else None,
        message.asleep,
        message.tag,
        message.frozen,
        Locks(message.locks.linear, message.locks.angular),
    )


def read_world(message: world_pb2.WorldInfo) -> WorldInfo:
    ground = message.terrain
    terrain = TerrainInfo(
        ground.id,
        ground.columns,
        ground.rows,
        ground.cell_size,
        ground.min_height,
        ground.max_height,
        read_vector(message.terrain_origin),
    )
    cost = message.cost
    return WorldInfo(
        message.id,
        message.name,
        message.tick,
        message.paused,
        message.body_count,
        read_vector(message.gravity),
        (read_vector(message.bounds.min), read_vector(message.bounds.max)),
        terrain if ground.id else None,
        not message.never_sleep,
        message.dropped_pairs,
        message.detail_distance,
        tuple(message.fields),
        message.contact_threshold,
        Quota(message.quota.bodies, message.quota.joints, message.quota.terrain_tiles),
        message.joint_count,
        message.trigger_count,
        message.recording,
        read_vector(message.spawn_point),
        WorldCost(cost.tick_ms, cost.tick_load, cost.request_load, cost.skipped_ticks),
    )


def read_welcome(message: pb.Welcome) -> ServerInfo:
    return ServerInfo(
        message.server_version,
        message.protocol_version,
        message.tick_rate,
        message.substeps,
        message.device.name,
        message.device.driver,
        message.device.gpu,
        {limit.name: value for limit, value in message.limits.ListFields()},
    )


def read_seat(message: pb.Welcome, ticket: str) -> Seat:
    roles = {pb.ROLE_LOGIC: "logic", pb.ROLE_PLAYER: "player", pb.ROLE_SPECTATOR: "spectator"}
    return Seat(
        roles.get(message.role, "unspecified"),
        message.player,
        message.world.name or None,
        tuple(message.bodies),
        message.grace_seconds,
        ticket,
        message.resumed,
        message.relays_taken,
    )


def read_status(message: pb.ServerStatus) -> ServerStatus:
    return ServerStatus(
        message.uptime_seconds,
        message.connections,
        message.worlds,
        message.bodies,
        message.ticks,
        message.late_ticks,
        message.tick_median_ms,
        message.tick_p99_ms,
        message.tick_max_ms,
        {entry.name: entry.ms for entry in message.passes},
        message.device_bytes,
        message.terrain_bytes_used,
        message.shapes,
        message.upload_bytes,
        message.shape_bytes_used,
        message.dropped_pairs,
        message.resident_bytes,
        message.refused_datagrams,
    )
