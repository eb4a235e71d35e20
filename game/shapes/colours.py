"""The nine colours and how they mix."""

from game.errors import InputError
from game.kernels import inner, kernel

LETTERS = "urgybmcwk"
"""A colour's number is its place here. The bits of 1 to 7 are the primaries that it contains."""
NAMES = ("uncoloured", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "black")
UNCOLOURED, WHITE, BLACK = 0, 7, 8


def parse_colour(letter: str) -> int:
    if len(letter) != 1 or letter not in LETTERS:
        raise InputError(f"{letter[:20]!r} is not a colour: use one of u r g b c m y w k")
    return LETTERS.index(letter)


@kernel
def mix(first: int, second: int) -> int:
    return mixed(first, second)


@inner
def mixed(first: int, second: int) -> int:
    low, high = min(first, second), max(first, second)
    if low == UNCOLOURED:
        return high
    if low == WHITE:
        return BLACK if high == WHITE else UNCOLOURED
    if high >= WHITE:
        return low
    return low if low & high == low else low | high
