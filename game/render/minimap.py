"""The minimap's picture: the far view, small and without a grid."""

import numpy as np
import pygame

from game.catalog.kind import FLOORS
from game.kernels import Ints
from game.render.scene.ground import FAMILY_INK, PALETTE, Inks
from game.render.scene.land import Land
from game.render.view.camera import Camera
from game.render.view.detail import step_at, still_area
from game.render.view.projection import Projection
from game.sim.snapshot import AreaSnapshot, Detail, View
from game.world.area import Area
from game.world.terrain import Terrain


class Minimap:
    """The caller keeps a `Camera` for the minimap, which also turns clicks on it into tiles."""

    def __init__(self, terrain: Terrain | None) -> None:
        self._land = Land(terrain) if terrain else None

    def view(self, camera: Camera) -> View:
        """The view whose `AreaSnapshot` the minimap needs. Gather that with `Runner.ask`."""
        step = step_at(camera.zoom, 1)
        area = still_area(Area(0, 0, 0, 0), camera.area(), step)
        return View(area, area, range(FLOORS), Detail.FAR, step)

    def image(self, camera: Camera, still: AreaSnapshot | None) -> pygame.Surface:
        """The `AreaSnapshot` may be an older one, of any area and step."""
        projection = Projection.of(camera).snapped()
        columns, rows = projection.columns(), projection.rows()
        inks = np.zeros((len(rows), len(columns)), np.uint8)
        if self._land:
            land = self._land.tilemap(projection.area(), step_at(camera.zoom, 1))
            inks = _sample(*land, columns, rows)
        if still and still.presence is not None:
            families = _sample(still.presence, still.area, still.step, columns, rows)
            inks = np.where(families, families + (FAMILY_INK - 1), inks)
        return pygame.image.frombytes((PALETTE[inks] | 0xFF000000).tobytes(), camera.size, "BGRA")


def _sample(cells: Inks, area: Area, step: int, columns: Ints, rows: Ints) -> Inks:
    """The cell under each pixel, or 0 outside the area."""
    padded = np.pad(cells, 1).take((rows - area.top) // step + 1, 0, mode="clip")
    return padded.take((columns - area.left) // step + 1, 1, mode="clip")
