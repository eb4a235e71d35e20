"""The lines at the top of the window."""

from collections.abc import Callable
from typing import NamedTuple

from game.ui.framework.feature import Feature
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import Sheet, note
from game.ui.widgets.theme import Theme


class Words(NamedTuple):
    text: str
    colour: str = "text"
    glyph: str = ""


class Note(Panel[Words], Feature):
    """A line at the top of the window, there for as long as it has something to say."""

    anchor = Anchor.TOP
    solid = False

    def __init__(self, says: Callable[[], Words | None]) -> None:
        self._says = says

    def shows(self) -> Words | None:
        return self._says()

    def paint(self, theme: Theme, shown: Words) -> Sheet:
        return note(theme, *shown, room=560)


class Notice(Note):
    """A note that goes away by itself."""

    def __init__(self) -> None:
        super().__init__(lambda: self._words if self._left > 0 else None)
        self._words, self._left = Words(""), 0.0

    def tell(self, text: str, glyph: str = "check") -> None:
        self.post(Words(text, "accent", glyph))

    def warn(self, text: str) -> None:
        self.post(Words(text, "caution", "warning"))

    def clear(self) -> None:
        self._left = 0.0

    def advance(self, seconds: float) -> None:
        self._left -= seconds

    def post(self, words: Words) -> None:
        self._words, self._left = words, 2 + len(words.text) / 25
