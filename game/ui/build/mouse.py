"""What the mouse does on the map, by whichever buttons or keys build, erase and pan."""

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
from game.ui.input.events import MOUSE_EVENTS, PRESSES, RELEASES
from game.ui.input.hints import phrases
from game.ui.input.keys import (
    CTRL,
    LEFT,
    POINTING,
    Action,
    action_of,
    bound_to,
    key_of,
    plain_key_of,
)
from game.ui.widgets.panel import Pixel
from game.world.layout import Building

SLACK = 8
"""A press that strays by fewer pixels is a click."""
_HANDS_FREE = "The drag goes on. Click{with_build} where it should end."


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
        self._app, self._pixel = context.app, context.app.mouse or (0, 0)
        self._dragging_with: Action | None = Action.BUILD
        """The button is None once a drag has been let go on the minimap, from where it goes on."""
        self._clicks: dict[Action, tuple[Pixel, Callable[[], None] | None]] = {}
        """This holds where each button went down and what a drag would start, while it may yet be a
        click."""

    @property
    def is_hands_free(self) -> bool:
        """Whether a drag follows the mouse with no button held, until the next click on the map."""
        return self._builder.can_travel and self._dragging_with is None

    def drag_note(self) -> Words | None:
        return Words(_HANDS_FREE.format(**phrases()), "accent") if self.is_hands_free else None

    def holds_mouse(self) -> bool:
        return self._builder.is_dragging

    def handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self.note_modifiers(event.mod)
        if event.type in MOUSE_EVENTS:
            self._move(event.pos)
        if event.type in PRESSES:
            # Ctrl may be held for a drag, unless that makes the key a chord of its own.
            action = action_of(event) or bound_to(plain_key_of(event))
            return self._press(action if action in POINTING else None, key_of(event) == LEFT)
        if event.type in RELEASES and (action := bound_to(plain_key_of(event))) in POINTING:
            self._let_go(action, self._pixel)
        return False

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

    def _is_too_far(self) -> bool:
        builder = self._builder
        return bool(builder.tool and not builder.builds_from_afar) and not self.is_near

    def _is_on_minimap(self, pixel: Pixel) -> bool:
        spot = self._board.spot_at(pixel)
        return spot is not None and spot.name == "Minimap"

    def _move(self, pixel: Pixel) -> None:
        self._pixel = pixel
        self._steering.drag_to(pixel)
        for button, (start, begin) in list(self._clicks.items()):
            if math.dist(start, pixel) > SLACK:
                del self._clicks[button]
                if begin:
                    self.point(start)
                    begin()
        self.point(pixel)

    def _press(self, button: Action | None, is_left: bool) -> bool:
        """The left button works the panels, whatever it does on the map."""
        builder, pixel = self._builder, self._app.mouse
        if not pixel or not (button or is_left):
            return bool(button)
        self._pixel = pixel
        if (
            builder.can_travel
            and (is_left or button != Action.ERASE)
            and self._is_on_minimap(pixel)
        ):
            self._board.click(pixel)
        elif self._board.covers(pixel) and (self.is_hands_free or not builder.is_dragging):
            if is_left:
                self._board.click(pixel)
            elif button == Action.ERASE:
                builder.drop()
        elif button:
            # A flight stops here, or it would carry the drag across the map.
            self._camera.pan(0, 0)
            self.point(pixel)
            self._press_on_map(button, pixel)
        else:
            return False
        return True

    def _press_on_map(self, button: Action, pixel: Pixel) -> None:
        if button == Action.PAN:
            self._steering.grip = pixel
        elif self.is_hands_free and button == Action.BUILD:
            self._dragging_with = button
        elif self._builder.is_dragging:
            self._builder.end_drags()
        else:
            self._dragging_with = button
            (self._press_build if button == Action.BUILD else self._press_erase)(pixel)

    def _press_build(self, pixel: Pixel) -> None:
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
            self._clicks[Action.BUILD] = pixel, builder.start_moving
        else:
            self._steering.grip = pixel
            self._clicks[Action.BUILD] = pixel, None

    def _press_erase(self, pixel: Pixel) -> None:
        builder = self._builder
        if self._modifiers & pygame.KMOD_SHIFT or not (self.is_near or builder.works_by_block):
            self._clicks[Action.ERASE] = pixel, lambda: builder.start_box(Purpose.DELETE)
        elif builder.hand or builder.selector.is_in_use:
            self._clicks[Action.ERASE] = pixel, builder.start_erasing
        else:
            builder.start_erasing()

    def _let_go(self, button: Action, pixel: Pixel) -> None:
        was_click = self._clicks.pop(button, None) is not None
        if button in (Action.BUILD, Action.PAN):
            self._steering.grip = None
        if button == self._dragging_with:
            self._end_drag(pixel)
        if was_click and button == Action.ERASE:
            self._clicked_erase()
        elif was_click:
            self._clicked(pixel)

    def _clicked(self, pixel: Pixel) -> None:
        self._builder.selector.clear()
        if self._opening:
            self._opening.withdraw()
        if not self._click(pixel):
            self._opening = self._builder.click(self._open)

    def _clicked_erase(self) -> None:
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
