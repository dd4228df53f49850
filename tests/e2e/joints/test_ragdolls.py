"""Ragdolls through the Python clients and world files. tests/physics has how they move."""

import asyncio
import math

import pytest

import jounce
from scenes import flat

BENT = (math.sin(-0.5), 0, 0, math.cos(-0.5))


def flail(**changes):
    handle = {"name": "handle", "prop": {"shape": {"box": (0.1, 1, 0.1)}, "mass": 2}}
    head = {
        "name": "head",
        "parent": "handle",
        "prop": {"shape": {"sphere": {"radius": 0.2}}, "position": (0, 1, 0), "tag": 4},
        "joint": {"ball": {"swing": 1, "twist": (-1, 1)}, "anchor": (0, 0.5, 0)},
    }
    return [handle, head | changes]


def test_a_ragdoll_is_spawned_driven_and_removed(client, make_scene_at_origin):
    world = make_scene_at_origin(flat(8, 8)).world
    doll = world.spawn_ragdoll("ragdoll", (4, 50, 4), on_ground=True, scale=0.5, tag=3)
    states = world.states(doll.parts.values())
    assert (len(doll.parts), len(doll.joints)) == (14, 13)
    assert sum(state.prop.mass for state in states) == pytest.approx(10)
    assert {state.tag for state in states} == {3}
    assert doll["left_foot"].state().position.y == pytest.approx(0.025)
    doll.root.freeze()
    world.drive_ragdoll(doll, {"right_forearm": BENT}, 50, speed=10)
    world.step(30)
    assert doll.joints["right_forearm"].state().rotation == pytest.approx(BENT, abs=0.002)
    doll["head"].remove()
    world.drive_ragdoll(doll, None, {"right_forearm": 50}, below="right_upper_arm")
    world.step(20)
    assert doll.joints["right_forearm"].state().position == pytest.approx(0, abs=0.002)
    world.remove_ragdoll(doll)
    assert (world.info().body_count, world.info().joint_count) == (0, 0)


def test_a_batch_names_the_parts_of_the_ragdolls_that_it_spawns(client, make_scene_at_origin):
    world = make_scene_at_origin().world
    batch = world.batch()
    weapon = batch.spawn_ragdoll(flail(), (5, 0, 0), tag=9, pose={"head": BENT})
    doll = batch.spawn_ragdoll("ragdoll", (0, 0, 0))
    batch.fixed_joint(weapon.root, doll["right_forearm"])
    batch.drive_ragdoll(doll, {}, 100)
    crate = batch.spawn(client.box(1), (9, 0, 0))
    result = batch.send()
    assert (len(result.bodies), len(result.joints), crate) == (17, 15, 17)
    assert [state.tag for state in world.states(result.bodies[:2])] == [9, 4]
    assert world.joint(result.joints[0]).state().swing == pytest.approx(1, abs=1e-4)
    assert list(doll.parts) == list(world.spawn_ragdoll("ragdoll", (0, 9, 0)).parts)


def test_a_bad_ragdoll_is_refused_by_name_and_leaves_nothing(client, make_scene_at_origin):
    world = make_scene_at_origin(quota=jounce.Quota(joints=12)).world
    slider = {"slider": {}, "anchor": (0, 0, 0)}
    for model, options, message in [
        ("ragdoll", {}, "quota of 12 joints"),
        ("zombie", {}, 'model: "zombie" is not built in'),
        ("ragdoll", {"scale": 0}, "scale"),
        ("ragdoll", {"pose": {"tail": BENT}}, "pose: no part is named 'tail'"),
        ("ragdoll", {"pose": {"chest": (0, 0, 0, 0)}}, r"pose\[2\]"),
        ([], {}, "skeleton.parts"),
        (flail(), {"mass": 3}, "mass: leave it out"),
        (flail(), {"on_ground": True}, "on_ground"),
        (flail(name="handle"), {}, r"skeleton.parts\[1\].name"),
        (flail(parent="head"), {}, r"skeleton.parts\[1\].parent"),
        (flail(joint={"hinge": {}}), {}, r"skeleton.parts\[1\].joint.anchor"),
        (flail(joint=slider), {}, "needs `fixed`, `ball` or `hinge`"),
        (flail(prop={"shape": {"box": (1, 1, -1)}}), {}, r"skeleton.parts\[1\].prop.shape"),
    ]:
        with pytest.raises(jounce.Error, match=message):
            world.spawn_ragdoll(model, (0, 0, 0), **options)
    assert world.info().body_count == 0


def test_the_asyncio_client_has_ragdolls_and_servos(server):
    async def main():
        async with await jounce.aio.connect(server.address) as client:
            world = await client.create_world("async ragdoll", paused=True)
            weapon = await world.spawn_ragdoll(flail(), (0, 0, 0), precise=True)
            lift = await world.slider_joint(weapon.root, motor=jounce.Servo(0.1, 1e5))
            await world.drive_ragdoll(weapon, {"head": BENT}, 1e4)
            await world.step(30)
            states = await world.joint_states([lift, weapon.joints["head"]])
            await world.destroy()
            return states

    lift, neck = asyncio.run(main())
    assert (lift.position, neck.swing) == pytest.approx((0.1, 1), abs=0.002)
