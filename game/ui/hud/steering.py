"""Moves the camera with held keys, a dragging mouse and the wheel."""

import math

import pygame

from game.render.view.camera import Camera
from game.ui.framework.feature import Feature
from game.ui.input.events import PRESSES, RELEASES
from game.ui.input.keys import Action, action_of, plain_key_of
from game.ui.widgets.panel import Pixel

SPEED = 1.1
"""The keys pan by so many window heights a second."""
HALF_LIFE = 0.04
"""In so many seconds the speed gets half way to what the keys ask for."""
WHEEL_STEP = 1.25
KEY_ZOOM = 6.0
"""The keys zoom by this factor in a second."""

_PULLS = {Action.EAST: (1, 0), Action.SOUTH: (0, 1), Action.WEST: (-1, 0), Action.NORTH: (0, -1)}
_ZOOMS = {Action.ZOOM_IN: 1, Action.ZOOM_OUT: -1}
STEERING = {*_PULLS, *_ZOOMS}


class Steering(Feature):
    def __init__(self, camera: Camera) -> None:
        self.held: dict[int, Action] = {}
        """Held keys are kept by their code, so that W stays held when Up is let go."""
        self.grip: Pixel | None = None
        """This is where the mouse last was, while it drags the map."""
        self._camera = camera
        self._velocity = (0.0, 0.0)

    def handle(self, event: pygame.Event) -> bool:
        if event.type in RELEASES:
            self.held.pop(plain_key_of(event).code, None)
        elif event.type in PRESSES and (action := action_of(event)) and action in STEERING:
            self.held[plain_key_of(event).code] = action
            return True
        return False

    def drag_to(self, pixel: Pixel) -> None:
        if self.grip:
            self._camera.pan(self.grip[0] - pixel[0], self.grip[1] - pixel[1])
            self.grip = pixel

    def wheel(self, notches: float, about: Pixel | None) -> None:
        if notches:
            self._camera.zoom_by(WHEEL_STEP ** min(max(notches, -10), 10), about)

    def release(self) -> None:
        self.held.clear()
        self.grip, self._velocity = None, (0.0, 0.0)

    def advance(self, seconds: float) -> None:
        held = set(self.held.values())
        x, y = (sum(_PULLS[action][axis] for action in held & _PULLS.keys()) for axis in (0, 1))
        top = SPEED * self._camera.size[1] / (math.hypot(x, y) or 1)
        kept = 0.5 ** (seconds / HALF_LIFE)
        vx, vy = (self._velocity[0] - x * top) * kept, (self._velocity[1] - y * top) * kept
        self._velocity = (x * top + vx, y * top + vy)
        if x or y or math.hypot(*self._velocity) > 10:
            self._camera.pan(self._velocity[0] * seconds, self._velocity[1] * seconds)
        if inwards := sum(_ZOOMS.get(action, 0) for action in held):
            self._camera.zoom_by(KEY_ZOOM ** (inwards * seconds))
        self._camera.advance(seconds)
