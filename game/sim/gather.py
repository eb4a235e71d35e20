"""Copies what a view shows out of the live arrays. Its cost follows the view, not the factory."""

import math
from typing import NamedTuple

import numpy as np

from game.catalog.kind import FLOORS, STEPS, Behaviour
from game.catalog.tables import THROWS, TRAITS
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.flow import Flow
from game.sim.lanes import shape_in, shapes_on, slot_of
from game.sim.order import cluster_of, list_cluster, position
from game.sim.pieces import port_of
from game.sim.simulation import Simulation
from game.sim.snapshot import ITEM, MACHINE, Detail, Snapshot, Still, View
from game.world.layout import Layout
from game.world.table import contents, new_list

_BUFFERS = 3
"""One being drawn, one finished and one being filled."""
_MARGIN = THROWS[0]
"""A shape in view may belong to a launcher this far outside it."""


class _Sight(NamedTuple):
    buildings: Records
    pieces: Records
    numbers: Ints
    """The buildings in view."""
    left: int
    top: int
    width: int
    height: int
    now: int
    lag: float
    """How far before `now`, up to a tick, the moment shown is."""


class Gatherer:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._still: tuple[object, Still] | None = None
        self._numbers: tuple[object, Ints] = (None, np.empty(0, np.int32))
        self._by_floor: Records = np.empty((FLOORS, 0), ITEM)
        self._items: list[Records] = [np.empty(0, ITEM)] * _BUFFERS
        self._machines: list[Records] = [np.empty(0, MACHINE)] * _BUFFERS

    def gather(self, view: View) -> Snapshot:
        """A snapshot of the present."""
        self._simulation.catch_up(self.clusters_in(view))
        return self.read(view, self._simulation.tick)

    def clusters_in(self, view: View) -> Ints:
        """The clusters that must be at the present for `read`. Far away, nothing moves."""
        tables = self._simulation.tables
        listed = new_list(tables.clusters.used)
        _list_clusters(tables.flow, self._sight(view, 0.0), listed)
        return contents(listed)

    def read(self, view: View, time: float) -> Snapshot:
        """`time` is at most a tick before the present."""
        simulation = self._simulation
        sight, flow = self._sight(view, simulation.tick - time), simulation.tables.flow
        return Snapshot(
            view,
            self._read_still(view),
            time,
            time / (2 * flow.headway) % 1,
            self._read_items(flow, sight, view.floors),
            self._read_machines(flow, sight),
            tuple(simulation.edits),
            simulation.ledger.delivered_so_far(),
            simulation.world.count,
        )

    def _sight(self, view: View, lag: float) -> _Sight:
        simulation, area = self._simulation, view.area
        floors = range(0) if view.detail == Detail.FAR else view.floors
        key = (area, floors, simulation.revision)
        if self._numbers[0] != key:
            self._numbers = key, simulation.world.numbers_in(area.grown(_MARGIN), floors)
        return _Sight(
            simulation.world.buildings.rows,
            simulation.tables.pieces.rows,
            self._numbers[1],
            area.left,
            area.top,
            area.width,
            area.height,
            simulation.tick,
            float(lag),
        )

    def _read_still(self, view: View) -> Still:
        world, revision = self._simulation.world, self._simulation.revision
        area, floors, far = view.still_area, view.floors, view.detail == Detail.FAR
        key = (area, floors, revision, far and view.step)
        if not self._still or self._still[0] != key:
            if far:
                presence = world.grid.presence(area, floors, view.step)
                self._still = key, Still(area, floors, revision, Layout.of(()), presence, view.step)
            else:
                self._still = key, Still(area, floors, revision, world.buildings_in(area, floors))
        return self._still[1]

    def _read_items(self, flow: Flow, sight: _Sight, floors: range) -> Records:
        counts = np.zeros(FLOORS, np.int64)
        _read_items(flow, sight, self._by_floor, counts)
        while counts.max() > self._by_floor.shape[1]:
            self._by_floor = np.empty((FLOORS, 2 * counts.max()), ITEM)
            counts[:] = 0
            _read_items(flow, sight, self._by_floor, counts)
        rows = [self._by_floor[floor, : counts[floor]].view(np.uint8) for floor in floors]
        items = _next_buffer(self._items, int(counts[floors].sum()))
        np.concatenate(rows, out=items.view(np.uint8))
        return items

    def _read_machines(self, flow: Flow, sight: _Sight) -> Records:
        machines = _next_buffer(self._machines, len(sight.numbers))
        return machines[: _read_machines(flow, sight, machines)]


def _next_buffer(ring: list[Records], size: int) -> Records:
    oldest = ring.pop(0)
    ring.append(oldest if len(oldest) >= size else np.empty(2 * size, oldest.dtype))
    return ring[-1][:size]


@kernel
def _list_clusters(flow: Flow, sight: _Sight, listed: Ints) -> None:
    previous = 0
    for number in sight.numbers:
        building = sight.buildings[number]
        list_cluster(flow, cluster_of(flow, building.node), listed)
        for which in range(0 if building.node else TRAITS[building.kind].pieces):
            if sight.pieces[building.piece + which].lane != previous:
                previous = sight.pieces[building.piece + which].lane
                lane = flow.lanes[previous]
                list_cluster(flow, cluster_of(flow, lane.consumer or lane.producer), listed)


@kernel
def _read_machines(flow: Flow, sight: _Sight, machines: Records) -> int:
    count = 0
    for number in sight.numbers:
        building = sight.buildings[number]
        node = flow.nodes[building.node]
        if node.behaviour != Behaviour.INERT:
            seen = machines[count]
            seen.x, seen.y = building.x - sight.left, building.y - sight.top
            seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
            wait = node.free_at - sight.now + sight.lag
            seen.phase = min(max(1 - wait / (node.period * flow.headway), 0), 1)
            seen.cluster, seen.order = (
                cluster_of(flow, building.node),
                position(flow, building.node),
            )
            count += 1
    return count


@kernel
def _read_items(flow: Flow, sight: _Sight, items: Records, counts: Ints) -> None:
    """`items` is [floor, index]. What does not fit is still counted."""
    for number in sight.numbers:
        building = sight.buildings[number]
        for which in range(TRAITS[building.kind].pieces):
            piece = sight.pieces[building.piece + which]
            lane = flow.lanes[piece.lane]
            front = max(lane.ready - sight.now + sight.lag, 0)
            for index in shapes_on(flow, piece, sight.now):
                slot = slot_of(flow, lane, index)
                unhindered = lane.epoch + slot.stamp - sight.now + sight.lag
                place = max(front + index * flow.headway, unhindered) / flow.headway
                along = (piece.offset + piece.length - place) / 2
                x, y, floor, rise = _spot(sight, building, which, piece, along)
                if -1 < x < sight.width + 1 and -1 < y < sight.height + 1:
                    if counts[floor] < items.shape[1]:
                        item = items[floor, counts[floor]]
                        item.low, item.high = shape_in(slot)
                        item.x, item.y, item.floor, item.rise = x, y, floor, rise
                    counts[floor] += 1


@inner
def _spot(
    sight: _Sight, building: Record, which: int, piece: Record, along: float
) -> tuple[float, float, int, float]:
    """Where a shape is that has travelled `along` tiles on a piece: x, y, floor and rise."""
    traits = TRAITS[building.kind]
    port, rise = which, 0.0
    if traits.behaviour == Behaviour.BELT and along > 0.5:
        port = 1
    x, y, floor, side = port_of(building, port)
    to_centre = 0.5 if traits.is_lane or port < traits.inlets else 0.0
    out = to_centre - along if port < traits.inlets else along - to_centre
    dx, dy = STEPS[side][0] * out, STEPS[side][1] * out
    if traits.plain_belt:
        entry, leaving = port_of(building, 0)[3], port_of(building, 1)[3]
        if entry ^ leaving != 2:
            # A quarter circle about the corner that the two edges share.
            back = (1 - math.sin(along * math.pi / 2)) / 2
            ahead = (1 - math.cos(along * math.pi / 2)) / 2
            dx = STEPS[entry][0] * back + STEPS[leaving][0] * ahead
            dy = STEPS[entry][1] * back + STEPS[leaving][1] * ahead
    elif traits.behaviour == Behaviour.LAUNCHER and piece.next:
        rise = _arc(-out, piece.length)
    elif traits.behaviour == Behaviour.CATCHER and piece.previous:
        rise = _arc(-out, sight.pieces[piece.previous].length)
    return x - sight.left + 0.5 + dx, y - sight.top + 0.5 + dy, floor, rise


@inner
def _arc(from_end: float, half_tiles: int) -> float:
    share = max(from_end * 2 / half_tiles, 0.0)
    return 4 * share * (1 - share)
