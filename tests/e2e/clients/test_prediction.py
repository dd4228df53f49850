"""libjounce predicts a player's car through a round trip of 100 ms and a loss of 5% each way."""

import contextlib
import time

import numpy as np
import pytest

import jounce
from daemon import FULL
from libjounce import C
from lossy_proxy import LossyProxy
from raw import RawClient
from scenes import TICK, matrix, terrain, turn
from secure_daemon import SPAWN_ANYWHERE, token
from shapes import sheet
from solids import box
from splines import circle

pytest_plugins = ["libjounce_fixtures"]

CORRECTIONS = 2000 if FULL else 250
MODELS = pytest.mark.parametrize("model", ["car", "hover"])
ORIGIN = np.array([8000.37, 0, -8000.61])
SIDE = 512
TURN_BACK = {"throttle": 0, "steer": 1, "strafe": 0, "brake": 1, "buttons": 0}


def waves(x, z):
    """A rim turns back what comes far from the middle."""
    out = np.hypot(x - SIDE / 2, z - SIDE / 2)
    return 2 * np.sin(x / 14) * np.sin(z / 17) + (np.maximum(out - 100, 0) / 12) ** 2


def is_climbing_out(body):
    """A hover car's thrust is over its weight, so it would fly over any rim."""
    return body.position[1] > 15 and matrix(body.orientation)[1, 2] > -0.2


def on_hills(logic, name):
    world = logic.create_world(name, terrain(waves, SIDE, SIDE, 2), terrain_origin=ORIGIN)
    return world, np.add(ORIGIN, (SIDE / 2, 3.5, SIDE / 2))


def on_a_level(logic, name):
    world = logic.create_world(name)
    world.spawn(logic.level(sheet(waves, SIDE, SIDE, 8)), ORIGIN, friction=0.9)
    return world, np.add(ORIGIN, (SIDE / 2, 3.5, SIDE / 2))


def in_a_tube(logic, name):
    world = logic.create_world(name)
    world.add_field(jounce.Tube(circle(200, 12), 14, closed=True, solid=True, position=ORIGIN))
    return world, np.add(ORIGIN, (200, -12.5, 0))


class Player:
    def __init__(self, stack, secure_server, connect_game, world, place, model, **options):
        self.network = stack.enter_context(LossyProxy(secure_server.address, loss=0.05, delay=0.05))
        join_token = token("player", world.name, quota={"vehicles": 1, **SPAWN_ANYWHERE})
        self.game = connect_game(self.network.address, token=join_token, **options).join()
        stack.callback(self.game.destroy)
        self.car = self.game.spawn(model=model, position=tuple(map(float, place)), drive=1).body
        assert self.car != 0
        self.random = np.random.default_rng(5)
        self.controls, self.counted = {}, 0
        self.hovers, self.veto = model == "hover", {}
        self.corrections, self.predicted, self.actual = [], [], {}

    def poll(self):
        return self.game.call("poll", 0)

    def body(self, moment=C.DRAWN):
        return self.game.get("Body", moment, self.car)

    def is_ready(self):
        self.poll()
        self.game.put("input", "Controls")
        status = self.game.status
        return status.uses_udp and status.input_tick > 0 and status.correction_count > 15

    def choose_controls(self):
        """The stick is always moving, and about five times a second it is thrown somewhere new."""
        chance, shake = self.random.random(4), self.random.normal(0, 0.03)
        if chance[0] < 1 / 12 or not self.controls:
            self.controls = {
                "throttle": min(self.random.uniform(-0.5, 2), 1),
                "steer": self.random.uniform(-1, 1),
                "strafe": self.random.uniform(-0.5, 0.5),
                "brake": float(chance[1] < 0.1),
                "handbrake": float(chance[1] > 0.9),
                "buttons": C.TURBO * int(chance[2] < 0.25),
            }
        self.controls["steer"] = float(np.clip(self.controls["steer"] + shake, -1, 1))
        return {
            **self.controls,
            "buttons": self.controls["buttons"] | C.JUMP * int(chance[3] < 0.005),
        }

    def frame(self):
        assert self.poll() == C.OK
        self.game.put("input", "Controls", **self.choose_controls() | self.veto)
        status, body = self.game.status, self.body(C.UNSMOOTHED)
        self.veto = TURN_BACK if self.hovers and is_climbing_out(body) else {}
        assert body.flags & C.PREDICTED
        self.predicted.append((body.tick, *body.position))
        if status.correction_count > self.counted:
            self.counted = status.correction_count
            self.corrections.append(status.correction)
            latest = self.body(C.LATEST)
            self.actual[latest.tick] = latest.position

    def misses(self):
        """How far each pose that the server sent is from where the car had been drawn then."""
        ticks, *axes = np.transpose(self.predicted)
        later = [tick for tick in self.actual if tick > ticks[0]]
        drawn = np.transpose([np.interp(later, ticks, axis) for axis in axes])
        return np.linalg.norm(drawn - [self.actual[tick] for tick in later], axis=1)


def run_frames(frame, is_done):
    """At 60 a second. Gives the most by which one was late."""
    due, worst = time.monotonic(), 0
    deadline = due + 120 + CORRECTIONS / 10
    while not is_done():
        assert due < deadline
        time.sleep(max(due - time.monotonic(), 0))
        worst = max(worst, time.monotonic() - due)
        due = max(due + TICK, time.monotonic())
        frame()
    return worst


def seat(stack, secure_server, logic, connect_game, scenes, model, **options):
    players = []
    for scene in scenes:
        world, place = scene(logic, scene.__name__)
        stack.callback(world.destroy)
        players.append(Player(stack, secure_server, connect_game, world, place, model, **options))
    run_frames(lambda: None, lambda: sum(map(Player.is_ready, players)) == len(players))
    return players


def race(secure_server, logic, connect_game, model, **options):
    """Gives the players, and the longest that the machine held up any part of the test."""
    with contextlib.ExitStack() as stack:
        players = seat(
            stack,
            secure_server,
            logic,
            connect_game,
            [on_hills, on_a_level, in_a_tube],
            model,
            **options,
        )
        for player in players:
            player.network.overslept = player.network.silence = 0
        stall = run_frames(
            lambda: [player.frame() for player in players],
            lambda: all(len(player.corrections) >= CORRECTIONS for player in players),
        )
        for player in players:
            status = player.game.status
            assert status.round_trip >= 0.1
            player.game.frame()
            assert not player.game.seen(C.EVENT_ERROR)
            stall = max(stall, player.network.overslept, player.network.silence - 2 * TICK)
    return players, stall


@MODELS
def test_corrections_stay_under_5_cm_at_p99(secure_server, logic, connect_game, model):
    # A machine that stalls makes inputs late, as a network with that much jitter would. Only then
    # is a race run again, with inputs sent earlier, which makes the prediction longer.
    for options in [{}, *[{"input_margin": 0.07}] * 3]:
        players, stall = race(secure_server, logic, connect_game, model, **options)
        worst = max(np.percentile(player.corrections, 99) for player in players)
        if worst < 0.05 or stall < options.get("input_margin", TICK):
            break
    assert worst < 0.05, f"the machine stalled for {stall:.3f} s"
    for player in players:
        path = np.array(list(player.actual.values()))
        assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() > 30
        assert path[:, 1].min() > -15, "it has not fallen through"
        assert np.median(player.misses()) < 0.02


@MODELS
def test_a_car_answers_its_input_in_the_same_frame(secure_server, logic, connect_game, model):
    with contextlib.ExitStack() as stack:
        (player,) = seat(stack, secure_server, logic, connect_game, [on_a_floor], model)
        answers = []

        def frame():
            throttle = (-1) ** len(answers)
            player.poll()
            before = player.body()
            player.game.put("input", "Controls", throttle=throttle)
            after = player.body()
            assert after.tick == before.tick > player.game.status.snapshot_tick + 4
            forward = matrix(before.orientation)[:, 2]
            answers.append(throttle * forward @ np.subtract(after.velocity, before.velocity))

        run_frames(frame, lambda: len(answers) == 60)
    assert min(answers) > 0


def on_a_floor(logic, name):
    world = logic.create_world(name)
    world.spawn(logic.level(box((100, 2, 100))), (0, -1, 0))
    return world, (0, 1, 0)


def test_a_player_is_told_each_static_level_exactly_and_only_when_one_changes(secure_server, logic):
    world = logic.create_world("levels", paused=True)
    shape = logic.level(box((4, 2, 4), (10, 0, 0)))
    level = world.spawn(shape, (9000.001, 2, 3), turn((1, 2, 3), 40), friction=0.25, scale=0.5)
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
            turn((1, 2, 3), 40)
        )
        assert not scene(levels=False).levels
        world.add_field({"sphere": {"radius": 1}})
        assert not scene(since=first.version).all_levels
        level.remove()
        last = scene(since=first.version)
        assert (last.all_levels, list(last.levels)) == (True, [])
