"""When the next frame is due. A window in which nothing changes draws ever fewer."""

import time
from collections.abc import Callable

import pygame

LONGEST_FRAME = 0.1
"""No frame counts as more seconds than this, so that motion does not leap after a stall."""
LONGEST_REST = 0.5
_PATIENCE = 0.25
"""A window rests for this share of the time that it has been still, so whatever comes by itself
after a while is hardly late."""
_GLANCE = 0.02
"""A resting window looks for input after so many seconds. pygame's own wait looks every one ms."""


class Pacer:
    def __init__(self) -> None:
        self._clock = pygame.Clock()
        self._began = time.perf_counter()
        self._still = 0.0

    def wait(
        self, rate: int, is_still: bool, is_seen: bool, is_wanted: Callable[[], bool]
    ) -> float:
        """Wait for the next frame, and give the seconds that it stands for.

        A rest ends early once a frame `is_wanted`.
        """
        if not is_still:
            self._still = 0.0
        rest = min(self._still * _PATIENCE, LONGEST_REST) if is_seen else LONGEST_REST
        while (left := self._began + rest - time.perf_counter()) > 0:
            if is_wanted():
                # A key that has only just gone down must not count as held through the rest.
                self._began, rest = max(self._began, time.perf_counter() - 1 / rate), 0
                break
            time.sleep(min(left, _GLANCE))
        self._clock.tick(rate)
        before, self._began = self._began, time.perf_counter()
        self._still += self._began - before
        return min(self._began - before, rest + LONGEST_FRAME)
