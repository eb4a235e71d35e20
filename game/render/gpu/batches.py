"""Puts a draw list in the order of drawing, and finds the few passes that draw it."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, brief, inlined
from game.render.art.atlas import Atlas
from game.render.scene.draw_list import ANY_LEVEL, SHADOW, DrawList

RIBBON_MARK = 0xFFFF
"""A quad has this in place of a cell's number if it is a ribbon."""
_HALF_OPAQUE = 128


class Batch(NamedTuple):
    quads: Ints
    """[quad, 2]: a node's x and y or a ribbon's number, then its cell and its layer. Each half of a
    word holds one. They are sorted by layer."""
    starts: Ints
    """[layer]: its first quad. One more entry ends the last."""
    layers: Records
    cells: Records
    ribbons: Records


class Pass(NamedTuple):
    """Layers that can be drawn at once, since none is hidden by what an earlier one covers.

    Their levels are marked afterwards. Each field is a range of quads.
    """

    shown: range
    raising: range
    """These mark only the pixels that have a lower level."""
    setting: range
    """These mark all that they cover."""


class Batcher:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self._places = np.zeros(len(atlas.cells), np.int32)
        """[sprite]: one more than its place in `_sprites`. It is zero between lists."""
        self._sprites = np.empty(len(atlas.cells), np.int32)
        self._quads = np.empty((0, 2), np.int32)

    def batch(self, nodes: DrawList, parallel: bool) -> tuple[Batch, Ints]:
        """Also gives the sprites whose cells had to be made. The next call reuses the quads."""
        count = nodes.count + nodes.ribbon_count
        if len(self._quads) < count:
            self._quads = np.empty((2 * count, 2), np.int32)
        quads, starts = self._quads[:count], np.zeros(len(nodes.layers) + 2, np.int64)
        found = _sort(nodes.nodes, nodes.ribbons, self._places, self._sprites, starts, quads)
        made = self._atlas.supply(self._sprites[:found], parallel)
        cells = self._atlas.cells.take(self._sprites[:found])
        return Batch(quads, starts[:-1], nodes.layers, cells, nodes.ribbons), made


def passes_of(batch: Batch, layers: range) -> list[Pass]:
    """A layer that covers anything must have a reach of its own level, or of any level."""
    starts, passes, highest = batch.starts.tolist(), [], ANY_LEVEL + 1
    ends = batch.starts[layers.start : layers.stop + 1]
    used = np.flatnonzero(ends[1:] != ends[:-1]) + layers.start
    for layer, (keep, _, reach, level) in zip(
        used.tolist(), batch.layers.take(used).tolist(), strict=True
    ):
        first, stop = starts[layer], starts[layer + 1]
        if reach < highest:
            passes.append([range(first, first)] * 3)
            highest = 0
        # A ribbon has its own opacity, and comes first in its layer.
        is_solid = keep >> 48 > _HALF_OPAQUE or batch.quads[first, 1] & 0xFFFF == RIBBON_MARK
        covers = is_solid and level != SHADOW
        for part in (0, 1 + (reach == ANY_LEVEL))[: 1 + covers]:
            passes[-1][part] = range(passes[-1][part].start if passes[-1][part] else first, stop)
        highest = max(highest, reach * covers)
    return [Pass(*parts) for parts in passes]


@brief
def _sort(
    nodes: Records, ribbons: Records, places: Ints, sprites: Ints, starts: Ints, quads: Ints
) -> int:
    """A stable counting sort by layer. It lists the distinct sprites, and returns their number."""
    # Counts are stored two entries late, so that placing leaves each layer's start at its index.
    for i in range(len(ribbons)):
        starts[np.uint64(ribbons[i].layer + 2)] += 1
    for i in range(len(nodes)):
        starts[np.uint64(nodes[i].layer + 2)] += 1
    for layer in range(1, len(starts)):
        starts[layer] += starts[layer - 1]
    for i in range(len(ribbons)):
        _place(starts, quads, ribbons[i].layer, i, RIBBON_MARK)
    found = 0
    for i in range(len(nodes)):
        node = nodes[i]
        if not places[node.sprite]:
            sprites[found] = node.sprite
            places[node.sprite] = found = found + 1
        _place(starts, quads, node.layer, node.x & 0xFFFF | node.y << 16, places[node.sprite] - 1)
    for i in range(found):
        places[sprites[i]] = 0
    return found


@inlined
def _place(starts: Ints, quads: Ints, layer: int, first: int, cell: int) -> None:
    at = np.uint64(starts[np.uint64(layer + 1)])
    starts[np.uint64(layer + 1)] += 1
    quads[at, 0], quads[at, 1] = first, cell | layer << 16
