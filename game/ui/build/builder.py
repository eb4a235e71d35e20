"""Turns the mouse's work on the map into previews and commands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from game.catalog.kind import BLOCK
from game.planning.building import Preview, lay, preview_of
from game.planning.buses import SINGLE, Bus
from game.planning.erasing import Eraser, remove
from game.planning.ground import Cell
from game.planning.lines import LINE_OF, RAIL, Line
from game.planning.modules.pasting import GridPaste, copy_of, paste_of
from game.planning.moving import flipped_along_itself, in_place, rearrange_one, turn_one
from game.planning.pointing import Pointer
from game.planning.routing import line
from game.planning.tools import Drag, Paste, Tool
from game.planning.toolset import group_of, kind_named
from game.planning.track_laying import LONGEST_TRACK
from game.planning.trunks.laying import LONGEST_TRUNK
from game.sim.simulation import Simulation
from game.ui.build.modes import Boxing, Erasing, Hand, Holding, Idle, Laying, Mode, Moving
from game.ui.build.selecting import Box, Purpose, Selector
from game.ui.factory.asking import Asker, Question, Request
from game.ui.factory.edits import EditKind, Edits
from game.world import arranging
from game.world.commands import Build, Empty, Outcome, Redo, Replace, Undo
from game.world.layout import Building, Layout


class Builder:
    def __init__(self, asker: Asker, edited: Callable[[Outcome, EditKind], None]) -> None:
        self.mode: Mode = Idle()
        self.cell: Cell = (0, 0)
        self.floor = 0
        self.slack = 0
        """The mouse may be missing what the player means by so many tiles."""
        self.forcing = False
        """A paste would replace whatever is in its way."""
        self.taking_all = False
        """A drag that began now would carry on all the open ends beside its start."""
        self.locked = frozenset[str]()
        """These kinds cannot be taken up yet."""
        self.preview: Preview | None = None
        self.hovered: Building | None = None
        self.boxed: Layout | None = None
        self.edits = Edits(asker, edited)
        self.selector = Selector(asker, self.edits)
        self._rotation = 0
        self._bus = SINGLE
        """The size lasts from one tool to the next, until the hand is emptied."""
        self._eraser = Eraser()
        self._asker = asker
        self._can_aim = False
        self._just_laid: tuple[Hand, Drag] | None = None
        """A module that has just been built is not shown again, refused, on top of itself."""
        self._preview = Question[Preview](asker)
        self._hovered = Question[Building | None](asker)
        self._boxed = Question[Layout](asker)
        self._picking: Request[Building | Layout | None] | None = None

    @property
    def hand(self) -> Hand | None:
        return None if isinstance(self.mode, Idle | Boxing) else self.mode.hand

    @property
    def drag(self) -> Drag | None:
        return self.mode.drag if isinstance(self.mode, Laying | Moving) else None

    @property
    def box(self) -> Box | None:
        return self.mode.box if isinstance(self.mode, Boxing) else None

    @property
    def erasing(self) -> bool:
        return isinstance(self.mode, Erasing)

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
        """Give the drag, if it lays a belt or another line."""
        return self.drag if self.line else None

    @property
    def line(self) -> Line | None:
        """Give the line that the drag lays, if it lays one."""
        return self.tool.line if self.tool and self.drag else None

    @property
    def bus(self) -> Bus | None:
        """Give the size of what the tool lays, if it is one that can lay several lanes."""
        return self.tool.bus if self.tool and self.tool.makes_buses else None

    @property
    def ends_taken(self) -> int:
        """Count the open ends that the drag carries on, if it takes them all."""
        takes_all = self.drag.takes_all if self.drag else self.taking_all
        return self.preview.open_ends if self.preview and takes_all else 0

    @property
    def builds_from_afar(self) -> bool:
        return bool(self.paste or self.works_by_block or (self.tool and self.tool.line == RAIL))

    @property
    def works_by_block(self) -> bool:
        return bool(self.tool and self.tool.works_by_block)

    @property
    def pointer(self) -> Pointer:
        return Pointer(self.cell, self.floor, is_near=not self.slack)

    @property
    def can_travel(self) -> bool:
        """Whether a drag is under way that still makes sense after a flight across the map."""
        return bool(self.route) or isinstance(self.mode, Moving)

    @property
    def offer(self) -> str:
        """Name what the pipette would take up in place of a miner that is held over the wrong
        field."""
        offer = self.preview.offer if self.preview and not self.drag else ""
        return "" if offer in self.locked else offer

    @property
    def is_dragging(self) -> bool:
        return not isinstance(self.mode, Idle | Holding)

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
        self._stop_picking()
        self._change_hand(Tool(kind, self._rotation, setting, is_aimed, self._bus))

    def resize(self, bus: Bus) -> None:
        if self.tool:
            self._bus = bus
            self._change_hand(self.tool._replace(bus=bus))

    def hold_paste(self, layout: Layout) -> None:
        self.take_up(paste_of(arranging.centred(layout), self.floor))

    def hold_copy(self, standing: Layout) -> None:
        self.take_up(copy_of(standing, self.floor))

    def take_up(self, paste: Paste) -> None:
        self.put_away()
        self.mode = Holding(paste)

    def drop(self) -> None:
        self._stop_picking()
        self.mode, self._bus = Idle(), SINGLE

    def put_away(self) -> None:
        self.drop()
        self.selector.clear()

    def rotate(self, quarters: int) -> None:
        """Turn what is in hand, selected or pointed at. A dragged belt is turned end for end."""
        if (route := self.route) and self.is_drawing:
            self._change_drag(route._replace(backwards=not route.backwards))
        elif self.hand:
            self._change_hand(self._as_shown(self.hand).turned(quarters))
            self._rotation = self.tool.rotation if self.tool else self._rotation
        elif self.selector.is_in_use:
            self.selector.move(in_place(partial(arranging.turned, quarters=quarters)))
        elif self._is_pointing():
            self.edits.run(EditKind.MOVE, partial(turn_one, self.pointer, quarters))

    def mirror(self) -> None:
        """Flip what is in hand, selected or pointed at, or the bend of the belt that is being
        dragged."""
        if route := self.route:
            self._change_drag(route.bent_the_other_way())
        elif self.hand:
            self._change_hand(self.hand.mirrored())
        elif self.selector.is_in_use:
            self.selector.move(in_place(arranging.mirrored))
        elif self._is_pointing():
            flip = partial(rearrange_one, self.pointer, flipped_along_itself)
            self.edits.run(EditKind.MOVE, flip)

    def vary_drag(self) -> None:
        """Switch a box between one floor and all, a line between its ways of crossing, or
        repeated modules between leaving room and touching."""
        if self.box:
            self.mode = Boxing(self.box._replace(every_floor=not self.box.every_floor))
        elif drag := self.drag:
            self._change_drag(drag._replace(is_varied=not drag.is_varied))

    def point_at(self, cell: Cell, floor: int) -> None:
        before, self.cell, self.floor = self.cell, cell, floor
        if self.erasing and cell != before:
            self._erase(line(before, cell)[1:])
        if self.drag:
            drag = self.drag.to(self._aim(), floor)
            self._change_drag(drag._replace(slack=(drag.slack[0], self.slack)))
        if self.box:
            self.mode = Boxing(self.box._replace(end=cell, floor=floor))

    def start_laying(self) -> None:
        if self.hand:
            self.mode = Laying(self.hand, self._drag_here())

    def start_moving(self) -> None:
        if chosen := self.selection:
            self.mode = Moving.of(chosen, self._drag_here(), self.cell, self.floor)

    def start_box(self, purpose: Purpose) -> None:
        self.drop()
        self.mode = Boxing(Box(purpose, self.cell, self.cell, self.floor))

    def start_erasing(self) -> None:
        self.end_drags()
        self.mode, self._eraser = Erasing(self.hand), Eraser()
        self._erase([self.cell])

    def finish_drag(self) -> None:
        mode = self.mode
        if isinstance(mode, Boxing):
            self._finish_box(mode.box)
        elif isinstance(mode, Moving):
            self.selector.move(mode.placed)
        elif isinstance(mode, Laying):
            kind = EditKind.BUILD if self.tool else EditKind.PASTE
            self.edits.run(kind, partial(lay, self._as_forced(mode.hand), mode.drag))
            if isinstance(mode.hand, GridPaste) and self.preview and not self.preview.refusal:
                self._just_laid = self._as_forced(mode.hand), self._drag_here()
        self.end_drags()

    def end_drags(self) -> None:
        hand = None if isinstance(self.mode, Moving) else self.hand
        self.mode = Holding(hand) if hand else Idle()

    def pick(self) -> None:
        """Take up a copy of the building or else the module under the mouse, or anchor the dragged
        belt there."""
        if route := self.route:
            self._change_drag(route.anchored())
        elif self.offer:
            self.hold(self.offer)
        else:
            self._stop_picking()
            self._picking = self._asker.ask(partial(_thing_at, self.pointer), self._take_copy)

    def delete(self) -> None:
        """Remove the selection, or the dragged belt's latest anchor."""
        if route := self.route:
            self._change_drag(route.unanchored())
        elif not self.is_dragging:
            self.selector.delete()

    def empty(self) -> None:
        if self.selector.is_in_use:
            self.selector.empty()
        else:
            self.edits.run(EditKind.EMPTY, partial(_empty_at, self.pointer))

    def select_connected(self) -> None:
        self.drop()
        tile = *self.cell, self.floor
        self.selector.add(lambda simulation: simulation.connected(*tile))

    def select_all(self) -> None:
        self.drop()
        self.selector.add(lambda simulation: simulation.world.layout())

    def undo(self) -> None:
        self._retrace(EditKind.UNDO, Undo())

    def redo(self) -> None:
        self._retrace(EditKind.REDO, Redo())

    def set_text(self, buildings: Layout, are_new: bool, text: str) -> None:
        layout = Layout.of(building._replace(setting=text) for building in buildings)
        self.edits.submit(EditKind.CHANGE, Build(layout, Replace.ANYTHING, continues=are_new))

    def click(self, open_building: Callable[[Building], object]) -> Request[Any]:
        """Offer the building under the mouse to be opened, or else select the module there."""
        pointer = self.pointer

        def answer(found: tuple[Building | None, Layout]) -> None:
            building, module = found
            if not (building and open_building(building)) and module and not self.hand:
                self.selector.add(lambda simulation: pointer.module(simulation.world))

        return self._asker.ask(
            lambda sim: (pointer.building(sim.world), pointer.module(sim.world)), answer
        )

    def update(self, revision: int, on_map: bool) -> None:
        """Ask, in every frame, for the preview, the box's contents or the hovered building."""
        self._can_aim = on_map
        if isinstance(self.mode, Moving):
            self.mode = self.mode.carrying(self.selection) if self.selection else Idle()
        self.preview = self.hovered = self.boxed = None
        if self.box:
            self.boxed = self._boxed.ask((self.box, revision), self.box.contents)
        else:
            self._boxed.forget()
        can_build = self.pointer.is_near or self.builds_from_afar
        if self.hand and on_map and can_build and not self.erasing:
            hand, drag = self._as_forced(self.hand), self.drag or self._drag_here()
            if self._just_laid == (hand, drag):
                self._preview.forget()
                return
            self._just_laid = None
            self.preview = self._preview.ask(
                (hand, drag, revision), partial(preview_of, hand, drag)
            )
            return
        self._preview.forget()
        if on_map and not self.box:
            pointer = self.pointer
            self.hovered = self._hovered.ask(
                (pointer, revision), lambda simulation: pointer.building(simulation.world)
            )

    def _retrace(self, kind: EditKind, command: Undo | Redo) -> None:
        self._just_laid = None
        self.end_drags()
        self.selector.clear()
        self.edits.submit(kind, command)

    def _aim(self) -> Cell:
        """A module moves by half blocks, which spares planning it again for every tile."""
        paste, half = self.paste, BLOCK // 2
        if isinstance(paste, GridPaste) and not paste.moving and paste.snaps:
            return self.cell[0] // half * half + half // 2, self.cell[1] // half * half + half // 2
        return self.cell

    def _drag_here(self) -> Drag:
        drag = Drag.at(self._aim(), self.floor)._replace(slack=(self.slack, self.slack))
        drag = drag._replace(takes_all=self.taking_all and bool(self.bus))
        if self.works_by_block or isinstance(self.paste, GridPaste):
            return drag._replace(reach=LONGEST_TRUNK, grain=BLOCK)
        return drag._replace(reach=LONGEST_TRACK) if self.tool and self.builds_from_afar else drag

    def _is_pointing(self) -> bool:
        """Whether a key means the building under the mouse. `hovered` may lag behind the mouse."""
        return self._can_aim and not self.box

    def _change_hand(self, hand: Hand) -> None:
        """A drag that is under way goes on with the new hand."""
        match self.mode, hand:
            case (Laying() | Erasing()) as mode, _:
                self.mode = replace(mode, hand=hand)
            case Moving() as move, Paste() as paste:
                self.mode = replace(move, hand=paste)
            case _:
                self.mode = Holding(hand)

    def _change_drag(self, drag: Drag) -> None:
        assert isinstance(self.mode, Laying | Moving)
        self.mode = replace(self.mode, drag=drag)

    def _stop_picking(self) -> None:
        if self._picking:
            self._picking.withdraw()
        self._picking = None

    def _as_forced(self, hand: Hand) -> Hand:
        if isinstance(hand, GridPaste):
            hand = replace(hand, replaces_all=self.taking_all)
        if isinstance(hand, Paste) and not hand.moving:
            return replace(hand, replacing=Replace.ANYTHING if self.forcing else Replace.BELTS)
        return hand

    def _as_shown(self, hand: Hand) -> Hand:
        """A building that has turned to match a belt, or a module to meet a trunk, turns on from
        there."""
        if isinstance(hand, GridPaste) and not hand.is_aimed and self.preview:
            return hand.turned(self.preview.turns)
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
            self.edits.run(EditKind.CHANGE, lambda sim: remove(box.contents(sim), sim))

    def _take_copy(self, found: Building | Layout | None) -> None:
        self.drop()
        if isinstance(found, Layout):
            self.hold_copy(found)
        elif found and not kind_named(found.kind).fixed:
            self._rotation = found.rotation
            line = LINE_OF.get(found.kind)
            self.hold(line.tool if line else found.kind, found.setting)

    def _erase(self, cells: list[Cell]) -> None:
        self.selector.clear()
        work = partial(self._eraser.erase, cells, self.floor, self.pointer.is_near)
        self.edits.run(EditKind.CHANGE, work)


def _thing_at(pointer: Pointer, sim: Simulation) -> Building | Layout | None:
    return pointer.building(sim.world) or pointer.module(sim.world) or None


def _empty_at(pointer: Pointer, sim: Simulation) -> Outcome:
    return sim.execute(Empty(Layout.of(filter(None, [pointer.building(sim.world)]))))
