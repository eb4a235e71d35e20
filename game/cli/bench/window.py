"""What the benchmarks of the real game loop share: a window that needs no display."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game.cli.terminal.output import Announce
from game.render.gpu.opening import unseen_gpu
from game.storage.settings import RendererName, Settings

if TYPE_CHECKING:
    from game.ui.shell.app import App

FULL_HD = (1920, 1080)


@contextmanager
def unseen_window(
    size: tuple[int, int],
    settings: Settings,
    announce: Announce,
    renderer: RendererName = "software",
) -> Iterator["App"]:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    from game.ui.shell.app import App
    from game.ui.shell.outlets import UnseenGpuOutlet
    from game.ui.warmup import warm_up

    with (
        unseen_gpu(renderer) as gpu,
        closing(App(size, replace(settings, autosave_minutes=0))) as app,
    ):
        if gpu:
            app.display.outlet = UnseenGpuOutlet(app.display.window, gpu)
        warm_up(lambda progress: announce(progress.doing, progress.share))
        yield app
