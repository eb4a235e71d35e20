"""Asks for a colour."""

from collections.abc import Callable
from functools import partial

import pygame

from game.shapes.colours import LETTERS, NAMES
from game.ui.input.keys import latin_code
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type


class Swatches(Dialog[str]):
    WIDTH, HEIGHT, SPACE = 72, 88, 4
    pauses = False

    def __init__(self, title: str, letter: str, change: Callable[[str], None]) -> None:
        self.title, self._letter, self._change = title, letter or "r", change

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.KEYDOWN and latin_code(event) in map(ord, LETTERS):
            self._choose(chr(latin_code(event)))

    def confirm(self) -> None:
        self._choose(self._letter)

    def shows(self) -> str:
        return self._letter

    def paint(self, theme: Theme, shown: str) -> Sheet:
        width = len(LETTERS) * (self.WIDTH + self.SPACE) - self.SPACE + 2 * INSET
        sheet = self.frame(theme, self.title, width, BODY_TOP + self.HEIGHT + 48)
        for colour, (letter, name) in enumerate(zip(LETTERS, NAMES, strict=True)):
            box = INSET + colour * (self.WIDTH + self.SPACE), BODY_TOP, self.WIDTH, self.HEIGHT
            middle, is_chosen = box[0] + self.WIDTH / 2, letter == shown
            sheet.box(box, "accent_dim" if is_chosen else "well", "accent" if is_chosen else "")
            swatch(sheet, (middle - 17, BODY_TOP + 11, 34, 34), letter, 17)
            sheet.text(name, (middle, BODY_TOP + 58), Type.SMALL, align=0.5)
            sheet.text(letter.upper(), (middle, BODY_TOP + 75), Type.CAPTION, "quiet", 0.5)
            sheet.spot(box, name, partial(self._choose, letter))
        advice = "Click a colour or press its letter. Click the source to change it later."
        sheet.text(advice, (INSET, BODY_TOP + self.HEIGHT + 22), Type.SMALL, "quiet")
        return sheet

    def _choose(self, letter: str) -> None:
        self.close()
        self._change(letter)
