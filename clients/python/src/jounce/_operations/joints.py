"""Joints and triggers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from jounce._errors import invalid_argument
from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.handles import Handle, Id, WorldMixin
from jounce._types.shape import Shape
from jounce._types.values import Vec3, read_vector

_JOINTS_PER_REQUEST = 1024


class Motor(NamedTuple):
    """Turns a hinge at `speed` rad/s, with at most `max_torque`. At speed 0 it is a brake."""

    speed: float
    max_torque: float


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
    """A hinge's angle, from -pi to pi."""
    length: float
    """The distance between the two anchors."""


def _read_states(world: int, ids: list[int]) -> Operation[list[JointState]]:
    states = []
    for first in range(0, len(ids), _JOINTS_PER_REQUEST):
        reply = yield from call(
            "get_joints", world=world, joints=ids[first : first + _JOINTS_PER_REQUEST]
        )
        for joint in reply.joints.joints:
            force, torque = read_vector(joint.force), read_vector(joint.torque)
            states.append(
                JointState(
                    joint.body, joint.other, joint.tag, force, torque, joint.angle, joint.length
                )
            )
    return states


class JointOperations(Handle):
    _kind = "joint"

    def _state(self) -> Operation[JointState]:
        """Reads the joint's load, angle and length."""
        return (yield from _read_states(self._world_id, [self.id]))[0]

    def _set_motor(self, motor: Motor | None) -> Operation[None]:
        """Replaces a hinge's motor. None removes it."""
        yield from call("set_motor", world=self._world_id, joint=self.id, motor=motor)

    def _remove(self) -> Operation[None]:
        """Removes the joint, which releases its two bodies."""
        yield from call("remove_joint", world=self._world_id, joint=self.id)


class TriggerOperations(Handle):
    _kind = "trigger"

    def _remove(self) -> Operation[None]:
        """Removes the trigger. No Crossing is reported for the bodies that are inside it."""
        yield from call("remove_trigger", world=self._world_id, trigger=self.id)


J = TypeVar("J", bound=JointOperations)
T = TypeVar("T", bound=TriggerOperations)


class JointsMixin(WorldMixin, Generic[J, T]):
    _joint_class: type[J]
    _trigger_class: type[T]

    def joint(self, joint_id: Id) -> J:
        """Returns a handle for a joint's id, such as one from a batch."""
        return self._joint_class(self._client, self.id, self._id_of(joint_id, "joint", "joint"))

    def trigger(self, trigger_id: Id) -> T:
        """Returns a handle for a trigger's id, such as one from a batch."""
        number = self._id_of(trigger_id, "trigger", "trigger")
        return self._trigger_class(self._client, self.id, number)

    def _joint_states(self, joints: Iterable[Id]) -> Operation[list[JointState]]:
        """Reads many joints. Each group of 1,024 comes from one tick."""
        return _read_states(self.id, [self.joint(joint).id for joint in joints])

    def _add_joint(self, body: Id, other: Id | None, **fields: object) -> Operation[J]:
        ends = {"body": self._id_of(body, "body"), "other": self._id_of(other, "other")}
        reply = yield from call("add_joint", world=self.id, **ends, **fields)
        return self.joint(reply.added.id)

    def _fixed_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Welds a body, in its current pose, to another body or to the world.

        `anchor` is the attachment point on `body`, and `other_anchor` the one on `other`. With
        `local`, each is in its own body's axes. The joint breaks when its load exceeds
        `break_force` or `break_torque`; 0 means never. With `collide`, the two bodies still
        collide.
        """
        return self._add_joint(
            body,
            other,
            fixed={},
            anchor=anchor,
            other_anchor=other_anchor,
            local=bool(local),
            break_force=break_force,
            break_torque=break_torque,
            collide=bool(collide),
            tag=tag,
        )

    def _ball_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Holds two points together. The parameters are as for `fixed_joint`."""
        return self._add_joint(
            body,
            other,
            ball={},
            anchor=anchor,
            other_anchor=other_anchor,
            local=bool(local),
            break_force=break_force,
            break_torque=break_torque,
            collide=bool(collide),
            tag=tag,
        )

    def _hinge_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        axis: Numbers = (0, 1, 0),
        limits: tuple[float, float] | None = None,
        motor: Motor | None = None,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Lets `body` rotate only about `axis`, starting at an angle of 0 and within `limits`.

        With `local`, the axis is in the axes of `body`. The other parameters are as for
        `fixed_joint`.
        """
        try:
            min_angle, max_angle = (None, None) if limits is None else limits
        except (TypeError, ValueError):
            raise invalid_argument("limits", f"expected (min, max), not {limits!r}") from None
        return self._add_joint(
            body,
            other,
            hinge={"axis": axis, "min_angle": min_angle, "max_angle": max_angle, "motor": motor},
            anchor=anchor,
            other_anchor=other_anchor,
            local=bool(local),
            break_force=break_force,
            break_torque=break_torque,
            collide=bool(collide),
            tag=tag,
        )

    def _distance_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        min_length: float | None = None,
        max_length: float | None = None,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Adds a rod or, with a `min_length` of 0, a rope.

        Both lengths default to the current distance. The other parameters are as for `fixed_joint`.
        """
        return self._add_joint(
            body,
            other,
            distance={"min_length": min_length, "max_length": max_length},
            anchor=anchor,
            other_anchor=other_anchor,
            local=bool(local),
            break_force=break_force,
            break_torque=break_torque,
            collide=bool(collide),
            tag=tag,
        )

    def _add_trigger(
        self,
        shape: Shape | Mapping[str, object],
        position: Numbers,
        orientation: Numbers | None = None,
        layers: int | None = None,
        tag: int = 0,
    ) -> Operation[T]:
        """Adds a box, sphere or capsule that reports when bodies in `layers` enter or leave it."""
        reply = yield from call(
            "add_trigger",
            world=self.id,
            shape=shape,
            position=position,
            orientation=orientation,
            layers=layers,
            tag=tag,
        )
        return self.trigger(reply.added.id)
