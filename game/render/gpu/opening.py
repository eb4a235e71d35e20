"""Opens a GPU, but only one that can be trusted."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

from game.errors import InputError
from game.storage.settings import RendererName

if TYPE_CHECKING:
    from game.render.gpu.back_end import Gpu


class NoGpuError(InputError):
    """It says why, in words that can follow a colon."""


class Loader:
    """This is what moderngl needs to use a context that something else has made and will end."""

    def __init__(self, address_of: Callable[[str], int]) -> None:
        self.load_opengl_function = address_of

    def release(self) -> None:
        pass


def open_gpu(needs_hardware: bool, loader: Loader | None = None) -> "Gpu":
    """Without a loader it makes a context that has no window, and on Linux needs no display."""
    try:
        import moderngl
    except ImportError as error:
        raise NoGpuError("moderngl is not installed") from error
    from game.render.gpu.back_end import Gpu
    from game.render.gpu.device import Device
    from game.render.gpu.trial import draws_right

    windowless = {"standalone": True} | ({"backend": "egl"} if sys.platform == "linux" else {})
    how: dict[str, Any] = {"context": loader} if loader else windowless
    try:
        device = Device(moderngl.create_context(330, **how))
    except Exception as error:  # glcontext raises the bare class
        raise NoGpuError("there is no OpenGL 3.3") from error
    with ExitStack() as on_refusal:
        on_refusal.callback(device.close)
        if needs_hardware and not device.is_hardware:
            raise NoGpuError("OpenGL has no graphics card to run on")
        try:
            is_right = draws_right(gpu := Gpu(device))
        except Exception as error:  # an odd driver can trip moderngl's own code up too
            raise NoGpuError(" ".join(str(error).split())) from None
        if not is_right:
            raise NoGpuError("the GPU drew a test picture wrong")
        on_refusal.pop_all()
    return gpu


@contextmanager
def unseen_gpu(renderer: RendererName) -> Iterator["Gpu | None"]:
    """For a command that has no window. It gives None if software is to draw."""
    try:
        gpu = None if renderer == "software" else open_gpu(renderer == "auto")
    except NoGpuError as error:
        if renderer == "gpu":
            raise InputError(f"--renderer gpu: {error}") from None
        gpu = None
    if not gpu:
        yield None
        return
    with closing(gpu.device):
        yield gpu
        if gpu.device.fault:
            raise InputError(f"the GPU failed: {gpu.device.fault}")
