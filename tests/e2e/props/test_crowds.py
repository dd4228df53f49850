"""However many bodies meet, every pair collides, up to a limit that is reported."""

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL, Daemon, wait_for
from scenes import TICK, G, flat, hills

SPACE = {"gravity": (0, 0, 0)}
# With these flags the limit is the least that there is.
TIGHT = ("--contacts-per-body", 4)
LIMIT = 65536


def grid(counts, corner=(0, 0, 0), pitch=1.0):
    return np.add(pitch * np.indices(counts).reshape(3, -1).T, corner)


def velocities(states):
    return np.array([state.velocity for state in states])


def corner_posts(reach):
    """A level whose bounds hold everything, and whose triangles are far from it all."""
    return solids.join(solids.box((1, 1, 1), [-reach] * 3), solids.box((1, 1, 1), [reach] * 3))


@pytest.fixture(scope="module")
def tight():
    with Daemon(*TIGHT) as daemon:
        yield daemon


@pytest.mark.parametrize("others", [1, 40])
def test_cars_stop_at_a_wall_however_many_levels_overlap(client, site, others):
    here = site()
    here.prop(client.level(solids.box((400, 1, 400), (0, -0.5, 0))), (0, 0, 0), friction=1)
    for _ in range(others):
        here.prop(client.level(corner_posts(150)), (0, 0, 0))
    walls = solids.join(solids.box((400, 6, 1), (0, 3, 10)), solids.box((400, 6, 1), (0, 3, -190)))
    here.prop(client.level(walls), (0, 0, 0))
    places = here.origin + [(-80 + 3.4 * i, 0.82, 4) for i in range(48)]
    cars = here.world.spawn_many("car", places, velocities=[(0, 0, 12)] * 48)
    here.world.control_many(cars, throttle=1)
    here.step(40)
    assert here.positions(cars)[:, 2] == pytest.approx(9.5 - 2, abs=0.3)
    assert here.world.info().dropped_pairs == 0


def test_a_solid_block_of_a_thousand_crates_stands_and_is_blown_apart(client, near_site):
    here = near_site(flat(128, 128))
    places = grid((10, 10, 10), (60, 0.5, 60))
    crates = here.world.spawn_many(client.box(1), places, mass=30)
    here.step(60 if FULL else 12)
    assert here.positions(crates) == pytest.approx(places, abs=0.03)
    here.world.explode((64.3, 3.2, 64.1), 12, speed=10)
    here.step(120 if FULL else 20)
    ends = here.positions(crates)
    apart = np.linalg.norm(ends[:, None] - ends, axis=2) + 9 * np.eye(len(ends))
    assert np.linalg.norm(ends - places, axis=1).max() > 2
    # The centres of two cubes are at least a side apart.
    assert apart.min() > 0.95
    assert ends[:, 1].min() > 0.45
    assert here.world.info().dropped_pairs == 0


def test_one_body_rests_on_hundreds_that_are_as_large(client, near_site):
    here = near_site(contact_threshold=1e-4)
    events = here.world.events()
    blades = [
        here.prop(client.box((0.02, 12, 12)), (0.04 * (i - 99.5), -6, 0), static=True).id
        for i in range(200)
    ]
    plate = here.prop(client.box((8.2, 0.5, 1)), (0, 0.25, 0), mass=100)
    here.step(10)
    last = [contact for contact in events.poll() if contact.tick == 10]
    assert {contact.other for contact in last} <= set(blades)
    assert sum(contact.impulse.y for contact in last) == pytest.approx(100 * G * TICK, rel=0.01)
    assert here.state(plate).position == pytest.approx((0, 0.25, 0), abs=0.002)
    assert here.world.info().dropped_pairs == 0


@pytest.mark.parametrize(("side", "seed"), [(13, 1), (34, 2)])
def test_each_rod_of_a_bundle_meets_its_own_partner(client, near_site, side, seed):
    """The rods are so long that all share a cell of the grid. 34 a side makes 2,312."""
    here = near_site(**SPACE)
    random = np.random.default_rng(seed)
    ends = np.vstack([grid((side, side, 1), (1, 1, z), 0.3) for z in (10.5, 30.52)])
    speeds = np.zeros_like(ends)
    speeds[: side**2, 2] = random.uniform(1.5, 2.5, side**2)
    order = random.permutation(len(ends))
    rods = here.world.spawn_many(client.box((0.1, 0.1, 20)), ends[order], velocities=speeds[order])
    here.step(2)
    # Equal masses that do not bounce share the speed.
    shared = np.tile(speeds[: side**2] / 2, (2, 1))
    assert velocities(here.states(rods)) == pytest.approx(shared[order], abs=0.02)
    assert here.world.info().dropped_pairs == 0


def churn(client, name):
    """A sleeping stack, and balls that find new partners in every tick."""
    world = client.create_world(name, flat(), paused=True)
    world.spawn_many(client.box(1), grid((1, 4, 1), (5, 0.5, 5)))
    world.step(45)
    places = np.random.default_rng(3).uniform((30, 1, 30), (31.6, 2.6, 31.6), (230, 3))
    world.spawn_many(client.sphere(0.5), places)
    return world


def test_growing_the_pools_and_rebuilding_the_cache_change_no_result():
    def history(world):
        return [world.step(3) and world.state_hash() for _ in range(4)]

    with Daemon("--max-bodies", 1024, "--max-worlds", 4) as daemon, daemon.connect() as client:
        before = client.status().device_bytes
        first, second = churn(client, "first"), churn(client, "second")
        second.step(1)
        assert client.status().device_bytes > before
        first.step(1)
        # The second waits, paused, while the first fills the cache.
        assert history(first) == history(second)
        assert client.status().dropped_pairs == 0


def among_levels(client, name, levels, balls):
    """It needs two manifolds for each level and ball, though nothing touches."""
    world = client.create_world(name, paused=True)
    posts = client.level(corner_posts(5000))
    for _ in range(levels):
        world.spawn(posts, (0, 0, 0))
    return world, world.spawn_many(client.sphere(0.1), grid((balls, 1, 1)))


def test_worlds_that_fit_only_one_at_a_time_lose_nothing(tight):
    with tight.connect() as client:
        scenes = [among_levels(client, f"large {i}", 120, 150) for i in range(3)]
        assert 2 * 120 * 150 < LIMIT < 2 * 2 * 120 * 150
        for world, _ in scenes:
            world.resume()
        wait_for(lambda: scenes[-1][0].info().tick >= 4)
        for world, _ in scenes:
            world.pause()
        for world, balls in scenes:
            info = world.info()
            fall = (0, -G * TICK * info.tick, 0)
            assert velocities(world.states(balls)) == pytest.approx(np.tile(fall, (150, 1)), 1e-4)
            assert info.dropped_pairs == 0
            world.destroy()


def stack_history(client, name):
    world = client.create_world(name, hills(64), paused=True)
    world.spawn_many(client.box(1), grid((2, 3, 2), (30, 4, 30), 1.1))
    return [world.step(10) and world.state_hash() for _ in range(4)]


def test_a_world_past_the_limit_is_told_and_harms_no_other(tight):
    def overfill(name):
        world = client.create_world(name, flat(), paused=True)
        heap = world.spawn_many(client.box(1), [(30.2, 0.5, 30.2)] * 400)
        return world, heap, world.spawn_many(client.box(1), grid((1, 2, 1), (10, 0.5, 10)))

    assert LIMIT < 400 * 399 / 2
    with tight.connect() as client:
        alone = stack_history(client, "alone")
        (world, heap, stack), (twin, _, _) = overfill("full"), overfill("twin")
        events = world.events()
        world.step(3)
        twin.step(3)
        told = events.poll()
        assert [(type(event), event.tick) for event in told] == [
            (jounce.PairsDropped, tick) for tick in (1, 2, 3)
        ]
        assert f"limit of {LIMIT} " in told[0].message
        assert "--contacts-per-body" in told[0].message
        assert told[0].count == pytest.approx(400 * 399 / 2, rel=0.01)
        assert world.info().dropped_pairs == sum(event.count for event in told)
        assert world.state_hash() == twin.state_hash()
        assert tight.log().count('world "full": bodies in crowded places') == 1

        world.resume()
        assert stack_history(client, "beside") == alone
        world.pause()
        heights = [state.position.y for state in world.states([heap[0], *stack])]
        assert heights == pytest.approx([0.5, 0.5, 1.5], abs=0.01)

        for box in heap[1:]:
            world.body(box).remove()
        events.poll()
        world.step(2)
        assert events.poll() == []
        assert client.world("beside").info().dropped_pairs == 0


def test_a_world_stands_still_if_leaving_out_its_crowds_is_not_enough(tight):
    with tight.connect() as client:
        world, balls = among_levels(client, "stuck", 16, 2100)
        events = world.events()
        before = world.state_hash()
        world.step(2)
        assert world.state_hash() == before
        assert ["nothing moved" in event.message for event in events.poll()] == [True, True]
        for ball in balls[2000:]:
            world.body(ball).remove()
        world.step(1)
        assert world.body(balls[0]).state().velocity.y == pytest.approx(-G * TICK)
        world.destroy()
