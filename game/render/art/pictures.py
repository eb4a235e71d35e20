"""Pictures, from which the atlas makes its sprites.

A picture is drawn once at the closest zoom and halved again and again. While the zoom moves,
sprites are resampled from this ladder. When it rests, the picture is drawn again at that very size.
"""

import io
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.kernels import Records, brief
from game.render.art.files import UNITS
from game.render.art.tints import Colour

Pixels = NDArray[np.uint32]
"""Premultiplied 0xAARRGGBB, by row and column."""

RUNGS = 6
SHADOW_MARGIN = 0.25
"""How far a shadow's picture reaches beyond what casts it, in tiles."""
_SHADOW_SIZE = 32

RASTER = np.dtype(
    [
        ("address", np.int64),
        ("size", np.int32),  # pixels a tile, or 0 for no raster
        ("left", np.int32),  # where its first pixel lies on the canvas
        ("top", np.int32),
        ("width", np.int32),
        ("height", np.int32),
    ],
    align=True,
)


class Raster(NamedTuple):
    """What shows of a picture at one size, with one more pixel all round to interpolate with."""

    pixels: Pixels
    size: int
    left: int
    top: int

    @classmethod
    def of(cls, canvas: Pixels, size: int) -> "Raster":
        """Art that runs to the canvas's edge is continued past it, so that tiles join."""
        canvas = np.ascontiguousarray(canvas)
        left, top, right, bottom = _showing(canvas)
        kept = np.empty((bottom - top + 2, right - left + 2), np.uint32)
        _crop(canvas, left - 1, top - 1, kept)
        return cls(kept, size, left - 1, top - 1)

    def record(self) -> tuple[int, ...]:
        """The fields of a `RASTER`. The address in them is valid while this object lives."""
        return self.pixels.ctypes.data, self.size, self.left, self.top, *self.pixels.shape[::-1]


class Picture:
    def __init__(self, canvas: Pixels, size: int, draw: Callable[[int], Pixels] | None = None):
        """`draw` gives the canvas at any size. A blurred picture can do without it."""
        self.draw = draw
        self.ladder = [Raster.of(canvas, size)]
        while size > UNITS >> RUNGS - 1:
            canvas, size = _halved(canvas), size // 2
            self.ladder.append(Raster.of(canvas, size))
        self.records: Records = np.zeros(RUNGS, RASTER)
        self.records[: len(self.ladder)] = [raster.record() for raster in self.ladder]

    def mean_colour(self, gain: float) -> Colour:
        blue, green, red, alpha = (
            self.ladder[2].pixels[..., None].view(np.uint8).sum((0, 1)).tolist()
        )
        red, green, blue = (
            min(round(255 * gain * c / max(alpha, 1)), 255) for c in (red, green, blue)
        )
        return red, green, blue

    @classmethod
    def drawn(cls, draw: Callable[[int], Pixels]) -> "Picture":
        return cls(draw(UNITS), UNITS, draw)

    @classmethod
    def of_svg(cls, svg: bytes, tiles: tuple[int, int] = (1, 1)) -> "Picture":
        return cls.drawn(lambda size: pixels_of(load_svg(svg, (tiles[0] * size, tiles[1] * size))))


def load_svg(svg: bytes, size: tuple[int, int]) -> pygame.Surface:
    """The loader may round a size up by one pixel, which is cut off."""
    image = pygame.image.load_sized_svg(io.BytesIO(svg), size)
    return image.subsurface(image.get_rect().clip((0, 0), size))


def pixels_of(surface: pygame.Surface) -> Pixels:
    pixels = np.empty(surface.size[::-1], np.uint32)
    _premultiply(np.frombuffer(pygame.image.tobytes(surface, "BGRA"), np.uint32), pixels.ravel())
    return pixels


@brief
def _premultiply(straight: Pixels, pixels: Pixels) -> None:
    for i in range(len(pixels)):
        alpha = straight[i] >> 24
        weight = alpha + (alpha >> 7)
        red_blue = (straight[i] & 0xFF00FF) * weight >> 8 & 0xFF00FF
        pixels[i] = alpha << 24 | red_blue | (straight[i] & 0xFF00) * weight >> 8 & 0xFF00


def shadow_of(casters: list[Picture], tiles: tuple[int, int]) -> Picture:
    """The pictures' silhouette, black and blurred, on a canvas wider by `SHADOW_MARGIN`."""
    margin = round(SHADOW_MARGIN * _SHADOW_SIZE)
    cover = np.zeros([side * _SHADOW_SIZE + 2 * margin for side in tiles[::-1]], np.uint32)
    for caster in casters:
        raster = next(raster for raster in caster.ladder if raster.size == _SHADOW_SIZE)
        alpha = raster.pixels[1:-1, 1:-1] >> 24
        top, left = raster.top + 1 + margin, raster.left + 1 + margin
        window = cover[top : top + alpha.shape[0], left : left + alpha.shape[1]]
        np.maximum(window, alpha, out=window)
    for axis in (0, 1):
        for _ in range(2):
            cover = np.sum([np.roll(cover, by, axis) for by in range(-2, 3)], 0, np.uint32)
    return Picture((cover // 5**4 << 24).astype(np.uint32), _SHADOW_SIZE)


def _halved(canvas: Pixels) -> Pixels:
    halved = np.empty((canvas.shape[0] // 2, canvas.shape[1] // 2), np.uint32)
    _halve(np.ascontiguousarray(canvas), halved)
    return halved


@brief
def _halve(canvas: Pixels, halved: Pixels) -> None:
    for y in range(len(halved)):
        upper, lower, line = canvas[2 * y], canvas[2 * y + 1], halved[y]
        for x in range(len(line)):
            ends = middles = 0x20002
            for pixel in (upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]):
                ends, middles = ends + (pixel & 0xFF00FF), middles + (pixel >> 8 & 0xFF00FF)
            line[x] = ends >> 2 & 0xFF00FF | middles << 6 & 0xFF00FF00


@brief
def _showing(canvas: Pixels) -> tuple[int, int, int, int]:
    """The box round all that is not clear. A clear canvas has its first pixel."""
    (top, left), right, bottom = canvas.shape, 0, 0
    for y in range(len(canvas)):
        line, first, stop = canvas[y], 0, canvas.shape[1]
        while first < stop and not line[first]:
            first += 1
        while stop > max(first, right) and not line[stop - 1]:
            stop -= 1
        if first < len(line):
            left, top, right, bottom = min(left, first), min(top, y), max(right, stop), y + 1
    return (left, top, right, bottom) if bottom else (0, 0, 1, 1)


@brief
def _crop(canvas: Pixels, left: int, top: int, kept: Pixels) -> None:
    for y in range(len(kept)):
        line = canvas[min(max(top + y, 0), len(canvas) - 1)]
        for x in range(kept.shape[1]):
            kept[y, x] = line[min(max(left + x, 0), len(line) - 1)]
