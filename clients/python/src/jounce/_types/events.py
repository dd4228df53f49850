"""The events that `World.events` yields."""

from dataclasses import dataclass, field

from jounce._errors import Error, read_error
from jounce._types.values import Part, Vec3, read_vector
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
    """The base class of all events."""

    number: int
    """Events are numbered from 1 in each world."""
    tick: int


@dataclass(frozen=True)
class Contact(Event):
    """A body hit something with an impulse above the contact threshold."""

    body: int
    other: int
    """The other body, or 0 for the terrain or a field."""
    tag: int
    other_tag: int
    point: Vec3
    normal: Vec3
    """Points from `other` towards `body`."""
    impulse: Vec3
    """The impulse on `body` over the step, in N s. `other` received the opposite."""
    part: Part = field(default_factory=Part)
    """Where on `body` the two pressed deepest."""
    other_part: Part = field(default_factory=Part)


@dataclass(frozen=True)
class Crossing(Event):
    """A body entered or left a trigger."""

    trigger: int
    body: int
    trigger_tag: int
    tag: int
    entered: bool
    """True if the body entered, and False if it left."""
    fraction: float
    """When the crossing happened, as a fraction of the step that ended at `tick`."""

    @property
    def time(self) -> float:
        """When the crossing happened, in ticks."""
        return self.tick - 1 + self.fraction


@dataclass(frozen=True)
class JointBroken(Event):
    """A joint broke, because its load exceeded its `break_force` or `break_torque`."""

    joint: int
    body: int
    other: int
    """The other body, or 0 if the joint was attached to the world."""
    tag: int
    point: Vec3


@dataclass(frozen=True)
class BodiesRemoved(Event):
    """Bodies were removed from the world."""

    bodies: tuple[int, ...]
    reason: str
    """"requested", "out_of_bounds", "not_finite" or "expired"."""
    tags: tuple[int, ...]


@dataclass(frozen=True)
class PlayerChanged(Event):
    """A player's presence in the world changed."""

    player: str
    presence: str
    """"joined", "dropped", "resumed", "left" or "kicked"."""


@dataclass(frozen=True)
class PlayerMessage(Event):
    """A player sent a message to logic with `World.send`."""

    player: str
    data: bytes


@dataclass(frozen=True)
class BatchOutcome(Event):
    """A batch that was scheduled for a later tick has been applied or refused."""

    batch: int
    """The `number` of the batch's BatchResult."""
    bodies: tuple[int, ...]
    joints: tuple[int, ...]
    triggers: tuple[int, ...]
    error: Error | None
    """Why the batch was refused, or None if it was applied."""


@dataclass(frozen=True)
class ReportsDropped(Event):
    """An error: a step made more crossings than a world may report, so none were reported."""

    count: int
    message: str = ""
    """Names the limit that was reached."""


@dataclass(frozen=True)
class PairsDropped(Event):
    """An error: the step needed more memory for contacts than a world may have."""

    count: int
    """The increase of the world's `dropped_pairs`."""
    message: str
    """Says what was left out, and names the limit."""


@dataclass(frozen=True)
class WorldReset(Event):
    """The world was reset by `World.reset`."""

    everything: bool


@dataclass(frozen=True)
class WorldDestroyed(Event):
    """The world was destroyed. This is its last event."""


def _read_part(part: event_pb2.Part) -> Part:
    kind = part.WhichOneof("kind")
    return Part(**{kind: getattr(part, kind)}, tag=part.tag) if kind else Part()


def read_event(event: event_pb2.Event) -> Event | None:
    """Returns None for a kind of event that this client does not know."""
    head = (event.number, event.tick)
    match event.WhichOneof("kind"):
        case "contact":
            contact = event.contact
            point, normal, impulse = map(
                read_vector, (contact.point, contact.normal, contact.impulse)
            )
            return Contact(
                *head,
                contact.body,
                contact.other,
                contact.tag,
                contact.other_tag,
                point,
                normal,
                impulse,
                _read_part(contact.part),
                _read_part(contact.other_part),
            )
        case "crossing":
            crossing = event.crossing
            return Crossing(
                *head,
                crossing.trigger,
                crossing.body,
                crossing.trigger_tag,
                crossing.tag,
                crossing.entered,
                crossing.fraction,
            )
        case "joint_broken":
            joint = event.joint_broken
            point = read_vector(joint.point)
            return JointBroken(*head, joint.joint, joint.body, joint.other, joint.tag, point)
        case "bodies_removed":
            removed = event.bodies_removed
            reason = REMOVAL_REASONS.get(removed.reason, "unspecified")
            return BodiesRemoved(*head, tuple(removed.bodies), reason, tuple(removed.tags))
        case "player_changed":
            presence = _PRESENCES.get(event.player_changed.presence, "unspecified")
            return PlayerChanged(*head, event.player_changed.player, presence)
        case "player_message":
            return PlayerMessage(*head, event.player_message.player, event.player_message.data)
        case "batch":
            outcome = event.batch
            error = read_error(outcome.error) if outcome.HasField("error") else None
            ids = (tuple(outcome.bodies), tuple(outcome.joints), tuple(outcome.triggers))
            return BatchOutcome(*head, outcome.number, *ids, error)
        case "reports_dropped":
            return ReportsDropped(*head, event.reports_dropped.count, event.reports_dropped.message)
        case "pairs_dropped":
            return PairsDropped(*head, event.pairs_dropped.count, event.pairs_dropped.message)
        case "world_reset":
            return WorldReset(*head, event.world_reset.everything)
        case "world_destroyed":
            return WorldDestroyed(*head)
    return None
