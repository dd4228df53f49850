from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import vehicle_pb2 as _vehicle_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AssetChunk(_message.Message):
    __slots__ = ["data", "fetch", "index"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FETCH_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    fetch: int
    index: int
    def __init__(self, fetch: _Optional[int] = ..., index: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class AssetInfo(_message.Message):
    __slots__ = ["chunk_count", "fetch", "id", "size"]
    CHUNK_COUNT_FIELD_NUMBER: _ClassVar[int]
    FETCH_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    chunk_count: int
    fetch: int
    id: str
    size: int
    def __init__(self, fetch: _Optional[int] = ..., size: _Optional[int] = ..., chunk_count: _Optional[int] = ..., id: _Optional[str] = ...) -> None: ...

class FetchAsset(_message.Message):
    __slots__ = ["asset", "budget_bits_per_second", "first_chunk", "world"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    BUDGET_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    FIRST_CHUNK_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    asset: str
    budget_bits_per_second: int
    first_chunk: int
    world: int
    def __init__(self, world: _Optional[int] = ..., asset: _Optional[str] = ..., first_chunk: _Optional[int] = ..., budget_bits_per_second: _Optional[int] = ...) -> None: ...

class FetchTiles(_message.Message):
    __slots__ = ["budget_bits_per_second", "tiles", "world"]
    BUDGET_BITS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    TILES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    budget_bits_per_second: int
    tiles: _containers.RepeatedCompositeFieldContainer[TileCorner]
    world: int
    def __init__(self, world: _Optional[int] = ..., tiles: _Optional[_Iterable[_Union[TileCorner, _Mapping]]] = ..., budget_bits_per_second: _Optional[int] = ...) -> None: ...

class GetLooks(_message.Message):
    __slots__ = ["definitions", "looks", "world"]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    definitions: bool
    looks: _containers.RepeatedScalarFieldContainer[int]
    world: int
    def __init__(self, world: _Optional[int] = ..., looks: _Optional[_Iterable[int]] = ..., definitions: bool = ...) -> None: ...

class GetScene(_message.Message):
    __slots__ = ["levels", "since", "world"]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    levels: bool
    since: int
    world: int
    def __init__(self, world: _Optional[int] = ..., since: _Optional[int] = ..., levels: bool = ...) -> None: ...

class Look(_message.Message):
    __slots__ = ["center_of_mass", "hover", "kinematic", "look", "model", "scale", "shape", "shape_origin", "static", "wheeled", "wheels"]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    HOVER_FIELD_NUMBER: _ClassVar[int]
    KINEMATIC_FIELD_NUMBER: _ClassVar[int]
    LOOK_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_ORIGIN_FIELD_NUMBER: _ClassVar[int]
    STATIC_FIELD_NUMBER: _ClassVar[int]
    WHEELED_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    center_of_mass: _space_pb2.Vec3
    hover: _field_pb2.HoverModel
    kinematic: bool
    look: int
    model: str
    scale: float
    shape: _shape_pb2.Shape
    shape_origin: _space_pb2.Vec3
    static: bool
    wheeled: _vehicle_pb2.WheeledModel
    wheels: _containers.RepeatedCompositeFieldContainer[WheelLook]
    def __init__(self, look: _Optional[int] = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., scale: _Optional[float] = ..., shape_origin: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., center_of_mass: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., static: bool = ..., model: _Optional[str] = ..., wheels: _Optional[_Iterable[_Union[WheelLook, _Mapping]]] = ..., kinematic: bool = ..., wheeled: _Optional[_Union[_vehicle_pb2.WheeledModel, _Mapping]] = ..., hover: _Optional[_Union[_field_pb2.HoverModel, _Mapping]] = ...) -> None: ...

class Looks(_message.Message):
    __slots__ = ["looks"]
    LOOKS_FIELD_NUMBER: _ClassVar[int]
    looks: _containers.RepeatedCompositeFieldContainer[Look]
    def __init__(self, looks: _Optional[_Iterable[_Union[Look, _Mapping]]] = ...) -> None: ...

class Scene(_message.Message):
    __slots__ = ["all_levels", "all_tiles", "fields", "levels", "tick", "tiles", "version"]
    ALL_LEVELS_FIELD_NUMBER: _ClassVar[int]
    ALL_TILES_FIELD_NUMBER: _ClassVar[int]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    LEVELS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    TILES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    all_levels: bool
    all_tiles: bool
    fields: _containers.RepeatedCompositeFieldContainer[SceneField]
    levels: _containers.RepeatedCompositeFieldContainer[SceneLevel]
    tick: int
    tiles: _containers.RepeatedCompositeFieldContainer[SceneTile]
    version: int
    def __init__(self, version: _Optional[int] = ..., tick: _Optional[int] = ..., fields: _Optional[_Iterable[_Union[SceneField, _Mapping]]] = ..., tiles: _Optional[_Iterable[_Union[SceneTile, _Mapping]]] = ..., all_tiles: bool = ..., levels: _Optional[_Iterable[_Union[SceneLevel, _Mapping]]] = ..., all_levels: bool = ...) -> None: ...

class SceneField(_message.Message):
    __slots__ = ["asset", "definition", "field"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    asset: str
    definition: _field_pb2.Field
    field: int
    def __init__(self, field: _Optional[int] = ..., definition: _Optional[_Union[_field_pb2.Field, _Mapping]] = ..., asset: _Optional[str] = ...) -> None: ...

class SceneLevel(_message.Message):
    __slots__ = ["body", "collision", "friction", "materials", "mesh", "orientation", "position", "restitution", "scale"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    MATERIALS_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    body: int
    collision: _shape_pb2.CollisionFilter
    friction: float
    materials: str
    mesh: str
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    restitution: float
    scale: float
    def __init__(self, body: _Optional[int] = ..., mesh: _Optional[str] = ..., scale: _Optional[float] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., materials: _Optional[str] = ...) -> None: ...

class SceneTile(_message.Message):
    __slots__ = ["asset", "columns", "first_column", "first_row", "rows"]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FIRST_COLUMN_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    asset: str
    columns: int
    first_column: int
    first_row: int
    rows: int
    def __init__(self, first_column: _Optional[int] = ..., first_row: _Optional[int] = ..., columns: _Optional[int] = ..., rows: _Optional[int] = ..., asset: _Optional[str] = ...) -> None: ...

class TileAssets(_message.Message):
    __slots__ = ["assets"]
    ASSETS_FIELD_NUMBER: _ClassVar[int]
    assets: _containers.RepeatedCompositeFieldContainer[AssetInfo]
    def __init__(self, assets: _Optional[_Iterable[_Union[AssetInfo, _Mapping]]] = ...) -> None: ...

class TileCorner(_message.Message):
    __slots__ = ["first_column", "first_row"]
    FIRST_COLUMN_FIELD_NUMBER: _ClassVar[int]
    FIRST_ROW_FIELD_NUMBER: _ClassVar[int]
    first_column: int
    first_row: int
    def __init__(self, first_column: _Optional[int] = ..., first_row: _Optional[int] = ...) -> None: ...

class WheelLook(_message.Message):
    __slots__ = ["hub", "radius", "steer", "travel", "width"]
    HUB_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    TRAVEL_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    hub: _space_pb2.Vec3
    radius: float
    steer: float
    travel: float
    width: float
    def __init__(self, hub: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., radius: _Optional[float] = ..., travel: _Optional[float] = ..., steer: _Optional[float] = ..., width: _Optional[float] = ...) -> None: ...
