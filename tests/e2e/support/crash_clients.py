"""Clients for the crash test.

Each loads a daemon until that is killed, and notes what the daemon acknowledged. It then checks
that the restarted daemon still has all of it. A request that got no answer, or the answer
UNAVAILABLE, may or may not have been carried out.
"""

import contextlib
import itertools
import random
import time
from collections.abc import Iterator
from typing import Any

from google.protobuf.message import DecodeError

import jounce
from checkpoints import CheckpointDaemon
from event_follower import EventFollower
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from recorded_world import xyz
from secure_daemon import token

BOX = {"box": xyz(1, 1, 1)}
MOST_BOXES = 8


class Killed(Exception):
    """The connection has ended."""


class Unavailable(Exception):
    """The daemon cannot write its log, or a player is over its rate."""


class Refused(Exception):
    """The daemon refused for any other reason. The argument is its error."""


class Connection(EventFollower):
    """A connection whose daemon may be killed at any moment, which raises `Killed`."""

    def __init__(self, daemon: CheckpointDaemon, **greeting: object) -> None:
        try:
            super().__init__(daemon, hello=False)
        except ConnectionError as error:
            raise Killed from error
        try:
            self.welcome = self.do("hello", protocol_version=1, **greeting)
        except BaseException:
            self.__exit__()
            raise

    def reply_to(self, kind: str, **fields: object) -> pb.ServerMessage:
        try:
            self.send(id=7, **{kind: fields})
            while (reply := self.read()) is not None:
                if reply.request_id == 7 or reply.HasField("goodbye"):
                    return reply
        except (ConnectionError, ValueError, DecodeError) as error:
            raise Killed from error
        raise Killed

    def do(self, kind: str, **fields: object) -> Any:
        reply = self.reply_to(kind, **fields)
        answer = getattr(reply, reply.WhichOneof("kind"))
        if reply.HasField("error") or reply.HasField("goodbye"):
            if answer.code in (error_pb2.ERROR_CODE_UNAVAILABLE, error_pb2.ERROR_CODE_TOO_FAST):
                time.sleep(0.01)  # or the load would use up the machine's ports
                raise Unavailable
            raise Refused(answer)
        return answer


def is_unauthenticated(daemon: CheckpointDaemon, **greeting: object) -> bool:
    try:
        with Connection(daemon, **greeting):
            return False
    except Refused as refusal:
        return refusal.args[0].code == error_pb2.ERROR_CODE_UNAUTHENTICATED


class LogicClient:
    """Plays game logic.

    It spawns and removes bodies in a running world, steps a paused world, creates and destroys
    others, relays messages, and admits and kicks players.
    """

    def __init__(self, daemon: CheckpointDaemon, rng: random.Random) -> None:
        with daemon.connect() as client:
            ground = jounce.Heightmap([[0, 0], [0, 0]], cell_size=400)
            self.arena = client.create_world("arena", ground, contact_threshold=50, record=True).id
            lab = client.create_world("lab", ground, paused=True)
            lab.spawn_vehicle("car", (200, 1, 200)).control(throttle=0.3, steer=1)
            self.lab, self.terrain = lab.id, lab.info().terrain.id
        self.rng, self.names = rng, itertools.count()
        self.acknowledged = 0
        self.body_ids: set[int] = set()  # that any client has seen in the arena
        self.world_ids = {self.arena, self.lab}
        self.boxes: dict[int, int] = {}  # each box's tag, by its id
        self.matches: dict[str, int] = {}
        self.guests: dict[str, str] = {}  # each guest's resume ticket, by its name
        self.broadcasts: list[bytes] = []
        self.arena_tick, self.lab_tick = 0, 0
        self.lab_hashes: dict[int, int] = {}
        # These four list what has ended since the last check.
        self.removed: list[int] = []
        self.destroyed: list[str] = []
        self.used_tokens: list[str] = []
        self.dead_tickets: list[str] = []

    def _spawn(self, connection: Connection) -> None:
        tag, earlier = next(self.names), set(self.body_ids)
        place = xyz(self.rng.uniform(20, 60), 0.7, self.rng.uniform(20, 60))
        fall = xyz(0, -3, 0)
        made = connection.do(
            "spawn_prop", world=self.arena, shape=BOX, position=place, velocity=fall, tag=tag
        )
        assert made.body not in earlier
        self.body_ids.add(made.body)
        self.boxes[made.body], self.arena_tick = tag, made.tick

    def _remove(self, connection: Connection) -> None:
        body = self.rng.choice(list(self.boxes))
        del self.boxes[body]
        connection.do("remove_body", world=self.arena, body=body)
        self.removed.append(body)

    def _change_boxes(self, connection: Connection) -> None:
        (self._spawn if len(self.boxes) < self.rng.randint(1, MOST_BOXES) else self._remove)(
            connection
        )

    def _change_matches(self, connection: Connection) -> None:
        if len(self.matches) > 1:
            name, world = self.matches.popitem()
            connection.do("destroy_world", world=world)
            self.destroyed.append(name)
            return
        name = f"match {next(self.names)}"
        world = connection.do("create_world", name=name, terrain=self.terrain, paused=True).id
        assert world not in self.world_ids
        self.world_ids.add(world)
        self.matches[name] = world

    def _step(self, connection: Connection) -> None:
        self.lab_tick = connection.do("step", world=self.lab, ticks=self.rng.randint(1, 2)).tick
        self._compare_lab(connection)

    def _compare_lab(self, connection: Connection) -> None:
        state = connection.do("hash_world", world=self.lab)
        assert state.tick >= self.lab_tick
        assert self.lab_hashes.setdefault(state.tick, state.hash) == state.hash

    def _broadcast(self, connection: Connection) -> None:
        data = b"news %d" % next(self.names)
        connection.do("relay", world=self.arena, data=data)
        self.broadcasts.append(data)

    def _change_guests(self, connection: Connection, daemon: CheckpointDaemon) -> None:
        if len(self.guests) > 1:
            name, ticket = self.guests.popitem()
            connection.do("kick", world=self.arena, player=name)
            self.dead_tickets.append(ticket)
            return
        name = f"guest {next(self.names)}"
        join_token = token(world="arena", sub=name)
        with Connection(daemon, token=join_token) as guest:
            self.guests[name] = guest.welcome.resume_ticket
        self.used_tokens.append(join_token)

    def load(self, daemon: CheckpointDaemon, connection: Connection) -> None:
        actions = [
            *[self._change_boxes] * 6,
            *[self._change_matches, self._step, self._broadcast] * 2,
            lambda connection: self._change_guests(connection, daemon),
        ]
        while True:
            with contextlib.suppress(Unavailable):
                self.rng.choice(actions)(connection)
                self.acknowledged += 1

    def check(self, daemon: CheckpointDaemon, connection: Connection) -> None:
        worlds = {world.name: world for world in connection.do("list_worlds").worlds}
        assert self.matches.items() <= {name: world.id for name, world in worlds.items()}.items()
        assert not worlds.keys() & set(self.destroyed)
        assert worlds["arena"].tick >= self.arena_tick
        self._compare_lab(connection)
        states = connection.do("get_states", world=self.arena, bodies=list(self.boxes)).bodies
        assert {state.body: state.tag for state in states} == self.boxes
        for body in self.removed:
            reply = connection.reply_to("get_states", world=self.arena, bodies=[body])
            assert reply.error.code == error_pb2.ERROR_CODE_NOT_FOUND
        assert all(is_unauthenticated(daemon, token=used) for used in self.used_tokens)
        assert all(is_unauthenticated(daemon, resume_ticket=dead) for dead in self.dead_tickets)
        for name, ticket in self.guests.items():
            with Connection(daemon, resume_ticket=ticket) as guest:
                self.guests[name] = guest.welcome.resume_ticket
        self.removed, self.destroyed, self.used_tokens, self.dead_tickets = [], [], [], []
        # Worlds whose creation was never acknowledged would otherwise pile up.
        for name in worlds.keys() - self.matches.keys() - {"default", "arena", "lab"}:
            connection.do("destroy_world", world=worlds[name].id)


class PlayerClient:
    """A player who drives by inputs, relays messages, and keeps reconnecting with its ticket."""

    def __init__(self, daemon: CheckpointDaemon, logic: LogicClient, name: str, x: float) -> None:
        self.logic, self.name, self.numbers = logic, name, itertools.count()
        with Connection(
            daemon, token=token(world="arena", sub=name, quota={"vehicles": 1})
        ) as connection:
            self.ticket = connection.welcome.resume_ticket
            self.car = connection.do(
                "spawn_vehicle", world=logic.arena, model="car", position=xyz(x, 1, 200)
            ).body
        logic.body_ids.add(self.car)
        self.sent: list[bytes] = []
        self.messages: dict[int, bytes] = {}
        self.checked_messages = 0

    @contextlib.contextmanager
    def _reconnected(self, daemon: CheckpointDaemon, relayed: int) -> Iterator[Connection]:
        with Connection(daemon, resume_ticket=self.ticket, relayed=relayed) as connection:
            self.ticket = connection.welcome.resume_ticket
            assert list(connection.welcome.bodies) == [self.car]
            assert connection.welcome.relays_taken >= len(self.sent)
            try:
                yield connection
            finally:
                for message in connection.relayed:
                    assert self.messages.setdefault(message.number, message.data) == message.data

    def load(self, daemon: CheckpointDaemon, rng: random.Random) -> None:
        arena = self.logic.arena
        while True:
            with (
                contextlib.suppress(Unavailable),
                self._reconnected(daemon, len(self.messages)) as connection,
            ):
                tick = connection.do("drive", world=arena, body=self.car).tick
                for ahead in range(rng.randint(1, 12)):
                    controls = {"throttle": rng.uniform(0, 0.5), "steer": rng.uniform(0.6, 1)}
                    connection.do(
                        "input", controls=[{"tick": tick + ahead + 1, "controls": controls}]
                    )
                    data = b"%s %d" % (self.name.encode(), next(self.numbers))
                    connection.do("relay", world=arena, data=data)
                    self.sent.append(data)

    def check(self, daemon: CheckpointDaemon) -> None:
        checked, had = self.checked_messages, len(self.messages)
        with self._reconnected(daemon, checked) as connection:
            connection.do("input")
            numbers = [message.number for message in connection.relayed]
        self.checked_messages = len(self.messages)
        assert sorted(self.messages) == list(range(1, len(self.messages) + 1))
        assert set(range(checked + 1, had + 1)) <= set(numbers)
        assert set(self.logic.broadcasts) <= set(self.messages.values())


class EventClient:
    """Follows the arena's events."""

    def __init__(self, logic: LogicClient) -> None:
        self.arena, self.journal, self.checked = logic.arena, 0, 0
        self.events: dict[int, Any] = {}

    def _record_events(self, connection: Connection) -> None:
        for event in connection.events:
            assert self.events.setdefault(event.number, event) == event
        connection.events.clear()

    def load(self, connection: Connection) -> None:
        with contextlib.suppress(ConnectionError, ValueError, DecodeError):
            while connection.read() is not None:
                pass
        self._record_events(connection)

    def check(self, connection: Connection, players: list[PlayerClient]) -> None:
        """Resumes after the last event seen, then reads all events since the last check again."""
        seen = len(self.events)
        connection.do("follow_events", world=self.arena, first=seen + 1, journal=self.journal)
        following = connection.do("follow_events", world=self.arena, first=self.checked + 1)
        connection.do("input")
        assert following.missed == 0
        assert set(range(self.checked + 1, seen + 1)) <= {
            event.number for event in connection.events
        }
        self._record_events(connection)
        assert sorted(self.events) == list(range(1, len(self.events) + 1))
        self.journal, self.checked = following.journal, len(self.events)
        heard = {event.player_message.data for event in self.events.values()}
        assert all(set(player.sent) <= heard for player in players)


def collect_snapshot_ids(client: jounce.Client, seen: set[int]) -> None:
    """Notes every id that a snapshot shows."""
    with contextlib.suppress(jounce.Disconnected):
        try:
            for snapshot in client.world("arena").snapshots(60):
                seen.update(map(int, snapshot.bodies.ids))
        except jounce.Error as error:
            if error.code != jounce.ErrorCode.UNAVAILABLE:
                raise
