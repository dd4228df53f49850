"""A world as a whole: its clock, fields, relay and subscriptions."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy.typing as npt

from jounce._arrays import read_rows
from jounce._errors import Error, ErrorCode, refusal
from jounce._fields import Field, FieldSamples, read_samples
from jounce._inboxes import EventInbox
from jounce._operations.asking import Numbers, Operation, ask
from jounce._operations.bodies import B
from jounce._operations.handles import Id
from jounce._operations.joints import J, JointsPart, T
from jounce._operations.players import PlayersPart
from jounce._operations.queries import QueriesPart
from jounce._operations.scenery import SceneryPart
from jounce._values import WorldInfo, read_world
from jounce.v1 import world_pb2


class WorldOperations(QueriesPart[B], JointsPart[J, T], PlayersPart, SceneryPart):
    def __init__(self, client: Any, info: world_pb2.WorldInfo) -> None:
        self._client = client
        self.id = info.id
        self.name = info.name

    def __repr__(self) -> str:
        return f"<jounce world {self.name!r}>"

    def _info(self) -> Operation[WorldInfo]:
        """The world's tick, body count, bounds and terrain as they are now."""
        reply = yield from ask("find_world", id=self.id)
        return read_world(reply.world)

    def _pause(self) -> Operation[None]:
        """Stops the world's clock. It then advances only by `step`."""
        yield from ask("set_paused", world=self.id, paused=True)

    def _resume(self) -> Operation[None]:
        """Lets the world run in real time."""
        yield from ask("set_paused", world=self.id, paused=False)

    def _start_recording(self) -> Operation[str]:
        """Records the world from its present state on, and returns the file's name on the server.

        If it is being recorded already, that goes on.
        """
        reply = yield from ask("set_recording", world=self.id, record=True)
        return reply.world.recording

    def _stop_recording(self) -> Operation[None]:
        """Ends the world's recording, if it has one."""
        yield from ask("set_recording", world=self.id, record=False)

    def _step(self, ticks: int = 1) -> Operation[int]:
        """Advances a paused world as fast as the device allows, and returns its new tick."""
        reply = yield from ask("step", world=self.id, ticks=ticks)
        return reply.world.tick

    def _reset(self, everything: bool = False) -> Operation[None]:
        """Removes the moving bodies, joints, waiting batches and terrain edits, for the next match.

        With `everything`, static bodies, triggers and fields go too. The players stay.
        """
        yield from ask("reset_world", world=self.id, everything=bool(everything))

    def _destroy(self) -> Operation[None]:
        """Removes the world and its bodies, and ends its subscriptions."""
        yield from ask("destroy_world", world=self.id)

    def _state_hash(self) -> Operation[int]:
        """A hash of the dynamic state, comparable on one device, driver and build."""
        reply = yield from ask("hash_world", world=self.id)
        return reply.hash.hash

    def _add_field(self, field: Field | Mapping[str, object]) -> Operation[int]:
        """Adds a repulsion field, and returns its id."""
        given = field.definition if isinstance(field, Field) else field
        reply = yield from ask("add_field", world=self.id, field=given)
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
        yield from ask(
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
        yield from ask("remove_field", world=self.id, field=field)

    def _query_fields(self, points: npt.ArrayLike) -> Operation[FieldSamples]:
        """What the fields do at each of some points; each 16,384 of them come from one tick."""
        rows = read_rows("points", points, 3)
        batch = int(self._client.server.limits["max_query_points"])
        packed = b""
        for first in range(0, len(rows), batch):
            reply = yield from ask(
                "query_fields", world=self.id, points=rows[first : first + batch].tobytes()
            )
            packed += reply.field_samples.samples
        return read_samples(packed)

    def _set_viewers(self, points: Iterable[Numbers]) -> Operation[int]:
        """Replaces the points that the level of detail is measured from. Returns the tick."""
        reply = yield from ask("set_viewers", world=self.id, points=points)
        return reply.world.tick

    def _send(
        self, data: bytes | str, players: Iterable[str] | str | None = None
    ) -> Operation[None]:
        """Relays up to 8,192 bytes: a player's to logic, and logic's to `players` or to all.

        Text goes as UTF-8.
        """
        names = [players] if isinstance(players, str) else None if players is None else [*players]
        if not isinstance(data, str | bytes | bytearray | memoryview):
            raise refusal("data", f"expected bytes or text, not {data!r}")
        # To the server an empty list means everyone.
        if names != []:
            content = data.encode() if isinstance(data, str) else bytes(data)
            yield from ask("relay", world=self.id, data=content, players=names)

    def _follow_events(self, first: int, journal: int) -> Operation[EventInbox]:
        yield from ask("follow_events", world=self.id, first=first, journal=journal)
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
        if self.id not in self._client._core.feeds:
            raise Error(ErrorCode.WRONG_STATE, "the world's snapshots are not being iterated")
        if follow is not None and point is not None:
            message = "point: it cannot go together with `follow`"
            raise Error(ErrorCode.INVALID_ARGUMENT, message, "point")
        yield from ask(
            "subscribe",
            world=self.id,
            rate=rate,
            budget_bits_per_second=round(budget_kbit * 1000),
            follow=self._id_of(follow, "follow"),
            point=point,
            range=range,
            position_steps=position_steps,
        )
