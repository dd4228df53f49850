"""What happens in a world, as `World.events` gives it."""

from dataclasses import dataclass

from jounce._errors import Error, read_error
from jounce._values import Vec3, read_vector
from jounce.v1 import event_pb2

REMOVAL_REASONS = {
    number: name.removeprefix("REMOVAL_REASON_").lower()
    for name, number in event_pb2.RemovalReason.items()
}
_PRESENCES = {
    number: name.removeprefix("PRESENCE_").lower() for name, number in event_pb2.Presence.items()
}


@dataclass(frozen=True)
class Event:
    number: int
    """Counted from 1 in each world."""
    tick: int


@dataclass(frozen=True)
class Contact(Event):
    body: int
    other: int
    """0 for the terrain or a field."""
    tag: int
    other_tag: int
    point: Vec3
    normal: Vec3
    """From `other` towards `body`."""
    impulse: Vec3
    """N s that `body` got over the step. `other` got the opposite."""


@dataclass(frozen=True)
class Crossing(Event):
    trigger: int
    body: int
    trigger_tag: int
    tag: int
    entered: bool
    """Otherwise it has left."""
    fraction: float
    """Of the step that ended at `tick`."""

    @property
    def time(self) -> float:
        """In ticks."""
        return self.tick - 1 + self.fraction


@dataclass(frozen=True)
class JointBroken(Event):
    joint: int
    body: int
    other: int
    """0 for the world itself."""
    tag: int
    point: Vec3


@dataclass(frozen=True)
class BodiesRemoved(Event):
    bodies: tuple[int, ...]
    reason: str
    """"requested", "out_of_bounds", "not_finite" or "expired"."""
    tags: tuple[int, ...]


@dataclass(frozen=True)
class PlayerChanged(Event):
    player: str
    presence: str
    """"joined", "dropped", "resumed", "left" or "kicked"."""


@dataclass(frozen=True)
class PlayerMessage(Event):
    player: str
    data: bytes


@dataclass(frozen=True)
class BatchOutcome(Event):
    """The tick of a batch that had to wait has come."""

    batch: int
    """The `number` of its BatchResult."""
    bodies: tuple[int, ...]
    joints: tuple[int, ...]
    triggers: tuple[int, ...]
    error: Error | None
    """Why it was refused."""


@dataclass(frozen=True)
class ReportsDropped(Event):
    """An error: the step made more crossings than a world may report, so it reports none."""

    count: int
    message: str = ""
    """It names the limit."""


@dataclass(frozen=True)
class PairsDropped(Event):
    """An error: the step needed more memory for contacts than a world may have."""

    count: int
    """What the world's `dropped_pairs` has grown by."""
    message: str
    """It says what was left out, and names the limit."""


@dataclass(frozen=True)
class WorldReset(Event):
    everything: bool


@dataclass(frozen=True)
class WorldDestroyed(Event):
    """It is the last."""


def read_event(event: event_pb2.Event) -> Event | None:
    """None for a kind that this client does not know."""
    head = (event.number, event.tick)
    match event.WhichOneof("kind"):
        case "contact":
            hit = event.contact
            vectors = map(read_vector, (hit.point, hit.normal, hit.impulse))
            return Contact(*head, hit.body, hit.other, hit.tag, hit.other_tag, *vectors)
        case "crossing":
            it = event.crossing
            return Crossing(
                *head, it.trigger, it.body, it.trigger_tag, it.tag, it.entered, it.fraction
            )
        case "joint_broken":
            joint = event.joint_broken
            point = read_vector(joint.point)
            return JointBroken(*head, joint.joint, joint.body, joint.other, joint.tag, point)
        case "bodies_removed":
            gone = event.bodies_removed
            reason = REMOVAL_REASONS.get(gone.reason, "unspecified")
            return BodiesRemoved(*head, tuple(gone.bodies), reason, tuple(gone.tags))
        case "player_changed":
            presence = _PRESENCES.get(event.player_changed.presence, "unspecified")
            return PlayerChanged(*head, event.player_changed.player, presence)
        case "player_message":
            return PlayerMessage(*head, event.player_message.player, event.player_message.data)
        case "batch":
            made = event.batch
            error = read_error(made.error) if made.HasField("error") else None
            ids = (tuple(made.bodies), tuple(made.joints), tuple(made.triggers))
            return BatchOutcome(*head, made.number, *ids, error)
        case "reports_dropped":
            return ReportsDropped(*head, event.reports_dropped.count, event.reports_dropped.message)
        case "pairs_dropped":
            return PairsDropped(*head, event.pairs_dropped.count, event.pairs_dropped.message)
        case "world_reset":
            return WorldReset(*head, event.world_reset.everything)
        case "world_destroyed":
            return WorldDestroyed(*head)
    return None
