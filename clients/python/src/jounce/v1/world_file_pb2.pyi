from jounce.v1 import body_pb2 as _body_pb2
from jounce.v1 import command_pb2 as _command_pb2
from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import joint_pb2 as _joint_pb2
from jounce.v1 import player_pb2 as _player_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import ragdoll_pb2 as _ragdoll_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import terrain_pb2 as _terrain_pb2
from jounce.v1 import world_pb2 as _world_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FunctionEntry(_message.Message):
    __slots__ = ["glsl", "name"]
    GLSL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    glsl: bytes
    name: str
    def __init__(self, name: _Optional[str] = ..., glsl: _Optional[bytes] = ...) -> None: ...

class Hills(_message.Message):
    __slots__ = ["rim", "seed", "size", "wavelength"]
    RIM_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    WAVELENGTH_FIELD_NUMBER: _ClassVar[int]
    rim: float
    seed: int
    size: int
    wavelength: float
    def __init__(self, size: _Optional[int] = ..., seed: _Optional[int] = ..., wavelength: _Optional[float] = ..., rim: _Optional[float] = ...) -> None: ...

class MeshEntry(_message.Message):
    __slots__ = ["children", "file", "hull", "level", "materials", "max_vertices", "name", "particles", "pieces", "points", "resolution", "scale"]
    CHILDREN_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    HULL_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    MAX_VERTICES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARTICLES_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    children: _containers.RepeatedCompositeFieldContainer[_shape_pb2.Child]
    file: str
    hull: bool
    level: bool
    materials: _containers.RepeatedCompositeFieldContainer[NamedMaterial]
    max_vertices: int
    name: str
    particles: int
    pieces: bool
    points: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    resolution: int
    scale: float
    def __init__(self, name: _Optional[str] = ..., file: _Optional[str] = ..., scale: _Optional[float] = ..., resolution: _Optional[int] = ..., particles: _Optional[int] = ..., level: bool = ..., materials: _Optional[_Iterable[_Union[NamedMaterial, _Mapping]]] = ..., hull: bool = ..., points: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ..., max_vertices: _Optional[int] = ..., pieces: bool = ..., children: _Optional[_Iterable[_Union[_shape_pb2.Child, _Mapping]]] = ...) -> None: ...

class NamedMaterial(_message.Message):
    __slots__ = ["friction", "name", "restitution"]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    friction: float
    name: str
    restitution: float
    def __init__(self, name: _Optional[str] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ...) -> None: ...

class TerrainEntry(_message.Message):
    __slots__ = ["cell_size", "columns", "file", "friction", "generate", "height_scale", "material_map", "materials"]
    CELL_SIZE_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    GENERATE_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_SCALE_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    MATERIAL_MAP_FIELD_NUMBER: _ClassVar[int]
    cell_size: float
    columns: int
    file: str
    friction: float
    generate: Hills
    height_scale: float
    material_map: str
    materials: _containers.RepeatedCompositeFieldContainer[_terrain_pb2.Material]
    def __init__(self, file: _Optional[str] = ..., generate: _Optional[_Union[Hills, _Mapping]] = ..., columns: _Optional[int] = ..., cell_size: _Optional[float] = ..., height_scale: _Optional[float] = ..., friction: _Optional[float] = ..., material_map: _Optional[str] = ..., materials: _Optional[_Iterable[_Union[_terrain_pb2.Material, _Mapping]]] = ...) -> None: ...

class WorldEntry(_message.Message):
    __slots__ = ["bounds", "contact_threshold", "detail_distance", "fields", "fog", "gravity", "joints", "name", "never_sleep", "paused", "players", "props", "quota", "ragdolls", "record", "start_tick", "terrain", "terrain_origin", "triggers", "vehicle_models", "vehicles", "viewers"]
    BOUNDS_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    DETAIL_DISTANCE_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    FOG_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEVER_SLEEP_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    PROPS_FIELD_NUMBER: _ClassVar[int]
    QUOTA_FIELD_NUMBER: _ClassVar[int]
    RAGDOLLS_FIELD_NUMBER: _ClassVar[int]
    RECORD_FIELD_NUMBER: _ClassVar[int]
    START_TICK_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    TRIGGERS_FIELD_NUMBER: _ClassVar[int]
    VEHICLES_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_MODELS_FIELD_NUMBER: _ClassVar[int]
    VIEWERS_FIELD_NUMBER: _ClassVar[int]
    bounds: _space_pb2.Bounds
    contact_threshold: float
    detail_distance: float
    fields: _containers.RepeatedCompositeFieldContainer[_field_pb2.Field]
    fog: _containers.RepeatedCompositeFieldContainer[_player_pb2.HideBodies]
    gravity: _space_pb2.Vec3
    joints: _containers.RepeatedCompositeFieldContainer[_joint_pb2.AddJoint]
    name: str
    never_sleep: bool
    paused: bool
    players: _containers.RepeatedCompositeFieldContainer[_player_pb2.ConfigurePlayer]
    props: _containers.RepeatedCompositeFieldContainer[_prop_pb2.SpawnProp]
    quota: _world_pb2.Quota
    ragdolls: _containers.RepeatedCompositeFieldContainer[_ragdoll_pb2.SpawnRagdoll]
    record: bool
    start_tick: int
    terrain: TerrainEntry
    terrain_origin: _space_pb2.Vec3
    triggers: _containers.RepeatedCompositeFieldContainer[_command_pb2.AddTrigger]
    vehicle_models: _containers.RepeatedCompositeFieldContainer[_body_pb2.DefineVehicle]
    vehicles: _containers.RepeatedCompositeFieldContainer[_body_pb2.SpawnVehicle]
    viewers: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    def __init__(self, name: _Optional[str] = ..., terrain: _Optional[_Union[TerrainEntry, _Mapping]] = ..., terrain_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., gravity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., paused: bool = ..., bounds: _Optional[_Union[_space_pb2.Bounds, _Mapping]] = ..., start_tick: _Optional[int] = ..., vehicle_models: _Optional[_Iterable[_Union[_body_pb2.DefineVehicle, _Mapping]]] = ..., vehicles: _Optional[_Iterable[_Union[_body_pb2.SpawnVehicle, _Mapping]]] = ..., props: _Optional[_Iterable[_Union[_prop_pb2.SpawnProp, _Mapping]]] = ..., never_sleep: bool = ..., fields: _Optional[_Iterable[_Union[_field_pb2.Field, _Mapping]]] = ..., detail_distance: _Optional[float] = ..., viewers: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ..., contact_threshold: _Optional[float] = ..., quota: _Optional[_Union[_world_pb2.Quota, _Mapping]] = ..., record: bool = ..., triggers: _Optional[_Iterable[_Union[_command_pb2.AddTrigger, _Mapping]]] = ..., ragdolls: _Optional[_Iterable[_Union[_ragdoll_pb2.SpawnRagdoll, _Mapping]]] = ..., joints: _Optional[_Iterable[_Union[_joint_pb2.AddJoint, _Mapping]]] = ..., players: _Optional[_Iterable[_Union[_player_pb2.ConfigurePlayer, _Mapping]]] = ..., fog: _Optional[_Iterable[_Union[_player_pb2.HideBodies, _Mapping]]] = ...) -> None: ...

class WorldFile(_message.Message):
    __slots__ = ["functions", "meshes", "worlds"]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    MESHES_FIELD_NUMBER: _ClassVar[int]
    WORLDS_FIELD_NUMBER: _ClassVar[int]
    functions: _containers.RepeatedCompositeFieldContainer[FunctionEntry]
    meshes: _containers.RepeatedCompositeFieldContainer[MeshEntry]
    worlds: _containers.RepeatedCompositeFieldContainer[WorldEntry]
    def __init__(self, worlds: _Optional[_Iterable[_Union[WorldEntry, _Mapping]]] = ..., meshes: _Optional[_Iterable[_Union[MeshEntry, _Mapping]]] = ..., functions: _Optional[_Iterable[_Union[FunctionEntry, _Mapping]]] = ...) -> None: ...
