"""Thin, long, hollow and concave shapes, which must meet a level as they do any other floor."""

import numpy as np
import pytest

import solids
from daemon import FULL
from scenes import flat, matrix, random_turns, turn
from shapes import floor, sheet

APART = {"layers": 2, "meets": 1}


def table(top, leg):
    legs = [solids.box((leg, 0.7, leg), (x, 0.35, z)) for x in (-0.55, 0.55) for z in (-0.35, 0.35)]
    return solids.join(solids.box((1.2, top, 0.8), (0, 0.7, 0)), *legs)


def wheel(z):
    vertices, faces = solids.torus(0.25, 0.06, 16)
    return vertices[:, [1, 2, 0]] + (0, 0.31, z), faces


MESHES = {
    "board": solids.box((1.2, 0.08, 1.2)),
    "card": floor(1, 0.6, 0.2),
    "street light": solids.join(
        solids.box((0.1, 6, 0.1), (0, 3, 0)), solids.box((1.5, 0.06, 0.06), (0.75, 6, 0))
    ),
    "motorcycle": solids.join(
        wheel(-0.75),
        wheel(0.75),
        solids.box((0.25, 0.3, 1.5), (0, 0.65, 0)),
        solids.box((0.7, 0.04, 0.04), (0, 0.8, 0.6)),
    ),
    "table": table(0.03, 0.04),
    "bowl": solids.bowl(0.5, 0.02),
}
LYING = {"street light": turn((1, 0, 0), 90), "motorcycle": turn((0, 0, 1), 90)}


def lowest(mesh, state):
    return (mesh[0] @ matrix(state.orientation)[1]).min() + state.position.y


def height_for(mesh, orientation, gap):
    """Of the origin, so that the lowest point is `gap` above y = 0."""
    return gap - (mesh[0] @ matrix(orientation)[1]).min()


def floored(client, site, kind):
    """A site with a floor at y = 0 from -8 to 8 m."""
    here = site(flat(16, 16, 4) if kind == "terrain" else None)
    here.origin += (8, 0, 8)
    if kind == "box":
        here.prop(client.box((16, 1, 16)), (0, -0.5, 0), static=True)
    if kind.endswith("level"):
        here.prop(client.level(floor(16, 16, 0.25 if kind == "fine level" else 8)), (-8, 0, -8))
    return here


@pytest.mark.parametrize("kind", ["terrain", "box", "level", "fine level"])
def test_a_thin_mesh_rests_with_its_lowest_point_on_the_floor(client, site, kind):
    here = floored(client, site, kind)
    shapes = {name: client.voxelize(mesh) for name, mesh in MESHES.items()}
    bodies = []
    for name, mesh in MESHES.items():
        orientation = LYING.get(name, (0, 0, 0, 1))
        place = (0.3, height_for(mesh, orientation, 0.05), -2.7)
        bodies.append(here.prop(shapes[name], place, orientation=orientation, mass=20, **APART))
    here.step(180 if FULL else 45)
    for (name, shape), state in zip(shapes.items(), here.states(bodies), strict=True):
        assert lowest([np.array(shape.particles)], state) == pytest.approx(0, abs=0.005), name
        # A curved surface bulges between its particles.
        assert lowest(MESHES[name], state) > -shape.voxel_size / 4, name


@pytest.mark.parametrize("kind", ["level", "fine level"])
def test_a_mesh_that_starts_sunk_comes_out_on_the_side_of_its_centre(client, site, kind):
    here = floored(client, site, kind)
    sunk = {"table": 0.3, "bowl": 0.15, "motorcycle": 0.35, "board": 0.03}
    bodies = [
        here.prop(
            client.voxelize(MESHES[name]),
            (0, height_for(MESHES[name], (0, 0, 0, 1), -depth), 0),
            **APART,
        )
        for name, depth in sunk.items()
    ]
    here.step(45)
    for name, state in zip(sunk, here.states(bodies), strict=True):
        voxel = np.ptp(MESHES[name][0], axis=0).max() / 64
        assert lowest(MESHES[name], state) > -voxel / 2, name


@pytest.mark.parametrize("speed", [5, 20, 80])
def test_a_thin_mesh_that_is_thrown_at_a_floor_stays_above_it(client, site, speed):
    here = site()
    here.prop(client.level(floor(400, 400, 200)), (-200, 0, -200))
    count = 64 if FULL else 4
    heights = np.random.default_rng(speed).uniform(6.5, 8, count) - (speed < 10)
    places = here.origin + heights[:, None] * (0, 1, 0)
    turns = [(0, 0, 0, 1), *random_turns(speed, count - 1)]
    thrown = {
        name: here.world.spawn_many(client.voxelize(mesh), places, turns, [(0, -speed, 0)], **APART)
        for name, mesh in MESHES.items()
    }
    here.step(90 if FULL or speed < 10 else 40)
    for name, bodies in thrown.items():
        assert min(lowest(MESHES[name], state) for state in here.states(bodies)) > -0.02, name


@pytest.mark.parametrize("form", ["box", "mesh"])
@pytest.mark.parametrize("speed", [0, 20] if FULL else [6])
def test_a_sheet_that_slaps_down_on_bumps_stays_on_them(client, site, form, speed):
    here = site()
    bumps = sheet(lambda x, z: np.random.default_rng(1).uniform(-0.02, 0, x.shape), 30, 30, 0.2)
    here.prop(client.level(bumps), (-15, 0, -15))
    card = MESHES["card"][0] - (0.5, 0, 0.3), MESHES["card"][1]
    shape = client.box((1, 0.004, 0.6)) if form == "box" else client.voxelize(card)
    turns = random_turns(1, 64 if FULL else 8)
    places = [here.at(0, height_for(card, orientation, 0.1), 0) for orientation in turns]
    bodies = here.world.spawn_many(shape, places, turns, [(0, -speed, 0)], **APART)
    here.step(180 if FULL else 70)
    assert here.positions(bodies)[:, 1].min() > -0.02


def test_a_mesh_with_no_thickness_lies_on_ridges(client, site):
    here = site()
    rails = [solids.box((0.02, 1, 2), (x, -0.5, 0)) for x in (0.23, 0.77)]
    here.prop(client.level(solids.join(*rails)), (0, 0, 0))
    card = here.prop(client.voxelize(MESHES["card"], particles=8), (0, 0.05, 0), mass=1)
    here.step(30)
    voxel = 1 / 64
    assert 0 < here.state(card).position.y < voxel


def test_a_hollow_mesh_hangs_on_a_post_with_its_centre_under_the_top(client, site):
    here = site()
    here.prop(client.level(solids.box((0.5, 2, 0.4), (0, -1, 0))), (0, 0, 0))
    tops = [0.03, 0.12]
    bodies = [
        here.prop(client.voxelize(table(top, 0.1)), (0, top / 2 - 0.65, 0), **APART) for top in tops
    ]
    here.step(45)
    voxel = 1.2 / 64
    expected = [(0, top / 2 - 0.7, 0) for top in tops]
    np.testing.assert_allclose(here.positions(bodies), expected, atol=voxel / 2)


@pytest.mark.parametrize("kind", ["terrain", "level"])
@pytest.mark.parametrize("form", ["box", "mesh"])
def test_a_sheet_is_not_pressed_through_the_floor_by_a_load(client, site, kind, form):
    here = floored(client, site, kind)
    size = (1, 0.004, 1)
    shape = client.box(size) if form == "box" else client.voxelize(solids.box(size))
    plate = here.prop(shape, (0, 0.002, 0), mass=1)
    load = here.prop(client.box(0.6), (0, 0.8, 0), mass=300)
    here.step(45)
    load.remove()
    here.step(30)
    assert here.state(plate).position.y == pytest.approx(0.002, abs=0.005)
