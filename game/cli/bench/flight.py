"""The frame benchmark's fixed flight, which keeps over buildings and never stands still."""

import math
from typing import NamedTuple

import numpy as np

from game.sim.snapshot import Detail
from game.world.layout import Layout

_LEG = 20
"""A leg lasts this many frames. Legs that only pan take turns with legs that also zoom out."""
_LEG_PIXELS = 260
_LEGS_A_CIRCLE = 14
_WOBBLE_PIXELS = 60
"""The camera also circles with this radius, so that it moves even if no other building is near."""


class Waypoint(NamedTuple):
    x: float
    y: float
    zoom: float


Flight = dict[Detail, list[Waypoint]]


def flight_over(layout: Layout, zooms: dict[Detail, tuple[float, float]], frames: int) -> Flight:
    """The flight spends `frames` at each detail level, from its closest zoom to its widest."""
    places = (layout.rows["x"] + 0.5) + 1j * (layout.rows["y"] + 0.5)
    here, legs = _nearest(places, places.mean()), 0
    flight: Flight = {}
    for detail, (closest, widest) in zooms.items():
        flight[detail] = []
        for leg in np.split(_zooms(closest, widest, frames), range(_LEG, frames, _LEG)):
            heading = np.exp(2j * math.pi * legs / _LEGS_A_CIRCLE)
            there = _nearest(places, here + heading * _LEG_PIXELS / leg[0])
            along = np.arange(len(leg)) / _LEG
            wobble = np.exp(1j * math.pi * (legs + along) / 2) * _WOBBLE_PIXELS / leg
            path = here + (there - here) * along + wobble
            flight[detail] += map(Waypoint, path.real.tolist(), path.imag.tolist(), leg.tolist())
            here, legs = there, legs + 1
    return flight


def _zooms(closest: float, widest: float, frames: int) -> np.ndarray:
    steps = np.cumsum(np.arange(frames) // _LEG % 2)
    zooms: np.ndarray = closest * (widest / closest) ** (steps / max(steps[-1], 1))
    return zooms


def _nearest(places: np.ndarray, point: complex) -> complex:
    return complex(places[np.abs(places - point).argmin()])
