"""Behind the main menu, the showcase factory runs while the view drifts over it."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pygame
from msgspec.structs import replace

from game.errors import InputError
from game.render.art.files import GROUND
from game.render.renderer import Renderer
from game.render.software.back_end import SoftwareWindow
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.storage.saves.read_write import read_save
from game.storage.settings import Settings
from game.ui.widgets.panel import Pixel
from game.ui.widgets.theme import rgb

TILES_DOWN = 19
LAP_SECONDS = 150
SWAY = (0.8, 0.4)
"""The view sways this far across and down, in standard deviations of the buildings' places."""
FADE_SECONDS = 0.8


class Backdrop:
    """The factory is read on a thread of its own once it `may_load`, and then fades in."""

    def __init__(
        self,
        path: Path,
        size: Pixel,
        settings: Settings,
        shade: int,
        may_load: Callable[[], bool] = lambda: True,
    ) -> None:
        self._load, self._may_load = partial(_load, path, size, settings, shade), may_load
        self._loading: Future[_Factory | None] | None = None
        self._age = 0.0
        self._start_if_due()

    @property
    def factory(self) -> "_Factory | None":
        return self._loading.result() if self._loading and self._loading.done() else None

    def draw(self, window: Window, settings: Settings, seconds: float, shade: int) -> None:
        """The leftmost `shade` pixels are darkened, for the menu to stand on."""
        self._start_if_due()
        if not self.factory:
            window.fill(GROUND)
        else:
            self.factory.draw(window, settings, self._age, shade)
            self._age += seconds
            if self._age < FADE_SECONDS:
                window.fill((*GROUND, round(255 * (1 - self._age / FADE_SECONDS))))
        window.blit(_shade(shade, window.height))

    def close(self) -> None:
        if self._loading:
            self._loading.add_done_callback(_stop)

    def _start_if_due(self) -> None:
        if not self._loading and self._may_load():
            loader = ThreadPoolExecutor(1, "backdrop")
            self._loading = loader.submit(self._load)
            loader.shutdown(wait=False)


class _Factory:
    def __init__(self, simulation: Simulation, floor: int) -> None:
        self.camera = Camera((1, 1), floor=floor)
        rows = simulation.world.layout().rows
        places = np.stack([rows["x"], rows["y"]])
        self._centre, self._spread = places.mean(axis=1), places.std(axis=1)
        self._renderer = Renderer(simulation.world.terrain)
        self.runner = Runner(simulation)
        self.runner.start()

    def draw(
        self,
        window: Window,
        settings: Settings,
        age: float,
        shade: int,
        first: bool = False,
    ) -> None:
        camera, options = self.camera, self._renderer.options
        options.scale, options.parallel = settings.render_scale, settings.parallel_rendering
        zoom, angle = max(window.height // TILES_DOWN, 16), math.tau * age / LAP_SECONDS
        camera.resize(window.size)
        x, y = self._centre + self._spread * np.sin([angle, 2 * angle]) * SWAY
        camera.jump_to(x - shade / 3 / zoom, y, zoom)
        snapshot = self.runner.exchange(self._renderer.view(camera), wait=first)
        self._renderer.draw(window, camera, snapshot, finish=first)


def _load(path: Path, size: Pixel, settings: Settings, shade: int) -> _Factory | None:
    """The backdrop is only decoration. The list of examples says what is wrong with a damaged
    one."""
    try:
        save = read_save(path)
        simulation = Simulation.restore(save.state, threads=1)
    except InputError:
        return None
    factory = _Factory(simulation, max(save.camera.floor, 0) if save.camera else 0)
    # A frame that nobody sees makes the sprites, which would otherwise appear one by one.
    # The game may be quitting by now, and then the drawing threads take no work.
    alone = replace(settings, parallel_rendering=False)
    factory.draw(SoftwareWindow.unseen(size), alone, 0, shade, first=True)
    return factory


def _stop(loading: Future[_Factory | None]) -> None:
    if factory := loading.result():
        factory.runner.stop()


@lru_cache(maxsize=1)
def _shade(width: int, height: int) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA)
    image.fill(rgb("well"))
    fading = np.linspace(2.6, 0, width).clip(0, 1)
    pygame.surfarray.pixels_alpha(image)[:] = (244 * fading**2 * (3 - 2 * fading))[:, None]
    return image
