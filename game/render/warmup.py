"""The work that comes before the first frame, in steps that a progress bar can count."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pygame

from game.catalog.kind import MINE
from game.render.art.map_tiles import LARGEST, SMALLEST, inks_at, tiles_at, tiles_between
from game.render.art.sprites import all_sprites
from game.render.gpu.batches import Batcher
from game.render.renderer import Renderer
from game.render.scene.draw_list import DrawList
from game.render.scene.machines import add_machines
from game.render.scene.signals import look_of
from game.render.scene.work import add_work
from game.render.view.camera import Camera
from game.render.view.detail import MIDDLE_FROM, NEAR_FROM
from game.shapes.codes import parse_shape
from game.shapes.value import SHAPE
from game.sim.snapshot import (
    CARRIED,
    ITEM,
    MOST_ARMS,
    PAINT,
    SAMPLES,
    SIGNAL,
    AreaSnapshot,
    Snapshot,
    Traffic,
)
from game.world.blocks import in_block
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.terrain import Terrain


def _draw_art() -> None:
    all_sprites()
    for size in range(SMALLEST, LARGEST + 1):
        tiles_at(size)
        inks_at(size)
    tiles_between(SMALLEST, 1)


def _draw_a_frame() -> None:
    """A belt with an item on it, and its badge."""
    camera, renderer = Camera((64, 64), zoom=MIDDLE_FROM), Renderer(Terrain(0))
    view = renderer.view(camera)
    still = AreaSnapshot(view.still_area, view.floors, 0, Layout.of([Building("belt", 0, 0)]))
    items = np.array([(*parse_shape("CuCuCuCu"), 0, 0, 0, 0, False)], ITEM)
    snapshot = Snapshot(view, still, items=items)
    renderer.draw(pygame.Surface(camera.size), camera, snapshot)
    add_machines(DrawList(), snapshot.machines, view.area, all_sprites(), 0)
    look_of(0, 0)
    Batcher(renderer.atlas).batch(DrawList(), parallel=False)


def _draw_the_works() -> None:
    """Paint, a signal and the shapes that open machines work on."""
    camera, renderer = Camera((64, 64), zoom=MIDDLE_FROM), Renderer(None)
    view = renderer.view(camera)
    still = AreaSnapshot(view.still_area, view.floors, 0, NO_BUILDINGS)
    snapshot = Snapshot(view, still, paint=np.zeros(1, PAINT), signals=np.zeros(1, SIGNAL))
    renderer.draw(pygame.Surface(camera.size), camera, snapshot)
    parts, pool = all_sprites().parts, renderer.atlas.poses
    add_work(DrawList(), snapshot.work, view.area, lambda _: (0, 0), parts, pool, 0)


def _draw_the_land() -> None:
    """Scenery shows only from nearby, and shores only from afar."""
    for zoom in (2 * NEAR_FROM, MIDDLE_FROM / 2):
        camera = Camera((64, 64), zoom=zoom)
        Renderer(Terrain(0)).draw(pygame.Surface(camera.size), camera, None)
    DrawList().add_centred(0, 0, 0, 0)


def _draw_blocks(floor: int = 0) -> None:
    """A fed intake, a plate and a drill, at a zoom that has both cargo and lines."""
    camera, renderer = Camera((64, 64), zoom=MIDDLE_FROM, floor=floor), Renderer(None)
    view = renderer.view(camera)
    blocks = Layout.of(
        [in_block("intake", 0, 0), in_block("module", 0, 0), in_block("drill", 0, 0, MINE)]
    )
    still = AreaSnapshot(
        view.still_area, view.floors, 0, NO_BUILDINGS, blocks=blocks, ends=np.zeros(3, np.uint8)
    )
    each = len(blocks), MOST_ARMS
    traffic = Traffic(
        np.ones(each, np.int8), np.zeros(each, np.int32), np.zeros((1, SAMPLES), SHAPE)
    )
    snapshot = Snapshot(view, still, carried=np.zeros(1, CARRIED), traffic=traffic)
    renderer.draw(pygame.Surface(camera.size), camera, snapshot)


FIRST: tuple[tuple[str, Callable[[], None]], ...] = (
    ("Drawing the machines", _draw_art),
    ("Preparing the view", _draw_a_frame),
    ("Sowing the land", _draw_the_land),
)
LATER: tuple[tuple[str, Callable[[], None]], ...] = (
    ("Paving trunks", _draw_blocks),
    ("Opening the machines", _draw_the_works),
    ("Sinking the mine", partial(_draw_blocks, MINE)),
)
"""A new campaign does not wait for these, so they hold only what is locked at its start."""
