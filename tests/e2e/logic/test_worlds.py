"""Worlds side by side: determinism, pausing, and shared terrain."""

import time

import numpy as np
import pytest

import jounce
from daemon import FULL, Daemon
from scenes import RIDE_HEIGHT, flat, hills


def play(client, name, seed=1, interlude=lambda: None, **options):
    """A seeded match with crashes, removals and lost bodies. Returns its hashes and its ids."""
    random = np.random.default_rng(seed)
    bounds = ((-5, -9, -5), (69, 99, 69))
    world = client.create_world(name, hills(64), paused=True, bounds=bounds, **options)
    trail, cars = [], []
    for _ in range(40 if FULL else 12):
        for _ in range(6):
            orientation = random.normal(size=4)
            cars.append(
                world.spawn_vehicle(
                    "car",
                    random.uniform((2, 4, 2), (62, 6, 62)),
                    orientation / np.linalg.norm(orientation),
                    random.uniform(-30, 10, 3),
                )
            )
            cars[-1].control(*random.uniform(-1, 1, 2), jump=random.random() < 0.3)
            interlude()
        cars.pop(-3).remove()
        world.step(20)
        trail.append((world.state_hash(), cars[-1].id))
    assert 0 < world.info().body_count < len(cars), "some must have fallen off"
    return trail


def test_the_same_commands_give_the_same_hashes_alone_or_beside_busy_worlds(
    client_of_each_gatherer,
):
    client = client_of_each_gatherer
    alone = play(client, "alone")
    assert len({state for state, _ in alone}) == len(alone)

    neighbours = [client.create_world(f"busy {i}", hills(48)) for i in range(3)]
    crowd = []

    def churn():
        place = (4 + 4.5 * (len(crowd) // 3 % 9), 3, 4 + 4.5 * (len(crowd) // 27))
        crowd.append(neighbours[len(crowd) % 3].spawn_vehicle("car", place, (0, 0, 1, 0)))
        crowd[-1].control(brake=1)

    assert play(client, "beside", interlude=churn, start_tick=2**32 - 50) == alone
    assert play(client, "other commands", seed=2)[0] != alone[0]


def test_another_process_gives_the_same_hashes(client):
    with Daemon("--max-bodies", 999) as daemon, daemon.connect() as other:
        assert play(other, "there") == play(client, "here")


def test_a_paused_world_stands_still_while_another_runs(client):
    worlds = [client.create_world(n, paused=n == "paused") for n in ("paused", "running")]
    cars = [world.spawn_vehicle("car", (0, 0, 0)) for world in worlds]
    while worlds[1].info().tick < 20:
        time.sleep(0.02)
    assert (worlds[0].info().tick, cars[0].state().speed) == (0, 0)
    worlds[1].pause()
    tick, state = worlds[1].info().tick, cars[1].state()
    assert state.speed > 0
    assert worlds[0].step(7) == 7
    assert (worlds[1].info().tick, cars[1].state()) == (tick, state)


def test_a_world_outlives_its_connection_and_has_its_own_gravity(server, client):
    with server.connect() as maker:
        maker.create_world("Mönd 🌙", gravity=(1.62, 0, 0), paused=True)
    world = client.world("Mönd 🌙")
    car = world.spawn_vehicle("car", (-16000, 16000, 16000))
    world.step(60)
    assert car.state().velocity == pytest.approx((1.62, 0, 0), rel=0.001)


def test_equal_terrains_are_stored_once_and_freed_with_their_last_world(client):
    def used():
        return client.status().terrain_bytes_used

    before = used()
    worlds = [client.create_world("a", hills())]
    one = used() - before
    worlds.append(client.create_world("b", hills()))
    worlds.append(client.create_world("c", worlds[0].info().terrain.id))
    assert used() - before == one > 0
    for world in worlds:
        assert used() == before + one
        world.destroy()
    assert used() == before


def test_terrains_that_reuse_the_pool_keep_their_own_heights(client):
    random = np.random.default_rng(8)
    live = {}
    for level in range(30):
        size = random.integers(8, 200, 2)
        live[level] = client.create_world(
            f"w{level}", jounce.Heightmap(np.full(size, level)), paused=True
        )
        if level % 3 == 2:
            live.pop(random.choice(list(live))).destroy()
    for level, world in live.items():
        car = world.spawn_vehicle("car", (4, 0, 4), on_ground=True)
        world.step(20)
        assert car.state().position.y == pytest.approx(level + RIDE_HEIGHT, abs=0.002)


def test_the_largest_terrain_that_the_device_takes_is_whole():
    with Daemon("--terrain-mib", 512) as daemon, daemon.connect() as client:
        rows = 8192 if client.server.gpu else 2048 if FULL else 70
        z, x = np.ogrid[0:rows, 0:8192]
        ground = jounce.Heightmap((x / 100 + z / 50).astype(np.float32))
        world = client.create_world("vast", ground, paused=True)
        places = [(3, 3), (8188, 3), (3, rows - 4), (8188, rows - 4), (4096, 64)]
        cars = [world.spawn_vehicle("car", (x, x / 100 + z / 50 + 1, z)) for x, z in places]
        for car in cars:
            car.control(brake=1)
        world.step(180)
        for state in world.states(cars):
            x, y, z = state.position
            assert y - ground.height_at(x, z) == pytest.approx(RIDE_HEIGHT, abs=0.002)


def test_status_reports_a_time_for_each_pass(client):
    client.create_world("timed", flat()).spawn_vehicle("car", (9, 1, 9))
    ticks = client.status().ticks
    while (status := client.status()).ticks < ticks + 2:
        time.sleep(0.01)
    assert {"cull", "narrow", "pack", "readback"} < set(status.pass_ms)
    assert status.pass_ms["step"] > 0
