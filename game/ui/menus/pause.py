"""The menu that Esc opens over a factory."""

from collections.abc import Sequence

import pygame

from game.ui.menus.settings_screen import SettingsScreen
from game.ui.shell.app import App
from game.ui.widgets.buttons import Buttons
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.theme import Theme, Type

WIDTH, TOP = 340, BODY_TOP + 40


class PauseMenu(Dialog[int]):
    def __init__(
        self, app: App, about: tuple[str, str], entries: Sequence[tuple[str, str, Act]]
    ) -> None:
        """Each entry is a label, an icon and an act. The last three are the ways out."""
        self._about = about
        closing = [(label, glyph, self.closing(act)) for label, glyph, act in entries]
        settings = "Settings", "settings", lambda: app.ask(SettingsScreen(app))
        resume = "Resume", "play", self.close
        self._buttons = Buttons([resume, *closing[:-3], settings, *closing[-3:]])

    def handle(self, event: pygame.Event) -> None:
        if not self._buttons.takes(event):
            super().handle(event)

    def shows(self) -> int:
        return self._buttons.chosen

    def paint(self, theme: Theme, shown: int) -> Sheet:
        width = WIDTH - 2 * INSET
        sheet = self.frame(theme, "Paused", WIDTH, TOP + self._buttons.height + INSET)
        sheet.text(self._about[0], (INSET, 62), room=width)
        sheet.text(self._about[1], (INSET, 82), Type.SMALL, "quiet", room=width)
        self._buttons.paint(sheet, (INSET, TOP), width)
        return sheet
