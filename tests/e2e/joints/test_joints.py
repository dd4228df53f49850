"""Joints against the formulas of statics and of pendulums."""

import itertools
import math

import numpy as np
import pytest

import jounce
from daemon import FULL
from scenes import RIDE_HEIGHT, TICK, G, flat, matrix, turn


def period_of(values):
    """From the first and the last time that they fall through zero."""
    falls = [i + a / (a - b) for i, (a, b) in enumerate(itertools.pairwise(values)) if a > 0 >= b]
    return (falls[-1] - falls[0]) / (len(falls) - 1) * TICK


def broken(events):
    return [event for event in events.poll() if isinstance(event, jounce.JointBroken)]


@pytest.mark.parametrize("kind", ["ball", "hinge", "rod", "rope"])
def test_a_pendulum_has_the_period_of_the_formula(client, site, kind):
    here = site()
    length, radius, angle = 1.0, 0.2, math.radians(10)
    start = length * np.array([math.sin(angle), -math.cos(angle), 0])
    bob = here.prop(client.sphere(radius), start, mass=5)
    if kind == "ball":
        here.world.ball_joint(bob, anchor=here.origin)
    elif kind == "hinge":
        here.world.hinge_joint(bob, anchor=here.origin, axis=(0, 0, 1))
    else:
        least = 0 if kind == "rope" else None
        here.world.distance_joint(bob, other_anchor=here.origin, min_length=least)
    path = np.array([state.position for state in here.follow(bob, 600 if FULL else 160)])
    # The bob turns with a ball or a hinge, and not on a rod through its centre.
    arm = length + (0.4 * radius**2 / length if kind in ("ball", "hinge") else 0)
    expected = 2 * math.pi * math.sqrt(arm / G) * (1 + angle**2 / 16)
    assert period_of(path[:, 0]) == pytest.approx(expected, rel=0.003)
    assert abs(np.linalg.norm(path, axis=1) - length).max() < 0.001
    assert path[-130:, 0].max() > 0.98 * start[0]


@pytest.mark.parametrize(("way", "load"), [((0, -1, 0), 1), ((1, 0, 0), 1), ((0, -1, 0), 50)])
def test_a_chain_of_twenty_links_hardly_stretches(client, near_site, way, load):
    here = near_site()
    way, link = np.array(way), 0.5
    lying = turn((0, 0, 1), 90 * way[0])
    links = [
        here.prop(client.capsule(0.05, link), way * link * (i + 0.5), orientation=lying, mass=mass)
        for i, mass in enumerate([1] * 19 + [load])
    ]
    joints = [
        here.world.ball_joint(body, other, anchor=way * link * i)
        for i, (other, body) in enumerate(itertools.pairwise([None, *links]))
    ]
    for _ in range(60 if FULL else 18):
        here.step(10)
        gaps = [state.length for state in here.world.joint_states(joints)]
        assert sum(gaps) < 0.02 * 20 * link
    if way[1]:
        assert joints[0].state().force.y == pytest.approx((19 + load) * G, rel=0.05)


@pytest.mark.parametrize("kind", ["fixed", "ball", "hinge", "distance"])
def test_a_joint_breaks_at_its_force(client, site, kind):
    here = site()
    events = here.world.events()
    joints = []
    for x, share in enumerate([0.95, 1.05]):
        weight = here.prop(client.box(0.5), (2 * x, -1, 0), mass=100 * share)
        hook = {"other_anchor" if kind == "distance" else "anchor": here.at(2 * x, 0, 0)}
        make = getattr(here.world, f"{kind}_joint")
        joints.append(make(weight, break_force=100 * G, tag=7, **hook))
    here.step(30)
    (event,) = broken(events)
    assert (event.joint, event.body, event.other, event.tag) == (joints[1].id, weight.id, 0, 7)
    assert here.state(weight).velocity.y == pytest.approx(-G / 2, rel=0.02)
    assert joints[0].state().force.y == pytest.approx(95 * G, rel=0.01)
    with pytest.raises(jounce.Error, match="any more"):
        joints[1].state()


def test_a_beam_holds_level_until_its_torque_breaks_it(client, site):
    here = site()
    events = here.world.events()
    beams = [here.prop(client.box((4, 0.2, 0.2)), (2, 0, z), mass=50) for z in (0, 2)]
    joints = [
        here.world.fixed_joint(beam, anchor=here.at(0, 0, z), break_torque=100 * G * share)
        for beam, z, share in zip(beams, (0, 2), (1.05, 0.95), strict=True)
    ]
    here.step(60)
    assert [event.joint for event in broken(events)] == [joints[1].id]
    assert here.state(beams[0]).position == pytest.approx((2, 0, 0), abs=0.001)
    assert joints[0].state().torque == pytest.approx((0, 0, 100 * G), abs=10)


def test_a_motor_gives_its_torque_then_its_speed_and_stops_at_a_limit(client, site):
    here = site()
    door = here.prop(client.box((1, 2, 0.1)), (0.5, 0, 0), mass=30)
    hinge = here.world.hinge_joint(
        door, anchor=here.origin, axis=(0, 1, 0), limits=(-0.5, 1.5), motor=jounce.Motor(2, 40)
    )
    inertia = 30 * (1**2 / 3 + 0.1**2 / 12)
    here.step(15)
    assert here.state(door).angular_velocity == pytest.approx((0, 10 / inertia, 0), abs=0.015)
    here.step(25)
    assert here.state(door).angular_velocity.y == pytest.approx(2, rel=0.01)
    here.step(40)
    assert hinge.state().angle == pytest.approx(1.5, abs=0.002)
    assert here.state(door).position == pytest.approx(
        (0.5 * math.cos(1.5), 0, -0.5 * math.sin(1.5)), abs=0.002
    )
    hinge.set_motor(jounce.Motor(-5, 1000))
    here.step(40)
    assert hinge.state().angle == pytest.approx(-0.5, abs=0.002)


@pytest.mark.parametrize("seed", range(12 if FULL else 1))
def test_jointed_bodies_keep_their_momentum_and_their_anchors(client, site, seed):
    random = np.random.default_rng(seed)
    here = site(gravity=(0, 0, 0))
    kinds = ["fixed", "ball", "hinge", "distance"] * 2
    masses = random.uniform(1, 10, len(kinds) + 1)
    bodies = [
        here.prop(
            client.box(tuple(random.uniform(0.3, 0.9, 3))),
            (1.2 * i, *random.uniform(-0.3, 0.3, 2)),
            orientation=turn(random.normal(size=3), random.uniform(0, 180)),
            velocity=random.normal(size=3),
            angular_velocity=random.normal(size=3),
            mass=mass,
        )
        for i, mass in enumerate(masses)
    ]
    joints = [
        getattr(here.world, f"{kind}_joint")(
            a,
            b,
            anchor=here.at(1.2 * i + 0.6, 0, 0),
            **({"axis": random.normal(size=3)} if kind == "hinge" else {}),
        )
        for i, (kind, a, b) in enumerate(zip(kinds, bodies, bodies[1:], strict=False))
    ]

    def measure():
        states = here.states(bodies)
        welded = matrix(states[0].orientation).T @ matrix(states[1].orientation)
        lengths = [state.length for state in here.world.joint_states(joints)]
        return masses @ np.array([state.velocity for state in states]), welded, lengths

    before = measure()
    here.step(120)
    for now, then in zip(measure(), before, strict=True):
        np.testing.assert_allclose(now, then, atol=0.002)


def test_a_car_tows_a_trailer(client, site):
    here = site(flat(32, 128))
    here.world.define_vehicle(
        "trailer",
        {
            "mass": 600,
            "wheels": [{"position": (x, -0.25, z)} for x in (-0.8, 0.8) for z in (-0.5, 0.5)],
            "suspension": {"stiffness": 18000, "damping": 1600},
        },
    )
    alone, car = here.stand(8, 20), here.stand(24, 20)
    trailer = here.stand(24, 15, "trailer")
    hitch = here.world.ball_joint(car, trailer, anchor=(0, -0.3, -2.5), local=True)
    here.step(30)
    alone.control(throttle=0.4)
    car.control(throttle=0.4)
    here.step(120)
    free, towing, towed = here.states([alone, car, trailer])
    rolling = 0.012 * G * 2
    assert towing.speed + rolling == pytest.approx((free.speed + rolling) * 2 / 3, rel=0.02)
    assert towed.position == pytest.approx((24, RIDE_HEIGHT, towing.position.z - 5), abs=0.05)
    assert hitch.state().length < 0.001


def build_wall(client, here, columns, rows, **options):
    batch = here.world.batch()
    brick = client.box((1, 0.5, 0.4))
    bricks = {
        (i, j): batch.spawn(brick, here.at(4 + i, 0.25 + j / 2, 16), mass=20)
        for j in range(rows)
        for i in range(columns)
    }
    for (i, j), body in bricks.items():
        batch.fixed_joint(body, bricks.get((i, j - 1)), **options)
        if i > 0:
            batch.fixed_joint(body, bricks[i - 1, j], **options)
    return batch.send()


@pytest.mark.parametrize("columns", [9, 16], ids=["small rig", "large rig"])
def test_a_wall_stands_and_sleeps_until_a_car_breaks_through(client, near_site, columns):
    here = near_site(flat(40, 64), sleeping=True)
    events = here.world.events()
    wall = build_wall(client, here, columns, 5, break_force=8000, break_torque=4000)
    start = here.positions(wall.bodies)
    here.step(45)
    assert abs(here.positions(wall.bodies) - start).max() < 0.002
    assert all(state.asleep for state in here.states(wall.bodies))
    assert broken(events) == []
    car = here.stand(8, 10, velocity=(0, 0, 20))
    here.step(45)
    assert here.state(car).position.z > 20
    assert 6 <= len(broken(events)) < len(wall.joints)


@pytest.mark.parametrize("mass", [20, 200])
def test_a_gate_that_holds_does_not_throw_a_car_back(client, site, mass):
    here = site(flat(32, 32))
    here.world.fixed_joint(here.prop(client.box((3, 2, 0.3)), (11, 1.1, 20), mass=mass))
    car = here.stand(11, 17.5, velocity=(0, 0, 10))
    here.step(30)
    assert -2 < here.state(car).velocity.z < 0.01


def test_a_rope_beside_a_light_chain_carries_a_wrecking_ball(client, near_site):
    here = near_site()
    links = [
        here.prop(client.box((0.5, 0.1, 0.1)), (0.25 + i / 2, 0, 0), mass=5) for i in range(10)
    ]
    ball = here.prop(client.sphere(0.4), (5.4, 0, 0), mass=2000)
    for i, (other, body) in enumerate(itertools.pairwise([None, *links, ball])):
        here.world.ball_joint(body, other, anchor=(i / 2, 0, 0))
    here.world.distance_joint(ball, other_anchor=(0, 0, 0), min_length=0)
    states = here.follow(ball, 120, every=2)
    assert max(np.linalg.norm(state.position) for state in states) < 5.4 * 1.002
    assert max(state.speed for state in states) == pytest.approx(math.sqrt(2 * G * 5.4), rel=0.02)


def test_a_slow_motor_stays_awake_and_a_stalled_one_sleeps(client, site):
    here = site(sleeping=True)
    doors = [here.prop(client.box(1), (x, 0, 0)) for x in (0, 3)]
    slow, _ = (
        here.world.hinge_joint(door, limits=(0, most), motor=jounce.Motor(0.005, 1000))
        for door, most in zip(doors, (1, 0), strict=True)
    )
    here.step(120)
    assert slow.state().angle == pytest.approx(0.01, rel=0.02)
    assert [state.asleep for state in here.states(doors)] == [False, True]


def test_a_body_can_be_replaced_with_its_joint_at_the_quota(client, near_site):
    here = near_site(quota=jounce.Quota(bodies=1, joints=1))
    old = here.prop(client.box(1), (0, 0, 0))
    joint = here.world.hinge_joint(old)
    batch = here.world.batch()
    batch.remove(old)
    batch.ball_joint(batch.spawn(client.box(1), (0, 0, 0)))
    assert batch.send().joints[0] == joint.id + 1


def test_jointed_bodies_collide_only_if_asked(client, site):
    here = site(gravity=(0, 0, 0))
    lengths = []
    for z, collide in [(0, False), (5, True)]:
        a, b = (here.prop(client.sphere(0.5), (x, 0, z)) for x in (0, 0.5))
        lengths.append(
            here.world.distance_joint(a, b, min_length=0, max_length=1.5, collide=collide)
        )
    here.step(60)
    assert [joint.state().length for joint in lengths] == pytest.approx([0.5, 1], abs=0.01)


def test_a_joint_follows_a_kinematic_body_and_ends_with_it(client, site):
    here = site(sleeping=True)
    crane = here.prop(client.box(1), (0, 0, 0), kinematic=True)
    load = here.prop(client.box(0.5), (2, 0, 0))
    joint = here.world.fixed_joint(load, crane)
    here.step(40)
    assert here.state(load).asleep
    crane.set_velocity((0, 1, 0), (0, math.pi / 2, 0))
    here.step(60)
    assert here.state(load).position == pytest.approx((0, 1, -2), abs=0.005)
    crane.remove()
    here.step(30)
    assert here.state(load).velocity.y == pytest.approx(1 - G / 2, abs=0.02)
    with pytest.raises(jounce.Error, match="no joint"):
        joint.remove()


def test_a_joint_is_made_where_its_bodies_are_when_it_is_asked_for(client, site):
    here = site(gravity=(0, 0, 0))
    batch = here.world.batch()
    a, b = (batch.spawn(client.box(1), here.at(x, 0, 0)) for x in (0, 3))
    batch.distance_joint(a, b)
    batch.teleport(b, here.at(4, 0, 0))
    made = batch.send()
    here.step(30)
    assert here.world.joint_states(made.joints)[0].length == pytest.approx(3, abs=0.001)


def test_bad_joints_are_refused_by_name(client, near_site):
    here = near_site(quota=jounce.Quota(joints=33))
    world = here.world
    a, b = (here.prop(client.box(1), (x, 0, 0)) for x in (0, 2))
    post = here.prop(client.box(1), (5, 0, 0), static=True)
    for make, message in [
        (lambda: world.ball_joint(a, a), "other: it is the same body"),
        (lambda: world.ball_joint(post), "neither"),
        (lambda: world.ball_joint(a, 1 << 40), "other: .*does not exist"),
        (lambda: world.hinge_joint(a, axis=(0, 0, 0)), "hinge.axis"),
        (lambda: world.hinge_joint(a, limits=(1, 0)), "hinge.max_angle"),
        (lambda: world.distance_joint(a), "other_anchor"),
        (lambda: world.distance_joint(a, b, min_length=2, max_length=1), "distance.max_length"),
        (lambda: world.fixed_joint(a, break_force=-1), "break_force"),
    ]:
        with pytest.raises(jounce.Error, match=message):
            make()
    joints = [world.ball_joint(a, post) for _ in range(32)]
    with pytest.raises(jounce.Error, match="has 32 joints"):
        world.ball_joint(b, a)
    with pytest.raises(jounce.Error, match="not a hinge"):
        joints[0].set_motor(jounce.Motor(1, 1))
    world.ball_joint(b, post)
    with pytest.raises(jounce.Error, match="quota of 33 joints"):
        world.ball_joint(b)
