from jounce.v1 import batch_pb2 as _batch_pb2
from jounce.v1 import body_pb2 as _body_pb2
from jounce.v1 import event_pb2 as _event_pb2
from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import input_pb2 as _input_pb2
from jounce.v1 import player_pb2 as _player_pb2
from jounce.v1 import protocol_pb2 as _protocol_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import world_pb2 as _world_pb2
from jounce.v1 import world_file_pb2 as _world_file_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AssetPiece(_message.Message):
    __slots__ = ["data", "mesh", "size", "terrain"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    mesh: str
    size: int
    terrain: str
    def __init__(self, terrain: _Optional[str] = ..., mesh: _Optional[str] = ..., size: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class BodyCache(_message.Message):
    __slots__ = ["asleep", "company", "contact_load", "features", "id", "impulses", "joint_load", "last_contact_load", "rest_offset", "rest_orientation", "rest_seconds"]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    COMPANY_FIELD_NUMBER: _ClassVar[int]
    CONTACT_LOAD_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    IMPULSES_FIELD_NUMBER: _ClassVar[int]
    JOINT_LOAD_FIELD_NUMBER: _ClassVar[int]
    LAST_CONTACT_LOAD_FIELD_NUMBER: _ClassVar[int]
    REST_OFFSET_FIELD_NUMBER: _ClassVar[int]
    REST_ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    REST_SECONDS_FIELD_NUMBER: _ClassVar[int]
    asleep: bool
    company: int
    contact_load: int
    features: _containers.RepeatedScalarFieldContainer[int]
    id: int
    impulses: _containers.RepeatedScalarFieldContainer[float]
    joint_load: int
    last_contact_load: int
    rest_offset: _containers.RepeatedScalarFieldContainer[float]
    rest_orientation: _containers.RepeatedScalarFieldContainer[float]
    rest_seconds: float
    def __init__(self, id: _Optional[int] = ..., rest_offset: _Optional[_Iterable[float]] = ..., rest_orientation: _Optional[_Iterable[float]] = ..., rest_seconds: _Optional[float] = ..., company: _Optional[int] = ..., asleep: bool = ..., impulses: _Optional[_Iterable[float]] = ..., features: _Optional[_Iterable[int]] = ..., contact_load: _Optional[int] = ..., joint_load: _Optional[int] = ..., last_contact_load: _Optional[int] = ...) -> None: ...

class Checkpoint(_message.Message):
    __slots__ = ["caches", "entries"]
    CACHES_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    caches: _containers.RepeatedScalarFieldContainer[bytes]
    entries: _containers.RepeatedCompositeFieldContainer[Saved]
    def __init__(self, entries: _Optional[_Iterable[_Union[Saved, _Mapping]]] = ..., caches: _Optional[_Iterable[bytes]] = ...) -> None: ...

class CheckpointHeader(_message.Message):
    __slots__ = ["build", "functions", "last_seat", "last_world", "log", "sequence", "server_version", "substeps", "taken", "tick_rate"]
    BUILD_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    LAST_SEAT_FIELD_NUMBER: _ClassVar[int]
    LAST_WORLD_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    SUBSTEPS_FIELD_NUMBER: _ClassVar[int]
    TAKEN_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    build: str
    functions: _containers.RepeatedCompositeFieldContainer[_world_file_pb2.FunctionEntry]
    last_seat: int
    last_world: int
    log: int
    sequence: int
    server_version: str
    substeps: int
    taken: float
    tick_rate: int
    def __init__(self, server_version: _Optional[str] = ..., build: _Optional[str] = ..., taken: _Optional[float] = ..., tick_rate: _Optional[int] = ..., substeps: _Optional[int] = ..., last_world: _Optional[int] = ..., functions: _Optional[_Iterable[_Union[_world_file_pb2.FunctionEntry, _Mapping]]] = ..., log: _Optional[int] = ..., sequence: _Optional[int] = ..., last_seat: _Optional[int] = ...) -> None: ...

class JointCache(_message.Message):
    __slots__ = ["driving", "id", "impulse", "polar", "twist"]
    DRIVING_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    POLAR_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    driving: bool
    id: int
    impulse: _containers.RepeatedScalarFieldContainer[float]
    polar: bool
    twist: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, id: _Optional[int] = ..., impulse: _Optional[_Iterable[float]] = ..., twist: _Optional[_Iterable[float]] = ..., driving: bool = ..., polar: bool = ...) -> None: ...

class LiveBody(_message.Message):
    __slots__ = ["angular_velocity", "contact_threshold", "end_tick", "force", "frozen", "layers", "locks", "look", "meets", "metres", "more_triggers", "offset", "orientation", "prop", "tag", "teleports", "triggers", "vehicle", "velocity"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    END_TICK_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    MEETS_FIELD_NUMBER: _ClassVar[int]
    METRES_FIELD_NUMBER: _ClassVar[int]
    MORE_TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    TELEPORTS_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _containers.RepeatedScalarFieldContainer[float]
    contact_threshold: float
    end_tick: int
    force: SavedForce
    frozen: bool
    layers: int
    locks: _space_pb2.Locks
    look: int
    meets: int
    metres: _containers.RepeatedScalarFieldContainer[int]
    more_triggers: int
    offset: _containers.RepeatedScalarFieldContainer[float]
    orientation: _containers.RepeatedScalarFieldContainer[float]
    prop: int
    tag: int
    teleports: int
    triggers: _containers.RepeatedScalarFieldContainer[int]
    vehicle: SavedVehicle
    velocity: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, prop: _Optional[int] = ..., vehicle: _Optional[_Union[SavedVehicle, _Mapping]] = ..., look: _Optional[int] = ..., metres: _Optional[_Iterable[int]] = ..., offset: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., velocity: _Optional[_Iterable[float]] = ..., angular_velocity: _Optional[_Iterable[float]] = ..., layers: _Optional[int] = ..., meets: _Optional[int] = ..., contact_threshold: _Optional[float] = ..., teleports: _Optional[int] = ..., frozen: bool = ..., tag: _Optional[int] = ..., end_tick: _Optional[int] = ..., force: _Optional[_Union[SavedForce, _Mapping]] = ..., triggers: _Optional[_Iterable[int]] = ..., more_triggers: _Optional[int] = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ...) -> None: ...

class PairCache(_message.Message):
    __slots__ = ["body", "impulses", "other", "places", "second"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    IMPULSES_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    body: int
    impulses: _containers.RepeatedScalarFieldContainer[float]
    other: int
    places: _containers.RepeatedScalarFieldContainer[int]
    second: bool
    def __init__(self, body: _Optional[int] = ..., other: _Optional[int] = ..., second: bool = ..., impulses: _Optional[_Iterable[float]] = ..., places: _Optional[_Iterable[int]] = ...) -> None: ...

class Saved(_message.Message):
    __slots__ = ["asset", "batch", "body", "events", "field", "fog", "header", "joint", "message", "model", "player", "prop", "seat", "tile", "trigger", "used_tokens", "world"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    FOG_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TILE_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    USED_TOKENS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    asset: AssetPiece
    batch: SavedBatch
    body: SavedBody
    events: _event_pb2.Events
    field: SavedField
    fog: SavedFog
    header: CheckpointHeader
    joint: SavedJoint
    message: _event_pb2.Relayed
    model: _body_pb2.DefineVehicle
    player: _player_pb2.ConfigurePlayer
    prop: SavedProp
    seat: SavedSeat
    tile: SavedTile
    trigger: SavedTrigger
    used_tokens: UsedTokens
    world: SavedWorld
    def __init__(self, header: _Optional[_Union[CheckpointHeader, _Mapping]] = ..., asset: _Optional[_Union[AssetPiece, _Mapping]] = ..., world: _Optional[_Union[SavedWorld, _Mapping]] = ..., model: _Optional[_Union[_body_pb2.DefineVehicle, _Mapping]] = ..., tile: _Optional[_Union[SavedTile, _Mapping]] = ..., field: _Optional[_Union[SavedField, _Mapping]] = ..., trigger: _Optional[_Union[SavedTrigger, _Mapping]] = ..., prop: _Optional[_Union[SavedProp, _Mapping]] = ..., body: _Optional[_Union[SavedBody, _Mapping]] = ..., joint: _Optional[_Union[SavedJoint, _Mapping]] = ..., batch: _Optional[_Union[SavedBatch, _Mapping]] = ..., events: _Optional[_Union[_event_pb2.Events, _Mapping]] = ..., player: _Optional[_Union[_player_pb2.ConfigurePlayer, _Mapping]] = ..., fog: _Optional[_Union[SavedFog, _Mapping]] = ..., seat: _Optional[_Union[SavedSeat, _Mapping]] = ..., used_tokens: _Optional[_Union[UsedTokens, _Mapping]] = ..., message: _Optional[_Union[_event_pb2.Relayed, _Mapping]] = ...) -> None: ...

class SavedBatch(_message.Message):
    __slots__ = ["batch", "number"]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    batch: _batch_pb2.Batch
    number: int
    def __init__(self, number: _Optional[int] = ..., batch: _Optional[_Union[_batch_pb2.Batch, _Mapping]] = ...) -> None: ...

class SavedBody(_message.Message):
    __slots__ = ["id", "live", "removed"]
    ID_FIELD_NUMBER: _ClassVar[int]
    LIVE_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    id: int
    live: LiveBody
    removed: _event_pb2.RemovalReason
    def __init__(self, id: _Optional[int] = ..., live: _Optional[_Union[LiveBody, _Mapping]] = ..., removed: _Optional[_Union[_event_pb2.RemovalReason, str]] = ...) -> None: ...

class SavedCache(_message.Message):
    __slots__ = ["of_body", "of_joint", "of_pair", "of_world", "world"]
    OF_BODY_FIELD_NUMBER: _ClassVar[int]
    OF_JOINT_FIELD_NUMBER: _ClassVar[int]
    OF_PAIR_FIELD_NUMBER: _ClassVar[int]
    OF_WORLD_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    of_body: BodyCache
    of_joint: JointCache
    of_pair: PairCache
    of_world: WorldCache
    world: int
    def __init__(self, world: _Optional[int] = ..., of_world: _Optional[_Union[WorldCache, _Mapping]] = ..., of_body: _Optional[_Union[BodyCache, _Mapping]] = ..., of_joint: _Optional[_Union[JointCache, _Mapping]] = ..., of_pair: _Optional[_Union[PairCache, _Mapping]] = ...) -> None: ...

class SavedField(_message.Message):
    __slots__ = ["field", "id", "move"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    field: _field_pb2.Field
    id: int
    move: SavedMove
    def __init__(self, id: _Optional[int] = ..., field: _Optional[_Union[_field_pb2.Field, _Mapping]] = ..., move: _Optional[_Union[SavedMove, _Mapping]] = ...) -> None: ...

class SavedFog(_message.Message):
    __slots__ = ["audiences", "bodies", "hidden"]
    AUDIENCES_FIELD_NUMBER: _ClassVar[int]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    audiences: _containers.RepeatedScalarFieldContainer[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    hidden: _containers.RepeatedScalarFieldContainer[bool]
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., audiences: _Optional[_Iterable[int]] = ..., hidden: _Optional[_Iterable[bool]] = ...) -> None: ...

class SavedForce(_message.Message):
    __slots__ = ["at_point", "force", "local", "point", "ticks", "torque"]
    AT_POINT_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    TORQUE_FIELD_NUMBER: _ClassVar[int]
    at_point: bool
    force: _containers.RepeatedScalarFieldContainer[float]
    local: bool
    point: _containers.RepeatedScalarFieldContainer[float]
    ticks: int
    torque: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, force: _Optional[_Iterable[float]] = ..., torque: _Optional[_Iterable[float]] = ..., point: _Optional[_Iterable[float]] = ..., local: bool = ..., at_point: bool = ..., ticks: _Optional[int] = ...) -> None: ...

class SavedHolding(_message.Message):
    __slots__ = ["body", "neutral_tick", "own_spawn", "steered"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    NEUTRAL_TICK_FIELD_NUMBER: _ClassVar[int]
    OWN_SPAWN_FIELD_NUMBER: _ClassVar[int]
    STEERED_FIELD_NUMBER: _ClassVar[int]
    body: int
    neutral_tick: int
    own_spawn: bool
    steered: bool
    def __init__(self, body: _Optional[int] = ..., own_spawn: bool = ..., steered: bool = ..., neutral_tick: _Optional[int] = ...) -> None: ...

class SavedHover(_message.Message):
    __slots__ = ["carried", "clearance", "distant"]
    CARRIED_FIELD_NUMBER: _ClassVar[int]
    CLEARANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANT_FIELD_NUMBER: _ClassVar[int]
    carried: _containers.RepeatedScalarFieldContainer[float]
    clearance: float
    distant: bool
    def __init__(self, carried: _Optional[_Iterable[float]] = ..., clearance: _Optional[float] = ..., distant: bool = ...) -> None: ...

class SavedJoint(_message.Message):
    __slots__ = ["anchor", "angle", "axes", "body", "break_force", "break_torque", "collide", "flags", "frame", "given_frame", "high", "id", "kind", "low", "metres", "motor_speed", "motor_torque", "offset", "other", "other_anchor", "other_angle", "other_frame", "paid_out", "part", "phase", "ratio", "span", "tag", "turns"]
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    AXES_FIELD_NUMBER: _ClassVar[int]
    BALL: SavedJoint.Kind
    BODY_FIELD_NUMBER: _ClassVar[int]
    BREAK_FORCE_FIELD_NUMBER: _ClassVar[int]
    BREAK_TORQUE_FIELD_NUMBER: _ClassVar[int]
    COLLIDE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE: SavedJoint.Kind
    FIXED: SavedJoint.Kind
    FLAGS_FIELD_NUMBER: _ClassVar[int]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    GEAR: SavedJoint.Kind
    GENERAL: SavedJoint.Kind
    GIVEN_FRAME_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    HINGE: SavedJoint.Kind
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    METRES_FIELD_NUMBER: _ClassVar[int]
    MOTOR_SPEED_FIELD_NUMBER: _ClassVar[int]
    MOTOR_TORQUE_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    OTHER_ANCHOR_FIELD_NUMBER: _ClassVar[int]
    OTHER_ANGLE_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    OTHER_FRAME_FIELD_NUMBER: _ClassVar[int]
    PAID_OUT_FIELD_NUMBER: _ClassVar[int]
    PART_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    PULLEY: SavedJoint.Kind
    RATIO_FIELD_NUMBER: _ClassVar[int]
    SLIDER: SavedJoint.Kind
    SPAN_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    anchor: _containers.RepeatedScalarFieldContainer[float]
    angle: float
    axes: _containers.RepeatedCompositeFieldContainer[SavedJointAxis]
    body: int
    break_force: float
    break_torque: float
    collide: bool
    flags: int
    frame: _containers.RepeatedScalarFieldContainer[float]
    given_frame: _containers.RepeatedScalarFieldContainer[float]
    high: float
    id: int
    kind: SavedJoint.Kind
    low: float
    metres: _containers.RepeatedScalarFieldContainer[int]
    motor_speed: float
    motor_torque: float
    offset: _containers.RepeatedScalarFieldContainer[float]
    other: int
    other_anchor: _containers.RepeatedScalarFieldContainer[float]
    other_angle: float
    other_frame: _containers.RepeatedScalarFieldContainer[float]
    paid_out: float
    part: int
    phase: float
    ratio: float
    span: _containers.RepeatedScalarFieldContainer[float]
    tag: int
    turns: int
    def __init__(self, id: _Optional[int] = ..., kind: _Optional[_Union[SavedJoint.Kind, str]] = ..., tag: _Optional[int] = ..., body: _Optional[int] = ..., other: _Optional[int] = ..., collide: bool = ..., anchor: _Optional[_Iterable[float]] = ..., frame: _Optional[_Iterable[float]] = ..., other_anchor: _Optional[_Iterable[float]] = ..., other_frame: _Optional[_Iterable[float]] = ..., metres: _Optional[_Iterable[int]] = ..., offset: _Optional[_Iterable[float]] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., motor_speed: _Optional[float] = ..., motor_torque: _Optional[float] = ..., break_force: _Optional[float] = ..., break_torque: _Optional[float] = ..., flags: _Optional[int] = ..., axes: _Optional[_Iterable[_Union[SavedJointAxis, _Mapping]]] = ..., angle: _Optional[float] = ..., turns: _Optional[int] = ..., other_angle: _Optional[float] = ..., phase: _Optional[float] = ..., ratio: _Optional[float] = ..., paid_out: _Optional[float] = ..., span: _Optional[_Iterable[float]] = ..., given_frame: _Optional[_Iterable[float]] = ..., part: _Optional[int] = ...) -> None: ...

class SavedJointAxis(_message.Message):
    __slots__ = ["axis", "damping", "friction", "high", "low", "motor_effort", "motor_speed", "rest", "servo_target", "stiffness"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    DAMPING_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    MOTOR_EFFORT_FIELD_NUMBER: _ClassVar[int]
    MOTOR_SPEED_FIELD_NUMBER: _ClassVar[int]
    REST_FIELD_NUMBER: _ClassVar[int]
    SERVO_TARGET_FIELD_NUMBER: _ClassVar[int]
    STIFFNESS_FIELD_NUMBER: _ClassVar[int]
    axis: int
    damping: float
    friction: float
    high: float
    low: float
    motor_effort: float
    motor_speed: float
    rest: float
    servo_target: float
    stiffness: float
    def __init__(self, axis: _Optional[int] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., stiffness: _Optional[float] = ..., damping: _Optional[float] = ..., rest: _Optional[float] = ..., friction: _Optional[float] = ..., motor_speed: _Optional[float] = ..., motor_effort: _Optional[float] = ..., servo_target: _Optional[float] = ...) -> None: ...

class SavedJournal(_message.Message):
    __slots__ = ["current", "id", "last_event"]
    CURRENT_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LAST_EVENT_FIELD_NUMBER: _ClassVar[int]
    current: bool
    id: int
    last_event: int
    def __init__(self, id: _Optional[int] = ..., last_event: _Optional[int] = ..., current: bool = ...) -> None: ...

class SavedMove(_message.Message):
    __slots__ = ["angular_velocity", "orientation", "position", "tick", "velocity"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _containers.RepeatedScalarFieldContainer[float]
    orientation: _containers.RepeatedScalarFieldContainer[float]
    position: _containers.RepeatedScalarFieldContainer[float]
    tick: int
    velocity: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, tick: _Optional[int] = ..., position: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., velocity: _Optional[_Iterable[float]] = ..., angular_velocity: _Optional[_Iterable[float]] = ...) -> None: ...

class SavedProp(_message.Message):
    __slots__ = ["angular_damping", "form", "friction", "half_size", "inertia", "linear_damping", "mass", "mesh", "middle", "motion", "origin", "principal_axes", "restitution", "rolling_resistance", "scale"]
    class Form(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    class Motion(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = []
    ANGULAR_DAMPING_FIELD_NUMBER: _ClassVar[int]
    BOX: SavedProp.Form
    CAPSULE: SavedProp.Form
    CYLINDER: SavedProp.Form
    DYNAMIC: SavedProp.Motion
    FORM_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    HALF_SIZE_FIELD_NUMBER: _ClassVar[int]
    INERTIA_FIELD_NUMBER: _ClassVar[int]
    KINEMATIC: SavedProp.Motion
    LINEAR_DAMPING_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MESH: SavedProp.Form
    MESH_FIELD_NUMBER: _ClassVar[int]
    MIDDLE_FIELD_NUMBER: _ClassVar[int]
    MOTION_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    PRINCIPAL_AXES_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    ROLLING_RESISTANCE_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SPHERE: SavedProp.Form
    STATIC: SavedProp.Motion
    angular_damping: float
    form: SavedProp.Form
    friction: float
    half_size: _containers.RepeatedScalarFieldContainer[float]
    inertia: _containers.RepeatedScalarFieldContainer[float]
    linear_damping: float
    mass: float
    mesh: str
    middle: _containers.RepeatedScalarFieldContainer[float]
    motion: SavedProp.Motion
    origin: _containers.RepeatedScalarFieldContainer[float]
    principal_axes: _containers.RepeatedScalarFieldContainer[float]
    restitution: float
    rolling_resistance: float
    scale: float
    def __init__(self, form: _Optional[_Union[SavedProp.Form, str]] = ..., motion: _Optional[_Union[SavedProp.Motion, str]] = ..., mesh: _Optional[str] = ..., scale: _Optional[float] = ..., middle: _Optional[_Iterable[float]] = ..., half_size: _Optional[_Iterable[float]] = ..., origin: _Optional[_Iterable[float]] = ..., mass: _Optional[float] = ..., inertia: _Optional[_Iterable[float]] = ..., principal_axes: _Optional[_Iterable[float]] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ..., linear_damping: _Optional[float] = ..., angular_damping: _Optional[float] = ..., rolling_resistance: _Optional[float] = ...) -> None: ...

class SavedQuota(_message.Message):
    __slots__ = ["asset_budget", "budget", "drop_range", "free_view", "meshes", "particles", "prop_mass", "prop_size", "props", "range", "spawn_overlap", "spawn_range", "spawn_rate", "spawn_speed", "triangles", "vehicles"]
    ASSET_BUDGET_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    DROP_RANGE_FIELD_NUMBER: _ClassVar[int]
    FREE_VIEW_FIELD_NUMBER: _ClassVar[int]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    PARTICLES_FIELD_NUMBER: _ClassVar[int]
    PROPS_FIELD_NUMBER: _ClassVar[int]
    PROP_MASS_FIELD_NUMBER: _ClassVar[int]
    PROP_SIZE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    SPAWN_OVERLAP_FIELD_NUMBER: _ClassVar[int]
    SPAWN_RANGE_FIELD_NUMBER: _ClassVar[int]
    SPAWN_RATE_FIELD_NUMBER: _ClassVar[int]
    SPAWN_SPEED_FIELD_NUMBER: _ClassVar[int]
    TRIANGLES_FIELD_NUMBER: _ClassVar[int]
    VEHICLES_FIELD_NUMBER: _ClassVar[int]
    asset_budget: float
    budget: float
    drop_range: float
    free_view: float
    meshes: float
    particles: float
    prop_mass: float
    prop_size: float
    props: float
    range: float
    spawn_overlap: float
    spawn_range: float
    spawn_rate: float
    spawn_speed: float
    triangles: float
    vehicles: float
    def __init__(self, budget: _Optional[float] = ..., asset_budget: _Optional[float] = ..., range: _Optional[float] = ..., vehicles: _Optional[float] = ..., props: _Optional[float] = ..., prop_size: _Optional[float] = ..., prop_mass: _Optional[float] = ..., meshes: _Optional[float] = ..., triangles: _Optional[float] = ..., free_view: _Optional[float] = ..., particles: _Optional[float] = ..., spawn_range: _Optional[float] = ..., drop_range: _Optional[float] = ..., spawn_speed: _Optional[float] = ..., spawn_overlap: _Optional[float] = ..., spawn_rate: _Optional[float] = ...) -> None: ...

class SavedRecording(_message.Message):
    __slots__ = ["file", "sequence"]
    FILE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    file: str
    sequence: int
    def __init__(self, file: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class SavedSeat(_message.Message):
    __slots__ = ["connected", "earlier_messages", "holdings", "leaving", "meshes_made", "message_places", "messages", "number", "player", "previous_ticket_digest", "quota", "relays_taken", "role", "ticket_digest", "world"]
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    EARLIER_MESSAGES_FIELD_NUMBER: _ClassVar[int]
    HOLDINGS_FIELD_NUMBER: _ClassVar[int]
    LEAVING_FIELD_NUMBER: _ClassVar[int]
    MESHES_MADE_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_PLACES_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_TICKET_DIGEST_FIELD_NUMBER: _ClassVar[int]
    QUOTA_FIELD_NUMBER: _ClassVar[int]
    RELAYS_TAKEN_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TICKET_DIGEST_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    connected: bool
    earlier_messages: int
    holdings: _containers.RepeatedCompositeFieldContainer[SavedHolding]
    leaving: bool
    meshes_made: int
    message_places: _containers.RepeatedScalarFieldContainer[int]
    messages: _containers.RepeatedCompositeFieldContainer[_event_pb2.Relayed]
    number: int
    player: str
    previous_ticket_digest: bytes
    quota: SavedQuota
    relays_taken: int
    role: _protocol_pb2.Role
    ticket_digest: bytes
    world: int
    def __init__(self, role: _Optional[_Union[_protocol_pb2.Role, str]] = ..., player: _Optional[str] = ..., world: _Optional[int] = ..., ticket_digest: _Optional[bytes] = ..., connected: bool = ..., leaving: bool = ..., quota: _Optional[_Union[SavedQuota, _Mapping]] = ..., meshes_made: _Optional[int] = ..., relays_taken: _Optional[int] = ..., holdings: _Optional[_Iterable[_Union[SavedHolding, _Mapping]]] = ..., earlier_messages: _Optional[int] = ..., messages: _Optional[_Iterable[_Union[_event_pb2.Relayed, _Mapping]]] = ..., message_places: _Optional[_Iterable[int]] = ..., number: _Optional[int] = ..., previous_ticket_digest: _Optional[bytes] = ...) -> None: ...

class SavedTile(_message.Message):
    __slots__ = ["heights", "tile"]
    HEIGHTS_FIELD_NUMBER: _ClassVar[int]
    TILE_FIELD_NUMBER: _ClassVar[int]
    heights: _containers.RepeatedScalarFieldContainer[float]
    tile: int
    def __init__(self, tile: _Optional[int] = ..., heights: _Optional[_Iterable[float]] = ...) -> None: ...

class SavedTrigger(_message.Message):
    __slots__ = ["form", "half_size", "id", "layers", "mesh", "metres", "offset", "orientation", "radius", "tag"]
    FORM_FIELD_NUMBER: _ClassVar[int]
    HALF_SIZE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    METRES_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    form: SavedProp.Form
    half_size: _containers.RepeatedScalarFieldContainer[float]
    id: int
    layers: int
    mesh: str
    metres: _containers.RepeatedScalarFieldContainer[int]
    offset: _containers.RepeatedScalarFieldContainer[float]
    orientation: _containers.RepeatedScalarFieldContainer[float]
    radius: float
    tag: int
    def __init__(self, id: _Optional[int] = ..., tag: _Optional[int] = ..., layers: _Optional[int] = ..., metres: _Optional[_Iterable[int]] = ..., offset: _Optional[_Iterable[float]] = ..., orientation: _Optional[_Iterable[float]] = ..., half_size: _Optional[_Iterable[float]] = ..., radius: _Optional[float] = ..., form: _Optional[_Union[SavedProp.Form, str]] = ..., mesh: _Optional[str] = ...) -> None: ...

class SavedVehicle(_message.Message):
    __slots__ = ["controls", "driven", "ground_velocity", "hover", "hull_contacts", "jump_wait", "lying_time", "model", "righting_time_left", "steer_angle", "turbo_used", "wheels"]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    DRIVEN_FIELD_NUMBER: _ClassVar[int]
    GROUND_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    HOVER_FIELD_NUMBER: _ClassVar[int]
    HULL_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    JUMP_WAIT_FIELD_NUMBER: _ClassVar[int]
    LYING_TIME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    RIGHTING_TIME_LEFT_FIELD_NUMBER: _ClassVar[int]
    STEER_ANGLE_FIELD_NUMBER: _ClassVar[int]
    TURBO_USED_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    controls: _input_pb2.Controls
    driven: bool
    ground_velocity: _containers.RepeatedScalarFieldContainer[float]
    hover: SavedHover
    hull_contacts: int
    jump_wait: float
    lying_time: float
    model: str
    righting_time_left: float
    steer_angle: float
    turbo_used: float
    wheels: _containers.RepeatedCompositeFieldContainer[SavedWheel]
    def __init__(self, model: _Optional[str] = ..., controls: _Optional[_Union[_input_pb2.Controls, _Mapping]] = ..., steer_angle: _Optional[float] = ..., turbo_used: _Optional[float] = ..., jump_wait: _Optional[float] = ..., lying_time: _Optional[float] = ..., righting_time_left: _Optional[float] = ..., hull_contacts: _Optional[int] = ..., wheels: _Optional[_Iterable[_Union[SavedWheel, _Mapping]]] = ..., hover: _Optional[_Union[SavedHover, _Mapping]] = ..., ground_velocity: _Optional[_Iterable[float]] = ..., driven: bool = ...) -> None: ...

class SavedWheel(_message.Message):
    __slots__ = ["compression", "spin"]
    COMPRESSION_FIELD_NUMBER: _ClassVar[int]
    SPIN_FIELD_NUMBER: _ClassVar[int]
    compression: float
    spin: float
    def __init__(self, compression: _Optional[float] = ..., spin: _Optional[float] = ...) -> None: ...

class SavedWorld(_message.Message):
    __slots__ = ["dropped_pairs", "earlier_events", "id", "journals", "last_batch", "last_field", "last_joint", "last_look", "last_trigger", "recording", "scene_version", "settings", "tick", "viewers"]
    DROPPED_PAIRS_FIELD_NUMBER: _ClassVar[int]
    EARLIER_EVENTS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    JOURNALS_FIELD_NUMBER: _ClassVar[int]
    LAST_BATCH_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_FIELD_NUMBER: _ClassVar[int]
    LAST_JOINT_FIELD_NUMBER: _ClassVar[int]
    LAST_LOOK_FIELD_NUMBER: _ClassVar[int]
    LAST_TRIGGER_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    SCENE_VERSION_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    VIEWERS_FIELD_NUMBER: _ClassVar[int]
    dropped_pairs: int
    earlier_events: int
    id: int
    journals: _containers.RepeatedCompositeFieldContainer[SavedJournal]
    last_batch: int
    last_field: int
    last_joint: int
    last_look: int
    last_trigger: int
    recording: SavedRecording
    scene_version: int
    settings: _world_pb2.CreateWorld
    tick: int
    viewers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, id: _Optional[int] = ..., settings: _Optional[_Union[_world_pb2.CreateWorld, _Mapping]] = ..., tick: _Optional[int] = ..., dropped_pairs: _Optional[int] = ..., scene_version: _Optional[int] = ..., viewers: _Optional[_Iterable[int]] = ..., last_field: _Optional[int] = ..., last_trigger: _Optional[int] = ..., last_joint: _Optional[int] = ..., last_look: _Optional[int] = ..., last_batch: _Optional[int] = ..., earlier_events: _Optional[int] = ..., journals: _Optional[_Iterable[_Union[SavedJournal, _Mapping]]] = ..., recording: _Optional[_Union[SavedRecording, _Mapping]] = ...) -> None: ...

class UsedTokens(_message.Message):
    __slots__ = ["expires", "ids"]
    EXPIRES_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    expires: _containers.RepeatedScalarFieldContainer[int]
    ids: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, ids: _Optional[_Iterable[int]] = ..., expires: _Optional[_Iterable[int]] = ...) -> None: ...

class WorldCache(_message.Message):
    __slots__ = ["detail_ticks", "fields_version"]
    DETAIL_TICKS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_VERSION_FIELD_NUMBER: _ClassVar[int]
    detail_ticks: int
    fields_version: int
    def __init__(self, fields_version: _Optional[int] = ..., detail_ticks: _Optional[int] = ...) -> None: ...
