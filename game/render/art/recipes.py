"""How sprites are made: each is a few stamps, which are pictures moved, turned and tinted."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.kernels import Records
from game.render.art.tints import PLAIN, Tint

Transform = NDArray[np.float64]
"""[..., 3, 3], in tiles. `a @ b` does `b` first."""

STAMP = np.dtype(
    [
        ("picture", np.int64),
        *((name, np.float64) for name in ("xx", "xy", "dx", "yx", "yy", "dy")),
        ("keep", np.int64),
        ("wash", np.int64),
    ]
)
RECIPE = np.dtype(
    [
        ("first", np.int32),  # its stamps, in the order that they are drawn
        ("count", np.int32),
        ("width", np.int32),  # the tiles that it covers, from the corner by which it is placed
        ("height", np.int32),
        ("bleed", np.float32),  # how far it may reach beyond them
    ]
)

STAY: Transform = np.eye(3)
FLIP: Transform = np.diag([1.0, -1.0, 1.0])


def shift(dx: ArrayLike, dy: ArrayLike) -> Transform:
    return _transform(1, 0, dx, 0, 1, dy)


def turn(degrees: ArrayLike, scale: ArrayLike = 1) -> Transform:
    """Clockwise. Rounding makes quarter turns exact, and hides the last bit of a CPU's sine."""
    angle = np.radians(degrees)
    cos, sin = np.cos(angle).round(6) * scale, np.sin(angle).round(6) * scale
    return _transform(cos, -sin, 0, sin, cos, 0)


def in_tile(transform: Transform) -> Transform:
    """The same transform, applied about the centre of a one-tile picture."""
    return shift(0.5, 0.5) @ transform @ shift(-0.5, -0.5)


def stamp(
    picture: ArrayLike, transform: Transform = STAY, tint: Tint | ArrayLike = PLAIN
) -> Records:
    """One stamp for each transform. `picture` may be an array, and `tint` an array [..., 2]."""
    tints = np.asarray(tint, np.int64)
    stamps = np.empty(
        np.broadcast_shapes(np.shape(picture), transform.shape[:-2], tints.shape[:-1]), STAMP
    )
    stamps["picture"], stamps["keep"], stamps["wash"] = picture, tints[..., 0], tints[..., 1]
    for place, name in enumerate(("xx", "xy", "dx", "yx", "yy", "dy")):
        stamps[name] = transform[..., place // 3, place % 3]
    return stamps


def layered(*stamps: Records) -> Records:
    """[..., stamp]: sprites that each take one stamp from every argument, in that order."""
    return np.stack(np.broadcast_arrays(*stamps), axis=-1)


def _transform(*entries: ArrayLike) -> Transform:
    columns = np.broadcast_arrays(*entries, 0, 0, 1.0)
    return np.stack(columns, axis=-1).reshape(*columns[0].shape, 3, 3)
