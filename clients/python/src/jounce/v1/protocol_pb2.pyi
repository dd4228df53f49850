from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from jounce.v1 import vehicle_pb2 as _vehicle_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
ERROR_CODE_ALREADY_EXISTS: ErrorCode
ERROR_CODE_CANCELLED: ErrorCode
ERROR_CODE_FULL: ErrorCode
ERROR_CODE_INVALID_ARGUMENT: ErrorCode
ERROR_CODE_MALFORMED: ErrorCode
ERROR_CODE_NOT_FOUND: ErrorCode
ERROR_CODE_TOO_LARGE: ErrorCode
ERROR_CODE_TOO_SLOW: ErrorCode
ERROR_CODE_UNAVAILABLE: ErrorCode
ERROR_CODE_UNSPECIFIED: ErrorCode
ERROR_CODE_UNSUPPORTED: ErrorCode
ERROR_CODE_WRONG_STATE: ErrorCode
REMOVAL_REASON_NOT_FINITE: RemovalReason
REMOVAL_REASON_OUT_OF_BOUNDS: RemovalReason
REMOVAL_REASON_REQUESTED: RemovalReason
REMOVAL_REASON_UNSPECIFIED: RemovalReason
ROLE_LOGIC: Role
ROLE_UNSPECIFIED: Role

class BodiesRemoved(_message.Message):
    __slots__ = ["bodies", "reason"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    reason: RemovalReason
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., reason: _Optional[_Union[RemovalReason, str]] = ...) -> None: ...

class BodyControls(_message.Message):
    __slots__ = ["body", "controls"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    body: int
    controls: Controls
    def __init__(self, body: _Optional[int] = ..., controls: _Optional[_Union[Controls, _Mapping]] = ...) -> None: ...

class BodyState(_message.Message):
    __slots__ = ["angular_velocity", "asleep", "body", "orientation", "position", "prop", "vehicle", "velocity"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    asleep: bool
    body: int
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    prop: PropState
    vehicle: VehicleState
    velocity: _space_pb2.Vec3
    def __init__(self, body: _Optional[int] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., vehicle: _Optional[_Union[VehicleState, _Mapping]] = ..., prop: _Optional[_Union[PropState, _Mapping]] = ..., asleep: bool = ...) -> None: ...

class CancelJob(_message.Message):
    __slots__ = ["job"]
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: int
    def __init__(self, job: _Optional[int] = ...) -> None: ...

class Controls(_message.Message):
    __slots__ = ["brake", "handbrake", "jump", "self_right", "steer", "strafe", "throttle", "turbo"]
    BRAKE_FIELD_NUMBER: _ClassVar[int]
    HANDBRAKE_FIELD_NUMBER: _ClassVar[int]
    JUMP_FIELD_NUMBER: _ClassVar[int]
    SELF_RIGHT_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    STRAFE_FIELD_NUMBER: _ClassVar[int]
    THROTTLE_FIELD_NUMBER: _ClassVar[int]
    TURBO_FIELD_NUMBER: _ClassVar[int]
    brake: float
    handbrake: float
    jump: bool
    self_right: bool
    steer: float
    strafe: float
    throttle: float
    turbo: bool
    def __init__(self, throttle: _Optional[float] = ..., steer: _Optional[float] = ..., brake: _Optional[float] = ..., handbrake: _Optional[float] = ..., turbo: bool = ..., jump: bool = ..., self_right: bool = ..., strafe: _Optional[float] = ...) -> None: ...

class CreateWorld(_message.Message):
    __slots__ = ["bounds", "detail_distance", "gravity", "name", "never_sleep", "paused", "start_tick", "terrain", "terrain_origin"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    DETAIL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEVER_SLEEP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    START_TICK_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    bounds: _space_pb2.Bounds
    detail_distance: float
    gravity: _space_pb2.Vec3
    name: str
    never_sleep: bool
    paused: bool
    start_tick: int
    terrain: str
    terrain_origin: _space_pb2.Vec3
    def __init__(self, name: _Optional[str] = ..., terrain: _Optional[str] = ..., terrain_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., gravity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., paused: bool = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., start_tick: _Optional[int] = ..., never_sleep: bool = ..., detail_distance: _Optional[float] = ...) -> None: ...

class DefineVehicle(_message.Message):
    __slots__ = ["hover", "name", "wheeled", "world"]
    HOVER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    WHEELED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    hover: _field_pb2.HoverModel
    name: str
    wheeled: _vehicle_pb2.WheeledModel
    world: int
    def __init__(self, world: _Optional[int] = ..., name: _Optional[str] = ..., wheeled: _Optional[_Union[_vehicle_pb2.WheeledModel, _Mapping]] = ..., hover: _Optional[_Union[_field_pb2.HoverModel, _Mapping]] = ...) -> None: ...

class DestroyWorld(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class Device(_message.Message):
    __slots__ = ["driver", "gpu", "name"]
    DRIVER_FIELD_NUMBER: _ClassVar[int]
    GPU_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    driver: str
    gpu: bool
    name: str
    def __init__(self, name: _Optional[str] = ..., driver: _Optional[str] = ..., gpu: bool = ...) -> None: ...

class Done(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Error(_message.Message):
    __slots__ = ["code", "field", "message"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: ErrorCode
    field: str
    message: str
    def __init__(self, code: _Optional[_Union[ErrorCode, str]] = ..., message: _Optional[str] = ..., field: _Optional[str] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["bodies_removed", "tick", "world", "world_destroyed"]
    BODIES_REMOVED_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_DESTROYED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies_removed: BodiesRemoved
    tick: int
    world: int
    world_destroyed: WorldDestroyed
    def __init__(self, world: _Optional[int] = ..., tick: _Optional[int] = ..., bodies_removed: _Optional[_Union[BodiesRemoved, _Mapping]] = ..., world_destroyed: _Optional[_Union[WorldDestroyed, _Mapping]] = ...) -> None: ...

class FindWorld(_message.Message):
    __slots__ = ["id", "name"]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    id: int
    name: str
    def __init__(self, name: _Optional[str] = ..., id: _Optional[int] = ...) -> None: ...

class GetStates(_message.Message):
    __slots__ = ["bodies", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    world: int
    def __init__(self, world: _Optional[int] = ..., bodies: _Optional[_Iterable[int]] = ...) -> None: ...

class GetStatus(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class HashWorld(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ["protocol_version", "token"]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    token: str
    def __init__(self, protocol_version: _Optional[int] = ..., token: _Optional[str] = ...) -> None: ...

class HoverState(_message.Message):
    __slots__ = ["clearance", "distant"]
    CLEARANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANT_FIELD_NUMBER: _ClassVar[int]
    clearance: float
    distant: bool
    def __init__(self, clearance: _Optional[float] = ..., distant: bool = ...) -> None: ...

class JobStarted(_message.Message):
    __slots__ = ["job"]
    JOB_FIELD_NUMBER: _ClassVar[int]
    job: int
    def __init__(self, job: _Optional[int] = ...) -> None: ...

class JobUpdate(_message.Message):
    __slots__ = ["error", "job", "percent", "shape"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    JOB_FIELD_NUMBER: _ClassVar[int]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    error: Error
    job: int
    percent: int
    shape: ShapeInfo
    def __init__(self, job: _Optional[int] = ..., percent: _Optional[int] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., shape: _Optional[_Union[ShapeInfo, _Mapping]] = ...) -> None: ...

class Limits(_message.Message):
    __slots__ = ["max_angular_speed", "max_bodies", "max_connections", "max_coordinate", "max_frame_bytes", "max_mesh_triangles", "max_name_bytes", "max_query_points", "max_speed", "max_state_bodies", "max_step_ticks", "max_terrain_side", "max_upload_bytes", "max_worlds", "shape_bytes", "terrain_bytes"]
    MAX_ANGULAR_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_BODIES_FIELD_NUMBER: _ClassVar[int]
    MAX_CONNECTIONS_FIELD_NUMBER: _ClassVar[int]
    MAX_COORDINATE_FIELD_NUMBER: _ClassVar[int]
    MAX_FRAME_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_MESH_TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    MAX_NAME_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_QUERY_POINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_SPEED_FIELD_NUMBER: _ClassVar[int]
    MAX_STATE_BODIES_FIELD_NUMBER: _ClassVar[int]
    MAX_STEP_TICKS_FIELD_NUMBER: _ClassVar[int]
    MAX_TERRAIN_SIDE_FIELD_NUMBER: _ClassVar[int]
    MAX_UPLOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    MAX_WORLDS_FIELD_NUMBER: _ClassVar[int]
    SHAPE_BYTES_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_BYTES_FIELD_NUMBER: _ClassVar[int]
    max_angular_speed: float
    max_bodies: int
    max_connections: int
    max_coordinate: float
    max_frame_bytes: int
    max_mesh_triangles: int
    max_name_bytes: int
    max_query_points: int
    max_speed: float
    max_state_bodies: int
    max_step_ticks: int
    max_terrain_side: int
    max_upload_bytes: int
    max_worlds: int
    shape_bytes: int
    terrain_bytes: int
    def __init__(self, max_frame_bytes: _Optional[int] = ..., max_bodies: _Optional[int] = ..., max_worlds: _Optional[int] = ..., max_connections: _Optional[int] = ..., max_terrain_side: _Optional[int] = ..., terrain_bytes: _Optional[int] = ..., max_upload_bytes: _Optional[int] = ..., max_name_bytes: _Optional[int] = ..., max_step_ticks: _Optional[int] = ..., max_state_bodies: _Optional[int] = ..., max_coordinate: _Optional[float] = ..., max_speed: _Optional[float] = ..., max_angular_speed: _Optional[float] = ..., max_mesh_triangles: _Optional[int] = ..., shape_bytes: _Optional[int] = ..., max_query_points: _Optional[int] = ...) -> None: ...

class ListWorlds(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class PassTime(_message.Message):
    __slots__ = ["ms", "name"]
    MS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ms: float
    name: str
    def __init__(self, name: _Optional[str] = ..., ms: _Optional[float] = ...) -> None: ...

class PropState(_message.Message):
    __slots__ = ["mass", "scale", "shape", "static"]
    MASS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    STATIC_FIELD_NUMBER: _ClassVar[int]
    mass: float
    scale: float
    shape: _shape_pb2.Shape
    static: bool
    def __init__(self, shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., scale: _Optional[float] = ..., mass: _Optional[float] = ..., static: bool = ...) -> None: ...

class ReleaseShape(_message.Message):
    __slots__ = ["shape"]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    shape: str
    def __init__(self, shape: _Optional[str] = ...) -> None: ...

class ReleaseTerrain(_message.Message):
    __slots__ = ["terrain"]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    terrain: str
    def __init__(self, terrain: _Optional[str] = ...) -> None: ...

class RemoveBody(_message.Message):
    __slots__ = ["body", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ...) -> None: ...

class Request(_message.Message):
    __slots__ = ["add_field", "cancel_job", "create_terrain", "create_world", "define_vehicle", "describe_shape", "destroy_world", "find_world", "get_states", "get_status", "hash_world", "hello", "id", "list_worlds", "move_field", "query_fields", "release_shape", "release_terrain", "remove_body", "remove_field", "set_controls", "set_paused", "set_viewers", "spawn_prop", "spawn_vehicle", "step", "subscribe", "unsubscribe", "upload", "voxelize"]
    ADD_FIELD_FIELD_NUMBER: _ClassVar[int]
    CANCEL_JOB_FIELD_NUMBER: _ClassVar[int]
    CREATE_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    CREATE_WORLD_FIELD_NUMBER: _ClassVar[int]
    DEFINE_VEHICLE_FIELD_NUMBER: _ClassVar[int]
    DESCRIBE_SHAPE_FIELD_NUMBER: _ClassVar[int]
    DESTROY_WORLD_FIELD_NUMBER: _ClassVar[int]
    FIND_WORLD_FIELD_NUMBER: _ClassVar[int]
    GET_STATES_FIELD_NUMBER: _ClassVar[int]
    GET_STATUS_FIELD_NUMBER: _ClassVar[int]
    HASH_WORLD_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LIST_WORLDS_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELDS_FIELD_NUMBER: _ClassVar[int]
    RELEASE_SHAPE_FIELD_NUMBER: _ClassVar[int]
    RELEASE_TERRAIN_FIELD_NUMBER: _ClassVar[int]
    REMOVE_BODY_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_FIELD_NUMBER: _ClassVar[int]
    SET_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    SET_PAUSED_FIELD_NUMBER: _ClassVar[int]
    SET_VIEWERS_FIELD_NUMBER: _ClassVar[int]
    SPAWN_PROP_FIELD_NUMBER: _ClassVar[int]
    SPAWN_VEHICLE_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    UNSUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    VOXELIZE_FIELD_NUMBER: _ClassVar[int]
    add_field: _field_pb2.AddField
    cancel_job: CancelJob
    create_terrain: _terrain_pb2.CreateTerrain
    create_world: CreateWorld
    define_vehicle: DefineVehicle
    describe_shape: _shape_pb2.DescribeShape
    destroy_world: DestroyWorld
    find_world: FindWorld
    get_states: GetStates
    get_status: GetStatus
    hash_world: HashWorld
    hello: Hello
    id: int
    list_worlds: ListWorlds
    move_field: _field_pb2.MoveField
    query_fields: _field_pb2.QueryFields
    release_shape: ReleaseShape
    release_terrain: ReleaseTerrain
    remove_body: RemoveBody
    remove_field: _field_pb2.RemoveField
    set_controls: SetControls
    set_paused: SetPaused
    set_viewers: _field_pb2.SetViewers
    spawn_prop: _prop_pb2.SpawnProp
    spawn_vehicle: SpawnVehicle
    step: Step
    subscribe: Subscribe
    unsubscribe: Unsubscribe
    upload: Upload
    voxelize: _shape_pb2.Voxelize
    def __init__(self, id: _Optional[int] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., set_controls: _Optional[_Union[SetControls, _Mapping]] = ..., get_status: _Optional[_Union[GetStatus, _Mapping]] = ..., create_world: _Optional[_Union[CreateWorld, _Mapping]] = ..., find_world: _Optional[_Union[FindWorld, _Mapping]] = ..., list_worlds: _Optional[_Union[ListWorlds, _Mapping]] = ..., destroy_world: _Optional[_Union[DestroyWorld, _Mapping]] = ..., set_paused: _Optional[_Union[SetPaused, _Mapping]] = ..., step: _Optional[_Union[Step, _Mapping]] = ..., hash_world: _Optional[_Union[HashWorld, _Mapping]] = ..., upload: _Optional[_Union[Upload, _Mapping]] = ..., create_terrain: _Optional[_Union[_terrain_pb2.CreateTerrain, _Mapping]] = ..., release_terrain: _Optional[_Union[ReleaseTerrain, _Mapping]] = ..., define_vehicle: _Optional[_Union[DefineVehicle, _Mapping]] = ..., spawn_vehicle: _Optional[_Union[SpawnVehicle, _Mapping]] = ..., remove_body: _Optional[_Union[RemoveBody, _Mapping]] = ..., get_states: _Optional[_Union[GetStates, _Mapping]] = ..., subscribe: _Optional[_Union[Subscribe, _Mapping]] = ..., unsubscribe: _Optional[_Union[Unsubscribe, _Mapping]] = ..., voxelize: _Optional[_Union[_shape_pb2.Voxelize, _Mapping]] = ..., cancel_job: _Optional[_Union[CancelJob, _Mapping]] = ..., release_shape: _Optional[_Union[ReleaseShape, _Mapping]] = ..., describe_shape: _Optional[_Union[_shape_pb2.DescribeShape, _Mapping]] = ..., spawn_prop: _Optional[_Union[_prop_pb2.SpawnProp, _Mapping]] = ..., add_field: _Optional[_Union[_field_pb2.AddField, _Mapping]] = ..., move_field: _Optional[_Union[_field_pb2.MoveField, _Mapping]] = ..., remove_field: _Optional[_Union[_field_pb2.RemoveField, _Mapping]] = ..., query_fields: _Optional[_Union[_field_pb2.QueryFields, _Mapping]] = ..., set_viewers: _Optional[_Union[_field_pb2.SetViewers, _Mapping]] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ["done", "error", "event", "field_added", "field_samples", "goodbye", "hash", "job_started", "job_update", "request_id", "shape", "snapshot", "spawned", "states", "status", "terrain", "welcome", "world", "worlds"]
    DONE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    FIELD_ADDED_FIELD_NUMBER: _ClassVar[int]
    FIELD_SAMPLES_FIELD_NUMBER: _ClassVar[int]
    GOODBYE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    JOB_STARTED_FIELD_NUMBER: _ClassVar[int]
    JOB_UPDATE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    SPAWNED_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    done: Done
    error: Error
    event: Event
    field_added: _field_pb2.FieldAdded
    field_samples: _field_pb2.FieldSamples
    goodbye: Error
    hash: WorldHash
    job_started: JobStarted
    job_update: JobUpdate
    request_id: int
    shape: ShapeInfo
    snapshot: Snapshot
    spawned: Spawned
    states: States
    status: ServerStatus
    terrain: TerrainInfo
    welcome: Welcome
    world: WorldInfo
    worlds: WorldList
    def __init__(self, request_id: _Optional[int] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., done: _Optional[_Union[Done, _Mapping]] = ..., snapshot: _Optional[_Union[Snapshot, _Mapping]] = ..., event: _Optional[_Union[Event, _Mapping]] = ..., goodbye: _Optional[_Union[Error, _Mapping]] = ..., job_update: _Optional[_Union[JobUpdate, _Mapping]] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., status: _Optional[_Union[ServerStatus, _Mapping]] = ..., world: _Optional[_Union[WorldInfo, _Mapping]] = ..., worlds: _Optional[_Union[WorldList, _Mapping]] = ..., hash: _Optional[_Union[WorldHash, _Mapping]] = ..., terrain: _Optional[_Union[TerrainInfo, _Mapping]] = ..., spawned: _Optional[_Union[Spawned, _Mapping]] = ..., states: _Optional[_Union[States, _Mapping]] = ..., job_started: _Optional[_Union[JobStarted, _Mapping]] = ..., shape: _Optional[_Union[ShapeInfo, _Mapping]] = ..., field_added: _Optional[_Union[_field_pb2.FieldAdded, _Mapping]] = ..., field_samples: _Optional[_Union[_field_pb2.FieldSamples, _Mapping]] = ...) -> None: ...

class ServerStatus(_message.Message):
    __slots__ = ["bodies", "connections", "device_bytes", "dropped_pairs", "late_ticks", "passes", "shape_bytes_used", "shapes", "terrain_bytes_used", "tick_max_ms", "tick_median_ms", "tick_p99_ms", "ticks", "upload_bytes", "uptime_seconds", "worlds"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    CONNECTIONS_FIELD_NUMBER: _ClassVar[int]
    DEVICE_BYTES_FIELD_NUMBER: _ClassVar[int]
    DROPPED_PAIRS_FIELD_NUMBER: _ClassVar[int]
    LATE_TICKS_FIELD_NUMBER: _ClassVar[int]
    PASSES_FIELD_NUMBER: _ClassVar[int]
    SHAPES_FIELD_NUMBER: _ClassVar[int]
    SHAPE_BYTES_USED_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_BYTES_USED_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    TICK_MAX_MS_FIELD_NUMBER: _ClassVar[int]
    TICK_MEDIAN_MS_FIELD_NUMBER: _ClassVar[int]
    TICK_P99_MS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    UPTIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    bodies: int
    connections: int
    device_bytes: int
    dropped_pairs: int
    late_ticks: int
    passes: _containers.RepeatedCompositeFieldContainer[PassTime]
    shape_bytes_used: int
    shapes: int
    terrain_bytes_used: int
    tick_max_ms: float
    tick_median_ms: float
    tick_p99_ms: float
    ticks: int
    upload_bytes: int
    uptime_seconds: float
    worlds: int
    def __init__(self, uptime_seconds: _Optional[float] = ..., connections: _Optional[int] = ..., worlds: _Optional[int] = ..., bodies: _Optional[int] = ..., ticks: _Optional[int] = ..., late_ticks: _Optional[int] = ..., tick_median_ms: _Optional[float] = ..., tick_p99_ms: _Optional[float] = ..., tick_max_ms: _Optional[float] = ..., passes: _Optional[_Iterable[_Union[PassTime, _Mapping]]] = ..., device_bytes: _Optional[int] = ..., terrain_bytes_used: _Optional[int] = ..., shapes: _Optional[int] = ..., upload_bytes: _Optional[int] = ..., shape_bytes_used: _Optional[int] = ..., dropped_pairs: _Optional[int] = ...) -> None: ...

class SetControls(_message.Message):
    __slots__ = ["bodies", "sequence", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedCompositeFieldContainer[BodyControls]
    sequence: int
    world: int
    def __init__(self, world: _Optional[int] = ..., bodies: _Optional[_Iterable[_Union[BodyControls, _Mapping]]] = ..., sequence: _Optional[int] = ...) -> None: ...

class SetPaused(_message.Message):
    __slots__ = ["paused", "world"]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    paused: bool
    world: int
    def __init__(self, world: _Optional[int] = ..., paused: bool = ...) -> None: ...

class ShapeInfo(_message.Message):
    __slots__ = ["bounds", "center_of_mass", "id", "inertia", "volume", "voxels"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    INERTIA_FIELD_NUMBER: _ClassVar[int]
    VOLUME_FIELD_NUMBER: _ClassVar[int]
    VOXELS_FIELD_NUMBER: _ClassVar[int]
    bounds: _space_pb2.Bounds
    center_of_mass: _space_pb2.Vec3
    id: str
    inertia: _containers.RepeatedScalarFieldContainer[float]
    volume: float
    voxels: Voxels
    def __init__(self, id: _Optional[str] = ..., volume: _Optional[float] = ..., center_of_mass: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., inertia: _Optional[_Iterable[float]] = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., voxels: _Optional[_Union[Voxels, _Mapping]] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ["body_count", "input_sequence", "more", "poses", "tick", "world"]
    BODY_COUNT_FIELD_NUMBER: _ClassVar[int]
    INPUT_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    POSES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body_count: int
    input_sequence: int
    more: bool
    poses: bytes
    tick: int
    world: int
    def __init__(self, world: _Optional[int] = ..., tick: _Optional[int] = ..., poses: _Optional[bytes] = ..., more: bool = ..., body_count: _Optional[int] = ..., input_sequence: _Optional[int] = ...) -> None: ...

class SpawnVehicle(_message.Message):
    __slots__ = ["angular_velocity", "collision", "controls", "model", "on_ground", "orientation", "position", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ON_GROUND_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    collision: _shape_pb2.CollisionFilter
    controls: Controls
    model: str
    on_ground: bool
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., model: _Optional[str] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., on_ground: bool = ..., controls: _Optional[_Union[Controls, _Mapping]] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ...) -> None: ...

class Spawned(_message.Message):
    __slots__ = ["body", "tick"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    body: int
    tick: int
    def __init__(self, body: _Optional[int] = ..., tick: _Optional[int] = ...) -> None: ...

class States(_message.Message):
    __slots__ = ["bodies", "tick"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedCompositeFieldContainer[BodyState]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., bodies: _Optional[_Iterable[_Union[BodyState, _Mapping]]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ["ticks", "world"]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    ticks: int
    world: int
    def __init__(self, world: _Optional[int] = ..., ticks: _Optional[int] = ...) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ["budget_bits_per_second", "follow", "rate", "world"]
    BUDGET_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    budget_bits_per_second: int
    follow: int
    rate: int
    world: int
    def __init__(self, world: _Optional[int] = ..., rate: _Optional[int] = ..., budget_bits_per_second: _Optional[int] = ..., follow: _Optional[int] = ...) -> None: ...

class TerrainInfo(_message.Message):
    __slots__ = ["cell_size", "columns", "id", "max_height", "min_height", "rows"]
    CELL_SIZE_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MAX_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    MIN_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    cell_size: float
    columns: int
    id: str
    max_height: float
    min_height: float
    rows: int
    def __init__(self, id: _Optional[str] = ..., columns: _Optional[int] = ..., rows: _Optional[int] = ..., cell_size: _Optional[float] = ..., min_height: _Optional[float] = ..., max_height: _Optional[float] = ...) -> None: ...

class Units(_message.Message):
    __slots__ = ["angle", "forward", "length", "mass", "right_handed", "time", "up"]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    FORWARD_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    RIGHT_HANDED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    UP_FIELD_NUMBER: _ClassVar[int]
    angle: str
    forward: _space_pb2.Vec3
    length: str
    mass: str
    right_handed: bool
    time: str
    up: _space_pb2.Vec3
    def __init__(self, length: _Optional[str] = ..., mass: _Optional[str] = ..., time: _Optional[str] = ..., angle: _Optional[str] = ..., up: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., forward: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., right_handed: bool = ...) -> None: ...

class Unsubscribe(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class Upload(_message.Message):
    __slots__ = ["data", "offset", "upload"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    offset: int
    upload: int
    def __init__(self, upload: _Optional[int] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class VehicleState(_message.Message):
    __slots__ = ["hover", "hull_contacts", "model", "steer_angle", "turbo", "wheels"]
    HOVER_FIELD_NUMBER: _ClassVar[int]
    HULL_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    STEER_ANGLE_FIELD_NUMBER: _ClassVar[int]
    TURBO_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    hover: HoverState
    hull_contacts: int
    model: str
    steer_angle: float
    turbo: float
    wheels: _containers.RepeatedCompositeFieldContainer[WheelState]
    def __init__(self, model: _Optional[str] = ..., steer_angle: _Optional[float] = ..., turbo: _Optional[float] = ..., hull_contacts: _Optional[int] = ..., wheels: _Optional[_Iterable[_Union[WheelState, _Mapping]]] = ..., hover: _Optional[_Union[HoverState, _Mapping]] = ...) -> None: ...

class Voxels(_message.Message):
    __slots__ = ["closed", "particles", "shell", "voxel_size"]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    PARTICLES_FIELD_NUMBER: _ClassVar[int]
    SHELL_FIELD_NUMBER: _ClassVar[int]
    VOXEL_SIZE_FIELD_NUMBER: _ClassVar[int]
    closed: bool
    particles: bytes
    shell: bool
    voxel_size: float
    def __init__(self, voxel_size: _Optional[float] = ..., closed: bool = ..., shell: bool = ..., particles: _Optional[bytes] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ["device", "limits", "protocol_version", "role", "server_version", "substeps", "tick_rate", "units"]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    SUBSTEPS_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    device: Device
    limits: Limits
    protocol_version: int
    role: Role
    server_version: str
    substeps: int
    tick_rate: int
    units: Units
    def __init__(self, protocol_version: _Optional[int] = ..., server_version: _Optional[str] = ..., units: _Optional[_Union[Units, _Mapping]] = ..., tick_rate: _Optional[int] = ..., substeps: _Optional[int] = ..., limits: _Optional[_Union[Limits, _Mapping]] = ..., device: _Optional[_Union[Device, _Mapping]] = ..., role: _Optional[_Union[Role, str]] = ...) -> None: ...

class WheelState(_message.Message):
    __slots__ = ["compression", "load", "spin"]
    COMPRESSION_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    SPIN_FIELD_NUMBER: _ClassVar[int]
    compression: float
    load: float
    spin: float
    def __init__(self, compression: _Optional[float] = ..., load: _Optional[float] = ..., spin: _Optional[float] = ...) -> None: ...

class WorldDestroyed(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class WorldHash(_message.Message):
    __slots__ = ["hash", "tick"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    hash: int
    tick: int
    def __init__(self, tick: _Optional[int] = ..., hash: _Optional[int] = ...) -> None: ...

class WorldInfo(_message.Message):
    __slots__ = ["body_count", "bounds", "detail_distance", "dropped_pairs", "fields", "gravity", "id", "name", "never_sleep", "paused", "terrain", "terrain_origin", "tick"]
    BODY_COUNT_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    DETAIL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DROPPED_PAIRS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEVER_SLEEP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    body_count: int
    bounds: _space_pb2.Bounds
    detail_distance: float
    dropped_pairs: int
    fields: _containers.RepeatedScalarFieldContainer[int]
    gravity: _space_pb2.Vec3
    id: int
    name: str
    never_sleep: bool
    paused: bool
    terrain: TerrainInfo
    terrain_origin: _space_pb2.Vec3
    tick: int
    def __init__(self, id: _Optional[int] = ..., name: _Optional[str] = ..., tick: _Optional[int] = ..., paused: bool = ..., body_count: _Optional[int] = ..., gravity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., terrain: _Optional[_Union[TerrainInfo, _Mapping]] = ..., terrain_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., never_sleep: bool = ..., dropped_pairs: _Optional[int] = ..., detail_distance: _Optional[float] = ..., fields: _Optional[_Iterable[int]] = ...) -> None: ...

class WorldList(_message.Message):
    __slots__ = ["worlds"]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    worlds: _containers.RepeatedCompositeFieldContainer[WorldInfo]
    def __init__(self, worlds: _Optional[_Iterable[_Union[WorldInfo, _Mapping]]] = ...) -> None: ...

class ErrorCode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RemovalReason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
