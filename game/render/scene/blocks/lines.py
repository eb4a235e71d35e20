"""Trunks from afar: bold lines in the colours of their cargo, with chevrons that run along them.

A line changes only when its traffic does, so it is part of the still layer.
"""

import numpy as np

from game.catalog.kind import BLOCK, Family
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, brief, inner, kernel, lowest_bit
from game.render.art.files import COLOURS, FAMILY_COLOURS
from game.render.art.panes import PAINT_TINTS
from game.render.art.profiles import LINE_EDGE, LINE_PIXELS, Profile
from game.render.art.tints import PLAIN, tint
from game.render.art.trunk_sprites import CHEVRON_TILES, DARK, HEADINGS
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import course_of, has_hub, heading_on, height_on, spot_on
from game.render.scene.blocks.heights import look_at
from game.render.scene.blocks.pen import (
    Ink,
    Pen,
    Point,
    faded,
    is_near,
    middle_of,
    put,
    sweep,
    with_pen,
)
from game.render.scene.blocks.pieces import NO_FALL, QUARTERS_FROM, Pieces
from game.render.scene.draw_list import DrawList, Part
from game.render.view.detail import line_opacity
from game.shapes.main_colour import main_colour
from game.sim.snapshot import Passage, Traffic

PASSAGE_SHIFT = len(COLOURS)
_KEEPS = np.array([each.keep for each in PAINT_TINTS])
_IDLE = tuple(tint(FAMILY_COLOURS[family]).keep for family in (Family.TRANSPORT, Family.PAINT))
_OPAQUE = PLAIN.keep
_STRIPES_FROM, _CHEVRONS_FROM, _CLOSER_FROM = 0.6, 0.8, 1.6
"""These are pixels a tile."""
_MOST_STRIPES = 3


def lines_of(traffic: Traffic) -> Ints:
    """[piece, arm]: a bit for each colour on it, and above those its `Passage`."""
    lines = np.empty(traffic.passages.shape, np.int16)
    _colour(traffic, np.zeros(len(traffic.loads), np.int16), lines)
    return lines


def add_lines(nodes: DrawList, pieces: Pieces, lines: Ints, heights: Records) -> None:
    if opacity := round(256 * line_opacity(nodes.projection.tile_size)):
        with_pen(nodes, lambda pen: _list_lines(pen, pieces, lines, heights, opacity))


def add_flow(
    nodes: DrawList, rows: Records, lines: Ints, heights: Records, chevrons: Ints, travel: float
) -> None:
    size = nodes.projection.tile_size
    if size >= _CHEVRONS_FROM and line_opacity(size) > 0.5:
        with_pen(nodes, lambda pen: _list_flow(pen, rows, lines, heights, chevrons, travel))


@brief
def _colour(traffic: Traffic, colours: Ints, lines: Ints) -> None:
    for run in range(len(colours)):
        for load in traffic.loads[run]:
            high = load.high & 0xFFFFFFFF
            colours[run] |= 1 << (main_colour(load.low, high) if load.low else high)
    for piece in range(len(lines)):
        for arm in range(lines.shape[1]):
            passage = min(traffic.passages[piece, arm], Passage.JAMMED.value)
            lit = colours[traffic.runs[piece, arm]] if passage else 0
            lines[piece, arm] = lit | passage << PASSAGE_SHIFT


@kernel
def _list_lines(pen: Pen, pieces: Pieces, lines: Ints, heights: Records, opacity: int) -> None:
    for number in range(len(lines)):
        row, length = pieces.rows[number], float(pieces.lengths[number])
        arms, at = traits_of(row.kind).arms, middle_of(pen.projection, row)
        if not (arms and length and is_near(pen.projection, at, int(length * BLOCK))):
            continue
        is_plain = not has_hub(row)
        if is_plain and traits_of(row.kind).tiles == 1 and lines[number, 0] == lines[number, 1]:
            _add_line(pen, row, 0, (0.0, length), lines[number, 0], heights, opacity)
            continue
        for arm in range(arms):
            line, is_inlet = lines[number, arm], arm < traits_of(row.kind).arm_inlets
            if is_plain and pen.projection.zoom < QUARTERS_FROM * ONE:
                _add_line(pen, row, arm, (0.0, 0.5), line, heights, opacity)
                continue
            # A ramp changes its storey only between quarters, and a hub hides the inner one.
            for quarter in range(2):
                if is_plain or quarter != is_inlet:
                    part = quarter / 4, (quarter + 1) / 4
                    _add_line(pen, row, arm, part, line, heights, opacity)


@inner
def _add_line(
    pen: Pen, row: Record, arm: int, part: Point, line: int, heights: Records, opacity: int
) -> None:
    """Several colours run side by side. A jammed line is dim, in an amber casing."""
    (course, begins), at = course_of(row, arm), middle_of(pen.projection, row)
    part, size = (begins + part[0], begins + part[1]), pen.projection.zoom / ONE
    look = look_at(heights, height_on(course, (part[0] + part[1]) / 2))
    layer, opacity = look.layer + Part.LINE.value, opacity * look.opacity >> 8
    colours = line & (1 << PASSAGE_SHIFT) - 1
    if not colours:
        idle = faded(_IDLE[traits_of(row.kind).is_wet], int(opacity * min(max(2.2 - size, 0), 1)))
        sweep(pen, at, course, part, 0.0, NO_FALL, Ink(Profile.LINE.value, layer, idle, 0))
        return
    if line >> PASSAGE_SHIFT == Passage.JAMMED.value:
        casing = Ink(Profile.CASING.value, layer, faded(_OPAQUE, opacity), 0)
        sweep(pen, at, course, part, 0.0, NO_FALL, casing)
        opacity = opacity * 2 // 5
    count, rest = 0, colours
    while rest and count < (_MOST_STRIPES if size >= _STRIPES_FROM else 1):
        count, rest = count + 1, rest & rest - 1
    width = 2 * (LINE_EDGE + LINE_PIXELS / size) / count
    for stripe in range(count):
        keep = faded(_KEEPS[lowest_bit(colours)], opacity)
        ink = Ink(Profile.LINE.value + count - 1, layer, keep, 0)
        sweep(pen, at, course, part, (stripe - (count - 1) / 2) * width, NO_FALL, ink)
        colours &= colours - 1


@brief
def _list_flow(
    pen: Pen, rows: Records, lines: Ints, heights: Records, chevrons: Ints, travel: float
) -> None:
    """Each arm has a chevron, or from further out each block."""
    is_close, within = pen.projection.zoom >= _CLOSER_FROM * ONE, travel % 0.5
    for number in range(len(rows)):
        row = rows[number]
        arms, at = traits_of(row.kind).arms, middle_of(pen.projection, row)
        for arm in range(arms if is_near(pen.projection, at, 13) else 0):
            begins = 0.0 if arm < traits_of(row.kind).arm_inlets else 0.5
            place = begins + within if is_close else travel
            moves = lines[number, arm] >> PASSAGE_SHIFT == Passage.MOVING.value
            if not (moves and begins <= place < begins + 0.5):
                continue
            if not (abs(place - 0.5) < 0.25 and has_hub(row)):
                course = course_of(row, arm)[0]
                x, y, _, _ = spot_on(course, place, 0.0)
                height = max(course.start, course.end)
                sprite = chevrons[DARK, heading_on(course, place, HEADINGS)]
                put(pen, at, (x, y), sprite, CHEVRON_TILES[DARK], look_at(heights, height).cargo)
