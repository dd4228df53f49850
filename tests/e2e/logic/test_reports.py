"""Contact events and triggers."""

import numpy as np
import pytest

import jounce
from daemon import FULL
from scenes import MASS, TICK, flat, turn
from shapes import floor, shape_of

SPACE = {"gravity": (0, 0, 0)}


def total(contacts, body):
    return sum(
        (np.array(c.impulse) * (1 if c.body == body.id else -1) for c in contacts), np.zeros(3)
    )


@pytest.mark.parametrize("restitution", [0, 0.8])
@pytest.mark.parametrize("form", ["box", "sphere", "capsule", "mesh"])
def test_a_contact_reports_the_change_of_momentum(client, site, form, restitution):
    here = site(contact_threshold=1, **SPACE)
    events = here.world.events()
    velocity = np.array([12, 1, 0])
    shot = here.prop(shape_of(client, form), (-2.1, 0, 0), velocity=velocity, mass=10, tag=1)
    wall = here.prop(client.box((1, 4, 4)), (0, 0, 0), mass=90, restitution=restitution, tag=2)
    here.step(12)
    contacts = events.poll()
    change = 10 * (here.state(shot).velocity - velocity)
    assert change[0] == pytest.approx(-(1 + restitution) * 9 * 12, rel=0.05)
    assert total(contacts, shot) == pytest.approx(change, abs=0.01 * abs(change[0]))
    first = contacts[0]
    assert np.linalg.norm(first.impulse) == pytest.approx(np.linalg.norm(change), rel=0.05)
    assert {(first.body, first.tag), (first.other, first.other_tag)} == {(shot.id, 1), (wall.id, 2)}
    assert first.normal == pytest.approx((-1 if first.body == shot.id else 1, 0, 0), abs=0.02)
    assert (first.point - here.origin)[0] == pytest.approx(-0.5, abs=0.05)


@pytest.mark.parametrize("ground", ["terrain", "level", "field"])
@pytest.mark.parametrize("kind", ["box", "car", "hover"])
def test_a_crash_into_the_ground_is_reported(client, site, kind, ground):
    here = site(flat(16, 16) if ground == "terrain" else None, **SPACE)
    level = here.prop(client.level(floor(16, 16)), (0, 0, 0)) if ground == "level" else None
    if ground == "terrain":
        here.world.add_field(jounce.TerrainField(strength=0))
    if ground == "field":
        here.world.add_field(jounce.Floor(here.origin[1], solid=True, strength=0, gravity=0))
    events = here.world.events()
    # On its roof, so that no wheel or engine takes a share.
    options = {
        "velocity": (0, -30, 0),
        "orientation": turn((0, 0, 1), 180),
        "contact_threshold": 500,
    }
    if kind == "box":
        body = here.prop(client.box(1), (8, 6.1, 8), mass=MASS, **options)
    else:
        if kind == "hover":
            here.world.define_vehicle("own", hover={"mass": MASS, "drag": 0, "pull": 0.1})
        body = here.spawn((8, 6.1, 8), "own" if kind == "hover" else "car", **options)
    speeds = [-30] + [state.velocity.y for state in here.follow(body, 14)]
    tick = int(np.argmax(np.diff(speeds))) + 1
    hit = max(events.poll(), key=lambda contact: contact.impulse.y)
    assert (hit.tick, hit.body, hit.other) == (tick, body.id, level.id if level else 0)
    assert hit.impulse.y == pytest.approx(MASS * (speeds[tick] - speeds[tick - 1]), rel=0.05)
    assert hit.normal == pytest.approx((0, 1, 0), abs=0.01)
    assert hit.point.y == pytest.approx(here.origin[1], abs=0.05)


def test_the_lower_threshold_of_a_pair_counts_and_changes_no_motion(client, near_site):
    hashes, counts = [], []
    for in_world, in_body in [(0, 0), (60, 0), (40, 0), (60, 40), (0, 40)]:
        here = near_site(contact_threshold=in_world, **SPACE)
        events = here.world.events()
        here.prop(client.sphere(0.5), (0, 0, 0), velocity=(10, 0, 0), mass=10)
        here.prop(client.sphere(0.5), (1.4, 0, 0), mass=10).configure(contact_threshold=in_body)
        here.step(5)
        hashes.append(here.world.state_hash())
        counts.append(len(events.poll()))
    assert counts == [0, 0, 1, 1, 1]
    assert len(set(hashes)) == 1


def test_thousands_of_contacts_in_one_step_are_all_reported(client, near_site):
    here = near_site(contact_threshold=1, **SPACE)
    events = here.world.events()
    places = [(i % 48 * 2, 0.5, i // 48 * 2) for i in range(48 * 48)]
    balls = here.world.spawn_many(
        client.sphere(0.5), places, velocities=[(3, -6, 0)] * len(places), mass=2, friction=0
    )
    here.prop(client.box((100, 1, 100)), (47, -0.5, 47), static=True)
    for i in range(48):
        here.prop(client.box((0.2, 2, 100)), (2 * i + 0.6, 1, 47), static=True)
    here.step(1)
    contacts = events.poll()
    pushes = np.zeros((len(balls), 3))
    for contact in contacts:
        pushes[np.searchsorted(balls, contact.body)] += contact.impulse
    assert len(contacts) == 2 * len(balls)
    assert pushes == pytest.approx(np.tile((-6, 12, 0), (len(balls), 1)), abs=0.1)


@pytest.mark.parametrize("model", ["car", "hover"])
def test_a_car_at_80_fires_a_thin_trigger_once_and_crossings_are_ranked(client, site, model):
    here = site(**SPACE)
    sleek = {"drag": 0, "hull": {"size": (1.8, 1, 4)}}
    here.world.define_vehicle("own", **{"wheeled" if model == "car" else "hover": sleek})
    events = here.world.events()
    gate = here.world.add_trigger(client.box((400, 10, 0.1)), here.at(0, 0, 20), tag=9)
    count = 60 if FULL else 20
    starts = np.random.default_rng(7).uniform(0, 3, count)
    cars = [
        here.spawn((3 * i, 0, z), "own", velocity=(0, 0, 80), tag=i) for i, z in enumerate(starts)
    ]
    here.step(25)
    crossings = events.poll()
    entered = [event for event in crossings if event.entered]
    assert len(crossings) == 2 * count
    assert [event.tag for event in entered] == list(np.argsort(-starts))
    assert [event.time for event in crossings] == sorted(event.time for event in crossings)
    for event in crossings:
        border = 19.95 - 2 if event.entered else 20.05 + 2 + 0.005
        assert event.time * TICK * 80 == pytest.approx(border - starts[event.tag], abs=0.001)
        assert (event.trigger, event.trigger_tag, event.body) == (gate.id, 9, cars[event.tag].id)


@pytest.mark.parametrize("zone", ["box", "sphere", "capsule"])
@pytest.mark.parametrize("form", ["box", "sphere", "capsule", "mesh"])
def test_a_bullet_enters_and_leaves_within_one_tick(client, site, form, zone):
    here = site(**SPACE)
    events = here.world.events()
    here.world.add_trigger(shape_of(client, zone, 0.4), here.at(3, 0, 0))
    hit = here.prop(shape_of(client, form, 0.2), (0, 0, 0), velocity=(480, 0, 0), meets=0)
    here.prop(shape_of(client, form, 0.2), (0, 0, 0.32), velocity=(480, 0, 0), meets=0)
    here.step(2)
    first, second = events.poll()
    assert (first.body, first.entered, second.body, second.entered) == (hit.id, True, hit.id, False)
    assert (8 * first.time, 8 * second.time) == pytest.approx((2.7, 3.305), abs=0.001)


def test_spawns_teleports_and_layers_cross_a_trigger_too(client, site):
    here = site(flat(32, 32), sleeping=True)
    events = here.world.events()
    box = here.prop(client.box(1), (8, 0.5, 8))
    here.prop(client.box(1), (8, 0.5, 10), layers=2)
    here.prop(client.box(1), (8, 0.5, 6), static=True)
    here.step(45)
    zone = here.world.add_trigger(client.box(8), here.at(8, 0, 8), layers=1)

    def after(ticks):
        here.step(ticks)
        return [(event.body, event.entered, event.fraction) for event in events.poll()]

    assert after(10) == [(box.id, True, 0)]
    box.teleport(here.at(24, 0.5, 8))
    assert after(3) == [(box.id, False, 0)]
    parked = here.stand(8, 13.9999)
    assert [crossing[:2] for crossing in after(60)] == [(parked.id, True)]
    parked.configure(layers=2)
    assert after(2) == [(parked.id, False, 0)]
    box.teleport(here.at(8, 0.5, 8))
    zone.remove()
    assert after(2) == []
    with pytest.raises(jounce.Error, match="no trigger"):
        zone.remove()


def test_a_body_crosses_a_trigger_in_the_tick_in_which_it_is_lost(client, near_site):
    here = near_site(bounds=((-9, -9, -9), (5, 9, 9)), **SPACE)
    events = here.world.events()
    here.world.add_trigger(client.box(1), (3, 0, 0))
    here.prop(client.sphere(0.1), (0, 0, 0), velocity=(480, 0, 0))
    here.step(1)
    assert list(map(type, events.poll())) == [jounce.Crossing] * 2 + [jounce.BodiesRemoved]


def test_a_body_in_many_triggers_enters_and_leaves_each_once(client, near_site):
    here = near_site(**SPACE)
    events = here.world.events()
    zones = [here.world.add_trigger(client.sphere(1 + i / 4), (0, 0, 0)).id for i in range(12)]
    here.prop(client.sphere(0.1), (-5, 0, 0), velocity=(20, 0, 0), kinematic=True)
    here.step(30)
    expected = [(zone, True) for zone in zones[::-1]] + [(zone, False) for zone in zones]
    assert [(event.trigger, event.entered) for event in events.poll()] == expected
