from jounce.v1 import space_pb2 as _space_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddJoint(_message.Message):
    __slots__ = ["anchor", "ball", "body", "break_force", "break_torque", "collide", "distance", "fixed", "gear", "general", "hinge", "local", "other", "other_anchor", "pulley", "slider", "tag", "world"]
    ANCHOR_FIELD_NUMBER: _ClassVar[int]
    BALL_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    BREAK_FORCE_FIELD_NUMBER: _ClassVar[int]
    BREAK_TORQUE_FIELD_NUMBER: _ClassVar[int]
    COLLIDE_FIELD_NUMBER: _ClassVar[int]
    DISTANCE_FIELD_NUMBER: _ClassVar[int]
    FIXED_FIELD_NUMBER: _ClassVar[int]
    GEAR_FIELD_NUMBER: _ClassVar[int]
    GENERAL_FIELD_NUMBER: _ClassVar[int]
    HINGE_FIELD_NUMBER: _ClassVar[int]
    LOCAL_FIELD_NUMBER: _ClassVar[int]
    OTHER_ANCHOR_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    PULLEY_FIELD_NUMBER: _ClassVar[int]
    SLIDER_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    anchor: _space_pb2.Vec3
    ball: BallJoint
    body: int
    break_force: float
    break_torque: float
    collide: bool
    distance: DistanceJoint
    fixed: FixedJoint
    gear: GearJoint
    general: GeneralJoint
    hinge: HingeJoint
    local: bool
    other: int
    other_anchor: _space_pb2.Vec3
    pulley: PulleyJoint
    slider: SliderJoint
    tag: int
    world: int
    def __init__(self, world: _Optional[int] = ..., body: _Optional[int] = ..., other: _Optional[int] = ..., fixed: _Optional[_Union[FixedJoint, _Mapping]] = ..., ball: _Optional[_Union[BallJoint, _Mapping]] = ..., hinge: _Optional[_Union[HingeJoint, _Mapping]] = ..., distance: _Optional[_Union[DistanceJoint, _Mapping]] = ..., slider: _Optional[_Union[SliderJoint, _Mapping]] = ..., general: _Optional[_Union[GeneralJoint, _Mapping]] = ..., gear: _Optional[_Union[GearJoint, _Mapping]] = ..., pulley: _Optional[_Union[PulleyJoint, _Mapping]] = ..., anchor: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., other_anchor: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., local: bool = ..., break_force: _Optional[float] = ..., break_torque: _Optional[float] = ..., collide: bool = ..., tag: _Optional[int] = ...) -> None: ...

class BallJoint(_message.Message):
    __slots__ = ["axis", "friction", "servo", "spring", "swing", "twist"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    SWING_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    axis: _space_pb2.Vec3
    friction: float
    servo: Servo
    spring: Spring
    swing: float
    twist: JointLimits
    def __init__(self, axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., swing: _Optional[float] = ..., twist: _Optional[_Union[JointLimits, _Mapping]] = ..., friction: _Optional[float] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ...) -> None: ...

class DistanceJoint(_message.Message):
    __slots__ = ["friction", "max_length", "min_length", "motor", "servo", "spring"]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    MAX_LENGTH_FIELD_NUMBER: _ClassVar[int]
    MIN_LENGTH_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    friction: float
    max_length: float
    min_length: float
    motor: Motor
    servo: Servo
    spring: Spring
    def __init__(self, min_length: _Optional[float] = ..., max_length: _Optional[float] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., friction: _Optional[float] = ...) -> None: ...

class FixedJoint(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GearJoint(_message.Message):
    __slots__ = ["axis", "other_axis", "ratio"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    OTHER_AXIS_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    axis: _space_pb2.Vec3
    other_axis: _space_pb2.Vec3
    ratio: float
    def __init__(self, ratio: _Optional[float] = ..., axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., other_axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ...) -> None: ...

class GeneralJoint(_message.Message):
    __slots__ = ["axis", "friction", "normal", "servo", "spring", "swing", "swing_x", "swing_y", "twist", "x", "y", "z"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    NORMAL_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    SWING_FIELD_NUMBER: _ClassVar[int]
    SWING_X_FIELD_NUMBER: _ClassVar[int]
    SWING_Y_FIELD_NUMBER: _ClassVar[int]
    TWIST_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    axis: _space_pb2.Vec3
    friction: float
    normal: _space_pb2.Vec3
    servo: Servo
    spring: Spring
    swing: float
    swing_x: JointAxis
    swing_y: JointAxis
    twist: JointAxis
    x: JointAxis
    y: JointAxis
    z: JointAxis
    def __init__(self, axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., normal: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., x: _Optional[_Union[JointAxis, _Mapping]] = ..., y: _Optional[_Union[JointAxis, _Mapping]] = ..., z: _Optional[_Union[JointAxis, _Mapping]] = ..., swing_x: _Optional[_Union[JointAxis, _Mapping]] = ..., swing_y: _Optional[_Union[JointAxis, _Mapping]] = ..., twist: _Optional[_Union[JointAxis, _Mapping]] = ..., swing: _Optional[float] = ..., friction: _Optional[float] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ...) -> None: ...

class GetJoints(_message.Message):
    __slots__ = ["joints", "world"]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.RepeatedScalarFieldContainer[int]
    world: int
    def __init__(self, world: _Optional[int] = ..., joints: _Optional[_Iterable[int]] = ...) -> None: ...

class HingeJoint(_message.Message):
    __slots__ = ["axis", "friction", "max_angle", "min_angle", "motor", "servo", "spring"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    MAX_ANGLE_FIELD_NUMBER: _ClassVar[int]
    MIN_ANGLE_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    axis: _space_pb2.Vec3
    friction: float
    max_angle: float
    min_angle: float
    motor: Motor
    servo: Servo
    spring: Spring
    def __init__(self, axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., min_angle: _Optional[float] = ..., max_angle: _Optional[float] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., friction: _Optional[float] = ...) -> None: ...

class JointAxis(_message.Message):
    __slots__ = ["friction", "limits", "motor", "servo", "spring"]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    friction: float
    limits: JointLimits
    motor: Motor
    servo: Servo
    spring: Spring
    def __init__(self, limits: _Optional[_Union[JointLimits, _Mapping]] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., friction: _Optional[float] = ...) -> None: ...

class JointLimits(_message.Message):
    __slots__ = ["max", "min"]
    MAX_FIELD_NUMBER: _ClassVar[int]
    MIN_FIELD_NUMBER: _ClassVar[int]
    max: float
    min: float
    def __init__(self, min: _Optional[float] = ..., max: _Optional[float] = ...) -> None: ...

class JointState(_message.Message):
    __slots__ = ["angle", "angles", "body", "force", "joint", "length", "offset", "other", "position", "rotation", "swing", "tag", "torque"]
    ANGLES_FIELD_NUMBER: _ClassVar[int]
    ANGLE_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    FORCE_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SWING_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    TORQUE_FIELD_NUMBER: _ClassVar[int]
    angle: float
    angles: _space_pb2.Vec3
    body: int
    force: _space_pb2.Vec3
    joint: int
    length: float
    offset: _space_pb2.Vec3
    other: int
    position: float
    rotation: _space_pb2.Quat
    swing: float
    tag: int
    torque: _space_pb2.Vec3
    def __init__(self, joint: _Optional[int] = ..., body: _Optional[int] = ..., other: _Optional[int] = ..., tag: _Optional[int] = ..., force: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., torque: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angle: _Optional[float] = ..., length: _Optional[float] = ..., position: _Optional[float] = ..., offset: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., angles: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., swing: _Optional[float] = ..., rotation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ...) -> None: ...

class JointStates(_message.Message):
    __slots__ = ["joints", "tick"]
    JOINTS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    joints: _containers.RepeatedCompositeFieldContainer[JointState]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., joints: _Optional[_Iterable[_Union[JointState, _Mapping]]] = ...) -> None: ...

class Motor(_message.Message):
    __slots__ = ["max_torque", "speed"]
    MAX_TORQUE_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    max_torque: float
    speed: float
    def __init__(self, speed: _Optional[float] = ..., max_torque: _Optional[float] = ...) -> None: ...

class PulleyJoint(_message.Message):
    __slots__ = ["friction", "max_length", "min_length", "motor", "other_wheel", "ratio", "servo", "spring", "wheel"]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    MAX_LENGTH_FIELD_NUMBER: _ClassVar[int]
    MIN_LENGTH_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    OTHER_WHEEL_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    WHEEL_FIELD_NUMBER: _ClassVar[int]
    friction: float
    max_length: float
    min_length: float
    motor: Motor
    other_wheel: _space_pb2.Vec3
    ratio: float
    servo: Servo
    spring: Spring
    wheel: _space_pb2.Vec3
    def __init__(self, wheel: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., other_wheel: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., ratio: _Optional[float] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., friction: _Optional[float] = ..., min_length: _Optional[float] = ..., max_length: _Optional[float] = ...) -> None: ...

class RemoveJoint(_message.Message):
    __slots__ = ["joint", "world"]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    joint: int
    world: int
    def __init__(self, world: _Optional[int] = ..., joint: _Optional[int] = ...) -> None: ...

class Servo(_message.Message):
    __slots__ = ["max_effort", "rotation", "speed", "target"]
    MAX_EFFORT_FIELD_NUMBER: _ClassVar[int]
    ROTATION_FIELD_NUMBER: _ClassVar[int]
    SPEED_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    max_effort: float
    rotation: _space_pb2.Quat
    speed: float
    target: float
    def __init__(self, target: _Optional[float] = ..., max_effort: _Optional[float] = ..., speed: _Optional[float] = ..., rotation: _Optional[_Union[_space_pb2.Quat, _Mapping]] = ...) -> None: ...

class SetMotor(_message.Message):
    __slots__ = ["axis", "joint", "motor", "servo", "world"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    JOINT_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    WORLD_FIELD_NUMBER: _ClassVar[int]
    axis: str
    joint: int
    motor: Motor
    servo: Servo
    world: int
    def __init__(self, world: _Optional[int] = ..., joint: _Optional[int] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., axis: _Optional[str] = ...) -> None: ...

class SliderJoint(_message.Message):
    __slots__ = ["axis", "friction", "limits", "motor", "servo", "spring"]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    FRICTION_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MOTOR_FIELD_NUMBER: _ClassVar[int]
    SERVO_FIELD_NUMBER: _ClassVar[int]
    SPRING_FIELD_NUMBER: _ClassVar[int]
    axis: _space_pb2.Vec3
    friction: float
    limits: JointLimits
    motor: Motor
    servo: Servo
    spring: Spring
    def __init__(self, axis: _Optional[_Union[_space_pb2.Vec3, _Mapping]] = ..., limits: _Optional[_Union[JointLimits, _Mapping]] = ..., motor: _Optional[_Union[Motor, _Mapping]] = ..., servo: _Optional[_Union[Servo, _Mapping]] = ..., spring: _Optional[_Union[Spring, _Mapping]] = ..., friction: _Optional[float] = ...) -> None: ...

class Spring(_message.Message):
    __slots__ = ["damping", "rest", "stiffness"]
    DAMPING_FIELD_NUMBER: _ClassVar[int]
    REST_FIELD_NUMBER: _ClassVar[int]
    STIFFNESS_FIELD_NUMBER: _ClassVar[int]
    damping: float
    rest: float
    stiffness: float
    def __init__(self, stiffness: _Optional[float] = ..., damping: _Optional[float] = ..., rest: _Optional[float] = ...) -> None: ...
