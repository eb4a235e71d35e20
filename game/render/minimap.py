"""The minimap's picture: the far view, small, and without a grid, names or trains."""

from dataclasses import replace

import pygame

from game.render.renderer import Renderer, RenderOptions
from game.render.view.camera import Camera
from game.sim.query.map_survey import MapSurvey
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

CLOSEST_BELOW = 1 / 4
"""A map of the mine has no closer zoom, so that it shows several seams."""


class Minimap:
    """The caller keeps a `Camera` for the minimap, which also turns clicks on it into tiles."""

    def __init__(self, terrain: Terrain | None) -> None:
        options = RenderOptions(overdraw_cache=False, parallel=False, is_plain=True)
        self._renderer = Renderer(terrain, options)

    def survey(self, camera: Camera) -> MapSurvey:
        return MapSurvey(self._renderer.view(camera))

    def image(self, camera: Camera, surveyed: Snapshot) -> pygame.Surface:
        """Any thread may draw it, while the simulation goes on."""
        surface = pygame.Surface(camera.size, 0, 32)
        # Nothing may differ between two pictures of the same factory, or the map would flicker.
        still = replace(surveyed, time=0.0, trunk_travel=0.0, trains=surveyed.trains[:0])
        self._renderer.draw(surface, camera, still, finish=True)
        return surface
