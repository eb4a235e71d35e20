"""The platforms of shapez 2: which blocks each covers, and where it has room for buildings."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, turned
from game.kernels import Ints
from game.world.area import Area
from game.world.blocks import Block

SHAPE_MINER, FLUID_MINER = "Layout_ShapeMiner", "Layout_FluidMiner"
_RIM, _NOTCH = 3, range(8, 12)
"""Nothing stands on so many tiles along a platform's edge, but for a port on the innermost."""
_MINERS = {SHAPE_MINER: Area(4, 4, 17, 16), FLUID_MINER: Area(10, 4, 17, 16)}
"""A miner has less room, and a port only ahead."""

_FOUNDATIONS = {
    "1x1": "O",
    "1x2": "O#",
    "1x3": "#O#",
    "1x4": "#O##",
    "2x2": "O# ##",
    "2x3": "#O# ###",
    "2x4": "#O## ####",
    "3x3": "### #O# ###",
    "T4": "#O# .#.",
    "L3": "O# #.",
    "L4": "#.. O##",
    "S4": "#O. .##",
    "C5": ".#. #O# .#.",
}
"""Rows of blocks from north to south, at rotation 0. The platform is listed at the O."""


def _blocks_of(drawing: str, flip: int) -> tuple[Block, ...]:
    marks = {(x, y): c for y, row in enumerate(drawing.split()) for x, c in enumerate(row)}
    ((left, top),) = (at for at, mark in marks.items() if mark == "O")
    return tuple((x - left, (y - top) * flip) for (x, y), mark in marks.items() if mark != ".")


FOOTPRINTS = {
    **{f"Foundation_{name}": _blocks_of(rows, 1) for name, rows in _FOUNDATIONS.items()},
    **{f"Foundation_{name}_Flipped": _blocks_of(rows, -1) for name, rows in _FOUNDATIONS.items()},
    **dict.fromkeys(_MINERS, ((0, 0),)),
}


class Platform(NamedTuple):
    id: str
    x: int
    y: int
    rotation: int

    @property
    def blocks(self) -> list[Block]:
        offsets = (turned((x, y, 0), self.rotation) for x, y in FOOTPRINTS[self.id])
        return [(self.x + x, self.y + y) for x, y, _ in offsets]

    def own_frame(self, x: Ints, y: Ints) -> tuple[Ints, Ints]:
        """Where tiles would lie if the platform were at the origin, facing east."""
        x, y = x - BLOCK * self.x, y - BLOCK * self.y
        for _ in range(self.rotation):
            x, y = y, BLOCK - 1 - x
        return x, y

    def has_room(self, x: Ints, y: Ints) -> np.ndarray:
        """Tell on which of some tiles a building may stand."""
        x, y = self.own_frame(x, y)
        if room := _MINERS.get(self.id):
            inside = (room.left <= x) & (x < room.right) & (room.top <= y) & (y < room.bottom)
            return np.asarray(inside | ((x == room.right) & np.isin(y, _NOTCH)))
        is_port = np.isin(x % BLOCK, _NOTCH) | np.isin(y % BLOCK, _NOTCH)
        rim, found = _RIM - is_port, np.ones(len(x), np.bool_)
        for dx, dy in product((-1, 1), repeat=2):
            across, down = (x + dx * rim) // BLOCK, (y + dy * rim) // BLOCK
            found &= np.any([(across == a) & (down == b) for a, b in FOOTPRINTS[self.id]], axis=0)
        return found


_ANCHORED = {
    (name, rotation): (first, frozenset((x - first[0], y - first[1]) for x, y in blocks))
    for name, rotation in product(FOOTPRINTS, range(4))
    if name not in _MINERS
    for blocks in [Platform(name, 0, 0, rotation).blocks]
    for first in [min(blocks)]
}
"""Each foundation's first block in sorted order, and all its blocks as seen from that one."""


def cover(blocks: Iterable[Block], facing: int = 0) -> Iterator[Platform]:
    """Foundations for just these blocks: one if any has their form, and otherwise large ones."""
    left = set(blocks)
    choices = sorted(_ANCHORED, key=lambda c: (-len(FOOTPRINTS[c[0]]), (c[1] - facing) % 4))
    for x, y in sorted(left):
        for name, rotation in choices if (x, y) in left else ():
            first, offsets = _ANCHORED[name, rotation]
            if all((x + dx, y + dy) in left for dx, dy in offsets):
                left -= {(x + dx, y + dy) for dx, dy in offsets}
                yield Platform(name, x - first[0], y - first[1], rotation)
                break
