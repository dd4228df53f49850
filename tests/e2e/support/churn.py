"""Keeps a `SecureDaemon` with a state folder as busy as in production, for soak and race tests."""

import collections
import itertools
import random
import signal
import threading
import time
import traceback
import urllib.request

import numpy as np

import jounce
import solids
from request_scenarios import BEND
from secure_daemon import SPAWN_ANYWHERE, token

QUOTA = {"vehicles": 1, "props": 2, "meshes": 2, **SPAWN_ANYWHERE}
SIDE = 128


def rough_ground(rng, samples):
    """Random terrain. No two are alike, so the daemon must store each one."""
    heights = np.random.default_rng(rng.getrandbits(32)).uniform(0, 0.2, (samples, samples))
    return jounce.Heightmap(heights, cell_size=SIDE / (samples - 1))


def random_mesh(rng):
    return solids.l_shape(rng.uniform(1, 2), rng.uniform(0.3, 0.6))


def random_position(rng):
    return rng.uniform(30, SIDE - 30), 0, rng.uniform(30, SIDE - 30)


class Churn:
    """Players come and go in one lasting world, while matches begin and end beside it.

    Each thread rests for `pause` seconds after each of its rounds. `done` counts what has happened,
    and `errors` has whatever was raised.
    """

    def __init__(self, daemon, players, pause):
        self.daemon, self.pause = daemon, pause
        self.done, self.errors = collections.Counter(), []
        self._stopping = threading.Event()
        self._names = itertools.count()
        self._carriers = itertools.cycle(
            [
                {"address": daemon.address},
                {"address": daemon.address, "udp": True},
                {"address": daemon.addresses[1], "tls": daemon.tls},
                {"address": daemon.web, "tls": daemon.tls},
            ]
        )
        rounds = [
            self._run_match,
            self._run_lobby,
            self._operate,
            *[self._play_as_visitor] * players,
        ]
        self._threads = [
            threading.Thread(target=self._repeat, args=(round_, random.Random(seed)))
            for seed, round_ in enumerate(rounds)
        ]

    def __enter__(self):
        with self.daemon.connect() as logic:
            logic.create_world("lobby", rough_ground(random.Random(0), 65), contact_threshold=100)
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, round_, rng):
        while not self._stopping.wait(rng.uniform(0, 2 * self.pause)):
            try:
                round_(rng)
            except Exception:
                self.errors.append(f"{time.strftime('%T')} {traceback.format_exc()}")

    def _drive(self, client, car, rng):
        world = client.world("lobby")
        driver = world.body(car).drive()
        for _ in itertools.islice(world.snapshots(rate=10, follow=car, range=60, timeout=60), 10):
            driver.input(throttle=0.5, steer=rng.uniform(-1, 1))
            self.done["snapshots"] += 1

    def _play_as_visitor(self, rng):
        join_token = token(world="lobby", sub=f"player {next(self._names)}", quota=QUOTA)
        with jounce.connect(token=join_token, **next(self._carriers)) as client:
            self.done["joins"] += 1
            world = client.world("lobby")
            world.terrain()
            if rng.random() < 0.3:
                shape = client.voxelize(random_mesh(rng), resolution=8)
                world.spawn(shape, random_position(rng), on_ground=True)
                self.done["uploads"] += 1
            car = world.spawn_vehicle("car", random_position(rng), on_ground=True).id
            self.done["spawns"] += 1
            self._drive(client, car, rng)
            world.send("hello")
            ending = rng.choice(["leaves", "lapses", "resumes"])
            client.close(keep_seat=ending != "leaves")
        if ending == "resumes":
            with jounce.connect(ticket=client.seat.ticket, **next(self._carriers)) as client:
                self._drive(client, car, rng)
        self.done[ending] += 1

    def _run_lobby(self, rng):
        with self.daemon.connect() as logic:
            world = logic.world("lobby")
            events = world.events()
            places = [random_position(rng) for _ in range(4)]
            world.spawn_many(logic.box((1, 1, 1)), np.add(places, (0, 2, 0)), lifetime=2)
            self.done["spawns"] += len(places)
            world.send("news")
            logic.poll(1)
            self.done["events"] += len(events.poll())

    def _run_match(self, rng):
        with self.daemon.connect() as logic:
            ground = rough_ground(rng, rng.randrange(33, 258))
            world = logic.create_world(f"match {next(self._names)}", ground, paused=True)
            try:
                world.add_field(jounce.Tube(BEND, rng.uniform(3, 5)))
                world.spawn(logic.level(random_mesh(rng)), random_position(rng))
                prop = world.spawn(logic.voxelize(random_mesh(rng), resolution=16), (9, 2, 9))
                world.ball_joint(prop, world.spawn_vehicle("hover", (9, 2, 12)))
                world.add_trigger(logic.sphere(3), (9, 1, 9))
                world.crater(20, 20, 5, 1)
                world.step(10)
                world.raycast((9, 9, 9), (0, -1, 0), 20)
                logic.poll(self.pause)
            finally:
                world.destroy()
        self.done.update(uploads=3, spawns=3, matches=1)

    def _operate(self, rng):
        for route in ("metrics", "healthz", "readyz"):
            with urllib.request.urlopen(f"http://{self.daemon.http}/{route}", timeout=60) as reply:
                reply.read()
        self.daemon.process.send_signal(signal.SIGHUP)
        with self.daemon.connect() as logic:
            logic.checkpoint()
        self.done.update(reloads=1, checkpoints=1)
