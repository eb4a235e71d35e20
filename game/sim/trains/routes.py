"""A train's way along the rails, and how far along it the train is at a tick."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from game.catalog.kind import STEPS
from game.kernels import Ints, kernel
from game.sim.tick.live import TICKS_A_SECOND, WINDOW
from game.world.area import WORLD_LIMIT, Area
from game.world.arranging import Motion
from game.world.table import place_in

LONGEST_ROUTE = 1 << 24
FINE = 256
"""A train's progress is counted in these parts of a tile."""
_RAMP = 2 * TICKS_A_SECOND
"""Ticks to gather speed, and to lose it."""


class Pose(NamedTuple):
    x: int
    y: int
    floor: int
    heading: int


@dataclass(frozen=True, eq=False)
class Route:
    corners: Ints
    """[corner]: two or more. They run on past both ends, for the cars before and behind."""
    length: int
    """The middle of the train goes from 0 tiles along to this many."""

    @classmethod
    def standing(cls, pose: Pose) -> "Route":
        dx, dy = STEPS[pose.heading]
        return cls(np.array([(pose.x, pose.y, 0), (pose.x + dx, pose.y + dy, 1)], np.int32), 0)

    @cached_property
    def end(self) -> tuple[int, int, int]:
        """Its last tile, and a heading along the track there."""
        at = max(int(self.corners[:, 2].searchsorted(self.length)), 1)
        (x, y, along), (next_x, next_y, next_along) = self.corners[at - 1 : at + 1].tolist()
        dx, dy = (next_x - x) // (next_along - along), (next_y - y) // (next_along - along)
        return x + dx * (self.length - along), y + dy * (self.length - along), STEPS.index((dx, dy))

    @cached_property
    def box(self) -> Area:
        (left, top, _), (right, bottom, _) = (
            self.corners.min(0).tolist(),
            self.corners.max(0).tolist(),
        )
        return Area(left, top, right + 1, bottom + 1)

    def ticks_at(self, tiles_a_second: int) -> int:
        """How long it takes. That is whole windows, and longer than `DELAY`."""
        return -(-(self.length * TICKS_A_SECOND // tiles_a_second + _RAMP) // WINDOW) * WINDOW

    def tiles(self) -> tuple[Ints, Ints]:
        """The x and y of each tile from its first corner to its last."""
        corners = self.corners
        along = np.arange(corners[0, 2], corners[-1, 2] + 1)
        x, y = (np.interp(along, corners[:, 2], corners[:, axis]) for axis in (0, 1))
        return x.astype(np.int64), y.astype(np.int64)

    def carried(self, motion: Motion) -> "Route":
        corners = self.corners.copy()
        corners[:, 0], corners[:, 1] = motion.of_tile(*corners[:, :2].astype(np.int64).T)
        return Route(corners, self.length)


def tile_keys(x: Ints, y: Ints) -> Ints:
    """Each tile as one number."""
    return (x.astype(np.int64) + WORLD_LIMIT) << 31 | y + WORLD_LIMIT


@kernel
def last_among(corners: Ints, length: int, area: Area, keys: Ints) -> int:
    """How far along a route the last of some tiles is, or -1. Their keys are sorted."""
    for row in range(len(corners) - 1, 0, -1):
        x, y, along = corners[row - 1, 0], corners[row - 1, 1], corners[row - 1, 2]
        tiles = corners[row, 2] - along
        dx, dy = (corners[row, 0] - x) // tiles, (corners[row, 1] - y) // tiles
        # Only the stretch of this side that lies within the area is looked at.
        one = (area.left - x) * dx + (area.top - y) * dy
        other = (area.right - 1 - x) * dx + (area.bottom - 1 - y) * dy
        last, first = min(max(one, other), tiles, length - along), max(min(one, other), 0, -along)
        for step in range(last, first - 1, -1):
            key = (x + dx * step + WORLD_LIMIT) << 31 | y + dy * step + WORLD_LIMIT
            if place_in(keys, key) >= 0:
                return int(along + step)
    return -1


@kernel
def progress(length: int, ticks: int, elapsed: int) -> int:
    """How far a train has come on a route of so many tiles and ticks."""
    ramp, whole = min(_RAMP, ticks // 2), length * FINE
    elapsed = min(max(elapsed, 0), ticks)
    nearer = min(elapsed, ticks - elapsed)
    if nearer >= ramp:
        return whole * (2 * elapsed - ramp) // (2 * (ticks - ramp))
    eased = whole * nearer * nearer // (2 * ramp * (ticks - ramp))
    return eased if nearer == elapsed else whole - eased
