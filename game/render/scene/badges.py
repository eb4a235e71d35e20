"""Finds the middle of each shape field, where a distant view shows one large icon of its shape."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, brief
from game.render.view.projection import blocks_of, in_steps
from game.shapes.value import Shape
from game.world.area import Area
from game.world.terrain import Terrain

_BLOCK = 256
_STEP = 4
_WIDEST_FIELD = 80
"""A block is searched with a margin of this many tiles, so that each of its fields is whole."""
_FEWEST_SAMPLES = 3
"""A patch with fewer samples is only the stray tip of a field, and gets no badge."""


class Badge(NamedTuple):
    x: int
    y: int
    shape: Shape


class Badges(NamedTuple):
    shapes: list[Shape]
    xs: Ints
    ys: Ints
    numbers: Ints
    """Each badge's place in `shapes`."""


def badges_round(terrain: Terrain, area: Area) -> Badges:
    """What `badges_near` gives, as arrays."""
    return _badges_in(terrain, in_steps(area, _BLOCK))


@lru_cache(maxsize=8)
def _badges_in(terrain: Terrain, blocks: Area) -> Badges:
    shapes: dict[Shape, int] = {}
    badges = badges_near(terrain, Area(*(edge * _BLOCK for edge in blocks)))
    rows = [(x, y, shapes.setdefault(shape, len(shapes))) for x, y, shape in badges]
    return Badges(list(shapes), *np.array(rows, np.int64).reshape(-1, 3).T)


def badges_near(terrain: Terrain, area: Area) -> Iterator[Badge]:
    """The badges of every block that an area touches, always in the same order."""
    for x, y in blocks_of(area, _BLOCK):
        yield from _badges_of(terrain, x * _BLOCK, y * _BLOCK)


@lru_cache(maxsize=512)
def _badges_of(terrain: Terrain, left: int, top: int) -> list[Badge]:
    block = Area(left, top, left + _BLOCK, top + _BLOCK)
    searched = block.grown(_WIDEST_FIELD)
    tiles = terrain.tiles(searched, _STEP)
    unvisited, waiting = np.pad(tiles["low"] != 0, 1), np.empty((tiles.size, 2), np.int64)
    badges = []
    while unvisited.any():
        row, column = divmod(int(unvisited.argmax()), unvisited.shape[1])
        low, high, _ = tiles[row - 1, column - 1].tolist()
        count = _flood(unvisited, tiles, row, column, waiting)
        y, x = ((waiting[:count].sum(axis=0) - count) * _STEP // count).tolist()
        x, y = searched.left + x, searched.top + y
        if count >= _FEWEST_SAMPLES and block.holds(Area(x, y, x + 1, y + 1)):
            badges.append(Badge(x, y, (low, high)))
    return badges


@brief
def _flood(unvisited: Ints, tiles: Records, row: int, column: int, found: Ints) -> int:
    """List the samples of one field. `unvisited` has a border of one, which `tiles` lacks."""
    first, count, done = tiles[row - 1, column - 1], 1, 0
    found[0, 0], found[0, 1], unvisited[row, column] = row, column, False
    while done < count:
        for neighbour in range(9):
            y, x = found[done, 0] + neighbour // 3 - 1, found[done, 1] + neighbour % 3 - 1
            if unvisited[y, x]:
                tile = tiles[y - 1, x - 1]
                if tile.low == first.low and tile.high == first.high:
                    found[count, 0], found[count, 1], unvisited[y, x] = y, x, False
                    count += 1
        done += 1
    return count
