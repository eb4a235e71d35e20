"""Draws the interface's strokes on a surface."""

import pygame

from game.render.target.window import Mix, Outline, Stroke

_FLAGS = {Mix.OVER: 0, Mix.ADD: pygame.BLEND_RGB_ADD, Mix.MULTIPLY: pygame.BLEND_RGB_MULT}


def draw_stroke(surface: pygame.Surface, stroke: Stroke) -> None:
    source, box, shown, mix = stroke
    surface.set_clip(shown)
    if isinstance(source, pygame.Surface):
        surface.blit(source, box)
    elif isinstance(source, Outline):
        pygame.draw.rect(surface, source.colour, box, source.width, source.radius)
    elif mix != Mix.OVER or source[3] == 255:
        surface.fill(source, shown, _FLAGS[mix])
    else:
        veil = pygame.Surface(shown[2:], 0, 32)
        veil.fill(source)
        veil.set_alpha(source[3])
        surface.blit(veil, shown)
    surface.set_clip(None)
