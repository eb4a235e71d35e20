"""What each gate and virtual machine makes of its inputs."""

from game.catalog.kind import Logic
from game.kernels import inner
from game.shapes.gravity import BOTTOM_LAYER, layers_of
from game.shapes.operations import USE_PAINT, operate
from game.shapes.signals import COLOUR, INTEGER, NULL, Signal, integer, is_tagged, is_true
from game.shapes.value import FIRST_CRYSTAL, LAYERS, PIN, Shape, moved, only, uniform

_BOOLEAN = (Logic.AND.value, Logic.OR.value, Logic.XOR.value, Logic.NOT.value)
_WET = tuple(sorted(map(int, USE_PAINT)))


@inner
def respond(logic: int, option: int, one: Signal, other: Signal) -> tuple[Signal, Signal]:
    """Both outputs. A gate with one input gets it twice."""
    if logic == Logic.IF:
        return one if is_true(other) else NULL, NULL
    if logic == Logic.COMPARE:
        return integer(int(_compares(option, one, other))), NULL
    if logic in _BOOLEAN:
        true = int(is_true(one)) + int(is_true(other))
        if logic == Logic.AND or logic == Logic.XOR:
            return integer(int(true == 1 + (logic == Logic.AND))), NULL
        return integer(int((true > 0) == (logic == Logic.OR))), NULL
    if not one[0]:
        return NULL, NULL
    if logic == Logic.ANALYZER:
        return _analysed(one)
    if logic == Logic.UNSTACKER:
        return _unstacked(one)
    if option not in _WET:
        return operate(option, one, other, 0) if other[0] else (NULL, NULL)
    return operate(option, one, NULL, other[1] >> 2) if is_tagged(other, COLOUR) else (NULL, NULL)


@inner
def _compares(option: int, one: Signal, other: Signal) -> bool:
    """`option` counts along `COMPARISONS`."""
    ordered, a, b = is_tagged(one, INTEGER) and is_tagged(other, INTEGER), one[1], other[1]
    if option == 0 or option == 5:
        return (one == other) == (option == 0)
    return ordered and (a >= b, a > b, a < b, a <= b)[option - 1]


@inner
def _analysed(shape: Shape) -> tuple[Signal, Signal]:
    low, form = shape[0], shape[1] & 1 | shape[1] >> 15 & 2
    part = low & 1 | low >> 15 & 2 | low >> 30 & 4 | low >> 45 & 8
    if not part or part == PIN:
        return uniform(part, 1), NULL
    if part >= FIRST_CRYSTAL:
        return uniform(FIRST_CRYSTAL, 1), (0, 4 * (4 * (part - FIRST_CRYSTAL) + form) + COLOUR)
    return uniform(1 | form << 4, 1), (0, 4 * (part - 1) + COLOUR)


@inner
def _unstacked(shape: Shape) -> tuple[Signal, Signal]:
    below, top = layers_of(shape) >> 4, 0
    for layer in range(LAYERS):
        top += 4 * (below >> 4 * layer & 1)
    return only(shape, below), moved(shape, BOTTOM_LAYER << top, -top)
