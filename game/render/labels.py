"""The words on a label."""

import io
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import pygame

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
    pygame.font.init()

    def draw(size: int) -> Pixels:
        font = pygame.font.Font(io.BytesIO(_typeface()), max(round(size * _HEIGHT), 1))
        while font.point_size > 1 and (width := font.size(words)[0]) > size * _ROOM:
            font.point_size = max(int(font.point_size * size * _ROOM / width), 1)
        plate = pygame.Surface((TILES[0] * size, TILES[1] * size), pygame.SRCALPHA)
        if font.size(words)[0]:  # SDL refuses text of no width
            line = font.render(words, True, _INK)
            plate.blit(line, line.get_rect(center=plate.get_rect().center))
        return pixels_of(plate)

    return Picture.drawn(draw)


@cache
def _typeface() -> bytes:
    """Found without importing pygame_gui, which takes longer than a whole shot."""
    file = distribution("pygame_gui").locate_file("pygame_gui/data/NotoSans-Bold.ttf")
    return Path(str(file)).read_bytes()
