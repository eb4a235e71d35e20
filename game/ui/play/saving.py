"""Saves and screenshots, and what the player is told about them."""

from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path

import pygame

from game.errors import InputError
from game.storage.disk.file_names import stem_for
from game.storage.disk.folders import new_picture_path
from game.storage.disk.replacing import replacing
from game.storage.saves.save_file import Written
from game.storage.saves.shelf import save_name
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.markers import Markers
from game.ui.input.keys import Action
from game.ui.widgets.dialogs import Choice, Message
from game.ui.widgets.sheet import Act

SOON = 5.0
"""In a small factory, an autosave follows an edit after so many seconds."""
FIRST = 2.0
"""A factory's first save comes sooner, since it has no journal until then."""
BUILDINGS_A_SECOND = 20_000
"""So many buildings put that off by a second, which keeps saving to about 1% of the time."""
RETRY = 20.0
"""An autosave that failed is tried again after so many seconds."""


class Saver(Feature):
    def __init__(self, context: Context, markers: Markers) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._markers = markers
        self._leaving: list[Act] = []
        """While the last save is written, this holds what the player most lately asked for after
        it."""
        self._noted_markers = markers.all
        self._due = SOON if self._game.recovered else inf
        """In so many seconds, an edit or a failure calls for an autosave."""
        self._unsaved = 0.0
        """There has been something to save for so many seconds."""
        self._has_run = False
        self._work_saved = self._work()
        self._is_autosaving = self._is_failing = self._is_abandoning = False
        self._complaint: Message | None = None
        """This dialog tells of the latest failure, and is out of date after any other outcome."""
        if self._game.recovered:
            self._notice.tell("Recovered what you did after the last save", "save")

    def acts(self) -> dict[Action, Act]:
        return {Action.SAVE: self.save, Action.SCREENSHOT: self.screenshot}

    def advance(self, seconds: float) -> None:
        """Count the time played, and autosave when that is due, whatever dialog is open."""
        dialog, interval = self._app.dialog, self._app.settings.autosave_minutes * 60
        if not (dialog and dialog.pauses):
            self._game.played += seconds
            self._has_run = True
        if self._has_run or self._work() != self._work_saved:
            self._unsaved += seconds
        if self._work() != self._work_saved:
            soon = SOON + self._game.saved_buildings / BUILDINGS_A_SECOND
            self._due = min(self._due, soon if self._game.path or self._is_failing else FIRST)
        if self._markers.all != self._noted_markers:
            self._noted_markers = self._markers.all
            self._game.journal.note_markers(self._noted_markers)
        self._due -= seconds
        is_busy = self._is_autosaving or self._leaving or self._is_abandoning
        if interval and not is_busy and (self._due <= 0 or self._unsaved >= interval):
            self._autosave()

    def save(self, as_copy: bool = False) -> None:
        def done(written: Written) -> None:
            self._notice.tell(f"Saved as {self._game.title}", "save")
            self._succeeded(written)

        self._notice.tell("Saving…", "save")
        failed = partial(self._explain, self.save, Choice("Keep playing"))
        self._app.in_background(self._writing(as_copy=as_copy), done, failed, saves=True)

    def save_and_leave(self, then: Act, as_copy: bool = False) -> None:
        def done(written: Written) -> None:
            self._succeeded(written, self._leaving.pop())

        def failed(cause: str) -> None:
            leave = self._leaving.pop()
            again = partial(self.save_and_leave, leave)
            way_out = Choice("Leave without saving", partial(self._leave_unsaved, leave))
            self._explain(again, way_out, cause)

        if self._is_abandoning or self._game.is_untouched_copy(self._markers.all):
            then()
            return
        is_saving, self._leaving = bool(self._leaving), [then]
        if not is_saving:
            write = self._writing(as_copy=as_copy)
            self._app.wait_for("Saving…", write, done, failed, saves=True)

    def ask_to_abandon(self, then: Act) -> None:
        """Autosaves are taken back too, or there would be nothing left to abandon."""

        def failed(cause: str) -> None:
            self._is_abandoning = False
            self._app.ask(Message("The save was not put back", cause))

        def abandon() -> None:
            self._is_abandoning = True
            self._app.wait_for("Leaving…", self._game.abandon, lambda _: then(), failed, saves=True)

        lines = [
            "The save goes back to how it was when you last opened or saved it yourself.",
            "Whatever was autosaved since then stays among its earlier versions, under Load.",
        ]
        if not self._game.path:
            lines = ["This factory has never been saved, so all of it will be lost."]
        elif not self._game.file.has_chosen_save:
            lines = ["Only autosaves hold this factory. It will join the deleted saves under Load."]
        choices = [Choice("Keep playing"), Choice("Leave", abandon)]
        self._app.ask(Message("Leave without saving?", *lines, choices=choices))

    def screenshot(self) -> None:
        self._app.in_background(
            partial(_write_screenshot, self._game.picture(), self._game.name),
            lambda path: self._notice.tell(f"Saved {path}", "camera"),
            self._app.complain("The screenshot was not saved"),
            saves=True,
        )

    def _leave_unsaved(self, then: Act) -> None:
        self._game.is_abandoned = True
        then()

    def _work(self) -> object:
        """This value changes with whatever the player does or wins, and not as the factory merely
        runs."""
        game = self._game
        won = game.standing.finished, game.standing.studied
        return game.revision, self._markers.all, tuple(game.pinned), won

    def _start_afresh(self) -> None:
        self._due, self._unsaved, self._has_run, self._work_saved = inf, 0.0, False, self._work()

    def _writing(self, **how: bool) -> Callable[[], Written]:
        self._start_afresh()
        return self._game.saving(self._markers.all, **how)

    def _autosave(self) -> None:
        """Only the first failure interrupts. Later ones warn, until a save succeeds."""
        is_news = not self._game.path

        def done(written: Written) -> None:
            self._is_autosaving = False
            if is_news or self._is_failing:
                self._notice.tell(f"Saved as {self._game.title}", "save")
            self._succeeded(written)

        def failed(cause: str) -> None:
            self._is_autosaving = False
            if self._is_failing or self._leaving or self._is_abandoning:
                self._due = min(self._due, RETRY)
                self._notice.warn(f"The factory is still not saved. {cause}")
            else:
                self._explain(self.save, Choice("Keep playing"), cause)

        if self._game.is_untouched_copy(self._markers.all, waits=False):
            self._start_afresh()
        else:
            self._is_autosaving = True
            self._app.in_background(self._writing(is_autosave=True), done, failed, saves=True)

    def _succeeded(self, written: Written, then: Act = lambda: None) -> None:
        self._is_failing = False
        self._withdraw_complaint()
        if written.avoided:
            lines = (
                f"Another window or program has changed “{save_name(written.avoided):.60}”, "
                "so that save is left as it is.",
                f"This window's factory is saved as “{save_name(written.path):.70}”.",
            )
            self._app.ask(Message("Both factories are kept", *lines, choices=[Choice("OK", then)]))
        else:
            then()

    def _explain(self, again: Callable[..., None], way_out: Choice, cause: str) -> None:
        self._is_failing, self._due = True, min(self._due, RETRY)
        self._notice.clear()
        choices = [Choice("Try again", again), way_out]
        if self._game.path:
            choices.insert(1, Choice("Save a copy", partial(again, as_copy=True)))
        advice = "The factory is still open, and its last save is untouched."
        self._withdraw_complaint()
        self._complaint = Message("The factory was not saved", cause, advice, choices=choices)
        self._app.ask(self._complaint)

    def _withdraw_complaint(self) -> None:
        if self._complaint:
            self._complaint.close()


def _write_screenshot(picture: pygame.Surface, name: str) -> Path:
    path = new_picture_path(f"{stem_for(name)} shot")
    try:
        with replacing(path) as file:
            pygame.image.save(picture, file, path.name)
    except (InputError, pygame.error) as error:
        raise InputError(f"{path}: {error}") from error
    return path
