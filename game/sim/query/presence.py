"""Works out the presence map: what stands in each cell, what it carries, and whether that moves.

No cluster is brought to the present for it. Each is read as it is at its own moment, so a factory
that rests goes on resting under a distant view.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import IS_WIRE, MINE, Behaviour, Track
from game.catalog.tables import linked_connectors, linked_extents, linked_ways, traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel, prefetch
from game.shapes.main_colour import main_colour
from game.sim.core import Core
from game.sim.edit.joints import Pipework, joint_beyond
from game.sim.edit.plumbing import pipework
from game.sim.query.inspection import stall_of
from game.sim.snapshot import (
    CELL,
    CELL_PHASES,
    NO_COLOUR,
    PULSE_PHASES,
    Detail,
    Figure,
    Motion,
    Presence,
    Stall,
    View,
)
from game.sim.tick.lanes import row_of, shape_in, slot_of
from game.sim.tick.live import LONG_IDLE, PUSHES, TICKS_A_SECOND, LiveArrays
from game.sim.tick.order import cluster_of
from game.world.area import Area
from game.world.grid import OWN_FLOOR

SLICE = 8192
"""So many cells are read again in one frame."""
_PATIENCE = 5 * TICKS_A_SECOND
"""A lane stands still if nothing has passed its end for so long."""
_LONGEST_TRACE = 1 << 15
"""The way that paint takes is followed through so many joints of one segment."""
_TRACED_STEP = 4
"""In larger cells no single pipe can be made out, so none is traced."""
_SPOT = np.dtype(
    [("x", np.int64), ("y", np.int64), ("number", np.int32), ("is_dim", np.bool_)], align=True
)
"""A cell that is not empty, by its first tile, and the building that stands for it."""


class _Trace(NamedTuple):
    """Paint has no direction, so it is shown to spread from where it is pushed in."""

    distances: Ints
    """[joint]: one more than the joints between it and a source, or 0."""
    is_traced: np.ndarray
    """[segment]"""
    queue: Ints


class _Sight(NamedTuple):
    work: Pipework
    pieces: Records
    trace: _Trace
    left: int
    top: int
    step: int
    now: int


class PresenceReader:
    def __init__(self, simulation: Core) -> None:
        self.latest: Presence | None = None
        self._simulation = simulation
        self._about: object = None
        self._trace: tuple[int, _Trace] | None = None
        self._spots: Records = np.empty(0, _SPOT)
        self._cells: Records = np.empty(0, CELL)
        self._done = self._began = 0
        self._is_changed = False

    def follow(self, view: View, is_whole: bool = False) -> None:
        """Read new ground or an edited world at once, and otherwise a slice of it each second.

        No worker may be running.
        """
        simulation = self._simulation
        about = view.floors, view.step, simulation.revision
        if not (view.detail == Detail.FAR or view.blends) or view.floors[-1] == MINE:
            self.latest = None
            return
        known = self.latest.area if self.latest and about == self._about else None
        if not self.latest or view.still_area != known:
            self._about = about
            self.latest = self._survey(view, None if is_whole else known)
        elif is_whole:
            self._done = 0
            self._read_on(self.latest, len(self._spots))
        if not is_whole and (self._done or simulation.tick - self._began >= TICKS_A_SECOND):
            self._read_on(self.latest, SLICE)

    def _survey(self, view: View, known: Area | None) -> Presence:
        """The cells of the area that is known are kept, so a pan reads only what it uncovers."""
        world, area, step = self._simulation.world, view.still_area, view.step
        before, self._cells = self._cells, np.zeros(_size_of(area, step), CELL)
        if known and known.meets(area):
            kept = Area(*map(max, area[:2], known[:2]), *map(min, area[2:], known[2:]))
            _bytes_in(self._cells, area, kept, step)[:] = _bytes_in(before, known, kept, step)
            count, self._done = _keep(self._spots, Area(*map(int, kept)), self._done)
            spots, strips = self._spots[:count], _round(kept, area)
        else:
            spots, strips = self._spots[:0], [area]
            self._done, self._began = 0, self._simulation.tick
        parts = [spots]
        for strip in strips:
            numbers, ranks = world.grid.leaders(world.buildings.rows, strip, view.floors, step)
            parts.append(np.empty(np.count_nonzero(ranks), _SPOT))
            _list_spots(numbers, ranks, int(strip.left), int(strip.top), step, parts[-1])
        self._spots = np.concatenate([part.view(np.uint8) for part in parts]).view(_SPOT)
        stations = world.layout_of(self._simulation.railway.station_numbers())
        presence = Presence(self._cells, area, step, stations)
        self._read(presence, self._spots[len(spots) :])
        self._is_changed = False
        return presence

    def _read_on(self, presence: Presence, count: int) -> None:
        if not self._done:
            self._began = self._simulation.tick
        if self._cells is presence.cells:  # what has been handed out never changes
            self._cells = self._cells.view(np.uint8).copy().view(CELL)
        self._is_changed |= self._read(presence, self._spots[self._done : self._done + count])
        self._done += count
        if self._done >= len(self._spots):
            self._done = 0
            if self._is_changed:
                self.latest, self._is_changed = presence._replace(cells=self._cells), False

    def _read(self, presence: Presence, spots: Records) -> bool:
        simulation, tables = self._simulation, self._simulation.tables
        if not self._trace or self._trace[0] != simulation.revision:
            distances = np.zeros(tables.joints.used, np.int32)
            is_traced, queue = np.zeros(tables.segments.used, bool), np.empty(_LONGEST_TRACE, int)
            self._trace = simulation.revision, _Trace(distances, is_traced, queue)
        work, (left, top, _, _) = pipework(simulation.world, tables), presence.area
        place = int(left), int(top), int(presence.step)
        sight = _Sight(work, tables.pieces.rows, self._trace[1], *place, simulation.tick)
        return bool(_read(tables.live, sight, spots, self._cells))


def _size_of(area: Area, step: int) -> tuple[int, int]:
    return -(-area.height // step), -(-area.width // step)


def _bytes_in(cells: Records, area: Area, part: Area, step: int) -> np.ndarray:
    """Numpy copies bytes far faster than records."""
    top, left = (part.top - area.top) // step, (part.left - area.left) // step
    (rows, columns), each = _size_of(part, step), CELL.itemsize
    return np.asarray(cells.view(np.uint8)[top : top + rows, left * each : (left + columns) * each])


def _round(inner: Area, outer: Area) -> list[Area]:
    """The strips of an area that lie round a part of it."""
    beside = (
        inner._replace(left=outer.left, right=inner.left),
        inner._replace(left=inner.right, right=outer.right),
    )
    strips = outer._replace(bottom=inner.top), *beside, outer._replace(top=inner.bottom)
    return [strip for strip in strips if strip.width and strip.height]


@kernel
def _keep(spots: Records, area: Area, done: int) -> tuple[int, int]:
    """Move the spots of an area to the front. Returns their count, and that among the `done`."""
    count = kept_done = 0
    for i in range(len(spots)):
        if area.left <= spots[i].x < area.right and area.top <= spots[i].y < area.bottom:
            spots[count] = spots[i]
            count, kept_done = count + 1, kept_done + (i < done)
    return count, kept_done


@kernel
def _list_spots(numbers: Ints, ranks: Ints, left: int, top: int, step: int, spots: Records) -> None:
    count = 0
    for row in range(ranks.shape[0]):
        for column in range(ranks.shape[1]):
            if ranks[row, column]:
                spot, count = spots[count], count + 1
                spot.x, spot.y = left + column * step, top + row * step
                spot.number, spot.is_dim = numbers[row, column], ranks[row, column] < OWN_FLOOR


@kernel
def _read(live: LiveArrays, sight: _Sight, spots: Records, cells: Records) -> bool:
    """Returns whether any cell's colour or motion has changed."""
    is_changed = False
    for i in range(len(spots)):
        _look_ahead(live, sight, spots, i)
        spot = spots[i]
        row, column = (spot.y - sight.top) // sight.step, (spot.x - sight.left) // sight.step
        building, cell = sight.work.buildings[spot.number], cells[row, column]
        cell.is_dim = spot.is_dim
        traits, before = traits_of(building.kind), (cell.colour + 0, cell.motion + 0)
        x, y = spot.x - building.x, spot.y - building.y
        cell.colour, cell.motion = NO_COLOUR, Motion.IDLE.value
        if traits.track == Track.RAIL.value or traits.track == Track.CROSSING.value:
            cell.figure = Figure.RAIL.value
            cell.ways = linked_ways()[building.kind, building.rotation]
            along = spot.x // sight.step + spot.y // sight.step
            cell.phase = along * CELL_PHASES % PULSE_PHASES
        elif IS_WIRE[traits.logic]:
            cell.figure, cell.ways = Figure.WIRE.value, 0
            for plug in range(traits.first_plug, traits.first_plug + traits.plugs):
                cell.ways |= 1 << linked_connectors()[plug, building.rotation].side
        elif traits.pieces and not traits.family and not traits.track:
            _read_belt(live, sight, building, cell)
        elif traits.joints == 1 and traits.tiles <= 3 and (traits.pairing or not traits.litres):
            _read_pipe(live, sight, building, cell)
        else:
            _read_machine(live, sight, building, cell)
            left, top, right, bottom = linked_extents()[building.kind, building.rotation]
            joins = (x + 1 < right) | (y + 1 < bottom) << 1 | (x > left) << 2 | (y > top) << 3
            cell.ways = joins if sight.step == 1 else 0
        is_changed |= before[0] != cell.colour or before[1] != cell.motion
    return is_changed


@inlined
def _look_ahead(live: LiveArrays, sight: _Sight, spots: Records, i: int) -> None:
    """A building leads to a piece, a lane and its node, each far from the last in memory."""
    if i + 32 < len(spots):
        buildings = sight.work.buildings
        prefetch(buildings, spots[i + 32].number)
        building = buildings[spots[i + 24].number]
        prefetch(sight.pieces, building.piece)
        prefetch(live.joints, building.joint)
        prefetch(live.nodes, building.node)
        prefetch(live.lanes, sight.pieces[buildings[spots[i + 16].number].piece].lane)
        lane = live.lanes[sight.pieces[buildings[spots[i + 8].number].piece].lane]
        prefetch(live.nodes, lane.consumer)
        prefetch(live.slots, row_of(lane, max(lane.count - 1, 0)))


@inlined
def _read_belt(live: LiveArrays, sight: _Sight, building: Record, cell: Record) -> None:
    traits = traits_of(building.kind)
    cell.figure, cell.ways = Figure.BELT.value, 0
    for port in range(traits.ports):
        side = linked_connectors()[traits.first_port + port, building.rotation].side
        cell.ways |= 1 << side + 4 * (port >= traits.inlets)
    for piece in sight.pieces[building.piece : building.piece + traits.pieces]:
        lane = live.lanes[piece.lane]
        now, patience = _moment(live, sight, lane.consumer or lane.producer)
        is_stuck = lane.count > 0 and now - lane.ready > patience
        has_entries = lane.entered != 0 and now + 1 - lane.entered & 0xFFFFFFFF <= patience
        if is_stuck and piece.offset < lane.count:
            cell.colour, cell.motion = _colour_on(live, lane), Motion.STUCK.value
        elif has_entries or (lane.count and not is_stuck):
            cell.colour, cell.motion = _colour_on(live, lane), Motion.MOVING.value
        to_go = (piece.offset + 1) * CELL_PHASES // (2 * sight.step)
        cell.phase = -to_go % PULSE_PHASES
        if cell.motion == Motion.MOVING.value:
            return


@inlined
def _read_pipe(live: LiveArrays, sight: _Sight, building: Record, cell: Record) -> None:
    traits, number = traits_of(building.kind), live.joints[building.joint].segment
    segment, distances = live.segments[number], sight.trace.distances
    is_moving = segment.moved > 0 or (segment.first and live.joints[segment.first].idle < LONG_IDLE)
    if segment.amount or segment.moved:
        cell.colour = segment.colour
        cell.motion = Motion.MOVING.value if is_moving else Motion.IDLE.value
    if cell.figure:
        return  # its ways change only with an edit
    if sight.step <= _TRACED_STEP and not sight.trace.is_traced[number]:
        _trace(live, sight.work, sight.trace, number)
    own = distances[building.joint] if sight.step <= _TRACED_STEP else 0
    cell.figure, cell.phase = Figure.PIPE.value, own * CELL_PHASES // sight.step % PULSE_PHASES
    for flange in range(traits.flanges):
        side = linked_connectors()[traits.first_flange + flange, building.rotation].side
        comes = own > 0 and 0 < distances[joint_beyond(sight.work, building, flange)] < own
        cell.ways |= 1 << side + 4 * (not comes)


@inlined
def _read_machine(live: LiveArrays, sight: _Sight, building: Record, cell: Record) -> None:
    """Only the stalls that have a badge up close count, as a healthy factory has the others."""
    traits, stall = traits_of(building.kind), Stall.NONE.value
    cell.figure = Figure.MACHINE.value + traits.family
    if traits.ports > traits.inlets:
        outlet = sight.pieces[building.piece + min(traits.inlets, traits.pieces - 1)]
        cell.colour = _colour_on(live, live.lanes[outlet.lane])
    elif traits.joints:
        segment = live.segments[live.joints[building.joint + traits.joints - 1].segment]
        cell.colour = segment.colour if segment.amount or segment.moved else NO_COLOUR
    if traits.behaviour == Behaviour.MACHINE or traits.litres:
        stall = stall_of(live, building, _moment(live, sight, building.node)[0])
    lacks_paint = stall == Stall.NO_PAINT.value or stall == Stall.OTHER_COLOUR.value
    if lacks_paint or (stall == Stall.BLOCKED.value and traits.behaviour == Behaviour.MACHINE):
        cell.motion = Motion.STUCK.value


@inlined
def _moment(live: LiveArrays, sight: _Sight, node: int) -> tuple[int, int]:
    """The time of a node's cluster, and how long a wait there means that nothing moves."""
    number = cluster_of(live, node)
    if not number:
        return sight.now, _PATIENCE
    cluster = live.clusters[number]
    return cluster.time + 0, cluster.period + 0 if cluster.period else _PATIENCE


@inlined
def _colour_on(live: LiveArrays, lane: Record) -> int:
    """The slot of the last shape to enter still has it, even once it has left."""
    if not (lane.count or lane.entered):
        return NO_COLOUR
    low, high = shape_in(slot_of(live, lane, lane.count - 1 if lane.count else lane.length))
    return main_colour(low, high) if low else NO_COLOUR


@inner
def _trace(live: LiveArrays, work: Pipework, trace: _Trace, segment: int) -> None:
    trace.is_traced[segment] = True
    tap, count, done = live.segments[segment].first + 0, 0, 0
    while tap:
        if live.joints[tap].tap == PUSHES:
            count = _reach(trace, tap, 1, count)
        tap = live.joints[tap].next
    while done < count:
        joint, further = live.joints[trace.queue[done]], trace.distances[trace.queue[done]] + 1
        building = work.buildings[joint.building]
        for flange in range(traits_of(building.kind).flanges):
            if joint.count == 1 or flange == joint.index:
                count = _reach(trace, joint_beyond(work, building, flange), further, count)
        count = _reach(trace, work.buildings[building.partner].joint, further, count)
        done += 1


@inlined
def _reach(trace: _Trace, joint: int, distance: int, count: int) -> int:
    if not joint or trace.distances[joint] or count == len(trace.queue):
        return count
    trace.distances[joint], trace.queue[count] = distance, joint
    return count + 1
