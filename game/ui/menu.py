"""The main menu, and the list from which a save or an example is chosen."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

import pygame

from game.errors import InputError
from game.ui.app import App, Screen
from game.ui.backdrop import Backdrop
from game.ui.dialogs import BODY_TOP, ENTER, INSET, Choice, Dialog, Message, Prompt
from game.ui.opening import (
    Opening,
    examples,
    new_factory,
    open_file,
    parse_seed,
    player_saves,
    random_seed,
    resume,
    title_of,
)
from game.ui.panel import Board, Panel
from game.ui.playing import Playing
from game.ui.sheet import Act, Sheet
from game.ui.theme import Theme, Type, icon

Entry = tuple[str, str, Act]
"""A name, a detail, and what choosing it does."""


def play(app: App, opening: Opening) -> None:
    app.show(Playing(app, opening, to_menu=lambda: app.show(MainMenu(app))))


class MainMenu(Screen, Panel[bool]):
    WIDTH, BUTTON_WIDTH, BUTTON = 360, 280, 44

    def __init__(self, app: App) -> None:
        self.board = Board([self])
        self._app = app
        self._backdrop = Backdrop()
        self._newest = next(iter(self._saves()), None)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.KEYDOWN and event.key in ENTER:
            self._entries()[0][2]()

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        self._backdrop.draw(window, self._app.theme, seconds)

    def open_dropped(self, path: Path) -> None:
        self._open("Opening…", partial(open_file, path))

    def shows(self) -> bool:
        return True

    def paint(self, theme: Theme, shown: bool) -> Sheet:
        entries, middle = self._entries(), self.WIDTH / 2
        sheet = Sheet(theme, self.WIDTH, 220 + len(entries) * (self.BUTTON + 8), "", "")
        sheet.picture(icon("logo", theme.px(96)), (middle, 50))
        sheet.text("Shapemill", (middle, 136), Type.TITLE, align=0.5)
        sheet.text("Mine, cut, turn and stack.", (middle, 182), colour="quiet", align=0.5)
        for row, (label, glyph, act) in enumerate(entries):
            left, top = middle - self.BUTTON_WIDTH / 2, 220 + row * (self.BUTTON + 8)
            sheet.button((left, top, self.BUTTON_WIDTH, self.BUTTON), label, act, row == 0, glyph)
            if row == 0 and self._newest:
                at = (left + self.BUTTON_WIDTH - 16, top + self.BUTTON / 2)
                sheet.text(self._newest.stem, at, Type.SMALL, "on_accent", align=1, room=140)
        return sheet

    def _entries(self) -> list[Entry]:
        newest = self._newest
        return [
            *([("Continue", "play", partial(self._resume, newest))] if newest else []),
            ("New game", "plus", self._ask_seed),
            ("Load", "load", self._list_saves),
            ("Examples", "map", self._list_examples),
            ("Quit", "close", self._app.quit),
        ]

    def _saves(self) -> dict[Path, float]:
        try:
            return player_saves()
        except InputError as error:
            self._app.ask(Message("Saves are out of reach", str(error)))
            return {}

    def _ask_seed(self) -> None:
        def start(text: str) -> None:
            self._open("Making the map…", partial(new_factory, parse_seed(text)))

        advice = "The seed decides where the fields lie. The same seed gives the same map."
        self._app.ask(Prompt("New game", advice, str(random_seed()), start, 19, "Start"))

    def _list_saves(self) -> None:
        entries: list[Entry] = [
            (path.stem, f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}", partial(self._resume, path))
            for path, at in self._saves().items()
        ]
        self._app.ask(Chooser("Load", entries, "Nothing has been saved yet."))

    def _list_examples(self) -> None:
        entries: list[Entry] = [(title_of(p), "", partial(self._resume, p)) for p in examples()]
        self._app.ask(Chooser("Examples", entries, "No examples are installed."))

    def _resume(self, path: Path) -> None:
        self._open("Opening…", partial(resume, path))

    def _open(self, doing: str, work: Callable[[], Opening]) -> None:
        app = self._app
        app.wait_for(doing, work, partial(play, app), app.complain("It could not be opened"))


class Chooser(Dialog[int]):
    WIDTH, ROW, ROWS = 480, 46, 8

    def __init__(self, title: str, entries: list[Entry], if_none: str) -> None:
        self._title, self._entries, self._if_none = title, entries, if_none
        self._page, self._pages = 0, -(-len(entries) // self.ROWS)

    def handle(self, event: pygame.Event) -> None:
        super().handle(event)
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._turn(-1 if event.y > 0 else 1)

    def shows(self) -> int:
        return self._page

    def paint(self, theme: Theme, shown: int) -> Sheet:
        rows, width = min(max(len(self._entries), 1), self.ROWS), self.WIDTH - 2 * INSET
        height = BODY_TOP + rows * self.ROW + (72 if self._pages > 1 else 18)
        sheet = self.frame(theme, self._title, self.WIDTH, height)
        if not self._entries:
            sheet.text(self._if_none, (INSET, BODY_TOP + 16), colour="quiet")
        for row, (name, detail, act) in enumerate(self._entries[shown * rows :][:rows]):
            box = (INSET, BODY_TOP + row * self.ROW, width, self.ROW - 6)
            middle, room = box[1] + box[3] / 2, width - 44 - theme.width(detail, Type.SMALL)
            sheet.box(box, "raised")
            sheet.text(name, (INSET + 14, middle), Type.STRONG, room=room)
            sheet.text(detail, (INSET + width - 14, middle), Type.SMALL, "quiet", align=1)
            sheet.spot(box, name, self.closing(act))
        if self._pages > 1:
            sheet.text(f"Page {shown + 1} of {self._pages}", (INSET, height - 43), colour="quiet")
            turns = (("Next", 1), ("Previous", -1))
            self.choices(sheet, [Choice(label, partial(self._turn, by)) for label, by in turns])
        return sheet

    def _turn(self, by: int) -> None:
        self._page = max(min(self._page + by, self._pages - 1), 0)
