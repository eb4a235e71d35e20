"""Draws a draw list, one band of rows at a time.

A band is small enough to stay in the CPU's cache from its background to its last sprite, and has
margins, so that sprites are clipped by whole vectors. Bands share nothing, so any number of threads
may claim them.
"""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Record, Records, brief, fetch_and_add, inlined, inner, kernel
from game.render.art.atlas import Atlas
from game.render.art.pictures import Pixels
from game.render.art.profiles import profiles_at
from game.render.pixels.sharing import share, threads_for
from game.render.pixels.vectors import DAB, LANES, blend
from game.render.scene.draw_list import DrawList, Layer
from game.render.scene.ground import Ground
from game.render.software.brushes import Brushes, Kit
from game.render.software.ground import (
    PreparedGround,
    no_ground,
    paint_ground,
    prepare_ground,
    pulse,
)
from game.render.software.ribbons import SCRATCH_ROWS, Bundle, draw_ribbons, sort_ribbons

BAND_ROWS = 32
_FIRST_MOVING = int(Layer.TREADS)
_STROKE = np.dtype([("left", np.int16), ("top", np.int16), ("brush", np.uint32)], align=True)
"""A stroke is one node in one band, placed by its brush's top left corner."""


class Canvas(NamedTuple):
    """Pixels whose edges wrap round. A picture's corner lies at (x, y)."""

    pixels: Pixels
    pitch: int
    width: int
    height: int
    x: int = 0
    y: int = 0


NO_CANVAS = Canvas(np.empty(0, np.uint32), 0, 0, 0)
_NO_COLUMNS = np.empty(0, np.uint32)


class _Job(NamedTuple):
    width: int
    height: int
    strokes: Records
    """The strokes are sorted by band, and then by layer."""
    starts: Ints
    """[band * layers + layer]"""
    layers: int
    kit: Kit
    bundle: Bundle
    behind: Canvas
    """The background. If this canvas is empty, the ground is painted in its place."""
    target: Canvas
    opaque: int
    """These bits are set in every pixel that is written."""
    columns: Pixels
    """For a target of another size, the picture's column for each of its own."""
    beat: int
    """It is -1 if nothing is to pulse."""


class Blitter:
    def __init__(self, atlas: Atlas) -> None:
        self.parallel = True
        self._brushes = Brushes(atlas)
        self._strokes = np.empty(0, _STROKE)
        self._order = np.empty(0, np.int32)
        self._bands: Pixels = np.empty((0, 0), np.uint32)

    def draw(self, nodes: DrawList, behind: Ground | Canvas, target: Canvas, final: bool) -> None:
        """A `final` picture is opaque and stretched over its target.

        Any other keeps each pixel's level in its top byte, so that it can be drawn over later.
        """
        _, _, _, width, height = nodes.projection
        pitch = width + 2 * LANES
        kit, layers = self._brushes.kit(nodes, pitch, self.parallel), len(nodes.layers)
        starts = np.empty((-(-height // BAND_ROWS) + 1) * layers + 2, np.int64)
        while not _sort_into_bands(nodes.nodes, kit, width, height, layers, starts, self._strokes):
            self._strokes = np.empty(2 * starts[-1], _STROKE)
        columns = _NO_COLUMNS
        if final and (target.width, target.height) != (width, height):
            columns = (np.arange(target.width) * width // target.width).astype(np.uint32)
        if isinstance(behind, Ground):
            ground, canvas = prepare_ground(nodes.projection, behind), NO_CANVAS
        else:
            ground, canvas = no_ground(), behind
        job = _Job(
            *(width, height, self._strokes, starts, layers, kit, self._bundle(nodes, len(starts))),
            *(
                canvas,
                target,
                0xFF000000 * final,
                columns,
                -1 if nodes.beat is None else nodes.beat,
            ),
        )
        room = threads_for(width * height, self.parallel), pitch * (BAND_ROWS + SCRATCH_ROWS)
        if self._bands.shape[0] < room[0] or self._bands.shape[1] < room[1]:
            self._bands = np.zeros(np.maximum(room, self._bands.shape), np.uint32)
        share(
            lambda claimed, thread: _draw_bands(job, ground, claimed, self._bands[thread]),
            width * height,
            self.parallel,
        )

    def _bundle(self, nodes: DrawList, entries: int) -> Bundle:
        profiles = profiles_at(nodes.projection.zoom if nodes.ribbon_count else 0)
        starts = np.zeros(entries, np.int64)
        bundle = Bundle(nodes.ribbons, nodes.layers, profiles, self._order, starts)
        while nodes.ribbon_count and not sort_ribbons(bundle, BAND_ROWS):
            self._order = np.empty(2 * starts[-1], np.int32)
            bundle = bundle._replace(order=self._order)
        return bundle


@brief
def _sort_into_bands(
    nodes: Records, kit: Kit, width: int, height: int, layers: int, starts: Ints, strokes: Records
) -> bool:
    """Sort the nodes into strokes by band and layer, with a stable counting sort.

    Returns False if `strokes` is too short. `starts[-1]` is then the length that it needs.
    """
    starts[:] = 0
    for i in range(len(nodes)):
        node, brush = nodes[i], kit.brushes[np.uint64(kit.numbers[i])]
        first, stop = _bands_of(node, brush, width, height)
        # Counts are stored two entries late, so that placing leaves each bin's start at its index.
        starts[np.uint64(first * layers + node.layer + 2)] += 1
        starts[np.uint64(stop * layers + node.layer + 2)] -= 1
    for place in range(layers, len(starts)):
        starts[place] += starts[place - layers]
    for place in range(1, len(starts)):
        starts[place] += starts[place - 1]
    if starts[-1] > len(strokes):
        return False
    for i in range(len(nodes)):
        node, number = nodes[i], kit.numbers[i]
        brush = kit.brushes[np.uint64(number)]
        band, stop = _bands_of(node, brush, width, height)
        left, top, layer = node.x + brush.left, node.y + brush.top, node.layer
        while band != stop:
            entry = np.uint64(band * layers + layer + 1)
            stroke = strokes[np.uint64(starts[entry])]
            starts[entry] += 1
            stroke.left, stroke.top, stroke.brush = left, top - band * BAND_ROWS, number
            band += 1
    return True


@inlined
def _bands_of(node: Record, brush: Record, width: int, height: int) -> tuple[int, int]:
    """The first band that a node shows in, and one past the last."""
    left, top = node.x + brush.left, node.y + brush.top
    first, last = max(top, 0), min(top + brush.height, height) - 1
    if left >= width or left + brush.width <= 0 or last < first:
        return 0, 0
    return first // BAND_ROWS, last // BAND_ROWS + 1


@kernel
def _draw_bands(job: _Job, ground: PreparedGround, claimed: Ints, band: Pixels) -> None:
    pitch = job.width + 2 * LANES
    while True:
        number = fetch_and_add(claimed, 1)
        top = number * BAND_ROWS
        rows = min(BAND_ROWS, job.height - top)
        if rows <= 0:
            return
        if job.behind.width:
            for row in range(rows):
                _copy_row(job.behind, top + row, band, row * pitch + LANES, job.width, -1)
        else:
            paint_ground(ground, top, rows, band, LANES, pitch)
        first, last = job.starts[number * job.layers], job.starts[(number + 1) * job.layers]
        for entry in range(number * job.layers, (number + 1) * job.layers):
            pulses = job.beat >= 0 and entry == number * job.layers + _FIRST_MOVING
            if pulses or job.bundle.starts[entry] != job.bundle.starts[entry + 1]:
                _draw_strokes(
                    job.strokes[first : job.starts[entry]], job.kit, job.width, rows, band
                )
                pulse(band, rows * pitch * pulses, job.beat)
                draw_ribbons(job.bundle, entry, top, rows, pitch, band)
                first = job.starts[entry]
        _draw_strokes(job.strokes[first:last], job.kit, job.width, rows, band)
        if len(job.columns):
            _stretch(job, top, rows, band)
        else:
            for row in range(rows):
                _copy_row(job.target, top + row, band, row * pitch + LANES, job.width, job.opaque)


@inner
def _draw_strokes(strokes: Records, kit: Kit, width: int, rows: int, band: Pixels) -> None:
    for i in range(len(strokes)):
        left, top, brush = strokes[i].left, strokes[i].top, kit.brushes[strokes[i].brush]
        dab = kit.row_starts[np.uint64(brush.first + max(-top, 0))]
        stop = kit.row_starts[np.uint64(brush.first + min(brush.height, rows - top))]
        at, reach = top * (width + 2 * LANES) + LANES + left, brush.reach
        if left >= -LANES and left + brush.width <= width + LANES:
            for each in range(dab, stop):
                blend(band, at + kit.places[np.uint64(each)], kit.dabs, each * DAB, reach)
        else:
            for each in range(dab, stop):
                if -LANES < left + kit.columns[np.uint64(each)] < width:
                    blend(band, at + kit.places[np.uint64(each)], kit.dabs, each * DAB, reach)


@inner
def _copy_row(canvas: Canvas, row: int, band: Pixels, at: int, width: int, set_bits: int) -> None:
    """Copy a band's row to a canvas and set the bits of `set_bits`. With -1, copy it back."""
    start, column = (canvas.y + row) % canvas.height * canvas.pitch, canvas.x % canvas.width
    while width > 0:
        count = min(width, canvas.width - column)
        there, here = canvas.pixels[start + column :], band[at:]
        source, target = (there, here) if set_bits < 0 else (here, there)
        bits = np.uint32(max(set_bits, 0))
        for i in range(count):
            target[i] = source[i] | bits
        at, width, column = at + count, width - count, 0


@inner
def _stretch(job: _Job, top: int, rows: int, band: Pixels) -> None:
    target, columns = job.target, job.columns
    for row in range(top, top + rows):
        first = -(-row * target.height // job.height)
        stop = -(-(row + 1) * target.height // job.height)
        if first == stop:
            continue
        source, stretched = (
            band[(row - top) * (job.width + 2 * LANES) + LANES :],
            first * target.pitch,
        )
        line = target.pixels[stretched:]
        for i in range(len(columns)):
            line[i] = source[columns[i]] | job.opaque
        for again in range(first + 1, stop):
            _copy_row(target, again, target.pixels, stretched, target.width, 0)
