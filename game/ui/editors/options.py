"""Asks for one of a few settings, each with a picture."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pygame

from game.shapes.signals import Signal
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.sheet import LINE, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.signals import signal_icon

_WIDTH, _HEIGHT, _SPACE = 96, 100, 6


class Option(NamedTuple):
    setting: str
    title: str
    shown: Signal | str


class Options(Dialog[str]):
    pauses = False

    def __init__(
        self,
        title: str,
        advice: str,
        options: Sequence[Option],
        setting: str,
        change: Callable[[str], None],
    ) -> None:
        self.title, self._advice, self._options = title, advice, options
        self._setting, self._change = setting, change

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        place = event.key - pygame.K_1 if event.type == pygame.KEYDOWN else -1
        if 0 <= place < len(self._options):
            self._choose(self._options[place].setting)

    def shows(self) -> str:
        return self._setting

    def paint(self, theme: Theme, shown: str) -> Sheet:
        width = len(self._options) * (_WIDTH + _SPACE) - _SPACE + 2 * INSET
        lines = theme.wrapped(self._advice, Type.SMALL, width - 2 * INSET)
        sheet = self.frame(theme, self.title, width, BODY_TOP + _HEIGHT + 28 + LINE * len(lines))
        for place, option in enumerate(self._options):
            box = INSET + place * (_WIDTH + _SPACE), BODY_TOP, _WIDTH, _HEIGHT
            middle, is_chosen = box[0] + _WIDTH / 2, option.setting == shown
            sheet.box(box, "accent_dim" if is_chosen else "well", "accent" if is_chosen else "")
            sheet.text(str(place + 1), (box[0] + 6, BODY_TOP + 11), Type.CAPTION, "quiet")
            sheet.picture(signal_icon(option.shown, theme.px(56)), (middle, BODY_TOP + 42))
            sheet.text(option.title, (middle, BODY_TOP + 84), Type.SMALL, align=0.5)
            sheet.spot(box, option.title, partial(self._choose, option.setting))
        sheet.lines(lines, (INSET, BODY_TOP + _HEIGHT + 22), Type.SMALL, "quiet")
        return sheet

    def _choose(self, setting: str) -> None:
        self.close()
        self._change(setting)
