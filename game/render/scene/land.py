"""The terrain near the view, kept in square pages: its colours, its fields and its scenery."""

from collections import OrderedDict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, brief, inlined
from game.render.scene.ground import PAINT_INK, SHAPE_INK, Inks, Tilemap
from game.render.view.projection import blocks_of, in_steps
from game.shapes.main_colour import main_colour
from game.shapes.value import Shape
from game.world.area import Area
from game.world.terrain import NO_PAINT, Terrain

PAGE = 64
"""A page has this many cells along each side."""
_FEWEST_KEPT, _JOINS_KEPT = 128, 6
_SCENERY_IN_1024 = 22


class FieldTiles(NamedTuple):
    """The tiles of a page that yield the same shape."""

    shape: Shape
    bounds: Area
    xs: Ints
    ys: Ints


class Lakes(NamedTuple):
    """The points of a page at which four tiles meet, and one or more of them yields paint."""

    xs: Ints
    ys: Ints
    """Each point is given by the top left one of its four tiles."""
    colours: Ints
    corners: Ints
    """Each tile that yields paint sets a bit, clockwise from the top left."""


class Patch(NamedTuple):
    """The shape fields and the lakes of some pages, page by page."""

    fields: list[FieldTiles]
    xs: Ints
    ys: Ints
    owners: Ints
    """These three have the tiles of all the fields, and each one's place among those."""
    lakes: Lakes


class Scenery(NamedTuple):
    xs: Ints
    ys: Ints
    varieties: Ints
    """These are arbitrary numbers, to be taken modulo the number of scenery sprites."""


class _Page(NamedTuple):
    inks: Inks
    shores: Inks
    fields: list[FieldTiles]
    lakes: Lakes | None
    """Only a page whose cells are single tiles has fields and lakes."""


class Land:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self._pages: OrderedDict[tuple[int, int, int], _Page] = OrderedDict()
        self._kept = _FEWEST_KEPT
        """The cache holds twice the most pages that a view has needed, however far one travels."""
        self._maps = lru_cache(_JOINS_KEPT)(self._join)
        self._patches = lru_cache(_JOINS_KEPT)(self._join_patch)
        """These keep what was lately joined from pages, since a view seldom needs other pages."""
        self._prepared: object = None
        self._width = 0

    def tilemap(self, area: Area, step: int) -> Tilemap:
        """Its cells are inks."""
        return self._maps(in_steps(area, PAGE * step), step, "inks")

    def shores(self, area: Area, step: int) -> Tilemap:
        """Its cells are those of `Ground.shores`. It reaches at least a cell beyond the area."""
        return self._maps(in_steps(area.grown(step), PAGE * step), step, "shores")

    def _join(self, pages: Area, step: int, part: str) -> Tilemap:
        self._kept = max(self._kept, 2 * pages.width * pages.height)
        parts = [getattr(self._page(x, y, step), part) for x, y in blocks_of(pages, 1)]
        rest = parts[0].shape[2:]
        cells = np.empty((pages.height, PAGE, pages.width, PAGE, *rest), np.uint8)
        for place, each in enumerate(parts):
            cells[place // pages.width, :, place % pages.width] = each
        covered = Area(*(edge * PAGE * step for edge in pages))
        return Tilemap(cells.reshape(pages.height * PAGE, pages.width * PAGE, *rest), covered, step)

    def patch(self, area: Area) -> Patch:
        """It is that of every page that the area touches."""
        return self._patches(in_steps(area, PAGE))

    def _join_patch(self, area: Area) -> Patch:
        pages = [self._page(x, y, 1) for x, y in blocks_of(area, 1)]
        fields, none = [field for page in pages for field in page.fields], np.empty(0, np.int64)
        xs = np.concatenate([none, *(field.xs for field in fields)])
        ys = np.concatenate([none, *(field.ys for field in fields)])
        owners = np.repeat(np.arange(len(fields)), [len(field.xs) for field in fields] or 0)
        lakes = zip([none] * 4, *(page.lakes for page in pages if page.lakes), strict=True)
        return Patch(fields, xs, ys, owners, Lakes(*map(np.concatenate, lakes)))

    def scenery(self, area: Area) -> Scenery:
        """A hash of each tile says whether anything grows there. Nothing grows on a field."""
        found = np.empty((area.width * area.height, 3), np.int64)
        seed, inks = self.terrain.seed % 2**32, self.tilemap(area, 1)
        return Scenery(*found[: _sow(seed, _SCENERY_IN_1024, inks, area, found)].T)

    def prepare(self, area: Area, step: int) -> Iterator[None]:
        """A chore: make the pages that panning, then zooming out, then zooming in would need."""
        # A view that is growing will not soon want finer pages, which are four times as many.
        finer, self._width = step // 2 * (area.width <= self._width + 1), area.width
        parts = [
            (in_steps(_widened(area, share), PAGE * next_step), next_step)
            for share, next_step in ((1 / 8, step), (1 / 2, step * 2), (0, finer))
            if next_step
        ]
        if parts == self._prepared:
            return
        wanted = [(x, y, each) for pages, each in parts for x, y in blocks_of(pages, 1)]
        self._kept = max(self._kept, 2 * len(wanted))
        for key in wanted:
            if key not in self._pages:
                self._page(*key)
                yield
        self._prepared = parts

    def _page(self, x: int, y: int, step: int) -> _Page:
        key = x, y, step
        if key in self._pages:
            self._pages.move_to_end(key)
            return self._pages[key]
        if len(self._pages) == self._kept:
            self._pages.popitem(last=False)
        area = Area(*(edge * PAGE * step for edge in (x, y, x + 1, y + 1)))
        self._pages[key] = _make_page(self.terrain, area, step)
        return self._pages[key]


def _widened(area: Area, share: float) -> Area:
    across, down = int(area.width * share), int(area.height * share)
    return Area(area.left - across, area.top - down, area.right + across, area.bottom + down)


def _make_page(terrain: Terrain, area: Area, step: int) -> _Page:
    # A cell of several tiles has four samples, which keeps a small field's outline true.
    each = min(step, 2)
    samples = terrain.tiles(area.grown(step), step // each)
    inks, shores = np.empty(samples.shape, np.uint8), np.zeros((PAGE, PAGE, 2), np.uint8)
    _ink(samples.ravel(), inks.ravel())
    _blur(inks, each, shores)
    inks, tiles = inks[each:-each:each, each:-each:each].copy(), samples[1:-1, 1:-1]
    tiles = tiles.ravel() if step == 1 else tiles
    fields, places = [], np.flatnonzero(tiles["low"] if step == 1 else ())
    while len(places):
        found = tiles[places]
        low, high, _ = found[0].tolist()
        same = (found["low"] == low) & (found["high"] == high)
        rows, columns = np.divmod(places[same], PAGE)
        xs, ys = area.left + columns, area.top + rows
        bounds = Area(int(xs.min()), int(ys[0]), int(xs.max()) + 1, int(ys[-1]) + 1)
        fields.append(FieldTiles((low, high), bounds, xs, ys))
        places = places[~same]
    return _Page(inks, shores, fields, _lakes(samples, area) if step == 1 else None)


def _lakes(tiles: Records, area: Area) -> Lakes | None:
    """The tiles reach one beyond the area."""
    paint = tiles["paint"][1:, 1:]
    around = np.stack([paint[:-1, :-1], paint[:-1, 1:], paint[1:, 1:], paint[1:, :-1]])
    rows, columns = np.nonzero(around.max(0) != NO_PAINT)
    around = around[:, rows, columns]
    corners = [1, 2, 4, 8] @ (around != NO_PAINT)
    lakes = Lakes(area.left + columns, area.top + rows, around.max(0), corners)
    return lakes if len(rows) else None


@brief
def _ink(tiles: Records, inks: Inks) -> None:
    for i in range(len(tiles)):
        tile = tiles[i]
        if tile.low:
            inks[i] = SHAPE_INK + main_colour(tile.low, tile.high & 0xFFFFFFFF)
        else:
            inks[i] = 0 if tile.paint == NO_PAINT else PAINT_INK + tile.paint


@brief
def _blur(inks: Inks, each: int, shores: Inks) -> None:
    """A cell has `each` × `each` of the inks, which reach a cell beyond the page."""
    for y in range(inks.shape[0]):
        for x in range(inks.shape[1]):
            for near in range(9 if inks[y, x] else 0):
                row, column = y // each - near // 3, x // each - near % 3
                if 0 <= row < PAGE and 0 <= column < PAGE:
                    weight = (1 + near // 3 % 2) * (1 + near % 3 % 2) * 16 // each**2
                    shores[row, column, 0] = min(shores[row, column, 0] + weight, 255)
                    if near == 4 or not shores[row, column, 1]:
                        shores[row, column, 1] = inks[y, x]


@brief
def _sow(seed: int, in_1024: int, inks: Tilemap, area: Area, found: Ints) -> int:
    count = 0
    for x in range(area.left, area.right):
        column = _scrambled(x + seed)
        for y in range(area.top, area.bottom):
            bits = _scrambled(column + y)
            if bits >> 22 < in_1024 and not inks.cells[y - inks.area.top, x - inks.area.left]:
                found[count, 0], found[count, 1], found[count, 2] = x, y, bits & 0xFFFF
                count += 1
    return count


@inlined
def _scrambled(bits: int) -> int:
    bits &= 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x9E3779B1 & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x85EBCA6B & 0xFFFFFFFF
    return bits ^ bits >> 16
