"""The Python client's own part in game logic: chunks, placeholders, arguments, and asyncio."""

import asyncio
import inspect

import numpy as np
import pytest

import jounce
from jounce._operations import bodies, queries, scene
from jounce._types.events import read_event
from jounce.v1 import batch_pb2, event_pb2

BALL = {"sphere": {"radius": 0.4}}
DOWN = (0, -1, 0)
SQUARE = ([(0, 0, 0), (0, 0, 4), (4, 0, 4), (4, 0, 0)], [(0, 1, 2), (0, 2, 3)])


@pytest.fixture
def world(client):
    return client.create_world("w", jounce.Heightmap(np.zeros((130, 130))), paused=True)


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(bodies, "_ROWS_PER_REQUEST", 4)
    monkeypatch.setattr(queries, "_ROWS_PER_REQUEST", 4)
    monkeypatch.setattr(queries, "_VOLUMES_PER_REQUEST", 4)


def row_of(count):
    return np.array([(5.0 + 2.5 * i, 1, 20) for i in range(count)])


def refusal(call, *arguments, **options):
    with pytest.raises(jounce.Error) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("name", sorted(set(jounce.aio.__all__) - {"connect"}))
def test_asyncio_has_the_same_names_and_parameters(name):
    def methods(kind):
        return {
            method: set(inspect.signature(function).parameters) - {"timeout"}
            for method, function in inspect.getmembers(kind, inspect.isfunction)
            if not method.startswith("_") and not hasattr(asyncio.Protocol, method)
        }

    assert methods(getattr(jounce.aio, name)) == methods(getattr(jounce, name))


def test_every_kind_of_event_is_read_and_an_unknown_one_is_skipped():
    kinds = [field.name for field in event_pb2.Event.DESCRIPTOR.oneofs_by_name["kind"].fields]
    events = [read_event(event_pb2.Event(number=7, tick=9, **{kind: {}})) for kind in kinds]
    assert {type(event) for event in events} == set(jounce.Event.__subclasses__())
    assert {(event.number, event.tick) for event in events} == {(7, 9)}
    assert read_event(event_pb2.Event.FromString(b"\x28\x07\xfa\x07\x00")) is None


def test_a_batch_has_every_command_of_the_schema(world):
    batch = world.batch()
    car, ball = batch.spawn_vehicle("car", (9, 1, 9)), batch.spawn(BALL, (9, 1, 4))
    many = batch.spawn_many(BALL, row_of(3))
    assert (car, ball, *many, batch.spawn(BALL, (1, 1, 1))) == (1, 2, 3, 4, 5, 6)
    for name in ("control", "remove", "set_velocity", "add_impulse", "set_force", "configure"):
        getattr(batch, name)(car)
    for name in ("move_field", "ball_joint", "remove_joint", "remove_trigger"):
        getattr(batch, name)(1)
    batch.set_owner(car, None)
    batch.teleport(car, (1, 1, 1))
    batch.retune(car, "car")
    batch.control_many([car])
    batch.crater(1, 1, 1, 1)
    batch.explode((1, 1, 1), 1)
    batch.set_motor(1, None)
    batch.configure_player("ann", view={"follow": car})
    batch.hide([car])
    batch.add_trigger(BALL, (1, 1, 1))
    batch.drive_ragdoll(batch.spawn_ragdoll("ragdoll", (1, 1, 1)), None, 0)
    kinds = {command.WhichOneof("kind") for command in batch._request.batch.commands}
    assert kinds == set(batch_pb2.Command.DESCRIPTOR.fields_by_name)


def test_placeholders_stand_for_the_bodies_of_their_batch(world, small_chunks):
    batch = world.batch()
    balls = batch.spawn_many(BALL, row_of(6), tags=range(10, 16))
    last = batch.spawn(BALL, (50, 1, 50))
    batch.configure(last, tag=2**64 - 1)
    batch.distance_joint(balls[5], last)
    result = batch.send()
    assert [state.tag for state in world.states(result.bodies)] == [*range(10, 16), 2**64 - 1]
    joint = world.joint(*result.joints).state()
    assert (joint.body, joint.other) == result.bodies[5:]


def test_bulk_calls_keep_their_order_across_chunks(world, small_chunks):
    places, tags = row_of(41), [2**63 + i for i in range(40)] + [1]
    cars = world.spawn_many("car", places, velocities=(0, 0, 1), tags=tags, lifetime=100)
    states = world.states(cars)
    assert (cars.dtype, [state.tag for state in states]) == (np.uint64, tags)
    assert np.allclose([state.position for state in states], places, atol=1e-4)

    hits = world.cast_many(places + np.array([0, 9, 0]), DOWN, 20, ignore=cars[7])
    assert hits.bodies.tolist() == [*cars[:7], 0, *cars[8:]]
    assert np.allclose(
        hits.positions, places * (1, 0, 1) + np.outer(cars != cars[7], (0, 1.5, 0)), atol=1e-3
    )
    assert world.overlap_many((BALL, place) for place in places) == [[car] for car in cars]

    steers = np.linspace(-1, 1, 41)
    world.control_many(cars, steer=steers)
    world.step(1)
    angles = [state.vehicle.steer_angle for state in world.states(cars)]
    assert np.array_equal(np.sign(np.round(angles, 3)), np.sign(np.round(steers, 3)))


def test_a_refused_chunk_names_the_callers_row_and_leaves_no_bodies(world, small_chunks):
    places = row_of(45)
    cars = world.spawn_many("car", places)
    places[38, 0] = np.nan
    for error in (
        refusal(world.spawn_many, BALL, places),
        refusal(world.control_many, cars, steer=0 * places[:, 0]),
        refusal(world.cast_many, places, DOWN, 5),
        refusal(world.ground, places),
        refusal(world.overlap_many, [(BALL, place) for place in places]),
    ):
        assert "[38]" in error.field
        assert error.message.startswith(error.field)
    assert world.info().body_count == len(cars)


def test_rays_past_a_frame_and_past_a_request_come_back_in_order(world):
    origins = np.random.default_rng(1).uniform(1, 100, (131072 + 5, 3))
    hits = world.cast_many(origins, (0, -3, 0), 50)
    assert np.array_equal(hits.hit, origins[:, 1] < 50)
    assert np.allclose(hits.positions[hits.hit], origins[hits.hit] * (1, 0, 1), atol=1e-3)
    assert np.isnan(hits.positions[~hits.hit]).all()


def test_no_rows_give_no_rows(world):
    assert len(world.spawn_many(BALL, [])) == len(world.cast_many([], DOWN, 1).hit) == 0
    assert len(world.ground([]).heights) == len(world.overlap_many([])) == 0


def test_a_hit_has_the_point_of_contact_and_a_handle_that_equals_the_id(world):
    ball = world.spawn(BALL, (9, 5, 9))
    hit = world.sphere_cast((9, 9, 9), (0, -2, 0), 20, 0.5)
    assert (hit.body, hit.body.id, {ball.id: 1}[hit.body]) == (ball, ball, 1)
    assert (*hit.position, hit.distance) == pytest.approx((9, 5.4, 9, 3.1), abs=1e-3)
    assert world.raycast((9, 9, 9), DOWN, 20, ignore=ball).body is None
    assert world.raycast((9, 9, 9), DOWN, 1) is None
    assert (world.ground_height(9, 9), world.ground_height(-9, 9)) == (0, None)


def test_bad_arguments_are_named(client, world):
    ball = world.spawn(BALL, (9, 5, 9))
    stranger = client.create_world("other", paused=True).spawn(BALL, (0, 0, 0))
    batch = world.batch()
    for field, error in [
        ("positions", refusal(world.spawn_many, BALL, [(1, 2)])),
        ("positions", refusal(batch.spawn_many, BALL, [(1, 2, 3), (1, 2)])),
        ("velocities", refusal(world.spawn_many, BALL, row_of(3), velocities=row_of(2))),
        ("tags", refusal(world.spawn_many, BALL, row_of(2), tags=np.array([1, -1]))),
        ("tags", refusal(world.spawn_many, BALL, row_of(2), tags=[1, 2.5])),
        ("bodies", refusal(world.control_many, ball)),
        ("steer", refusal(world.control_many, [ball], steer=[1, 1])),
        ("throttle", refusal(world.control_many, [ball], throttle="full")),
        ("limits", refusal(world.hinge_joint, ball, limits=1)),
        ("hinge.motor", refusal(world.hinge_joint, ball, motor=3)),
        ("other", refusal(world.ball_joint, ball, stranger)),
        ("body", refusal(batch.remove, world.joint(1))),
        ("directions", refusal(world.cast_many, row_of(3), row_of(2), 1)),
        ("origin", refusal(world.raycast, row_of(2), DOWN, 1)),
        ("volumes[1]", refusal(world.overlap_many, [(BALL, DOWN), 5])),
        ("heights", refusal(world.set_heights, 0, 0, [1, 2])),
        ("data", refusal(world.send, 5)),
    ]:
        assert (error.field, error.message.split(":")[0]) == (field, field)
    assert len(batch) == 0


def test_the_terrain_follows_edits_and_a_reset_and_fetches_only_changed_tiles(
    client, world, monkeypatch
):
    monkeypatch.setattr(scene, "_PATCH_SIDE", 50)
    expected = np.zeros((130, 130), "f4")
    expected[3:123, 10:110] = np.random.default_rng(2).uniform(0, 1, (120, 100))
    world.set_heights(10, 3, expected[3:123, 10:110])
    assert np.array_equal(world.terrain().heights, expected)
    received = client._core.link.received_bytes
    assert np.array_equal(world.terrain().heights, expected)
    assert client._core.link.received_bytes - received < 100
    world.reset()
    assert not world.terrain().heights.any()
    assert client.create_world("bare").terrain() is None


def test_heights_past_one_request_are_set_whole_or_refused_whole(client):
    world = client.create_world("w", jounce.Heightmap(np.zeros((400, 450))), paused=True)
    heights = np.ones((390, 440))
    assert "past the terrain" in refusal(world.set_heights, 0, 11, heights).message
    assert "first_column" in refusal(world.set_heights, -1, 0, heights).field
    heights[300, 7] = np.inf
    assert "row 300, column 7" in refusal(world.set_heights, 0, 0, heights).message
    assert world.scene().tiles == ()
    world.set_heights(10, 10, np.ones((390, 440)))
    assert world.ground([(9, 9), (10, 10), (449, 399)]).heights.tolist() == [0, 1, 1]


def test_a_retuned_body_has_its_new_look_in_the_mirror(world):
    world.define_vehicle("van", {"hull": {"size": (2, 2, 5)}})
    car, snapshots = world.spawn_vehicle("car", (9, 2, 9)), world.snapshots(timeout=30)
    next(snapshots)
    car.retune("van")
    (look,) = world.looks(next(snapshots).bodies.looks).values()
    assert look.model == "van"


def test_a_second_iterator_ends_the_first_and_closing_that_spares_it(world):
    first = world.events()
    world.spawn(BALL, (9, 5, 9)).remove()
    second = world.events()
    world.reset()
    assert [type(event) for event in first] == [jounce.BodiesRemoved]
    first.close()
    world.destroy()
    assert [type(event) for event in second] == [jounce.WorldReset, jounce.WorldDestroyed]
    assert second.poll(timeout=None) == []


@pytest.mark.parametrize("stored", [False, True])
def test_messages_go_on_across_connections(secure_server, logic, stored):
    world = logic.create_world("w", paused=True)
    old = secure_server.join(world)
    ticket = old.seat.ticket
    world.send("one")
    world.send("nobody's", players=[])
    assert [message.data for message in old.messages(30)] == [b"one"]
    world.send(b"two", "ann")
    old.world("w")
    old.close(keep_seat=True)
    world.send(b"three")
    options = {"ticket": str(ticket), "relayed": 1} if stored else {"ticket": ticket}
    with jounce.connect(secure_server.address, **options) as new:
        new.world("w")
        assert [(m.number, m.data) for m in new.messages()] == [(2, b"two"), (3, b"three")]


def test_a_short_match_in_asyncio(server, client):
    async def play():
        async with jounce.aio.connect(server.address) as connection:
            world = await connection.create_world("w", paused=True, quota=jounce.Quota(bodies=9))
            assert (await world.info()).quota == (9, 0, 0)
            floor = await world.spawn(await connection.level(SQUARE), (0, 0, 0))
            assert (await floor.state()).prop.static
            async with await world.events() as events:
                batch = world.batch(tick=2)
                batch.spawn(BALL, (2, 1, 2), lifetime=0.05, tag=5)
                waiting = await batch.send()
                assert await events.poll() == []
                stepping = asyncio.create_task(world.step(10))
                outcome, removal = await anext(events), await anext(events)
                await stepping
            assert (outcome.batch, outcome.tick) == (waiting.number, 2)
            assert (removal.bodies, removal.tags) == (outcome.bodies, (5,))
            # Each of these needs an upload, and concurrent tasks must not share one.
            heights = (3, 7)
            casts = (world.cast_many([(1, y, 2)] * 22000, DOWN, 9) for y in heights)
            for hits, height in zip(await asyncio.gather(*casts), heights, strict=True):
                assert np.allclose(hits.distances, height, atol=1e-3)

    asyncio.run(play())
