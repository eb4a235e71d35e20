"""What the player holds, a building or a paste, and the command that a drag with it gives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from game.campaign.referee import locked_kinds
from game.catalog.kind import MINE, Behaviour, Carries, Role, Setting
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import TRAITS
from game.planning.buses import SINGLE, Bus, ends_at
from game.planning.fitting import merge
from game.planning.ground import Cell, Ground, Lookup, is_plain, lookup_in, ports_of, tiles_of
from game.planning.laying import build_along, build_bus
from game.planning.lines import LINE_OF, RAIL, Line
from game.planning.open_ends import OpenEnds
from game.planning.routing import DragPath, Leg
from game.planning.toolset import group_of, kind_named, stands_below
from game.planning.track_laying import is_through_track, lies_along, rails_left_by, snapped
from game.planning.trunks.drilling import drills_along
from game.planning.trunks.laying import trunk_along
from game.planning.trunks.placing import (
    PORTS,
    is_placed_by_block,
    pieces_along,
    ports_along,
    reversed_port,
    stations_along,
)
from game.world import arranging
from game.world.commands import IS_REFUSED, Build, Replace
from game.world.layout import Building, Layout
from game.world.world import World

LONGEST_DRAG = 2000
"""A drag reaches so many tiles along each axis."""
MOST_REPEATED = 250_000
"""One drag repeats a paste up to so many buildings."""


class Drag(NamedTuple):
    """A drag is where the mouse has been since its button went down. A hover is a drag of one
    cell."""

    legs: tuple[Leg, ...]
    backwards: bool = False
    is_varied: bool = False
    """The drag crosses other lines in the second of its line's two ways."""
    reach: int = LONGEST_DRAG
    slack: tuple[int, int] = (0, 0)
    """The mouse may have missed by so many tiles at each end, as it does from far away."""
    takes_all: bool = False
    """The drag carries on all the open ends that lie side by side where it starts."""
    grain: int = 1
    """The drag lays squares of so many tiles."""

    @classmethod
    def at(cls, cell: Cell, floor: int) -> "Drag":
        return cls((Leg(cell, cell, floor),))

    def to(self, cell: Cell, floor: int) -> "Drag":
        """A change of floor leaves an anchor where the mouse was."""
        drag = self if floor == self.legs[-1].floor else self.anchored()
        start, end, _, across_first = drag.legs[-1]
        x, y = (
            min(max(to, at - self.reach), at + self.reach)
            for at, to in zip(start, cell, strict=True)
        )
        here, first, last = (
            (at[0] // self.grain, at[1] // self.grain) for at in ((x, y), start, end)
        )
        dx, dy = abs(here[0] - first[0]), abs(here[1] - first[1])
        # A leg first runs the way that the mouse left, or was last in line with, its start.
        if here != last and (last == first or not dx or not dy):
            across_first = dx >= dy
        return drag._ending(Leg(start, (x, y), floor, across_first))

    def anchored(self) -> "Drag":
        last = self.legs[-1]
        if last.start == last.end and len(self.legs) > 1:
            return self
        return self._replace(legs=(*self.legs, last._replace(start=last.end)))

    def unanchored(self) -> "Drag":
        """Take back the latest anchor. The drag then ends on the floor that led there."""
        earlier, last = self._replace(legs=self.legs[:-1]), self.legs[-1]
        return earlier.to(last.end, earlier.legs[-1].floor) if earlier.legs else self

    def bent_the_other_way(self) -> "Drag":
        return self._ending(self.legs[-1]._replace(across_first=not self.legs[-1].across_first))

    def _ending(self, leg: Leg) -> "Drag":
        return self._replace(legs=(*self.legs[:-1], leg))


class Tool(NamedTuple):
    kind: str
    rotation: int = 0
    setting: str = ""
    is_aimed: bool = False
    """The player has turned it, so it no longer turns to match what it is held over."""
    bus: Bus = SINGLE
    """A belt or a pipe is laid in so many lanes."""

    @property
    def line(self) -> Line | None:
        """Give the line that dragging lays a path of. Anything else is laid in a row."""
        line = LINE_OF.get(self.kind)
        return line if line and line.tool == self.kind else None

    @property
    def makes_buses(self) -> bool:
        return bool(self.line and self.line.makes_buses)

    @property
    def turns_to_match(self) -> bool:
        """A station across its rail would be of no use, so turning one only swaps its sides."""
        is_on_a_rail = is_through_track(self.kind) and not self.works_by_block
        return not self.line and (not self.is_aimed or is_on_a_rail)

    @property
    def works_by_block(self) -> bool:
        return is_placed_by_block(self.kind)

    @property
    def goes_below(self) -> bool:
        return stands_below(self.kind)

    def turned(self, quarters: int) -> "Tool":
        """A port lies on the edge under the mouse, so turning it makes it run the other way."""
        if self.kind in PORTS:
            return self._replace(kind=reversed_port(self.kind))
        return self._replace(rotation=(self.rotation + quarters) % 4, is_aimed=True)

    def mirrored(self) -> "Tool":
        return self._replace(kind=KINDS[TRAITS["mirror"][NUMBER[self.kind]]].name)

    def open_ends(self, drag: Drag, world: World) -> OpenEnds | None:
        """Find the several ends that the drag would carry on, if it took them all."""
        if not (self.line and self.makes_buses):
            return None
        ground = Ground(lookup_in(world), self.line.carries)
        return ends_at(ground, DragPath(drag.legs, self.rotation))

    def command(self, drag: Drag, world: World) -> Build:
        if self.works_by_block:
            return self._by_block(drag, world)
        lookup = lookup_in(world, sees_trunks=self.line != RAIL)
        if line := self.line:
            ground = Ground(lookup, line.carries, locked_kinds(world))
            legs = snapped(drag.legs, drag.slack, ground, world) if line == RAIL else drag.legs
            route = DragPath(legs, self.rotation, drag.backwards)
            ends = self.open_ends(drag, world) if drag.takes_all else None
            if ends or (line.makes_buses and self.bus != SINGLE):
                return build_bus(route, ends or self.bus, ground)
            return build_along(route, drag.is_varied, ground, world)
        one = Building(self.kind, 0, 0, drag.legs[-1].floor, self.rotation, self.setting)
        if self.turns_to_match:
            one = one._replace(rotation=_matching(one, drag.legs[0].start, lookup))
        row = _row(Layout.of([one]), drag)
        if is_through_track(self.kind):
            row = Layout.of(_inheriting(new, lookup) for new in row)
        # Only for a building that will stand may another give way.
        lifted = [old for new in row for old in _giving_way(new, lookup)]
        verdicts = world.judge(Build(row, Replace.BELTS, Layout.of(lifted)))
        standing = row.where(~IS_REFUSED[verdicts])
        lifted = [old for new in standing for old in _giving_way(new, lookup)]
        if is_through_track(self.kind):
            replaced = ((old, new) for new in standing for old in _giving_way(new, lookup))
            rails = (
                rail
                for old, new in replaced
                if lies_along(old, new)
                for rail in rails_left_by(old, new)
            )
            row = row.joined(Layout.of(rails))
        if kind_named(self.kind).behaviour == Behaviour.SOURCE:
            joins = merge(Ground(lookup, Carries.SHAPES, locked_kinds(world)), list(standing))
            row, lifted = row.joined(Layout.of(joins.pieces)), lifted + joins.lifted
        return Build(row, Replace.BELTS, Layout.of(lifted))

    def _by_block(self, drag: Drag, world: World) -> Build:
        if self.line:
            route = DragPath(drag.legs, self.rotation, drag.backwards)
            return trunk_along(route, self.line, world, not drag.is_varied, not any(drag.slack))
        leg = drag.legs[-1]._replace(start=drag.legs[0].start)
        if self.kind in PORTS:
            return ports_along(self.kind, leg, world)
        held = Building(self.kind, 0, 0, leg.floor, self.rotation)
        if kind_named(self.kind).behaviour == Behaviour.DRILL:
            return drills_along(held, leg, self.turns_to_match, world)
        if kind_named(self.kind).behaviour == Behaviour.SHAFT:
            held = held._replace(floor=MINE)
        if kind_named(self.kind).fills_block:
            return pieces_along(held, leg, self.turns_to_match, world)
        giving_way = partial(_giving_way, lookup=lookup_in(world, sees_trunks=False))
        return stations_along(held, leg, self.turns_to_match, world, giving_way)


@dataclass(frozen=True)
class Paste:
    """Buildings in hand, with the tile under the mouse as their origin."""

    layout: Layout
    floor: int
    """This floor of the layout follows the player's floor."""
    headroom: range
    """The buildings can be raised by so many floors."""
    moving: Layout | None = None
    """If the buildings are being moved, this is where they stand now."""
    replacing: Replace = Replace.NOTHING

    @classmethod
    def of(cls, layout: Layout, floor: int, moving: Layout | None = None) -> "Paste":
        kinds, floors = layout.rows["kind"], layout.rows["floor"]
        low = int((floors + TRAITS["lowest"][kinds]).min())
        high = int((floors + TRAITS["highest"][kinds]).max())
        down = int((TRAITS["bottom"][kinds] - floors).max())
        if low < high:  # it never sinks partly into the mine, nor rises partly out of it
            down = max(down, -max(low, 0))
        up = 0 if low == MINE < high else int((TRAITS["top"][kinds] - floors).min())
        return cls(layout, min(max(floor, low), high), range(down, up + 1), moving)

    @property
    def goes_below(self) -> bool:
        """Whether any of it can be built in the mine."""
        return int(self.layout.rows["floor"].min()) + self.headroom.start <= MINE

    def turned(self, quarters: int) -> "Paste":
        return replace(self, layout=arranging.turned(self.layout, quarters))

    def mirrored(self) -> "Paste":
        return replace(self, layout=arranging.mirrored(self.layout))

    def lift_to(self, floor: int) -> int:
        return max(min(floor - self.floor, self.headroom.stop - 1), self.headroom.start)

    def placed(self, drag: Drag) -> Layout:
        last = drag.legs[-1]
        layout = arranging.raised(self.layout, self.lift_to(last.floor))
        return layout.moved(*last.end) if self.moving else _row(layout, drag)

    def command(self, drag: Drag, world: World) -> Build:
        return Build(self.placed(drag), self.replacing, self.moving)


def _row(layout: Layout, drag: Drag) -> Layout:
    """Lay copies side by side, along the axis on which the drag went further."""
    (x, y), end, area = drag.legs[0].start, drag.legs[-1].end, layout.area()
    dx, dy = end[0] - x, end[1] - y
    if abs(dx) >= abs(dy):
        places = [(x + by, y) for by in _paces(dx, area.width)]
    else:
        places = [(x, y + by) for by in _paces(dy, area.height)]
    return layout.repeated(places[: max(MOST_REPEATED // len(layout), 1)])


def _paces(distance: int, size: int) -> range:
    return range(0, distance + 1, size) if distance >= 0 else range(0, distance - 1, -size)


def _matching(held: Building, cell: Cell, lookup: Lookup) -> int:
    """Find the rotation that keeps the most connectors of the line, or the variant, on a cell."""
    old = lookup(*cell, held.floor)
    if not old:
        return _plugged_in(held._replace(x=cell[0], y=cell[1]), lookup)
    if not (is_plain(old) or group_of(old.kind) == group_of(held.kind)):
        return held.rotation

    if is_through_track(held.kind):
        here = held._replace(x=cell[0], y=cell[1])
        turns = (here._replace(rotation=(held.rotation + more) % 4) for more in range(2))
        return next((new for new in turns if lies_along(old, new)), held).rotation

    def likeness(rotation: int) -> tuple[int, bool, bool]:
        new = held._replace(x=cell[0], y=cell[1], rotation=rotation)
        kept = [
            port
            for carries in Carries
            for port in ports_of(new, carries)
            if {port, port._replace(role=Role.BOTH)}.intersection(ports_of(old, carries))
        ]
        return len(kept), any(port.role == Role.IN for port in kept), rotation == held.rotation

    return max(range(4), key=likeness)


def _plugged_in(held: Building, lookup: Lookup) -> int:
    """A constant, a button or a small display faces a connector beside it. Others keep theirs."""
    kind, ground = kind_named(held.kind), Ground(lookup, Carries.SIGNAL)
    if len(kind.connectors) != 1 or len(kind.tiles) != 1:
        return held.rotation
    turns = (held._replace(rotation=(held.rotation + more) % 4) for more in range(4))
    linked = (new for new in turns if any(map(ground.is_linked, ground.ports(new))))
    return next(linked, held).rotation


def _inheriting(new: Building, lookup: Lookup) -> Building:
    """A station or depot keeps the name or schedule of the one that it replaces. A station with
    none is named as it is built."""
    old, setting = lookup(*new[1:4]), kind_named(new.kind).setting
    if old and old[1:4] == new[1:4] and kind_named(old.kind).setting == setting:
        return (
            new._replace(setting=old.setting) if setting == Setting.NAME or not new.setting else new
        )
    return new._replace(setting="") if setting == Setting.NAME else new


def _giving_way(new: Building, lookup: Lookup) -> Iterator[Building]:
    """A building replaces one of its toolbar group in place, and the plain pipes, wires or rails
    that it has a connector for. Belts give way to anything."""
    for old in {lookup(*tile) for tile in tiles_of(new)}:
        if old and old != new:
            is_variant = old[1:4] == new[1:4] and group_of(old.kind) == group_of(new.kind)
            line = LINE_OF.get(old.kind)
            if line == RAIL and is_through_track(new.kind) and not lies_along(old, new):
                continue
            if is_variant or (line and not line.is_one_way and ports_of(new, line.carries)):
                yield old
