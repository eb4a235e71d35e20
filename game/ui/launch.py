"""Starts the game: the window with the menu or a bar, and the kernels behind it."""

import faulthandler
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from game.errors import InputError
from game.storage.disk.gpu_record import record_gpu
from game.storage.disk.logs import logging_fatal_errors
from game.storage.settings import RendererName, Settings, aside_path, read_settings, settings_path
from game.ui.factory.opening import Opening
from game.ui.factory.recovery import Damaged
from game.ui.menu import MainMenu, play_or_offer
from game.ui.shell import crash
from game.ui.shell.app import App
from game.ui.shell.engine import Progress
from game.ui.shell.loading import Loading
from game.ui.shell.terminal import quitting_with_terminal
from game.ui.sound import speaker
from game.ui.widgets.dialogs import Message
from game.ui.widgets.panel import Pixel

Opener = Callable[[], Opening | Damaged]

_STANDARD_ERROR = 2


def launch(
    opener: Opener | None,
    size: Pixel | None,
    render_scale: float | None,
    renderer: RendererName | None = None,
    to_begin: bool = False,
) -> None:
    """`to_begin` says that the opener starts the campaign, which needs fewer kernels at first."""
    if renderer == "gpu":
        record_gpu(None)
    app = App(size, Settings(renderer=renderer or read_settings().settings.renderer))
    if renderer == "gpu" and app.display.refusal:
        app.ask(Message("Drawing on the CPU", f"The GPU cannot be used: {app.display.refusal}."))
    with quitting_with_terminal():
        _run(app, opener, size, render_scale, to_begin)


def _run(
    app: App, opener: Opener | None, size: Pixel | None, render_scale: float | None, to_begin: bool
) -> None:
    try:
        with logging_fatal_errors() as last_log:
            if last_log:
                app.ask(_crash_notice(last_log))
            scaled = {"render_scale": render_scale} if render_scale else {}
            windowed = {"fullscreen": False} if size else {}
            start(app, opener, {"renderer": app.settings.renderer, **scaled, **windowed}, to_begin)
            app.run()
    except Exception as error:
        if isinstance(error, InputError) and isinstance(app.screen, Loading):
            raise
        crash.report_crash(app, error)
        # Closing waits for every thread, and one may be stuck.
        faulthandler.dump_traceback_later(crash.PATIENCE, exit=True, file=_STANDARD_ERROR)
        raise SystemExit(1) from error
    finally:
        app.close()
        faulthandler.cancel_dump_traceback_later()


def start(
    app: App, opener: Opener | None, overrides: Mapping[str, object], to_begin: bool = False
) -> None:
    """The `overrides` are settings for this run only."""
    stored = read_settings()
    if stored.faults:
        app.ask(_settings_notice(stored.faults))
    app.adopt(replace(stored.settings, **overrides))
    speaker.open_audio()
    app.engine.start(_warm_up)
    if opener:
        opening = partial(app.in_background, opener, partial(_begin, app), _give_up)
        app.show(Loading(app.engine, to_begin, opening))
    else:
        app.show(MainMenu(app))


def _warm_up(report: Callable[[Progress], None]) -> None:
    """Numba is imported here, behind the menu."""
    from game.ui.warmup import warm_up

    warm_up(report)


def _give_up(cause: str) -> None:
    """This ends the program, since there is no screen to go back to."""
    raise InputError(cause)


def _begin(app: App, opened: Opening | Damaged) -> None:
    if isinstance(opened, Damaged):
        app.show(MainMenu(app))
    play_or_offer(app, opened)


def _crash_notice(log: Path) -> Message:
    return Message(
        "Shapemill crashed last time",
        "Continue opens your latest save, and Load has its earlier versions.",
        f"The details are in {log}",
    )


def _settings_notice(faults: list[str]) -> Message:
    return Message(
        "Some settings could not be read",
        str(settings_path()),
        *faults[:4],
        "Defaults are used in their place. When you next change a setting, the file will be kept "
        f"as {aside_path().name}.",
    )
