"""A command in a batch builds on what the earlier commands have changed."""

import pytest

import jounce
from scenes import flat


def test_a_body_is_put_on_the_ground_that_an_earlier_command_has_dug(client):
    world = client.create_world("dug", flat(64, 64), paused=True)
    batch = world.batch()
    batch.spawn(client.box(0.2), (20, 0, 20), on_ground=True)
    batch.crater(20, 20, 8, 2)
    batch.spawn(client.box(0.2), (20, 0, 20), on_ground=True)
    batch.spawn_many(client.box(0.2), [(20, 0, 20)], on_ground=True)
    heights = [state.position.y for state in world.states(batch.send().bodies)]
    assert heights == pytest.approx([0.1, 0.1 - 2, 0.1 - 2], abs=0.02)


def test_a_second_move_of_a_field_keeps_what_the_first_has_set(client):
    world = client.create_world("moved", paused=True)
    floor = world.add_field(jounce.Floor(0))
    batch = world.batch()
    batch.move_field(floor, (0, 7, 0))
    batch.move_field(floor, velocity=(1, 0, 0))
    batch.send()
    definition = world.scene().fields[floor].definition
    assert (definition["position"]["y"], definition["velocity"]["x"]) == (7, 1)


def test_a_second_change_to_a_player_keeps_what_the_first_has_set(client):
    world = client.create_world("seated", paused=True)
    batch = world.batch()
    batch.configure_player(spawn_point=(1, 2, 3))
    batch.configure_player(team="red")
    batch.send()
    assert tuple(world.info().spawn_point) == (1, 2, 3)
