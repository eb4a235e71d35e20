"""Turns, mirrors and shifts whole layouts, about the tile at the origin."""

from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from game.catalog.kind import FLOORS, STEPS, Carries
from game.catalog.kinds import KINDS
from game.catalog.tables import EXTENTS, TRAITS
from game.kernels import Ints
from game.world.layout import Layout

Axis = TypeVar("Axis", int, Ints)

_POSE = ["x", "y", "floor", "rotation", "kind"]
_STEPS = np.array(STEPS, np.int32)
_MIRRORS = TRAITS["mirror"]


def turned(layout: Layout, quarters: int) -> Layout:
    """The layout after this many quarter turns clockwise."""
    cos, sin = STEPS[quarters % 4]
    x, y = layout.rows["x"], layout.rows["y"]
    rows = layout.rows.copy()
    rows["x"], rows["y"] = cos * x - sin * y, sin * x + cos * y
    rows["rotation"] = (rows["rotation"] + quarters % 4) % 4
    return Layout(rows, layout.settings)


def mirrored(layout: Layout) -> Layout:
    """The layout with north and south exchanged."""
    rows = layout.rows.copy()
    rows["rotation"] = -rows["rotation"] % 4
    rightward = _STEPS[(rows["rotation"] + 1) % 4] * _sidesteps(rows["kind"])[:, None]
    rows["x"] += rightward[:, 0]
    rows["y"] = rightward[:, 1] - rows["y"]
    rows["kind"] = _MIRRORS[rows["kind"]]
    return Layout(rows, layout.settings)


def raised(layout: Layout, floors: int) -> Layout:
    """The layout this many floors up. What leaves the floors stays outside them, to be refused."""
    rows = layout.rows.copy()
    rows["floor"] = (rows["floor"].astype(np.int64) + floors).clip(-4 * FLOORS, 4 * FLOORS)
    return Layout(rows, layout.settings)


def centred(layout: Layout) -> Layout:
    """The layout with the middle tile of its area at the origin."""
    area = layout.area()
    return layout.moved(-((area.left + area.right) // 2), -((area.top + area.bottom) // 2))


class Motion(NamedTuple):
    """A mirroring if it `flips`, then a turn, then a shift. The default leaves all in place."""

    flips: bool = False
    quarters: int = 0
    dx: int = 0
    dy: int = 0
    floors: int = 0

    @classmethod
    def between(cls, old: Layout, new: Layout) -> "Motion | None":
        """The one that takes each building of a layout to the same row of another, if any does."""
        for flips in (False, True) if len(old) == len(new) > 0 else ():
            first, goal = old.where(np.arange(1)), new.rows[0]
            facing = cls(flips).of(first).rows["rotation"][0]
            turn = cls(flips, int(goal["rotation"] - facing) % 4)
            start = turn.of(first).rows[0]
            dx, dy, floors = (int(goal[name]) - int(start[name]) for name in ("x", "y", "floor"))
            motion = turn._replace(dx=dx, dy=dy, floors=floors)
            if np.array_equal(motion.of(old).rows[_POSE], new.rows[_POSE]):
                return motion
        return None

    def of(self, layout: Layout) -> Layout:
        if self == Motion():
            return layout
        layout = turned(mirrored(layout) if self.flips else layout, self.quarters)
        return raised(layout.moved(self.dx, self.dy), self.floors)

    def of_tile(self, x: Axis, y: Axis) -> tuple[Axis, Axis]:
        (cos, sin), y = STEPS[self.quarters], -y if self.flips else y
        return cos * x - sin * y + self.dx, sin * x + cos * y + self.dy

    def of_heading(self, heading: int) -> int:
        return ((-heading if self.flips else heading) + self.quarters) % 4

    def inverse(self) -> "Motion":
        turn = Motion(self.flips, self.quarters if self.flips else -self.quarters % 4)
        dx, dy = turn.of_tile(-self.dx, -self.dy)
        return turn._replace(dx=dx, dy=dy, floors=-self.floors)


@cache
def mirrored_ports(number: int, carries: Carries = Carries.SHAPES) -> tuple[int, ...]:
    """For each such connector of a kind, which one of its mirror image takes its place."""
    own, theirs = (
        [(c.role, c.side, c.tile) for c in KINDS[kind].connectors if c.carries == carries]
        for kind in (number, _MIRRORS[number])
    )
    sidestep = int(_sidesteps(np.array(number)))
    return tuple(
        theirs.index((role, -side % 4, (x, -y - sidestep, z))) for role, side, (x, y, z) in own
    )


def _sidesteps(kinds: Ints) -> Ints:
    """How far to its right a mirror image must step to cover the mirrored tiles.

    It is zero but for a kind that is its own mirror image and has its origin off its middle line.
    """
    steps: Ints = 1 - EXTENTS[kinds, 0, 3] - EXTENTS[_MIRRORS[kinds], 0, 1]
    return steps
