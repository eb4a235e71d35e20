"""Undo and redo. A step is what it placed and what it removed, so undoing it is one `Build`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK, FLOORS
from game.catalog.tables import TRAITS
from game.kernels import Records
from game.world.area import WORLD_LIMIT
from game.world.arranging import Motion
from game.world.commands import Build, Outcome, Replace
from game.world.layout import NO_BUILDINGS, Layout

DEPTH = 1000
MOST_REMEMBERED = 5_000_000
"""Older steps are forgotten once all of them together have placed and removed so many buildings."""

Contents = dict[str, Records]
"""What the buildings of a layout hold: tables of a state, less those that would be empty."""


class Step(NamedTuple):
    placed: Layout
    removed: Layout
    motion: Motion | None
    held: Contents
    """What went with the removed buildings."""


class Past(NamedTuple):
    """A history as a value. The steps that are next to be undone and redone come last."""

    done: tuple[Step, ...] = ()
    undone: tuple[Step, ...] = ()
    is_open: bool = False
    """Whether an edit that continues would join the last step."""


NO_PAST = Past()


class History:
    def __init__(self, past: Past = NO_PAST) -> None:
        self._done, self._undone, self._open = list(past.done), list(past.undone), past.is_open
        self._size = _size_of(*past.done, *past.undone)

    @property
    def past(self) -> Past:
        return Past(tuple(self._done), tuple(self._undone), self._open)

    def note(self, outcome: Outcome, continues: bool, motion: Motion | None = None) -> None:
        """Note an edit, even one that changed nothing: it may be the start of a drag."""
        placed, removed, held = outcome.placed, outcome.removed, outcome.held
        self._open &= continues and motion is None
        if not len(placed) and not len(removed):
            return
        if self._open:
            before = self._done.pop()
            self._size -= _size_of(before)
            places, taken = places_of(before.placed), places_of(removed)
            placed = before.placed.where(~np.isin(places, taken)).joined(placed)
            stood = ~np.isin(taken, places)
            removed = before.removed.joined(removed.where(stood))
            held = _joined(before.held, len(before.removed), contents_where(held, stood))
        self._size -= _size_of(*self._undone)
        self._undone.clear()
        self._open = bool(len(placed) or len(removed))
        if self._open:
            self._done.append(Step(placed, removed, motion, held))
            self._size += _size_of(self._done[-1])
        self._open &= motion is None
        while len(self._done) > (DEPTH if self._size <= MOST_REMEMBERED else 1):
            self._size -= _size_of(self._done.pop(0))

    def undo(self, restore: Callable[[Build, Contents], Outcome]) -> Outcome:
        """Have the last step taken back. With none, the edit that is asked for does nothing."""
        return self._reverse(self._done, self._undone, restore)

    def redo(self, restore: Callable[[Build, Contents], Outcome]) -> Outcome:
        return self._reverse(self._undone, self._done, restore)

    def _reverse(
        self, source: list[Step], target: list[Step], restore: Callable[[Build, Contents], Outcome]
    ) -> Outcome:
        self._open = False
        if not source:
            return restore(Build(NO_BUILDINGS), {})
        placed, removed, motion, held = step = source.pop()
        back = motion and motion.inverse()
        outcome = restore(Build(removed, Replace.ANYTHING, removing=placed, motion=back), held)
        target.append(Step(outcome.placed, outcome.removed, back, outcome.held))
        self._size += _size_of(target[-1]) - _size_of(step)
        return outcome


def contents_where(held: Contents, chosen: NDArray[np.bool_]) -> Contents:
    """Those of the layout that `Layout.where` gives for the same mask."""
    if not held or chosen.all():
        return held
    kept, renumbered = {}, chosen.cumsum() - 1
    for name, rows in held.items():
        if len(own := rows[chosen[rows["building"]]]):
            own["building"], kept[name] = renumbered[own["building"]], own
    return kept


def _joined(first: Contents, buildings: int, second: Contents) -> Contents:
    """The buildings of the second come after so many of the first."""
    joined = dict(first)
    for name, rows in second.items():
        joined[name] = np.concatenate((first.get(name, rows[:0]), rows))
        joined[name]["building"][-len(rows) :] += buildings
    return joined


def _size_of(*steps: Step) -> int:
    return sum(len(step.placed) + len(step.removed) for step in steps)


def places_of(layout: Layout) -> NDArray[np.uint64]:
    """Each building's origin as one number. Blocks and their levels take a floor of their own."""
    x, y, floor = (layout.rows[name].astype(np.int64) for name in ("x", "y", "floor"))
    blocks = np.flatnonzero(TRAITS["fills_block"][layout.rows["kind"]])
    x[blocks], y[blocks] = x[blocks] // BLOCK * 4 + floor[blocks] % 4, y[blocks] // BLOCK
    floor[blocks] = FLOORS
    east, south = ((axis + WORLD_LIMIT).astype(np.uint64) for axis in (x, y))
    return np.asarray(east << 33 | south << 2 | floor.astype(np.uint64))
