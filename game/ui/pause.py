"""The menu that Esc opens over a factory."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from game.errors import InputError
from game.storage.settings import write_settings
from game.ui.app import App
from game.ui.dialogs import BODY_TOP, INSET, Dialog, Message
from game.ui.sheet import Act, Sheet
from game.ui.theme import Theme, Type

RENDER_SCALES = (0.5, 0.75, 1.0)


class PauseMenu(Dialog[float]):
    WIDTH, ROW = 340, 48

    def __init__(self, app: App, about: str, entries: Sequence[tuple[str, str, Act]]) -> None:
        """Each entry is a label, an icon and an act."""
        self._app, self._about = app, about
        self._entries = [("Resume", "play", self.close), *entries]

    def shows(self) -> float:
        return self._app.settings.render_scale

    def paint(self, theme: Theme, shown: float) -> Sheet:
        width, top = self.WIDTH - 2 * INSET, BODY_TOP + 20
        below = top + len(self._entries) * self.ROW
        sheet = self.frame(theme, "Paused", self.WIDTH, below + 106)
        sheet.text(self._about, (INSET, 60), Type.SMALL, "quiet", room=width)
        for row, (label, glyph, act) in enumerate(self._entries):
            box = (INSET, top + row * self.ROW, width, self.ROW - 8)
            sheet.button(box, label, self.closing(act), row == 0, glyph)
        sheet.text("RENDER SCALE", (INSET, below + 14), Type.CAPTION, "quiet")
        pitch = (width + 6) / len(RENDER_SCALES)
        for place, scale in enumerate(RENDER_SCALES):
            slot = (INSET + place * pitch, below + 28, pitch - 6, 32)
            sheet.button(slot, f"{scale:.0%}", partial(self._set_scale, scale), scale == shown)
        advice = "Lower is faster on a very large screen."
        sheet.text(advice, (INSET, below + 78), Type.SMALL, "quiet")
        return sheet

    def _set_scale(self, scale: float) -> None:
        self._app.settings = replace(self._app.settings, render_scale=scale)
        try:
            write_settings(self._app.settings)
        except InputError as error:
            self._app.ask(Message("The setting will not be kept", str(error)))
