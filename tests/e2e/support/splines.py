"""Points for tracks."""

import numpy as np


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def circle(radius, count, plane="xz", center=(0, 0, 0)):
    angles = np.arange(count) * 2 * np.pi / count
    points = np.zeros((count, 3))
    points[:, "xyz".index(plane[0])] = radius * np.cos(angles)
    points[:, "xyz".index(plane[1])] = radius * np.sin(angles)
    return points + center
