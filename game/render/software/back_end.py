"""The software back end, and its window, which is a surface."""

import numpy as np
import pygame

from game.render.art.atlas import Atlas
from game.render.scene.draw_list import DrawList
from game.render.scene.ground import Ground
from game.render.software.blitter import NO_CANVAS, Blitter, Canvas
from game.render.software.rock import RockPainter
from game.render.software.strokes import draw_stroke
from game.render.target.back_end import BackEnd, Behind, Size
from game.render.target.window import Stroke, Window

_MASKS = (0xFF0000, 0xFF00, 0xFF)


class SoftwareWindow(Window):
    def __init__(self, surface: pygame.Surface) -> None:
        super().__init__(surface.size)
        self._surface = surface

    @classmethod
    def unseen(cls, size: Size) -> "SoftwareWindow":
        return cls(pygame.Surface(size, 0, 32, (*_MASKS, 0)))

    def back_end(self, atlas: Atlas) -> "SoftwareBackEnd":
        return SoftwareBackEnd(atlas)

    def picture(self) -> pygame.Surface:
        return self._surface

    def _draw(self, stroke: Stroke) -> None:
        if self.is_seen:
            draw_stroke(self._surface, stroke)


class SoftwareBackEnd(BackEnd[SoftwareWindow]):
    def __init__(self, atlas: Atlas) -> None:
        self._blitter = Blitter(atlas)
        self._rock = RockPainter()
        self._cache = NO_CANVAS

    def size_cache(self, size: Size) -> None:
        if (self._cache.width, self._cache.height) != size:
            self._cache = Canvas(np.empty(size[0] * size[1], np.uint32), size[0], *size)

    def paint_cache(self, nodes: DrawList, behind: Behind) -> None:
        self._draw(nodes, behind, self._cache_under(nodes), final=False)

    def draw(self, nodes: DrawList, behind: Behind | None, window: SoftwareWindow) -> None:
        surface = window.picture()
        if surface.get_bitsize() != 32 or surface.get_masks()[:3] != _MASKS:
            self.draw(nodes, behind, own := SoftwareWindow.unseen(window.size))
            surface.blit(own.picture())
            return
        pixels = np.frombuffer(surface.get_buffer(), np.uint32)  # type: ignore[call-overload]
        self._draw(nodes, behind, Canvas(pixels, surface.get_pitch() // 4, *surface.size), True)

    def serves(self, window: object) -> bool:
        return isinstance(window, SoftwareWindow)

    def unseen_window(self, size: Size) -> SoftwareWindow:
        return SoftwareWindow.unseen(size)

    def _draw(self, nodes: DrawList, behind: Behind | None, target: Canvas, final: bool) -> None:
        self._blitter.parallel = self.parallel
        if behind is None:
            under: Ground | Canvas = self._cache_under(nodes)
        elif isinstance(behind, Ground):
            under = behind
        else:
            under = self._rock.paint(nodes.projection, behind, self.parallel)
        self._blitter.draw(nodes, under, target, final)

    def _cache_under(self, nodes: DrawList) -> Canvas:
        left, top, _, _ = nodes.projection.on_plane()
        return self._cache._replace(x=left, y=top)
