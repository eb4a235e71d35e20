"""What the pages of the progress screen share."""

from functools import lru_cache

import pygame

from game.campaign.goals import Campaign
from game.campaign.standing import Standing
from game.render.icons import shape_icon
from game.render.target.window import Window
from game.shapes.value import Shape
from game.ui.input.keys import Action
from game.ui.widgets.dialogs import INSET
from game.ui.widgets.pager import paint_pager
from game.ui.widgets.sheet import Point, Sheet
from game.ui.widgets.theme import Theme, Type

WIDTH, HEIGHT = 1056, 636
LEFT, RIGHT, ROOM = INSET, WIDTH - INSET, WIDTH - 2 * INSET
TOP, BOTTOM = 64, HEIGHT - 18


class Page:
    title: str
    action: Action
    """This key opens it."""

    def __init__(self, played: Campaign) -> None:
        self.campaign = played
        self.turned = 0
        """So many steps of a page that is too long lie out of sight above."""
        self._last = 0

    def shows(self, standing: Standing) -> object:
        """Give what it depends on, so that it is not painted again for every delivery."""
        raise NotImplementedError

    def paint(self, sheet: Sheet, standing: Standing) -> None:
        raise NotImplementedError

    def draw_live(self, window: Window, theme: Theme, corner: Point, seconds: float) -> None:
        """`corner` is the sheet's in the window, and `seconds` have passed since the last frame."""

    def turn(self, steps: int) -> None:
        self.turned = min(max(self.turned + steps, 0), self._last)

    def paint_pager(self, sheet: Sheet, at: Point, last: int) -> None:
        """Its right end lies at `at`. A page that fits has none."""
        self._last, (right, middle) = last, at
        if last:
            place = f"{self.turned + 1} of {last + 1}"
            sheet.text(place, (right - 174, middle), Type.SMALL, "quiet", align=1)
            box = right - 164, middle - 12, 164, 24
            paint_pager(sheet, box, self.turned, last + 1, self.turn)


def paint_shape(
    sheet: Sheet, shape: Shape, centre: Point, size: float, faint: bool = False
) -> None:
    image = shape_icon(shape, sheet.theme.px(size))
    sheet.picture(faded(image) if faint else image, centre)


@lru_cache(maxsize=128)
def faded(image: pygame.Surface) -> pygame.Surface:
    image = image.copy()
    image.fill((255, 255, 255, 110), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def nothing() -> None:
    """A place that only has a tip does this when it is clicked."""
