"""The rules of a lap race with checkpoints, crash damage, a breakable wall and respawn.

Start a server with `./dev run`, then: .venv/bin/python clients/python/examples/lap_race.py
docs/get-started/first-game.md explains it.
"""

import argparse
import contextlib
import json
import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import lap_course as course
from lap_bots import Bots

import jounce

CAR_MASS = 1200
LEAST_BLOW = 1.5  # Damage is the sum of a car's changes of speed in crashes, in m/s.
DAMAGED = {0: "car", 5: "dented", 12: "battered"}
WRECKED = 20
RESPAWN_SECONDS = 2.0
DEBRIS_SECONDS = 1.5


@dataclass
class Racer:
    name: str
    slot: int
    bot: bool
    car: int = 0  # 0 while it waits for one
    batch: int = 0  # the one that is to spawn its next car
    gates: int = 0  # passed in order; the start line is the first
    time: float = 0  # in ticks, at the last of those
    damage: float = 0


@dataclass
class Match:
    """All that the rules remember. With it, another process can go on from `next_event`."""

    laps: int
    start: int
    journal: int
    next_event: int
    racers: list[Racer] = field(default_factory=list)

    def save(self, path: Path) -> None:
        draft = path.with_name(f"{path.name}.new")
        draft.write_text(json.dumps(asdict(self)))
        draft.replace(path)

    @staticmethod
    def load(path: Path) -> "Match":
        saved = json.loads(path.read_text())
        return Match(**saved | {"racers": [Racer(**racer) for racer in saved["racers"]]})


@contextlib.contextmanager
def unless_gone() -> Iterator[None]:
    """The world runs ahead of its events, so a body or a player may have left. An event follows."""
    try:
        yield
    except jounce.Error as error:
        if error.code != jounce.ErrorCode.NOT_FOUND:
            raise


class Race:
    def __init__(self, world: jounce.World, tick_rate: int) -> None:
        self.world = world
        self.tick_rate = tick_rate
        self.bots = Bots(world)
        self._told = ""

    def begin(self, laps: int, bots: int, wait_seconds: float = 0) -> None:
        self.world.reset(everything=True)
        self.events = self.world.events()
        course.build(self.world)
        start = self.world.info().tick + round((wait_seconds + RESPAWN_SECONDS) * self.tick_rate)
        self.match = Match(laps, start, self.events.journal, self.events.first)
        for player in self.world.players():
            self.enter(player.name)
        for number in range(min(bots, course.SLOTS - len(self.match.racers))):
            self.enter(f"bot {number + 1}", bot=True)

    def resume(self, match: Match) -> bool:
        """False if the match was in another world, or some of its events are no longer kept."""
        with unless_gone():
            self.events = self.world.events(match.next_event, journal=match.journal)
            self.match = match
            return self.events.missed == 0
        return False

    def update(self, timeout: float = 0) -> list[jounce.Event]:
        """Applies the rules to the events that have come, and returns those."""
        events = self.events.poll(timeout)
        for event in events:
            with unless_gone():
                self.handle(event)
            self.match.next_event = event.number + 1
        with unless_gone():
            bots = {racer.car: racer for racer in self.match.racers if racer.bot and racer.car}
            for car in self.bots.drive({car: racer.slot for car, racer in bots.items()}):
                self.respawn(bots[car])
        if (news := json.dumps(self.standings(), ensure_ascii=False)) != self._told:
            self.world.send(news)
            self._told = news
        return events

    def handle(self, event: jounce.Event) -> None:
        by_car = {racer.car: racer for racer in self.match.racers if racer.car}
        by_name = {racer.name: racer for racer in self.match.racers}
        match event:
            case jounce.Crossing(entered=True) if racer := by_car.get(event.body):
                if event.trigger_tag == racer.gates % course.GATES and not self.finished(racer):
                    racer.gates, racer.time = racer.gates + 1, event.time
            case jounce.Contact():
                for car in sorted(by_car.keys() & {event.body, event.other}):
                    with unless_gone():
                        self.damage(by_car[car], math.hypot(*event.impulse) / CAR_MASS)
            case jounce.JointBroken():
                for brick in filter(None, (event.body, event.other)):
                    with unless_gone():
                        self.world.body(brick).configure(lifetime=DEBRIS_SECONDS)
            case jounce.BodiesRemoved():
                for car in sorted(by_car.keys() & event.bodies):
                    self.respawn(by_car[car])
            case jounce.BatchOutcome():
                self.hand_over(event)
            case jounce.PlayerChanged(presence="joined" | "resumed"):
                self.enter(event.player)
            case jounce.PlayerChanged(presence="left" | "kicked") if event.player in by_name:
                self.match.racers.remove(by_name[event.player])
                self.scrap(by_name[event.player])
            case jounce.PlayerMessage(data=b"respawn") if racer := by_name.get(event.player):
                if racer.car:
                    self.respawn(racer)
            case jounce.WorldReset() | jounce.WorldDestroyed():
                raise SystemExit("another client has ended the race")

    def enter(self, name: str, bot: bool = False) -> None:
        racers = self.match.racers
        free = set(range(course.SLOTS)) - {racer.slot for racer in racers}
        self._told = ""
        if known := next((racer for racer in racers if racer.name == name), None):
            known.bot = known.bot and bot
            self.give_keys(known)
        elif free:
            racers.append(Racer(name, min(free), bot))
            self.respawn(racers[-1])
        else:
            self.world.kick(name, "the grid is full")

    def damage(self, racer: Racer, blow: float) -> None:
        racer.damage += blow
        if racer.damage >= WRECKED:
            self.respawn(racer)
        else:
            model = DAMAGED[max(least for least in DAMAGED if least <= racer.damage)]
            self.world.body(racer.car).retune(model)

    def scrap(self, racer: Racer) -> None:
        car, racer.car = racer.car, 0
        if car:
            batch = self.world.batch()
            batch.retune(car, "wreck")
            batch.set_owner(car, None)
            batch.configure(car, lifetime=DEBRIS_SECONDS)
            with unless_gone():
                batch.send()

    def respawn(self, racer: Racer) -> None:
        """The server keeps the batch, so the car comes on time whatever becomes of this process."""
        self.scrap(racer)
        soonest = self.world.info().tick + round(RESPAWN_SECONDS * self.tick_rate)
        batch = self.world.batch(tick=max(soonest, self.match.start))
        batch.spawn_vehicle(
            "car",
            *course.grid(max(racer.gates - 1, 0), racer.slot),
            layers=course.CARS,
            contact_threshold=LEAST_BLOW * CAR_MASS,
        )
        racer.batch = batch.send().number

    def hand_over(self, outcome: jounce.BatchOutcome) -> None:
        racer = next((racer for racer in self.match.racers if racer.batch == outcome.batch), None)
        if racer is None:  # it has left, or an earlier process asked and then died
            for car in outcome.bodies:
                self.world.body(car).remove()
        elif outcome.error:
            self.respawn(racer)
        else:
            racer.car, racer.damage = outcome.bodies[0], 0
            self.give_keys(racer)

    def give_keys(self, racer: Racer) -> None:
        if racer.car and not racer.bot:
            with unless_gone():
                self.world.body(racer.car).set_owner(racer.name)

    def finished(self, racer: Racer) -> bool:
        return racer.gates > self.match.laps * course.GATES

    @property
    def over(self) -> bool:
        return bool(self.match.racers) and all(map(self.finished, self.match.racers))

    def standings(self) -> list[dict[str, str | float]]:
        return [
            {
                "name": racer.name,
                "car": racer.car,
                "laps": max(racer.gates - 1, 0) // course.GATES,
                "seconds": max(racer.time - self.match.start, 0) / self.tick_rate,
                "damage": min(round(100 * racer.damage / WRECKED), 100),
            }
            for racer in sorted(self.match.racers, key=lambda racer: (-racer.gates, racer.time))
        ]


def main() -> None:
    flags = argparse.ArgumentParser(description="Runs a lap race.")
    flags.add_argument("address", nargs="?", default="127.0.0.1:7400")
    flags.add_argument("--laps", type=int, default=3)
    flags.add_argument("--bots", type=int, default=4)
    flags.add_argument("--wait", type=float, default=0, help="seconds for players to join")
    flags.add_argument("--key-file", help="the server's key, if it has one")
    flags.add_argument("--state", type=Path, help="a file to keep the match in, and resume from")
    options = flags.parse_args()
    token = options.key_file and jounce.mint_token(jounce.read_key(options.key_file), "logic")
    with jounce.connect(options.address, token) as client:
        race = Race(course.open_world(client, paused=False), client.server.tick_rate)
        is_saved = options.state and options.state.exists()
        if not (is_saved and race.resume(Match.load(options.state))):
            print("a new race")
            race.begin(options.laps, options.bots, options.wait)
        shown, row = "", "{name}: {laps} laps, {damage}% damage"
        while not race.over:
            race.update(timeout=0.05)
            if options.state:
                race.match.save(options.state)
            if (line := " | ".join(row.format_map(each) for each in race.standings())) != shown:
                print(shown := line, flush=True)
        for place, each in enumerate(race.standings(), 1):
            print(f"{place}. {each['name']} in {each['seconds']:.3f} s")
        race.world.destroy()


if __name__ == "__main__":
    main()
