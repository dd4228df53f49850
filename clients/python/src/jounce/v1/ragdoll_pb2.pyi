from jounce.v1 import joint_pb2 as _joint_pb2
from jounce.v1 import prop_pb2 as _prop_pb2
from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DriveRagdoll(_message.Message):
    __slots__ = ["body", "max_torque", "max_torques", "pose", "speed", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    MAX_TORQUES_FIELD_NUMBER: _ClassVar[int]
    MAX_TORQUE_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    max_torque: float
    max_torques: _containers.RepeatedScalarFieldContainer[float]
    pose: _containers.RepeatedCompositeFieldContainer[_space_pb2.Quat]
    speed: float
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., pose: _Optional[_Iterable[_Union[_space_pb2.Quat, _Mapping]]] = ..., max_torque: _Optional[float] = ..., max_torques: _Optional[_Iterable[float]] = ..., speed: _Optional[float] = ...) -> None: ...

class Skeleton(_message.Message):
    __slots__ = ["parts", "precise"]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    PRECISE_FIELD_NUMBER: _ClassVar[int]
    parts: _containers.RepeatedCompositeFieldContainer[SkeletonPart]
    precise: bool
    def __init__(self, parts: _Optional[_Iterable[_Union[SkeletonPart, _Mapping]]] = ..., precise: bool = ...) -> None: ...

class SkeletonPart(_message.Message):
    __slots__ = ["joint", "name", "parent", "prop"]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PROP_FIELD_NUMBER: _ClassVar[int]
    joint: _joint_pb2.AddJoint
    name: str
    parent: str
    prop: _prop_pb2.SpawnProp
    def __init__(self, name: _Optional[str] = ..., parent: _Optional[str] = ..., prop: _Optional[_Union[_prop_pb2.SpawnProp, _Mapping]] = ..., joint: _Optional[_Union[_joint_pb2.AddJoint, _Mapping]] = ...) -> None: ...

class SpawnRagdoll(_message.Message):
    __slots__ = ["angular_velocity", "collision", "contact_threshold", "lifetime", "mass", "model", "on_ground", "orientation", "pose", "position", "scale", "skeleton", "tag", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ON_GROUND_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    SKELETON_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    collision: _shape_pb2.CollisionFilter
    contact_threshold: float
    lifetime: float
    mass: float
    model: str
    on_ground: bool
    orientation: _space_pb2.Quat
    pose: _containers.RepeatedCompositeFieldContainer[_space_pb2.Quat]
    position: _space_pb2.Vec3
    scale: float
    skeleton: Skeleton
    tag: int
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., model: _Optional[str] = ..., skeleton: _Optional[_Union[Skeleton, _Mapping]] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., on_ground: bool = ..., pose: _Optional[_Iterable[_Union[_space_pb2.Quat, _Mapping]]] = ..., scale: _Optional[float] = ..., mass: _Optional[float] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., tag: _Optional[int] = ..., lifetime: _Optional[float] = ..., contact_threshold: _Optional[float] = ...) -> None: ...

class SpawnedRagdoll(_message.Message):
    __slots__ = ["bodies", "joints", "names", "tick"]
    BODIES_FIELD_NUMBER: _ClassVar[int]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    bodies: _containers.RepeatedScalarFieldContainer[int]
    joints: _containers.RepeatedScalarFieldContainer[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    tick: int
    def __init__(self, bodies: _Optional[_Iterable[int]] = ..., joints: _Optional[_Iterable[int]] = ..., names: _Optional[_Iterable[str]] = ..., tick: _Optional[int] = ...) -> None: ...
