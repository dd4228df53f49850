"""A world's operations that spawn bodies, or act on many bodies at once."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
import numpy.typing as npt

from jounce._errors import invalid_argument
from jounce._operations.arrays import broadcast, read_numbers, read_rows, read_whole_numbers
from jounce._operations.body import BodyOperations, collision
from jounce._operations.calls import Numbers, Operation, call, call_many, check_replies
from jounce._operations.handles import Id, Ids, WorldMixin
from jounce._operations.requests import request
from jounce._types.shape import Shape
from jounce._types.values import Locks, State, read_state
from jounce.v1 import protocol_pb2 as pb

B = TypeVar("B", bound=BodyOperations)

_SPAWNS_PER_REQUEST = 2048
_ROWS_PER_REQUEST = 16384
_ANALOG_CONTROLS = ("throttle", "steer", "brake", "handbrake", "strafe")
_CONTROL_ROW = np.dtype(
    [("body", "<u8"), *((name, "<f4") for name in _ANALOG_CONTROLS), ("flags", "<u4")]
)


class BodiesMixin(WorldMixin, Generic[B]):
    _body_class: type[B]

    def body(self, body_id: Id) -> B:
        """Returns a handle for an id, such as one from a snapshot. The id is checked on use."""
        return self._body_class(self._client, self.id, self._id_of(body_id, "body"))

    def _define_vehicle(
        self,
        name: str,
        wheeled: Mapping[str, object] | None = None,
        *,
        hover: Mapping[str, object] | None = None,
    ) -> Operation[None]:
        """Defines a model in this world, with the keys of a world file's `wheeled` or `hover`."""
        if wheeled is not None and hover is not None:
            raise invalid_argument("hover", "it cannot go together with `wheeled`")
        yield from call("define_vehicle", world=self.id, name=name, wheeled=wheeled, hover=hover)

    def _spawn_vehicle(
        self,
        model: str,
        position: Numbers,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
        *,
        on_ground: bool = False,
        layers: int | None = None,
        meets: int | None = None,
        tag: int = 0,
        lifetime: float = 0.0,
        contact_threshold: float = 0.0,
        locks: Locks | None = None,
    ) -> Operation[B]:
        """Adds a vehicle. With `on_ground` it stands on the terrain, and position's y is ignored.

        Two bodies collide if each has a bit in its `layers` (default: 1) that the other has in its
        `meets` (default: all 16). States and events carry the `tag`. The body is removed after
        `lifetime` seconds, if that is given. A `contact_threshold` in N s overrides the world's.
        `locks` names the world axes that it cannot move along or turn about.
        """
        reply = yield from call(
            "spawn_vehicle",
            world=self.id,
            model=model,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
            on_ground=bool(on_ground),
            collision=collision(layers, meets),
            tag=tag or None,
            lifetime=lifetime or None,
            contact_threshold=contact_threshold or None,
            locks=locks,
        )
        return self.body(reply.spawned.body)

    def _spawn(
        self,
        shape: Shape | Mapping[str, object],
        position: Numbers,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
        mass: float | None = None,
        friction: float = 0.5,
        restitution: float = 0.0,
        static: bool = False,
        *,
        kinematic: bool = False,
        scale: float = 1.0,
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        rolling_resistance: float = 0.0,
        center_of_mass: Numbers | None = None,
        inertia: Numbers | None = None,
        on_ground: bool = False,
        layers: int | None = None,
        meets: int | None = None,
        tag: int = 0,
        lifetime: float = 0.0,
        contact_threshold: float = 0.0,
        locks: Locks | None = None,
    ) -> Operation[B]:
        """Adds a prop, with the shape's own origin at `position`.

        Without a `mass`, its density is 1000 kg/m^3. The dampings are in 1/s. A ball on level
        ground slows at 5/7 of `rolling_resistance` times gravity. A `kinematic` body keeps its
        velocities whatever it hits. A level is static unless it is kinematic. `center_of_mass` in
        the shape's axes, and the three moments of `inertia` about them, replace the shape's own.
        The parameters from `on_ground` on are as for `spawn_vehicle`.
        """
        is_level = isinstance(shape, Shape) and shape.level
        reply = yield from call(
            "spawn_prop",
            world=self.id,
            shape=shape,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
            mass=mass,
            friction=friction,
            restitution=restitution,
            static=bool(static or (is_level and not kinematic)),
            kinematic=bool(kinematic) or None,
            scale=scale,
            linear_damping=linear_damping,
            angular_damping=angular_damping,
            rolling_resistance=rolling_resistance or None,
            center_of_mass=center_of_mass,
            inertia=inertia,
            on_ground=bool(on_ground),
            collision=collision(layers, meets),
            tag=tag or None,
            lifetime=lifetime or None,
            contact_threshold=contact_threshold or None,
            locks=locks,
        )
        return self.body(reply.spawned.body)

    def _spawn_many(
        self,
        /,
        shape: Shape | Mapping[str, object] | str,
        positions: npt.ArrayLike,
        orientations: npt.ArrayLike | None = None,
        velocities: npt.ArrayLike | None = None,
        tags: npt.ArrayLike | None = None,
        **options: Any,
    ) -> Operation[npt.NDArray[np.uint64]]:
        """Adds props of one shape, or vehicles of one named model, and returns their ids.

        `options` are those of `spawn` or `spawn_vehicle`. Each group of 2,048 is added atomically
        in one tick. If a group is refused, the bodies of the other groups are removed again.
        """
        arrays: dict[str, npt.NDArray[Any]] = {"positions": read_rows("positions", positions, 3)}
        count = len(arrays["positions"])
        for name, given, width in (
            ("orientations", orientations, 4),
            ("velocities", velocities, 3),
        ):
            if given is not None:
                arrays[name] = broadcast(name, read_rows(name, given, width), count, "<f4")
        if tags is not None:
            arrays["tags"] = broadcast("tags", read_whole_numbers("tags", tags), count, "<u8")
        kind = "vehicle" if isinstance(shape, str) else "prop"
        spawn_one: Any = self._spawn_vehicle if isinstance(shape, str) else self._spawn
        model = getattr(next(spawn_one(shape, None, **options))[0], f"spawn_{kind}")
        model.ClearField("world")

        def chunks() -> Iterator[pb.Request]:
            for first in range(0, count, _SPAWNS_PER_REQUEST):
                packed = {
                    name: a[first:][:_SPAWNS_PER_REQUEST].tobytes() for name, a in arrays.items()
                }
                chunk = request("spawn_many", world=self.id, **packed)
                getattr(chunk.spawn_many, kind).CopyFrom(model)
                yield chunk

        replies = yield from call_many(chunks())
        spawned = [list(reply.spawned_many.bodies) for reply in replies]
        if any(reply.HasField("error") for reply in replies):
            for ids in filter(None, spawned):
                yield from self._undo_spawns(ids)
        check_replies(replies, _SPAWNS_PER_REQUEST)
        return np.array([body for ids in spawned for body in ids], np.uint64)

    def _undo_spawns(self, ids: list[int]) -> Operation[None]:
        """Removes bodies in one batch, or singly if that fails because some are already gone."""
        commands = [{"remove_body": {"body": body}} for body in ids]
        (reply,) = yield [request("batch", world=self.id, commands=commands)]
        if reply.HasField("error"):
            yield [request("remove_body", world=self.id, body=body) for body in ids]

    def _states(self, bodies: Ids) -> Operation[list[State]]:
        """Reads many bodies at full precision. Each group of 1,024 comes from one tick."""
        ids = self._ids_of(bodies, "bodies").tolist()
        batch = int(self._client.server.limits["max_state_bodies"])
        states = []
        for first in range(0, len(ids), batch):
            reply = yield from call("get_states", world=self.id, bodies=ids[first : first + batch])
            states += [read_state(state) for state in reply.states.bodies]
        return states

    def _control(self, /, bodies: Ids, **controls: npt.ArrayLike) -> Operation[None]:
        """Replaces the controls of many vehicles. Each control is one value, or one per body."""
        ids = self._ids_of(bodies, "bodies").tolist()
        columns = [np.broadcast_to(values, len(ids)).tolist() for values in controls.values()]
        entries = [
            {"body": body, "controls": dict(zip(controls, row, strict=True))}
            for body, *row in zip(ids, *columns, strict=True)
        ]
        yield from call("set_controls", world=self.id, bodies=entries)

    def _control_many(
        self,
        bodies: Ids,
        throttle: npt.ArrayLike = 0.0,
        steer: npt.ArrayLike = 0.0,
        brake: npt.ArrayLike = 0.0,
        handbrake: npt.ArrayLike = 0.0,
        turbo: npt.ArrayLike = False,
        jump: npt.ArrayLike = False,
        self_right: npt.ArrayLike = False,
        *,
        strafe: npt.ArrayLike = 0.0,
        boost: npt.ArrayLike = False,
    ) -> Operation[None]:
        """Like `control`, but packed, for any count. Each group of 16,384 changes atomically."""
        ids = self._ids_of(bodies, "bodies")
        rows = np.zeros(len(ids), _CONTROL_ROW)
        rows["body"] = ids

        def column(name: str, values: npt.ArrayLike, kind: str) -> npt.NDArray[Any]:
            return broadcast(name, read_numbers(name, values).reshape(-1), len(ids), kind)

        for name, values in zip(
            _ANALOG_CONTROLS, (throttle, steer, brake, handbrake, strafe), strict=True
        ):
            rows[name] = column(name, values, "<f4")
        rows["flags"] = (
            (column("turbo", turbo, "?") | column("boost", boost, "?"))
            + 2 * column("jump", jump, "?")
            + 4 * column("self_right", self_right, "?")
        )
        replies = yield from call_many(
            request(
                "set_many_controls", world=self.id, rows=rows[first:][:_ROWS_PER_REQUEST].tobytes()
            )
            for first in range(0, len(rows), _ROWS_PER_REQUEST)
        )
        check_replies(replies, _ROWS_PER_REQUEST)

    def _explode(
        self,
        position: Numbers,
        radius: float,
        impulse: float = 0.0,
        speed: float = 0.0,
        layers: int | None = None,
    ) -> Operation[None]:
        """Throws bodies away from a point, with a strength that falls to zero at `radius`.

        At full strength, a body receives `impulse` N s plus its mass times `speed`.
        """
        yield from call(
            "explode",
            world=self.id,
            position=position,
            radius=radius,
            impulse=impulse,
            speed=speed,
            layers=layers,
        )
