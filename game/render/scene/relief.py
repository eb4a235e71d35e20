"""The lie of the land: a height that rolls with the seed, and the colour that each height has.

It is only a look. Nothing in the world or the simulation knows of it.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, brief, inlined, kernel
from game.render.art.files import GROUND
from game.render.art.pictures import Pixels
from game.render.scene.octaves import Octave
from game.render.view.projection import Projection

_Slope = tuple[float, float]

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
_TURNS = (0.96, -0.28), (0.8, 0.6)
"""The cosine and sine by which the noise is turned, for even and odd sizes."""
HOME = 0.4, 0.3
"""The world's origin lies here in each size's noise, whose height there is taken away."""


class Relief(NamedTuple):
    """A pixel blends the heights at its cell's corners, and looks its colour up in the ramp."""

    heights: Ints
    """[row, column], in entries of the ramp, which repeats."""
    ramp: Pixels
    left: int
    top: int
    """The first corner lies so far before the picture's, in pixels."""


def relief_of(seed: int | None, projection: Projection, surveys: bool = True) -> Relief:
    """The rig has no seed, and is flat. Cells keep their places on the plane, so strips fit.

    A back end that adds up `swells_of` by itself needs no survey.
    """
    screen, size = projection.snapped().on_plane(), projection.tile_size
    left, top = (edge >> SHIFT << SHIFT for edge in screen[:2])
    heights = np.zeros(
        ((screen.bottom - top >> SHIFT) + 2, (screen.right - left >> SHIFT) + 2), int
    )
    if seed is not None and surveys:
        _survey(heights, left, top, size, seed % 2**31)
    ramp = _FLAT if seed is None else _ramp(round(3 * math.log2(size)))
    return Relief(heights, ramp, screen.left - left, screen.top - top)


def swells_of(seed: int | None, projection: Projection) -> list[Octave]:
    """The noise that `_survey` adds up."""
    screen, side, swells = projection.snapped().on_plane(), 1 << SHIFT, []
    corner = complex(screen.left & -side, screen.top & -side)
    for swell, (tiles, terraces) in enumerate(_SWELLS.tolist()):
        width = tiles * projection.tile_size
        rise = terraces * min(width / (2 * side) - 1, 1.0) * HEIGHTS / _TERRACES
        if seed is not None and rise > 0:
            turn = complex(*_TURNS[swell % 2]) / width
            first, step = corner * turn + complex(*HOME), side * turn
            swells.append(Octave.of(first, step, step * 1j, rise, seed % 2**31 + swell))
    return swells


_FLAT = np.full(HEIGHTS, np.dot(GROUND, [1 << 16, 1 << 8, 1]), np.uint32)


@lru_cache(maxsize=48)
def _ramp(thirds: int) -> Pixels:
    """The zoom is in thirds of an octave."""
    ramp = np.empty(HEIGHTS, np.uint32)
    _colour(2 ** (thirds / 3) * _TERRACE_TILES, ramp)
    return ramp


@brief
def _colour(pixels: float, ramp: Pixels) -> None:
    """A terrace is so many pixels wide. Those too narrow to draw give way to every fourth."""
    # From afar only the widest hills are left, whose terraces are wider.
    widened = max(pixels, min(2.3 * pixels, 16.0))
    for entry in range(HEIGHTS):
        height = entry * _TERRACES / HEIGHTS
        stepped, light = _terraced(height, height, 0.0, widened, 4.0, 3.0)
        stepped, light = _terraced(height, stepped, light, pixels, 1.0, 14.0)
        place, colour = stepped * len(_REGIONS) / _TERRACES + len(_REGIONS), 0
        region = np.uint32(place)
        low, high = _REGIONS[region % len(_REGIONS)], _REGIONS[(region + 1) % len(_REGIONS)]
        for channel in range(3):
            hue = low[channel] + (high[channel] - low[channel]) * (place - region)
            colour = colour << 8 | int(np.rint(hue + light * (2.4 if channel else 1.9)))
        ramp[entry] = colour


@inlined
def _terraced(
    height: float, stepped: float, light: float, pixels: float, each: float, least: float
) -> tuple[float, float]:
    """Cut a step at every `each` terraces, if one is more than `least` pixels wide."""
    strength = min(max((pixels * each - least * each) / (2.5 * least * each), 0.0), 1.0)
    within = height / each - np.floor(height / each)
    edge = min(within * (pixels * each / 1.6), 1.0)
    stepped += 0.8 * strength * (height + each * (edge - within - 0.5) - stepped)
    rim = max(1 - abs(edge - 0.75) * (1 / 0.75), 0.0) * max(2 - within * pixels, 0.0)
    lit = 2.2 * edge * (1 - within) ** 2 + min(rim, 1.0) - 0.8
    return stepped, light + strength / math.sqrt(each) * lit


@kernel
def _survey(heights: Ints, left: int, top: int, size: float, seed: int) -> None:
    """Hills fade out as they become narrower than a few cells."""
    for swell in range(len(_SWELLS)):
        width, key = _SWELLS[swell, 0] * size, seed + swell
        rise = _SWELLS[swell, 1] * min(width / (2 << SHIFT) - 1, 1.0) * HEIGHTS / _TERRACES
        cos, sin = _TURNS[swell % 2]
        home = _noise(HOME[0], HOME[1], _slopes(0, 0, key))
        for row in range(heights.shape[0] if rise > 0 else 0):
            y, line = (top + (row << SHIFT)) / width, heights[row]
            square, slopes = (0.0, 0.0), _slopes(0, 0, key)
            for column in range(len(line)):
                x = (left + (column << SHIFT)) / width
                u, v = cos * x - sin * y + HOME[0], sin * x + cos * y + HOME[1]
                # Most corners lie in the same square of the noise as the one before.
                if (np.floor(u), np.floor(v)) != square:
                    square = np.floor(u), np.floor(v)
                    slopes = _slopes(int(square[0]), int(square[1]), key)
                line[column] += int(rise * (_noise(u - square[0], v - square[1], slopes) - home))


@inlined
def _noise(x: float, y: float, slopes: tuple[_Slope, _Slope, _Slope, _Slope]) -> float:
    """It has a random slope at each corner of a square, so that its hills do not line up."""
    (a, b, c, d), east, south = slopes, x * x * (3 - 2 * x), y * y * (3 - 2 * y)
    upper = a[0] * x + a[1] * y, b[0] * (x - 1) + b[1] * y
    lower = c[0] * x + c[1] * (y - 1), d[0] * (x - 1) + d[1] * (y - 1)
    first, last = upper[0] + (upper[1] - upper[0]) * east, lower[0] + (lower[1] - lower[0]) * east
    return first + (last - first) * south


@inlined
def _slopes(column: int, row: int, seed: int) -> tuple[_Slope, _Slope, _Slope, _Slope]:
    upper = _slope(column, row, seed), _slope(column + 1, row, seed)
    return upper[0], upper[1], _slope(column, row + 1, seed), _slope(column + 1, row + 1, seed)


@inlined
def _slope(column: int, row: int, seed: int) -> _Slope:
    bits = (column * 0x2545F491 + row * 0x1B873593 + seed * 0x632BE5AB) & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    bits = (bits ^ bits >> 13) * 0x297A2D39 >> 12
    return ((bits & 0xFF) - 127.5) / 128, ((bits >> 8 & 0xFF) - 127.5) / 128
