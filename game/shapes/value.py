"""A shape as 96 bits, small enough to travel by value.

A shape has 16 cells: cell `4 * layer + quadrant`, with quadrants NE, SE, SW, NW. Each cell holds
a six-bit part, and bit `i` of all the parts forms the 16-bit plane `i`. Planes 0 to 3 make up the
low word and planes 4 and 5 the high word, so one shift or mask moves all the cells at once.

| Part    | Low four bits    | High two bits |
|---------|------------------|---------------|
| gap     | 0                | 0             |
| solid   | 1 + colour       | its form      |
| crystal | 12 + colour // 4 | colour % 4    |
| pin     | 15               | 0             |
"""

import numpy as np

from game.kernels import inner

Shape = tuple[int, int]
"""The low word, as a signed 64-bit number, and the high word."""
SHAPE_FIELDS = [("low", np.int64), ("high", np.uint32)]
SHAPE = np.dtype(SHAPE_FIELDS)
NOTHING: Shape = (0, 0)

LAYERS = 4
ALL_CELLS = 0xFFFF
FIRST_CRYSTAL = 12
PIN = 15


@inner
def only(shape: Shape, cells: int) -> Shape:
    """Keep the parts in a mask of cells."""
    cells &= ALL_CELLS
    twice = cells | cells << 16
    return shape[0] & (twice | twice << 32), shape[1] & twice


@inner
def union(first: Shape, second: Shape) -> Shape:
    return first[0] | second[0], first[1] | second[1]


@inner
def moved(shape: Shape, cells: int, by: int) -> Shape:
    """The parts in `cells`, each `by` cells further on. Those that leave the shape are lost."""
    if by >= 0:
        low, high = only(shape, cells & (ALL_CELLS >> by))
        return low << by, high << by
    return only((shape[0] >> -by, shape[1] >> -by), (cells & ALL_CELLS) >> -by)


@inner
def uniform(part: int, cells: int) -> Shape:
    """The same part in each of the cells."""
    low = high = 0
    for plane in range(4):
        low |= (cells * (part >> plane & 1)) << 16 * plane
    for plane in range(2):
        high |= (cells * (part >> 4 + plane & 1)) << 16 * plane
    return low, high


@inner
def filled(shape: Shape) -> int:
    low = shape[0]
    return (low | low >> 16 | low >> 32 | low >> 48) & ALL_CELLS


@inner
def pins(shape: Shape) -> int:
    low = shape[0]
    return low & low >> 16 & low >> 32 & low >> 48 & ALL_CELLS


@inner
def crystals(shape: Shape) -> int:
    low = shape[0]
    return low >> 32 & low >> 48 & ~pins(shape) & ALL_CELLS
