"""Paints the ground into rows of pixels: its relief, the grid, the shores and the presence map."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, brief, inlined, inner
from game.render.art.files import COLOURS
from game.render.art.map_tiles import BODY, CORE, LARGEST, PHASE, inks_at, tiles_between
from game.render.art.patterns import pattern_tiles
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import LANES, ONE, TILE_CORE, TILE_PHASE, darken, draw_tile, tinge
from game.render.scene.draw_list import PULSING
from game.render.scene.ground import (
    NO_PRESENCE,
    NO_SHORES,
    PAINT_INK,
    SHAPE_INK,
    SHORE,
    Ground,
)
from game.render.scene.relief import HEIGHTS, SHIFT, Relief
from game.render.scene.sampling import (
    FIELD_INKS,
    PATTERN_PITCH,
    PULSE_FADING,
    Axis,
    SampledGround,
    SampledPresence,
    SampledShores,
    sample_ground,
)
from game.render.view.projection import Projection
from game.sim.snapshot import NO_COLOUR, PULSE_PHASES, Figure, Motion

_SHALLOWEST = SHORE - 24
"""Nothing of a field shows at a lesser depth."""


class _FieldWords(NamedTuple):
    """The tables of `SampledShores`, as vector instructions read them."""

    parts: Ints
    """Those of the columns, with `LANES` more to spare."""
    shares: Ints
    patterns: Ints
    """Each row is there twice over."""


class _TileWords(NamedTuple):
    """The same for `SampledPresence`."""

    tiles: Pixels
    """They lie in one run, with a word for each pixel."""
    inks: Pixels
    is_stretched: bool
    """The cells are wider than the largest tile, as when a snapshot lags behind the zoom."""


class PreparedGround(NamedTuple):
    sampled: SampledGround
    fields: _FieldWords
    maps: tuple[_TileWords, _TileWords]


def prepare_ground(projection: Projection, ground: Ground) -> PreparedGround:
    sampled, parts = sample_ground(projection, ground), np.zeros(projection.width + LANES, np.int32)
    parts[: projection.width] = sampled.shores.columns.parts
    fading, presence = (
        _TileWords(*_packed_tiles(*own.look), bool(projection.zoom * step // ONE > LARGEST))
        for own, step in zip(sampled.maps, (ground.fading.step, ground.presence.step), strict=True)
    )
    fields = _FieldWords(parts, sampled.shores.shares.astype(np.int32), _patterns(ground.patterned))
    return PreparedGround(sampled, fields, (fading, presence))


@cache
def no_ground() -> PreparedGround:
    """It stands in where a picture has a canvas behind it."""
    nowhere = Projection(ONE, 0, 0, 0, 0)
    return prepare_ground(nowhere, Ground(None, NO_SHORES, 0, NO_PRESENCE, 0, 0, False))


@lru_cache(maxsize=8)
def _packed_tiles(size: int, steps: int) -> tuple[Pixels, Pixels]:
    tiles = tiles_between(size, steps).reshape(-1, 3)
    words = np.zeros(len(tiles) + LANES, np.uint32)
    _pack(tiles, words)
    return words, _packed(inks_at(size))


@brief
def _pack(tiles: Ints, words: Pixels) -> None:
    for i in range(len(tiles)):
        phase = tiles[i, PHASE] & PULSE_PHASES - 1
        words[i] = tiles[i, BODY] | phase << TILE_PHASE | tiles[i, CORE] << TILE_CORE


@cache
def _patterns(is_shown: bool) -> Ints:
    return np.tile(pattern_tiles(PATTERN_PITCH) * is_shown, 2).astype(np.int32)


def _packed(inks: Ints) -> Pixels:
    return (inks >> 16 & 0xFF0000 | inks >> 8 & 0xFF00 | inks & 0xFF).astype(np.uint32)


_FIELD_INKS = _packed(FIELD_INKS)


@inner
def paint_ground(
    ground: PreparedGround, top: int, rows: int, band: Pixels, at: int, pitch: int
) -> None:
    """The band must have `LANES` pixels to spare after each row, and at its end."""
    relief, shores, maps, columns, grid_rows = ground.sampled
    origin, bottom = at - top * pitch, top + rows
    for y in range(top, bottom):
        line, grid = band[origin + y * pitch :][: len(columns)], grid_rows[y]
        _paint_relief(relief, y, line)
        for x in range(len(columns)):
            line[x] += max(columns[x], grid)
    y = top
    while y < bottom:
        y = _paint_shores(shores, ground.fields, y, bottom, band, origin, pitch)
    for which in range(len(maps)):
        y = top if maps[which].cells.size else bottom
        while y < bottom:
            y = _paint_presence(maps[which], ground.maps[which], y, bottom, band, origin, pitch)


@inlined
def pulse(band: Pixels, count: int, beat: int) -> None:
    for at in range(0, count, LANES):
        darken(band, at, PULSING, beat, PULSE_FADING)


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
def _paint_shores(
    shores: SampledShores,
    words: _FieldWords,
    top: int,
    bottom: int,
    band: Pixels,
    origin: int,
    pitch: int,
) -> int:
    """Paint one row of cells from `top`, and return the row of pixels after it."""
    row, starts, parts = shores.rows.cells[top], shores.columns.starts, words.parts
    if row < 0:
        return top + 1
    bottom = min(bottom, shores.rows.starts[row + 1])
    upper, lower = shores.cells[row], shores.cells[row + 1]
    for column in _in_sight(shores.columns):
        west, east = np.uint64(column), np.uint64(column + 1)
        if max(upper[west, 0], lower[west, 0], upper[east, 0], lower[east, 0]) < _SHALLOWEST:
            continue
        ink = np.int64(max(upper[west, 1], lower[west, 1], upper[east, 1], lower[east, 1]))
        shares, colour = words.shares[int(ink >= PAINT_INK)], _FIELD_INKS[ink]
        pattern, stop = words.patterns[(ink - SHAPE_INK) % len(COLOURS)], starts[east]
        for y in range(top, bottom):
            down, line = shores.rows.parts[np.uint64(y)], (y + shores.top) % PATTERN_PITCH
            first = upper[west, 0] * (256 - down) + lower[west, 0] * down
            last = upper[east, 0] * (256 - down) + lower[east, 0] * down
            x = starts[west] if max(first, last) >= _SHALLOWEST << 8 else stop
            while x < stop:
                at, depth, slope = origin + y * pitch + x, first << 8, last - first
                offset = 2 * PATTERN_PITCH * line + (x + shores.left) % PATTERN_PITCH
                tinge(band, at, stop - x, parts, x, depth, slope, shares, pattern, offset, colour)
                x += LANES
    return bottom


@inlined
def _paint_presence(
    presence: SampledPresence,
    words: _TileWords,
    top: int,
    bottom: int,
    band: Pixels,
    origin: int,
    pitch: int,
) -> int:
    """Paint one row of cells from `top`, and return the row of pixels after it."""
    row, starts, parts = presence.rows.cells[top], presence.columns.starts, presence.columns.parts
    if row < 0:
        return top + 1
    bottom, cells = min(bottom, presence.rows.starts[row + 1]), presence.cells[row]
    side, fade, spare = presence.tiles.shape[2], presence.fade, len(band) - LANES
    for column in _in_sight(presence.columns):
        cell = cells[np.uint64(column)]
        if not cell.figure:
            continue
        is_dash = cell.figure == Figure.RAIL.value and cell.phase >= PULSE_PHASES // 2
        inks = words.inks[
            int(cell.is_dim), cell.figure, cell.motion, cell.colour - NO_COLOUR + is_dash
        ]
        tile = (min(cell.figure, Figure.MACHINE.value) * 256 + cell.ways) * side
        # What flows has pulses, and a machine that has stalled blinks.
        blinks, body, core = cell.figure >= Figure.MACHINE.value, inks[BODY], inks[CORE]
        pulses, mark = cell.motion == Motion.MOVING.value + blinks, PULSING + cell.phase
        x, stop = starts[np.uint64(column)], starts[np.uint64(column + 1)]
        while x < stop:
            for y in range(top, bottom):
                at, line = origin + y * pitch + x, (tile + presence.rows.parts[np.uint64(y)]) * side
                tiles, source = words.tiles, line + parts[np.uint64(x)]
                if words.is_stretched:
                    for lane in range(min(stop - x, LANES)):
                        band[spare + lane] = tiles[line + parts[x + lane]]
                    tiles, source = band, spare
                draw_tile(band, at, stop - x, tiles, source, fade, body, core, blinks, pulses, mark)
            x += LANES
    return bottom


@inlined
def _in_sight(axis: Axis) -> range:
    """The cells that may have a pixel."""
    return range(max(axis.cells[0], 0), axis.cells[-1] + 1 or len(axis.starts) - 1)
