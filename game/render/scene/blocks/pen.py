"""Adds ribbons and nodes to a draw list, by their places in a block."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.kernels import Ints, Record, Records, inlined, inner
from game.render.art.profiles import REACHES, SPARE_PIXELS
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import Course, spot_on, turn_of
from game.render.scene.draw_list import FINE, DrawList
from game.render.view.projection import Projection

Point = tuple[float, float]
"""In tiles from the middle of a block."""
Box = tuple[float, float, float, float]

_NORMAL = 4096
_OVERRUN = 4.0
"""A straight's core runs this far past its cuts, so that no rounded end shows."""


class Pen(NamedTuple):
    projection: Projection
    nodes: Records
    ribbons: Records
    counts: Ints
    """Of the nodes and of the ribbons. What does not fit is still counted."""


class Ink(NamedTuple):
    profile: int
    layer: int
    keep: int
    wash: int


def with_pen(nodes: DrawList, work: Callable[[Pen], None]) -> None:
    """Run a kernel that draws, and again if it ran out of room."""
    needed = 0, 0
    while True:
        pen = Pen(nodes.projection, *nodes.spare(needed[0] + 1, needed[1] + 1), np.zeros(2, int))
        work(pen)
        needed = pen.counts.tolist()
        if needed[0] < len(pen.nodes) and needed[1] < len(pen.ribbons):
            nodes.count, nodes.ribbon_count = (
                nodes.count + needed[0],
                nodes.ribbon_count + needed[1],
            )
            return


@inlined
def middle_of(projection: Projection, piece: Record) -> tuple[int, int]:
    """The middle of a piece's block in the picture, in parts of a pixel of which `ONE` make one."""
    x, y = piece.x // BLOCK * BLOCK + BLOCK // 2, piece.y // BLOCK * BLOCK + BLOCK // 2
    return x * projection.zoom + projection.x, y * projection.zoom + projection.y


@inlined
def is_near(projection: Projection, at: tuple[int, int], tiles: int) -> bool:
    """Whether the picture is within so many tiles of a point."""
    reach = tiles * projection.zoom + 2 * SPARE_PIXELS * ONE
    across, down = projection.width * ONE + reach, projection.height * ONE + reach
    return bool((-reach < at[0]) & (at[0] < across) & (-reach < at[1]) & (at[1] < down))


@inlined
def faded(keep: int, opacity: int) -> int:
    """One number of a `Tint`, with an opacity out of 256."""
    return keep if opacity >= 256 else keep * opacity >> 8 & 0x00FF_00FF_00FF_00FF


@inlined
def put(pen: Pen, at: tuple[int, int], point: Point, sprite: int, tiles: int, layer: int) -> None:
    """Place a square sprite by its middle."""
    size = -(-tiles * pen.projection.zoom // ONE)
    x, y = _fine(pen.projection, at, point)
    x, y = (x + (1 - size) * FINE // 2) // FINE, (y + (1 - size) * FINE // 2) // FINE
    if -2 * size < x < pen.projection.width + size and -2 * size < y < pen.projection.height + size:
        node = pen.nodes[min(pen.counts[0], len(pen.nodes) - 1)]
        node.x, node.y, node.sprite, node.layer = x, y, sprite, layer
        pen.counts[0] += 1


@inner
def box(pen: Pen, at: tuple[int, int], core: Box, radius: float, ink: Ink) -> None:
    """A disc, or a box with round corners."""
    if ink.keep:
        _finish(pen, _begin(pen, at, core, radius, ink))


@inner
def ring(pen: Pen, at: tuple[int, int], core: Box, radius: float, ink: Ink) -> None:
    """The outline of a `box`."""
    ribbon = _begin(pen, at, core, radius, ink)
    ribbon.is_hollow = True
    _finish(pen, ribbon)


@inner
def box_within(pen: Pen, at: tuple[int, int], core: Box, ink: Ink, clip: Box) -> None:
    ribbon = _begin(pen, at, core, 0.0, ink)
    _clip(pen.projection, ribbon, at, clip)
    _finish(pen, ribbon)


@inner
def sweep(
    pen: Pen, at: tuple[int, int], course: Course, part: Point, right: float, fall: Box, ink: Ink
) -> None:
    """Draw a profile along a part of a course, `right` of its middle. `fall` moves the part's
    start and its end, as a shadow needs. Parts that meet share no pixel and leave none out."""
    if not ink.keep:
        return
    x0, y0, dx0, dy0 = spot_on(course, part[0], right)
    x1, y1, dx1, dy1 = spot_on(course, part[1], right)
    across, down, turn = (fall[0] + fall[2]) / 2, (fall[1] + fall[3]) / 2, turn_of(course)
    if turn:
        (in_x, in_y), (out_x, out_y) = STEPS[course.entry], STEPS[course.exit]
        x, y = (in_x + out_x) * course.reach + across, (in_y + out_y) * course.reach + down
        ribbon = _begin(pen, at, (x, y, x, y), course.reach - turn * right, ink)
        ribbon.is_hollow = True
    else:
        x, y = (x0 + x1) / 2 + across, (y0 + y1) / 2 + down
        wide, tall = abs(x1 - x0) / 2 + abs(dx0) * _OVERRUN, abs(y1 - y0) / 2 + abs(dy0) * _OVERRUN
        ribbon = _begin(pen, at, (x - wide, y - tall, x + wide, y + tall), 0.0, ink)
    start = _fine(pen.projection, at, (x0 + fall[0], y0 + fall[1]))
    end = _fine(pen.projection, at, (x1 + fall[2], y1 + fall[3]))
    _cut(ribbon, 0, start, round(dx0 * _NORMAL), round(dy0 * _NORMAL), 0)
    _cut(ribbon, 1, end, -round(dx1 * _NORMAL), -round(dy1 * _NORMAL), 1)
    # A quarter circle never turns back, so its ends bound it.
    reach = math.ceil(REACHES[ink.profile] * pen.projection.zoom / ONE) + SPARE_PIXELS + 1
    ribbon.top = max(ribbon.top, min(start[1], end[1]) // FINE - reach)
    ribbon.bottom = min(ribbon.bottom, max(start[1], end[1]) // FINE + reach + 1)
    _finish(pen, ribbon)


@inlined
def _fine(projection: Projection, at: tuple[int, int], point: Point) -> tuple[int, int]:
    """A point on the edge of two blocks is the same from both, and in any part of the plane."""
    x, y = math.floor(point[0] * 256 + 0.5), math.floor(point[1] * 256 + 0.5)
    x, y = at[0] + (x * projection.zoom >> 8), at[1] + (y * projection.zoom >> 8)
    return x // (ONE // FINE), y // (ONE // FINE)


@inlined
def _begin(pen: Pen, at: tuple[int, int], core: Box, radius: float, ink: Ink) -> Record:
    projection, ribbon = pen.projection, pen.ribbons[min(pen.counts[1], len(pen.ribbons) - 1)]
    ribbon.x0, ribbon.y0 = _fine(projection, at, (core[0], core[1]))
    ribbon.x1, ribbon.y1 = _fine(projection, at, (core[2], core[3]))
    ribbon.radius, ribbon.is_hollow = round(radius * projection.zoom * FINE / ONE), False
    ribbon.profile, ribbon.layer, ribbon.keep, ribbon.wash = ink
    ribbon.cuts[0, 0] = ribbon.cuts[1, 0] = 0
    reach = int(((radius + REACHES[ink.profile]) * projection.zoom / ONE + SPARE_PIXELS) * FINE)
    ribbon.left = max((ribbon.x0 - reach + FINE // 2) // FINE, 0)
    ribbon.top = max((ribbon.y0 - reach + FINE // 2) // FINE, 0)
    ribbon.right = min((ribbon.x1 + reach + FINE // 2) // FINE, projection.width)
    ribbon.bottom = min((ribbon.y1 + reach + FINE // 2) // FINE, projection.height)
    return ribbon


@inlined
def _clip(projection: Projection, ribbon: Record, at: tuple[int, int], clip: Box) -> None:
    start, end = (
        _fine(projection, at, (clip[0], clip[1])),
        _fine(projection, at, (clip[2], clip[3])),
    )
    for a, b in ((1, 0), (0, 1)):
        _cut(ribbon, 0, start, a, b, 0)
        _cut(ribbon, 0, end, -a, -b, 1)


@inlined
def _cut(ribbon: Record, which: int, point: tuple[int, int], a: int, b: int, is_end: int) -> None:
    """Keep what lies ahead of a point in a direction. An end leaves out the line itself, which
    belongs to the start of the next. A level or upright cut only narrows the bounds."""
    if a and b:
        cuts = ribbon.cuts
        cuts[which, 0], cuts[which, 1] = a, b
        cuts[which, 2] = a * point[0] + b * point[1] + is_end
        return
    takes_line = (a + b > 0) != (is_end > 0)
    edge = (point[0 if a else 1] + FINE // 2 - takes_line) // FINE
    if a > 0:
        ribbon.left = max(ribbon.left, edge)
    elif a < 0:
        ribbon.right = min(ribbon.right, edge)
    elif b > 0:
        ribbon.top = max(ribbon.top, edge)
    else:
        ribbon.bottom = min(ribbon.bottom, edge)


@inlined
def _finish(pen: Pen, ribbon: Record) -> None:
    pen.counts[1] += ribbon.left < ribbon.right and ribbon.top < ribbon.bottom and ribbon.keep != 0
