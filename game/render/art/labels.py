"""The words on a label, a station's name, and a module's title."""

import re
from dataclasses import dataclass

import pygame

from game.render.art.files import OUTLINE, UNITS
from game.render.art.lettering import bold_for_now
from game.render.art.pictures import Picture, Pixels, pixels_of

TILES = (5, 1)
TITLE_TILES, TITLE_LETTERS = (5, 2), 0.72
TITLE_SCALES = (1, 2, 3, 4, 6, 8, 12, 20)
"""A title has a sprite for each of these enlargements."""
_LONGEST = 48
_ON_LABEL, _ON_PLATFORM = (0.42, 4.3), (0.38, 2.7)
"""The height of the letters and the room for the line, in tiles."""
_INK = (236, 240, 247)


@dataclass(frozen=True)
class Name:
    """A station's name, which has less room than a label's words."""

    text: str


@dataclass(frozen=True)
class Title:
    """A module's name, to be read from afar."""

    text: str


def title_picture(title: Title) -> Picture:
    """One line or two on a dark plate, made smaller until they fit."""
    words = "".join(c if c.isprintable() else " " for c in title.text).split()
    splits = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words) + 1))
    halves = min(splits, key=lambda pair: max(map(len, pair)))
    lines = [" ".join(words)] if sum(map(len, words)) <= 9 else [half for half in halves if half]

    def draw(size: int) -> Pixels:
        points, room = round(size * TITLE_LETTERS), size * (TITLE_TILES[0] - 0.6)
        while (width := max(bold_for_now(points).size(line)[0] for line in lines)) > room:
            if points <= 1:
                break
            points = max(int(points * room / width), 1)
        images = [bold_for_now(points).render(line, _INK) for line in lines]
        canvas = pygame.Surface((TITLE_TILES[0] * size, TITLE_TILES[1] * size), pygame.SRCALPHA)
        plate = pygame.Rect(0, 0, width + size * 0.5, points * (1.15 * len(lines) + 0.35))
        plate.center = x, y = canvas.get_rect().center
        pygame.draw.rect(canvas, (*OUTLINE, 205), plate, border_radius=size // 4)
        for number, image in enumerate(images):
            down = points * 1.15 * (number - (len(lines) - 1) / 2)
            canvas.blit(image, image.get_rect(center=(x, y + down)))
        return pixels_of(canvas)

    return Picture(draw(UNITS), UNITS)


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
