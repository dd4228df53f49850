"""The plain values that the client returns, and how each is read from its message."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from jounce.v1 import body_pb2, shape_pb2, space_pb2, world_pb2
from jounce.v1 import protocol_pb2 as pb


class Vec3(NamedTuple):
    x: float
    y: float
    z: float

    def __str__(self) -> str:
        return f"({self.x:.2f}, {self.y:.2f}, {self.z:.2f})"


class Quat(NamedTuple):
    x: float
    y: float
    z: float
    w: float


class Quota(NamedTuple):
    """The most that one world may have at a time. 0 leaves only the server's own limit."""

    bodies: int = 0
    joints: int = 0
    terrain_tiles: int = 0
    """Of 64 x 64 cells, that edits have changed."""


@dataclass(frozen=True)
class WheelState:
    compression: float
    """Metres: 0 hanging free, up to the suspension's travel."""
    load: float
    """Newtons: 0 off the ground."""
    spin: float
    """Radians a second, positive rolling forward."""


@dataclass(frozen=True)
class HoverState:
    clearance: float
    """Of its lowest engine; infinite if it feels no field."""
    distant: bool
    """It has the lower level of detail."""


@dataclass(frozen=True)
class VehicleState:
    model: str
    steer_angle: float
    turbo: float
    """What is left in the tank, 0 to 1."""
    hull_contacts: int
    wheels: tuple[WheelState, ...]
    hover: HoverState | None = None


@dataclass(frozen=True)
class PropState:
    shape: Mapping[str, object]
    """With the keys of a world file's `shape`. An exact shape comes with its scale applied."""
    scale: float
    mass: float
    static: bool
    kinematic: bool = False


@dataclass(frozen=True)
class State:
    """The pose of a model's origin, and the velocities of its centre of mass in world axes."""

    position: Vec3
    orientation: Quat
    velocity: Vec3
    angular_velocity: Vec3
    vehicle: VehicleState | None = None
    """Snapshots leave out this, `prop`, `tag` and `frozen`."""
    prop: PropState | None = None
    asleep: bool = False
    tag: int = 0
    frozen: bool = False

    @property
    def speed(self) -> float:
        return math.hypot(*self.velocity)


@dataclass(frozen=True)
class TerrainInfo:
    id: str
    columns: int
    rows: int
    cell_size: float
    min_height: float
    max_height: float
    origin: Vec3


@dataclass(frozen=True)
class WorldCost:
    """What a world has lately taken of the server's time. A load is a part of it, from 0 to 1."""

    tick_ms: float = 0.0
    tick_load: float = 0.0
    request_load: float = 0.0
    skipped_ticks: int = 0
    """Those that it has missed because it was over its share."""


_ORIGIN = Vec3(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class WorldInfo:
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
    """The sum of the counts of its PairsDropped events."""
    detail_distance: float = 0.0
    fields: tuple[int, ...] = ()
    """Their ids. `Client.worlds` leaves them out."""
    contact_threshold: float = 0.0
    quota: Quota = field(default_factory=Quota)
    joint_count: int = 0
    trigger_count: int = 0
    recording: str = ""
    """The name of its file on the server, if it is being recorded."""
    spawn_point: Vec3 = _ORIGIN
    """To a player its own, and to others that of players who have none."""
    cost: WorldCost = field(default_factory=WorldCost, compare=False)
    """Zeros to a player."""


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
    """What the client was admitted as."""

    role: str
    """"logic", "player" or "spectator"."""
    player: str
    world: str | None
    """The name of the one world that the token is for."""
    bodies: tuple[int, ...]
    """Those that the player owned on arrival."""
    grace_seconds: int
    ticket: str = field(repr=False)
    """For `connect`, to take this seat again. It works once, and is empty if there is no key."""
    resumed: bool = False
    """The seat had an earlier connection."""
    relays_taken: int = 0
    """How many of this player's messages had reached logic on arrival."""


@dataclass(frozen=True)
class Player:
    name: str
    connected: bool
    bodies: tuple[int, ...]
    team: str = ""


@dataclass(frozen=True)
class CheckpointInfo:
    """`file` is its name in the server's --state-dir, and `seconds` how long it took."""

    file: str
    bytes: int
    seconds: float
    worlds: int
    bodies: int


@dataclass(frozen=True)
class ServerStatus:
    """The tick times cover the last 256 ticks, and `pass_ms` the last one."""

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


def read_form(shape: shape_pb2.Shape) -> Mapping[str, object]:
    kinds: dict[str | None, object] = {
        "box": read_vector(shape.box),
        "sphere": {"radius": shape.sphere.radius},
        "capsule": {"radius": shape.capsule.radius, "height": shape.capsule.height},
        "mesh": shape.mesh,
    }
    kind = shape.WhichOneof("kind")
    return {kind: kinds[kind]} if kind else {}


def _read_prop(message: body_pb2.PropState) -> PropState:
    return PropState(
        read_form(message.shape), message.scale, message.mass, message.static, message.kinematic
    )


def read_state(message: body_pb2.BodyState) -> State:
    turn, vehicle = message.orientation, message.vehicle
    wheels = tuple(WheelState(w.compression, w.load, w.spin) for w in vehicle.wheels)
    hover = HoverState(vehicle.hover.clearance, vehicle.hover.distant)
    return State(
        read_vector(message.position),
        Quat(turn.x, turn.y, turn.z, turn.w),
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
