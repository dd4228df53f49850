"""Looks, scenes, and fetching assets."""

import asyncio
import time

import numpy as np
import pytest

import jounce
import solids
from jounce.v1 import error_pb2
from raw import RawClient
from scenes import CENTER_OF_MASS, TRAVEL, hills
from secure_daemon import token
from splines import circle


def noise(side):
    return jounce.Heightmap(np.random.default_rng(1).normal(size=(side, side)), 2.5, 0.7)


def test_a_spectator_can_rebuild_the_terrain_meshes_and_tracks_that_it_sees(secure_server, logic):
    surface = np.arange(35).reshape(5, 7) % 3
    ground = jounce.Heightmap(
        noise(7).heights[:5], 2.5, 0.7, material_map=surface, materials={2: 0.1}
    )
    world = logic.create_world("drawn", ground, paused=True)
    vertices, triangles = solids.box((1, 2, 3))
    rock = world.spawn(logic.voxelize((vertices + 4, triangles), 8), (0, 50, 0), scale=2)
    points = circle(100, 12)
    tube = world.add_field(jounce.Tube(points, 8, closed=True, strength=2))
    floor = world.add_field(jounce.Floor(-9, velocity=(0, 0, 6)))
    world.step(30)
    with secure_server.join(world, role="spectator") as spectator:
        seen = spectator.world("drawn")
        snapshot = next(seen.snapshots(timeout=60))
        (look,) = seen.looks(snapshot.bodies.looks).values()
        assert (list(snapshot.bodies), look.scale, look.model) == ([rock.id], 2, "")
        fetched = seen.fetch(look.shape["mesh"]).mesh()
        assert fetched[0][fetched[1]] == pytest.approx((vertices + 4)[triangles])
        copy = logic.create_world("copy", seen.fetch(seen.info().terrain.id).heightmap())
        assert copy.info().terrain.id == world.info().terrain.id
        scene = seen.scene()
        assert scene.fields[floor].definition["position"]["z"] == pytest.approx(3)
        field = scene.fields[tube]
        copy.add_field({**field.definition, **seen.fetch(field.asset).track()})
        inside = np.add(points, (0, 1, 0))
        assert copy.query_fields(inside).clearance == pytest.approx(
            world.query_fields(inside).clearance
        )
        world.remove_field(floor)
        assert (
            snapshot.scene_version
            == scene.version
            != next(seen.snapshots(timeout=60)).scene_version
        )
        other = logic.create_world("other", hills()).info().terrain.id
        with pytest.raises(jounce.Error, match="uses no asset"):
            seen.fetch(other)


def test_bodies_of_a_kind_share_a_look_whose_number_is_never_reused(client):
    world = client.create_world("looks", paused=True)
    boxes = [world.spawn(client.box(size), (9 * i, 0, 0)) for i, size in enumerate((1, 1, 2))]
    world.spawn_vehicle("car", (0, 9, 0))
    snapshots = world.snapshots(timeout=60)
    small, same, large, car = next(snapshots).bodies.looks
    assert small == same != large
    boxes[2].remove()
    world.spawn(client.sphere(3), (0, 0, 30))
    ball = next(snapshot for snapshot in snapshots if snapshot.entered).bodies.looks.max()
    looks = world.looks([0, small, large, car, ball])
    assert {number: look.shape for number, look in looks.items() if number != car} == {
        small: {"box": (1, 1, 1)},
        ball: {"sphere": {"radius": 3}},
    }
    assert (looks[car].model, *looks[car].shape_origin) == ("car", 0, 0, 0)
    assert looks[car].center_of_mass == pytest.approx(CENTER_OF_MASS)
    assert [(w.radius, w.travel, w.hub.y) for w in looks[car].wheels] == [
        pytest.approx((0.35, TRAVEL, -0.25))
    ] * 4


def test_a_fetch_keeps_to_its_budget_beside_snapshots_and_resumes_on_another_connection(
    secure_server, logic
):
    world = logic.create_world("large", noise(256))
    asset = jounce.Asset(world.info().terrain.id)
    with secure_server.join(world, quota={"asset_budget": 400_000}) as player:
        snapshots = player.world("large").snapshots(timeout=60)
        before, start = next(snapshots).tick, time.monotonic()
        with pytest.raises(TimeoutError):
            player.world("large").fetch(asset, budget_kbit=9000, timeout=1)
        assert 0 < len(asset.content) <= (time.monotonic() - start + 0.05) * 50_000 / 0.8 + 8192
        assert next(snapshots).tick > before
    had = len(asset.content)
    with secure_server.join(world) as player:
        assert player.world("large").fetch(asset).heightmap().heights == pytest.approx(
            noise(256).heights
        )
        assert player._core.link.received_bytes < asset.size - had


def test_chunks_wait_while_the_reader_does(secure_server, logic):
    world = logic.create_world("huge", noise(1500), paused=True)
    with RawClient(secure_server, token=token("logic", None)) as raw:
        info = raw.ask(fetch_asset={"world": world.id, "asset": world.info().terrain.id}).asset
        time.sleep(1)
        raw.send(subscribe={"world": world.id})
        ahead = 0
        while not (message := raw.read()).HasField("snapshot"):
            ahead += message.HasField("asset_chunk")
        assert ahead < info.chunk_count / 2
        past = {
            "world": world.id,
            "asset": world.info().terrain.id,
            "first_chunk": info.chunk_count + 1,
        }
        assert raw.ask(fetch_asset=past).error.code == error_pb2.ERROR_CODE_INVALID_ARGUMENT


def test_tasks_fetch_one_asset_side_by_side(server, client):
    asset = client.create_world("shared", noise(200), paused=True).info().terrain.id

    async def main():
        async with jounce.aio.connect(server.address) as shared:
            world = await shared.world("shared")
            cancelled = asyncio.create_task(world.fetch(asset, budget_kbit=32))
            await asyncio.sleep(0.1)
            fetched = await asyncio.gather(world.fetch(asset), world.fetch(asset))
            cancelled.cancel()
            return fetched

    first, second = asyncio.run(main())
    assert first.whole
    assert first.content == second.content
