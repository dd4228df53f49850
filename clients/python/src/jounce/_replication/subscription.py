"""Tracks a subscription's sequence numbers: which snapshots to apply, and which to acknowledge."""

from jounce.v1 import event_pb2, stream_pb2
from jounce.v1 import protocol_pb2 as pb

_ACK_BITS = 32


class Subscription:
    def __init__(self) -> None:
        self.settings = stream_pb2.Subscribed()
        self.is_lossy = False
        self.ended = False
        self.sequence = 0
        self.missing = 0
        self.unacknowledged = 0

    def configure(self, settings: stream_pb2.Subscribed, welcome: pb.Welcome) -> None:
        if settings.subscription != self.settings.subscription:
            self.sequence = self.missing = self.unacknowledged = 0
        self.settings, self.is_lossy = settings, settings.history > 1

    def receive(self, snapshot: stream_pb2.Snapshot, now: float) -> bool:
        """Applies a snapshot if it is the newest so far, and returns whether it was."""
        ahead = min(snapshot.sequence - self.sequence, _ACK_BITS + 1)
        if ahead <= 0:
            return False
        self.apply(snapshot, now)
        self.missing = (self.missing << ahead | (1 << ahead - 1) - 1) & (1 << _ACK_BITS) - 1
        self.sequence = snapshot.sequence
        self.unacknowledged += 1
        return True

    def apply(self, snapshot: stream_pb2.Snapshot, now: float) -> None:
        """Does nothing. Subclasses override this to decode the snapshot."""

    def on_event(self, event: event_pb2.Event) -> None:
        self.ended = self.ended or event.HasField("world_destroyed")
