"""Draws a whole factory as one very large PNG file, a strip at a time, so that little is held."""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
import pygame

from game.catalog.kind import MINE
from game.errors import InputError
from game.render.pixels.vectors import ONE
from game.render.renderer import Renderer, RenderOptions
from game.render.software.back_end import SoftwareWindow
from game.render.target.back_end import Size
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.render.view.detail import MIDDLE_FROM
from game.sim.snapshot import Snapshot, View
from game.world.area import Area
from game.world.layout import Layout
from game.world.terrain import Terrain

SHORTEST, LONGEST = 256, 16_000
"""These limit a poster's longer side, in pixels."""
STRIP_ROWS = 256
_ZOOMS = 0.01, 128
_LEAST_MARGIN = 4
_UP = 2
"""This PNG filter stores each row's difference from the one above."""


class Poster(NamedTuple):
    pixels: Area
    """The part of the plane that it shows."""
    zoom: float
    floor: int

    @classmethod
    def of(cls, area: Area, floor: int, side: int) -> "Poster":
        """It is smaller than the side allows if the closest zoom shows the whole area."""
        area = area.grown(_LEAST_MARGIN + max(area.width, area.height) // 40)
        zoom = min(side / max(area.width, area.height), _ZOOMS[1])
        if zoom < _ZOOMS[0]:
            raise InputError(f"the factory is spread too far for a poster of {side:,} pixels")
        zoom = math.floor(zoom) if zoom >= MIDDLE_FROM else math.floor(zoom * ONE) / ONE
        left, top = (round(edge * zoom) for edge in area[:2])
        width, height = (round(tiles * zoom) for tiles in (area.width, area.height))
        return cls(Area(left, top, left + width, top + height), zoom, floor)

    def camera(self, pixels: Area) -> Camera:
        x, y = ((pixels[axis] + pixels[axis + 2]) / 2 / self.zoom for axis in (0, 1))
        return Camera((pixels.width, pixels.height), x, y, self.zoom, self.floor, math.inf)

    def write(
        self,
        file: BinaryIO,
        terrain: Terrain | None,
        gather: Callable[[View], Snapshot],
        window_of: Callable[[Size], Window] = SoftwareWindow.unseen,
    ) -> Iterator[float]:
        """Yields the share that is written after each strip. The world must stand still."""
        (left, top, right, bottom), width = self.pixels, self.pixels.width
        renderer = Renderer(terrain, RenderOptions(overdraw_cache=False, parallel=False))
        file.write(b"\x89PNG\r\n\x1a\n")
        _chunk(file, b"IHDR", struct.pack(">IIBBBBB", width, bottom - top, 8, 2, 0, 0, 0))
        packer, above = zlib.compressobj(3), np.zeros(3 * width, np.uint8)
        for row in range(top, bottom, STRIP_ROWS):
            camera = self.camera(Area(left, row, right, min(row + STRIP_ROWS, bottom)))
            strip = window_of(camera.size)
            renderer.draw(strip, camera, gather(renderer.view(camera)), finish=True)
            rows = _rows_of(strip.picture())
            filtered = np.full((len(rows), 1 + 3 * width), _UP, np.uint8)
            np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
            filtered[0, 1:], above = rows[0] - above, rows[-1]
            _chunk(file, b"IDAT", packer.compress(filtered.data))
            yield (row + len(rows) - top) / (bottom - top)
        _chunk(file, b"IDAT", packer.flush())
        _chunk(file, b"IEND", b"")


def built_area(layout: Layout, floor: int) -> Area:
    """The area of what stands on a floor's side of the ground, or else of everything."""
    in_sight = layout.where((layout.rows["floor"] == MINE) == (floor == MINE))
    return (in_sight if len(in_sight) else layout).area()


def _rows_of(strip: pygame.Surface) -> np.ndarray:
    """Numpy lets other threads run while it copies, as pygame does not."""
    channels, rows = pygame.surfarray.pixels3d(strip), np.empty((*strip.size[::-1], 3), np.uint8)
    for channel in range(3):
        rows[..., channel] = channels[..., channel].T
    return rows.reshape(len(rows), -1)


def _chunk(file: BinaryIO, kind: bytes, data: bytes) -> None:
    check = zlib.crc32(data, zlib.crc32(kind))
    file.writelines([len(data).to_bytes(4), kind, data, check.to_bytes(4)])
