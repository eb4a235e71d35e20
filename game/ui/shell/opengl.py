"""A desktop window that OpenGL draws in, and the calls to SDL that pygame lacks for one."""

import ctypes
import sys
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Any

import pygame

from game.render.gpu.opening import Loader, NoGpuError, open_gpu
from game.ui.widgets.panel import Pixel

if TYPE_CHECKING:
    from game.render.gpu.back_end import Gpu

_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    # Without these two, macOS gives OpenGL 2.1.
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
    # SDL would settle for fewer bits than these.
    pygame.GL_RED_SIZE: 8,
    pygame.GL_GREEN_SIZE: 8,
    pygame.GL_BLUE_SIZE: 8,
    pygame.GL_DEPTH_SIZE: 16,
}
_USUAL = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 2,
    pygame.GL_CONTEXT_MINOR_VERSION: 1,
    pygame.GL_CONTEXT_PROFILE_MASK: 0,
    pygame.GL_CONTEXT_FLAGS: 0,
}
"""SDL may show software's frames through a context of its own, which must be an old one."""


def open_window(needs_hardware: bool, *place: Any, **flags: Any) -> tuple[pygame.Window, "Gpu"]:
    """The window is hidden. Its arguments are pygame's."""
    with ExitStack() as afterwards, ExitStack() as on_refusal:
        afterwards.callback(_ask_for, _USUAL)
        try:
            address_of = _sdl().SDL_GL_GetProcAddress
            _ask_for(_ATTRIBUTES)
            window = pygame.Window(*place, opengl=True, hidden=True, **flags)
        except (pygame.error, OSError, AttributeError) as error:
            raise NoGpuError("there is no OpenGL 3.3") from error
        on_refusal.callback(window.destroy)
        gpu = open_gpu(needs_hardware, Loader(lambda name: address_of(name.encode()) or 0))
        on_refusal.pop_all()
        return window, gpu


def drawable_size() -> Pixel:
    """The pixels of the window that OpenGL draws in. pygame tells only its points."""
    sdl, width, height = _sdl(), ctypes.c_int(), ctypes.c_int()
    window = ctypes.c_void_p(sdl.SDL_GL_GetCurrentWindow())
    sdl.SDL_GL_GetDrawableSize(window, ctypes.byref(width), ctypes.byref(height))
    return max(width.value, 1), max(height.value, 1)


def wait_for_monitor(waits: bool) -> None:
    """Whether each frame waits for the monitor's next refresh, so that none is torn."""
    _sdl().SDL_GL_SetSwapInterval(int(waits))


def _ask_for(attributes: dict[int, int]) -> None:
    for attribute, value in attributes.items():
        pygame.display.gl_set_attribute(attribute, value)


@cache
def _sdl() -> ctypes.CDLL:
    """This is the copy that pygame has loaded.

    Windows finds a loaded library by its name. Elsewhere, a look-up in one of pygame's modules goes
    on into the libraries that it links.
    """
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.window.__file__)
    sdl.SDL_GL_GetProcAddress.restype = sdl.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
    sdl.SDL_GL_GetDrawableSize.restype = None
    return sdl
