"""The earlier versions of a save, and the saves of which Load has only versions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage.saves.thinning import Occasion, Version
from game.storage.saves.versions import Stray, erase, strays, versions_in
from game.ui.menus.save_cards import (
    CardGrid,
    button_box,
    date_and_time,
    paint_badge,
    paint_details,
    play_time,
)
from game.ui.shell.app import App
from game.ui.widgets.dialogs import Choice, Message
from game.ui.widgets.sheet import Act, Point, Sheet, Tip
from game.ui.words.figures import counted

STRAYS_TITLE = "Deleted and other saves"
_BADGES = {
    Occasion.OPENED: ("As it was opened", "load", "text"),
    Occasion.BEFORE_LOSS: ("Before a big removal", "warning", "caution"),
    Occasion.REPLACED: ("Before a command replaced it", "copy", "text"),
    Occasion.ABANDONED: ("Left without saving", "undo", "text"),
    Occasion.DELETED: ("Deleted", "trash", "text"),
}


class Uses(NamedTuple):
    """What the player can do with a save that is listed."""

    open: Callable[[Path], None]
    watch: Callable[[str, Sequence[Version], Path | None], None]
    """Show the time-lapse of a name's versions, and of the save itself if it is still there."""


class VersionBrowser(CardGrid[Version]):
    advice = "A version opens as a new save, and leaves every other as it is."
    if_empty = "There are none."

    def __init__(
        self, name: str, versions: Sequence[Version], uses: Uses, save: Path | None = None
    ) -> None:
        super().__init__(f"Versions of “{name:.60}”", versions)
        self._uses, self._watch = uses, partial(uses.watch, name, versions, save)

    def open(self, card: Version) -> None:
        self._uses.open(card.path)

    def ways_on(self) -> list[Choice]:
        return [Choice("Back", self.close), Choice("Time-lapse", self._watch)]

    def paint_card(self, sheet: Sheet, corner: Point, card: Version) -> None:
        when = date_and_time(card.written, "%Y-%m-%d %H:%M:%S")
        if summary := self.paint_face(sheet, corner, card, card.path, when):
            paint_details(sheet, corner, self._size_of(card), play_time(summary.played))
        if card.occasion in _BADGES:
            paint_badge(sheet, corner, *_BADGES[card.occasion])

    def _size_of(self, version: Version) -> str:
        """Say how many buildings a version has, and how many more or fewer those are than in the
        version before."""
        older = self.cards[self.cards.index(version) + 1 :]
        change = version.buildings - older[0].buildings if older else 0
        words = f" · {abs(change):,} {'more' if change > 0 else 'fewer'}" if change else ""
        return counted(version.buildings) + words


class StrayBrowser(CardGrid[Stray]):
    advice = "Saves that you deleted, and versions of files outside the saves folder."
    if_empty = "There are none."

    def __init__(self, app: App, uses: Uses, on_erasing: Act) -> None:
        super().__init__(STRAYS_TITLE, strays())
        self._app, self._uses, self._on_erasing = app, uses, on_erasing

    def open(self, card: Stray) -> None:
        self._app.ask(VersionBrowser(card.name, versions_in(card.folder), self._uses))

    def ways_on(self) -> list[Choice]:
        return [Choice("Back", self.close)]

    def paint_card(self, sheet: Sheet, corner: Point, card: Stray) -> None:
        newest, versions = card.newest, versions_in(card.folder)
        self.paint_face(sheet, corner, card, newest.path, card.name, buttons=1)
        megabytes = max(sum(version.size for version in versions) / 1e6, 0.1)
        kept = f"{len(versions)} version{'s' * (len(versions) > 1)} · {megabytes:,.1f} MB"
        when = f"{counted(newest.buildings)} · {date_and_time(newest.written)}"
        paint_details(sheet, corner, when, kept)
        if newest.occasion == Occasion.DELETED:
            paint_badge(sheet, corner, *_BADGES[newest.occasion])
        ask = partial(self._ask_to_erase, card)
        sheet.icon_button(button_box(corner, 0), "trash", ask, Tip("Delete for ever"))

    def _ask_to_erase(self, stray: Stray) -> None:
        def delete() -> None:
            try:
                erase(stray)
            except InputError as error:
                self._app.ask(Message("The versions are still there", str(error)))
            self.show(strays())
            self._on_erasing()

        choices = [Choice("Keep"), Choice("Delete for ever", delete)]
        about = f"The versions of “{stray.name:.60}” cannot be brought back."
        self._app.ask(Message("Delete for ever?", about, choices=choices))
