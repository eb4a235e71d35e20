"""The words on a label."""

import pygame

from game.render.lettering import Lettering
from game.render.pictures import Picture, Pixels, pixels_of

TILES = (5, 1)
_LONGEST = 48
_HEIGHT, _ROOM = 0.42, 4.3
"""Of the letters and of the line, in tiles."""
_INK = (236, 240, 247)


def label_picture(text: str) -> Picture:
    """One line, made smaller until it fits the plate."""
    words = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if len(words) > _LONGEST:
        words = words[: _LONGEST - 1] + "…"

    def draw(size: int) -> Pixels:
        points = round(size * _HEIGHT)
        line = Lettering("Bold", points).render(words, _INK)
        while points > 1 and line.width > size * _ROOM:
            points = int(points * size * _ROOM / line.width)
            line = Lettering("Bold", points).render(words, _INK)
        plate = pygame.Surface((TILES[0] * size, TILES[1] * size), pygame.SRCALPHA)
        plate.blit(line, line.get_rect(center=plate.get_rect().center))
        return pixels_of(plate)

    return Picture.drawn(draw)
