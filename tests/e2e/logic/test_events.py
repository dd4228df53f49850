"""The journal on the wire: numbers, order, resuming and gaps."""

import asyncio
import random

import pytest

import jounce
from event_follower import EventFollower
from jounce.v1 import error_pb2
from secure_daemon import token


def remove_one(client, world):
    body = world.spawn(client.sphere(0.5), (0, 0, 0))
    body.remove()
    return body.id


@pytest.fixture
def world(client):
    return client.create_world("news", paused=True, bounds=((-99, -1, -99), (99, 9, 99)))


@pytest.fixture
def follower(server):
    with EventFollower(server) as raw:
        yield raw


def test_the_events_of_a_step_come_before_its_reply_and_share_messages(client, world, follower):
    ball = client.sphere(0.1)
    bodies = [world.spawn(ball, (i, 0, 0), velocity=(0, -3 * i, 0)).id for i in range(8)]
    assert follower.follow(world).following.first == 1
    follower.ask(step={"world": world.id, "ticks": 40})
    assert [event.number for event in follower.events] == list(range(1, len(follower.events) + 1))
    assert sorted(b for event in follower.events for b in event.bodies_removed.bodies) == bodies
    assert {event.world for event in follower.events} == {world.id}

    live, follower.events, follower.messages = follower.events, [], 0
    follower.follow(world, 1)
    assert follower.events == []
    follower.catch_up()
    assert follower.events == live
    assert follower.messages < len(live)


def test_resuming_at_any_moment_has_no_gap_and_no_duplicate(server, client, world):
    seeded = random.Random(6)
    removed, seen = [], []
    for _ in range(12):
        removed += [remove_one(client, world) for _ in range(seeded.randrange(4))]
        with EventFollower(server) as raw:
            following = raw.follow(world, len(seen) + 1).following
            assert (following.first, following.missed) == (len(seen) + 1, 0)
            removed += [remove_one(client, world) for _ in range(seeded.randrange(4))]
            seen += raw.catch_up().events
        assert [event.bodies_removed.bodies[0] for event in seen] == removed


def test_a_number_beyond_the_next_is_refused_and_the_stream_continues(client, world, follower):
    remove_one(client, world)
    assert follower.follow(world).following.first == 2
    error = follower.follow(world, 3).error
    assert (error.code, error.field) == (error_pb2.ERROR_CODE_INVALID_ARGUMENT, "first")
    assert error.message == 'first: 3 is beyond the next event of world "news", which is 2'
    remove_one(client, world)
    assert follower.numbers() == [2]


def test_unfollowing_ends_the_events_of_that_world_alone(client, world, follower):
    other = client.create_world("other news", paused=True)
    follower.follow(world)
    follower.follow(other)
    follower.ask(unfollow_events={"world": world.id})
    remove_one(client, world)
    remove_one(client, other)
    assert follower.numbers() == [1]
    assert follower.events[0].world == other.id


def test_a_destroyed_world_says_so_last_and_its_successor_starts_afresh(client, world, follower):
    follower.follow(world)
    remove_one(client, world)
    world.destroy()
    successor = client.create_world("news", paused=True)
    remove_one(client, successor)
    assert follower.numbers() == [1, 2]
    assert follower.events[1].WhichOneof("kind") == "world_destroyed"
    assert follower.follow(successor).following.first == 2


def test_a_subscriber_gets_removals_and_the_end_singly(client, world, follower):
    follower.ask(subscribe={"world": world.id})
    remove_one(client, world)
    world.destroy()
    assert follower.numbers() == []
    assert [e.WhichOneof("kind") for e in follower.single_events] == [
        "bodies_removed",
        "world_destroyed",
    ]


def test_a_full_journal_tells_of_the_gap_and_sends_all_the_rest(secure_server, logic):
    """Relays make the largest events, and each new seat may send seven of them at once."""
    world = logic.create_world("long news", paused=True)
    relay = {"world": world.id, "data": bytes(8192)}
    for number in range(80):
        with EventFollower(
            secure_server, token=token(world=world.name, sub=f"p{number}")
        ) as player:
            assert all(reply.HasField("done") for reply in player.ask_all("relay", [relay] * 7))
    with EventFollower(secure_server, token=token("logic", None)) as raw:
        following = raw.follow(world, 1).following
        assert following.missed == following.first - 1 > 0
        numbers = raw.numbers()
        assert numbers == list(range(following.first, numbers[-1] + 1))
        assert numbers[-1] >= 80 * 8
        assert 0.7 * 2**22 < sum(event.ByteSize() for event in raw.events) <= 2**22


def test_resuming_with_the_id_of_another_journal_is_refused(client, world):
    journal = world.events().journal
    remove_one(client, world)
    assert next(world.events(1, journal=journal)).number == 1
    world.destroy()
    heir = client.create_world("news", paused=True)
    remove_one(client, heir)
    with pytest.raises(jounce.Error) as refusal:
        heir.events(1, journal=journal)
    assert (refusal.value.code, refusal.value.field) == ("NOT_FOUND", "journal")


def test_an_abandoned_iterator_stops_following(client, world):
    inbox = world.events()._inbox
    remove_one(client, world)
    assert (client._core.following, list(inbox.unread)) == ({}, [])


def test_a_reader_that_falls_behind_is_told_so_and_resumes(server, client, world, monkeypatch):
    monkeypatch.setattr("jounce._inboxes._MAX_UNREAD_EVENTS", 3)

    async def fall_behind():
        async with jounce.aio.connect(server.address) as other:
            same = await other.world("news")
            events = await same.events(1)
            await same.info()  # the backlog has arrived by the time of this reply
            assert [(await anext(events)).number for _ in range(3)] == [1, 2, 3]
            with pytest.raises(jounce.Error, match="follow again from 4"):
                await anext(events)

    events = world.events()
    for _ in range(5):
        remove_one(client, world)
    assert [event.number for event in events.poll()] == [1, 2, 3]
    with pytest.raises(jounce.Error, match="follow again from 4") as refusal:
        events.poll()
    assert refusal.value.code == "TOO_SLOW"
    events = world.events(4)
    assert [next(events).number for _ in range(2)] == [4, 5]
    asyncio.run(fall_behind())
