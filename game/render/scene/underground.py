"""The mine's terrain near the view: the map of its seams, and their signs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.kernels import Ints
from game.render.art.files import COLOURS
from game.render.art.seam_signs import SIGN_TILES, Sign, colour_of
from game.render.art.slots import Slots
from game.render.art.sprites import NO_SPRITE
from game.render.scene.draw_list import DrawList, Layer
from game.render.scene.ground import NO_TILEMAP, Tilemap
from game.render.view.projection import Projection, in_steps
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


def rock_of(seed: int | None, projection: Projection, block_shade: int) -> Rock:
    """The rig has no seed, and so no seams."""
    pages = _pages_near(projection)
    if seed is None or not pages.width:
        return Rock(seed or 0, NO_TILEMAP, block_shade)
    cells = np.empty((pages.height, _PAGE, pages.width, _PAGE), np.uint8)
    for y, x in np.ndindex(pages.height, pages.width):
        cells[y, :, x] = _page(seed, pages.left + x, pages.top + y).cells
    area = Area(*(edge * _PAGE for edge in pages))
    return Rock(seed, Tilemap(cells.reshape(area.height, area.width), area, BLOCK), block_shade)


def add_signs(nodes: DrawList, seed: int, slots: Slots) -> None:
    """Each seam has a badge in its middle, and from nearby a mark on every other block."""
    pages, size = _pages_near(nodes.projection), nodes.projection.tile_size
    seams = [
        seam
        for y, x in np.ndindex(pages.height, pages.width)
        for seam in _page(seed, pages.left + x, pages.top + y).seams
    ]
    badges: dict[Sign, list[tuple[int, int]]] = {}
    for seam in seams:
        badges.setdefault(Sign(seam.load, seam.grade), []).append(seam.middle)
        if nodes.shows(Layer.FIELDS):
            blocks, tiles = sorted(seam.blocks - {seam.middle}), _MARK_PIXELS / size
            _add(nodes, slots, Sign(seam.load), _middles(blocks), min(tiles, _MARK_TILES))
    # A badge grows on screen as the view comes nearer, but far more slowly than its seam.
    wanted = 44 / size**0.62
    for sign, middles in badges.items():
        _add(nodes, slots, sign, _middles(middles), wanted, Layer.BADGES)
    _add(nodes, slots, Sign(None), np.zeros((1, 2), np.int64), max(wanted * 0.7, 7), Layer.BADGES)


def _middles(blocks: list[tuple[int, int]]) -> Ints:
    return np.array(blocks, np.int64) * BLOCK + BLOCK // 2


def _add(
    nodes: DrawList, slots: Slots, sign: Sign, at: Ints, wanted: float, layer: int = Layer.FIELDS
) -> None:
    which = int(np.abs(np.log(np.divide(SIGN_TILES, wanted))).argmin())
    seen = nodes.projection.area().grown(SIGN_TILES[which])
    at = at[((at >= seen[:2]) & (at < seen[2:])).all(1)]
    if len(at) and (sprite := slots.sprite(sign)) != NO_SPRITE:
        nodes.add_centred(at[:, 0], at[:, 1], sprite + which, layer, SIGN_TILES[which])


def _pages_near(projection: Projection) -> Area:
    pages = in_steps(in_steps(projection.area(), BLOCK).grown(_OVERRUN + PLOT // 2), _PAGE)
    return pages if pages.width * pages.height <= _MOST_PAGES else Area(0, 0, 0, 0)


@lru_cache(maxsize=_MOST_PAGES)
def _page(seed: int, x: int, y: int) -> _Page:
    area = Area(*(edge * _PAGE for edge in (x, y, x + 1, y + 1)))
    cells, seams = np.zeros((_PAGE, _PAGE), np.uint8), Mine(seed).seams_in(area)
    for seam in seams:
        blocks = np.array(list(seam.blocks)) - area[:2]
        xs, ys = blocks[((blocks >= 0) & (blocks < _PAGE)).all(1)].T
        cells[ys, xs] = colour_of(seam.load) + (1 if seam.load[0] else PAINT_SEAM)
    return _Page(cells, [seam for seam in seams if area.holds(Area.of_tile(*seam.middle))])
