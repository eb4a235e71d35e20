"""Draws a box in the colour of a paint."""

import pygame

from game.render.art.files import COLOURS as PAINTS
from game.shapes.colours import LETTERS
from game.ui.widgets.sheet import Box, Sheet
from game.ui.widgets.theme import rounded


def swatch(sheet: Sheet, box: Box, letter: str, radius: float) -> None:
    """Draw a box in a paint's colour. Black has a rim, to stand out from the panel."""
    rect = sheet.rect(box)
    image = rounded(rect.size, sheet.theme.px(radius), "text").copy()
    image.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MULT)
    image.fill(PAINTS[LETTERS.index(letter)], special_flags=pygame.BLEND_RGB_ADD)
    sheet.image.blit(image, rect)
    if letter == "k":
        sheet.box(box, "", "quiet", radius)
