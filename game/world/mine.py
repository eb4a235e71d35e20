"""The mine's terrain: wide seams under the ground, which follow from the seed, block by block.

Each plot holds at most one seam. Those round the vortex have every plain shape, every primary
colour and the first geode. Seams grow richer with distance, and the rarer ones begin further out.
"""

import hashlib
import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.kernels import Records
from game.shapes.codes import FORMS, parse_shape
from game.shapes.colours import parse_colour
from game.shapes.value import SHAPE_FIELDS, Shape
from game.world.area import Area

SEAM = np.dtype([*SHAPE_FIELDS, ("grade", np.int32)])
"""A shape, or 0 and a colour; and how many ports a drill on it fills, which is 0 on bare rock."""
PLOT = 11
"""In blocks. The plot (0, 0) has the vortex in its middle."""
GEODE, DEEP_GEODE = GEODES = parse_shape("Cu--Cu--:cbcbcbcb"), parse_shape("--Sw--Sw:cmcycmcy")
"""No machine can leave a crystal over a gap in the bottom layer, so only the mine has these."""
DEEP = 6
"""The richest seams, and the deep geodes, begin so many plots from the vortex."""

_PLAIN = [parse_shape(f"{form}u" * 4) for form in FORMS]
_PRIMARY, _MIXED = ([(0, parse_colour(letter)) for letter in each] for each in ("rgb", "ymc"))
_COMMON = _PLAIN + _PRIMARY
_RICHER = 3
_NEIGHBOURS = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]


class Seam(NamedTuple):
    load: Shape
    grade: int
    middle: tuple[int, int]
    blocks: frozenset[tuple[int, int]]


class Mine:
    """It never changes, so any thread may use it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def seam_at(self, x: int, y: int) -> Seam | None:
        seam = _seam(self.seed, _plot(x), _plot(y))
        return seam if seam and (x, y) in seam.blocks else None

    def seams_at(self, xs: ArrayLike, ys: ArrayLike) -> Records:
        """The `SEAM` of each of these blocks."""
        found = map(self.seam_at, np.ravel(xs).tolist(), np.ravel(ys).tolist())
        return np.array([(*seam.load, seam.grade) if seam else (0, 0, 0) for seam in found], SEAM)

    def seams_in(self, blocks: Area) -> list[Seam]:
        """The seams of the plots that meet an area, which counts in blocks."""
        xs = range(_plot(blocks.left), _plot(blocks.right - 1) + 1)
        ys = range(_plot(blocks.top), _plot(blocks.bottom - 1) + 1)
        return [seam for y in ys for x in xs if (seam := _seam(self.seed, x, y))]

    def nearest(self, load: Shape, x: int = 0, y: int = 0) -> Seam | None:
        """The seam of a shape or paint that is nearest to a block, if the mine has any."""
        return next(iter(self.near(load, x, y, 1)), None)

    def near(self, load: Shape, x: int, y: int, count: int) -> list[Seam]:
        """So many seams of a shape or paint, the nearest to a block first, or none at all."""

        def distance(seam: Seam) -> tuple[float, tuple[int, int]]:
            return math.dist(seam.middle, (x, y)), seam.middle

        reach, found = PLOT, list[Seam]()
        while lowest_grade(load) and len(found) < count:
            seams = self.seams_in(Area.of_tile(x, y).grown(reach := 2 * reach))
            found = [seam for seam in seams if seam.load == load and distance(seam)[0] <= reach]
        return sorted(found, key=distance)[:count]


def lowest_grade(load: Shape) -> int:
    """That of the poorest seams of a shape or paint, or 0 if the mine has none."""
    if load in (*_COMMON, GEODE):
        return 1
    return 2 if load in _MIXED else 4 if load == DEEP_GEODE else 0


def _plot(block: int) -> int:
    return (block + PLOT // 2) // PLOT


@lru_cache(maxsize=1 << 14)
def _seam(seed: int, x: int, y: int) -> Seam | None:
    rolls = iter(hashlib.shake_256(f"mine {seed} {x} {y}".encode()).digest(16))
    distance = max(abs(x), abs(y))
    if distance == 0 or (next(rolls) < 48 and distance > 1):
        return None
    if distance == 1:
        order = hashlib.shake_256(f"mine {seed}".encode()).digest(len(_NEIGHBOURS))
        load = sorted(zip(order, [*_COMMON, GEODE], strict=True))[_NEIGHBOURS.index((x, y))][1]
    else:
        loads = 3 * _COMMON + 2 * _PRIMARY + [GEODE] + _MIXED * (distance >= _RICHER)
        loads += [DEEP_GEODE] * 3 * (distance >= DEEP)
        load = loads[next(rolls) * len(loads) >> 8]
    # The seam is a slanted oval, measured in quarters of a block.
    wide, tall, slant = 11 + next(rolls) % 6, 11 + next(rolls) % 6, next(rolls) % 5 - 2
    east, south = x * PLOT + next(rolls) % 3 - 1, y * PLOT + next(rolls) % 3 - 1
    blocks = frozenset([(east + dx, south + dy) for dx, dy in _oval(wide, tall, slant)])
    return Seam(
        load, 4 if distance >= DEEP else 2 if distance >= _RICHER else 1, (east, south), blocks
    )


@cache
def _oval(wide: int, tall: int, slant: int) -> list[tuple[int, int]]:
    return [
        (dx, dy)
        for dy in range(-4, 5)
        for dx in range(-4, 5)
        if ((4 * dx + slant * dy) * tall) ** 2 + (4 * dy * wide) ** 2 < (wide * tall) ** 2
    ]
