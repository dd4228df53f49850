"""Vehicles in requests, snapshots and checkpoints. tests/physics has how they drive."""

import pytest

import jounce
from checkpoints import CheckpointDaemon
from daemon import Daemon
from scenes import RIDE_HEIGHT, G, Scene, flat, rotation_about

DECK = (200, 1, 200)


def test_a_spawned_state_reads_back_as_given(make_scene):
    scene = make_scene()
    given = {
        "orientation": rotation_about((3, -1, 2), 130),
        "velocity": (1.5, -2, 3),
        "angular_velocity": (0.25, 0.5, -1),
    }
    state = scene.state(scene.spawn((1.234567, -7.654321, 0.5), **given))
    assert state.position == pytest.approx((1.234567, -7.654321, 0.5), abs=1e-6)
    for name, value in given.items():
        assert getattr(state, name) == pytest.approx(value, abs=1e-6)


def test_the_tick_rate_and_the_largest_step_set_the_substeps():
    with Daemon("--tick-rate", 30, "--max-step", 0.004) as daemon, daemon.connect() as client:
        assert (client.server.tick_rate, client.server.substeps) == (30, 9)
        scene = Scene(client, "slow", (0, 0, 0))
        scene.world.define_vehicle("slick", {"drag": 0})
        car = scene.spawn((0, 0, 0), "slick")
        scene.step(30)
        assert scene.state(car).position.y == pytest.approx(-G * (1 + 1 / 270) / 2, rel=1e-4)


def test_springs_too_stiff_for_the_substep_are_refused_with_the_limit(make_scene_at_origin):
    world = make_scene_at_origin().world
    with pytest.raises(jounce.Error, match=r"suspension.stiffness: 36000 .* limit of .*--max-step"):
        world.define_vehicle("toy", {"mass": 2})


def test_a_look_has_the_widths_of_its_models_wheels(make_scene_at_origin):
    scene = make_scene_at_origin(flat(10, 10))
    wheels = [{"position": (x, -0.25, z)} for z in (1.35, -1.35) for x in (0.8, -0.8)]
    wheels[1] |= {"tyre": {"radius": 0.7}}
    scene.world.define_vehicle("odd", {"wheels": wheels})
    scene.world.define_vehicle("wide", {"tyre": {"width": 0.6}})
    with pytest.raises(jounce.Error, match=r"tyre.width: 0 is outside 0.001 to 5"):
        scene.world.define_vehicle("none", {"tyre": {"width": 0}})
    scene.spawn((5, 1, 5), "wide")
    scene.spawn((5, 1, 30), "odd")
    looks = scene.world.looks(range(1, 3)).values()
    widths = {look.model: [w.width for w in look.wheels] for look in looks}
    assert widths["wide"] == pytest.approx([0.6] * 4)
    assert widths["odd"] == pytest.approx([0.2, 0.4, 0.2, 0.2])


def test_a_snapshot_shows_a_parked_cars_wheels_still_on_a_train(client, make_scene_at_origin):
    scene = make_scene_at_origin()
    scene.prop(client.box(DECK), (0, -0.5, 0), kinematic=True, velocity=(0, 0, 30), friction=1)
    car = scene.spawn((0, RIDE_HEIGHT, 0), velocity=(0, 0, 30))
    car.control(brake=1)
    scene.step(10)
    wheels = next(iter(scene.world.snapshots(30))).bodies.wheels(car.id)
    assert [wheel.rim_speed for wheel in wheels] == pytest.approx([0] * 4, abs=0.3)


def test_a_checkpoint_keeps_the_decks_speed_for_a_car_in_the_air(tmp_path):
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        world = client.create_world("ferry", paused=True)
        world.spawn(client.box(DECK), (0, -0.5, 0), kinematic=True, velocity=(10, 0, 0))
        car = world.spawn_vehicle("car", (0, RIDE_HEIGHT, 0), velocity=(10, 0, 5))
        world.step(10)
        car.control(jump=True)
        world.step(20)
        client.checkpoint()
        world.step(20)
        expected = world.state_hash()
        daemon.kill_and_drop_log()
    with CheckpointDaemon(tmp_path) as daemon, daemon.connect() as client:
        client.world("ferry").step(20)
        assert client.world("ferry").state_hash() == expected
