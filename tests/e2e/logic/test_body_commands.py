"""What game logic does to bodies, against Newton's laws."""

import numpy as np
import pytest

import jounce
import solids
from daemon import FULL, wait_for
from scenes import MASS, RIDE_HEIGHT, G, flat, matrix, turn
from shapes import shape_of

SPACE = {"gravity": (0, 0, 0)}


def every_kind(client, here):
    """Each has the mass of the car, and nothing slows it."""
    here.world.define_vehicle("sleek", {"drag": 0})
    here.world.define_vehicle("gliding", hover={"mass": MASS, "drag": 0})
    forms = ["box", "sphere", "capsule", "mesh"]
    return [
        *(
            here.prop(shape_of(client, form), (10 * i, 0, 0), mass=MASS)
            for i, form in enumerate(forms)
        ),
        here.spawn((40, 0, 0), "sleek"),
        here.spawn((50, 0, 0), "gliding"),
    ]


def velocities(here, bodies):
    return np.array([state.velocity for state in here.states(bodies)])


def test_velocity_impulse_and_force_add_up_for_every_kind_of_body(client, site):
    here = site(**SPACE)
    bodies = every_kind(client, here)
    for body in bodies:
        body.set_velocity((0, 0, 1))
        body.add_impulse((0, 0, 2 * MASS))
        body.add_impulse((0, 0, MASS))
        body.set_force((0, 0, 6 * MASS), ticks=30)
    np.testing.assert_allclose(velocities(here, bodies), [(0, 0, 4)] * 6, atol=1e-5)
    here.step(45)
    np.testing.assert_allclose(velocities(here, bodies), [(0, 0, 7)] * 6, atol=1e-3)


@pytest.mark.parametrize("local", [False, True])
def test_an_impulse_off_centre_spins_a_lopsided_body_by_its_inertia(client, site, local):
    here = site(**SPACE)
    shape = client.voxelize(solids.humanoid())
    orientation = turn((1, 2, 3), 70)
    axes = matrix(orientation)
    body = here.prop(shape, (0, 0, 0), orientation=orientation, mass=80)
    point, impulse, twist = np.array([(0.5, 1.45, 0), (3, -2, 5), (0.5, 0, -1)])
    if local:
        body.add_impulse(impulse, twist, point=point, local=True)
    else:
        body.add_impulse(axes @ impulse, axes @ twist, point=here.origin + axes @ point)
    moment = twist + np.cross(point - shape.center_of_mass, impulse)
    spin = axes @ np.linalg.solve(np.array(shape.inertia) * 80 / shape.volume, moment)
    assert here.state(body).angular_velocity == pytest.approx(spin, abs=1e-4)
    assert here.state(body).velocity == pytest.approx(axes @ impulse / 80, abs=1e-6)


def test_a_local_force_turns_with_its_body_until_it_is_replaced(client, site):
    here = site(**SPACE)
    ball = here.prop(client.sphere(1), (0, 0, 0), mass=10, angular_velocity=(0, np.pi, 0))
    ball.set_force((0, 0, 10), local=True, ticks=0)
    here.step(60)
    assert here.state(ball).velocity == pytest.approx((2 / np.pi, 0, 0), abs=0.01)
    ball.set_force((0, 0, 4), point=(1, 0, 0), local=True, ticks=0)
    here.step(60)
    ball.set_force()
    here.step(10)
    assert here.state(ball).angular_velocity.y == pytest.approx(np.pi - 4 / (0.4 * 10), abs=1e-3)


def test_a_force_moves_a_sleeping_box_only_past_its_friction(client, site):
    here = site(flat(16, 16), sleeping=True)
    boxes = [
        here.prop(client.box((1, 0.5, 1)), (x, 0.25, 4), mass=10, friction=0.25) for x in (4, 8)
    ]
    here.step(45)
    assert all(state.asleep for state in here.states(boxes))
    for box, share in zip(boxes, (0.45, 0.7), strict=True):
        box.set_force((0, 0, share * 10 * G), ticks=0)
    here.step(60)
    assert here.state(boxes[0]).position.z == pytest.approx(4, abs=0.001)
    assert here.state(boxes[1]).velocity.z == pytest.approx(0.2 * G, rel=0.01)


def test_an_explosion_fades_with_distance_and_keeps_its_place_among_commands(client, site):
    here, beside = site(**SPACE), site(**SPACE)
    ball = client.sphere(0.5)
    places = [(2.5, 0, 0), (0, -5.5, 0), (0, 0, 11), (-2.5, 0, 0), (0, 2.5, 0)]
    balls = [
        here.prop(ball, place, mass=10, layers=2 if i == 3 else 1) for i, place in enumerate(places)
    ]
    stranger = beside.prop(ball, (2, 0, 0))
    here.world.explode(here.origin, 10, impulse=100, speed=5, layers=1)
    balls[4].set_velocity((1, 0, 0))
    balls.append(here.prop(ball, (0, 0, -2)))
    expected = [(12, 0, 0), (0, -7.5, 0), (0, 0, 0), (0, 0, 0), (1, 0, 0), (0, 0, 0)]
    np.testing.assert_allclose(velocities(here, balls), expected, atol=1e-4)
    assert beside.state(stranger).speed == 0


def test_an_explosion_throws_every_kind_of_body(client, site):
    here = site(**SPACE)
    bodies = every_kind(client, here)
    here.world.explode(here.at(0, -10000, 0), 20000, impulse=2 * MASS)
    np.testing.assert_allclose(velocities(here, bodies), [(0, 1, 0)] * 6, atol=0.01)


def test_a_frozen_body_is_a_wall_until_it_thaws(client, site):
    here = site()
    bodies = every_kind(client, here)
    for body in bodies:
        body.set_velocity((3, 0, 0))
        body.freeze()
        body.add_impulse((0, 1e4, 0))
    start = here.positions(bodies)
    rider = here.prop(client.box(0.5), (40, 1, 0), mass=1e4)
    here.step(45)
    np.testing.assert_array_equal(here.positions(bodies), start)
    assert all(state.frozen for state in here.states(bodies))
    assert here.state(rider).position.y == pytest.approx(0.75, abs=0.005)
    for body in bodies:
        body.thaw()
    here.step(30)
    np.testing.assert_allclose(velocities(here, bodies), [(0, -G / 2, 0)] * 6, atol=0.01)


def test_a_retuned_car_keeps_its_pose_and_pulls_with_its_new_engine(client, site):
    here = site(flat(16, 128))
    here.world.define_vehicle(
        "weak", {"engine": {"force": 1200}, "center_of_mass": (0, -0.3, 0.1), "drag": 0}
    )
    car = here.stand(8, 8)
    car.control(throttle=1)
    here.step(30)
    snapshots = here.world.snapshots()
    (old_look,) = next(snapshots).bodies.looks
    before = here.state(car)
    car.retune("weak")
    assert here.state(car).position == pytest.approx(before.position, abs=1e-5)
    here.step(60)
    after = here.state(car)
    assert after.velocity.z - before.velocity.z == pytest.approx(1200 / MASS - 0.012 * G, abs=0.03)
    assert after.vehicle.model == "weak"
    look = wait_for(lambda: (look := int(next(snapshots).bodies.looks[0])) != old_look and look)
    assert here.world.looks([look])[look].model == "weak"
    with pytest.raises(jounce.Error, match="a hover car, and the vehicle is not"):
        car.retune("hover")


def test_debris_goes_when_its_lifetime_ends(client, near_site):
    here = near_site(**SPACE)
    events = here.world.events()
    lifetimes = np.random.default_rng(2).integers(1, 20, 70)
    bodies = [
        here.prop(client.box(1), (2 * i, 0, 0), lifetime=ticks / 60, tag=i)
        for i, ticks in enumerate(lifetimes)
    ]
    bodies[0].configure(lifetime=0)
    bodies[1].configure(lifetime=0.4, tag=2**64 - 1)
    here.step(30)
    ends = {tag: (event.tick, event.reason) for event in events.poll() for tag in event.tags}
    expected = {i: (ticks, "expired") for i, ticks in enumerate(lifetimes) if i > 1}
    assert ends == {**expected, 2**64 - 1: (24, "expired")}
    assert here.world.info().body_count == 1
    with pytest.raises(jounce.Error, match="end of its lifetime"):
        bodies[5].state()


def test_a_change_of_layers_lets_a_sleeping_body_fall_through(client, site):
    here = site(sleeping=True)
    trapdoor = here.prop(client.box(2), (0, -1, 0), static=True)
    box = here.prop(client.box(1), (0, 0.5, 0))
    here.step(45)
    assert here.state(box).asleep
    trapdoor.configure(layers=0)
    here.step(30)
    assert here.state(box).velocity.y == pytest.approx(-G / 2, abs=0.01)


def test_thousands_of_commands_for_one_body_all_count(client, near_site):
    here = near_site(**SPACE)
    ball = here.prop(client.sphere(1), (0, 0, 0), mass=64)
    batch = here.world.batch()
    for i in range(9000 if FULL else 1500):
        batch.teleport(ball, (i, 0, 0))
    for _ in range(1500):
        batch.add_impulse(ball, (1, 0, 0))
    batch.send()
    assert here.state(ball).position.x == i
    assert here.state(ball).velocity.x == 1500 / 64


def test_arrays_do_what_single_requests_do(client, near_site):
    random = np.random.default_rng(4)
    places = np.array([(8 + 6 * (i % 7), 0, 8 + 6 * (i // 7)) for i in range(40)], float)
    turns = np.array([turn((0, 1, 0), 180 * (i % 2)) for i in range(40)]).round()
    speeds = random.uniform(-1, 1, (40, 3)).astype(np.float32)
    throttles, steers = random.uniform(-1, 1, (2, 40)).astype(np.float32)
    bulk, single = near_site(flat()), near_site(flat())
    ids = bulk.world.spawn_many("car", places, turns, speeds, np.arange(40), on_ground=True)
    bulk.world.control_many(ids, throttle=throttles, steer=steers, turbo=True)
    for i, place in enumerate(places):
        car = single.spawn(place, orientation=turns[i], velocity=speeds[i], on_ground=True)
        car.control(throttle=throttles[i], steer=steers[i], turbo=True)
    for here in (bulk, single):
        here.step(20)
    assert bulk.world.state_hash() == single.world.state_hash()
    assert [state.tag for state in bulk.states(ids)] == list(range(40))
    assert bulk.positions(ids)[:, 1] == pytest.approx(RIDE_HEIGHT, abs=0.1)

    places[17, 2] = 1e5
    with pytest.raises(jounce.Error, match=r"positions\[17\]"):
        bulk.world.spawn_many(client.box(1), places)
    with pytest.raises(jounce.Error, match=r"\[39\].*outside -1 to 1"):
        bulk.world.control_many(ids, throttle=[0] * 39 + [2])
    for here in (bulk, single):
        here.step(1)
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
