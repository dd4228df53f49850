"""Terrain, rotations and a test site that can stand anywhere in the world."""

import dataclasses
import math

import numpy as np

import jounce

G = 9.81
TICK = 1 / 60

# The built-in car, as docs/vehicles.md gives it.
MASS = 1200
STIFFNESS = 36000
TRAVEL = 0.3
HULL = np.array([0.9, 0.5, 2.0])
CENTER_OF_MASS = np.array([0, -0.35, 0])
HANGING_HEIGHT = 0.25 + TRAVEL + 0.35  # of the origin, with the wheels just touching
SAG = MASS * G / (4 * STIFFNESS)
RIDE_HEIGHT = HANGING_HEIGHT - SAG


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(np.array(axis) / np.linalg.norm(axis) * math.sin(half)), math.cos(half))


def random_turns(seed, count):
    turns = np.random.default_rng(seed).normal(size=(count, 4))
    return turns / np.linalg.norm(turns, axis=1, keepdims=True)


def matrix(quaternion):
    x, y, z, w = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def uprightness(state):
    return matrix(state.orientation)[1, 1]


def slip_degrees(state):
    side, _, forward = matrix(state.orientation).T @ state.velocity
    return abs(math.degrees(math.atan2(side, forward)))


def hull_corners(state):
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    return state.position + (signs * HULL) @ matrix(state.orientation).T


def terrain(height, width=64, length=64, cell=1.0, **options):
    """`height` is a function of x and z in metres."""
    z, x = np.mgrid[0 : round(length / cell) + 1, 0 : round(width / cell) + 1] * cell
    return jounce.Heightmap(height(x, z) + 0 * x, cell_size=cell, **options)


def flat(width=64, length=64, cell=1.0, **options):
    return terrain(lambda x, z: 0, width, length, cell, **options)


def hills(size=128):
    return terrain(lambda x, z: 3 * np.sin(x / 9) * np.cos(z / 11), size, size)


def tiles(count, size=2, thickness=1, stagger=0):
    """A size and places, for a square floor about the origin with its top at height 0."""
    steps = np.arange(count) - count // 2
    places = [
        ((i + stagger * (j % 2)) * size, -thickness / 2, j * size) for i in steps for j in steps
    ]
    return (size, thickness, size), places


class Site:
    """A paused world whose positions are given and read relative to `origin`.

    Nothing in it sleeps unless asked, since sleep would hide creep and jitter.
    """

    def __init__(self, client, name, origin, ground=None, sleeping=False, **options):
        self.origin = np.array(origin, float)
        self.world = client.create_world(
            name, ground, paused=True, terrain_origin=self.origin, sleeping=sleeping, **options
        )
        self.step = self.world.step

    def at(self, x, y, z):
        return self.origin + np.array([x, y, z])

    def spawn(self, position, model="car", **options):
        return self.world.spawn_vehicle(model, self.origin + position, **options)

    def stand(self, x, z, model="car", **options):
        return self.spawn((x, 0, z), model, on_ground=True, **options)

    def prop(self, shape, position, **options):
        return self.world.spawn(shape, self.origin + position, **options)

    def states(self, bodies):
        return [
            dataclasses.replace(s, position=jounce.Vec3(*(s.position - self.origin)))
            for s in self.world.states(bodies)
        ]

    def positions(self, bodies):
        return np.array([state.position for state in self.states(bodies)])

    def state(self, car):
        return self.states([car])[0]

    def follow(self, car, ticks, every=1):
        """Steps, and returns the car's state after each `every` ticks."""
        return [self.step(every) and self.state(car) for _ in range(ticks // every)]
