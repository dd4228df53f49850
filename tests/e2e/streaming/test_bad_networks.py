"""Mirrors under loss, reordering, silence and crowds."""

import contextlib
import time

import numpy as np
import pytest

import jounce
from daemon import FULL, wait_for
from raw import RawClient
from scenes import flat, hills
from secure_daemon import token

FREE_VIEW = {"free_view": 1}


def is_exact(snapshot, world, bodies):
    if set(snapshot.bodies) != {body.id for body in bodies}:
        return False
    return all(
        snapshot.bodies[body.id].position == pytest.approx(state.position, abs=1 / 512, rel=0)
        and snapshot.bodies[body.id].orientation == pytest.approx(state.orientation, abs=1 / 512)
        for body, state in zip(bodies, world.states(bodies), strict=True)
    )


def watch_until(snapshots, condition):
    return next(
        snapshot for _, snapshot in zip(range(5000), snapshots, strict=False) if condition(snapshot)
    )


@pytest.mark.parametrize("seed", range(4 if FULL else 1))
def test_a_mirror_converges_through_loss_reordering_and_duplicates(secure_server, logic, seed):
    rng = np.random.default_rng(seed)
    world, box = logic.create_world("stormy", hills()), logic.box(1)
    cars = [world.spawn_vehicle("car", (20 + 8 * i, 0, 60), on_ground=True) for i in range(10)]
    world.control(cars, throttle=0.5, steer=rng.uniform(0.5, 1, 10))
    props = [world.spawn(box, rng.uniform((20, 4, 20), (100, 30, 100))) for _ in range(60)]
    storm = jounce.Conditions(loss=0.2, delay=0.02, jitter=0.06, duplicates=0.2, seed=seed)
    with secure_server.join(world, quota=FREE_VIEW, udp=True, conditions=storm) as player:
        wait_for(lambda: player.uses_udp, player.poll)
        snapshots = player.world("stormy").snapshots(60, budget_kbit=128, timeout=60)
        for _ in range(200 if FULL else 80):
            next(snapshots)
            props.pop(rng.integers(len(props))).remove()
            props.append(world.spawn(box, rng.uniform((20, 4, 20), (100, 30, 100))))
            props[rng.integers(len(props))].teleport(rng.uniform((20, 4, 20), (100, 30, 100)))
        assert player.uses_udp
        world.pause()
        # A paused world changes within one tick.
        for prop in props[:20]:
            prop.teleport(rng.uniform((20, 4, 20), (100, 30, 100)))
            props[0].teleport(rng.uniform((20, 4, 20), (100, 30, 100)))
            player.poll(0.01)
        watch_until(snapshots, lambda snapshot: is_exact(snapshot, world, cars + props))


@pytest.mark.parametrize("outage", [0.4, 2.5], ids=["brief", "past the fallback"])
def test_a_body_that_settles_unseen_arrives_at_its_final_pose_and_then_costs_nothing(
    secure_server, logic, outage
):
    world = logic.create_world("blackout", flat(), paused=True)
    box = world.spawn(logic.box(1), (30, 2, 30), velocity=(2, 0, 0))
    network = jounce.Conditions()
    with secure_server.join(world, quota=FREE_VIEW, udp=True, conditions=network) as player:
        wait_for(lambda: player.uses_udp, player.poll)
        snapshots = player.world("blackout").snapshots(timeout=60)
        next(snapshots)
        network.loss = 1
        for _ in range(5):
            world.step(30)
            player.poll(outage / 5)
        assert box.state().asleep
        assert outage < 1 or not player.uses_udp
        network.loss = float(outage > 1)
        last = watch_until(
            snapshots,
            lambda snapshot: is_exact(snapshot, world, [box]) and snapshot.bodies[box.id].asleep,
        )
        network.loss = 0
        wait_for(lambda: player.uses_udp, player.poll)
        world.resume()
        later = watch_until(snapshots, lambda snapshot: snapshot.tick > last.tick + 30)
        assert later.bodies.ticks == last.bodies.ticks


def test_a_very_slow_body_stays_in_step(secure_server, logic):
    world = logic.create_world("creep", gravity=(0, 0, 0), paused=True)
    ball = world.spawn(logic.sphere(1), (8000, 0, 0), velocity=(0.001, 0, 0))
    with secure_server.join(
        world, quota=FREE_VIEW, udp=True, conditions=jounce.Conditions(0.2, seed=1)
    ) as player:
        snapshots = player.world("creep").snapshots(follow=ball.id, timeout=60)
        for _ in range(20):
            world.step(30)
            seen = watch_until(
                snapshots,
                lambda snapshot: (
                    snapshot.tick == world.info().tick and is_exact(snapshot, world, [ball])
                ),
            )
            assert seen.bodies[ball.id].velocity.x == 0
    assert seen.bodies[ball.id].position.x == pytest.approx(8000.01, abs=1 / 512, rel=0)


def test_subscribing_again_and_again_buys_no_more_than_the_budget(secure_server, logic):
    world = logic.create_world("greedy", paused=True)
    for place in np.random.default_rng(1).uniform(-80, 80, (300, 3)):
        world.spawn({"sphere": {"radius": 0.1}}, place)
    start, received = time.monotonic(), 0
    with RawClient(secure_server, token=token("spectator", "greedy")) as raw:
        for round_ in range(12):
            if round_ % 2:
                raw.ask(unsubscribe={"world": world.id})
            settings = {
                "rate": 1,
                "budget_bits_per_second": 32_000,
                "position_steps": 16 << round_ % 3,
            }
            raw.ask(subscribe={"world": world.id, **settings})
            received += raw.read_until("snapshot").ByteSize()
    assert received <= (time.monotonic() - start + 1.5) * 32_000 / 8


def test_after_5000_spawns_an_early_and_a_late_client_have_every_id_within_budget(
    secure_server, logic
):
    world = logic.create_world("burst", paused=True)
    places = np.random.default_rng(1).uniform(-80, 80, (5000, 3))
    spawns = [
        {
            "world": world.id,
            "shape": {"sphere": {"radius": 0.1}},
            "position": dict(zip("xyz", place, strict=True)),
        }
        for place in places
    ]
    with contextlib.ExitStack() as stack:

        def watcher(name, **options):
            start, client = (
                time.monotonic(),
                stack.enter_context(secure_server.join(world, name, quota=FREE_VIEW, **options)),
            )
            snapshots = client.world("burst").snapshots(point=(0, 0, 0), timeout=60)
            return client, snapshots, start, [next(snapshots)]

        watchers = [watcher("early", udp=True, conditions=jounce.Conditions(loss=0.1, seed=1))]
        with RawClient(secure_server, token=token("logic", None)) as raw:
            ids = {reply.spawned.body for reply in raw.ask_all("spawn_prop", spawns)}
        watchers.append(watcher("late"))
        while waiting := [each for each in watchers if len(each[3][-1].bodies) < 5000]:
            for client, snapshots, start, seen in waiting:
                seen[:] = [next(snapshots)]
                # The lane's probes and pongs are outside the budget.
                allowed = (time.monotonic() - start + 0.05) * 256_000 / 8 + 4000
                assert client._core.link.received_bytes <= allowed
        assert [set(seen[-1].bodies) for *_, seen in watchers] == [ids, ids]
        logic.world("burst").body(min(ids)).remove()
        gone = watch_until(watchers[0][1], lambda snapshot: snapshot.removed)
        assert [removal.body for removal in gone.removed] == [min(ids)]


@pytest.mark.parametrize("role", ["player", "logic"])
def test_a_stalled_reader_is_sent_a_bounded_backlog_and_then_fresh_state(
    secure_server, logic, role
):
    world = logic.create_world("stalled", gravity=(0, 0, 0))
    for i in range(50):
        world.spawn(logic.box(1), (3 * i, 0, 0), angular_velocity=(1, 2, 3))
    with RawClient(secure_server, token=token(role, "stalled", quota=FREE_VIEW)) as raw:
        raw.ask(subscribe={"world": world.id, "rate": 60})
        start = world.info().tick
        time.sleep(60 if FULL else 0)
        wait_for(lambda: world.info().tick > start + 150)
        now, backlog = world.info().tick, []
        while len(backlog) < 64:
            backlog += [] if (snapshot := raw.read().snapshot).more else [snapshot]
        raw.send(id=9, list_worlds={})
        assert raw.read().request_id == 9, "no more was queued"
        raw.acknowledge(backlog[-1])
        assert raw.read_until("snapshot").tick >= now
