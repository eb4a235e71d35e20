"""Saves and screenshots, and what the player is told about them."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import pygame

from game.errors import InputError
from game.storage.autosaves import add_autosave
from game.storage.file_names import stem_for
from game.storage.folders import screenshots_folder
from game.storage.replacing import replacing
from game.ui.app import App
from game.ui.dialogs import Choice, Message
from game.ui.gauges import Notice
from game.ui.markers import Markers
from game.ui.playthrough import Playthrough
from game.ui.sheet import Act


class Saver:
    def __init__(self, app: App, game: Playthrough, markers: Markers, notice: Notice) -> None:
        self._app, self._game, self._markers, self._notice = app, game, markers, notice
        self._leaving: list[Act] = []
        """While the last save is written: what the player most lately asked for after it."""
        self._unsaved = 0.0
        """Seconds played since the last save was begun."""
        self._is_autosaving = False

    def advance(self, seconds: float) -> None:
        """Count time that was played, and autosave when it is due."""
        self._game.played += seconds
        self._unsaved += seconds
        interval = self._app.settings.autosave_minutes * 60
        if 0 < interval <= self._unsaved and not self._is_autosaving:
            self._autosave()

    def save(self) -> None:
        def done(_: Path) -> None:
            self._notice.tell(f"Saved as {self._game.title}", "save")

        self._notice.tell("Saving…", "save")
        failed = partial(self._explain, self.save, [])
        self._app.in_background(self._saving(), done, failed, saves=True)

    def save_and_leave(self, then: Act) -> None:
        def failed(cause: str) -> None:
            leave = self._leaving.pop()
            again = partial(self.save_and_leave, leave)
            self._explain(again, [Choice("Leave without saving", leave)], cause)

        if self._game.is_untouched_copy(self._markers.all):
            then()
            return
        is_saving, self._leaving = bool(self._leaving), [then]
        if not is_saving:
            write = self._saving()
            self._app.wait_for(
                "Saving…", write, lambda _: self._leaving.pop()(), failed, saves=True
            )

    def screenshot(self) -> None:
        self._app.in_background(
            partial(_write_screenshot, self._game.picture(), self._game.name),
            lambda path: self._notice.tell(f"Saved {path}", "camera"),
            self._app.complain("The screenshot was not saved"),
            saves=True,
        )

    def _saving(self) -> Callable[[], Path]:
        self._unsaved = 0.0
        return self._game.saving(self._markers.all)

    def _autosave(self) -> None:
        """It says nothing unless it fails, and even then does not interrupt."""

        def done(_: None) -> None:
            self._is_autosaving = False

        def failed(cause: str) -> None:
            self._is_autosaving = False
            self._notice.warn(f"The autosave failed. {cause}")

        self._unsaved = 0.0
        if not self._game.is_untouched_copy(self._markers.all, waits=False):
            self._is_autosaving, write = True, self._saving()
            self._app.in_background(lambda: add_autosave(write()), done, failed, saves=True)

    def _explain(self, again: Act, more: list[Choice], cause: str) -> None:
        def elsewhere() -> None:
            self._game.path = None
            again()

        self._notice.clear()
        choices = [Choice("Try again", again), *more]
        if self._game.path:
            choices.insert(1, Choice("Save a copy", elsewhere))
        advice = "The factory is still open, and its last save is untouched."
        self._app.ask(Message("The factory was not saved", cause, advice, choices=choices))


def _write_screenshot(picture: pygame.Surface, name: str) -> Path:
    paths = (screenshots_folder() / f"{stem_for(name)} shot {number}.png" for number in count(1))
    path = next(path for path in paths if not path.exists())
    try:
        with replacing(path) as file:
            pygame.image.save(picture, file, path.name)
    except (InputError, pygame.error) as error:
        raise InputError(f"{path}: {error}") from error
    return path
