"""Copies what a view shows out of the live arrays. Its cost follows the view, not the factory."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import STEPS, Behaviour, Carries
from game.catalog.kinds import by_kind
from game.catalog.tables import THROWS, TRAITS, traits_of
from game.kernels import Ints, Record, Records, inlined, kernel, prefetch
from game.sim.core import Core
from game.sim.query.gather_paint import is_paintworks, read_paint
from game.sim.query.gather_work import IS_OPEN, read_work
from game.sim.query.inspection import stall_of
from game.sim.query.presence import PresenceReader
from game.sim.snapshot import (
    ITEM,
    MACHINE,
    PAINT,
    SIGNAL,
    STATION,
    WORK,
    Above,
    AreaSnapshot,
    Detail,
    Snapshot,
    Stall,
    View,
)
from game.sim.tick.lanes import row_of, shape_in, shapes_on, slot_of
from game.sim.tick.live import WINDOW, LiveArrays, Wiring
from game.sim.tick.nodes import period_of
from game.sim.tick.order import cluster_of, list_cluster, position
from game.sim.tick.trunk_rows import ARM_CELLS
from game.sim.trains.gather import TrainArrays, read_stations
from game.sim.trunks.gather import TrunkGatherer
from game.sim.wires.inspection import read_signals
from game.world.area import Area
from game.world.connectors import BELT, connector_of
from game.world.layout import NO_BUILDINGS
from game.world.table import contents, new_list

_BUFFERS = 3
"""One being drawn, one finished and one being filled."""
_MARGIN = THROWS[0]
"""A shape in view may belong to a launcher this far outside it."""
_HAVING = (
    by_kind(lambda kind: bool(kind.connectors_for(Carries.PAINT))),
    by_kind(lambda kind: bool(kind.connectors_for(Carries.SIGNAL))),
    by_kind(lambda kind: kind.behaviour in (Behaviour.LOADER, Behaviour.UNLOADER)),
    IS_OPEN,
)
_STEPS = np.array(STEPS, np.float64)
_SNAP = 4
"""The area searched is rounded out to this, so that a slow pan seldom searches anew."""


class _Sight(NamedTuple):
    buildings: Records
    pieces: Records
    numbers: Ints
    """The buildings in view."""
    plumbed: Ints
    """Those of them that have joints,"""
    wired: Ints
    """terminals,"""
    holding: Ints
    """a hold,"""
    open: Ints
    """or no top."""
    carriers: Ints
    """The buildings whose items are in view: `numbers`, and any that show overhead."""
    is_open: NDArray[np.bool_]
    """[kind]"""
    left: int
    top: int
    width: int
    height: int
    lowest: int
    above: int
    """The floors whose items are in view are from `lowest` up to `above`."""
    now: int
    lag: float
    """How far before `now`, up to a tick, the moment shown is."""


class _Leg(NamedTuple):
    """The straight way between a connector and the centre of its tile."""

    x: float
    y: float
    floor: int
    dx: float
    dy: float
    """The direction of travel."""
    way: float
    """-1 for an inlet, and 1 for an outlet."""


class _Path(NamedTuple):
    """How shapes cross one piece."""

    first: _Leg
    last: _Leg
    to_centre: float
    turns: bool
    throw: int
    """In half tiles, or 0."""


class _Moving(NamedTuple):
    view: View
    tick: int
    revision: int
    items: Records
    machines: Records
    paint: Records
    signals: Records
    stations: Records
    work: Records


class Gatherer:
    def __init__(self, simulation: Core) -> None:
        self._simulation = simulation
        self._still: tuple[object, AreaSnapshot] | None = None
        self._numbers: tuple[object, Ints, Ints, Ints, Ints, Ints, Ints] | None = None
        self._recent: _Moving | None = None
        self._items: list[Records] = [np.empty(0, ITEM)] * _BUFFERS
        self._machines: list[Records] = [np.empty(0, MACHINE)] * _BUFFERS
        self._paint: list[Records] = [np.empty(0, PAINT)] * _BUFFERS
        self._signals: list[Records] = [np.empty(0, SIGNAL)] * _BUFFERS
        self._work: list[Records] = [np.empty(0, WORK)] * _BUFFERS
        self._timetable = TrainArrays(simulation.railway)
        self._trunks = TrunkGatherer(simulation.world, simulation.tables, simulation.networks)
        self._presence = PresenceReader(simulation)

    def gather(self, view: View) -> Snapshot:
        """A snapshot of the present."""
        self._recent = None
        self._simulation.catch_up(self.clusters_in(view))
        self._presence.follow(view, is_whole=True)
        return self.read(view, self._simulation.tick)

    def clusters_in(self, view: View) -> Ints:
        """The clusters that must be at the present for `read`. Far away, nothing moves."""
        tables = self._simulation.tables
        listed = new_list(tables.clusters.used)
        if not self._reusable(view):
            _list_clusters(tables.live, tables.wiring, self._sight(_roomy(view), 0.0), listed)
        return contents(listed)

    def prepare(self, view: View) -> Ints:
        """Do what may not run beside the workers, and list the clusters as `clusters_in` does."""
        self._presence.follow(view)
        return self.clusters_in(view)

    def read(self, view: View, time: float) -> Snapshot:
        """`time` is at most a tick before the present."""
        simulation, live = self._simulation, self._simulation.tables.live
        self._recent = moving = self._reusable(view) or self._read_moving(_roomy(view), time)
        view = view._replace(area=moving.view.area)
        trains, cars = self._timetable.read(live.holds, view, time)
        return Snapshot(
            view,
            self._read_still(view),
            time,
            time / (2 * live.headway) % 1,
            moving.items,
            moving.machines,
            moving.paint,
            moving.signals,
            moving.stations,
            cars,
            trains,
            tuple(simulation.edits),
            simulation.ledger.deliveries,
            simulation.world.count,
            carried=self._trunks.carried(view, simulation.tick, time),
            traffic=self._trunks.traffic(),
            presence=self._presence.latest,
            trunk_travel=time / (2 * ARM_CELLS * live.headway) % 1,
            work=moving.work,
        )

    def _reusable(self, view: View) -> _Moving | None:
        """What was gathered last, if the view has the patience for it."""
        recent, simulation = self._recent, self._simulation
        if recent and recent.view.detail == view.detail == Detail.FAR:
            return recent._replace(view=view)  # it has nothing in it
        good = (
            recent
            and simulation.tick - recent.tick < view.patience
            and simulation.revision == recent.revision
            and (view.floors, view.lowest_moving) == (recent.view.floors, recent.view.lowest_moving)
            and (view.detail, view.above) == (recent.view.detail, recent.view.above)
            and recent.view.area.holds(view.area)
        )
        return recent if good else None

    def _read_moving(self, view: View, time: float) -> _Moving:
        simulation, live = self._simulation, self._simulation.tables.live
        sight = self._sight(view, simulation.tick - time)
        items, machines = self._read_items(live, sight), self._read_machines(live, sight)
        paint = _next_buffer(self._paint, len(sight.plumbed))
        if len(paint):
            read_paint(live, sight.buildings, sight.plumbed, sight.left, sight.top, paint)
        signals, corner = _next_buffer(self._signals, len(sight.wired)), (sight.left, sight.top)
        if len(signals):
            read_signals(simulation.tables.wiring, sight.buildings, sight.wired, *corner, signals)
        stations = np.empty(len(sight.holding), STATION)
        if len(stations):
            read_stations(live, sight.buildings, sight.holding, *corner, stations)
        worked = sight.open if view.detail == Detail.NEAR else sight.open[:0]
        work = _next_buffer(self._work, len(worked))
        if len(work):
            read_work(live, sight.buildings, worked, *corner, sight.now, sight.lag, work)
        moment = view, simulation.tick, simulation.revision
        return _Moving(*moment, items, machines, paint, signals, stations, work)

    def _sight(self, view: View, lag: float) -> _Sight:
        simulation, area = self._simulation, view.area
        floors = range(max(view.floors.start, view.lowest_moving), view.floors.stop)
        if view.detail == Detail.FAR:
            floors = range(0)
        left, top, right, bottom = area.grown(_MARGIN)
        searched = Area(left & -_SNAP, top & -_SNAP, -(-right & -_SNAP), -(-bottom & -_SNAP))
        looks_up = view.above == Above.ITEMS
        key = (searched, floors, looks_up, simulation.revision)
        if not self._numbers or self._numbers[0] != key:
            world = simulation.world
            numbers = world.numbers_in(searched, floors)
            kinds = world.buildings.rows["kind"][numbers]
            joints, terminals, holds, opened = (numbers.compress(h.take(kinds)) for h in _HAVING)
            carriers = np.append(numbers, self._overhead(searched, floors)) if looks_up else numbers
            self._numbers = key, numbers, joints, terminals, holds, opened, carriers
        return _Sight(
            simulation.world.buildings.rows,
            simulation.tables.pieces.rows,
            *self._numbers[1:],
            IS_OPEN,
            area.left,
            area.top,
            area.width,
            area.height,
            floors.start,
            floors.stop + looks_up,
            simulation.tick,
            float(lag),
        )

    def _overhead(self, area: Area, floors: range) -> Ints:
        """The buildings whose foot is on the floor above. Others that reach it are in `floors`."""
        world = self._simulation.world
        numbers = world.numbers_in(area, range(floors.stop, floors.stop + 1))
        rows = world.buildings.rows
        feet = rows["floor"][numbers] + TRAITS["lowest"][rows["kind"][numbers]]
        return numbers.compress(feet == floors.stop)

    def _read_still(self, view: View) -> AreaSnapshot:
        world, revision = self._simulation.world, self._simulation.revision
        area, floors, far = view.still_area, view.floors, view.detail == Detail.FAR
        key = (area, floors, revision, far, bool(view.above))
        if not self._still or self._still[0] != key:
            if far:
                still = AreaSnapshot(area, floors, revision, NO_BUILDINGS)
            else:
                buildings = world.layout_of(world.numbers_in(area, floors))
                overhead = world.layout_of(self._overhead(area, floors)) if view.above else None
                still = AreaSnapshot(area, floors, revision, buildings, overhead=overhead)
            blocks, ends = self._trunks.find(view, revision)
            self._still = key, replace(still, blocks=blocks, ends=ends)
        return self._still[1]

    def _read_items(self, live: LiveArrays, sight: _Sight) -> Records:
        self._items.append(self._items.pop(0))
        while (count := _read_items(live, sight, self._items[-1])) > len(self._items[-1]):
            self._items[-1] = np.empty(2 * count, ITEM)
        return self._items[-1][:count]

    def _read_machines(self, live: LiveArrays, sight: _Sight) -> Records:
        machines = _next_buffer(self._machines, len(sight.numbers))
        return machines[: _read_machines(live, sight, machines)]


def _roomy(view: View) -> View:
    """What is to be kept for a few frames needs room for the camera to move."""
    return view._replace(area=view.area.grown(view.area.width // 32)) if view.patience else view


def _next_buffer(ring: list[Records], size: int) -> Records:
    oldest = ring.pop(0)
    ring.append(oldest if len(oldest) >= size else np.empty(2 * size, oldest.dtype))
    return ring[-1][:size]


@kernel
def _list_clusters(live: LiveArrays, wiring: Wiring, sight: _Sight, listed: Ints) -> None:
    previous = previous_segment = 0
    for number in sight.carriers:
        building = sight.buildings[number]
        list_cluster(live, cluster_of(live, building.node), listed)
        for which in range(0 if building.node else traits_of(building.kind).pieces):
            if sight.pieces[building.piece + which].lane != previous:
                previous = sight.pieces[building.piece + which].lane
                lane = live.lanes[previous]
                list_cluster(live, cluster_of(live, lane.consumer or lane.producer), listed)
    # All the segments of one building are in one cluster.
    for number in sight.plumbed:
        segment = live.joints[sight.buildings[number].joint].segment
        if segment != previous_segment:
            previous_segment = segment
            list_cluster(live, cluster_of(live, live.segments[segment].node), listed)
    for number in sight.wired:
        first = np.int64(sight.buildings[number].terminal)
        for terminal in (first, first + wiring.terminals[first].count - 1):
            circuit = wiring.circuits[wiring.terminals[terminal].circuit]
            list_cluster(live, cluster_of(live, circuit.node), listed)


@kernel
def _read_machines(live: LiveArrays, sight: _Sight, machines: Records) -> int:
    count = 0
    for number in sight.numbers:
        building = sight.buildings[number]
        seated, node = building.node, live.nodes[building.node]
        if seated:
            wait, period = node.free_at - sight.now, period_of(live, node)
        elif is_paintworks(building):
            # Its period is the window, so that it starts and stops only where it would rest.
            outlet = live.joints[building.joint + traits_of(building.kind).joints - 1]
            segment = live.segments[outlet.segment]
            wait = segment.due - sight.now if outlet.moved else -1
            seated, period = segment.node, WINDOW
        else:
            continue
        seen = machines[count]
        seen.x, seen.y = building.x - sight.left, building.y - sight.top
        seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
        seen.phase = min(max(1 - (wait + sight.lag) / period, 0), 1)
        seen.stall = stall_of(live, building, sight.now) if wait < 0 else Stall.NONE.value
        seen.cluster, seen.order = cluster_of(live, seated), position(live, seated)
        count += 1
    return count


@kernel
def _read_items(live: LiveArrays, sight: _Sight, items: Records) -> int:
    """What does not fit is still counted."""
    count, now, headway = 0, sight.now, live.headway
    for i in range(len(sight.carriers)):
        _look_ahead(live, sight, i)
        building = sight.buildings[sight.carriers[i]]
        works = i < len(sight.numbers) and sight.is_open[building.kind]
        for which in range(traits_of(building.kind).pieces):
            piece = sight.pieces[building.piece + which]
            lane, path = live.lanes[piece.lane], _path(sight, building, which, piece)
            front, epoch = max(lane.ready - now + sight.lag, 0), lane.epoch - now
            start = piece.offset + piece.length
            takes_in = works and which < traits_of(building.kind).inlets and front < headway
            for index in shapes_on(live, piece, now):
                slot = slot_of(live, lane, index)
                place = max(front + index * headway, epoch + slot.stamp + sight.lag) * (1 / headway)
                x, y, floor, rise = _spot(path, (start - place) / 2)
                in_view = (-1 < x < sight.width + 1) & (-1 < y < sight.height + 1)
                if in_view and sight.lowest <= floor < sight.above:
                    if count < len(items):
                        item = items[np.uint64(count)]
                        item.low, item.high = shape_in(slot)
                        item.x, item.y, item.floor, item.rise = x, y, floor, rise
                        item.is_worked = takes_in and index == 0
                    count += 1
    return count


@inlined
def _look_ahead(live: LiveArrays, sight: _Sight, i: int) -> None:
    """A building leads to a piece, a lane and its slots, each far from the last in memory."""
    if i + 32 < len(sight.carriers):
        buildings, numbers = sight.buildings, sight.carriers
        prefetch(buildings, numbers[i + 32])
        prefetch(sight.pieces, buildings[numbers[i + 24]].piece)
        prefetch(live.lanes, sight.pieces[buildings[numbers[i + 16]].piece].lane)
        piece = sight.pieces[buildings[numbers[i + 8]].piece]
        lane = live.lanes[piece.lane]
        prefetch(live.slots, row_of(lane, min(piece.offset, lane.count)))


@inlined
def _path(sight: _Sight, building: Record, which: int, piece: Record) -> _Path:
    traits, throw = traits_of(building.kind), 0
    first = last = _leg(sight, building, which)
    if traits.behaviour == Behaviour.BELT:
        last = _leg(sight, building, 1)
    elif traits.behaviour == Behaviour.LAUNCHER and piece.length > 2:
        throw = piece.length
    elif traits.behaviour == Behaviour.CATCHER and piece.previous:
        throw = sight.pieces[piece.previous].length
    turns = traits.plain_belt and (first.dx != last.dx or first.dy != last.dy)
    return _Path(
        first, last, 0.5 if traits.is_lane or which < traits.inlets else 0.0, bool(turns), throw
    )


@inlined
def _leg(sight: _Sight, building: Record, port: int) -> _Leg:
    x, y, floor, side, _ = connector_of(building, BELT, port)
    way = -1.0 if port < traits_of(building.kind).inlets else 1.0
    dx, dy = _STEPS[side, 0] * way, _STEPS[side, 1] * way
    return _Leg(x - sight.left + 0.5, y - sight.top + 0.5, floor, dx, dy, way)


@inlined
def _spot(path: _Path, along: float) -> tuple[float, float, int, float]:
    """Where a shape is that has travelled `along` tiles on a piece: x, y, floor and rise."""
    leg = path.last if along > 0.5 else path.first
    past, rise = along - path.to_centre, 0.0
    dx, dy = leg.dx * past, leg.dy * past
    if path.turns:
        # A quarter circle about the corner that the two edges share.
        back = (math.sin(along * math.pi / 2) - 1) / 2
        ahead = (1 - math.cos(along * math.pi / 2)) / 2
        dx = path.first.dx * back + path.last.dx * ahead
        dy = path.first.dy * back + path.last.dy * ahead
    elif path.throw:
        share = max(-leg.way * past * 2 / path.throw, 0.0)
        rise = 4 * share * (1 - share)
    return leg.x + dx, leg.y + dy, leg.floor, rise
