"""The asyncio client, and both clients against a server that talks nonsense."""

import asyncio
import socket
import threading

import pytest

import jounce
from raw import framed
from scenes import flat, hills


def test_it_offers_every_name_of_the_blocking_client():
    for name in ("Client", "World", "Body"):
        public = {n for n in dir(getattr(jounce, name)) if not n.startswith("_")}
        assert public <= set(dir(getattr(jounce.aio, name)))


def test_tasks_share_a_connection_and_get_what_blocking_calls_get(server, client):
    async def race(shared, name, ground):
        world = await shared.create_world(name, ground, paused=True)
        car = await world.spawn_vehicle("car", (30, 0, 30), on_ground=True)
        await car.control(throttle=1)
        with pytest.raises(jounce.Error, match="steer"):
            await car.control(steer=2)
        await world.step(60)
        async for snapshot in world.snapshots(timeout=60):
            exact = await car.state()
            assert snapshot.bodies[car.id].speed == pytest.approx(exact.speed, abs=3**0.5 / 32)
            await world.destroy()
        return snapshot.bodies[car.id]

    async def main():
        async with jounce.aio.connect(server.address) as shared:
            return await asyncio.gather(race(shared, "a", hills(512)), race(shared, "b", flat()))

    world = client.create_world("blocking", hills(512), paused=True)
    car = world.spawn_vehicle("car", (30, 0, 30), on_ground=True)
    car.control(throttle=1)
    world.step(60)
    on_hills, on_flat = asyncio.run(main())
    assert on_hills == next(world.snapshots()).bodies[car.id] != on_flat


def test_a_cancelled_request_leaves_the_client_usable(server, client):
    async def main():
        shared = await jounce.aio.connect(server.address)
        world = await shared.create_world("cancelled", paused=True)
        stepping = asyncio.create_task(world.step(50))
        await asyncio.sleep(0)
        stepping.cancel()
        tick = (await world.info()).tick
        await shared.close()
        with pytest.raises(jounce.Disconnected, match="closed"):
            await world.info()
        return tick

    assert asyncio.run(main()) == 50


@pytest.mark.parametrize("answer", [b"", b"\x09cut", framed(b"\xff\xff"), b"\xff" * 9], ids=repr)
@pytest.mark.parametrize("flavour", ["blocking", "asyncio"])
def test_a_broken_server_gives_an_error(answer, flavour):
    async def connect(address):
        await jounce.aio.connect(address)

    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            with listener.accept()[0] as connection:
                connection.recv(100)
                connection.sendall(answer)

        thread = threading.Thread(target=serve)
        thread.start()
        opener = jounce.connect if flavour == "blocking" else lambda a: asyncio.run(connect(a))
        with pytest.raises(jounce.Disconnected):
            opener(f"127.0.0.1:{listener.getsockname()[1]}")
        thread.join()
