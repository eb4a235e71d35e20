"""Finds the fields and seams of one kind that are nearest to a place."""

import math
from itertools import product as pairs
from typing import NamedTuple

import numpy as np

from game.campaign.recipes import Product
from game.catalog.kind import BLOCK, MINE
from game.world.area import WORLD_LIMIT, Area
from game.world.blocks import block_of
from game.world.mine import Mine
from game.world.terrain import Terrain

REACH = 12_000
"""The search for fields gives up so many tiles away."""
_STEP = 6
"""Every field is wide enough to hold one of the tiles that lie this far apart."""
_FIRST_REACH = REACH // 64
_WIDEST = 84
_STRIP = 128 * _STEP
"""So many rows are sampled at once, which bounds the memory that it takes."""

_Spot = tuple[int, int]


class Find(NamedTuple):
    x: int
    y: int
    """A tile near its middle."""
    floor: int
    size: int
    """A field's tiles, or a seam's blocks."""
    grade: int = 0


def fields_near(
    terrain: Terrain, product: Product, x: int, y: int, count: int, within: int = REACH
) -> list[Find]:
    """Up to `count` of those `within` so many tiles, the nearest first."""
    reach = _FIRST_REACH
    while True:
        spots = _sampled(terrain, product, Area.of_tile(x, y).grown(reach + _WIDEST))
        middles = sorted((math.dist(middle, (x, y)), middle) for middle in _middles(spots))
        near = [middle for distance, middle in middles if distance <= reach][:count]
        if len(near) == count or reach >= within:
            return [Find(*middle, 0, _size(terrain, product, middle)) for middle in near]
        reach = min(2 * reach, within)


def seams_near(mine: Mine, product: Product, x: int, y: int, count: int) -> list[Find]:
    """The nearest comes first. There are `count` of them, or none if the mine has no such seam."""
    load = (0, product) if isinstance(product, int) else product
    finds = []
    for seam in mine.near(load, *block_of(x, y), count):
        east, south = (at * BLOCK + BLOCK // 2 for at in seam.middle)
        finds.append(Find(east, south, MINE, len(seam.blocks), seam.grade))
    return sorted(finds, key=lambda find: math.dist(find[:2], (x, y)))


def _sampled(terrain: Terrain, product: Product, area: Area, step: int = _STEP) -> set[_Spot]:
    """The tiles that yield it, of those at multiples of the step."""
    left, top, right, bottom = (min(max(at, -WORLD_LIMIT), WORLD_LIMIT) for at in area)
    left, spots = left - left % step, set[_Spot]()
    for row in range(top - top % step, bottom, _STRIP):
        tiles = terrain.tiles(Area(left, row, right, min(row + _STRIP, bottom)), step)
        if isinstance(product, int):
            yields = tiles["paint"] == product
        else:
            yields = (tiles["low"] == product[0]) & (tiles["high"] == product[1])
        ys, xs = np.nonzero(yields)
        spots.update(zip((left + xs * step).tolist(), (row + ys * step).tolist(), strict=True))
    return spots


def _take_field(spots: set[_Spot], start: _Spot, step: int) -> list[_Spot]:
    spots.discard(start)
    field = [start]
    for x, y in field:
        beside = spots.intersection(pairs((x - step, x, x + step), (y - step, y, y + step)))
        spots -= beside
        field += beside
    return field


def _middles(spots: set[_Spot]) -> list[_Spot]:
    middles = []
    while spots:
        field = _take_field(spots, spots.pop(), _STEP)
        mean = np.mean(field, 0).tolist()
        middles.append(min((math.dist(spot, mean), spot) for spot in field)[1])
    return middles


def _size(terrain: Terrain, product: Product, middle: _Spot) -> int:
    tiles = _sampled(terrain, product, Area.of_tile(*middle).grown(_WIDEST // 2), 1)
    return len(_take_field(tiles, middle, 1))
