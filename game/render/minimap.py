"""The minimap's picture: the far view, small and without a grid."""

import math

import numpy as np
import pygame

from game.catalog.kind import BLOCK, MINE, STEPS
from game.catalog.tables import CONNECTORS, TRAITS
from game.kernels import Ints, Records
from game.render.art.pictures import Pixels
from game.render.pixels.vectors import ONE
from game.render.scene.buildings import each_of, within
from game.render.scene.ground import FAMILY_INK, PALETTE, TRUNK_INK, Inks
from game.render.scene.land import Land
from game.render.scene.underground import rock_of
from game.render.software.rock import RockPainter
from game.render.view.camera import Camera
from game.render.view.detail import step_at, still_area
from game.render.view.projection import Projection
from game.sim.snapshot import AreaSnapshot, Detail, View
from game.world.area import Area
from game.world.blocks import levels_beside
from game.world.terrain import Terrain

CLOSEST_BELOW = 1 / 4
"""A map of the mine has no closer zoom, so that it shows several seams."""
_TRUNK_TILES = 7


class Minimap:
    """The caller keeps a `Camera` for the minimap, which also turns clicks on it into tiles."""

    def __init__(self, terrain: Terrain | None) -> None:
        self._land = Land(terrain) if terrain else None

    def view(self, camera: Camera) -> View:
        """The view whose `AreaSnapshot` the minimap needs. Gather that with `Runner.ask`."""
        step = step_at(camera.zoom, 1)
        area = still_area(Area(0, 0, 0, 0), camera.area(), step)
        return View(area, area, levels_beside(camera.floor), Detail.FAR, step)

    def image(self, camera: Camera, still: AreaSnapshot | None) -> pygame.Surface:
        """The `AreaSnapshot` may be an older one, of any area and step."""
        projection = Projection.of(camera).snapped()
        columns, rows = projection.columns(), projection.rows()
        inks = np.zeros((len(rows), len(columns)), np.uint8)
        if self._land and camera.floor != MINE:
            land = self._land.tilemap(projection.area(), step_at(camera.zoom, 1))
            inks = _sample(*land, columns, rows)
        if still and still.presence is not None:
            families = _sample(still.presence, still.area, still.step, columns, rows)
            inks = np.where(families, families + (FAMILY_INK - 1), inks)
        if still and len(still.blocks):
            _draw_trunks(inks, still.blocks.rows, projection)
        pixels = PALETTE[inks]
        if camera.floor == MINE:
            pixels = np.where(inks, pixels, self._rock(projection))
        return pygame.image.frombytes((pixels | 0xFF000000).tobytes(), camera.size, "BGRA")

    def _rock(self, projection: Projection) -> Pixels:
        seed = self._land.terrain.seed if self._land else None
        pixels, pitch, _, _, x, y = RockPainter().paint(projection, rock_of(seed, projection, 0))
        return pixels.reshape(-1, pitch)[y:, x:][: projection.height, : projection.width]


def _sample(cells: Inks, area: Area, step: int, columns: Ints, rows: Ints) -> Inks:
    """The cell under each pixel, or 0 outside the area."""
    padded = np.pad(cells, 1).take((rows - area.top) // step + 1, 0, mode="clip")
    return padded.take((columns - area.left) // step + 1, 1, mode="clip")


def _draw_trunks(inks: Inks, rows: Records, projection: Projection) -> None:
    """Each arm is a row of points from the middle of its block, which are then thickened."""
    owners, places = each_of(rows["kind"], "first_arm", "arms")
    rows, size = rows[owners], projection.tile_size
    steps = np.array(STEPS)[CONNECTORS[places, rows["rotation"]]["side"]]
    width = max(round(_TRUNK_TILES * size), 1)
    along = np.linspace(0, BLOCK / 2 * size - width // 2, math.ceil(BLOCK / 2 * size / width) + 1)
    points = np.zeros(np.add(inks.shape, 2 * width), np.uint8)
    xs, ys = (
        ((rows[axis] // BLOCK * BLOCK + np.int64(BLOCK // 2)) * projection.zoom + offset)[:, None]
        // ONE
        + np.rint(step[:, None] * along).astype(np.int64)
        for axis, offset, step in zip("xy", projection[1:3], steps.T, strict=True)
    )
    seen = within(Area(0, 0, projection.width, projection.height).grown(width), xs, ys)
    points[ys[seen] + width, xs[seen] + width] = (
        TRUNK_INK + TRAITS["is_wet"][rows["kind"]][seen.nonzero()[0]]
    )
    for axis in (0, 1):
        shifts = range(-(width // 2), width - width // 2)
        points = np.max([np.roll(points, by, axis) for by in shifts], 0)
    np.maximum(inks, points[width:-width, width:-width], out=inks)
