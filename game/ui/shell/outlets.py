"""The ways by which a frame reaches the desktop's window: one for each back end."""

from typing import TYPE_CHECKING

import pygame

from game.render.software.back_end import SoftwareWindow
from game.render.target.window import Window
from game.ui.shell import opengl
from game.ui.widgets.panel import Pixel

if TYPE_CHECKING:
    from game.render.gpu.back_end import Gpu


class Outlet:
    """This one shows what software has drawn."""

    gpu: "Gpu | None" = None

    def __init__(self, window: pygame.Window) -> None:
        self.window = window

    def pixels(self) -> Pixel:
        return self.window.get_surface().size

    def begin_frame(self) -> Window:
        surface = self.window.get_surface()
        # On macOS it has an alpha channel, which the renderer does not fill and blits must ignore.
        surface.set_alpha(None)
        return SoftwareWindow(surface)

    def show(self, frame: Window, in_step: bool) -> None:
        """A frame that is `in_step` waits for the monitor, if the outlet can tell when that is."""
        self.window.flip()

    def close(self) -> None:
        self.window.destroy()


class GpuOutlet(Outlet):
    gpu: "Gpu"

    def __init__(self, window: pygame.Window, gpu: "Gpu") -> None:
        super().__init__(window)
        self.gpu = gpu
        self._in_step: bool | None = None

    def pixels(self) -> Pixel:
        return opengl.drawable_size()

    def begin_frame(self) -> Window:
        return self.gpu.desktop_window(self.pixels())

    def show(self, frame: Window, in_step: bool) -> None:
        if in_step != self._in_step:
            opengl.wait_for_monitor(in_step)
            self._in_step = in_step
        frame.finish()
        self.window.flip()

    def close(self) -> None:
        self.gpu.device.close()
        super().close()


class UnseenGpuOutlet(Outlet):
    """It draws on a GPU that it is lent, and shows nothing, for benchmarks and tests."""

    gpu: "Gpu"

    def __init__(self, window: pygame.Window, gpu: "Gpu") -> None:
        super().__init__(window)
        self.gpu = gpu

    def begin_frame(self) -> Window:
        return self.gpu.unseen_window(self.pixels())

    def show(self, frame: Window, in_step: bool) -> None:
        frame.finish()
        self.gpu.device.context.finish()
