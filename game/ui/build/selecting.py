"""The selection, the box that changes it, and what is done to it where it stands."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from game.catalog.kind import FLOORS
from game.catalog.tables import EXTENTS, TRAITS
from game.planning.ground import Cell
from game.planning.refusals import Refused, explained, refusal
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.ui.factory.edits import EditKind, Edits
from game.world.area import Area
from game.world.arranging import Motion
from game.world.commands import Build, Empty, Outcome, Remove
from game.world.layout import Layout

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

    def contents(self, simulation: Simulation) -> Layout:
        floors = range(FLOORS) if self.every_floor else range(self.floor, self.floor + 1)
        return _movable(simulation.world.buildings_in(self.area, floors))


class Selector:
    """Each change is worked out on the simulation thread from the one before, so keys may come
    faster than frames."""

    def __init__(self, runner: Runner, edits: Edits) -> None:
        self.layout: Layout | None = None
        self._runner, self._edits = runner, edits
        self._latest: Future[Layout] | None = None

    @property
    def is_in_use(self) -> bool:
        """Whether something is selected, or may be once the simulation has answered."""
        return self._latest is not None

    def update(self) -> None:
        if self._latest and self._latest.done():
            self.layout = self._latest.result() or None
            self._latest = self._latest if self.layout else None

    def settled(self) -> Callable[[], Layout]:
        """Gives the selection as of now. Only another thread may call it, since it waits."""
        return self._latest.result if self._latest else lambda: _NOTHING

    def clear(self) -> None:
        self.layout = self._latest = None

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

    def add(self, find: Callable[[Simulation], Layout]) -> None:
        self._combine(np.union1d, find)

    def subtract(self, find: Callable[[Simulation], Layout]) -> None:
        self._combine(np.setdiff1d, find)

    def delete(self) -> None:
        chosen = self.settled()
        self._edits.run(EditKind.CHANGE, lambda simulation: simulation.execute(Remove(chosen())))
        self.clear()

    def empty(self) -> None:
        chosen = self.settled()
        self._edits.run(EditKind.EMPTY, lambda simulation: simulation.execute(Empty(chosen())))

    def move(self, to: Callable[[Layout], Layout]) -> None:
        """The selection follows the buildings, or stays with them if the move is refused."""
        chosen = self.settled()
        edit = self._edits.run(EditKind.MOVE, lambda sim: move(chosen(), to, sim))
        self._latest = self._runner.ask(
            lambda _: chosen() if isinstance(edit.result(), Refused) else to(chosen())
        )

    def _combine(
        self,
        operation: Callable[[np.ndarray, np.ndarray], np.ndarray],
        find: Callable[[Simulation], Layout],
    ) -> None:
        chosen = self.settled()

        def combined(simulation: Simulation) -> Layout:
            world = simulation.world
            old, found = map(world.numbers_under, (chosen(), _movable(find(simulation))))
            return world.layout_of(operation(old, found))

        self._latest = self._runner.ask(combined)


def move(layout: Layout, to: Callable[[Layout], Layout], sim: Simulation) -> Outcome:
    """The buildings keep all that they hold. A move that changes nothing is no step to undo."""
    build = Build(to(layout))
    if not np.array_equal(build.layout.rows, layout.rows):
        build = replace(build, removing=layout, motion=Motion.between(layout, build.layout))
    outcome = sim.execute(build)
    return explained(outcome, refusal(build, outcome.verdicts, sim.world))


def in_place(arrange: Callable[[Layout], Layout]) -> Callable[[Layout], Layout]:
    """Turn or mirror a layout about the middle of its own area."""
    return partial(_in_place, arrange)


def _in_place(arrange: Callable[[Layout], Layout], layout: Layout) -> Layout:
    arranged = arrange(layout)
    old, new = layout.area(), arranged.area()
    # Rounding towards zero makes each turn undo the half tile that the one before gained.
    dx, dy = int((old.width - new.width) / 2), int((old.height - new.height) / 2)
    return arranged.moved(old.left + dx - new.left, old.top + dy - new.top)


def _movable(layout: Layout) -> Layout:
    """Without the vortex."""
    return layout.where(TRAITS["fixed"][layout.rows["kind"]] == 0)
