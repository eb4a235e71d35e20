"""What a wire carries, as two words.

A shape's signal is the shape's own two words, of which the low one is never 0. Any other signal
has a low word of 0 and a high word of four times a number plus a tag, so integers compare as their
high words do.
"""

import re

from game.kernels import inner
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS

Signal = tuple[int, int]
NULL: Signal = (0, 0)
CONFLICT: Signal = (0, 1)
INTEGER, COLOUR = 2, 3
"""These tags, in the two lowest bits of the high word, say what the number above them is."""
_WORDS = {"": NULL, "null": NULL, "conflict": CONFLICT}


def parse_signal(text: str) -> Signal:
    """Read what a constant can be set to."""
    if text in _WORDS:
        return _WORDS[text]
    if re.fullmatch("-?[0-9]+", text):
        return 0, 4 * int(text) + INTEGER
    return (0, 4 * LETTERS.index(text) + COLOUR) if len(text) == 1 else parse_shape(text)


def signal_text(signal: Signal) -> str:
    low, high = signal
    if low:
        return shape_code(signal)
    number, tag = divmod(high, 4)
    return LETTERS[number] if tag == COLOUR else ("null", "conflict", str(number))[tag]


@inner
def integer(number: int) -> Signal:
    return 0, 4 * number + INTEGER


@inner
def is_tagged(signal: Signal, tag: int) -> bool:
    return not signal[0] and signal[1] & 3 == tag


@inner
def is_true(signal: Signal) -> bool:
    """Every signal is true except null, conflict and the integer 0."""
    return bool(signal[0]) or not 0 <= signal[1] <= INTEGER


@inner
def combined(one: Signal, other: Signal) -> Signal:
    """What a net carries when both are written to it."""
    if one in (NULL, other):
        return other
    return one if other == NULL else CONFLICT
