"""What libjounce shows of a world, against what the daemon itself says of it."""

import math

import numpy as np
import pytest

import jounce
import solids
from libjounce import C
from lossy_proxy import LossyProxy
from scenes import TRAVEL, flat, hills, rotation_matrix
from secure_daemon import token
from splines import circle

pytest_plugins = ["libjounce_fixtures"]

STEP = 1 / 512


def is_exact(game, states):
    mirror = game.bodies()
    return mirror.keys() == states.keys() and all(
        mirror[id_].position == pytest.approx(state.position, abs=STEP)
        and mirror[id_].velocity == pytest.approx(state.velocity, abs=1 / 31)
        and abs(np.dot(mirror[id_].orientation, state.orientation)) > math.cos(math.radians(0.12))
        for id_, state in states.items()
    )


def heights(game):
    terrain = game.get("Terrain")
    return np.frombuffer(terrain.heights, "<f4").reshape(terrain.rows, terrain.columns)


def test_the_mirror_and_its_events_converge_under_packet_loss(secure_server, logic, connect_game):
    world = logic.create_world("lossy", gravity=(0, 0, 0), paused=True)
    dice, box, bodies = np.random.default_rng(1), logic.box(1), []
    with LossyProxy(secure_server.address, loss=0.25) as middle:
        game = connect_game(middle.address, token=token("spectator", "lossy")).join()
        game.until(lambda: game.status.uses_udp)
        for round_ in range(12):
            for i in range(12):
                velocity, spin = dice.normal(size=(2, 3))
                at = (20 * round_, 20 * i, 0)
                bodies.append(world.spawn(box, at, velocity=velocity, angular_velocity=9 * spin))
            for _ in range(3):
                bodies.pop(dice.integers(len(bodies))).remove()
            world.step(3)
            game.until(lambda: game.status.snapshot_tick == world.info().tick)
        states = {body.id: body.state() for body in bodies}
        game.until(lambda: is_exact(game, states))
    shown = set()
    for event in game.events:
        if event.kind in (C.EVENT_BODY_ENTERED, C.EVENT_BODY_LEFT, C.EVENT_BODY_REMOVED):
            assert (event.body in shown) != (event.kind == C.EVENT_BODY_ENTERED)
            shown ^= {event.body}
    assert shown == states.keys()


def test_a_client_follows_a_view_joins_a_second_world_and_sees_it_destroyed(
    server, client, connect_game
):
    first, second = (client.create_world(name, paused=True) for name in ("first", "second"))
    near, far = (first.spawn(client.sphere(1), (x, 0, 0)) for x in (0, 500))
    game = connect_game(server.address).join("first")
    game.until(lambda: len(game.bodies()) == 2)
    game.put("set_view", "View", point=(490, 0, 0), has_point=1, range=50)
    assert game.event(C.EVENT_BODY_LEFT).body == near.id
    assert (list(game.bodies()), game.get("World").body_count) == ([far.id], 2)
    assert game.get("Body", C.DRAWN, near.id) == game.get("Terrain") == C.NOT_FOUND
    game.put("set_view", "View", position_steps=16)
    game.until(lambda: len(game.bodies()) == 2)
    other = second.spawn(client.sphere(1), (1, 2, 3))
    game.join("second").until(game.bodies)
    assert {id_: body.position for id_, body in game.bodies().items()} == {other.id: (1, 2, 3)}
    second.destroy()
    game.event(C.EVENT_WORLD_ENDED)
    assert (game.bodies(), game.get("World"), game.seen(C.EVENT_ERROR)) == ({}, C.WRONG_STATE, [])


def test_a_drawn_body_follows_its_true_path_between_snapshots(server, client, connect_game):
    world = client.create_world("flight", gravity=(0, -1, 0), paused=True)
    ball = world.spawn(client.sphere(1), (0, 0, 0), velocity=(5, 3, 0), angular_velocity=(0, 8, 0))
    game = connect_game(server.address, delay=0.4).join("flight")
    game.put("set_view", "View", rate=5)
    game.until(game.bodies)
    start = world.info().tick
    world.resume()
    between = set()
    while len(between) < 40:
        game.frame()
        drawn, status = game.bodies(C.DRAWN)[ball.id], game.status
        if start < drawn.tick < status.snapshot_tick:
            t = (drawn.tick - start) / 60
            assert drawn.tick == status.drawn_tick < status.server_tick
            # The integrator's own error is g t dt / 2, and quantizing the velocity adds up to 2 mm.
            assert drawn.position == pytest.approx(
                (5 * t, 3 * t - t * t / 2, 0), abs=0.004 + t / 400
            )
            orientation = (0, math.sin(4 * t), 0, math.cos(4 * t))
            assert abs(np.dot(drawn.orientation, orientation)) > math.cos(math.radians(0.25))
            between.add(drawn.tick)
    world.pause()
    game.until(lambda: game.status.server_tick == game.status.drawn_tick == world.info().tick)
    assert game.bodies(C.DRAWN)[ball.id].position == pytest.approx(ball.state().position, abs=STEP)


@pytest.mark.parametrize("flags", [0, C.NO_PREDICTION])
def test_an_input_acts_in_the_tick_of_its_stamp_and_the_wheels_show_it(
    server, client, connect_game, flags
):
    world = client.create_world("wheels", flat(), paused=True)
    game = connect_game(server.address, flags=flags | C.NO_UDP).join("wheels")
    car = world.body(game.spawn(position=(30, 0, 9), on_ground=1, drive=1).body)
    game.event(C.EVENT_LOOK)
    game.until(lambda: game.status.driven)
    game.until(lambda: game.bodies(C.DRAWN)[car.id].flags & C.PREDICTED or flags)
    for tick in range(world.info().tick + 10, world.info().tick + 50, 10):
        game.put("input", "Controls", throttle=1, steer=0.5)
        assert game.status.input_stamp == tick - 9
        game.reply(game.send("relay", b"")[1])  # so the input has arrived
        world.step(10)
        game.until(lambda tick=tick: game.status.drawn_tick == tick)
        assert game.status.input_tick == tick - 9
    state, wheels = car.state(), game.items("wheels", "Wheel", C.DRAWN, car.id)
    assert state.speed > 2
    assert [w.steer_angle for w in wheels] == pytest.approx(
        [state.vehicle.steer_angle] * 2 + [0] * 2, abs=0.01
    )
    for wheel, true in zip(wheels, state.vehicle.wheels, strict=True):
        assert wheel.hub[1] == pytest.approx(-0.25 - TRAVEL + true.compression, abs=TRAVEL / 29)
        assert wheel.spin == pytest.approx(true.spin, abs=0.3 / wheel.radius)


def test_the_terrain_follows_edits_and_a_reset(secure_server, logic, connect_game):
    materials = np.arange(129 * 129).reshape(129, 129) % 3
    ground = jounce.Heightmap(hills().heights, 2.5, 0.7, material_map=materials, materials={2: 0.1})
    world = logic.create_world("dug", ground, terrain_origin=(-9, 1, 5), paused=True)
    world.crater(20, 20, 9, 2)
    game = connect_game(secure_server.address, token=token("spectator", "dug")).join()
    assert game.event(C.EVENT_TERRAIN).area == (0, 0, 129, 129)
    terrain = game.get("Terrain")
    assert (terrain.origin, terrain.cell_size) == ((-9, 1, 5), 2.5)
    assert terrain.materials == materials.astype("u1").tobytes()
    assert np.frombuffer(terrain.frictions, "<f4")[:3] == pytest.approx([0.7, 0.7, 0.1])
    assert game.event(C.EVENT_TERRAIN).area == (0, 0, 65, 65)
    for edit in (
        lambda: world.crater(151, 165, 30, 4),
        world.reset,
        lambda: world.crater(9, 9, 9, 1),
    ):
        edit()
        expected = world.terrain().heights
        game.until(lambda expected=expected: np.array_equal(heights(game), expected))


def test_a_fetch_resumes_where_a_cut_connection_left_it(secure_server, logic, connect_game):
    noise = np.random.default_rng(1).normal(size=(200, 200)).astype("f4")
    logic.create_world("noise", jounce.Heightmap(noise), paused=True)
    with LossyProxy(secure_server.address) as middle:
        middle.bytes_left = 100_000
        game = connect_game(
            middle.address, token=token("spectator", "noise"), flags=C.NO_UDP
        ).join()
        game.event(C.EVENT_INTERRUPTED)
        assert game.get("Terrain") == C.PENDING
        game.event(C.EVENT_TERRAIN)
        assert np.array_equal(heights(game), noise)
        assert game.status.bytes_received < noise.nbytes + 20_000


def test_looks_meshes_and_fields_are_all_there_to_draw(server, client, connect_game):
    world = client.create_world("drawn", paused=True)
    vertices, triangles = solids.box((1, 2, 3))
    rock = world.spawn(client.voxelize((vertices + 4, triangles), 8), (0, 50, 0), scale=2)
    pill = world.spawn(client.capsule(0.5, 3), (9, 0, 0), static=True)
    world.spawn_many(client.box(1), [(0, -9, 3 * i) for i in range(3)])
    for i in range(260):
        world.spawn(client.sphere(1 + i / 1000), (100 + 3 * i, 0, 0), static=True)
    orientation = (math.sin(0.2), 0, 0, math.cos(0.2))
    floor = world.add_field(jounce.Floor(-900, orientation=orientation, velocity=(0, 0, 6)))
    tube = world.add_field(jounce.Tube(circle(100, 12, center=(0, 500, 0)), 8, closed=True))
    world.step(30)
    game = connect_game(server.address).join("drawn")
    game.until(lambda: len(game.seen(C.EVENT_LOOK)) == 263 and game.status.pending_assets == 0)
    look = game.get("Look", game.bodies()[pill.id].look)
    assert (look.shape, look.size, look.flags) == (C.SHAPE_CAPSULE, (1, 3, 1), C.STATIC)
    look = game.get("Look", game.bodies()[rock.id].look)
    mesh = game.get("Mesh", look.mesh)
    points = np.frombuffer(mesh.vertices, "<f4").reshape(-1, 3)[
        np.frombuffer(mesh.triangles, "<u4")
    ]
    drawn = look.shape_origin + look.scale * (points + np.array(mesh.offset))
    assert drawn == pytest.approx(2 * (vertices + 4)[triangles].reshape(-1, 3))

    game.until(lambda: game.status.drawn_tick == world.info().tick)
    fields = {field.id: field for field in game.items("fields", "Field")}
    assert fields[floor].position == pytest.approx(
        rotation_matrix(orientation) @ (0, -900, 0) + (0, 0, 3), abs=1e-3
    )
    assert (fields[floor].kind, fields[tube].kind) == (C.FIELD_FLOOR, C.FIELD_TRACK)
    sections = game.items("sections", "Section", tube)
    assert len(sections) == fields[tube].section_count > 50
    assert sections[0].center == pytest.approx(sections[-1].center, abs=1e-4)
    walls = [np.add(s.center, np.multiply(s.up, s.size - 1)) for s in sections]
    assert world.query_fields(walls).clearance == pytest.approx(1, abs=0.01)
    world.remove_field(floor)
    game.until(
        lambda: [field.section_count for field in game.items("fields", "Field")] == [len(sections)]
    )


def test_a_client_with_no_assets_fetches_none_and_still_has_its_looks(server, client, connect_game):
    world = client.create_world("bare", hills(), paused=True)
    level = world.spawn(client.level(solids.box((1, 2, 3))), (0, 50, 0))
    world.crater(20, 20, 9, 2)
    game = connect_game(server.address, flags=C.NO_ASSETS | C.NO_UDP).join("bare")
    look = game.get("Look", game.event(C.EVENT_LOOK).number)
    game.until(lambda: game.status.pending_assets == 0)
    assert (list(game.bodies()), look.shape) == ([level.id], C.SHAPE_MESH)
    assert (game.get("Terrain"), game.get("Mesh", look.mesh)) == (C.WRONG_STATE, C.NOT_FOUND)
    assert game.status.bytes_received < hills().heights.size
