"""No contact is lost among as many fields as a world may have.

The field that matters is added last, where a loop that was cut short would not reach it.
"""

import math

import numpy as np
import pytest

import jounce
import solids

MAX_FIELDS = 1024
RIDE_HEIGHT = 0.818  # of the car
APART = {"layers": 2, "meets": 1}
EIGHT_WHEELS = {
    "wheels": [{"position": (x, -0.25, z)} for x in (0.8, -0.8) for z in (-1.5, -0.5, 0.5, 1.5)]
}


def test_meshes_rest_among_a_thousand_solid_fields_in_one_cell(client, near_site):
    here = near_site()
    for place in np.random.default_rng(9).uniform((1, 3, 1), (15, 9, 15), (MAX_FIELDS - 1, 3)):
        here.world.add_field(jounce.Sphere(0.2, position=place, solid=True))
    here.world.add_field(jounce.Box((16, 1, 16), position=(8, 0.5, 8), solid=True))
    shape = client.voxelize(solids.box((1, 1, 1)))
    places = [(1 + 2 * i, 1.5, 8) for i in range(8)]
    bodies = [here.prop(shape, place, velocity=(0, -1, 0)) for place in places]
    here.step(6)
    np.testing.assert_allclose(here.positions(bodies), places, atol=0.005)


def test_every_kind_of_body_rests_on_the_highest_of_a_thousand_floors(client, near_site):
    ends = []
    for count in (1, MAX_FIELDS):
        here = near_site()
        for depth in np.linspace(0, 0.2, count)[::-1]:
            here.world.add_field(jounce.Floor(-depth, solid=True))
        shapes = [client.voxelize(solids.box((1, 1, 1))), client.box(1), client.sphere(0.5)]
        props = [here.prop(shape, (0, 0.5, 0), velocity=(0, -1, 0), **APART) for shape in shapes]
        here.world.define_vehicle("lorry", EIGHT_WHEELS)
        cars = [here.spawn((0, RIDE_HEIGHT, 0), model, **APART) for model in ("car", "lorry")]
        here.step(4)
        np.testing.assert_allclose(here.positions(props), [(0, 0.5, 0)] * 3, atol=0.005)
        states = here.states(cars)
        ends.append([wheel.compression for state in states for wheel in state.vehicle.wheels])
    assert min(ends[0]) > 0
    assert ends[1] == pytest.approx(ends[0], abs=1e-4)


def bundle(count, **options):
    """A flat road at height 0, over others that are a little lower. Each is one run of pieces."""
    depths = np.linspace(0, 0.2, count)[::-1]
    lines = [[(0, -depth, z) for z in np.linspace(-7.5, 7.5, 16)] for depth in depths]
    return jounce.Track([jounce.Ribbon(line, 10) for line in lines], **options)


def test_the_most_crowded_solid_track_carries_a_car_and_a_mesh(client, near_site):
    here = near_site()
    here.world.add_field(bundle(64, solid=True))
    car = here.spawn((0, RIDE_HEIGHT, 3))
    mesh = here.prop(client.voxelize(solids.box((1, 1, 1))), (0, 0.5, -3), velocity=(0, -1, 0))
    here.step(6)
    np.testing.assert_allclose(here.positions([car, mesh])[:, 1], (RIDE_HEIGHT, 0.5), atol=0.005)


def test_a_track_with_too_many_stretches_in_one_place_is_refused(client):
    world = client.create_world("crowded", paused=True)
    with pytest.raises(jounce.Error, match=r"65 stretches .* limit of 64 for a solid one"):
        world.add_field(bundle(65, solid=True))
    angles = np.arange(20_000) * math.pi / 24
    coil = np.column_stack([50 * np.cos(angles), 0.1 * angles, 50 * np.sin(angles)])
    with pytest.raises(jounce.Error, match="limit of 1024;"):
        world.add_field(jounce.Ribbon(coil, 4, range=5000))
    assert (world.info().fields, client.status().shape_bytes_used) == ((), 0)
    world.add_field(bundle(256))
    assert world.query_fields([(0, 2, 0)]).clearance == pytest.approx(2, abs=1e-3)
