"""The desktop's window: its monitor, its pixels, and fullscreen.

A scaled desktop measures windows and the mouse in points, each of which covers several pixels.
The rest of the game knows only pixels.
"""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import pygame

from game.errors import InputError
from game.render.gpu.opening import NoGpuError
from game.render.target.window import Window
from game.storage.disk.gpu_record import Stage, gpu_has_died, record_gpu
from game.storage.settings import RendererName
from game.ui.input.events import MOUSE_EVENTS
from game.ui.shell.opengl import open_window
from game.ui.shell.outlets import GpuOutlet, Outlet
from game.ui.widgets.panel import Pixel
from game.ui.widgets.theme import first_window_size, icon

_TITLE = "Shapemill"
_TRIAL_FRAMES = 3
_PROBE = 200
"""A hidden window with sides of so many points measures the monitors."""
_GONE = pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN
_BACK = (
    pygame.WINDOWRESTORED,
    pygame.WINDOWMAXIMIZED,
    pygame.WINDOWSHOWN,
    pygame.WINDOWFOCUSGAINED,
)
_DIED = "the game crashed on the GPU. Choose it to try again"


class Display:
    def __init__(self, size: Pixel | None, renderer: RendererName = "software") -> None:
        """The `size` is in points. Without one, the window takes most of its monitor."""
        self.is_minimised = False
        self.refusal = ""
        """This is why software draws although the GPU was wanted, in words to follow a colon."""
        self._asked: RendererName | None = renderer
        self._fills = False
        self._trial_frames = 0
        """The driver is on trial until so many more frames have been shown."""
        self._has_died = gpu_has_died()
        try:
            _start_video()
            monitors = _monitors()
            self._monitor = _under_pointer(monitors)
            size = size or first_window_size(_room(monitors, self._monitor))
            self._place = size, _centred_on(self._monitor)
            """This is the window's size and position while it does not fill the monitor."""
            self._open(renderer)
        except pygame.error as error:
            raise InputError(f"cannot open a window: {error}") from error
        self._rates = pygame.display.get_desktop_refresh_rates()

    @property
    def window(self) -> pygame.Window:
        return self.outlet.window

    @property
    def density(self) -> float:
        """Give the pixels in a point. The figure is rounded, so that it stays the same while the
        window is resized."""
        return round(self._stretch() * 20) / 20

    @property
    def refresh_rate(self) -> int:
        """The rate of the window's monitor, or 0 if the desktop does not tell."""
        return self._rates[self._monitor] if self._monitor < len(self._rates) else 0

    def use(self, renderer: RendererName) -> None:
        """A change of back end replaces the window, which cannot gain or lose OpenGL."""
        if renderer == self._asked:
            return
        self._asked, gpu = renderer, self.outlet.gpu
        on_gpu = renderer == "gpu" or (renderer == "auto" and (not gpu or gpu.device.is_hardware))
        if on_gpu != bool(gpu) and not is_unseen():
            self._reopen(renderer)
        elif not on_gpu:
            self.refusal = ""

    def forgive(self) -> None:
        """Let the next `use` try the GPU, whatever has happened on it before."""
        if self._has_died:
            record_gpu(None)
        self._has_died, self._asked = False, None

    def begin_frame(self) -> Window:
        """Give what the next frame is drawn in."""
        if (gpu := self.outlet.gpu) and (fault := gpu.device.fault):
            self._reopen("software")
            self.refusal = f"the GPU failed with {fault}"
        frame = self.outlet.begin_frame()
        frame.is_seen = not self.is_minimised
        return frame

    def show(self, frame: Window, in_step: bool) -> None:
        if frame.is_seen:
            self.outlet.show(frame, in_step)
            if self._trial_frames == 1:
                record_gpu(Stage.DRAWING)
            self._trial_frames = max(self._trial_frames - 1, 0)

    def events(self) -> Iterator[pygame.Event]:
        """Give what has happened since the last call, with the mouse's places in pixels."""
        for event in pygame.event.get():
            if event.type in MOUSE_EVENTS:
                event.pos = tuple(math.floor(at * self._stretch()) for at in event.pos)
            elif event.type == pygame.WINDOWDISPLAYCHANGED:
                self._monitor = event.display_index
                self._rates = pygame.display.get_desktop_refresh_rates()
            elif event.type in (*_GONE, *_BACK) and event.window is self.window:
                self.is_minimised = event.type in _GONE
            yield event

    def fill_monitor(self, fills: bool) -> None:
        self._note_place()
        self._fills = fills
        if fills:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def close(self) -> None:
        self._close_outlet()
        pygame.display.quit()

    @property
    def _flags(self) -> dict[str, Any]:
        return {"resizable": True, "allow_high_dpi": True, "fullscreen_desktop": self._fills}

    def _open(self, renderer: RendererName) -> None:
        self.refusal, self.is_minimised = "", False
        gpu_outlet = None if renderer == "software" or is_unseen() else self._try_gpu(renderer)
        self.outlet = gpu_outlet or Outlet(pygame.Window(_TITLE, *self._place, **self._flags))
        self.outlet.pixels()  # A desktop that cannot show frames says so now.
        # On macOS this replaces the app's icon in the Dock, which is far larger than a title bar's.
        self.window.set_icon(icon("logo", 512 if sys.platform == "darwin" else 64))
        self.window.show()

    def _try_gpu(self, renderer: RendererName) -> GpuOutlet | None:
        if self._has_died:
            self.refusal = _DIED
            return None
        # pygame converts images to the format of the first window's surface, and needs to have one.
        (plain := pygame.Window(size=(1, 1), hidden=True)).get_surface()
        plain.destroy()
        record_gpu(Stage.TRYING)
        try:
            opened = open_window(renderer == "auto", _TITLE, *self._place, **self._flags)
        except NoGpuError as error:
            record_gpu(None)
            self.refusal = str(error)
            return None
        self._trial_frames = _TRIAL_FRAMES
        return GpuOutlet(*opened)

    def _reopen(self, renderer: RendererName) -> None:
        """The old window goes first, since its end would leave no OpenGL context current."""
        self._note_place()
        self._close_outlet()
        self._open(renderer)
        if not self._fills:
            # X11 puts a new window's frame, and not its inside, where it is told.
            self.window.position = self._place[1]

    def _close_outlet(self) -> None:
        self.outlet.close()
        if isinstance(self.outlet, GpuOutlet):
            self._trial_frames = 0
            record_gpu(None)

    def _note_place(self) -> None:
        if not self._fills:
            self._place = self.window.size, self.window.position

    def _stretch(self) -> float:
        return self.outlet.pixels()[0] / self.window.size[0]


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
        # Passing software's frames through OpenGL only adds a slow copy.
        # Wayland and macOS have no other way to show them, and on Windows SDL knows better itself.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _centred_on(monitor: int) -> Pixel:
    return pygame.WINDOWPOS_CENTERED | monitor, pygame.WINDOWPOS_CENTERED | monitor


def _monitors() -> list[pygame.Rect]:
    """Find where each monitor lies, in points. pygame tells that only through where windows go."""
    bounds = []
    for monitor in range(pygame.display.get_num_displays()):
        left, top = _place_of_probe(monitor, fills=True)
        x, y = _place_of_probe(monitor, fills=False)
        bounds.append(pygame.Rect(left, top, 2 * (x - left) + _PROBE, 2 * (y - top) + _PROBE))
    return bounds


def _place_of_probe(monitor: int, fills: bool) -> Pixel:
    """Its size would tell nothing, since on X11 and Windows a hidden window does not grow."""
    place = (_PROBE, _PROBE), _centred_on(monitor)
    probe = pygame.Window(_TITLE, *place, hidden=True, borderless=True, fullscreen_desktop=fills)
    position = probe.position
    probe.destroy()
    return position


def _under_pointer(monitors: Sequence[pygame.Rect]) -> int:
    return max(pygame.Rect(pygame.mouse.get_pos(desktop=True), (1, 1)).collidelist(monitors), 0)


def _room(monitors: Sequence[pygame.Rect], chosen: int) -> Pixel:
    """Wayland tells nobody where it will put a window, so there it must fit every monitor."""
    possible = monitors if pygame.display.get_driver() == "wayland" else [monitors[chosen]]
    return min(monitor.width for monitor in possible), min(monitor.height for monitor in possible)
