"""What the mouse does on the map."""

import math

import pygame

from game.render.camera import Camera
from game.ui.builder import Builder
from game.ui.panel import Board, Pixel
from game.ui.sheet import Act
from game.ui.steering import Steering

SLACK = 8
"""A press that strays by fewer pixels is a click."""


class Mouse:
    def __init__(
        self, camera: Camera, steering: Steering, builder: Builder, board: Board, clicked: Act
    ) -> None:
        self.can_edit = True
        """False from far away, where a slip would lay or wipe out what cannot be seen."""
        self._camera, self._steering, self._builder = camera, steering, builder
        self._board, self._clicked = board, clicked
        self._clicks: dict[int, Pixel] = {}
        """Where each button went down, for as long as its press may yet be a click."""

    def handle(self, event: pygame.Event) -> None:
        self._move(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._press(event.button, event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._let_go(event.button)

    def point(self, pixel: Pixel) -> None:
        if not self.can_edit:
            self._builder.end_drags()
        self._builder.point_at(self._camera.tile_at(pixel), self._camera.floor)

    def release(self) -> None:
        self._clicks.clear()
        self._builder.end_drags()

    def _move(self, pixel: Pixel) -> None:
        self._steering.drag_to(pixel)
        for button, start in list(self._clicks.items()):
            if math.dist(start, pixel) > SLACK:
                del self._clicks[button]
                if button == pygame.BUTTON_RIGHT and self.can_edit:
                    self.point(start)
                    self._builder.start_erasing()
        self.point(pixel)

    def _press(self, button: int, pixel: Pixel) -> None:
        builder = self._builder
        if self._board.covers(pixel):
            if button == pygame.BUTTON_LEFT:
                self._board.click(pixel)
            elif button == pygame.BUTTON_RIGHT:
                builder.drop()
        elif button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            # A flight stops here, or it would carry the drag across the map.
            self._camera.pan(0, 0)
            self._press_on_map(button, pixel)

    def _press_on_map(self, button: int, pixel: Pixel) -> None:
        builder = self._builder
        if button == pygame.BUTTON_MIDDLE:
            self._steering.grip = pixel
        elif button == pygame.BUTTON_LEFT and builder.tool and self.can_edit:
            builder.start_laying()
        elif button == pygame.BUTTON_LEFT:
            self._steering.grip = self._clicks[button] = pixel
        elif builder.laying_from:
            builder.end_drags()
        elif builder.tool or builder.selection:
            self._clicks[button] = pixel
        elif self.can_edit:
            builder.start_erasing()

    def _let_go(self, button: int) -> None:
        was_click = self._clicks.pop(button, None) is not None
        if button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE):
            self._steering.grip = None
        if button == pygame.BUTTON_LEFT:
            self._builder.finish_laying()
            if was_click and self.can_edit:
                self._clicked()
        elif button == pygame.BUTTON_RIGHT:
            self._builder.erasing = False
            if was_click:
                self._builder.drop()
                self._builder.deselect()
