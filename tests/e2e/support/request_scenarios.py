"""Short scenarios that together make every kind of request.

Each takes a `RecordedWorld` with hills. They check only that nothing is refused, so they also run
on the fuzz build's daemon, which simulates nothing.
"""

import numpy as np

import jounce
import solids
from raw import RawClient
from recorded_world import change_owner_in_batches, play_with_players, use_every_command, xyz
from secure_daemon import SPAWN_ANYWHERE, token

BEND = [(0, 5, 0), (0, 5, 20), (10, 6, 35), (30, 5, 40)]


def change_owner(recorded):
    change_owner_in_batches(
        recorded, recorded.do("spawn_vehicle", model="car", position=xyz(9, 1, 9)).body
    )


def build_vehicles(recorded):
    corners = [xyz(x, -0.3, z) for x in (-1, 1) for z in (-1.5, 1.5)]
    wheels = [
        {"position": at, "steer": float(at["z"] > 0), "tyre": {"radius": 0.4}} for at in corners
    ]
    hull = {"size": xyz(2, 1, 4), "center": xyz(0, 0.2, 0)}
    parts = {"suspension": {"travel": 0.3}, "engine": {"force": 5000}, "steering": {"angle": 0.5}}
    recorded.do("define_vehicle", name="odd", wheeled={"hull": hull, **parts, "wheels": wheels})
    recorded.do(
        "define_vehicle", name="skiff", hover={"hull": hull, "boost": {}, "engines": corners}
    )
    for model in ("odd", "skiff"):
        recorded.do(
            "spawn_vehicle", model=model, position=xyz(9, 0, 9 * len(model)), on_ground=True
        )


def add_fields(recorded):
    points = [xyz(*point) for point in BEND]
    tube = {"tube": {"points": points, "radius": 4}}
    ribbon = {"ribbon": {"points": points, "width": 6, "closed": True, "banks": [0, 0.2, 0.2, 0]}}
    for field in (
        {"track": {"branches": [tube, {"tube": {"points": points[1:], "radius": 3}}]}},
        {**ribbon, "solid": True},
        {"panel": {"width": 4, "length": 9}, "repeat": {"spacing": xyz(20, 0, 0)}},
        {"sphere": {"radius": 9}, "hollow": True, "gravity": 1},
        {"cylinder": {"radius": 2, "height": 5}, "angular_velocity": xyz(0, 1, 0)},
        {"terrain": {}, "strength": 2},
    ):
        recorded.do("add_field", field=field)
    recorded.world.query_fields(BEND)
    recorded.world.fetch(recorded.do("get_scene").fields[0].asset)
    recorded.world.step(2)
    recorded.world.reset(everything=True)


def query_bodies(recorded):
    world, box = recorded.world, recorded.client.box((1, 1, 1))
    crate = world.spawn(box, (9, 1, 9), contact_threshold=1)
    ball = world.spawn(
        recorded.client.sphere(0.5), (9, 3, 9), restitution=0.5, rolling_resistance=0.1
    )
    pole = world.spawn(recorded.client.capsule(0.3, 2), (12, 2, 9), kinematic=True)
    joints = [
        world.ball_joint(ball, crate, (9, 2, 9), break_force=10),
        world.distance_joint(crate, pole, max_length=5),
        world.fixed_joint(ball),
        world.hinge_joint(crate, pole, axis=(0, 1, 0), limits=(-1, 1)),
    ]
    servo, spring = jounce.Servo(0.5, 100, speed=1), jounce.Spring(10, 1, 0)
    joints += [
        world.slider_joint(ball, limits=(0, 1), motor=servo, spring=spring, friction=1),
        world.gear_joint(crate, ball, ratio=2, other_axis=(1, 0, 0)),
        world.pulley_joint(crate, ball, wheel=(9, 5, 9), other_wheel=(8, 5, 9), motor=servo),
        world.general_joint(crate, normal=(0, 1, 0), x=jounce.Axis((0, 1), servo), swing=1),
    ]
    joints[-1].set_motor(servo, "x")
    ball.configure(locks=jounce.Locks("z", "xy"))
    neck = {"ball": {"swing": 1, "twist": (0, 1), "friction": 1}, "anchor": (0, 0, 0)}
    parts = [{"name": "a", "prop": {"shape": box}}]
    parts += [{"name": "b", "parent": "a", "prop": {"shape": box}, "joint": neck}]
    world.spawn_ragdoll(parts, (20, 3, 9), pose={"b": (0, 0.6, 0, 0.8)})
    world.joint_states(joints)
    world.add_trigger(box, (9, 2, 9))
    with_events = world.events()
    world.step(5)
    world.states([crate, ball])
    world.raycast((9, 9, 9), (0, -1, 0), 20)
    world.ground_height(4, 4)
    world.overlap(box, (9, 1, 9))
    with_events.close()
    recorded.do("follow_events", first=1)
    recorded.client.status()
    recorded.client.worlds()


def spectate(recorded):
    cars = recorded.world.spawn_many("car", [(4 * i, 1, 30) for i in range(1, 12)])
    recorded.world.control(cars, throttle=1)
    with RawClient(recorded.daemon, token=token("spectator", recorded.world.name)) as viewer:
        recorded.do("subscribe", viewer, point=xyz(20, 0, 30), range=15, rate=60)
        recorded.do("subscribe", rate=30)
        for car in cars[:4]:
            recorded.world.step(2)
            viewer.acknowledge(viewer.read_until("snapshot"))
            recorded.do("teleport", body=car, position=xyz(50, 1, 50))
        recorded.do("remove_body", body=cars[5])
        recorded.world.step(2)
        recorded.do("get_looks", viewer, looks=[0])
        recorded.do("unsubscribe", viewer)
    recorded.world.set_heights(2, 2, np.ones((2, 3)))
    recorded.world.terrain()


def upload(recorded):
    def ask(**request):
        reply = recorded.raw.ask(**request)
        assert not reply.HasField("error"), reply
        return reply

    heights = np.arange(12, dtype="<f4").tobytes()
    ask(upload={"upload": 1, "data": heights[:20]})
    ask(upload={"upload": 1, "offset": 20, "data": heights[20:]})
    terrain = {"columns": 4, "rows": 3, "heights": {"upload": 1}}
    materials = {"material_map": {"data": bytes(12)}, "materials": [{"friction": 0.5}]}
    made = ask(create_terrain=terrain | materials).terrain.id
    other = ask(create_world={"name": f"{recorded.world.name} 2", "terrain": made}).world.id
    ask(release_terrain={"terrain": made})
    ask(destroy_world={"world": other})

    vertices, triangles = solids.box((1, 2, 3))
    blobs = {
        "vertices": {"data": np.asarray(vertices, "<f4").tobytes()},
        "triangles": {"data": np.asarray(triangles, "<u4").tobytes()},
    }
    job = ask(voxelize={**blobs, "resolution": 8}).job_started.job
    recorded.raw.ask(cancel_job={"job": job})  # the job may have finished already
    mesh = recorded.client.voxelize((vertices, triangles[:-1]), resolution=8)
    recorded.do("spawn_prop", shape={"mesh": mesh.id}, position=xyz(9, 3, 9))
    ask(describe_shape={"shape": {"mesh": mesh.id}})
    recorded.world.fetch(mesh.id)
    recorded.client.release(mesh)


def reconnect(recorded):
    quota = {"vehicles": 1, "props": 2, "meshes": 1, "range": 50, "budget": 64000}
    recorded.do("follow_events")
    join_token = token(world=recorded.world.name, sub="dee", quota=quota | SPAWN_ANYWHERE)
    player = jounce.connect(recorded.daemon.address, join_token)
    world = player.world(recorded.world.name)
    world.spawn(player.voxelize(solids.box((1, 1, 1)), resolution=8), (5, 2, 5))
    car = world.spawn_vehicle("car", (9, 0, 9), on_ground=True)
    world.send("ready")
    player.close(keep_seat=True)
    recorded.world.send("go", ["dee"])
    with jounce.connect(recorded.daemon.address, ticket=player.seat.ticket) as player:
        world = player.world(recorded.world.name)
        world.body(car.id).drive().input(throttle=1)
        next(world.snapshots(follow=car.id))
        recorded.world.step(3)
        world.body(car.id).state()


def record_midway(recorded):
    """Restarts the recording, so that the new file begins with a saved state."""
    recorded.do("set_recording", record=False)
    car = recorded.do("spawn_vehicle", model="car", position=xyz(9, 1, 9)).body
    recorded.path = recorded.daemon.folder / recorded.do("set_recording", record=True).recording
    recorded.do("remove_body", body=car)


SCENARIOS = (
    *(use_every_command, play_with_players, change_owner, add_fields),
    build_vehicles,
    *(query_bodies, spectate, upload, reconnect, record_midway),
)
