"""Steady figures for paint, which machines draw in gulps: a dose for each shape."""

import math
from collections import deque
from collections.abc import Hashable, Mapping
from statistics import fmean

from game.sim.tick.live import WINDOW

_CYCLE, _KEPT = 6, 18
"""Counted in windows, these are a painter's period and the least that holds whole periods of every
machine."""


def window_of(tick: float) -> int:
    """Give the latest window in which paint has moved. The present tick has not run yet."""
    return (math.ceil(tick) - 1) // WINDOW


class Averages:
    def __init__(self) -> None:
        self._windows: dict[Hashable, deque[float]] = {}
        self._window = -1

    def note(self, tick: float, flows: Mapping[Hashable, float]) -> None:
        """Take what flowed in the latest window, and forget whatever is not named."""
        window = window_of(tick)
        self._windows = {key: self._windows.get(key) or deque(maxlen=_KEPT) for key in flows}
        for key, flow in flows.items():
            if window != self._window or not self._windows[key]:
                self._windows[key].append(flow)
        self._window = window

    def is_steady(self, key: Hashable) -> bool:
        return len(self._windows[key]) >= _CYCLE

    def __getitem__(self, key: Hashable) -> float:
        flows = list(self._windows[key])
        return fmean(flows[-(len(flows) // _CYCLE * _CYCLE) :])
