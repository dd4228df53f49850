"""Casts, ground and overlaps, against the documented surfaces and a brute-force reference."""

import math

import numpy as np
import pytest

import jounce
import solids
from convex import Boxes, Triangles, dot, first_touches, gaps, norm, terrain_triangles, unit
from daemon import FULL, HEIGHTMAPS
from raw import RawClient
from scenes import HULL, flat, hills, matrix, random_turns, terrain, turn
from shapes import sheet

MM = 0.001
UP, DOWN = (0, 1, 0), (0, -1, 0)
UPRIGHT = (0, 0, 0, 1)
RAYS = 500 if FULL else 200
# The parts of `solids.humanoid`: their sizes and centres.
LIMBS = [
    (np.ptp(part, axis=0), part.mean(axis=0)) for part in solids.humanoid()[0].reshape(-1, 8, 3)
]


def scatter(seed, count, low, high):
    """Origins in a box, and directions."""
    random = np.random.default_rng(seed)
    ways = unit(random.normal(size=(count, 3))).astype(np.float32).astype(float)
    return random.uniform(low, high, (count, 3)), unit(ways)


def aim(origins, targets):
    return unit(unit(targets - origins).astype(np.float32).astype(float))


def random_shapes(client, seed, count, size):
    """Boxes, spheres and capsules, each with its core and radius."""
    made = []
    for number, half in enumerate(np.random.default_rng(seed).uniform(0.1, 1, (count, 3)) * size):
        r, core = half[0] / 2, half[1]
        if number % 3 == 0:
            made.append((client.box(2 * half), half, 0))
        elif number % 3 == 1:
            made.append((client.sphere(r), (0, 0, 0), r))
        else:
            made.append((client.capsule(r, 2 * (core + r)), (0, core, 0), r))
    return made


def crowd(client, site, count, span):
    """Props of each exact form and cars, some of them inside each other."""
    places, _ = scatter(1, count, -span, span)
    rows, ids = [], []
    kinds = random_shapes(client, 2, 30, 1.5)
    for number, (place, spin) in enumerate(zip(places, random_turns(3, count), strict=True)):
        shape, core, radius = kinds[number % len(kinds)]
        if number % 11 == 0:
            core, radius = HULL, 0
            ids.append(site.spawn(place, orientation=spin).id)
        else:
            ids.append(site.prop(shape, place, orientation=spin, static=number % 2 == 0).id)
        rows.append((place, spin, core, radius))
    return Boxes.of(rows), np.array(ids)


def check_casts(site, pieces, ids, origins, ways, most, radius, slack=MM):
    """Each hit lies between those of a slightly larger and a slightly smaller ball."""
    hits = site.world.cast_many(site.origin + origins, ways, most, radius)
    early = first_touches(pieces.grown(radius + slack), origins, ways, most)
    late = first_touches(pieces.grown(radius - slack), origins, ways, most).min(axis=1)
    assert np.isfinite(late).mean() > 0.2
    assert not np.flatnonzero(hits.distances < early.min(axis=1) - slack).size
    assert not np.flatnonzero(hits.distances > late + slack).size
    named = np.where(hits.bodies[:, None] == ids, early, np.inf).min(axis=1)
    assert (named <= hits.distances + slack)[hits.hit].all()
    assert not hits.bodies[~hits.hit].any()

    # The normal leads from a point of the surface, and a little way along it is clear.
    at_once = hits.distances == 0
    assert norm(hits.normals[hits.hit]) == pytest.approx(1, abs=1e-5)
    if radius > 0:
        assert (dot(hits.normals, ways)[at_once] < -0.999).all()
    for row in np.flatnonzero(hits.hit & ~at_once)[:60]:
        own = pieces[early[row] <= hits.distances[row] + slack]
        center = origins[row] + ways[row] * hits.distances[row]
        contact = np.tile(center - radius * hits.normals[row], (len(own.radii), 1))
        if slack == MM:
            assert own.distance(contact).min() < 2 * MM
            assert dot(hits.normals[row], ways[row]) < 0.01
            assert own.distance(contact + 0.004 * hits.normals[row]).max() > 0.003
    return hits


def check_overlaps(site, client, pieces, ids, places, size, slack=MM):
    shapes = random_shapes(client, 7, len(places), size)
    poses = list(zip(shapes, places, random_turns(8, len(places)), strict=True))
    found = site.world.overlap_many([(s, site.origin + at, spin) for (s, _, _), at, spin in poses])
    volumes = Boxes.of([(at, spin, core, radius) for (_, core, radius), at, spin in poses])
    may = gaps(volumes.grown(slack), pieces)[0] <= 0
    must = gaps(volumes.grown(-slack), pieces)[1] <= 1e-9
    for number, bodies in enumerate(found):
        assert bodies == sorted(set(bodies))
        assert set(ids[must[number]]) <= set(bodies) <= set(ids[may[number]]), number
    assert must.any(axis=1).mean() > 0.15
    assert (~may).all(axis=1).mean() > 0.05


# ---- Terrain


def rough(seed, rows, columns, cell):
    """Its slopes reach 8 in 1."""
    return np.random.default_rng(seed).uniform(-4, 4, (rows, columns)).astype(np.float32) * cell


def surface(heights, columns, rows):
    column = np.minimum(columns.astype(int), heights.shape[1] - 2)
    row = np.minimum(rows.astype(int), heights.shape[0] - 2)
    u, v = columns - column, rows - row
    first, last = heights[row, column].astype(float), heights[row + 1, column + 1].astype(float)
    middle = np.where(u >= v, heights[row, column + 1], heights[row + 1, column])
    return first + (middle - first) * np.maximum(u, v) + (last - middle) * np.minimum(u, v)


@pytest.mark.parametrize(
    ("rows", "columns", "cell"), [(66, 65, 1.0), (3, 8192, 0.9731), (130, 2, 0.05), (5, 7, 31.7)]
)
def test_rays_down_at_every_vertex_edge_and_diagonal_hit_the_terrain(site, rows, columns, cell):
    heights = rough(1, rows, columns, cell)
    place = site(jounce.Heightmap(heights, cell_size=cell))
    v, u = (np.indices((2 * rows - 1, 2 * columns - 1)) / 2).reshape(2, -1)
    expected = surface(heights, u, v) + place.origin[1]
    points = place.origin + np.column_stack([u * cell, np.full(len(u), 200.3), v * cell])
    hits = place.world.cast_many(points, DOWN, 1000)
    assert abs(hits.positions[:, 1] - expected).max() < MM
    assert (hits.normals[:, 1] > 0).all()
    assert not hits.bodies.any()
    some = slice(None, None, 1 if FULL else 7)
    assert abs(place.world.ground(points[some, ::2]).heights - expected[some]).max() < MM


def test_past_the_border_there_is_no_ground(site):
    place = site(flat(10, 20))
    beyond = np.array([(-MM, 5), (10 + MM, 5), (5, -MM), (5, 20 + MM), (1e5, -1e5)])
    assert (place.world.ground(place.origin[::2] + beyond).heights == -math.inf).all()


@pytest.mark.parametrize("radius", [0, 0.02, 0.4, 2.5])
def test_casts_meet_the_terrain_from_above_below_and_outside(site, radius):
    heights = rough(2, 12, 70, 0.2)
    place = site(jounce.Heightmap(heights, cell_size=0.7))
    origins, _ = scatter(3, RAYS, (-8, -6, -8), (56, 8, 16))
    ways = aim(origins, scatter(4, RAYS, (-1, -1, -1), (50, 1, 9))[0])
    pieces = terrain_triangles(heights, 0.7)
    count = RAYS // 4 if radius > 1 else RAYS
    check_casts(place, pieces, np.zeros(1), origins[:count], ways[:count], 40, radius)


@pytest.mark.parametrize("radius", [0, 0.5])
def test_a_cast_that_grazes_kilometres_of_slope_keeps_its_precision(site, radius):
    """It stays 2 cm over a plane, where maximum heights rule out nothing, up to a wall."""
    heights = np.tile(np.arange(8192) / 8, (5, 1))
    heights[:, 8001:] += 4
    place = site(jounce.Heightmap(heights))
    way, normal = unit(np.array([8.0, 1, 0])), unit(np.array([-1.0, 8, 0]))
    start = np.array([-800, -100, 2]) + (radius + 0.02) * normal
    wall = unit(np.array([-4.125, 1, 0]))
    expected = (dot(wall, start - (8000, 1000, 2)) - radius) / -dot(wall, way)
    hit = place.world.sphere_cast(place.origin + start, (8, 1, 0), 1e9, radius)
    assert hit.distance == pytest.approx(expected, abs=2 * MM)
    assert hit.normal == pytest.approx(wall, abs=1e-4)

    below = place.origin + start - (0, 2, 0)
    assert place.world.sphere_cast(below, (8, 1, 0), 1e9, radius) is None


def test_no_slanting_ray_from_far_away_slips_between_cells(site):
    heights = rough(5, 40, 40, 0.03)
    place = site(jounce.Heightmap(heights, cell_size=0.37))
    v, u = (np.indices((70, 70)) / 2 + 2).reshape(2, -1)
    targets = np.column_stack([u * 0.37, surface(heights, u, v), v * 0.37])
    ways = unit(scatter(6, len(u), 0, 1)[1] + np.array([0, -2.5, 0])).astype(np.float32)
    ways = unit(ways.astype(float))
    hits = place.world.cast_many(place.origin + targets - 3000 * ways, ways, 4000)
    assert abs(hits.distances - 3000).max() < MM


def test_queries_see_the_edits_of_their_own_world_alone(site):
    edited, other = site(flat(100, 100)), site(flat(100, 100))
    edited.world.set_heights(63, 63, np.full((3, 3), 9.0))
    x, _, z = edited.origin + 64
    assert edited.world.ground_height(x, z) == pytest.approx(9, abs=MM)
    assert other.world.ground_height(x, z) == pytest.approx(0, abs=MM)
    hit = edited.world.raycast((x - 60, 4.5, z), (1, 0, 0), 100)
    assert hit.distance == pytest.approx(58.5, abs=MM)


# ---- Bodies


@pytest.mark.parametrize("count", [1, 40, 2100 if FULL else 1100])
def test_casts_and_overlaps_agree_with_brute_force_in_a_crowd(client, site, count):
    place = site()
    span = 2.2 * count ** (1 / 3)
    pieces, ids = crowd(client, place, count, span)
    origins, _ = scatter(4, RAYS, -span - 2, span + 2)
    targets = np.resize(pieces.centers, origins.shape) + scatter(5, RAYS, -1.5, 1.5)[0]
    for radius in (0, 0.01, 0.6):
        check_casts(place, pieces, ids, origins, aim(origins, targets), 2 * span, radius)
    check_overlaps(place, client, pieces, ids, targets + scatter(6, RAYS, -2, 2)[0], 1.5)


def test_a_mesh_is_met_by_its_shape_and_not_by_its_box(client, site):
    place = site()
    shape = client.voxelize(solids.humanoid())
    spin = random_turns(9, 1)[0]
    body = place.prop(shape, (0, 0, 0), orientation=spin)
    pieces = Boxes.of([(matrix(spin) @ at, spin, size / 2, 0) for size, at in LIMBS])
    ids = np.full(len(LIMBS), body.id)
    targets = scatter(10, RAYS, (-0.5, 0, -0.3), (0.9, 1.8, 0.7))[0] @ matrix(spin).T
    origins = targets + 4 * scatter(11, RAYS, 0, 1)[1]
    for radius in (0, 0.03, 0.3, 2):
        check_casts(place, pieces, ids, origins, aim(origins, targets), 9, radius, shape.voxel_size)
    check_overlaps(place, client, pieces, ids, targets, 0.35, shape.voxel_size)
    inside = place.world.raycast(place.origin + pieces.centers[2], (1, 0, 0), 1)
    assert (inside.distance, inside.body.id) == (0, body.id)

    ring = place.prop(client.voxelize(solids.torus(1, 0.3)), (20, 0, 0))
    hit = place.world.raycast(np.add(place.origin, (20, 0, 0)), (1, 0, 0), 5)
    assert hit.distance == pytest.approx(0.7, abs=0.02)
    assert hit.normal == pytest.approx((-1, 0, 0), abs=0.15)
    assert place.world.overlap(client.sphere(0.65), np.add(place.origin, (20, 0, 0))) == []
    assert place.world.overlap(client.sphere(0.75), np.add(place.origin, (20, 0, 0))) == [ring.id]


def test_a_small_body_is_hit_from_kilometres_away(client, site):
    place = site()
    pebble = place.prop(client.sphere(0.01), (3000, 4000, 0))
    hit = place.world.raycast(place.origin, (3, 4, 0), 1e30)
    assert (hit.body.id, hit.distance) == (pebble.id, pytest.approx(4999.99, abs=MM))
    assert place.world.raycast(np.add(place.origin, (0, 0, 0.011)), (3, 4, 0), 1e30) is None
    for length in (2.0**-149, 2.0**125):
        assert place.world.raycast(place.origin, (3 * length, 4 * length, 0), 1e4) == hit


def test_ties_go_to_the_terrain_and_then_to_the_lowest_id(client, site):
    place = site(flat())
    bodies = [place.prop(client.box((2, 2, 2)), (5, 0, 5), static=True) for _ in range(70)]
    bodies[0].remove()
    place.prop(client.box((2, 2, 2)), (5, 0, 5), static=True)  # the lowest index, but a higher id
    above = np.add(place.origin, (5, 9, 5))
    assert place.world.raycast(above, DOWN, 8).body.id == bodies[1].id
    assert place.world.raycast(above, DOWN, 7.99) is None
    assert place.world.raycast(above, DOWN, 8, ignore=bodies[1]).body.id == bodies[2].id
    assert place.world.raycast(above, DOWN, 8, ignore=bodies[0]).body.id == bodies[1].id

    on_ground = np.add(place.origin, (5, 0, 5))
    assert place.world.raycast(on_ground, DOWN, 0).body is None
    inside = place.world.raycast(on_ground, (1, 0, 0), 5, terrain=False)
    assert (inside.distance, inside.body.id, inside.normal) == (0, bodies[1].id, (-1, 0, 0))


def test_layers_find_bodies_even_if_those_meet_nothing(client, near_site):
    place = near_site(flat())
    world = place.world
    high, low = (
        place.prop(client.sphere(1), (5, y, 5), static=True, layers=layers, meets=0)
        for y, layers in ((9, 2), (4, 0x8000))
    )
    assert world.raycast((5, 20, 5), DOWN, 30).body.id == high.id
    assert world.raycast((5, 20, 5), DOWN, 30, layers=0x8001).body.id == low.id
    assert world.raycast((5, 20, 5), DOWN, 30, layers=1).body is None
    assert world.raycast((5, 20, 5), DOWN, 30, layers=1, terrain=False) is None
    assert world.ground_height(5, 5, layers=0x8000) == pytest.approx(5, abs=MM)
    assert world.overlap(client.box((9, 30, 9)), (5, 0, 5), layers=2) == [high.id]


def test_ground_is_the_highest_static_surface_at_or_below_a_point(client, site):
    place = site(flat(friction=0.8))
    bridge = place.prop(client.box((4, 1, 4)), (10, 5, 10), static=True, friction=0.3)
    mat = place.prop(client.box((1, 0.004, 1)), (11, 5.502, 10), static=True, friction=0.6)
    ramp = place.prop(
        client.box((4, 2, 4)), (30, 3, 30), orientation=turn((0, 0, 1), 30), static=True
    )
    place.prop(client.box((3, 1, 3)), (10, 9, 10))
    place.spawn((10, 2, 10))
    points = [(10, math.inf, 10), (11, 1e6, 10), (10, 5.5, 10), (10, 4.4, 10), (30, 9, 30)]
    found = place.world.ground(place.origin + np.array([*points, (10, -0.01, 10)]))
    slope = math.radians(30)
    assert found.heights == pytest.approx(
        [5.5, 5.504, 5.5, 0, 3 + 1 / math.cos(slope), -math.inf], abs=1e-5
    )
    assert list(found.bodies) == [bridge.id, mat.id, bridge.id, 0, ramp.id, 0]
    assert found.frictions == pytest.approx([0.3, 0.6, 0.3, 0.8, 0.5, 0])
    assert found.normals[:4] == pytest.approx(np.tile((0, 1, 0), (4, 1)), abs=1e-6)
    assert found.normals[4] == pytest.approx((-math.sin(slope), math.cos(slope), 0), abs=1e-6)


def test_kinematic_and_frozen_bodies_are_ground_and_materials_give_frictions(client, site):
    ice = np.zeros((65, 65), np.uint8)
    ice[:, 30:] = 1
    place = site(flat(material_map=ice, materials={1: 0.1}))
    slab = client.box((2, 1, 2))
    place.prop(slab, (5, 2, 5), kinematic=True, velocity=(0, 1, 0))
    crate = place.prop(slab, (10, 7, 5))
    crate.freeze()
    place.step(60)
    points = place.origin[::2] + np.array([(5, 5), (10, 5), (29.4, 5), (29.6, 5)])
    found = place.world.ground(points)
    assert found.heights == pytest.approx([3.5, 7.5, 0, 0], abs=MM)
    assert found.frictions[2:] == pytest.approx([1, 0.1])
    crate.thaw()
    assert place.world.ground(points).heights[1] == pytest.approx(0, abs=MM)


def test_a_vehicle_is_met_by_its_hull_of_either_kind(client, site):
    place = site()
    ring = client.voxelize(solids.torus(1, 0.3))
    place.world.define_vehicle("ring", {"hull": {"mesh": ring}})
    car, hover = place.spawn((0, 0, 0), "ring"), place.spawn((9, 0, 0), "hover")
    hits = place.world.cast_many(place.origin + np.outer([0, 1, 9], (1, 0, 0)) + UP, DOWN, 2)
    assert list(hits.bodies) == [0, car.id, hover.id]
    assert hits.distances[1] == pytest.approx(0.7, abs=ring.voxel_size)


def test_queries_see_their_own_world_as_it_is_now(client, near_site):
    mine, other = near_site(), near_site()
    ball = client.sphere(1)

    def height(site):
        hit = site.world.raycast((0, 100, 0), DOWN, 1000)
        assert bool(hit) == bool(site.world.overlap(client.box((1, 999, 1)), (0, 0, 0)))
        return hit and hit.position.y - 1

    assert height(mine) is None
    other.prop(ball, (0, 50, 0))
    body = mine.prop(ball, (0, 10, 0))
    assert [height(mine), height(other), height(mine)] == pytest.approx([10, 50, 10], abs=MM)
    body.teleport((0, 30, 0))
    assert height(mine) == pytest.approx(30, abs=MM)
    mine.step(60)
    assert height(mine) == pytest.approx(body.state().position.y, abs=MM)
    body.remove()
    assert height(mine) is None


def test_queries_change_no_tick(client, near_site):
    hashes = []
    for asks in (False, True):
        place = near_site(hills(32), sleeping=True)
        for at in scatter(12, 40, (12, 4, 12), (20, 9, 20))[0]:
            place.prop(client.box((1, 1, 1)), at)
        place.stand(6, 6).control(throttle=1)
        for _ in range(10):
            place.step(4)
            if asks:
                assert place.world.cast_many(*scatter(13, 99, 0, 20), 50, 0.3).hit.any()
                assert len(place.world.overlap(client.sphere(99), (16, 0, 16))) == 41
                assert place.world.ground_height(3, 3) is not None
        hashes.append(place.world.state_hash())
    assert hashes[0] == hashes[1]


# ---- Levels


def dunes(count):
    heights = rough(14, count, count, 0.2)
    corners = terrain_triangles(heights, 1.3).corners.reshape(-1, 3) - (9, 0, 9)
    vertices, numbers = np.unique(corners, axis=0, return_inverse=True)
    return vertices, numbers.reshape(-1, 3)


def steps():
    return solids.join(*(solids.box((0.3, 0.2 * i, 2), (0.3 * i, 0.1 * i, 0)) for i in range(1, 9)))


def read_obj(name):
    path = HEIGHTMAPS.parent / "meshes" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    lines = [line.split() for line in path.read_text().splitlines() if line.strip()]
    faces = [[int(at.split("/")[0]) - 1 for at in line[1:]] for line in lines if line[0] == "f"]
    vertices = np.array([line[1:4] for line in lines if line[0] == "v"], float)
    return vertices, np.array([(f[0], f[i - 1], f[i]) for f in faces for i in range(2, len(f))])


def place_level(client, site, mesh, spin, scale):
    vertices = np.float32(mesh[0]).astype(float)
    level = client.level((vertices, mesh[1]))
    body = site.prop(level, (0, 0, 0), orientation=spin, static=True, scale=scale)
    return body, Triangles.of((vertices * scale @ matrix(spin).T)[mesh[1]])


LEVELS = {
    "dunes": lambda: dunes(15),
    "steps": steps,
    "level_map": lambda: read_obj("level_map.obj"),
    "stairs": lambda: read_obj("stairs.obj"),
}
POSES = {
    "plain": (UPRIGHT, 1),
    "turned": (turn((0, 1, 0), 37), 2.3),
    "tilted": (turn((1, 2, 3), 25), 0.6),
}


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize("name", LEVELS)
def test_rays_down_at_the_edges_and_vertices_of_a_level_hit_it(client, site, name, pose):
    place = site()
    body, pieces = place_level(client, place, LEVELS[name](), *POSES[pose])
    corners = pieces.corners
    points = np.unique([corners, (corners + np.roll(corners, 1, axis=1)) / 2], axis=0)
    points = np.unique(points.reshape(-1, 3), axis=0)

    # From close by, a ray can stop early only on another part of the level.
    hits = place.world.cast_many(place.origin + points + (0, 0.05, 0), DOWN, 1)
    assert (hits.distances < 0.05 + MM).all()
    assert (hits.bodies == body.id).all()

    # From above, it meets the highest triangle that it crosses, or one that it grazes.
    points = points[:: 1 + len(points) // (10 * RAYS)]
    origins = points * (1, 0, 1) + (0, corners[..., 1].max() + 10, 0)
    ways = np.tile(DOWN, (len(points), 1))
    found = place.world.ground(place.origin[::2] + points[:, ::2]).heights
    for heights in (
        found,
        place.world.cast_many(place.origin + origins, DOWN, 1e4).positions[:, 1],
    ):
        assert (heights > points[:, 1] - MM).all()
        covered = heights > points[:, 1] + MM
        stops = origins[covered] * (1, 0, 1) + heights[covered, None] * (0, 1, 0)
        touched = first_touches(pieces.grown(MM), stops, ways[covered], 0)
        assert np.isfinite(touched).any(axis=1).all()


@pytest.mark.parametrize("name", ["dunes", "steps"])
def test_casts_and_overlaps_agree_with_brute_force_on_a_level(client, site, name):
    place = site()
    body, pieces = place_level(client, place, LEVELS[name](), *POSES["tilted"])
    ids = np.full(len(pieces.radii), body.id)
    targets = np.resize(pieces.centers, (RAYS, 3)) + scatter(15, RAYS, -0.7, 0.7)[0]
    origins = targets + 3 * scatter(16, RAYS, 0, 1)[1]
    for radius in (0, 0.05, 0.5):
        check_casts(place, pieces, ids, origins, aim(origins, targets), 6, radius)
    check_overlaps(place, client, pieces, ids, targets, 0.4)


# ---- Limits and refusals


@pytest.mark.parametrize(
    ("column", "value", "field", "words"),
    [
        (0, math.nan, "origin.x", "nan"),
        (1, math.inf, "origin.y", "inf"),
        (2, -1000000.001, "origin.z", "outside"),
        (3, 0, "direction", "not zero"),
        (4, -math.inf, "direction", "-inf"),
        (5, math.nan, "direction", "nan"),
        (6, -1, "max_distance", "-1"),
        (6, math.inf, "max_distance", "finite"),
        (6, math.nan, "max_distance", "nan"),
    ],
)
def test_the_first_bad_ray_is_named(server, near_site, column, value, field, words):
    world = near_site(flat()).world
    rows = np.tile([-1e6, 1e6, 0, 1, 0, 0, 0], (300, 1))
    rows[[77, 299], column] = value
    rays = np.zeros(300, [("origin", "<f8", 3), ("rest", "<f4", 4), ("ignore", "<u8")])
    rays["origin"], rays["rest"] = rows[:, :3], rows[:, 3:]
    with RawClient(server) as raw:
        error = raw.ask(cast={"world": world.id, "rays": {"data": rays.tobytes()}}).error
    assert error.field == f"rays[77].{field}"
    assert words in error.message


def test_bad_requests_are_refused_and_keep_their_upload(server, near_site):
    world = near_site(flat(cell=0.5)).world.id
    point = np.array([3, 9, 3], float).tobytes()
    ball = {"shape": {"sphere": {"radius": 1}}}
    with RawClient(server) as raw:

        def refused(kind, **fields):
            return raw.ask(**{kind: {"world": world, **fields}}).error.field

        assert refused("cast", radius=-1) == refused("cast", radius=25.1) == "radius"
        assert refused("cast", radius=101, terrain=False) == "radius"
        assert refused("cast", rays={"data": bytes(47)}) == "rays"
        assert refused("cast", layers=65536) == "layers"
        assert refused("overlap", volumes=[ball, {"shape": {"mesh": "a"}}]) == "volumes[1].shape"
        assert refused("overlap", volumes=[{**ball, "position": {"x": 2e6}}]).endswith("position.x")
        assert refused("overlap", volumes=[ball] * 4097) == "volumes"
        low = np.array([0, -math.inf, 0]).tobytes()
        assert refused("find_ground", points={"data": point + low}) == "points[1].y"
        assert raw.ask(cast={"world": world}).HasField("hits")

        for offset in range(4):
            raw.ask(upload={"upload": 1, "offset": offset * 24 * 32769, "data": point * 32769})
        assert refused("find_ground", points={"upload": 1}) == "points"
        raw.ask(upload={"upload": 1, "data": point * 2})
        assert refused("find_ground", points={"upload": 1}, layers=1 << 20) == "layers"
        asking = {"world": world, "points": {"upload": 1}}
        assert [len(raw.ask(find_ground=asking).ground.samples) for _ in range(2)] == [64, 0]


def test_overlaps_are_whole_up_to_their_limit_and_refused_past_it(client, near_site):
    place = near_site()
    ids = [place.prop(client.sphere(0.1), (i, 0, 0)).id for i in range(128)]
    everything = (client.sphere(500), (0, 0, 0))
    count = 2048 if FULL else 50
    assert place.world.overlap_many([everything] * count) == [ids] * count
    with pytest.raises(jounce.Error, match=r"volumes: .* over 262144 times"):
        place.world.overlap_many([everything] * 2049)


def test_a_cast_that_would_take_too_long_is_refused(client, near_site):
    place = near_site()
    place_level(client, place, dunes(160), UPRIGHT, 0.01)
    assert place.world.sphere_cast((1, 50, 1), DOWN, 99, 0.05) is not None
    with pytest.raises(jounce.Error, match=r"rays\[1\]: .* 32768 steps"):
        place.world.cast_many([(99, 50, 1), (1, 50, 1)], DOWN, 99, 30)


@pytest.mark.parametrize("kind", ["terrain", "level"])
@pytest.mark.parametrize("radius", [0, 0.02])
def test_a_cast_that_skims_thousands_of_cells_is_right_or_refused(client, site, kind, radius):
    """A trench keeps the cast among the bounds of every cell, all the way to a wall."""
    length, cell = 400, 0.05

    def height(x, z):
        return np.where((abs(x - 0.1) < 0.025) & (z < length - 1.025), 0.0, 0.1)

    ground = terrain(height, 0.2, length, cell)
    here = site(ground if kind == "terrain" else None)
    if kind == "level":
        here.prop(client.level(sheet(height, 0.2, length, cell, shake=0)), (0, 0, 0))
    # The wall rises by 2 in 1, and the cast is 8 cm up it.
    met = length - 1.05 + 0.04 - radius * np.hypot(1, 2) / 2
    starts = np.array([met - 20, *np.random.default_rng(3).uniform(0, met, 3), 0])
    for start in starts:
        try:
            answer = here.world.sphere_cast(here.at(0.1, 0.08, start), (0, 0, 1), 500, radius)
        except jounce.Error as error:
            answer = error
        if kind == "level" and met - start > 21 and isinstance(answer, jounce.Error):
            assert "32768 steps" in str(answer)
        else:
            assert answer.distance == pytest.approx(met - start, abs=0.02)
