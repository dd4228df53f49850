"""Single props against formulas: flight, friction, rolling and bouncing."""

import math

import numpy as np
import pytest

import solids
from datasets import MESHES, needs_data, needs_trimesh
from scenes import TICK, G, flat, matrix, random_turns, terrain, turn
from shapes import KINDS, cube

WEIGHTLESS = (0, 0, 0)


def center_of_mass(shape, state, scale=1):
    return state.position + matrix(state.orientation) @ shape.center_of_mass * scale


def angular_momentum(shape, state):
    axes = matrix(state.orientation)
    return axes @ shape.inertia @ axes.T @ state.angular_velocity


def test_exact_shapes_have_the_mass_properties_of_fine_meshes(client):
    arc = np.linspace(0, np.pi / 2, 24)
    cap = np.column_stack([0.3 * np.sin(arc), -0.5 - 0.3 * np.cos(arc)])
    pill = solids.revolve([*cap, *(cap[::-1] * (1, -1))], 96)
    for exact, mesh in (
        (client.capsule(0.3, 1.6), pill),
        (client.box((1, 2, 3)), solids.box((1, 2, 3))),
    ):
        voxelized = client.voxelize(mesh)
        assert exact.volume == pytest.approx(voxelized.volume, rel=0.005)
        assert exact.inertia == pytest.approx(voxelized.inertia, rel=0.005, abs=1e-3)
        assert np.array(exact.bounds) == pytest.approx(np.array(voxelized.bounds), abs=1e-4)
    ball = client.sphere(2)
    assert ball.volume == pytest.approx(32 * math.pi / 3)
    assert ball.inertia == pytest.approx(0.4 * ball.volume * 4 * np.eye(3))


@pytest.mark.parametrize(
    "mesh",
    [solids.humanoid(), pytest.param(MESHES / "character.glb", marks=[needs_data, needs_trimesh])],
    ids=["blocks", "character"],
)
def test_a_humanoid_falls_without_turning_and_spins_about_its_centre_of_mass(client, site, mesh):
    shape = client.voxelize(mesh)
    here = site()
    dropped = here.prop(shape, (0, 0, 0))
    thrown = here.prop(shape, (20, 0, 0), velocity=(3, 8, 0), angular_velocity=(4, 1, 6), scale=2)
    start = center_of_mass(shape, here.state(thrown), 2)
    here.step(60)
    fall = G * (1 + 1 / 240) / 2  # of symplectic Euler, over 240 substeps
    assert here.state(dropped).position == pytest.approx((0, -fall, 0), abs=1e-3)
    assert here.state(dropped).orientation == pytest.approx((0, 0, 0, 1), abs=1e-5)
    assert center_of_mass(shape, here.state(thrown), 2) == pytest.approx(
        np.add(start, (3, 8 - fall, 0)), abs=2e-3
    )


def test_a_tumbling_body_keeps_its_angular_momentum_and_energy(client, near_site):
    here = near_site(gravity=WEIGHTLESS)
    shapes = [client.voxelize(solids.humanoid()), client.box((1, 2, 3)), client.capsule(0.2, 2)]
    bodies = [
        here.prop(
            shape, (10 * i, 0, 0), orientation=turn((1, 2, 3), 50), angular_velocity=(3, 9, -2)
        )
        for i, shape in enumerate(shapes)
    ]
    before = here.states(bodies)
    here.step(600)
    for shape, first, last in zip(shapes, before, here.states(bodies), strict=True):
        start, end = angular_momentum(shape, first), angular_momentum(shape, last)
        assert np.linalg.norm(end - start) < 0.01 * np.linalg.norm(start)
        assert end @ last.angular_velocity == pytest.approx(
            start @ first.angular_velocity, rel=0.01
        )


def test_damping_acts_only_when_asked(client, near_site):
    here = near_site(gravity=WEIGHTLESS)
    motion = {"velocity": (1, 0, 0), "angular_velocity": (0, 2, 0)}
    free = here.prop(client.sphere(1), (0, 0, 0), **motion)
    damped = here.prop(client.sphere(1), (0, 9, 0), linear_damping=1, angular_damping=2, **motion)
    here.step(60)
    assert here.state(free).velocity == pytest.approx((1, 0, 0))
    assert here.state(damped).velocity.x == pytest.approx(math.exp(-1), rel=0.01)
    assert here.state(damped).angular_velocity.y == pytest.approx(2 * math.exp(-2), rel=0.01)


def slope(client, site, surface, degrees):
    """Ground that falls towards +X, with friction 0.5. Returns the site, and a placer of props."""
    angle = math.radians(degrees)
    tilt = turn((0, 0, 1), -degrees)
    normal = np.array([math.sin(angle), math.cos(angle), 0])
    start = np.array([8, -8 * math.tan(angle), 8])
    if surface == "terrain":
        here = site(terrain(lambda x, z: -x * math.tan(angle), 48, 16, friction=0.5))
    else:
        here = site()
        size = (24, 2, 8)
        slab = client.box(size) if surface == "box" else client.voxelize(solids.box(size))
        here.prop(slab, start - normal, orientation=tilt, static=True)
    return here, lambda shape, height, **options: here.prop(
        shape, start + normal * height, orientation=tilt, **options
    )


def acceleration(here, body):
    here.step(30)
    before = here.state(body).speed
    here.step(60)
    return here.state(body).speed - before


SURFACES = pytest.mark.parametrize("surface", ["terrain", "box", "mesh"])


@SURFACES
@KINDS
def test_a_box_holds_on_a_slope_within_its_friction(client, site, surface, kind):
    here, place = slope(client, site, surface, 25.5)  # tan is 0.477
    box = place(cube(client, kind), 0.5)
    here.step(30)
    settled = here.state(box).position
    here.step(180)
    assert math.dist(here.state(box).position, settled) < 0.001


@SURFACES
@KINDS
@pytest.mark.parametrize(("degrees", "friction"), [(30, 0.5), (20, 0.08)])
def test_a_box_slides_down_a_steeper_slope(client, near_site, surface, kind, degrees, friction):
    here, place = slope(client, near_site, surface, degrees)
    box = place(cube(client, kind), 0.5, friction=friction)
    angle = math.radians(degrees)
    expected = G * (math.sin(angle) - math.sqrt(0.5 * friction) * math.cos(angle))
    assert acceleration(here, box) == pytest.approx(expected, rel=0.03)


@SURFACES
def test_a_sphere_rolls_down_a_slope(client, site, surface):
    here, place = slope(client, site, surface, 20)
    ball = place(client.sphere(0.4), 0.4)
    assert acceleration(here, ball) == pytest.approx(
        5 / 7 * G * math.sin(math.radians(20)), rel=0.01
    )
    state = here.state(ball)
    assert -state.angular_velocity.z * 0.4 == pytest.approx(state.speed, rel=0.01)


@SURFACES
def test_a_capsule_rolls_on_its_side(client, near_site, surface):
    here, place = slope(client, near_site, surface, 10)
    shape = client.capsule(0.3, 2)
    marker = place(client.sphere(0.1), 0.3, meets=0)
    pill = here.prop(shape, here.state(marker).position, orientation=turn((1, 0, 0), 90))
    expected = G * math.sin(math.radians(10)) / (1 + shape.inertia[1, 1] / shape.volume / 0.09)
    assert acceleration(here, pill) == pytest.approx(expected, rel=0.02)


@SURFACES
@pytest.mark.parametrize("height", [0.5, 1, 2.03, 10])
def test_a_sphere_rebounds_to_the_square_of_its_restitution(client, near_site, surface, height):
    here, place = slope(client, near_site, surface, 0)
    ball = place(client.sphere(0.25), 0.25 + height, restitution=0.9)
    here.step(math.ceil(math.sqrt(2 * height / G) / TICK) + 5)
    state = here.state(ball)
    apex = state.position.y - 0.25 + state.velocity.y**2 / (2 * G)
    assert state.velocity.y > 0
    assert apex == pytest.approx(0.81 * height, rel=0.05)


@pytest.mark.parametrize("speeds", [(5, 0), (3, -2), (100, -40)])
def test_equal_elastic_spheres_swap_velocities(client, site, speeds):
    here = site(gravity=WEIGHTLESS)
    balls = [
        here.prop(client.sphere(0.5), (4.3 * i, 0, 0), velocity=(speed, 0, 0), restitution=1)
        for i, speed in enumerate(speeds)
    ]
    here.step(60)
    for state, speed in zip(here.states(balls), reversed(speeds), strict=True):
        assert state.velocity == pytest.approx((speed, 0, 0), abs=0.01)


def test_any_two_shapes_meet_and_keep_their_momentum(client, near_site):
    shapes = [
        client.box((1, 0.6, 1.4)),
        client.sphere(0.5),
        client.capsule(0.3, 1.5),
        client.voxelize(solids.join(solids.box((1.2, 0.5, 0.5)), solids.box((0.5, 1.2, 0.5)))),
    ]
    here = near_site(gravity=WEIGHTLESS)
    turns = iter(random_turns(5, 128))
    couples = []
    for one in shapes:
        for other in shapes:
            for speed in 2, 9, 40, 120:
                z = 200 * len(couples)
                thrown = here.prop(
                    one, (-2.5, 0.05, z), orientation=next(turns), velocity=(speed, 0, 0), mass=3
                )
                struck = here.prop(other, (0, 0, z), orientation=next(turns), mass=5)
                couples.append((speed, z, (one, other), (thrown, struck)))
    here.step(90)
    for speed, z, both, bodies in couples:
        momentum, spin, energy = np.zeros(3), np.zeros(3), 0
        for shape, mass, state in zip(both, (3, 5), here.states(bodies), strict=True):
            own = angular_momentum(shape, state) * mass / shape.volume
            linear = mass * np.array(state.velocity)
            momentum += linear
            spin += own + np.cross(center_of_mass(shape, state) - (0, 0, z), linear)
            energy += (linear @ state.velocity + own @ state.angular_velocity) / 2
        assert momentum == pytest.approx((3 * speed, 0, 0), abs=0.002 * speed)
        assert spin == pytest.approx((0, 0, -0.15 * speed), abs=0.05 * speed)
        assert energy < 1.5 * speed**2
        assert state.velocity.x > 0.05 * speed


def assert_glides(here, body, ticks, speed):
    here.step(10)
    height = here.state(body).position.y
    for state in here.follow(body, ticks, 2):
        assert state.position.y == pytest.approx(height, abs=0.001)
        assert abs(state.velocity.y) < 0.02
        assert np.linalg.norm(state.angular_velocity) < 0.02
        assert state.speed == pytest.approx(speed, rel=0.002)


@pytest.mark.parametrize("speed", [1, 6])
@pytest.mark.parametrize("thickness", [0.3, 1])
def test_a_voxelized_cube_slides_on_a_voxelized_slab_with_no_bump(client, site, speed, thickness):
    here = site()
    here.prop(client.voxelize(solids.box((14, thickness, 5))), (0, -thickness / 2, 0), static=True)
    box = here.prop(
        cube(client, "voxelized"),
        (-6, 0.5, -1),
        orientation=turn((0, 1, 0), 20),
        velocity=(0.99 * speed, 0, 0.14107 * speed),
        friction=0,
    )
    assert_glides(here, box, 110, speed)


@KINDS
def test_a_frictionless_box_crosses_terrain_cells_without_catching(
    client_of_each_gatherer, hull_site, kind
):
    here = hull_site(flat(32, 32, 0.5))
    box = here.prop(
        cube(client_of_each_gatherer, kind), (3, 0.5, 3), velocity=(8, 0, 6), friction=0
    )
    assert_glides(here, box, 120, 10)


@pytest.mark.parametrize("kind", ["exact", "voxelized", "sphere"])
def test_seams_between_static_boxes_catch_nothing(client, site, kind):
    here = site()
    for i in range(12):
        for j in range(2):
            here.prop(client.box((2, 0.5, 2)), (2 * i, -0.25, 2 * j - 1), static=True)
    shape = client.sphere(0.5) if kind == "sphere" else cube(client, kind)
    assert_glides(here, here.prop(shape, (0, 0.5, 0.1), velocity=(9, 0, 0), friction=0), 120, 9)


def test_scale_changes_size_and_mass_but_makes_no_new_shape(client, near_site):
    here = near_site(flat())
    shapes = [cube(client, "voxelized"), client.box(1), client.sphere(0.5), client.capsule(0.5, 1)]
    count = client.status().shapes
    scales = [0.05, 0.3, 6]
    props = [
        (shape, scale, here.prop(shape, (10 + 12 * i, scale, 10 + 12 * j), scale=scale))
        for i, shape in enumerate(shapes)
        for j, scale in enumerate(scales)
    ]
    here.step(120)
    for shape, scale, body in props:
        state = here.state(body)
        assert state.position.y == pytest.approx(scale / 2, abs=0.002)
        assert state.prop.mass == pytest.approx(1000 * shape.volume * scale**3)
    assert client.status().shapes == count


def test_a_peak_or_ridge_of_the_terrain_holds_up_what_lies_on_it(client, near_site):
    def height(x, z):
        return 1.0 * ((x % 16 == 8) & ((z == 8) | (z > 20)))

    here = near_site(terrain(height, 64, 40, 0.5))
    plate = (3, 0.4, 3)
    shapes = [client.box(plate), client.voxelize(solids.box(plate)), client.sphere(0.2)]
    bodies = [
        here.prop(shape, (8 + 16 * i, 1.3, z)) for i, shape in enumerate(shapes) for z in (8, 30)
    ]
    bodies.append(here.prop(client.capsule(0.2, 3), (56, 1.3, 30), orientation=turn((0, 0, 1), 90)))
    here.step(20)
    assert here.positions(bodies)[:, 1] == pytest.approx(1.2, abs=0.015)
