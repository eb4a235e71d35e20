"""A chain of operations, worked one after another on the shapes that a machine has in hand.

The hand starts as the shapes from its inlets, in order, and ends as those for its outlets. A cut
parts the first shape into its west and east halves. A stack or a swap takes the first two. Any
other operation is worked on every shape.
"""

from collections.abc import Sequence

from game.kernels import inner, kernel
from game.shapes.operations import Operation, operate
from game.shapes.value import NOTHING, Shape

Hand = tuple[Shape, Shape, Shape]

CHAIN = -1
"""Stands in a node's operation where it has a chain."""
LONGEST_CHAIN = 15
MOST_IN_HAND = 3
_TWO_IN = (Operation.STACK, Operation.SWAP)


def shapes_after(operation: Operation, held: int) -> int:
    """How many shapes are in hand after an operation. 0 if there are too few for it."""
    if operation in _TWO_IN and held < 2:
        return 0
    return held + (operation == Operation.CUT) - (operation == Operation.STACK)


def is_plain(operations: Sequence[Operation], inlets: int) -> bool:
    """Whether it is one operation on just the shapes that it needs, which is quicker to work."""
    return len(operations) == 1 and inlets == 1 + (operations[0] in _TWO_IN)


def packed(operations: Sequence[Operation]) -> int:
    """Four bits for each, the first lowest."""
    return sum(operation << 4 * place for place, operation in enumerate(operations))


@kernel
def apply_chain(chain: int, hand: Hand, colour: int) -> Hand:
    """Work a chain from Python."""
    return work_chain(chain, hand, colour)


@inner
def work_chain(chain: int, hand: Hand, colour: int) -> Hand:
    first, second, third = hand
    while chain:
        operation, chain = chain & 15, chain >> 4
        one, other = operate(operation, first, second, colour)
        if operation == Operation.CUT:
            first, second, third = one, other, second
        elif operation == Operation.STACK:
            first, second, third = one, third, NOTHING
        elif operation == Operation.SWAP:
            first, second = one, other
        else:
            first, second = one, operate(operation, second, NOTHING, colour)[0]
            third = operate(operation, third, NOTHING, colour)[0]
    return first, second, third
