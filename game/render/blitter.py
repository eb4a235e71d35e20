"""Draws a draw list, one band of rows at a time.

A band is small enough to stay in the CPU's cache from its background to its last sprite, and has
margins, so that sprites are clipped by whole vectors. Bands share nothing: a second thread may
claim some of them.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, fetch_and_add, inner, kernel
from game.render.atlas import Atlas
from game.render.draw_list import NODE, SHADOW, DrawList
from game.render.ground import NO_GROUND, Ground, paint_ground
from game.render.pictures import Pixels
from game.render.tints import PLAIN
from game.render.vectors import LANES, blend, blend_tinted, darken

BAND_ROWS = 32
_WORTH_SHARING = 200_000
"""Pixels. A smaller picture is done before a second thread wakes."""
_SECOND_THREAD = ThreadPoolExecutor(1, "draw")


class Sheet(NamedTuple):
    """Pixels whose edges wrap round. A picture's corner lies at (x, y)."""

    pixels: Pixels
    pitch: int
    width: int
    height: int
    x: int = 0
    y: int = 0


NO_SHEET = Sheet(np.empty(0, np.uint32), 0, 0, 0)
_NO_COLUMNS = np.empty(0, np.uint32)


class _Job(NamedTuple):
    width: int
    height: int
    nodes: Records
    """Those of each band in turn, by layer."""
    starts: Ints
    """[band * layers + layer]"""
    layers: Records
    cells: Records
    atlas: Pixels
    behind: Sheet
    """The background, unless it is empty and the ground is."""
    target: Sheet
    opaque: int
    """Set in every pixel written."""
    columns: Pixels
    """For a target of another size, the picture's column for each of its own."""
    next_band: Ints


class Blitter:
    def __init__(self, atlas: Atlas) -> None:
        self.parallel = True
        self._atlas = atlas
        self._binned = np.empty(0, NODE)
        self._bands = np.empty((2, 0), np.uint32)

    def draw(self, nodes: DrawList, behind: Ground | Sheet, target: Sheet, final: bool) -> None:
        """A `final` picture is opaque and stretched over its target. Another keeps its levels."""
        self._atlas.supply(nodes.nodes)
        _, _, _, width, height = nodes.projection
        layers, cells = nodes.layers, self._atlas.cells
        starts = np.empty(-(-height // BAND_ROWS) * len(layers) + 2, np.int64)
        while not _bin(nodes.nodes, cells, width, height, len(layers), starts, self._binned):
            self._binned = np.empty(2 * starts[-1], NODE)
        columns = _NO_COLUMNS
        if final and (target.width, target.height) != (width, height):
            columns = (np.arange(target.width) * width // target.width).astype(np.uint32)
        ground, sheet = (behind, NO_SHEET) if isinstance(behind, Ground) else (NO_GROUND, behind)
        job = _Job(
            *(width, height, self._binned, starts, layers, cells, self._atlas.pixels),
            *(sheet, target, 0xFF000000 * final, columns, np.zeros(1, np.int64)),
        )
        self._run(job, ground)

    def _run(self, job: _Job, ground: Ground) -> None:
        size = (job.width + 2 * LANES) * BAND_ROWS
        if self._bands.shape[1] < size:
            self._bands = np.zeros((2, size), np.uint32)
        if not self.parallel or job.width * job.height < _WORTH_SHARING:
            _draw_bands(job, ground, self._bands[0])
            return
        # The pool keeps its arguments a while longer, which would keep the target surface locked.
        lent = [job]
        other = _SECOND_THREAD.submit(lambda: _draw_bands(lent[0], ground, self._bands[1]))
        _draw_bands(job, ground, self._bands[0])
        if not other.cancel():
            other.result()
        lent.clear()


@kernel
def _bin(
    nodes: Records,
    cells: Records,
    width: int,
    height: int,
    layers: int,
    starts: Ints,
    binned: Records,
) -> bool:
    """A stable counting sort by band and layer. If `binned` is short, `starts[-1]` is its need."""
    starts[:] = 0
    for placing in range(2):
        for i in range(len(nodes)):
            node = nodes[i]
            cell = cells[node.sprite]
            left, top = node.x + cell.left, node.y + cell.top
            first, last = max(top, 0), min(top + cell.height, height) - 1
            if left >= width or left + cell.width <= 0 or last < first:
                continue
            for band in range(first // BAND_ROWS, last // BAND_ROWS + 1):
                # Counts go two places on, so that placing leaves each bin's start in its own.
                place = band * layers + node.layer + 2 - placing
                if placing:
                    binned[starts[place]] = node
                starts[place] += 1
        if not placing:
            for place in range(1, len(starts)):
                starts[place] += starts[place - 1]
            if starts[-1] > len(binned):
                return False
    return True


@kernel
def _draw_bands(job: _Job, ground: Ground, band: Pixels) -> None:
    pitch = job.width + 2 * LANES
    while True:
        number = fetch_and_add(job.next_band, 1)
        top = number * BAND_ROWS
        rows = min(BAND_ROWS, job.height - top)
        if rows <= 0:
            return
        if job.behind.width:
            for row in range(rows):
                _exchange(job.behind, top + row, band, row * pitch + LANES, job.width, -1)
        else:
            paint_ground(ground, top, rows, band, LANES, pitch)
        for layer in range(len(job.layers)):
            _draw_layer(job, number, layer, rows, band)
        if len(job.columns):
            _stretch(job, top, rows, band)
        else:
            for row in range(rows):
                _exchange(job.target, top + row, band, row * pitch + LANES, job.width, job.opaque)


@inner
def _draw_layer(job: _Job, number: int, layer: int, rows: int, band: Pixels) -> None:
    pitch, place = job.width + 2 * LANES, number * len(job.layers) + layer
    style = job.layers[layer]
    keep, wash, reach, level = style.keep, style.wash, style.reach, style.level
    plain = keep == PLAIN.keep
    for i in range(job.starts[place], job.starts[place + 1]):
        node = job.nodes[np.uint64(i)]
        cell = job.cells[node.sprite]
        left, top, width = node.x + cell.left, node.y + cell.top - number * BAND_ROWS, cell.width
        skipped, first_row = max(-left, 0) & -LANES, max(top, 0)
        shown = min(width, job.width - left) - skipped
        at = first_row * pitch + LANES + left + skipped
        source = cell.start + (first_row - top) * width + skipped
        last = source + (min(top + cell.height, rows) - first_row) * width
        # One loop over all the rows: a loop within it would be mispredicted at every row's end.
        x = 0
        while source < last:
            if plain:
                blend(band, at + x, job.atlas, source + x, reach, level)
            elif level == SHADOW:
                darken(band, at + x, job.atlas, source + x, keep >> 48)
            else:
                blend_tinted(band, at + x, job.atlas, source + x, reach, level, keep, wash)
            x += LANES
            if x >= shown:
                x, at, source = 0, at + pitch, source + width


@inner
def _exchange(sheet: Sheet, row: int, band: Pixels, at: int, width: int, setting: int) -> None:
    """Copy a row of the picture to the sheet, setting some bits, or with -1 from the sheet."""
    start, column = (sheet.y + row) % sheet.height * sheet.pitch, sheet.x % sheet.width
    while width > 0:
        count = min(width, sheet.width - column)
        there, here = sheet.pixels[start + column :], band[at:]
        source, target = (there, here) if setting < 0 else (here, there)
        bits = np.uint32(max(setting, 0))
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
            _exchange(target, again, target.pixels, stretched, target.width, 0)
