"""A level's walls repel a hover car as a field's do."""

import numpy as np
import pytest

import jounce
import solids
from scenes import turn
from shapes import floor

RIDE = 1.5
FLOOR = ((200, 1, 200), (0, -0.5, 0))
AHEAD = ((200, 8, 1), (0, 4, 12.5))
BESIDE = ((1, 8, 200), (3, 4, 0))


def path(here, **options):
    car = here.spawn((0, RIDE, 0), "hover", **options)
    car.control(throttle=0.2)
    return np.array([state.position for state in here.follow(car, 120, every=10)])


def among_fields(site, blocks, **options):
    here = site()
    here.world.add_field(jounce.Floor(here.origin[1]))
    for size, center in blocks:
        here.world.add_field(jounce.Box(size, position=here.at(*center), gravity=0))
    return path(here, **options)


@pytest.mark.parametrize(
    "blocks", [[AHEAD], [BESIDE], [AHEAD, BESIDE]], ids=["ahead", "beside", "corner"]
)
@pytest.mark.parametrize("apart", [False, True], ids=["one level", "several"])
def test_a_car_takes_the_path_that_fields_would_give_it(client, site, blocks, apart):
    start = {"velocity": (3, 0, 12), "orientation": turn((0, 1, 0), 10)}
    here = site()
    meshes = [solids.box(*block) for block in (FLOOR, *blocks)]
    for mesh in meshes if apart else [solids.join(*meshes)]:
        here.prop(client.level(mesh), (0, 0, 0))
    assert path(here, **start) == pytest.approx(among_fields(site, blocks, **start), abs=0.05)


def test_a_wall_of_many_triangles_in_two_levels_pushes_once(client, site):
    """Two engines hold the thrust where half the pull times (2 ride / c - 1)^2 equals it."""
    here = site()
    here.prop(client.level(solids.box(*FLOOR)), (0, 0, 0))
    for x in (-6.2, -0.2):
        here.prop(client.level(floor(6, 6, 0.05)), (x, 0, 4), orientation=turn((1, 0, 0), -90))
    engines = [(x, 0, z) for x in (0.9, -0.9) for z in (1.9, -1.9)]
    here.world.define_vehicle("probe", hover={"engines": engines})
    car = here.spawn((0, RIDE, 0.5), "probe")
    car.control(throttle=0.2)
    here.step(150)
    clearance = 2 * RIDE / (1 + np.sqrt(0.2 * 25 / (9.81 / 2)))
    assert here.state(car).position == pytest.approx((0, RIDE, 4 - 1.9 - clearance), abs=0.02)


def test_a_moving_wall_pushes_a_car_ahead_of_it(client, site):
    here = site()
    here.prop(client.level(solids.box(*FLOOR)), (0, 0, 0))
    here.prop(client.level(solids.box(*AHEAD)), (0, 0, 0), kinematic=True, velocity=(0, 0, -10))
    positions = path(here)
    assert positions[-1, 2] < 12 - 10 * 2 - 2 - 0.5, "its nose stays clear of the wall"
    assert positions[:, 1] == pytest.approx(RIDE, abs=0.1)


def test_the_buried_sides_of_floor_tiles_are_no_walls(client, site):
    here = site()
    for z in range(-2, 6):
        here.prop(client.level(solids.box((10, 1, 4))), (0, -0.5, 4 * z))
    assert path(here) == pytest.approx(among_fields(site, []), abs=0.005)
