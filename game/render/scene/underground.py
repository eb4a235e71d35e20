"""The mine's terrain near the view: the map of its seams, and their signs."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import Ints
from game.render.art.files import COLOURS
from game.render.art.seam_signs import SIGN_TILES, Sign, colour_of
from game.render.art.slots import Slots
from game.render.art.sprites import NO_SPRITE
from game.render.scene.buildings import within
from game.render.scene.draw_list import DrawList, Layer
from game.render.scene.ground import NO_TILEMAP, Tilemap
from game.render.view.projection import Projection, blocks_of, in_steps
from game.shapes.value import Shape
from game.world.area import Area
from game.world.mine import PLOT, Mine, Seam

PAINT_SEAM = 1 + len(COLOURS)
"""A cell of the map is 0 for bare rock. Otherwise it is a colour's number, plus 1 for a seam of
shapes or this for one of paint."""
_PAGE = 2 * PLOT
_MOST_PAGES = 4096
"""A picture that spans more, as only a shot can, is too far away to show seams."""
_MARK_TILES, _MARK_PIXELS = 4, 110
"""The mark on each block is no wider than either."""
_OVERRUN = 3
"""A seam's glow, and the samples that it is drawn from, reach so many blocks."""


class Rock(NamedTuple):
    """All that a back end needs to draw the mine's ground under a draw list."""

    seed: int
    seams: Tilemap
    """Its area counts in blocks."""
    block_shade: int


class _Page(NamedTuple):
    cells: np.ndarray
    seams: list[Seam]
    """Those whose middles are on it."""


class _Signs(NamedTuple):
    kinds: list[Sign]
    places: Ints
    """[sign, x or y or its place in `kinds`]"""


def rock_of(seed: int | None, projection: Projection, block_shade: int) -> Rock:
    """The rig has no seed, and so no seams."""
    pages = _pages_near(projection)
    if seed is None or not pages.width:
        return Rock(seed or 0, NO_TILEMAP, block_shade)
    return Rock(seed, _seams(seed, pages), block_shade)


@lru_cache(maxsize=8)
def _seams(seed: int, pages: Area) -> Tilemap:
    cells = np.array([_page(seed, *page).cells for page in blocks_of(pages, 1)])
    rows = cells.reshape(pages.height, pages.width, _PAGE, _PAGE).swapaxes(1, 2)
    area = Area(*(edge * _PAGE for edge in pages))
    return Tilemap(np.ascontiguousarray(rows.reshape(area.height, area.width)), area, BLOCK)


def add_signs(nodes: DrawList, seed: int, slots: Slots) -> None:
    """Each seam has a badge in its middle, and from nearby a mark on every other block."""
    pages, size = _pages_near(nodes.projection), nodes.projection.tile_size
    if nodes.shows(Layer.FIELDS):
        tiles = min(_MARK_PIXELS / size, _MARK_TILES)
        _add(nodes, slots, _signs(seed, pages, are_badges=False), tiles, Layer.FIELDS)
    # A badge grows on screen as the view comes nearer, but far more slowly than its seam.
    _add(nodes, slots, _signs(seed, pages, are_badges=True), 48 / size**0.62, Layer.BADGES)


def _add(nodes: DrawList, slots: Slots, signs: _Signs, tiles: float, layer: int) -> None:
    which = int(np.abs(np.log(np.divide(SIGN_TILES, tiles))).argmin())
    seen = nodes.projection.area().grown(SIGN_TILES[which])
    xs, ys, kinds = signs.places[within(seen, *signs.places.T[:2])].T
    sprites = slots.sprites(signs.kinds, kinds)
    known = sprites != NO_SPRITE
    nodes.add_centred(xs[known], ys[known], sprites[known] + which, layer, SIGN_TILES[which])


@lru_cache(maxsize=16)
def _signs(seed: int, pages: Area, are_badges: bool) -> _Signs:
    kinds: dict[tuple[Shape | None, int], int] = {(None, 0): 0}
    places = [0, 0, 0] * are_badges
    for page in blocks_of(pages, 1):
        for seam in _page(seed, *page).seams:
            kind = kinds.setdefault((seam.load, seam.grade * are_badges), len(kinds))
            for x, y in [seam.middle] if are_badges else sorted(seam.blocks - {seam.middle}):
                places += x * BLOCK + BLOCK // 2, y * BLOCK + BLOCK // 2, kind
    return _Signs([Sign(*kind) for kind in kinds], np.array(places, np.int64).reshape(-1, 3))


def _pages_near(projection: Projection) -> Area:
    pages = in_steps(in_steps(projection.area(), BLOCK).grown(_OVERRUN + PLOT // 2), _PAGE)
    return pages if pages.width * pages.height <= _MOST_PAGES else Area(0, 0, 0, 0)


@lru_cache(maxsize=_MOST_PAGES)
def _page(seed: int, x: int, y: int) -> _Page:
    area = Area(*(edge * _PAGE for edge in (x, y, x + 1, y + 1)))
    (left, top, right, bottom), seams = area, Mine(seed).seams_in(area)
    cells = bytearray(_PAGE * _PAGE)
    for seam in seams:
        ink = _ink(seam.load)
        for column, row in seam.blocks:
            if left <= column < right and top <= row < bottom:
                cells[(row - top) * _PAGE + column - left] = ink
    own = [
        seam for seam in seams if left <= seam.middle[0] < right and top <= seam.middle[1] < bottom
    ]
    return _Page(np.frombuffer(cells, np.uint8).reshape(_PAGE, _PAGE), own)


@cache
def _ink(load: Shape) -> int:
    return colour_of(load) + (1 if load[0] else PAINT_SEAM)
