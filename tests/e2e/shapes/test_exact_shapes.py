"""Cylinders, convex hulls, compounds and level materials, through the Python client."""

import asyncio
import itertools
import math

import numpy as np
import pytest
import trimesh

import jounce
import solids
from scenes import flat, random_rotations, rotation_about, rotation_matrix

CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


def test_a_cylinder_has_the_measures_of_the_formulas(client):
    shape = client.cylinder(0.5, 2)
    volume = math.pi / 2
    across = volume * (3 * 0.25 + 4) / 12
    assert shape.volume == pytest.approx(volume)
    assert shape.inertia == pytest.approx(np.diag([across, volume * 0.25 / 2, across]))
    body = client.create_world("barrel", paused=True).spawn(shape, (0, 0, 0), scale=2)
    assert body.state().prop.shape == {"cylinder": {"radius": 1, "height": 4}}


def test_a_hull_has_the_measures_that_trimesh_finds_for_its_surface(client):
    points = np.random.default_rng(1).normal(size=(40, 3)) * (1, 2, 3) + (9000, 0, -40)
    shape = client.hull(points)
    world = client.create_world("rock", paused=True)
    body = world.spawn(shape, (0, 0, 0))
    number = next(iter(world.snapshots())).bodies.looks[0]
    vertices, triangles = world.fetch(world.looks([number])[number].shape["mesh"]).mesh()
    surface = trimesh.Trimesh(vertices - points[0], triangles)
    heights = (points - points[0]) @ surface.face_normals.T
    assert (
        heights.max(axis=0) - np.einsum("ij,ij->i", surface.face_normals, surface.triangles[:, 0])
    ) == pytest.approx(0, abs=1e-4)
    assert shape.volume == pytest.approx(surface.volume, rel=1e-5)
    assert shape.center_of_mass == pytest.approx(surface.center_mass + points[0], abs=1e-4)
    assert shape.inertia == pytest.approx(surface.moment_inertia, rel=1e-4, abs=1e-3)
    assert (shape.hull_error, body.state().prop.mass) == pytest.approx(
        (0, 1000 * shape.volume), rel=1e-6, abs=1e-5
    )


def test_a_large_hull_is_simplified_and_says_by_how_much(client):
    directions = np.random.default_rng(2).normal(size=(5000, 3))
    shape = client.hull(directions / np.linalg.norm(directions, axis=1)[:, None])
    assert len(shape.vertices) == 64
    reach = (shape.vertices @ (directions / np.linalg.norm(directions, axis=1)[:, None]).T).max(
        axis=0
    )
    assert 1 - reach.min() <= shape.hull_error + 1e-6 < 0.1


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (CUBE[:3], "4"),
        (CUBE * (1, 0, 1), "in a plane"),
        (np.ones((9, 3)), "in one place"),
        (np.outer(range(9), (1, 2, 3)), "on a line"),
        (np.vstack([CUBE, (0, math.nan, 0)]), "8"),
        (np.vstack([CUBE, (0, math.inf, 0)]), "8"),
        (np.vstack([CUBE, (0, 1e30, 0)]), "8"),
    ],
)
def test_bad_points_are_refused_with_the_cause(client, points, cause):
    with pytest.raises(jounce.Error, match=cause) as refusal:
        client.hull(points)
    assert refusal.value.field.startswith("points")


def test_duplicate_and_inner_points_change_nothing(client):
    shape = client.hull(np.vstack([CUBE, CUBE, CUBE / 2, CUBE * (1, 0, 1)]))
    assert (len(shape.vertices), shape.volume) == (8, pytest.approx(1))


def test_bad_children_are_refused_by_their_place(client):
    cube, mesh = client.box(1), client.voxelize(solids.box((1, 1, 1)), resolution=8)
    for child, field in [
        ((mesh, (0, 0, 0)), "children[1].shape"),
        ((cube, (math.nan, 0, 0)), "children[1].position"),
        ({"shape": cube, "friction": -1}, "children[1].friction"),
        ({"points": CUBE * (1, 0, 1)}, "children[1].points"),
        ({"position": (0, 0, 0)}, "children[1]"),
        (cube, "children[1]"),
    ]:
        with pytest.raises(jounce.Error) as refusal:
            client.compound([(cube, (0, 0, 0)), child])
        assert refusal.value.field.startswith(field)
    for count in (0, 4097):
        with pytest.raises(jounce.Error, match="4096"):
            client.compound([(cube, (0, 0, 0))] * count)


def test_hits_and_contacts_name_the_child_or_the_material(client):
    world = client.create_world("parts", paused=True, contact_threshold=1)
    rock = client.hull(CUBE)
    row = client.compound(
        {"shape": rock, "position": (2 * i, 0, 0), "tag": 100 + i} for i in range(1024)
    )
    client.release(rock)
    wall = world.spawn(row, (0, 0, 0), static=True)
    floor = ([(0, 0, 5), (0, 0, 9), (4, 0, 9), (4, 0, 5)], [(0, 1, 2), (0, 2, 3)])
    world.spawn(
        client.level(floor, materials=[{}, {"friction": 0}], triangle_materials=[0, 1]), (0, 0, 0)
    )
    down = (0, -1, 0)
    assert world.raycast((1400, 5, 0), down, 9).part == jounce.Part(child=700, tag=800)
    assert world.raycast((3, 5, 6), down, 9).part == jounce.Part(material=1)
    hits = world.cast_many([(2, 5, 0), (1, 5, 0), (1, 5, 8)], down, 9)
    assert (hits.children.tolist(), hits.materials.tolist()) == ([1, -1, -1], [-1, -1, 0])
    events = world.events()
    ball = world.spawn(client.sphere(0.2), (6, 0.8, 0), velocity=(0, -5, 0))
    world.step(5)
    contact = next(event for event in events.poll(5) if isinstance(event, jounce.Contact))
    parts = {contact.body: contact.part, contact.other: contact.other_part}
    assert parts == {wall.id: jounce.Part(child=3, tag=103), ball.id: jounce.Part()}


def test_a_swept_hull_stops_at_its_lowest_point(client):
    world = client.create_world("sweeps", flat(), paused=True)
    points = np.random.default_rng(3).normal(loc=(0, 1, 0), size=(12, 3))
    rock = client.hull(points)
    for orientation in random_rotations(4, 5):
        hit = world.shape_cast(rock, (20, 9, 20), (0, -1, 0), 30, orientation)
        lowest = (points @ rotation_matrix(orientation).T)[:, 1].min()
        assert hit.position == pytest.approx((20, -lowest, 20), abs=1e-3)


def test_a_barrel_rolls_down_a_slope_at_two_thirds_of_the_slide(client):
    slope = math.radians(20)
    world = client.create_world(
        "slope", flat(), 9.81 * np.array([math.sin(slope), -math.cos(slope), 0]), paused=True
    )
    barrel = world.spawn(client.cylinder(0.3, 0.9), (9, 0.3, 9), rotation_about((1, 0, 0), 90))
    world.step(120)
    assert barrel.state().velocity.x == pytest.approx(2 / 3 * 9.81 * math.sin(slope) * 2, rel=0.01)


def test_the_asyncio_client_makes_the_same_shapes(server, client):
    async def make():
        async with jounce.aio.connect(server.address) as other:
            parts = [await other.hull(CUBE), await other.cylinder(1, 2)]
            return await other.compound((part, (3 * i, 0, 0)) for i, part in enumerate(parts))

    parts = [(client.hull(CUBE), (0, 0, 0)), (client.cylinder(1, 2), (3, 0, 0))]
    assert asyncio.run(make()).id == client.compound(parts).id
