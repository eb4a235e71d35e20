"""Turns the mouse's work on the map into previews and commands."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import TRAITS
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.ui.question import Question
from game.ui.routing import Cell, line
from game.ui.tools import Stroke, Tool
from game.world.commands import REFUSALS, Build, Command, Outcome, Remove, Replace, Verdict
from game.world.layout import Building, Layout


class Preview(NamedTuple):
    layout: Layout
    verdicts: NDArray[np.uint8]


def refusal(verdicts: NDArray[np.uint8]) -> str:
    """Why the first refused building is refused, or nothing."""
    refused = verdicts[verdicts >= Verdict.OCCUPIED]
    return REFUSALS[Verdict(int(refused[0]))] if len(refused) else ""


class Builder:
    def __init__(self, runner: Runner) -> None:
        self.tool: Tool | None = None
        self.cell: Cell = (0, 0)
        self.floor = 0
        self.preview: Preview | None = None
        self.hovered: Building | None = None
        self.selection: Layout | None = None
        self.laying_from: Cell | None = None
        self.erasing = False
        self._across_first = True
        self._rotation = 0
        self._runner = runner
        self._preview = Question[Preview](runner)
        self._hovered = Question[Building | None](runner)
        self._selecting: Future[Layout] | None = None
        self._picking: Future[Building | None] | None = None
        self._edits: deque[tuple[Future[Outcome], bool]] = deque()

    def hold(self, kind: str, setting: str = "") -> None:
        """Take up a building, facing the way that the last one did."""
        self.deselect()
        self.tool = Tool(kind, self._rotation, setting)

    def drop(self) -> None:
        self.end_drags()
        self.tool = None

    def rotate(self, quarters: int) -> None:
        if self.tool:
            self.tool = self.tool.turned(quarters)
            self._rotation = self.tool.rotation

    def mirror(self) -> None:
        """Flip the building, or the bend of the belt that is being dragged."""
        if self.tool:
            self.tool = self.tool.mirrored()
            self._across_first = not self._across_first

    def point_at(self, cell: Cell, floor: int) -> None:
        if self.erasing and cell != self.cell:
            self._erase(line(self.cell, cell)[1:])
        if self.laying_from and cell != self.cell:
            self._choose_first_leg(self.laying_from, cell)
        self.cell, self.floor = cell, floor

    def start_laying(self) -> None:
        self.laying_from = self.cell

    def finish_laying(self) -> None:
        if self.tool and self.laying_from:
            self._edits.append((self._runner.ask(partial(_lay, self._stroke(self.tool))), True))
        self.laying_from = None

    def start_erasing(self) -> None:
        self.erasing = True
        self._erase([self.cell])

    def end_drags(self) -> None:
        self.laying_from, self.erasing = None, False

    def pick(self) -> None:
        """Take up a copy of the building under the mouse."""
        self._picking = self.building_here()

    def select_connected(self) -> None:
        self.drop()
        self._selecting = self._runner.ask(partial(_connected, self.cell, self.floor))

    def deselect(self) -> None:
        self.selection = self._selecting = None

    def delete_selection(self) -> None:
        if selecting := self._selecting:
            removal = self._runner.ask(lambda sim: sim.execute(Remove(selecting.result())))
            self._edits.append((removal, False))
        elif self.selection:
            self._submit(Remove(self.selection))
        self.deselect()

    def set_text(self, buildings: Layout, text: str) -> None:
        layout = Layout.of(building._replace(setting=text) for building in buildings)
        self._submit(Build(layout, Replace.ANYTHING))

    def building_here(self) -> Future[Building | None]:
        return self._runner.ask(partial(_building_at, self.cell, self.floor))

    def update(self, revision: int, on_map: bool) -> None:
        """Once a frame: collect the simulation's answers and ask what has become open."""
        if self._picking and self._picking.done():
            self._take_copy(self._picking.result())
            self._picking = None
        if self._selecting and self._selecting.done():
            self.selection, self._selecting = self._selecting.result() or None, None
        self.preview = self.hovered = None
        if self.tool and on_map and not self.erasing:
            stroke = self._stroke(self.tool)
            self.preview = self._preview.ask((stroke, revision), partial(_preview, stroke))
            return
        self._preview.forget()
        if on_map:
            work = partial(_building_at, self.cell, self.floor)
            self.hovered = self._hovered.ask((self.cell, self.floor, revision), work)

    def outcomes(self) -> Iterator[tuple[Outcome, bool]]:
        """The edits that have run since the last call, and whether the tool laid each."""
        while self._edits and self._edits[0][0].done():
            outcome, was_laid = self._edits.popleft()
            yield outcome.result(), was_laid

    def _choose_first_leg(self, start: Cell, cell: Cell) -> None:
        """A belt first runs the way that the mouse left, or was last in line with, its start."""
        dx, dy = abs(cell[0] - start[0]), abs(cell[1] - start[1])
        if self.cell == start or not dx or not dy:
            self._across_first = dx >= dy

    def _stroke(self, tool: Tool) -> Stroke:
        return tool.stroke(self.laying_from or self.cell, self.cell, self.floor, self._across_first)

    def _take_copy(self, building: Building | None) -> None:
        if building is None or KINDS[NUMBER[building.kind]].fixed:
            self.drop()
            return
        self._rotation = building.rotation
        is_belt = TRAITS[NUMBER[building.kind]]["plain_belt"]
        self.hold("belt" if is_belt else building.kind, building.setting)

    def _erase(self, cells: list[Cell]) -> None:
        self.deselect()
        self._submit(Remove(Layout.of(Building("belt", *cell, self.floor) for cell in cells)))

    def _submit(self, command: Command) -> None:
        self._edits.append((self._runner.submit(command), False))


def _build(stroke: Stroke, sim: Simulation) -> Build:
    return Build(Layout.of(stroke.buildings(sim.world.building_at)), Replace.BELTS)


def _preview(stroke: Stroke, sim: Simulation) -> Preview:
    build = _build(stroke, sim)
    return Preview(build.layout, sim.world.judge(build))


def _lay(stroke: Stroke, sim: Simulation) -> Outcome:
    """Planned where it runs, a stroke joins one that was laid a moment before."""
    return sim.execute(_build(stroke, sim))


def _building_at(cell: Cell, floor: int, sim: Simulation) -> Building | None:
    return sim.world.building_at(*cell, floor)


def _connected(cell: Cell, floor: int, sim: Simulation) -> Layout:
    """Without the vortex, which cannot be deleted."""
    layout = sim.connected(*cell, floor)
    return layout.where(TRAITS["fixed"][layout.rows["kind"]] == 0)
