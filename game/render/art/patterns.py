"""Patterns that tell colours apart without hue.

Red is level lines, green is upright lines and blue is dots. A mixed colour has the patterns of its
primaries, so yellow is a grid. They lie on whole pixels and never turn with what they cover, which
keeps them sharp and unmistakable when small.
"""

from functools import cache, lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray

from game.render.art.files import COLOURS, OUTLINE, UNITS
from game.render.art.pictures import Picture, Pixels, load_svg, pixels_of
from game.render.art.tints import Colour

LEAST_PITCH = 4
"""A pattern repeats after at least this many pixels: a line, a dot, and a gap beside each."""
INK = 0.74
"""The share of its light that a colour loses under a pattern."""
_SEAL = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">'
    '<circle cx="64" cy="64" r="23" fill="#{}" stroke="#{}" stroke-width="4"/></svg>'
)
_LAKE_PITCH, _LAKE_INK = UNITS // 4, 120

shown = False
"""Whether the player has patterns on. Whatever caches pictures must notice when this changes."""


def primaries(colour: int) -> Colour:
    """Each channel is full if a colour, given by its number, has that primary in it."""
    return 255 * (colour & 1), 255 * (colour >> 1 & 1), 255 * (colour >> 2 & 1)


def ink_over(image: pygame.Surface, key: pygame.Surface, pitch: float) -> None:
    """`key` is as large as the image, and painted with the `primaries` that each pixel has."""
    cover = (
        pygame.surfarray.array3d(key) * _pattern_masks(image.size, max(round(pitch), LEAST_PITCH))
    ).max(axis=2) / 255
    pixels = pygame.surfarray.pixels3d(image)
    pixels[:] = pixels * (1 - INK * cover[..., None])


@cache
def pattern_tiles(pitch: int) -> NDArray[np.int64]:
    """[colour, row, column]: how much a pattern covers of each pixel, out of 256."""
    masks = _pattern_masks((pitch, pitch), pitch)
    return np.array([(masks * primaries(c)).max(axis=2).T for c in range(len(COLOURS))], np.int64)


@cache
def seal_picture(colour: int) -> Picture:
    """A patterned disc of paint, since the stream in a pipe is too thin for a pattern."""

    def disc(size: int, fill: Colour, edge: Colour) -> pygame.Surface:
        return load_svg(_SEAL.format(bytes(fill).hex(), bytes(edge).hex()).encode(), (size, size))

    def draw(size: int) -> Pixels:
        image = disc(size, COLOURS[colour], OUTLINE)
        ink_over(image, disc(size, primaries(colour), (0, 0, 0)), size / 11)
        return pixels_of(image)

    return Picture.drawn(draw)


@cache
def lake_picture(colour: int) -> Picture:
    """The pattern alone, for one tile of a paint field. It joins up with the next tile's."""
    cover = (_pattern_masks((UNITS, UNITS), _LAKE_PITCH) * primaries(colour)).max(axis=2) / 255
    return Picture((cover.T * _LAKE_INK).astype(np.uint32) << 24, UNITS)


@lru_cache(maxsize=16)
def _pattern_masks(size: tuple[int, int], pitch: int) -> NDArray[np.float32]:
    """[x, y, primary]: how much of each pixel its pattern covers. Lines cross at the centre."""
    thick = max(round(pitch / 4.5), 1)
    xs, ys = ((np.arange(side) - (side - thick) // 2) % pitch for side in size)
    x, y = np.meshgrid(xs, ys, indexing="ij")
    middle = (pitch + thick - 1) / 2
    dots = (pitch * 0.21 + 0.5 - np.hypot(x - middle, y - middle)).clip(0, 1)
    return np.stack([y < thick, x < thick, dots], axis=2).astype(np.float32)
