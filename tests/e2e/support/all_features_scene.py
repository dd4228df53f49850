"""A world with some of every feature that a checkpoint must keep, and a way to continue it."""

import math

import numpy as np

import jounce
import solids

FUNCTIONS = """
functions:
  - name: dome
    glsl: "float clearance(vec3 p) { return length(p) - 6.0; }"
worlds:
  - name: lobby
    paused: true
"""
RING = [(60 * math.cos(a), 60, 60 * math.sin(a)) for a in np.arange(8) * math.pi / 4]


def hills():
    rows, columns = np.mgrid[:20, :70]
    heights = 0.3 * np.sin(rows / 3) * np.cos(columns / 4)
    heights[:, :16] = 0
    ice = (rows > 14).astype(np.uint8)
    return jounce.Heightmap(heights, cell_size=3, material_map=ice, materials={1: 0.2})


def add_cars(world, mesh):
    world.define_vehicle("truck", {"mass": 2500, "engine": {"force": 9000}})
    world.crater(90, 25, 9, 1.5)
    world.crater(192, 30, 9, 1)  # across two tiles
    cars = [world.spawn_vehicle("car", (x, 0, 8), on_ground=True, tag=x) for x in (88, 96, 190, 70)]
    world.control(cars[:3], throttle=0.4, steer=[0, 0.3, -0.2], turbo=[False, True, False])
    cars[1].retune("truck")
    cars[3].control(handbrake=1)
    world.spawn_vehicle("car", (110, 1.2, 20), orientation=(0, 0, 1, 0))  # rights itself
    world.spawn_vehicle("car", (120, 3, 20)).freeze()

    world.define_vehicle("pod", hover={"hull": {"mesh": mesh.id}})
    world.add_field(jounce.Tube(RING, 8, closed=True))
    world.remove_field(world.add_field(jounce.Floor(-50)))
    lift = world.add_field(jounce.Panel(20, 20, position=(30, 30, 200), solid=True))
    world.move_field(lift, velocity=(0, 0.3, 0), angular_velocity=(0, 0.2, 0))
    world.set_viewers([(60, 60, 0)])
    for position in ((60, 55, 0), (-60, 55, 0), (30, 31.5, 200), (150, 2, 20)):
        world.spawn_vehicle("hover", position).control(throttle=0.2, strafe=-0.1, boost=True)
    world.spawn_vehicle("pod", (160, 2, 30))
    return cars


def add_props(client, world, mesh):
    cube, ball = client.box(1), client.sphere(0.5)
    stack = [world.spawn(cube, (5, 0.5 + level, 5), mass=50, tag=level) for level in range(3)]
    world.spawn(cube, (36, 30.5, 200))
    world.spawn(ball, (10, 6, 5), restitution=0.9, rolling_resistance=0.05, contact_threshold=1)
    world.spawn(client.capsule(0.3, 2), (14, 1, 5), angular_velocity=(3, 0, 1), layers=5)
    world.spawn(mesh, (20, 2, 5), scale=1.3, angular_damping=0.1)
    world.spawn(client.level(solids.box((6, 1, 6))), (28, 0.5, 8), static=True)
    world.spawn(mesh, (28, 2.5, 8), velocity=(0.5, 0, 0))
    world.spawn(client.box((4, 0.2, 4)), (10, 2, 20), velocity=(0.3, 0, 0), kinematic=True)
    world.spawn(cube, (10, 2.6, 20), mass=10)
    world.spawn(cube, (40, 0.5, 5), mass=10).set_force((0, 0, 60), point=(0, -0.2, 0), ticks=150)
    world.spawn(ball, (44, 0.5, 5), mass=10).set_force((0, 0, 1), local=True, ticks=0)
    for seconds in (0.2, 1, 2.5):
        world.spawn(ball, (40, 0.5, 40 + seconds * 4), lifetime=seconds)
    world.spawn(ball, (-50, -80, 0))  # falls out of the world
    moved = world.spawn(cube, (0, 9, 0))
    moved.teleport((5, 0.5, 12))
    for _ in range(3):
        world.spawn(cube, (0, 9, 0)).remove()
    return stack


def add_exact_shapes(client, world):
    """Each as a body, and some as a trigger and a vehicle's hull, on a level with materials."""
    barrel, rock = (
        client.cylinder(0.3, 0.9),
        client.hull(solids.torus(0.5, 0.2, 8)[0], max_vertices=20),
    )
    cart = client.compound(
        [
            {"shape": rock, "scale": 1.5, "friction": 0.1, "tag": 7},
            {"shape": barrel, "position": (1, 0, 0), "density": 3000, "restitution": 0.5},
        ]
    )
    slab = client.level(
        solids.box((12, 1, 12)),
        materials=[{"friction": 0.05}, {"restitution": 0.4}],
        triangle_materials=np.arange(12) % 2,
    )
    world.spawn(slab, (-30, 9, -30))
    for i, shape in enumerate((barrel, rock, cart)):
        world.spawn(shape, (-33 + 3 * i, 10.4, -30), velocity=(0, 0, 1), angular_velocity=(2, 0, 1))
        world.add_trigger(shape, (-33 + 3 * i, 10, -28.5), (0.6, 0, 0, 0.8))
    world.spawn(barrel, (-30, 10, -33), center_of_mass=(0.1, -0.3, 0), inertia=(9, 8, 7), scale=1.1)
    world.define_vehicle("cart", hover={"hull": {"shape": cart}})
    world.define_vehicle("drum", hover={"hull": {"shape": client.cylinder(1, 0.5)}})
    world.spawn_vehicle("cart", (-34, 11, -34))
    world.spawn_vehicle("drum", (-26, 11, -34))


def add_supported_vehicles(client, world):
    """Vehicles on bodies and on a solid field, and two that meet."""
    world.spawn(client.box((12, 0.4, 12)), (0, 20, 100), velocity=(0, 0, 0.5), kinematic=True)
    world.spawn_vehicle("hover", (-3, 21.7, 100))
    world.spawn_vehicle("car", (3, 21.2, 100))
    world.spawn_vehicle("car", (24, 31, 200))
    for x in (140, 142.6):
        world.spawn_vehicle("hover", (x, 1.6, 45))


def add_joints_and_triggers(client, world):
    cube = client.box(1)
    links = [world.spawn(cube, (20 + 1.5 * i, 9, 40), mass=20) for i in range(5)]
    world.ball_joint(links[0], anchor=(19, 9, 40))
    world.fixed_joint(links[0], links[3]).remove()
    world.hinge_joint(links[0], links[1], (20.75, 9, 40), axis=(0, 0, 1), limits=(-0.5, 0.5))
    world.distance_joint(links[1], links[2], tag=9)
    world.fixed_joint(links[2], links[3])
    world.ball_joint(links[3], links[4], (25.25, 9, 40), break_force=500)
    mill = world.spawn(client.box((3, 0.3, 0.3)), (10, 5, 45), mass=30)
    world.hinge_joint(mill, anchor=(10, 5, 45), motor=jounce.Motor(2, 40))
    world.add_trigger(cube, (0, 50, 0)).remove()
    world.add_trigger(client.sphere(1), (10, 3, 5), tag=4)
    for size in range(10):  # more triggers than fit in a body's own record
        world.add_trigger(client.box(2 + size / 10), (5, 0.5, 12))
    return links


def add_machines(client, world, mesh):
    """Joints whose state lasts: wound turns, a winch's rope, a gear's phase, and ragdolls."""
    ball = client.sphere(0.3)
    parts = [world.spawn(ball, (-10 - i, 9, 20), mass=5 + i) for i in range(9)]
    world.hinge_joint(parts[0], motor=jounce.Servo(-60, 50, speed=20))
    world.hinge_joint(parts[1], friction=0.1)
    world.gear_joint(parts[0], parts[1], ratio=7 / 3)
    winch = world.distance_joint(parts[2], other_anchor=(-12, 12, 20), min_length=0)
    winch.set_motor(jounce.Servo(1, 500, speed=0.5))
    world.pulley_joint(
        parts[3], parts[4], wheel=(-13, 19, 20), other_wheel=(-14, 19, 21), ratio=1.1
    )
    world.slider_joint(parts[5], axis=(0, 1, -1), limits=(-2, 1), spring=jounce.Spring(90, 1))
    world.ball_joint(parts[6], anchor=(-16, 9, 21), axis=(0, 0, -1), swing=0.4, twist=(-0.2, 0.1))
    world.general_joint(parts[7], y=jounce.Axis((-1, 0)), swing_x=jounce.Axis(motor=(0.5, 5)))
    parts[8].configure(locks=jounce.Locks("y", "xz"))
    parts[8].set_velocity((0, 0, 0.1), (0, 1, 0))
    world.spawn_vehicle("car", (60, 0, 8), on_ground=True, locks=("x", "yz")).control(0.2, 0.3)
    world.spawn_ragdoll("ragdoll", (15, 0.3, 30), angular_velocity=(2, 0, 1))
    tail = {"shape": mesh, "scale": 0.3, "position": (1, 0, 0)}
    skeleton = [
        {"name": "body", "prop": {"shape": ball, "static": True}},
        {
            "name": "tail",
            "parent": "body",
            "prop": tail,
            "joint": {"ball": {}, "anchor": (0, 0, 0)},
        },
    ]
    creature = world.spawn_ragdoll(skeleton, (-10, 9, 30))
    world.drive_ragdoll(creature, {"tail": (0, 0.6, 0, 0.8)}, 2000, speed=0.4)


def add_scheduled_batches(client, world, doomed):
    bowl = client.voxelize(solids.box((1, 0.5, 2)), resolution=8)
    late = world.batch(tick=world.info().tick + 130)
    late.add_impulse(late.spawn(bowl, (30, 3, 25)), (0, 900, 0))
    late.send()
    invalidated = world.batch(tick=world.info().tick + 125)
    invalidated.remove(doomed)
    invalidated.send()
    doomed.remove()


def build(client, name):
    world = client.create_world(
        name,
        hills(),
        (0, -9.7, 0.01),
        paused=True,
        start_tick=1000,
        detail_distance=50,
        contact_threshold=500,
        quota=jounce.Quota(bodies=200),
    )
    mesh = client.voxelize(solids.l_shape(2, 0.5), resolution=8)
    add_cars(world, mesh)
    add_props(client, world, mesh)
    add_supported_vehicles(client, world)
    add_joints_and_triggers(client, world)
    add_machines(client, world, mesh)
    add_exact_shapes(client, world)
    add_scheduled_batches(client, world, world.spawn(client.box(1), (0, 20, 0)))
    return world


def build_extremes(client):
    """A world at the limits of what requests allow. Rounding must not make a restore refuse it."""
    far = 1e6
    world = client.create_world(
        "é" * 64, None, (1000, -1000, 0), True, bounds=((-far,) * 3, (far,) * 3), start_tick=2**52
    )
    sheet = client.voxelize(([(0, 0, 9e3), (1, 0, 9e3), (0, 1, 9e3)], [(0, 1, 2)]), resolution=8)
    world.spawn(sheet, (far, 0, far), scale=2)
    world.spawn(client.box(40000), (-far, -far, -far), static=True, friction=10)
    world.spawn(client.box((40000, 0.001, 0.001)), (0, 0, 0), scale=2.51e-7)
    world.spawn(client.box(0.01), (9, 0, 0), mass=1e-6, linear_damping=1000, lifetime=1e9)
    world.spawn(client.sphere(0.005), (18, 0, 0), velocity=(0, 500, 0), tag=2**64 - 1)
    huge = world.spawn(client.box(2000), (0, 9e3, 0), angular_velocity=(100, 0, 0), mass=1e11)
    huge.set_force((1e11,) * 3, (-1e11,) * 3, (40000, 0, 0), ticks=0)
    world.distance_joint(huge, anchor=(far,) * 3, other_anchor=(-far,) * 3, break_force=1e11)
    world.add_trigger(client.capsule(0.0005, 40000), (far, far, -far))
    world.move_field(world.add_field(jounce.Floor(-far)), (far, 0, 0), velocity=(500, 0, 0))
    world.set_viewers([(-far, far, far)])
    wheels = [{"position": (x, 0, z)} for x in (-1, 1) for z in (-1.5, -0.5, 0.5, 1.5)]
    world.define_vehicle("eight", {"mass": 3000, "wheels": wheels})
    world.spawn_vehicle("eight", (50, 0, 0)).control(-1, 1, 1, 1, True, True, True)
    return world


def describe(world):
    """Everything that game logic can read of a world without changing it."""
    snapshot = next(iter(world.snapshots()))
    ids, looks = snapshot.bodies.ids.tolist(), snapshot.bodies.looks.tolist()
    return {
        "info": world.info(),
        "hash": world.state_hash(),
        "states": dict(zip(ids, world.states(ids), strict=True)),
        "looks": (looks, repr(world.looks(sorted(set(looks))))),
        "scene": repr(world.scene()),
        "heights": world.terrain().heights.tobytes(),
        "joints": world.joint_states([1, 3, 4, 5, *range(7, 30)]),
    }


def continue_and_trace(client, world, ticks):
    """Steps and changes the world further. Returns a trace of its states, new ids and events."""
    events = world.events(first=1)
    trace = {"before": describe(world)}
    world.step(ticks // 2)
    trace["hash on the way"] = world.state_hash()
    made = [world.spawn(client.sphere(0.7), (5, 4 + 2 * i, 5)) for i in range(4)]
    batch = world.batch(tick=world.info().tick + 2)
    batch.remove(made[3])
    trace["ids"] = [
        *(body.id for body in made),
        world.fixed_joint(made[1], made[2]).id,
        world.add_trigger(client.box(1), (5, 3, 5)).id,
        world.add_field(jounce.Floor(-60)),
        batch.send().number,
    ]
    world.crater(92, 25, 5, 0.5)
    world.step(ticks // 2)
    trace["after"] = describe(world)
    trace["events"] = repr(events.poll())
    return trace
