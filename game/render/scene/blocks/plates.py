"""Modules' plates: one platform for each module, and which module a block is part of."""

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.catalog.kinds import by_kind
from game.catalog.modules import parse_plate
from game.kernels import Ints, Records, brief
from game.render.art.profiles import Profile
from game.render.art.tints import Tint
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import HALF
from game.render.scene.blocks.pen import Ink, Pen, box_within, is_near, middle_of, with_pen
from game.render.scene.draw_list import DrawList
from game.world.layout import Layout

_MIRRORED = by_kind(lambda kind: kind.mirrored)
_ROW = 32
_INSET = 1.3
"""A platform's core lies this far inside its module, in tiles."""


class Plates:
    def __init__(self, layout: Layout) -> None:
        self._rows = rows = layout.rows
        texts = np.flatnonzero(np.bincount(rows["setting"]))
        plates = {text: parse_plate(layout.settings[text]) for text in texts.tolist()}
        figures, boxes = np.empty((texts[-1] + 1, 4), int), np.empty((len(rows), 4), int)
        figures[texts] = [(*plate.size, *plate.place) for plate in plates.values()]
        _bound(rows, figures, _MIRRORED, boxes)
        _, heads, owners = np.unique(_keys(*boxes.T[:2]), return_index=True, return_inverse=True)
        self.boxes = list(map(tuple, (boxes[heads] * BLOCK).tolist()))
        self.names = [plates[text].name for text in rows["setting"][heads].tolist()]
        """These two are by module."""
        blocks = _keys(rows["x"] // BLOCK, rows["y"] // BLOCK)
        order = blocks.argsort()
        self._blocks, self._owners = blocks[order], owners[order]
        self._joins = np.empty((len(rows), len(STEPS)), np.bool_)
        """[plate, side]: whether the next block has a plate of the same module."""
        _join(self._blocks, order, boxes, self._joins)

    def modules_at(self, xs: Ints, ys: Ints) -> Ints:
        """The module of each block, or -1."""
        places = np.searchsorted(self._blocks, keys := _keys(xs, ys)) % len(self._blocks)
        return np.where(self._blocks[places] == keys, self._owners[places], -1)

    def add(self, nodes: DrawList, layer: int, shade: Tint) -> None:
        if len(self._rows):
            ink = Ink(Profile.PLATE.value, int(layer), *shade)
            with_pen(nodes, lambda pen: _list(pen, self._rows, self._joins, ink))


def _keys(xs: Ints, ys: Ints) -> Ints:
    return (ys.astype(np.int64) << _ROW) + xs


@brief
def _bound(rows: Records, figures: Ints, is_mirrored: Ints, boxes: Ints) -> None:
    """Find the blocks round each plate's module. `figures` has its size and place, by setting."""
    for number in range(len(rows)):
        row = rows[number]
        length, width, along, across = figures[row.setting]
        ahead = STEPS[row.rotation]
        aside = STEPS[(row.rotation + 1 + 2 * is_mirrored[row.kind]) % 4]
        for axis in range(2):
            first = (row.y if axis else row.x) // BLOCK - along * ahead[axis] - across * aside[axis]
            last = first + (length - 1) * ahead[axis] + (width - 1) * aside[axis]
            boxes[number, axis], boxes[number, axis + 2] = min(first, last), max(first, last) + 1


@brief
def _join(blocks: Ints, order: Ints, boxes: Ints, joins: np.ndarray) -> None:
    """The blocks are sorted keys, and `order` has the plate of each."""
    for side in range(len(STEPS)):
        step, other = (STEPS[side][1] << _ROW) + STEPS[side][0], 0
        for place in range(len(blocks)):
            while other < len(blocks) - 1 and blocks[other] < blocks[place] + step:
                other += 1
            is_joined = blocks[other] == blocks[place] + step
            for edge in range(4):
                is_joined &= boxes[order[other], edge] == boxes[order[place], edge]
            joins[order[place], side] = is_joined


@brief
def _list(pen: Pen, rows: Records, joins: np.ndarray, ink: Ink) -> None:
    """A platform runs on past the edges at which its module does, and is cut off there."""
    for number in range(len(rows)):
        at = middle_of(pen.projection, rows[number])
        if is_near(pen.projection, at, BLOCK // 2):
            east, south, west, north = joins[number]
            near = HALF - _INSET - min(ONE / pen.projection.zoom, 3.0)
            core = -near - 9 * west, -near - 9 * north, near + 9 * east, near + 9 * south
            box_within(pen, at, core, ink, (-HALF, -HALF, HALF, HALF))
