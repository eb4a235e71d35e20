"""What each stream of shapes or paint is made from, and how.

A stream is a number and its sort, in one integer. Its row holds the few loads that it can carry,
where a load is a shape, or 0 and a colour. Loads and doubts are only ever added, so working a loop
out again and again comes to an end.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import LANES, Behaviour, Logic
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inner
from game.shapes.chains import CHAIN, work_chain
from game.shapes.colours import mixed
from game.shapes.signals import COLOUR, CONFLICT, INTEGER, NULL, Signal, is_tagged, is_true
from game.shapes.value import NOTHING, Shape
from game.sim.tick.lanes import shape_in
from game.sim.tick.live import PUSHES
from game.sim.trunks.arms import Trunkwork
from game.sim.trunks.docking import docked_to
from game.world.table import append

PIECE, SEGMENT, TAP, TRUNK_LANE, STATION, STOP = range(1, 7)
"""A trunk's lane is numbered by its run and lane, a station by its building, and a stop by the
name that trains know it by."""
SORTS = 8
MOST_LOADS = 8
WIRED, MORE = 1, 2
"""Doubts: wires decide which of its loads come, or there may be more than it lists."""
MOST_FIXED_INPUTS = LANES
"""Only segments and railways can have more."""

STREAM = np.dtype(
    [
        ("low", np.int64, (MOST_LOADS,)),
        ("high", np.uint32, (MOST_LOADS,)),
        ("count", np.int8),
        ("doubts", np.int8),
        ("is_open", np.int8),  # while the walk is upstream of it
        ("stream", np.int32),
        ("first", np.int32),  # its inputs, in the list of edges,
        ("stop", np.int32),
        ("next", np.int32),  # and the first of them that the walk has yet to visit
    ],
    align=True,
)


class Plant(NamedTuple):
    """All that streams follow from."""

    trunks: Trunkwork
    pieces: Records
    lanes: Records
    nodes: Records
    joints: Records
    segments: Records
    terminals: Records
    runs: Records
    docks: Records
    feeds: Records
    """The `FIELD` that the rig gives from each side. Without a rig there are none."""
    links: Ints
    """What trains carry, in order: a stream in the high half, and its input in the low."""


@inner
def list_inputs(plant: Plant, row: Record, edges: Ints) -> int:
    """Append the streams that one is made from. Returns the steps that it took."""
    number, sort, steps = row.stream // SORTS, row.stream % SORTS, 1
    if sort == PIECE:
        return _inputs_of_piece(plant, number, edges)
    if sort == TRUNK_LANE:
        _inputs_of_lane(plant, plant.runs[number // LANES].first, number % LANES, edges)
    elif sort == TAP:
        tap = plant.joints[number]
        if tap.dock:
            _add_docked(plant, plant.docks[tap.dock], edges)
        for intake in range(number - tap.index, number):
            append(edges, plant.joints[intake].segment * SORTS + SEGMENT)
    elif sort == STATION:
        _inputs_of_station(plant, plant.trunks.buildings[number], edges)
    elif sort == SEGMENT:
        at = plant.segments[number].first
        while at:
            if plant.joints[at].tap == PUSHES:
                _add_if_room(row, edges, at * SORTS + TAP)
            at, steps = plant.joints[at].next, steps + 1
    low, high = 0, len(plant.links)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if plant.links[middle] >> 32 < row.stream else (low, middle)
    while low < len(plant.links) and plant.links[low] >> 32 == row.stream:
        _add_if_room(row, edges, plant.links[low] & 0xFFFFFFFF)
        low += 1
    return steps


@inner
def work_out(plant: Plant, rows: Records, row: Record, inputs: Ints) -> None:
    """Add what its inputs make, which are given as rows."""
    number, sort = row.stream // SORTS, row.stream % SORTS
    if sort == PIECE and not plant.pieces[number].previous:
        _work_piece(plant, rows, row, inputs)
    elif sort == TAP and not plant.joints[number].dock:
        _work_tap(plant, rows, row, inputs)
    else:
        for each in inputs:
            _take_all(row, rows[each])
    if sort == SEGMENT and plant.segments[number].refill >= 0:
        _add(row, (0, plant.segments[number].refill & 0xF))
    if sort == TRUNK_LANE:
        first = plant.runs[number // LANES].first
        arm = plant.trunks.arms[first]
        hub = plant.trunks.arms[first - arm.index]
        if hub.yields and arm.index:
            _add(row, shape_in(hub))
        if len(plant.feeds) and arm.index < arm.inlets and not arm.docks and not hub.yields:
            feed = plant.feeds[arm.side]
            if arm.is_wet or feed.low:
                _add(row, (0, feed.paint & 0xF) if arm.is_wet else shape_in(feed))


@inner
def _inputs_of_piece(plant: Plant, number: int, edges: Ints) -> int:
    """A lane carries what its first piece does. A ring has none, and carries nothing."""
    pieces, at, steps = plant.pieces, number, 0
    while pieces[at].previous and pieces[at].previous != number:
        at, steps = pieces[at].previous, steps + 1
    if pieces[number].previous:
        append(edges, 0 if pieces[at].previous else at * SORTS + PIECE)
        return 1 + steps // 8
    building = plant.trunks.buildings[pieces[number].building]
    traits = traits_of(building.kind)
    if building.dock and not plant.docks[building.dock].sends:
        _add_docked(plant, plant.docks[building.dock], edges)
    elif building.node and number - building.piece >= traits.inlets:
        if traits.wagons:
            append(edges, pieces[number].building * SORTS + STATION)
        for inlet in range(building.piece, building.piece + traits.inlets):
            append(edges, inlet * SORTS + PIECE)
        if building.joint:
            append(edges, plant.joints[building.joint].segment * SORTS + SEGMENT)
    return 1


@inner
def _inputs_of_lane(plant: Plant, first: int, lane: int, edges: Ints) -> None:
    arms = plant.trunks.arms
    arm = arms[first]
    if arm.index >= arm.inlets:
        for inlet in range(first - arm.index, first - arm.index + arm.inlets):
            append(edges, (arms[inlet].run * LANES + lane) * SORTS + TRUNK_LANE)
        return
    number = docked_to(plant.trunks, plant.docks, first, lane)
    port = plant.trunks.buildings[number]
    if port.piece:
        append(edges, port.piece * SORTS + PIECE)
    elif port.joint:
        append(edges, plant.joints[port.joint].segment * SORTS + SEGMENT)
    elif number:
        append(edges, number * SORTS + STATION)


@inner
def _inputs_of_station(plant: Plant, station: Record, edges: Ints) -> None:
    """Those of a loading station. One that unloads has only what `links` gives it."""
    traits = traits_of(station.kind)
    for inlet in range(station.piece, station.piece + traits.inlets):
        append(edges, inlet * SORTS + PIECE)
    if station.dock and traits.arm_inlets:
        _add_docked(plant, plant.docks[station.dock], edges)


@inner
def _add_docked(plant: Plant, dock: Record, edges: Ints) -> None:
    for lane in range(LANES):
        if dock.lane in (lane, -1):
            append(edges, (plant.trunks.arms[dock.arm].run * LANES + lane) * SORTS + TRUNK_LANE)


@inner
def _add_if_room(row: Record, edges: Ints, stream: int) -> None:
    if edges[0] + 1 < len(edges):
        append(edges, stream)
    else:
        row.doubts |= MORE


@inner
def _work_piece(plant: Plant, rows: Records, row: Record, inputs: Ints) -> None:
    """It is the first of its lane."""
    piece = plant.pieces[row.stream // SORTS]
    building = plant.trunks.buildings[piece.building]
    traits = traits_of(building.kind)
    outlet = row.stream // SORTS - building.piece - traits.inlets
    if not len(inputs):
        # What feeds it is its own building, or else the rig.
        is_own = building.node and outlet >= 0
        node = plant.nodes[building.node if is_own else plant.lanes[piece.lane].producer]
        if node.behaviour == Behaviour.SOURCE and node.low:
            _add(row, shape_in(node))
    elif traits.behaviour == Behaviour.MACHINE:
        _work_machine(rows, row, inputs, traits, outlet)
    elif traits.behaviour == Behaviour.FILTER:
        _work_filter(plant, row, rows[inputs[0]], building, outlet)
    else:
        for each in inputs:
            _take_all(row, rows[each])


@inner
def _work_machine(rows: Records, row: Record, inputs: Ints, traits: Record, outlet: int) -> None:
    """Any load of one input may meet any of another. With an input that is empty it never fires."""
    doubts, meetings = 0, 1
    for each in inputs:
        if not rows[each].count and not rows[each].doubts:
            return
        doubts, meetings = doubts | rows[each].doubts, meetings * rows[each].count
    row.doubts |= doubts
    chain = traits.chain if traits.operation == CHAIN else traits.operation
    for meeting in range(meetings):
        first, second, third, colour, rest = NOTHING, NOTHING, NOTHING, 0, meeting
        for index in range(len(inputs)):
            source = rows[inputs[index]]
            load, rest = _load(source, rest % source.count), rest // source.count
            if index == traits.inlets:
                colour = load[1]
            else:
                first, second = load if index == 0 else first, load if index == 1 else second
                third = load if index == 2 else third
        made = work_chain(chain, (first, second, third), colour)[outlet]
        if made[0]:
            _add(row, made)


@inner
def _work_filter(plant: Plant, row: Record, source: Record, building: Record, outlet: int) -> None:
    is_fixed, signal = _fixed_signal(plant, building)
    if not is_fixed:
        _take_all(row, source)
        row.doubts |= WIRED if source.count else 0
    elif signal[0]:
        row.doubts |= source.doubts
        for index in range(source.count):
            if (_load(source, index) == signal) == (outlet == 0):
                _add(row, _load(source, index))
    elif signal not in (NULL, CONFLICT) and _opens(signal) == (outlet == 0):
        _take_all(row, source)


@inner
def _work_tap(plant: Plant, rows: Records, row: Record, inputs: Ints) -> None:
    tap = plant.joints[row.stream // SORTS]
    if not len(inputs):
        if tap.gives >= 0:
            _add(row, (0, tap.gives & 0xF))
        return
    one, other = rows[inputs[0]], rows[inputs[len(inputs) - 1]]
    building = plant.trunks.buildings[tap.building]
    is_fixed, signal = _fixed_signal(plant, building)
    is_open = not plant.terminals[building.terminal].circuit or not is_fixed or _opens(signal)
    if (one.count or one.doubts) and (other.count or other.doubts):
        row.doubts |= one.doubts | other.doubts | (0 if is_fixed else WIRED)
    for index in range(one.count):
        colour = _load(one, index)[1]
        for partner in range(other.count if len(inputs) > 1 else 0):
            _add(row, (0, mixed(colour, _load(other, partner)[1])))
        if len(inputs) == 1 and (is_open or signal == (0, 4 * colour + COLOUR)):
            _add(row, (0, colour))


@inner
def _fixed_signal(plant: Plant, building: Record) -> tuple[bool, Signal]:
    """Whether nothing but one constant can write to a building's wire, and what it then carries."""
    gate = plant.terminals[building.terminal]
    number = plant.terminals[gate.net].first if gate.circuit else 0
    writer = plant.terminals[number]
    if not number:
        return True, NULL
    return writer.logic == Logic.CONSTANT and not writer.next, (writer.low, writer.high)


@inner
def _opens(signal: Signal) -> bool:
    return is_tagged(signal, INTEGER) and is_true(signal)


@inner
def _load(row: Record, index: int) -> Shape:
    return row.low[index], row.high[index] & 0xFFFFFFFF


@inner
def _take_all(row: Record, source: Record) -> None:
    row.doubts |= source.doubts
    for index in range(source.count):
        _add(row, _load(source, index))


@inner
def _add(row: Record, load: Shape) -> None:
    for index in range(row.count):
        if _load(row, index) == load:
            return
    if row.count == MOST_LOADS:
        row.doubts |= MORE
    else:
        row.low[row.count], row.high[row.count] = load
        row.count += 1
