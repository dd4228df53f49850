"""The client's copy of a world, built from its snapshots and events."""

from jounce._replication.body_table import BodyTable
from jounce._replication.subscription import Subscription
from jounce._types.events import REMOVAL_REASONS
from jounce._types.snapshot import OwnState, Removal, Snapshot, read_own
from jounce.v1 import event_pb2, stream_pb2
from jounce.v1 import protocol_pb2 as pb

_MAX_BUDGETED_HANDLES = 8192
_NO_BODIES = BodyTable(1, 1, 1, 0).read()


class MirrorReader:
    """What one `World.snapshots` iterator has read from a mirror, and has yet to read."""

    def __init__(self) -> None:
        self.fresh = False
        self.removed: list[Removal] = []
        self.bodies = _NO_BODIES


class Mirror(Subscription):
    table: BodyTable

    def __init__(self) -> None:
        super().__init__()
        self.readers: list[MirrorReader] = []
        self._parts: list[stream_pb2.Snapshot] = []
        self._removed: list[Removal] = []
        self._own: OwnState | None = None
        self._published: tuple[int, ...] | None = None
        self._has_changed = False
        self._starts_tick, self._part_tick = True, 0

    def configure(self, settings: stream_pb2.Subscribed, welcome: pb.Welcome) -> None:
        if settings.subscription != self.settings.subscription:
            max_handles = 2 * welcome.limits.max_bodies + _MAX_BUDGETED_HANDLES
            self.table = BodyTable(
                settings.history, settings.position_steps, welcome.tick_rate, max_handles
            )
            self._parts = []
        super().configure(settings, welcome)
        self._tick_rate = welcome.tick_rate
        self._has_events = welcome.role == pb.ROLE_LOGIC
        self._published = None
        for reader in self.readers:
            reader.fresh = False

    def on_event(self, event: event_pb2.Event) -> None:
        super().on_event(event)
        reason = REMOVAL_REASONS.get(event.bodies_removed.reason, "unspecified")
        self._removed += [Removal(body, reason, event.tick) for body in event.bodies_removed.bodies]

    def apply(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        self._parts.append(snapshot)
        # If no message can be lost, wait for all parts, so that a reader never sees part of a tick.
        if snapshot.more and not self.is_lossy:
            return
        for part in self._parts:
            self._apply_part(part)
        self._parts = []
        self._received = now
        self._latest = (snapshot.tick, snapshot.body_count, snapshot.scene_version)
        if snapshot.more or not (
            self._has_changed or self._removed or self._latest != self._published
        ):
            return
        for reader in self.readers:
            reader.fresh = True
            reader.removed += self._removed
        self._removed, self._published, self._has_changed = [], self._latest, False

    def _apply_part(self, part: stream_pb2.Snapshot) -> None:
        removed = self.table.apply(part)
        if not self._has_events:
            self._removed += [Removal(body, "unspecified", part.tick) for body in removed]
        own = read_own(part.own) if part.HasField("own") else None
        if own is not None or self._starts_tick or part.tick != self._part_tick:
            self._has_changed |= (own and own.body) != (self._own and self._own.body)
            self._own = own
        self._starts_tick, self._part_tick = not part.more, part.tick
        self._has_changed |= bool(part.update_count or part.arrivals.bodies or part.left)

    def read(self, reader: MirrorReader) -> Snapshot:
        tick, body_count, scene_version = self._latest
        before, removed = reader.bodies, tuple(reader.removed)
        reader.bodies, reader.removed, reader.fresh = self.table.read(), [], False
        return Snapshot(
            tick,
            reader.bodies,
            body_count,
            removed,
            self._own,
            scene_version,
            self._tick_rate,
            self._received,
            before,
        )
