"""Lays the ground on a picture's columns and rows, so that a back end only looks pixels up."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import Ints, Records, brief, inner
from game.render.art.files import COLOURS, GRID, GROUND
from game.render.art.map_tiles import SMALLEST, inks_at, tile_size_for, tiles_between
from game.render.art.patterns import pattern_tiles
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import ONE
from game.render.scene.ground import (
    BOLD_SHADE,
    GRID_FADES,
    GRID_SPACINGS,
    SHORE,
    TILE_SHADE,
    Ground,
    Inks,
    Tilemap,
)
from game.render.scene.relief import Relief, relief_of
from game.render.view.projection import Projection
from game.sim.snapshot import Presence

_SHADES = (
    np.rint(np.outer(np.arange(BOLD_SHADE + 1) / TILE_SHADE, np.subtract(GRID, GROUND)))
    @ [1 << 16, 1 << 8, 1]
).astype(np.uint32)
"""The light that a grid line adds, by its shade."""
FIELD_INKS = np.array([(0, 0, 0), *COLOURS, *COLOURS]) @ [1 << 32, 1 << 16, 1]
PATTERN_PITCH = 8
PULSE_FADING = 9
"""A pulse loses so many 1024ths of its light for each phase behind its head."""


class Axis(NamedTuple):
    starts: Ints
    """[cell]: its first pixel, held within the picture. One more entry ends the last."""
    cells: Ints
    parts: Ints
    """[pixel]: its cell or -1, and where it lies in that."""


class SampledShores(NamedTuple):
    cells: Inks
    columns: Axis
    rows: Axis
    """Their cells run from the middle of one of the map's to that of the next, in 256 parts."""
    shares: Ints
    """[whether it is paint, depth]: how much of the field's colour shows, out of 256."""
    patterns: Ints
    left: int
    top: int
    """The picture's corner on the plane, by which patterns are placed."""


class SampledPresence(NamedTuple):
    cells: Records
    columns: Axis
    rows: Axis
    """A pixel's part is its column or row in a tile."""
    tiles: Ints
    inks: Ints
    fade: int = 64
    """The tiles' shares count for so many 64ths."""
    look: tuple[int, int] = (SMALLEST, 0)
    """What `tiles_between` made the tiles from."""


class SampledGround(NamedTuple):
    relief: Relief
    shores: SampledShores
    maps: tuple[SampledPresence, SampledPresence]
    """The one that is fading, and the other over it."""
    grid_columns: Pixels
    grid_rows: Pixels


def sample_ground(projection: Projection, ground: Ground, surveys: bool = True) -> SampledGround:
    """Finds the cells and the grid's light for each column and each row of pixels."""
    zoom, x, y, width, height = projection
    grids = np.zeros(width, np.uint32), np.zeros(height, np.uint32)
    for offset, grid in zip((x, y), grids, strict=True) if ground.block_shade else ():
        _sample_grid(zoom, offset, ground.block_shade, grid)

    shores = ground.shores
    shares = _shares(round(projection.tile_size * shores.step), round(64 * ground.shore_opacity))
    patterns = _patterns(ground.patterned)
    corner = projection.snapped().on_plane()[:2]
    fading = _sample_map(projection, ground.fading, ground.fading_opacity)
    return SampledGround(
        relief_of(ground.seed, projection, surveys),
        SampledShores(shores.cells, *_axes(projection, shores, 0), shares, patterns, *corner),
        (fading, _sample_map(projection, ground.presence, ground.presence_opacity)),
        *grids,
    )


def _sample_map(projection: Projection, presence: Presence, opacity: float) -> SampledPresence:
    cells, area, step, _ = presence
    size, _ = look = tile_size_for(projection.tile_size * step if cells.size else 0)
    axes = _axes(projection, Tilemap(cells, area, step), size)
    return SampledPresence(
        cells, *axes, tiles_between(*look), inks_at(size), round(64 * opacity), look
    )


@lru_cache(maxsize=16)
def _bare_axis(pixels: int) -> Axis:
    return Axis(np.zeros(1, np.int64), np.full(pixels, -1, np.int64), np.zeros(pixels, np.int64))


def _axes(projection: Projection, tilemap: Tilemap, size: int) -> tuple[Axis, Axis]:
    """With no `size` of tile, they are those of shores."""
    zoom, x, y, width, height = projection
    (cells, area, step), axes = tilemap, []
    if not cells.size:
        return _bare_axis(width), _bare_axis(height)
    for offset, pixels, edge, count in zip(
        (x, y), (width, height), area[:2], cells.shape[1::-1], strict=True
    ):
        count, first = max(count - (not size), 0), edge * zoom + offset
        axes.append(Axis(np.empty(count + 1, np.int64), *np.empty((2, pixels), np.int64)))
        _sample_axis(first + (not size) * (step * zoom // 2), step * zoom, size, axes[-1])
    return axes[0], axes[1]


@cache
def _patterns(is_shown: bool) -> Ints:
    return pattern_tiles(PATTERN_PITCH) * is_shown


@lru_cache(maxsize=64)
def _shares(cell_pixels: int, sixty_fourths: int) -> Ints:
    """A field has a pale rim."""
    depth = np.arange(256)
    inland = (depth - SHORE) / 100 * max(cell_pixels, 1)
    inside, rim = np.clip(inland + 0.5, 0, 1), np.clip(1.3 - np.abs(inland - 0.6), 0, 1)
    shares = np.outer([0.17, 0.33], inside) + np.outer([0.14, 0.2], rim * inside)
    return np.rint(shares * 4 * sixty_fourths).astype(np.int64)


@brief
def _sample_axis(first: int, width: int, size: int, axis: Axis) -> None:
    """The first cell's edge and a cell's width are in parts of a pixel, of which `ONE` make one."""
    pixels, count = len(axis.cells), len(axis.starts) - 1
    axis.cells[:] = -1
    for cell in range(count + 1):
        axis.starts[cell] = min(max((first + cell * width) // ONE, 0), pixels)
    for cell in range(count):
        edge = first + cell * width
        for pixel in range(axis.starts[cell], axis.starts[cell + 1]):
            if size:
                part = min((pixel - edge // ONE) * size // max(width // ONE, 1), size)
            else:
                part = min(max((pixel * ONE + ONE - edge) * 256 // width, 0), 256)
            axis.cells[pixel], axis.parts[pixel] = cell, part


@brief
def _sample_grid(zoom: int, offset: int, block_shade: int, grid: Pixels) -> None:
    before = (-1 - offset) // zoom
    for pixel in range(len(grid)):
        tile = ((pixel + 1) * ONE - 1 - offset) // zoom
        grid[pixel], before = _SHADES[_grid_shade(before, tile, zoom / ONE, block_shade)], tile


@inner
def _grid_shade(before: int, tile: int, tile_size: float, block_shade: int) -> int:
    """The shade of the grid line between two tiles, which is the strongest grid's through it."""
    (faint, full), shade = GRID_FADES, 0.0
    for spacing in GRID_SPACINGS:
        if before // spacing == tile // spacing:
            break
        strength = min(max((tile_size * spacing - faint) / (full - faint), 0), 1)
        shade = max(shade, strength * (block_shade if spacing == BLOCK else TILE_SHADE))
    return round(shade)
