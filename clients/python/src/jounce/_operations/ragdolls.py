"""Ragdolls: trees of props and joints that are spawned together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from jounce._errors import invalid_argument
from jounce._operations.bodies import B, BodiesMixin
from jounce._operations.body import collision
from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.joints import J, JointsMixin, T

Pose = Mapping[str, Numbers]

_LIMB_PARTS = ("upper_arm", "forearm", "thigh", "shin", "foot")
BUILT_IN_PARTS = (
    *("pelvis", "belly", "chest", "head"),
    *(f"{side}_{part}" for side in ("left", "right") for part in _LIMB_PARTS),
)


@dataclass(frozen=True)
class Ragdoll(Generic[B, J]):
    """The props and joints of a ragdoll, by the names of its parts, in the skeleton's order.

    `ragdoll["head"]` is `ragdoll.parts["head"]`.
    """

    parts: Mapping[str, B]
    joints: Mapping[str, J]
    """Each part's joint to its parent. A batch gives the joints' ids only in its result."""

    @property
    def root(self) -> B:
        """The first part, which all the others hang from."""
        return next(iter(self.parts.values()))

    def __getitem__(self, name: str) -> B:
        return self.parts[name]


def _by_part(given: Mapping[str, Any], names: Sequence[str], rest: object, field: str) -> list[Any]:
    """Lists a value for each part, which is `rest` for a part that is not named."""
    if not isinstance(given, Mapping):
        raise invalid_argument(field, f"expected a dict by the names of parts, not {given!r}")
    for name in given.keys() - set(names):
        raise invalid_argument(field, f"no part is named {name!r}; they are {', '.join(names)}")
    return [given.get(name, rest) for name in names]


def _rotations(pose: Pose | None, names: Sequence[str]) -> list[Numbers] | None:
    return None if pose is None else _by_part(pose, names, (0, 0, 0, 1), "pose")


class RagdollsMixin(BodiesMixin[B], JointsMixin[J, T], Generic[B, J, T]):
    def _spawn_ragdoll(
        self,
        model: str | Iterable[Mapping[str, object]],
        position: Numbers,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
        *,
        pose: Pose | None = None,
        on_ground: bool = False,
        scale: float | None = None,
        mass: float | None = None,
        precise: bool | None = None,
        layers: int | None = None,
        meets: int | None = None,
        tag: int = 0,
        lifetime: float = 0.0,
        contact_threshold: float = 0.0,
    ) -> Operation[Ragdoll[B, J]]:
        """Adds all the parts and joints of a ragdoll, or none.

        `model` is "ragdoll", which is a person of 14 parts and takes `scale` and `mass`. Or it is a
        list of parts with the keys of a world file's `skeleton.parts`, which takes `precise`.
        `pose` is as for `drive_ragdoll`, and the other parameters are as for `spawn_vehicle`.
        """
        names: Sequence[str] = BUILT_IN_PARTS
        kind: dict[str, object] = {"model": model}
        if not isinstance(model, str):
            parts = list(model) if isinstance(model, Iterable) else [model]
            if not all(isinstance(part, Mapping) for part in parts):
                raise invalid_argument(
                    "model", f"expected a name or a list of dicts, not {model!r}"
                )
            names = [str(part.get("name")) for part in parts]
            kind = {"skeleton": {"parts": parts, "precise": precise}}
        elif precise is not None:
            raise invalid_argument("precise", "only a list of parts takes it")
        reply = yield from call(
            "spawn_ragdoll",
            world=self.id,
            **kind,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
            pose=_rotations(pose, names),
            on_ground=bool(on_ground),
            scale=scale,
            mass=mass,
            collision=collision(layers, meets),
            tag=tag,
            lifetime=lifetime,
            contact_threshold=contact_threshold,
        )
        made = reply.spawned_ragdoll
        return Ragdoll(
            dict(zip(made.names, map(self.body, made.bodies), strict=True)),
            dict(zip(made.names[1:], map(self.joint, made.joints), strict=False)),
        )

    def _drive_ragdoll(
        self,
        ragdoll: Ragdoll[Any, Any],
        pose: Pose | None,
        max_torque: float | Mapping[str, float],
        speed: float | None = None,
        *,
        below: str | None = None,
    ) -> Operation[None]:
        """Has servos hold a pose, with up to `max_torque` at each joint. With 0 it goes limp.

        `pose` has a quaternion for each part that is turned against its parent, from the skeleton's
        own pose and in the skeleton's axes. `max_torque` may be a dict by part too, and the parts
        that it leaves out are limp. With `below`, only what hangs from that part is changed.
        """
        names = list(ragdoll.parts)
        if below is not None:
            _by_part({below: None}, names, None, "below")
        torques: dict[str, object] = {"max_torque": max_torque}
        if isinstance(max_torque, Mapping):
            torques = {"max_torques": _by_part(max_torque, names, 0, "max_torque")}
        yield from call(
            "drive_ragdoll",
            world=self.id,
            body=self._id_of(ragdoll[below or names[0]], "ragdoll"),
            pose=_rotations(pose, names),
            speed=speed,
            **torques,
        )

    def _remove_ragdoll(self, ragdoll: Ragdoll[Any, Any]) -> Operation[None]:
        """Removes the parts that still exist, and so their joints."""
        return self._undo_spawns([self._id_of(part, "ragdoll") for part in ragdoll.parts.values()])
