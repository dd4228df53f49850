"""The fastest bodies over the finest terrain, at the slowest tick: 1,000 cells in one tick."""

import numpy as np
import pytest

from daemon import FULL, Daemon
from scenes import Site, terrain
from shapes import shape_of

CELL, SPEED, RATE = 0.05, 500, 10


@pytest.fixture(scope="module", params=["compute", "raster"])
def slow_client(request):
    arguments = ("--tick-rate", RATE, "--gatherer", request.param)
    with Daemon(*arguments) as daemon, daemon.connect() as client:
        yield client


@pytest.mark.parametrize("form", ["box", "sphere", "capsule", "mesh"])
def test_a_wall_of_one_cell_stops_a_body_anywhere_along_its_sweep(slow_client, origin, form):
    wall = 60
    ground = terrain(lambda x, z: 8 * (abs(z - wall) < CELL / 2), 2, 120, CELL)
    here = Site(slow_client, f"{form} {origin}", origin, ground, gravity=(0, 0, 0))
    gaps = np.random.default_rng(4).uniform(1, SPEED / RATE, 24 if FULL else 3)
    shape = shape_of(slow_client, form, 0.2)
    bodies = [
        here.prop(shape, (1, 2, wall - gap), velocity=(0, 0, SPEED), meets=0)
        for gap in [*gaps, 0.99 * SPEED / RATE]
    ]
    here.step(1)
    assert here.positions(bodies)[:, 2].max() < wall
