"""Buildings and shapes as surfaces, for panels. They are shared: do not draw on them."""

from functools import cache, lru_cache

import numpy as np
import pygame

from game.catalog.kinds import KINDS, NUMBER, following_packs
from game.catalog.tables import EXTENTS
from game.render.art import patterns
from game.render.art.atlas import Atlas
from game.render.art.files import art_names, read_svg
from game.render.art.panes import FILLS
from game.render.art.pictures import load_svg
from game.render.art.shape_art import ICON_UNITS, shape_image
from game.render.art.sprites import NO_SPRITE, all_sprites
from game.render.pixels.vectors import ONE
from game.render.scene.signals import look_of
from game.shapes.colours import parse_colour
from game.shapes.signals import NULL, Signal, parse_signal
from game.shapes.value import Shape

_SAMPLE = parse_colour("m")
_LIT = parse_signal("1")


@lru_cache(maxsize=512)
def kind_icon(name: str, size: int, rotation: int = 0, signal: Signal = _LIT) -> pygame.Surface:
    """A kind of building at rest, as large as fits a square. An empty pipe is hard to make out,
    so what can hold paint is full, and wires carry a signal. A station has an icon of its own."""
    if (own := f"{name}.icon") in art_names():
        return load_svg(read_svg(own), (size, size))
    sprites, kind = all_sprites(), NUMBER[name]
    if KINDS[kind].fills_block:
        icon = load_svg(read_svg(KINDS[kind].art), (size, size))
        icon = pygame.transform.flip(icon, False, KINDS[kind].mirrored)
        return pygame.transform.rotate(icon, -90 * rotation)
    left, top, right, bottom = EXTENTS[kind, 0].tolist()
    atlas = _atlas()
    atlas.set_zoom(max(size // max(right - left, bottom - top), 1) * ONE)
    panes = sprites.panes[kind, rotation % 4]
    paint = panes[panes != NO_SPRITE] + (_SAMPLE + 1) * FILLS - 1
    layers = [sprites.whole[kind, rotation % 4], *paint]
    if len(paint) and sprites.parts[kind, 0] != NO_SPRITE:
        layers.append(sprites.parts[kind, rotation % 4])
    cores = sprites.signals.cores[kind, rotation % 4]["sprite"]
    if (right - left, bottom - top) == (1, 1) and signal != NULL:
        layers += (cores[cores != 0] + look_of(*signal)).tolist()
    wanted = np.array(layers, np.int32)
    atlas.supply(wanted)
    for _ in atlas.sharpen():
        pass
    atlas.supply(wanted)
    left, top, right, bottom = EXTENTS[kind, rotation % 4].astype(int) * atlas.zoom // ONE
    x, y = (size - right + left) // 2, (size - bottom + top) // 2
    icon = pygame.Surface((size, size), pygame.SRCALPHA)
    for cell in atlas.cells[wanted]:
        icon.blit(atlas.surface(cell), (x + cell["left"], y + cell["top"]))
    return icon


@cache
def _atlas() -> Atlas:
    """One for all icons, since setting up its tables takes most of a frame."""
    return Atlas(all_sprites(), capacity=1 << 18)


def shape_icon(shape: Shape, size: int) -> pygame.Surface:
    return _shape_icon(shape, size, ICON_UNITS, patterns.shown)


_shape_icon = lru_cache(maxsize=512)(shape_image)


@following_packs
def _forget_icons() -> None:
    kind_icon.cache_clear()
    _atlas.cache_clear()
