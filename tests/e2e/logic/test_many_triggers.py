"""Every crossing is reported, however many triggers and bodies there are."""

import collections

import numpy as np
import pytest

import jounce
from scenes import TICK

SPACE = {"gravity": (0, 0, 0)}


def add_triggers(world, shape, places):
    batch = world.batch()
    for place in places:
        batch.add_trigger(shape, place)
    return list(batch.send().triggers)


def balls_in_rows(client, world, count, **options):
    places = [(i % 40 * 0.5, 0, i // 40 * 0.5) for i in range(count)]
    return world.spawn_many(client.sphere(0.1), places, **options)


def test_dozens_of_nested_triggers_report_each_entry_and_exit(client, near_site):
    world = near_site(**SPACE).world
    events = world.events()
    zones = [world.add_trigger(client.box((60, 2 + i, 60)), (0, 0, 0)).id for i in range(40)]
    balls = balls_in_rows(client, world, 100, velocities=[(0, 90, 0)] * 100)
    world.step(16)
    crossings = events.poll()
    assert collections.Counter((it.trigger, it.body, it.entered) for it in crossings) == {
        (zone, ball, entered): 1 for zone in zones for ball in balls for entered in (True, False)
    }
    for it in crossings:
        top = 0 if it.entered else 1 + zones.index(it.trigger) / 2 + 0.1 + 0.005
        assert 90 * TICK * it.time == pytest.approx(top, abs=0.001)


@pytest.mark.parametrize(("form", "count"), [("box", 400), ("capsule", 1024)])
def test_a_body_crosses_hundreds_of_thin_triggers_in_one_step(client, near_site, form, count):
    world = near_site(**SPACE).world
    events = world.events()
    borders = 0.5 + 7 * np.arange(count) / count
    gates = add_triggers(world, client.box((0.01, 2, 2)), [(x, 0, 0) for x in borders])
    shape = client.box(0.2) if form == "box" else client.capsule(0.1, 0.5)
    world.spawn(shape, (0, 0, 0), velocity=(480, 0, 0))
    world.step(1)
    crossings = events.poll()
    for entered, beyond in [(True, -0.105), (False, 0.11)]:
        some = [it for it in crossings if it.entered == entered]
        assert [it.trigger for it in some] == gates
        assert [8 * it.fraction for it in some] == pytest.approx(borders + beyond, abs=0.001)


def test_crossings_follow_teleports_while_triggers_come_and_go(client, near_site):
    world = near_site(**SPACE).world
    events = world.events()
    random = np.random.default_rng(5)
    balls = [world.spawn(client.sphere(0.01), (0, 0, 0), meets=0) for _ in range(4)]
    places = {ball.id: 0 for ball in balls}
    radii, inside = {}, set()
    for _ in range(25):
        for zone in random.permutation(list(radii))[: random.integers(0, 12)]:
            world.trigger(zone).remove()
            del radii[zone]
        for radius in random.integers(0, 10, random.integers(0, 16)) + 0.5:
            radii[world.add_trigger(client.sphere(radius), (0, 0, 0)).id] = radius
        for ball in balls[: random.integers(0, 5)]:
            places[ball.id] = random.integers(0, 11)
            ball.teleport((places[ball.id], 0, 0))
        world.step(1)
        before = {(zone, ball) for zone, ball in inside if zone in radii}
        inside = {(zone, ball) for zone in radii for ball in places if places[ball] < radii[zone]}
        expected = [(*pair, pair in inside) for pair in inside ^ before]
        assert sorted((it.trigger, it.body, it.entered) for it in events.poll()) == sorted(expected)
    assert len(radii) > 32


def test_more_crossings_than_one_submission_holds_are_all_reported(client, near_site):
    world = near_site(**SPACE).world
    events = world.events()
    zones = add_triggers(world, client.sphere(50), [(0, 0, 0)] * 1024)
    balls = balls_in_rows(client, world, 130)
    world.step(2)
    assert len(zones) * len(balls) > 131072
    assert [(it.body, it.trigger) for it in events.poll()] == [
        (ball, zone) for ball in balls for zone in zones
    ]


def test_a_step_past_the_limit_of_crossings_is_told_so_and_still_counts_them(client, near_site):
    world = near_site(**SPACE).world
    events = world.events()
    zones = add_triggers(world, client.sphere(50), [(0, 0, 0)] * 1024)
    balls = balls_in_rows(client, world, 1025)
    world.step(2)
    (told,) = events.poll()
    assert (type(told), told.count) == (jounce.ReportsDropped, 1024 * 1025)
    assert f"limit of {2**20}" in told.message
    world.body(balls[7]).teleport((99, 0, 0))
    world.step(1)
    assert [(it.trigger, it.entered) for it in events.poll()] == [(zone, False) for zone in zones]
