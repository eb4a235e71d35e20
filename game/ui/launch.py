"""Starts the game: the window, then the kernels, then the menu or a factory."""

import signal
from collections.abc import Callable

import pygame
from msgspec.structs import replace

from game.errors import InputError
from game.render import warmup as render_warmup
from game.sim import warmup as engine_warmup
from game.storage.settings import Settings, read_settings
from game.ui.app import App
from game.ui.dialogs import Message
from game.ui.loading import Loading, Step
from game.ui.menu import MainMenu, play
from game.ui.opening import Opening
from game.ui.panel import Pixel

WARMUP: tuple[Step, ...] = (*engine_warmup.STEPS, *render_warmup.STEPS)


def launch(
    opener: Callable[[], Opening] | None, size: Pixel | None, render_scale: float | None
) -> None:
    app = App(size, Settings())
    # Ctrl+C in the terminal saves, just as closing the window does.
    before = signal.signal(signal.SIGINT, lambda *_: pygame.event.post(pygame.Event(pygame.QUIT)))
    try:
        start(app, opener, render_scale)
        app.run()
    finally:
        signal.signal(signal.SIGINT, before)
        app.close()


def start(app: App, opener: Callable[[], Opening] | None, render_scale: float | None) -> None:
    try:
        app.settings = read_settings()
    except InputError as error:
        app.ask(Message("The settings could not be read", str(error), "The defaults are in use."))
    if render_scale:
        app.settings = replace(app.settings, render_scale=render_scale)
    if opener:
        opened: list[Opening] = []
        steps = (*WARMUP, ("Opening the factory", lambda: opened.append(opener())))
        app.show(Loading(app, steps, lambda: play(app, opened.pop())))
    else:
        app.show(Loading(app, WARMUP, lambda: app.show(MainMenu(app))))
