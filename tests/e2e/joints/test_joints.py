"""Joints and kinematic bodies through the Python client. tests/physics has how they move."""

import pytest

import jounce
from scenes import G, flat


@pytest.mark.parametrize("kind", ["fixed", "ball", "hinge", "distance"])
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
