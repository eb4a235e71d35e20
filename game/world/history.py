"""Undo and redo. A step is what it placed and what it removed, so undoing it is one `Build`."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK, FLOORS
from game.catalog.tables import TRAITS
from game.world.area import WORLD_LIMIT
from game.world.arranging import Motion
from game.world.commands import Build, Replace
from game.world.layout import NO_BUILDINGS, Layout

DEPTH = 1000


class _Step(NamedTuple):
    placed: Layout
    removed: Layout
    motion: Motion | None


class History:
    def __init__(self) -> None:
        self._done: deque[_Step] = deque(maxlen=DEPTH)
        self._undone: list[_Step] = []
        self._open = False

    def note(
        self, placed: Layout, removed: Layout, continues: bool, motion: Motion | None = None
    ) -> None:
        """Note an edit, even one that changed nothing: it may be the start of a drag."""
        self._open &= continues and motion is None
        if not len(placed) and not len(removed):
            return
        if self._open:
            before = self._done.pop()
            places, taken = places_of(before.placed), places_of(removed)
            placed = before.placed.where(~np.isin(places, taken)).joined(placed)
            removed = before.removed.joined(removed.where(~np.isin(taken, places)))
        self._undone.clear()
        self._open = bool(len(placed) or len(removed))
        if self._open:
            self._done.append(_Step(placed, removed, motion))
        self._open &= motion is None

    def undo(self) -> Build:
        """The edit that takes back the last step. It does nothing if there is none."""
        return self._reverse(self._done, self._undone)

    def redo(self) -> Build:
        return self._reverse(self._undone, self._done)

    def _reverse(
        self, source: deque[_Step] | list[_Step], target: deque[_Step] | list[_Step]
    ) -> Build:
        self._open = False
        if not source:
            return Build(NO_BUILDINGS)
        placed, removed, motion = source.pop()
        back = motion and motion.inverse()
        target.append(_Step(removed, placed, back))
        return Build(removed, Replace.ANYTHING, removing=placed, motion=back)


def places_of(layout: Layout) -> NDArray[np.uint64]:
    """Each building's origin as one number. Blocks and their levels take a floor of their own."""
    x, y, floor = (layout.rows[name].astype(np.int64) for name in ("x", "y", "floor"))
    blocks = np.flatnonzero(TRAITS["fills_block"][layout.rows["kind"]])
    x[blocks], y[blocks] = x[blocks] // BLOCK * 4 + floor[blocks] % 4, y[blocks] // BLOCK
    floor[blocks] = FLOORS
    east, south = ((axis + WORLD_LIMIT).astype(np.uint64) for axis in (x, y))
    return np.asarray(east << 33 | south << 2 | floor.astype(np.uint64))
