"""Paints the ground into rows of pixels: its relief, the grid, the shores and the presence map."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import Ints, Records, inlined, inner, kernel
from game.render.art.files import COLOURS, GRID, GROUND
from game.render.art.map_tiles import BODY, CORE, LARGEST, PHASE, inks_at, tiles_at
from game.render.art.patterns import pattern_tiles
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import ONE
from game.render.scene.draw_list import PULSING
from game.render.scene.ground import (
    BOLD_SHADE,
    GRID_FADES,
    GRID_SPACINGS,
    NO_PRESENCE,
    NO_SHORES,
    PAINT_INK,
    SHAPE_INK,
    SHORE,
    TILE_SHADE,
    Ground,
    Inks,
    Tilemap,
)
from game.render.scene.relief import HEIGHTS, SHIFT, Relief, relief_of
from game.render.view.projection import Projection
from game.sim.snapshot import NO_COLOUR, PULSE_PHASES, Figure, Motion

_SHADES = (
    np.rint(np.outer(np.arange(BOLD_SHADE + 1) / TILE_SHADE, np.subtract(GRID, GROUND)))
    @ [1 << 16, 1 << 8, 1]
).astype(np.uint32)
"""The light that a grid line adds, by its shade."""
_FIELD_INKS = np.array([(0, 0, 0), *COLOURS, *COLOURS]) @ [1 << 32, 1 << 16, 1]
_PITCH = 8
_FADING = 9
"""A pulse loses so many 1024ths of its light for each phase behind its head."""


class _Axis(NamedTuple):
    starts: Ints
    """[cell]: its first pixel, held within the picture. One more entry ends the last."""
    cells: Ints
    parts: Ints
    """[pixel]: its cell or -1, and where it lies in that."""


class _Shores(NamedTuple):
    cells: Inks
    columns: _Axis
    rows: _Axis
    """Their cells run from the middle of one of the map's to that of the next, in 256 parts."""
    shares: Ints
    """[whether it is paint, depth]: how much of the field's colour shows, out of 256."""
    patterns: Ints
    left: int
    top: int
    """The picture's corner on the plane, by which patterns are placed."""


class _Presence(NamedTuple):
    cells: Records
    columns: _Axis
    rows: _Axis
    """A pixel's part is its column or row in a tile."""
    tiles: Ints
    inks: Ints


class SampledGround(NamedTuple):
    relief: Relief
    shores: _Shores
    presence: _Presence
    grid_columns: Pixels
    grid_rows: Pixels


def sample_ground(projection: Projection, ground: Ground) -> SampledGround:
    """Finds the cells and the grid's light for each column and each row of pixels."""
    zoom, x, y, width, height = projection
    grids = np.zeros(width, np.uint32), np.zeros(height, np.uint32)
    for offset, grid in zip((x, y), grids, strict=True) if ground.block_shade else ():
        _sample_grid(zoom, offset, ground.block_shade, grid)

    shores, presence = ground.shores, Tilemap(*ground.presence[:3])
    shares = _shares(round(projection.tile_size * shores.step), round(64 * ground.shore_opacity))
    patterns = pattern_tiles(_PITCH) * ground.patterned
    corner = projection.snapped().on_plane()[:2]
    size = min(max(zoom * presence.step // ONE, 1), LARGEST) if presence.cells.size else 1
    tiles = tiles_at(size)
    if presence.cells.size and ground.presence_opacity < 1:
        fade = round(64 * ground.presence_opacity)
        tiles = tiles * np.array([fade, fade, 64], np.int16) >> 6
    return SampledGround(
        ground.relief,
        _Shores(shores.cells, *_axes(projection, shores, 0), shares, patterns, *corner),
        _Presence(presence.cells, *_axes(projection, presence, size), tiles, inks_at(size)),
        *grids,
    )


def _axes(projection: Projection, tilemap: Tilemap, size: int) -> tuple[_Axis, _Axis]:
    """With no `size` of tile, they are those of shores."""
    zoom, x, y, width, height = projection
    (cells, area, step), axes = tilemap, []
    for offset, pixels, edge, count in zip(
        (x, y), (width, height), area[:2], cells.shape[1::-1], strict=True
    ):
        count, first = max(count - (not size), 0), edge * zoom + offset
        axes.append(_Axis(np.empty(count + 1, np.int64), *np.empty((2, pixels), np.int64)))
        _sample_axis(first + (not size) * (step * zoom // 2), step * zoom, size, axes[-1])
    return axes[0], axes[1]


@lru_cache(maxsize=64)
def _shares(cell_pixels: int, sixty_fourths: int) -> Ints:
    """A field has a pale rim."""
    depth = np.arange(256)
    inland = (depth - SHORE) / 100 * max(cell_pixels, 1)
    inside, rim = np.clip(inland + 0.5, 0, 1), np.clip(1.3 - np.abs(inland - 0.6), 0, 1)
    shares = np.outer([0.17, 0.33], inside) + np.outer([0.14, 0.2], rim * inside)
    return np.rint(shares * 4 * sixty_fourths).astype(np.int64)


@kernel
def _sample_axis(first: int, width: int, size: int, axis: _Axis) -> None:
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


@kernel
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


@lru_cache(maxsize=1)
def no_ground() -> SampledGround:
    """It stands in where a picture has a canvas behind it."""
    nowhere = Projection(ONE, 0, 0, 0, 0)
    return sample_ground(
        nowhere, Ground(relief_of(None, nowhere), NO_SHORES, 0, NO_PRESENCE, 0, 0, False)
    )


@inner
def paint_ground(
    ground: SampledGround, top: int, rows: int, band: Pixels, at: int, pitch: int
) -> None:
    columns = ground.grid_columns
    for y in range(top, top + rows):
        line, grid = band[at : at + len(columns)], ground.grid_rows[y]
        _paint_relief(ground.relief, y, line)
        for x in range(len(columns)):
            line[x] += max(columns[x], grid)
        if ground.shores.rows.cells[y] >= 0:
            _paint_shores(ground.shores, y, line)
        if ground.presence.rows.cells[y] >= 0:
            _paint_presence(ground.presence, y, line)
        at += pitch


@inlined
def pulse(band: Pixels, count: int, beat: int) -> None:
    """Every pixel takes the same steps, so that the compiler can take eight at a time."""
    word = np.uint32
    for at in range(count):
        pixel = band[at]
        phase = word(word(pixel >> word(24)) - word(PULSING))
        behind = word(word(word(beat) - phase) & word(PULSE_PHASES - 1))
        gain = word(word(256) - word(word(behind * word(_FADING)) >> word(2)))
        ends = word(word(word(pixel & word(0xFF00FF)) * gain) >> word(8)) & word(0xFF00FF)
        green = word(word(word(pixel & word(0xFF00)) * gain) >> word(8)) & word(0xFF00)
        chosen = word(-np.int32(phase < word(PULSE_PHASES)))
        band[at] = pixel ^ word(word(pixel ^ ends ^ green ^ word(1 << 24)) & chosen)


@inlined
def _paint_relief(relief: Relief, y: int, line: Pixels) -> None:
    heights, ramp, side = relief.heights, relief.ramp, 1 << SHIFT
    row, part = y + relief.top >> SHIFT, y + relief.top & side - 1
    last = heights[row, 0] * (side - part) + heights[row + 1, 0] * part
    for column in range(1, heights.shape[1]):
        first, last = last, heights[row, column] * (side - part) + heights[row + 1, column] * part
        left, rise = (column - 1 << SHIFT) - relief.left, last - first
        height = (first << SHIFT) + rise * max(-left, 0)
        if left >= 0 and left + side <= len(line):
            for x in range(side):
                line[np.uint64(left + x)] = ramp[np.uint64(height >> 2 * SHIFT & HEIGHTS - 1)]
                height += rise
            continue
        for x in range(max(left, 0), min(left + side, len(line))):
            line[x], height = ramp[height >> 2 * SHIFT & HEIGHTS - 1], height + rise


@inlined
def _paint_shores(shores: _Shores, y: int, line: Pixels) -> None:
    row, down, starts = shores.rows.cells[y], shores.rows.parts[y], shores.columns.starts
    upper, lower, parts = shores.cells[row], shores.cells[row + 1], shores.columns.parts
    begin, last = max(shores.columns.cells[0], 0), 0
    for column in range(begin, len(starts)):
        at = np.uint64(column)
        first, last = last, upper[at, 0] * (256 - down) + lower[at, 0] * down
        if max(first, last) < SHORE - 24 << 8 or column == begin:
            continue
        ink = np.int64(max(upper[at, 1], lower[at, 1], upper[column - 1, 1], lower[column - 1, 1]))
        shares, colour = shores.shares[int(ink >= PAINT_INK)], _FIELD_INKS[ink]
        pattern = shores.patterns[(ink - SHAPE_INK) % len(COLOURS), (y + shores.top) % _PITCH]
        for x in range(starts[column - 1], starts[column]):
            share = shares[np.uint64((first << 8) + (last - first) * parts[np.uint64(x)] >> 16)]
            share -= share * pattern[np.uint64((x + shores.left) % _PITCH)] >> 8
            under = _spread(line[np.uint64(x)])
            line[np.uint64(x)] = _packed(under * (256 - share) + colour * share)


@inlined
def _paint_presence(presence: _Presence, y: int, line: Pixels) -> None:
    cells, down = presence.cells[presence.rows.cells[y]], presence.rows.parts[y]
    starts, parts = presence.columns.starts, presence.columns.parts
    for column in range(max(presence.columns.cells[0], 0), len(cells)):
        cell = cells[np.uint64(column)]
        if not cell.figure:
            continue
        if starts[column] == len(line):
            return
        is_dash = cell.figure == Figure.RAIL.value and cell.phase >= PULSE_PHASES // 2
        inks = presence.inks[
            int(cell.is_dim), cell.figure, cell.motion, cell.colour - NO_COLOUR + is_dash
        ]
        tile = presence.tiles[min(cell.figure, Figure.MACHINE.value), cell.ways, down]
        # What flows has pulses, and a machine that has stalled blinks.
        is_machine, body_ink, core_ink = cell.figure >= Figure.MACHINE.value, inks[BODY], inks[CORE]
        pulses, phase = cell.motion == Motion.MOVING.value + is_machine, cell.phase + 0
        for x in range(starts[column], starts[column + 1]):
            at = np.uint64(x)
            part = np.uint64(parts[at])
            body, core = np.int64(tile[part, BODY]), np.int64(tile[part, CORE])
            mixed = _spread(line[at]) * (256 - body - core) + body_ink * body + core_ink * core
            level = np.int64(body + core > 127)
            if pulses & (core + body * is_machine > 127):
                level = PULSING + (phase + tile[part, PHASE] & PULSE_PHASES - 1)
            line[at] = _packed(mixed) | level << 24


@inlined
def _spread(pixel: int) -> int:
    """Each channel gets 16 bits, so that one multiplication weighs all three."""
    wide = np.int64(pixel)
    return int((wide & 0xFF0000) << 16 | (wide & 0xFF00) << 8 | wide & 0xFF)


@inlined
def _packed(weighed: int) -> int:
    """The weights add up to 256."""
    return weighed >> 24 & 0xFF0000 | weighed >> 16 & 0xFF00 | weighed >> 8 & 0xFF
