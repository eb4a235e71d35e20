"""Maps tiles to pixels in integers, so that the edge of the world is as exact as its centre."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, inlined
from game.render.pixels.vectors import ONE
from game.render.view.camera import Camera
from game.world.area import Area


class Projection(NamedTuple):
    """The tiles of column `t` begin at pixel `(t * zoom + x) // ONE` of a picture; rows likewise.

    The *plane* is the endless picture with x = y = 0. A projection whose x and y are whole pixels
    shows a part of it, and rectangles of the plane are `Area`s of pixels.
    """

    zoom: int
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def of(cls, camera: Camera, scale: float = 1.0) -> "Projection":
        zoom = round(camera.zoom * scale * ONE)
        width, height = (max(math.ceil(side * scale), 1) for side in camera.size)
        x, y = (
            round(side * scale * ONE / 2 - centre % 1 * zoom) - int(centre // 1) * zoom
            for side, centre in zip(camera.size, (camera.x, camera.y), strict=True)
        )
        return cls(zoom, x, y, width, height)

    @property
    def tile_size(self) -> float:
        return self.zoom / ONE

    def snapped(self) -> "Projection":
        """The nearest projection whose x and y are whole pixels."""
        return self._replace(x=(self.x + ONE // 2) & -ONE, y=(self.y + ONE // 2) & -ONE)

    def on_plane(self) -> Area:
        left, top = -self.x // ONE, -self.y // ONE
        return Area(left, top, left + self.width, top + self.height)

    def showing(self, pixels: Area) -> "Projection":
        """The projection of another rectangle of the plane."""
        x, y = -pixels.left * ONE, -pixels.top * ONE
        return Projection(self.zoom, x, y, pixels.width, pixels.height)

    def plane_of(self, tiles: Area) -> Area:
        return Area(*(edge * self.zoom // ONE for edge in tiles))

    def area(self) -> Area:
        """The tiles that begin in the picture or reach into it."""
        left, top = ((-offset) // self.zoom for offset in (self.x, self.y))
        right = (self.width * ONE - 1 - self.x) // self.zoom + 1
        return Area(left, top, right, (self.height * ONE - 1 - self.y) // self.zoom + 1)

    def columns(self) -> Ints:
        """The tile under each column of pixels."""
        return (np.arange(1, self.width + 1) * ONE - 1 - self.x) // self.zoom

    def rows(self) -> Ints:
        return (np.arange(1, self.height + 1) * ONE - 1 - self.y) // self.zoom


@inlined
def pixel_of(projection: Projection, x: int, y: int) -> tuple[int, int]:
    """The pixel at a tile's top left corner."""
    return (x * projection.zoom + projection.x) // ONE, (y * projection.zoom + projection.y) // ONE


def overlap(first: Area, second: Area) -> Area:
    """What two areas share. If they share nothing, the result has no width or no height."""
    left, top = max(first.left, second.left), max(first.top, second.top)
    right, bottom = min(first.right, second.right), min(first.bottom, second.bottom)
    return Area(left, top, max(left, right), max(top, bottom))


def in_steps(area: Area, step: int) -> Area:
    """The blocks of `step` × `step` that an area touches."""
    return Area(
        area.left // step, area.top // step, -(-area.right // step), -(-area.bottom // step)
    )


def blocks_of(area: Area, step: int) -> Iterator[tuple[int, int]]:
    """The column and row of each block of `step` × `step` that an area touches, row by row."""
    blocks = in_steps(area, step)
    return (
        (x, y) for y in range(blocks.top, blocks.bottom) for x in range(blocks.left, blocks.right)
    )
