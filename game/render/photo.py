"""One finished picture, made on the spot: for shots, thumbnails and tests."""

import io

import pygame

from game.render.camera import Camera
from game.render.renderer import Options, Renderer
from game.sim.gather import Gatherer
from game.sim.simulation import Simulation


def photograph(simulation: Simulation, camera: Camera) -> pygame.Surface:
    """It needs no display. If a `Runner` has the simulation, call this inside `Runner.ask`."""
    renderer = Renderer(simulation.world.terrain, Options(overdraw_cache=False))
    snapshot = Gatherer(simulation).gather(renderer.view(camera))
    surface = pygame.Surface(camera.size, 0, 32)
    renderer.draw(surface, camera, snapshot, finish=True)
    return surface


def png_of(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "png")
    return file.getvalue()
