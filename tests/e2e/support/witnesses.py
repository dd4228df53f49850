"""Clients that load a daemon until it is killed, list what it has acknowledged, and hold the next
daemon to those lists.

A request with no answer, or with the answer UNAVAILABLE, may have been carried out or not.
"""

import contextlib
import itertools
import random
import time
from collections.abc import Iterator
from typing import Any

from google.protobuf.message import DecodeError

import jounce
from checkpoints import Keeper
from follower import Follower
from guarded import token
from jounce.v1 import error_pb2
from jounce.v1 import protocol_pb2 as pb
from takes import xyz

BOX = {"box": xyz(1, 1, 1)}
MOST_BOXES = 8


class Killed(Exception):
    """The connection has ended."""


class Unsaved(Exception):
    """The daemon cannot write its log, or a player is over its rate."""


class Refused(Exception):
    """For any other reason, which is its argument."""


class Line(Follower):
    """A connection that may end at any byte."""

    def __init__(self, daemon: Keeper, **greeting: object) -> None:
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
                raise Unsaved
            raise Refused(answer)
        return answer


def is_turned_away(daemon: Keeper, **greeting: object) -> bool:
    try:
        with Line(daemon, **greeting):
            return False
    except Refused as refusal:
        return refusal.args[0].code == error_pb2.ERROR_CODE_UNAUTHENTICATED


class Logic:
    """Spawns and removes in a running world, steps a paused one, makes and destroys others, relays,
    admits and kicks."""

    def __init__(self, daemon: Keeper, chance: random.Random) -> None:
        with daemon.connect() as client:
            ground = jounce.Heightmap([[0, 0], [0, 0]], cell_size=400)
            self.arena = client.create_world("arena", ground, contact_threshold=50, record=True).id
            lab = client.create_world("lab", ground, paused=True)
            lab.spawn_vehicle("car", (200, 1, 200)).control(throttle=0.3, steer=1)
            self.lab, self.terrain = lab.id, lab.info().terrain.id
        self.chance, self.names = chance, itertools.count()
        self.acknowledged = 0
        self.body_ids: set[int] = set()  # that any client has seen in the arena
        self.world_ids = {self.arena, self.lab}
        self.boxes: dict[int, int] = {}  # their tags, by id
        self.matches: dict[str, int] = {}
        self.guests: dict[str, str] = {}  # their tickets, by name
        self.broadcasts: list[bytes] = []
        self.arena_tick, self.lab_tick = 0, 0
        self.lab_hashes: dict[int, int] = {}
        # Since the last check.
        self.removed: list[int] = []
        self.destroyed: list[str] = []
        self.used_tokens: list[str] = []
        self.dead_tickets: list[str] = []

    def _spawn(self, line: Line) -> None:
        tag, earlier = next(self.names), set(self.body_ids)
        place = xyz(self.chance.uniform(20, 60), 0.7, self.chance.uniform(20, 60))
        fall = xyz(0, -3, 0)
        made = line.do(
            "spawn_prop", world=self.arena, shape=BOX, position=place, velocity=fall, tag=tag
        )
        assert made.body not in earlier
        self.body_ids.add(made.body)
        self.boxes[made.body], self.arena_tick = tag, made.tick

    def _remove(self, line: Line) -> None:
        body = self.chance.choice(list(self.boxes))
        del self.boxes[body]
        line.do("remove_body", world=self.arena, body=body)
        self.removed.append(body)

    def _change_boxes(self, line: Line) -> None:
        (self._spawn if len(self.boxes) < self.chance.randint(1, MOST_BOXES) else self._remove)(
            line
        )

    def _change_matches(self, line: Line) -> None:
        if len(self.matches) > 1:
            name, world = self.matches.popitem()
            line.do("destroy_world", world=world)
            self.destroyed.append(name)
            return
        name = f"match {next(self.names)}"
        world = line.do("create_world", name=name, terrain=self.terrain, paused=True).id
        assert world not in self.world_ids
        self.world_ids.add(world)
        self.matches[name] = world

    def _step(self, line: Line) -> None:
        self.lab_tick = line.do("step", world=self.lab, ticks=self.chance.randint(1, 2)).tick
        self._compare_lab(line)

    def _compare_lab(self, line: Line) -> None:
        state = line.do("hash_world", world=self.lab)
        assert state.tick >= self.lab_tick
        assert self.lab_hashes.setdefault(state.tick, state.hash) == state.hash

    def _broadcast(self, line: Line) -> None:
        data = b"news %d" % next(self.names)
        line.do("relay", world=self.arena, data=data)
        self.broadcasts.append(data)

    def _change_guests(self, line: Line, daemon: Keeper) -> None:
        if len(self.guests) > 1:
            name, ticket = self.guests.popitem()
            line.do("kick", world=self.arena, player=name)
            self.dead_tickets.append(ticket)
            return
        name = f"guest {next(self.names)}"
        pass_ = token(world="arena", sub=name)
        with Line(daemon, token=pass_) as guest:
            self.guests[name] = guest.welcome.resume_ticket
        self.used_tokens.append(pass_)

    def load(self, daemon: Keeper, line: Line) -> None:
        actions = [
            *[self._change_boxes] * 6,
            *[self._change_matches, self._step, self._broadcast] * 2,
            lambda line: self._change_guests(line, daemon),
        ]
        while True:
            with contextlib.suppress(Unsaved):
                self.chance.choice(actions)(line)
                self.acknowledged += 1

    def check(self, daemon: Keeper, line: Line) -> None:
        worlds = {world.name: world for world in line.do("list_worlds").worlds}
        assert self.matches.items() <= {name: world.id for name, world in worlds.items()}.items()
        assert not worlds.keys() & set(self.destroyed)
        assert worlds["arena"].tick >= self.arena_tick
        self._compare_lab(line)
        states = line.do("get_states", world=self.arena, bodies=list(self.boxes)).bodies
        assert {state.body: state.tag for state in states} == self.boxes
        for body in self.removed:
            reply = line.reply_to("get_states", world=self.arena, bodies=[body])
            assert reply.error.code == error_pb2.ERROR_CODE_NOT_FOUND
        assert all(is_turned_away(daemon, token=used) for used in self.used_tokens)
        assert all(is_turned_away(daemon, resume_ticket=dead) for dead in self.dead_tickets)
        for name, ticket in self.guests.items():
            with Line(daemon, resume_ticket=ticket) as guest:
                self.guests[name] = guest.welcome.resume_ticket
        self.removed, self.destroyed, self.used_tokens, self.dead_tickets = [], [], [], []
        # Those that were in doubt would pile up.
        for name in worlds.keys() - self.matches.keys() - {"default", "arena", "lab"}:
            line.do("destroy_world", world=worlds[name].id)


class Player:
    """Drives by inputs, relays, and keeps coming back by its ticket."""

    def __init__(self, daemon: Keeper, logic: Logic, name: str, x: float) -> None:
        self.logic, self.name, self.numbers = logic, name, itertools.count()
        with Line(daemon, token=token(world="arena", sub=name, quota={"vehicles": 1})) as line:
            self.ticket = line.welcome.resume_ticket
            self.car = line.do(
                "spawn_vehicle", world=logic.arena, model="car", position=xyz(x, 1, 200)
            ).body
        logic.body_ids.add(self.car)
        self.sent: list[bytes] = []
        self.letters: dict[int, bytes] = {}
        self.checked_letters = 0

    @contextlib.contextmanager
    def _seated(self, daemon: Keeper, relayed: int) -> Iterator[Line]:
        with Line(daemon, resume_ticket=self.ticket, relayed=relayed) as line:
            self.ticket = line.welcome.resume_ticket
            assert list(line.welcome.bodies) == [self.car]
            assert line.welcome.relays_taken >= len(self.sent)
            try:
                yield line
            finally:
                for letter in line.relayed:
                    assert self.letters.setdefault(letter.number, letter.data) == letter.data

    def load(self, daemon: Keeper, chance: random.Random) -> None:
        arena = self.logic.arena
        while True:
            with contextlib.suppress(Unsaved), self._seated(daemon, len(self.letters)) as line:
                tick = line.do("drive", world=arena, body=self.car).tick
                for ahead in range(chance.randint(1, 12)):
                    controls = {"throttle": chance.uniform(0, 0.5), "steer": chance.uniform(0.6, 1)}
                    line.do("input", controls=[{"tick": tick + ahead + 1, "controls": controls}])
                    data = b"%s %d" % (self.name.encode(), next(self.numbers))
                    line.do("relay", world=arena, data=data)
                    self.sent.append(data)

    def check(self, daemon: Keeper) -> None:
        checked, had = self.checked_letters, len(self.letters)
        with self._seated(daemon, checked) as line:
            line.do("input")
            numbers = [letter.number for letter in line.relayed]
        self.checked_letters = len(self.letters)
        assert sorted(self.letters) == list(range(1, len(self.letters) + 1))
        assert set(range(checked + 1, had + 1)) <= set(numbers)
        assert set(self.logic.broadcasts) <= set(self.letters.values())


class Listener:
    """Follows the arena's events."""

    def __init__(self, logic: Logic) -> None:
        self.arena, self.journal, self.checked = logic.arena, 0, 0
        self.events: dict[int, Any] = {}

    def _note(self, line: Line) -> None:
        for event in line.events:
            assert self.events.setdefault(event.number, event) == event
        line.events.clear()

    def load(self, line: Line) -> None:
        with contextlib.suppress(ConnectionError, ValueError, DecodeError):
            while line.read() is not None:
                pass
        self._note(line)

    def check(self, line: Line, players: list[Player]) -> None:
        """Resumes where it was, and then reads again all since the last check."""
        seen = len(self.events)
        line.do("follow_events", world=self.arena, first=seen + 1, journal=self.journal)
        following = line.do("follow_events", world=self.arena, first=self.checked + 1)
        line.do("input")
        assert following.missed == 0
        assert set(range(self.checked + 1, seen + 1)) <= {event.number for event in line.events}
        self._note(line)
        assert sorted(self.events) == list(range(1, len(self.events) + 1))
        self.journal, self.checked = following.journal, len(self.events)
        heard = {event.player_message.data for event in self.events.values()}
        assert all(set(player.sent) <= heard for player in players)


def watch(client: jounce.Client, seen: set[int]) -> None:
    """Notes every id that a snapshot shows."""
    with contextlib.suppress(jounce.Disconnected):
        try:
            for snapshot in client.world("arena").snapshots(60):
                seen.update(map(int, snapshot.bodies.ids))
        except jounce.Error as error:
            if error.code != jounce.ErrorCode.UNAVAILABLE:
                raise
