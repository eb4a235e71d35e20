"""What the wheel does on the map."""

import pygame

from game.ui.build.build_keys import BuildKeys
from game.ui.build.builder import Builder
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.steering import Steering
from game.ui.input.keys import WHEEL, Action, action_of, bound_to

_MOST_NOTCHES = 12


class Wheel(Feature):
    def __init__(
        self, context: Context, steering: Steering, builder: Builder, keys: BuildKeys
    ) -> None:
        self._app, self._steering, self._builder = context.app, steering, builder
        forth, back = keys.acts(), keys.acts_with_shift()
        self._steps = {
            Action.WHEEL_LANES: (forth[Action.FEWER_LANES], forth[Action.MORE_LANES]),
            Action.WHEEL_FLOOR: (forth[Action.FLOOR_DOWN], forth[Action.FLOOR_UP]),
            Action.WHEEL_ROTATE: (forth[Action.ROTATE], back[Action.ROTATE]),
            Action.WHEEL_VARIANT: (forth[Action.VARIANT], back[Action.VARIANT]),
        }
        """Each use has what a notch down does, and what a notch up does."""

    def handle(self, event: pygame.Event) -> bool:
        if event.type != pygame.MOUSEWHEEL:
            return False
        use = action_of(event)
        if not use or (use == Action.WHEEL_LANES and not self._builder.bus):
            use = bound_to(WHEEL)
        # With Shift, macOS reports the wheel as scrolling sideways, and up as left.
        is_turned = bool(event.mod & pygame.KMOD_SHIFT)
        if use == Action.WHEEL_ZOOM:
            self._steering.wheel(
                event.precise_y or (is_turned and -event.precise_x), self._app.mouse
            )
        elif use:
            notches = event.y or (is_turned and -event.x)
            for _ in range(min(abs(notches), _MOST_NOTCHES)):
                self._steps[use][notches > 0]()
        return True
