"""Modules' plates: one platform for each module, with its name from afar."""

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.catalog.kinds import by_kind
from game.catalog.modules import parse_plate
from game.kernels import Ints, Records, kernel
from game.render.art.labels import TITLE_LETTERS, TITLE_SCALES, TITLE_TILES, Title
from game.render.art.profiles import Profile
from game.render.art.slots import Slots
from game.render.art.sprites import NO_SPRITE
from game.render.art.tints import Tint
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import HALF
from game.render.scene.blocks.pen import Ink, Pen, box_within, is_near, middle_of, with_pen
from game.render.scene.draw_list import DrawList, Layer
from game.world.layout import Layout

_MIRRORED = by_kind(lambda kind: kind.mirrored)
_STEPS = np.array(STEPS)
_INSET = 1.3
"""A platform's core lies this far inside its module, in tiles."""
_LETTER_PIXELS = 7.5, 19
"""A title is as large as its module allows, within these heights."""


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
        heads = np.flatnonzero(~self._joins[:, 2] & ~self._joins[:, 3])
        heads = heads[np.unique(boxes[heads], axis=0, return_index=True)[1]]
        self._boxes = boxes[heads] * BLOCK
        self._titles = [Title(plates[each].name) for each in which[heads].tolist()]

    def add(self, nodes: DrawList, layer: int, shade: Tint) -> None:
        if len(self._rows):
            ink = Ink(Profile.PLATE.value, int(layer), *shade)
            with_pen(nodes, lambda pen: _list(pen, self._rows, self._joins, ink))

    def add_titles(self, nodes: DrawList, slots: Slots) -> None:
        if not (len(self._rows) and nodes.shows(Layer.TITLES)):
            return
        seen, (left, top, right, bottom) = nodes.projection.area().grown(1), self._boxes.T
        letters = np.array(TITLE_SCALES) * TITLE_LETTERS * nodes.projection.tile_size
        fitting = np.minimum((right - left) / TITLE_TILES[0], (bottom - top) / TITLE_TILES[1])
        sizes = np.searchsorted(TITLE_SCALES, fitting, "right") - 1
        sizes = np.minimum(sizes, int(np.count_nonzero(letters[1:] < _LETTER_PIXELS[1])))
        meets = (
            (left < seen.right) & (right > seen.left) & (top < seen.bottom) & (bottom > seen.top)
        )
        shown = np.flatnonzero(meets & (letters[sizes] >= _LETTER_PIXELS[0]))
        firsts = np.array([slots.sprite(self._titles[each]) for each in shown.tolist()], int)
        shown, firsts = shown[firsts != NO_SPRITE], firsts[firsts != NO_SPRITE]
        for size in set(sizes[shown].tolist()):
            chosen, scale = sizes[shown] == size, TITLE_SCALES[size]
            xs, ys = ((a + b)[shown[chosen]] / 2 for a, b in ((left, right), (top, bottom)))
            span = TITLE_TILES[0] * scale, TITLE_TILES[1] * scale
            nodes.add_centred(xs, ys, firsts[chosen] + size, Layer.TITLES, span)


def _joins(blocks: Ints, boxes: Ints) -> np.ndarray:
    def keys(places: Ints) -> Ints:
        return (places[..., 1].astype(np.int64) << 32) + places[..., 0]

    order, wanted = np.argsort(keys(blocks)), keys(blocks[:, None] + _STEPS)
    others = order[np.searchsorted(keys(blocks), wanted, sorter=order).clip(0, len(order) - 1)]
    return np.asarray((keys(blocks)[others] == wanted) & (boxes[others] == boxes[:, None]).all(-1))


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
