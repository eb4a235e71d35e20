"""Modules' plates: one platform for each module, and which module a block is part of."""

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.catalog.kinds import by_kind
from game.catalog.modules import parse_plate
from game.kernels import Ints, Records, kernel
from game.render.art.profiles import Profile
from game.render.art.tints import Tint
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import HALF
from game.render.scene.blocks.pen import Ink, Pen, box_within, is_near, middle_of, with_pen
from game.render.scene.draw_list import DrawList
from game.world.layout import Layout

_MIRRORED = by_kind(lambda kind: kind.mirrored)
_STEPS = np.array(STEPS)
_INSET = 1.3
"""A platform's core lies this far inside its module, in tiles."""


class Plates:
    def __init__(self, layout: Layout) -> None:
        self._rows = rows = layout.rows
        texts, which = np.unique(rows["setting"], return_inverse=True)
        plates = [parse_plate(layout.settings[text]) for text in texts.tolist()]
        figures = np.array([(*plate.size, *plate.place) for plate in plates]).reshape(-1, 4)
        length, width, along, across = figures[which].T[..., None]
        ahead = _STEPS[rows["rotation"]]
        aside = _STEPS[(rows["rotation"] + 1 + 2 * _MIRRORED[rows["kind"]]) % 4]
        own = np.stack([rows["x"], rows["y"]], -1) // BLOCK
        first = own - along * ahead - across * aside
        last = first + (length - 1) * ahead + (width - 1) * aside
        boxes = np.hstack((np.minimum(first, last), np.maximum(first, last) + 1))
        self._joins = _joins(own, boxes)
        """[plate, side]: whether the next block has a plate of the same module."""
        corners = _keys(boxes[:, :2])
        _, heads, owners = np.unique(corners, return_index=True, return_inverse=True)
        self.boxes = list(map(tuple, (boxes[heads] * BLOCK).tolist()))
        self.names = [plates[each].name for each in which[heads].tolist()]
        """These two are by module."""
        order = np.argsort(_keys(own))
        self._blocks, self._owners = _keys(own)[order], owners[order]

    def modules_at(self, blocks: Ints) -> Ints:
        """For each (x, y) of a block, its module, or -1."""
        places = np.searchsorted(self._blocks, _keys(blocks)).clip(0, len(self._blocks) - 1)
        return np.where(self._blocks[places] == _keys(blocks), self._owners[places], -1)

    def add(self, nodes: DrawList, layer: int, shade: Tint) -> None:
        if len(self._rows):
            ink = Ink(Profile.PLATE.value, int(layer), *shade)
            with_pen(nodes, lambda pen: _list(pen, self._rows, self._joins, ink))


def _keys(places: Ints) -> Ints:
    return (places[..., 1].astype(np.int64) << 32) + places[..., 0]


def _joins(blocks: Ints, boxes: Ints) -> np.ndarray:
    order, wanted = np.argsort(_keys(blocks)), _keys(blocks[:, None] + _STEPS)
    others = order[np.searchsorted(_keys(blocks), wanted, sorter=order).clip(0, len(order) - 1)]
    return np.asarray((_keys(blocks)[others] == wanted) & (boxes[others] == boxes[:, None]).all(-1))


@kernel
def _list(pen: Pen, rows: Records, joins: np.ndarray, ink: Ink) -> None:
    """A platform runs on past the edges at which its module does, and is cut off there."""
    for number in range(len(rows)):
        at = middle_of(pen.projection, rows[number])
        if is_near(pen.projection, at, BLOCK // 2):
            east, south, west, north = joins[number]
            near = HALF - _INSET - min(ONE / pen.projection.zoom, 3.0)
            core = -near - 9 * west, -near - 9 * north, near + 9 * east, near + 9 * south
            box_within(pen, at, core, ink, (-HALF, -HALF, HALF, HALF))
