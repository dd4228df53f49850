from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import vehicle_pb2 as _vehicle_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddField(_message.Message):
    __slots__ = ["field", "world"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    field: Field
    world: int
    def __init__(self, world: _Optional[int] = ..., field: _Optional[_Union[Field, _Mapping]] = ...) -> None: ...

class Boost(_message.Message):
    __slots__ = ["duration", "recharge", "thrust"]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    RECHARGE_FIELD_NUMBER: _ClassVar[int]
    THRUST_FIELD_NUMBER: _ClassVar[int]
    duration: float
    recharge: float
    thrust: float
    def __init__(self, thrust: _Optional[float] = ..., duration: _Optional[float] = ..., recharge: _Optional[float] = ...) -> None: ...

class Branch(_message.Message):
    __slots__ = ["ribbon", "tube"]
    RIBBON_FIELD_NUMBER: _ClassVar[int]
    TUBE_FIELD_NUMBER: _ClassVar[int]
    ribbon: Ribbon
    tube: Tube
    def __init__(self, tube: _Optional[_Union[Tube, _Mapping]] = ..., ribbon: _Optional[_Union[Ribbon, _Mapping]] = ...) -> None: ...

class Cylinder(_message.Message):
    __slots__ = ["height", "radius"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    height: float
    radius: float
    def __init__(self, radius: _Optional[float] = ..., height: _Optional[float] = ...) -> None: ...

class Field(_message.Message):
    __slots__ = ["angular_velocity", "box", "cylinder", "floor", "friction", "function", "gravity", "hollow", "orientation", "panel", "position", "range", "repeat", "ribbon", "solid", "sphere", "strength", "terrain", "track", "tube", "velocity"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    BOX_FIELD_NUMBER: _ClassVar[int]
    CYLINDER_FIELD_NUMBER: _ClassVar[int]
    FLOOR_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    FUNCTION_FIELD_NUMBER: _ClassVar[int]
    GRAVITY_FIELD_NUMBER: _ClassVar[int]
    HOLLOW_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    PANEL_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    RIBBON_FIELD_NUMBER: _ClassVar[int]
    SOLID_FIELD_NUMBER: _ClassVar[int]
    SPHERE_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    TERRAIN_FIELD_NUMBER: _ClassVar[int]
    TRACK_FIELD_NUMBER: _ClassVar[int]
    TUBE_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    box: _space_pb2.Vec3
    cylinder: Cylinder
    floor: Floor
    friction: float
    function: str
    gravity: float
    hollow: bool
    orientation: _space_pb2.Quat
    panel: Panel
    position: _space_pb2.Vec3
    range: float
    repeat: Repeat
    ribbon: Ribbon
    solid: bool
    sphere: _shape_pb2.Sphere
    strength: float
    terrain: TerrainField
    track: Track
    tube: Tube
    velocity: _space_pb2.Vec3
    def __init__(self, floor: _Optional[_Union[Floor, _Mapping]] = ..., panel: _Optional[_Union[Panel, _Mapping]] = ..., sphere: _Optional[_Union[_shape_pb2.Sphere, _Mapping]] = ..., box: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., cylinder: _Optional[_Union[Cylinder, _Mapping]] = ..., tube: _Optional[_Union[Tube, _Mapping]] = ..., ribbon: _Optional[_Union[Ribbon, _Mapping]] = ..., track: _Optional[_Union[Track, _Mapping]] = ..., terrain: _Optional[_Union[TerrainField, _Mapping]] = ..., function: _Optional[str] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., range: _Optional[float] = ..., strength: _Optional[float] = ..., gravity: _Optional[float] = ..., solid: bool = ..., friction: _Optional[float] = ..., hollow: bool = ..., repeat: _Optional[_Union[Repeat, _Mapping]] = ...) -> None: ...

class FieldAdded(_message.Message):
    __slots__ = ["field", "tick"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    field: int
    tick: int
    def __init__(self, field: _Optional[int] = ..., tick: _Optional[int] = ...) -> None: ...

class FieldSamples(_message.Message):
    __slots__ = ["samples", "tick"]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    samples: bytes
    tick: int
    def __init__(self, tick: _Optional[int] = ..., samples: _Optional[bytes] = ...) -> None: ...

class Floor(_message.Message):
    __slots__ = ["height"]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    height: float
    def __init__(self, height: _Optional[float] = ...) -> None: ...

class HoverModel(_message.Message):
    __slots__ = ["air_brake", "air_brake_turn", "berth", "boost", "damping_ratio", "drag", "engines", "grip", "hull", "mass", "pull", "reverse", "ride_height", "strafe", "thrust", "turn_rate"]
    AIR_BRAKE_FIELD_NUMBER: _ClassVar[int]
    AIR_BRAKE_TURN_FIELD_NUMBER: _ClassVar[int]
    BERTH_FIELD_NUMBER: _ClassVar[int]
    BOOST_FIELD_NUMBER: _ClassVar[int]
    DAMPING_RATIO_FIELD_NUMBER: _ClassVar[int]
    DRAG_FIELD_NUMBER: _ClassVar[int]
    ENGINES_FIELD_NUMBER: _ClassVar[int]
    GRIP_FIELD_NUMBER: _ClassVar[int]
    HULL_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    PULL_FIELD_NUMBER: _ClassVar[int]
    REVERSE_FIELD_NUMBER: _ClassVar[int]
    RIDE_HEIGHT_FIELD_NUMBER: _ClassVar[int]
    STRAFE_FIELD_NUMBER: _ClassVar[int]
    THRUST_FIELD_NUMBER: _ClassVar[int]
    TURN_RATE_FIELD_NUMBER: _ClassVar[int]
    air_brake: float
    air_brake_turn: float
    berth: float
    boost: Boost
    damping_ratio: float
    drag: float
    engines: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    grip: float
    hull: _vehicle_pb2.Hull
    mass: float
    pull: float
    reverse: float
    ride_height: float
    strafe: float
    thrust: float
    turn_rate: float
    def __init__(self, mass: _Optional[float] = ..., hull: _Optional[_Union[_vehicle_pb2.Hull, _Mapping]] = ..., engines: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ..., ride_height: _Optional[float] = ..., pull: _Optional[float] = ..., damping_ratio: _Optional[float] = ..., thrust: _Optional[float] = ..., reverse: _Optional[float] = ..., strafe: _Optional[float] = ..., drag: _Optional[float] = ..., grip: _Optional[float] = ..., air_brake: _Optional[float] = ..., turn_rate: _Optional[float] = ..., air_brake_turn: _Optional[float] = ..., boost: _Optional[_Union[Boost, _Mapping]] = ..., berth: _Optional[float] = ...) -> None: ...

class MoveField(_message.Message):
    __slots__ = ["angular_velocity", "field", "orientation", "position", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    field: int
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., field: _Optional[int] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class Panel(_message.Message):
    __slots__ = ["length", "width"]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    length: float
    width: float
    def __init__(self, width: _Optional[float] = ..., length: _Optional[float] = ...) -> None: ...

class QueryFields(_message.Message):
    __slots__ = ["points", "world"]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    points: bytes
    world: int
    def __init__(self, world: _Optional[int] = ..., points: _Optional[bytes] = ...) -> None: ...

class RemoveField(_message.Message):
    __slots__ = ["field", "world"]
    FIELD_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    field: int
    world: int
    def __init__(self, world: _Optional[int] = ..., field: _Optional[int] = ...) -> None: ...

class Repeat(_message.Message):
    __slots__ = ["count", "spacing"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SPACING_FIELD_NUMBER: _ClassVar[int]
    count: _space_pb2.Vec3
    spacing: _space_pb2.Vec3
    def __init__(self, spacing: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., count: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class Ribbon(_message.Message):
    __slots__ = ["banks", "closed", "points", "up", "width"]
    BANKS_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    UP_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    banks: _containers.RepeatedScalarFieldContainer[float]
    closed: bool
    points: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    up: _space_pb2.Vec3
    width: float
    def __init__(self, points: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ..., width: _Optional[float] = ..., closed: bool = ..., banks: _Optional[_Iterable[float]] = ..., up: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class SetViewers(_message.Message):
    __slots__ = ["points", "world"]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    points: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    world: int
    def __init__(self, world: _Optional[int] = ..., points: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ...) -> None: ...

class TerrainField(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Track(_message.Message):
    __slots__ = ["branches"]
    BRANCHES_FIELD_NUMBER: _ClassVar[int]
    branches: _containers.RepeatedCompositeFieldContainer[Branch]
    def __init__(self, branches: _Optional[_Iterable[_Union[Branch, _Mapping]]] = ...) -> None: ...

class Tube(_message.Message):
    __slots__ = ["closed", "points", "radius"]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    closed: bool
    points: _containers.RepeatedCompositeFieldContainer[_space_pb2.Vec3]
    radius: float
    def __init__(self, points: _Optional[_Iterable[_Union[_space_pb2.Vec3, _Mapping]]] = ..., radius: _Optional[float] = ..., closed: bool = ...) -> None: ...
