"""The example of hover cars that race round a circuit, as a user runs it."""

import importlib.util

import numpy as np
import pytest

from daemon import FULL, ROOT, Daemon


@pytest.mark.timeout(3600)  # the full count takes ten minutes on two cores
def test_bots_lap_the_example_circuit_and_none_escapes():
    spec = importlib.util.spec_from_file_location("race", ROOT / "clients/python/examples/race.py")
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    with Daemon(example.CIRCUIT) as daemon, daemon.connect() as client:
        world = client.world("circuit")
        world.pause()
        world.body(1 << 24).remove()
        race = example.Race(world, 1000 if FULL else 24)
        lap = len(race.route.lap) * example.NODE_SPACING
        snapshots = world.snapshots(timeout=60)
        tick = start = world.info().tick
        on_detour = 0
        while race.laps.min() < (3 if FULL else 1):
            assert tick - start < (3 if FULL else 1) * lap / 60 * 60, race.laps.min()
            places = race.drive(next(s for s in snapshots if s.tick == tick).bodies)
            clearance = world.query_fields(places).clearance
            # A pile-up may press a car into the wall. Two metres behind it, it would be lost.
            assert np.isfinite(clearance).all()
            assert clearance.min() > -1
            on_detour += (places[:, 2] > 1350).sum()
            tick = world.step(6)
        assert on_detour > 0
        print(f"the last bot averaged {race.laps.min() * lap / (tick - start) * 60:.1f} m/s")
        assert world.info().dropped_pairs == 0
