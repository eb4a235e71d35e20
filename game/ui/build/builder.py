"""Turns the mouse's work on the map into previews and commands."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import Carries
from game.planning.ground import Cell, Ground, lookup_in
from game.planning.laying import Withheld
from game.planning.lines import LINE_OF, RAIL, WIRE, Line
from game.planning.refusals import explained, miner_for, refusal
from game.planning.routing import line
from game.planning.stations import named
from game.planning.tools import Drag, Paste, Tool
from game.planning.toolset import group_of, kind_named
from game.planning.track_laying import LONGEST_TRACK, is_through_track, on_other_side
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.ui.build.selecting import Box, Purpose, Selector, in_place, move
from game.ui.factory.edits import EditKind, Edits
from game.ui.factory.question import Question
from game.world import arranging
from game.world.commands import Build, Empty, Outcome, Redo, Remove, Replace, Undo, Verdict
from game.world.layout import Building, Layout


@dataclass(frozen=True, eq=False)
class Preview:
    layout: Layout
    verdicts: NDArray[np.uint8]
    displaced: Layout
    """What would go to make room."""
    refusal: str
    named: Building | None
    """The one whose connectors are worth naming: a lone ghost, or what a wire is held over."""
    offer: str = ""
    """The kind that would work this field, where the one in hand is refused."""


class Builder:
    def __init__(self, runner: Runner) -> None:
        self.hand: Tool | Paste | None = None
        self.cell: Cell = (0, 0)
        self.floor = 0
        self.slack = 0
        """By how many tiles the mouse may be missing what it means."""
        self.drag: Drag | None = None
        self.box: Box | None = None
        self.erasing = False
        self.forcing = False
        """A paste would replace whatever is in its way."""
        self.locked = frozenset[str]()
        """The kinds that cannot be taken up yet."""
        self.preview: Preview | None = None
        self.hovered: Building | None = None
        self.boxed: Layout | None = None
        self.edits = Edits(runner)
        self.selector = Selector(runner, self.edits)
        self._rotation = 0
        self._spilt: dict[str, float] = {}
        self._runner = runner
        self._preview = Question[Preview](runner)
        self._hovered = Question[Building | None](runner)
        self._boxed = Question[Layout](runner)
        self._picking: Future[Building | None] | None = None

    @property
    def tool(self) -> Tool | None:
        return self.hand if isinstance(self.hand, Tool) else None

    @property
    def paste(self) -> Paste | None:
        return self.hand if isinstance(self.hand, Paste) else None

    @property
    def selection(self) -> Layout | None:
        return self.selector.layout

    @property
    def route(self) -> Drag | None:
        """The drag, if it lays a belt or another line."""
        return self.drag if self.line else None

    @property
    def line(self) -> Line | None:
        """What that drag lays."""
        return self.tool.line if self.tool and self.drag else None

    @property
    def builds_from_afar(self) -> bool:
        return bool(self.paste or (self.tool and self.tool.line == RAIL))

    @property
    def can_travel(self) -> bool:
        """Whether a drag is under way that still makes sense after a flight across the map."""
        return bool(self.route or (self.drag and self.paste and self.paste.moving))

    @property
    def offer(self) -> str:
        """What the pipette would take up in place of a miner that is held over the wrong field."""
        offer = self.preview.offer if self.preview and not self.drag else ""
        return "" if offer in self.locked else offer

    @property
    def is_dragging(self) -> bool:
        return bool(self.drag or self.box or self.erasing)

    @property
    def is_drawing(self) -> bool:
        """Whether a drag with something in hand has left its first cell."""
        return bool(self.drag and any(leg.start != leg.end for leg in self.drag.legs))

    def hold(self, kind: str, setting: str = "") -> None:
        """Take up a building, facing the way that the last one did."""
        if kind in self.locked:
            return
        held = self.tool
        if not held:
            self.put_away()
        is_aimed = bool(held and held.is_aimed and group_of(held.kind) == group_of(kind))
        self.hand = Tool(kind, self._rotation, setting, is_aimed)

    def hold_paste(self, layout: Layout) -> None:
        self.put_away()
        self.hand = Paste.of(arranging.centred(layout), self.floor)

    def drop(self) -> None:
        self.end_drags()
        self.hand = self._picking = None

    def put_away(self) -> None:
        self.drop()
        self.selector.clear()

    def rotate(self, quarters: int) -> None:
        """Turn what is in hand, selected or pointed at. A dragged belt is turned end for end."""
        if (route := self.route) and self.is_drawing:
            self.drag = route._replace(backwards=not route.backwards)
        elif self.hand:
            self.hand = self._as_shown(self.hand).turned(quarters)
            self._rotation = self.tool.rotation if self.tool else self._rotation
        elif self.hovered and is_through_track(self.hovered.kind) and not self.selector.is_in_use:
            self.edits.run(EditKind.MOVE, partial(_turn_station, self.cell, self.floor, quarters))
        else:
            self._rearrange(partial(arranging.turned, quarters=quarters))

    def mirror(self) -> None:
        """Flip the same, or the bend of the belt that is being dragged."""
        if route := self.route:
            self.drag = route.bent_the_other_way()
        elif self.hand:
            self.hand = self.hand.mirrored()
        elif self.selector.is_in_use:
            self._rearrange(arranging.mirrored)
        else:
            self._rearrange(_flipped_along_itself)

    def vary_drag(self) -> None:
        """Switch a box between one floor and all, or a line between its ways of crossing."""
        if self.box:
            self.box = self.box._replace(every_floor=not self.box.every_floor)
        elif route := self.route:
            self.drag = route._replace(is_varied=not route.is_varied)

    def point_at(self, cell: Cell, floor: int) -> None:
        before, self.cell, self.floor = self.cell, cell, floor
        if self.erasing and cell != before:
            self._erase(line(before, cell)[1:], continues=True)
        if self.drag:
            self.drag = self.drag.to(cell, floor)._replace(slack=(self.drag.slack[0], self.slack))
        if self.box:
            self.box = self.box._replace(end=cell, floor=floor)

    def start_laying(self) -> None:
        self.drag = self._drag_here()

    def start_moving(self) -> None:
        if chosen := self.selection:
            self.hand = Paste.of(chosen.moved(-self.cell[0], -self.cell[1]), self.floor, chosen)
            self.start_laying()

    def start_box(self, purpose: Purpose) -> None:
        self.drop()
        self.box = Box(purpose, self.cell, self.cell, self.floor)

    def start_erasing(self) -> None:
        self.erasing = True
        self._erase([self.cell], continues=False)

    def finish_drag(self) -> None:
        hand, drag = self._in_hand(), self.drag
        if self.box:
            self._finish_box(self.box)
        elif drag and isinstance(hand, Paste) and hand.moving:
            self.selector.move(lambda _: hand.placed(drag))
        elif drag and hand:
            self.edits.run(
                EditKind.BUILD if self.tool else EditKind.PASTE, partial(_lay, hand, drag)
            )
        self.end_drags()

    def end_drags(self) -> None:
        self.drag, self.box, self.erasing = None, None, False
        if self.paste and self.paste.moving:
            self.hand = None

    def pick(self) -> None:
        """Take up a copy of the building under the mouse, or anchor the dragged belt there."""
        if route := self.route:
            self.drag = route.anchored()
        elif self.offer:
            self.hold(self.offer)
        else:
            self._picking = self.building_here()

    def delete(self) -> None:
        """Remove the selection, or the dragged belt's latest anchor."""
        if route := self.route:
            self.drag = route.unanchored()
        elif not self.is_dragging:
            self.selector.delete()

    def empty(self) -> None:
        if self.selector.is_in_use:
            self.selector.empty()
        else:
            self.edits.submit(EditKind.EMPTY, Empty(self._tiles([self.cell])))

    def select_connected(self) -> None:
        self.drop()
        self.selector.add(partial(_connected, self.cell, self.floor))

    def select_all(self) -> None:
        self.drop()
        self.selector.add(lambda simulation: simulation.world.layout())

    def retrace(self, steps: int) -> None:
        """Undo with -1, and redo with 1."""
        self.end_drags()
        self.selector.clear()
        self.edits.submit(*((EditKind.UNDO, Undo()) if steps < 0 else (EditKind.REDO, Redo())))

    def set_text(self, buildings: Layout, are_new: bool, text: str) -> None:
        layout = Layout.of(building._replace(setting=text) for building in buildings)
        self.edits.submit(EditKind.CHANGE, Build(layout, Replace.ANYTHING, continues=are_new))

    def building_here(self) -> Future[Building | None]:
        return self._runner.ask(partial(_building_at, self.cell, self.floor))

    def update(self, revision: int, on_map: bool) -> None:
        """Once a frame: collect the simulation's answers and ask what has become open."""
        if self._picking and self._picking.done():
            self._take_copy(self._picking.result())
        self.selector.update()
        self.preview = self.hovered = self.boxed = None
        if self.box:
            self.boxed = self._boxed.ask((self.box, revision), self.box.contents)
        else:
            self._boxed.forget()
        if (hand := self._in_hand()) and on_map and not self.erasing:
            drag = self.drag or self._drag_here()
            self.preview = self._preview.ask((hand, drag, revision), partial(_preview, hand, drag))
            return
        self._preview.forget()
        if on_map and not self.box:
            work = partial(_building_at, self.cell, self.floor)
            self.hovered = self._hovered.ask((self.cell, self.floor, revision), work)

    def _drag_here(self) -> Drag:
        drag = Drag.at(self.cell, self.floor)._replace(slack=(self.slack, self.slack))
        return drag._replace(reach=LONGEST_TRACK) if self.tool and self.builds_from_afar else drag

    def _in_hand(self) -> Tool | Paste | None:
        if self.paste and not self.paste.moving:
            return replace(
                self.paste, replacing=Replace.ANYTHING if self.forcing else Replace.BELTS
            )
        return self.hand

    def _as_shown(self, hand: Tool | Paste) -> Tool | Paste:
        """A building that has turned to match a belt turns on from there."""
        if isinstance(hand, Tool) and hand.turns_to_match and self.preview:
            ghost = next(iter(self.preview.layout), None)
            if ghost and ghost.kind == hand.kind:
                return hand._replace(rotation=ghost.rotation)
        return hand

    def _finish_box(self, box: Box) -> None:
        if box.purpose == Purpose.ADD:
            self.selector.add(box.contents)
        elif box.purpose == Purpose.SUBTRACT:
            self.selector.subtract(box.contents)
        else:
            self.selector.clear()
            self.edits.run(EditKind.CHANGE, lambda sim: sim.execute(Remove(box.contents(sim))))

    def _rearrange(self, arrange: Callable[[Layout], Layout]) -> None:
        if self.selector.is_in_use:
            self.selector.move(in_place(arrange))
        elif self.hovered:
            self.edits.run(EditKind.MOVE, partial(_rearrange_one, self.cell, self.floor, arrange))

    def _take_copy(self, building: Building | None) -> None:
        self.drop()
        if building and not kind_named(building.kind).fixed:
            self._rotation = building.rotation
            line = LINE_OF.get(building.kind)
            self.hold(line.tool if line else building.kind, building.setting)

    def _erase(self, cells: list[Cell], continues: bool) -> None:
        self.selector.clear()
        if not continues:
            self._spilt = {}
        removal = Remove(self._tiles(cells), continues)
        self.edits.run(EditKind.CHANGE, partial(_erase_part, removal, self._spilt))

    def _tiles(self, cells: list[Cell]) -> Layout:
        return Layout.of(Building("belt", *cell, self.floor) for cell in cells)


def _preview(hand: Tool | Paste, drag: Drag, sim: Simulation) -> Preview:
    build = hand.command(drag, sim.world)
    verdicts, displaced = sim.world.plan(build)
    why = refusal(build, verdicts, sim.world)
    offer = miner_for(build, verdicts, sim.world) if isinstance(hand, Tool) else ""
    if isinstance(build, Withheld):
        verdicts, displaced = np.maximum(verdicts, Verdict.OCCUPIED.value), displaced[:0]
    named = next(iter(build.layout)) if len(build.layout) == 1 else None
    if isinstance(hand, Tool) and hand.line == WIRE:
        named = _building_at(drag.legs[-1].end, drag.legs[-1].floor, sim)
    return Preview(build.layout, verdicts, sim.world.layout_of(displaced), why, named, offer)


def _lay(hand: Tool | Paste, drag: Drag, sim: Simulation) -> Outcome:
    """What is refused is left out first, since a command that lifts anything is all or nothing."""
    build = hand.command(drag, sim.world)
    verdicts = sim.world.judge(build)
    why = refusal(build, verdicts, sim.world)
    if isinstance(build, Withheld):
        return explained(
            Outcome(sim.tick, verdicts=np.maximum(verdicts, Verdict.OCCUPIED.value)), why
        )
    standing = named(build.layout.where(verdicts < Verdict.OCCUPIED), sim)
    outcome = sim.execute(replace(build, layout=standing))
    return explained(replace(outcome, verdicts=verdicts), why)


def _erase_part(removal: Remove, spilt: dict[str, float], sim: Simulation) -> Outcome:
    """A part that drops paint reports all that its drag has dropped, which `spilt` keeps."""
    outcome = sim.execute(removal)
    for letter, litres in outcome.dropped.items():
        spilt[letter] = spilt.get(letter, 0) + litres
    return replace(outcome, dropped=dict(spilt)) if outcome.dropped else outcome


def _rearrange_one(
    cell: Cell, floor: int, arrange: Callable[[Layout], Layout], sim: Simulation
) -> Outcome:
    building = sim.world.building_at(*cell, floor)
    return move(Layout.of([building] if building else []), in_place(arrange), sim)


def _turn_station(cell: Cell, floor: int, quarters: int, sim: Simulation) -> Outcome:
    """A station or depot that is part of a track swaps sides, so that the track stays whole."""
    ground = Ground(lookup_in(sim.world), Carries.TRAINS)
    station = ground.at((*cell, floor))
    if station and any(map(ground.is_linked, ground.ports(station))):
        return move(Layout.of([station]), lambda _: Layout.of([on_other_side(station)]), sim)
    return _rearrange_one(cell, floor, partial(arranging.turned, quarters=quarters), sim)


def _flipped_along_itself(layout: Layout) -> Layout:
    """One building's mirror image, which faces the same way."""
    return arranging.turned(arranging.mirrored(layout), 2 * int(layout.rows["rotation"].sum()))


def _building_at(cell: Cell, floor: int, sim: Simulation) -> Building | None:
    return sim.world.building_at(*cell, floor)


def _connected(cell: Cell, floor: int, sim: Simulation) -> Layout:
    return sim.connected(*cell, floor)
