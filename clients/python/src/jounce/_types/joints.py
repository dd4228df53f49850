"""The values that describe joints, and what joints report."""

from dataclasses import dataclass
from typing import NamedTuple

from jounce._types.values import Quat, Vec3, read_vector
from jounce.v1 import joint_pb2

Limits = tuple[float, float]


class Motor(NamedTuple):
    """Drives an axis at `speed`, with at most `max_torque`. At speed 0 it is a brake.

    On a slider or a length, `speed` is in m/s and `max_torque` is a force.
    """

    speed: float
    max_torque: float


class Servo(NamedTuple):
    """Drives an axis to `target` and holds it there, with a force or torque up to `max_effort`.

    The target is an angle, a position or a length. For a ball joint it is a quaternion: the
    rotation from where the joint started. Without a `speed` it goes as fast as its effort allows.
    """

    target: float | tuple[float, float, float, float]
    max_effort: float
    speed: float | None = None


class Spring(NamedTuple):
    """Gives -stiffness * (position - rest) - damping * speed. It rests where the joint starts."""

    stiffness: float
    damping: float = 0.0
    rest: float | None = None


class Axis(NamedTuple):
    """An axis of `World.general_joint` that is not locked. `Axis()` is free."""

    limits: Limits | None = None
    motor: Motor | Servo | None = None
    spring: Spring | None = None
    friction: float = 0.0


@dataclass(frozen=True)
class JointState:
    """A joint's load and position, from `Joint.state` or `World.joint_states`."""

    body: int
    other: int
    """The other body, or 0 if the joint is attached to the world."""
    tag: int
    force: Vec3
    """The force on `body`, in world axes."""
    torque: Vec3
    """The torque about the anchor, including that of a motor."""
    angle: float
    """A hinge's angle or any other joint's twist, from -pi to pi."""
    length: float
    """The distance between the two anchors, or the length of a pulley's rope."""
    position: float
    """What limits and servos measure: a slider's offset, a length, or an angle with its turns."""
    offset: Vec3
    """The x, y and z of a general joint."""
    angles: Vec3
    """The swing_x, swing_y and twist of a general joint."""
    swing: float
    """The angle between the two bodies' copies of the joint's axis."""
    rotation: Quat
    """The rotation of `body` against `other` from where they started, as a Servo takes it."""


def read_joint_state(message: joint_pb2.JointState) -> JointState:
    rotation = message.rotation
    return JointState(
        message.body,
        message.other,
        message.tag,
        read_vector(message.force),
        read_vector(message.torque),
        message.angle,
        message.length,
        message.position,
        read_vector(message.offset),
        read_vector(message.angles),
        message.swing,
        Quat(rotation.x, rotation.y, rotation.z, rotation.w),
    )
