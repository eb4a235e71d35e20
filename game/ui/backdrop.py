"""Behind the main menu, two belts carry shapes over the ground."""

import math

import pygame

from game.render.art import GRID, GROUND, read_svg
from game.render.icons import shape_icon
from game.render.pictures import load_svg
from game.shapes.codes import parse_shape
from game.ui.theme import Theme

TILE = 104
"""In design units."""
SPEED = 0.4
"""In tiles a second."""
CODES = (
    "CuCuCuCu", "RrRrRrRr", "SySySySy", "CbCbCbCb:CwCwCwCw", "WgWgWgWg", "RuRu----",
    "CrRyCbRg", "RmRmRmRm:CcCcCcCc", "Sc--Sc--", "WbWbWbWb:SySySySy:CrCrCrCr", "CgCgRuRu",
)  # fmt: skip
_SHAPES = [parse_shape(code) for code in CODES]


class Backdrop:
    def __init__(self) -> None:
        self._travel = 0.0
        self._tile = 0
        self._belts: dict[int, list[pygame.Surface]] = {}

    def draw(self, window: pygame.Surface, theme: Theme, seconds: float) -> None:
        tile, (x, y) = theme.px(TILE), window.get_rect().center
        if tile != self._tile:
            self._tile = tile
            art = [load_svg(read_svg(name), (tile, tile)) for name in ("belt", "tread")]
            self._belts = {
                way: [pygame.transform.rotate(image, -90 * way) for image in art] for way in (1, -1)
            }
        self._travel += seconds * SPEED
        window.fill(GROUND)
        for left in range(x % tile, window.width, tile):
            window.fill(GRID, (left, 0, theme.px(1.5), window.height))
        for top in range(y % tile, window.height, tile):
            window.fill(GRID, (0, top, window.width, theme.px(1.5)))
        for way in (1, -1):
            self._draw_belt(window, x + way * tile * 7 // 2, way)

    def _draw_belt(self, window: pygame.Surface, x: int, way: int) -> None:
        """It runs down the window if `way` is 1, and up if it is -1."""
        (track, tread), tile = self._belts[way], self._tile
        for top in range(0, window.height, tile):
            window.blit(track, (x - tile // 2, top))
        moved = way * self._travel * 2
        for slot in range(-1, 2 * window.height // tile + 2):
            centre, number = (x, (slot + moved % 1) * tile / 2), slot - math.floor(moved)
            image = tread
            if number % 2:
                image = shape_icon(_SHAPES[(number // 2 + 3 * way) % len(_SHAPES)], tile * 9 // 16)
            window.blit(image, image.get_rect(center=centre))
