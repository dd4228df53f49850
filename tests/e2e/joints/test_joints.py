"""Joints and kinematic bodies through the Python client. tests/physics has how they move."""

import math

import pytest

import jounce
from jounce import Axis, Locks, Motor, Servo, Spring
from scenes import G, flat


@pytest.mark.parametrize("kind", ["fixed", "ball", "hinge", "distance", "general"])
def test_a_broken_joint_is_an_event_and_has_no_state(client, make_scene, kind):
    scene = make_scene()
    events = scene.world.events()
    weight = scene.prop(client.box(0.5), (0, -1, 0), mass=200)
    hook = {"other_anchor" if kind == "distance" else "anchor": scene.origin}
    joint = getattr(scene.world, f"{kind}_joint")(weight, break_force=100 * G, tag=7, **hook)
    scene.step(5)
    (event,) = events.poll()
    assert isinstance(event, jounce.JointBroken)
    assert (event.joint, event.body, event.other, event.tag) == (joint.id, weight.id, 0, 7)
    with pytest.raises(jounce.Error, match="any more"):
        joint.state()
    with pytest.raises(jounce.Error, match="no joint"):
        joint.remove()


def test_a_hinge_takes_its_limits_and_motor_and_tells_its_state(client, make_scene):
    scene = make_scene()
    door = scene.prop(client.box((1, 2, 0.1)), (0.5, 0, 0), mass=30)
    hinge = scene.world.hinge_joint(
        door, anchor=scene.origin, axis=(0, 1, 0), limits=(-0.1, 0.2), motor=jounce.Motor(2, 1000)
    )
    scene.step(30)
    assert hinge.state().angle == pytest.approx(0.2, abs=0.002)
    hinge.set_motor(jounce.Motor(-2, 1000))
    scene.step(30)
    (state,) = scene.world.joint_states([hinge])
    assert state.angle == pytest.approx(-0.1, abs=0.002)
    assert state.length < 0.001
    assert state.force.y == pytest.approx(30 * G, rel=0.01)
    assert state.torque.z == pytest.approx(30 * G * 0.5, rel=0.02)


def test_each_kind_takes_a_servo_and_tells_its_position(client, make_scene_at_origin):
    scene = make_scene_at_origin()
    world = scene.world
    a, b, c, d, e, f, g = (scene.prop(client.box(0.5), (3 * i, 0, 0), mass=5) for i in range(7))
    wheels = {"wheel": (9, 2, 0), "other_wheel": (12, 2, 0)}
    joints = {
        world.slider_joint(a, axis=(1, 1, 0), limits=(-1, 2), friction=1): 1.5,
        world.hinge_joint(b, spring=Spring(10, 1)): -8,
        world.distance_joint(c, other_anchor=(6, 4, 0)): 4.5,
        world.pulley_joint(d, e, **wheels, ratio=1): 3.5,
    }
    for joint, target in joints.items():
        joint.set_motor(Servo(target, 1000, speed=12 if target < 0 else 2))
    turn = (0, math.sin(0.25), 0, math.cos(0.25))
    neck = world.ball_joint(f, axis=(1, 0, 0), swing=1, twist=(-1, 1), motor=Servo(turn, 100))
    lathe = world.general_joint(g, y=Axis((0, 0.3)), twist=Axis(motor=Motor(3, 100)))
    lathe.set_motor(Motor(1, 1000), axis="y")
    scene.step(60)
    positions = [state.position for state in world.joint_states(joints)]
    assert positions == pytest.approx(list(joints.values()), abs=0.002)
    assert neck.state().swing == pytest.approx(0.5, abs=0.001)
    assert neck.state().rotation == pytest.approx(turn, abs=0.001)
    assert lathe.state().offset == pytest.approx((0, 0.3, 0), abs=0.001)
    assert lathe.state().angles == pytest.approx((0, 0, 3), abs=0.02)
    for axis, message in [(None, "needs it"), ("x", "x is locked"), ("w", "none of")]:
        with pytest.raises(jounce.Error, match=f"axis: .*{message}"):
            lathe.set_motor(Motor(1, 1), axis)


def test_locks_are_set_at_a_spawn_and_later_and_told(client, make_scene_at_origin):
    scene = make_scene_at_origin()
    crate = scene.prop(client.box(1), (0, 0, 0), velocity=(1, 2, 3), locks=Locks("zY", "xy"))
    assert (crate.state().locks, crate.state().velocity) == (Locks("yz", "xy"), (1, 0, 0))
    crate.configure(locks=Locks())
    crate.add_impulse((0, 0, 1000))
    assert (crate.state().locks, crate.state().velocity) == (Locks(), (1, 0, 1))
    with pytest.raises(jounce.Error, match=r"locks.angular: .*letters x, y and z"):
        crate.configure(locks=Locks("", "roll"))
    with pytest.raises(jounce.Error, match="locks: a static"):
        scene.prop(client.box(1), (0, 0, 0), static=True, locks=Locks("x"))


def test_bad_joints_are_refused_by_name(client, make_scene_at_origin):
    scene = make_scene_at_origin(quota=jounce.Quota(joints=33))
    world = scene.world
    a, b = (scene.prop(client.box(1), (x, 0, 0)) for x in (0, 2))
    post = scene.prop(client.box(1), (5, 0, 0), static=True)
    for make, message in [
        (lambda: world.ball_joint(a, a), "other: it is the same body"),
        (lambda: world.ball_joint(post), "neither"),
        (lambda: world.ball_joint(a, 1 << 40), "other: .*does not exist"),
        (lambda: world.hinge_joint(a, axis=(0, 0, 0)), "hinge.axis"),
        (lambda: world.hinge_joint(a, limits=(1, 0)), "hinge.max_angle"),
        (lambda: world.distance_joint(a), "other_anchor"),
        (lambda: world.distance_joint(a, b, min_length=2, max_length=1), "distance.max_length"),
        (lambda: world.fixed_joint(a, break_force=-1), "break_force"),
        (lambda: world.slider_joint(a, limits=(1, 0)), "slider.limits.max"),
        (lambda: world.slider_joint(a, limits=1), r"limits: expected \(min, max\)"),
        (lambda: world.slider_joint(a, friction=-1), "slider.friction"),
        (lambda: world.slider_joint(a, motor=Servo(1, 1, speed=-1)), "slider.servo.speed"),
        (lambda: world.slider_joint(a, spring=Spring(-1)), "slider.spring.stiffness"),
        (lambda: world.ball_joint(a, swing=45), "ball.swing: 45 .*3.14"),
        (lambda: world.ball_joint(a, twist=(-90, 90)), "ball.twist.min"),
        (lambda: world.ball_joint(a, motor=Servo(1, 1)), "ball.servo.target"),
        (lambda: world.hinge_joint(a, motor=Servo((0, 0, 0, 1), 1)), "hinge.servo.rotation"),
        (lambda: world.distance_joint(a, b, motor=Servo(-1, 1)), "distance.servo.target"),
        (lambda: world.general_joint(a, normal=(0, 0, 2)), "general.normal"),
        (lambda: world.general_joint(a, swing=1, swing_x=Axis()), "general.swing"),
        (lambda: world.general_joint(a, friction=1), "general.friction"),
        (lambda: world.general_joint(a, swing_y=Axis((0, 4))), "general.swing_y.limits.max"),
        (lambda: world.general_joint(a, x=(0, 1)), "x: expected a jounce.Axis"),
        (lambda: world.gear_joint(a, None), "other"),
        (lambda: world.gear_joint(a, b, ratio=0), "gear.ratio"),
        (lambda: world.pulley_joint(a, b, wheel=(0, 1, 0), other_wheel=None), "other_wheel"),
    ]:
        with pytest.raises(jounce.Error, match=message):
            make()
    joints = [world.ball_joint(a, post) for _ in range(32)]
    with pytest.raises(jounce.Error, match="has 32 joints"):
        world.ball_joint(b, a)
    with pytest.raises(jounce.Error, match="takes a `servo` with a `rotation`"):
        joints[0].set_motor(jounce.Motor(1, 1))
    world.ball_joint(b, post)
    with pytest.raises(jounce.Error, match="quota of 33 joints"):
        world.ball_joint(b)


def test_a_kinematic_body_passes_through_terrain_and_is_lost_at_the_bounds(
    client, make_scene_at_origin
):
    scene = make_scene_at_origin(flat(8, 8))
    events = scene.world.events()
    drill = scene.prop(client.box(1), (4, 1, 4), kinematic=True, velocity=(0, -400, 0), tag=3)
    assert scene.state(drill).prop.kinematic
    with pytest.raises(jounce.Error, match="kinematic, so it cannot be pushed"):
        drill.add_impulse((1, 0, 0))
    scene.step(20)
    (event,) = events.poll()
    assert (event.tick, event.bodies, event.tags, event.reason) == (
        16,
        (drill.id,),
        (3,),
        "out_of_bounds",
    )
