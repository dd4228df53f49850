from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SpawnProp(_message.Message):
    __slots__ = ["angular_damping", "angular_velocity", "center_of_mass", "collision", "contact_threshold", "friction", "inertia", "kinematic", "lifetime", "linear_damping", "locks", "mass", "on_ground", "orientation", "position", "restitution", "rolling_resistance", "scale", "shape", "static", "tag", "velocity", "world"]
    ANGULAR_DAMPING_FIELD_NUMBER: _ClassVar[int]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    INERTIA_FIELD_NUMBER: _ClassVar[int]
    KINEMATIC_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    LINEAR_DAMPING_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    ON_GROUND_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    ROLLING_RESISTANCE_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    STATIC_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_damping: float
    angular_velocity: _space_pb2.Vec3
    center_of_mass: _space_pb2.Vec3
    collision: _shape_pb2.CollisionFilter
    contact_threshold: float
    friction: float
    inertia: _space_pb2.Vec3
    kinematic: bool
    lifetime: float
    linear_damping: float
    locks: _space_pb2.Locks
    mass: float
    on_ground: bool
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    restitution: float
    rolling_resistance: float
    scale: float
    shape: _shape_pb2.Shape
    static: bool
    tag: int
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., on_ground: bool = ..., scale: _Optional[float] = ..., mass: _Optional[float] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ..., static: bool = ..., linear_damping: _Optional[float] = ..., angular_damping: _Optional[float] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., kinematic: bool = ..., tag: _Optional[int] = ..., lifetime: _Optional[float] = ..., contact_threshold: _Optional[float] = ..., rolling_resistance: _Optional[float] = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ..., center_of_mass: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., inertia: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...
