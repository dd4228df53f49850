"""Bodies that are near far more triangles or cells than one workgroup can search."""

import numpy as np
import pytest

import solids
from daemon import FULL
from scenes import RIDE_HEIGHT, TICK, G, flat, random_turns, terrain, turn
from shapes import floor, shape_of, sheet

FORMS = pytest.mark.parametrize("form", ["box", "sphere", "capsule", "mesh"])
TICKS = 30 if FULL else 12
APART = {"layers": 2, "meets": 1}


def noise(height, seed=1):
    return lambda x, z: np.random.default_rng(seed).uniform(-height, 0, x.shape)


def assert_stopped(here, body, height, slack=0.005):
    """In free fall it would by now be moving at G * TICKS * TICK, which is 2 m/s or more."""
    state = here.state(body)
    assert state.position.y == pytest.approx(height, abs=slack)
    assert abs(state.velocity.y) < 0.05 * G * 12 * TICK


@pytest.mark.parametrize(
    ("size", "cell"),
    [((6, 6, 6), 0.05), ((40, 2, 40), 1), ((12.2, 2.6, 2.4), 0.05)],
    ids=["6 m", "40 m", "container"],
)
def test_a_large_box_rests_on_the_peaks_of_a_rough_level(client, site, size, cell):
    here = site()
    width, length = size[0] + 8 * cell, size[2] + 8 * cell
    here.prop(client.level(sheet(noise(0.02), width, length, cell)), (-width / 2, 0, -length / 2))
    box = here.prop(client.box(size), (0, size[1] / 2 + 0.01, 0))
    here.step(TICKS)
    assert_stopped(here, box, size[1] / 2)


@FORMS
@pytest.mark.parametrize("kind", ["level", "terrain"])
def test_a_large_body_rests_on_a_fine_floor(client, site, form, kind):
    size, cell = 8 if FULL or kind == "terrain" else 3, 0.05
    width = 2 * size + 1 if form == "capsule" else size + 1
    here = site(flat(width, size + 1, cell) if kind == "terrain" else None)
    if kind == "level":
        here.prop(client.level(floor(width, size + 1, cell)), (0, 0, 0))
    place = (width / 2, size / 2 + 0.01, size / 2 + 0.5)
    orientation = turn((0, 0, 1), 90 * (form == "capsule"))
    body = here.prop(shape_of(client, form, size), place, orientation=orientation)
    here.step(TICKS)
    assert_stopped(here, body, size / 2)


def test_a_slab_of_150_metres_rests_on_flat_terrain(hull_site, client_of_each_gatherer):
    here = hull_site(flat(160, 160))
    slab = here.prop(client_of_each_gatherer.box((150, 2, 150)), (80, 1.01, 80))
    here.step(TICKS)
    assert_stopped(here, slab, 1)


@pytest.mark.parametrize("kind", ["level", "terrain"])
@pytest.mark.parametrize("form", ["box", "mesh"])
@pytest.mark.parametrize("seed", range(4 if FULL else 1))
def test_three_peaks_anywhere_among_many_cells_hold_a_slab(client, site, kind, form, seed):
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi) + np.arange(3) * 2 * np.pi / 3
    peaks = np.round(50 + random.uniform(20, 40, 3) * [np.cos(angles), np.sin(angles)]).astype(int)
    heights = random.uniform(-0.04, -0.02, (101, 101))
    heights[tuple(peaks)] = 0
    here = site(terrain(lambda x, z: heights, 10, 10, 0.1) if kind == "terrain" else None)
    if kind == "level":
        here.prop(client.level(sheet(lambda x, z: heights, 10, 10, 0.1)), (0, 0, 0))
    size = (9, 1, 9)
    shape = client.box(size) if form == "box" else client.voxelize(solids.box(size))
    slab = here.prop(shape, (5, 0.51, 5))
    here.step(TICKS)
    assert_stopped(here, slab, 0.5)
    assert here.state(slab).orientation == pytest.approx((0, 0, 0, 1), abs=0.001)


@pytest.mark.parametrize("form", ["box", "sphere", "mesh"])
def test_a_hard_landing_on_fine_blocks_does_not_catch_on_their_buried_faces(client, site, form):
    here = site()
    blocks = [
        solids.box((0.2 + (i + j) % 3 / 70, 0.5, 0.25), (i / 5, -0.25, j / 4))
        for i in range(-6, 7)
        for j in range(24)
    ]
    here.prop(client.level(solids.join(*blocks)), (0, 0, 0), friction=0)
    bodies = [
        here.prop(shape_of(client, form), (0, 0.8, 1 + i / 30), velocity=(0, -12, 30), **APART)
        for i in range(8)
    ]
    here.step(5)
    assert [state.velocity.z for state in here.states(bodies)] == pytest.approx([30] * 8, abs=0.3)


def test_a_mesh_with_the_most_particles_rests_on_a_fine_level(client, site):
    here = site()
    here.prop(client.level(floor(2, 2, 0.05)), (-1, 0, -1))
    body = here.prop(client.voxelize(solids.box((1, 1, 1)), particles=4096), (0, 0.51, 0))
    here.step(TICKS)
    assert_stopped(here, body, 0.5)


def test_a_split_pair_depends_on_its_own_world_alone(client, site):
    level = client.level(sheet(noise(0.02), 4, 4, 0.1))
    hashes = []
    for crowd in (0, 1):
        sites = [site(terrain(noise(0.02), 4, 4, 0.05)) for _ in range(1 + crowd)]
        for here in sites:
            here.prop(level, (0, 0, 0))
            for form, orientation in zip(("box", "mesh"), random_turns(2, 2), strict=True):
                here.prop(
                    shape_of(client, form, 1.5),
                    (2, 1.3, 2),
                    orientation=tuple(orientation),
                    velocity=(1, -5, 0),
                    **APART,
                )
        for _ in range(6):
            for here in sites:
                here.step(1)
        hashes += [here.world.state_hash() for here in sites]
    assert len(set(hashes)) == 1


@pytest.mark.parametrize("model", ["car", "hover"])
def test_a_vehicle_stands_over_thousands_of_slivers_whose_boxes_all_overlap(client, site, model):
    """They are a fan along the floor's diagonal, with a vehicle on each side of it."""
    count = 40000
    along = np.linspace(0, 0.5, count)
    near = np.column_stack([along - 10, np.full(count, 0.01), -10 - along])
    first = np.arange(count - 1)[:, None]
    slivers = np.vstack([near, (10, 0.01, 10)]), np.hstack([first, first + 1, 0 * first + count])
    vertices, faces = floor(20, 20, 10)
    plain = vertices - (10, 0, 10), faces
    heights = []
    for mesh in (plain, solids.join(slivers, plain)):
        here = site()
        here.prop(client.level(mesh), (0, 0, 0))
        height = RIDE_HEIGHT if model == "car" else 1.5
        cars = [here.spawn((side, height, -side), model) for side in (-5, 5)]
        here.step(TICKS)
        heights.append(here.positions(cars)[:, 1])
    assert heights[1] == pytest.approx(heights[0], abs=0.001)
