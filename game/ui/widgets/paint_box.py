"""Draws a box in the colour of a paint."""

import pygame

from game.render.art import patterns
from game.render.art.files import COLOURS as PAINTS
from game.shapes.colours import LETTERS
from game.ui.widgets.sheet import Box, Sheet
from game.ui.widgets.theme import rounded

_REPEATS = 4.5
"""A pattern repeats about so many times across a patch of paint."""


def swatch(sheet: Sheet, box: Box, letter: str, radius: float, is_plain: bool = False) -> None:
    """Draw a box in a paint's colour. Black has a rim, to stand out from the panel.

    A box that `is_plain` gets no colour-blind pattern, since words or a letter name its colour.
    """
    rect = sheet.rect(box)
    image = rounded(rect.size, sheet.theme.px(radius), "text").copy()
    image.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MULT)
    image.fill(PAINTS[LETTERS.index(letter)], special_flags=pygame.BLEND_RGB_ADD)
    if patterns.shown and not is_plain:
        add_pattern(image, LETTERS.index(letter))
    sheet.image.blit(image, rect)
    if letter == "k":
        sheet.box(box, "", "quiet", radius)


def add_pattern(image: pygame.Surface, colour: int) -> None:
    """Cover all of a picture of paint with its colour-blind pattern."""
    key = pygame.Surface(image.size)
    key.fill(patterns.primaries(colour))
    patterns.ink_over(image, key, min(image.size) / _REPEATS)
