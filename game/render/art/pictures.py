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

from game.kernels import Records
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
        rows, columns = (np.flatnonzero(canvas.any(axis)).tolist() or [0] for axis in (1, 0))
        left, top = columns[0] - 1, rows[0] - 1
        kept = canvas.take(np.arange(top, rows[-1] + 2), 0, mode="clip")
        return cls(kept.take(np.arange(left, columns[-1] + 2), 1, mode="clip"), size, left, top)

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
    straight = np.frombuffer(pygame.image.tobytes(surface, "BGRA"), np.uint32)
    alpha = straight >> 24
    weight = alpha + (alpha >> 7)
    red_blue = (straight & 0xFF00FF) * weight >> 8 & 0xFF00FF
    green = (straight & 0xFF00) * weight >> 8 & 0xFF00
    pixels: Pixels = (alpha << 24 | red_blue | green).reshape(surface.get_size()[::-1])
    return pixels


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
    halved = np.zeros_like(canvas[::2, ::2])
    for shift in (0, 8):
        channels = canvas >> shift & 0xFF00FF
        rows = channels[::2] + channels[1::2]
        halved |= ((rows[:, ::2] + rows[:, 1::2] + 0x20002) >> 2 & 0xFF00FF) << shift
    return halved
