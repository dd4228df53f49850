"""Batches: all or none, in order, and at their tick."""

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL, wait_for
from scenes import flat


def populate(client, scene):
    world = scene.world
    car, box = scene.stand(20, 20), scene.prop(client.box(1), (30, 0.5, 20))
    hinge = world.hinge_joint(box)
    return car, box, hinge, world.add_trigger(client.box(3), (20, 0, 30))


def fill(client, batch, car, box, hinge, zone):
    """Adds one command of nearly every kind, and returns how many."""
    crate = batch.spawn(client.voxelize(solids.box((1, 1, 1)), 16), (10, 3, 10), tag=5)
    other = batch.spawn_vehicle("hover", (40, 3, 40))
    batch.spawn_many(client.sphere(0.3), [(5, 1, 5), (6, 1, 5)], lifetime=0.1)
    batch.ball_joint(crate, box)
    batch.control(other, throttle=1)
    batch.control(car, throttle=1)
    batch.teleport(car, (20, 1, 25))
    batch.set_velocity(car, (0, 0, 5))
    batch.add_impulse(crate, (100, 0, 0))
    batch.set_force(other, (0, 100, 0), ticks=5)
    batch.explode((12, 0, 10), 5, speed=3)
    batch.crater(20, 28, 3, 0.5)
    batch.configure(box, tag=8, lifetime=9)
    batch.retune(car, "car")
    batch.set_motor(hinge, jounce.Motor(1, 1e4))
    batch.add_trigger(client.sphere(2), (40, 2, 40))
    batch.remove_trigger(zone)
    return 17


def outcome(scene, events):
    scene.step(12)
    info = scene.world.info()
    return scene.world.state_hash(), info.body_count, info.joint_count, events.poll()


BAD_ENDINGS = {
    r"teleport\.position\.y": lambda batch, car, box, hinge, zone: batch.teleport(
        car, (0, -1e4, 0)
    ),
    r"remove_trigger\.trigger": lambda batch, car, box, hinge, zone: batch.remove_trigger(zone),
    r"spawn_many: .*quota of 8": lambda batch, *_: batch.spawn_many("car", [(9, 9, 9)] * 3),
    r"retune\.model": lambda batch, car, *_: batch.retune(car, "none"),
    r"add_impulse\.body: 9 stands for": lambda batch, *_: batch.add_impulse(9, (1, 0, 0)),
    r"set_controls\..*is a prop": lambda batch, *_: batch.control(1, throttle=1),
}


def test_a_batch_with_one_bad_command_changes_nothing_and_names_it(client, make_scene_at_origin):
    outcomes = []
    for endings in ({}, BAD_ENDINGS):
        scene = make_scene_at_origin(flat(), quota=jounce.Quota(bodies=8))
        events = scene.world.events()
        things = populate(client, scene)
        used = client.status().terrain_bytes_used
        for message, ending in endings.items():
            batch = scene.world.batch()
            count = fill(client, batch, *things)
            ending(batch, *things)
            with pytest.raises(jounce.Error, match=rf"^commands\[{count}\]\.{message}"):
                batch.send()
        assert client.status().terrain_bytes_used == used
        scene.prop(client.box(1), (50, 3, 50))
        outcomes.append(outcome(scene, events))
    assert outcomes[0] == outcomes[1]


def test_a_batch_that_waits_acts_exactly_at_its_tick(client, make_scene_at_origin):
    outcomes = []
    for waits in (False, True):
        scene = make_scene_at_origin(flat())
        things = populate(client, scene)
        batch = scene.world.batch(tick=7)
        fill(client, batch, *things)
        if waits:
            events = scene.world.events()
            queued = batch.send()
            assert (queued.tick, len(queued.bodies)) == (7, 0)
            scene.step(6)
            assert scene.world.info().body_count == 2
            scene.step(1)
            (result,) = events.poll()
            assert (result.batch, result.error) == (queued.number, None)
        else:
            scene.step(7)
            result = batch.send()
        assert (result.tick, len(result.bodies), len(result.joints)) == (7, 4, 1)
        assert scene.world.states(result.bodies)[0].tag == 5
        outcomes.append(outcome(scene, scene.world.events())[:3])
    assert outcomes[0] == outcomes[1]
    with pytest.raises(jounce.Error, match="tick: 7 has passed"):
        batch.send()


def test_a_batch_is_checked_again_at_its_tick_in_a_running_world(client):
    world = client.create_world("running", gravity=(0, 0, 0), paused=True)
    events = world.events()
    doomed, kept = (world.spawn(client.box(1), (x, 0, 0)) for x in (0, 5))
    batches = [world.batch(tick=tick) for tick in (5, 3, 5)]
    batches[0].configure(kept, tag=1)
    batches[0].remove(doomed)
    batches[1].remove(doomed)
    batches[2].set_velocity(kept, (1, 0, 0))
    numbers = [batch.send().number for batch in batches]
    world.resume()
    seen = []
    wait_for(lambda: seen.extend(events.poll(0.02)) or len(seen) == 4)
    results = [(event.tick, event.batch, event.error is None) for event in seen[1:]]
    assert results == [(3, numbers[1], True), (5, numbers[0], False), (5, numbers[2], True)]
    assert seen[2].error.field == "commands[1].remove_body.body"
    assert (kept.state().tag, kept.state().velocity.x) == (0, 1)


@pytest.mark.parametrize("seed", range(20 if FULL else 3))
def test_a_random_batch_does_what_its_commands_do_one_by_one_or_nothing(
    client, make_scene_at_origin, seed
):
    random = np.random.default_rng(seed)
    together, apart = (
        make_scene_at_origin(quota=jounce.Quota(bodies=7, joints=4)) for _ in range(2)
    )
    shape = client.box(1)
    for scene in (together, apart):
        ids = [scene.prop(shape, (3 * i, 0, 0)).id for i in range(6)]

    def send(scene, commands):
        batch = scene.world.batch()
        for kind, a, b, vector in commands:
            method, *arguments = {
                "spawn": (batch.spawn, shape, vector),
                "remove": (batch.remove, a),
                "joint": (batch.ball_joint, a, b),
                "push": (batch.add_impulse, a, vector),
                "explode": (batch.explode, vector, 20, 2000),
            }[kind]
            method(*arguments)
        return batch.send().bodies

    passed = 0
    for _ in range(25):
        kinds = random.choice(
            ["spawn", "remove", "joint", "push", "explode"], 3, p=[0.3, 0.2, 0.2, 0.2, 0.1]
        )
        commands = [
            (kind, *map(int, random.choice(ids, 2)), random.normal(size=3) * 9) for kind in kinds
        ]
        try:
            made = send(together, commands)
        except jounce.Error:
            continue
        passed += 1
        assert [body for command in commands for body in send(apart, [command])] == list(made)
        removed = [a for kind, a, *_ in commands if kind == "remove"]
        ids = [body for body in [*ids, *made] if body not in removed] or ids
        for scene in (together, apart):
            scene.step(1)
        assert together.world.state_hash() == apart.world.state_hash()
    assert passed > 1
