"""Brushes: each sprite of a draw list, made ready for the layer that it is drawn in.

A picture has thousands of nodes but few distinct sprites, so all that is the same for every copy is
done once. A brush is a list of *dabs*, each eight pixels of a row that are already tinted and
weighed for blending. Clear pixels between them cost nothing. Brushes last for one picture.
"""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Record, Records, brief, fetch_and_add, inner, kernel, lowest_bit
from game.render.art.atlas import Atlas
from game.render.art.pictures import Pixels
from game.render.pixels.sharing import share
from game.render.pixels.vectors import DAB, LANES, prepare_dab, prepare_shade, showing_lanes
from game.render.scene.draw_list import SHADOW, DrawList

_BRUSH = np.dtype(
    [
        ("sprite", np.int32),
        ("layer", np.int32),
        ("reach", np.int32),
        ("first", np.int32),  # its first row in `row_starts`, and its first dab
        ("source", np.int32),  # this and the fields below are copied from its atlas cell
        ("left", np.int32),
        ("top", np.int32),
        ("width", np.int32),
        ("height", np.int32),
    ]
)
_CACHE_LINE = 64


class Kit(NamedTuple):
    """The brushes of one picture."""

    numbers: Ints
    """[node]: its brush."""
    brushes: Records
    row_starts: Ints
    """The first dab of each row of each brush. One more entry ends the brush's last row."""
    places: Ints
    """[dab]: how far it lies from its brush's corner, in a band."""
    columns: Ints
    """[dab]: how far it lies to the right of that corner."""
    dabs: Pixels


class Brushes:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._known = np.zeros(0, np.int32)
        """[layer, sprite], flat: one more than the pair's brush. It is zero between pictures."""
        self._numbers, self._brushes = np.empty(0, np.int32), np.empty(0, _BRUSH)
        self._make_room(0)

    def kit(self, nodes: DrawList, pitch: int, parallel: bool) -> Kit:
        atlas, count = self._atlas, nodes.count
        if len(self._known) < len(nodes.layers) * len(atlas.cells):
            self._known = np.zeros(len(nodes.layers) * len(atlas.cells), np.int32)
        if len(self._numbers) < count:
            self._numbers = np.empty(2 * count, np.int32)
            self._brushes = np.empty(2 * count, _BRUSH)
        found = _number_brushes(
            nodes.nodes, len(atlas.cells), self._known, self._numbers, self._brushes
        )
        brushes = self._brushes[:found]
        atlas.supply(brushes["sprite"].copy(), parallel)
        needed = _lay_out(brushes, nodes.layers, atlas.cells)
        if needed > len(self._room[0]):
            self._make_room(2 * needed)
        kit = Kit(self._numbers, brushes, *self._room)
        share(
            lambda claimed, _: _cut_brushes(kit, nodes.layers, atlas.pixels, pitch, claimed),
            needed * LANES,
            parallel,
        )
        return kit

    def _make_room(self, count: int) -> None:
        dabs = np.empty((count + 1) * DAB, np.uint32)
        aligned = dabs[-dabs.ctypes.data % _CACHE_LINE // dabs.itemsize :]
        row_starts, places, columns = np.empty((3, count), np.int32)
        self._room = row_starts, places, columns, aligned


@brief
def _number_brushes(
    nodes: Records, sprites: int, known: Ints, numbers: Ints, brushes: Records
) -> int:
    """Find the distinct pairs of sprite and layer, and each node's place among them."""
    count = 0
    for i in range(len(nodes)):
        node = nodes[i]
        pair = np.uint64(node.layer) * np.uint64(sprites) + np.uint64(node.sprite)
        if not known[pair]:
            brushes[count].sprite, brushes[count].layer = node.sprite, node.layer
            known[pair] = count = count + 1
        numbers[i] = known[pair] - 1
    for i in range(count):
        known[brushes[i].layer * sprites + brushes[i].sprite] = 0
    return count


@brief
def _lay_out(brushes: Records, layers: Records, cells: Records) -> int:
    """Give each brush room for as many dabs and rows as it could have, and return the total."""
    needed = 0
    for i in range(len(brushes)):
        brush = brushes[i]
        cell = cells[brush.sprite]
        brush.left, brush.top, brush.source = cell.left, cell.top, cell.start
        brush.width, brush.height = cell.width, cell.height
        brush.first, brush.reach = needed, layers[brush.layer].reach
        needed += max(cell.width // LANES, 1) * cell.height + 1
    return needed


@kernel
def _cut_brushes(kit: Kit, layers: Records, atlas: Pixels, pitch: int, claimed: Ints) -> None:
    while True:
        i = fetch_and_add(claimed, 1)
        if i >= len(kit.brushes):
            return
        _cut_brush(kit, kit.brushes[i], layers[kit.brushes[i].layer], atlas, pitch)


@inner
def _cut_brush(kit: Kit, brush: Record, style: Record, atlas: Pixels, pitch: int) -> None:
    """Each dab begins at the first pixel that shows, unless that would take it past the row."""
    keep, wash, level, last = style.keep, style.wash, style.level, brush.width - LANES
    dabs = np.int64(brush.first)
    for row in range(brush.height):
        kit.row_starts[brush.first + row] = dabs
        source, done = brush.source + row * brush.width, 0
        while done < brush.width:
            x = min(done, last)
            lanes = showing_lanes(atlas, source + x) >> done - x
            if lanes:
                x = min(done + lowest_bit(lanes), last)
                if level == SHADOW:
                    prepare_shade(kit.dabs, dabs * DAB, atlas, source + x, done - x, keep)
                else:
                    prepare_dab(
                        kit.dabs, dabs * DAB, atlas, source + x, done - x, keep, wash, level
                    )
                kit.places[np.uint64(dabs)], kit.columns[np.uint64(dabs)] = row * pitch + x, x
                dabs += 1
            done = x + LANES
    kit.row_starts[brush.first + brush.height] = dabs
