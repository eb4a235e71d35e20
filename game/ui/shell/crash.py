"""After an error on any thread: a log, a rescue save, and a word to the player.

Every thread's errors reach the main one, through its futures or the simulation's `Runner`.
"""

import sys
import traceback
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from time import monotonic

import pygame

from game.errors import InputError
from game.render.target.window import Window
from game.storage.disk.logs import log_error
from game.storage.saves.rescue import Rescued
from game.storage.saves.shelf import save_name
from game.ui.shell.app import App, Screen
from game.ui.shell.display import is_unseen
from game.ui.widgets.dialogs import Choice, Message, Waiting
from game.ui.widgets.theme import COLOURS

PATIENCE = 180
"""A rescue, and then closing, may each take so many seconds before they count as stuck."""
_FRAME = 1 / 30


class _Blank(Screen):
    def draw(self, window: Window, seconds: float) -> None:
        window.fill(COLOURS["well"])


def report_crash(app: App, error: Exception) -> None:
    """The window may be what is broken, so nothing here depends on drawing."""
    log = _log(error)
    with app.setting_aside(_Blank()) as broken:
        cause = f"{traceback.format_exception_only(error)[0].strip():.160}"
        lines = [cause, *_rescue(app, broken), log]
        with suppress(OSError):  # the terminal may have been closed
            traceback.print_exception(error)
            print("", *lines[1:], sep="\n", file=sys.stderr, flush=True)
        if not is_unseen():
            with suppress(Exception):
                _tell(app, lines)


def _log(error: Exception) -> str:
    try:
        return f"The details are in {log_error(error)}"
    except (InputError, OSError) as failure:
        return f"No log was kept: {failure}"


def _rescue(app: App, broken: Screen) -> list[str]:
    rescuing: Future[Rescued | None] = Future()

    def work() -> None:
        try:
            rescuing.set_result(broken.rescue())
        except Exception as failure:
            rescuing.set_exception(failure)

    # A pool's thread would keep the process alive if it never finished.
    Thread(target=work, name="rescue", daemon=True).start()
    app.ask(waiting := Waiting("Rescuing the factory…"))
    deadline = monotonic() + PATIENCE
    while wait([rescuing], _FRAME).not_done and monotonic() < deadline:
        with suppress(Exception):
            app.frame(_FRAME)
    waiting.close()
    untouched = "Your other saves are untouched."
    if failure := rescuing.exception() if rescuing.done() else "it took too long":
        return [f"The factory could not be rescued: {failure!s:.160}", untouched]
    if not (rescued := rescuing.result()):
        return []
    what = "The factory was" if rescued.is_whole else "Its buildings and goals were"
    return [f"{what} saved as “{save_name(rescued.path):.80}”.", untouched]


def _tell(app: App, lines: list[str]) -> None:
    app.ask(Message("Shapemill has to stop", *lines, choices=[Choice("Quit")]))
    clock = pygame.Clock()
    while app.running and app.dialog:
        app.frame(clock.tick(1 / _FRAME) / 1000)
