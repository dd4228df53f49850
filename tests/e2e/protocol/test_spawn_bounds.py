"""Where, how fast and how often a player may spawn."""

import pytest

import jounce
import solids
from scenes import flat

MIDDLE = 256


@pytest.fixture
def field(logic):
    return logic.create_world("field", flat(2 * MIDDLE, 2 * MIDDLE), paused=True)


def at(x, y=0, z=0):
    return (MIDDLE + x, y, MIDDLE + z)


def refusal(call, *arguments, code="FORBIDDEN", **options):
    with pytest.raises(jounce.Error) as caught:
        call(*arguments, **options)
    assert caught.value.code.name == code
    return str(caught.value)


def test_a_vehicle_starts_slowly_near_the_spawn_point(secure_server, field):
    with secure_server.join(field, quota={"vehicles": 9}) as ann:
        world = ann.world(field.name)
        spawn = world.spawn_vehicle
        assert world.info().spawn_point == at(0)
        assert "`spawn_range` of 100" in refusal(spawn, "car", at(101), on_ground=True)
        assert "`spawn_range`" in refusal(spawn, "car", at(0, 101))
        assert "`spawn_speed` of 15" in refusal(spawn, "car", at(0, 2), velocity=(0, 0, 400))
        assert "`spawn_speed`" in refusal(spawn, "car", at(0, 2), angular_velocity=(0, 9, 0))
        assert "under the terrain" in refusal(spawn, "car", at(0, -3))
        spawn("car", at(0, 2), velocity=(9, 0, 12))
        spawn("car", at(99), on_ground=True)
        # A player's vehicle does not count as a spawn point for another vehicle.
        assert "`spawn_range`" in refusal(spawn, "car", at(105), on_ground=True)

        field.configure_player("ann", spawn_point=at(200))
        assert "`spawn_range`" in refusal(spawn, "car", at(9), on_ground=True)
        spawn("car", at(200), on_ground=True)
        assert field.info().body_count == 3


def test_a_prop_may_also_be_dropped_from_the_players_vehicle(secure_server, field):
    own = field.spawn_vehicle("car", at(200, 1), velocity=(0, 0, 50))
    field.spawn_vehicle("car", at(-200, 1))
    with secure_server.join(field, quota={"props": 9}) as ann:
        own.set_owner("ann")
        spawn, crate = ann.world(field.name).spawn, ann.box((1, 1, 1))
        assert "`drop_range`" in refusal(spawn, crate, at(-200, 1, 9))
        assert "`drop_range`" in refusal(spawn, crate, at(200, 1, 22))
        assert "`spawn_speed`" in refusal(spawn, crate, at(200, 1, 9), velocity=(0, 0, 66))
        assert "`spawn_speed`" in refusal(spawn, crate, at(0, 1), velocity=(0, 0, 64))
        spawn(crate, at(200, 1, 9), velocity=(0, 0, 64))
        spawn(crate, at(200, 1, -9))
        spawn(crate, at(0, 1))


def test_a_spawn_may_touch_but_not_overlap(secure_server, logic, field):
    field.spawn(logic.box((2, 2, 2)), at(0, 1))
    field.spawn(logic.level(solids.box((2, 2, 2))), at(10, 1), static=True)
    with secure_server.join(field, quota={"props": 20, "vehicles": 1}) as ann:
        world = ann.world(field.name)
        for x in (0, 10):
            for shape in (ann.box((1, 1, 1)), ann.sphere(0.5), ann.box((1, 0.01, 0.01))):
                assert "`spawn_overlap`" in refusal(world.spawn, shape, at(x + 1.45, 1))
            world.spawn(ann.box((1, 1, 1)), at(x + 1.5, 1))
            # Its box would reach into the corner.
            world.spawn(ann.sphere(0.5), at(x - 1.37, 1, 1.37))
        assert "`spawn_overlap`" in refusal(world.spawn_vehicle, "car", at(0), on_ground=True)


def test_a_mesh_counts_where_it_is_and_not_where_its_origin_is(secure_server, logic, field):
    vertices, triangles = solids.box((1, 1, 1))
    secret = field.spawn(logic.box((1, 1, 1)), at(250, 1))
    with secure_server.join(field, quota={"props": 2, "meshes": 1}) as ann:
        world = ann.world(field.name)
        askew = ann.voxelize((vertices - (250, 0, 0), triangles), resolution=8)
        assert "`spawn_range`" in refusal(world.spawn, askew, at(0, 1))
        world.spawn(askew, at(250, 1))
        assert secret not in next(world.snapshots()).bodies


def test_particles_and_the_rate_bound_what_a_quota_costs(secure_server, field):
    quota = {"props": 40, "meshes": 1, "spawn_rate": 0.001}
    with secure_server.join(field, quota=quota) as ann:
        spawn = ann.world(field.name).spawn
        dense = ann.voxelize(solids.box((1, 1, 1)), resolution=48, particles=4096)
        count = 16384 // len(dense.particles)
        made = [spawn(dense, at(2 * i, 1)) for i in range(count)]
        assert count < 9
        assert "`particles` of 16384" in refusal(spawn, dense, at(-2, 1))
        made.pop().remove()
        spawn(dense, at(-2, 1))
        for _ in range(40 + 10 - count - 1):
            spawn(ann.sphere(0.1), at(0, 9)).remove()
        assert "`spawn_rate`" in refusal(spawn, ann.sphere(0.1), at(0, 9), code="TOO_FAST")


def test_a_token_widens_each_bound(secure_server, field):
    quota = {"vehicles": 2, "spawn_range": 1000, "spawn_speed": 400, "spawn_overlap": 9}
    with secure_server.join(field, quota=quota) as ann:
        for _ in range(2):
            ann.world(field.name).spawn_vehicle("car", at(250, 1), velocity=(0, 0, 400))
        assert field.info().body_count == 2
