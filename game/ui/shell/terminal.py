"""Makes Ctrl+C in the game's terminal, or closing it, save just as closing the window does."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import pygame

_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]
_CTRL_CLOSE_EVENT = 2
_console_handlers: list[object] = []
"""A handler may still be running after its block has ended, so it is never freed."""


@contextmanager
def quitting_with_terminal() -> Iterator[None]:
    """The block must last until everything is saved."""
    with ExitStack() as afterwards:
        for number in _SIGNALS:
            afterwards.callback(signal.signal, number, signal.signal(number, _ask_to_quit))
        _hold_console(afterwards)
        yield


def _ask_to_quit(*_: object) -> None:
    with suppress(pygame.error):  # The window has closed already.
        pygame.event.post(pygame.Event(pygame.QUIT))


def _hold_console(afterwards: ExitStack) -> None:
    """When its console closes, Windows ends a process as soon as the process's handler returns.

    Python's own handler returns at once. This one waits, for the five seconds that Windows allows.
    """
    if sys.platform == "win32":
        has_ended = threading.Event()

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
        def handler(event: int) -> bool:
            if event != _CTRL_CLOSE_EVENT or has_ended.is_set():
                return False
            _ask_to_quit()
            return has_ended.wait()

        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        afterwards.callback(has_ended.set)
