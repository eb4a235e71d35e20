"""The lie of the land: a height that rolls with the seed, and the colour that each height has.

It is only a look. Nothing in the world or the simulation knows of it.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, inlined, kernel
from game.render.art.files import GROUND
from game.render.art.pictures import Pixels
from game.render.view.projection import Projection

SHIFT = 4
"""Heights are worked out at the corners of cells that are 1 << `SHIFT` pixels wide."""
HEIGHTS = 1 << 15
_REGIONS = np.array(
    [
        (19, 37, 45),  # the shallows, which are always at home
        (21, 41, 39),  # moss
        (31, 39, 32),  # heath
        (42, 35, 33),  # clay
        (39, 29, 42),  # heather
        (29, 29, 50),  # dusk
        (20, 32, 51),  # the deep
    ]
)
_TERRACES = 8 * len(_REGIONS)
_TERRACE_TILES = 22
"""A terrace is about so wide."""
_SWELLS = np.array([(2900, 50), (820, 19), (210, 7.5), (52, 3.0), (15, 0.7)])
"""The width of each size of hill in tiles, and its height in terraces."""


class Relief(NamedTuple):
    """A pixel blends the heights at its cell's corners, and looks its colour up in the ramp."""

    heights: Ints
    """[row, column], in entries of the ramp, which repeats."""
    ramp: Pixels
    left: int
    top: int
    """The first corner lies so far before the picture's, in pixels."""


def relief_of(seed: int | None, projection: Projection) -> Relief:
    """The rig has no seed, and is flat. Cells keep their places on the plane, so strips fit."""
    screen, size = projection.snapped().on_plane(), projection.tile_size
    left, top = (edge >> SHIFT << SHIFT for edge in screen[:2])
    heights = np.zeros(
        ((screen.bottom - top >> SHIFT) + 2, (screen.right - left >> SHIFT) + 2), int
    )
    if seed is not None:
        _survey(heights, left, top, size, seed % 2**31)
    ramp = _FLAT if seed is None else _ramp(round(3 * math.log2(size)))
    return Relief(heights, ramp, screen.left - left, screen.top - top)


def _packed(colours: np.ndarray) -> Pixels:
    return np.asarray(np.rint(colours) @ [1 << 16, 1 << 8, 1], np.uint32)


_FLAT = np.full(HEIGHTS, _packed(np.array(GROUND)))


@lru_cache(maxsize=48)
def _ramp(thirds: int) -> Pixels:
    """The zoom is in thirds of an octave. Terraces too narrow to draw give way to every fourth."""
    pixels, height = 2 ** (thirds / 3) * _TERRACE_TILES, np.arange(HEIGHTS) * _TERRACES / HEIGHTS
    stepped, light = height.copy(), np.zeros(HEIGHTS)
    for each, least in ((4, 3), (1, 14)):
        strength = min(max((pixels * each - least * each) / (2.5 * least * each), 0), 1)
        within = height / each % 1
        edge = np.minimum(within * pixels * each / 1.6, 1)
        stepped += 0.8 * strength * (height + each * (edge - within - 0.5) - stepped)
        rim = np.maximum(1 - np.abs(edge - 0.75) / 0.75, 0) * np.maximum(2 - within * pixels, 0)
        light += strength / each**0.5 * (2.2 * edge * (1 - within) ** 2 + np.minimum(rim, 1) - 0.8)
    places = np.arange(len(_REGIONS)) * _TERRACES / len(_REGIONS)
    hues = [np.interp(stepped, places, channel, period=_TERRACES) for channel in _REGIONS.T]
    return _packed(np.transpose(hues) + light[:, None] * (1.9, 2.4, 2.4))


@kernel
def _survey(heights: Ints, left: int, top: int, size: float, seed: int) -> None:
    """Hills fade out as they become narrower than a few cells."""
    for swell in range(len(_SWELLS)):
        width, key = _SWELLS[swell, 0] * size, seed + swell
        rise = _SWELLS[swell, 1] * min(width / (2 << SHIFT) - 1, 1.0) * HEIGHTS / _TERRACES
        cos, sin = (0.8, 0.6) if swell % 2 else (0.96, -0.28)
        home = _noise(0.4, 0.3, key)
        for row in range(heights.shape[0] if rise > 0 else 0):
            y = (top + (row << SHIFT)) / width
            for column in range(heights.shape[1]):
                x = (left + (column << SHIFT)) / width
                height = _noise(cos * x - sin * y + 0.4, sin * x + cos * y + 0.3, key)
                heights[row, column] += int(rise * (height - home))


@inlined
def _noise(x: float, y: float, seed: int) -> float:
    """It has a random slope at each whole point, so that its hills do not line up."""
    column, row = math.floor(x), math.floor(y)
    x, y = x - column, y - row
    east, south = x * x * (3 - 2 * x), y * y * (3 - 2 * y)
    upper = _slope(column, row, x, y, seed), _slope(column + 1, row, x - 1, y, seed)
    lower = _slope(column, row + 1, x, y - 1, seed), _slope(column + 1, row + 1, x - 1, y - 1, seed)
    first, last = upper[0] + (upper[1] - upper[0]) * east, lower[0] + (lower[1] - lower[0]) * east
    return first + (last - first) * south


@inlined
def _slope(column: int, row: int, x: float, y: float, seed: int) -> float:
    bits = (column * 0x2545F491 + row * 0x1B873593 + seed * 0x632BE5AB) & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    bits = (bits ^ bits >> 13) * 0x297A2D39 >> 12
    return (((bits & 0xFF) - 127.5) * x + ((bits >> 8 & 0xFF) - 127.5) * y) * (1 / 128)
