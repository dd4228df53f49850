"""Meshes whose mass properties have formulas, as (vertices, triangles)."""

import numpy as np

_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def _split(quads):
    return np.array([t for a, b, c, d in quads for t in ((a, b, c), (a, c, d))])


def box(size, center=(0, 0, 0)):
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    return signs * np.array(size) / 2 + center, _split(_BOX_FACES)


def box_inertia(size):
    squares = np.square(size)
    return np.diag(np.prod(size) / 12 * (squares.sum() - squares))


def revolve(profile, around=48):
    """Turns a closed outline of (radius, y) about the Y axis."""
    angles = np.arange(around) * 2 * np.pi / around
    vertices = [(r * np.cos(a), y, r * np.sin(a)) for r, y in profile for a in angles]
    count = len(profile)

    def at(i, j):
        return i % count * around + j % around

    quads = [
        (at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1))
        for i in range(count)
        for j in range(around)
    ]
    return np.array(vertices), _split(quads)


def torus(major, minor, around=48):
    angles = np.arange(around) * 2 * np.pi / around
    return revolve([(major + minor * np.cos(a), minor * np.sin(a)) for a in angles], around)


def join(*meshes):
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    return (
        np.vstack([vertices for vertices, _ in meshes]),
        np.vstack([faces + start for (_, faces), start in zip(meshes, starts, strict=False)]),
    )


def inside_out(mesh):
    return mesh[0], mesh[1][:, ::-1]


def bowl(radius, thickness):
    """The lower half of a hollow ball."""
    angles = np.linspace(0, np.pi / 2, 13)
    arc = np.column_stack([np.sin(angles), -np.cos(angles)])
    return revolve([*(arc * radius), *(arc[::-1] * (radius - thickness))])


def l_shape(length, width):
    """Two bars along +X and +Y, which share the cube at the origin."""
    shift = (length - width) / 2
    return join(
        box((length, width, width), (shift, 0, 0)), box((width, length, width), (0, shift, 0))
    )


def humanoid():
    """Lopsided, and with its origin at the feet."""
    return join(
        box((0.15, 0.9, 0.15), (0.12, 0.45, 0)),
        box((0.15, 0.9, 0.15), (-0.12, 0.45, 0)),
        box((0.45, 0.65, 0.25), (0, 1.2, 0)),
        box((0.2, 0.3, 0.22), (0, 1.65, 0.02)),
        box((0.7, 0.1, 0.1), (0.5, 1.45, 0)),
        box((0.1, 0.1, 0.7), (-0.25, 1.4, 0.3)),
    )
