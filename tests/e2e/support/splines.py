"""Tracks evaluated by brute force, from the definitions in docs/fields.md."""

import numpy as np


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def circle(radius, count, plane="xz", center=(0, 0, 0)):
    angles = np.arange(count) * 2 * np.pi / count
    points = np.zeros((count, 3))
    points[:, "xyz".index(plane[0])] = radius * np.cos(angles)
    points[:, "xyz".index(plane[1])] = radius * np.sin(angles)
    return points + center


def circle_tangent(before, point, after):
    """At the middle one of three points, of the circle or line through them."""
    first, second = before - point, after - point
    normal = np.cross(first, second)
    if np.linalg.norm(normal) < 1e-9:
        return unit(second)
    center = np.linalg.solve([first, second, normal], [first @ first / 2, second @ second / 2, 0])
    tangent = unit(np.cross(normal, center))
    return tangent * np.sign(tangent @ (unit(second) - unit(first)))


def curve(points, closed, each=400):
    """Dense points of the spline, as Bezier curves."""
    points = np.array(points, float)
    count = len(points)
    inner = range(count) if closed else range(1, count - 1)
    tangents = {i: circle_tangent(points[i - 1], points[i], points[(i + 1) % count]) for i in inner}
    for end, other in [] if closed else [(0, 1), (count - 1, count - 2)]:
        chord = unit(points[max(end, other)] - points[min(end, other)])
        tangents[end] = 2 * (chord @ tangents[other]) * chord - tangents[other]
    t = np.linspace(0, 1, each, endpoint=False)[:, None]
    dense = []
    for i in range(count - (not closed)):
        start, end = points[i], points[(i + 1) % count]
        handles = []
        for tangent in tangents[i], tangents[(i + 1) % count]:
            half_angle = np.arccos(min(tangent @ unit(end - start), 1)) / 2
            handles.append(tangent * np.linalg.norm(end - start) / 3 / np.cos(half_angle) ** 2)
        dense.append(
            (1 - t) ** 3 * start
            + 3 * t * (1 - t) ** 2 * (start + handles[0])
            + 3 * t**2 * (1 - t) * (end - handles[1])
            + t**3 * end
        )
    return np.vstack([*dense, points[0 if closed else -1]])


def nearest_on(dense, places):
    """The nearest point of a dense curve to each place, and the tangent there."""
    spans = np.diff(dense, axis=0)
    feet, tangents = [], []
    for place in places:
        t = np.clip(((place - dense[:-1]) * spans).sum(axis=1) / np.square(spans).sum(axis=1), 0, 1)
        candidates = dense[:-1] + spans * t[:, None]
        best = np.linalg.norm(candidates - place, axis=1).argmin()
        feet.append(candidates[best])
        tangents.append(spans[best])
    return np.array(feet), unit(np.array(tangents))


def fork(side):
    """A straight trunk along +Z that bends away to one side at z = 100, and runs on."""
    return [
        (0, 0, 0),
        (0, 0, 50),
        (0, 0, 100),
        (side * 6, 0, 150),
        (side * 22, 0, 200),
        (side * 45, 0, 250),
        (side * 70, 0, 300),
    ]
