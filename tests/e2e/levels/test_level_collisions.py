"""Bodies and vehicles on the triangles of levels."""

import math

import numpy as np
import pytest

import solids
from daemon import FULL, HEIGHTMAPS
from scenes import RIDE_HEIGHT, G, flat, matrix, random_turns, turn, uprightness
from shapes import floor, shape_of, sheet

FORMS = pytest.mark.parametrize("form", ["box", "sphere", "capsule", "mesh"])


def tiles(count):
    """Boxes side by side with flush tops, of sizes that leave no vertex shared."""
    return solids.join(*(solids.box((8 + i / 7, 1, 2), (4, -0.5, 1 + 2 * i)) for i in range(count)))


def lying(form):
    return turn((0, 0, 1), 90 if form == "capsule" else 0)


@FORMS
@pytest.mark.parametrize("cell", [0.1, 4], ids=["fine", "coarse"])
def test_a_body_rests_on_the_true_surface(client, site, form, cell):
    here = site()
    here.prop(client.level(floor(8, 8, cell)), (0, 0, 0))
    body = here.prop(shape_of(client, form), (4, 1, 4), orientation=lying(form))
    here.step(60)
    state = here.state(body)
    assert state.position == pytest.approx((4, 0.5, 4), abs=0.005)
    assert state.speed < 0.005


@FORMS
@pytest.mark.parametrize("mesh", [floor(8, 48, 0.5), tiles(24)], ids=["inner edges", "seams"])
def test_nothing_snags_on_a_flat_floor(client, site, form, mesh):
    here = site()
    here.prop(client.level(mesh), (0, 0, 0), friction=0)
    speeds = [2, 30]
    bodies = [
        here.prop(
            shape_of(client, form), (x, 0.5, 2), orientation=lying(form), velocity=(0, 0, speed)
        )
        for x, speed in zip((2, 6), speeds, strict=True)
    ]
    for _ in range(16):
        here.step(5)
        for state, speed in zip(here.states(bodies), speeds, strict=True):
            assert state.velocity == pytest.approx((0, 0, speed), abs=0.03)
            assert state.position.y == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("form", ["box", "sphere", "car"])
def test_a_hard_landing_does_not_catch_on_the_buried_faces_between_blocks(client, site, form):
    here = site()
    here.prop(client.level(tiles(12)), (0, 0, 0), friction=0)
    options = {"velocity": (0, -12, 30), "layers": 2, "meets": 1}
    bodies = [
        here.spawn((4, 1.5, 3 + i / 8), **options)
        if form == "car"
        else here.prop(shape_of(client, form), (4, 1.25, 3 + i / 8), **options)
        for i in range(16)
    ]
    here.step(20)
    assert [state.velocity.z for state in here.states(bodies)] == pytest.approx([30] * 16, abs=0.3)


@pytest.mark.parametrize("speed", [20, 50, 80])
@pytest.mark.parametrize("thing", ["pole", "plank"])
def test_long_debris_does_not_whip_through_a_floor(client, site, thing, speed):
    here = site()
    here.prop(client.level(floor(120, 120, 60)), (-60, 0, -60))
    shape = client.capsule(0.05, 2) if thing == "pole" else client.box((2, 0.05, 0.3))
    count = 256 if FULL else 32
    places = here.origin + np.random.default_rng(1).uniform((0, 3, 0), (0, 4, 0), (count, 3))
    bodies = here.world.spawn_many(
        shape, places, random_turns(3, count), [(0, -speed, 0)], layers=2, meets=1
    )
    here.step(20)
    assert here.positions(bodies)[:, 1].min() > 0


def test_a_body_that_is_jointed_to_a_level_still_stands_on_it(client, site):
    here = site()
    level = here.prop(client.level(floor(80, 80, 40)), (0, 0, 0))
    car, brick = here.spawn((8, RIDE_HEIGHT, 8)), here.prop(client.box(1), (4, 2, 4), mass=10)
    here.world.distance_joint(car, level, other_anchor=here.origin, min_length=0)
    weld = here.world.fixed_joint(level, brick, break_torque=1)
    here.step(30)
    assert here.state(car).position.y == pytest.approx(RIDE_HEIGHT, abs=0.01)
    assert weld.state().force.y == pytest.approx(-10 * G, rel=0.01)


def test_a_box_slides_down_a_turned_level_as_the_formula_says(client, site):
    here = site()
    tilt = turn((1, 0, 0), 30)
    here.prop(client.level(floor(16, 16), scale=0.5), (0, 0, 0), orientation=tilt, friction=0.3)
    start = matrix(tilt) @ (4, 0.5, 1)
    box = here.prop(client.box(1), start, orientation=tilt, friction=0.3)
    here.step(60)
    expected = G * (math.sin(math.pi / 6) - 0.3 * math.cos(math.pi / 6))
    assert here.state(box).speed == pytest.approx(expected, rel=0.01)


@FORMS
def test_a_wall_with_no_thickness_stops_a_fast_body_from_either_side(client, site, form):
    here = site(gravity=(0, 0, 0))
    here.prop(client.level(floor(16, 16)), (0, 16, 0), orientation=turn((1, 0, 0), 90))
    sides = np.array([1, -1] * 4)
    bodies = [
        here.prop(
            shape_of(client, form, 0.3),
            (4 + i, 8, side * (3 + i / 3)),
            orientation=tuple(orientation),
            velocity=(0, 0, -side * 150),
            meets=1,
            layers=2,
        )
        for i, (side, orientation) in enumerate(zip(sides, random_turns(3, 8), strict=True))
    ]
    for _ in range(8):
        here.step(1)
        assert (here.positions(bodies)[:, 2] * sides > 0).all()
    assert (here.positions(bodies)[:, 2] * sides > 0.145).all()


@pytest.mark.parametrize("form", ["box", "mesh"])
def test_ridges_and_peaks_hold_a_face(client, site, form):
    here = site()
    rails = [solids.box((0.05, 1, 6), (x, -0.5, 0)) for x in (-0.5, 0.5)]
    spike = np.array([(0, 0, 0), (0.3, -1, 0), (-0.2, -1, 0.3), (-0.2, -1, -0.3)])
    faces = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 1)])
    spikes = [
        (np.add(spike, (6 + x, 0, z)), faces) for x, z in [(-0.6, -0.4), (0.6, -0.4), (0, 0.7)]
    ]
    here.prop(client.level(solids.join(*rails, *spikes)), (0, 0, 0))
    slabs = [here.prop(shape_of(client, form, 2), (x, 1.3, 0)) for x in (0, 6)]
    here.step(90)
    np.testing.assert_allclose(here.positions(slabs), [(0, 1, 0), (6, 1, 0)], atol=0.01)


def test_a_car_drives_on_a_level_as_on_terrain(client, site):
    ends = []
    for is_level in (False, True):
        here = site(None if is_level else flat(64, 64))
        if is_level:
            here.prop(client.level(floor(64, 64)), (0, 0, 0), friction=1)
        car = here.spawn((40, RIDE_HEIGHT, 10))
        car.control(throttle=1, steer=0.3)
        here.step(180)
        ends.append(here.state(car))
    assert ends[1].position == pytest.approx(ends[0].position, abs=0.05)
    assert ends[1].velocity == pytest.approx(ends[0].velocity, abs=0.05)


@pytest.mark.parametrize(("model", "height"), [("car", RIDE_HEIGHT), ("hover", 1.5)])
def test_one_vehicle_climbs_onto_a_bridge_while_another_passes_under(client, site, model, height):
    here = site(flat(48, 128))
    deck = sheet(lambda x, z: np.clip(z * 0.15, 0, 4.5), 8, 100)
    here.prop(client.level(deck), (20, 0, 16), friction=1)
    above, under = (
        here.stand(24, 10, model),
        here.stand(14, 70, model, orientation=turn((0, 1, 0), 90)),
    )
    rest = here.state(under).position.y
    above.control(throttle=0.7)
    under.control(throttle=0.3)
    while here.state(above).position.z < 75:
        here.step(20)
        assert here.world.info().tick < 900
        assert here.state(under).position.y == pytest.approx(rest, abs=0.05)
        if here.state(under).position.x > 32:
            under.control(brake=1)
    assert here.state(under).position.x > 28
    assert here.state(above).position.y == pytest.approx(4.5 + rest, abs=0.1)
    assert uprightness(here.state(above)) > 0.99
    assert rest == pytest.approx(height, abs=0.4)


@pytest.mark.parametrize("model", ["car", "hover"])
def test_a_tunnel_keeps_a_swerving_vehicle_inside(client, site, model):
    here = site()
    here.prop(client.level(solids.box((8, 4, 200), (0, 2, 90))), (0, 0, 0), friction=1)
    car = here.spawn((0, 1.2, 0), model, velocity=(12, 6, 40))
    car.control(throttle=1, steer=-0.2)
    path = np.array([state.position for state in here.follow(car, 120, every=3)])
    assert abs(path[:, 0]).max() < 3.55
    assert path[:, 1].min() > 0.45
    assert path[:, 1].max() < 3.55
    assert path[-1, 2] > 30


def highest_under(mesh, points):
    """The height of the mesh straight below each point, by brute force."""
    a, b, c = mesh.triangles.transpose(1, 0, 2)
    heights = []
    for point in points:
        sides = [
            (q - p)[:, 0] * (point - p)[:, 2] - (q - p)[:, 2] * (point - p)[:, 0]
            for p, q in [(b, c), (c, a), (a, b)]
        ]
        total = np.sum(sides, axis=0)
        weights = np.array(sides) / np.where(abs(total) > 1e-9, total, np.nan)
        y = (weights * [a[:, 1], b[:, 1], c[:, 1]]).sum(axis=0)
        heights.append(y[(weights >= 0).all(axis=0) & (y <= point[1])].max(initial=-np.inf))
    return np.array(heights)


@pytest.mark.parametrize("name", ["level_map.obj", "stairs.obj"])
def test_what_is_dropped_on_a_real_level_never_passes_through_it(client, site, name):
    path = HEIGHTMAPS.parent / "meshes" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    mesh = pytest.importorskip("trimesh").load(path, force="mesh")
    here = site()
    here.prop(client.level(str(path)), (0, 0, 0), friction=1)
    count = 200 if FULL else 24
    starts = np.random.default_rng(5).uniform(*mesh.bounds, (count, 3))
    starts[:, 1] = mesh.bounds[1, 1] + 1
    shapes = [shape_of(client, form, 0.4) for form in ("box", "sphere", "capsule", "mesh")]
    bodies = [
        here.prop(shapes[i % 4], start, orientation=tuple(turned), layers=2, meets=1)
        for i, (start, turned) in enumerate(zip(starts, random_turns(5, count), strict=True))
    ]
    before, landed = starts, np.zeros(count, bool)
    for _ in range(240 if FULL else 120):
        here.step(1)
        now = here.positions(bodies)
        ground = highest_under(mesh, np.column_stack([now[:, 0], before[:, 1], now[:, 2]]))
        assert (now[:, 1] - ground > 0.17).all()
        landed |= now[:, 1] - ground < 0.45
        before = now
    assert landed.mean() > 0.4
