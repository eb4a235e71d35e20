"""The selection, the box that changes it, and what is done to it where it stands."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from game.catalog.tables import EXTENTS
from game.planning.erasing import remove
from game.planning.ground import Cell
from game.planning.modules.grouping import with_whole_modules
from game.planning.moving import movable, move
from game.planning.refusals import Refused
from game.ui.factory.asking import Asker, Request, Work
from game.ui.factory.edits import EditKind, Edits
from game.world.area import Area
from game.world.blocks import levels_beside
from game.world.commands import Empty
from game.world.layout import Layout
from game.world.world import World

_NOTHING = Layout.of(())


class Purpose(Enum):
    ADD = auto()
    SUBTRACT = auto()
    DELETE = auto()


class Box(NamedTuple):
    purpose: Purpose
    start: Cell
    end: Cell
    floor: int
    every_floor: bool = True

    @property
    def area(self) -> Area:
        (left, right), (top, bottom) = map(sorted, zip(self.start, self.end, strict=True))
        return Area(left, top, right + 1, bottom + 1)

    @property
    def contents(self) -> Work[Layout]:
        floors = (
            levels_beside(self.floor) if self.every_floor else range(self.floor, self.floor + 1)
        )

        def boxed(world: World) -> Layout:
            numbers = with_whole_modules(world, world.numbers_boxed(self.area, floors))
            return movable(world.layout_of(numbers))

        return lambda simulation: boxed(simulation.world)


class Selector:
    """Each change is worked out on the simulation thread from the one before, so keys may come
    faster than frames."""

    def __init__(self, asker: Asker, edits: Edits) -> None:
        self.layout: Layout | None = None
        """This is the selection as last answered, which may lag behind the player."""
        self._asker, self._edits = asker, edits
        self._latest: Request[Layout] | None = None
        self._is_behind = False

    @property
    def is_in_use(self) -> bool:
        """Whether something is selected, or may be once the simulation has answered."""
        return self._latest is not None

    def settled(self) -> Callable[[], Layout]:
        """Give the selection as of now. Only another thread may call the result, which waits."""
        return self._latest.wait if self._latest else lambda: _NOTHING

    def when_known(self, then: Callable[[Layout | None], object]) -> None:
        """Call back with the selection as of now: at once, unless a change is on its way."""
        if self._is_behind:
            chosen = self.settled()
            self._asker.ask(lambda _: chosen() or None, then)
        else:
            then(self.layout)

    def clear(self) -> None:
        if self._latest:
            self._latest.withdraw()
        self.layout = self._latest = None
        self._is_behind = False

    def covers(self, cell: Cell, loosely: bool) -> bool:
        """Whether a selected building is on a cell, or with `loosely` whether their area is."""
        if not self.layout:
            return False
        if loosely:
            return self.layout.area().holds(Area(*cell, cell[0] + 1, cell[1] + 1))
        rows = self.layout.rows
        left, top, right, bottom = EXTENTS[rows["kind"], rows["rotation"]].T
        dx, dy = np.int64(cell[0]) - rows["x"], np.int64(cell[1]) - rows["y"]
        return bool(((left <= dx) & (dx < right) & (top <= dy) & (dy < bottom)).any())

    def add(self, find: Work[Layout]) -> None:
        self._combine(np.union1d, find)

    def subtract(self, find: Work[Layout]) -> None:
        self._combine(np.setdiff1d, find)

    def refresh(self) -> None:
        """Take in the plates that the selected buildings have gained or lost."""
        self.add(lambda _: _NOTHING)

    def delete(self) -> None:
        chosen = self.settled()
        self._edits.run(EditKind.CHANGE, lambda simulation: remove(chosen(), simulation))
        self.clear()

    def empty(self) -> None:
        chosen = self.settled()
        self._edits.run(EditKind.EMPTY, lambda simulation: simulation.execute(Empty(chosen())))

    def move(self, to: Callable[[Layout], Layout]) -> None:
        """The selection follows the buildings, or stays with them if the move is refused."""
        chosen = self.settled()
        edit = self._edits.run(EditKind.MOVE, lambda sim: move(chosen(), to, sim))
        self._change(lambda _: chosen() if isinstance(edit.wait(), Refused) else to(chosen()))

    def _combine(
        self, operation: Callable[[np.ndarray, np.ndarray], np.ndarray], find: Work[Layout]
    ) -> None:
        chosen = self.settled()

        def combined(world: World, found: Layout) -> Layout:
            old, new = map(world.numbers_under, (chosen(), movable(found)))
            return world.layout_of(with_whole_modules(world, operation(old, new)))

        self._change(lambda simulation: combined(simulation.world, find(simulation)))

    def _change(self, work: Work[Layout]) -> None:
        if self._latest:
            self._latest.withdraw()
        self._latest, self._is_behind = self._asker.ask(work, self._changed), True

    def _changed(self, layout: Layout) -> None:
        self.layout, self._is_behind = layout, False
        if not layout:
            self.clear()
