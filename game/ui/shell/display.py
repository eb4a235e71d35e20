"""The desktop's window: its monitor, its pixels, and fullscreen.

A scaled desktop measures windows and the mouse in points, each of which covers several pixels.
The rest of the game knows only pixels.
"""

import math
import os
from collections.abc import Iterator, Sequence

import pygame

from game.errors import InputError
from game.render.software.back_end import SoftwareWindow
from game.render.target.window import Window
from game.ui.input.events import MOUSE_EVENTS
from game.ui.widgets.panel import Pixel
from game.ui.widgets.theme import first_window_size, icon


class Display:
    def __init__(self, size: Pixel | None) -> None:
        """The `size` is in points. Without one, the window takes most of its monitor."""
        try:
            _start_video()
            monitors = _monitors()
            self._monitor = _under_pointer(monitors)
            self.window = pygame.Window(
                "Shapemill",
                size or first_window_size(_room(monitors, self._monitor)),
                _centred_on(self._monitor),
                resizable=True,
                allow_high_dpi=True,
            )
            self.begin_frame()
        except pygame.error as error:
            raise InputError(f"cannot open a window: {error}") from error
        self.window.set_icon(icon("logo", 64))
        self._rates = pygame.display.get_desktop_refresh_rates()

    @property
    def density(self) -> float:
        """Give the pixels in a point. The figure is rounded, so that it stays the same while the
        window is resized."""
        return round(self._stretch() * 20) / 20

    @property
    def refresh_rate(self) -> int:
        """The rate of the window's monitor, or 0 if the desktop does not tell."""
        return self._rates[self._monitor] if self._monitor < len(self._rates) else 0

    def begin_frame(self) -> Window:
        """Give what the next frame is drawn in."""
        surface = self.window.get_surface()
        # On macOS it has an alpha channel, which the renderer does not fill and blits must ignore.
        surface.set_alpha(None)
        return SoftwareWindow(surface)

    def events(self) -> Iterator[pygame.Event]:
        """Give what has happened since the last call, with the mouse's places in pixels."""
        for event in pygame.event.get():
            if event.type in MOUSE_EVENTS:
                event.pos = tuple(math.floor(at * self._stretch()) for at in event.pos)
            elif event.type == pygame.WINDOWDISPLAYCHANGED:
                self._monitor = event.display_index
                self._rates = pygame.display.get_desktop_refresh_rates()
            yield event

    def fill_monitor(self, fills: bool) -> None:
        if fills:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def close(self) -> None:
        self.window.destroy()
        pygame.display.quit()

    def _stretch(self) -> float:
        return self.window.get_surface().width / self.window.size[0]


def is_unseen() -> bool:
    return pygame.display.get_driver() in ("dummy", "offscreen")


def _start_video() -> None:
    # Without these, Windows stretches a blurred window and hides an input method's candidates.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")
    pygame.font.init()
    pygame.display.init()
    if is_unseen() and not os.environ.get("SDL_VIDEODRIVER"):
        raise InputError("there is no display to open a window on")
    if pygame.display.get_driver() in ("x11", "offscreen"):
        # Frames are drawn in software, and passing them through OpenGL only adds a slow copy.
        # Wayland and macOS have no other way to show them, and on Windows SDL knows better itself.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _centred_on(monitor: int) -> Pixel:
    return pygame.WINDOWPOS_CENTERED | monitor, pygame.WINDOWPOS_CENTERED | monitor


def _monitors() -> list[pygame.Rect]:
    """Find where each monitor lies, in points. pygame tells that only of a window that fills
    one."""
    bounds = []
    for monitor in range(pygame.display.get_num_displays()):
        probe = pygame.Window(position=_centred_on(monitor), hidden=True, fullscreen_desktop=True)
        bounds.append(pygame.Rect(probe.position, probe.size))
        probe.destroy()
    return bounds


def _under_pointer(monitors: Sequence[pygame.Rect]) -> int:
    return max(pygame.Rect(pygame.mouse.get_pos(desktop=True), (1, 1)).collidelist(monitors), 0)


def _room(monitors: Sequence[pygame.Rect], chosen: int) -> Pixel:
    """Wayland tells nobody where it will put a window, so there it must fit every monitor."""
    possible = monitors if pygame.display.get_driver() == "wayland" else [monitors[chosen]]
    return min(monitor.width for monitor in possible), min(monitor.height for monitor in possible)
