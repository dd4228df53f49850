from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddImpulse(_message.Message):
    __slots__ = ["angular_impulse", "body", "impulse", "local", "point", "world"]
    ANGULAR_IMPULSE_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_impulse: _space_pb2.Vec3
    body: int
    impulse: _space_pb2.Vec3
    local: bool
    point: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., impulse: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_impulse: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., local: bool = ...) -> None: ...

class AddTrigger(_message.Message):
    __slots__ = ["layers", "orientation", "position", "shape", "tag", "world"]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    ORIENTATION_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    layers: int
    orientation: _space_pb2.Quat
    position: _space_pb2.Vec3
    shape: _shape_pb2.Shape
    tag: int
    world: int
    def __init__(self, world: _Optional[int] = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., orientation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ..., layers: _Optional[int] = ..., tag: _Optional[int] = ...) -> None: ...

class Added(_message.Message):
    __slots__ = ["id", "tick"]
    ID_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    id: int
    tick: int
    def __init__(self, id: _Optional[int] = ..., tick: _Optional[int] = ...) -> None: ...

class ConfigureBody(_message.Message):
    __slots__ = ["body", "collision", "contact_threshold", "frozen", "lifetime", "locks", "tag", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    CONTACT_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    FROZEN_FIELD_NUMBER: _ClassVar[int]
    LIFETIME_FIELD_NUMBER: _ClassVar[int]
    LOCKS_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    collision: _shape_pb2.CollisionFilter
    contact_threshold: float
    frozen: bool
    lifetime: float
    locks: _space_pb2.Locks
    tag: int
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., tag: _Optional[int] = ..., lifetime: _Optional[float] = ..., collision: _Optional[_Union[_shape_pb2.CollisionFilter, _Mapping]] = ..., contact_threshold: _Optional[float] = ..., frozen: bool = ..., locks: _Optional[_Union[_space_pb2.Locks, _Mapping]] = ...) -> None: ...

class Explode(_message.Message):
    __slots__ = ["impulse", "layers", "position", "radius", "speed", "world"]
    IMPULSE_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    impulse: float
    layers: int
    position: _space_pb2.Vec3
    radius: float
    speed: float
    world: int
    def __init__(self, world: _Optional[int] = ..., position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., radius: _Optional[float] = ..., impulse: _Optional[float] = ..., speed: _Optional[float] = ..., layers: _Optional[int] = ...) -> None: ...

class RemoveTrigger(_message.Message):
    __slots__ = ["trigger", "world"]
    TRIGGER_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    trigger: int
    world: int
    def __init__(self, world: _Optional[int] = ..., trigger: _Optional[int] = ...) -> None: ...

class Retune(_message.Message):
    __slots__ = ["body", "model", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    model: str
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., model: _Optional[str] = ...) -> None: ...

class SetForce(_message.Message):
    __slots__ = ["body", "force", "local", "point", "ticks", "torque", "world"]
    BODY_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    POINT_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    TORQUE_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    body: int
    force: _space_pb2.Vec3
    local: bool
    point: _space_pb2.Vec3
    ticks: int
    torque: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., force: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., torque: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., point: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., local: bool = ..., ticks: _Optional[int] = ...) -> None: ...

class SetManyControls(_message.Message):
    __slots__ = ["rows", "world"]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    rows: bytes
    world: int
    def __init__(self, world: _Optional[int] = ..., rows: _Optional[bytes] = ...) -> None: ...

class SetVelocity(_message.Message):
    __slots__ = ["angular_velocity", "body", "velocity", "world"]
    ANGULAR_VELOCITY_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    VELOCITY_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    angular_velocity: _space_pb2.Vec3
    body: int
    velocity: _space_pb2.Vec3
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angular_velocity: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...
