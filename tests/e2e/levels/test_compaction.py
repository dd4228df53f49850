"""Compaction of the pools: all free space can be used, and moving data changes no result."""

import numpy as np
import pytest

import jounce
import solids
from checkpoints import CheckpointDaemon
from daemon import FULL
from shapes import sheet
from splines import circle

TERRAIN_MIB, MATCH_TILES = (128, 17) if FULL else (8, 4)
SHAPE_MIB = 1
# docs/build-a-game/worlds.md rounds this to 22 KiB.
TILE_BYTES = 22496


def start(folder):
    return CheckpointDaemon(folder, "--terrain-mib", TERRAIN_MIB, "--shape-mib", SHAPE_MIB)


# This replaces conftest.py's `server`, so the `client` of these tests connects to it.
@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with start(tmp_path_factory.mktemp("state")) as daemon:
        yield daemon


def create(client, name, heights):
    return client.create_world(name, jounce.Heightmap(heights.copy()), paused=True)


def noise(seed, across, along=None):
    samples = (64 * (along or across), 64 * across)
    return np.random.default_rng(seed).uniform(0, 0.2, samples).astype("f4")


def check_ground(world, heights):
    rows, columns = np.mgrid[1 : heights.shape[0] : 16, 1 : heights.shape[1] : 16].reshape(2, -1)
    found = world.ground(np.column_stack([columns, rows])).heights
    assert found == pytest.approx(heights[rows, columns], abs=1e-4)


def dig(world, heights, tile):
    row, column = 64 * np.array(divmod(tile, heights.shape[1] // 64)) + 8
    heights[row : row + 48, column : column + 48] = -tile
    world.set_heights(int(column), int(row), np.full((48, 48), -tile))


def free_tiles(client):
    return ((TERRAIN_MIB << 20) - client.status().terrain_bytes_used) // TILE_BYTES


def test_a_large_terrain_fits_between_the_craters_that_a_lobby_gained_during_matches(client):
    heights, large = noise(0, 5), noise(1, 2 * MATCH_TILES)
    lobby = create(client, "lobby", heights)
    matches = []
    for number in range(20):
        matches.append(create(client, f"match {number}", noise(2 + number, MATCH_TILES)))
        dig(lobby, heights, number)
    for match in matches:
        match.destroy()
    before = lobby.state_hash()
    check_ground(create(client, "large", large), large)
    check_ground(lobby, heights)
    assert lobby.state_hash() == before


def test_terrains_and_edits_come_and_go_and_are_refused_only_when_too_little_is_free(client):
    random = np.random.default_rng(5)
    worlds, refusals = {}, 0
    for round_ in range(80):
        name = f"world {random.integers(12)}"
        if name in worlds and random.random() < 0.5:
            world, heights = worlds[name]
            tiles = np.prod(np.array(heights.shape) // 64)
            if free_tiles(client) >= 2:
                dig(world, heights, int(random.integers(tiles)))
            continue
        if name in worlds:
            worlds.pop(name)[0].destroy()
        across, along = random.integers(1, 3 * MATCH_TILES, 2)
        heights, free = noise(round_, across, along), free_tiles(client)
        # A terrain's header takes less room than a tile.
        if across * along < free:
            worlds[name] = create(client, name, heights), heights
        elif across * along > free:
            with pytest.raises(jounce.Error, match="this terrain needs"):
                create(client, name, heights)
            refusals += 1
    assert refusals > 0
    for world, heights in worlds.values():
        check_ground(world, heights)


def test_an_edit_gathers_its_room_from_gaps_that_are_each_too_small(client):
    heights = noise(0, 4)
    lobby = create(client, "lobby", heights)
    fillers = [create(client, f"filler {i}", noise(1 + i, 1)) for i in range(50)]
    while (free := free_tiles(client)) > 1:
        create(client, f"rest {free}", noise(free, min(free - 1, 16), max(min(free // 17, 64), 1)))
    # Each destroyed filler frees a tile and a header. A copied tile reuses the tile's room, and the
    # header's 1,028 bytes stay free. The 25 headers together make room for one more tile.
    for filler in fillers[::2]:
        filler.destroy()
    worlds = [(lobby, heights), (create(client, "twin", heights), heights.copy())]
    for tile in range(26):
        dig(*worlds[tile % 2], tile // 2)
    if free_tiles(client) > 0:
        dig(lobby, heights, 15)
    with pytest.raises(jounce.Error, match="no room to copy"):
        lobby.crater(160, 224, 5, 1)
    assert free_tiles(client) == 0
    for world, its_heights in worlds:
        check_ground(world, its_heights)


def build_scene(client, name, between):
    """A track, a level, a mesh and a vehicle's hull, with a call of `between` before each."""
    world = client.create_world(name, paused=True)
    between()
    world.add_field(jounce.Tube(circle(40, 12, center=(0, 50, 0)), 8, closed=True))
    world.spawn_vehicle("hover", (40, 45, 0)).control(throttle=0.3)
    between()
    world.spawn(client.level(sheet(lambda x, z: x / 8, 16, 16, 2)), (0, 0, 0), static=True)
    between()
    ring = client.voxelize(solids.torus(1, 0.4, 12), 12, particles=64)
    world.spawn(ring, (4, 1.2, 4))
    between()
    hull = client.voxelize(solids.box((2, 1, 4)), 8, particles=64)
    world.define_vehicle("pod", hover={"hull": {"mesh": hull.id}})
    return world, ring


def play(world, ring):
    world.spawn(ring, (4.5, 2.5, 4))
    world.spawn_vehicle("pod", (10, 1.8, 10), velocity=(0, -9, 0))
    world.step(30)
    return world.state_hash()


def test_shapes_move_under_running_bodies_and_are_saved_and_restored(server, client, tmp_path):
    world, ring = build_scene(client, "undisturbed", lambda: None)
    world.step(10)
    expected = play(world, ring)
    world.destroy()
    assert client.status().shape_bytes_used == 0

    passing = client.create_world("passing", paused=True)
    seeds = iter(range(4))

    def add_level():
        level = client.level(sheet(lambda x, z: 0, 32, 32, seed=next(seeds)))
        passing.spawn(level, (0, 0, 0), static=True)

    world, ring = build_scene(client, "moved", add_level)
    world.step(10)
    passing.destroy()
    heir = client.create_world("heir", paused=True)
    large = client.level(sheet(lambda x, z: 3, 76, 76))
    batch = heir.batch()
    batch.spawn(large, (0, 0, 0), static=True)
    batch.send()
    # The new level is larger than any gap that a small level left, and than the free space at the
    # pool's end.
    assert client.status().shape_bytes_used > 0.8 * (SHAPE_MIB << 20)
    assert heir.ground_height(70, 70) == pytest.approx(3)
    assert play(world, ring) == expected

    name = client.checkpoint().file
    (tmp_path / name).write_bytes((server.folder / name).read_bytes())
    world.step(20)
    with start(tmp_path) as restored, restored.connect() as other:
        twin = other.world("moved")
        twin.step(20)
        assert twin.state_hash() == world.state_hash()


def test_a_store_whose_pages_are_nearly_empty_says_so(client):
    # The store has --max-bodies / 32 + --max-worlds pages.
    pages, box = 4096 // 32 + 64, client.box(1)
    for name, count in (("thinned", 120), ("other", pages - 120)):
        world = client.create_world(name, paused=True)
        bodies, batch = world.spawn_many(box, np.zeros((32 * count, 3))), world.batch()
        for body in np.reshape(bodies, (count, 32))[:, 1:].flat:
            batch.remove(int(body))
        batch.send()
    with pytest.raises(jounce.Error, match=r'free pages.* "thinned" holds 120 for 120 bodies'):
        client.create_world("late", paused=True).spawn(box, (0, 0, 0))
