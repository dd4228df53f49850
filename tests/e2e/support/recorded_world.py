"""A daemon that records, a recorded world, and scenarios that change such a world in every way."""

import contextlib
import math
import struct

import numpy as np

import jounce
import recordings
import solids
from daemon import Daemon, wait_for
from raw import RawClient
from secure_daemon import KEY, SPAWN_ANYWHERE, token


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


def hills():
    rows, columns = np.mgrid[:33, :33]
    return jounce.Heightmap(0.3 * np.sin(rows / 3) * np.cos(columns / 4), cell_size=2, friction=0.8)


class RecordingDaemon(Daemon):
    def __init__(self, folder, *arguments, env=None):
        self.folder = folder
        super().__init__("--key", KEY, "--record-dir", folder, *arguments, env=env)

    def connect(self):
        return jounce.connect(self.address, token("logic", None))


class RecordedWorld:
    """A paused world that is being recorded, with a Python client and a raw one to command it."""

    def __init__(self, daemon, client, name, terrain=None, **options):
        self.daemon, self.client = daemon, client
        self.raw = RawClient(daemon, token=token("logic", None))
        self.world = client.create_world(name, terrain, paused=True, record=True, **options)
        self.path = daemon.folder / self.info().recording

    def info(self):
        return self.raw.ask(find_world={"id": self.world.id}).world

    def do(self, kind, sender=None, **fields):
        reply = (sender or self.raw).ask(**{kind: {"world": self.world.id, **fields}})
        assert not reply.HasField("error"), (kind, reply)
        return getattr(reply, reply.WhichOneof("kind"))

    def join(self, name):
        quota = {"vehicles": 1, **SPAWN_ANYWHERE}
        return RawClient(self.daemon, token=token(world=self.world.name, sub=name, quota=quota))

    def finish(self):
        """Destroys the world, reads its recording, and keeps the line that a replay must print."""
        info, state = self.info(), self.do("hash_world")
        self.ending = f"at tick {info.tick}: {info.body_count} bodies, state hash {state.hash:016x}"
        self.world.destroy()
        wait_for(lambda: f"{self.path.name} is complete" in self.daemon.log())
        self.data = self.path.read_bytes()
        return self

    def records(self):
        return recordings.read(self.data)


@contextlib.contextmanager
def record_world(daemon, name, terrain=None, **options):
    with daemon.connect() as client:
        recorded = RecordedWorld(daemon, client, name, terrain, **options)
        with recorded.raw:
            yield recorded


def drive_by_inputs(recorded, player, ticks):
    """Sends an input every tick. The world is running, so the clock decides each input's tick."""
    end = recorded.info().tick + ticks
    while (now := recorded.info().tick) < end:
        controls = {"throttle": 1, "steer": math.sin(now), "strafe": -0.5, "jump": now % 7 == 0}
        player.send(input={"controls": [{"tick": now + 2, "controls": controls}]})
        wait_for(lambda now=now: recorded.info().tick > now)


def play_with_players(recorded):
    """Changes the world in each way that a player can. Returns the bodies that inputs drove."""
    lent = recorded.do("spawn_vehicle", model="hover", position=xyz(50, 2, 10)).body
    full = [{"body": lent, "controls": {"throttle": 1}}]
    with recorded.join("ann") as ann, recorded.join("bob") as bob:
        own = recorded.do(
            "spawn_vehicle", ann, model="car", position=xyz(10, 0, 10), on_ground=True
        )
        recorded.do("spawn_vehicle", bob, model="car", position=xyz(20, 0, 10), on_ground=True)
        assert ann.ask(set_controls={"world": recorded.world.id, "bodies": full}).HasField("error")
        recorded.do("set_owner", body=lent, player="bob")
        recorded.do("drive", ann, body=own.body)
        recorded.do("drive", bob, body=lent)
        recorded.do("set_paused", paused=False)
        drive_by_inputs(recorded, ann, 20)
        drive_by_inputs(recorded, bob, 10)
        recorded.do("set_paused", paused=True)
        recorded.do("set_owner", body=lent, player="ann")
        recorded.world.step(5)
        recorded.do("set_controls", ann, bodies=full)
        recorded.world.step(20)  # long enough for the controls to time out
        recorded.do("set_controls", ann, bodies=full)
        recorded.do("kick", player="bob")
        recorded.world.step(5)
    wait_for(lambda: not recorded.do("list_players").players[0].connected)
    recorded.world.step(5)
    return {own.body, lent}


def use_every_command(recorded):
    def do(kind, **fields):
        reply = recorded.do(kind, **fields)
        recorded.world.step(2)
        return reply

    mesh = recorded.client.voxelize(solids.l_shape(2, 0.5), resolution=8)
    ramp = recorded.client.level(
        solids.box((6, 1, 6)), materials=[{}, {"friction": 0.2}], triangle_materials=[0, 1] * 6
    )
    cube, up = {"box": xyz(1, 1, 1)}, xyz(0, 900, 0)
    do("spawn_prop", shape={"mesh": ramp.id}, position=xyz(30, 1, 30), static=True)
    do("spawn_prop", shape=cube, position=xyz(5, 9, 50))
    do("reset_world")
    do("spawn_prop", shape=cube, position=xyz(5, 9, 50), lifetime=0.2)
    do("define_vehicle", name="odd", hover={"hull": {"mesh": mesh.id}})
    do("spawn_vehicle", model="odd", position=xyz(50, 2, 30))
    do("spawn_prop", shape={"mesh": mesh.id}, position=xyz(20, 2, 40))
    rock = recorded.client.hull(solids.torus(1, 0.4, 8)[0])
    cairn = recorded.client.compound(
        [(rock, (0, 0, 0)), (recorded.client.cylinder(0.3, 1), (0, 1, 0))]
    )
    do("spawn_prop", shape={"mesh": cairn.id}, position=xyz(14, 1, 40), inertia=xyz(900, 800, 700))
    do("add_trigger", shape={"mesh": rock.id}, position=xyz(14, 0, 40))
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
    doll = do("spawn_ragdoll", position=xyz(24, 0, 24), on_ground=True)
    do("drive_ragdoll", body=doll.bodies[2], max_torque=20)
    do("remove_joint", joint=doll.joints[0])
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
    do("batch", tick=recorded.info().tick + 5, commands=later)
    do("batch", tick=recorded.info().tick + 5, commands=[{"remove_body": {"body": d}}])
    do("remove_body", body=d)  # so the second batch will be refused at its tick
    do("remove_joint", joint=hinge)
    do("remove_trigger", trigger=gate)
    do("remove_field", field=field)
    return car


def change_owner_in_batches(recorded, car):
    """Changes a car's owner within batches.

    A new owner resets the controls, so the order of the commands decides what the controls end as.
    """
    throttle = {"bodies": [{"body": car, "controls": {"throttle": -1}}]}
    give, steer = {"set_owner": {"body": car, "player": "cy"}}, {"set_controls": throttle}
    with recorded.join("cy") as cy:
        recorded.do("batch", commands=[steer, give])
        recorded.world.step(5)
        for commands in ([steer, give], [give, steer]):
            recorded.do("set_controls", cy, **throttle)
            recorded.do("batch", commands=commands)
            recorded.world.step(5)
