"""Worlds that are being recorded, and all that can be done to them."""

import contextlib
import math
import struct

import numpy as np

import jounce
import recordings
import solids
from daemon import Daemon, wait_for
from guarded import KEY, SPAWN_ANYWHERE, token
from raw import Raw


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


def hills():
    rows, columns = np.mgrid[:33, :33]
    return jounce.Heightmap(0.3 * np.sin(rows / 3) * np.cos(columns / 4), cell_size=2, friction=0.8)


class Studio(Daemon):
    def __init__(self, folder, *arguments, env=None):
        self.folder = folder
        super().__init__("--key", KEY, "--record-dir", folder, *arguments, env=env)

    def connect(self):
        return jounce.connect(self.address, token("logic", None))


class Take:
    """A world that is being recorded."""

    def __init__(self, studio, client, name, terrain=None, **options):
        self.studio, self.client = studio, client
        self.raw = Raw(studio, token=token("logic", None))
        self.world = client.create_world(name, terrain, paused=True, record=True, **options)
        self.path = studio.folder / self.info().recording

    def info(self):
        return self.raw.ask(find_world={"id": self.world.id}).world

    def do(self, kind, sender=None, **fields):
        reply = (sender or self.raw).ask(**{kind: {"world": self.world.id, **fields}})
        assert not reply.HasField("error"), (kind, reply)
        return getattr(reply, reply.WhichOneof("kind"))

    def join(self, name):
        quota = {"vehicles": 1, **SPAWN_ANYWHERE}
        return Raw(self.studio, token=token(world=self.world.name, sub=name, quota=quota))

    def finish(self):
        """Ends the world, and keeps the line that its replay must print."""
        info, state = self.info(), self.do("hash_world")
        self.ending = f"at tick {info.tick}: {info.body_count} bodies, state hash {state.hash:016x}"
        self.world.destroy()
        wait_for(lambda: f"{self.path.name} is complete" in self.studio.log())
        self.data = self.path.read_bytes()
        return self

    def records(self):
        return recordings.read(self.data)


@contextlib.contextmanager
def taking(studio, name, terrain=None, **options):
    with studio.connect() as client:
        take = Take(studio, client, name, terrain, **options)
        with take.raw:
            yield take


def drive_by_inputs(take, player, ticks):
    """On a running world, so that the inputs fall where the clock puts them."""
    end = take.info().tick + ticks
    while (now := take.info().tick) < end:
        controls = {"throttle": 1, "steer": math.sin(now), "strafe": -0.5, "jump": now % 7 == 0}
        player.send(input={"controls": [{"tick": now + 2, "controls": controls}]})
        wait_for(lambda now=now: take.info().tick > now)


def play_with_players(take):
    """Each way in which a seat changes a world. Gives the bodies that inputs drove."""
    lent = take.do("spawn_vehicle", model="hover", position=xyz(50, 2, 10)).body
    full = [{"body": lent, "controls": {"throttle": 1}}]
    with take.join("ann") as ann, take.join("bob") as bob:
        own = take.do("spawn_vehicle", ann, model="car", position=xyz(10, 0, 10), on_ground=True)
        take.do("spawn_vehicle", bob, model="car", position=xyz(20, 0, 10), on_ground=True)
        assert ann.ask(set_controls={"world": take.world.id, "bodies": full}).HasField("error")
        take.do("set_owner", body=lent, player="bob")
        take.do("drive", ann, body=own.body)
        take.do("drive", bob, body=lent)
        take.do("set_paused", paused=False)
        drive_by_inputs(take, ann, 20)
        drive_by_inputs(take, bob, 10)
        take.do("set_paused", paused=True)
        take.do("set_owner", body=lent, player="ann")
        take.world.step(5)
        take.do("set_controls", ann, bodies=full)
        take.world.step(20)  # they lapse
        take.do("set_controls", ann, bodies=full)
        take.do("kick", player="bob")
        take.world.step(5)
    wait_for(lambda: not take.do("list_players").players[0].connected)
    take.world.step(5)
    return {own.body, lent}


def use_every_command(take):
    def do(kind, **fields):
        reply = take.do(kind, **fields)
        take.world.step(2)
        return reply

    mesh = take.client.voxelize(solids.l_shape(2, 0.5), resolution=8)
    ramp = take.client.level(solids.box((6, 1, 6)))
    cube, up = {"box": xyz(1, 1, 1)}, xyz(0, 900, 0)
    do("spawn_prop", shape={"mesh": ramp.id}, position=xyz(30, 1, 30), static=True)
    do("spawn_prop", shape=cube, position=xyz(5, 9, 50))
    do("reset_world")
    do("spawn_prop", shape=cube, position=xyz(5, 9, 50), lifetime=0.2)
    do("define_vehicle", name="odd", hover={"hull": {"mesh": mesh.id}})
    do("spawn_vehicle", model="odd", position=xyz(50, 2, 30))
    do("spawn_prop", shape={"mesh": mesh.id}, position=xyz(20, 2, 40))
    do("edit_terrain", crater={"x": 40, "z": 50, "radius": 6, "depth": 1})
    do("define_vehicle", name="heavy", wheeled={"mass": 2000})
    car = do("spawn_vehicle", model="car", position=xyz(40, 0, 48), on_ground=True).body
    do("set_controls", bodies=[{"body": car, "controls": {"throttle": 1}}])
    do("retune", body=car, model="heavy")
    do("set_many_controls", rows=struct.pack("<Q5fI", car, 0.5, 1, 0, 0, 0, 1))
    places = np.array([(28, 2.1, 30), (30, 2.1, 30), (32, 2.1, 30), (30, 2.1, 32)], "<f8")
    a, b, c, d = do("spawn_many", prop={"shape": cube}, positions=places.tobytes()).bodies
    hinge = do("add_joint", body=a, other=b, hinge={}).id
    do("set_motor", joint=hinge, motor={"speed": 2, "max_torque": 9000})
    gate = do("add_trigger", shape=cube, position=xyz(32, 2, 30)).id
    do("set_velocity", body=c, velocity=xyz(0, 2, 0))
    do("add_impulse", body=c, impulse=up)
    do("set_force", body=d, force=up, ticks=9)
    do("explode", position=xyz(30, 2, 31), radius=4, speed=1)
    do("configure_body", body=d, frozen=True, tag=7)
    field = do("add_field", field={"floor": {"height": -3}, "solid": True}).field
    do("move_field", field=field, velocity=xyz(0, 0.1, 0))
    do("set_viewers", points=[xyz(0, 0, 0)])
    do("configure_player", player="zed", team="red", view={"follow": car, "range": 40})
    do("configure_player", view={"point": xyz(1, 2, 3)}, spawn_point=xyz(9, 0, 9))
    do("configure_player", clear=True)
    do("hide_bodies", bodies=[c, d], teams=["red"], players=["zed"])
    do("teleport", body=c, position=xyz(10, 5, 50))
    later = [{"spawn_prop": {"shape": cube, "position": xyz(15, 4, 50)}}]
    later += [{"add_impulse": {"body": 1, "impulse": up}}]
    do("batch", tick=take.info().tick + 5, commands=later)
    do("batch", tick=take.info().tick + 5, commands=[{"remove_body": {"body": d}}])
    do("remove_body", body=d)  # which spoils the second
    do("remove_joint", joint=hinge)
    do("remove_trigger", trigger=gate)
    do("remove_field", field=field)
    return car


def hand_over_in_batches(take, car):
    """The car goes neutral between a batch's commands, so their order decides its controls."""
    throttle = {"bodies": [{"body": car, "controls": {"throttle": -1}}]}
    give, steer = {"set_owner": {"body": car, "player": "cy"}}, {"set_controls": throttle}
    with take.join("cy") as cy:
        take.do("batch", commands=[steer, give])
        take.world.step(5)
        for commands in ([steer, give], [give, steer]):
            take.do("set_controls", cy, **throttle)
            take.do("batch", commands=commands)
            take.world.step(5)
