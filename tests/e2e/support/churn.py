"""Keeps a guarded daemon with a state folder in the flux of a live one."""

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
from guarded import SPAWN_ANYWHERE, token
from tour import BEND

QUOTA = {"vehicles": 1, "props": 2, "meshes": 2, **SPAWN_ANYWHERE}
SIDE = 128


def rough_ground(dice, samples):
    """No two are alike, so each is uploaded and stored."""
    heights = np.random.default_rng(dice.getrandbits(32)).uniform(0, 0.2, (samples, samples))
    return jounce.Heightmap(heights, cell_size=SIDE / (samples - 1))


def lump(dice):
    return solids.l_shape(dice.uniform(1, 2), dice.uniform(0.3, 0.6))


def somewhere(dice):
    return dice.uniform(30, SIDE - 30), 0, dice.uniform(30, SIDE - 30)


class Churn:
    """Players come and go in one lasting world, while matches begin and end beside it.

    Each thread rests for `pause` seconds after each of its rounds. `done` counts what has happened,
    and `errors` has whatever was raised.
    """

    def __init__(self, daemon, players, pause):
        self.daemon, self.pause = daemon, pause
        self.done, self.errors = collections.Counter(), []
        self._ending = threading.Event()
        self._names = itertools.count()
        self._carriers = itertools.cycle(
            [
                {"address": daemon.address},
                {"address": daemon.address, "udp": True},
                {"address": daemon.addresses[1], "tls": daemon.tls},
                {"address": daemon.web, "tls": daemon.tls},
            ]
        )
        rounds = [self._hold_match, self._run_lobby, self._operate, *[self._visit] * players]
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
        self._ending.set()
        for thread in self._threads:
            thread.join()

    def _repeat(self, round_, dice):
        while not self._ending.wait(dice.uniform(0, 2 * self.pause)):
            try:
                round_(dice)
            except Exception:
                self.errors.append(f"{time.strftime('%T')} {traceback.format_exc()}")

    def _drive(self, client, car, dice):
        world = client.world("lobby")
        driver = world.body(car).drive()
        for _ in itertools.islice(world.snapshots(rate=10, follow=car, range=60, timeout=60), 10):
            driver.input(throttle=0.5, steer=dice.uniform(-1, 1))
            self.done["snapshots"] += 1

    def _visit(self, dice):
        pass_ = token(world="lobby", sub=f"player {next(self._names)}", quota=QUOTA)
        with jounce.connect(token=pass_, **next(self._carriers)) as client:
            self.done["joins"] += 1
            world = client.world("lobby")
            world.terrain()
            if dice.random() < 0.3:
                shape = client.voxelize(lump(dice), resolution=8)
                world.spawn(shape, somewhere(dice), on_ground=True)
                self.done["uploads"] += 1
            car = world.spawn_vehicle("car", somewhere(dice), on_ground=True).id
            self.done["spawns"] += 1
            self._drive(client, car, dice)
            world.send("hello")
            ending = dice.choice(["leaves", "lapses", "resumes"])
            client.close(keep_seat=ending != "leaves")
        if ending == "resumes":
            with jounce.connect(ticket=client.seat.ticket, **next(self._carriers)) as client:
                self._drive(client, car, dice)
        self.done[ending] += 1

    def _run_lobby(self, dice):
        with self.daemon.connect() as logic:
            world = logic.world("lobby")
            events = world.events()
            places = [somewhere(dice) for _ in range(4)]
            world.spawn_many(logic.box((1, 1, 1)), np.add(places, (0, 2, 0)), lifetime=2)
            self.done["spawns"] += len(places)
            world.send("news")
            logic.poll(1)
            self.done["events"] += len(events.poll())

    def _hold_match(self, dice):
        with self.daemon.connect() as logic:
            ground = rough_ground(dice, dice.randrange(33, 258))
            world = logic.create_world(f"match {next(self._names)}", ground, paused=True)
            try:
                world.add_field(jounce.Tube(BEND, dice.uniform(3, 5)))
                world.spawn(logic.level(lump(dice)), somewhere(dice))
                prop = world.spawn(logic.voxelize(lump(dice), resolution=16), (9, 2, 9))
                world.ball_joint(prop, world.spawn_vehicle("hover", (9, 2, 12)))
                world.add_trigger(logic.sphere(3), (9, 1, 9))
                world.crater(20, 20, 5, 1)
                world.step(10)
                world.raycast((9, 9, 9), (0, -1, 0), 20)
                logic.poll(self.pause)
            finally:
                world.destroy()
        self.done.update(uploads=3, spawns=3, matches=1)

    def _operate(self, dice):
        for route in ("metrics", "healthz", "readyz"):
            with urllib.request.urlopen(f"http://{self.daemon.http}/{route}", timeout=60) as reply:
                reply.read()
        self.daemon.process.send_signal(signal.SIGHUP)
        with self.daemon.connect() as logic:
            logic.checkpoint()
        self.done.update(reloads=1, checkpoints=1)
