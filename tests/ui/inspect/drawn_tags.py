"""Draws one feature's tags on a clear picture."""

from dataclasses import replace

import pygame

from game.ui.framework.tags import Tags


def drawn_alone(player, feature):
    blank = pygame.Surface(player.app.window.size, pygame.SRCALPHA)
    frame = replace(player.screen._frame, tags=Tags())
    feature.draw(blank, frame)
    frame.tags.draw_offered(blank)
    return blank
