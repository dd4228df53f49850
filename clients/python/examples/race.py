"""Bots that lap the example circuit in hover cars.

./dev run server/worlds/circuit.yaml
.venv/bin/python clients/python/examples/race.py [BOTS [LAPS [ADDRESS]]]
"""

import sys
from pathlib import Path

import numpy as np
import numpy.typing as npt
import yaml

import jounce

CIRCUIT = Path(__file__).resolve().parents[3] / "server/worlds/circuit.yaml"
Array = npt.NDArray[np.float64]

NODE_SPACING = 10.0
LOOK_AHEAD = 6  # nodes
RING = 6  # cars abreast, around the tube
SAFE_SPEED = 95.0


def rotate(turns: Array, vector: tuple[float, float, float]) -> Array:
    twice = 2 * np.cross(turns[:, :3], vector)
    turned: Array = vector + turns[:, 3:] * twice + np.cross(turns[:, :3], twice)
    return turned


def facing(forward: Array, up: Array) -> Array:
    """The rotation that takes +Z and +Y to these. It is the matrix's largest eigenvector."""
    x, y, z = np.cross(up, forward), up, forward
    spin = np.array([y[2] - z[1], z[0] - x[2], x[1] - y[0]])
    axes, trace = np.array([x, y, z]), x[0] + y[1] + z[2]
    matrix = np.block([[axes + axes.T - trace * np.eye(3), spin[:, None]], [spin, trace]])
    turn: Array = np.linalg.eigh(matrix)[1][:, -1]
    return turn


def evenly(points: Array) -> Array:
    along = np.cumsum([0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    steps = np.arange(0, along[-1], NODE_SPACING)
    return np.column_stack([np.interp(steps, along, column) for column in points.T])


class Route:
    """Nodes along each branch of the circuit, each with a place further on to aim at."""

    def __init__(self) -> None:
        branches = yaml.safe_load(CIRCUIT.read_text())["worlds"][0]["fields"][0]["track"][
            "branches"
        ]
        points, other = (np.array(branch["tube"]["points"], float) for branch in branches)
        self.lap = evenly(np.vstack([points, points[:1]]))
        detour = evenly(other)
        self.nodes = np.vstack([self.lap, detour[:-LOOK_AHEAD]])
        self.aims = np.vstack([np.roll(self.lap, -LOOK_AHEAD, axis=0), detour[LOOK_AHEAD:]])

    def nearest(self, places: Array, nodes: Array) -> npt.NDArray[np.intp]:
        found: npt.NDArray[np.intp] = (np.square(nodes).sum(axis=1) - 2 * places @ nodes.T).argmin(
            axis=1
        )
        return found


class Race:
    """`laps` has how far round each bot has come."""

    def __init__(self, world: jounce.World, count: int) -> None:
        self.world = world
        self.route = Route()
        self.cars = [self._spawn(number, count) for number in range(count)]
        self.laps = np.zeros(count)
        self._marks: Array | None = None

    def _spawn(self, number: int, count: int) -> int:
        """Spreads the cars over the lap, and asks the field where the wall is."""
        lap = self.route.lap
        node = (number // RING * len(lap) // -(-count // RING) + 10) % len(lap)
        forward = lap[(node + 1) % len(lap)] - lap[node - 1]
        forward /= np.linalg.norm(forward)
        side = np.cross(forward, (0.6, 0.8, 0))
        side /= np.linalg.norm(side)
        angle = 2 * np.pi * number / RING
        place = lap[node] + 5 * (np.cos(angle) * side + np.sin(angle) * np.cross(forward, side))
        wall = self.world.query_fields(place)
        up = wall.normal[0].astype(np.float64)
        place += up * (1.5 - wall.clearance[0])
        forward -= up * (forward @ up)
        return self.world.spawn_vehicle(
            "hover", place, facing(forward / np.linalg.norm(forward), up)
        ).id

    def drive(self, bodies: jounce.Bodies) -> Array:
        """Steers every bot once. Returns their places."""
        order = np.argsort(bodies.ids)
        rows = order[np.searchsorted(bodies.ids[order], np.array(self.cars, np.uint64))]
        places, turns = bodies.positions[rows], bodies.orientations[rows]
        marks = self.route.nearest(places, self.route.lap) / len(self.route.lap)
        if self._marks is not None:
            self.laps += (marks - self._marks + 0.5) % 1 - 0.5
        self._marks = marks

        to_aim = self.route.aims[self.route.nearest(places, self.route.nodes)] - places
        ahead, right = (
            (to_aim * rotate(turns, way)).sum(axis=1) for way in ((0, 0, 1), (-1, 0, 0))
        )
        error = np.arctan2(right, ahead)
        speed = np.linalg.norm(bodies.velocities[rows], axis=1)
        self.world.control(
            self.cars,
            throttle=np.clip((SAFE_SPEED - speed) / 5, 0, 1) * (abs(error) < 1),
            steer=np.clip(3 * error, -1, 1),
            brake=np.clip(2 * abs(error) - 1, 0, 1),
        )
        return places


def main(count: str = "20", laps: str = "3", address: str = "127.0.0.1:7400") -> None:
    with jounce.connect(address) as client:
        world = client.world("circuit")
        race = Race(world, int(count))
        start = world.info().tick
        done = 0
        for snapshot in world.snapshots(rate=15):
            race.drive(snapshot.bodies)
            if race.laps.min() >= done + 1:
                done += 1
                print(f"every bot has done lap {done}, after {(snapshot.tick - start) / 60:.1f} s")
            if done == int(laps):
                break
        for car in race.cars:
            world.body(car).remove()


if __name__ == "__main__":
    main(*sys.argv[1:])
