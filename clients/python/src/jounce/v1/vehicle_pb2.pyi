from jounce.v1 import shape_pb2 as _shape_pb2
from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Brakes(_message.Message):
    __slots__ = ["force", "handbrake_force"]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    HANDBRAKE_FORCE_FIELD_NUMBER: _ClassVar[int]
    force: float
    handbrake_force: float
    def __init__(self, force: _Optional[float] = ..., handbrake_force: _Optional[float] = ...) -> None: ...

class Engine(_message.Message):
    __slots__ = ["force", "power", "reverse_speed"]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    POWER_FIELD_NUMBER: _ClassVar[int]
    REVERSE_SPEED_FIELD_NUMBER: _ClassVar[int]
    force: float
    power: float
    reverse_speed: float
    def __init__(self, force: _Optional[float] = ..., power: _Optional[float] = ..., reverse_speed: _Optional[float] = ...) -> None: ...

class Hull(_message.Message):
    __slots__ = ["center", "friction", "mesh", "mesh_scale", "restitution", "shape", "size"]
    CENTER_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    MESH_FIELD_NUMBER: _ClassVar[int]
    MESH_SCALE_FIELD_NUMBER: _ClassVar[int]
    RESTITUTION_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    center: _space_pb2.Vec3
    friction: float
    mesh: str
    mesh_scale: float
    restitution: float
    shape: _shape_pb2.Shape
    size: _space_pb2.Vec3
    def __init__(self, size: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., center: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., friction: _Optional[float] = ..., restitution: _Optional[float] = ..., mesh: _Optional[str] = ..., mesh_scale: _Optional[float] = ..., shape: _Optional[_Union[_shape_pb2.Shape, _Mapping]] = ...) -> None: ...

class Jump(_message.Message):
    __slots__ = ["cooldown", "speed"]
    COOLDOWN_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    cooldown: float
    speed: float
    def __init__(self, speed: _Optional[float] = ..., cooldown: _Optional[float] = ...) -> None: ...

class SelfRighting(_message.Message):
    __slots__ = ["automatic", "delay", "strength"]
    AUTOMATIC_FIELD_NUMBER: _ClassVar[int]
    DELAY_FIELD_NUMBER: _ClassVar[int]
    STRENGTH_FIELD_NUMBER: _ClassVar[int]
    automatic: bool
    delay: float
    strength: float
    def __init__(self, strength: _Optional[float] = ..., automatic: bool = ..., delay: _Optional[float] = ...) -> None: ...

class Steering(_message.Message):
    __slots__ = ["angle", "countersteer", "falloff_speed", "fast_angle", "rate"]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    COUNTERSTEER_FIELD_NUMBER: _ClassVar[int]
    FALLOFF_SPEED_FIELD_NUMBER: _ClassVar[int]
    FAST_ANGLE_FIELD_NUMBER: _ClassVar[int]
    RATE_FIELD_NUMBER: _ClassVar[int]
    angle: float
    countersteer: float
    falloff_speed: float
    fast_angle: float
    rate: float
    def __init__(self, angle: _Optional[float] = ..., fast_angle: _Optional[float] = ..., falloff_speed: _Optional[float] = ..., rate: _Optional[float] = ..., countersteer: _Optional[float] = ...) -> None: ...

class Suspension(_message.Message):
    __slots__ = ["damping", "stiffness", "travel"]
    DAMPING_FIELD_NUMBER: _ClassVar[int]
    STIFFNESS_FIELD_NUMBER: _ClassVar[int]
    TRAVEL_FIELD_NUMBER: _ClassVar[int]
    damping: float
    stiffness: float
    travel: float
    def __init__(self, travel: _Optional[float] = ..., stiffness: _Optional[float] = ..., damping: _Optional[float] = ...) -> None: ...

class Turbo(_message.Message):
    __slots__ = ["duration", "force", "recharge"]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    RECHARGE_FIELD_NUMBER: _ClassVar[int]
    duration: float
    force: float
    recharge: float
    def __init__(self, force: _Optional[float] = ..., duration: _Optional[float] = ..., recharge: _Optional[float] = ...) -> None: ...

class Tyre(_message.Message):
    __slots__ = ["cornering_stiffness", "friction", "radius", "rolling_resistance", "width"]
    CORNERING_STIFFNESS_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    ROLLING_RESISTANCE_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    cornering_stiffness: float
    friction: float
    radius: float
    rolling_resistance: float
    width: float
    def __init__(self, radius: _Optional[float] = ..., friction: _Optional[float] = ..., cornering_stiffness: _Optional[float] = ..., rolling_resistance: _Optional[float] = ..., width: _Optional[float] = ...) -> None: ...

class Wheel(_message.Message):
    __slots__ = ["brake", "drive", "grip", "handbrake", "position", "steer", "suspension", "tyre"]
    BRAKE_FIELD_NUMBER: _ClassVar[int]
    DRIVE_FIELD_NUMBER: _ClassVar[int]
    GRIP_FIELD_NUMBER: _ClassVar[int]
    HANDBRAKE_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    STEER_FIELD_NUMBER: _ClassVar[int]
    SUSPENSION_FIELD_NUMBER: _ClassVar[int]
    TYRE_FIELD_NUMBER: _ClassVar[int]
    brake: float
    drive: float
    grip: float
    handbrake: float
    position: _space_pb2.Vec3
    steer: float
    suspension: Suspension
    tyre: Tyre
    def __init__(self, position: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., steer: _Optional[float] = ..., drive: _Optional[float] = ..., brake: _Optional[float] = ..., handbrake: _Optional[float] = ..., grip: _Optional[float] = ..., suspension: _Optional[_Union[Suspension, _Mapping]] = ..., tyre: _Optional[_Union[Tyre, _Mapping]] = ...) -> None: ...

class WheeledModel(_message.Message):
    __slots__ = ["brakes", "center_of_mass", "drag", "engine", "hull", "inertia", "jump", "mass", "self_righting", "steering", "suspension", "turbo", "tyre", "wheels"]
    BRAKES_FIELD_NUMBER: _ClassVar[int]
    CENTER_OF_MASS_FIELD_NUMBER: _ClassVar[int]
    DRAG_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    HULL_FIELD_NUMBER: _ClassVar[int]
    INERTIA_FIELD_NUMBER: _ClassVar[int]
    JUMP_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    SELF_RIGHTING_FIELD_NUMBER: _ClassVar[int]
    STEERING_FIELD_NUMBER: _ClassVar[int]
    SUSPENSION_FIELD_NUMBER: _ClassVar[int]
    TURBO_FIELD_NUMBER: _ClassVar[int]
    TYRE_FIELD_NUMBER: _ClassVar[int]
    WHEELS_FIELD_NUMBER: _ClassVar[int]
    brakes: Brakes
    center_of_mass: _space_pb2.Vec3
    drag: float
    engine: Engine
    hull: Hull
    inertia: _space_pb2.Vec3
    jump: Jump
    mass: float
    self_righting: SelfRighting
    steering: Steering
    suspension: Suspension
    turbo: Turbo
    tyre: Tyre
    wheels: _containers.RepeatedCompositeFieldContainer[Wheel]
    def __init__(self, mass: _Optional[float] = ..., center_of_mass: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., inertia: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., hull: _Optional[_Union[Hull, _Mapping]] = ..., wheels: _Optional[_Iterable[_Union[Wheel, _Mapping]]] = ..., suspension: _Optional[_Union[Suspension, _Mapping]] = ..., tyre: _Optional[_Union[Tyre, _Mapping]] = ..., engine: _Optional[_Union[Engine, _Mapping]] = ..., steering: _Optional[_Union[Steering, _Mapping]] = ..., brakes: _Optional[_Union[Brakes, _Mapping]] = ..., drag: _Optional[float] = ..., turbo: _Optional[_Union[Turbo, _Mapping]] = ..., jump: _Optional[_Union[Jump, _Mapping]] = ..., self_righting: _Optional[_Union[SelfRighting, _Mapping]] = ...) -> None: ...
