"""Changes of colour and opacity, applied while drawing."""

from functools import lru_cache
from typing import NamedTuple

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)


class Tint(NamedTuple):
    """A channel becomes `(channel * keep + alpha * wash) / 256`.

    Each number packs four 16-bit weights: blue, red, green and alpha.
    """

    keep: int
    wash: int


@lru_cache(maxsize=512)
def tint(
    colour: Colour = WHITE, opacity: float = 1.0, towards: Colour = BLACK, by: float = 0.0
) -> Tint:
    """Multiply by a colour, move a fraction of the way towards another, and fade."""
    alpha = round(256 * opacity)
    washed = round(alpha * by)
    return Tint(
        _pack([(alpha - washed) * channel // 255 for channel in colour], alpha),
        _pack([washed * channel // 255 for channel in towards], 0),
    )


def mixed(first: Colour, second: Colour, fraction: float) -> Colour:
    red, green, blue = (round(a + (b - a) * fraction) for a, b in zip(first, second, strict=True))
    return red, green, blue


def _pack(weights: list[int], alpha: int) -> int:
    red, green, blue = weights
    return blue | red << 16 | green << 32 | alpha << 48


PLAIN = tint()
