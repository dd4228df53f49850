"""Prediction through real sockets. tests/netcode measures its accuracy, on a simulated clock."""

import time

import numpy as np
import pytest

from daemon import wait_for
from libjounce import C
from lossy_proxy import LossyProxy
from raw import RawClient
from scenes import TICK, rotation_about, rotation_matrix
from secure_daemon import SPAWN_ANYWHERE, token
from solids import box

pytest_plugins = ["libjounce_fixtures"]


@pytest.mark.parametrize("model", ["car", "hover"])
def test_a_car_answers_its_input_in_the_same_frame(secure_server, logic, connect_game, model):
    """Through a round trip of 100 ms, and a loss of 5% each way."""
    world = logic.create_world("floor")
    world.spawn(logic.level(box((100, 2, 100))), (0, -1, 0))
    join_token = token("player", world.name, quota={"vehicles": 1, **SPAWN_ANYWHERE})
    with LossyProxy(secure_server.address, loss=0.05, delay=0.05) as network:
        game = connect_game(network.address, token=join_token).join()
        car = game.spawn(model=model, position=(0.0, 1.0, 0.0), drive=1).body
        assert car != 0

        def is_predicting():
            game.call("poll", 0)
            game.put("input", "Controls")
            status = game.status
            return status.uses_udp and status.input_tick > 0 and status.correction_count > 15

        wait_for(is_predicting)
        for frame in range(60):
            time.sleep(TICK)
            throttle = (-1) ** frame
            game.call("poll", 0)
            before = game.get("Body", C.DRAWN, car)
            game.put("input", "Controls", throttle=throttle)
            after = game.get("Body", C.DRAWN, car)
            assert after.tick == before.tick > game.status.snapshot_tick + 4
            forward = rotation_matrix(before.orientation)[:, 2]
            assert throttle * forward @ np.subtract(after.velocity, before.velocity) > 0
        game.destroy()


def test_a_player_is_told_each_static_level_exactly_and_only_when_one_changes(secure_server, logic):
    world = logic.create_world("levels", paused=True)
    shape = logic.level(box((4, 2, 4), (10, 0, 0)))
    level = world.spawn(
        shape, (9000.001, 2, 3), rotation_about((1, 2, 3), 40), friction=0.25, scale=0.5
    )
    world.spawn(shape, (0, 0, 0), kinematic=True)
    world.configure_player(view={"follow": level})
    with RawClient(secure_server, token=token("player", "levels")) as raw:

        def scene(**options):
            return raw.ask(get_scene={"world": world.id, "levels": True, **options}).scene

        first = scene()
        (told,) = first.levels
        assert (told.body, told.scale, told.friction) == (level.id, 0.5, 0.25)
        place, rotation = told.position, told.orientation
        assert (place.x, place.y, place.z) == pytest.approx((9000.001, 2, 3), abs=1e-5)
        assert (rotation.x, rotation.y, rotation.z, rotation.w) == pytest.approx(
            rotation_about((1, 2, 3), 40)
        )
        assert not scene(levels=False).levels
        world.add_field({"sphere": {"radius": 1}})
        assert not scene(since=first.version).all_levels
        level.remove()
        last = scene(since=first.version)
        assert (last.all_levels, list(last.levels)) == (True, [])
