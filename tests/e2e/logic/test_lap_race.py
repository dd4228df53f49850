"""The example game, in lockstep with a paused world."""

import json
import math
import sys

import numpy as np
import pytest

import jounce
from daemon import FULL, ROOT, run, wait_for

EXAMPLES = ROOT / "clients/python/examples"
sys.path.append(str(EXAMPLES))

import lap_course as course  # noqa: E402
from lap_bots import follow_lane  # noqa: E402
from lap_race import RESPAWN_SECONDS, WRECKED, Match, Race  # noqa: E402

TURN = 6
RESPAWN_TICKS = round(60 * RESPAWN_SECONDS)


class Game:
    def __init__(self, logic, laps=1, bots=0):
        self.world = course.open_world(logic, paused=True)
        self.race = Race(self.world, 60)
        self.race.begin(laps, bots)
        self.log = []

    def turn(self, ticks=TURN):
        self.world.step(ticks)
        self.log += self.race.update()

    def play_until(self, condition, most_ticks, each_turn=lambda: None):
        for _ in range(most_ticks // TURN):
            if condition():
                return
            each_turn()
            self.turn()
        raise AssertionError(self.race.standings())

    def racer(self, name):
        return next(racer for racer in self.race.match.racers if racer.name == name)

    def seen(self, kind):
        return [event for event in self.log if isinstance(event, kind)]


class Player:
    """A player, who knows only what the rules relay to it."""

    def __init__(self, client):
        self.client, self.world = client, client.world(course.WORLD)
        self.standings = []

    def listen(self):
        self.world.info()  # all that was relayed earlier has arrived by the time of this reply
        for message in self.client.messages():
            self.standings = json.loads(message.data)
        return next(row for row in self.standings if row["name"] == self.client.seat.player)


def test_a_player_and_two_bots_break_the_wall_and_are_ranked_as_they_finish(secure_server, logic):
    laps = 2 if FULL else 1
    game = Game(logic, laps, bots=2)
    joints = game.world.info().joint_count
    with secure_server.join(game.world) as client:
        ann = Player(client)
        game.race.update()
        game.turn(RESPAWN_TICKS)
        assert (game.seen(jounce.JointBroken), game.world.info().joint_count) == ([], joints)

        # Positions, which the rules never read, give the angle of each car's nose round the ring.
        paths = {racer.name: [(0, 0)] for racer in game.race.match.racers}

        def watch():
            tick = game.world.info().tick
            for racer in filter(lambda racer: racer.car, game.race.match.racers):
                x, _, z = game.world.body(racer.car).state().position
                nose, last = math.atan2(z, x) + 2 / math.hypot(x, z), paths[racer.name][-1][0]
                paths[racer.name].append((last + math.remainder(nose - last, math.tau), tick))

        # One request a turn keeps the player within its burst, however fast the device steps.
        def drive():
            watch()
            if car := game.racer("ann").car:
                ann.world.body(car).control(*follow_lane(game.world.body(car).state(), 2))

        game.play_until(lambda: game.race.over, 1800 * laps, drive)
        game.turn()
        watch()
        ann.listen()

    finishes = {name: np.interp(laps * math.tau, *np.array(path).T) for name, path in paths.items()}
    assert [row["name"] for row in ann.standings] == sorted(finishes, key=finishes.get)
    for row in ann.standings:
        assert row["laps"] == laps
        assert RESPAWN_TICKS + 60 * row["seconds"] == pytest.approx(finishes[row["name"]], abs=2)

    broken = game.seen(jounce.JointBroken)
    assert len(broken) >= course.WALL_ROWS
    # Those of later ticks may be in lumps that a car has carried off.
    for event in (event for event in broken if event.tick == broken[0].tick):
        assert math.atan2(event.point.z, event.point.x) == pytest.approx(
            course.WALL_ANGLE, abs=0.02
        )
    swept = {body for event in game.seen(jounce.BodiesRemoved) for body in event.bodies}
    assert swept >= {event.body for event in broken}


def test_crashes_weaken_a_car_and_then_wreck_it(secure_server, logic):
    game = Game(logic)
    with secure_server.join(game.world) as client:
        ann = Player(client)
        game.race.update()
        game.turn(RESPAWN_TICKS)
        car, (x, _, z) = game.world.body(ann.listen()["car"]), course.ROCK

        def ram_the_rock(speed):
            car.teleport((x, 0.82, z - 4.5), (0, 0, 0, 1), (0, 0, speed))
            game.turn(12)
            return car.state().vehicle.model, ann.listen()

        # A car that stops dead changes its speed by all that it had.
        for crashes, expected in enumerate(["dented", "battered"], 1):
            model, row = ram_the_rock(7)
            assert model == expected
            assert row["damage"] == pytest.approx(100 * 7 * crashes / WRECKED, rel=0.1)
        model, row = ram_the_rock(9)
        assert (model, row["damage"], row["car"]) == ("wreck", 100, 0)

        game.turn(RESPAWN_TICKS)
        row = ann.listen()
        assert (ann.world.body(row["car"]).state().vehicle.model, row["damage"]) == ("car", 0)
        assert [(e.bodies, e.reason) for e in game.seen(jounce.BodiesRemoved)] == [
            ((car.id,), "expired")
        ]


def test_gates_count_in_order_and_a_lost_car_returns_behind_the_last(secure_server, logic):
    game = Game(logic)
    with secure_server.join(game.world) as client:
        ann = Player(client)
        game.race.update()
        game.turn(RESPAWN_TICKS)
        car = game.world.body(ann.listen()["car"])
        counts = []
        for gate in (0, 2, 1, 1, 2):
            car.teleport(*course.pose(gate * math.tau / course.GATES, course.RADIUS, 0.85))
            game.turn(1)
            counts.append(game.racer("ann").gates)
        assert counts == [1, 1, 2, 2, 3]

        def fall_off():
            car.teleport((course.ISLAND + 20, -9, 0), velocity=(0, -30, 0))

        for mishap in (fall_off, lambda: ann.world.send("respawn")):
            mishap()
            game.turn()
            assert ann.listen()["car"] == 0
            game.turn(RESPAWN_TICKS)
            car = game.world.body(ann.listen()["car"])
            assert car.state().position == pytest.approx(course.grid(2, 0)[0], abs=0.01)
            assert game.world.players()[0].bodies == (car.id,)
        assert [e.reason for e in game.seen(jounce.BodiesRemoved)] == ["out_of_bounds", "expired"]
    wait_for(lambda: game.race.update(0.02) and not game.race.match.racers)


def test_restarted_rules_catch_up_on_what_happened_without_them(server, client, tmp_path):
    with server.connect() as first:
        game = Game(first, bots=1)
        game.turn(RESPAWN_TICKS)
        game.race.match.save(tmp_path / "match.json")
        car = game.racer("bot 1").car
    world = client.world(course.WORLD)
    for gate in (0, 1):
        world.body(car).teleport(*course.pose(gate * math.tau / course.GATES, course.RADIUS, 0.85))
        tick = world.step(1)
    world.step(5)
    race = Race(world, 60)
    assert race.resume(Match.load(tmp_path / "match.json"))
    race.update(timeout=30)
    (racer,) = race.match.racers
    assert (racer.car, racer.gates, racer.time) == (car, 2, tick - 1)
    world.destroy()
    heir = course.open_world(client, paused=True)
    assert not Race(heir, 60).resume(Match.load(tmp_path / "match.json"))


def test_a_player_who_finds_the_grid_full_is_told_so(secure_server, logic):
    game = Game(logic, bots=course.SLOTS)
    with secure_server.join(game.world) as client:
        game.race.update(timeout=30)
        with pytest.raises(jounce.Disconnected, match="the grid is full"):
            client.messages(timeout=30)


@pytest.mark.skipif(not FULL, reason="for --full")
def test_the_command_runs_a_race_in_real_time(server, client, tmp_path):
    options = ("--laps", 1, "--bots", 2, "--state", tmp_path / "match.json")
    result = run(sys.executable, EXAMPLES / "lap_race.py", server.address, *options)
    assert result.returncode == 0, result.stderr
    places = [line.split(" in ")[0] for line in result.stdout.splitlines()[-2:]]
    assert sorted(places) in (["1. bot 1", "2. bot 2"], ["1. bot 2", "2. bot 1"])
    assert [world.name for world in client.worlds()] == ["default"]
