from jounce.v1 import batch_pb2 as _batch_pb2
from jounce.v1 import checkpoint_pb2 as _checkpoint_pb2
from jounce.v1 import event_pb2 as _event_pb2
from jounce.v1 import protocol_pb2 as _protocol_pb2
from jounce.v1 import world_file_pb2 as _world_file_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Change(_message.Message):
    __slots__ = ["batch", "journal", "lost", "recording", "seat", "state"]
    BATCH_FIELD_NUMBER: _ClassVar[int]
    JOURNAL_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    batch: _batch_pb2.BatchResult
    journal: int
    lost: _event_pb2.BodiesRemoved
    recording: str
    seat: SeatChange
    state: bytes
    def __init__(self, seat: _Optional[_Union[SeatChange, _Mapping]] = ..., batch: _Optional[_Union[_batch_pb2.BatchResult, _Mapping]] = ..., journal: _Optional[int] = ..., recording: _Optional[str] = ..., state: _Optional[bytes] = ..., lost: _Optional[_Union[_event_pb2.BodiesRemoved, _Mapping]] = ...) -> None: ...

class Clocks(_message.Message):
    __slots__ = ["events", "ticks", "worlds"]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedScalarFieldContainer[int]
    ticks: _containers.RepeatedScalarFieldContainer[int]
    worlds: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, worlds: _Optional[_Iterable[int]] = ..., ticks: _Optional[_Iterable[int]] = ..., events: _Optional[_Iterable[int]] = ...) -> None: ...

class Inputs(_message.Message):
    __slots__ = ["driven", "released", "rows"]
    DRIVEN_FIELD_NUMBER: _ClassVar[int]
    RELEASED_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    driven: _containers.RepeatedScalarFieldContainer[int]
    released: _containers.RepeatedScalarFieldContainer[int]
    rows: bytes
    def __init__(self, rows: _Optional[bytes] = ..., released: _Optional[_Iterable[int]] = ..., driven: _Optional[_Iterable[int]] = ...) -> None: ...

class Made(_message.Message):
    __slots__ = ["bodies", "fields", "joints", "triggers"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    fields: _containers.RepeatedScalarFieldContainer[int]
    joints: _containers.RepeatedScalarFieldContainer[int]
    triggers: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., joints: _Optional[_Iterable[int]] = ..., triggers: _Optional[_Iterable[int]] = ..., fields: _Optional[_Iterable[int]] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ["asset", "change", "check", "clocks", "end", "hash", "header", "inputs", "made", "request", "seat", "sequence", "synced", "tick", "world"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    CHECK_FIELD_NUMBER: _ClassVar[int]
    CLOCKS_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    HEADER_FIELD_NUMBER: _ClassVar[int]
    INPUTS_FIELD_NUMBER: _ClassVar[int]
    MADE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SYNCED_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    asset: _checkpoint_pb2.AssetPiece
    change: Change
    check: int
    clocks: Clocks
    end: _protocol_pb2.Done
    hash: int
    header: RecordingHeader
    inputs: Inputs
    made: Made
    request: _protocol_pb2.Request
    seat: int
    sequence: int
    synced: int
    tick: int
    world: int
    def __init__(self, tick: _Optional[int] = ..., header: _Optional[_Union[RecordingHeader, _Mapping]] = ..., asset: _Optional[_Union[_checkpoint_pb2.AssetPiece, _Mapping]] = ..., request: _Optional[_Union[_protocol_pb2.Request, _Mapping]] = ..., hash: _Optional[int] = ..., end: _Optional[_Union[_protocol_pb2.Done, _Mapping]] = ..., inputs: _Optional[_Union[Inputs, _Mapping]] = ..., clocks: _Optional[_Union[Clocks, _Mapping]] = ..., synced: _Optional[int] = ..., change: _Optional[_Union[Change, _Mapping]] = ..., made: _Optional[_Union[Made, _Mapping]] = ..., sequence: _Optional[int] = ..., world: _Optional[int] = ..., seat: _Optional[int] = ..., check: _Optional[int] = ...) -> None: ...

class RecordingHeader(_message.Message):
    __slots__ = ["build", "contacts_per_body", "device", "functions", "log", "max_bodies", "max_joints", "max_worlds", "raster_gatherer", "restarted", "server_version", "shape_mib", "started", "substeps", "terrain_mib", "tick_rate"]
    BUILD_FIELD_NUMBER: _ClassVar[int]
    CONTACTS_PER_BODY_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    MAX_BODIES_FIELD_NUMBER: _ClassVar[int]
    MAX_JOINTS_FIELD_NUMBER: _ClassVar[int]
    MAX_WORLDS_FIELD_NUMBER: _ClassVar[int]
    RASTER_GATHERER_FIELD_NUMBER: _ClassVar[int]
    RESTARTED_FIELD_NUMBER: _ClassVar[int]
    SERVER_VERSION_FIELD_NUMBER: _ClassVar[int]
    SHAPE_MIB_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    SUBSTEPS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_MIB_FIELD_NUMBER: _ClassVar[int]
    TICK_RATE_FIELD_NUMBER: _ClassVar[int]
    build: str
    contacts_per_body: int
    device: _protocol_pb2.Device
    functions: _containers.RepeatedCompositeFieldContainer[_world_file_pb2.FunctionEntry]
    log: int
    max_bodies: int
    max_joints: int
    max_worlds: int
    raster_gatherer: bool
    restarted: bool
    server_version: str
    shape_mib: int
    started: int
    substeps: int
    terrain_mib: int
    tick_rate: int
    def __init__(self, device: _Optional[_Union[_protocol_pb2.Device, _Mapping]] = ..., build: _Optional[str] = ..., server_version: _Optional[str] = ..., started: _Optional[int] = ..., tick_rate: _Optional[int] = ..., substeps: _Optional[int] = ..., raster_gatherer: bool = ..., contacts_per_body: _Optional[int] = ..., functions: _Optional[_Iterable[_Union[_world_file_pb2.FunctionEntry, _Mapping]]] = ..., max_bodies: _Optional[int] = ..., max_joints: _Optional[int] = ..., terrain_mib: _Optional[int] = ..., shape_mib: _Optional[int] = ..., max_worlds: _Optional[int] = ..., log: _Optional[int] = ..., restarted: bool = ...) -> None: ...

class SeatChange(_message.Message):
    __slots__ = ["presence", "seat", "tokens"]
    PRESENCE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    presence: _event_pb2.Presence
    seat: _checkpoint_pb2.SavedSeat
    tokens: _checkpoint_pb2.UsedTokens
    def __init__(self, presence: _Optional[_Union[_event_pb2.Presence, str]] = ..., seat: _Optional[_Union[_checkpoint_pb2.SavedSeat, _Mapping]] = ..., tokens: _Optional[_Union[_checkpoint_pb2.UsedTokens, _Mapping]] = ...) -> None: ...
