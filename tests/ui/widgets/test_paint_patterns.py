"""With colour-blind patterns on, a panel's paint can be told apart without its hue."""

import pygame
import pytest

from game.shapes.colours import LETTERS
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.swatches import Swatches

PRIMARIES_AND_MIXES = "rgbymcw"


def disc(theme, letter):
    swatch(sheet := Sheet(theme, 18, 18), (0, 0, 18, 18), letter, 9)
    return sheet.image.subsurface((4, 4, 10, 10))


def drop(theme, letter):
    paint_product(sheet := Sheet(theme, 40, 40), LETTERS.index(letter), (20, 20), 40)
    return sheet.image.subsurface((15, 19, 10, 10))


def choice(theme, letter):
    sheet = Swatches("Paint", "r", print).paint(theme, "r")
    card = sheet.spots[1 + LETTERS.index(letter)].rect
    return sheet.image.subsurface((card.centerx - 8, card.top + 20, 16, 16))


def dark_places(image):
    light = pygame.surfarray.array3d(image).max(axis=2)
    return (light < 0.7 * light.max()).tobytes()


@pytest.mark.parametrize("picture", [disc, drop, choice])
@pytest.mark.parametrize(("is_on", "looks"), [(False, 1), (True, len(PRIMARIES_AND_MIXES))])
def test_each_colour_has_a_look_of_its_own(player, picture, is_on, looks):
    player.app.change_settings(colour_patterns=is_on)
    assert len({dark_places(picture(player.app.theme, c)) for c in PRIMARIES_AND_MIXES}) == looks
