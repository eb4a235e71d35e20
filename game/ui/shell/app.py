"""The window and its loop. It shows one screen, and perhaps dialogs over it."""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import pygame
from msgspec.structs import replace

from game.errors import InputError
from game.render.art import patterns
from game.render.target.window import Mix, Window
from game.storage.saves.rescue import Rescued
from game.storage.settings import Settings, write_settings
from game.ui.input import keys
from game.ui.input.events import MOUSE_EVENTS, PRESSES
from game.ui.input.rebinding import bindings_from
from game.ui.shell.display import Display
from game.ui.shell.engine import Engine
from game.ui.shell.pacing import Pacer
from game.ui.sound import speaker
from game.ui.widgets.dialogs import Dialog, Message, Prompt, Waiting
from game.ui.widgets.panel import Board, Pixel
from game.ui.widgets.sheet import Act
from game.ui.widgets.theme import Theme

Result = TypeVar("Result")

FRAME_RATE = 60
"""This rate is used where the display does not tell its own."""
_SHADE = (110, 110, 120)


class Screen:
    board = Board([])

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.board.click(event.pos)

    def draw(self, window: Window, seconds: float) -> None:
        """Advance by so much time, and draw what lies under the panels."""

    def draw_over(self, window: Window) -> None:
        """Draw what no panel may hide."""

    def open_dropped(self, path: Path) -> None:
        """A file was dropped on the window."""

    def release(self) -> None:
        """Input has gone elsewhere: forget held keys and end drags."""

    def leave(self, then: Act) -> None:
        """Do what must be done before the player goes."""
        then()

    def rescue(self) -> Rescued | None:
        """After a crash: save what there is to a new file."""
        return None

    def close(self) -> None:
        """Stop every thread of the screen's own."""


class App:
    def __init__(self, size: Pixel | None, settings: Settings) -> None:
        # By default a busy thread keeps the interpreter for 5 ms at a time, a third of a frame.
        sys.setswitchinterval(0.001)
        self.display = Display(size, settings.renderer)
        self.window = self.display.begin_frame()
        self.theme = Theme.for_window(self.window.size, density=self.display.density)
        _set_typing(False)
        self.settings = Settings()
        self.screen = Screen()
        self.engine = Engine()
        self.dialogs: list[Dialog[Any]] = []
        self.mouse: Pixel | None = None
        self.running = True
        self.is_still = False
        """The latest frame had no input, and looked like the one before."""
        self.panel_seconds = 0.0
        """The screen's panels took this long in the latest frame."""
        self._has_left_a_screen = False
        self._worker = ThreadPoolExecutor(1, "files")
        self._painter = ThreadPoolExecutor(1, "pictures")
        self._writer = ThreadPoolExecutor(1, "saves")
        self._jobs: list[tuple[Future[Any], Callable[[Any], object], Callable[[str], object]]] = []
        self._typing = False
        self._modifiers = 0
        self._edition = 0
        self._can_keep_settings = True
        self.adopt(settings)

    @property
    def dialog(self) -> Dialog[Any] | None:
        """Give the dialog on top."""
        return next((dialog for dialog in self.dialogs[::-1] if dialog.is_open), None)

    def adopt(self, settings: Settings) -> None:
        """Put settings into force. A factory on screen looks at them for itself."""
        self.display.use(settings.renderer)
        if settings.fullscreen != self.settings.fullscreen:
            self.display.fill_monitor(settings.fullscreen)
        self.window = self.display.begin_frame()
        self.settings, self._edition = settings, self._edition + 1
        keys.bindings.update(bindings_from(settings.keys))
        patterns.shown = settings.colour_patterns
        speaker.set_volumes(settings)

    def change_settings(self, **changes: Any) -> None:
        """Adopt and keep them. A file that cannot be written is complained of only once."""
        if "renderer" in changes:
            self.display.forgive()
        self.adopt(replace(self.settings, **changes))
        try:
            write_settings(changes)
        except InputError as error:
            if self._can_keep_settings:
                self.ask(Message("Settings will last only until you quit", str(error)))
            self._can_keep_settings = False

    def show(self, screen: Screen) -> None:
        self.screen.close()
        self.screen, self._has_left_a_screen = screen, True

    @contextmanager
    def setting_aside(self, instead: Screen) -> Iterator[Screen]:
        """Give a screen that has failed, and run nothing of its own meanwhile, not even `close`."""
        failed, self.screen = self.screen, instead
        self.dialogs, self._jobs = [], []
        try:
            yield failed
        finally:
            self.screen = failed

    def ask(self, dialog: Dialog[Any]) -> None:
        self.screen.release()
        self.dialogs = [*(other for other in self.dialogs if other.is_open), dialog]

    def in_background(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Callable[[str], object],
        saves: bool = False,
    ) -> None:
        """Queue slow work. A later frame calls `then`, or `failed` with an `InputError`'s line.

        Work that `saves` has a queue of its own: it holds up no paste, and is never cancelled.
        """
        self._jobs.append(((self._writer if saves else self._worker).submit(work), then, failed))

    def paint_aside(self, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Like `in_background`, for a picture that takes a few frames and must wait for no file."""
        self._jobs.append((self._painter.submit(work), then, self.complain("Could not draw")))

    def wait_for(
        self,
        doing: str,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Callable[[str], object],
        saves: bool = False,
    ) -> None:
        """Like `in_background`, but the player can do nothing meanwhile."""
        waiting = Waiting(doing)
        self.ask(waiting)
        self.in_background(work, waiting.ending(then), waiting.ending(failed), saves)

    def complain(self, title: str) -> Callable[[str], None]:
        return lambda cause: self.ask(Message(title, cause))

    def quit(self) -> None:
        self.screen.leave(lambda: setattr(self, "running", False))

    def run(self) -> None:
        pacer = Pacer()
        while self.running:
            rate = self.window.rate
            self.frame(pacer.wait(rate, self.is_still, self.window.is_seen, self._wants_frame))

    def frame(self, seconds: float) -> None:
        if self._has_left_a_screen and not self._jobs:
            # A screen is full of cycles, and may hold a world of gigabytes. So may its jobs.
            self._has_left_a_screen = False
            gc.collect()
        before, self.is_still = self.window, True
        for event in self.display.events():
            self.is_still = False
            self._handle(event)
        self._finish_jobs()
        self._follow_typing()
        self.window = self.display.begin_frame()
        self.window.rate = self.settings.frame_cap or self._monitor_rate()
        self.theme = Theme.for_window(
            self.window.size, self.settings.interface_scale, self._edition, self.display.density
        )
        self.screen.draw(self.window, seconds)
        dialog, start = self.dialog, time.perf_counter()
        if not (dialog and dialog.is_alone):
            self.screen.board.draw(self.window, self.theme, None if dialog else self.mouse)
            self.screen.draw_over(self.window)
        self.panel_seconds = time.perf_counter() - start
        if dialog:
            dialog.advance(seconds)
            if not dialog.is_alone:
                self.window.fill(_SHADE, mix=Mix.MULTIPLY)
            Board([dialog]).draw(self.window, self.theme, self.mouse)
        self.display.show(self.window, self.window.rate <= self._monitor_rate())
        self.is_still &= self.window.looks_like(before)

    def close(self) -> None:
        """The window goes at once, but a save or a kernel that is under way is finished."""
        self.display.window.hide()
        self.engine.stop()
        self._worker.shutdown(cancel_futures=True)
        self._painter.shutdown()
        self._writer.shutdown()
        self.screen.close()
        speaker.close_audio()
        self.display.close()

    def _monitor_rate(self) -> int:
        return max(self.display.refresh_rate, FRAME_RATE)

    def _wants_frame(self) -> bool:
        return bool(pygame.event.peek()) or any(job[0].done() for job in self._jobs)

    def _handle(self, event: pygame.Event) -> None:
        dialog = self.dialog
        self._share_modifiers(event)
        if event.type in MOUSE_EVENTS:
            self.mouse = event.pos
        elif event.type == pygame.WINDOWLEAVE:
            self.mouse = None
        if event.type == pygame.QUIT:
            self.quit()
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.screen.release()
        elif event.type == pygame.DROPFILE and not isinstance(dialog, Waiting):
            self.dialogs = []
            self.screen.open_dropped(Path(event.file))
        elif event.type == pygame.KEYMAPCHANGED:
            keys.layout.cache_clear()
            self._edition += 1
        elif self._asks_for_fullscreen(event):
            self.change_settings(fullscreen=not self.settings.fullscreen)
        elif not dialog:
            self.screen.handle(event)
        else:
            dialog.handle(event)
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                Board([dialog]).click(event.pos)

    def _share_modifiers(self, event: pygame.Event) -> None:
        """Give the mouse's events a `mod` too. The keyboard's own state runs ahead of the queue."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._modifiers = event.mod
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._modifiers = 0
        elif event.type in (*MOUSE_EVENTS, pygame.MOUSEWHEEL):
            event.mod = self._modifiers

    def _asks_for_fullscreen(self, event: pygame.Event) -> bool:
        if event.type not in PRESSES or keys.action_of(event) != keys.Action.FULLSCREEN:
            return False
        key = keys.key_of(event)
        if dialog := self.dialog:
            # Any other key or button may be one that types, or that works the dialog.
            return keys.is_function_key(key) and not dialog.takes_any_key()
        return not (key == keys.LEFT and self.screen.board.covers(event.pos))

    def _finish_jobs(self) -> None:
        # Looking from the back, no job is seen to be done without those before it in its queue.
        done = [job for job in self._jobs[::-1] if job[0].done()]
        while self.running and done:
            future, then, failed = job = done.pop()
            self._jobs.remove(job)
            try:
                result = future.result()
            except InputError as error:
                failed(str(error))
            else:
                then(result)

    def _follow_typing(self) -> None:
        """Outside a prompt, keys must neither repeat nor go to an input method."""
        if self._typing != isinstance(self.dialog, Prompt):
            self._typing = not self._typing
            _set_typing(self._typing)


def _set_typing(typing: bool) -> None:
    if typing:
        pygame.key.start_text_input()
    else:
        pygame.key.stop_text_input()
        pygame.key.set_repeat(0)
