"""Draws the interface's strokes on a surface."""

from itertools import product

import pygame

from game.render.target.window import Mix, Stroke

_FLAGS = {Mix.OVER: 0, Mix.ADD: pygame.BLEND_RGB_ADD, Mix.MULTIPLY: pygame.BLEND_RGB_MULT}


def draw_stroke(surface: pygame.Surface, stroke: Stroke) -> None:
    source, box, shown, mix = stroke
    if isinstance(source, tuple) and (mix != Mix.OVER or source[3] == 255):
        surface.fill(source, shown, _FLAGS[mix])
    elif isinstance(source, tuple):
        veil = pygame.Surface(shown[2:], 0, 32)
        veil.fill(source)
        veil.set_alpha(source[3])
        surface.blit(veil, shown)
    else:
        surface.set_clip(shown)
        if source.size == box[2:]:
            surface.blit(source, box)
        else:
            _draw_stretched(surface, source, pygame.Rect(box))
        surface.set_clip(None)


def _draw_stretched(surface: pygame.Surface, image: pygame.Surface, box: pygame.Rect) -> None:
    """The image is cut into nine parts. A clear one, as in an outline's middle, costs nothing."""
    for (x, width, left, wide), (y, height, top, tall) in product(
        _thirds(image.width, box.left, box.width), _thirds(image.height, box.top, box.height)
    ):
        part, place = image.subsurface(x, y, width, height), pygame.Rect(left, top, wide, tall)
        # Only what shows is enlarged, since a box may reach far beyond the window.
        shown = place.clip(surface.get_clip())
        if shown and part.get_bounding_rect():
            size = shown.width if width == 1 else wide, shown.height if height == 1 else tall
            corner = shown.left if width == 1 else left, shown.top if height == 1 else top
            surface.blit(pygame.transform.scale(part, size), corner)


def _thirds(length: int, start: int, room: int) -> list[tuple[int, int, int, int]]:
    """Each part's start and length in the image, and then in the box."""
    first, last = length // 2, (length - 1) // 2
    middle = first, 1, start + first, room - first - last
    return [(0, first, start, first), middle, (first + 1, last, start + room - last, last)]
