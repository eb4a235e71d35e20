"""Buildings and shapes as surfaces, for panels. They are shared: do not draw on them."""

from functools import lru_cache

import numpy as np
import pygame

from game.catalog.kinds import NUMBER
from game.catalog.tables import EXTENTS
from game.render.atlas import Atlas
from game.render.draw_list import NODE
from game.render.pictures import load_svg
from game.render.shape_art import ICON_UNITS, shape_svg
from game.render.sprites import all_sprites
from game.render.vectors import LANES, ONE
from game.shapes.value import Shape


@lru_cache(maxsize=512)
def kind_icon(name: str, size: int, rotation: int = 0) -> pygame.Surface:
    """A kind of building at rest, as large as fits a square."""
    sprites, kind = all_sprites(), NUMBER[name]
    left, top, right, bottom = EXTENTS[kind, 0].tolist()
    atlas = Atlas(sprites, capacity=2 * (size + LANES) ** 2)
    atlas.set_zoom(max(size // max(right - left, bottom - top), 1) * ONE)
    wanted = np.array([(0, 0, sprites.whole[kind, rotation % 4], 0)], NODE)
    atlas.supply(wanted)
    for _ in atlas.sharpen():
        pass
    atlas.supply(wanted)
    left, top, right, bottom = EXTENTS[kind, rotation % 4].astype(int) * atlas.zoom // ONE
    cell = atlas.cells[wanted["sprite"][0]]
    corner = (size - right + left) // 2 + cell["left"], (size - bottom + top) // 2 + cell["top"]
    icon = pygame.Surface((size, size), pygame.SRCALPHA)
    icon.blit(atlas.surface(cell), corner)
    return icon


@lru_cache(maxsize=512)
def shape_icon(shape: Shape, size: int) -> pygame.Surface:
    return load_svg(shape_svg(shape, ICON_UNITS), (size, size))
