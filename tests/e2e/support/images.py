"""PNG files of every kind, written by pypng, each with the channel 0 that it must be read as."""

import numpy as np
import png

KINDS = {
    f"{name}{depth}{'i' * interlace}": (planes, depth, interlace)
    for name, planes, depths in [
        ("grey", 1, (1, 2, 4, 8, 16)),
        ("greyalpha", 2, (8, 16)),
        ("rgb", 3, (8, 16)),
        ("rgba", 4, (8, 16)),
        ("palette", 0, (1, 2, 4, 8)),
    ]
    for depth in depths
    for interlace in (False, True)
}


def write_png(path, kind, columns=13, rows=7):
    """Returns channel 0 as fractions of the largest value, and the stored samples."""
    planes, depth, interlace = KINDS[kind]
    random = np.random.default_rng(depth + planes)
    stored = random.integers(0, 2**depth, (rows, columns, max(planes, 1)))
    options = {"greyscale": planes < 3, "alpha": planes in (2, 4)}
    fractions = stored[:, :, 0] / (2**depth - 1)
    if planes == 0:
        palette = random.integers(0, 256, (2**depth, 4))
        options = {"palette": [tuple(colour) for colour in palette.tolist()]}
        fractions = palette[stored[:, :, 0], 0] / 255
    writer = png.Writer(columns, rows, bitdepth=depth, interlace=interlace, gamma=0.45, **options)
    with path.open("wb") as file:
        writer.write(file, stored.reshape(rows, -1).tolist())
    return fractions, stored[:, :, 0]
