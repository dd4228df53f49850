"""The operations on a world as a whole: its clock, fields, relayed messages and subscriptions."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy.typing as npt

from jounce._errors import Error, ErrorCode, invalid_argument
from jounce._inboxes import EventInbox
from jounce._operations.arrays import read_rows
from jounce._operations.bodies import B
from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.handles import Id
from jounce._operations.joints import J, T
from jounce._operations.players import PlayersMixin
from jounce._operations.queries import QueriesMixin
from jounce._operations.ragdolls import RagdollsMixin
from jounce._operations.scene import SceneMixin
from jounce._types.fields import Field, FieldSamples, read_samples
from jounce._types.values import WorldInfo, read_world
from jounce.v1 import world_pb2


class WorldOperations(QueriesMixin[B], RagdollsMixin[B, J, T], PlayersMixin, SceneMixin):
    def __init__(self, client: Any, info: world_pb2.WorldInfo) -> None:
        self._client = client
        self.id = info.id
        self.name = info.name

    def __repr__(self) -> str:
        return f"<jounce world {self.name!r}>"

    def _info(self) -> Operation[WorldInfo]:
        """Returns the world's current tick, body count, bounds and terrain."""
        reply = yield from call("find_world", id=self.id)
        return read_world(reply.world)

    def _pause(self) -> Operation[None]:
        """Stops the world's clock. It then advances only by `step`."""
        yield from call("set_paused", world=self.id, paused=True)

    def _resume(self) -> Operation[None]:
        """Lets the world run in real time."""
        yield from call("set_paused", world=self.id, paused=False)

    def _start_recording(self) -> Operation[str]:
        """Starts recording from the current state, and returns the file's name on the server.

        If the world is already being recorded, that recording continues.
        """
        reply = yield from call("set_recording", world=self.id, record=True)
        return reply.world.recording

    def _stop_recording(self) -> Operation[None]:
        """Ends the world's recording, if it has one."""
        yield from call("set_recording", world=self.id, record=False)

    def _step(self, ticks: int = 1) -> Operation[int]:
        """Advances a paused world as fast as the device allows, and returns its new tick."""
        reply = yield from call("step", world=self.id, ticks=ticks)
        return reply.world.tick

    def _reset(self, everything: bool = False) -> Operation[None]:
        """Removes the moving bodies, joints, scheduled batches and terrain edits, for a new match.

        With `everything`, static bodies, triggers and fields are removed too. The players stay.
        """
        yield from call("reset_world", world=self.id, everything=bool(everything))

    def _destroy(self) -> Operation[None]:
        """Removes the world and its bodies, and ends its subscriptions."""
        yield from call("destroy_world", world=self.id)

    def _state_hash(self) -> Operation[int]:
        """Returns a hash of the dynamic state, comparable on the same device, driver and build."""
        reply = yield from call("hash_world", world=self.id)
        return reply.hash.hash

    def _add_field(self, field: Field | Mapping[str, object]) -> Operation[int]:
        """Adds a repulsion field, and returns its id."""
        given = field.definition if isinstance(field, Field) else field
        reply = yield from call("add_field", world=self.id, field=given)
        return reply.field_added.field

    def _move_field(
        self,
        field: int,
        position: Numbers | None = None,
        orientation: Numbers | None = None,
        velocity: Numbers | None = None,
        angular_velocity: Numbers | None = None,
    ) -> Operation[None]:
        """Changes the values given. Riders are carried along only by the field's velocities."""
        yield from call(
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
        yield from call("remove_field", world=self.id, field=field)

    def _query_fields(self, points: npt.ArrayLike) -> Operation[FieldSamples]:
        """Samples the fields at each point. Each group of 16,384 comes from one tick."""
        rows = read_rows("points", points, 3)
        batch = int(self._client.server.limits["max_query_points"])
        packed = b""
        for first in range(0, len(rows), batch):
            reply = yield from call(
                "query_fields", world=self.id, points=rows[first : first + batch].tobytes()
            )
            packed += reply.field_samples.samples
        return read_samples(packed)

    def _set_viewers(self, points: Iterable[Numbers]) -> Operation[int]:
        """Replaces the points that the level of detail is measured from. Returns the tick."""
        reply = yield from call("set_viewers", world=self.id, points=points)
        return reply.world.tick

    def _send(
        self, data: bytes | str, players: Iterable[str] | str | None = None
    ) -> Operation[None]:
        """Relays up to 8,192 bytes: from a player to logic, or from logic to `players` or to all.

        Text is sent as UTF-8.
        """
        names = [players] if isinstance(players, str) else None if players is None else [*players]
        if not isinstance(data, str | bytes | bytearray | memoryview):
            raise invalid_argument("data", f"expected bytes or text, not {data!r}")
        # The server takes an empty list to mean everyone.
        if names != []:
            content = data.encode() if isinstance(data, str) else bytes(data)
            yield from call("relay", world=self.id, data=content, players=names)

    def _follow_events(self, first: int, journal: int) -> Operation[EventInbox]:
        yield from call("follow_events", world=self.id, first=first, journal=journal)
        inbox: EventInbox = self._client._core.following[self.id]
        return inbox

    def _set_view(
        self,
        rate: int = 0,
        *,
        budget_kbit: float = 0,
        follow: Id | None = None,
        point: Numbers | None = None,
        range: float = 0,
        position_steps: int = 0,
    ) -> Operation[None]:
        """Replaces the settings of `snapshots` while that is being iterated."""
        if self.id not in self._client._core.subscriptions:
            raise Error(ErrorCode.WRONG_STATE, "the world's snapshots are not being iterated")
        if follow is not None and point is not None:
            message = "point: it cannot go together with `follow`"
            raise Error(ErrorCode.INVALID_ARGUMENT, message, "point")
        yield from call(
            "subscribe",
            world=self.id,
            rate=rate,
            budget_bits_per_second=round(budget_kbit * 1000),
            follow=self._id_of(follow, "follow"),
            point=point,
            range=range,
            position_steps=position_steps,
        )
