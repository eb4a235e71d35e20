"""Saves and examples as cards with pictures. Only the cards on view are read, and only in part."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame

from game.errors import InputError
from game.render.photo import picture_in
from game.storage.saves import Summary, read_summary
from game.storage.shelf import Shelved, delete_save, rename_save
from game.ui.advice import counted
from game.ui.app import App
from game.ui.dialogs import BODY_TOP, BUTTON, INSET, Choice, Dialog, Message, Prompt
from game.ui.sheet import Box, Sheet, Tip
from game.ui.theme import Theme, Type, rounded

COLUMNS, ROWS = 3, 2
CARD, PICTURE, GAP = (288, 224), (288, 146), 14
LONGEST_NAME = 60
_PAGE = COLUMNS * ROWS
_STEPS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}


class Shelf(NamedTuple):
    title: str
    saves: Callable[[], list[Shelved]]
    if_empty: str
    is_players: bool
    """Whether its saves have been played, and may be renamed and deleted."""


class SaveBrowser(Dialog[tuple[list[Shelved], int]]):
    def __init__(self, app: App, shelf: Shelf, choose: Callable[[Path], None]) -> None:
        self._app, self._shelf, self._choose = app, shelf, choose
        self._saves, self._chosen = shelf.saves(), 0
        self._read: dict[Shelved, Summary | str] = {}

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._turn(-1 if event.y > 0 else 1)
        elif event.type == pygame.KEYDOWN and event.key in _STEPS:
            across, down = _STEPS[event.key]
            self._go_to(self._chosen + across + down * self._columns())
        super().handle(event)

    def confirm(self) -> None:
        if self._saves:
            self._choose(self._saves[self._chosen].path)

    def shows(self) -> tuple[list[Shelved], int]:
        return self._saves, self._chosen

    def paint(self, theme: Theme, shown: tuple[list[Shelved], int]) -> Sheet:
        page, pages = self._chosen // _PAGE, -(-len(self._saves) // _PAGE)
        columns = self._columns()
        rows = ROWS if len(self._saves) > columns else 1
        width = columns * (CARD[0] + GAP) - GAP + 2 * INSET
        height = BODY_TOP + rows * (CARD[1] + GAP) + (BUTTON if pages > 1 else -GAP) + INSET
        sheet = self.frame(theme, self._shelf.title, width, height)
        if not self._saves:
            sheet.text(self._shelf.if_empty, (width / 2, height / 2), colour="quiet", align=0.5)
        for place, save in enumerate(self._saves[page * _PAGE :][:_PAGE]):
            left = INSET + place % columns * (CARD[0] + GAP)
            top = BODY_TOP + place // columns * (CARD[1] + GAP)
            self._paint_card(sheet, left, top, save)
        if pages > 1:
            sheet.text(f"Page {page + 1} of {pages}", (INSET, height - 43), colour="quiet")
            turns = (("Next", 1), ("Previous", -1))
            self.choices(sheet, [Choice(label, partial(self._turn, by)) for label, by in turns])
        return sheet

    def _columns(self) -> int:
        return {0: 2, 1: 1, 2: 2, 4: 2}.get(len(self._saves), COLUMNS)

    def _paint_card(self, sheet: Sheet, left: float, top: float, save: Shelved) -> None:
        summary, box = self._summary(save), (left, top, *CARD)
        text, below, right = left + 12, top + PICTURE[1], left + CARD[0]
        sheet.box(box, "raised", "accent" if save == self._saves[self._chosen] else "")
        _paint_picture(sheet, (left + 5, top + 5, PICTURE[0] - 10, PICTURE[1] - 5), summary)
        sheet.text(save.name, (text, below + 19), Type.STRONG, room=CARD[0] - 84)
        if isinstance(summary, Summary):
            sheet.text(
                _contents(summary), (text, below + 42), Type.SMALL, "quiet", room=CARD[0] - 24
            )
        sheet.spot(box, save.name, partial(self._choose, save.path))
        if self._shelf.is_players:
            written = date_and_time(save.written)
            played = f"{play_time(summary.played)} · " if isinstance(summary, Summary) else ""
            sheet.text(played + written, (text, below + 61), Type.SMALL, "quiet")
            rename, delete = partial(self._ask_name, save), partial(self._ask_to_delete, save)
            sheet.icon_button((right - 64, below + 5, 28, 28), "rename", rename, Tip("Rename"))
            sheet.icon_button((right - 34, below + 5, 28, 28), "trash", delete, Tip("Delete"))

    def _summary(self, save: Shelved) -> Summary | str:
        """Or why there is none."""
        if save not in self._read:
            try:
                self._read[save] = read_summary(save.path)
            except InputError as error:
                self._read[save] = str(error)
        return self._read[save]

    def _ask_name(self, save: Shelved) -> None:
        def accept(name: str) -> None:
            rename_save(save, name.strip())
            self._saves = self._shelf.saves()

        advice = "Any name will do, in any script."
        self._app.ask(Prompt("Rename", advice, save.name, accept, LONGEST_NAME, "Rename"))

    def _ask_to_delete(self, save: Shelved) -> None:
        def delete() -> None:
            try:
                delete_save(save)
                self._saves = self._shelf.saves()
            except InputError as error:
                self._app.ask(Message("The save is still there", str(error)))
            self._go_to(self._chosen)

        choices = [Choice("Keep"), Choice("Delete for ever", delete)]
        about = f"“{save.name:.{LONGEST_NAME}}” and its autosaves cannot be brought back."
        self._app.ask(Message("Delete this save?", about, choices=choices))

    def _turn(self, pages: int) -> None:
        first = (self._chosen // _PAGE + pages) * _PAGE
        if 0 <= first < len(self._saves):
            self._chosen = first

    def _go_to(self, place: int) -> None:
        self._chosen = max(min(place, len(self._saves) - 1), 0)


def play_time(seconds: float) -> str:
    hours, minutes = divmod(int(seconds) // 60, 60)
    if hours:
        return f"Played {hours:,} h {minutes} min"
    return f"Played {minutes} min" if minutes else "Just begun"


def date_and_time(written: float) -> str:
    """Windows has no local time for the first day of 1970, nor after the year 3000."""
    return f"{datetime.fromtimestamp(min(max(written, 86400), 3e10)):%Y-%m-%d %H:%M}"


def _contents(summary: Summary) -> str:
    where = "test rig" if summary.on_rig else f"seed {summary.seed}"
    return f"{counted(summary.buildings)} · {where}"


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
