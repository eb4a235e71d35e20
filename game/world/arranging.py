"""Turns, mirrors and shifts whole layouts, about the tile at the origin."""

import numpy as np

from game.catalog.kind import FLOORS, STEPS
from game.catalog.kinds import KINDS, mirror_of
from game.catalog.tables import EXTENTS
from game.world.layout import Layout

_STEPS = np.array(STEPS, np.int32)
_MIRRORS = np.array([mirror_of(number) for number in range(len(KINDS))], np.int16)
_SIDESTEPS = 1 - EXTENTS[:, 0, 3] - EXTENTS[_MIRRORS, 0, 1]
"""[kind]: how far to its right a mirror image must step to cover the mirrored tiles.

It is zero but for a kind that is its own mirror image and has its origin off its middle line.
"""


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
    rightward = _STEPS[(rows["rotation"] + 1) % 4] * _SIDESTEPS[rows["kind"], None]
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
