"""Starts the game: the window, then the kernels, then the menu or a factory."""

import signal
from collections.abc import Callable, Mapping

import pygame
from msgspec.structs import replace

from game.render import warmup as render_warmup
from game.sim import warmup as engine_warmup
from game.storage.settings import Settings, aside_path, read_settings, settings_path
from game.ui import sound
from game.ui.app import App
from game.ui.dialogs import Message
from game.ui.loading import Loading, Step
from game.ui.menu import MainMenu, play
from game.ui.opening import Opening
from game.ui.panel import Pixel

WARMUP: tuple[Step, ...] = (*engine_warmup.STEPS, *render_warmup.STEPS)
_ENDINGS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP")]
"""Ctrl+C in the terminal, or closing it, saves just as closing the window does."""


def launch(
    opener: Callable[[], Opening] | None, size: Pixel | None, render_scale: float | None
) -> None:
    app = App(size, Settings())
    before = {
        number: signal.signal(number, lambda *_: pygame.event.post(pygame.Event(pygame.QUIT)))
        for number in _ENDINGS
    }
    try:
        scaled = {"render_scale": render_scale} if render_scale else {}
        start(app, opener, scaled | ({"fullscreen": False} if size else {}))
        app.run()
    except Exception as error:
        if path := app.screen.rescue():
            error.add_note(f"The factory was saved as {path}")
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        app.close()


def start(app: App, opener: Callable[[], Opening] | None, overrides: Mapping[str, object]) -> None:
    """The `overrides` are settings for this run only."""
    stored = read_settings()
    if stored.faults:
        app.ask(_settings_notice(stored.faults))
    app.adopt(replace(stored.settings, **overrides))
    sound.open_audio()
    if opener:
        opened: list[Opening] = []
        steps = (*WARMUP, ("Opening the factory", lambda: opened.append(opener())))
        app.show(Loading(app, steps, lambda: play(app, opened.pop())))
    else:
        app.show(Loading(app, WARMUP, lambda: app.show(MainMenu(app))))


def _settings_notice(faults: list[str]) -> Message:
    return Message(
        "Some settings could not be read",
        str(settings_path()),
        *faults[:4],
        "Defaults are used in their place. When you next change a setting, the file will be kept "
        f"as {aside_path().name}.",
    )
