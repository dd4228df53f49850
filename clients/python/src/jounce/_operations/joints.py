"""Joints and triggers."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from jounce._errors import invalid_argument
from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.handles import Handle, Id, WorldMixin
from jounce._types.joints import Axis, JointState, Limits, Motor, Servo, Spring, read_joint_state
from jounce._types.shape import Shape

_JOINTS_PER_REQUEST = 1024


def _limits(limits: Limits | None, field: str) -> dict[str, float] | None:
    if limits is None:
        return None
    try:
        low, high = limits
    except (TypeError, ValueError):
        raise invalid_argument(field, f"expected (min, max), not {limits!r}") from None
    return {"min": low, "max": high}


def _drive(
    motor: Motor | Servo | None, spring: Spring | None = None, friction: float = 0.0
) -> dict[str, object]:
    """Returns the fields that are given, of those that every axis has."""
    fields: dict[str, object] = {"motor": motor, "spring": spring, "friction": friction or None}
    if isinstance(motor, Servo):
        target = "rotation" if isinstance(motor.target, Iterable) else "target"
        servo = {target: motor.target, "max_effort": motor.max_effort, "speed": motor.speed}
        fields |= {"motor": None, "servo": servo}
    return {name: value for name, value in fields.items() if value is not None}


def _axis(axis: Axis | None, field: str) -> dict[str, object] | None:
    if axis is None:
        return None
    if not isinstance(axis, Axis):
        raise invalid_argument(field, f"expected a jounce.Axis, not {axis!r}")
    limits = _limits(axis.limits, f"{field}.limits")
    return {"limits": limits, **_drive(axis.motor, axis.spring, axis.friction)}


def _options(
    anchor: Numbers | None,
    other_anchor: Numbers | None,
    local: bool,
    break_force: float,
    break_torque: float,
    collide: bool,
    tag: int,
) -> dict[str, Any]:
    return {
        "anchor": anchor,
        "other_anchor": other_anchor,
        "local": bool(local),
        "break_force": break_force,
        "break_torque": break_torque,
        "collide": bool(collide),
        "tag": tag,
    }


def _read_states(world: int, ids: list[int]) -> Operation[list[JointState]]:
    states: list[JointState] = []
    for first in range(0, len(ids), _JOINTS_PER_REQUEST):
        reply = yield from call(
            "get_joints", world=world, joints=ids[first : first + _JOINTS_PER_REQUEST]
        )
        states += map(read_joint_state, reply.joints.joints)
    return states


class JointOperations(Handle):
    _kind = "joint"

    def _state(self) -> Operation[JointState]:
        """Reads the joint's load and position."""
        return (yield from _read_states(self._world_id, [self.id]))[0]

    def _set_motor(self, motor: Motor | Servo | None, axis: str | None = None) -> Operation[None]:
        """Replaces the motor or servo. None removes it. A general joint takes an `axis`'s name."""
        yield from call(
            "set_motor", world=self._world_id, joint=self.id, axis=axis, **_drive(motor)
        )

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
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, fixed={}, **options)

    def _ball_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        axis: Numbers | None = None,
        swing: float | None = None,
        twist: Limits | None = None,
        motor: Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Holds two points together.

        `swing` is the half angle of a cone about `axis`, which defaults to Y, and `twist` is the
        (min, max) of the turn about that axis. The servo, spring and friction act alike about every
        axis. The other parameters are as for `fixed_joint`.
        """
        ball = {
            "axis": axis,
            "swing": swing,
            "twist": _limits(twist, "twist"),
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, ball=ball, **options)

    def _hinge_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        axis: Numbers = (0, 1, 0),
        limits: Limits | None = None,
        motor: Motor | Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Lets `body` rotate only about `axis`, starting at an angle of 0 and within `limits`.

        The angle counts whole turns. `friction` is the most torque with which it resists turning.
        With `local`, the axis is in the axes of `body`. The other parameters are as for
        `fixed_joint`.
        """
        ends = _limits(limits, "limits") or {}
        hinge = {
            "axis": axis,
            "min_angle": ends.get("min"),
            "max_angle": ends.get("max"),
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, hinge=hinge, **options)

    def _slider_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        axis: Numbers = (0, 1, 0),
        limits: Limits | None = None,
        motor: Motor | Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Lets `body` move only along `axis`, within `limits` in metres from where it starts.

        The other parameters are as for `hinge_joint`, with forces in place of torques.
        """
        slider = {
            "axis": axis,
            "limits": _limits(limits, "limits"),
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, slider=slider, **options)

    def _distance_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        min_length: float | None = None,
        max_length: float | None = None,
        motor: Motor | Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Adds a rod or, with a `min_length` of 0, a rope. With a motor, a rope is a winch.

        Both lengths default to the current distance, and a default gives way to a motor or a
        spring. The other parameters are as for `slider_joint`.
        """
        distance = {
            "min_length": min_length,
            "max_length": max_length,
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, distance=distance, **options)

    def _general_joint(
        self,
        body: Id,
        other: Id | None = None,
        anchor: Numbers | None = None,
        *,
        axis: Numbers | None = None,
        normal: Numbers | None = None,
        x: Axis | None = None,
        y: Axis | None = None,
        z: Axis | None = None,
        swing_x: Axis | None = None,
        swing_y: Axis | None = None,
        twist: Axis | None = None,
        swing: float | None = None,
        motor: Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Adds a joint of six axes, each of which is locked unless it is given.

        Its Z is `axis` and its X is `normal`, which default to the world's. `swing` is a cone in
        place of `swing_x` and `swing_y`, and goes with `motor`, `spring` and `friction` as in
        `ball_joint`. The other parameters are as for `fixed_joint`.
        """
        axes = {"x": x, "y": y, "z": z, "swing_x": swing_x, "swing_y": swing_y, "twist": twist}
        general = {
            "axis": axis,
            "normal": normal,
            "swing": swing,
            **{name: _axis(given, name) for name, given in axes.items()},
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, general=general, **options)

    def _gear_joint(
        self,
        body: Id,
        other: Id,
        anchor: Numbers | None = None,
        *,
        ratio: float = 1.0,
        axis: Numbers = (0, 1, 0),
        other_axis: Numbers | None = None,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Has `body` turn `ratio` times for each turn of `other` the opposite way.

        Each needs a hinge of its own. The anchors are points on the two axles, and default to the
        centres of mass. The other parameters are as for `fixed_joint`.
        """
        gear = {"ratio": ratio, "axis": axis, "other_axis": other_axis}
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, gear=gear, **options)

    def _pulley_joint(
        self,
        body: Id,
        other: Id,
        anchor: Numbers | None = None,
        *,
        wheel: Numbers,
        other_wheel: Numbers,
        ratio: float = 1.0,
        min_length: float | None = None,
        max_length: float | None = None,
        motor: Motor | Servo | None = None,
        spring: Spring | None = None,
        friction: float = 0.0,
        other_anchor: Numbers | None = None,
        local: bool = False,
        break_force: float = 0.0,
        break_torque: float = 0.0,
        collide: bool = False,
        tag: int = 0,
    ) -> Operation[J]:
        """Hangs two bodies on one rope, which runs over two points of the world.

        Its length is that from `anchor` to `wheel`, plus `ratio` times that from `other_anchor` to
        `other_wheel`. The other parameters are as for `distance_joint`, but `min_length` is 0.
        """
        pulley = {
            "wheel": wheel,
            "other_wheel": other_wheel,
            "ratio": ratio,
            "min_length": min_length,
            "max_length": max_length,
            **_drive(motor, spring, friction),
        }
        options = _options(anchor, other_anchor, local, break_force, break_torque, collide, tag)
        return self._add_joint(body, other, pulley=pulley, **options)

    def _add_trigger(
        self,
        shape: Shape | Mapping[str, object],
        position: Numbers,
        orientation: Numbers | None = None,
        layers: int | None = None,
        tag: int = 0,
    ) -> Operation[T]:
        """Adds an exact shape that reports when bodies in `layers` enter or leave it."""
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
