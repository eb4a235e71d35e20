"""Keeps the growing factory in view."""

import math

import numpy as np

from game.render.view.camera import Camera
from game.world.area import Area

_HALF_LIFE = 0.22
_CLOSEST = 18
"""At least so many tiles fill the window's height."""
_ROOM = 1.12


class Framing:
    """The camera eases after a point that itself eases, so it never starts with a jolt."""

    def __init__(self, camera: Camera) -> None:
        self.is_following = True
        self._camera = camera
        self._lead: np.ndarray | None = None

    def let_go(self) -> None:
        self.is_following = False

    def take_up(self) -> None:
        self.is_following, self._lead = True, self._pose()

    def advance(self, area: Area, covered: int, seconds: float) -> None:
        """The lowest `covered` pixels of the window are left free for a panel."""
        if not self.is_following:
            return
        camera, (width, height) = self._camera, self._camera.size
        area, free = area.grown(3), max(height - covered, height / 2)
        zoom = min(width / _ROOM / area.width, free / _ROOM / area.height, height / _CLOSEST)
        zoom = max(zoom, camera.min_zoom)
        x, y = (area.left + area.right) / 2, (area.top + area.bottom + (height - free) / zoom) / 2
        goal, pose = np.array([x, y, 1 / zoom]), self._pose()
        pixels = abs(goal - pose) * (1, 1, width) * zoom
        if self._lead is None or pixels.max() < 1:
            # Only a zoom that is wholly at rest is drawn sharply, and from the cache.
            self._lead = pose = goal
        else:
            kept = math.pow(0.5, seconds / _HALF_LIFE)
            self._lead = goal + (self._lead - goal) * kept
            pose = self._lead + (pose - self._lead) * kept
        camera.jump_to(float(pose[0]), float(pose[1]), float(1 / pose[2]))

    def _pose(self) -> np.ndarray:
        """It has tiles a pixel and not the zoom, so that the view's edges move evenly."""
        return np.array([self._camera.x, self._camera.y, 1 / self._camera.zoom])
