"""What machines do to shapes."""

from enum import IntEnum

from game.kernels import inner, kernel
from game.shapes.gravity import BOTTOM_LAYER, drop_onto, layers_of, settle, shatter
from game.shapes.value import (
    ALL_CELLS,
    FIRST_CRYSTAL,
    LAYERS,
    NOTHING,
    PIN,
    Shape,
    crystals,
    filled,
    moved,
    only,
    pins,
    uniform,
    union,
)

_EAST_HALF, _WEST_HALF = 0x3333, 0xCCCC
_EACH_LAYER = 0x1111
_TOP_LAYER = 0xF000


class Operation(IntEnum):
    PASS = 0
    ROTATE_CW = 1
    ROTATE_180 = 2
    ROTATE_CCW = 3
    CUT = 4
    HALF_DESTROY = 5
    SWAP = 6
    STACK = 7
    PIN_PUSH = 8
    PAINT = 9
    CRYSTAL = 10


USE_PAINT = frozenset((Operation.PAINT, Operation.CRYSTAL))
_ROTATIONS = (Operation.ROTATE_CW.value, Operation.ROTATE_180.value, Operation.ROTATE_CCW.value)
"""Each one's number is its quarter turns clockwise."""


@kernel
def apply(operation: int, first: Shape, second: Shape, colour: int) -> tuple[Shape, Shape]:
    """Python calls this in place of `operate`, which only kernels can call."""
    return operate(operation, first, second, colour)


@inner
def operate(operation: int, first: Shape, second: Shape, colour: int) -> tuple[Shape, Shape]:
    """Return a result for each of a machine's two outlets. An unused outlet gets `NOTHING`."""
    if operation == Operation.PASS:
        return first, NOTHING
    if operation in _ROTATIONS:
        return _rotate(first, operation), NOTHING
    if operation == Operation.STACK:
        return drop_onto(settle(first), second, LAYERS + 1), NOTHING
    if operation == Operation.PIN_PUSH:
        return _pin_push(first), NOTHING
    if operation == Operation.PAINT:
        return _paint(first, colour), NOTHING
    if operation == Operation.CRYSTAL:
        return _crystallise(first, colour), NOTHING
    west, east = _cut(first)
    if operation == Operation.CUT:
        return west, east
    if operation == Operation.HALF_DESTROY:
        return east, NOTHING
    if operation != Operation.SWAP:
        raise ValueError("there is no such operation")
    other_west, other_east = _cut(second)
    return union(east, other_west), union(other_east, west)


@inner
def _rotate(shape: Shape, turns: int) -> Shape:
    staying = (BOTTOM_LAYER >> turns) * _EACH_LAYER
    return union(moved(shape, staying, turns), moved(shape, ~staying, turns - 4))


@inner
def _cut(shape: Shape) -> tuple[Shape, Shape]:
    glass = crystals(shape)
    # A crystal that spans the cut shatters. Striking its eastern cell breaks the western one too.
    shape = shatter(shape, glass & (glass >> 3 & 0x1111 | glass >> 1 & 0x2222))
    return settle(only(shape, _WEST_HALF)), settle(only(shape, _EAST_HALF))


@inner
def _pin_push(shape: Shape) -> Shape:
    feet = uniform(PIN, filled(shape) & BOTTOM_LAYER)
    return settle(union(feet, moved(shatter(shape, _TOP_LAYER), ALL_CELLS, 4)))


@inner
def _paint(shape: Shape, colour: int) -> Shape:
    layers = layers_of(shape)
    cells = layers & ~(layers >> 4) & filled(shape) & ~pins(shape) & ~crystals(shape)
    return only(shape, ~cells)[0] | uniform(1 + colour, cells)[0], shape[1]


@inner
def _crystallise(shape: Shape, colour: int) -> Shape:
    cells = layers_of(shape) & (~filled(shape) | pins(shape))
    part = FIRST_CRYSTAL + colour // 4 | colour % 4 << 4
    return union(only(shape, ~cells), uniform(part, cells))
