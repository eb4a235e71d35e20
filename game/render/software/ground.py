"""Paints the ground into rows of pixels: its relief, the grid, the shores and the presence map."""

from functools import lru_cache

import numpy as np

from game.kernels import inlined, inner
from game.render.art.files import COLOURS
from game.render.art.map_tiles import BODY, CORE, PHASE
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import ONE
from game.render.scene.draw_list import PULSING
from game.render.scene.ground import (
    NO_PRESENCE,
    NO_SHORES,
    PAINT_INK,
    SHAPE_INK,
    SHORE,
    Ground,
)
from game.render.scene.relief import HEIGHTS, SHIFT, Relief, relief_of
from game.render.scene.sampling import (
    FIELD_INKS,
    PATTERN_PITCH,
    PULSE_FADING,
    SampledGround,
    SampledPresence,
    SampledShores,
    sample_ground,
)
from game.render.view.projection import Projection
from game.sim.snapshot import NO_COLOUR, PULSE_PHASES, Figure, Motion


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
        gain = word(word(256) - word(word(behind * word(PULSE_FADING)) >> word(2)))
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
def _paint_shores(shores: SampledShores, y: int, line: Pixels) -> None:
    row, down, starts = shores.rows.cells[y], shores.rows.parts[y], shores.columns.starts
    upper, lower, parts = shores.cells[row], shores.cells[row + 1], shores.columns.parts
    begin, last = max(shores.columns.cells[0], 0), 0
    for column in range(begin, len(starts)):
        at = np.uint64(column)
        first, last = last, upper[at, 0] * (256 - down) + lower[at, 0] * down
        if max(first, last) < SHORE - 24 << 8 or column == begin:
            continue
        ink = np.int64(max(upper[at, 1], lower[at, 1], upper[column - 1, 1], lower[column - 1, 1]))
        shares, colour = shores.shares[int(ink >= PAINT_INK)], FIELD_INKS[ink]
        pattern = shores.patterns[
            (ink - SHAPE_INK) % len(COLOURS), (y + shores.top) % PATTERN_PITCH
        ]
        for x in range(starts[column - 1], starts[column]):
            share = shares[np.uint64((first << 8) + (last - first) * parts[np.uint64(x)] >> 16)]
            share -= share * pattern[np.uint64((x + shores.left) % PATTERN_PITCH)] >> 8
            under = _spread(line[np.uint64(x)])
            line[np.uint64(x)] = _packed(under * (256 - share) + colour * share)


@inlined
def _paint_presence(presence: SampledPresence, y: int, line: Pixels) -> None:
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
