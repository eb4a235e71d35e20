"""The column of buttons in a menu, which the arrow keys can also work."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.ui.widgets.dialogs import ENTER
from game.ui.widgets.sheet import Act, Point, Sheet

HEIGHT, PITCH = 40, 48


class Button(NamedTuple):
    label: str
    glyph: str
    act: Act


class Buttons:
    def __init__(self, buttons: Sequence[tuple[str, str, Act]]) -> None:
        self.all = [Button(*button) for button in buttons]
        self.chosen = 0
        """Enter presses the button at this place."""

    @property
    def height(self) -> float:
        return len(self.all) * PITCH - (PITCH - HEIGHT)

    def takes(self, event: pygame.Event) -> bool:
        key = event.key if event.type == pygame.KEYDOWN else None
        if key in (pygame.K_UP, pygame.K_DOWN):
            self.chosen = (self.chosen + (1 if key == pygame.K_DOWN else -1)) % len(self.all)
        elif key in ENTER:
            self.all[self.chosen].act()
        return key in (pygame.K_UP, pygame.K_DOWN, *ENTER)

    def paint(self, sheet: Sheet, at: Point, width: float) -> None:
        for row, (label, glyph, act) in enumerate(self.all):
            box = at[0], at[1] + row * PITCH, width, HEIGHT
            sheet.button(box, label, act, row == self.chosen, glyph)
