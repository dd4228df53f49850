"""Everything that a client can do, written once for both clients.

An operation is a generator that yields requests, is sent their replies, and returns its result.
The blocking and the asyncio classes each publish these under names without the underscore.
"""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable, Mapping
from typing import Any, Generic, TypeVar

import numpy as np
import numpy.typing as npt

from jounce._assets import Asset
from jounce._core import Core
from jounce._driver import Clock, Driver
from jounce._errors import Error, ErrorCode, read_error
from jounce._fields import Field, FieldSamples, read_samples
from jounce._heightmap import Heightmap
from jounce._mesh import Mesh
from jounce._requests import request
from jounce._scene import Look, Scene, read_look, read_scene
from jounce._shape import Shape, read_shape
from jounce._values import (
    Player,
    Seat,
    ServerInfo,
    ServerStatus,
    State,
    WorldInfo,
    read_seat,
    read_state,
    read_status,
    read_welcome,
    read_world,
)
from jounce._wire import PROTOCOL_VERSION
from jounce.v1 import protocol_pb2 as pb

R = TypeVar("R")
Operation = Generator[pb.Request, pb.ServerMessage, R]
Numbers = Iterable[float]

_CHUNK_BYTES = 1 << 19
_LOOKS_AT_ONCE = 256


def _ask(kind: str, /, **fields: object) -> Operation[pb.ServerMessage]:
    reply = yield request(kind, **fields)
    if reply.HasField("error"):
        raise read_error(reply.error)
    return reply


def _ask_with_blobs(
    kind: str, blobs: Mapping[str, npt.NDArray[Any] | None], **fields: object
) -> Operation[pb.ServerMessage]:
    """Uploads the arrays first, and frees them if anything is refused."""
    given = {
        name: array.reshape(-1).view("u1") for name, array in blobs.items() if array is not None
    }
    try:
        for number, (name, content) in enumerate(given.items(), 1):
            for offset in range(0, max(len(content), 1), _CHUNK_BYTES):
                data = content[offset : offset + _CHUNK_BYTES].tobytes()
                yield from _ask("upload", upload=number, offset=offset, data=data)
            fields[name] = {"upload": number}
        return (yield from _ask(kind, **fields))
    except Error:
        for number in range(1, len(given) + 1):
            yield from _ask("upload", upload=number)
        raise


def _create_terrain(terrain: Heightmap) -> Operation[str]:
    rows, columns = terrain.heights.shape
    reply = yield from _ask_with_blobs(
        "create_terrain",
        {"heights": terrain.heights, "material_map": terrain.material_map},
        columns=columns,
        rows=rows,
        cell_size=terrain.cell_size,
        friction=terrain.friction,
        materials=[{"value": v, "friction": f} for v, f in terrain.materials.items()],
    )
    return reply.terrain.id


def _describe(**definition: object) -> Operation[Shape]:
    reply = yield from _ask("describe_shape", shape=definition)
    return read_shape(reply.shape, definition)


def _collision(layers: int | None, meets: int | None) -> Mapping[str, object] | None:
    return None if layers is None and meets is None else {"layers": layers, "meets": meets}


class BodyOperations:
    def __init__(self, client: Any, world: int, body: int) -> None:
        self._client = client
        self._world_id = world
        self.id = body

    def __repr__(self) -> str:
        return f"<jounce body {self.id}>"

    def _control(
        self,
        throttle: float = 0.0,
        steer: float = 0.0,
        brake: float = 0.0,
        handbrake: float = 0.0,
        turbo: bool = False,
        jump: bool = False,
        self_right: bool = False,
        *,
        strafe: float = 0.0,
        boost: bool = False,
    ) -> Operation[None]:
        """Replaces all the controls, from the next tick until changed; a player's last 250 ms.

        Throttle and steer run from -1 to 1, positive steer to the driver's right; the brakes from
        0 to 1. `jump` and `self_right` are presses, which act once. A hover car also takes
        `strafe`, from -1 to 1; its `brake` is its air brakes, and `boost` is its name for `turbo`.
        """
        controls = {
            "throttle": throttle,
            "steer": steer,
            "brake": brake,
            "handbrake": float(handbrake),
            "turbo": bool(turbo or boost),
            "strafe": strafe,
            "jump": bool(jump),
            "self_right": bool(self_right),
        }
        bodies = [{"body": self.id, "controls": controls}]
        yield from _ask("set_controls", world=self._world_id, bodies=bodies)

    def _drive(self) -> Operation[Driver]:
        """Makes this the one vehicle that the connection drives by tick-stamped inputs."""
        client = self._client
        client._core.set_driver(None)
        world = (yield from _ask("drive", world=self._world_id, body=self.id)).world
        clock = Clock(client.server.tick_rate, world.tick, world.paused, time.monotonic())
        driver = Driver(self._world_id, self.id, clock, client._pump)
        client._core.set_driver(driver)
        return driver

    def _teleport(
        self,
        position: Numbers,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
    ) -> Operation[None]:
        """Puts the body somewhere else: at rest, and turned as it is, unless told otherwise."""
        yield from _ask(
            "teleport",
            world=self._world_id,
            body=self.id,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
        )

    def _set_owner(self, player: str | None) -> Operation[None]:
        """Gives the body to a player who has a seat in its world, or takes it away."""
        yield from _ask("set_owner", world=self._world_id, body=self.id, player=player)

    def _state(self) -> Operation[State]:
        """Reads the body from the device, at full precision."""
        reply = yield from _ask("get_states", world=self._world_id, bodies=[self.id])
        return read_state(reply.states.bodies[0])

    def _remove(self) -> Operation[None]:
        """Takes the body out of its world. Its id is never valid again."""
        yield from _ask("remove_body", world=self._world_id, body=self.id)


B = TypeVar("B", bound=BodyOperations)


def _ids(bodies: Iterable[BodyOperations | int]) -> list[int]:
    return [body.id if isinstance(body, BodyOperations) else int(body) for body in bodies]


class WorldOperations(Generic[B]):
    _body_class: type[B]

    def __init__(self, client: Any, info: pb.WorldInfo) -> None:
        self._client = client
        self.id = info.id
        self.name = info.name

    def __repr__(self) -> str:
        return f"<jounce world {self.name!r}>"

    def body(self, body_id: int) -> B:
        """A handle for an id, such as one from a snapshot. It is checked when it is used."""
        return self._body_class(self._client, self.id, body_id)

    def _info(self) -> Operation[WorldInfo]:
        """The world's tick, body count, bounds and terrain as they are now."""
        reply = yield from _ask("find_world", id=self.id)
        return read_world(reply.world)

    def _pause(self) -> Operation[None]:
        """Stops the world's clock. It then advances only by `step`."""
        yield from _ask("set_paused", world=self.id, paused=True)

    def _resume(self) -> Operation[None]:
        """Lets the world run in real time."""
        yield from _ask("set_paused", world=self.id, paused=False)

    def _step(self, ticks: int = 1) -> Operation[int]:
        """Advances a paused world as fast as the device allows, and returns its new tick."""
        reply = yield from _ask("step", world=self.id, ticks=ticks)
        return reply.world.tick

    def _destroy(self) -> Operation[None]:
        """Removes the world and its bodies, and ends its subscriptions."""
        yield from _ask("destroy_world", world=self.id)

    def _state_hash(self) -> Operation[int]:
        """A hash of the dynamic state, comparable on one device, driver and build."""
        reply = yield from _ask("hash_world", world=self.id)
        return reply.hash.hash

    def _define_vehicle(
        self,
        name: str,
        wheeled: Mapping[str, object] | None = None,
        *,
        hover: Mapping[str, object] | None = None,
    ) -> Operation[None]:
        """Names a model in this world, with the keys of a world file's `wheeled` or `hover`."""
        if wheeled is not None and hover is not None:
            raise Error(
                ErrorCode.INVALID_ARGUMENT, "hover: it cannot go together with `wheeled`", "hover"
            )
        yield from _ask("define_vehicle", world=self.id, name=name, wheeled=wheeled, hover=hover)

    def _control(self, /, bodies: Iterable[B | int], **controls: npt.ArrayLike) -> Operation[None]:
        """Replaces the controls of many vehicles. Each is one value, or one for each body."""
        ids = _ids(bodies)
        columns = [np.broadcast_to(values, len(ids)).tolist() for values in controls.values()]
        entries = [
            {"body": body, "controls": dict(zip(controls, row, strict=True))}
            for body, *row in zip(ids, *columns, strict=True)
        ]
        yield from _ask("set_controls", world=self.id, bodies=entries)

    def _add_field(self, field: Field | Mapping[str, object]) -> Operation[int]:
        """Adds a repulsion field, and returns its id."""
        given = field.definition if isinstance(field, Field) else field
        reply = yield from _ask("add_field", world=self.id, field=given)
        return reply.field_added.field

    def _move_field(
        self,
        field: int,
        position: Numbers | None = None,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
    ) -> Operation[None]:
        """Changes what is given. A field carries what rides on it only by its velocities."""
        yield from _ask(
            "move_field",
            world=self.id,
            field=field,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
        )

    def _remove_field(self, field: int) -> Operation[None]:
        """Takes a field out of the world. Its id is never valid again."""
        yield from _ask("remove_field", world=self.id, field=field)

    def _query_fields(self, points: npt.ArrayLike) -> Operation[FieldSamples]:
        """What the fields do at each of some points; each 16,384 of them come from one tick."""
        rows = np.ascontiguousarray(points, "<f8")
        if rows.size > 0 and rows.shape[-1] != 3:
            raise Error(
                ErrorCode.INVALID_ARGUMENT,
                f"points: expected rows of 3, not an array of {rows.shape}",
                "points",
            )
        rows = rows.reshape(-1, 3)
        batch = int(self._client.server.limits["max_query_points"])
        packed = b""
        for first in range(0, len(rows), batch):
            reply = yield from _ask(
                "query_fields", world=self.id, points=rows[first : first + batch].tobytes()
            )
            packed += reply.field_samples.samples
        return read_samples(packed)

    def _set_viewers(self, points: Iterable[Numbers]) -> Operation[int]:
        """Replaces the points that the level of detail is measured from. Returns the tick."""
        reply = yield from _ask("set_viewers", world=self.id, points=points)
        return reply.world.tick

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
    ) -> Operation[B]:
        """Adds a vehicle. With `on_ground` it stands on the terrain, whatever position's y is.

        Two bodies collide if each has a bit in `layers` (1) that the other has in `meets` (all 16).
        """
        reply = yield from _ask(
            "spawn_vehicle",
            world=self.id,
            model=model,
            position=position,
            orientation=orientation,
            velocity=velocity,
            angular_velocity=angular_velocity,
            on_ground=bool(on_ground),
            collision=_collision(layers, meets),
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
        scale: float = 1.0,
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        on_ground: bool = False,
        layers: int | None = None,
        meets: int | None = None,
    ) -> Operation[B]:
        """Adds a prop, with the shape's own origin at `position`.

        Without `mass` it weighs 1000 kg/m^3. The dampings are in 1/s. The last three parameters
        are as for `spawn_vehicle`.
        """
        reply = yield from _ask(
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
            static=bool(static),
            scale=scale,
            linear_damping=linear_damping,
            angular_damping=angular_damping,
            on_ground=bool(on_ground),
            collision=_collision(layers, meets),
        )
        return self.body(reply.spawned.body)

    def _states(self, bodies: Iterable[B | int]) -> Operation[list[State]]:
        """Reads many bodies at full precision; each 1,024 of them come from one tick."""
        ids = _ids(bodies)
        batch = int(self._client.server.limits["max_state_bodies"])
        states = []
        for first in range(0, len(ids), batch):
            reply = yield from _ask("get_states", world=self.id, bodies=ids[first : first + batch])
            states += [read_state(state) for state in reply.states.bodies]
        return states

    def _players(self) -> Operation[list[Player]]:
        """Those who have a seat in the world, connected or within their grace period."""
        reply = yield from _ask("list_players", world=self.id)
        return [Player(p.name, p.connected, tuple(p.bodies)) for p in reply.players.players]

    def _looks(self, looks: Iterable[int]) -> Operation[dict[int, Look]]:
        """Describes the `looks` of a snapshot's bodies. A number never changes its meaning."""
        numbers = sorted(set(map(int, looks)))
        found: dict[int, Look] = {}
        for first in range(0, len(numbers), _LOOKS_AT_ONCE):
            some = numbers[first : first + _LOOKS_AT_ONCE]
            reply = yield from _ask("get_looks", world=self.id, looks=some)
            found |= {look.look: read_look(look) for look in reply.looks.looks}
        return found

    def _scene(self) -> Operation[Scene]:
        """Describes the world's fields."""
        reply = yield from _ask("get_scene", world=self.id)
        return read_scene(reply.scene)

    def _start_fetching(self, asset: Asset, budget_kbit: float) -> Operation[None]:
        yield from _ask(
            "fetch_asset",
            world=self.id,
            asset=asset.id,
            first_chunk=self._client._core.open_fetch(asset),
            budget_bits_per_second=round(budget_kbit * 1000),
        )

    def _set_view(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: B | int | None = None,
        point: Numbers | None = None,
        range: float = 0,
        position_steps: int = 0,
    ) -> Operation[None]:
        """Replaces the settings of `snapshots` while that is being iterated."""
        if self.id not in self._client._core.feeds:
            raise Error(ErrorCode.WRONG_STATE, "the world's snapshots are not being iterated")
        if follow is not None and point is not None:
            message = "point: it cannot go together with `follow`"
            raise Error(ErrorCode.INVALID_ARGUMENT, message, "point")
        yield from _ask(
            "subscribe",
            world=self.id,
            rate=rate,
            budget_bits_per_second=round(budget_kbit * 1000),
            follow=follow.id if isinstance(follow, BodyOperations) else follow,
            point=point,
            range=range,
            position_steps=position_steps,
        )


W = TypeVar("W", bound=WorldOperations[Any])


class ClientOperations(Generic[W]):
    _world_class: type[W]
    server: ServerInfo
    seat: Seat

    def __init__(self, core: Core) -> None:
        self._core = core

    @property
    def uses_udp(self) -> bool:
        """Whether the UDP lane is carrying inputs and snapshots at this moment."""
        return self._core.link.lane_is_up(time.monotonic())

    def _greet(self, token: str | None, ticket: str | None, udp: bool) -> Operation[None]:
        reply = yield from _ask(
            "hello",
            protocol_version=PROTOCOL_VERSION,
            token=token and token.strip(),
            resume_ticket=ticket,
            wants_lane=udp,
        )
        self.server, self.seat = read_welcome(reply.welcome), read_seat(reply.welcome)

    def _has_seat(self) -> bool:
        return self._core.failure is None and hasattr(self, "seat") and self.seat.ticket != ""

    def _leave(self) -> Operation[None]:
        yield from _ask("leave")

    def _status(self) -> Operation[ServerStatus]:
        """The server's counts and tick times."""
        reply = yield from _ask("get_status")
        return read_status(reply.status)

    def _world(self, name: str) -> Operation[W]:
        """Finds a world."""
        reply = yield from _ask("find_world", name=name)
        return self._world_class(self, reply.world)

    def _worlds(self) -> Operation[list[WorldInfo]]:
        """Describes every world."""
        reply = yield from _ask("list_worlds")
        return [read_world(world) for world in reply.worlds.worlds]

    def _start_voxelizing(self, mesh: Mesh, resolution: int, particles: int) -> Operation[int]:
        limit = int(self.server.limits["max_mesh_triangles"])
        if len(mesh.triangles) > limit:
            message = f"triangles: {len(mesh.triangles)} are over the limit of {limit}"
            raise Error(ErrorCode.TOO_LARGE, message, "triangles")
        reply = yield from _ask_with_blobs(
            "voxelize",
            {"vertices": mesh.vertices, "triangles": mesh.triangles},
            resolution=resolution,
            particles=particles,
            offset=mesh.offset,
        )
        return reply.job_started.job

    def _box(self, size: Numbers | float) -> Operation[Shape]:
        """An exact box about the origin. `size` is its full extent."""
        return _describe(box=tuple(size) if isinstance(size, Iterable) else (size,) * 3)

    def _sphere(self, radius: float) -> Operation[Shape]:
        """An exact sphere about the origin."""
        return _describe(sphere={"radius": radius})

    def _capsule(self, radius: float, height: float) -> Operation[Shape]:
        """An exact capsule about the origin, along Y. `height` is from tip to tip."""
        return _describe(capsule={"radius": radius, "height": height})

    def _release(self, shape: Shape) -> Operation[None]:
        """Lets the server free a mesh once no body uses it. Closing releases all of them."""
        if shape.id:
            yield from _ask("release_shape", shape=shape.id)

    def _create_world(
        self,
        name: str,
        terrain: Heightmap | str | None = None,
        gravity: Numbers = (0, -9.81, 0),
        paused: bool = False,
        *,
        terrain_origin: Numbers | None = None,
        bounds: tuple[Numbers, Numbers] | None = None,
        start_tick: int = 0,
        sleeping: bool = True,
        detail_distance: float = 0.0,
    ) -> Operation[W]:
        """Makes a world, which outlives this connection.

        `terrain` is a Heightmap, or the id of another world's terrain, which saves sending it.
        A body that leaves `bounds`, given as (min, max), is removed. With `sleeping`, bodies at
        rest stop being simulated until something disturbs them. Hover cars further than a
        `detail_distance` from every viewer take less work.
        """
        uploaded = None
        if isinstance(terrain, Heightmap):
            terrain = uploaded = yield from _create_terrain(terrain)
        refusal = None
        try:
            reply = yield from _ask(
                "create_world",
                name=name,
                terrain=terrain,
                gravity=gravity,
                paused=bool(paused),
                terrain_origin=terrain_origin,
                bounds=None if bounds is None else {"min": bounds[0], "max": bounds[1]},
                start_tick=start_tick,
                never_sleep=not sleeping,
                detail_distance=detail_distance,
            )
        except Error as error:
            refusal = error
        if uploaded is not None:
            yield from _ask("release_terrain", terrain=uploaded)
        if refusal is not None:
            raise refusal
        return self._world_class(self, reply.world)
