"""Pages of cards with saves' pictures. Only the cards on view are read, and only in part."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

import pygame

from game.errors import InputError
from game.render.photo import picture_in
from game.storage.saves.read_write import Summary, read_summary
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Dialog
from game.ui.widgets.pager import PAGER_WIDTH, paint_pager
from game.ui.widgets.sheet import Box, Point, Sheet
from game.ui.widgets.theme import Theme, Type, rounded

Card = TypeVar("Card")

COLUMNS, ROWS = 3, 2
CARD, PICTURE, GAP = (288, 224), (288, 146), 14
_PAGE = COLUMNS * ROWS
_STEPS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}


class CardGrid(Dialog[tuple[int, int]], Generic[Card]):
    if_empty = ""
    advice = ""
    """The advice is a line under the title."""

    def __init__(self, title: str, cards: Sequence[Card]) -> None:
        self.title, self.cards, self._chosen = title, cards, 0
        self._showing = 0
        self._read: dict[Card, Summary | str] = {}

    def open(self, card: Card) -> None:
        raise NotImplementedError

    def paint_card(self, sheet: Sheet, corner: Point, card: Card) -> None:
        raise NotImplementedError

    def ways_on(self) -> list[Choice]:
        """Give the buttons at the bottom left."""
        return []

    def show(self, cards: Sequence[Card]) -> None:
        """The grid is painted anew even if the cards are the same, since the files may not be."""
        self.cards, self._showing = cards, self._showing + 1
        self._go_to(self._chosen)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._turn(-1 if event.y > 0 else 1)
        elif event.type == pygame.KEYDOWN and event.key in _STEPS:
            across, down = _STEPS[event.key]
            self._go_to(self._chosen + across + down * self._columns())
        super().handle(event)

    def confirm(self) -> None:
        if self.cards:
            self.open(self.cards[self._chosen])

    def shows(self) -> tuple[int, int]:
        return self._showing, self._chosen

    def paint(self, theme: Theme, shown: tuple[int, int]) -> Sheet:
        page, pages = self._chosen // _PAGE, -(-len(self.cards) // _PAGE)
        columns, ways = self._columns(), self.ways_on()
        rows = ROWS if len(self.cards) > columns else 1
        first_top = BODY_TOP + (18 if self.advice else 0)
        width = columns * (CARD[0] + GAP) - GAP + 2 * INSET
        height = first_top + rows * (CARD[1] + GAP) + (BUTTON if pages > 1 or ways else -GAP)
        sheet = self.frame(theme, self.title, width, height + INSET)
        if self.advice:
            sheet.text(self.advice, (INSET, 60), Type.SMALL, "quiet", room=width - 2 * INSET)
        if not self.cards:
            middle = width / 2, first_top + CARD[1] / 2 - GAP
            sheet.text(self.if_empty, middle, colour="quiet", align=0.5)
        for place, card in enumerate(self.cards[page * _PAGE :][:_PAGE]):
            left = INSET + place % columns * (CARD[0] + GAP)
            top = first_top + place // columns * (CARD[1] + GAP)
            is_chosen = page * _PAGE + place == self._chosen
            sheet.box((left, top, *CARD), "raised", "accent" if is_chosen else "")
            self.paint_card(sheet, (left, top), card)
        self._paint_footer(sheet, ways, page, pages)
        return sheet

    def paint_face(
        self, sheet: Sheet, corner: Point, card: Card, path: Path, name: str, buttons: int = 0
    ) -> Summary | None:
        """Paint the picture and the name, which leaves room for so many buttons beside it."""
        if card not in self._read:
            try:
                self._read[card] = read_summary(path)
            except InputError as error:
                self._read[card] = str(error)
        (left, top), summary = corner, self._read[card]
        _paint_picture(sheet, (left + 5, top + 5, PICTURE[0] - 10, PICTURE[1] - 5), summary)
        room = CARD[0] - 24 - 30 * buttons
        sheet.text(name, (left + 12, top + PICTURE[1] + 19), Type.STRONG, room=room)
        sheet.spot((left, top, *CARD), name, partial(self.open, card))
        return summary if isinstance(summary, Summary) else None

    def _paint_footer(self, sheet: Sheet, ways: list[Choice], page: int, pages: int) -> None:
        left, top = float(INSET), sheet.height - INSET - BUTTON
        for label, act in ways:
            width = max(96, sheet.theme.width(label, Type.STRONG) + 32)
            sheet.button((left, top, width, BUTTON), label, act)
            left += width + 8
        if pages > 1:
            left = sheet.width - INSET - PAGER_WIDTH
            at = left - 18, top + BUTTON / 2
            sheet.text(f"Page {page + 1} of {pages}", at, colour="quiet", align=1)
            paint_pager(sheet, (left, top, PAGER_WIDTH, BUTTON), page, pages, self._turn)

    def _columns(self) -> int:
        return {0: 2, 1: 2 if self.advice else 1, 2: 2, 4: 2}.get(len(self.cards), COLUMNS)

    def _turn(self, pages: int) -> None:
        first = (self._chosen // _PAGE + pages) * _PAGE
        if 0 <= first < len(self.cards):
            self._chosen = first

    def _go_to(self, place: int) -> None:
        self._chosen = max(min(place, len(self.cards) - 1), 0)


def paint_details(sheet: Sheet, corner: Point, *lines: str) -> None:
    """Paint up to two lines under a card's name."""
    for row, line in enumerate(lines):
        at = corner[0] + 12, corner[1] + PICTURE[1] + 42 + 19 * row
        sheet.text(line, at, Type.SMALL, "quiet", room=CARD[0] - 24)


def paint_badge(
    sheet: Sheet, corner: Point, words: str, glyph: str, colour: str = "text", align: float = 0
) -> Box:
    """Paint a label in a bottom corner of a card's picture. `align` is 0 for left, 1 for right."""
    width = sheet.theme.width(words, Type.SMALL) + 39
    left, top = corner[0] + 11 + (CARD[0] - 22 - width) * align, corner[1] + PICTURE[1] - 32
    box = left, top, width, 26
    sheet.box(box, "panel", "edge", radius=13)
    sheet.icon(glyph, (left + 15, top + 13), 15, colour)
    sheet.text(words, (left + 28, top + 13), Type.SMALL, colour)
    return box


def button_box(corner: Point, place: int) -> Box:
    """Give the box of a button beside a card's name, counted from the right."""
    return corner[0] + CARD[0] - 34 - 30 * place, corner[1] + PICTURE[1] + 5, 28, 28


def play_time(seconds: float) -> str:
    hours, minutes = divmod(int(seconds) // 60, 60)
    if hours:
        return f"Played {hours:,} h {minutes} min"
    return f"Played {minutes} min" if minutes else "Just begun"


def date_and_time(written: float, form: str = "%Y-%m-%d %H:%M") -> str:
    """Windows has no local time for the first day of 1970, nor after the year 3000."""
    return format(datetime.fromtimestamp(min(max(written, 86400), 3e10)), form)


def _paint_picture(sheet: Sheet, box: Box, summary: Summary | str) -> None:
    left, top, width, height = box
    sheet.box(box, "well", radius=4)
    if isinstance(summary, str):
        lines = sheet.theme.wrapped(summary[:1].upper() + summary[1:], Type.SMALL, width - 28, 4)
        sheet.icon("warning", (left + 25, top + 26), 22, "caution")
        sheet.lines(lines, (left + 14, top + 56), Type.SMALL, "caution")
    elif image := picture_in(summary.thumbnail):
        rect = sheet.rect(box)
        middle = image.subsurface(rect.fit(image.get_rect()).clip(image.get_rect()))
        picture = pygame.transform.smoothscale(middle, rect.size)
        corners = rounded(rect.size, sheet.theme.px(4), "white")
        picture.blit(corners, special_flags=pygame.BLEND_RGBA_MULT)
        sheet.image.blit(picture, rect)
    else:
        sheet.icon("map", (left + width / 2, top + height / 2), 44, "edge")
