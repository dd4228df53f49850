"""Queues in which events and relayed messages wait until they are read."""

from collections import deque
from typing import Generic, NamedTuple, TypeVar

from jounce._errors import Error, ErrorCode
from jounce._types.events import Event, read_event
from jounce.v1 import event_pb2

T = TypeVar("T")

# A player may never read its messages, so beyond this count the oldest are dropped.
_MAX_UNREAD_MESSAGES = 65536
_MAX_UNREAD_EVENTS = 262144


class Relayed(NamedTuple):
    """A message that logic has sent to this player."""

    number: int
    """Messages are numbered from 1 for each seat, so a gap shows that some were no longer kept."""
    tick: int
    data: bytes


class Inbox(Generic[T]):
    def __init__(self, capacity: int | None = None) -> None:
        self.unread: deque[T] = deque(maxlen=capacity)
        self.ended = False
        self.overflow: Error | None = None

    @property
    def must_wait(self) -> bool:
        return not (self.unread or self.ended or self.overflow)

    def check(self) -> None:
        """Raises an overflow error, but only after everything from before it has been read."""
        if self.overflow is not None and not self.unread:
            raise self.overflow.with_traceback(None)

    def take(self) -> list[T]:
        self.check()
        taken = list(self.unread)
        self.unread.clear()
        return taken


class EventInbox(Inbox[Event]):
    def __init__(self, world: int, following: event_pb2.Following) -> None:
        super().__init__()
        self.world = world
        self.first = following.first
        self.missed = following.missed
        self.journal = following.journal

    def close(self) -> None:
        self.unread.clear()
        self.ended, self.overflow = True, None

    def add(self, message: event_pb2.Event) -> None:
        if len(self.unread) >= _MAX_UNREAD_EVENTS:
            self.overflow = Error(
                ErrorCode.TOO_SLOW,
                f"unread events reached the limit of {_MAX_UNREAD_EVENTS}; "
                f"follow again from {message.number}",
            )
            return
        if (event := read_event(message)) is not None:
            self.unread.append(event)
        self.ended = self.ended or message.HasField("world_destroyed")


class RelayInbox(Inbox[Relayed]):
    """A seat's relayed messages. Successive clients that resume the seat share one inbox."""

    def __init__(self) -> None:
        super().__init__(_MAX_UNREAD_MESSAGES)
        self.last = 0

    def skip_to(self, number: int) -> None:
        self.last = max(self.last, number)

    def add(self, message: event_pb2.Relayed) -> None:
        if message.number > self.last:
            self.last = message.number
            self.unread.append(Relayed(message.number, message.tick, message.data))


class Ticket(str):
    """A resume ticket that carries its seat's inbox to the next client."""

    inbox: RelayInbox
