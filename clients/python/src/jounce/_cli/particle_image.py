"""Draws a shape's particles and its centre of mass, seen along each axis."""

import numpy as np

from jounce._types.shape import Shape

_SIDE = 420
_MARGIN = 30
# A title, and the directions that point right, up and towards the viewer.
_VIEWS = (
    ("from +Z", ((1, 0, 0), (0, 1, 0), (0, 0, 1))),
    ("from +X", ((0, 0, -1), (0, 1, 0), (1, 0, 0))),
    ("from +Y", ((1, 0, 0), (0, 0, -1), (0, 1, 0))),
)


def draw_particles(shape: Shape, path: str) -> None:
    try:
        from PIL import Image, ImageDraw
    except ImportError as missing:
        raise ImportError("a picture needs the package's `image` extra") from missing

    image = Image.new("RGB", (len(_VIEWS) * _SIDE, _SIDE), "white")
    draw = ImageDraw.Draw(image)
    low, high = np.array(shape.bounds)
    points = (np.vstack([shape.particles, shape.center_of_mass]) - (low + high) / 2) / max(
        high - low
    )
    for number, (title, axes) in enumerate(_VIEWS):
        projected = points @ np.transpose(axes)
        projected[:, :2] = projected[:, :2] * (1, -1) * (_SIDE - 2 * _MARGIN) + _SIDE / 2
        projected[:, 0] += number * _SIDE
        for x, y, nearness in sorted(projected[:-1].tolist(), key=lambda point: point[2]):
            brightness = round(100 - 180 * nearness)
            draw.ellipse((x - 2.5, y - 2.5, x + 2.5, y + 2.5), (brightness, brightness + 30, 230))
        x, y, _ = projected[-1]
        draw.line((x - 9, y, x + 9, y), "red", 3)
        draw.line((x, y - 9, x, y + 9), "red", 3)
        draw.text((number * _SIDE + 8, 6), title, "black")
    try:
        image.save(path)
    except OSError as problem:
        raise ValueError(f"cannot write {path}: {problem.strerror}") from None
