"""The part of a card that shows what a building will give."""

from typing import NamedTuple

from game.render.icons import shape_icon
from game.sim.query.ahead.foresight import Prospect
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import PAD, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.prospects import Match, loads_of

_ROW, _LINE, _STEP, _MOST = 36, 17, 32, 3
_ARROW, _COUNT = 16, 20


class Outlook(NamedTuple):
    """Its pictures follow the card's title if there is room, and otherwise have a row."""

    prospect: Prospect
    match: Match | None
    is_taken: bool = False
    """The building keeps what reaches it, as the vortex does, so it gives nothing."""

    def height(self, theme: Theme, room: float, beside_title: float) -> int:
        return _ROW * (self._width() > beside_title) + _LINE * len(self._remarks(theme, room))

    def paint(self, sheet: Sheet, top: float, beside_title: float, title_middle: float) -> float:
        if self._width() > beside_title:
            verb = "Will get" if self.is_taken else "Will give"
            sheet.text(verb, (PAD, top + _ROW / 2), Type.SMALL, "quiet")
            self._paint_loads(sheet, top + _ROW / 2)
            top += _ROW
        else:
            left = self._paint_loads(sheet, title_middle)
            sheet.icon("arrow", (left - _ARROW / 2, title_middle), 12, "quiet")
        for line, ink in self._remarks(sheet.theme, sheet.width - 2 * PAD):
            sheet.text(line, (PAD, top + _LINE / 2), Type.SMALL, ink)
            top += _LINE
        return top

    def _width(self) -> int:
        count = len(loads_of(self.prospect, self.match))
        return _ARROW + _STEP * min(count, _MOST) + _COUNT * (not 0 < count <= _MOST)

    def _remarks(self, theme: Theme, room: float) -> list[tuple[str, str]]:
        """Lines of text, each with its colour."""
        said = [(self.match.words, self.match.colour)] if self.match else []
        said += [("Wires decide what passes.", "quiet")] * self.prospect.is_wired
        said += [("Too much leads here to tell all.", "quiet")] * self.prospect.has_more
        return [(line, ink) for text, ink in said for line in theme.wrapped(text, Type.SMALL, room)]

    def _paint_loads(self, sheet: Sheet, middle: float) -> float:
        """Returns their left edge."""
        right, loads = sheet.width - PAD, loads_of(self.prospect, self.match)
        if not 0 < len(loads) <= _MOST:
            words = f"+{len(loads) - _MOST}" if loads else "?"
            sheet.text(words, (right, middle), Type.SMALL, "quiet", 1)
            right -= _COUNT
        for load in reversed(loads[:_MOST]):
            if isinstance(load, str):
                swatch(sheet, (right - 25, middle - 9, 18, 18), load, 9)
            else:
                sheet.picture(shape_icon(load, sheet.theme.px(30)), (right - 16, middle))
            right -= _STEP
        return right
