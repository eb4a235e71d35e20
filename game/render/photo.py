"""Draws one finished picture with no window, for shots, thumbnails and tests."""

import io
from collections.abc import Callable

import pygame

from game.render.renderer import Renderer, RenderOptions
from game.render.software.back_end import SoftwareWindow
from game.render.target.back_end import Size
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation

_LARGEST_PICTURE = 2048


def photograph(
    simulation: Simulation,
    camera: Camera,
    window_of: Callable[[Size], Window] = SoftwareWindow.unseen,
) -> pygame.Surface:
    """Draw what a camera sees. If a `Runner` has the simulation, call this in `Runner.ask`."""
    renderer = Renderer(simulation.world.terrain, RenderOptions(overdraw_cache=False))
    snapshot = Gatherer(simulation).gather(renderer.view(camera))
    renderer.draw(window := window_of(camera.size), camera, snapshot, finish=True)
    return window.picture()


def png_of(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "png")
    return file.getvalue()


def picture_in(png: bytes) -> pygame.Surface | None:
    """A few bytes can claim to be an enormous picture, so its header is looked at first."""
    sides = [int.from_bytes(png[at : at + 4]) for at in (16, 20)]
    if not (png.startswith(b"\x89PNG") and all(8 <= side <= _LARGEST_PICTURE for side in sides)):
        return None
    try:
        return pygame.image.load(io.BytesIO(png), "thumbnail.png").convert_alpha()
    except pygame.error:
        return None
