"""What game logic does to bodies, against Newton's laws."""

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL, wait_for
from scenes import MASS, RIDE_HEIGHT, G, flat, rotation_about, rotation_matrix
from shapes import shape_of_kind

SPACE = {"gravity": (0, 0, 0)}


def every_kind(client, scene):
    """Each has the mass of the car, and nothing slows it."""
    scene.world.define_vehicle("sleek", {"drag": 0})
    scene.world.define_vehicle("gliding", hover={"mass": MASS, "drag": 0})
    kinds = ["box", "sphere", "capsule", "mesh"]
    return [
        *(
            scene.prop(shape_of_kind(client, kind), (10 * i, 0, 0), mass=MASS)
            for i, kind in enumerate(kinds)
        ),
        scene.spawn((40, 0, 0), "sleek"),
        scene.spawn((50, 0, 0), "gliding"),
    ]


def velocities(scene, bodies):
    return np.array([state.velocity for state in scene.states(bodies)])


def test_velocity_impulse_and_force_add_up_for_every_kind_of_body(client, make_scene):
    scene = make_scene(**SPACE)
    bodies = every_kind(client, scene)
    for body in bodies:
        body.set_velocity((0, 0, 1))
        body.add_impulse((0, 0, 2 * MASS))
        body.add_impulse((0, 0, MASS))
        body.set_force((0, 0, 6 * MASS), ticks=30)
    np.testing.assert_allclose(velocities(scene, bodies), [(0, 0, 4)] * 6, atol=1e-5)
    scene.step(45)
    np.testing.assert_allclose(velocities(scene, bodies), [(0, 0, 7)] * 6, atol=1e-3)


@pytest.mark.parametrize("local", [False, True])
def test_an_impulse_off_centre_spins_a_lopsided_body_by_its_inertia(client, make_scene, local):
    scene = make_scene(**SPACE)
    shape = client.voxelize(solids.humanoid())
    orientation = rotation_about((1, 2, 3), 70)
    axes = rotation_matrix(orientation)
    body = scene.prop(shape, (0, 0, 0), orientation=orientation, mass=80)
    point, impulse, twist = np.array([(0.5, 1.45, 0), (3, -2, 5), (0.5, 0, -1)])
    if local:
        body.add_impulse(impulse, twist, point=point, local=True)
    else:
        body.add_impulse(axes @ impulse, axes @ twist, point=scene.origin + axes @ point)
    moment = twist + np.cross(point - shape.center_of_mass, impulse)
    spin = axes @ np.linalg.solve(np.array(shape.inertia) * 80 / shape.volume, moment)
    assert scene.state(body).angular_velocity == pytest.approx(spin, abs=1e-4)
    assert scene.state(body).velocity == pytest.approx(axes @ impulse / 80, abs=1e-6)


def test_a_local_force_turns_with_its_body_until_it_is_replaced(client, make_scene):
    scene = make_scene(**SPACE)
    ball = scene.prop(client.sphere(1), (0, 0, 0), mass=10, angular_velocity=(0, np.pi, 0))
    ball.set_force((0, 0, 10), local=True, ticks=0)
    scene.step(60)
    assert scene.state(ball).velocity == pytest.approx((2 / np.pi, 0, 0), abs=0.01)
    ball.set_force((0, 0, 4), point=(1, 0, 0), local=True, ticks=0)
    scene.step(60)
    ball.set_force()
    scene.step(10)
    assert scene.state(ball).angular_velocity.y == pytest.approx(np.pi - 4 / (0.4 * 10), abs=1e-3)


def test_a_force_moves_a_sleeping_box_only_past_its_friction(client, make_scene):
    scene = make_scene(flat(16, 16), sleeping=True)
    boxes = [
        scene.prop(client.box((1, 0.5, 1)), (x, 0.25, 4), mass=10, friction=0.25) for x in (4, 8)
    ]
    scene.step(45)
    assert all(state.asleep for state in scene.states(boxes))
    for box, share in zip(boxes, (0.45, 0.7), strict=True):
        box.set_force((0, 0, share * 10 * G), ticks=0)
    scene.step(60)
    assert scene.state(boxes[0]).position.z == pytest.approx(4, abs=0.001)
    assert scene.state(boxes[1]).velocity.z == pytest.approx(0.2 * G, rel=0.01)


def test_an_explosion_fades_with_distance_and_keeps_its_place_among_commands(client, make_scene):
    scene, beside = make_scene(**SPACE), make_scene(**SPACE)
    ball = client.sphere(0.5)
    places = [(2.5, 0, 0), (0, -5.5, 0), (0, 0, 11), (-2.5, 0, 0), (0, 2.5, 0)]
    balls = [
        scene.prop(ball, place, mass=10, layers=2 if i == 3 else 1)
        for i, place in enumerate(places)
    ]
    stranger = beside.prop(ball, (2, 0, 0))
    scene.world.explode(scene.origin, 10, impulse=100, speed=5, layers=1)
    balls[4].set_velocity((1, 0, 0))
    balls.append(scene.prop(ball, (0, 0, -2)))
    expected = [(12, 0, 0), (0, -7.5, 0), (0, 0, 0), (0, 0, 0), (1, 0, 0), (0, 0, 0)]
    np.testing.assert_allclose(velocities(scene, balls), expected, atol=1e-4)
    assert beside.state(stranger).speed == 0


def test_an_explosion_throws_every_kind_of_body(client, make_scene):
    scene = make_scene(**SPACE)
    bodies = every_kind(client, scene)
    scene.world.explode(scene.at(0, -10000, 0), 20000, impulse=2 * MASS)
    np.testing.assert_allclose(velocities(scene, bodies), [(0, 1, 0)] * 6, atol=0.01)


def test_a_frozen_body_is_a_wall_until_it_thaws(client, make_scene):
    scene = make_scene()
    bodies = every_kind(client, scene)
    for body in bodies:
        body.set_velocity((3, 0, 0))
        body.freeze()
        body.add_impulse((0, 1e4, 0))
    start = scene.positions(bodies)
    rider = scene.prop(client.box(0.5), (40, 1, 0), mass=1e4)
    scene.step(45)
    np.testing.assert_array_equal(scene.positions(bodies), start)
    assert all(state.frozen for state in scene.states(bodies))
    assert scene.state(rider).position.y == pytest.approx(0.75, abs=0.005)
    for body in bodies:
        body.thaw()
    scene.step(30)
    np.testing.assert_allclose(velocities(scene, bodies), [(0, -G / 2, 0)] * 6, atol=0.01)


def test_a_retuned_car_keeps_its_pose_and_pulls_with_its_new_engine(client, make_scene):
    scene = make_scene(flat(16, 128))
    scene.world.define_vehicle(
        "weak", {"engine": {"force": 1200}, "center_of_mass": (0, -0.3, 0.1), "drag": 0}
    )
    car = scene.stand(8, 8)
    car.control(throttle=1)
    scene.step(30)
    snapshots = scene.world.snapshots()
    (old_look,) = next(snapshots).bodies.looks
    before = scene.state(car)
    car.retune("weak")
    assert scene.state(car).position == pytest.approx(before.position, abs=1e-5)
    scene.step(60)
    after = scene.state(car)
    assert after.velocity.z - before.velocity.z == pytest.approx(1200 / MASS - 0.012 * G, abs=0.03)
    assert after.vehicle.model == "weak"
    look = wait_for(lambda: (look := int(next(snapshots).bodies.looks[0])) != old_look and look)
    assert scene.world.looks([look])[look].model == "weak"
    with pytest.raises(jounce.Error, match="a hover car, and the vehicle is not"):
        car.retune("hover")


def test_debris_goes_when_its_lifetime_ends(client, make_scene_at_origin):
    scene = make_scene_at_origin(**SPACE)
    events = scene.world.events()
    lifetimes = np.random.default_rng(2).integers(1, 20, 70)
    bodies = [
        scene.prop(client.box(1), (2 * i, 0, 0), lifetime=ticks / 60, tag=i)
        for i, ticks in enumerate(lifetimes)
    ]
    bodies[0].configure(lifetime=0)
    bodies[1].configure(lifetime=0.4, tag=2**64 - 1)
    scene.step(30)
    ends = {tag: (event.tick, event.reason) for event in events.poll() for tag in event.tags}
    expected = {i: (ticks, "expired") for i, ticks in enumerate(lifetimes) if i > 1}
    assert ends == {**expected, 2**64 - 1: (24, "expired")}
    assert scene.world.info().body_count == 1
    with pytest.raises(jounce.Error, match="end of its lifetime"):
        bodies[5].state()


def test_a_change_of_layers_lets_a_sleeping_body_fall_through(client, make_scene):
    scene = make_scene(sleeping=True)
    trapdoor = scene.prop(client.box(2), (0, -1, 0), static=True)
    box = scene.prop(client.box(1), (0, 0.5, 0))
    scene.step(45)
    assert scene.state(box).asleep
    trapdoor.configure(layers=0)
    scene.step(30)
    assert scene.state(box).velocity.y == pytest.approx(-G / 2, abs=0.01)


def test_thousands_of_commands_for_one_body_all_count(client, make_scene_at_origin):
    scene = make_scene_at_origin(**SPACE)
    ball = scene.prop(client.sphere(1), (0, 0, 0), mass=64)
    batch = scene.world.batch()
    for i in range(9000 if FULL else 1500):
        batch.teleport(ball, (i, 0, 0))
    for _ in range(1500):
        batch.add_impulse(ball, (1, 0, 0))
    batch.send()
    assert scene.state(ball).position.x == i
    assert scene.state(ball).velocity.x == 1500 / 64


def test_arrays_do_what_single_requests_do(client, make_scene_at_origin):
    random = np.random.default_rng(4)
    places = np.array([(8 + 6 * (i % 7), 0, 8 + 6 * (i // 7)) for i in range(40)], float)
    rotations = np.array([rotation_about((0, 1, 0), 180 * (i % 2)) for i in range(40)]).round()
    speeds = random.uniform(-1, 1, (40, 3)).astype(np.float32)
    throttles, steers = random.uniform(-1, 1, (2, 40)).astype(np.float32)
    bulk, single = make_scene_at_origin(flat()), make_scene_at_origin(flat())
    ids = bulk.world.spawn_many("car", places, rotations, speeds, np.arange(40), on_ground=True)
    bulk.world.control_many(ids, throttle=throttles, steer=steers, turbo=True)
    for i, place in enumerate(places):
        car = single.spawn(place, orientation=rotations[i], velocity=speeds[i], on_ground=True)
        car.control(throttle=throttles[i], steer=steers[i], turbo=True)
    for scene in (bulk, single):
        scene.step(20)
    assert bulk.world.state_hash() == single.world.state_hash()
    assert [state.tag for state in bulk.states(ids)] == list(range(40))
    assert bulk.positions(ids)[:, 1] == pytest.approx(RIDE_HEIGHT, abs=0.1)

    places[17, 2] = 1e5
    with pytest.raises(jounce.Error, match=r"positions\[17\]"):
        bulk.world.spawn_many(client.box(1), places)
    with pytest.raises(jounce.Error, match=r"\[39\].*outside -1 to 1"):
        bulk.world.control_many(ids, throttle=[0] * 39 + [2])
    for scene in (bulk, single):
        scene.step(1)
    assert bulk.world.state_hash() == single.world.state_hash()


def test_a_player_may_not_mark_a_body_or_command_one(secure_server, logic):
    world = logic.create_world("marks", paused=True)
    with secure_server.join(world, quota={"props": 2}) as player:
        own = player.world("marks")
        for options in [{"tag": 1}, {"contact_threshold": 1}, {"kinematic": True}]:
            with pytest.raises(jounce.Error, match=f"{next(iter(options))}: only logic"):
                own.spawn(player.box(0.1), (0, 0, 0), **options)
        box = own.spawn(player.box(0.1), (0, 0, 0), lifetime=5)
        with pytest.raises(jounce.Error, match="player role may not"):
            box.add_impulse((1, 0, 0))
