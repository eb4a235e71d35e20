"""The still parts of trunks: decks, ramps, hubs, gangways, pylons and shadows."""

from typing import NamedTuple

from game.catalog.kind import BLOCK, STEPS, Behaviour
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.render.art.profiles import DECK_EDGE, HUB_RIM, PIT_RIM, Profile
from game.render.art.tints import PLAIN
from game.render.art.trunk_sprites import ARROWHEAD, CHEVRON_TILES, FAINT, HEADINGS, PALE
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import (
    HALF,
    Course,
    connector_of,
    course_of,
    has_hub,
    heading_on,
    height_on,
    spot_on,
)
from game.render.scene.blocks.heights import look_at
from game.render.scene.blocks.pen import (
    Box,
    Ink,
    Pen,
    Point,
    box,
    box_within,
    faded,
    is_near,
    middle_of,
    put,
    sweep,
    with_pen,
)
from game.render.scene.draw_list import DrawList, Part
from game.render.view.detail import deck_opacity
from game.sim.snapshot import DOCKED, OPEN

NO_FALL = (0.0, 0.0, 0.0, 0.0)
_REACH = 16
"""Nothing of a piece lies further from its middle, in tiles."""
_ROUND, _SQUARE, _INTAKE, _GLYPH = 7.2, 6.3, 7.6, 3.4
"""These reach from the middle of a hub. It hides the cell in which lanes part and join."""
_RING = 2.6
_FRAME, _PIT, _BOLTS = 7.2, 4.6, 5.2
"""These are those of drills and shafts."""
_GLYPHS_FROM, _DETAILS_FROM, _CHEVRONS_FROM, _LOW_SHADOWS_FROM = 0.9, 1.5, 2.5, 10
"""Smaller parts are left out below these pixels a tile."""
QUARTERS_FROM = 1.5
"""Below so many pixels a tile, a ramp and its line are drawn in two halves."""
_OPAQUE = PLAIN.keep


class _Piece(NamedTuple):
    row: Record
    at: tuple[int, int]
    size: float
    """Pixels a tile."""
    is_wet: int
    opacity: int
    """That of a deck on the ground, out of 256."""
    heights: Records
    chevrons: Ints


class Pieces(NamedTuple):
    rows: Records
    ends: Ints
    """As in `AreaSnapshot`."""
    lengths: Ints
    """Those of their stretches."""


def add_pieces(
    nodes: DrawList, pieces: Pieces, heights: Records, chevrons: Ints, is_ghost: bool = False
) -> None:
    """From afar a line stands for a trunk on the ground, but a ghost has none."""
    opacity = 256 if is_ghost else round(256 * deck_opacity(nodes.projection.tile_size))
    with_pen(nodes, lambda pen: _list(pen, pieces, heights, chevrons, opacity))


@kernel
def _list(pen: Pen, pieces: Pieces, heights: Records, chevrons: Ints, opacity: int) -> None:
    size = pen.projection.zoom / ONE
    for number in range(len(pieces.rows)):
        row, length = pieces.rows[number], pieces.lengths[number]
        traits, at = traits_of(row.kind), middle_of(pen.projection, row)
        is_seen = is_near(pen.projection, at, _REACH)
        reaches = length and is_near(pen.projection, at, _REACH + (length - 1) * BLOCK)
        if not (traits.arms and (reaches or (is_seen and size >= _DETAILS_FROM))):
            continue
        piece = _Piece(row, at, size, traits.is_wet + 0, opacity, heights, chevrons)
        if has_hub(row):
            # Arms end just under the hub's rim, since it may be faded enough to see through.
            for arm in range(traits.arms):
                course, begins = course_of(row, arm)
                _add_deck(pen, piece, course, (0.75, 1.0) if begins else (0.0, 0.25))
            if traits.top < 0:
                _add_mineworks(pen, piece)
            else:
                _add_hub(pen, piece)
        else:
            course = course_of(row, 0)[0]
            if length:
                _add_deck(pen, piece, course, (0.0, float(length)))
            if is_seen and size >= _CHEVRONS_FROM:
                _add_chevrons(pen, piece, course)
        for arm in range(traits.arms if is_seen and size >= _DETAILS_FROM else 0):
            _add_end(pen, piece, arm, pieces.ends[number] >> arm)


@inlined
def _slices_of(course: Course, size: float) -> int:
    """A ramp is drawn in steps, of which fewer do from afar."""
    if course.start == course.end:
        return 1
    return 2 if size < QUARTERS_FROM else 4 << min(int(size / 2), 2)


@inlined
def _ink(piece: _Piece, profile: int, height: float, part: int) -> Ink:
    look = look_at(piece.heights, height)
    return Ink(profile + 0, look.layer + part, look.keep, look.wash)


@inlined
def _shadow(piece: _Piece, height: float, lowest: float) -> Ink:
    profile = Profile.HIGH_SHADOW.value if height > 0.25 else Profile.SHADOW.value
    opacity = look_at(piece.heights, height).shadow * (piece.size >= _DETAILS_FROM)
    return Ink(profile, look_at(piece.heights, lowest).layer, faded(_OPAQUE, opacity), 0)


@inlined
def _fall(height: float) -> Point:
    return 0.1 + 0.85 * max(height, 0), 0.2 + 1.4 * max(height, 0)


@inner
def _add_deck(pen: Pen, piece: _Piece, course: Course, whole: Point) -> None:
    slices, lowest = _slices_of(course, piece.size), min(course.start, course.end)
    step = (whole[1] - whole[0]) / slices
    for index in range(slices):
        part = whole[0] + index * step, whole[0] + (index + 1) * step
        height = height_on(course, (part[0] + part[1]) / 2)
        is_raised = max(course.start, course.end) > 0
        if piece.size >= (_DETAILS_FROM if is_raised else _LOW_SHADOWS_FROM):
            fall = _fall(height_on(course, part[0])) + _fall(height_on(course, part[1]))
            sweep(pen, piece.at, course, part, 0.0, fall, _shadow(piece, height, lowest))
        deck = _ink(piece, Profile.DECK.value + piece.is_wet, height, Part.DECK.value)
        opacity = 256 if is_raised else piece.opacity
        deck = Ink(deck.profile, deck.layer, faded(deck.keep, opacity), faded(deck.wash, opacity))
        if opacity:
            sweep(pen, piece.at, course, part, 0.0, NO_FALL, deck)


@inner
def _add_chevrons(pen: Pen, piece: _Piece, course: Course) -> None:
    """A ramp has one for each level that it climbs or descends."""
    climbs = int(abs(course.end - course.start))
    for index in range(climbs or 1):
        place = 0.5 + (index - max(climbs - 1, 0) / 2) * 0.1
        # It lies over the higher of the slices that it spans.
        height = max(height_on(course, place - 0.1), height_on(course, place + 0.1))
        layer = look_at(piece.heights, height).layer + Part.DECK.value
        _add_chevron(pen, piece, course, place, PALE if climbs else FAINT, layer)


@inner
def _add_chevron(
    pen: Pen, piece: _Piece, course: Course, place: float, tone: int, layer: int
) -> None:
    x, y, _, _ = spot_on(course, place, 0.0)
    sprite = piece.chevrons[tone, heading_on(course, place, HEADINGS)]
    put(pen, piece.at, (x, y), sprite, CHEVRON_TILES[tone], layer)


@inner
def _add_hub(pen: Pen, piece: _Piece) -> None:
    """As on belts, a splitter's is square and a merger's round. Both show their routes."""
    traits = traits_of(piece.row.kind)
    height = float(piece.row.floor + traits.highest)
    is_intake, is_square = traits.behaviour == Behaviour.INTAKE, traits.arms - traits.arm_inlets > 1
    half, (x, y) = _SQUARE - HUB_RIM if is_square else 0.0, _fall(height + 0.15)
    edge = _INTAKE if is_intake else _SQUARE if is_square else _ROUND
    core = edge - DECK_EDGE if is_square else 0.0
    shadow = _shadow(piece, height, float(piece.row.floor + traits.lowest))
    box(pen, piece.at, (x - core, y - core, x + core, y + core), edge - core - DECK_EDGE, shadow)
    profile = Profile.INTAKE.value if is_intake else Profile.HUB.value + traits.family
    cover = _ink(piece, profile, height, Part.COVER.value)
    radius = 0.0 if is_square or is_intake else _ROUND - HUB_RIM
    box(pen, piece.at, (-half, -half, half, half), radius, cover)
    if is_intake or piece.size < _GLYPHS_FROM:
        return
    ink = _ink(piece, Profile.ROUTE.value, height, Part.COVER.value)
    for outlet in range(traits.arm_inlets, traits.arms):
        exit_ = connector_of(piece.row, outlet).side + 0
        straight = Course(exit_ ^ 2, exit_, height, height, _GLYPH)
        if piece.size >= _CHEVRONS_FROM:
            _add_chevron(pen, piece, straight, 1.0, ARROWHEAD, cover.layer)
        for inlet in range(max(traits.arm_inlets, 1)):
            entry = connector_of(piece.row, inlet).side + 0
            if entry != exit_:
                route = Course(entry, exit_, height, height, _GLYPH)
                sweep(pen, piece.at, route, (0.0, 1.0), 0.0, NO_FALL, ink)
                box(pen, piece.at, _turned(entry, _GLYPH, _GLYPH, 0.0), 0.3, ink)
                continue
            # What leads back is a ring.
            for side in range(4):
                ring = Course(side, side + 1 & 3, height, height, _RING)
                (dx, dy), (ex, ey) = STEPS[ring.entry], STEPS[ring.exit]
                x, y = -_RING * (dx + ex), -_RING * (dy + ey)
                sweep(pen, piece.at, ring, (0.0, 1.0), 0.0, (x, y, x, y), ink)


@inner
def _add_mineworks(pen: Pen, piece: _Piece) -> None:
    """A drill is a frame round a bore. A shaft has a foot with daylight in it, and a dark head."""
    traits, exit_ = traits_of(piece.row.kind), connector_of(piece.row, 1).side + 0
    half, core, pit = _FRAME - HUB_RIM, _FRAME - DECK_EDGE, _PIT - PIT_RIM
    for level in range(traits.highest + 1):
        height, (x, y) = float(piece.row.floor + level), _fall(0.3)
        shadow = _shadow(piece, height, height)
        box(pen, piece.at, (x - core, y - core, x + core, y + core), 0.0, shadow)
        frame = _ink(piece, Profile.HUB.value + traits.family, height, Part.COVER.value)
        box(pen, piece.at, (-half, -half, half, half), 0.0, frame)
        if traits.behaviour == Behaviour.DRILL:
            bore = _ink(piece, Profile.BORE.value, height, Part.COVER.value)
            box(pen, piece.at, (0.0, 0.0, 0.0, 0.0), 0.0, bore)
        else:
            hole = _ink(piece, Profile.SHAFT_FOOT.value - level, height, Part.COVER.value)
            box(pen, piece.at, (-pit, -pit, pit, pit), 0.0, hole)
        if piece.size >= _CHEVRONS_FROM:
            bolt = _ink(piece, Profile.CUTTER.value, height, Part.COVER.value)
            for corner in range(4):
                x, y = _BOLTS * (corner % 2 * 2 - 1), _BOLTS * (corner // 2 * 2 - 1)
                box(pen, piece.at, (x, y, x, y), 0.15, bolt)
            arrow = Course(exit_ ^ 2, exit_, height, height, _FRAME - 1.3)
            _add_chevron(pen, piece, arrow, 1.0, ARROWHEAD, frame.layer)


@inner
def _add_end(pen: Pen, piece: _Piece, arm: int, bits: int) -> None:
    """A pylon stands under each joint in the air. A beam ends a trunk, and hides where cargo
    appears and vanishes. From there a gangway reaches over the two tiles to a port."""
    end, beam = connector_of(piece.row, arm), Profile.BEAM.value + piece.is_wet
    height, side = float(piece.row.floor + end.z), end.side + 0
    if height > 0 and (arm < traits_of(piece.row.kind).arm_inlets or bits & OPEN):
        pylon = _ink(piece, Profile.PYLON.value, height, Part.PYLONS.value)
        box(
            pen,
            piece.at,
            _turned(side, HALF - 0.4, HALF + 0.4, DECK_EDGE + 0.3 + height),
            0.0,
            pylon,
        )
    if bits & DOCKED:
        gangway = _ink(piece, Profile.GANGWAY.value + piece.is_wet, height, Part.COVER.value)
        core, clip = _turned(side, HALF - 4, HALF + 6, 0.0), _turned(side, HALF, HALF + 1.8, 3.0)
        box_within(pen, piece.at, core, gangway, clip)
        lip = _ink(piece, beam, height, Part.COVER.value)
        box(pen, piece.at, _turned(side, HALF + 1.6, HALF + 1.6, 1.95), 0.0, lip)
    if bits & (DOCKED | OPEN):
        cover = _ink(piece, beam, height, Part.COVER.value)
        along = HALF - (0.45 if bits & DOCKED else 0.8)
        box(pen, piece.at, _turned(side, along - 0.4, along + 0.4, DECK_EDGE), 0.0, cover)


@inlined
def _turned(side: int, near: float, far: float, half: float) -> Box:
    """A box that reaches between two distances towards a side, and `half` to either hand."""
    dx, dy = STEPS[side]
    x0, x1, y0, y1 = (
        dx * near - dy * half,
        dx * far + dy * half,
        dy * near - dx * half,
        dy * far + dx * half,
    )
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
