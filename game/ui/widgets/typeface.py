"""Lets pygame_gui's line editor take and show every script that the panels can."""

from importlib.resources import files

import pygame
from pygame_gui.core.gui_font_pygame import GUIFontPygame

from game.render.art.lettering import is_letter, lettering


class EveryScript(GUIFontPygame):
    def __init__(self, size: int) -> None:
        super().__init__(str(files("pygame_gui.data") / "NotoSans-Regular.ttf"), size)
        self._lettering = lettering("Regular", size)
        self._ascent = super().get_rect(" ").top

    def get_rect(self, text: str) -> pygame.Rect:
        return pygame.Rect((0, self._ascent), self._lettering.size(text)) if text else pygame.Rect()

    def get_metrics(self, text: str) -> list[tuple[int, ...] | None]:
        """The editor asks only to refuse the characters that have none."""
        return [(0, 0, 0, 0, 0) if is_letter(character) else None for character in text]

    def render_premul_to(
        self,
        text: str,
        text_colour: pygame.Color,
        surf_size: tuple[int, int],
        surf_position: tuple[int, int],
    ) -> pygame.Surface:
        surface = pygame.Surface(surf_size, pygame.SRCALPHA)
        corner = surf_position[0], surf_position[1] - self._ascent
        surface.blit(self._lettering.render(text, text_colour), corner)
        return surface.premul_alpha() if all(surf_size) else surface
