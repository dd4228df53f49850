"""Shapes and level meshes that the tests of several areas make."""

import numpy as np

import solids

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def sheet(height, width, length, cell=1.0, seed=1, shake=0.2):
    """A grid from the origin, with its inner vertices shaken and its faces turned at random."""
    random = np.random.default_rng(seed)
    columns, rows = round(width / cell) + 1, round(length / cell) + 1
    z, x = np.mgrid[0:rows, 0:columns] * float(cell)
    x[1:-1, 1:-1] += random.uniform(-shake, shake, (rows - 2, columns - 2)) * cell
    z[1:-1, 1:-1] += random.uniform(-shake, shake, (rows - 2, columns - 2)) * cell
    first = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    faces = np.vstack(
        [np.add(first, (0, columns, columns + 1)), np.add(first, (0, columns + 1, 1))]
    )
    flipped = random.random(len(faces)) < 0.5
    faces[flipped] = faces[flipped, ::-1]
    return np.column_stack([x.ravel(), (height(x, z) + 0 * x).ravel(), z.ravel()]), faces


def floor(width, length, cell=1.0):
    return sheet(lambda x, z: 0, width, length, cell)


def shape_of_kind(client, kind, size=1.0):
    return {
        "box": lambda: client.box(size),
        "sphere": lambda: client.sphere(size / 2),
        "capsule": lambda: client.capsule(size / 2, 2 * size),
        "mesh": lambda: client.voxelize(solids.box((1, 1, 1)), 32, scale=size),
    }[kind]()
