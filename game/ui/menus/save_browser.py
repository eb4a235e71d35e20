"""The Load screen, and the list of examples."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.errors import InputError
from game.storage.saves.shelf import Shelved, delete_save, rename_save
from game.storage.saves.versions import has_strays, versions_of
from game.ui.menus.save_cards import (
    CardGrid,
    button_box,
    date_and_time,
    paint_badge,
    paint_details,
    play_time,
)
from game.ui.menus.version_browser import STRAYS_TITLE, StrayBrowser, Uses, VersionBrowser
from game.ui.shell.app import App
from game.ui.widgets.dialogs import Choice, Message, Prompt
from game.ui.widgets.sheet import Point, Sheet, Tip
from game.ui.words.figures import counted

LONGEST_NAME = 60


class Shelf(NamedTuple):
    title: str
    saves: Callable[[], list[Shelved]]
    if_empty: str
    is_players: bool
    """Whether the shelf's saves have been played, and may be renamed and deleted."""


class SaveBrowser(CardGrid[Shelved]):
    def __init__(self, app: App, shelf: Shelf, uses: Uses) -> None:
        super().__init__(shelf.title, shelf.saves())
        self._app, self._shelf, self._uses = app, shelf, uses
        self.if_empty = shelf.if_empty

    def open(self, card: Shelved) -> None:
        self._uses.open(card.path)

    def ways_on(self) -> list[Choice]:
        if not (self._shelf.is_players and has_strays()):
            return []
        return [Choice(STRAYS_TITLE, self._show_strays)]

    def paint_card(self, sheet: Sheet, corner: Point, card: Shelved) -> None:
        summary = self.paint_face(sheet, corner, card, card.path, card.name, buttons=2)
        contents, when = "", date_and_time(card.written)
        if summary:
            where = "test rig" if summary.on_rig else f"seed {summary.seed}"
            contents = f"{counted(summary.buildings)} · {where}"
            when = f"{play_time(summary.played)} · {when}"
        if not self._shelf.is_players:
            paint_details(sheet, corner, contents)
            return
        paint_details(sheet, corner, contents, when)
        rename, delete = partial(self._ask_name, card), partial(self._ask_to_delete, card)
        sheet.icon_button(button_box(corner, 1), "rename", rename, Tip("Rename"))
        sheet.icon_button(button_box(corner, 0), "trash", delete, Tip("Delete"))
        if count := len(versions_of(card.path)):
            box = paint_badge(sheet, corner, f"{count} version{'s' * (count > 1)}", "history")
            tip = Tip("Earlier versions", ("Open this factory as it was before.",))
            sheet.spot(box, tip.title, partial(self._show_versions, card), tip)
        if summary:
            box = paint_badge(sheet, corner, "Time-lapse", "play", align=1)
            tip = Tip("Time-lapse", ("Watch how this factory was built.",))
            sheet.spot(box, tip.title, partial(self._watch, card), tip)

    def _watch(self, save: Shelved) -> None:
        self._uses.watch(save.name, versions_of(save.path), save.path)

    def _show_versions(self, save: Shelved) -> None:
        self._app.ask(VersionBrowser(save.name, versions_of(save.path), self._uses, save.path))

    def _show_strays(self) -> None:
        self._app.ask(StrayBrowser(self._app, self._uses, lambda: self.show(self.cards)))

    def _ask_name(self, save: Shelved) -> None:
        def accept(name: str) -> None:
            rename_save(save, name.strip())
            self.show(self._shelf.saves())

        advice = "Any name will do, in any script."
        self._app.ask(Prompt("Rename", advice, save.name, accept, LONGEST_NAME, "Rename"))

    def _ask_to_delete(self, save: Shelved) -> None:
        def delete() -> None:
            try:
                delete_save(save.path)
            except InputError as error:
                self._app.ask(Message("The save is still there", str(error)))
            self.show(self._shelf.saves())

        choices = [Choice("Keep"), Choice("Delete", delete)]
        about = f"“{save.name:.{LONGEST_NAME}}” and its versions will move to “{STRAYS_TITLE}”."
        self._app.ask(Message("Delete this save?", about, choices=choices))
