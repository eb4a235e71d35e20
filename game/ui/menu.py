"""The main menu. The screens that it leads to are imported later, so that it shows at once."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pygame

from game.catalog.kinds import use_packs
from game.errors import InputError
from game.render.target.window import Window
from game.storage.saves.moments import Story, read_story
from game.storage.saves.shelf import Shelved, shelved_saves
from game.storage.saves.thinning import Version
from game.ui.factory.opening import (
    Opening,
    examples,
    new_factory,
    open_file,
    resume,
    resume_copy,
    showcase,
    title_of,
)
from game.ui.factory.recovery import Damaged, or_earlier_version
from game.ui.menus.backdrop import Backdrop
from game.ui.menus.new_game import NewGame, Start
from game.ui.menus.save_browser import SaveBrowser, Shelf
from game.ui.menus.save_cards import CardGrid, date_and_time
from game.ui.menus.settings_screen import SettingsScreen
from game.ui.menus.version_browser import Uses
from game.ui.shell.app import App, Screen
from game.ui.shell.loading import CompilingNote, when_ready
from game.ui.widgets.buttons import HEIGHT, Button, Buttons
from game.ui.widgets.dialogs import Choice, Message
from game.ui.widgets.panel import Anchor, Board, Panel
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type, icon

LEFT, TOP, WIDTH, SHADE = 56, 216, 280, 600


def play(app: App, opening: Opening) -> None:
    from game.ui.play.playing import Playing

    app.dialogs = [dialog for dialog in app.dialogs if not isinstance(dialog, CardGrid)]
    app.show(Playing(app, opening, to_menu=lambda: app.show(MainMenu(app))))


def play_or_offer(app: App, opened: Opening | Damaged) -> None:
    if isinstance(opened, Opening):
        play(app, opened)
        return
    cause, version, written = opened
    offer = (
        f"Its version of {date_and_time(written)} is whole, and opens as a new save. "
        "The file itself is left as it is."
    )
    choices = [Choice("Open that version", partial(play, app, version)), Choice("Cancel")]
    app.ask(Message("It could not be opened", cause, offer, choices=choices))


class MainMenu(Screen, Panel[tuple[Shelved | None, int]]):
    anchor = Anchor.LEFT

    def __init__(self, app: App) -> None:
        self.board = Board([self, CompilingNote(app)])
        self.backdrop = _new_backdrop(app)
        self._app = app
        self._newest: Shelved | None = None
        self._buttons = Buttons([])
        self._offer(self._saves())

    def handle(self, event: pygame.Event) -> None:
        if not self._buttons.takes(event):
            super().handle(event)

    def draw(self, window: Window, seconds: float) -> None:
        self.backdrop.draw(window, self._app.settings, seconds, self._app.theme.px(SHADE))

    def open_dropped(self, path: Path) -> None:
        self._open("Opening…", partial(or_earlier_version, path, partial(open_file, path)))

    def close(self) -> None:
        self.backdrop.close()

    def shows(self) -> tuple[Shelved | None, int]:
        return self._newest, self._buttons.chosen

    def paint(self, theme: Theme, shown: tuple[Shelved | None, int]) -> Sheet:
        sheet = Sheet(theme, LEFT + WIDTH, TOP + self._buttons.height, "", "")
        sheet.picture(icon("logo", theme.px(84)), (LEFT + 40, 44))
        sheet.text("Shapemill", (LEFT - 2, 126), Type.TITLE)
        sheet.text("Mine, cut, turn and stack.", (LEFT, 174), colour="quiet")
        self._buttons.paint(sheet, (LEFT, TOP), WIDTH)
        if self._newest:
            at, ink = (LEFT + WIDTH - 16, TOP + HEIGHT / 2), "quiet" if shown[1] else "on_accent"
            sheet.text(self._newest.name, at, Type.SMALL, ink, align=1, room=140)
        return sheet

    def _offer(self, saves: list[Shelved]) -> None:
        app, self._newest = self._app, next(iter(saves), None)
        own = Shelf("Load", self._saves_for_browser, "Nothing has been saved yet.", True)
        shipped = Shelf("Examples", _examples, "No examples are installed.", False)
        self._buttons = Buttons(
            [
                *(Button("Continue", "play", partial(self._resume, s.path)) for s in saves[:1]),
                Button("New game", "plus", lambda: app.ask(NewGame(app, self._start))),
                Button("Load", "load", partial(self._browse, own)),
                Button("Examples", "map", partial(self._browse, shipped)),
                Button("Settings", "settings", lambda: app.ask(SettingsScreen(app))),
                Button("Quit", "close", app.quit),
            ]
        )

    def _saves(self) -> list[Shelved]:
        try:
            return shelved_saves()
        except InputError as error:
            self._app.ask(Message("Saves are out of reach", str(error)))
            return []

    def _saves_for_browser(self) -> list[Shelved]:
        """The menu looks again after renaming or deleting, which may change what there is to
        continue."""
        self._offer(saves := self._saves())
        return saves

    def _browse(self, shelf: Shelf) -> None:
        self._app.ask(SaveBrowser(self._app, shelf, Uses(self._resume, self._watch)))

    def _watch(self, name: str, versions: Sequence[Version], save: Path | None) -> None:
        """The menu waits behind the time-lapse, with its dialogs as they are."""
        app, dialogs = self._app, self._app.dialogs

        def open_copy(moment: Path) -> None:
            self._open("Opening…", partial(resume_copy, moment, name))

        def come_back() -> None:
            self.backdrop, app.dialogs = _new_backdrop(app), dialogs
            app.show(self)

        def show(story: Story) -> None:
            from game.ui.timelapse.screen import TimeLapse

            app.dialogs = []
            app.show(TimeLapse(app, name, story, open_copy, come_back))

        reading = partial(read_story, versions, save)
        failed = app.complain("No moment could be opened")
        when_ready(app, partial(app.wait_for, "Opening…", reading, show, failed))

    def _start(self, start: Start) -> None:
        to_begin = not (start.sandbox or start.packs)
        self._open("Making the map…", partial(new_factory, *start), to_begin)

    def _resume(self, path: Path) -> None:
        self._open("Opening…", partial(or_earlier_version, path, partial(resume, path)))

    def _open(
        self, doing: str, work: Callable[[], Opening | Damaged], to_begin: bool = False
    ) -> None:
        app = self._app
        then, failed = partial(play_or_offer, app), app.complain("It could not be opened")
        when_ready(app, partial(app.wait_for, doing, work, then, failed), to_begin)


def _new_backdrop(app: App) -> Backdrop:
    use_packs(())
    return Backdrop(
        showcase(), app.window.size, app.settings, app.theme.px(SHADE), app.engine.is_ready
    )


def _examples() -> list[Shelved]:
    return [Shelved(title_of(path), path, 0) for path in examples()]
