"""Draws one feature's tags on a clear picture."""

from dataclasses import replace

import pygame

from game.render.software.back_end import SoftwareWindow
from game.ui.framework.tags import Tags


def drawn_alone(player, feature):
    blank = pygame.Surface(player.app.window.size, pygame.SRCALPHA)
    frame = replace(player.screen._frame, tags=Tags())
    feature.draw(SoftwareWindow(blank), frame)
    frame.tags.draw_offered(SoftwareWindow(blank))
    return blank
