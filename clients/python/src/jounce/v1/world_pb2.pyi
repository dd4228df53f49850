from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CreateWorld(_message.Message):
    __slots__ = ["bounds", "contact_threshold", "detail_distance", "gravity", "name", "never_sleep", "paused", "quota", "record", "start_tick", "terrain", "terrain_origin"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    DETAIL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEVER_SLEEP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    QUOTA_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    START_TICK_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    bounds: _space_pb2.Bounds
    contact_threshold: float
    detail_distance: float
    gravity: _space_pb2.Vec3
    name: str
    never_sleep: bool
    paused: bool
    quota: Quota
    record: bool
    start_tick: int
    terrain: str
    terrain_origin: _space_pb2.Vec3
    def __init__(self, name: _Optional[str] = ..., terrain: _Optional[str] = ..., terrain_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., gravity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., paused: bool = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., start_tick: _Optional[int] = ..., never_sleep: bool = ..., detail_distance: _Optional[float] = ..., contact_threshold: _Optional[float] = ..., quota: _Optional[_Union[Quota, _Mapping]] = ..., record: bool = ...) -> None: ...

class DestroyWorld(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class FindWorld(_message.Message):
    __slots__ = ["id", "name"]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    id: int
    name: str
    def __init__(self, name: _Optional[str] = ..., id: _Optional[int] = ...) -> None: ...

class HashWorld(_message.Message):
    __slots__ = ["world"]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    world: int
    def __init__(self, world: _Optional[int] = ...) -> None: ...

class ListWorlds(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Quota(_message.Message):
    __slots__ = ["bodies", "joints", "terrain_tiles"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_TILES_FIELD_NUMBER: _ClassVar[int]
    bodies: int
    joints: int
    terrain_tiles: int
    def __init__(self, bodies: _Optional[int] = ..., joints: _Optional[int] = ..., terrain_tiles: _Optional[int] = ...) -> None: ...

class ResetWorld(_message.Message):
    __slots__ = ["everything", "world"]
    EVERYTHING_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    everything: bool
    world: int
    def __init__(self, world: _Optional[int] = ..., everything: bool = ...) -> None: ...

class SetPaused(_message.Message):
    __slots__ = ["paused", "world"]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    paused: bool
    world: int
    def __init__(self, world: _Optional[int] = ..., paused: bool = ...) -> None: ...

class SetRecording(_message.Message):
    __slots__ = ["record", "world"]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    record: bool
    world: int
    def __init__(self, world: _Optional[int] = ..., record: bool = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ["ticks", "world"]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    ticks: int
    world: int
    def __init__(self, world: _Optional[int] = ..., ticks: _Optional[int] = ...) -> None: ...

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

class WorldCost(_message.Message):
    __slots__ = ["request_load", "skipped_ticks", "tick_load", "tick_ms"]
    REQUEST_LOAD_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_TICKS_FIELD_NUMBER: _ClassVar[int]
    TICK_LOAD_FIELD_NUMBER: _ClassVar[int]
    TICK_MS_FIELD_NUMBER: _ClassVar[int]
    request_load: float
    skipped_ticks: int
    tick_load: float
    tick_ms: float
    def __init__(self, tick_ms: _Optional[float] = ..., tick_load: _Optional[float] = ..., request_load: _Optional[float] = ..., skipped_ticks: _Optional[int] = ...) -> None: ...

class WorldHash(_message.Message):
    __slots__ = ["hash", "tick"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    hash: int
    tick: int
    def __init__(self, tick: _Optional[int] = ..., hash: _Optional[int] = ...) -> None: ...

class WorldInfo(_message.Message):
    __slots__ = ["body_count", "bounds", "contact_threshold", "cost", "detail_distance", "dropped_pairs", "fields", "gravity", "id", "joint_count", "name", "never_sleep", "paused", "quota", "recording", "spawn_point", "terrain", "terrain_origin", "tick", "trigger_count"]
    BODY_COUNT_FIELD_NUMBER: _ClassVar[int]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    DETAIL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    DROPPED_PAIRS_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    JOINT_COUNT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEVER_SLEEP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    QUOTA_FIELD_NUMBER: _ClassVar[int]
    RECORDING_FIELD_NUMBER: _ClassVar[int]
    SPAWN_POINT_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TRIGGER_COUNT_FIELD_NUMBER: _ClassVar[int]
    body_count: int
    bounds: _space_pb2.Bounds
    contact_threshold: float
    cost: WorldCost
    detail_distance: float
    dropped_pairs: int
    fields: _containers.RepeatedScalarFieldContainer[int]
    gravity: _space_pb2.Vec3
    id: int
    joint_count: int
    name: str
    never_sleep: bool
    paused: bool
    quota: Quota
    recording: str
    spawn_point: _space_pb2.Vec3
    terrain: TerrainInfo
    terrain_origin: _space_pb2.Vec3
    tick: int
    trigger_count: int
    def __init__(self, id: _Optional[int] = ..., name: _Optional[str] = ..., tick: _Optional[int] = ..., paused: bool = ..., body_count: _Optional[int] = ..., gravity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., terrain: _Optional[_Union[TerrainInfo, _Mapping]] = ..., terrain_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., never_sleep: bool = ..., dropped_pairs: _Optional[int] = ..., detail_distance: _Optional[float] = ..., fields: _Optional[_Iterable[int]] = ..., contact_threshold: _Optional[float] = ..., quota: _Optional[_Union[Quota, _Mapping]] = ..., joint_count: _Optional[int] = ..., trigger_count: _Optional[int] = ..., recording: _Optional[str] = ..., spawn_point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., cost: _Optional[_Union[WorldCost, _Mapping]] = ...) -> None: ...

class WorldList(_message.Message):
    __slots__ = ["worlds"]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    worlds: _containers.RepeatedCompositeFieldContainer[WorldInfo]
    def __init__(self, worlds: _Optional[_Iterable[_Union[WorldInfo, _Mapping]]] = ...) -> None: ...
