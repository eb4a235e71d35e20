"""What the mouse does on the map."""

import math
from collections.abc import Callable
from typing import Any

import pygame

from game.sim.snapshot import Detail
from game.ui.build.builder import Builder
from game.ui.build.selecting import Purpose
from game.ui.factory.asking import Request
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.notice import Words
from game.ui.hud.steering import Steering
from game.ui.input.events import MOUSE_EVENTS
from game.ui.input.keys import CTRL
from game.ui.widgets.panel import Pixel
from game.world.layout import Building

SLACK = 8
"""A press that strays by fewer pixels is a click."""
_HANDS_FREE = Words("The drag goes on. Click where it should end.", "accent")


class Mouse(Feature):
    def __init__(
        self,
        context: Context,
        steering: Steering,
        builder: Builder,
        click: Callable[[Pixel], bool],
        open_building: Callable[[Building], object],
    ) -> None:
        """A click is offered to `click`, and then its building to `open_building`."""
        self.is_near = True
        """This is false from far away, where single buildings can be neither seen nor aimed at."""
        self._camera, self._steering, self._builder = context.game.camera, steering, builder
        self._board, self._click, self._open = context.board, click, open_building
        self._opening: Request[Any] | None = None
        self._modifiers = 0
        self._dragging_with: int | None = pygame.BUTTON_LEFT
        """The button is None once a drag has been let go on the minimap, from where it goes on."""
        self._clicks: dict[int, tuple[Pixel, Callable[[], None] | None]] = {}
        """This holds where each button went down and what a drag would start, while it may yet be a
        click."""

    @property
    def is_hands_free(self) -> bool:
        """Whether a drag follows the mouse with no button held, until the next click on the map."""
        return self._builder.can_travel and self._dragging_with is None

    def drag_note(self) -> Words | None:
        return _HANDS_FREE if self.is_hands_free else None

    def holds_mouse(self) -> bool:
        return self._builder.is_dragging

    def handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.note_modifiers(event.mod)
        if event.type == pygame.MOUSEWHEEL and self._modifiers & pygame.KMOD_SHIFT:
            return self._widen(event)
        if event.type not in MOUSE_EVENTS:
            return False
        self._move(event.pos)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._press(event.button, event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._let_go(event.button, event.pos)
        return True

    def follow(self, frame: Frame) -> None:
        builder = self._builder
        self.is_near = frame.snapshot.view.detail != Detail.FAR
        if frame.mouse:
            self.point(frame.mouse)
        # What streams past under an idle mouse was not pointed at.
        can_aim = bool(builder.hand) or not self._camera.is_riding
        builder.update(frame.snapshot.still.revision, bool(frame.mouse) and can_aim)

    def note_modifiers(self, modifiers: int) -> None:
        """Modifiers are taken from key events, since the keyboard's own state runs ahead of the
        queue."""
        self._modifiers = modifiers
        self._builder.forcing = bool(modifiers & pygame.KMOD_SHIFT)
        self._builder.taking_all = bool(modifiers & CTRL)

    def point(self, pixel: Pixel) -> None:
        builder = self._builder
        if self._is_too_far() and not builder.route:  # a path waits for the view to come back
            builder.end_drags()
        builder.slack = 0 if self.is_near else math.ceil(SLACK / self._camera.zoom)
        builder.point_at(self._camera.tile_at(pixel), self._camera.floor)

    def release(self) -> None:
        self._clicks.clear()
        self.note_modifiers(0)
        self._builder.end_drags()

    def _widen(self, wheel: pygame.Event) -> bool:
        if bus := self._builder.bus:
            # With Shift, macOS reports the wheel as scrolling sideways, and up as left.
            self._builder.resize(bus.widened(wheel.y or -wheel.x))
        return bool(bus)

    def _is_too_far(self) -> bool:
        builder = self._builder
        return bool(builder.tool and not builder.builds_from_afar) and not self.is_near

    def _is_on_minimap(self, pixel: Pixel) -> bool:
        spot = self._board.spot_at(pixel)
        return spot is not None and spot.name == "Minimap"

    def _move(self, pixel: Pixel) -> None:
        self._steering.drag_to(pixel)
        for button, (start, begin) in list(self._clicks.items()):
            if math.dist(start, pixel) > SLACK:
                del self._clicks[button]
                if begin:
                    self.point(start)
                    begin()
        self.point(pixel)

    def _press(self, button: int, pixel: Pixel) -> None:
        builder = self._builder
        if builder.can_travel and button != pygame.BUTTON_RIGHT and self._is_on_minimap(pixel):
            self._board.click(pixel)
        elif self._board.covers(pixel) and (self.is_hands_free or not builder.is_dragging):
            if button == pygame.BUTTON_LEFT:
                self._board.click(pixel)
            elif button == pygame.BUTTON_RIGHT:
                builder.drop()
        elif button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            # A flight stops here, or it would carry the drag across the map.
            self._camera.pan(0, 0)
            self._press_on_map(button, pixel)

    def _press_on_map(self, button: int, pixel: Pixel) -> None:
        if button == pygame.BUTTON_MIDDLE:
            self._steering.grip = pixel
        elif self.is_hands_free and button == pygame.BUTTON_LEFT:
            self._dragging_with = button
        elif self._builder.is_dragging:
            self._builder.end_drags()
        else:
            self._dragging_with = button
            (self._press_left if button == pygame.BUTTON_LEFT else self._press_right)(pixel)

    def _press_left(self, pixel: Pixel) -> None:
        builder = self._builder
        if builder.paste:
            builder.start_laying()
        elif self._modifiers & pygame.KMOD_SHIFT:
            builder.start_box(Purpose.ADD)
        elif self._modifiers & CTRL and builder.selector.is_in_use:
            builder.start_box(Purpose.SUBTRACT)
        elif builder.tool and (self.is_near or builder.builds_from_afar):
            builder.start_laying()
        elif builder.selector.covers(builder.cell, loosely=not self.is_near):
            self._clicks[pygame.BUTTON_LEFT] = pixel, builder.start_moving
        else:
            self._steering.grip = pixel
            self._clicks[pygame.BUTTON_LEFT] = pixel, None

    def _press_right(self, pixel: Pixel) -> None:
        builder = self._builder
        if self._modifiers & pygame.KMOD_SHIFT or not (self.is_near or builder.works_by_block):
            self._clicks[pygame.BUTTON_RIGHT] = pixel, lambda: builder.start_box(Purpose.DELETE)
        elif builder.hand or builder.selector.is_in_use:
            self._clicks[pygame.BUTTON_RIGHT] = pixel, builder.start_erasing
        else:
            builder.start_erasing()

    def _let_go(self, button: int, pixel: Pixel) -> None:
        was_click = self._clicks.pop(button, None) is not None
        if button in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE):
            self._steering.grip = None
        if button == self._dragging_with:
            self._end_drag(pixel)
        if was_click and button == pygame.BUTTON_RIGHT:
            self._clicked_right()
        elif was_click:
            self._clicked(pixel)

    def _clicked(self, pixel: Pixel) -> None:
        self._builder.selector.clear()
        if self._opening:
            self._opening.withdraw()
        if not self._click(pixel):
            self._opening = self._builder.click(self._open)

    def _clicked_right(self) -> None:
        """With nothing to put away, a click from afar removes a piece of trunk."""
        builder = self._builder
        if self.is_near or builder.hand or builder.selector.is_in_use:
            builder.put_away()
        else:
            builder.start_erasing()
            builder.end_drags()

    def _end_drag(self, pixel: Pixel) -> None:
        if self._builder.can_travel and self._is_on_minimap(pixel):
            self._dragging_with = None
            self._board.click(pixel)
        elif self._builder.route and self._is_too_far():
            self._builder.end_drags()
        else:
            self._builder.finish_drag()
