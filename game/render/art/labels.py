"""The words on a label, and a station's name."""

import re
from dataclasses import dataclass

import pygame

from game.render.art.lettering import bold_for_now
from game.render.art.pictures import Picture, Pixels, pixels_of

TILES = (5, 1)
_LONGEST = 48
_ON_LABEL, _ON_PLATFORM = (0.42, 4.3), (0.38, 2.7)
"""The height of the letters and the room for the line, in tiles."""
_INK = (236, 240, 247)


@dataclass(frozen=True)
class Name:
    """A station's name, which has less room than a label's words."""

    text: str


def label_picture(text: str | Name) -> Picture:
    """One line, made smaller until it fits the plate."""
    text, (height, room) = (
        (text.text, _ON_PLATFORM) if isinstance(text, Name) else (text, _ON_LABEL)
    )
    words = _shortened("".join(c if c.isprintable() else " " for c in text))

    def draw(size: int) -> Pixels:
        points = round(size * height)
        line = bold_for_now(points).render(words, _INK)
        while points > 1 and line.width > size * room:
            points = int(points * size * room / line.width)
            line = bold_for_now(points).render(words, _INK)
        plate = pygame.Surface((TILES[0] * size, TILES[1] * size), pygame.SRCALPHA)
        plate.blit(line, line.get_rect(center=plate.get_rect().center))
        return pixels_of(plate)

    return Picture.drawn(draw)


def _shortened(words: str) -> str:
    """A line that is too long loses the width of its widest gaps before it loses any letter."""
    for gap in range(_LONGEST, 0, -1):
        if len(words) <= _LONGEST:
            break
        words = re.sub(f" {{{gap},}}", " " * gap, words)
    return words if len(words) <= _LONGEST else words[: _LONGEST - 1] + "…"
