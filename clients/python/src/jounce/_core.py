"""The state of one connection, with no I/O: the blocking and the asyncio client both drive it."""

import math
import time
from collections.abc import Callable

from jounce._errors import Disconnected, Error, ErrorCode, protocol_error, read_error
from jounce._inboxes import EventInbox, RelayInbox
from jounce._replication.driver import Driver
from jounce._replication.mirror import Mirror, MirrorReader
from jounce._replication.subscription import Subscription
from jounce._transport.conditions import Conditions
from jounce._transport.lane import MESSAGE_BYTES, Lane
from jounce._transport.link import Link
from jounce._transport.stream import Stream
from jounce._transport.wire import MAX_FRAME_BYTES, frame
from jounce._types.assets import Asset
from jounce._types.shape import Shape, read_shape
from jounce.v1 import input_pb2, stream_pb2
from jounce.v1 import protocol_pb2 as pb

_INPUT_TAG = pb.Request(input={}).SerializeToString()[:-1]
_KINDS_KEPT_UNTIL_REPLY = ("subscribe", "fetch_asset", "fetch_tiles", "follow_events")
_PING_SECONDS = 0.25
# While the client drives, acknowledgements ride on the next input or ping, unless this many are
# due.
_MAX_DELAYED_ACKS = 8


def _input_request(content: bytes) -> bytes:
    """Wraps a serialized Input in a Request.

    Serialized Inputs merge when they are concatenated, so each input is serialized only once.
    """
    return _INPUT_TAG + frame(content)


class ClientCore:
    def __init__(self, stream: Stream, conditions: Conditions | None) -> None:
        self.link = Link(stream, conditions, self._on_message)
        self.replies: list[pb.ServerMessage] = []
        """The replies that have arrived, in order. The client removes them."""
        self.subscriptions: dict[int, Subscription] = {}
        """Keyed by world id."""
        self.following: dict[int, EventInbox] = {}
        """Keyed by world id."""
        self.relayed = RelayInbox()
        self.jobs: dict[int, pb.JobUpdate] = {}
        """The latest update of each job that has not been collected."""
        self.driver: Driver | None = None
        self.fetching: dict[str, list[Asset]] = {}
        self._tile_fetches: dict[int, list[Asset]] = {}
        self._asset_of_fetch: dict[int, str] = {}
        self._by_subscription_id: dict[int, tuple[int, Subscription]] = {}
        self._welcome = pb.Welcome()
        self._last_id = 0
        self._pending: dict[int, pb.Request] = {}
        self._ping_due = self._ack_due = self._flush_due = math.inf

    @property
    def failure(self) -> Error | None:
        return self.link.failure

    def fail(self, reason: str) -> None:
        self.link.failure = self.failure or Disconnected(ErrorCode.UNAVAILABLE, reason)

    def check(self) -> None:
        if self.failure is not None:
            raise self.failure.with_traceback(None)

    def send(self, request: pb.Request) -> int:
        """Queues a request, and returns the id that its reply will have."""
        self.check()
        request.id = self._last_id = self._last_id % 0xFFFFFFFF + 1
        content = request.SerializeToString()
        if len(content) > MAX_FRAME_BYTES:
            raise Error(
                ErrorCode.TOO_LARGE,
                f"a request of {len(content)} bytes is over the limit of {MAX_FRAME_BYTES}",
            )
        if request.WhichOneof("kind") in _KINDS_KEPT_UNTIL_REPLY:
            self._pending[request.id] = request
        self.link.send(content)
        return request.id

    def poll(self) -> None:
        """Runs the timers that are due, and fills the link's output buffers."""
        now, self._flush_due = time.monotonic(), math.inf
        self.link.deliver_due(now)
        driver = self.driver
        has_input = (
            driver is not None
            and driver._pending_controls is not None
            and driver._stamp_pending(now)
        )
        if has_input or now >= self._ping_due or now >= self._ack_due:
            self._send_input(now)
        self.link.flush(now)

    def next_due(self) -> float:
        """Returns the time at which `poll` must be called, if no data arrives before then."""
        held = self.driver is not None and self.driver._pending_controls is not None
        next_tick = time.monotonic() + 1.25 / self._welcome.tick_rate if held else math.inf
        return min(self._ping_due, self._ack_due, self.link.next_due(), next_tick, self._flush_due)

    def set_driver(self, driver: Driver | None) -> None:
        self.driver = driver
        self._ping_due = 0

    def _send_input(self, now: float) -> None:
        message, lane = input_pb2.Input(), self.link.lane
        by_datagram = lane is not None and lane.is_up(now)
        for number, (_, subscription) in self._by_subscription_id.items():
            # An acknowledgement sent by datagram may be lost, so those of a lossy subscription are
            # repeated. Those of other subscriptions are sent only once, and so must use the stream.
            if subscription.unacknowledged or (subscription.is_lossy and subscription.sequence):
                message.acks.add(
                    subscription=number,
                    sequence=subscription.sequence,
                    missing=subscription.missing,
                )
                subscription.unacknowledged = 0
                by_datagram = by_datagram and subscription.is_lossy
        self._ack_due = math.inf
        if now >= self._ping_due:
            self._ping_due = now + _PING_SECONDS if lane or self.driver else math.inf
            driven = self.subscriptions.get(self.driver._world) if self.driver else None
            message.ping.subscription = driven.settings.subscription if driven else 0
            message.ping.stamp = int(now * 1e6)
            if lane is not None and not by_datagram:
                self.link.send_datagram(lane.probe(), now)
        controls = self.driver._serialize_inputs(by_datagram) if self.driver else b""
        content = _input_request(controls + message.SerializeToString())
        if lane is not None and by_datagram and len(content) <= MESSAGE_BYTES:
            self.link.send_datagram(lane.seal(content), now)
            # Every datagram with a press may be lost, so presses are also sent on the stream. The
            # server applies each one only once.
            if self.driver is not None and (presses := self.driver._take_presses()):
                self.link.send(_input_request(presses))
        else:
            self.link.send(content)

    def open_reader(self, world: int) -> tuple[Mirror, MirrorReader]:
        mirror = self.subscriptions.setdefault(world, Mirror())
        assert isinstance(mirror, Mirror)
        mirror.readers.append(MirrorReader())
        return mirror, mirror.readers[-1]

    def close_reader(self, world: int, mirror: Mirror, reader: MirrorReader) -> None:
        """Only queues its request, since the garbage collector may call this during another one."""
        mirror.readers.remove(reader)
        if not mirror.readers:
            del self.subscriptions[world]
            self._index_subscriptions()
            self._send_without_reply(pb.Request(unsubscribe={"world": world}))

    def close_events(self, inbox: EventInbox) -> None:
        """Only queues its request, for the same reason as `close_reader`."""
        if self.following.get(inbox.world) is inbox:
            del self.following[inbox.world]
            self._unfollow(inbox)
        inbox.close()

    def _unfollow(self, inbox: EventInbox) -> None:
        # A pending follow_events request for this world replaces this inbox on the server.
        is_replaced = any(r.follow_events.world == inbox.world for r in self._pending.values())
        if not (inbox.ended or is_replaced):
            self._send_without_reply(pb.Request(unfollow_events={"world": inbox.world}))

    def poll_job(self, job: int, progress: Callable[[float], None] | None) -> Shape | None:
        """Reports a job's progress, and returns its shape if the job has finished."""
        update = None
        # The callback may use the client, and so receive a newer update.
        while update is not self.jobs[job]:
            update = self.jobs[job]
            if update.HasField("error"):
                raise read_error(update.error)
            if progress is not None:
                progress(update.percent / 100)
        return read_shape(self.jobs[job].shape) if self.jobs[job].HasField("shape") else None

    def close_job(self, job: int) -> None:
        """Forgets a job, and cancels it if it is still running."""
        if self.jobs.pop(job).WhichOneof("outcome") is None:
            self._send_without_reply(pb.Request(cancel_job=pb.CancelJob(job=job)))

    def open_fetch(self, asset: Asset) -> int:
        """Registers a fetch, and returns the first chunk to request.

        A connection has one fetch of an asset at a time, which all callers share.
        """
        sharers = self.fetching.setdefault(asset.id, [])
        sharers.append(asset)
        return min(each._next_chunk() for each in sharers)

    def close_fetch(self, world: int, asset: Asset) -> None:
        """Forgets a fetch, and cancels it if it is still running."""
        self.fetching[asset.id].remove(asset)
        if self.fetching[asset.id]:
            return
        del self.fetching[asset.id]
        self._asset_of_fetch = {
            n: name for n, name in self._asset_of_fetch.items() if name != asset.id
        }
        if asset.size is not None and not asset.whole:
            cancel = {"world": world, "asset": asset.id, "first_chunk": asset._chunk_count()}
            self._send_without_reply(pb.Request(fetch_asset=cancel))

    def open_tile_fetch(self, request: pb.Request) -> list[Asset]:
        """Returns a list that the reply fills, since chunks may come before the caller sees it."""
        return self._tile_fetches.setdefault(id(request), [])

    def close_tile_fetch(self, request: pb.Request) -> None:
        for asset in self._tile_fetches.pop(id(request)):
            if asset.id:
                self.close_fetch(request.fetch_tiles.world, asset)

    def _send_without_reply(self, request: pb.Request) -> None:
        self._flush_due = 0
        self.link.send(request.SerializeToString())

    def _index_subscriptions(self) -> None:
        self._by_subscription_id = {
            f.settings.subscription: (w, f) for w, f in self.subscriptions.items()
        }

    def _on_message(self, message: pb.ServerMessage) -> None:
        kind = message.WhichOneof("kind")
        if kind == "snapshot":
            self._on_snapshot(message.snapshot)
        elif message.request_id:
            self._on_reply(kind, message)
            self.replies.append(message)
        elif kind == "pong":
            world, _ = self._by_subscription_id.get(message.pong.subscription or -1, (0, None))
            if self.driver is not None and self.driver._world == world:
                self.driver.clock._on_pong(message.pong, time.monotonic())
        elif kind == "asset_chunk":
            for asset in self.fetching.get(
                self._asset_of_fetch.get(message.asset_chunk.fetch, ""), ()
            ):
                asset._add(message.asset_chunk)
        elif kind == "goodbye":
            raise read_error(message.goodbye, Disconnected)
        elif kind == "job_update" and message.job_update.job in self.jobs:
            self.jobs[message.job_update.job] = message.job_update
        elif kind == "event" and (subscription := self.subscriptions.get(message.event.world)):
            subscription.on_event(message.event)
        elif kind == "events":
            for event in message.events.events:
                if (inbox := self.following.get(event.world)) and inbox.overflow is None:
                    inbox.add(event)
                    if inbox.overflow is not None:
                        self._unfollow(inbox)
        elif kind == "relayed":
            self.relayed.add(message.relayed)

    def _on_reply(self, kind: str | None, message: pb.ServerMessage) -> None:
        request = self._pending.pop(message.request_id, None)
        if kind == "welcome":
            self._on_welcome(message.welcome)
        elif kind == "job_started":
            self.jobs[message.job_started.job] = pb.JobUpdate()
        elif (
            kind == "subscribed"
            and request
            and (subscription := self.subscriptions.get(request.subscribe.world))
        ):
            subscription.configure(message.subscribed, self._welcome)
            self._index_subscriptions()
        elif kind == "following" and request:
            world = request.follow_events.world
            if earlier := self.following.get(world):
                earlier.ended = True
            self.following[world] = EventInbox(world, message.following)
        elif kind == "asset" and request and request.fetch_asset.asset in self.fetching:
            self._asset_of_fetch[message.asset.fetch] = request.fetch_asset.asset
            for asset in self.fetching[request.fetch_asset.asset]:
                asset.size = message.asset.size
        elif kind == "tile_assets" and id(request) in self._tile_fetches:
            for info in message.tile_assets.assets:
                asset = Asset(info.id)
                asset.size = info.size
                if info.id:
                    self.open_fetch(asset)
                    self._asset_of_fetch[info.fetch] = info.id
                self._tile_fetches[id(request)].append(asset)

    def _on_welcome(self, welcome: pb.Welcome) -> None:
        keys = (welcome.lane.client_key, welcome.lane.server_key)
        if welcome.tick_rate == 0 or (welcome.HasField("lane") and set(map(len, keys)) != {32}):
            raise protocol_error("its welcome is impossible")
        self._welcome = welcome
        if welcome.HasField("lane"):
            self.link.lane = Lane(welcome.lane)
            self._ping_due = 0

    def _on_snapshot(self, snapshot: stream_pb2.Snapshot) -> None:
        now = time.monotonic()
        world, subscription = self._by_subscription_id.get(snapshot.subscription or -1, (0, None))
        is_first = subscription is not None and subscription.sequence == 0
        if subscription is None or not subscription.receive(snapshot, now):
            return
        if self.driver is not None and self.driver._world == world:
            self.driver._on_snapshot(snapshot, now)
            # The server answers pings with the world's clock only after the first snapshot.
            self._ping_due = now if is_first else self._ping_due
        if subscription.unacknowledged >= _MAX_DELAYED_ACKS or (
            self.driver is None and not snapshot.more
        ):
            self._ack_due = now
