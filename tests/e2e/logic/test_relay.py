"""Players as game logic sees them: their comings and goings, kicks and the relay."""

import contextlib
import random
import time

import pytest

from daemon import wait_for
from event_follower import EventFollower
from jounce.v1 import error_pb2, event_pb2
from raw import RawClient
from secure_daemon import token


class Match:
    def __init__(self, daemon, world, stack):
        self.daemon, self.world, self._stack = daemon, world, stack
        self.logic = self.connect(token=token("logic", None))
        self.logic.follow(world)

    def connect(self, **greeting):
        return self._stack.enter_context(EventFollower(self.daemon, **greeting))

    def join(self, name, role="player", relayed=0):
        join_token = token(role, self.world.name, sub=name, quota={"vehicles": 1})
        return self.connect(token=join_token, relayed=relayed)

    def resume(self, player, relayed=0):
        return self.connect(resume_ticket=player.welcome.resume_ticket, relayed=relayed)

    def relay(self, sender, data, *players):
        return sender.ask(relay={"world": self.world.id, "data": data, "players": players})

    def kick(self, name, reason=""):
        return self.logic.ask(kick={"world": self.world.id, "player": name, "reason": reason})

    def happened(self, kind):
        return [getattr(e, kind) for e in self.logic.catch_up().events if e.HasField(kind)]

    def changes(self):
        return [
            f"{c.player} {event_pb2.Presence.Name(c.presence).removeprefix('PRESENCE_').lower()}"
            for c in self.happened("player_changed")
        ]

    def hang_up(self, player):
        before = len(self.changes())
        player.__exit__()
        wait_for(lambda: len(self.changes()) > before)


@pytest.fixture
def match(secure_server, logic):
    with contextlib.ExitStack() as stack:
        yield Match(secure_server, logic.create_world("match", paused=True), stack)


def relayed_messages(player):
    return [(letter.number, letter.data) for letter in player.catch_up().relayed]


def test_logic_hears_of_each_change_of_a_seat_in_order(match):
    ann, bob = match.join("ann"), match.join("bob")
    match.join("eve", "spectator").__exit__()
    match.hang_up(ann)
    ann = match.resume(ann)
    again = match.join("ann")
    assert [raw.welcome.resumed for raw in (bob, ann, again)] == [False, True, True]
    assert ann.goodbye().code == error_pb2.ERROR_CODE_REPLACED
    bob.ask(leave={})
    match.hang_up(bob)
    match.join("bob")
    match.hang_up(again)
    wait_for(lambda: match.changes()[-1] == "ann left")
    assert match.changes() == [
        *("ann joined", "bob joined", "ann dropped", "ann resumed", "ann resumed"),
        *("bob left", "bob joined", "ann dropped", "ann left"),
    ]


@pytest.mark.parametrize("in_grace", [False, True])
def test_a_kick_ends_the_seat_its_ticket_and_its_own_spawns(match, in_grace):
    world, ann = match.world, match.join("ann")
    own = ann.ask(spawn_vehicle={"world": world.id, "model": "car"}).spawned.body
    lent = world.spawn_vehicle("car", (20, 0, 0)).id
    match.logic.ask(set_owner={"world": world.id, "body": lent, "player": "ann"})
    if in_grace:
        match.hang_up(ann)
    assert match.kick("ann", "100% too rude").HasField("done")
    if not in_grace:
        goodbye = ann.goodbye()
        assert (goodbye.code, goodbye.message) == (error_pb2.ERROR_CODE_KICKED, "100% too rude")
    with RawClient(match.daemon, hello=False) as raw:
        raw.send(hello={"protocol_version": 1, "resume_ticket": ann.welcome.resume_ticket})
        assert raw.goodbye().code == error_pb2.ERROR_CODE_UNAUTHENTICATED
    assert match.changes() == ["ann joined", *["ann dropped"] * in_grace, "ann kicked"]
    assert [list(removed.bodies) for removed in match.happened("bodies_removed")] == [[own]]
    assert match.logic.ask(get_states={"world": world.id, "bodies": [lent]}).HasField("states")
    assert match.kick("ann").error.message == 'player: world "match" has no player "ann"'


def test_a_refused_kick_leaves_the_player(match):
    ann = match.join("ann")
    error = match.kick("ann", "x" * 1001).error
    assert error.message == "reason: 1001 bytes are over the limit of 1000"
    error = ann.ask(kick={"world": match.world.id, "player": "ann"}).error
    assert error.code == error_pb2.ERROR_CODE_FORBIDDEN
    assert match.changes() == ["ann joined"]


def test_a_players_messages_reach_logic_alone_and_in_order(match):
    ann, bob, eve = match.join("ann"), match.join("bob"), match.join("eve", "spectator")
    sent = [("ann", b"\0\xff"), ("bob", b""), ("ann", bytes(range(256)) * 32)]
    for name, data in sent:
        assert match.relay({"ann": ann, "bob": bob}[name], data).HasField("done")
    assert match.relay(eve, b"hi").error.code == error_pb2.ERROR_CODE_FORBIDDEN
    assert match.relay(ann, b"psst", "bob").error.message == "players: only logic may set it"
    error = match.relay(ann, bytes(8193)).error
    assert error.message == "data: 8193 bytes are over the limit of 8192"
    assert bob.follow(match.world).error.code == error_pb2.ERROR_CODE_FORBIDDEN
    assert [(m.player, m.data) for m in match.happened("player_message")] == sent
    assert relayed_messages(bob) == relayed_messages(eve) == []
    assert match.resume(ann).welcome.relays_taken == 2


def test_a_player_relays_no_faster_than_its_limit_even_by_reconnecting(match):
    player, start, replies = match.join("ann"), time.monotonic(), []
    for _ in range(4):
        replies += player.ask_all("relay", [{"world": match.world.id, "data": bytes(8128)}] * 10)
        player = match.resume(player)
    allowed = (65536 + 16384 * (time.monotonic() - start)) / 8192
    taken = sum(reply.HasField("done") for reply in replies)
    assert 8 <= taken <= allowed
    assert {r.error.code for r in replies if r.HasField("error")} == {error_pb2.ERROR_CODE_TOO_FAST}
    assert len(match.happened("player_message")) == taken


def test_logic_writes_to_all_or_some_players_of_one_world(match, logic):
    other = logic.create_world("other match", paused=True)
    stranger = match.connect(token=token(world=other.name, sub="dan"))
    ann, bob, cy = map(match.join, ["ann", "bob", "cy"])
    eve = match.join("eve", "spectator")
    match.relay(match.logic, b"all")
    match.world.step(3)
    match.relay(match.logic, b"two", "cy", "ann", "cy")
    match.relay(match.logic, b"one", "bob")
    error = match.relay(match.logic, b"none", "ann", "dan").error
    assert error.message == 'players[1]: world "match" has no player "dan"'
    assert relayed_messages(ann) == relayed_messages(cy) == [(1, b"all"), (2, b"two")]
    assert relayed_messages(bob) == [(1, b"all"), (2, b"one")]
    assert [letter.tick for letter in bob.relayed] == [0, 3]
    assert relayed_messages(eve) == relayed_messages(stranger) == []


def test_dropped_connections_lose_and_double_nothing(match):
    seeded = random.Random(6)
    player, sent, got = match.join("ann"), [], []

    def send_some():
        for _ in range(seeded.randrange(5)):
            sent.append(seeded.randbytes(seeded.randrange(300)))
            match.relay(match.logic, sent[-1], "ann")

    for _ in range(10):
        send_some()
        arrived = relayed_messages(player)
        got += arrived[: seeded.randint(0, len(arrived))]  # the rest were lost on the way
        if seeded.random() < 0.5:
            match.hang_up(player)
        send_some()
        player = match.resume(player, relayed=len(got))
    assert got + relayed_messages(player) == list(enumerate(sent, 1))


@pytest.mark.parametrize(("size", "kept"), [(8192, 2**20 // 8192), (1, 4096)])
def test_a_seat_keeps_only_its_latest_messages(match, size, kept):
    ann = match.join("ann")
    match.logic.ask_all("relay", [{"world": match.world.id, "data": bytes(size)}] * (kept + 5))
    assert [number for number, _ in relayed_messages(ann)] == list(range(1, kept + 6))
    assert [number for number, _ in relayed_messages(match.join("ann"))] == list(range(6, kept + 6))
