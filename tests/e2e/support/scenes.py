"""Terrain, rotations, and a paused world for a test that can stand anywhere."""

import dataclasses
import math

import numpy as np

import jounce

G = 9.81
TICK = 1 / 60

# The built-in car, as docs/build-a-game/vehicles.md gives it.
MASS = 1200
STIFFNESS = 36000
TRAVEL = 0.3
CENTER_OF_MASS = np.array([0, -0.35, 0])
HANGING_HEIGHT = 0.25 + TRAVEL + 0.35  # of the origin, with the wheels just touching
SAG = MASS * G / (4 * STIFFNESS)
RIDE_HEIGHT = HANGING_HEIGHT - SAG


def rotation_about(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(np.array(axis) / np.linalg.norm(axis) * math.sin(half)), math.cos(half))


def random_rotations(seed, count):
    rotations = np.random.default_rng(seed).normal(size=(count, 4))
    return rotations / np.linalg.norm(rotations, axis=1, keepdims=True)


def rotation_matrix(quaternion):
    x, y, z, w = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def uprightness(state):
    return rotation_matrix(state.orientation)[1, 1]


def terrain(height, width=64, length=64, cell=1.0, **options):
    """`height` is a function of x and z in metres."""
    z, x = np.mgrid[0 : round(length / cell) + 1, 0 : round(width / cell) + 1] * cell
    return jounce.Heightmap(height(x, z) + 0 * x, cell_size=cell, **options)


def flat(width=64, length=64, cell=1.0, **options):
    return terrain(lambda x, z: 0, width, length, cell, **options)


def hills(size=128):
    return terrain(lambda x, z: 3 * np.sin(x / 9) * np.cos(z / 11), size, size)


class Scene:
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
