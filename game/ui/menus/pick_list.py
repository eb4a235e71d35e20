"""A short column of cards to choose from, which scrolls when there are more."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from game.ui.widgets.sheet import Act, Point, Sheet, Tip
from game.ui.widgets.theme import Type

_SHOWN, _CARD, _SPACE = 4, 56, 6
LIST_HEIGHT = _SHOWN * (_CARD + _SPACE) - _SPACE


class Pick(NamedTuple):
    title: str
    about: str
    is_chosen: bool
    act: Act
    has_box: bool = False
    """Several that have a box to tick can be chosen at once."""
    is_faulty: bool = False


class PickList:
    def __init__(self, heading: str, at: Point, width: float, moved: Act) -> None:
        self._heading, self._at, self._width, self._moved = heading, at, width, moved
        self._first = 0

    def scroll(self, rows: int) -> None:
        self._first += rows
        self._moved()

    def reveal(self, place: int) -> None:
        self._first = min(max(self._first, place - _SHOWN + 1), place)

    def paint(self, sheet: Sheet, picks: Sequence[Pick], if_none: str = "") -> None:
        (left, top), width = self._at, self._width
        self._first = first = max(min(self._first, len(picks) - _SHOWN), 0)
        sheet.text(self._heading.upper(), (left, top - 14), Type.CAPTION, "quiet")
        if not picks:
            sheet.box((left, top, width, LIST_HEIGHT), "well")
            lines = sheet.theme.wrapped(if_none, Type.SMALL, width - 28)
            sheet.lines(lines, (left + 14, top + 22), Type.SMALL)
        for row, pick in enumerate(picks[first : first + _SHOWN]):
            self._paint_card(sheet, pick, top + row * (_CARD + _SPACE))
        if len(picks) > _SHOWN:
            right, words = left + width, f"{first + 1}–{first + _SHOWN} of {len(picks)}"
            sheet.text(words, (right - 62, top - 14), Type.CAPTION, "quiet", align=1)
            for place, (label, rows) in enumerate((("‹", -_SHOWN), ("›", _SHOWN))):  # noqa: RUF001
                box = right - 54 + 28 * place, top - 25, 26, 21
                sheet.box(box, "raised", radius=5)
                sheet.text(label, (box[0] + 13, top - 16), Type.STRONG, align=0.5)
                name = f"{'More' if place else 'Earlier'} {self._heading.lower()}"
                sheet.spot(box, name, partial(self.scroll, rows))

    def _paint_card(self, sheet: Sheet, pick: Pick, top: float) -> None:
        left, width, room = self._at[0], self._width, self._width - 56
        box, mark = (left, top, width, _CARD), (left + width - 22, top + _CARD / 2)
        sheet.box(box, *(("accent_dim", "accent") if pick.is_chosen else ("raised", "")))
        sheet.text(pick.title, (left + 14, top + 18), Type.STRONG, room=room)
        ink = "danger" if pick.is_faulty else "text" if pick.is_chosen else "quiet"
        sheet.text(pick.about, (left + 14, top + 38), Type.SMALL, ink, room=room)
        if pick.has_box:
            sheet.box((mark[0] - 11, mark[1] - 11, 22, 22), "well", "edge", radius=5)
        if pick.is_faulty:
            sheet.icon("warning", mark, 18, "danger")
        elif pick.is_chosen:
            sheet.icon("check", mark, 16, "accent")
        is_cut = sheet.theme.width(pick.about, Type.SMALL) > room
        sheet.spot(box, pick.title, pick.act, Tip(pick.title, (pick.about,)) if is_cut else None)
