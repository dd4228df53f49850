"""Craters and patches: their shape, who sees them, and the memory that they take."""

import math

import numpy as np
import pytest

import jounce
from daemon import FULL
from raw import RawClient
from scenes import flat, hills, terrain

# Contacts may overlap by 5 mm.
RESTING = 0.006


def dug(heights, cell, x, z, radius, depth):
    """The formula of terrain.proto."""
    rows, columns = np.indices(heights.shape) * cell
    share = np.minimum(np.hypot(columns - x, rows - z) / radius, 1)
    return (heights - depth * (1 - share**2) ** 2).astype("f4")


def corners(scene):
    return sorted((tile.first_column, tile.first_row) for tile in scene.tiles)


@pytest.mark.parametrize("seed", range(12 if FULL else 3))
def test_any_run_of_edits_gives_the_heights_of_the_formula(client, make_scene, seed):
    random = np.random.default_rng(seed)
    rows, columns = [(129, 193), (200, 128), (70, 150)][seed % 3]
    cell = random.uniform(0.5, 2)
    heights = random.normal(size=(rows, columns)).astype("f4")
    scene = make_scene(jounce.Heightmap(heights.copy(), cell))
    world, size = scene.world, np.array([columns - 1, rows - 1]) * cell
    for round_ in range(12):
        if round_ % 4 == 3:
            row, column = random.integers((rows, columns))
            patch = random.normal(size=random.integers(1, (rows - row + 1, columns - column + 1)))
            world.set_heights(int(column), int(row), patch)
            heights[row:, column:][: len(patch), : patch.shape[1]] = patch
        else:
            x, z = random.uniform(-0.1, 1.1, 2) * size
            radius, depth = random.uniform(1, 50), random.uniform(-5, 5)
            world.crater(scene.origin[0] + x, scene.origin[2] + z, radius, depth)
            heights = dug(heights, cell, x, z, radius, depth)
        if round_ % 3 == 2:
            assert np.abs(world.terrain().heights - heights).max() < 1e-5

    # `on_ground` sees the edits too. The speck's corners are 5 mm from a sample, on slopes of up to
    # 20.
    speck = client.box(0.01)
    for row, column in random.integers((rows - 1, columns - 1), size=(20, 2)):
        body = scene.prop(speck, (column * cell + 1e-6, 0, row * cell + 1e-6), on_ground=True)
        assert scene.state(body).position.y == pytest.approx(heights[row, column], abs=0.2)


def test_a_player_fetches_only_the_tiles_that_have_changed(secure_server, logic):
    ground = hills()
    world = logic.create_world("dug", ground, paused=True)
    world.crater(20, 20, 5, 1)
    with secure_server.join(world, quota={"free_view": 1}) as player:
        seen = player.world("dug")
        snapshots = seen.snapshots(timeout=60)
        first = seen.scene()
        assert (first.all_tiles, first.version) == (True, next(snapshots).scene_version)
        # This crater's bounding square reaches a fourth tile, but its circle does not.
        world.crater(70, 70, 8, 2)
        later = seen.scene(first.version)
        assert (later.all_tiles, later.version) == (False, next(snapshots).scene_version)
        assert corners(later) == [(0, 64), (64, 0), (64, 64)]
        expected = dug(dug(ground.heights, 1, 20, 20, 5, 1), 1, 70, 70, 8, 2)
        assert np.abs(seen.terrain().heights - expected).max() < 1e-6
        world.crater(20, 20, 5, 1)
        with pytest.raises(jounce.Error, match="uses no asset"):
            seen.fetch(first.tiles[0].asset)
        with pytest.raises(jounce.Error) as refusal:
            seen.crater(20, 20, 5, 1)
        assert refusal.value.code == jounce.ErrorCode.FORBIDDEN


def test_a_late_player_gets_more_tiles_than_it_may_make_requests(secure_server, logic):
    ground = flat(64 * 21, 64 * 21)
    world = logic.create_world("pitted", ground, paused=True)
    depths = np.arange(21 * 21).reshape(21, 21) // 2 + 1  # in pairs, which share a fetch
    for row in range(21):
        batch = world.batch()
        for column in range(21):
            batch.crater(32 + 64 * column, 32 + 64 * row, 3, float(depths[row, column]))
        batch.send()
    with secure_server.join(world, quota={"free_view": 1}) as player:
        assert np.array_equal(player.world("pitted").terrain().heights[32::64, 32::64], -depths)


@pytest.mark.parametrize("is_reset", [False, True])
def test_a_tile_that_changes_after_each_scene_comes_as_it_is_then(client, monkeypatch, is_reset):
    world = client.create_world("restless", flat(128, 128), paused=True)
    world.crater(20, 20, 5, 1)
    read_scene = world._scene

    def overtaken(since):
        scene = yield from read_scene(since)
        yield from world._reset() if is_reset else world._crater(20, 20, 5, 1)
        return scene

    monkeypatch.setattr(world, "_scene", overtaken)
    seen = [world.terrain().heights[20, 20] for _ in range(2)]
    assert seen == ([0, 0] if is_reset else [-2, -3])


def test_a_fetch_of_what_is_no_tile_is_refused(server, client):
    world = client.create_world("tiled", flat(128, 128), paused=True)
    with RawClient(server) as raw:
        for tiles, field in [
            ([{}] * 33, "tiles"),
            ([{}, {"first_row": 192}], "tiles[1].first_row"),
            ([{"first_column": 3}], "tiles[0].first_column"),
        ]:
            assert raw.ask(fetch_tiles={"world": world.id, "tiles": tiles}).error.field == field


def test_the_largest_edits_pass_and_heights_stop_at_their_limit(server, client):
    world = client.create_world("large", flat(400, 400), paused=True)
    world.crater(192, 192, 128, 1)
    heights = np.full(257 * 257, -99_999, "<f4").tobytes()
    patch = {"first_column": 64, "first_row": 64, "columns": 257, "heights": heights}
    with RawClient(server) as raw:
        assert raw.ask(edit_terrain={"world": world.id, "patch": patch}).HasField("done")
    world.crater(192, 192, 100, 50)
    heights = world.terrain().heights
    assert (heights[192, 192], heights[64, 64], heights[63, 63]) == (-100_000, -99_999, 0)


def floats(*values):
    return np.array(values, "<f4").tobytes()


def test_a_bad_edit_is_refused_and_changes_nothing(server, client):
    world = client.create_world("spared", flat(500, 500), paused=True)
    before = client.status().terrain_bytes_used
    with RawClient(server) as raw:
        for edit, field, message in [
            ({}, "", "it needs `crater` or `patch`"),
            ({"crater": {"radius": 0}}, "crater.radius", "0 is outside 0.001 to 128"),
            ({"crater": {"radius": 129}}, "crater.radius", "128, which is 128 cells"),
            ({"crater": {"radius": 1, "x": math.nan}}, "crater.x", "nan"),
            ({"crater": {"radius": 1, "depth": 1e6}}, "crater.depth", "is outside"),
            ({"patch": {"heights": floats(1)}}, "patch.columns", "0 is outside 1 to 501"),
            ({"patch": {"first_row": 501}}, "patch.first_row", "501 is outside 0 to 500"),
            ({"patch": {"first_column": 500, "columns": 2}}, "patch.columns", "outside 1 to 1"),
            ({"patch": {"columns": 2, "heights": floats(1)}}, "patch.heights", "4 bytes are not"),
            (
                {"patch": {"first_row": 500, "columns": 1, "heights": floats(1, 2)}},
                "patch.heights",
                "2 rows from row 500 go past",
            ),
            (
                {"patch": {"columns": 2, "heights": floats(1, 2, math.inf, 4)}},
                "patch.heights",
                "inf at row 1, column 0",
            ),
            (
                {"patch": {"columns": 400, "heights": bytes(4 * 400 * 400)}},
                "patch.heights",
                "49 tiles, over the limit of 36",
            ),
        ]:
            error = raw.ask(edit_terrain={"world": world.id, **edit}).error
            assert (error.field, message in error.message) == (field, True), error
    world.crater(-50, 20, 10, 1)
    assert (world.scene().version, client.status().terrain_bytes_used) == (0, before)
    with pytest.raises(jounce.Error, match="has no terrain"):
        client.create_world("bare", paused=True).crater(0, 0, 1, 1)


def test_a_quota_counts_each_tile_once(client):
    quota = jounce.Quota(terrain_tiles=2)
    world = client.create_world("rationed", flat(200, 200), paused=True, quota=quota)
    world.crater(64, 30, 5, 1)
    world.crater(60, 30, 20, 1)
    scene = world.scene()
    with pytest.raises(jounce.Error, match=r"3 edited tiles, over its quota\.terrain_tiles of 2"):
        world.crater(128, 30, 5, 1)
    assert world.scene() == scene


def test_a_full_pool_refuses_whole_edits_and_all_of_it_comes_back(client):
    ground = terrain(lambda x, z: 0, 1023, 1023)
    keeper = client.create_world("keeper", ground, paused=True)
    before = client.status().terrain_bytes_used
    worlds = [client.create_world(f"greedy {i}", ground, paused=True) for i in range(16)]
    # In turns, so that their tiles are interleaved.
    spots = [(w, 128 + 256 * (i % 4), 128 + 256 * (i // 4)) for i in range(16) for w in worlds]
    for world, x, z in spots:
        scene, used = world.scene(), client.status().terrain_bytes_used
        try:
            world.crater(x, z, 120, 1)
        except jounce.Error as error:
            refusal = error
            break
    assert (refusal.code, "--terrain-mib" in str(refusal)) == (jounce.ErrorCode.FULL, True)
    assert (world.scene(), client.status().terrain_bytes_used) == (scene, used)
    world.crater(128, 128, 120, 1)
    worlds.pop(3).destroy()
    keeper.crater(x, z, 120, 1)
    ball = keeper.spawn(client.sphere(0.5), (x, 0.5, z))
    keeper.step(60)
    assert ball.state().position.y == pytest.approx(-0.5, abs=RESTING)
    for each in worlds:
        each.destroy()
    client.create_world("heir", ground, paused=True)
    keeper.destroy()
    assert client.status().terrain_bytes_used == before


def test_a_batch_counts_its_own_edits_and_a_bad_one_changes_nothing(client):
    quota = jounce.Quota(terrain_tiles=2)
    world = client.create_world("batched", flat(200, 200), paused=True, quota=quota)

    def dig(*places):
        batch = world.batch()
        for x in places:
            batch.crater(x, 30, 5, 1)
        batch.send()

    with pytest.raises(jounce.Error, match=r"commands\[3\].*3 edited tiles"):
        dig(30, 30, 100, 160)
    with pytest.raises(jounce.Error, match=r"commands\[128\].*over the limit of 128"):
        dig(*[30] * 129)
    assert world.scene().version == 0
    dig(30, 30, 100)
    assert list(world.terrain().heights[30, [30, 100]]) == [-2, -1]


def test_a_reset_takes_clients_and_bodies_back_to_the_shared_terrain(client):
    world = client.create_world("again", flat(128, 128), paused=True)
    before = client.status().terrain_bytes_used
    world.crater(20, 20, 9, 2)
    old = world.scene().version
    assert world.terrain().heights[20, 20] == -2
    world.reset()
    assert client.status().terrain_bytes_used == before
    new = world.scene().version
    world.crater(100, 100, 9, 2)
    assert (world.scene(old).all_tiles, world.scene(new).all_tiles) == (True, False)
    assert list(world.terrain().heights.diagonal()[[20, 100]]) == [0, -2]
    ball = world.spawn(client.sphere(0.5), (20, 0.5, 20))
    world.step(30)
    assert ball.state().position.y == pytest.approx(0.5, abs=RESTING)
