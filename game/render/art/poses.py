"""Poses: a shape's sprite turned, scaled, faded or partly masked, for an open machine to show.

There are too many to number in advance, so they share a pool of sprites. A kernel finds a pose in a
hash table, and writes its recipe the first time. Poses are rounded, so that machines share them.
"""

import math
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Record, Records, inner
from game.render.art.pictures import Pixels

POSES = 3072
MASK = np.dtype([(name, np.float32) for name in ("across", "down", "out", "edge")])
"""A point shows where `across * x + down * y + out * distance` exceeds `edge`, in tiles from the
sprite's centre. One of all zeros hides nothing."""
WITHIN, BEYOND, WHOLE = 4, 5, 6
"""What a mask keeps. A side's number keeps what lies further that way than the edge, and these keep
what lies within the edge's radius, beyond it, and everything."""

_WEIGHTS = np.array(
    [(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1), (0, 0, 0)]
)
_ANGLES, _SCALES, _OPACITIES, _EDGES = 96, 40, 8, 64
"""The steps in a turn, in a scale of 1, in full opacity and in a tile."""
_TABLE_BITS = 13
_EACH_WEIGHT = 0x0001_0001_0001_0001


class Pose(NamedTuple):
    turns: float
    """Clockwise."""
    scale: float
    opacity: float
    keeps: int
    edge: float


class Pool(NamedTuple):
    recipes: Records
    stamps: Records
    masks: Records
    cells: Records
    """These four are the atlas's own. The last `POSES` rows of each are the pool's."""
    keys: Ints
    """The hash table, with 0 for a free place,"""
    numbers: Ints
    """and the sprite of each key."""
    used: Ints
    """[0]"""

    @classmethod
    def of(cls, recipes: Records, stamps: Records, masks: Records, cells: Records) -> "Pool":
        own = recipes[-POSES:]
        own["first"] = np.arange(len(stamps) - POSES, len(stamps))
        own["count"] = own["width"] = own["height"] = 1
        keys, numbers = np.zeros((2, 1 << _TABLE_BITS), np.int64)
        return cls(recipes, stamps, masks, cells, keys, numbers, np.zeros(1, np.int64))

    def make_room(self) -> None:
        """Call this between pictures. It starts afresh when the next one might not fit."""
        if self.used[0] > POSES * 2 // 3:
            self.keys[:] = self.used[0] = 0

    def outdate(self, picture: int) -> None:
        """Have the poses of a picture made anew, as its slot now holds another."""
        self.cells["made"][-POSES:] &= self.stamps["picture"][-POSES:] != picture


@inner
def posed(pool: Pool, sprite: int, pose: Pose) -> int:
    """The sprite of a shape in a pose, or -1 if nothing shows. A full pool gives the plain one."""
    angle, scale = _steps(pose.turns, _ANGLES) % _ANGLES, _steps(pose.scale, _SCALES)
    opacity, edge = _steps(pose.opacity, _OPACITIES), _steps(pose.edge, _EDGES)
    if opacity <= 0 or scale <= 0:
        return -1
    if (angle, scale, opacity, pose.keeps) == (0, _SCALES, _OPACITIES, WHOLE):
        return sprite
    picture = pool.stamps[pool.recipes[sprite].first].picture
    key = picture << 40 | angle << 32 | scale << 24 | opacity << 16 | pose.keeps << 8 | edge & 255
    place = np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _TABLE_BITS))
    while pool.keys[place] and pool.keys[place] != key:
        place = (place + 1) & (len(pool.keys) - 1)
    if pool.keys[place]:
        return int(pool.numbers[place])
    if pool.used[0] == POSES:
        return sprite if 2 * opacity >= _OPACITIES else -1
    number = len(pool.recipes) - POSES + pool.used[0]
    pool.keys[place], pool.numbers[place], pool.cells[number].made = key, number, False
    pool.used[0] += 1
    stamp, mask = pool.stamps[pool.recipes[number].first], pool.masks[number]
    stamp.picture, stamp.keep = picture, 256 * opacity // _OPACITIES * _EACH_WEIGHT
    _turn(stamp, angle * math.tau / _ANGLES, scale / _SCALES)
    weights = _WEIGHTS[pose.keeps]
    mask.across, mask.down, mask.out = weights[0], weights[1], weights[2]
    mask.edge = (-edge if pose.keeps == WITHIN else edge) / _EDGES
    return int(number)


@inner
def apply_mask(pixels: Pixels, cell: Record, mask: Record, size: float) -> None:
    """The mask's edge is smoothed over one pixel. `size` is the pixels of a tile."""
    for row in range(cell.height):
        y = cell.top + row + 0.5 - size / 2
        for column in range(cell.width):
            x, at = cell.left + column + 0.5 - size / 2, cell.start + row * cell.width + column
            past = mask.across * x + mask.down * y + mask.out * math.sqrt(x * x + y * y)
            weight, pixel = int(min(max(past - mask.edge * size + 0.5, 0.0), 1.0) * 256), pixels[at]
            red_blue = (pixel & 0xFF00FF) * weight >> 8 & 0xFF00FF
            pixels[at] = red_blue | (pixel >> 8 & 0xFF00FF) * weight & 0xFF00FF00


@inner
def _turn(stamp: Record, angle: float, scale: float) -> None:
    """About the tile's centre. Rounding hides the last bit of a CPU's sine."""
    cos = _steps(math.cos(angle), 1 << 20) * scale / (1 << 20)
    sin = _steps(math.sin(angle), 1 << 20) * scale / (1 << 20)
    stamp.xx, stamp.xy, stamp.dx = cos, -sin, (1 - cos + sin) / 2
    stamp.yx, stamp.yy, stamp.dy = sin, cos, (1 - cos - sin) / 2


@inner
def _steps(number: float, steps: int) -> int:
    return math.floor(number * steps + 0.5)
