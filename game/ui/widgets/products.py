"""Draws a shape, or a drop of paint."""

from functools import lru_cache

import pygame

from game.campaign.recipes import Product
from game.render.art import patterns
from game.render.art.files import COLOURS
from game.render.icons import shape_icon
from game.ui.widgets.paint_box import add_pattern
from game.ui.widgets.sheet import Point, Sheet
from game.ui.widgets.theme import icon


def paint_product(sheet: Sheet, product: Product, centre: Point, size: float) -> None:
    if isinstance(product, int):
        sheet.icon("paint-drop", centre, size * 0.8 + 3, "quiet")
        sheet.picture(_drop(product, sheet.theme.px(size * 0.8), patterns.shown), centre)
    else:
        sheet.picture(shape_icon(product, sheet.theme.px(size)), centre)


@lru_cache(maxsize=32)
def _drop(colour: int, size: int, patterned: bool) -> pygame.Surface:
    image = icon("paint-drop", size).copy()
    image.fill(COLOURS[colour], special_flags=pygame.BLEND_RGB_MULT)
    if patterned:
        add_pattern(image, colour)
    return image
