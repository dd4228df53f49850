from jounce.v1 import field_pb2 as _field_pb2
from jounce.v1 import input_pb2 as _input_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from jounce.v1 import vehicle_pb2 as _vehicle_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BodyControls(_message.Message):
    __slots__ = ["body", "controls"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    body: int
    controls: _input_pb2.Controls
    def __init__(self, body: _Optional[int] = ..., controls: _Optional[_Union[_input_pb2.Controls, _Mapping]] = ...) -> None: ...

class BodyState(_message.Message):
    __slots__ = ["angular_velocity", "asleep", "body", "frozen", "locks", "orientation", "position", "prop", "tag", "vehicle", "velocity"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    ASLEEP_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    asleep: bool
    body: int
    frozen: bool
    locks: _space_pb2.Locks
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    prop: PropState
    tag: int
    vehicle: VehicleState
    velocity: _space_pb2.Vec3
    def __init__(self, body: _Optional[int] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., vehicle: _Optional[_Union[VehicleState, _Mapping]] = ..., prop: _Optional[_Union[PropState, _Mapping]] = ..., asleep: bool = ..., tag: _Optional[int] = ..., frozen: bool = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ...) -> None: ...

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

class GetStates(_message.Message):
    __slots__ = ["bodies", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    world: int
    def __init__(self, world: _Optional[int] = ..., bodies: _Optional[_Iterable[int]] = ...) -> None: ...

class HoverState(_message.Message):
    __slots__ = ["clearance", "distant"]
    CLEARANCE_FIELD_NUMBER: _ClassVar[int]
    DISTANT_FIELD_NUMBER: _ClassVar[int]
    clearance: float
    distant: bool
    def __init__(self, clearance: _Optional[float] = ..., distant: bool = ...) -> None: ...

class PropState(_message.Message):
    __slots__ = ["kinematic", "mass", "scale", "shape", "static"]
    KINEMATIC_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    STATIC_FIELD_NUMBER: _ClassVar[int]
    kinematic: bool
    mass: float
    scale: float
    shape: _shape_pb2.Shape
    static: bool
    def __init__(self, shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., scale: _Optional[float] = ..., mass: _Optional[float] = ..., static: bool = ..., kinematic: bool = ...) -> None: ...

class RemoveBody(_message.Message):
    __slots__ = ["body", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ...) -> None: ...

class SetControls(_message.Message):
    __slots__ = ["bodies", "world"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedCompositeFieldContainer[BodyControls]
    world: int
    def __init__(self, world: _Optional[int] = ..., bodies: _Optional[_Iterable[_Union[BodyControls, _Mapping]]] = ...) -> None: ...

class SetOwner(_message.Message):
    __slots__ = ["body", "player", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    player: str
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., player: _Optional[str] = ...) -> None: ...

class SpawnMany(_message.Message):
    __slots__ = ["orientations", "positions", "prop", "tags", "vehicle", "velocities", "world"]
    ORIENTATIONS_FIELD_NUMBER: _ClassVar[int]
    POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    VEHICLE_FIELD_NUMBER: _ClassVar[int]
    VELOCITIES_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    orientations: bytes
    positions: bytes
    prop: _prop_pb2.SpawnProp
    tags: bytes
    vehicle: SpawnVehicle
    velocities: bytes
    world: int
    def __init__(self, world: _Optional[int] = ..., vehicle: _Optional[_Union[SpawnVehicle, _Mapping]] = ..., prop: _Optional[_Union[_prop_pb2.SpawnProp, _Mapping]] = ..., positions: _Optional[bytes] = ..., orientations: _Optional[bytes] = ..., velocities: _Optional[bytes] = ..., tags: _Optional[bytes] = ...) -> None: ...

class SpawnVehicle(_message.Message):
    __slots__ = ["angular_velocity", "collision", "contact_threshold", "controls", "lifetime", "locks", "model", "on_ground", "orientation", "position", "tag", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ON_GROUND_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    collision: _shape_pb2.CollisionFilter
    contact_threshold: float
    controls: _input_pb2.Controls
    lifetime: float
    locks: _space_pb2.Locks
    model: str
    on_ground: bool
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    tag: int
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., model: _Optional[str] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., on_ground: bool = ..., controls: _Optional[_Union[_input_pb2.Controls, _Mapping]] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., tag: _Optional[int] = ..., lifetime: _Optional[float] = ..., contact_threshold: _Optional[float] = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ...) -> None: ...

class Spawned(_message.Message):
    __slots__ = ["body", "tick"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    body: int
    tick: int
    def __init__(self, body: _Optional[int] = ..., tick: _Optional[int] = ...) -> None: ...

class SpawnedMany(_message.Message):
    __slots__ = ["bodies", "tick"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    tick: int
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., tick: _Optional[int] = ...) -> None: ...

class States(_message.Message):
    __slots__ = ["bodies", "tick"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedCompositeFieldContainer[BodyState]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., bodies: _Optional[_Iterable[_Union[BodyState, _Mapping]]] = ...) -> None: ...

class Teleport(_message.Message):
    __slots__ = ["angular_velocity", "body", "orientation", "position", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    body: int
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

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

class WheelState(_message.Message):
    __slots__ = ["compression", "load", "spin"]
    COMPRESSION_FIELD_NUMBER: _ClassVar[int]
    LOAD_FIELD_NUMBER: _ClassVar[int]
    SPIN_FIELD_NUMBER: _ClassVar[int]
    compression: float
    load: float
    spin: float
    def __init__(self, compression: _Optional[float] = ..., load: _Optional[float] = ..., spin: _Optional[float] = ...) -> None: ...
